"""Counts by category, such as wins, losses and draws, and their binomial tests."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ...engine.lengths.curves import Floats
from ...logs.log import Span
from .p_values import binomial_test, bonferroni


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
        """Every possible category in turn. Of two, either tells the other."""
        possible = np.flatnonzero(self.chances).tolist()
        return bonferroni(list(map(self.test_one, possible if len(possible) > 2 else possible[1:])))


def shares_test(counts: Floats, weights: Floats) -> float:
    """Whether exact counts are in proportion to the weights."""
    return 0.0 if counts[weights == 0].any() else Counts.exact(counts, weights).test_all()
