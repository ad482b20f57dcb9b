"""The rule book's steps, read from the tables of `Tosses`."""

from collections import defaultdict
from itertools import compress
from typing import Any

from ...errors import LimitError
from ...model.game_type import Matchup
from ...model.steps import Chance, Holding, Step, ending
from .settings import BloodRules
from .toss import Tosses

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
