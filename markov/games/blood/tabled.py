"""The rule book's steps where losses are plain, read from the tables of `Tosses`."""

from itertools import compress

from ...errors import LimitError
from ...model.declared import Holding, ending, leading_counts, versus
from ...model.steps import Chance, Step
from .toss import Thrower, Tosses

_MOST_BITS = 2**38  # in the tables: 32 GiB


class TabledSteps:
    """The steps of one game.

    The tables are made for the throwers' dice when first needed, and again if a state has more.
    """

    def __init__(self, a: Thrower, b: Thrower) -> None:
        self._throwers = a, b
        self._most_a = self._most_b = 0

    def _make_room(self, a: int, b: int) -> None:
        throwers = [
            side if dice <= side.dice else side._replace(dice=dice + dice // 4)
            for side, dice in zip(self._throwers, (a, b), strict=True)
        ]
        self._throwers = throwers[0], throwers[1]
        self._order = 1 if throwers[0].dice >= throwers[1].dice else -1  # puts the side with more dice first
        larger, smaller = throwers[:: self._order]
        if larger.dice**2 * smaller.dice * (larger.bits + smaller.bits) > _MOST_BITS:
            raise LimitError("So many dice fill any memory, a limit that --no-limit cannot lift. Try fewer.")
        self._tosses = Tosses(larger, smaller)
        # By the smaller side's dice, then the larger's:
        self._states = [[(x, y)[:: self._order] for x in range(larger.dice + 1)] for y in range(smaller.dice + 1)]
        self._most_a, self._most_b = throwers[0].dice, throwers[1].dice

    def step(self, state: tuple[int, int]) -> Step:
        a, b = state
        if a <= 0 or b <= 0:
            return ending(a > 0, b > 0)
        if a > self._most_a or b > self._most_b:
            self._make_room(a, b)
        larger, smaller = state[:: self._order]
        weights: dict[tuple[int, ...], int] = {}
        for states, row in zip(self._states[smaller::-1], self._tosses.losses(larger, smaller), strict=False):
            after_each_loss = reversed(states[larger + 1 - len(row) : larger + 1])
            weights.update(compress(zip(after_each_loss, row, strict=True), row))
        return Chance(weights)

    def holdings(self, state: object) -> tuple[Holding, Holding] | None:
        return leading_counts(state)

    def describe(self, state: object) -> str:
        return versus(leading_counts(state), state)
