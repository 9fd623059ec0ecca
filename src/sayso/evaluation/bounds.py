"""Exact binomial bounds."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import bdtr, betaincinv

CONFIDENCE = 0.95


def misses_allowed(faulty: int, catch: float) -> int | None:
    """The most of `faulty` answers that may be missed while `catch` still holds. None if they are too few."""
    chances = bdtr(np.arange(faulty), faulty, 1 - catch)
    allowed = int(np.count_nonzero(chances <= 1 - CONFIDENCE)) - 1
    return allowed if allowed >= 0 else None


def faulty_needed(catch: float) -> int:
    """The fewest faulty answers that can show `catch`, and then only if every one is caught."""
    return math.ceil(math.log(1 - CONFIDENCE) / math.log(catch))


def least_share(hits: int, total: int) -> float:
    """The one-sided Clopper-Pearson lower bound on the share of hits."""
    return float(betaincinv(hits, total - hits + 1, 1 - CONFIDENCE)) if hits else 0.0


def most_lenient_threshold(levels: Sequence[float], catch: float) -> float | None:
    """Given each faulty answer's lowest score, the least threshold that catches enough, if one does.

    A stricter threshold never catches fewer, so choosing among all of them costs no confidence.
    """
    allowed = misses_allowed(len(levels), catch)
    if allowed is None or (last_caught := sorted(levels)[-1 - allowed]) >= 1:
        return None
    return math.nextafter(last_caught, 1)


def is_clear_lead(wins: int, losses: int) -> bool:
    """Whether a fair coin would hardly ever give as many wins: the one-sided sign test."""
    return least_share(wins, wins + losses) > 0.5
