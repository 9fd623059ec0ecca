"""Ties each value that a claim mentions to a fact, in the right record and the right field."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.lexicon import CARRIERS
from sayso_verifiers.reading.words import find_run, word_set
from sayso_verifiers.rules.arithmetic import CUES, MEAN, REMAINING, SUM, Derivation, derive
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import Mention, is_year, match_in, may_count
from sayso_verifiers.rules.operands import Operand
from sayso_verifiers.rules.rivals import MARGIN, NAMED, better_placed, conflict, named_rival
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.values import Match, Quantity, Value

_CONDITIONAL = word_set("for under over within from to on at in than by between")
_MEASURES = word_set("stars rating score price id rank")
_COSTING = word_set("cost price worth")
_LEAST_DISTINCTIVE = 100
_FEW_NUMBERS = 12
_MOST_EARLIER = 20
_MOST_CANDIDATES = 300
_NEAREST_SENTENCES = 8


@dataclass(frozen=True)
class Grounding:
    """What became of one mention."""

    mention: Mention
    status: Literal["found", "loose", "missing", "wrong"]
    """`loose` is there, but nothing ties it to the claim. `wrong` has another value in its place."""
    finding: Finding
    fact: Fact | None = None


def ground(inquiry: Inquiry, mentions: Sequence[Mention]) -> list[Grounding]:
    """Ground each mention in turn, so that one number can be worked out from those before it."""
    placed = [_place(inquiry, mention) for mention in mentions]
    if all(_is_settled(inquiry, grounding) for grounding in placed):
        return placed
    return _work_out(inquiry, placed, _stated_earlier(inquiry))[0]


def _is_settled(inquiry: Inquiry, grounding: Grounding) -> bool:
    if not isinstance(grounding.mention.value, Quantity):
        return True
    if grounding.status != "found" or grounding.fact is None:
        return False
    # A "total" that is some row's own figure may be there by chance.
    fact, said = grounding.fact, inquiry.statement.stems
    return not fact.is_field or not any(
        said & cues and not fact.label & cues for cues in (SUM, MEAN, REMAINING)
    )


def _work_out(
    inquiry: Inquiry, placed: list[Grounding], earlier: list[Operand]
) -> tuple[list[Grounding], list[Operand]]:
    results = list(placed)
    for at, grounding in enumerate(placed):
        if _is_settled(inquiry, grounding):
            continue
        others = [other for other in results if other is not grounding]
        derivation = derive(inquiry, grounding.mention, [*earlier, *_operands(others)])
        if derivation is None or _has_stated_total(inquiry, grounding, derivation):
            continue
        result, said = derivation.result, grounding.mention.text
        if derivation.holds:
            finding = Finding("reasonable_inference", f"{said} is {result.working} = {result}", result.facts)
            results[at] = Grounding(grounding.mention, "found", finding)
        elif _gives_way(inquiry, grounding, result):
            is_plain = len(inquiry.strange_words(grounding.mention.start, CUES | REMAINING | _COSTING)) <= 1
            detail = f"says {said}; {result.working} = {result}"
            finding = Finding("contradicted" if is_plain else "unsupported", detail, result.facts)
            results[at] = Grounding(grounding.mention, "wrong", finding)
    return results, [*earlier, *_operands(results)]


def _has_stated_total(inquiry: Inquiry, grounding: Grounding, derivation: Derivation) -> bool:
    """Whether the evidence gives the very total that the claim speaks of, which outranks a sum of fields."""
    if grounding.status != "wrong" or grounding.finding.verification != "contradicted":
        return False
    statement, total = inquiry.statement, grounding.finding.facts[0]
    if not total.label & SUM & statement.stems or total in derivation.result.facts:
        return False
    said = {word.stem for word in statement.content} - total.label - total.source.tool_words
    is_bare = all(word in CARRIERS and not inquiry.kin(word) for word in said)
    is_one_record = all(total.record in fact.record.lineage() for fact in derivation.result.facts)
    return is_one_record and (not derivation.holds or (is_bare and not statement.claim.preceding))


def _gives_way(inquiry: Inquiry, grounding: Grounding, result: Operand) -> bool:
    """Whether the worked-out figure is surely what is meant, and not another that the evidence holds."""
    mention = grounding.mention
    if inquiry.statement.is_negative or inquiry.is_supposed(mention.start):
        return False
    # Where one row matches, the figure is meant as that row's field and not as a count of rows.
    rivals = grounding.finding.facts[:1] if grounding.status == "wrong" else ()
    if result.amount == 1 and [f.record for f in result.facts] == [f.record for f in rivals if f.quantity]:
        return False
    if not mention.facts or grounding.status == "wrong" or mention.is_vague:
        return True
    is_term = grounding.fact in result.facts and not inquiry.statement.claim.headings
    return is_term and not inquiry.strange_words(mention.start, CUES | REMAINING)


def _operands(groundings: list[Grounding]) -> list[Operand]:
    return [
        Operand(value.amount, value.unit, grounding.finding.facts, is_figure=not grounding.mention.is_vague)
        for grounding in groundings
        if isinstance(value := grounding.mention.value, Quantity) and not value.ordinal and not is_year(value)
        # A count that is missing is objected to by itself, and what is worked out from it need not be.
        if grounding.status in ("found", "loose")
        or (grounding.status == "missing" and grounding.mention.is_vague and value.amount > 1)
    ]


def _stated_earlier(inquiry: Inquiry) -> list[Operand]:
    """The numbers of the claims before this one, as far as the evidence bears them out."""
    stated: list[Operand] = []
    for text in inquiry.statement.claim.preceding:
        earlier = inquiry.about(text)
        if any(isinstance(value, Quantity) for value in earlier.statement.values):
            numbers = [mention for mention in earlier.mentions if isinstance(mention.value, Quantity)]
            stated = _work_out(earlier, [_present(mention) for mention in numbers[-_MOST_EARLIER:]], stated)[
                1
            ]
    return stated


def look_up(mention: Mention) -> Grounding:
    """Only whether the evidence has the value anywhere."""
    fact = next(iter(mention.facts), None)
    if fact is None:
        return Grounding(mention, "missing", Finding("unsupported", f"{mention.text} is not in the evidence"))
    return Grounding(mention, "loose", Finding("direct_observation", fact.describe(), (fact,)), fact)


def _present(mention: Mention) -> Grounding:
    return replace(look_up(mention), status="found" if mention.facts else "missing")


def _place(inquiry: Inquiry, mention: Mention) -> Grounding:
    mention = _with_near_matches(inquiry, mention)
    if not mention.facts:
        rival = named_rival(inquiry, mention)
        if rival is not None:
            return Grounding(mention, "wrong", conflict(inquiry, mention, rival))
        return look_up(mention)
    best = _best_holder(inquiry, mention)
    if best.replaced_by is not None and not inquiry.is_about_past and not _is_wished(inquiry, mention):
        later = best.replaced_by
        detail = f"says {mention.text}, as {best.source.id} did, but the later {later.describe()}"
        return Grounding(mention, "wrong", Finding("contradicted", detail, (later, best)))
    rival = None if _is_wished(inquiry, mention) else better_placed(inquiry, mention, best)
    if rival is not None:
        return Grounding(mention, "wrong", conflict(inquiry, mention, rival, best))
    is_plain = mention.facts[best] == "same" and best.source.evidence.kind != "user"
    finding = Finding("direct_observation" if is_plain else "reasonable_inference", best.describe(), (best,))
    return Grounding(mention, "found" if _is_tied(inquiry, mention, best) else "loose", finding, best)


def _with_near_matches(inquiry: Inquiry, mention: Mention) -> Mention:
    """Add the facts that match after conversion or rounding. Only those that the claim is about may."""
    value = mention.value
    if value is None:
        return mention
    fields = [
        fact
        for fact in inquiry.near_fields
        if fact.values and (not isinstance(value, Quantity) or _is_about(inquiry, mention, fact))
    ]
    facts = (*fields, *inquiry.near_sentences[:_NEAREST_SENTENCES])
    matches = {f: match_in(value, f) for f in facts if may_count(f, value, inquiry.statement.text)}
    near = {fact: match for fact, match in matches.items() if match and match != "different"}
    return mention.held_by(near | mention.facts or _only_near(inquiry, value))


def _only_near(inquiry: Inquiry, value: Value) -> dict[Fact, Match]:
    """ "About 19,000" needs no key to name the one number of a small result that is near it."""
    if not isinstance(value, Quantity) or value.bound != "about" or abs(value.amount) < _LEAST_DISTINCTIVE:
        return {}
    numbers = [fact for fact in inquiry.near_fields if may_measure(fact, value)]
    near = [fact for fact in numbers if match_in(value, fact) == "rounded" and "id" not in fact.label]
    return {near[0]: "rounded"} if len(near) == 1 and len(numbers) <= _FEW_NUMBERS else {}


def _is_about(inquiry: Inquiry, mention: Mention, fact: Fact) -> bool:
    stated = mention.value
    if isinstance(stated, Quantity) and stated.unit:
        if any(isinstance(value, Quantity) and value.unit for value in fact.values):
            return True
        is_rough = stated.bound == "about" and may_measure(fact, stated)
        if is_rough and inquiry.record_fit(fact, mention) >= NAMED:
            return True
    return inquiry.field_fit(fact, mention) >= NAMED


def _best_holder(inquiry: Inquiry, mention: Mention) -> Fact:
    def merit(fact: Fact) -> float:
        fit = inquiry.fit(fact, mention)
        fit -= 0.3 * (mention.facts[fact] in ("rounded", "within")) + 0.1 * fact.is_argument
        fit -= 0.5 * (fact.source.evidence.kind == "user") + 0.5 * (not _is_plausible(mention, fact))
        return fit - 1.5 * (fact.replaced_by is not None and not inquiry.is_about_past)

    candidates = list(mention.facts)
    if len(candidates) > _MOST_CANDIDATES:
        near = {*inquiry.near_fields, *inquiry.near_sentences}
        candidates = [*candidates[-_MOST_CANDIDATES:], *(fact for fact in candidates if fact in near)]
    return max(reversed(candidates), key=merit)


def _is_plausible(mention: Mention, fact: Fact) -> bool:
    return not (isinstance(mention.value, Quantity) and fact.quantity) or may_measure(fact, mention.value)


def _is_tied(inquiry: Inquiry, mention: Mention, fact: Fact) -> bool:
    """Whether anything but the number itself leads to this fact."""
    value = mention.value
    if not isinstance(value, Quantity):
        return True
    if not fact.is_field:
        if mention.is_vague and fact.source.evidence.kind == "system":
            # A long policy has every small number somewhere, so it must count the same thing.
            phrase = tuple(word.stem for word in inquiry.statement.words_after(mention.start)[:2])
            return find_run(phrase, fact.words) is not None
        is_alone = all(word.stem in CARRIERS for word in inquiry.statement.content)
        is_nearest = fact in inquiry.near_sentences[:1] and (is_alone or bool(value.unit) or is_year(value))
        return is_nearest or inquiry.fit(fact, mention) > 0
    if fact.is_argument and not fact.source.changes and not inquiry.names_record(mention):
        # "For 3 guests" repeats what was asked. "It is 19°C" needs a result.
        before = inquiry.statement.word_before(mention.start)
        return before is not None and before.stem in _CONDITIONAL
    if (
        value.unit == "%"
        and not _is_plausible(mention, fact)
        and len(fact.record.facts) > 1
        and any(other.label & SUM for other in fact.record.facts)
    ):
        return False
    if inquiry.field_fit(fact, mention) >= MARGIN and not mention.is_vague:
        return True
    if mention.is_vague:
        counted = inquiry.statement.words_after(mention.end)[:2]
        if inquiry.statement.is_short_answer and not counted:
            return inquiry.field_fit(fact, mention) >= NAMED
        # "One review" is not a review with one star.
        if fact.label & _MEASURES - inquiry.statement.stems:
            return False
        return any(fact.label.intersection(inquiry.kin(word.stem)) for word in counted if word.is_content)
    is_distinctive = (
        abs(value.amount) >= _LEAST_DISTINCTIVE
        or value.step < 1
        or (value.unit and fact.quantity and fact.quantity.unit)
    )
    return bool(is_distinctive) and _is_plausible(mention, fact)


def _is_wished(inquiry: Inquiry, mention: Mention) -> bool:
    """Whether the claim repeats what the user asked for, which no record has to hold yet."""
    if not inquiry.is_proposal:
        return False
    words = [word.stem for word in inquiry.statement.content if mention.start <= word.start < mention.end]
    spoken = [*mention.facts, *(inquiry.index.by_word.get(words[0], ()) if words else ())]
    return any(fact.source.evidence.kind == "user" and inquiry.may_use(fact) for fact in spoken)
