"""When Kings are spent in a round, and how the round then ends. Many rounds are played alike, and share this work."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from math import lcm
from operator import add, mul
from typing import NamedTuple, TypeAlias

from .scores import FOLLOWER, LEADER, Scores, sums_above, sums_below

Roller: TypeAlias = int | None  # the side that a King has roll again, if one is spent
Result: TypeAlias = tuple[int, int, int | None]  # the Kings that each side spent, and who lost the round
Rerolls: TypeAlias = dict[tuple[int, int], list[int]]  # by spender and roller, the weights of the score that stands


class Spending(NamedTuple):
    """How a side uses its next King."""

    then: Tactics
    rollers: tuple[int, ...]
    behind: tuple[Roller, ...]  # by the score that would stand; with two rollers, by its own score and then the other's
    level: tuple[Roller, ...]


class Tactics:
    """How a round goes, given when each side spends its King."""

    def __init__(self, scores: Scores, spending: tuple[Spending | None, Spending | None]) -> None:
        self._scores, self._spending = scores, spending

    @staticmethod
    def of(scores: Scores, leader: Spending | None, follower: Spending | None) -> Tactics:
        """The one object for these tactics."""
        found: Tactics | None = scores.tactics.get((leader, follower))
        if found is None:
            found = scores.tactics[leader, follower] = Tactics(scores, (leader, follower))
        return found

    def roller(self, side: int, own: int, other: int) -> Roller:
        """What a side that is not ahead does, with the scores at these places."""
        spending = self._spending[side]
        if spending is None:
            return None
        if own == other:
            return spending.level[own]
        if len(spending.rollers) == 2:
            return spending.behind[own * len(spending.level) + other]
        return spending.behind[other if spending.rollers == (side,) else own]

    @cached_property
    def results(self) -> dict[Result, int]:
        """The weight of each way in which the round ends. It is followed one King at a time."""
        scores = self._scores
        common = lcm(*scores.totals)
        results: dict[Result, int] = defaultdict(int)
        # By the Kings spent and who is about to roll, the weights of the score that stands:
        waiting = {(self, 0, 0, LEADER): scores.ways[FOLLOWER]}
        while waiting:
            results = defaultdict(int, {result: weight * common for result, weight in results.items()})
            rolling, waiting = waiting, {}
            for (tactics, by_leader, by_follower, side), standing in rolling.items():
                rolled = [ways * (common // scores.totals[side]) for ways in scores.ways[side]]
                ended, rerolls = tactics._compare((standing, rolled) if side else (rolled, standing))
                for loser, weight in ended.items():
                    results[by_leader, by_follower, loser] += weight
                for (spender, roller), weights in rerolls.items():
                    spending = tactics._spending[spender]
                    if spending and any(weights):
                        key = (
                            spending.then,
                            by_leader + (spender == LEADER),
                            by_follower + (spender == FOLLOWER),
                            roller,
                        )
                        waiting[key] = list(map(add, waiting[key], weights)) if key in waiting else weights
        return {result: weight for result, weight in results.items() if weight}

    def _compare(self, weights: tuple[list[int], list[int]]) -> tuple[dict[int | None, int], Rerolls]:
        """From the weights of two independent scores, those of each loser and of each further roll."""
        places = range(len(weights[LEADER]))
        ended: dict[int | None, int] = defaultdict(int)
        rerolls: Rerolls = defaultdict(lambda: [0] * len(places))

        def settle(side: int, roller: Roller, standing: int, weight: int) -> None:
            if roller is None:
                ended[side] += weight
            else:
                rerolls[side, roller][standing] += weight

        for side, spending in enumerate(self._spending):
            own, other = weights[side], weights[1 - side]
            if spending is None:
                ended[side] += sum(map(mul, other, sums_below(own)))
            elif len(spending.rollers) == 2:
                for high in places:
                    for low in range(high):
                        roller = self.roller(side, low, high)
                        settle(side, roller, high if roller == side else low, own[low] * other[high])
            else:
                rolls_own = spending.rollers == (side,)
                behind = map(mul, other, sums_below(own)) if rolls_own else map(mul, own, sums_above(other))
                for place, weight in enumerate(behind):
                    settle(side, spending.behind[place], place, weight)
        for place, weight in enumerate(map(mul, *weights)):
            for side, spending in enumerate(self._spending):
                if spending and spending.level[place] is not None:
                    settle(side, spending.level[place], place, weight)
                    break
            else:
                ended[None] += weight
        return ended, rerolls
