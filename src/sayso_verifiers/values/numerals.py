"""Bare numbers, in digits, English words or Chinese numerals."""

import re
from dataclasses import dataclass
from decimal import Decimal

from sayso_verifiers.values.conventions import Conventions

ONE = Decimal(1)


@dataclass(slots=True)
class Numeral:
    """A number before any sign or unit is read."""

    end: int
    amount: Decimal
    step: Decimal = ONE
    alternative: Decimal | None = None
    ordinal: bool = False
    worded: bool = False
    scale: int = 1

    def multiply(self, scale: int) -> None:
        self.amount *= scale
        self.step *= scale
        self.scale *= scale
        if self.alternative is not None:
            self.alternative *= scale


def _numbered(words: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, word in enumerate(words.split())}


CARDINALS = _numbered(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    0,
) | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
ORDINALS = _numbered(
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth",
    1,
) | _numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10)
SCALES = {
    "dozen": 12,
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "eighth": 8, "tenth": 10}
VULGAR = {"½": (1, 2), "⅓": (1, 3), "⅔": (2, 3), "¼": (1, 4), "¾": (3, 4), "⅛": (1, 8), "⅜": (3, 8)}
CHINESE_DIGITS = _numbered("零 一 二 三 四 五 六 七 八 九", 0) | {"〇": 0, "两": 2}
CHINESE_SCALES = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "亿": 10**8}

_POINT_STYLE = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?:,[0-9]{3}){1,9}|[1-9][0-9]?(?:,[0-9]{2}){1,6},[0-9]{3})"
    r"(?:\.(?P<part>[0-9]{1,30}))?(?![0-9])"
)
_COMMA_STYLE = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?:\.[0-9]{3}){1,9})(?:,(?P<part>[0-9]{1,30}))?(?![0-9]|\.[0-9])"
)
_SPACED_STYLE = re.compile(
    r"(?P<whole>[1-9][0-9]{0,2}(?P<gap>[ '’\u00a0\u202f\u2009])[0-9]{3}(?:(?P=gap)[0-9]{3}){0,8})"
    r"(?:(?P<mark>[.,])(?P<part>[0-9]{1,30}))?(?![0-9]|[-/:][0-9])"
)
_PLAIN_STYLE = re.compile(
    r"(?P<whole>[0-9]{0,30})(?:(?P<mark>[.,])(?P<part>[0-9]{1,30}))?(?P<power>[eE][-+]?[0-9]{1,2}\b)?(?![0-9])"
)
_FRACTION = re.compile(r"(?:([0-9]{1,3})[ -])?([1-9][0-9]?)[/⁄](2|3|4|5|8|10|16|32)(?![0-9]|[/.][0-9])")
_VULGAR = re.compile(f"([0-9]{{0,3}}) ?([{''.join(VULGAR)}])")
_LIST_GOES_ON = re.compile(r",[0-9]")
_CURRENCY_AFTER = re.compile(r"\s?(?:[€₽]|(?:EUR|kr|zł|Kč|CHF|euros?)\b)")
_NOT_DIGIT = re.compile(r"[^0-9]")
_WORD = re.compile(r"(?:-|\s{1,3})?([A-Za-z]{1,12})(?![A-Za-z0-9_])")
_AND_A_HALF = re.compile(r"[ -]and[ -](?:a|one)[ -]half\b", re.I)
_OF_A = re.compile(r"(?: of)?[ -]an?(?= )", re.I)


def read_digits(text: str, start: int, conventions: Conventions) -> Numeral | None:
    """The number whose digits, or leading point, begin at `start`."""
    plain = _PLAIN_STYLE.match(text, start)
    if plain is None or plain.end() == start:
        return _read_fraction(text, start)
    if plain["mark"] is None:
        return _read_fraction(text, start) or _read_spaced(text, start, conventions) or _numeral(plain)
    grouped = (_POINT_STYLE if plain["mark"] == "," else _COMMA_STYLE).match(text, start)
    if grouped and grouped.end() > plain.end():
        return _numeral(grouped)
    if grouped:
        return _settle_separator(text, plain, grouped, conventions)
    if plain["mark"] == "," and not _is_decimal_comma(text, plain, conventions):
        return Numeral(plain.end("whole"), Decimal(plain["whole"] or 0))
    return _numeral(plain)


def _numeral(match: re.Match[str]) -> Numeral:
    whole, part = _NOT_DIGIT.sub("", match["whole"]) or "0", match["part"]
    power = match["power"] if match.re is _PLAIN_STYLE else None
    if part is None and power is None:
        return Numeral(match.end(), Decimal(whole))
    amount = Decimal(f"{whole}.{part or ''}{power or ''}")
    return Numeral(match.end(), amount, ONE.scaleb(int(amount.as_tuple().exponent)))


def _settle_separator(
    text: str, plain: re.Match[str], grouped: re.Match[str], conventions: Conventions
) -> Numeral:
    """One separator and three digits, as in "1.234" or "1,234"."""
    decimal, thousands = _numeral(plain), _numeral(grouped)
    is_comma = plain["mark"] == ","
    if conventions.decimal_comma is not None:
        return decimal if conventions.decimal_comma == is_comma else thousands
    if is_comma:
        # Three decimals after a comma are so rare that only a known convention gives that reading.
        return thousands
    likelier, other = (
        (thousands, decimal) if _CURRENCY_AFTER.match(text, plain.end()) else (decimal, thousands)
    )
    likelier.alternative = other.amount
    return likelier


