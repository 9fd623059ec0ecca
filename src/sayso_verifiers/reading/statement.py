"""A claim, read: its words, values and clauses, and what it leans on around it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace

from sayso.gate.port import Claim
from sayso_verifiers.reading.lexicon import AUXILIARIES, PRONOUNS
from sayso_verifiers.reading.once import once
from sayso_verifiers.reading.questions import affirm, asks_for_something, fill_in, last_question, yes_or_no
from sayso_verifiers.reading.words import FUNCTION_WORDS, NEGATIONS, Word, read_words, stems, word_set
from sayso_verifiers.values import Quantity, Value, read_values

_SEGMENT_END = re.compile(r"[,;](?!\d)|\b(?:and|but|while|whereas|or)\b")
_CLAUSE_END = re.compile(
    r";|\b(?:but|however|while|whereas|although|though|because|since|yet|which|despite|so)\b"
    r"|\bas (?:it|they|there)\b"
    r"|\b(?:it|they|there)['’](?:s|re)\b"
    r"|(?:,|\band\b)(?= (?:and )?(?:also |it |they |there |you |i |we |he |she |the \w+ )?"
    r"(?:is|are|was|were|has|have|had|does|do|did|can|will|offers?|provides?|accepts?)(?:n['’]t)?\b)",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"([^:.!?]{1,60}): (?=\S)")
_SUBJECT = re.compile(
    r"(?:(?:The |Your |Dr\. )?(?:[A-Z][\w'’&.-]* )+|(?:The|Your) (?:[\w-]+ ){1,3}?)"
    r"(?=(?:is|was|has|are|were|have|had|will|[a-z]+ed"
    r"|came|went|wrote|made|took|won|lost|ran|began|became|left|led|built|sold|bought|grew|rose|fell) )"
)
_OPENING_PRONOUN = re.compile(r"(?:(It|They|He|She)|Its|Their|His|Her)\b(?!['’])")
_SPEAKERS = frozenset(["i", "me", "my", "we", "our", "you", "your"])
_VERB = re.compile(r"\w [a-z]{2,}(?:ed|s) \w|\w [a-z]{3,}ed\.")
_LEAD_IN = re.compile(r"\b(?:here|following|follows?|below|steps|details|summary|include)\b", re.IGNORECASE)
_ENUMERATORS = word_set("option step part leg segment choice alternative method passage item")
_RATINGS = word_set("stars rating score")
_YEAR_AND_DASH = re.compile(r"\b[12]\d{3}[-–/]$")
_PERIOD = re.compile(r"(?:mid|early|late)-\d+(?:th|st|nd|rd|s)", re.IGNORECASE)
_LARGEST_ENUMERATION = 30
_SHORT_ANSWER_WORDS = 6
_FRAGMENT_WORDS = 12


@dataclass(frozen=True)
class Statement:
    """What a claim asserts. For a bare yes or no, `text` is the question made a statement."""

    claim: Claim
    question: str
    text: str
    denied: bool = False
    """The claim is that `text` is false."""

    @once
    def words(self) -> list[Word]:
        return read_words(self.text)

    @once
    def stems(self) -> frozenset[str]:
        return frozenset(word.stem for word in self.words)

    @once
    def content(self) -> list[Word]:
        """The words that carry meaning, other than those inside values."""
        inside = {at for value in self._all_values for at in range(value.start, value.end)}
        return [word for word in self.words if word.is_content and word.start not in inside]

    @once
    def values(self) -> list[Value]:
        return [value for value in self._all_values if not (self._enumerates(value) or self._is_idiom(value))]

    @once
    def label_end(self) -> int:
        """Where the label of "Label: value" ends, or 0."""
        match = _LABELLED.match(self.text)
        return match.end() if match and len(match[1].split()) <= _SHORT_ANSWER_WORDS else 0

    @once
    def is_short_answer(self) -> bool:
        """Whether it is a few words that mean something only with the question."""
        is_sentence = self.stems & (AUXILIARIES | PRONOUNS | _SPEAKERS) or _VERB.search(self.text)
        bare = not self.label_end and not self.claim.headings and not is_sentence
        asked = set(stems(self.question)) - FUNCTION_WORDS
        few = len(self.text.split()) <= _SHORT_ANSWER_WORDS and 2 * len(self.stems & asked) < len(self.words)
        return bare and few and asks_for_something(self.question) and self.text == self.claim.text

    @once
    def refers_back(self) -> bool:
        return bool(self.claim.preceding) and any(word.stem in PRONOUNS for word in self.words[:3])

    @once
    def hypothesis(self) -> str:
        """The claim as a sentence that stands alone."""
        if self.is_short_answer:
            return fill_in(self.question, self.text)
        text = self._with_antecedent()
        is_fragment = self.claim.form == "cell" or (
            self.claim.form == "item" and len(self.words) <= _FRAGMENT_WORDS and not self.stems & AUXILIARIES
        )
        heading = "".join(self.claim.headings[-1:]).rstrip(": ")
        says_nothing = self.label_end and _LEAD_IN.search(heading)
        if is_fragment and 0 < len(heading.split()) <= _FRAGMENT_WORDS and not says_nothing:
            return f"{heading}: {text}"
        return text

    def segment(self, at: int) -> int:
        """Which of the stretches between commas and conjunctions holds this character."""
        return bisect_right(self._segment_ends, at)

    def clause(self, at: int) -> list[Word]:
        """The words of the clause that holds this character."""
        number = bisect_right(self._clause_ends, at)
        return [word for word in self.words if bisect_right(self._clause_ends, word.start) == number]

    def word_before(self, at: int) -> Word | None:
        return next((word for word in reversed(self.words) if word.end <= at), None)

    def words_after(self, at: int) -> list[Word]:
        return [word for word in self.words if word.start >= at]

    @property
    def is_negative(self) -> bool:
        return self.denied or bool(self.stems & NEGATIONS)

    @once
    def _all_values(self) -> list[Value]:
        # "Up to 20" names the limit itself: a limit of 5 does not bear it out.
        return [
            replace(value, bound="exact")
            if isinstance(value, Quantity) and self.text.endswith(("up to ", "Up to "), 0, value.start)
            else value
            for value in read_values(self.text)
        ]

    @once
    def _segment_ends(self) -> list[int]:
        inside = {at for value in self._all_values for at in range(value.start, value.end)}
        return [match.start() for match in _SEGMENT_END.finditer(self.text) if match.start() not in inside]

    @once
    def _clause_ends(self) -> list[int]:
        return [match.start() for match in _CLAUSE_END.finditer(self.text)]

    def _enumerates(self, value: Value) -> bool:
        """Whether a number only counts the answer's own parts, as in "Option 2" or "Leg 1: ..."."""
        if not isinstance(value, Quantity) or value.unit or not 0 < value.amount <= _LARGEST_ENUMERATION:
            return False
        if value.ordinal and any(word.stem in _ENUMERATORS for word in self.words_after(value.end)[:1]):
            return True
        before = self.word_before(value.start)
        if before is None or self.text[before.end : value.start].strip(" #") or value.step != 1:
            return False
        is_title = value.end == len(self.text) and self.claim.form != "sentence" and len(self.words) == 2
        return before.stem in _ENUMERATORS or value.end + 2 == self.label_end or is_title

    def _is_idiom(self, value: Value) -> bool:
        """Whether a number states no figure of its own: "a third reader", "out of 5", the 19 of "2018-19"."""
        before, written = self.text[max(value.start - 8, 0) : value.start], self.text[value.start : value.end]
        if not isinstance(value, Quantity):
            return bool(_PERIOD.fullmatch(written))
        if value.worded and 0 < value.amount < 1 and not value.unit:
            return not self.text.startswith(" of", value.end)
        is_scale = before.endswith("out of ") and value.amount in (5, 10) and bool(self.stems & _RATINGS)
        return is_scale or (len(written) == 2 and bool(_YEAR_AND_DASH.search(before)))

    def _with_antecedent(self) -> str:
        pronoun = _OPENING_PRONOUN.match(self.text)
        if pronoun is None or (self.text.startswith(("It is ", "It was ")) and " to " in self.text):
            return self.text
        for earlier in reversed(self.claim.preceding):
            if earlier.partition(" ")[0].lower() not in PRONOUNS:
                subject = _SUBJECT.match(earlier)
                is_person = pronoun[0] in ("He", "She", "His", "Her")
                if is_person and earlier.startswith(("The ", "Your ")):
                    break
                if subject and not set(stems(subject[0])) <= FUNCTION_WORDS:
                    return subject[0].strip() + ("" if pronoun[1] else "'s") + self.text[pronoun.end() :]
                break
        return self.text


def read_statement(claim: Claim, question: str | None) -> Statement:
    asked = last_question(question)
    agrees = yes_or_no(claim.text)
    affirmed = None if agrees is None else affirm(asked)
    if affirmed:
        return Statement(claim, asked, affirmed, denied=not agrees)
    statement = Statement(claim, asked, claim.text)
    if statement.is_short_answer and (statement.content or statement.values):
        # A final short answer that repeats part of an earlier claim stands or falls with that claim.
        said = statement.stems - FUNCTION_WORDS
        repeated = next((text for text in reversed(claim.preceding) if said <= set(stems(text))), None)
        return Statement(claim, asked, repeated) if repeated else statement
    return statement
