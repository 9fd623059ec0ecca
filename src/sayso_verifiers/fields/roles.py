"""Fields that documents mark by position or by set phrases instead of by a label."""

import re

from sayso.text.words import stem
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Query, Result

_HEAD_LINES = 8
_OTHER_SIDE = re.compile(
    r"(?i)\b(?:(?:bill(?:ed)?|ship(?:ped)?|sold|deliver(?:ed)?|invoice|issued) to\b|to ?:|attn|dear\b"
    r"|(?:customer|client|buyer|guest|cashier|server|patient|carrier|bank)(?: name)?\s?:)"
)
_LEGAL_FORM = re.compile(
    r"(?i)\b(?:inc|llc|llp|ltd|limited|plc|corp|corporation|co|gmbh|ag|bhd|pty|pte|bv|sa)\W*\Z"
)
_GOVERNS = re.compile(
    r"(?i)\b(?:govern(?:ed|s|ing)?|construed|interpreted|(?:applicable|choice of) law|subject to)\b"
)
_PLACE_KIND = r"(?:the\s+)?(?:(?:state|commonwealth|province|republic|kingdom)\s+of\s+)?"
_LAW_OF = re.compile(
    rf"(?i:\blaws?\s+(?:\([^()]{{0,120}}\)\s+)?(?:of|in)\s+{_PLACE_KIND})(?=[A-Z])|\b(?=[A-Z]\w{{2,20}}(?:\s[A-Z]\w{{2,20}})?\s(?:law|LAW)\b)"
)
_FORMED = re.compile(r"(?i)\b(?:organi[sz]ed|incorporated|existing|formed|registered)\s+(?:\w+\s+){0,3}\Z")
_NOT_A_PLACE = re.compile(r"(?i)(?:governing|applicable|such|the|any|by|of|choice|this|and)\b")
_COURTS = re.compile(r"(?i)\b(?:jurisdiction|courts?|venue)\b")
_PARTY_BEFORE = re.compile(
    r"(?i)\b(?:between|among|dear|undersigned|signed|by:|name:|agreed|accepted|sincerely)|/s/"
)
_PARTY_AFTER = re.compile(
    r"(?i)[^()]{0,200}\([^()]{0,160}[\"“]|\W{0,4}(?:an?\s|agrees?\b|shall\b|by:|and\s+its\b)"
)
_BYSTANDER = re.compile(
    r"(?i)\b(?:witness(?:ed)?(?! whereof)|counsel|notary|copy to"
    r"|prepared by|drafted by|competitors?)\b[^.\n]{0,25}\s?\Z"
)


def judge_role(query: Query, places: list[Span]) -> Result | None:
    """What position and phrasing show, or `None` where they show nothing."""
    name = query.name
    if name.is_just("law"):
        return _judge_law(query, places)
    if name.is_just("party"):
        return "supported" if any(_is_party(query, place) for place in places) else None
    is_address = name.has("address") and (not name.needed or name.is_just("issuer"))
    if is_address or (name.is_just("issuer") and not name.has("number")):
        own = [place for place in places if not _is_other_side(query, place)]
        if any(_is_issuers(query, place, is_address) for place in own):
            return "supported"
        if is_address and not name.needed and places:
            return "supported"
    return None


def _is_other_side(query: Query, place: Span) -> bool:
    source = query.source
    index = source.index_at(place[0])
    first = index
    while first > max(0, index - 3) and not source.segments[first].starts_block:
        first -= 1
    return bool(_OTHER_SIDE.search(source.text, max(source.segments[first].start, place[0] - 200), place[0]))


def _is_issuers(query: Query, place: Span, is_address: bool) -> bool:
    """The issuer's name and address head a document, or stand on a line of their own with a legal form."""
    source = query.source
    index = source.index_at(place[0])
    opens_line = place[0] - source.segments[index].start < 3
    if index < _HEAD_LINES + 4 * is_address:
        return opens_line or is_address or bool(_LEGAL_FORM.search(query.value[-20:]))
    return opens_line and stem("company") in query.name.own and bool(_LEGAL_FORM.search(query.value[-20:]))


def _judge_law(query: Query, places: list[Span]) -> Result | None:
    """The law that governs is not the law under which a party was formed."""
    text = query.source.text
    named = [
        law.end()
        for clause in _GOVERNS.finditer(text)
        for law in _LAW_OF.finditer(text, max(0, clause.start() - 90), clause.end() + 260)
        if query.source.index_at(law.end()) == query.source.index_at(clause.start())
        and not _FORMED.search(text, max(0, law.start() - 50), law.start())
        and not _NOT_A_PLACE.match(text, law.end())
    ]
    starts = {start for start, _ in places}
    if any(start in starts for at in named for start in range(at - 20, at + 2)):
        return "supported"
    if named:
        return "contradicted"
    is_forum = any(_COURTS.search(text, max(0, start - 120), start) for start in starts)
    return "supported" if is_forum and stem("jurisdiction") in query.name.own else None


def _is_party(query: Query, place: Span) -> bool:
    text, (start, end) = query.source.text, place
    if _BYSTANDER.search(text, max(0, start - 50), start):
        return False
    segment = query.source.segment_at(start)
    is_own_line = start == segment.start and segment.end - end < 3
    return is_own_line or bool(
        _PARTY_AFTER.match(text, end) or _PARTY_BEFORE.search(text, max(0, start - 250), start)
    )
