"""The rules for Chinese, Japanese and Korean, which count in ten thousands and join a number to its unit."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sayso_verifiers.values.languages.rewriting import BLANK, MONTHS, WEEKDAYS, Rule, clock, rule
from sayso_verifiers.values.languages.vocabulary import Vocabulary, any_of
from sayso_verifiers.values.numerals import chinese_number

LANGUAGES = ("zh", "ja", "ko")

_NUMERALS = "〇零一二两兩三四五六七八九十百千万萬亿億"
_SIMPLIFIED = str.maketrans("兩萬億", "两万亿")
_FORMAL = "壱壹弐貳贰参參叁肆伍陸陆柒捌玖拾佰仟"
_EVERYDAY = str.maketrans(_FORMAL, "一一二二二三三三四五六六七八九十百千")
_POWERS = {
    "百": 2,
    "백": 2,
    "千": 3,
    "천": 3,
    "万": 4,
    "萬": 4,
    "만": 4,
    "亿": 8,
    "億": 8,
    "억": 8,
    "兆": 12,
    "조": 12,
}
_MYRIAD = 4
_SCALE = f"[{''.join(_POWERS)}]"
_DIGITS = r"\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?"
_NOT_A_SCALE = r"(?![克米瓦卡]|字节|帕)"
_PART = re.compile(rf"({_DIGITS})?({_SCALE})|({_DIGITS})")
_YEAR, _MONTH, _DAY = "[年년]", "[月월]", "[日号號일]"
_LETTERS = "\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef"


def rules_for(words: Vocabulary) -> Iterator[Rule]:
    yield rule(r"(?<=\d)[，：／](?=\d)", lambda found: chr(ord(found[0]) - 0xFEE0))
    yield rule(rf"(?<![\d{_NUMERALS}]){words.pattern('idioms')}(?![钟鐘半\d])", BLANK)
    # Contracts spell amounts in characters that are hard to alter.
    yield rule(rf"[{_FORMAL}{_NUMERALS}]{{2,20}}(?=[円元圓])", lambda found: found[0].translate(_EVERYDAY))
    yield from _weekdays(words)
    yield from _numbers(words)
    yield from _dates(words)
    yield from _times(words)
    yield from _units(words)
    yield rule(f"[{_LETTERS}]+", BLANK)


def _weekdays(words: Vocabulary) -> Iterator[Rule]:
    days = words.weekdays | words.short_weekdays
    letter = any_of(name for name in days if len(name) == 1)

    def weekday(found: re.Match[str]) -> str:
        return f"{BLANK}{WEEKDAYS[days[found['name']]]}{BLANK}"

    # "每周三次" is three times a week.
    yield rule(rf"(?P<name>{any_of(name for name in days if len(name) > 1)})(?![次天个小])", weekday)
    yield rule(rf"(?<=[(（])(?P<name>{letter})(?=[)）・])", weekday)
    yield rule(rf"(?<![\d{_NUMERALS}])(?P<name>{letter})(?=[~〜～・、](?:{letter}|\|[a-z]+day))", weekday)
    yield rule(rf"(?<=day\|[~〜～・])(?P<name>{letter})", weekday)


def _numbers(words: Vocabulary) -> Iterator[Rule]:
    def spelt(found: re.Match[str]) -> str:
        whole = chinese_number(found["whole"].translate(_SIMPLIFIED))
        part = "".join(str(chinese_number(each)) for each in found.groupdict().get("part") or "")
        return f"{whole}.{part}" if part else str(whole)

    numerals = rf"(?P<whole>[{_NUMERALS}]{{1,20}}){_NOT_A_SCALE}"
    part = r"(?:点(?P<part>[〇零一二三四五六七八九]{1,4})(?![十分刻]))?"
    follows = any_of(
        [*words.units, *words.phrases("counters"), *words.phrases("oclock"), *"月日号分割折成多"]
    )
    yield rule(rf"(?<=百分之){numerals}{part}", spelt)
    yield rule(rf"百分之(?P<share>{_DIGITS})", lambda found: f"{found['share']}%")
    yield rule(rf"第(?:[{_NUMERALS}]+)", BLANK)
    yield rule(rf"(?<![\d{_NUMERALS}])(?<!\d )(?![百千万萬亿億]分){numerals}{part}(?={follows})", spelt)
    yield rule(r"(?<!\d)(?P<whole>[一二两三四五六七八九][百千万][一二三四五六七八九十百千]{1,9})", spelt)
    yield rule(r"(?<!\d)(?P<whole>[〇零一二两三四五六七八九十]{1,5})(?=千[克米瓦])", spelt)
    yield rule(
        rf"(?<![\d.,])(?:{_DIGITS}[多余]?\s?{_SCALE}{{1,3}}{_NOT_A_SCALE}(?: (?=\d+[천백만]))?){{1,5}}"
        rf"(?:{_DIGITS}(?![\d年月日:]))?",
        _scaled,
    )
    yield rule(r"(?<![\d.])(\d)(?:割(?:(\d)分)?|成)", lambda found: f"{found[1]}{found[2] or 0}%")
    # "8折" is a fifth off.
    yield rule(r"(?<![\d.])([1-9])\.?(\d?)折", lambda found: f"{100 - int(found[1] + (found[2] or '0'))}%")


def _scaled(found: re.Match[str]) -> str:
    """ "1億2,000万" with an exponent, which keeps the place of its last digit."""
    total = section = Decimal(0)
    place = power = 0
    for digits, scale, rest in _PART.findall(re.sub("[多余 ]", "", found[0])):
        figure = Decimal((digits or rest or "0").replace(",", ""))
        own = int(figure.as_tuple().exponent)
        if not scale:
            # "3万5" is 35,000.
            place = power - 1 if len(rest) == 1 else own
            section += figure.scaleb(place - own)
            continue
        power = _POWERS[scale]
        place = own + power if digits else place + power
        if power < _MYRIAD:
            section += figure.scaleb(power)
        elif digits or section:
            total, section = total + (section + figure).scaleb(power), Decimal(0)
        else:
            total = total.scaleb(power)
    # "5万円" is how exactly 50,000 is written, so it is no rounder than "50 thousand".
    place = min(place, 3) if power == _MYRIAD else place
    amount = f"{(total + section).scaleb(-place):.0f}e{place}"
    return f" over {amount}" if re.search("[多余]", found[0]) else amount


def _dates(words: Vocabulary) -> Iterator[Rule]:
    eras = words.own.get("eras", {})
    yield rule(
        rf"({any_of(eras)})\s?(\d\d?|元)(?=\s?年)",
        lambda found: str(eras[found[1]] + int(found[2].replace("元", "1"))),
    )

    def date(found: re.Match[str]) -> str | None:
        if not 0 < int(found["month"]) <= 12:
            return None
        month = MONTHS[int(found["month"]) - 1]
        day = "-".join(filter(None, [found["day"], found["last"]]))
        written = " ".join(filter(None, [day, month, found["year"]]))
        return f'{BLANK}"{written}"{BLANK}'

    to = rf"(?:[-–~〜～]|{words.pattern('to')})"
    yield rule(
        rf"(?<!\d)(?:(?P<year>\d{{4}})\s?{_YEAR}\s?)?(?P<month>\d\d?)\s?{_MONTH}"
        rf"(?:\s?(?P<day>\d\d?)\s?(?:{_DAY}|(?={to}))(?:\s?{to}\s?(?P<last>\d\d?)\s?{_DAY})?)?",
        date,
    )
    yield rule(rf"(?<!\d)(?:19|2[01])\d\d\s?(?P<it>{_YEAR})", BLANK)
    yield rule(r"(?<![\d/])([01]?\d)/([0-3]?\d)(?=[(（]|に|まで|から)", lambda found: f"on {found[0]}")


def _times(words: Vocabulary) -> Iterator[Rule]:
    def time(found: re.Match[str]) -> str | None:
        half = "am" if found["am"] else "pm" if found["pm"] else ""
        minute = int(
            found["minute"] or found["plain"] or (30 if found["half"] else 15 if found["quarter"] else 0)
        )
        hour = int(found["hour"])
        # 点 also counts things and scores.
        is_bare = not (half or found["minute"] or found["half"] or found["plain"])
        if is_bare and found["oclock"] == "点" and hour < 6:
            return None
        return clock(hour, minute, "am" if found["pm"] == "中午" and hour == 11 else half)

    yield rule(
        rf"(?:(?:(?P<am>{words.pattern('am')})|(?P<pm>{words.pattern('pm')}))\s?)?(?<![\d:.T])(?P<hour>[0-2]?\d)"
        rf"(?:\s?(?P<oclock>{words.pattern('oclock')})(?![間间간])"
        r"(?:\s?(?P<minute>[0-5]?\d)(?:\s?[分분]|(?<=\d\d)(?!\d))|\s?(?P<half>[半반])|(?P<quarter>一刻)|[钟整])?"
        r"|(?(am)|(?(pm)|(?!))):(?P<plain>[0-5]\d))",
        time,
    )
    yield rule(words.pattern("noon"), f"{BLANK}noon{BLANK}")


def _units(words: Vocabulary) -> Iterator[Rule]:
    units, before, after = words.units, words.by_phrase("before"), words.by_phrase("after")
    yield rule(r"(?<=\d)[个個]半(?=小时|月)", ".5个")
    yield rule(r"(?<![\d間])半(?=个?小时|个月|年|天)", "0.5")
    yield rule(r"小时\d\d?(?P<it>分)(?!钟)", "分钟")

    def unit(found: re.Match[str]) -> str:
        english = units.get(found["unit"].lower()) or BLANK
        return f" {english}{' and a half' * bool(found['half'])}{' or more' * bool(found['more'])}"

    currencies = {word: unit for word, unit in units.items() if unit.isupper() and len(word) > 1}
    yield rule(
        rf"({any_of(word for word in currencies if not word.isascii())})\s?({_DIGITS}(?:e\d+)?)\s?元",
        lambda found: f"{found[2]} {currencies[found[1].lower()]}",
    )
    own = any_of(word for word in units if not word.isascii())
    yield rule(rf"(?<=\d)(?P<more>[多余])?\s?(?P<unit>{own})(?P<half>半)?", unit)
    yield rule(rf"(?<=\d)\s?(?:[~〜～]|{words.pattern('to')})\s?(?=\d)", "-")
    yield rule(rf"{words.pattern('minus')}\s?(?=\d)", " -")
    yield rule(rf"({any_of(before)})\s?(?=\**[¥$€£]?\d)", lambda found: f" {before[found[1]]} ")
    counter = rf"(?:{words.pattern('counters')}|\|)?"
    yield rule(rf"(?<=[\da-z%]){counter}\s?({any_of(after)})", lambda found: f" {after[found[1]]}")
