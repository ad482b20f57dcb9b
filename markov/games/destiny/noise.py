"""How far a campaign's percentiles and its players' wins can be trusted. Both rest on the binomial distribution."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import accumulate

from ...estimates import Estimate


def estimated_percentile(times_seen: Mapping[int, int], percent: int) -> Estimate | None:
    """A percentile, with an interval between two order statistics that holds for any distribution, if games suffice.

    Of n values, the number at or below the true percentile is at least binomial, and the number below it at most.
    """
    games = sum(times_seen.values())
    ranks, at_most = range(games + 1), partial(_at_most, games=games, chance=percent / 100)
    low, high = bisect_right(ranks, 0.025, key=at_most), bisect_left(ranks, 0.975, key=at_most) + 1
    if low < 1 or high > games:
        return None
    values = sorted(times_seen)
    reached = list(accumulate(times_seen[value] for value in values))
    middle = -(-games * percent // 100)
    return Estimate(*(float(values[bisect_left(reached, rank)]) for rank in (middle, low, high)))


def evenness(counts: Sequence[int]) -> float:
    """The p-value of equal chances: an exact two-sided binomial test of each count, with Bonferroni's correction."""
    total, chance = sum(counts), 1 / len(counts)
    tail = min(_at_most(min(counts), total, chance), _at_most(total - max(counts), total, 1 - chance))
    tests = 1 if len(counts) == 2 else len(counts)  # either of two counts tells the other
    return min(1.0, 2 * tests * tail)


def _at_most(times: int, games: int, chance: float) -> float:
    """The binomial distribution function."""
    from scipy.special import betaincc

    return float(betaincc(times + 1, games - times, chance)) if times < games else 1.0
