"""The words that say what a value is, and how well they fit a field's name."""

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import lru_cache

from sayso.text.words import FUNCTION_WORDS, spaced, stems, word_set
from sayso_verifiers.fields import concepts
from sayso_verifiers.fields.layout import Segment, Span, has_words
from sayso_verifiers.fields.names import FieldName, Term

_NEAR_CHARACTERS = 110
_WIDE_CHARACTERS = 300
_SHORT_LABEL = 6
_NEW_LABEL = re.compile(
    r"(?:;|\s\|\s|, (?:and|but|while|with|plus)\b|\b(?:but|while|whereas)\b|[,{]\s*(?=\")|，)"
)
_TRAIL_END = re.compile(r"[,;:|.\n，]|\s{2}|\b(?:and|but|or|plus|with|while|to|from|including|which)\b")
_NEXT_KEY = re.compile(r"[^:：,;.|\n]{0,30}[:：]")
_YEAR_JOINT = re.compile(r"(?i)\bfy ?(?=[0-9]{4})")
_INCLUDING = re.compile(
    r"(?i)\b(?:inc|incl|including|inclusive|includes|with|after)\b\.?(?: of)? ?"
    r"(?:[0-9.]{1,5} ?% )?(?:tax|vat|gst|discount|delivery)\w*"
    r"|\((?:tax|vat|gst) incl\w*\.?\)"
)
_PROSE_WORDS = word_set("the a is was are were be has have will shall we you they he she it your our")
_HAS_KEY = re.compile(r"[:：=]")
_KEY_END = re.compile(r"[:：=#][\s\"'*\[]*\Z")


@dataclass(frozen=True, slots=True)
class Label:
    """What stands around one place in the source."""

    near: tuple[str, ...]
    """The words before it, its column's header and the words after it, with "" between the three."""
    wide: frozenset[str]
    """The words of its sentence or row, and of the heading over it."""
    key: frozenset[str]
    """The words of a short label such as "Due date:". In running text, the last few before the value."""
    is_explicit: bool
    implied: frozenset[str] = frozenset()
    """What the wording implies: "previous" for the 40 of "raised from 40 to 55"."""

    @property
    def lead(self) -> tuple[str, ...]:
        """The words before it on its line."""
        return self.near[: self.near.index("")]

    @property
    def before(self) -> tuple[str, ...]:
        """The lead and the column's header."""
        return self.near[: self.near.index("", len(self.lead) + 1)]


@dataclass(frozen=True, slots=True)
class Fit:
    """How a label fits a name."""

    score: float
    is_full: bool
    """It bears out every term that is needed."""
    is_partial: bool
    is_other: bool
    """It names something else."""


@lru_cache(maxsize=8192)
def words_of(text: str) -> tuple[str, ...]:
    """The stems of a short piece of text, with keys such as "dueDate" taken apart."""
    words = stems(_YEAR_JOINT.sub("", spaced(text)))
    return (*words, "no") if "#" in text[1:] else words


