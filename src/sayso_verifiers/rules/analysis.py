"""Everything that rules can show about one claim."""

import re
from dataclasses import dataclass, replace

from sayso.gate.port import Claim, ClaimRequest
from sayso_verifiers.reading.facts import Fact
from sayso_verifiers.reading.index import index_evidence
from sayso_verifiers.reading.lexicon import ABSOLUTES, CARRIERS
from sayso_verifiers.reading.once import once
from sayso_verifiers.reading.statement import read_statement
from sayso_verifiers.reading.words import NEGATIONS, Word, find_run, stems, word_set
from sayso_verifiers.rules.arithmetic import CUES
from sayso_verifiers.rules.attributes import check_attributes
from sayso_verifiers.rules.calls import check_calls
from sayso_verifiers.rules.chronology import check_chronology
from sayso_verifiers.rules.comparisons import check_comparisons
from sayso_verifiers.rules.contests import check_contest
from sayso_verifiers.rules.findings import Finding
from sayso_verifiers.rules.flags import check_flags
from sayso_verifiers.rules.gaps import leaves_meaning_open
from sayso_verifiers.rules.glosses import Gloss, glosses
from sayso_verifiers.rules.grounding import Grounding, ground, look_up
from sayso_verifiers.rules.inquiry import Inquiry
from sayso_verifiers.rules.limits import check_limits
from sayso_verifiers.rules.mentions import is_period, is_year
from sayso_verifiers.rules.movements import check_movement, check_signs
from sayso_verifiers.rules.quantifiers import check_quantifiers
from sayso_verifiers.rules.replies import check_done, check_short_answer
from sayso_verifiers.rules.retries import check_retries
from sayso_verifiers.rules.schedules import check_schedule
from sayso_verifiers.rules.strays import check_strays
from sayso_verifiers.rules.strength import check_strength
from sayso_verifiers.rules.wording import (
    check_quotes,
    check_superseded,
    find_changed_value,
    find_converted,
    find_verbatim,
)
from sayso_verifiers.rules.zeros import check_zeros
from sayso_verifiers.values import UNSETTLED, Conventions, Date, Quantity, dimension

# Function words that change what a record would have to say.
_QUALIFIERS = NEGATIONS | word_set(
    "can could may might must should would if before after than because until over under or each both other"
)
_DIRECTIONS = word_set("up down")
_BOUNDING = word_set("over under than more less least most or fewer")
_AGES = word_set("age aged old when")
_COSTING = word_set("cost price priced charge fee worth")
_LOOKING = word_set("search look check query ask try")
_MOST_DETAILS = 4
_MOST_MENTIONS = 60
_CHECKS = (
    check_calls,
    check_retries,
    check_done,
    check_comparisons,
    check_limits,
    check_contest,
    check_movement,
    check_quantifiers,
    check_schedule,
    check_chronology,
    check_zeros,
)
_FILLER = re.compile(r"\bso far\b")


