"""What the converters share: reading files, and the shapes of rows."""

import json
from pathlib import Path
from typing import Any

LABELS = Path(__file__).with_name("labels")


def json_lines(file: Path) -> list[Any]:
    # Not `splitlines`, which also cuts at characters that JSON may hold unescaped.
    return [json.loads(line) for line in file.read_text(encoding="utf-8").split("\n") if line]


def json_file(file: Path) -> Any:
    return json.loads(file.read_bytes())


def json_text(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def own_labels(name: str) -> dict[str, dict]:
    """What we added to a public set, by row id."""
    return {row.pop("id"): row for row in json_lines(LABELS / f"{name}.jsonl")}


def last_number(id: str) -> int:
    return int(id.rpartition("-")[2])


def label(is_supported: bool) -> str:
    return "supported" if is_supported else "unsupported"


def claim_row(id: str, claim: str, evidence: list[str], is_supported: bool, **more: str) -> dict:
    return {"id": id, "claim": claim, "evidence": evidence, "label": label(is_supported), **more}


def tool_call(id: str, name: str, arguments: object) -> dict:
    return {"id": id, "type": "function", "function": {"name": name, "arguments": json_text(arguments)}}
