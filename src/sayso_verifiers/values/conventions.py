"""How a text writes dates and numbers, where the spelling alone leaves two readings."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

_NUMERIC_DATE = re.compile(
    r"(?<![\w./-])([0-9]{1,2})([/.-])([0-9]{1,2})\2((?:19|20)?[0-9]{2})(?![0-9]|[./-][0-9])"
)
_SEPARATED_NUMBER = re.compile(r"(?<![0-9.,])[0-9]++(?:[.,][0-9]++)++")
_WITH_DECIMAL_COMMA = re.compile(r"[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]+|[0-9]+,[0-9]{2}")
_WITH_DECIMAL_POINT = re.compile(
    r"[0-9]{1,3}(?:,[0-9]{3})+\.[0-9]+|[0-9]{1,3}(?:,[0-9]{3}){2,}|[0-9]+\.[0-9]{1,2}"
)


@dataclass(frozen=True, slots=True)
class Conventions:
    """What is known of a text's habits. `None` leaves both readings open."""

    day_first: bool | None = None
    decimal_comma: bool | None = None
    accounting: bool = False
    """An amount in parentheses, or with a minus after it, is negative."""
    language: str | None = None
    """The language whose words for values are read, if it is not English."""
    either_mark: bool = False
    """The language's countries disagree on "1.250", so it keeps its other reading too."""
    locale: str | None = field(default=None, compare=False)

    @classmethod
    def for_locale(cls, name: str) -> "Conventions":
        """The habits of a locale such as "en_GB" or "de-DE". Raises `ValueError` for an unknown one."""
        from babel import Locale, UnknownLocaleError
        from babel.numbers import get_decimal_symbol

        try:
            locale = Locale.parse(name.replace("-", "_"))
        except (UnknownLocaleError, ValueError) as error:
            raise ValueError(f"Unknown locale {name!r}. Use a name such as en_US, en_GB or de_DE.") from error
        pattern = locale.date_formats["short"].pattern
        return cls(
            pattern.index("d") < pattern.index("M"), get_decimal_symbol(locale) == ",", locale=str(locale)
        )

    def in_language(self, language: str | None) -> "Conventions":
        """These habits for English. Another language has its own, unless these are of one of its locales."""
        if language in (None, "en"):
            return self
        if self.locale and self.locale.partition("_")[0] == language:
            return replace(self, language=language)
        return replace(_of_language(language), accounting=self.accounting)


UNSETTLED = Conventions()


@lru_cache(maxsize=200)
def _of_language(language: str) -> Conventions:
    from sayso_verifiers.values.languages.vocabulary import vocabulary_of

    words = vocabulary_of(language)
    habits = Conventions.for_locale(str(words.locale)) if words.locale.language != "en" else UNSETTLED
    return replace(habits, language=language, either_mark=words.has_either_mark, locale=None)


def infer_conventions(text: str, default: Conventions = UNSETTLED) -> Conventions:
    """What the text's unambiguous dates and numbers show; `default` where they are silent or mixed."""
    day_first, decimal_comma = _day_first(text), _decimal_comma(text)
    return replace(
        default,
        day_first=default.day_first if day_first is None else day_first,
        decimal_comma=default.decimal_comma if decimal_comma is None else decimal_comma,
    )


def _day_first(text: str) -> bool | None:
    seen = set()
    for first, separator, second, year in _NUMERIC_DATE.findall(text):
        low, high = sorted((int(first), int(second)))
        could_be_version = separator == "." and len(year) == 2 and len(first + second) < 4
        if 1 <= low <= 12 < high <= 31 and not could_be_version:
            seen.add(int(first) == high)
    return seen.pop() if len(seen) == 1 else None


def _decimal_comma(text: str) -> bool | None:
    # A vote, since clause numbers, times and lists look like decimals of the other kind.
    commas = points = 0
    for number in _SEPARATED_NUMBER.findall(text):
        weight = 3 if "," in number and "." in number else 1
        if _WITH_DECIMAL_COMMA.fullmatch(number):
            commas += weight
        elif _WITH_DECIMAL_POINT.fullmatch(number):
            points += weight
    if commas > 2 * points:
        return True
    return False if points > 2 * commas else None
