"""Writes picked facts as the text that the model reads."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from sayso_verifiers.reading.facts import Fact, Source
from sayso_verifiers.reading.words import spaced
from sayso_verifiers.rules.analysis import Analysis
from sayso_verifiers.values import Date, Quantity, Time, Value

_MOST_ARGUMENTS = 4
_LONGEST_ARGUMENT = 12
_MANY_PASSAGES = 10
_GLOSSED_CODE = re.compile(r"(?:[A-Z][a-z][\w./'’-]{0,30} ){1,3}\(([A-Z]{2,5})\)")

Spellings = Mapping[Fact, str]


def write_premise(analysis: Analysis, facts: list[Fact]) -> str:
    acted = {fact.source for finding in analysis.outcomes for fact in finding.facts}
    by_source: dict[Source, list[Fact]] = defaultdict(list)
    for fact in sorted(facts, key=lambda fact: fact.position):
        by_source[fact.source].append(fact)
    spellings = _spellings(analysis)
    parts = [
        _write_source(source, by_source[source], source in acted, spellings)
        for source in analysis.inquiry.sources
        if source in acted or source in by_source
    ]
    return " ".join(" ".join(dict.fromkeys([*parts, *_worked_out(analysis)])).split())


def is_list_member(fact: Fact) -> bool:
    return fact.locator.rpartition("/")[2].isdigit() and len(fact.record.facts) == 1


def _spellings(analysis: Analysis) -> Spellings:
    """Fields that the rules matched, in the claim's spelling: the model cannot tell that 4200000 is $4.2M."""
    glossed = {match[1]: match[0] for match in _GLOSSED_CODE.finditer(analysis.inquiry.statement.text)}
    spelled: dict[Fact, dict[str, None]] = defaultdict(dict)
    for mention in (grounding.mention for grounding in analysis.groundings if grounding.status == "found"):
        for fact, match in mention.facts.items():
            if fact.text in glossed:
                spelled[fact][glossed[fact.text]] = None
            elif match != "within" and not mention.is_vague and _is_just(mention.value, fact):
                spelled[fact][mention.text] = None
    return {fact: ", ".join(texts) for fact, texts in spelled.items()}


def _is_just(value: Value | None, fact: Fact) -> bool:
    """Whether a field holds one number, or one moment, of this value's kind and nothing else."""
    kinds = [type(held) for held in fact.values]
    if not fact.is_field or type(value) not in kinds:
        return False
    rest = fact.text[: fact.values[0].start] + fact.text[fact.values[-1].end :]
    return not rest.strip() and kinds in ([Quantity], [Date], [Time], [Date, Time])


def _worked_out(analysis: Analysis) -> Iterator[str]:
    """The sums and counts that the rules checked, since the model cannot."""
    statement = analysis.inquiry.statement
    for grounding in analysis.groundings:
        mention = grounding.mention
        if grounding.status == "found" and grounding.fact is None and isinstance(mention.value, Quantity):
            after = [] if mention.value.unit else statement.words_after(mention.end)[:1]
            yield f"That makes {statement.text[mention.start : after[0].end if after else mention.end]}."


def _write_source(source: Source, facts: list[Fact], is_acted: bool, spellings: Spellings) -> str:
    lines = dict.fromkeys(_write_record(list(run), spellings) for _, run in groupby(facts, key=_line))
    text = " ".join(lines)
    if source.evidence.kind == "user":
        return f'You said: "{text}"'
    is_passages = len(source.facts) > max(len(facts), _MANY_PASSAGES) and not any(
        fact.is_field and not fact.outer_label for fact in facts
    )
    if not source.evidence.tool or (is_passages and not is_acted and not source.failed):
        return text
    arguments = [fact for fact in source.arguments[:_MOST_ARGUMENTS] if fact.kind not in ("null", "empty")]
    asked = _write_fields((fact for fact in arguments if len(fact.words) <= _LONGEST_ARGUMENT), spellings)
    call = spaced(source.evidence.tool) + (f" ({asked})" if asked else "")
    if source.failed:
        return f"The attempt to {call} failed. {text}"
    return f"{'Done successfully: ' if is_acted and source.changes else ''}{call}: {text}"


def _line(fact: Fact) -> object:
    """What is written together: one record's fields, with the members of its plain lists."""
    if not fact.is_field:
        return fact.locator if fact.keys else fact
    return (fact.record.parent, fact.keys) if is_list_member(fact) else fact.record


def _write_record(facts: list[Fact], spellings: Spellings) -> str:
    if not facts[0].is_field:
        text = " ".join(fact.text if fact.text[-1] in ".!?:,\"'”" else f"{fact.text}." for fact in facts)
        return f"{spaced(facts[0].keys[-1])}: {text}" if facts[0].keys else text
    return f"{_write_fields(facts, spellings)}."


def _write_fields(facts: Iterable[Fact], spellings: Spellings) -> str:
    return "; ".join(
        (f"{spaced(' '.join(keys))}: " if keys else "")
        + ", ".join(spellings.get(fact) or _write_value(fact) for fact in members)
        for keys, members in groupby(facts, key=lambda fact: fact.keys)
    )


def _write_value(fact: Fact) -> str:
    if fact.kind == "flag":
        return "yes" if fact.truth else "no"
    if fact.kind != "scalar" and fact.is_field:
        return "unknown" if fact.kind == "null" else "none"
    return fact.text.replace("_", " ") if fact.text.replace("_", "").isalpha() else fact.text
