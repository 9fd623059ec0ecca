"""Extracted values with their truth: our own documents, whose format LABELLING.md gives, and public ones."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks import data
from sayso.formats.json_values import value_type_of
from sayso.records import SupportInput

PUBLIC = {"receipts": "fields-sroie", "contracts": "fields-kleister-nda"}
_FIELD = re.compile(r"(?P<name>[^\s:]+)(?::(?P<type>\w+))?(?: \((?P<description>.+?)\))? = (?P<values>.+)")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
NOT_GIVEN = object()


@dataclass
class Field:
    name: str
    value: Any
    """`NOT_GIVEN` where the document gives none."""
    wrong: list[Any]
    value_type: str | None = None
    about: dict[str, Any] = field(default_factory=dict)
    """Its description, or the rest of its line item."""

    def input(self, value: Any, text: str) -> SupportInput:
        is_date = isinstance(value, str) and _ISO_DATE.fullmatch(value)
        context = {"context": json.dumps(self.about)} if self.about else {}
        return SupportInput.from_dict(
            {
                "candidateId": self.name,
                "target": self.name,
                "value": value,
                "valueType": self.value_type or ("date" if is_date else value_type_of(value)),
                "evidence": [{"id": "1", "excerpt": text, "locator": "whole", **context}],
            }
        )


@dataclass
class Document:
    kind: str
    text: str
    fields: list[Field]


def read_documents(file: Path) -> Iterator[Document]:
    for block in re.split(r"(?m)^@doc ", file.read_text(encoding="utf-8"))[1:]:
        head, listed = block.split("\n@fields\n")
        kind, text = head.split("\n", 1)
        yield Document(kind, text, [each for line in listed.splitlines() if line for each in _fields(line)])


def _fields(line: str) -> Iterator[Field]:
    if not (found := _FIELD.fullmatch(line)):
        raise ValueError(f"not a field: {line}")
    name = found["name"].replace("[]", "[0]")
    value, *wrong = map(_value, found["values"].split(" ~ "))
    if isinstance(value, dict):
        for key, member in value.items():
            item = {other: each for other, each in value.items() if other != key}
            yield Field(
                f"{name}.{key}", member, [each[key] for each in wrong if key in each], None, {"item": item}
            )
    else:
        about = {"description": found["description"]} if found["description"] else {}
        yield Field(name, value, [not value] if isinstance(value, bool) else wrong, found["type"], about)


def _value(written: str) -> Any:
    try:
        return NOT_GIVEN if written == "?" else json.loads(written)
    except ValueError:
        return written


def public_documents(name: str, *, fit: bool) -> Iterator[Document]:
    """Half of a public set. Receipts are split by company, and contracts by document."""
    by_text: dict[str, list[dict]] = {}
    for row in data.rows(public) if data.available(public := f"data/{PUBLIC[name]}") else ():
        by_text.setdefault("\n".join(row["evidence"]), []).append(row)
    for text, rows in by_text.items():
        true = [row for row in rows if row["label"] == "supported"]
        company = next((row["value"] for row in true if row["field"] == "company"), text)
        # A chain's branches and spellings differ only after its first letters.
        key = re.sub(r"[\W_]", "", company.upper())[:5] if name == "receipts" else text
        if (hashlib.sha256(key.encode()).digest()[0] % 2 == 0) == fit:
            fields = [Field(row["field"], row["value"], [], row["valueType"]) for row in true]
            for row in (row for row in rows if row["label"] != "supported"):
                twins = [each for each in fields if each.name == row["field"]]
                min(twins, key=lambda each: len(each.wrong)).wrong.append(row["value"])
            yield Document(name, text, fields)
