"""P-values that hold at any number of games: exact, or bounded from above. None is an approximation."""

from collections.abc import Callable, Sequence
from math import exp, log, log1p, sqrt
from typing import NamedTuple, Self

import numpy as np
from scipy.special import betainc, betaincc, gammaincc

from ...engine.bounded.curves import Floats
from ...logs.log import Span

EXACT_UP_TO = 10**9  # games; beyond, the tail of a large count is Chernoff's bound


def binomial_tail(times: int, games: int, chance: float, rest: float) -> float:
    """P(X >= times) for a binomial X. `rest` is 1 - chance, given apart since it may be tiny."""
    if times <= 0 or not rest:
        return float(times <= games)
    if times > games or not chance:
        return 0.0
    if games > EXACT_UP_TO and min(times, games - times) > 1000 and times > games * chance:
        excess = times / games - chance
        return min(exp(-times * log1p(excess / chance) - (games - times) * log1p(-excess / rest)), 1.0)
    others = games - times + 1
    return float(betainc(times, others, chance) if chance < rest else betaincc(others, times, rest))


def binomial_test(times: int, games: int, chance: float, rest: float) -> float:
    """The two-sided binomial test: twice the smaller tail."""
    if times < games * chance:
        times, chance, rest = games - times, rest, chance
    return min(2 * binomial_tail(times, games, chance, rest), 1.0)


def bonferroni(p_values: Sequence[float]) -> float:
    """Bonferroni's bound, which holds however the tests depend on each other."""
    return min(min(p_values) * len(p_values), 1.0) if p_values else 1.0


def fisher(p_values: Sequence[float]) -> float:
    """Fisher's combination of independent tests. Errors add up in it, whichever way each points."""
    if 0 in p_values:
        return 0.0
    return float(gammaincc(len(p_values), -sum(map(log, p_values)))) if p_values else 1.0


def combined(p_values: Sequence[float], weak: Sequence[float] = ()) -> float:
    """Independent tests as one: by Bonferroni's bound for one far out, and by Fisher's method for many a little.

    The `weak` ones, of very few games, would only dilute Fisher's.
    """
    return bonferroni([bonferroni([*p_values, *weak]), fisher(p_values)])


class Counts(NamedTuple):
    """A multinomial sample beside its chances. Each count is a span, since a log may give it rounded."""

    games: int
    spans: Sequence[Span]
    chances: Floats
    is_mixed: bool = False  # whether the games had unequal chances, of which these are the mean

    @classmethod
    def exact(cls, counts: Floats, weights: Floats) -> Self:
        return cls(int(counts.sum()), [Span(n, n) for n in map(int, counts.tolist())], weights / weights.sum())

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        games, categories = sum(part.games for part in parts), zip(*(part.spans for part in parts), strict=True)
        spans = [Span(sum(span.low for span in each), sum(span.high for span in each)) for each in categories]
        return cls(games, spans, np.sum([part.games * part.chances for part in parts], axis=0) / games, len(parts) > 1)

    def binomial(self, category: int) -> float:
        """The p-value of one category against the rest: the greatest that any count in its span would have."""
        chances, (low, high) = self.chances.tolist(), self.spans[category]
        chance = chances.pop(category)
        expected = self.games * chance
        if low <= expected <= high:
            return 1.0
        return binomial_test(high if high < expected else low, self.games, chance, sum(chances))

    def test_one(self, category: int) -> float:
        """By Hoeffding, unequal chances spread a count less than their mean would, but only beyond 1 from its mean."""
        low, high = self.spans[category]
        is_near = self.is_mixed and low - 1 < self.games * self.chances[category] < high + 1
        return 1.0 if is_near else self.binomial(category)

    def test_all(self) -> float:
        """An exact binomial test of each possible category, under Bonferroni's bound. Of two, one tells the other."""
        possible = np.flatnonzero(self.chances).tolist()
        return bonferroni(list(map(self.test_one, possible if len(possible) > 2 else possible[1:])))


def dkw_test(counts: Floats, chances: Floats) -> float:
    """The largest gap between the two cumulative distributions, bounded by Dvoretzky, Kiefer and Wolfowitz."""
    games = float(counts.sum())
    if not games:
        return 1.0
    gap = float(np.abs(np.cumsum(counts) / games - np.cumsum(chances) / chances.sum()).max())
    return min(2 * exp(-2 * games * gap**2), 1.0)


