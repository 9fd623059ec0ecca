"""What stands around a number: sign, currency, scale, unit and bound."""

import re

from sayso_verifiers.values.kinds import Bound
from sayso_verifiers.values.numerals import CHINESE_SCALES, SCALES
from sayso_verifiers.values.units import CURRENCY_SIGNS, UNIT_SPELLINGS, dimension, same_unit

_CURRENCY_BEFORE = re.compile(
    r"(?:(?<![A-Za-z])(?P<code>[A-Z]{3}) ?(?=[$€£¥]))?"
    r"(?P<sign>(?:(?<![A-Za-z])(?:[A-Z]{1,2}|U\.S\.))?\$|[€£¥₹₩₽₺₪₫฿₱₦₴]|(?<![A-Za-z])[A-Za-z]{2,3})"
    r"(?:(?<=Rs|Rp|kr)\.)?[ \u00a0]{0,2}\Z"
)
_UNIT_WORD = re.compile(r"[ \u00a0\u202f\n-]?([A-Za-zµμłč]{1,14}(?:/[hs]\b|[²³]|[23]\b)?|[%°℃℉¢€£$¥₹₽₺₫])")
_NEXT_WORD = re.compile(r"\.?[ -]?([A-Za-z]{1,14})")
_CHINESE_UNIT = re.compile(r" ?([^\x00-\x7f]{1,4})")
_SCALE = re.compile(r"([ \u00a0\n-]?)([A-Za-z]{1,9}(?![A-Za-z0-9])|[百千万亿]{1,2}(?![克米]))")
_PLURAL_NOUN = re.compile(r" (?:[a-z]{3,20}s|people|in|[A-Z]{3})\b")
_PHRASE_STARTS = frozenset(
    " ".join(words[:length]) for words in map(str.split, UNIT_SPELLINGS) for length in range(1, len(words))
)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "b": 10**9, "t": 10**12}
_WORD_SCALES = SCALES | {"mn": 10**6, "mln": 10**6, "mio": 10**6, "bn": 10**9, "tn": 10**12}
_MONEY_TALK = re.compile(
    r"(?i)\b(?:cost|price|fee|pay|paid|charg|rent|worth|salar|refund|spen[dt]|earn|fine|deposit|owe|budget)"
)

_BOUND_PHRASES: dict[Bound, str] = {
    "about": "about|around|approximately|approx.|approx|roughly|nearly|almost|circa|ca.|close to|estimated"
    "|just over|just under|just above|just below|a little over|a little under|slightly over|slightly under"
    "|~|≈|约|大约",
    "over": "over|above|more than|greater than|higher than|longer than|in excess of|exceeds|exceeding|>|超过"
    "|exceeded|topped|surpassed",
    "at_least": "at least|no less than|not less than|no fewer than|minimum of|upwards of|>=|≥|至少",
    "under": "under|below|less than|fewer than|lower than|shorter than|<|不到",
    "at_most": "at most|up to|no more than|not more than|maximum of|not exceed|not exceeding|not to exceed"
    "|<=|≤|最多",
}
_BOUNDS = {phrase: bound for bound, phrases in _BOUND_PHRASES.items() for phrase in phrases.split("|")}
_BOUND_LAST_WORDS = frozenset(phrase.split()[-1] for phrase in _BOUNDS)
_BOUND_MARKS = tuple(sorted(phrase for phrase in _BOUNDS if not phrase[0].isalpha() or not phrase.isascii()))
_ARROW_OR_TAG = re.compile(r"(?:[-=]>|<[^<>]{1,20}>|[\"']>|\n\s?>|\A>)\s?\Z")
_BOUND_AFTER = re.compile(
    r"(?P<at_least>\+(?! ?[0-9])|以上| (?:or|and) (?:more|over|above|higher|older|longer|greater|up)"
    r"\b(?! [0-9]))"
    r"|(?P<at_most>以下| (?:or|and) (?:less|fewer|under|below|lower|younger)\b(?! [0-9]))"
    r"|(?P<about> or so\b|-?ish\b|左右)"
)
_BOUND_NAMES: dict[str | None, Bound] = {"at_least": "at_least", "at_most": "at_most", "about": "about"}


def currency_before(text: str, position: int, floor: int) -> tuple[str, int] | None:
    """The currency that ends just before `position`, and where it starts, which is not before `floor`."""
    last = text[max(floor, position - 3) : position].rstrip(" \u00a0")[-1:]
    if not last or last in ',:"\n(' or (last.islower() and last not in "spr"):
        return None
    match = _CURRENCY_BEFORE.search(text, max(floor, position - 9), position)
    if match is None:
        return None
    if match["code"] in CURRENCY_SIGNS:
        return CURRENCY_SIGNS[match["code"]], match.start()
    if match["sign"] in CURRENCY_SIGNS:
        return CURRENCY_SIGNS[match["sign"]], match.start("sign")
    return ("$", match.end("sign") - 1) if match["sign"].endswith("$") else None


def minus_before(text: str, position: int, floor: int) -> int | None:
    """Where the minus sign before `position` starts. A hyphen that joins two things is not one."""
    if position > floor and text[position - 1] in "-−–":
        before = text[position - 2] if position > 1 else " "
        joins = position - 1 == floor > 0 or (before.isascii() and before.isalnum()) or before in "-)%"
        return None if joins else position - 1
    for word in ("minus ", "negative ", "零下"):
        if text.endswith(word, floor, position) and text[floor : position - len(word)][-8:].strip():
            return None if text.endswith(" or minus ", 0, position) else position - len(word)
        if floor == 0 and position == len(word) and text[:position].lower() == word:
            return 0
    return None


