"""Which model to use."""

import hashlib
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sayso.records.errors import InputError, VerifierUnavailableError
from sayso_verifiers.model.cache import file_digest
from sayso_verifiers.model.checkpoint import SAFETENSORS, Checkpoint, UnusableModelError
from sayso_verifiers.model.defaults import ENGLISH, MULTILINGUAL, Default
from sayso_verifiers.model.model import NliModel
from sayso_verifiers.model.sources import FolderSource, HubSource, find_source
from sayso_verifiers.versions import source_digest

PRECISIONS = ("int8", "float32")
_GRAPH_SOURCES = (
    "adapter.py",
    "deberta.py",
    "graph.py",
    "int8.py",
    "marks.py",
    "positions.py",
    "calibration.json",
)


class ModelChoice:
    """A model by name: a folder, or `owner/name[@revision]` on the Hugging Face Hub.

    Without a name it is the one in SAYSO_MODEL, or else the default. The default, and a folder with a copy
    of it, get our adapter. A folder may bring its own, and with nothing else is the default with that one.
    With `multilingual`, all of that holds of the second model, SAYSO_MULTILINGUAL_MODEL and its adapter.
    `precision` (or SAYSO_PRECISION) is int8, the default, or float32; anything else raises InputError.
    """

    def __init__(
        self, name: str | None = None, *, precision: str | None = None, multilingual: bool = False
    ) -> None:
        # Both libraries report usage unless told otherwise before they are first imported.
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        self._default = default = MULTILINGUAL if multilingual else ENGLISH
        self.name = name or os.environ.get(default.variable) or default.source.repo
        self._source = default.source if self.name == default.source.repo else find_source(self.name)
        self._adapter = _adapter_of(self._source, default)
        if isinstance(self._source, FolderSource) and self._adapter and not self._source.has_checkpoint:
            self._source = default.source
        self._precision = precision or os.environ.get("SAYSO_PRECISION") or PRECISIONS[0]
        if self._precision not in PRECISIONS:
            raise InputError(f"The precision (SAYSO_PRECISION) is int8 or float32, not {self._precision!r}.")

    @cached_property
    def fingerprint(self) -> str:
        """Follows the content of the weights and of the code that builds the graph. Downloads nothing."""
        graph = source_digest(*(f"model/{name}" for name in _GRAPH_SOURCES))
        parts = [self._source.version, self._adapter and file_digest(self._adapter), self._precision, graph]
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def checkpoint(self) -> Checkpoint:
        """Its files, downloaded if this is their first use."""
        checkpoint = self._source.fetch()
        for name, digest in self._default.digests.items() if self._source == self._default.source else ():
            file = checkpoint.tokenizer.with_name(name)
            if file_digest(file) != digest:
                raise UnusableModelError(
                    f"its {name} is not the file that was published; delete {file.resolve()}"
                )
        if self._adapter and checkpoint.weights.name != SAFETENSORS:
            raise UnusableModelError(
                f"its {self._adapter.name} needs a DeBERTa checkpoint with a {SAFETENSORS}"
            )
        return replace(checkpoint, adapter=self._adapter)

    def load(self) -> NliModel:
        """Download and prepare the model if this is its first use, then load it.

        Raises VerifierUnavailableError, saying why and what to do, if it cannot be had.
        """
        try:
            from sayso_verifiers.model.runtime import load_model

            return load_model(self.checkpoint(), self.fingerprint, quantise=self._precision == "int8")
        except Exception as error:  # ONNX Runtime's and safetensors' errors share no narrower base.
            reason = " ".join(str(error).split()).rstrip(".")
            raise VerifierUnavailableError(
                f"The model {self.name} cannot be used: {reason}. "
                "Put that right and try again, or name a folder that holds an NLI model's config.json, "
                f"tokenizer.json and model.safetensors {self._default.advice}."
            ) from error


def _adapter_of(source: FolderSource | HubSource, default: Default) -> Path | None:
    if isinstance(source, HubSource):
        return default.adapter if source == default.source else None
    own, weights = source.path / default.adapter.name, source.path / SAFETENSORS
    if own.is_file():
        return own
    is_copy = weights.is_file() and file_digest(weights) == default.digests[SAFETENSORS]
    return default.adapter if is_copy else None
