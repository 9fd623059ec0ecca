"""The field verifier that asks an NLI model about what the rules leave open."""

import heapq
from collections.abc import Sequence
from typing import Any

from sayso.records import SupportInput
from sayso.text.words import FUNCTION_WORDS, stems
from sayso_verifiers.fields.labels import words_of
from sayso_verifiers.fields.layout import Span
from sayso_verifiers.fields.query import Finding, Query, Result, combine
from sayso_verifiers.fields.rules import RuleFieldJudge, wire_verdict
from sayso_verifiers.model import Judgement, NliModel

_SURE = 0.8
_LIKELY = 0.5
_LEAD = 0.3
"""How far the value's entailment must exceed that of every rival."""
_DECOY = "quota"
_SHORT_SOURCE = 500
_WINDOW = 220
_MAX_WINDOWS = 3
_MAX_RIVALS = 3
_MAX_OPEN_MEMBERS = 12


class ModelFieldJudge:
    """Gives the rules' verdict where they have one. Elsewhere it reads short windows with the model.

    The model never passes a number, date or name that the source does not hold.
    """

    def __init__(self, model: NliModel, locale: str | None = None) -> None:
        self._model = model
        self._rules = RuleFieldJudge(locale)

    def verify(self, input: SupportInput) -> dict[str, Any]:
        """The verdict in its wire form."""
        return wire_verdict(self._settle(*self._rules.examine(input)))

    def _settle(self, query: Query, finding: Finding) -> Result:
        if finding.result != "open":
            return finding.result
        if finding.parts:
            if sum(part.result == "open" for _, part in finding.parts) > _MAX_OPEN_MEMBERS:
                return "open"
            return combine([self._settle(*part) for part in finding.parts])
        if isinstance(query.value, bool):
            return self._settle_boolean(query, finding)
        if query.value_type == "enum":
            return self._settle_choice(query, finding)
        return self._settle_value(query, finding)

    def _ask(self, windows: Sequence[str], hypotheses: Sequence[str]) -> list[Judgement] | None:
        """For each hypothesis its strongest judgement over the windows, or `None` if they cannot be read."""
        longest = max(map(self._model.count_tokens, hypotheses))
        readable = [
            window
            for window in windows
            if _is_latin(window) and self._model.count_tokens(window) + longest <= self._model.max_tokens
        ]
        if not readable or not _is_latin(hypotheses[0]):
            return None
        judged = self._model.judge([(window, hypothesis) for hypothesis in hypotheses for window in readable])
        groups = (judged[at : at + len(readable)] for at in range(0, len(judged), len(readable)))
        return [min(group, key=lambda judgement: judgement.neutral) for group in groups]

    def _settle_boolean(self, query: Query, finding: Finding) -> Result:
        judged = self._ask(_topical_windows(query, finding), _yes_and_no(query))
        if judged is None:
            return "open"
        yes, no = judged
        if yes.entailment >= _SURE and no.entailment < _LEAD:
            return "supported" if query.value else "contradicted"
        if no.entailment >= _SURE and yes.contradiction >= _LIKELY:
            return "contradicted" if query.value else "supported"
        return "not-addressed"

    def _settle_choice(self, query: Query, finding: Finding) -> Result:
        choice = str(query.value).replace("_", " ").lower()
        judged = self._ask(_topical_windows(query, finding), [_statement(query, choice)])
        if judged is None:
            return "open"
        if judged[0].entailment >= _SURE:
            return "supported"
        return "contradicted" if judged[0].contradiction >= _SURE else "not-addressed"

    def _settle_value(self, query: Query, finding: Finding) -> Result:
        text = query.source.text
        places, rivals = finding.places[:_MAX_WINDOWS], finding.rivals[:_MAX_RIVALS]
        written = [text[slice(*place)] for place in (*places[:1], *rivals)]
        windows = list(dict.fromkeys(_window(query, place) for place in (*places, *rivals[:1])))
        judged = self._ask(windows, [_statement(query, each[:200]) for each in written]) if written else None
        if judged is None:
            return "open" if places else "not-addressed"
        own = judged.pop(0).entailment if places else 0.0
        rival_scores = [judgement.entailment for judgement in judged]
        rival = max(rival_scores, default=0.0)
        if max(own, rival) < _SURE:
            return "not-addressed"
        if abs(own - rival) < _LEAD:
            return "open"
        winner = written[0] if own > rival else written[bool(places) + rival_scores.index(rival)]
        if not any(map(str.isalpha, winner)):
            # The model may agree with any statement of a bare number that it can see, whatever it is called.
            decoy = self._ask(windows, [f"The {_DECOY} is {winner[:200]}."])
            if decoy is None or max(own, rival) - decoy[0].entailment < _LEAD:
                return "open"
        return "supported" if own > rival else "contradicted"