def scale_after(text: str, position: int, *, is_money: bool, has_decimals: bool) -> tuple[int, int] | None:
    """The scale word or letter at `position`, and its end."""
    match = _SCALE.match(text, position)
    if match is None:
        return None
    gap, word = match.groups()
    if word[0] in CHINESE_SCALES:
        return CHINESE_SCALES[word[0]] * CHINESE_SCALES.get(word[1:], 1), match.end()
    if scale := _WORD_SCALES.get(word.lower().removesuffix("s")):
        return scale, match.end()
    scale = _SHORT_SCALES.get(word.lower())
    if scale is None or gap in ("-", "\n"):
        return None
    # Without a currency "5m" is metres and "12B" a seat, unless something is being counted.
    counts = not gap and word in ("m", "B") and _PLURAL_NOUN.match(text, match.end())
    is_plain = (word in ("k", "K", "M") and not gap) or (word in ("M", "B") and has_decimals)
    if (is_money and not (gap and word in ("T", "t"))) or counts or is_plain:
        return scale, match.end()
    return None


def unit_after(text: str, position: int) -> tuple[str, int] | None:
    """The canonical unit that is spelt at `position`, and its end."""
    match = _UNIT_WORD.match(text, position)
    if match is None:
        return _chinese_unit(text, position)
    word, end = match[1], match.end()
    is_attached, phrase = match.start(1) == position, word.lower()
    if text[position] == "\n" and not (word.islower() and len(word) > 3):
        return None
    if len(word) == 1 and word.isalpha():
        return _letter_unit(text, match, is_attached)
    found = (UNIT_SPELLINGS[phrase], end) if phrase in UNIT_SPELLINGS else None
    while phrase in _PHRASE_STARTS and (following := _NEXT_WORD.match(text, end)):
        phrase, end = f"{phrase} {following[1].lower()}", following.end()
        if phrase in UNIT_SPELLINGS:
            found = UNIT_SPELLINGS[phrase], end
    if found is None:
        return ("in", end) if word == "in" and is_attached else None
    if word in CURRENCY_SIGNS and not is_attached and _starts_amount(text, found[1], word):
        return None
    if phrase.startswith("pound") and _MONEY_TALK.search(text, max(0, position - 60), position):
        return "GBP", found[1]
    return found


def _starts_amount(text: str, position: int, sign: str) -> bool:
    """Whether a currency sign belongs to the next number, as in "2 $5 notes" or "2 RM 9.00"."""
    following = text[position : position + 2]
    return following[:1].isdigit() or (sign in ("RM", "Rs", "Rp", "$", "£") and following.strip().isdigit())


def _letter_unit(text: str, match: re.Match[str], is_attached: bool) -> tuple[str, int] | None:
    letter, end = match[1], match.end()
    following = text[end : end + 2]
    if following[:1] in ("-", "/", "&", ".", "'") and following[1:].isalpha() and letter not in "gmLl":
        return None
    if letter in "CF":
        is_seat = is_attached and text[max(0, end - 4) : end - 1].lstrip(" (\"'")[-3:].isdigit()
        is_hyphenated = match[0].startswith("-")
        return None if is_seat or is_hyphenated else ("°" + letter, end)
    if letter == "t":
        return None if is_attached else ("t", end)
    if letter in "LW":
        return ("l", end) if letter == "L" else ("W", end) if is_attached else None
    return (UNIT_SPELLINGS[letter], end) if letter in UNIT_SPELLINGS else None


def _chinese_unit(text: str, position: int) -> tuple[str, int] | None:
    if match := _CHINESE_UNIT.match(text, position):
        for length in range(len(match[1]), 0, -1):
            if unit := UNIT_SPELLINGS.get(match[1][:length]):
                return unit, match.start(1) + length
    return None


def narrow_currency(before: str, after: tuple[str, int] | None) -> tuple[str, int] | None:
    """The currency after an amount where it repeats or narrows the one before, as in "$5 CAD"."""
    if after and dimension(after[0]) == "money" and same_unit(before, after[0]):
        return (before if after[0] == "$" else after[0]), after[1]
    return None


def side_before(text: str, start: int) -> int:
    """Whether the words before an approximate figure put the true one above it (1) or below it (-1)."""
    last = "".join(text[max(start - 12, 0) : start].lower().split()[-1:])
    return 1 if last in ("over", "above") else -1 if last in ("under", "below", "nearly", "almost") else 0


def bound_around(text: str, start: int, end: int) -> Bound:
    """The bound that the words before or after a quantity give it."""
    if after := _BOUND_AFTER.match(text, end):
        return _BOUND_NAMES[after.lastgroup]
    before = text[max(0, start - 28) : start].lower()
    words = before.replace("*", "").replace("(", " ").split()
    if not words:
        return "exact"
    if words[-2:-1] == ["than"] and words[-1] == "a":
        words.pop()
    if words[-1] in _BOUND_LAST_WORDS or words[-1].endswith(_BOUND_MARKS):
        marks = [words[-1][-2:], words[-1][-1]] if words[-1].endswith(_BOUND_MARKS) else []
        for phrase in (" ".join(words[-3:]), " ".join(words[-2:]), words[-1], *marks):
            if phrase in _BOUNDS and not _ARROW_OR_TAG.search(before):
                return _BOUNDS[phrase]
    return "exact"
