"""Everything that rules can show about one claim."""

from dataclasses import dataclass, replace
from functools import cached_property

from sayso.gate.port import Claim, ClaimRequest
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.index import index_evidence
from sayso_verifiers.reading.lexicon import ABSOLUTES, CARRIERS
from sayso_verifiers.reading.statement import read_statement
from sayso_verifiers.reading.words import NEGATIONS, Word, find_run, stems, word_set
from sayso_verifiers.rules.arithmetic import CUES
from sayso_verifiers.rules.calls import check_calls
from sayso_verifiers.rules.comparisons import check_comparisons
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.flags import check_flags
from sayso_verifiers.rules.grounding import Grounding, ground
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.mentions import is_year
from sayso_verifiers.rules.rows import may_measure
from sayso_verifiers.rules.wording import check_quotes, find_changed_value, find_verbatim
from sayso_verifiers.values import Date, Quantity, dimension

# Function words that change what a record would have to say.
_QUALIFIERS = NEGATIONS | word_set(
    "can could may might must should would if before after than because until over under or each both other"
)
_AGES = word_set("age aged old when")
_COSTING = word_set("cost price priced charge fee worth")
_MOST_DETAILS = 4


@dataclass(frozen=True)
class Analysis:
    """The rules' findings, each worked out when it is first needed."""

    inquiry: Inquiry

    @cached_property
    def groundings(self) -> list[Grounding]:
        return ground(self.inquiry)

    @cached_property
    def flags(self) -> list[Finding]:
        return list(check_flags(self.inquiry))

    @cached_property
    def quotes(self) -> list[Finding]:
        return list(check_quotes(self.inquiry))

    @cached_property
    def outcomes(self) -> list[Finding]:
        """What the calls' outcomes and the rows' order say of the claim."""
        return [*check_calls(self.inquiry), *check_comparisons(self.inquiry)]

    @cached_property
    def supports(self) -> list[Finding]:
        found = [grounding.finding for grounding in self.groundings if grounding.status == "found"]
        return [
            finding for finding in (*self.outcomes, *self.flags, *self.quotes, *found) if finding.supports
        ]

    @cached_property
    def value_faults(self) -> list[tuple[Grounding, Finding]]:
        """The values that the evidence lacks or has otherwise."""
        faults = []
        for grounding in self.groundings:
            if grounding.status == "wrong":
                faults.append((grounding, grounding.finding))
            elif grounding.status == "missing" and grounding.mention.value is not None:
                changed = find_changed_value(self.inquiry, grounding.mention.start)
                faults.append((grounding, changed or grounding.finding))
        return faults

    def is_definite(self, grounding: Grounding) -> bool:
        """Whether a value's absence settles the claim. "Two" or "over 30" may follow from the evidence unsaid."""
        statement, value = self.inquiry.statement, grounding.mention.value
        if statement.denied or any(
            word.stem in NEGATIONS for word in statement.clause(grounding.mention.start)
        ):
            return False
        if grounding.status == "wrong" and not (isinstance(value, Quantity) and value.unit == "year"):
            return True
        is_echo = find_run(stems(grounding.mention.text), stems(statement.question)) is not None
        if (
            is_echo
            and statement.text == statement.claim.text
            and not any(s.tool_words for s in self.inquiry.sources)
        ):
            return False
        if not isinstance(value, Quantity):
            return True
        # Ages, spans of years and centuries follow from dates in more ways than the rules try.
        is_span = value.unit == "year" or value.ordinal or bool(statement.stems & _AGES)
        if is_span and self._has_years():
            return False
        return not value.worded and value.bound in ("exact", "about")

    @cached_property
    def faults(self) -> list[Finding]:
        return [finding for finding in self.objections if finding.is_sure]

    @cached_property
    def objections(self) -> list[Finding]:
        """Every finding against the claim, sure or not."""
        values = [replace(f, is_sure=self.is_definite(grounding)) for grounding, f in self.value_faults]
        return [*values, *(f for f in (*self.outcomes, *self.flags, *self.quotes) if not f.supports)]

    @cached_property
    def facts(self) -> list[Fact]:
        """The facts behind the supporting findings."""
        return list(dict.fromkeys(fact for finding in self.supports for fact in finding.facts))

    @cached_property
    def unexplained(self) -> list[Word]:
        """The claim's words that no supporting finding, nor the records that it rests on, accounts for."""
        inquiry = self.inquiry
        known = set[str]().union(*(finding.explains for finding in self.supports))
        if any(grounding.status == "found" and grounding.fact is None for grounding in self.groundings):
            known |= CUES
        if any(isinstance(v, Quantity) and dimension(v.unit) == "money" for v in inquiry.statement.values):
            known |= _COSTING
        names: set[str] = set()
        for fact in self.facts:
            if fact.is_field:
                names |= fact.label | fact.outer_label | fact.source.tool_words
                names.update(w for record in fact.record.lineage() for f in record.facts for w in _terms(f))
            elif any(fact in finding.facts for finding in (*self.outcomes, *self.quotes)):
                names.update(fact.words)
        spans = [(g.mention.start, g.mention.end) for g in self.groundings if g.status == "found"]
        return [
            word
            for word in inquiry.statement.words
            if (word in inquiry.statement.content or word.stem in _QUALIFIERS)
            and not self._is_bound_word(word)
            if word.stem not in known and (word.stem not in CARRIERS or word.stem in ABSOLUTES)
            if names.isdisjoint(inquiry.kin(word.stem)) and not any(a <= word.start < b for a, b in spans)
        ]

    @cached_property
    def proof(self) -> Finding | None:
        """Support that needs no judgement: the same words, or fields that account for the whole claim."""
        verbatim = find_verbatim(self.inquiry)
        if verbatim or self.objections:
            return verbatim
        statement = self.inquiry.statement
        if any(grounding.status != "found" for grounding in self.groundings) or self.unexplained:
            return None
        is_worded = any(g.fact and not g.fact.is_field for g in self.groundings) and not (
            self.outcomes or self.quotes
        )
        if (
            is_worded
            or not self.rests_on_results
            or self._leaves_roles_open()
            or self._leaves_field_open()
            or (statement.denied and not self.flags)
        ):
            return None
        is_direct = all(finding.verification == "direct_observation" for finding in self.supports)
        return Finding(
            "direct_observation" if is_direct else "reasonable_inference", self.detail, tuple(self.facts)
        )

    @property
    def rests_on_results(self) -> bool:
        """A call's arguments prove nothing alone."""
        shown = any(
            not fact.is_argument for g in self.groundings if g.status == "found" for fact in g.mention.facts
        )
        return (
            shown
            or any(not fact.is_argument for fact in self.facts)
            or any(f.supports for f in self.outcomes)
        )

    @property
    def detail(self) -> str:
        return "; ".join(list(dict.fromkeys(finding.detail for finding in self.supports))[:_MOST_DETAILS])

    def _has_years(self) -> bool:
        facts = (*self.inquiry.near_fields, *self.inquiry.near_sentences[:3])
        return any(
            is_year(value) or (isinstance(value, Date) and value.year) for f in facts for value in f.values
        )

    def _leaves_field_open(self) -> bool:
        """Whether a number is in the right record, but the claim does not say which of its like fields it means."""
        for grounding in self.groundings:
            fact, value = grounding.fact, grounding.mention.value
            if (
                fact
                and isinstance(value, Quantity)
                and self.inquiry.field_fit(fact, grounding.mention) < 0.25
            ):
                stated = {held for other in self.groundings for held in other.mention.facts}
                if any(f not in stated and f.quantity and may_measure(f, value) for f in fact.record.facts):
                    return True
        return False

    def _is_bound_word(self, word: Word) -> bool:
        """Whether a word such as "over" or "than" belongs to a number's bound, which is already checked."""
        return word.stem in word_set("over under than more less least most or fewer") and any(
            isinstance(value, Quantity) and value.bound != "exact" and -12 < value.start - word.end < 12
            for value in self.inquiry.statement.values
        )

    def _leaves_roles_open(self) -> bool:
        """Whether the claim relates two names of one record, which shared words cannot show the right way round."""
        statement = self.inquiry.statement
        named = [g for g in self.groundings if g.fact and not isinstance(g.mention.value, Quantity)]
        names = [g for g in named if g.mention.value is None and g.mention.text[:1].isupper()]
        for first, second in zip(names, names[1:], strict=False):
            between = [w for w in statement.content if first.mention.end <= w.start < second.mention.start]
            labels = [fact.label for g in (first, second) for fact in g.mention.facts]
            if any(
                word.stem not in CARRIERS or any(word.stem in label for label in labels) for word in between
            ):
                return True
        return False


def _terms(fact: Fact) -> tuple[str, ...]:
    """The words that a field lends to its record's description. A flag's key holds only if the flag does."""
    return (*fact.words, *fact.label) if fact.kind == "scalar" and len(fact.words) <= 4 else ()


def analyse(claim: Claim, request: ClaimRequest) -> Analysis:
    return Analysis(Inquiry(read_statement(claim, request.question), index_evidence(request.evidence)))
