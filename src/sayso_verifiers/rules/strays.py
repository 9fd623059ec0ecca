"""Items listed under one record's id that belong to another record."""

from collections.abc import Iterator, Sequence

from sayso_verifiers.reading.facts import Fact, Record
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.grounding import Grounding
from sayso_verifiers.rules.inquiry import Inquiry


def check_strays(inquiry: Inquiry, groundings: Sequence[Grounding]) -> Iterator[Finding]:
    """The words of a name vouch for each other, so the id above them has to be asked apart."""
    names = [g for g in groundings if g.fact and g.fact.is_field and g.mention.value is None]
    if not names or inquiry.statement.claim.form == "sentence" or inquiry.statement.is_negative:
        return
    subjects = _subjects(inquiry)
    for grounding in names if subjects else ():
        mention, held = grounding.mention, grounding.fact
        if held is None or mention.is_id or any(_is_inside(fact, subjects) for fact in mention.facts):
            continue
        own = [fact for fact in inquiry.near_fields if fact.keys == held.keys and _is_inside(fact, subjects)]
        if own and own[0].outer_label & inquiry.label_words(mention).keys():
            detail = f"says {mention.text}; {own[0].describe()} ({held.describe()})"
            spoken = inquiry.index.by_word.get(held.words[0], ()) if held.words else ()
            is_wished = inquiry.is_proposal or any(fact.source.evidence.kind == "user" for fact in spoken)
            yield Finding("unsupported", detail, (own[0],), is_sure=not is_wished)
            return


def _subjects(inquiry: Inquiry) -> set[Record]:
    """The records whose own id stands in the nearest heading or item above that has one."""
    if any(mention.is_id for mention in inquiry.mentions):
        return set()
    for text in (*inquiry.same_record_siblings(), *reversed(inquiry.statement.claim.headings)):
        ids = [mention for mention in inquiry.about(text).mentions if mention.is_id]
        records = {f.record for m in ids for f in m.facts if f.position == 0 and not f.is_argument}
        if records:
            return records
    return set()


def _is_inside(fact: Fact, subjects: set[Record]) -> bool:
    return not subjects.isdisjoint(fact.record.lineage())
