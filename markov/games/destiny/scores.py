"""The scores that two sides can roll in a round, and in how many ways each is behind, level or ahead."""

from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from operator import mul, sub
from typing import Any

from ...limits import tick
from ...model.notation import LikeDice

LEADER, FOLLOWER = 0, 1  # the side with the first option, and the other


def totals(rolled: LikeDice) -> dict[int, int]:
    """In how many ways the dice show each total."""
    if rolled.sides == 1:
        return {rolled.number: 1}
    ways = [1]
    for _ in range(rolled.number):
        tick()
        running = list(accumulate(ways + [0] * (rolled.sides - 1)))
        ways = list(map(sub, running, [0] * rolled.sides + running))
    return dict(enumerate(ways, start=rolled.number))


def sums_below(terms: Iterable[int]) -> list[int]:
    """At each place, the sum of the terms before it."""
    return list(accumulate(terms, initial=0))[:-1]


def sums_above(terms: Iterable[int]) -> list[int]:
    """At each place, the sum of the terms after it."""
    return sums_below(reversed(list(terms)))[::-1]


class Scores:
    """The scores of both sides on one scale of places. Neighbours that only one side can reach share a place."""

    def __init__(self, leader: dict[int, int], follower: dict[int, int]) -> None:
        self.place: dict[int, int] = {}
        self.ways: tuple[list[int], list[int]] = [], []
        reached_by = None
        for score in sorted(leader.keys() | follower.keys()):
            before, reached_by = reached_by, (score in leader, score in follower)
            for ways, own in zip(self.ways, (leader, follower), strict=True):
                if all(reached_by) or reached_by != before:
                    ways.append(0)
                ways[-1] += own.get(score, 0)
            self.place[score] = len(self.ways[0]) - 1
        self.totals = [sum(ways) for ways in self.ways]
        self.below = [sums_below(ways) for ways in self.ways]
        self.above = [sums_above(ways) for ways in self.ways]
        # For each side, the ways in which it is behind, by the place of the higher score and by that of the lower:
        self.behind_by_high = [list(map(mul, self.below[side], self.ways[1 - side])) for side in (LEADER, FOLLOWER)]
        self.behind_by_low = [list(map(mul, self.ways[side], self.above[1 - side])) for side in (LEADER, FOLLOWER)]
        self.level = list(map(mul, *self.ways))
        self.behind = [sum(ways) for ways in self.behind_by_high]
        self.ties, self.decided = sum(self.level), sum(self.behind)
        self.tactics: dict[Any, Any] = {}  # the ways in which rounds with these scores are played

    @cached_property
    def wins_after_roll(self) -> list[tuple[list[int], int]]:
        """For each side that is to roll, with no King in play: by the other's place, the ways in which the leader wins
        this round or, after a tie, the first that is decided; and the number of all ways.
        """
        wins, found = self.behind[FOLLOWER], []
        for side, ahead in (LEADER, self.above[LEADER]), (FOLLOWER, self.below[FOLLOWER]):
            ways = [now * self.decided + tied * wins for now, tied in zip(ahead, self.ways[side], strict=True)]
            found.append((ways, self.totals[side] * self.decided))
        return found
