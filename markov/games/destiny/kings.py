"""One round with its Kings, solved exactly. Every value is the leader's chance to win the battle.

Let the leader score x, in p(x) ways, and the follower y, in q(y) ways. The leader maximises and the follower
minimises. `lose` and `win` are the values once the leader, or the follower, has accepted the loss. A King that has
the leader roll again leads to a value that depends on y alone, and one that has the follower roll to a value that
depends on x alone. Both come from the round with one King fewer, which is solved first. So a pair of scores is worth

    V(x, y) = max(lose, own(y), theirs(x))      where x < y, over the moves that the leader has,
    V(x, y) = min(win, own(x), theirs(y))       where x > y, over those of the follower,
    V(x, x) = max(K(x), min(v, k(x)))           where K and k are the best that the leader's and the follower's
                                                King give there, or 0 and 1 for a side that would spend none.

If nobody spends a King on level scores the round starts again, so its value v is the fixed point of

    v = (sum of p(x) q(y) V(x, y) over all x and y) / (sum of p(x) q(y)).

The right side is piecewise linear in v, with a bend at each K(x) and k(x), and its slope is at most the chance of a
tie. Where that is below 1 there is one fixed point, found by passing the bends in rising order.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import add, eq, itemgetter, mul, neg
from typing import NamedTuple

from ...ratios import Ratio, lcm, mpq
from .behind import BEST, Behind
from .scores import FOLLOWER, LEADER, Scores
from .tactics import Roller, Spending, Tactics


class King(NamedTuple):
    """A side's King."""

    then: Round | PlainRound  # as it goes on once the King is spent
    rollers: tuple[int, ...]  # the sides that it may have roll again, the preferred one first
    optimal: bool


class PlainRound:
    """A round with no King left, in which every value is `lose` and `win` in some proportion."""

    def __init__(self, scores: Scores, lose: Ratio, win: Ratio) -> None:
        self.scores, self._lose, self._win = scores, lose, win

    def after_roll(self, side: int) -> tuple[list[int], int]:
        """By the other side's place, the value when this side is about to roll; and the unit of those values."""
        wins, total = self.scores.wins_after_roll[side]
        if not total:  # every round is level
            return [1], 2
        unit = lcm(self._lose.denominator, self._win.denominator)
        lose, win = (end.numerator * unit // end.denominator for end in (self._lose, self._win))
        base, gain = lose * total, win - lose
        return [base + gain * ways for ways in wins], unit * total

    @property
    def tactics(self) -> Tactics:
        return Tactics.of(self.scores, None, None)


class Round:
    """The solution of one round in which a King may be spent.

    Values are whole numbers over `unit`, listed by the place of a score.
    """

    def __init__(self, scores: Scores, lose: Ratio, win: Ratio, kings: Sequence[King | None]) -> None:
        self.scores, self._kings = scores, kings
        rerolls = [
            (side, king.optimal, roller, *king.then.after_roll(roller))
            for side, king in enumerate(kings)
            if king
            for roller in king.rollers
        ]
        self.unit = unit = lcm(lose.denominator, win.denominator, *[reroll[-1] for reroll in rerolls])
        self._again: tuple[dict[int, list[int]], ...] = {}, {}  # for each side, its King's values by who rolls
        self._level: list[list[int]] = [[], []]  # K and k
        for side, optimal, roller, values, their_unit in rerolls:
            scale = unit // their_unit
            values = self._again[side][roller] = [value * scale for value in values]
            if optimal:
                self._level[side] = list(map(BEST[side], values, self._level[side])) or values
        self._behind = [
            Behind(scores, side, end.numerator * unit // end.denominator, self._again[side], bool(self._level[side]))
            for side, end in ((LEADER, lose), (FOLLOWER, win))
        ]
        self._numerator, self._divisor = self._fixed_point()
        self.value = mpq(self._numerator, self._divisor * unit)
        self._after_roll: dict[int, tuple[list[int], int]] = {}

    def _fixed_point(self) -> tuple[int, int]:
        """v, in units, as a numerator and a divisor. The search starts from below every bend."""
        scores, (least, most) = self.scores, self._level
        if not scores.decided:
            return self.unit, 2
        known, divisor = self._behind[LEADER].total() + self._behind[FOLLOWER].total(), scores.decided
        bends: list[tuple[int, int]] = []
        if least:
            known += sum(map(mul, scores.level, least))
            divisor += scores.ties
            bends += zip(least, scores.level, strict=True)
        if most:
            bends += zip(map(max, least, most) if least else most, map(neg, scores.level), strict=True)
        for bound, ways in sorted(bends, key=itemgetter(0)):
            if known <= bound * divisor:
                break
            known, divisor = known - ways * bound, divisor - ways
        return known, divisor

    def after_roll(self, side: int) -> tuple[list[int], int]:
        if side not in self._after_roll:
            divisor, ways, (least, most) = self._divisor, self.scores.ways[side], self._level
            level = [self._numerator] * len(ways)
            if most:
                level = [min(anew, bound * divisor) for anew, bound in zip(level, most, strict=True)]
            if least:
                level = [max(anew, bound * divisor) for anew, bound in zip(level, least, strict=True)]
            unequal = map(add, self._behind[side].against_each(), self._behind[1 - side].with_each())
            values = [each * divisor + tied for each, tied in zip(unequal, map(mul, ways, level), strict=True)]
            self._after_roll[side] = values, self.unit * divisor * self.scores.totals[side]
        return self._after_roll[side]

    def value_of_king(self, side: int, roller: int, place: int) -> Ratio:
        """The value when this side's King has the roller roll again, against the score at this place."""
        return mpq(self._again[side][roller][place], self.unit)

    @cached_property
    def tactics(self) -> Tactics:
        """When the Kings are spent. Among equal moves a side spends nothing, or else rolls its own dice."""
        leader, follower = (
            king and Spending(king.then.tactics, king.rollers, self._behind[side].rollers(), self._when_level(side))
            for side, king in enumerate(self._kings)
        )
        return Tactics.of(self.scores, leader, follower)

    def _when_level(self, side: int) -> tuple[Roller, ...]:
        """The follower is asked once the leader has declined."""
        least, most = self._level
        if not self._level[side]:
            return (None,) * len(self.scores.level)
        # The values of Kings are whole numbers, so v may be rounded for comparing them with it.
        if side == FOLLOWER:
            anew = -(-self._numerator // self._divisor)
            spends = [value < anew for value in most]
        else:
            anew = self._numerator // self._divisor
            spends = [value > anew or value > answer for value, answer in zip(least, most or least, strict=True)]
        preferred, values = next(iter(self._again[side].items()))
        rollers = [preferred if is_best else 1 - preferred for is_best in map(eq, values, self._level[side])]
        return tuple([roller if spent else None for roller, spent in zip(rollers, spends, strict=True)])
