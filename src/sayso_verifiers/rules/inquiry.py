"""One claim against one run's evidence: which record and which field it speaks of."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sayso.gate.port import Claim
from sayso_verifiers.reading.facts import Fact, Record, Source
from sayso_verifiers.reading.index import EvidenceIndex
from sayso_verifiers.reading.lexicon import CARRIERS, PAST, PROPOSED, SUPPOSING, kinship
from sayso_verifiers.reading.once import once
from sayso_verifiers.reading.statement import Statement
from sayso_verifiers.reading.voices import asserts_state, is_attributed_to_user, user_voice
from sayso_verifiers.reading.words import FUNCTION_WORDS, Word, stems
from sayso_verifiers.rules.mentions import Mention, is_heading_of, read_mentions
from sayso_verifiers.rules.naming import naming_words
from sayso_verifiers.values import Quantity

_OTHER_SEGMENT = 0.3
_INHERITED = 0.7
_FROM_INSIDE = 0.4
_HEADING = 0.8
_SIBLING = 0.6
_ANTECEDENT = 0.8
_QUESTION = 0.25
_PROVISO = re.compile(r"provided (?:that|you|it|they)\b", re.IGNORECASE)
_NEW_IN_NAME = re.compile(r"(?<=[a-z,:] )New(?= [A-Z])")
_MOST_NEAR_RECORDS = 40
_MOST_LABEL_HITS = 200
_MOST_SENTENCES = 60
_MOST_ASIDES = 64

Scope = Literal["all", "near", "claim"]
"""Which names count: any, all but the question's, or only those in the claim itself."""


@dataclass(frozen=True)
class Anchor:
    """Something in or around the claim that names records: an id, a name, a date."""

    weight: float
    records: frozenset[Record]
    holders: frozenset[Record]
    keys: frozenset[tuple[str, ...]]
    span: tuple[int, int] | None
    """Where it stands, if in the claim itself."""