def _is_latin(text: str) -> bool:
    """The model reads English. Text in another script is left to the rules."""
    letters = [character for character in text if character.isalpha()]
    return sum(character < "\u0250" for character in letters) >= 0.8 * len(letters)


def _statement(query: Query, written: str) -> str:
    of_subject = f" of {query.subject}" if query.subject and query.subject in query.source.text else ""
    return f"The {query.name.spoken}{of_subject} is {' '.join(written.split())}."


def _yes_and_no(query: Query) -> list[str]:
    """A name such as "pets_allowed" or "has_garden" as a statement and as its denial."""
    first, *rest = words = query.name.spoken.split() or [""]
    name, tail, last = " ".join(words), " ".join(rest), words[-1]
    if rest and first in ("is", "was", "can"):
        return [f"It {first} {tail}.", f"It {first} not {tail}."]
    if rest and first == "has":
        return [f"It has {tail}.", f"It has no {tail}."]
    if rest and first in (
        "requires",
        "includes",
        "allows",
        "contains",
        "accepts",
        "offers",
        "needs",
        "supports",
    ):
        return [f"It {first} {tail}.", f"It does not {first[:-1]} {tail}."]
    if last.endswith(("ed", "able", "ible", "paid", "free", "ive", "ent", "ly")) or first == "in":
        thing = " ".join(words[:-1])
        if not thing or first in ("in", "auto") or last in ("free", "friendly"):
            return [f"It is {name}.", f"It is not {name}."]
        verb = "are" if thing.endswith("s") and not thing.endswith("ss") else "is"
        return [f"{thing.capitalize()} {verb} {last}.", f"{thing.capitalize()} {verb} not {last}."]
    if first == "auto" and rest:
        stem = tail.removesuffix("al").removesuffix("s")
        return [f"It will {stem} automatically.", f"It will not {stem} automatically."]
    return [f"There is {name}.", f"There is no {name}."]


def _window(query: Query, place: Span) -> str:
    """A short source whole, or else the sentence around a place with the line before it."""
    source = query.source
    region = next((each for each in query.regions if each[0] <= place[0] < each[1]), place)
    if region[1] - region[0] <= _SHORT_SOURCE:
        return source.text[slice(*region)]
    index = source.index_at(place[0])
    start = max(source.segments[max(0, index - 1)].start, place[0] - _WINDOW, region[0])
    end = min(source.segment_at(place[1] - 1).end, place[0] + 2 * _WINDOW, region[1])
    return source.text[start:end]


def _topical_windows(query: Query, finding: Finding) -> list[str]:
    """The windows around the sentences that share most words with the field and its value."""
    source = query.source
    wanted = (query.name.vocabulary | query.subject_words).union(
        words_of(str(query.value)[:100])
    ) - FUNCTION_WORDS
    spans = [(each.start, each.end) for each in source.segments if query.covers(each.start)]
    closest = heapq.nlargest(
        _MAX_WINDOWS, spans, key=lambda span: len(wanted.intersection(stems(source.text[slice(*span)])))
    )
    places = [*finding.places[:_MAX_WINDOWS], *closest]
    return list(dict.fromkeys(_window(query, place) for place in places))[:_MAX_WINDOWS]
