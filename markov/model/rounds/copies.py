"""The states inside a helper are explored once, and copied for each set of values that its caller keeps meanwhile.

A turn of Pig, say, does not depend on the other side's score. A *graph* has the states that one state in a helper leads
to, with the caller's variables blank, but for those of earlier graphs. A *copy* of it gets a run of numbers in the
chain, and its states are made only when they are asked for.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import Any

from ...limits import tick
from ..inner import FORGOTTEN, Inner
from ..numbering import NumberedStep, Numbering, Steps
from .machine import BLANK, Call, Place
from .midround import Midround
from .values import SHARED

# A helper's graphs may have so many states, and so many more for each that is in a copy. Else copying does not pay.
_FREE_STATES, _EARNED = 2000, 2 / 3


class Graph:
    """`steps` are those of its own states, by their numbers in `found`. The rest are those to which it leads on."""

    def __init__(self, found: Sequence[Place], steps: dict[int, NumberedStep]) -> None:
        order = [*steps, *(number for number in range(len(found)) if number not in steps)]
        new = {number: place for place, number in enumerate(order)}
        self.steps = Steps([([new[target] for target in step[0]], *step[1:]) for step in steps.values()])
        self.size, self.ways = len(steps), [found[0][0].way_to(found[number]) for number in order]


class Copy(Inner):
    """That of a graph whose first state is `root`, with the number `first`."""

    state = FORGOTTEN

    def __init__(self, graph: Graph, root: Place, first: int) -> None:
        self.graph, self.root, self.first = graph, root, first

    def state_at(self, number: int) -> Midround:
        join, new = self.graph.ways[number - self.first]
        return Midround(join(self.root + new))

    def exits(self) -> list[Place]:
        return [join(self.root + new) for join, new in self.graph.ways[self.graph.size :]]


class _States(Sequence[Any]):
    def __init__(self, entries: list[Any]) -> None:
        self._entries = entries

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: Any) -> Any:
        if type(entry := self._entries[index]) is Copy:
            return entry.state_at(index % len(self._entries))
        return [self[number] for number in range(len(self))[index]] if type(index) is slice else entry

    def __iter__(self) -> Iterator[Any]:
        return (entry.state_at(number) if type(entry) is Copy else entry for number, entry in enumerate(self._entries))


def _helper_around(state: Any) -> Call | None:
    """A helper that is solved as one die has no states but those at its entry, which gain nothing by a copy.

    One whose errors are caught has a second way out, at which its graph would not stop.
    """
    helper = state[0].call.helper if type(state) is Midround and state[0].call else None
    return helper if helper and state[0] is not helper.entry and not helper.callers_catcher else None


class CopyingNumbering(Numbering):
    """A copy is the entry of each of its states. `step` gives that of a state inside a round."""

    def __init__(self, step: Callable[[Midround, Numbering], NumberedStep]) -> None:
        super().__init__()
        self.states, self._step = _States(self.entries), step
        self._places: dict[Place, tuple[Graph, int]] = {}
        self._copies: dict[tuple[Graph, Place], Copy | None] = {}  # None where the states are numbered one by one
        self._first_contexts: dict[Call, Place] = {}
        self._room = defaultdict[Call, float](lambda: _FREE_STATES)

    def __missing__(self, state: Any) -> int:
        number = self._in_a_copy(state, helper, may_add=True) if (helper := _helper_around(state)) else None
        return Numbering.__missing__(self, state) if number is None else number

    def find(self, state: Any) -> int | None:
        helper = _helper_around(state)
        return self._in_a_copy(state, helper, may_add=False) if helper and state not in self else self.get(state)

    def _in_a_copy(self, state: Midround, helper: Call, may_add: bool) -> int | None:
        context = state[2 : 2 + len(helper.carried)]
        if SHARED in context or self._first_contexts.setdefault(helper, context) == context:  # it may be the only one
            return None
        blank = Midround((*state[:2], *[BLANK] * len(context), *state[2 + len(context) :]))
        if may_add and blank not in self._places and self._room[helper] > 0:
            self._explore(blank, helper)
        if blank not in self._places:
            return None
        graph, place = self._places[blank]
        if may_add and (graph, context) not in self._copies:
            # Only the first state leads to all the others, and none may be made that play cannot reach.
            self._copies[graph, context] = None if place else self._copy(graph, state, helper)
        copy = self._copies.get((graph, context))
        return copy.first + place if copy else None

    def _copy(self, graph: Graph, root: Midround, helper: Call) -> Copy:
        self.entries += [copy := Copy(graph, tuple(root), len(self.entries))] * graph.size
        self._room[helper] += _EARNED * graph.size
        return copy

    def _explore(self, root: Midround, helper: Call) -> None:
        found, steps = Numbering(), dict[int, NumberedStep]()
        found.number(root)
        with helper.back.stopping():
            for number, state in enumerate(found.states):  # the list grows
                if state[0].call.helper is helper and state not in self._places:
                    self._room[helper] -= 1
                    if self._room[helper] <= 0:
                        self._room[helper] = -inf  # a later graph might have states that are numbered already
                        return
                    steps[number] = self._step(state, found)
                    tick()
        graph = Graph(found.states, steps)
        self._places.update((found.states[number], (graph, place)) for place, number in enumerate(steps))
