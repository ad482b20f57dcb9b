"""Estimates from simulation, each with its 95% interval."""

from collections.abc import Collection, Mapping
from fractions import Fraction
from math import log, sqrt
from typing import NamedTuple

_Z = 1.959963984540054  # the normal quantile at 97.5%
_MANY = 500  # degrees of freedom, from which a series gives eight digits of a quantile
_NEVER = 1e-12  # a chance that is taken for none


class Estimate(NamedTuple):
    """A figure from simulation, with its 95% interval."""

    estimate: float
    low: float
    high: float


def estimated_chance(times: int, games: int) -> Estimate:
    """The chance of what happened so many times in so many games, with Wilson's interval."""
    middle = (times + _Z**2 / 2) / (games + _Z**2)
    reach = _Z * sqrt(times * (games - times) / games + _Z**2 / 4) / (games + _Z**2)
    return Estimate(times / games, middle - reach if times else 0.0, middle + reach if times < games else 1.0)


def is_refuted(chance: float, times: int, games: int) -> bool:
    """Whether luck cannot explain so many times in so many games, by Chernoff's bound on the binomial tail."""
    sides = (times, chance), (games - times, 1 - chance)
    surprise = sum(count * log(count / games / max(share, 1e-300)) for count, share in sides if count)
    return surprise > -log(_NEVER)


def estimated_mean(times_seen: Mapping[int, int], most: int) -> Estimate | None:
    """The mean of a count that lies between 0 and `most`. From one game, that whole range is its interval."""
    if mean := unbounded_mean(times_seen.items()):
        return mean._replace(low=max(mean.low, 0.0))
    return next((Estimate(float(value), 0.0, float(most)) for value, times in times_seen.items() if times), None)


def unbounded_mean(times_seen: Collection[tuple[int | Fraction, int]]) -> Estimate | None:
    """The mean of values that were each seen so many times, with Student's interval, which takes two games."""
    games = sum(times for _, times in times_seen)
    if games < 2:
        return None
    total = sum(value * times for value, times in times_seen)
    squares = sum(value * value * times for value, times in times_seen)
    mean, freedom = float(total / games), games - 1
    reach = student_quantile(freedom) * sqrt((games * squares - total**2) / (games**2 * freedom))
    return Estimate(mean, mean - reach, mean + reach)


def student_quantile(freedom: int) -> float:
    """The t that |T| stays within with chance 95%."""
    if freedom >= _MANY:  # Abramowitz and Stegun 26.7.5, which saves loading SciPy
        terms = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
        return _Z + terms[0] / freedom + terms[1] / freedom**2
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))
