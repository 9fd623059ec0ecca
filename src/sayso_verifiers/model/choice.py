"""Which model to use."""

import hashlib
import os
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from sayso.records.errors import InputError, VerifierUnavailableError
from sayso_verifiers.model.cache import file_digest
from sayso_verifiers.model.checkpoint import ADAPTER, SAFETENSORS, Checkpoint, UnusableModelError
from sayso_verifiers.model.model import NliModel
from sayso_verifiers.model.sources import FolderSource, HubSource, find_source
from sayso_verifiers.versions import source_digest

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
DEFAULT_DIGESTS = {
    "config.json": "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
    "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
    SAFETENSORS: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
}
DEFAULT_ADAPTER = Path(__file__).with_name(ADAPTER)
PRECISIONS = ("int8", "float32")
_DEFAULT_SOURCE = HubSource(DEFAULT_MODEL, DEFAULT_REVISION)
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
    `precision` (or SAYSO_PRECISION) is int8, the default, or float32; anything else raises InputError.
    """

    def __init__(self, name: str | None = None, *, precision: str | None = None) -> None:
        # Both libraries report usage unless told otherwise before they are first imported.
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        self.name = name or os.environ.get("SAYSO_MODEL") or DEFAULT_MODEL
        self._source = _DEFAULT_SOURCE if self.name == DEFAULT_MODEL else find_source(self.name)
        self._adapter = _adapter_of(self._source)
        if isinstance(self._source, FolderSource) and self._adapter and not self._source.has_checkpoint:
            self._source = _DEFAULT_SOURCE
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
        for name, digest in DEFAULT_DIGESTS.items() if self._source == _DEFAULT_SOURCE else ():
            file = checkpoint.tokenizer.with_name(name)
            if file_digest(file) != digest:
                raise UnusableModelError(
                    f"its {name} is not the file that was published; delete {file.resolve()}"
                )
        if self._adapter and checkpoint.weights.name != SAFETENSORS:
            raise UnusableModelError(f"its {ADAPTER} needs a DeBERTa checkpoint with a {SAFETENSORS}")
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
                "tokenizer.json and model.safetensors with --model FOLDER (or SAYSO_MODEL), "
                "or check without a model with --verifier rules."
            ) from error


def _adapter_of(source: FolderSource | HubSource) -> Path | None:
    if isinstance(source, HubSource):
        return DEFAULT_ADAPTER if source == _DEFAULT_SOURCE else None
    own, weights = source.path / ADAPTER, source.path / SAFETENSORS
    if own.is_file():
        return own
    is_copy = weights.is_file() and file_digest(weights) == DEFAULT_DIGESTS[SAFETENSORS]
    return DEFAULT_ADAPTER if is_copy else None
