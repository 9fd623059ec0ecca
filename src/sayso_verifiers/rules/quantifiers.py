"""Claims about all of a list's rows, or about none of them."""

import re
from collections.abc import Iterator

from sayso_verifiers.reading.facts import Group
from sayso_verifiers.reading.lexicon import CARRIERS, READING_VERBS
from sayso_verifiers.reading.shortenings import key_stems
from sayso_verifiers.reading.words import NEGATIONS, word_set
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.rows import conditions, named_groups
from sayso_verifiers.values import Quantity

_QUANTIFIER = re.compile(
    r"(?:^|\b(?:and|but|so|that) |, )(?:(?P<none>none|neither|no)|all|both|every|each)\b", re.IGNORECASE
)
_THERE_ARE_NONE = re.compile(r"\b(?:there (?:are|is|were)|have|has|found) no\b", re.IGNORECASE)
_QUANTIFYING = word_set("all both every each none neither no less more than under over")
_EXCEPTING = word_set("except but other only almost nearly not")


def check_quantifiers(inquiry: Inquiry) -> Iterator[Finding]:
    statement = inquiry.statement
    quantifier = _QUANTIFIER.search(statement.text)
    denial = _THERE_ARE_NONE.search(statement.text)
    if not (quantifier or denial) or statement.stems & _EXCEPTING or statement.denied:
        return
    groups = named_groups(inquiry)
    if len(groups) != 1 or inquiry.is_supposed(len(statement.text)):
        return
    if denial:
        yield from _none_at_all(inquiry, groups[0])
    elif quantifier:
        yield from _every_row(inquiry, groups[0], quantifier)


def _none_at_all(inquiry: Inquiry, group: Group) -> Iterator[Finding]:
    """ "There are no permits", of a search that found some."""
    source = group.source
    names = (key_stems((group.name,)) if group.name else source.tool_words) - READING_VERBS
    asked = {word for fact in source.arguments for word in (*fact.words, *fact.label)}
    said = {word.stem for word in inquiry.statement.content} - CARRIERS
    is_same_call = all(any(f in source.arguments for f in mention.facts) for mention in inquiry.mentions)
    is_only_call = sum(other.evidence.tool == source.evidence.tool for other in inquiry.sources) == 1
    if said & names and said <= names | asked and is_same_call and is_only_call:
        detail = f"says that there are none; {source.id} lists {len(group.rows)}"
        yield Finding("contradicted", detail, tuple(group.rows[0].facts[:1]))


def _every_row(inquiry: Inquiry, group: Group, quantifier: re.Match[str]) -> Iterator[Finding]:
    """The last thing said of the rows is what is claimed. Anything before it picks the rows."""
    # In "no snow is expected", what there is none of is a column and not the rows.
    subject = {word.stem for word in inquiry.statement.words_after(quantifier.end())[:1]}
    if any(fact.quantity and fact.label & subject for fact in group.rows[0].facts[1:]):
        return
    found = sorted(conditions(inquiry, None, group), key=lambda condition: condition.at)
    if not found or found[-1].at < quantifier.end() or len({c.keys for c in found}) < len(found):
        return
    *picking, claimed = found
    end = next((m.end for m in inquiry.mentions if m.start == claimed.at), claimed.at + 1)
    last = inquiry.statement.word_before(len(inquiry.statement.text))
    # In "both runs on main succeeded", the branch only picks the rows.
    is_new = last and last.start >= end and last.stem not in key_stems(claimed.keys) | CARRIERS
    if is_new and inquiry.statement.text.rstrip(".!").endswith("ed"):
        return
    rows = [row for row in group.rows if all(row in condition.rows for condition in picking)]
    is_none = bool(quantifier["none"])
    if len(rows) < 2 or (inquiry.statement.stems & NEGATIONS and not is_none):
        return
    covers = [(m.start, m.end) for m in inquiry.mentions if m.start == claimed.at]
    covers += [
        (m.start, m.end)
        for m in inquiry.mentions
        if m.start == quantifier.end() + 1 and isinstance(m.value, Quantity) and m.value.amount == len(rows)
    ]
    fields = [fact for row in rows for fact in row.facts if fact.keys == claimed.keys]
    others = [fact for fact in fields if (fact.record in claimed.rows) == is_none]
    if others:
        detail = f"says {quantifier[0].split()[-1].lower()}; {others[0].describe()}"
        is_plain = len(inquiry.strange_words(None, _QUANTIFYING)) <= 1
        yield Finding("contradicted", detail, (others[0],), is_sure=is_plain, covers=tuple(covers))
    elif len(fields) == len(rows):
        detail = f"it holds for each of the {len(rows)} rows of {group.source.id}"
        explains = _QUANTIFYING | fields[0].label
        yield Finding("reasonable_inference", detail, tuple(fields), explains, covers=tuple(covers))
