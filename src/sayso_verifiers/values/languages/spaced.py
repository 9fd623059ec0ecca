"""The rules for a language that puts spaces between its words."""

import re
from collections.abc import Iterator

from sayso_verifiers.values.languages.rewriting import BLANK, MONTHS, WEEKDAYS, Rule, clock, rule
from sayso_verifiers.values.languages.vocabulary import Vocabulary, any_of, folded

_START, _END = r"(?<![\w@/])(?<![a-z]\.)", r"(?![\w@])"
_OWN_NUMBER = r"(?<![\w.,:/])"
_AMOUNT_AHEAD = r"(?=\s?\**(?:[A-Z]{0,3}[$€£¥]\s?|(?-i:[A-Z]{3})\s)?-?\d)"
_SCALES = {3: "thousand", 6: "million", 9: "billion", 12: "trillion"}
_FALSE_FRIENDS = "a|an|ten|mon|ton|ha|mi|mo|rand|half|sat|sun|cent|second"
"""Ordinary words elsewhere, which the English reader would take for numbers, units or days."""
_A_YEAR = re.compile(r"\b(?:19|20)\d\d\Z")
_EARLIEST_LIKELY_HOUR = 6
""""2 h 30" is more often a duration, and "18 h 45" a time."""


def rules_for(words: Vocabulary) -> Iterator[Rule]:
    yield from _dates(words)
    hour = any_of(word for word, number in words.numbers.items() if 0 < number <= 12)
    yield rule(
        rf"{_START}{words.pattern('half_before')} (?:(?P<word>{hour})|(?P<digits>1?\d)){_END}",
        lambda found: f"{int(found['digits'] or words.numbers.get(folded(found['word']), 1)) - 1 or 12}:30",
    )
    yield from _number_words(words)
    yield from _times(words)
    yield from _figures(words)
    yield from _bounds(words)
    yield rule(rf"{_START}(?:{_FALSE_FRIENDS}){_END}(?!\.m\b)(?<!and a)(?<!a half)(?<!\d cent)", BLANK)


def _dates(words: Vocabulary) -> Iterator[Rule]:
    months, of = words.short_months | words.months, words.pattern("of")
    name = rf"(?P<name>{any_of(months)}){_END}"

    def month(found: re.Match[str]) -> str:
        return MONTHS[months.get(folded(found["name"]), 1) - 1]

    def day_of_month(found: re.Match[str]) -> str:
        days = [found["day"] or "1", *filter(None, [found["last"]])]
        return f"{'-'.join(days)} {month(found)} {found['year'] or ''}".rstrip()

    def day(group: str) -> str:
        return rf"(?P<{group}>[0-3]?\d)(?:\.?[ºo°]|er|\.)?"

    year = rf"\.?,?\s(?:{of}\s)?(?P<year>[12]\d{{3}})(?![\d-])"
    to = rf"(?:\s{words.pattern('to')}\s|\s?[-–]\s?)"
    days = rf"(?:{day('day')}|{words.pattern('first')})(?:{to}{day('last')})?"
    yield rule(rf"{_OWN_NUMBER}{days}\s?(?:{of}\s)?{name}(?:{year})?", day_of_month)
    yield rule(rf"{_START}{name}{year}", lambda found: f"{month(found)} {found['year']}")
    # In quotes, the reader takes "May" and "March" for months wherever they stand.
    alone = rf"(?<!\d ){_START}(?P<name>{any_of(words.months)}){_END}(?! \d)"
    yield rule(alone, lambda found: f'"{month(found)}"' if _is_a_month(found, words) else None)
    cue = words.pattern("on")
    yield rule(rf"{_START}{cue}\s(?P<it>(?P<day>[0-3]?\d)/(?P<month>[01]?\d))(?![\d/])", _day_and_month)
    if "." in words.locale.date_formats["short"].pattern:
        yield rule(rf"{_START}{cue}\s(?P<it>(?P<day>[0-3]?\d)\.(?P<month>[01]?\d))\.(?!\d)", _day_and_month)
        yield rule(rf"{_OWN_NUMBER}(?P<it>(?P<day>[0-3]\d)\.(?P<month>[01]\d))\.(?!\d)", _day_and_month)
    weekdays = words.short_weekdays | words.weekdays

    def weekday(found: re.Match[str]) -> str:
        return WEEKDAYS[weekdays.get(folded(found["name"]), 0)]

    short, joint = any_of(weekdays), rf"(?:\.?\s?[-–,/]\s?|\.?\s{words.pattern('to')}\s)"
    yield rule(rf"{_START}(?P<it>(?P<name>{short})){joint}(?={short}{_END})", weekday)
    yield rule(rf"(?-i:[a-z]day){joint}(?P<it>(?P<name>{short}))(?![\w-])", weekday)
    yield rule(rf"{_START}(?P<name>{any_of(words.weekdays)})s?{_END}", weekday)


