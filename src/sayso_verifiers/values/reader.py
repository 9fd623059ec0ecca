"""One pass over a text that hands each promising word to the reader of its kind."""

import re
from collections.abc import Sequence

from sayso_verifiers.values import identifiers
from sayso_verifiers.values.conventions import UNSETTLED, Conventions
from sayso_verifiers.values.dates import MONTHS, WEEKDAYS, read_dates
from sayso_verifiers.values.kinds import Value
from sayso_verifiers.values.numerals import CARDINALS, CHINESE_DIGITS, CHINESE_SCALES, ORDINALS, VULGAR
from sayso_verifiers.values.quantities import read_iso_duration, read_quantities
from sayso_verifiers.values.times import NAMED_TIMES, read_stamp_time, read_times
from sayso_verifiers.values.units import CURRENCY_SIGNS

_CHINESE = "".join(CHINESE_DIGITS | CHINESE_SCALES)
# Each replacement is one character for one, so offsets hold.
_PLAIN_FORMS = {
    chr(zero + digit): str(digit) for zero in (0xFF10, 0x660, 0x6F0, 0x966) for digit in range(10)
} | dict(zip("％＄￥￡．‐‑º", "%$¥£.--°", strict=True))
_OTHER_FORM = re.compile(f"[{''.join(_PLAIN_FORMS)}]")
_TOKEN = re.compile(
    r"(?P<word>[A-Za-zÀ-ÖØ-öø-ɏ]++)(?P<joined>(?=[0-9_@]|[-.+/][A-Za-z0-9]|://))?"
    rf"|(?P<digits>[0-9]++)|[{_CHINESE}]++|[{''.join(VULGAR)}]|星期|周"
)
_DATE_WORDS = frozenset(MONTHS | WEEKDAYS | ORDINALS) | {"twenty", "thirty"}
_NUMBER_WORDS = frozenset(CARDINALS | ORDINALS) | {"a", "an", "half"}
_FIRST_WORDS = _DATE_WORDS | _NUMBER_WORDS | frozenset(NAMED_TIMES)
_PREFIXES = frozenset(
    {"mid", "pre", "post", "top", "under", "over", "sub", "early", "late", "to", "and", "by"}
)
_AFTER_ARTICLE = re.compile(
    r" (?:hundred|thousand|[mb]illion|dozen|third|quarter|fifth|tenth|half|hour|day|week|month|year|minute)\b"
)
_DIGIT = re.compile(r"[0-9]")
_AMOUNT = re.compile(r"-?[0-9][0-9.]*+(?:[kKmMbB]|bn)?")
_ORDINARY_TAIL = re.compile(
    r"(?:-[A-Za-z][a-z]+|-[A-Z]{4,})++|[-/][0-9.]++[a-z]*+(?:-[a-z]++)*+|\.[A-Za-z]++|_++"
)
_LONE_NUMBER = re.compile(r"[0-9]{1,30}+(?:\.[0-9]{1,2})?+(?:[\"}\]\n]|,[ \n\"]|\Z)")


def read_values(text: str, conventions: Conventions = UNSETTLED) -> list[Value]:
    """Every quantity, date, time and identifier in the text, in order and without overlap.

    Never raises, and takes time in proportion to the text's length.
    """
    if conventions.language:
        # Imported here, so that English alone never pays for the locale data.
        from sayso_verifiers.values.languages import read_in_language

        return read_in_language(_OTHER_FORM.sub(_plain_but_ordinals, text), conventions, _read)
    return _read(text, conventions)


def _plain_but_ordinals(match: re.Match[str]) -> str:
    return match[0] if match[0] == "º" else _PLAIN_FORMS[match[0]]


def _read(text: str, conventions: Conventions) -> list[Value]:
    if not text.isascii():
        text = _OTHER_FORM.sub(lambda match: _PLAIN_FORMS[match[0]], text)
    return _Scan(text, conventions).run()


