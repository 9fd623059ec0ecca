"""Export and import. A line is a report or a field in its usual form, with one more key, `stored`."""

import json
from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, Table, select

from sayso.fields import Field
from sayso.gate import Report
from sayso.labels import Label, require_targets
from sayso.records import InputError, wire
from sayso.records.record import canonical_time
from sayso.store import cells, field_reads, field_writes, labelling, reports, sources, tables
from sayso.store.results import Imported

FORMAT = 1
_EXPECTED = "expected a line from `sayso records export`, or a report from `sayso check --json`"


def export_lines(connection: Connection) -> Iterator[dict[str, Any]]:
    """Yield every report and then every field, each in the order stored. Records are as they are."""
    writer = _EvidenceWriter(connection)
    for keys in _all_keys(connection, tables.runs):
        for raw in reports.load_raw(connection, keys):
            run = raw.run and {**raw.run, "evidence": writer.spell_out(raw.run["evidence"], "text")}
            labels = {"labels": [each.to_dict() for each in raw.labels]} if raw.labels else {}
            yield {**raw.report, "stored": {**_stamp(raw.key, raw.stored_at), "run": run, **labels}}
    for keys in _all_keys(connection, tables.fields):
        for field in field_reads.load_raw(connection, keys):
            for candidate in field.field["candidates"]:
                candidate["evidence"] = writer.spell_out(candidate["evidence"], "excerpt")
            yield {**field.field, "stored": _stamp(field.key, field.stored_at)}


def _all_keys(connection: Connection, table: Table) -> Iterator[list[str]]:
    query, last = select(table.c.seq, table.c.key).order_by(table.c.seq).limit(100), 0
    while rows := connection.execute(query.where(table.c.seq > last)).all():
        yield [row.key for row in rows]
        last = rows[-1].seq


def _stamp(key: str, stored_at: int) -> dict[str, Any]:
    return {"format": FORMAT, "key": key, "at": canonical_time(cells.to_datetime(stored_at))}


class _EvidenceWriter:
    """Writes a long text out where it is first used, and after that leaves its digest."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._written: set[str] = set()

    def spell_out(self, entries: sources.Entries, member: str) -> sources.Entries:
        with cells.undamaged("some evidence"):
            texts = sources.load(self._connection, sources.digests_in(entries) - self._written)
            self._written.update(digest for digest, text in texts.items() if len(text) >= sources.LONG_TEXT)
        return [sources.attach([e], member, texts)[0] if e["source"] in texts else e for e in entries]


def import_line(connection: Connection, line: object) -> Imported:
    """Import all of one line or, with the reason, none of it."""
    try:
        if isinstance(line, Mapping) and "self_evaluation" in line:
            return _import_report(connection, dict(line))
        if isinstance(line, Mapping) and "candidates" in line and "stored" in line:
            return _import_field(connection, dict(line))
        raise InputError(_EXPECTED)
    except InputError as error:
        return Imported(error=str(error))


def _import_report(connection: Connection, line: dict[str, Any]) -> Imported:
    stamp, run, labels = line.pop("stored", None), None, list[Label]()
    given = line.get("verifications", [])
    if not isinstance(given, list):
        raise InputError("verifications must be a list")
    report = Report.from_dict({**line, "verifications": []})
    try:
        canonical = json.dumps(line, sort_keys=True, allow_nan=False)
    except ValueError:
        raise InputError("the report holds NaN or infinity, which JSON does not have") from None
    if stamp is None:
        key, stored_at = cells.digest_of(canonical)[:32], cells.now()
    else:
        key, stored_at = _read_stamp(stamp)
        if stamp.get("run") is not None:
            run = reports.run_from_dict(_with_texts(connection, stamp["run"], "text", {}))
        labels = _read_labels(stamp.get("labels", []), report)
    new = reports.prepare(report, line, run, key, stored_at)
    present = reports.load_raw(connection, [key])
    if not present:
        reports.insert(connection, [new])
    elif present[0].report != line:
        raise InputError(f"the store has another report under the key {key}")
    if added := [each for each in labels if not present or each not in present[0].labels]:
        labelling.append(connection, key, report, added)
    return Imported(bool(added) or not present, sum(not reports.is_valid_record(each) for each in given))


def _read_labels(given: object, report: Report) -> list[Label]:
    if not isinstance(given, list):
        raise InputError("stored.labels must be a list")
    labels = [Label.from_dict(each) for each in given]
    require_targets(report, labels)
    return labels


def _import_field(connection: Connection, line: dict[str, Any]) -> Imported:
    key, stored_at = _read_stamp(line.pop("stored"))
    if isinstance(line["candidates"], list):
        texts: dict[str, str] = {}
        line["candidates"] = [_with_texts(connection, each, "excerpt", texts) for each in line["candidates"]]
    field = Field.from_dict(line)
    changed = field_writes.merge_field(connection, key, stored_at, field)
    return Imported(changed, sum(len(candidate.fold().rejected) for candidate in field.candidates))


def _read_stamp(stamp: object) -> tuple[str, int]:
    if isinstance(stamp, Mapping) and stamp.get("format", FORMAT) != FORMAT:
        raise InputError("the line was exported by a newer version of Sayso: upgrade Sayso")
    found = wire.members(stamp, "stored", ("format", "key", "at"), ("run", "labels"))
    if not cells.KEY.fullmatch(wire.text(found["key"], "stored.key")):
        raise InputError("stored.key must be up to 100 letters, digits, - and _")
    moment = datetime.fromisoformat(canonical_time(wire.text(found["at"], "stored.at")))
    return found["key"], cells.to_milliseconds(moment)


def _with_texts(connection: Connection, owner: Any, member: str, texts: dict[str, str]) -> Any:
    """Fill in the texts that were spelled out earlier. A wrong shape is left for the reader to name.

    `texts` gathers those of this line, which are not in the store yet.
    """
    if not isinstance(owner, Mapping) or not isinstance(owner.get("evidence"), list):
        return owner
    evidence = list(owner["evidence"])
    for index, entry in enumerate(evidence):
        if not isinstance(entry, dict):
            continue
        if isinstance(digest := entry.get("source"), str):
            if digest not in texts and cells.KEY.fullmatch(digest):
                texts |= sources.load(connection, [digest])
            if digest not in texts:
                raise InputError(f"evidence[{index}] refers to a text on an earlier line, which is missing")
            [evidence[index]] = sources.attach([entry], member, texts)
        elif isinstance(text := entry.get(member), str) and len(text) >= sources.LONG_TEXT:
            texts[cells.digest_of(text)] = text
    return {**owner, "evidence": evidence}
