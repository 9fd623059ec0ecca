"""Which rows of a source make up a set, in which order, and the digest that they must come out with."""

import hashlib
import json
import os
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data.files import json_file

FOLDER = Path(__file__).with_name("samples")


@dataclass(frozen=True)
class Sample:
    ids: list[str]
    digest: str


def digest(rows: list[dict]) -> str:
    return hashlib.sha256(json.dumps(rows, sort_keys=True).encode()).hexdigest()


def read(name: str) -> Sample:
    saved = json_file(_file(name))
    return Sample([saved["prefix"] + rest for rest in saved["ids"].split(" ")], saved["sha256"])


def write(name: str, rows: list[dict]) -> None:
    """Make these rows the set's definition."""
    ids = [row["id"] for row in rows]
    prefix = os.path.commonprefix(ids)  # noqa: RUF071 (ids are not paths)
    saved = {"sha256": digest(rows), "prefix": prefix, "ids": " ".join(id[len(prefix) :] for id in ids)}
    _file(name).write_text(json.dumps(saved, indent=0) + "\n", encoding="utf-8")


def _file(name: str) -> Path:
    return FOLDER / f"{name.replace('/', '-')}.json"
