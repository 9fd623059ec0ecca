"""Text to token ids, never cut or padded, and never read as the model's control tokens."""

import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any
from unicodedata import normalize

from tokenizers import Encoding, Tokenizer, normalizers

from sayso.text.words import pieces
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
        self._controls = _control_tokens(source)
        splits = [normalizers.Replace(token, f"{token[0]} {token[1:]}") for token in self._controls]
        tokenizer.normalizer = normalizers.Sequence([*own, *splits])
        self._encode, self._token = _plain_encoder(tokenizer)
        self.pair_overhead = len(self.encode_pair("", ""))

    def count(self, text: str) -> int:
        return len(self._encode(_valid(text), add_special_tokens=False))

    def encode(self, text: str) -> Encoding:
        return self._encode(_valid(text))

    def encode_pair(self, premise: str, hypothesis: str) -> Encoding:
        return self._encode((_valid(premise), _valid(hypothesis)))

    def spread(self, marks: Sequence[int], hypothesis: str, length: int) -> list[int]:
        """A mark for each of the `length` tokens of a pair, from those of its hypothesis's last pieces."""
        words = [[piece[0] for piece in pieces(word)] for word in hypothesis.split()]
        left = list(marks or [Mark.PLAIN] * sum(map(len, words)))
        # The closing token is judged too, so that even an empty claim has one that is.
        backwards: list[int] = [Mark.PLAIN]
        while left and words:
            word = words.pop()
            own, left = left[-len(word) :], left[: -len(word)]
            backwards += reversed(self._spread_in(word, [Mark.CONTEXT] * (len(word) - len(own)) + own))
        return [int(mark) for mark in reversed((backwards + [Mark.CONTEXT] * length)[:length])]

    def tokens(self, text: str) -> list[tuple[int, str]]:
        """Each token's id and its letters."""
        ids = self._encode(_valid(text), add_special_tokens=False).ids
        return [(each, self._token(each).lstrip("▁")) for each in ids]

    def _spread_in(self, word: list[str], marks: list[int]) -> list[int]:
        """A token gets the last of its letters' marks. An encoding has no offsets, so letters are counted."""
        if len(set(marks)) == 1:
            return marks[:1] * self.count("".join(word))
        by_letter = [mark for piece, mark in zip(word, marks, strict=True) for _ in normalize("NFKC", piece)]
        spread, at = [], 0
        for _, letters in self.tokens("".join(word)):
            end = at + (1 if letters in self._controls else len(letters))
            spread.append(max(by_letter[at:end], default=Mark.PLAIN))
            at = end
        return spread


def _plain_encoder(tokenizer: Any) -> tuple[Callable[..., Encoding], Callable[[int], str]]:
    """Serves tokenizers 1.x and also 0.23, which is the newest that transformers can be installed with."""
    if hasattr(tokenizer, "compile"):
        tokenizer.padding = tokenizer.truncation = None
        compiled = tokenizer.compile()
        return partial(compiled.encode, encode_special_tokens=True), compiled.id_to_token
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True

    def encode(text: str | tuple[str, str], **options: bool) -> Any:
        return tokenizer.encode(*([text] if isinstance(text, str) else text), **options)

    return encode, tokenizer.id_to_token


def _control_tokens(source: str) -> list[str]:
    """Decodes one key only: the vocabulary beside it is megabytes long."""
    added, _ = json.JSONDecoder().raw_decode(source, source.index("[", source.index('"added_tokens"')))
    return [token["content"] for token in added if token["special"]]


def _valid(text: str) -> str:
    """JSON can carry half a surrogate pair, which the tokenizer refuses."""
    return text.encode(errors="replace").decode()
