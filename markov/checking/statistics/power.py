"""What a pass could hide: the smallest error that a test would reveal four times in five.

That in a chance is a report's `detectable`, which `detect` is held against. That in the mean length, where bugs show
between equal sides, is its `detectable_length`.
"""

from bisect import bisect_left
from math import ceil, sqrt

import numpy as np
from scipy.special import betaincinv, ndtri

from .laws import A
from .p_values import EXACT_UP_TO, Counts, ScoreSum, binomial_tail

_MOST_SHARES = 24  # of alpha: among a log's tests, and then among the results
POWER = 0.8
POWER_QUANTILE = 0.8416  # of the normal distribution


def detectable_result(counts: Counts, level: float, shares_level: bool) -> float:
    """The detectable error in A's chance or, if A cannot win, in that of the most uncertain result.

    With `shares_level`, each of three or more results is tested at its share of the level.
    """
    games, chances = counts.games, counts.chances
    possible = chances[chances > 0]
    chance = chances[A] if chances[A] or len(possible) == 1 else possible[np.abs(possible - 0.5).argmin()]
    share = len(possible) if shares_level and len(possible) > 2 else 1
    return detectable_error(games, min(float(chance), 1.0), level / share)


def detectable_error(games: int, chance: float, level: float) -> float:
    """The error in a chance, up or down, that `binomial_test` would reveal, by its exact power; 1 if none would."""
    if games > EXACT_UP_TO:  # an error shrinks at least as the root of the games grows
        return detectable_error(EXACT_UP_TO, chance, level) * sqrt(EXACT_UP_TO / games)
    errors = {each: _detectable_rise(games, each, level) for each in (chance, 1 - chance)}
    if errors[min(errors)] is None:
        return 1.0
    return max(1 - each if error is None else error for each, error in errors.items())


def _detectable_rise(games: int, chance: float, level: float) -> float | None:
    """By how much the chance must rise for the test to have its power. None if no count is high enough to fail."""

    def fails(times: int) -> bool:
        return 2 * binomial_tail(times, games, chance, 1 - chance) <= level

    critical = bisect_left(range(games + 1), True, lo=int(games * chance) + 1, key=fails)
    return None if critical > games else max(float(betaincinv(critical, games - critical + 1, POWER)) - chance, 0.0)


def games_to_detect(error: float, alpha: float) -> int:
    """Games that are enough to reveal the error, whatever the chance is and however the log is tested."""
    z = -float(ndtri(alpha / _MOST_SHARES / 2)) + POWER_QUANTILE
    return ceil((z / 2 / error) ** 2 + 2 / error)


def detectable_shift(total: ScoreSum, level: float) -> float:
    """The shift in a sum that Chernoff's bound would reveal, if the wrong sum is normal with the right one's spread."""
    return total.allowance(level) + POWER_QUANTILE * sqrt(total.variance)