def _is_decimal_comma(text: str, plain: re.Match[str], conventions: Conventions) -> bool:
    """Tells "84,50" from the lists "1,2,3" and "[4,5]"."""
    before = text[max(0, plain.start() - 2) : plain.start()]
    if _LIST_GOES_ON.match(text, plain.end()) or (before.endswith(",") and before[0].isdigit()):
        return False
    if conventions.decimal_comma or _CURRENCY_AFTER.match(text, plain.end()):
        return True
    is_short = len(plain["part"]) <= 2 or plain["whole"] == "0"
    return conventions.decimal_comma is None and is_short and not before.endswith("[")


def _read_spaced(text: str, start: int, conventions: Conventions) -> Numeral | None:
    match = _SPACED_STYLE.match(text, start)
    if match is None:
        return None
    # A plain space also parts the columns of "2 150.00", so it groups only with a further sign of that habit.
    is_grouped = (
        match["gap"] != " "
        or match["mark"] == ","
        or " 0" in match["whole"]
        or (match["mark"] is None and (conventions.decimal_comma or match["whole"].count(" ") > 1))
        or _CURRENCY_AFTER.match(text, match.end())
    )
    return _numeral(match) if is_grouped else None


def _read_fraction(text: str, start: int) -> Numeral | None:
    if match := _VULGAR.match(text, start):
        top, bottom = VULGAR[match[2]]
    elif match := _FRACTION.match(text, start):
        top, bottom = int(match[2]), int(match[3])
    if match is None or top >= bottom:
        return None
    numeral = _fraction(match.end(), top, bottom)
    if match[1]:
        numeral.amount += int(match[1])
    elif bottom in (5, 10):
        numeral.alternative = Decimal(top)  # "4/5" is as often a score of 4.
    return numeral


def _fraction(end: int, top: int, bottom: int) -> Numeral:
    return Numeral(end, Decimal(top) / bottom, Decimal("0.01"))


def read_words(text: str, start: int) -> Numeral | None:
    """The number spelt in English words from `start`: cardinal, ordinal or fraction."""
    words: list[tuple[str, int]] = []
    position = start
    while len(words) < 24 and (match := _WORD.match(text, position)):
        word, position = match[1].lower(), match.end()
        words.append((word, position))
        if not (word in CARDINALS or word in SCALES or word in ("a", "and", "half")):
            break
    numeral = _worded_fraction(text, words) or _worded_whole(text, words)
    if numeral:
        numeral.worded = True
    return numeral


def _worded_fraction(text: str, words: list[tuple[str, int]]) -> Numeral | None:
    if words and words[0][0] == "half":
        top, bottom, end = 1, 2, words[0][1]
    elif len(words) > 1 and (bottom := _PARTS.get(words[1][0].removesuffix("s"), 0)):
        top, end = CARDINALS.get(words[0][0], 1 if words[0][0] == "a" else 0), words[1][1]
        needs_of = words[0][0] == "a" or (words[1][0].startswith("quarter") and text[words[0][1]] != "-")
        if not 0 < top < bottom or (needs_of and not text.startswith(" of ", end)):
            return None
    else:
        return None
    article = _OF_A.match(text, end)
    return _fraction(article.end() if article else end, top, bottom)


def _worded_whole(text: str, words: list[tuple[str, int]]) -> Numeral | None:
    total = group = end = 0
    room, step, previous = 100, 1, ""  # The next small word must be less than `room`.
    for word, word_end in words:
        small = CARDINALS.get(word, ORDINALS.get(word))
        if small is not None and small < room and (small or not end):
            if word in ORDINALS:
                if end and (previous == "and" or (word == "second" and _is_seconds(text, word_end))):
                    break
                return Numeral(word_end, Decimal(total + group + small), ordinal=True)
            group, room, step = group + small, 10 if small >= 20 else 0, 1
        elif word in SCALES and (group or not end) and (SCALES[word] > 100 or group < 100):
            group, room, step = (group or 1) * SCALES[word], 100 if word != "dozen" else 0, SCALES[word]
            if step > 100:
                total, group = total + group, 0
        elif (word == "and" and previous in SCALES) or (word == "a" and not previous):
            previous = word
            continue
        else:
            break
        if previous == "a" and word not in SCALES:
            return None
        end, previous = word_end, word
    if not end:
        return None
    # "Two million" is a round figure, but "two hundred" and "a dozen" are exact.
    scale = step if step > 100 else 1
    return with_half(text, Numeral(end, Decimal(total + group), Decimal(scale), scale=scale))


def _is_seconds(text: str, end: int) -> bool:
    """Tells "a thirty second delay" from "the thirty-second day"."""
    return text[end - len("second") - 1] != "-"


def with_half(text: str, numeral: Numeral) -> Numeral:
    """Takes in an "and a half" that follows."""
    if numeral.scale == 1 and (half := _AND_A_HALF.match(text, numeral.end)):
        numeral.end, numeral.step = half.end(), Decimal("0.1")
        numeral.amount += Decimal("0.5")
    return numeral


def chinese_number(numerals: str) -> int:
    """The value of a run of Chinese numerals, by place ("三千五") or digit by digit ("二〇二四")."""
    total = section = digit = 0
    last_scale = 1
    for character in numerals:
        if character in CHINESE_DIGITS:
            digit = digit * 10 + CHINESE_DIGITS[character]
            last_scale = last_scale if digit else 1
            continue
        last_scale = CHINESE_SCALES[character]
        if last_scale < 10**4:
            section += (digit or 1) * last_scale
        elif total < last_scale:
            total, section = ((total + section + digit) or 1) * last_scale, 0
        else:
            total, section = total + (section + digit) * last_scale, 0
        digit = 0
    return total + section + digit * max(1, last_scale // 10)
