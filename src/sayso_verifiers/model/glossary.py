"""Guesses which words translate which, from how near their tokens lie in a multilingual model's table."""

import json
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sayso.text.words import unspaced_letters
from sayso_verifiers.model.checkpoint import SAFETENSORS, Checkpoint
from sayso_verifiers.model.tokens import TextEncoder

_TABLE = "deberta.embeddings.word_embeddings.weight"
_KINDS = {"F16": np.float16, "F32": np.float32}
_SAMPLED_ROWS = 500
_SHORTEST_PIECE = 3


class Glossary:
    """A checkpoint that brings its own graph has no table to read, and so finds nothing."""

    def __init__(self, checkpoint: Checkpoint, encoder: TextEncoder | None = None) -> None:
        self._weights, self._encoder = checkpoint.weights, encoder or TextEncoder(checkpoint.tokenizer)
        self._vectors_of = lru_cache(2)(self._vectors)

    def words_of(self, unspaced: str) -> list[str]:
        """Text without spaces, cut where the model cuts it."""
        return [letters for _, letters in self._encoder.tokens(unspaced) if unspaced_letters(letters)]

    def nearest(
        self, words: Sequence[str], among: tuple[str, ...], most: int
    ) -> list[list[tuple[str, float]]]:
        """For each word, the nearest of `among` and their cosines, the nearest first."""
        if self._table is None or not words or not among:
            return [[] for _ in words]
        cosines = self._vectors(tuple(words)) @ self._vectors_of(among).T
        return [
            [(among[at], float(row[at])) for at in np.argsort(-row, kind="stable")[:most]] for row in cosines
        ]

    def _vectors(self, words: tuple[str, ...]) -> NDArray[Any]:
        return _unit(np.stack([_unit(self._rows(word) - self._centre).mean(axis=0) for word in words]))

    def _rows(self, word: str) -> NDArray[Any]:
        """A word's endings and stray letters are the same in too many others."""
        assert self._table is not None
        tokens = self._encoder.tokens(word)
        telling = [
            id for id, letters in tokens if len(letters) >= _SHORTEST_PIECE or unspaced_letters(letters)
        ]
        return self._table[telling or [id for id, _ in tokens] or [0]].astype(np.float32)

    @cached_property
    def _centre(self) -> NDArray[Any]:
        assert self._table is not None
        centre: NDArray[Any] = self._table[:: len(self._table) // _SAMPLED_ROWS + 1].mean(
            axis=0, dtype=np.float32
        )
        return centre

    @cached_property
    def _table(self) -> NDArray[Any] | None:
        """Mapped, so that only the rows that are used take memory. The library would copy all of it."""
        if self._weights.name != SAFETENSORS:
            return None
        with self._weights.open("rb") as file:
            length = int.from_bytes(file.read(8), "little")
            entry = json.loads(file.read(length))[_TABLE]
        if entry["dtype"] not in _KINDS:
            return None
        offset = 8 + length + entry["data_offsets"][0]
        return np.asarray(
            np.memmap(self._weights, _KINDS[entry["dtype"]], "r", offset, tuple(entry["shape"]))
        )


def _unit(rows: NDArray[Any]) -> NDArray[Any]:
    units: NDArray[Any] = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9)
    return units
