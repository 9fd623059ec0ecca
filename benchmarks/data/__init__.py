"""The data of the benchmarks and of training, by name: `rows("data/wice")`. README.md lists the sets."""

import json
import os
from functools import cache
from pathlib import Path

from benchmarks.data import repositories, samples
from benchmarks.data.files import json_lines
from benchmarks.data.registry import CONVERTERS, NOT_REBUILT

__all__ = ["Unavailable", "available", "path", "rows"]

_BENCHMARKS = Path(__file__).resolve().parents[1]


class Unavailable(Exception):
    """The set is not on disk, and could not be rebuilt from its source exactly."""

    def __init__(self, name: str, why: str) -> None:
        super().__init__(f"{name} is unavailable: {why}")


def rows(name: str) -> list[dict]:
    return json_lines(path(name))


def path(name: str) -> Path:
    """The set as a JSON Lines file, which is fetched and converted if need be."""
    if name.startswith("cases/"):
        return _BENCHMARKS / f"{name}.jsonl"
    shared = Path(os.environ.get("SAYSO_SHARED", _BENCHMARKS.parents[1] / "shared")) / f"{name}.jsonl"
    if shared.is_file():
        return shared
    if name in NOT_REBUILT:
        raise Unavailable(name, NOT_REBUILT[name])
    if name not in CONVERTERS:
        raise ValueError(f"No data set is named {name}. Choose from {', '.join(CONVERTERS)}.")
    sample = samples.read(name)
    file = repositories.CACHE / f"{name}-{sample.digest[:12]}.jsonl"
    if not file.is_file():
        text = "".join(json.dumps(row) + "\n" for row in _rebuilt(name, sample))
        file.parent.mkdir(parents=True, exist_ok=True)
        unfinished = file.with_suffix(".part")
        unfinished.write_text(text, encoding="utf-8")
        unfinished.replace(file)
    return file


@cache
def available(name: str) -> bool:
    """Whether the set can be had. If not, a line says so, once, and the caller goes on without it."""
    try:
        path(name)
    except Unavailable as error:
        print(f"Left out: {error}", flush=True)
        return False
    return True


def _rebuilt(name: str, sample: samples.Sample) -> list[dict]:
    try:
        made = list(CONVERTERS[name](sample.ids))
    except (repositories.FetchFailed, Unavailable) as error:
        raise Unavailable(name, str(error)) from error
    except Exception as error:
        raise Unavailable(name, f"its source is not as its converter expects ({error!r})") from error
    # Labels point into the text by offset, and the split is a hash of it, so near enough will not do.
    if samples.digest(made) != sample.digest:
        raise Unavailable(name, "the rows made from its source differ from those behind our figures")
    return made
