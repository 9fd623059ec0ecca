"""Tells whether a phrase holds a number, date, id, URL or name that the evidence lacks."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from sayso.gate.prose.vocabulary import GENERIC_CAPITALS, is_common_word

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_COUNTS = ["two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
_NUMBER_WORDS = {word: str(value) for value, word in enumerate(_COUNTS, 2)}
_LARGE = re.compile(
    r"(?:thir|four|fif|six|seven|eigh|nine)t(?:een|y)|twenty|forty|hundred|thousand|[mb]illion"
)
_URL = (
    r"(?:https?://|www\.)[^\s\"'<>()\\]++|[\w.+-]{1,64}+@[\w.-]++|[\w-]{1,63}+\.(?:com|org|net|gov"
    r"|io)\b[\w/-]*+"
)
_TYPED = re.compile(
    rf"(?<![^\W_])(?:(?P<url>{_URL})"
    r"|(?P<year>\d{4})-(?P<iso_month>\d\d)-(?P<iso_day>\d\d)t?"
    rf"|(?P<month>{_MONTH})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?\b"
    rf"|(?P<day_first>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month_last>{_MONTH}))"
    r"|(?<![\d:])(?P<hour>\d\d?)(?=:\d\d| ?[ap]\.?m\b)(?::(?P<minute>\d\d))?(?::\d\d)?"
    r"(?: ?(?P<half>[ap])\.?m\b)?"
    r"|(?P<number>\d++(?:,\d{3})*+(?:\.\d++)?+)(?![^\W_])"
    r"|(?P<word>[^\W_]++)"
)
_CAPITALISED = re.compile(r"(?<![\w'’])[^\W\d_a-z][^\W\d_]*+(?!\w)")
_OPENS_PHRASE = re.compile(r"(?:^|[:.!?] )\W{0,3}$")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt]|(/))")
# "your cancelled order" takes a cancellation for granted. "your preferred day" takes nothing.
_ASSUMED_STATE = re.compile(
    r"\b[Yy]our (?!prefer|desir|select|updat|regist|request|stor|sav|intend|continu|valu|expect|plann|detail)"
    r"([a-z]{3,15}(?<!e)ed|lost|stolen|broken|overdue|unpaid) [a-z]"
)
# Numbers that describe the answer itself.
_OWN_NUMBERS = re.compile(
    r"\b(?:step|option|part|section|method|choice|alternative|phase|stage|question|example|tip|scenario|case)"
    r" #?(?:\d\d?|[A-Z])\b(?:(?:,| or| and|, or) \d\b){0,9}"
    r"|\b\w{1,9}[ -](?:words?|sentences?|bullet points)\b|^\d\d?[.)] |\b(?:the|these|those|your) two\b",
    re.IGNORECASE,
)


def _keys(text: str) -> Iterator[str]:
    """One key for each word and value, the same for its common spellings."""
    for found in _TYPED.finditer(text.lower()):
        if word := found["word"]:
            yield _NUMBER_WORDS.get(word, word)
        elif number := found["number"]:
            number = number.replace(",", "")
            yield number.rstrip("0").rstrip(".") if "." in number else number
        elif found["url"]:
            yield "@" + found["url"].rstrip(".,;:!?/").split("://")[-1].removeprefix("www.")
        elif found["year"]:
            yield found["year"]
            yield f"{int(found['iso_month'])}/{int(found['iso_day'])}"
        elif found["hour"]:
            hour = int(found["hour"])
            if found["half"]:
                hour = hour % 12 + 12 * (found["half"] == "p")
            yield f"{hour}:{found['minute'] or '00'}"
        else:
            month = _MONTHS.index((found["month"] or found["month_last"])[:3]) + 1
            yield f"{month}/{int(found['day'] or found['day_first'])}"


def _is_value(key: str) -> bool:
    return not key.isalpha() or _LARGE.fullmatch(key) is not None


def has_figure(text: str) -> bool:
    """Whether `text` holds a number, date, id or URL."""
    return any(_is_value(key) for key in _keys(_OWN_NUMBERS.sub(" ", text)))


def unescape_json(text: str) -> str:
    """JSON text with its escapes read, so that words are found as they are spelled."""
    return _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[2] or " ", text)


class KnownValues:
    """The words and values of the evidence, indexed once and only if they are needed."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def _known(self) -> set[str]:
        # Distinct runs between quotes: records repeat their keys and most of their values.
        runs = {run for text in self._texts for run in unescape_json(text).split('"')}
        known = set(_keys("\n\n".join(runs)))
        days = {day for month in range(1, 13) for day in range(1, 32) if f"{month}/{day}" in known}
        return known | {f"{day}{ending}" for day in days for ending in ("st", "nd", "rd", "th")}

    def lacks(self, text: str, *, count: int | None = None) -> bool:
        """Whether `text` holds a value or name that is not there. `count` is a number it may state."""
        text = _OWN_NUMBERS.sub(" ", text)
        if any(_is_value(key) and key != str(count) and key not in self._known for key in _keys(text)):
            return True
        if any(not self._has_stem(state) for state in _ASSUMED_STATE.findall(text)):
            return True
        return any(self._is_new(name) for name in _names(text))

    def _has_stem(self, word: str) -> bool:
        stems = (word, word[:-1], word[:-2], word[:-3])
        return any(stem + ending in self._known for stem in stems for ending in ("", "ed", "ing", "ation"))

    def _is_new(self, name: str) -> bool:
        word = name.lower()
        spellings = {_NUMBER_WORDS.get(word, word), word.removesuffix("s"), word + "s"}
        if re.fullmatch(_MONTH, word):
            spellings |= {f"{_MONTHS.index(word[:3]) + 1}/{day}" for day in range(1, 32)}
        return not spellings & self._known


def _names(text: str) -> Iterator[str]:
    """Capitalised words, less those that grammar or a title's style would capitalise anyway."""
    lower_case = re.search(r"\b[a-z]{5}", text)
    title_end = text.rfind(": ", 0, lower_case.start()) if lower_case else len(text)
    for found in _CAPITALISED.finditer(text):
        word = found[0]
        if len(word) < 2 or not word[0].isupper() or word in GENERIC_CAPITALS:
            continue
        if is_common_word(word.lower(), by_ending=found.start() < title_end):
            continue
        if word.isupper() or not _OPENS_PHRASE.search(text, max(found.start() - 6, 0), found.start()):
            yield word
