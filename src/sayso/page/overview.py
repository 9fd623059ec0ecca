"""Counts of reports, arranged for the overview's charts and tables."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import NamedTuple, get_args

from sayso.gate import Verdict

VERDICTS: tuple[str, ...] = get_args(Verdict)
_FEWEST_BARS, _MOST_BARS = 14, 45
_MOST_GROUPS = 20


class Segment(NamedTuple):
    """One verdict's part of a bar. `top` and `height` are percentages of the chart."""

    verdict: str
    reports: int
    top: float
    height: float


class Bar(NamedTuple):
    first_day: date
    last_day: date
    segments: list[Segment]


@dataclass
class Series:
    """Some reports, by the first day of their bar and their verdict."""

    periods: Sequence[tuple[date, date]]
    counts: Counter[tuple[date, str]] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)

    def add(self, first_day: date, verdict: str, reports: int) -> None:
        self.counts[first_day, verdict] += reports
        self.verdicts[verdict] += reports

    @property
    def total(self) -> int:
        return self.verdicts.total()

    @property
    def tallest(self) -> int:
        return max(sum(self.counts[first, each] for each in VERDICTS) for first, _ in self.periods)

    def bars(self) -> Iterable[Bar]:
        """The worst verdict lies on the axis, where its heights can be compared."""
        unit = 100 / self.tallest
        for first, last in self.periods:
            segments, top = [], 100.0
            for verdict in reversed(VERDICTS):
                if reports := self.counts[first, verdict]:
                    top -= reports * unit
                    segments.append(Segment(verdict, reports, round(top, 2), round(reports * unit, 2)))
            yield Bar(first, last, segments)


@dataclass
class Agreement:
    """Labelled answers, by what people said and by verdict."""

    counts: Counter[tuple[str, str]] = field(default_factory=Counter)

    @property
    def total(self) -> int:
        return self.counts.total()

    @property
    def agreeing(self) -> int:
        return sum(
            n for (label, verdict), n in self.counts.items() if (label == "supported") == (verdict == "PASS")
        )

    def labelled(self, label: str) -> int:
        return sum(self.counts[label, verdict] for verdict in VERDICTS)


class OverviewPage:
    """Its strings are users' text, unescaped."""

    def __init__(
        self, days: Sequence[tuple[date, str, str, str, int]], labels: Sequence[tuple[bool, str, str, int]]
    ) -> None:
        periods = _periods([day for day, *_ in days])
        self.days_a_bar = (periods[0][1] - periods[0][0]).days + 1 if periods else 1
        self.everything = Series(periods)
        groups: dict[tuple[str, str], Series] = defaultdict(lambda: Series(periods))
        last_seen: dict[tuple[str, str], date] = {}
        for day, agent, version, verdict, reports in sorted(days):
            first, _ = periods[(day - periods[0][0]).days // self.days_a_bar]
            self.everything.add(first, verdict, reports)
            groups[agent, version].add(first, verdict, reports)
            last_seen[agent, version] = day
        latest = sorted(groups, key=lambda name: (last_seen[name], groups[name].total), reverse=True)
        self.groups = {name: groups[name] for name in sorted(latest[:_MOST_GROUPS])}
        self.groups_left_out = len(groups) - len(self.groups)

        self.sample, self.labelled = Agreement(), Agreement()
        for is_sampled, label, verdict, reports in labels:
            self.labelled.counts[label, verdict] += reports
            self.sample.counts[label, verdict] += reports * is_sampled


def _periods(days: Sequence[date]) -> list[tuple[date, date]]:
    """Days or, over a long time, whole weeks, the last of which ends on the last day that has a report."""
    if not days:
        return []
    span = max((max(days) - min(days)).days + 1, _FEWEST_BARS)
    length = 1 if span <= _MOST_BARS else 7 * -(-span // (7 * _MOST_BARS))
    ends = (max(days) - timedelta(back) for back in reversed(range(0, span, length)))
    return [(end - timedelta(length - 1), end) for end in ends]
