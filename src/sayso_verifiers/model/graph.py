"""A small ONNX graph writer that streams its weights to a file, which ONNX Runtime maps into memory."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
Operand = str | Array | list[int]

_FUSED = {"FusedMatMul", "MatMulIntegerToFloat", "MultiHeadAttention"}
_ALIGNMENT = 1 << 16


class Graph:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._data = file.with_suffix(".data")
        self._data.write_bytes(b"")
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: list[onnx.ValueInfoProto] = []
        self.input("input_ids", [1, None], is_whole=True)

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        """Add a node and return the name of its output. Arrays and lists become constants."""
        inputs = [operand if isinstance(operand, str) else self._constant(operand) for operand in operands]
        name = f"{kind}_{len(self._nodes)}"
        domain = "com.microsoft" if kind in _FUSED else None
        self._nodes.append(helper.make_node(kind, inputs, [name], name, domain=domain, **attributes))
        return name

    def _constant(self, value: Array | list[int]) -> str:
        array = np.array(value, np.int64) if isinstance(value, list) else value
        name = f"constant_{len(self._constants)}"
        small = array.nbytes < _ALIGNMENT
        self._constants.append(numpy_helper.from_array(array, name) if small else self._store(array, name))
        return name

    def input(self, name: str, shape: list[int | None], *, is_whole: bool = False) -> str:
        kind = TensorProto.INT64 if is_whole else TensorProto.FLOAT
        self._inputs.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def save(self, outputs: dict[str, list[int | None]]) -> None:
        """Write the graph, with outputs of these shapes."""
        results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, outputs[name]) for name in outputs]
        graph = helper.make_graph(self._nodes, "nli", self._inputs, results, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=9)
        self._file.write_bytes(model.SerializeToString())

    def _store(self, array: Array, name: str) -> TensorProto:
        with self._data.open("ab") as stream:
            stream.write(bytes(-stream.tell() % _ALIGNMENT))
            place = {"location": self._data.name, "offset": stream.tell(), "length": array.nbytes}
            stream.write(np.ascontiguousarray(array).data)
        kind = helper.np_dtype_to_tensor_dtype(array.dtype)
        tensor = TensorProto(name=name, dims=array.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return tensor
