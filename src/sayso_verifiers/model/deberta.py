"""DeBERTa-v2 and -v3 sequence classifiers as an ONNX graph for one unpadded sequence."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto
from safetensors import safe_open

from sayso_verifiers.model.checkpoint import Checkpoint, reading
from sayso_verifiers.model.graph import Array, Graph


@dataclass(frozen=True)
class _Positions:
    """Names of the tensors, shared by all layers, that turn a pair of tokens into a relative position."""

    first: str
    end: str
    by_query: str
    by_key: str


class Deberta:
    """Writes a checkpoint's graph to `file`, in float32."""

    def __init__(self, checkpoint: Checkpoint, file: Path) -> None:
        self._graph = Graph(file)
        self._op = self._graph.op
        self._labels = len(checkpoint.labels)
        self._config = checkpoint.config
        self._longest = checkpoint.positions
        with reading(checkpoint.weights):
            self._tensors: Any = safe_open(checkpoint.weights, "np")
        self._width: int = self._config["hidden_size"]
        self._heads: int = self._config["num_attention_heads"]
        self._epsilon: float = self._config.get("layer_norm_eps", 1e-7)
        self._scale = 1 / math.sqrt(3 * self._width / self._heads)

    def write(self) -> None:
        self._graph.save({self._logits(): [1, self._labels], **self._extra_outputs()})

    def _extra_outputs(self) -> dict[str, list[int | None]]:
        return {}

    def _logits(self) -> str:
        hidden = embedded = self._embed()
        positions, table = self._positions(), self._relative_embeddings()
        layers = self._config["num_hidden_layers"]
        for index in range(layers):
            hidden = self._layer(
                f"deberta.encoder.layer.{index}", hidden, positions, table, index == layers - 1
            )
            if index == 0 and self._config.get("conv_kernel_size"):
                hidden = self._convolve(embedded, hidden)
        pooled = self._op("Gemm", self._op("Flatten", hidden), *self._pair("pooler.dense"), transB=1)
        return self._op("Gemm", self._op("Gelu", pooled), *self._pair("classifier"), transB=1)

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

        def scores(content: str, projection: str, index: str) -> str:
            reached = op("Slice", self._project(f"{name}.{projection}", table), at.first, at.end, [1])
            products = op("FusedMatMul", self._split_heads(content), reached, transB=1)
            return op("GatherElements", products, index, axis=3)

        forward = scores(query, "key_proj", op("Slice", at.by_query, [0], [1], [2]) if last else at.by_query)
        backward = scores(key, "query_proj", op("Slice", at.by_key, [0], [1], [3]) if last else at.by_key)
        return op("Add", forward, op("Transpose", backward, perm=[0, 1, 3, 2]))

    def _positions(self) -> _Positions:
        op, buckets = self._op, self._buckets()
        length = op("Shape", "input_ids", start=1)
        square = op("Concat", length, length, axis=0)
        used = op("Slice", buckets, [0, 0], square)
        low = op("Reshape", op("ReduceMin", used), [1])
        high = op("Reshape", op("ReduceMax", used), [1])
        index, shape = op("Sub", used, low), op("Concat", [1, self._heads], square, axis=0)
        return _Positions(
            first=op("Cast", low, to=TensorProto.INT64),
            end=op("Add", op("Cast", high, to=TensorProto.INT64), [1]),
            by_query=op("Expand", index, shape),
            by_key=op("Expand", op("Transpose", index), shape),
        )

    def _buckets(self) -> Array:
        """The row of the relative embeddings for each (query, key): exact nearby, logarithmic far off."""
        span = self._config["position_buckets"]
        reach = self._config.get("max_relative_positions", -1)
        reach = reach if reach > 0 else self._config.get("max_position_embeddings", 512)
        near = span // 2
        offset = np.subtract.outer(np.arange(self._longest), np.arange(self._longest))
        distance = np.maximum(np.abs(offset), near)
        far = np.ceil(np.log(distance / near) / np.log((reach - 1) / near) * (near - 1)) + near
        bucket = np.where(np.abs(offset) <= near, offset, far * np.sign(offset))
        rows: Array = np.clip(bucket + span, 0, 2 * span - 1)
        return rows.astype(np.int32)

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
        weight, bias = self._pair(name)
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
        return self._tensor(f"{name}.weight"), self._tensor(f"{name}.bias")

    def _tensor(self, name: str) -> Array:
        tensor: Array = self._tensors.get_tensor(name)
        return tensor.astype(np.float32)
