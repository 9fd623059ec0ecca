"""A language's words for values, from Babel's locale data and from `words.toml`."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from babel import Locale, UnknownLocaleError
from babel.core import get_global
from babel.numbers import (
    format_compact_decimal,
    get_currency_name,
    get_decimal_symbol,
    get_group_symbol,
)
from babel.units import format_unit

from sayso_verifiers.values.units import CURRENCY_SIGNS

# CLDR's name for each unit, and a spelling that the reader knows.
_UNITS = """duration-millisecond=ms duration-second=seconds duration-minute=minutes duration-hour=hours
    duration-day=days duration-night=days duration-week=weeks duration-month=months duration-year=years
    length-millimeter=mm length-centimeter=cm length-meter=metres length-kilometer=km length-inch=inches
    length-mile=miles mass-microgram=mcg mass-milligram=mg mass-gram=grams mass-kilogram=kg mass-tonne=tonnes
    mass-ounce=oz volume-milliliter=ml volume-liter=litres volume-cubic-meter=m³ digital-kilobyte=kb
    digital-megabyte=mb digital-gigabyte=gb digital-terabyte=tb speed-kilometer-per-hour=km/h
    area-square-meter=sqm area-square-kilometer=km² area-hectare=hectares energy-kilocalorie=kcal
    energy-kilowatt-hour=kwh power-watt=watts power-kilowatt=kw concentr-percent=percent
    temperature-celsius=celsius temperature-fahrenheit=fahrenheit"""
_PLURAL_SAMPLES = (1, 2, 5)
_FIGURE = re.compile(r"[12]\d*(?:[.,]\d+)?\s*|5\s*")
_TENS = range(20, 100, 10)


def folded(phrase: str) -> str:
    return " ".join(phrase.lower().split())


def any_of(phrases: Iterable[str]) -> str:
    """A pattern for the longest of the phrases. With none, it never matches."""
    ordered = sorted(set(phrases), key=lambda phrase: (-len(phrase), phrase))
    choices = "|".join(r"\s".join(map(re.escape, each.split(" "))) for each in ordered)
    return f"(?:{choices or '(?!)'})"


class Vocabulary:
    """Every phrase is in lower case. Get one from `vocabulary_of`."""

    def __init__(self, locale: Locale, own: Mapping[str, Any]) -> None:
        self.locale, self.own = locale, own

    def phrases(self, name: str) -> list[str]:
        return _parted(self.own.get(name, ""))

    def pattern(self, name: str) -> str:
        return any_of(self.phrases(name))

    def by_phrase(self, name: str) -> dict[str, str]:
        """A table of English words and their phrases, the other way round."""
        return {
            each: english for english, listed in self.own.get(name, {}).items() for each in _parted(listed)
        }

    @cached_property
    def has_either_mark(self) -> bool:
        """Whether its countries disagree on which of "1.250" and "1,250" is the thousand."""
        spoken = get_global("territory_languages")
        places = [
            place
            for place, languages in spoken.items()
            if languages.get(self.locale.language, {}).get("official_status")
            and languages[self.locale.language]["population_percent"] > 50
        ]
        groups = {get_group_symbol(each) for place in places if (each := _locale(f"{self.locale}_{place}"))}
        return get_decimal_symbol(self.locale) in groups

    @cached_property
    def months(self) -> dict[str, int]:
        return self._names(self.locale.months, "wide")

    @cached_property
    def short_months(self) -> dict[str, int]:
        own = {folded(name): number for name, number in self.own.get("months", {}).items()}
        return self._names(self.locale.months, "abbreviated") | own

    @cached_property
    def weekdays(self) -> dict[str, int]:
        return self._names(self.locale.days, "wide")

    @cached_property
    def short_weekdays(self) -> dict[str, int]:
        return self._names(self.locale.days, "abbreviated") | dict(self.own.get("weekdays", {}))

    @cached_property
    def numbers(self) -> dict[str, int]:
        listed = zip([*range(20), *_TENS], self.own.get("numbers", "").split(), strict=False)
        numbers = {word: number for number, spellings in listed for word in spellings.split("/")}
        return numbers | dict.fromkeys(self.phrases("articles"), 1) | dict(self.own.get("more_numbers", {}))

    @cached_property
    def scales(self) -> dict[str, int]:
        """The power of ten that each word stands for."""
        scales = {folded(word): power for word, power in self.own.get("scales", {}).items()}
        for power in (3, 6, 9, 12):
            for count in _PLURAL_SAMPLES:
                for length in ("long", "short"):
                    written = format_compact_decimal(
                        count * 10**power, format_type=length, locale=self.locale
                    )
                    figure, *word = folded(written).rstrip(".").split(" ", 1)
                    if figure == str(count) and word and len(word[0]) > 1:
                        scales.setdefault(word[0], power)
        return scales

    @cached_property
    def units(self) -> dict[str, str]:
        """What the reader calls each unit or currency; "" where a word could be several."""
        units = {
            folded(get_currency_name(code, count, self.locale)): code
            for code in sorted(set(filter(str.isupper, CURRENCY_SIGNS.values())))
            for count in _PLURAL_SAMPLES
        }
        for name, english in (pair.split("=") for pair in _UNITS.split()):
            for count in _PLURAL_SAMPLES:
                for length in ("long", "short"):
                    written = folded(format_unit(count, name, length, locale=self.locale))
                    word = _FIGURE.sub("", written, count=1).rstrip(".")
                    is_clear = len(word) > 1 or not word.isascii()
                    if written[:1].isdigit() and word[:1].isalpha() and is_clear:
                        units.setdefault(word, english)
        units |= self.by_phrase("units")
        endings = self.phrases("unit_endings")
        return {word + end: unit for word, unit in units.items() if len(word) > 2 for end in endings} | units

    @staticmethod
    def _names(calendar: Mapping[str, Any], width: str) -> dict[str, int]:
        return {
            folded(name).rstrip("."): number
            for context in ("stand-alone", "format")
            for number, name in calendar[context][width].items()
            if not any(map(str.isdigit, name))
        }


@cache
def vocabulary_of(language: str) -> Vocabulary:
    """One that Babel does not know has no words of its own."""
    return Vocabulary(_locale(language) or Locale("en"), _tables().get(language, {}))


def _parted(listed: str) -> list[str]:
    return [folded(phrase) for phrase in listed.split("|") if phrase]


def _locale(name: str) -> Locale | None:
    try:
        return Locale.parse(name)
    except (UnknownLocaleError, ValueError):
        return None


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
