"""The row that a document is exported as. Only an accepted field has a value there."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

from sayso.fields.field import Field, FieldStatus
from sayso.fields.paths import Path, apart, nest, path_of

MARK = "$status"


def places_of(fields: Iterable[Field]) -> list[Path]:
    """Return where each field stands in its document's object."""
    return list(apart(field.path or path_of(field.name) for field in fields))


@dataclass(frozen=True)
class DocumentRow:
    """What people made of one document."""

    key: str
    name: str
    accepted: dict[Path, Any]
    statuses: dict[Path, FieldStatus]
    """Of every field, in input order."""

    @classmethod
    def of(cls, key: str, name: str, fields: list[Field]) -> Self:
        placed = dict(zip(places_of(fields), fields, strict=True))
        accepted = {path: chosen.value for path, field in placed.items() if (chosen := field.accepted)}
        return cls(key, name, accepted, {path: field.status for path, field in placed.items()})

    def to_dict(self) -> dict[str, Any]:
        """`values` has the shape that was extracted, with `{"$status": …}` where nothing was accepted."""
        values = {path: self.accepted.get(path, {MARK: status}) for path, status in self.statuses.items()}
        return {
            "document": self.name,
            "key": self.key,
            "notAccepted": len(self.statuses) - len(self.accepted),
            "values": nest(values, {MARK: "missing"}),
        }
