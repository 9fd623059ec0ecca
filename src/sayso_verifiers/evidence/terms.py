"""The terms by which a claim finds its lines: stems, and keys that a value has however it is written."""

import calendar
import re
from functools import lru_cache

from sayso.text.words import FUNCTION_WORDS, spaced, stem, words
from sayso_verifiers.values import Date, Quantity, Time, Value

_NUMBER = re.compile(r"(\d{1,3}(?:,\d{3}){1,9}+(?!\d)|\d++)(\.\d++)?")
_ISO_DATE = re.compile(r"\d{4}[-/](\d\d)[-/](\d\d)")
_CLOCK = re.compile(r"(?<![\d:])(\d\d?):(\d\d)")
_LETTER = re.compile(r"[^\W\d_]")
_OPENS_WITH_A_PRONOUN = re.compile(
    r"(?:\S+ ){0,2}?(?:it|its|they|their|them|he|she|his|her|this|that|these|those|both)\b", re.IGNORECASE
)
_PREFIX = 4


def terms_of(text: str) -> set[str]:
    """A term that starts with "~" is a loose one: a word's first letters or a number's first digits."""
    terms: set[str] = set()
    if _LETTER.search(text):
        for word in words(text):
            if not word.isdigit():
                terms.update(_word_terms(word))
    for whole, fraction in _NUMBER.findall(text):
        terms.update(_number_terms(whole.replace(",", "") + fraction))
    if "-" in text or "/" in text:
        terms.update(f"@{int(month)}-{int(day)}" for month, day in _ISO_DATE.findall(text))
    if ":" in text:
        terms.update(f"@{int(hour) % 12}:{minute}" for hour, minute in _CLOCK.findall(text))
    return terms


def value_terms(value: Value) -> set[str]:
    """Terms that a line with this value is likely to have, in any spelling."""
    if isinstance(value, Quantity):
        readings = [value.amount, value.alternative, abs(value.amount) - value.step / 2]
        terms = [_number_terms(f"{abs(amount):f}") if amount is not None else () for amount in readings]
        return {*terms[0], *terms[1], *(terms[2][1:] if value.step != 1 or value.bound != "exact" else ())}
    if isinstance(value, Date) and value.month and 1 <= value.month <= 12:
        name = calendar.month_name[value.month]
        return {f"@{value.month}-{value.day}", *terms_of(f"{name} {name[:3]} {value.day or ''}")}
    return {f"@{value.hour % 12}:{value.minute:02}"} if isinstance(value, Time) else set()


def is_word(term: str) -> bool:
    return term[0] not in "~#@"


def opens_with_a_pronoun(text: str) -> bool:
    return bool(_OPENS_WITH_A_PRONOUN.match(text))


@lru_cache(maxsize=100_000)
def _word_terms(word: str) -> tuple[str, ...]:
    """An accent that stands alone has an empty stem."""
    stems = {stem(part) for part in (word, *spaced(word).split())} - FUNCTION_WORDS - {""}
    return (*stems, *(f"~{each[:_PREFIX]}" for each in stems if len(each) >= _PREFIX and each.isalpha()))


def _number_terms(written: str) -> tuple[str, str]:
    plain = (written.rstrip("0").rstrip(".") if "." in written else written).lstrip("0")
    return f"#{plain}", f"~{plain.replace('.', '').lstrip('0')[:2].rstrip('0')}"
