"""DeBERTa-v2 and -v3 sequence classifiers as an ONNX graph for one unpadded sequence.

The sequence may also read the keys and values that an earlier run left, which is how claims share a premise.
"""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from sayso_verifiers.model.adapter import Adapter
from sayso_verifiers.model.checkpoint import LABELS, PASSING, Checkpoint, reading
from sayso_verifiers.model.graph import Array, Graph
from sayso_verifiers.model.marks import FLAW_WEIGHT, MARKED_LAYERS, Mark
from sayso_verifiers.model.positions import POSITIONS, position_rows


@dataclass(frozen=True)
class _Pairs:
    """Names of tensors: the range of relative embeddings that is used, and each pair of tokens' row in it."""

    first: str
    end: str
    rows: str


@dataclass(frozen=True)
class _Positions:
    """Shared by all layers."""

    length: str
    by_query: _Pairs
    by_key: _Pairs


class Deberta:
    """Writes a checkpoint's graph to `file`, in float32."""

    def __init__(self, checkpoint: Checkpoint, file: Path) -> None:
        self._graph = Graph(file)
        self._op = self._graph.op
        self._adapter = Adapter.read(checkpoint.adapter) if checkpoint.adapter else None
        self._labels = len(checkpoint.outputs)
        self._memory: dict[str, list[int | None]] = {}
        self._config = checkpoint.config
        self._longest = checkpoint.positions
        with reading(checkpoint.weights):
            self._tensors: Any = safe_open(checkpoint.weights, "np")
        if self._adapter:
            self._adapter.require_fit(self._shapes())
        self._width: int = self._config["hidden_size"]
        self._heads: int = self._config["num_attention_heads"]
        self._epsilon: float = self._config.get("layer_norm_eps", 1e-7)
        self._scale = 1 / math.sqrt(3 * self._width / self._heads)

    def write(self) -> None:
        self._graph.save({self._logits(): [1, self._labels], **self._memory, **self._extra_outputs()})

    def _extra_outputs(self) -> dict[str, list[int | None]]:
        return {}

    def _logits(self) -> str:
        hidden = embedded = self._embed()
        positions, table = self._positions(), self._relative_embeddings()
        layers = self._config["num_hidden_layers"]
        marks, learnt = self._graph.input("marks", [1, None], is_whole=True), self._adapter
        for index in range(layers):
            if learnt and index == max(layers - MARKED_LAYERS, 0):
                hidden = self._op("Add", hidden, self._op("Gather", learnt.tensors["marks.vectors"], marks))
            below = hidden
            hidden = self._layer(
                f"deberta.encoder.layer.{index}", hidden, positions, table, index == layers - 1
            )
            if index == 0 and self._config.get("conv_kernel_size"):
                hidden = self._convolve(embedded, hidden)
        pooled = self._op("Gemm", self._op("Flatten", hidden), *self._pair("pooler.dense"), transB=1)
        logits = self._op("Gemm", self._op("Gelu", pooled), *self._pair("classifier"), transB=1)
        return self._op("Add", logits, self._worst_word(learnt, below, marks)) if learnt else logits

    def _worst_word(self, adapter: Adapter, hidden: str, marks: str) -> str:
        """What the claim's most doubtful words add to each label's score."""
        op, judged = self._op, np.arange(len(Mark)) != Mark.CONTEXT
        by_mark = op(
            "Gather", np.where(judged, adapter.tensors["marks.flaws"], -1e4).astype(np.float32), marks
        )
        flaws = op("Add", op("MatMul", hidden, adapter.tensors["flaw"]), by_mark)
        failing = np.array([FLAW_WEIGHT * (label not in PASSING) for label in LABELS], np.float32)
        return op("Mul", op("ReduceLogSumExp", flaws, [1]), failing)

    def _embed(self) -> str:
        # The table is mapped, not loaded: only the rows of tokens that occur take memory.
        table = self._tensors.get_tensor("deberta.embeddings.word_embeddings.weight")
        table = table if table.dtype == np.float16 else table.astype(np.float32, copy=False)
        rows = self._op("Cast", self._op("Gather", table, "input_ids"), to=TensorProto.FLOAT)
        norm = self._pair("deberta.embeddings.LayerNorm")
        return self._op("LayerNormalization", rows, *norm, epsilon=self._epsilon)

    def _layer(self, name: str, hidden: str, positions: _Positions, table: Array, last: bool) -> str:
        op, own = self._op, f"{name}.attention.self"
        projections = [f"{own}.{part}_proj" for part in ("query", "key", "value")]
        if last:
            # The classifier reads the first token alone, so the last layer computes no other.
            key, value = self._dense_all(hidden, projections[1:])
            hidden = op("Slice", hidden, [0], [1], [1])
            dense = self._dense_exact
            query = dense(hidden, projections[0])
        else:
            query, key, value = self._dense_all(hidden, projections)
            dense = self._dense
        bias = self._position_bias(own, query, key, positions, table, last)
        key, value = (op("Concat", self._remembered(each, 3), each, axis=1) for each in (key, value))
        context = op(
            "MultiHeadAttention", query, key, value, "", "", bias, num_heads=self._heads, scale=self._scale
        )
        update = dense(context, f"{name}.attention.output.dense")
        attended = self._add_and_norm(f"{name}.attention.output", update, hidden)
        inner = op("Gelu", dense(attended, f"{name}.intermediate.dense"))
        return self._add_and_norm(f"{name}.output", dense(inner, f"{name}.output.dense"), attended)

    def _position_bias(
        self, name: str, query: str, key: str, at: _Positions, table: Array, last: bool
    ) -> str:
        """Content-to-position plus position-to-content scores, as [1, heads, queries, keys]."""
        op = self._op

        def scores(content: str, projection: str, pairs: _Pairs, rows: str) -> str:
            reached = op("Slice", self._project(f"{name}.{projection}", table), pairs.first, pairs.end, [1])
            products = op("FusedMatMul", self._split_heads(content), reached, transB=1)
            return op("GatherElements", products, rows, axis=3)

        rows = op("Slice", at.by_query.rows, [0], [1], [2]) if last else at.by_query.rows
        forward = scores(query, "key_proj", at.by_query, rows)
        backward = op("Transpose", scores(key, "query_proj", at.by_key, at.by_key.rows), perm=[0, 1, 3, 2])
        # Where later tokens will stand is known, so their scores for these keys are worked out only once.
        earlier = self._remembered(op("Slice", backward, at.length, [self._longest * 2], [2]), 4)
        backward = op("Concat", earlier, op("Slice", backward, [0], at.length, [2]), axis=3)
        return op("Add", forward, op("Slice", backward, [0], [1], [2]) if last else backward)

    def _remembered(self, tensor: str, dimensions: int) -> str:
        """Make `tensor` an output, and return the input by which an earlier run's comes back."""
        shape: list[int | None] = [1, None, self._width] if dimensions == 3 else [1, self._heads, None, None]
        self._memory[tensor] = shape
        return self._graph.input(f"memory_{len(self._memory)}", shape)

    def _positions(self) -> _Positions:
        op = self._op
        earlier, own, later = (self._graph.input(name, [None], is_whole=True) for name in POSITIONS)
        table = position_rows(np.arange(-self._longest, self._longest), self._config)

        def pairs(queries: str, keys: str, order: list[int]) -> _Pairs:
            offsets = op("Sub", op("Unsqueeze", queries, [1]), keys)
            rows = op("Transpose", op("Gather", table, op("Add", offsets, [self._longest])), perm=order)
            low, high = (op("Reshape", op(reduce, rows), [1]) for reduce in ("ReduceMin", "ReduceMax"))
            return _Pairs(
                first=op("Cast", low, to=TensorProto.INT64),
                end=op("Add", op("Cast", high, to=TensorProto.INT64), [1]),
                rows=op("Expand", op("Sub", rows, low), [1, self._heads, 1, 1]),
            )

        by_query = pairs(own, op("Concat", earlier, own, axis=0), [0, 1])
        return _Positions(op("Shape", own), by_query, pairs(op("Concat", own, later, axis=0), own, [1, 0]))

    def _relative_embeddings(self) -> Array:
        table = self._tensor("deberta.encoder.rel_embeddings.weight")
        if "layer_norm" not in self._config.get("norm_rel_ebd", ""):
            return table
        gain, shift = self._pair("deberta.encoder.LayerNorm")
        centred = table - table.mean(axis=1, keepdims=True)
        normalised: Array = centred / np.sqrt(table.var(axis=1, keepdims=True) + self._epsilon) * gain + shift
        return normalised

    def _project(self, name: str, table: Array) -> Array:
        """The relative embeddings do not depend on the input, so they are projected here, once."""
        weight, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        projected: Array = (table.astype(np.float64) @ weight.T + bias) * self._scale
        return projected.reshape(len(table), self._heads, -1).swapaxes(0, 1).astype(np.float32)

    def _convolve(self, embedded: str, hidden: str) -> str:
        """DeBERTa-v2 adds a convolution of the embeddings to its first layer."""
        op, pad = self._op, (self._config["conv_kernel_size"] - 1) // 2
        channels = op("Transpose", embedded, perm=[0, 2, 1])
        kernel = self._pair("deberta.encoder.conv.conv")
        mixed = op("Conv", channels, *kernel, pads=[pad, pad], group=self._config.get("conv_groups", 1))
        update = op("Gelu", op("Transpose", mixed, perm=[0, 2, 1]))
        return self._add_and_norm("deberta.encoder.conv", update, hidden)

    def _split_heads(self, rows: str) -> str:
        return self._op("Transpose", self._op("Reshape", rows, [0, 0, self._heads, -1]), perm=[0, 2, 1, 3])

    def _add_and_norm(self, name: str, update: str, residual: str) -> str:
        norm = self._pair(f"{name}.LayerNorm")
        return self._op("LayerNormalization", self._op("Add", update, residual), *norm, epsilon=self._epsilon)

    def _dense(self, rows: str, name: str) -> str:
        return self._dense_all(rows, [name])[0]

    def _dense_all(self, rows: str, names: list[str]) -> list[str]:
        """Dense layers that read the same rows. Nearly all of the work is here."""
        return [self._dense_exact(rows, name) for name in names]

    def _dense_exact(self, rows: str, name: str) -> str:
        weight, bias = self._pair(name)
        return self._op("Add", self._op("MatMul", rows, weight.T), bias)

    def _pair(self, name: str) -> tuple[Array, Array]:
        weight, bias = self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")
        return self._adapter.merged(name, weight, bias) if self._adapter else (weight, bias)

    def _shapes(self) -> dict[str, list[int]]:
        names = self._tensors.keys()
        return {name: self._tensors.get_slice(name).get_shape() for name in names}

    def _tensor(self, name: str) -> Array:
        tensor: Array = self._tensors.get_tensor(name)
        return tensor.astype(np.float32)
