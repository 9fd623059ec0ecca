"""The model with its judgements kept on disk, so that refitting asks only about new pairs."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from sayso_verifiers.model import Judgement, ModelChoice


class RememberingModel:
    def __init__(self, path: Path) -> None:
        choice = ModelChoice(None)
        self._fingerprint, self._model = choice.fingerprint, choice.load()
        self.max_tokens, self.count_tokens = self._model.max_tokens, self._model.count_tokens
        path.parent.mkdir(exist_ok=True)
        self._kept = sqlite3.connect(path, timeout=60, isolation_level=None)
        self._kept.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;"
            "CREATE TABLE IF NOT EXISTS judged (pair PRIMARY KEY, entailment, neutral, contradiction)"
        )

    def judge(self, pairs: Sequence[tuple[str, str]]) -> list[Judgement]:
        return [self._judge(pair) for pair in pairs]

    def _judge(self, pair: tuple[str, str]) -> Judgement:
        key = hashlib.sha256(json.dumps([self._fingerprint, *pair]).encode()).digest()
        if found := self._kept.execute("SELECT * FROM judged WHERE pair = ?", [key]).fetchone():
            return Judgement(*found[1:])
        (new,) = self._model.judge([pair])
        values = [key, new.entailment, new.neutral, new.contradiction]
        self._kept.execute("INSERT OR REPLACE INTO judged VALUES (?, ?, ?, ?)", values)
        return new