def _day_and_month(found: re.Match[str]) -> str | None:
    month = int(found["month"])
    return f'"{found["day"]} {MONTHS[month - 1]}"' if 0 < month <= 12 else None


def _is_a_month(found: re.Match[str], words: Vocabulary) -> bool:
    """Where months have no capital, "Julio" and "Abril" inside a sentence are people."""
    before = found.string[max(0, found.start() - 3) : found.start()].strip()
    return found[0].islower() or bool(words.own.get("capitalises_nouns")) or not before[-1:].isalpha()


def _number_words(words: Vocabulary) -> Iterator[Rule]:
    numbers, articles = words.numbers, words.phrases("articles")
    part, joining = any_of(numbers), words.pattern("joining")
    parts = re.compile(part, re.IGNORECASE)
    measure = re.compile(rf"\s?(?:{any_of([*words.units, *words.scales])}){_END}", re.IGNORECASE)
    half = words.pattern("and_a_half")

    def in_digits(found: re.Match[str]) -> str | None:
        spelt = [folded(each) for each in parts.findall(found["number"])]
        values = [numbers.get(each, 0) for each in spelt]
        is_measured = measure.match(found.string, found.end())
        after_digits = found.string[max(0, found.start() - 2) : found.start()].strip().isdigit()
        is_a_word = len(spelt) == 1 and (spelt[0] in articles or values[0] in (1, 100, 1000))
        if (is_a_word and not is_measured) or (after_digits and values[0] >= 100):
            return None
        totals = _added(values, is_one_word=found["number"].isalpha())
        return ", ".join(map(str, totals)) + ("½" if found["half"] else "")

    number = rf"{part}(?:[\s-]?(?:{joining}[\s-]?)?{part}){{0,9}}"
    yield rule(rf"{_START}(?P<number>{number})(?P<half>{half})?{_END}(?!-\w)", in_digits)
    yield rule(
        rf"{_START}{words.pattern('half')}(?=\s?{any_of(words.units)}{_END})(?<!y media)(?<!e meia)", "0.5 "
    )


def _added(values: list[int], *, is_one_word: bool) -> list[int]:
    """The numbers that a run of number words makes: one, unless it is a list such as "dos y tres"."""
    totals: list[int] = []
    thousands = group = 0
    for at, value in enumerate(values):
        if value == 1000:
            thousands, group = (group or 1) * 1000, 0
        elif value == 100:
            group = (group or 1) * 100
        else:
            rest = group % 100
            fits = not rest or (rest % 10 == 0 and value < (20 if rest in (60, 80) else 10))
            if at and not (fits or is_one_word):
                totals.append(thousands + group)
                thousands = group = 0
            group += value
    return [*totals, thousands + group]


def _times(words: Vocabulary) -> Iterator[Rule]:
    hours = any_of(["h", "hs", "hrs", *(word for word, unit in words.units.items() if unit == "hours")])
    minutes = any_of(["min", *(word for word, unit in words.units.items() if unit == "minutes")])
    half = rf"(?:\s(?:(?P<am>{words.pattern('am')})|(?P<pm>{words.pattern('pm')})))?"
    at, around = (re.compile(rf"\b{words.pattern(cue)}\s\**\Z", re.IGNORECASE) for cue in ("at", "around"))
    goes_on = re.compile(rf"\s?[-–]\s?\d\d?\s?h|\s{words.pattern('at')}\s\d")
    ends_a_clause = re.compile(
        rf"\**(?:[.,;!?)]|\Z|\s(?:{words.pattern('to')}|{words.pattern('of')})\s)(?!\d)"
    )

    def time(found: re.Match[str]) -> str | None:
        text, (start, end) = found.string, found.span()
        hour, minute = int(found["hour"]), int(found["minute"] or found["later"] or 30 * bool(found["half"]))
        said = "am" if found["am"] else "pm" if found["pm"] else ""
        is_at, is_around = (cue.search(text, max(0, start - 16), start) for cue in (at, around))
        if said or found["oclock"] or found["mark"] == ":":
            return clock(hour, minute, said or ("am" if found["hours"] and hour < 12 else ""))
        if not found["hours"]:
            is_time = is_at and (found["half"] or found["minute"] or ends_a_clause.match(text, end))
            return clock(hour, minute) if is_time and hour < 24 else None
        is_short = len(found["hours"]) == 1
        is_likely = found["later"] or is_around or goes_on.match(text, end) or text[start - 1 : start] in "-–"
        is_padded = found["hour"].startswith("0")
        is_time = is_at or is_padded or (is_short and is_likely and hour >= _EARLIEST_LIKELY_HOUR)
        if is_time and hour < 24 and (is_at or not found["mark"]) and not found["minutes"]:
            return clock(hour, minute, "am" if hour < 12 else "")
        return f"{hour} hours {minute} minutes" if found["later"] else None

    yield rule(
        rf"{_OWN_NUMBER}(?<![+\d]-)(?P<hour>[0-2]?\d)(?:(?P<mark>[:.])(?P<minute>[0-5]\d))?(?![\d:]|[.,]\d)"
        rf"(?:\s?(?:(?P<oclock>{words.pattern('oclock')})|(?P<hours>{hours}))(?![^\W\d])"
        rf"(?:\s?(?P<later>[0-5]\d)(?!\d|[.,/]\d)(?P<minutes>\s?{minutes}{_END})?)?)?"
        rf"(?P<half>\s{words.pattern('and_a_half')})?{half}(?!\w)(?!\s?[ap]\.?m\b)",
        time,
    )
    to = rf"(?:\s?[-–]\s?|\s{words.pattern('to')}\s)"
    # The first of "9 bis 17 Uhr" is an hour too.
    yield rule(
        rf"{_OWN_NUMBER}(?<!-)(?P<it>(?P<hour>[0-2]?\d)(?:\.(?P<minute>[0-5]\d))?){to}\d\d?:\d\d",
        lambda found: clock(int(found["hour"]), int(found["minute"] or 0)),
    )
    for name in ("noon", "midnight"):
        yield rule(rf"{_START}{words.pattern(name)}{_END}", name)


