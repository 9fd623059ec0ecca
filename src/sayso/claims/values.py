"""Tells whether a phrase holds a number, date, id or URL that the evidence lacks."""

import re
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from sayso.text.words import UNSPACED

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
_AS_SPELLED = re.compile(r"[^\W_]++(?:[.,]\d++)*+")
_JSON_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt]|(/))")
_SMALL_AND_BARE = re.compile(
    rf"(?<![\w$€£¥₹.,:/-])(?:\d\d?|{'|'.join(_COUNTS)})(?![\w%/]|[.,:-]\d| ?[$€£¥₹%]| ?[ap]\.?m\b)"
)
_FIGURE = re.compile(r"\d++(?:[.,万萬億亿만억]\d++| \d{3}(?!\d))*+")
_SCALES = (0, 3, 4, 6, 7, 8, 9, 12)
"""The powers of ten that a word after a figure may stand for."""
_Amount = tuple[str, int]
"""Its digits without the zeros at either end, and their power of ten."""
_CODE = re.compile(r"(?<![a-z\d])[a-z]++\d[a-z\d]*+")
_ADDRESS = re.compile(_URL)
_UNSPACED = re.compile(f"[{UNSPACED}\uac00-\ud7af。、]")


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


def value_keys(text: str) -> set[str]:
    """The numbers, dates, ids and URLs of `text`, each the same for its common spellings."""
    return set(filter(_is_value, _keys(text)))


def _is_small(figure: str) -> bool:
    return len(figure) <= 2 and figure.isdecimal()


def _readings(figure: str) -> set[_Amount]:
    """What it may be under any language's separators."""
    digits, last = re.sub(r"\D", "", figure), re.split(r"[.,]", figure)[1:][-1:]
    decimals = {len(each) for each in last} | ({0} if not last or len(last[0]) == 3 else set())
    zeros = len(digits) - len(digits.rstrip("0"))
    return {(digits.strip("0"), zeros - each if digits.strip("0") else 0) for each in decimals}


def unescape_json(text: str) -> str:
    """JSON text with its escapes read, so that words are found as they are spelled."""
    return _JSON_ESCAPE.sub(lambda found: chr(int(found[1], 16)) if found[1] else found[2] or " ", text)


class KnownValues:
    """The words and values of the evidence, indexed once and only if they are needed."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = texts

    @cached_property
    def _text(self) -> str:
        # Distinct runs between quotes: records repeat their keys and most of their values.
        return "\n\n".join({run for text in self._texts for run in unescape_json(text).split('"')})

    @cached_property
    def _as_spelled(self) -> set[str]:
        """Far cheaper than `_known`, and enough for a value that was copied."""
        return set(_AS_SPELLED.findall(self._text.lower()))

    @cached_property
    def _known(self) -> set[str]:
        known = set(_keys(self._text))
        days = {day for month in range(1, 13) for day in range(1, 32) if f"{month}/{day}" in known}
        return known | {f"{day}{ending}" for day in days for ending in ("st", "nd", "rd", "th")}

    @cached_property
    def _lowered(self) -> str:
        return unicodedata.normalize("NFKC", self._text).lower()

    @cached_property
    def _figures(self) -> set[_Amount]:
        runs = {*re.findall(r"\d+", self._lowered)}
        # An hour may be told on either clock.
        runs |= {str(int(run) - 12) for run in runs if len(run) == 2 and 12 < int(run) < 24}
        return set().union(*map(_readings, {*runs, *_FIGURE.findall(self._lowered)}))

    def lacks_in_any_spelling(self, text: str, own_numbers: Container[int] = ()) -> bool:
        """`lacks` for a language whose dates and numbers are not read here: their digits have to be there."""
        text = unicodedata.normalize("NFKC", text).lower()
        spaced = _UNSPACED.sub(" ", text)
        if self.lacks(" ".join(_ADDRESS.findall(spaced))):
            return True
        if any(code not in self._lowered for code in _CODE.findall(spaced)):
            return True
        own = (each for each in _FIGURE.findall(text) if not (_is_small(each) and int(each) in own_numbers))
        return not all(map(self._has_figure, own))

    def _has_figure(self, figure: str) -> bool:
        parts = figure.split(".")
        is_a_date = len(parts) == 3 and len(parts[1]) <= 2
        return all(
            any((digits, power + scale) in self._figures for digits, power in readings for scale in _SCALES)
            for readings in map(_readings, parts if is_a_date else [figure])
        )

    def lacks(self, text: str, own_numbers: Container[int] = ()) -> bool:
        """Whether `text` holds a value that is not there. `own_numbers` count the answer's own parts."""

        def unless_own(found: re.Match[str]) -> str:
            return " " if int(_NUMBER_WORDS.get(found[0], found[0])) in own_numbers else found[0]

        keys = value_keys(_SMALL_AND_BARE.sub(unless_own, text.lower()))
        return any(key not in self._as_spelled and key not in self._known for key in keys)
