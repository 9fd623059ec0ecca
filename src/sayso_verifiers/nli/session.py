"""A classifier's graph in ONNX Runtime."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding

from sayso_verifiers.nli.checkpoint import UnusableModelError

_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
_SETTINGS = {
    # Idle threads sleep, which leaves the cores to the program around us.
    "session.intra_op.allow_spinning": "0",
    # Without VNNI, x86 saturates when it multiplies by signed bytes. There this selects an exact kernel.
    "session.x64quantprecision": "1",
    "optimization.disable_specified_optimizers": "SkipLayerNormFusion",
}


class Session:
    """One session serves every caller, so a pair is always computed in the same way."""

    def __init__(self, graph: Path, threads: int) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # It keeps a plan for every length that it has seen.
        for name, value in _SETTINGS.items():
            options.add_session_config_entry(name, value)
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._inputs = {
            given.name: np.int32 if given.type == "tensor(int32)" else np.int64
            for given in self._session.get_inputs()
        }
        if unknown := sorted(self._inputs.keys() - _INPUTS.keys()):
            raise UnusableModelError(f"its graph wants inputs that a text classifier lacks: {unknown}")
        self.output_shape = self._session.get_outputs()[0].shape

    def outputs(self, encoding: Encoding) -> list[NDArray[Any]]:
        feed = {
            name: np.array([getattr(encoding, _INPUTS[name])], kind) for name, kind in self._inputs.items()
        }
        return [output[0] for output in self._session.run(None, feed)]

    def logits(self, encoding: Encoding) -> list[float]:
        return [float(logit) for logit in self.outputs(encoding)[0]]
