"""The weights of every pair of losses in one toss, for every smaller position too.

Call the side with more dice the larger. A table holds the weight of each pair (the larger side's net hits,
the smaller side's), and dice are added to it one at a time: first the larger side's, then the smaller's.
So each position's table is its neighbour's with one more die. A row of the table is packed into one long
integer, where a hit or a block is a shift. Net hits too low or too high to matter are merged early.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any, TypeAlias

from ...errors import LimitError
from ...model.game_type import Matchup
from ...model.steps import Chance, Holding, Step, ending
from ...ratios import mpz, unpack
from .settings import BloodRules, Thrower

LossTable: TypeAlias = list[Any]  # a packed row for each count of the larger side's net hits, from 0 up
Losses: TypeAlias = list[list[int]]  # the weights by the smaller side's loss, then the larger's


class Tosses:
    """Tables of the losses in one toss between two throwers, packed in long whole numbers."""

    def __init__(self, larger: Thrower, smaller: Thrower) -> None:
        self._larger, self._smaller = larger, smaller
        self._slot = larger.bits + smaller.bits + 2
        self._first_slot = (mpz(1) << self._slot) - 1
        # Slot i of a row is for i - smaller.dice net hits: no toss of the smaller side makes up for fewer.
        self._alone: list[LossTable] = [[mpz(1) << self._slot * smaller.dice]]
        for _ in range(larger.dice):
            self._alone.append(self._add_larger_die(self._alone[-1]))
        self._known: dict[int, list[Losses]] = {}

    def _add_larger_die(self, table: LossTable) -> LossTable:
        _, hit, block, nothing = self._larger
        rows = [nothing * row + block * ((row >> self._slot) + (row & self._first_slot)) for row in table]
        rows = [row + hit * below for row, below in zip([*rows, 0], [0, *table], strict=True)]
        enough = 2 * self._smaller.dice  # to take every die, even through as many shields
        return [*rows[:enough], sum(rows[enough:])] if len(rows) > enough else rows

    def _add_smaller_die(self, table: LossTable) -> LossTable:
        _, hit, block, nothing = self._smaller
        slot = self._slot
        rows = [
            nothing * row + hit * (row << slot) + block * above
            for row, above in zip(table, [*table[1:], 0], strict=True)
        ]
        rows[0] += block * table[0]
        return rows

    def losses(self, larger: int, smaller: int) -> Losses:
        known = self._known.get(larger, [])
        if smaller >= len(known):  # play meets the most dice first, so once is usually enough
            known = self._known[larger] = list(self._against(larger, self._smaller.dice if known else smaller))
        return known[smaller]

    def _against(self, larger: int, most: int) -> Iterator[Losses]:
        """With so many dice on the larger side, against 0, 1, 2... on the other."""
        table = self._alone[larger]
        yield [[1]]
        unhurt_bits = self._slot * (self._smaller.dice + 1)
        unhurt = (mpz(1) << unhurt_bits) - 1
        for smaller in range(1, most + 1):
            table = self._add_smaller_die(table)
            rows = []
            for row in _capped(table, smaller):
                # The sum of a number's slots is its remainder by a slot of all ones, as with casting out nines.
                hurt = _capped(unpack(row >> unhurt_bits, self._slot), larger - 1)
                rows.append([(row & unhurt) % self._first_slot, *hurt])
            yield rows


def _capped(weights: list[Any], last: int) -> list[Any]:
    """The weights, with all from that place on merged: a side cannot lose more dice than it has."""
    return weights if len(weights) <= last + 1 else [*weights[:last], sum(weights[last:])]


_MOST_BITS = 2**38  # in the tables: 32 GiB


class TabledSteps:
    """The steps of one game.

    The tables are made for the throwers' dice when first needed, and again if a state has more.
    """

    def __init__(self, sides: Matchup, settings: BloodRules) -> None:
        self._sides, self._throwers = sides, settings.throwers(*sides)
        self._cap, self._in_turn = settings.cap, settings.turns == "alternate"
        self._most_a = self._most_b = 0

    def start(self) -> tuple[int, ...]:
        return self.state_of(*self._sides)

    def state_of(self, a: int, b: int) -> tuple[int, ...]:
        return (a, b, 0) if self._in_turn else (a, b)

    def _make_room(self, a: int, b: int) -> None:
        self._throwers = throwers = [
            side if dice <= side.dice else side._replace(dice=dice + dice // 4)
            for side, dice in zip(self._throwers, (a, b), strict=True)
        ]
        self._order = 1 if throwers[0].dice >= throwers[1].dice else -1  # puts the side with more dice first
        larger, smaller = throwers[:: self._order]
        if larger.dice**2 * smaller.dice * (larger.bits + smaller.bits) > _MOST_BITS:
            raise LimitError("So many dice fill any memory, a limit that --no-limit cannot lift. Try fewer.")
        self._tosses = Tosses(larger, smaller)
        # By the smaller side's dice, then the larger's:
        self._states = [[(x, y)[:: self._order] for x in range(larger.dice + 1)] for y in range(smaller.dice + 1)]
        self._most_a, self._most_b = throwers[0].dice, throwers[1].dice

    def step(self, state: tuple[int, ...]) -> Step:
        a, b, *turn = state
        if a <= 0 or b <= 0:
            return ending(a > 0, b > 0)
        if a > self._most_a or b > self._most_b:
            self._make_room(a, b)
        larger, smaller = (a, b)[:: self._order]
        weights: dict[tuple[int, ...], int] = {}
        for states, row in zip(self._states[smaller::-1], self._tosses.losses(larger, smaller), strict=False):
            after_each_loss = reversed(states[larger + 1 - len(row) : larger + 1])
            weights.update(compress(zip(after_each_loss, row, strict=True), row))
        return Chance(self._by_house_rules(a, b, turn, weights) if self._cap or self._in_turn else weights)

    def _by_house_rules(self, a: int, b: int, turn: list[int], weights: dict[Any, int]) -> dict[Any, int]:
        """Where a toss leads with a cap on the losses, or with only one side's hits counting."""
        cap, found = self._cap or a + b, defaultdict[Any, int](int)
        for (left_a, left_b), weight in weights.items():
            left_a, left_b = max(left_a, a - cap), max(left_b, b - cap)
            found[(left_a, left_b) if not self._in_turn else (left_a, b, 0) if turn[0] else (a, left_b, 1)] += weight
        return found

    def holdings(self, state: Any) -> tuple[Holding, Holding] | None:
        """A subclass of the game may have states of its own."""
        if not (isinstance(state, tuple) and len(state) >= 2 and all(isinstance(n, int) for n in state[:2])):
            return None
        return Holding(str(state[0]), state[0]), Holding(str(state[1]), state[1])

    def describe(self, state: Any) -> str:
        if not self.holdings(state):
            return str(state)
        return f"{state[0]} v {state[1]}" + (f", {'AB'[state[2]]} attacks" if self._in_turn else "")
