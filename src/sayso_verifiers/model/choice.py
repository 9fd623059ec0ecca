"""Which model to use."""

import hashlib
import os
from functools import cached_property

from sayso.records.errors import InputError, VerifierUnavailableError
from sayso_verifiers.model.model import NliModel
from sayso_verifiers.model.sources import find_source

DEFAULT_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
DEFAULT_REVISION = "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"
# Raise this with any change to what the graph computes: it keys the cache and the fingerprint.
GRAPH_VERSION = 3
PRECISIONS = ("int8", "float32")


class ModelChoice:
    """A model by name: a folder, or `owner/name[@revision]` on the Hugging Face Hub.

    Without a name it is the one in SAYSO_MODEL, or else the default. Nothing is read until asked for.
    `precision` (or SAYSO_PRECISION) is int8, the default, or float32; anything else raises InputError.
    """

    def __init__(self, name: str | None = None, *, precision: str | None = None) -> None:
        # Both libraries report usage unless told otherwise before they are first imported.
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        self.name = name or os.environ.get("SAYSO_MODEL") or DEFAULT_MODEL
        pinned = f"{DEFAULT_MODEL}@{DEFAULT_REVISION}"
        self._source = find_source(pinned if self.name == DEFAULT_MODEL else self.name)
        self._precision = precision or os.environ.get("SAYSO_PRECISION") or PRECISIONS[0]
        if self._precision not in PRECISIONS:
            raise InputError(f"The precision (SAYSO_PRECISION) is int8 or float32, not {self._precision!r}.")

    @cached_property
    def fingerprint(self) -> str:
        """Changes with the weights, the revision and the graph's arithmetic. Downloads nothing."""
        identity = f"{self._source.version}\n{self._precision}\n{GRAPH_VERSION}"
        return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:16]

    def load(self) -> NliModel:
        """Download and prepare the model if this is its first use, then load it.

        Raises VerifierUnavailableError, saying why and what to do, if it cannot be had.
        """
        try:
            from sayso_verifiers.model.runtime import load_model

            checkpoint = self._source.fetch()
            return load_model(checkpoint, self.fingerprint, quantise=self._precision == "int8")
        except Exception as error:  # ONNX Runtime's and safetensors' errors share no narrower base.
            reason = " ".join(str(error).split()).rstrip(".")
            raise VerifierUnavailableError(
                f"The model {self.name} cannot be used: {reason}. "
                "Put that right and try again, or name a folder that holds an NLI model's config.json, "
                "tokenizer.json and model.safetensors with --model FOLDER (or SAYSO_MODEL), "
                "or check without a model with --verifier rules."
            ) from error
