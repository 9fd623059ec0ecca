"""A classifier's graph in ONNX Runtime."""

import ctypes
import os
import weakref
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding

from sayso_verifiers.model.checkpoint import UnusableModelError
from sayso_verifiers.model.marks import Mark
from sayso_verifiers.model.positions import POSITIONS, claim_positions

PROBE = "saturation-probe.onnx"
_INPUTS = {"input_ids": "ids", "attention_mask": "attention_mask", "token_type_ids": "type_ids"}
_SETTINGS = {
    # Waking a thread takes as long as most operators do, so it spins between them: briefly, and never
    # between runs, which leaves the cores to the program around us.
    "session.intra_op.spin_duration_us": "50",
    "session.force_spinning_stop": "1",
    # Add and LayerNormalization are three times faster apart than fused.
    "optimization.disable_specified_optimizers": "SkipLayerNormFusion",
}


@dataclass(frozen=True)
class Memory:
    length: int
    tensors: list[NDArray[Any]]


class Session:
    """One session serves every caller, so a pair is always computed in the same way."""

    def __init__(self, graph: Path, threads: int) -> None:
        probe = graph.with_name(PROBE)
        self._open = partial(_open, graph, threads, unsigned=probe.is_file() and saturates(probe))
        _sessions.add(self)
        self._memory = {
            each.name: each.shape for each in self._session.get_inputs() if each.name.startswith("memory_")
        }
        self._outputs = [each.name for each in self._session.get_outputs()]
        self._inputs = {
            given.name: np.int32 if given.type == "tensor(int32)" else np.int64
            for given in self._session.get_inputs()
            if given.name not in self._memory and given.name not in (*POSITIONS, "marks")
        }
        if unknown := sorted(self._inputs.keys() - _INPUTS.keys()):
            raise UnusableModelError(f"its graph wants inputs that a text classifier lacks: {unknown}")
        self.output_shape = self._session.get_outputs()[0].shape

    @cached_property
    def _session(self) -> Any:
        return self._open()

    def outputs(self, encoding: Encoding) -> list[NDArray[Any]]:
        """Every output but the memory, for a sequence that stands alone."""
        names = [self._outputs[0], *self._outputs[1 + len(self._memory) :]]
        return [output[0] for output in self._run(names, encoding, None, 0)]

    def logits(
        self, encoding: Encoding, premise: Memory | None = None, marks: list[int] | None = None
    ) -> list[float]:
        return [float(logit) for logit in self._run(self._outputs[:1], encoding, premise, 0, marks)[0][0]]

    def remember(self, premise: Encoding, longest_claim: int) -> Memory:
        """Read a premise, and keep what a claim needs of it: all but its opening and closing marks."""
        kept = self._run(self._outputs[1 : 1 + len(self._memory)], premise, None, longest_claim)
        return Memory(len(premise), [each[:, 1:-1] if each.ndim == 3 else each[..., 1:-1] for each in kept])

    def _run(
        self,
        names: list[str],
        encoding: Encoding,
        premise: Memory | None,
        later: int,
        marks: list[int] | None = None,
    ) -> Any:
        feed = {
            name: np.array([getattr(encoding, _INPUTS[name])], kind) for name, kind in self._inputs.items()
        }
        if self._memory:
            length, before = len(encoding), premise.length if premise else 2
            earlier, own = np.arange(1, before - 1, dtype=np.int64), claim_positions(before, length)
            feed |= zip(POSITIONS, (earlier, own, claim_positions(length, later)[:later]), strict=True)
            feed["marks"] = np.array([marks or [Mark.CONTEXT] * length], np.int64)
            for at, (name, shape) in enumerate(self._memory.items()):
                if premise is None:
                    feed[name] = np.zeros(
                        (1, 0, shape[2]) if len(shape) == 3 else (1, shape[1], length, 0), np.float32
                    )
                else:
                    kept = premise.tensors[at]
                    feed[name] = kept if kept.ndim == 3 else np.ascontiguousarray(kept[:, :, :length])
        return self._session.run(names, feed)


def _leave_sessions_behind() -> None:
    """A forked child lacks a session's threads, and closing it would wait for them for ever.

    So the parent's is never closed here, not even at exit, and the child opens its own when it needs one.
    """
    for session in _sessions:
        if inherited := vars(session).pop("_session", None):
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(inherited))


_sessions: weakref.WeakSet[Session] = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_sessions_behind)


def saturates(probe: Path) -> bool:
    """Whether this processor overflows when it multiplies by signed bytes, as x86 without VNNI does.

    The probe gives the error in the largest product there can be. Unsigned weights are exact everywhere
    and give the same results, at half the speed, so they are used only where they are needed.
    """
    (error,) = _open(probe, 1, unsigned=False).run(None, {"input_ids": np.zeros((1, 16), np.int64)})
    return bool(error.any())


def _open(graph: Path, threads: int, *, unsigned: bool) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # It keeps a plan for every length that it has seen.
    for name, value in {**_SETTINGS, "session.x64quantprecision": str(int(unsigned))}.items():
        options.add_session_config_entry(name, value)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