def _figures(words: Vocabulary) -> Iterator[Rule]:
    scales, units = words.scales, words.units
    # A French telephone number is written in pairs.
    yield rule(rf"{_OWN_NUMBER}0\d(?:[ .]\d\d){{4}}(?!\d)", lambda found: _as_a_phone(found[0]))
    yield rule(
        rf"{_OWN_NUMBER}(\d{{1,3}})(?:\.?[ºª]|(?-i:er|re|ère|e|ème)){_END}(?! ?[CF]\b)",
        lambda found: f"{found[1]}th",
    )
    yield rule(r"(?<=\d),[-–—]+(?!\d)", ",00")
    yield rule(rf"{_OWN_NUMBER}\d{{1,4}}(?P<it>-)(?-i:[^\W\d][^\W\dA-Z]{{2,}}+)(?!\d)", " ")
    yield rule(
        rf"(?<=[\d½])\s?(?P<scale>{any_of(scales)}){_END}(?:\.(?=\s?[€$]|\s(?-i:[EDU][uUoS])))?",
        lambda found: f" {_SCALES[scales.get(folded(found['scale']), 3)]}",
    )

    def unit(found: re.Match[str]) -> str:
        english = units.get(folded(found["unit"])) or BLANK
        if english == "years" and _A_YEAR.search(found.string, max(0, found.start() - 5), found.start()):
            return BLANK
        return f" {english} and a half" if found["half"] else f" {english}"

    yield rule(
        rf"(?:(?<=[\d½])\s{{0,2}}|(?:(?<=illion)|(?<=thousand))\s(?:{words.pattern('of')}\s?)?)"
        rf"(?P<unit>{any_of(units)}){_END}(?!['’]\w)(?P<half>\s{words.pattern('and_a_half')}{_END})?"
        r"(?:\.(?= \d+ M))?",
        unit,
    )
    yield rule(r"(?<=\d )[a-z](?=['’]\w)", BLANK)
    yield rule(
        rf"(?:days|hours|years) (?P<it>{words.pattern('joining')}) \d+ (?:hours|minutes|months)", "and"
    )
    yield rule(rf"(?<=[\d%€])\s(?P<it>{words.pattern('to')}){_AMOUNT_AHEAD}", "to")
    yield rule(rf"{_START}{words.pattern('minus')}\s(?=\d+(?:[.,]\d)?\s?(?:°|degrees|celsius))", "-")


def _as_a_phone(written: str) -> str:
    digits = re.sub(r"\D", "", written)
    return f"{digits[:2]} {digits[2:6]} {digits[6:]}"


def _bounds(words: Vocabulary) -> Iterator[Rule]:
    before, after = words.by_phrase("before"), words.by_phrase("after")
    yield rule(
        rf"{_START}{any_of(before)}{_AMOUNT_AHEAD}",
        lambda found: before.get(folded(found[0])),
    )
    yield rule(rf"(?<=\s){any_of(after)}{_END}(?!\s\d)", lambda found: after.get(folded(found[0])))
