"""Verifies extracted values: reads them, asks each verifier, and gathers them into fields."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from typing import Any

from sayso.api.registry import load_verifiers
from sayso.fields import Field, Proposal, group_fields
from sayso.formats.files.row import Row
from sayso.formats.files.sources import read_sources
from sayso.formats.limits import Limits, check_limits
from sayso.formats.rows.proposals import is_list_of_rows, named, read_proposals
from sayso.records import (
    DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    InputError,
    SupportVerifier,
    check_timeout,
    identify,
    prepare_verifier,
)
from sayso.records.port import member_of

DEFAULT_FIELD_VERIFIERS = ("rules", "local")
_Source = str | PathLike[str]
_Verifier = str | SupportVerifier


@dataclass(frozen=True)
class BadRow:
    """A row, or one value in it, that could not be verified. It has no record and no abstention."""

    line: int
    """For a list of rows, its place from 1."""
    error: str

    def to_dict(self) -> dict[str, Any]:
        """Return the error line that the command line prints."""
        return {"line": self.line, "error": self.error}


@dataclass(frozen=True)
class FieldReport:
    """What `verify_fields` found. Iterate over it for the fields, or index it by a field's name or place."""

    rows: tuple[Proposal | BadRow, ...]
    """One for each value, in input order."""

    @cached_property
    def fields(self) -> tuple[Field, ...]:
        """In input order, all `pending`."""
        return group_fields(self.proposals)

    @property
    def proposals(self) -> tuple[Proposal, ...]:
        """The verified values, as `Store.add_proposals` takes them."""
        return tuple(row for row in self.rows if isinstance(row, Proposal))

    @property
    def errors(self) -> tuple[BadRow, ...]:
        return tuple(row for row in self.rows if isinstance(row, BadRow))

    def to_dicts(self) -> list[dict[str, Any]]:
        """Return the lines that `sayso fields --json` prints."""
        return [row.to_dict() for row in self.rows]

    def __iter__(self) -> Iterator[Field]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __contains__(self, wanted: object) -> bool:
        return any(wanted in (field.name, field) for field in self.fields)

    def __getitem__(self, key: int | str) -> Field:
        if isinstance(key, int):
            return self.fields[key]
        named = [field for field in self.fields if field.name == key]
        if len(named) != 1:
            raise KeyError(f"{len(named)} fields are named {key!r}")
        return named[0]


def verify_fields(
    values: object,
    /,
    source: _Source | Sequence[_Source] | None = None,
    *,
    verifiers: _Verifier | Sequence[_Verifier] = DEFAULT_FIELD_VERIFIERS,
    timeout_ms: float = DEFAULT_SUPPORT_VERIFIER_TIMEOUT_MS,
    model: str | PathLike[str] | None = None,
    locale: str | None = None,
    limits: Limits | None = None,
    document: str | None = None,
) -> FieldReport:
    """Record what each verifier says about each extracted value, and where to look. It decides nothing.

    `values` is one or more field rows or LangExtract documents, or an extracted dict, dataclass or pydantic
    model with its `source`: the text as a string, or a text or PDF file as a `Path`. `document` names
    what they came from, for the review page and the exports.

    A bad row among several goes to `errors` and the others go on. Raises `InputError` if the one thing given
    is unusable or past `limits`, and `VerifierUnavailableError` if a verifier cannot be set up.
    """
    check_timeout(timeout_ms)
    limits = check_limits(limits)
    sources = read_sources(_listed_sources(source), limits)
    chosen = load_field_verifiers(verifiers, model=model, locale=locale)
    values = list(values) if isinstance(values, Iterator) else values
    if isinstance(values, list | tuple) and not values and not sources:
        return FieldReport(())
    proposals = named(read_proposals([Row("values", 1, values)], sources, limits), document)
    rows = list(verify_rows(proposals, chosen, timeout_ms=timeout_ms))
    if len(rows) == 1 and rows[0].error and not is_list_of_rows(values, sources):
        raise InputError(rows[0].error)
    return FieldReport(tuple(BadRow(row.item or 1, row.error) if row.error else row.value for row in rows))


def load_field_verifiers(specs: object, *, locale: str | None = None, **options: object) -> list[Any]:
    """Load each verifier once. Raises `InputError` if there is none, or one cannot verify fields."""
    listed = specs if isinstance(specs, list | tuple) else [specs]
    if not listed:
        raise InputError("name at least one verifier")
    _check_locale(locale)
    loaded = {id(each): each for each in load_verifiers(listed, locale=locale, **options)}
    for verifier in loaded.values():
        name = identify(verifier).id
        if not callable(member_of(verifier, "verify")):
            raise InputError(f"the verifier {name!r} cannot verify fields: it has no verify() method")
    return list(loaded.values())


def verify_rows(rows: Iterable[Row], verifiers: Sequence[object], *, timeout_ms: float) -> Iterator[Row]:
    """Stream the rows of `read_proposals`, each verified or with its error.

    Raises `VerifierUnavailableError`, at the first good row, if a verifier cannot be prepared.
    """
    for row in rows:
        if row.error is None:
            for verifier in verifiers:
                prepare_verifier(verifier)
            try:
                row = replace(row, value=row.value.verified(verifiers, timeout_ms=timeout_ms))
            except InputError as error:
                row = row.refused(f"{row.value.name}: {error}")
        yield row


def _listed_sources(source: Any) -> Sequence[_Source]:
    listed = () if source is None else source if isinstance(source, list | tuple) else [source]
    for each in listed:
        # Otherwise every value would be checked against a file's name, and found wanting.
        if (
            isinstance(each, str)
            and each.lower().endswith((".txt", ".md", ".pdf"))
            and len(each.split()) == 1
        ):
            raise InputError(f"a string is the source's text; for the file, pass Path({each!r})")
    return listed


def _check_locale(locale: str | None) -> None:
    if locale is not None:
        from babel import Locale, UnknownLocaleError

        try:
            Locale.parse(locale.replace("-", "_"))
        except (ValueError, UnknownLocaleError):
            raise InputError(f"there is no locale {locale!r}: use a tag such as en_US or de_DE") from None
