"""V(x, y) of kings.py, over the pairs of scores in which one side is behind.

A King on the side's own dice leaves the higher score standing, and one on the other's dice the lower. So unless the
side may pick, V goes by just one of the two, and a sum over pairs is a running sum over single scores.
"""

from collections.abc import Iterable
from operator import mul

from .scores import LEADER, Scores, sums_above, sums_below
from .tactics import Roller

BEST = max, min  # of two values, for the leader and for the follower


class Behind:
    """The values of a round while one side is behind. Values are whole numbers, listed by the place of a score."""

    def __init__(self, scores: Scores, side: int, accepted: int, again: dict[int, list[int]], optimal: bool) -> None:
        """`accepted` is the value of accepting the loss. `again` has those of a King, by the side that then rolls."""
        self._scores, self._side, self._accepted, self._optimal = scores, side, accepted, optimal
        self._by_high, self._by_low = again.get(side), again.get(1 - side)
        if optimal:
            self._by_high = self._by_high and self._no_worse(self._by_high, accepted)
            self._by_low = self._by_low and self._no_worse(self._by_low, accepted)

    def _no_worse(self, values: list[int], bound: int) -> list[int]:
        if self._side == LEADER:
            return [value if value > bound else bound for value in values]
        return [value if value < bound else bound for value in values]

    def total(self) -> int:
        """The sum of p q V."""
        scores, side = self._scores, self._side
        total: int
        if self._by_high and self._by_low:
            total = sum(map(mul, scores.ways[1 - side], self.against_each()))
        elif self._by_high:
            total = sum(map(mul, scores.behind_by_high[side], self._by_high))
        elif self._by_low:
            total = sum(map(mul, scores.behind_by_low[side], self._by_low))
        else:
            total = scores.behind[side] * self._accepted
        return total

    def against_each(self) -> Iterable[int]:
        """For each score of the other side, the weighted sum of V over this side's scores that are lower."""
        ways, by_high, by_low = self._scores.ways[self._side], self._by_high, self._by_low
        if by_high and by_low:
            return [sum(map(mul, ways, self._no_worse(by_low[:high], own))) for high, own in enumerate(by_high)]
        if by_low:
            return sums_below(map(mul, ways, by_low))
        return map(mul, self._scores.below[self._side], by_high or [self._accepted] * len(ways))

    def with_each(self) -> Iterable[int]:
        """For each score of this side, the weighted sum of V over the other side's scores that are higher."""
        ways, by_high, by_low = self._scores.ways[1 - self._side], self._by_high, self._by_low
        if by_high and by_low:
            return [
                sum(map(mul, ways[higher:], self._no_worse(by_high[higher:], theirs)))
                for higher, theirs in enumerate(by_low, start=1)
            ]
        if by_high:
            return sums_above(map(mul, ways, by_high))
        return map(mul, self._scores.above[1 - self._side], by_low or [self._accepted] * len(ways))

    def rollers(self) -> tuple[Roller, ...]:
        """Whom the side's King has roll again, as `Spending.behind` lists it."""
        side, by_high, by_low = self._side, self._by_high or [], self._by_low or []
        first = side if by_high else 1 - side
        rollers = [None if self._optimal and value == self._accepted else first for value in by_high or by_low]
        if not (by_high and by_low):
            return tuple(rollers)
        return tuple(
            roller if BEST[side](own, theirs) == own else 1 - side
            for theirs in by_low
            for own, roller in zip(by_high, rollers, strict=True)
        )