class _Scan:
    def __init__(self, text: str, conventions: Conventions) -> None:
        self._text = text
        self._conventions = conventions
        self._floor = 0
        """The end of the last value: nothing before it is read again."""
        self._chain_end = 0
        """The end of the last chain that was tried as a code, so that a long one is tried once."""

    def run(self) -> list[Value]:
        values: list[Value] = []
        position = 0
        while True:
            for token in _TOKEN.finditer(self._text, position):
                if token.lastgroup == "word" and token[0].lower() not in _FIRST_WORDS:
                    continue
                if found := self._read(token):
                    values += found
                    position = self._floor = found[-1].end
                    break
            else:
                return values

    def _read(self, token: re.Match[str]) -> Sequence[Value]:
        text, start = self._text, token.start()
        if token.lastgroup == "digits":
            return self._from_digits(start)
        if token.lastgroup == "joined":
            return self._from_joined_word(start, token[0])
        if token.lastgroup == "word":
            return self._from_word(start, token[0].lower())
        return read_dates(text, start, self._conventions) or self._quantities(start)

    def _quantities(self, start: int) -> Sequence[Value]:
        return read_quantities(self._text, start, self._floor, self._conventions)

    def _from_word(self, start: int, word: str) -> Sequence[Value]:
        text = self._text
        if word in ("a", "an"):
            return self._quantities(start) if _AFTER_ARTICLE.match(text, start + len(word)) else ()
        if word in _DATE_WORDS and (dates := read_dates(text, start, self._conventions)):
            return dates
        if (word in NAMED_TIMES or word in CARDINALS) and (times := read_times(text, start)):
            return times
        return self._quantities(start) if word in _NUMBER_WORDS else ()

    def _from_joined_word(self, start: int, word: str) -> Sequence[Value]:
        text, lower = self._text, word.lower()
        if address := identifiers.read_address(text, start):
            return [address]
        chain = self._new_chain(start)
        if not _DIGIT.search(chain):
            return self._from_word(start, lower) if lower in _FIRST_WORDS and "_" not in chain else ()
        if lower in _DATE_WORDS:
            dates = read_dates(text, start, self._conventions)
            if dates and dates[-1].end >= start + len(chain):
                return dates
        if duration := read_iso_duration(text, start):
            return [duration]
        rest = chain[len(word) :]
        is_price = word in CURRENCY_SIGNS and (rest[:1] != "-" or "." in rest)
        if (is_price or word == "x" or (lower in _PREFIXES and rest[:1] == "-")) and _AMOUNT.fullmatch(rest):
            return ()
        return [identifiers.code(start, chain)]

    def _new_chain(self, start: int) -> str:
        if start < self._chain_end:
            return ""
        chain = identifiers.chain_at(self._text, start)
        self._chain_end = start + len(chain)
        return chain

    def _from_digits(self, start: int) -> Sequence[Value]:
        text = self._text
        if start > self._floor and text[start - 1] == "." and text[max(0, start - 2) : start - 1] in " \n($-":
            return self._quantities(start - 1)
        lone = _LONE_NUMBER.match(text, start)
        if lone and lone.end() - start < 7 and text[start] != "0":
            return self._quantities(start)
        if found := self._dated(start):
            return found
        if contact := identifiers.read_address(text, start) or identifiers.read_phone(
            text, start, self._floor
        ):
            return [contact]
        chain = self._new_chain(start)
        if identifiers.is_numeric_code(chain):
            return [identifiers.code(start, chain)]
        values = read_times(text, start) or self._quantities(start)
        tail = chain[values[-1].end - start :] if values else chain
        if tail and not (values and _ORDINARY_TAIL.fullmatch(tail)):
            return [identifiers.code(start, chain)]
        return values

    def _dated(self, start: int) -> Sequence[Value]:
        text = self._text
        dates = read_dates(text, start, self._conventions)
        if not dates:
            return ()
        end = dates[-1].end
        if text.startswith("T", end) and (time := read_stamp_time(text, end + 1)):
            return [*dates, time]
        following = text[end : end + 1]
        return () if following.isascii() and following.isalpha() else dates
