"""The rule book's steps on compact states, with the roll of two dice taken as a whole.

A position is one number. It has a digit for each kind of die, for how many A holds; and above those another for
how many have left the game. B holds the rest. Where a pick is open, a state is the position with the picks so far.
"""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

from ...model.game_type import Matchup
from ...model.steps import BOTH, Chance, Choice, Holding, Step, ending
from .hands import Die, Hand, dice_in, hand_of, pooled, roll_weights, show_hand
from .settings import WarRules


class Picked(NamedTuple):
    """A position, and the die that each side has picked, if it has."""

    position: int
    a: Die | None
    b: Die | None


class Positions:
    """The steps of one game, with each position held as a whole number."""

    def __init__(
        self, sides: Matchup, settings: WarRules, weights: Callable[[Die, Die], tuple[int, int, int]] = roll_weights
    ) -> None:
        self._sides, self._pool, self._settings, self._roll_weights = sides, pooled(*sides), settings, weights
        self._worth: dict[Die, int] = {}  # what one die in A's hand adds to a position
        self._gone = 1  # how many times that it adds when it has left the game
        for die, number in self._pool:
            self._worth[die] = self._gone
            self._gone *= number + 1
        self._rolls: dict[tuple[Die, Die], tuple[list[tuple[int, int]], int]] = {}

    def _digits(self, hand: Hand) -> int:
        return sum(self._worth[die] * number for die, number in hand)

    def start(self) -> int:
        return self.state_of(*self._sides)

    def state_of(self, a: Hand, b: Hand) -> int:
        held = self._digits(a)
        return held + self._gone * (self._gone - 1 - held - self._digits(b))

    def _held(self, position: int) -> tuple[dict[Die, int], dict[Die, int]]:
        a, b = {}, {}
        gone, position = divmod(position, self._gone)
        for die, number in self._pool:
            position, held = divmod(position, number + 1)
            if held:
                a[die] = held
            if gone:
                gone, left = divmod(gone, number + 1)
                number -= left
            if held < number:
                b[die] = number - held
        return a, b

    def step(self, state: int | Picked) -> Step:
        if not isinstance(state, int):
            position, a, b = state
            return self._roll(state, position, a, b) if a and b else self._pick(state, position, a, b)
        if not 0 < state < self._gone - 1:
            gone, held = divmod(state, self._gone)
            if not 0 < held < self._gone - 1 - gone:
                return ending(held, self._gone - 1 - gone - held)
        if len(self._pool) == 1:
            return self._roll(state, state, self._pool[0][0], self._pool[0][0])
        return self._pick(state, state, None, None)

    def _pick(self, state: int | Picked, position: int, a: Die | None, b: Die | None) -> Step:
        held_a, held_b = self._held(position)
        pick_a, pick_b = self._settings.pick
        from_a = {a: 1} if a else _candidates(held_a, pick_a)
        from_b = {b: 1} if b else _candidates(held_b, pick_b)
        if len(from_a) == len(from_b) == 1:
            return self._roll(state, position, *from_a, *from_b)
        if pick_a == pick_b == "optimal" and len(from_a) > 1 and len(from_b) > 1:
            picks = product(reversed(from_a), reversed(from_b))
            return Choice(BOTH, {(f"d{a}", f"d{b}"): Picked(position, a, b) for a, b in picks})
        if pick_a == "optimal" and len(from_a) > 1:
            return Choice("a", {f"d{die}": Picked(position, die, None) for die in reversed(from_a)})
        if pick_b == "optimal" and len(from_b) > 1:
            return Choice("b", {f"d{die}": Picked(position, None, die) for die in reversed(from_b)})
        pairs = {Picked(position, a, b): m * n for a, m in from_a.items() for b, n in from_b.items()}
        return Chance(pairs, rounds=0)

    def _roll(self, state: int | Picked, position: int, a: Die, b: Die) -> Chance:
        changes, rounds = self._rolls.get((a, b)) or self._rolls.setdefault((a, b), self._changes(a, b))
        weights = {}
        for change, weight in changes:
            weights[position + change if change else state] = weight
        return Chance(weights, rounds)

    def _changes(self, a: Die, b: Die) -> tuple[list[tuple[int, int]], int]:
        """What a roll of these two dice may add to the position, with the weights; and the rounds it takes."""
        settings, (wins, ties, losses) = self._settings, self._roll_weights(a, b)
        if settings.ties == "free":
            if not wins + losses:
                return [(0, 1)], 0
            ties = 0
        a_leaves, b_leaves = (self._gone - 1) * self._worth[a], self._gone * self._worth[b]
        win, loss = (self._worth[b], -self._worth[a]) if settings.beaten == "captured" else (b_leaves, a_leaves)
        tie = a_leaves + b_leaves if settings.ties == "lost" else 0
        return [(change, weight) for change, weight in ((win, wins), (tie, ties), (loss, losses)) if weight], 1

    def holdings(self, state: int | Picked) -> tuple[Holding, Holding]:
        a, b = map(hand_of, self._held(state if isinstance(state, int) else state.position))
        return Holding(show_hand(a), dice_in(a)), Holding(show_hand(b), dice_in(b))

    def describe(self, state: int | Picked) -> str:
        picks = [] if isinstance(state, int) else zip("AB", state[1:], strict=True)
        hands = " v ".join(side.shown for side in self.holdings(state))
        return hands + "".join(f", {side} rolls d{die}" for side, die in picks if die)


def _candidates(held: dict[Die, int], pick: str) -> dict[Die, int]:
    """The kinds that a side may roll, each with how many it holds. They are held from the smallest up."""
    if pick == "largest":
        return {next(reversed(held)): 1}
    return {next(iter(held)): 1} if pick == "smallest" else held