def label_of(
    text: str, segment: Segment, place: Span, room: Span, implied: frozenset[str] = frozenset()
) -> Label:
    """The label of `place`, taken from within `room`: the stretch between its neighbouring values."""
    start, end = place
    lead = _NEW_LABEL.split(text[max(room[0], start - _NEAR_CHARACTERS) : start])[-1]
    is_explicit = bool(_KEY_END.search(lead))
    if is_explicit and len(pieces := _HAS_KEY.split(lead)) > 2:
        lead = re.split(r", |\s{2}", pieces[-2])[-1]
    trail = "" if is_explicit and _NEXT_KEY.match(text, end, segment.end) else _trail(text, end, room[1])
    header = _header(text, segment, start)
    if header:
        first_cell = min(segment.columns[0][0][0], start)
        row_name = text[segment.start : first_cell] or text[slice(*segment.columns[0][0])]
        lead, trail = row_name[:_NEAR_CHARACTERS] if start >= segment.start + len(row_name) else "", ""
    elif segment.above and start - segment.start < 30 and not has_words(text[segment.start : start]):
        above = text[slice(*segment.above)]
        if segment.is_bare or _KEY_END.search(above) or (":" not in above and not has_words(trail)):
            lead, is_explicit = f"{above} {lead}", is_explicit or bool(_KEY_END.search(above))
    lead_words = words_of(_INCLUDING.sub("", lead))
    is_short = len(lead_words) <= _SHORT_LABEL
    is_explicit = is_short and (
        is_explicit or bool(header) or not (has_words(trail) or _is_prose(lead_words))
    )
    key = frozenset((*(lead_words if is_short else lead_words[-4:]), *words_of(header)))
    around = text[
        max(segment.start, start - _WIDE_CHARACTERS) : min(segment.end, end + _WIDE_CHARACTERS // 2)
    ]
    if header or (is_explicit and len(_HAS_KEY.findall(around)) > 1):
        around = text[segment.start : min(start, segment.start + 40)]
    wide = words_of(around) + (words_of(text[slice(*segment.heading)]) if segment.heading else ())
    near = (*lead_words, "", *words_of(header), "", *words_of(trail)[:6])
    return Label(near, frozenset(wide), key, is_explicit and bool(key), implied)


def _is_prose(words: tuple[str, ...]) -> bool:
    return not _PROSE_WORDS.isdisjoint(words)


def _trail(text: str, end: int, limit: int) -> str:
    return _TRAIL_END.split(text[end : min(limit, end + 50)], maxsplit=1)[0]


def _header(text: str, segment: Segment, at: int) -> str:
    index = bisect_right(segment.columns, at, key=lambda column: column[0][0]) - 1
    if index < 0 or at >= segment.columns[index][0][1]:
        return ""
    return text[slice(*segment.columns[index][1])][:_NEAR_CHARACTERS].strip()


def _in_order(phrase: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether the phrase's words stand in order, with at most two others among them."""
    if len(phrase) == 1 or phrase[0] not in words:
        return phrase[0] in words
    slack = 0 if phrase[-1] in FUNCTION_WORDS or phrase[0] in FUNCTION_WORDS else 2
    for at, word in enumerate(words):
        window = iter(words[at : at + len(phrase) + slack])
        if word == phrase[0] and all(part in window for part in phrase):
            return True
    return False


def _strength(term: Term, label: Label) -> float:
    """1 for the term itself beside the value, less for another wording or one farther off."""
    if all(word in label.near or word in label.implied for word in term.words):
        return 1.0
    for phrase in term.wordings:
        # A lone "from" or "to" counts only just before the value.
        if len(phrase) == 1 and phrase[0] in ("from", "to", "by", "until", "through", "no"):
            if phrase == label.lead[-1:]:
                return 0.85
        elif _in_order(phrase, label.near) or label.implied.issuperset(phrase):
            return 0.85
    if label.wide.issuperset(term.words):
        return 0.5
    is_wide = any(label.wide.issuperset(each) and FUNCTION_WORDS.isdisjoint(each) for each in term.wordings)
    return 0.45 if is_wide else 0.0


def fit(name: FieldName, label: Label, subject: frozenset[str] = frozenset()) -> Fit:
    """How well the label names the field. Scores are only for ranking the places in one source."""
    strengths = [(term, _strength(term, label)) for term in name.terms]
    needed = [strength for term, strength in strengths if term.is_needed]
    weights = len(needed) + 0.3 * (len(strengths) - len(needed))
    score = sum(strength * (1 if term.is_needed else 0.3) for term, strength in strengths) / (weights or 1)
    extra = {
        word
        for word in label.key - name.vocabulary - FUNCTION_WORDS - concepts.KIND_WORDS - subject
        if len(word) > 2 and word.isalpha()
    }
    is_near = any(strength > 0.8 for strength in needed or [strength for _, strength in strengths])
    is_other = _names_other(name, label, extra)
    if label.is_explicit:
        # "Tax" is known to be something that "tip" is not.
        is_other = is_other or (score == 0 and label.lead in concepts.CONCEPT_OF and name.is_known)
        score -= 0.08 * min(len(extra - concepts.DOCUMENT_WORDS), 3) * (1 if needed else 3)
        is_near = is_near or (not extra and bool(label.key & name.vocabulary))
    else:
        score -= 0.02
        is_near = is_near or (bool(needed) and not is_other)
    if subject:
        score += 0.6 * len(subject.intersection(label.near)) / len(subject)
        score += 0.4 * len(subject & label.wide) / len(subject)
    is_full = is_near and all(needed) and not is_other
    if not needed:
        # With only "number" to go on, "Table number" is not "invoice_number".
        names_kind = any(s > 0.8 and term.words[0] in concepts.KIND_WORDS for term, s in strengths)
        names_document = any(s > 0.8 and term.words[0] in concepts.DOCUMENT_WORDS for term, s in strengths)
        is_full = is_full and (names_document or (names_kind and not extra - concepts.DOCUMENT_WORDS))
    return Fit(score, is_full, is_near and not is_other and any(s > 0.8 for s in needed), is_other)


def _names_other(name: FieldName, label: Label, extra: set[str]) -> bool:
    if not label.implied.isdisjoint(name.opposed):
        return True
    if (concepts.PREVIOUS in label.implied) and not name.has("previous"):
        return True
    if not label.key.isdisjoint(name.opposed) and not _has_own_side(name, label):
        return True
    years = {word for word in name.own if word.isdigit() and len(word) == 4}
    if (
        years
        and years.isdisjoint(label.near)
        and any(word.isdigit() and len(word) == 4 for word in label.key)
    ):
        return True
    qualifiers = extra & concepts.QUALIFIERS
    if "date" in name.own:
        qualifiers -= concepts.MONEY_QUALIFIERS
    if label.is_explicit or not qualifiers:
        return bool(qualifiers) and (not name.needed or _qualifies(name, label, qualifiers))
    return _qualifies(name, label, qualifiers)


def _qualifies(name: FieldName, label: Label, qualifiers: set[str]) -> bool:
    """Whether a qualifier stands just before one of the name's words: "late fee", but not "fee due"."""
    pairs = zip(label.near, label.near[1:], strict=False)
    return any(first in qualifiers and second in name.vocabulary for first, second in pairs)


def _has_own_side(name: FieldName, label: Label) -> bool:
    """Whether the name's own side is the later of the two in the label, and so nearer to the value."""
    sides = [side for sides in concepts.OPPOSITES for side in sides if side & name.own]
    for word in reversed(label.before):
        if word in name.opposed:
            return False
        if any(word in side for side in sides):
            return True
    return False