@dataclass(frozen=True)
class Analysis:
    """The rules' findings, each worked out when it is first needed."""

    inquiry: Inquiry

    @once
    def groundings(self) -> list[Grounding]:
        if self._is_crowded:
            return [look_up(mention) for mention in self.inquiry.mentions]
        covered = [span for finding in self.outcomes for span in finding.covers]
        left = [m for m in self.inquiry.mentions if not any(start <= m.start < end for start, end in covered)]
        return ground(self.inquiry, left)

    @once
    def flags(self) -> list[Finding]:
        return list(check_flags(self.inquiry))

    @once
    def signs(self) -> list[Finding]:
        return list(check_signs(self.inquiry, self.groundings))

    @once
    def quotes(self) -> list[Finding]:
        return list(check_quotes(self.inquiry))

    @once
    def outcomes(self) -> list[Finding]:
        """What the calls' outcomes, the rows and the dates say of the claim."""
        return [finding for check in (() if self._is_crowded else _CHECKS) for finding in check(self.inquiry)]

    @once
    def supports(self) -> list[Finding]:
        found = [grounding.finding for grounding in self.groundings if grounding.status == "found"]
        return [
            finding
            for finding in (*self.outcomes, *self.flags, *self.quotes, *self.signs, *found)
            if finding.supports
        ]

    @once
    def faults(self) -> list[Finding]:
        return [finding for finding in self.objections if finding.is_sure]

    @once
    def objections(self) -> list[Finding]:
        """Every finding against the claim, sure or not."""
        if self._affirmed and self._affirmed.proof:
            shown = self._affirmed.proof
            return [Finding("contradicted", f"says no; {shown.detail}", shown.facts)]
        values = [finding for grounding in self.groundings if (finding := self._against(grounding))]
        others = [*self.outcomes, *self.flags, *self.quotes, *check_attributes(self.inquiry)]
        others += [*check_superseded(self.inquiry), *check_strays(self.inquiry, self.groundings)]
        others += [*self.signs, *check_short_answer(self.inquiry), *check_strength(self.inquiry)]
        return [*values, *(finding for finding in others if not finding.supports), *self._only_asked]

    @once
    def facts(self) -> list[Fact]:
        """The facts behind the supporting findings."""
        return list(dict.fromkeys(fact for finding in self.supports for fact in finding.facts))

    @once
    def unexplained(self) -> list[Word]:
        """The claim's words that no supporting finding, nor the records that it rests on, accounts for."""
        inquiry = self.inquiry
        known = set[str]().union(*(finding.explains for finding in self.supports))
        qualifiers = _QUALIFIERS
        if any(grounding.status == "found" and grounding.fact is None for grounding in self.groundings):
            known |= CUES
            qualifiers |= _DIRECTIONS
        if any(isinstance(v, Quantity) and dimension(v.unit) == "money" for v in inquiry.statement.values):
            known |= _COSTING
        spans = [(g.mention.start, g.mention.end) for g in self.groundings if g.status == "found"]
        spans += [span for finding in self.supports for span in finding.covers]
        spans += [(word.start, word.end) for gloss in self._glosses for word in gloss.words]
        spans += [filler.span() for filler in _FILLER.finditer(inquiry.statement.text)]
        names, content = self._names(), set(inquiry.statement.content)
        return [
            word
            for word in inquiry.statement.words
            if (word in content or word.stem in qualifiers) and not self._is_bound_word(word)
            if word.stem not in known and (word.stem not in CARRIERS or word.stem in ABSOLUTES)
            if names.isdisjoint(inquiry.kin(word.stem)) and not any(a <= word.start < b for a, b in spans)
        ]

    @once
    def proof(self) -> Finding | None:
        """Support that needs no judgement: the same words, or fields that account for the whole claim."""
        shown = find_verbatim(self.inquiry) or find_converted(self.inquiry) or self._denial
        if shown or self.objections:
            return shown
        if any(grounding.status != "found" for grounding in self.groundings) or self.unexplained:
            return None
        is_worded = any(g.fact and not g.fact.is_field for g in self.groundings)
        if (
            (is_worded and not (self.outcomes or self.quotes))
            or not self.rests_on_results
            or (self.inquiry.statement.denied and not self.flags)
            or not all(gloss.is_shown for gloss in self._glosses)
            or leaves_meaning_open(self.inquiry, self.groundings, self.facts)
        ):
            return None
        is_direct = all(finding.verification == "direct_observation" for finding in self.supports)
        return Finding(
            "direct_observation" if is_direct else "reasonable_inference", self.detail, tuple(self.facts)
        )

    @property
    def rests_on_results(self) -> bool:
        """A call's arguments prove nothing alone."""
        held = (fact for g in self.groundings if g.status == "found" for fact in g.mention.facts)
        return any(not fact.is_argument for fact in (*self.facts, *held)) or any(
            f.supports for f in self.outcomes
        )

    @property
    def detail(self) -> str:
        return "; ".join(list(dict.fromkeys(finding.detail for finding in self.supports))[:_MOST_DETAILS])

    @property
    def _is_crowded(self) -> bool:
        """Weighing values against each other is slow for a long list, so these are only looked up."""
        return len(self.inquiry.mentions) > _MOST_MENTIONS

    @once
    def _glosses(self) -> list[Gloss]:
        return glosses(self.inquiry)

    @once
    def _affirmed(self) -> "Analysis | None":
        """For a bare "no", the analysis of "yes"."""
        statement = self.inquiry.statement
        if not statement.denied or statement.stems & NEGATIONS:
            return None
        return Analysis(Inquiry(replace(statement, denied=False), self.inquiry.index))

    @property
    def _denial(self) -> Finding | None:
        """A bare "no" is shown where one field of a record contradicts "yes"."""
        if self._affirmed is None or self.flags or self.inquiry.strange_words():
            return None
        for fault in self._affirmed.faults:
            if fault.verification == "contradicted" and fault.facts and fault.facts[0].is_field:
                return Finding("reasonable_inference", fault.facts[0].describe(), fault.facts)
        return None

    @property
    def _only_asked(self) -> list[Finding]:
        """A figure that the agent itself put into a call, given as what the call found."""
        if (
            self.inquiry.statement.is_negative
            or self.inquiry.statement.stems & _LOOKING
            or self.inquiry.is_proposal
        ):
            return []
        return [
            Finding(
                "unsupported", f"{g.fact.describe()}, and no result has it", is_sure=not self.rests_on_results
            )
            for g in self.groundings
            if g.status == "loose" and g.fact and not g.fact.source.changes and not g.mention.is_vague
            if all(fact.is_argument and fact.quantity for fact in g.mention.facts)
        ]

    def _against(self, grounding: Grounding) -> Finding | None:
        """What speaks against one value: the evidence lacks it or has another."""
        mention, finding = grounding.mention, grounding.finding
        if grounding.status == "wrong":
            return replace(finding, is_sure=finding.is_sure and self._is_definite(grounding))
        if grounding.status != "missing" or mention.value is None:
            return None
        if not self._is_crowded and (changed := find_changed_value(self.inquiry, mention)):
            is_counted = (
                mention.is_vague
                and not self.inquiry.statement.is_negative
                and len(changed.facts[0].words) < 20
            )
            return replace(changed, is_sure=is_counted or self._is_definite(grounding))
        if mention.text.lower() in ("one", "first"):
            return None
        return replace(finding, is_sure=self._is_definite(grounding))

    def _is_definite(self, grounding: Grounding) -> bool:
        """Whether a value's absence settles the claim. "Two" or "over 30" may follow without being said."""
        statement, mention, value = self.inquiry.statement, grounding.mention, grounding.mention.value
        if statement.denied or any(word.stem in NEGATIONS for word in statement.clause(mention.start)):
            return False
        if grounding.status == "wrong" and not (isinstance(value, Quantity) and value.unit == "year"):
            return True
        is_echo = find_run(stems(mention.text), stems(statement.question)) is not None
        if is_echo and statement.text == statement.claim.text and not self.inquiry.index.tool_words:
            return False
        if not isinstance(value, Quantity):
            return True
        # Ages and spans of years follow from dates in more ways than the rules try.
        is_span = value.unit == "year" or value.ordinal or is_period(value) or bool(statement.stems & _AGES)
        if value.step == 10 and mention.text.endswith("0s") and not is_period(value):
            return False
        return not value.worded and value.bound in ("exact", "about") and not (is_span and self._has_years())

    def _has_years(self) -> bool:
        facts = (*self.inquiry.near_fields, *self.inquiry.near_sentences[:3])
        return any(
            is_year(value) or (isinstance(value, Date) and value.year) for f in facts for value in f.values
        )

    def _names(self) -> set[str]:
        """The words with which the evidence describes what the supporting findings rest on."""
        names: set[str] = set()
        fields = [fact for fact in self.facts if fact.is_field]
        for fact in fields:
            names |= fact.label | fact.outer_label | fact.source.tool_words
        for record in {record for fact in fields for record in fact.record.lineage()}:
            # A flag's key holds only if the flag does.
            names.update(
                w
                for f in record.facts
                if f.kind == "scalar" and len(f.words) <= 4
                for w in (*f.words, *f.label)
            )
        told = (
            fact for finding in (*self.outcomes, *self.quotes) if finding.supports for fact in finding.facts
        )
        return names.union(*(fact.words for fact in told if not fact.is_field))

    def _is_bound_word(self, word: Word) -> bool:
        """Whether a word such as "over" or "than" belongs to a number's bound, which is already checked."""
        return word.stem in _BOUNDING and any(
            isinstance(value, Quantity) and value.bound != "exact" and -12 < value.start - word.end < 12
            for value in self.inquiry.statement.values
        )


def analyse(claim: Claim, request: ClaimRequest, conventions: Conventions = UNSETTLED) -> Analysis:
    index = index_evidence(request.evidence, conventions)
    return Analysis(Inquiry(read_statement(claim, request.question), index))
