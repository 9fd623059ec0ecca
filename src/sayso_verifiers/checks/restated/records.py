"""Each clause of a claim gives one field of a record, by its key, and otherwise only names the record."""

import re
from collections.abc import Iterator
from dataclasses import replace

from sayso.text.words import spaced, stem, words
from sayso_verifiers.checks.case import Case, Working
from sayso_verifiers.checks.columns import tells_its_row
from sayso_verifiers.checks.restated.wording import LINKS, VALUE, Wording, bears_out, differing, supported
from sayso_verifiers.evidence.nodes import Node
from sayso_verifiers.values import Quantity, Value, compare, dimension, read_values, unit_of_name

_IDLE = LINKS | {"a", "an", "the", "your", "our", "there", "been", "of", "for", "on", "in", "at", VALUE}
"""The words that a restatement may add. Any other could change what is meant."""
_UNSPOKEN_KEYS = ("status", "state")
_CLAUSE_END = re.compile(r"; |,? and ")
_MOST_CLAUSES = 12
_KEY_OF_VERB = {"cost": "price", "weigh": "weight"}
_MOST_FIELDS = 100


def check(case: Case, record: Node) -> Iterator[Working]:
    claim = case.claim
    headings = claim.headings[:-1] if claim.form == "row" else claim.headings
    texts = [", ".join([*headings, text.replace(": ", " is ")]) for text in _CLAUSE_END.split(claim.text)]
    if len(texts) > _MOST_CLAUSES or len(record.children) > _MOST_FIELDS:
        return
    clauses = [Wording.of(case, text) for text in texts]
    reading = _Reading(case, record, clauses)
    found = [list(reading.workings(clause)) for clause in clauses]
    if not all(each or reading.only_names_it(clause) for each, clause in zip(found, clauses, strict=True)):
        return
    workings = [working for each in found for working in each]
    if not reading.is_singled_out():
        return
    if any(len(each) > 1 for each in found) or not any(working.is_against for working in workings):
        yield from reversed(workings)
    else:
        yield from (working for working in workings if working.is_against)
    if not workings and claim.form == "heading":
        yield supported(case, record.fields()[0], [])


def _content(text: str | list[str]) -> set[str]:
    """Its words, but for idle ones, plurals and possessives. Tenses stay apart."""
    given = words(spaced(text).casefold()) if isinstance(text, str) else text
    return {word.removesuffix("'s").removesuffix("s") for word in given if word not in _IDLE} - {""}


def _name(key: str) -> set[str]:
    """A key's words, less the unit at its end."""
    *rest, last = words(spaced(key)) or [""]
    is_unit = rest and unit_of_name(key) and unit_of_name("_".join(rest)) is None
    return _content(" ".join(rest if is_unit else [*rest, last]))


def _as_keys(names: set[str]) -> set[str]:
    """So that "costs" gives a `price`."""
    return {_KEY_OF_VERB.get(stem(name), name) for name in names}


