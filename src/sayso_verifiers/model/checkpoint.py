"""What a checkpoint's folder holds, and whether we can run it."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

REQUIRED = ("config.json", "tokenizer.json")
SAFETENSORS = "model.safetensors"
ADAPTER = "adapter.safetensors"
LABELS = ("entailment", "neutral", "contradiction", "overstated", "remark", "advice")
"""What an adapter's head tells apart. The last two need no evidence."""
PASSING = ("entailment", "remark", "advice")
_ONNX_FILES = ("model.onnx", "onnx/model.onnx")
_MOST_POSITIONS = 512
_MEANINGS = {
    "entailment": "entail(ment|s|ed)?|support(s|ed)?",
    "neutral": "neutral|(not|non|un)(entail(ment|ed)|supported)|notenoughinfo",
    "contradiction": "contradict(ion|s|ed|ory)?|refute[sd]",
}

Config = dict[str, Any]


class UnusableModelError(Exception):
    """The message says why, as a clause that can follow the model's name."""


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    labels: tuple[str, ...]
    tokenizer: Path
    weights: Path
    adapter: Path | None = None

    @classmethod
    def read(cls, folder: Path) -> "Checkpoint":
        """Raises FileNotFoundError if a download could help, and UnusableModelError if it could not."""
        config = _read_config(folder / "config.json")
        labels = _label_order(config)
        candidates = _weight_candidates(config)
        for choices in (["tokenizer.json"], candidates):
            if not any((folder / name).is_file() for name in choices):
                raise FileNotFoundError(_lacks(config, choices))
        weights = next(folder / name for name in candidates if (folder / name).is_file())
        return cls(config, labels, folder / "tokenizer.json", weights)

    @property
    def outputs(self) -> tuple[str, ...]:
        return LABELS if self.adapter else self.labels

    @property
    def positions(self) -> int:
        """NLI models are trained on short pairs, whatever their encoder could hold."""
        # RoBERTa and its kin number their positions from two.
        offset = 2 if re.search("roberta|camembert|mpnet", self.config.get("model_type", "")) else 0
        return min(int(self.config.get("max_position_embeddings", 10**6)) - offset, _MOST_POSITIONS)


@contextmanager
def reading(file: Path) -> Iterator[None]:
    """Name the file in a parser's complaint. The parsers' errors share no narrower base."""
    try:
        yield
    except Exception as error:
        raise UnusableModelError(f"its {file.name} cannot be read ({error}); replace {file}") from error


def weight_files(config_file: Path, offered: Collection[str]) -> list[str]:
    """Which of a repository's files to download. Refuses an unusable model before its weights are fetched."""
    config = _read_config(config_file)
    _label_order(config)
    candidates = _weight_candidates(config)
    for name in candidates:
        if name in offered:
            # The graph comes after its data, since its presence marks the download as complete.
            return [file for file in (f"{name}_data", f"{name}.data", name) if file in offered]
    raise UnusableModelError(_lacks(config, candidates))


def _attention_terms(config: Config) -> set[str]:
    terms = config.get("pos_att_type") or []
    return {term.strip() for term in terms.lower().split("|")} if isinstance(terms, str) else set(terms)


def _read_config(file: Path) -> Config:
    if not file.is_file():
        raise FileNotFoundError("it has no config.json")
    with reading(file):
        return dict(json.loads(file.read_bytes()))


def _weight_candidates(config: Config) -> list[str]:
    """We build the graph for DeBERTa-v2 and -v3 as they were published; any variant must bring its own."""
    buildable = (
        config.get("model_type") == "deberta-v2"
        and config.get("relative_attention")
        and config.get("share_att_key")
        and config.get("position_buckets", 0) > 0
        and _attention_terms(config) == {"c2p", "p2c"}
        and not config.get("position_biased_input", True)
        and not config.get("type_vocab_size")
        and config.get("embedding_size", config.get("hidden_size")) == config.get("hidden_size")
        and all(config.get(key, "gelu") == "gelu" for key in ("hidden_act", "pooler_hidden_act"))
        and (not config.get("conv_kernel_size") or config.get("conv_act") == "gelu")
    )
    return [SAFETENSORS, *_ONNX_FILES] if buildable else list(_ONNX_FILES)


def _lacks(config: Config, names: list[str]) -> str:
    lack = f"it has no {' or '.join(names)}"
    if names == list(_ONNX_FILES):
        kind = config.get("model_type", "unknown")
        return f"{lack}, which every architecture but standard DeBERTa-v2 and -v3 needs (this is {kind!r})"
    return lack


def _label_order(config: Config) -> tuple[str, ...]:
    """The meaning of each output. Names such as LABEL_0 are refused: a guess could turn fail into pass."""
    given = config.get("id2label") or {}
    names = [str(given.get(str(index))) for index in range(len(given))]
    labels = tuple(map(_meaning, names))
    if sorted(labels) in (["contradiction", "entailment", "neutral"], ["entailment", "neutral"]):
        return labels
    if sorted(labels) == ["contradiction", "entailment"]:
        # With no third choice, "contradiction" takes in all that is not entailed.
        return tuple(label.replace("contradiction", "neutral") for label in labels)
    raise UnusableModelError(
        f"id2label in its config.json gives {names[:5]}, where an NLI model has entailment, neutral and "
        "contradiction, or entailment and not_entailment"
    )


def _meaning(name: str) -> str:
    letters = re.sub("[^a-z]", "", name.lower())
    return next((label for label, pattern in _MEANINGS.items() if re.fullmatch(pattern, letters)), "")
