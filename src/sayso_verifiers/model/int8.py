"""DeBERTa with its dense layers in 8-bit integers.

A few of its channels reach a hundred times the size of the rest, and would leave the rest no precision.
So each channel is first scaled to share its range with its weights (as in SmoothQuant), and then blocks
of channels are mixed by a Hadamard matrix (as in QuaRot). The weights undo both exactly. Each token and
each column of weights has a scale of its own, so no token's rounding depends on another's size.
"""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from tokenizers import Encoding

from sayso_verifiers.model.checkpoint import Checkpoint
from sayso_verifiers.model.deberta import Deberta
from sayso_verifiers.model.graph import Array, Graph
from sayso_verifiers.model.session import PROBE, Session
from sayso_verifiers.model.tokens import TextEncoder

_BLOCK = 32
_LEVELS = 127
_TINY = 1e-12
_MOST_LOGIT_DRIFT = 0.15
_ONE = np.array(1, np.float32)
_ZERO_POINT = np.array(128, np.uint8)


@dataclass(frozen=True)
class _Channels:
    """What the calibration text puts into a dense layer, by channel."""

    peak: Array
    mean: Array


def write_int8(checkpoint: Checkpoint, encoder: TextEncoder, file: Path) -> bool:
    """Write the graph, and say whether it stays close enough to float32 to be used."""
    pairs = json.loads(Path(__file__).with_name("calibration.json").read_bytes())
    encodings = [encoder.encode_pair(*pair) for pair in pairs]
    encodings = [encoding for encoding in encodings if len(encoding) <= checkpoint.positions]
    if not encodings:
        return False
    exact, channels = _calibrate(checkpoint, encodings, file)
    _Int8Deberta(checkpoint, file, channels).write()
    write_probe(file.with_name(PROBE))
    session = Session(file, threads=1)
    drift = np.array([session.logits(encoding) for encoding in encodings]) - exact
    return bool(np.sqrt(drift.var(axis=1).mean()) <= _MOST_LOGIT_DRIFT)


def write_probe(file: Path, size: int = 64) -> None:
    """Stored beside the graph and run at each load, since a cache can move to another processor."""
    graph = Graph(file)
    rows = graph.op("Gather", np.full((1, size), 255, np.uint8), "input_ids")
    weights = np.full((size, size), _LEVELS, np.int8)
    product = graph.op("MatMulIntegerToFloat", rows, weights, _ONE, np.ones(size, np.float32), _ZERO_POINT)
    graph.save({graph.op("Sub", product, _single(size * _LEVELS**2)): [1, None, size]})


def _calibrate(
    checkpoint: Checkpoint, encodings: list[Encoding], file: Path
) -> tuple[Array, dict[str, _Channels]]:
    observed = _ObservedDeberta(checkpoint, file)
    observed.write()
    names = list(observed.inputs)
    del observed  # It holds the whole checkpoint in memory.
    session = Session(file, threads=1)
    logits, *inputs = zip(*map(session.outputs, encodings), strict=True)
    channels = {
        name: _Channels(np.abs(rows).max(axis=0), rows.mean(axis=0, dtype=np.float64))
        for name, rows in zip(names, map(np.concatenate, inputs), strict=True)
    }
    return np.array(logits), channels


class _ObservedDeberta(Deberta):
    """Float32, with the input of every dense layer as a further output."""

    def __init__(self, checkpoint: Checkpoint, file: Path) -> None:
        super().__init__(checkpoint, file)
        self.inputs: dict[str, str] = {}

    def _dense_all(self, rows: str, names: list[str]) -> list[str]:
        self.inputs[names[0]] = rows
        return super()._dense_all(rows, names)

    def _extra_outputs(self) -> dict[str, list[int | None]]:
        return {rows: [1, None, None] for rows in self.inputs.values()}


class _Int8Deberta(Deberta):
    def __init__(self, checkpoint: Checkpoint, file: Path, channels: dict[str, _Channels]) -> None:
        super().__init__(checkpoint, file)
        self._channels = channels

    def _dense_all(self, rows: str, names: list[str]) -> list[str]:
        op, seen = self._op, self._channels[names[0]]
        layers = [self._pair(name) for name in names]
        smoothing = _smoothing(seen.peak, np.concatenate([weight for weight, _ in layers]))
        mixer = _hadamard(math.gcd(len(smoothing), _BLOCK))
        whole, token_scale = self._quantise_rows(rows, smoothing, mixer)
        mean = _mix(seen.mean / smoothing, mixer)
        outputs = []
        for weight, bias in layers:
            mixed = _mix(weight * smoothing, mixer).T
            scale = np.maximum(np.abs(mixed).max(axis=0), _TINY) / _LEVELS
            rounded = np.rint(mixed / scale)
            # What rounding the weights costs the average token is given back in the bias.
            corrected = bias + mean @ (mixed - rounded * scale)
            product = op(
                "MatMulIntegerToFloat", whole, rounded.astype(np.int8), _ONE, _single(scale), _ZERO_POINT
            )
            outputs.append(op("Add", op("Mul", product, token_scale), _single(corrected)))
        return outputs

    def _quantise_rows(self, rows: str, smoothing: Array, mixer: Array) -> tuple[str, str]:
        op = self._op
        blocks = op("Reshape", op("Mul", rows, _single(1 / smoothing)), [-1, len(mixer)])
        mixed = op("Reshape", op("MatMul", blocks, _single(mixer)), [1, -1, len(smoothing)])
        peak = op("Max", op("ReduceMax", mixed, [2]), op("Neg", op("ReduceMin", mixed, [2])), _single(_TINY))
        scale = op("Div", peak, _single(_LEVELS))
        return op("QuantizeLinear", op("Mul", mixed, op("Reciprocal", scale)), _ONE, _ZERO_POINT), scale


def _smoothing(peak: Array, weight: Array) -> Array:
    # A channel that the calibration text leaves quiet may be loud elsewhere, so none is raised far.
    loudness = np.maximum(peak, max(float(np.median(peak)) / 2, _TINY))
    strength = np.sqrt(np.square(weight, dtype=np.float64).mean(axis=0))
    smoothing: Array = np.sqrt(loudness / np.maximum(strength, max(float(np.median(strength)) / 100, _TINY)))
    return smoothing


def _hadamard(size: int) -> Array:
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / math.sqrt(size)


def _mix(rows: Array, mixer: Array) -> Array:
    mixed: Array = rows.reshape(-1, len(mixer)) @ mixer
    return mixed.reshape(rows.shape)


def _single(value: Array | float) -> Array:
    return np.asarray(value, np.float32)