class _Reading:
    def __init__(self, case: Case, record: Node, clauses: list[Wording]) -> None:
        self._case, self._record, self._clauses = case, record, clauses
        self._chain = [record, *record.ancestors()]
        source = case.source(record)
        self._arguments = source.arguments.fields()[:_MOST_FIELDS]
        firsts = [field for above in self._chain if above.shape == "record" for field in above.fields()[:1]]
        self._names = [field for field in (*firsts, *self._arguments) if self._is_stated(field)]
        """The fields by whose values the claim says which record it means."""
        texts = [source.evidence.tool or "", *(above.key for above in self._chain)]
        self._subject = _content(" ".join([*texts, *(field.text for field in self._names)]))
        self._subject |= set() if case.claim.preceding else {"it"}

    def is_singled_out(self) -> bool:
        """Whether the claim says which of several records or lists it means."""
        said = _content([word for clause in self._clauses for word in clause.words])
        for node in self._chain:
            if any(field.parent is node and tells_its_row(field) for field in self._names):
                return True
            is_alone = not node.parent or all(
                each is node or not each.children for each in node.parent.children
            )
            if not is_alone and not (node.key and _content(node.key) <= said):
                return False
        return True

    def only_names_it(self, clause: Wording) -> bool:
        first = next((field for field in self._names if field.parent is self._record), None)
        if first is None or not _content(clause.words) <= _content(first.text):
            return False
        return all(self._has(first, value) for value in clause.values)

    def workings(self, clause: Wording) -> Iterator[Working]:
        given = {field.value.casefold() for field in self._arguments}
        for field in self._record.fields():
            if field.value.casefold() not in given and (working := self._working(clause, field)):
                yield working

    def _working(self, clause: Wording, field: Node) -> Working | None:
        name, seen = _name(field.key), Wording.of(self._case, field.value, field)
        if set(seen.words) - {"t"} == {VALUE}:  # A timestamp has a "T" between its date and its time.
            return self._valued(clause, field) if self._accounts_for(clause, clause.words, name) else None
        if seen.values or not all(map(self._is_a_name, clause.values)) or LINKS.isdisjoint(clause.words):
            return None
        if field.value == "true":
            is_given = _content(clause.words[-1:]) <= name and self._accounts_for(clause, clause.words, name)
            return supported(self._case, field, []) if is_given and clause.words[-1] != VALUE else None
        before = clause.words[: -len(seen.words)]
        if not seen.words or clause.words[len(before) :] != seen.words:
            return None
        is_its_state = field.key.lower() in _UNSPOKEN_KEYS and set() < _content(before) <= self._subject
        return (
            supported(self._case, field, [])
            if is_its_state or self._accounts_for(clause, before, name)
            else None
        )

    def _accounts_for(self, clause: Wording, words: list[str], name: set[str]) -> bool:
        said = _content(words)
        if name and _as_keys(name) <= _as_keys(said) <= _as_keys(name | self._subject):
            return True
        # With no "is", a verb stands for the key.
        is_verbal = bool(name and self._names) and LINKS.isdisjoint(clause.words)
        return is_verbal and _as_keys(name) <= _as_keys(said) <= _as_keys(name | self._subject)

    def _valued(self, clause: Wording, field: Node) -> Working | None:
        if not clause.values or not all(map(self._is_a_name, clause.values[:-1])):
            return None
        stated, (before, after) = clause.values[-1], clause.around_last_value()
        alike = [self._with_unit(seen) for seen in self._case.values(field) if compare(stated, seen)]
        is_linked = not LINKS.isdisjoint(before[-1:])
        if len(alike) != 1 or (after and not is_linked):
            return None
        seen = alike[0]
        is_bare = isinstance(stated, Quantity) and stated.unit is None
        # Prices seldom give their currency. Any other unit has to be shown.
        is_unitless = isinstance(seen, Quantity) and seen.unit is None
        if is_unitless and isinstance(stated, Quantity) and dimension(stated.unit) not in (None, "money"):
            return None
        if bears_out(stated, seen):
            return supported(self._case, field, [(stated, seen)])
        may_name_another = (is_bare and not is_linked) or (len(self._clauses) > 1 and field.place == 0)
        return differing(self._case, field, clause, seen, is_about_it=not may_name_another)

    def _with_unit(self, seen: Value) -> Value:
        """A bare figure, in the unit or currency that a field beside or above it names."""
        if isinstance(seen, Quantity) and seen.unit is None:
            for field in (field for above in self._chain for field in above.fields()[:_MOST_FIELDS]):
                text = f"1 {field.value[:20]}"
                for value in read_values(text) if field.value.isalpha() else ():
                    if isinstance(value, Quantity) and value.unit and value.end == len(text):
                        return replace(seen, unit=value.unit)
        return seen

    def _is_stated(self, field: Node) -> bool:
        seen = Wording.of(self._case, field.value, field)
        phrase = f" {' '.join(seen.words)} "
        return any(
            phrase in f" {' '.join(clause.words)} ".replace("'s ", " ").replace(f"{phrase[:-1]}s ", phrase)
            and all(
                any(compare(stated, value) == "same" for stated in clause.values) for value in seen.values
            )
            for clause in self._clauses
            if seen.words
        )

    def _is_a_name(self, value: Value) -> bool:
        return any(self._has(field, value) for field in self._names)

    def _has(self, field: Node, value: Value) -> bool:
        return any(compare(value, seen) == "same" for seen in self._case.values(field))
