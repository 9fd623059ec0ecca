"""Loads a checkpoint into ONNX Runtime."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Encoding

from sayso_verifiers.nli.cache import cached_folder
from sayso_verifiers.nli.checkpoint import SAFETENSORS, Checkpoint, UnusableModelError
from sayso_verifiers.nli.model import NliModel
from sayso_verifiers.nli.tokens import TextEncoder

_GRAPH = "model.onnx"
_MOST_THREADS = 8
_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}


class Session:
    """A classifier's graph. One session serves every caller, so a pair is always computed the same way."""

    def __init__(self, graph: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # It keeps a plan for every length that it has seen.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = {
            given.name: np.int32 if given.type == "tensor(int32)" else np.int64
            for given in self._session.get_inputs()
        }
        if unknown := sorted(self._inputs.keys() - _INPUTS.keys()):
            raise UnusableModelError(
                f"its graph wants inputs that a text classifier does not have: {unknown}"
            )
        self.output_shape = self._session.get_outputs()[0].shape

    def logits(self, encoding: Encoding) -> list[float]:
        feed = {
            name: np.array([getattr(encoding, _INPUTS[name])], kind) for name, kind in self._inputs.items()
        }
        logits: list[float] = self._session.run(None, feed)[0][0].tolist()
        return logits


def load_model(checkpoint: Checkpoint, key: str, *, quantise: bool) -> NliModel:
    """`key` names the built graph in the cache."""
    threads = min(_cores(), _MOST_THREADS)
    with ThreadPoolExecutor(1) as pool:
        encoder = pool.submit(TextEncoder, checkpoint.tokenizer)
        graph = checkpoint.weights
        if graph.name == SAFETENSORS:
            graph = cached_folder(key, partial(_build, checkpoint, quantise)) / _GRAPH
        session = Session(graph, threads)
    shape, labels = session.output_shape, len(checkpoint.labels)
    if len(shape) != 2 or (isinstance(shape[1], int) and shape[1] != labels):
        raise UnusableModelError(f"its graph gives {shape}, not one score for each of its {labels} labels")
    return NliModel(encoder.result(), session.logits, checkpoint.labels, checkpoint.positions, threads)


def _build(checkpoint: Checkpoint, quantise: bool, folder: Path) -> None:
    from sayso_verifiers.nli.deberta import write_graph

    write_graph(checkpoint, folder / _GRAPH)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