class Scored(NamedTuple):
    """Games with one distribution: by cell, how many fell there, its chance, and the score it gives."""

    counts: Floats
    chances: Floats
    scores: Floats


class ScoreSum:
    """The sum S of independent games' scores, given groups of games: how many, and each cell's chance and score.

    Chernoff's bound is P(S - mean >= x) <= exp(K(t) - t x) for any t > 0, where K(t) = log E exp(t (S - mean)).
    """

    def __init__(self, groups: Sequence[tuple[float, Floats, Floats]]) -> None:
        self._games = np.array([games for games, _, _ in groups], np.float64)
        chances, scores = (np.concatenate([group[i] for group in groups]) for i in (1, 2))
        possible = chances > 0
        self._group = np.repeat(np.arange(len(groups)), [len(each) for _, each, _ in groups])[possible]
        self._firsts = np.flatnonzero(np.diff(self._group, prepend=-1))
        self._chances = chances[possible] / self._sums(chances[possible])[self._group]
        means = self._sums(self._chances * scores[possible])
        self._scores = scores[possible] - means[self._group]
        self.mean = float(self._games @ means)
        self.variance = float(self._games @ self._sums(self._chances * self._scores**2))

    def _sums(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self._firsts)

    def _cumulants(self, sign: float) -> Callable[[float], float]:
        """The cumulant generating function K, of S or of -S."""
        scores = sign * self._scores
        highest = np.maximum.reduceat(scores, self._firsts)

        def cumulant(tilt: float) -> float:
            moments = self._sums(self._chances * np.exp(tilt * (scores - highest[self._group])))
            return float(self._games @ (np.log(moments) + tilt * highest))

        return cumulant

    def _first_tilt(self, excess: float) -> float:
        return min(excess / max(self.variance, 1e-300), 1e3 / max(float(np.abs(self._scores).max()), 1e-6))

    def p_value(self, low: float, high: float) -> float:
        """The two-sided p-value of a sum that is known to lie between these: twice the bound."""
        excess = min(max(self.mean, low), high) - self.mean
        if abs(excess) <= 1e-9 * max(float(self._games.sum()), abs(self.mean)) or excess**2 < self.variance / 4:
            return 1.0
        cumulant = self._cumulants(np.sign(excess))
        least = _least(lambda tilt: cumulant(tilt) - tilt * abs(excess), self._first_tilt(abs(excess)))
        return min(2 * exp(min(least, 0)), 1.0)

    def allowance(self, level: float) -> float:
        """How far from its mean, either way, the sum must be to fail at this level."""
        surprise = log(2 / level)
        tilt = self._first_tilt(sqrt(2 * surprise * self.variance))
        if not tilt:
            return 0.0
        cumulants = map(self._cumulants, (1, -1))
        return max(_least(lambda t, k=k: (k(t) + surprise) / t, tilt) for k in cumulants)  # type: ignore[misc]


def _least(bound: Callable[[float], float], tilt: float) -> float:
    """The least value of a bound over the tilts t, sought from a guess. Any tilt is valid, so near is enough."""
    least, step = bound(tilt), 4.0
    while step > 1.02 and least > -700 and tilt < 1e9:
        nearby, tried = min((bound(each), each) for each in (tilt / step, tilt * step))
        if nearby < least - 1e-3:
            least, tilt = nearby, tried
        else:
            step **= 0.5
    return least


def total_of(groups: Sequence[Scored]) -> ScoreSum:
    """The sum of these games' scores. An impossible game is left out, since it fails a test of its own."""
    return ScoreSum([(float(counts[chances > 0].sum()), chances, scores) for counts, chances, scores in groups])


def total_test(groups: Sequence[Scored]) -> float:
    """Chernoff's bound, from the exact distributions, on the games' total score lying this far from its mean."""
    if not groups:
        return 1.0
    total = sum(float(counts[chances > 0] @ scores[chances > 0]) for counts, chances, scores in groups)
    return total_of(groups).p_value(total, total)
