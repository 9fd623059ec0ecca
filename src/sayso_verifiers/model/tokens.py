"""Text to token ids, never cut or padded, and never read as the model's control tokens."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from tokenizers import Encoding, Tokenizer, normalizers

from sayso_verifiers.model.checkpoint import reading
from sayso_verifiers.model.marks import Mark


class TextEncoder:
    """A checkpoint's tokenizer. Safe to share between threads."""

    def __init__(self, file: Path) -> None:
        with reading(file):
            source = file.read_text(encoding="utf-8-sig")
            tokenizer = Tokenizer.from_str(source)
        # A Unigram vocabulary lists "[SEP]" as an ordinary piece too, so `encode_special_tokens` is not
        # enough. The split comes last because normalising can itself produce one, from "［SEP］".
        own = [tokenizer.normalizer] if tokenizer.normalizer else []
        splits = [normalizers.Replace(token, f"{token[0]} {token[1:]}") for token in _control_tokens(source)]
        tokenizer.normalizer = normalizers.Sequence([*own, *splits])
        self._encode = _plain_encoder(tokenizer)
        self.pair_overhead = len(self.encode_pair("", ""))

    def count(self, text: str) -> int:
        return len(self._encode(_valid(text), add_special_tokens=False))

    def encode(self, text: str) -> Encoding:
        return self._encode(_valid(text))

    def encode_pair(self, premise: str, hypothesis: str) -> Encoding:
        return self._encode((_valid(premise), _valid(hypothesis)))

    def spread(self, marks: Sequence[int], hypothesis: str, length: int) -> list[int]:
        """A mark for each of the `length` tokens of a pair, from those of its hypothesis's last words."""
        words = hypothesis.split()
        marked = zip(reversed(marks or [Mark.PLAIN] * len(words)), reversed(words), strict=False)
        # The closing token is judged too, so that even an empty claim has one that is.
        backwards = [Mark.PLAIN, *(mark for mark, word in marked for _ in range(self.count(word)))]
        return [int(mark) for mark in reversed((backwards + [Mark.CONTEXT] * length)[:length])]


def _plain_encoder(tokenizer: Any) -> Callable[..., Encoding]:
    """Serves tokenizers 1.x and also 0.23, which is the newest that transformers can be installed with."""
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        return partial(tokenizer.compile().encode, encode_special_tokens=True)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    return lambda text, **options: tokenizer.encode(*([text] if isinstance(text, str) else text), **options)


def _control_tokens(source: str) -> list[str]:
    """Decodes one key only: the vocabulary beside it is megabytes long."""
    added, _ = json.JSONDecoder().raw_decode(source, source.index("[", source.index('"added_tokens"')))
    return [token["content"] for token in added if token["special"]]


def _valid(text: str) -> str:
    """JSON can carry half a surrogate pair, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()
