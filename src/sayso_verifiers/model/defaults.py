"""The two models that Sayso brings: each a published checkpoint, and our adapter for it."""

from dataclasses import dataclass
from pathlib import Path

from sayso_verifiers.model.checkpoint import ADAPTER, SAFETENSORS
from sayso_verifiers.model.sources import HubSource


@dataclass
class Default:
    source: HubSource
    digests: dict[str, str]
    adapter: Path
    """Either model's adapter would fit the other's checkpoint, so they go by different names."""
    variable: str
    """The environment variable that names another model."""
    advice: str
    """What to do if it cannot be had."""


ENGLISH = Default(
    HubSource("MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "6f5cf0a2b59cabb106aca4c287eed12e357e90eb"),
    {
        "config.json": "a6c616d6dabeacf90fd0e776c741d3f0f30a05533ccf0bd3b5b62e94cfaa8d57",
        "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        SAFETENSORS: "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
    },
    Path(__file__).with_name(ADAPTER),
    "SAYSO_MODEL",
    "with --model FOLDER (or SAYSO_MODEL), or check without a model with --verifier rules",
)
MULTILINGUAL = Default(
    HubSource(
        "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7",
        "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
    ),
    {
        "config.json": "bc7b85f164a17c1b007d87fb99d3676f4a4d2e6511d2288dd3f5334dc0f34e6b",
        "tokenizer.json": "e23095eb61ba944c7be3a5d3e8ec19e37ce7ced0daa03550bde03e83c21b3f8a",
        SAFETENSORS: "7c8e29f1115986d032e92b0fbaa0bdef1062a46f658b08705f237c05014a8541",
    },
    Path(__file__).with_name("multilingual.safetensors"),
    "SAYSO_MULTILINGUAL_MODEL",
    "in SAYSO_MULTILINGUAL_MODEL",
)
