"""A step as a chain keeps it, with a number for each next state."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeAlias

from .inner import Points
from .steps import Chance, Choice, ChoiceInTurn

_MOST_WAYS_IN = 300_000


class Decision(NamedTuple):
    side: Any
    moves: tuple[Any, ...]  # their names
    in_turn: bool


# The targets, their weights, the rounds that pass, the score, and the decision if it is one.
NumberedStep: TypeAlias = tuple[Sequence[int], Sequence[int], int, Points, Decision | None]


class Numbering(dict[Hashable, int]):
    """Gives each state the next number when it is first looked up."""

    def __init__(self) -> None:
        self.states: list[Any] = []
        self.number: Callable[[Any], int] = self.__getitem__

    def __missing__(self, state: Hashable) -> int:
        number = self[state] = len(self.states)
        self.states.append(state)
        return number

    def add_a_way_in(self, place: Hashable, number: int) -> None:
        """Remember, while there is room, that something which is no state itself leads straight to one."""
        if len(self) < len(self.states) + _MOST_WAYS_IN:
            self[place] = number

    def named(self, step: NumberedStep) -> Chance | Choice:
        """The step with states in place of their numbers."""
        numbers, weights, rounds, score, decision = step
        targets = map(self.states.__getitem__, numbers)
        if decision is None:
            return Chance(dict(zip(targets, weights, strict=True)), rounds, score)
        kind = ChoiceInTurn if decision.in_turn else Choice
        return kind(decision.side, dict(zip(decision.moves, targets, strict=True)))
