"""Steps as a chain keeps them, with a number for each state."""

from array import array
from collections.abc import Callable, Hashable, MutableSequence, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from .inner import Points
from .steps import Chance, Choice, ChoiceInTurn

_MOST_WAYS_IN = 300_000


class Decision(NamedTuple):
    side: Any
    moves: tuple[Any, ...]  # their names
    in_turn: bool


# The targets, of which two may be the same; their weights; the rounds that pass; the score; and any `Decision`.
NumberedStep: TypeAlias = tuple[list[int], Sequence[int], int, Points, tuple[Any, tuple[Any, ...], bool] | None]


def added_up(targets: Sequence[Any], weights: Sequence[int]) -> dict[Any, int]:
    found = dict.fromkeys(targets, 0)
    for target, weight in zip(targets, weights, strict=True):
        found[target] += weight
    return found


@dataclass(kw_only=True)
class Rows:
    """Steps that lie end to end in flat lists, as the rows of a compressed sparse matrix do.

    State i leads to `targets[offsets[i] : offsets[i + 1]]`, with those `weights`. An open decision is in `choosers`,
    and its targets are its moves.
    """

    offsets: "array[int]" = field(default_factory=lambda: array("q", [0]))
    targets: "array[int]" = field(default_factory=lambda: array("i"))
    weights: MutableSequence[int] = field(default_factory=list)
    rounds: list[int] = field(default_factory=list)
    scores: dict[int, int | Fraction] = field(default_factory=dict)  # what each visit to a state adds
    choosers: dict[int, Any] = field(default_factory=dict)
    move_names: dict[int, tuple[Hashable, ...]] = field(default_factory=dict)
    in_turn: set[int] = field(default_factory=set)  # the decisions that are said to be made in turn

    def add(self, step: NumberedStep) -> None:
        targets, weights, rounds, score, decision = step
        here = len(self.rounds)
        if decision:
            self.choosers[here], self.move_names[here], is_in_turn = decision
            if is_in_turn:
                self.in_turn.add(here)
        elif len(set(targets)) < len(targets):
            merged = added_up(targets, weights)
            targets, weights = list(merged), list(merged.values())
        if score is not None:
            self.scores[here] = score
        self.targets.fromlist(targets)
        self.weights += weights
        self.rounds.append(rounds)
        self.offsets.append(len(self.targets))

    def add_a_copy(self, steps: "Steps", numbers: Sequence[int]) -> None:
        """Add some steps, with these numbers for their states. That is quickest if no two are the same."""
        renumbered, rows = numbers.__getitem__, steps.rows
        if len(set(numbers)) < len(numbers):
            for step in steps.each:
                self.add((list(map(renumbered, step[0])), *step[1:]))
            return
        self.offsets.extend(map(len(self.targets).__add__, rows.offsets[1:]))
        self.targets.fromlist(list(map(renumbered, rows.targets)))
        self.weights += rows.weights
        self.rounds += rows.rounds
        self.scores.update(zip(map(renumbered, rows.scores), rows.scores.values(), strict=True))
        self.choosers.update(zip(map(renumbered, rows.choosers), rows.choosers.values(), strict=True))
        self.move_names.update(zip(map(renumbered, rows.choosers), rows.move_names.values(), strict=True))
        self.in_turn.update(map(renumbered, rows.in_turn))


class Steps:
    """Those of the states from 0 up, to be copied into a chain."""

    def __init__(self, each: list[NumberedStep]) -> None:
        self.each, self.rows = each, Rows()
        for step in each:
            self.rows.add(step)


class CopiedSteps(NamedTuple):
    steps: Steps
    numbers: list[int]  # in the chain: of their own states, and then of those to which they lead on


class Numbering(dict[Hashable, int]):
    """Gives each state the next number when it is first looked up."""

    def __init__(self) -> None:
        self.entries: list[Any] = []  # by number, that from which each state's step is found
        self.states: Sequence[Any] = self.entries
        self.number: Callable[[Any], int] = self.__getitem__

    def __missing__(self, state: Hashable) -> int:
        number = self[state] = len(self.entries)
        self.entries.append(state)
        return number

    def find(self, state: Hashable) -> int | None:
        """Its number, if it has one."""
        return self.get(state)

    def add_a_way_in(self, place: Hashable, number: int) -> None:
        """Remember, while there is room, that something which is no state itself leads straight to one."""
        if len(self) < len(self.entries) + _MOST_WAYS_IN:
            self[place] = number

    def named(self, step: NumberedStep) -> Chance | Choice:
        """The step with states in place of their numbers."""
        numbers, weights, rounds, score, decision = step
        targets = list(map(self.states.__getitem__, numbers))
        if decision is None:
            return Chance(added_up(targets, weights), rounds, score)
        side, moves, is_in_turn = decision
        return (ChoiceInTurn if is_in_turn else Choice)(side, dict(zip(moves, targets, strict=True)))
