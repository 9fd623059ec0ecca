"""Adds to fields. Candidates, records and decisions are only ever inserted."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select

from sayso.fields import AlreadyDecidedError, Decision, Field, Proposal, ReviewCandidate
from sayso.fields.candidate import present_members
from sayso.records import InputError, value_digest
from sayso.store import cells, sources
from sayso.store.cells import digest_of, encode
from sayso.store.field_reads import load_raw
from sayso.store.identity import digests_of
from sayso.store.tables import candidates, decisions, fields, records, source_uses


@dataclass(frozen=True)
class _Candidate:
    """A candidate's wire form, with its evidence as digests."""

    body: dict[str, Any]

    @property
    def id_digest(self) -> str:
        return digest_of(self.body["id"])

    @property
    def content_digest(self) -> str:
        """Covers what the producer gave. Locations and records are ours, and differ with the verifier."""
        given = [self.body.get(name) for name in ("valueType", "confidence", "evidence")]
        return digest_of(encode([value_digest(self.body["value"]), *given]))


def _detach(candidate: ReviewCandidate, texts: dict[str, str]) -> _Candidate:
    body = candidate.to_dict()
    return _Candidate({**body, "evidence": sources.detach(body["evidence"], "excerpt", texts)})


def add_proposals(connection: Connection, proposals: Sequence[Proposal]) -> list[str]:
    """Put each proposal in its field, and return those fields' keys."""
    texts: dict[str, str] = {}
    detached = [_detach(proposal.candidate, texts) for proposal in proposals]
    sources.save(connection, texts)
    keys = [_place(connection, *each) for each in zip(proposals, detached, strict=True)]
    refresh_hints(connection, list(dict.fromkeys(keys)))
    return keys


def _place(connection: Connection, proposal: Proposal, new: _Candidate) -> str:
    """Find the field for a candidate. One that returns changed under its old id starts a new version."""
    key, body = proposal.field_id, _body(proposal.to_field([proposal.candidate]))
    namesake = (candidates.c.field_key == fields.c.key) & (candidates.c.id_digest == new.id_digest)
    query = select(fields.c.key, candidates.c.key.label("candidate"), candidates.c.content_digest)
    query = query.outerjoin_from(fields, candidates, namesake).order_by(fields.c.seq.desc())
    is_version = (fields.c.id_digest == digests_of(body, new.body)["id_digest"]) | (fields.c.key == key)
    versions = connection.execute(query.where(is_version)).all()
    content = new.content_digest
    if same := next((row for row in versions if row.content_digest == content), None):
        _add_records(connection, same.candidate, new)
        if same is not versions[0]:
            _make_latest(connection, same.key)
        return str(same.key)
    if versions and versions[0].candidate is None:
        _insert_candidate(connection, versions[0].key, new)
        return str(versions[0].key)

    members = [new]
    if versions:
        earlier = map(_Candidate, load_raw(connection, [versions[0].key])[0].field["candidates"])
        members = [new if each.id_digest == new.id_digest else each for each in earlier]
    if any(row.key == key for row in versions):
        key = f"{key}-{cells.new_key()[-12:]}"
    _insert_field(connection, key, cells.now(), body, new)
    for member in members:
        _insert_candidate(connection, key, member)
    return key


def _make_latest(connection: Connection, key: str) -> None:
    """What was loaded last holds, even if it is an earlier version come back."""
    end: ColumnElement[Any] = select(func.max(fields.alias().c.seq) + 1).scalar_subquery()
    if connection.dialect.name == "postgresql":
        end = func.nextval(func.pg_get_serial_sequence("fields", "seq"))
    connection.execute(fields.update().where(fields.c.key == key).values(seq=end))