class Inquiry:
    """The questions that every rule asks of a claim. It depends on nothing but the claim and the evidence."""

    def __init__(self, statement: Statement, index: EvidenceIndex) -> None:
        self.statement = statement
        self.index = index
        self._cited = frozenset(statement.claim.evidence_ids)
        self._kin: dict[str, dict[str, float]] = {}
        self._fits: dict[Hashable, float] = {}
        self._labels: dict[tuple[int, int] | None, dict[str, float]] = {}

    def about(self, text: str) -> "Inquiry":
        """The same inquiry into other text of the answer, such as a heading or an earlier claim."""
        asides, cited = self.index.asides, self.statement.claim.evidence_ids
        aside: Inquiry | None = asides.get((text, cited))
        if aside is None:
            if len(asides) >= _MOST_ASIDES:
                asides.clear()
            statement = Statement(Claim("", text, cited, form="item"), "", text)
            aside = asides[text, cited] = Inquiry(statement, self.index)
        return aside

    @once
    def sources(self) -> list[Source]:
        return [source for source in self.index.sources if source.id in self._cited]

    @once
    def mentions(self) -> list[Mention]:
        return [
            mention.held_by({fact: match for fact, match in mention.facts.items() if self.may_use(fact)})
            for mention in read_mentions(self.statement, self.index)
        ]

    @once
    def heading_words(self) -> frozenset[str]:
        return frozenset(word for heading in self.statement.claim.headings for word in stems(heading))

    @once
    def is_about_past(self) -> bool:
        return (
            bool((self.statement.stems | self.heading_words) & PAST) or {"from", "to"} <= self.statement.stems
        )

    @once
    def is_proposal(self) -> bool:
        """Whether it restates what the user wants or said, and not how things stand."""
        texts = (self.statement.text, *self.statement.claim.headings)
        said = (word for text in texts for word in stems(_NEW_IN_NAME.sub("", text)))
        return self._is_attributed or not PROPOSED.isdisjoint(said)

    def may_use(self, fact: Fact) -> bool:
        """Whether a fact is evidence for this claim."""
        if fact.source.id not in self._cited:
            return False
        if fact.source.evidence.kind != "user":
            return True
        voice = user_voice(fact.text)
        return voice != "question" and (self._is_attributed or (voice == "own" and not self._asserts_state))

    def is_current(self, fact: Fact) -> bool:
        return (
            self.may_use(fact) and not fact.is_argument and (fact.replaced_by is None or self.is_about_past)
        )

    def kin(self, word: str) -> dict[str, float]:
        if word not in self._kin:
            self._kin[word] = self.index.kin(word)
        return self._kin[word]

    def is_supposed(self, at: int) -> bool:
        """Whether this place in the claim stands under an "if", where nothing is asserted."""
        before = (word for word in self.statement.clause(at) if word.start < at)
        return any(w.stem in SUPPOSING or _PROVISO.match(self.statement.text, w.start) for w in before)

    def strange_words(self, at: int | None = None, known: frozenset[str] = frozenset()) -> list[Word]:
        """The words, of one segment or of all, that no field or tool has. They may change what is meant."""
        index, statement = self.index, self.statement
        return [
            word
            for word in statement.content
            if word.stem not in CARRIERS and word.stem not in known
            if at is None or statement.segment(word.start) == statement.segment(at)
            if not any(
                kin in index.by_label or kin in index.field_words or kin in index.tool_words
                for kin in self.kin(word.stem)
            )
        ]

    def best_named(self, facts: Sequence[Fact], mention: Mention | None = None) -> list[Fact]:
        """Those of the facts whose records the claim names best."""
        fits = [self.record_fit(fact, mention) for fact in facts]
        best = max(fits, default=0.0)
        return [fact for fact, fit in zip(facts, fits, strict=True) if fit >= best - 0.1]

    def record_fit(self, fact: Fact, mention: Mention | None = None, scope: Scope = "all") -> float:
        """How well the claim names the fact's record, leaving aside the mention in question."""
        lineage = list(fact.record.lineage())
        fit = 0.0
        for anchor in self.anchors:
            weight = anchor.weight
            if (scope == "near" and weight < _SIBLING) or (scope == "claim" and anchor.span is None):
                continue
            if mention is not None:
                overlaps = anchor.span and anchor.span[0] < mention.end and mention.start < anchor.span[1]
                # Another value of the same field names a fellow record, not this one.
                if overlaps or anchor.keys == {fact.keys}:
                    continue
                if anchor.span and self.statement.segment(anchor.span[0]) != self.statement.segment(
                    mention.start
                ):
                    weight *= _OTHER_SEGMENT
            if fact.record in anchor.records:
                fit += weight
            elif not anchor.records.isdisjoint(lineage):
                fit += weight * _INHERITED
            elif fact.record in anchor.holders:
                fit += weight * _FROM_INSIDE
        return fit

    def field_fit(self, fact: Fact, mention: Mention | None = None) -> float:
        """How well the words around a mention name the fact's field."""
        key = mention and mention.start, fact.label, fact.outer_label, fact.source.tool_words
        if key not in self._fits:
            places = ((fact.label, 1.0), (fact.outer_label, 0.4), (fact.source.tool_words, 0.3))
            self._fits[key] = sum(
                weight
                * max((s * share for k, s in kin.items() for names, share in places if k in names), default=0)
                for word, weight in self.label_words(mention).items()
                if (kin := self.kin(word))
            )
        return self._fits[key]

    def fit(self, fact: Fact, mention: Mention) -> float:
        """How well the claim leads to this field or sentence as the place of a mention."""
        if fact.is_field:
            return self.record_fit(fact, mention) + self.field_fit(fact, mention)
        words, near = set(fact.words), self.label_words(mention).items()
        return sum(w for word, w in near if word not in CARRIERS and not words.isdisjoint(self.kin(word)))

    def label_words(self, mention: Mention | None) -> dict[str, float]:
        """The words that may name a mention's field, weighted by how near they stand."""
        key = (mention.start, mention.end) if mention else None
        if key not in self._labels:
            weights: dict[str, float] = defaultdict(float)
            for word, weight in naming_words(self.statement, self.mentions, mention):
                weights[word] = max(weights[word], weight)
            self._labels[key] = dict(weights)
        return self._labels[key]

    @once
    def near_fields(self) -> list[Fact]:
        """The fields that the claim may be about: those of the records it names, or named by key."""
        weights: dict[Record, float] = defaultdict(float)
        for anchor in self.anchors:
            for record in anchor.records:
                weights[record] += anchor.weight
        named = sorted(weights, key=lambda record: (-weights[record], _place(record)))[:_MOST_NEAR_RECORDS]
        found = [fact for record in named for fact in record.facts]
        for record in named:
            found += [fact for inner in record.children[:_MOST_NEAR_RECORDS] for fact in inner.facts]
        for word in self.label_words(None):
            for other in self.kin(word):
                found += self.index.by_label.get(other, [])[-_MOST_LABEL_HITS:]
        if self.index.size <= _MOST_LABEL_HITS:
            found += [fact for source in self.sources for fact in source.facts]
        return [fact for fact in dict.fromkeys(found) if fact.is_field and self.is_current(fact)]

    @once
    def search_terms(self) -> dict[str, float]:
        """The claim's words, and more lightly its context's, weighted by their rarity in the evidence."""
        statement = self.statement
        context = [*statement.claim.headings[-2:], statement.hypothesis]
        context += statement.claim.preceding[-1:] if statement.refers_back else ()
        weights = {word: 0.3 for text in context for word in stems(text)}
        weights |= dict.fromkeys(stems(statement.hypothesis), 0.6) | {
            word.stem: 1.0 for word in statement.words
        }
        return {w: weight * self.index.rarity(w) for w, weight in weights.items() if w not in FUNCTION_WORDS}

    @once
    def near_sentences(self) -> list[Fact]:
        """The sentences that share most with the claim, best first."""
        scores: dict[Fact, float] = defaultdict(float)
        for word, weight in self.search_terms.items():
            for fact in self.index.by_word.get(word, ()):
                scores[fact] += weight
        for mention in self.mentions:
            for fact in mention.facts if mention.value else ():
                scores[fact] += 0.5
        ranked = sorted((fact for fact in scores if not fact.is_field), key=lambda fact: -scores[fact])
        usable = (fact for fact in ranked if self.is_current(fact))
        return [fact for fact, _ in zip(usable, range(_MOST_SENTENCES), strict=False)]

    @once
    def anchors(self) -> list[Anchor]:
        claim = self.statement.claim
        context = [(text, _HEADING * 0.8**up) for up, text in enumerate(reversed(claim.headings))]
        if self.statement.label_end:
            context += [(text, _SIBLING) for text in self.same_record_siblings()]
        if self.statement.refers_back:
            context.append((claim.preceding[-1], _ANTECEDENT))
        if self.statement.question:
            context.append((self.statement.question, 1.0 if self.statement.is_short_answer else _QUESTION))
        around = [
            Anchor(anchor.weight * weight, anchor.records, anchor.holders, anchor.keys, None)
            for text, weight in context
            for anchor in self.about(text)._own_anchors
        ]
        return [*self._own_anchors, *around]

    def same_record_siblings(self) -> Iterator[str]:
        """The "Label: value" items above this one, back to where a label comes round again."""
        labels = {_label_of(self.statement.text)}
        claim = self.statement.claim
        for text in reversed(
            claim.preceding[len(claim.preceding) - claim.siblings :] if claim.siblings else ()
        ):
            if _label_of(text) in labels:
                return
            labels.add(_label_of(text))
            yield text

    @once
    def _own_anchors(self) -> list[Anchor]:
        named = [mention for mention in self.mentions if self.names_record(mention)]
        found = [
            # The head of a column is no value of it, and leads to that column as well as to any other.
            replace(each, keys=frozenset()) if is_heading_of(m, next(iter(m.facts))) else each
            for m in named
            for each in _anchor(m.facts, (m.start, m.end), 1.0)
        ]
        for word in self.statement.content:
            is_key = word.start < self.statement.label_end and word.stem in self.index.by_label
            if not is_key and not any(mention.start <= word.start < mention.end for mention in named):
                found += _anchor(self.index.by_word.get(word.stem, ()), (word.start, word.end), 0.7)
        return found

    def names_record(self, mention: Mention) -> bool:
        """A number names a record only after its field's name, as in "order 81", or as a row's title."""
        if not isinstance(mention.value, Quantity) or any(map(_is_measure_as_title, mention.facts)):
            return True
        before = self.statement.word_before(mention.start)
        if mention.value.unit or mention.value.step != 1 or before is None:
            return False
        if self.statement.text[before.end : mention.start].strip(" #"):
            return False
        names = frozenset[str]().union(
            *(fact.label | fact.outer_label | fact.source.tool_words for fact in mention.facts)
        )
        return mention.value.amount >= 1000 or (
            before.is_content and any(kinship(before.stem, name) for name in names)
        )

    @once
    def _is_attributed(self) -> bool:
        return is_attributed_to_user(" ".join([*self.statement.claim.headings, self.statement.text]))

    @once
    def _asserts_state(self) -> bool:
        return asserts_state(self.statement.text) and not self.is_proposal


def _anchor(facts: Iterable[Fact], span: tuple[int, int], weight: float) -> Iterator[Anchor]:
    fields = [fact for fact in facts if fact.is_field]
    if fields:
        records = frozenset(fact.record for fact in fields)
        holders = frozenset(record.parent for record in records if record.parent)
        yield Anchor(weight, records, holders, frozenset(fact.keys for fact in fields), span)


def _is_measure_as_title(fact: Fact) -> bool:
    """As "256 GB" or "3 years" is at the start of one row among others."""
    row = fact.record
    is_first = fact.is_field and row.parent is not None and row.facts[0] is fact and len(row.facts) > 1
    return is_first and fact.text[-1:].isalpha()


def _label_of(text: str) -> tuple[str, ...]:
    return tuple(word for word in stems(text.partition(": ")[0]) if not word.isdigit())


def _place(record: Record) -> tuple[str, int]:
    return record.facts[0].source.id, record.facts[0].position