def merge_field(connection: Connection, key: str, stored_at: int, field: Field) -> bool:
    """Add what the stored field lacks, and return whether there was anything.

    Raises `InputError`, having written nothing, where the two disagree.
    """
    texts: dict[str, str] = {}
    incoming = [_detach(candidate, texts) for candidate in field.candidates]
    stored = next((raw.without_sources() for raw in load_raw(connection, [key])), None)
    query = select(candidates.c.id_digest, candidates.c.content_digest, candidates.c.key)
    held = {row.id_digest: row for row in connection.execute(query.where(candidates.c.field_key == key))}
    known = stored.decisions if stored else ()
    if (stored and (stored.id, stored.name, stored.subject) != (field.id, field.name, field.subject)) or any(
        held[new.id_digest].content_digest != new.content_digest for new in incoming if new.id_digest in held
    ):
        raise InputError(f"the store has another field or other candidates under the key {key}")
    if any(ours != theirs for ours, theirs in zip(known, field.decisions, strict=False)):
        raise InputError(f"the store has other decisions about the field {key}")

    sources.save(connection, texts)
    if stored is None:
        _insert_field(connection, key, stored_at, _body(field), incoming[0])
    changed = len(field.decisions) > len(known)
    for new in incoming:
        if new.id_digest in held:
            changed |= _add_records(connection, held[new.id_digest].key, new)
        else:
            _insert_candidate(connection, key, new)
            changed = True
    append_decisions(connection, key, field.decisions, len(known))
    return changed


def decide(connection: Connection, key: str, field: Field, decision: Decision, seen: int) -> Field:
    """Append a decision to a field as it is stored now, unless the person saw it otherwise."""
    known = len(field.decisions)
    if seen > known or seen < 0:
        raise AlreadyDecidedError(f"seen must be the number of decisions, which is {known}")
    field = field.decide(decision, replaces=field.decision if seen == known else None)
    append_decisions(connection, key, field.decisions, known)
    return field


def append_decisions(connection: Connection, key: str, every: Sequence[Decision], known: int) -> None:
    """Insert the decisions after the first `known`. The primary key refuses two in one place."""
    rows = [
        {"field_key": key, "number": number, "body": encode(decision.to_dict())}
        for number, decision in enumerate(every[known:], known + 1)
    ]
    cells.insert_all(connection, decisions, rows)
    refresh_hints(connection, [key])


def refresh_hints(connection: Connection, keys: Sequence[str]) -> None:
    for raw in load_raw(connection, keys):
        field = raw.without_sources()
        if (derived := (field.status, field.content_state)) != raw.hints:
            hints = {"status_hint": derived[0], "content_hint": derived[1]}
            connection.execute(fields.update().where(fields.c.key == raw.key), hints)


def _body(field: Field) -> dict[str, Any]:
    return present_members(
        id=field.id, name=field.name, subject=field.subject, document=field.document, path=field.path
    )


def _insert_field(connection: Connection, key: str, at: int, body: dict[str, Any], first: _Candidate) -> None:
    row = {"key": key, "stored_at": at, "body": encode(body), **digests_of(body, first.body)}
    connection.execute(fields.insert(), {**row, "status_hint": "pending", "content_hint": "value"})


def _insert_candidate(connection: Connection, field_key: str, new: _Candidate) -> None:
    key = cells.new_key()
    row = {
        "key": key,
        "field_key": field_key,
        "id_digest": new.id_digest,
        "content_digest": new.content_digest,
        "body": encode({**new.body, "verifications": None}),
    }
    connection.execute(candidates.insert(), row)
    uses = [{"candidate_key": key, "digest": each} for each in sources.digests_in(new.body["evidence"])]
    cells.insert_all(connection, source_uses, uses)
    _add_records(connection, key, new)


def _add_records(connection: Connection, candidate_key: str, new: _Candidate) -> bool:
    """Records are compared whole, not by id, so that an edited one never hides the true one."""
    present = set(connection.scalars(select(records.c.body).where(records.c.candidate_key == candidate_key)))
    missing = [body for body in dict.fromkeys(map(encode, new.body["verifications"])) if body not in present]
    cells.insert_all(connection, records, [{"candidate_key": candidate_key, "body": b} for b in missing])
    return bool(missing)
