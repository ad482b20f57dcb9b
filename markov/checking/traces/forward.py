"""The exact chances of each round of a trace, given its game so far.

A trace may hide part of the state, such as who has the first option. So a game is followed by the forward algorithm:
with b the distribution of the state given the rows so far, and P the chances of a round, the next row is y with
chance sum of b(s) P(s, t) over all s and the t that look like y; and b becomes that sum's terms, by t, over the sum.

Where moves are equally good, `optimal` means the one that `advise` marks as best. A simulator that picks another may
fail.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from ...engine.bounded.curves import FLOOR
from ...engine.solver import Solver
from ...limits import tick
from ...model.inner import Ended
from ...model.steps import UNFINISHED, Holding

Observation: TypeAlias = tuple[Holding, Holding]
Belief: TypeAlias = dict[int, float]  # by the state's number

ENDS = "the game ends"  # what A is shown to hold after a round whose row says only that


@dataclass(slots=True, eq=False)
class BeliefNode:
    """All the games that have come to the same belief."""

    position: Observation | None
    belief: Belief
    outcomes: frozenset[Hashable]  # that the game may have had, with `UNFINISHED` if it may go on
    chances: dict[Observation, float] | None = None  # of the next row; empty if the game is sure to be over
    endings: dict[Hashable, float] = field(default_factory=dict)  # the chance that the next round ends in each
    steps: dict[Hashable, "Transition"] = field(default_factory=dict)  # by the trace's number for the next position


@dataclass(slots=True, eq=False)
class Transition:
    """A round that the trace has, from one belief to the next, with its chance and how often it came."""

    source: BeliefNode
    target: BeliefNode
    position: Observation
    chance: float
    first_row: int
    times: int = 0
    stops: int = 0  # how often it was a game's last, though play should go on


class ForwardFilter:
    """The forward algorithm over one solver's chain. Games share their nodes, so each belief is worked out once.

    A round that returns an `End` leaves no holdings, so its row may show any, even those of another round. With
    `ending`, which words an outcome as far as the trace tells it, such a row is known by being its game's last.
    """

    def __init__(
        self, solver: Solver, view: Callable[[Holding], Holding], ending: Callable[[Hashable], str] | None = None
    ) -> None:
        self._ending, solver = ending, solver.with_origins
        self._solver, self._view, self._timeline = solver, view, solver.arithmetic.timeline
        self._states = solver.chain.states
        self._positions: dict[int, Observation | None] = {}
        self._nodes: dict[Hashable, BeliefNode] = {}

    def start(self, index: int, position: Observation) -> BeliefNode:
        return self._node(position, {state: int(weight) for state, weight in self._timeline.starts[index].items()})

    def _position(self, state: int) -> Observation | None:
        if state not in self._positions:
            held = self._solver.model.traced(self._states[self._timeline.shown_as.get(state, state)])
            self._positions[state] = None if held is None else (self._view(held[0]), self._view(held[1]))
        return self._positions[state]

    def _node(self, position: Observation | None, weights: Belief) -> BeliefNode:
        total, ends = sum(weights.values()), self._timeline.ends
        belief = {state: max(weight / total, FLOOR) for state, weight in weights.items()}
        # Beliefs that differ only by rounding are one.
        key = position, *((state, float(f"{chance:.11e}")) for state, chance in sorted(belief.items()))
        if key not in self._nodes:
            tick()
            self._nodes[key] = BeliefNode(position, belief, frozenset(ends.get(state, UNFINISHED) for state in belief))
        return self._nodes[key]

    def _following(self, node: BeliefNode) -> dict[Observation | None, Belief]:
        """The weight of each next state, by the position that it shows, given that the game went on."""
        live = {state: chance for state, chance in node.belief.items() if state not in self._timeline.ends}
        found: dict[Observation | None, Belief] = defaultdict(lambda: defaultdict(float))
        going = sum(live.values())
        for state, chance in live.items():
            row = self._timeline.rows[state]
            total = int(sum(row.values()))
            for target, weight in row.items():
                found[self._position(target)][target] += max(chance / going * (int(weight) / total), FLOOR)
        if self._ending and node.position and self._sudden(found.get(node.position, {})):
            for belief in list(found.values()):
                for state in belief.keys() & self._timeline.ends.keys():
                    found[self._closed(node.position, self._timeline.ends[state])][state] = belief.pop(state)
        return {position: belief for position, belief in found.items() if belief}

    def _sudden(self, belief: Belief) -> Belief:
        """The part of a belief in which a round has returned an `End`."""
        ends = self._timeline.ends
        return {s: chance for s, chance in belief.items() if s in ends and isinstance(self._states[s], Ended)}

    def _closed(self, position: Observation, outcome: Hashable) -> Observation:
        return Holding(ENDS + (self._ending(outcome) if self._ending else ""), position[0].left), position[1]

    @property
    def ends_suddenly(self) -> bool:
        return any(isinstance(self._states[state], Ended) for state in self._timeline.ends)

    def endings(self, *beliefs: Belief) -> dict[Hashable, float]:
        found, ends = defaultdict[Hashable, float](float), self._timeline.ends
        for belief in beliefs:
            for state in belief.keys() & ends.keys():
                found[ends[state]] += belief[state]
        return found

    def may_end_next(self, node: BeliefNode) -> bool:
        return bool(self.endings(*self._following(node).values()))

    def step(self, node: BeliefNode, position: Observation, row: int, outcome: Hashable = UNFINISHED) -> Transition:
        """The round that leads to this row. `outcome` is how the game ends there, if it is said to."""
        following = self._following(node)
        if node.chances is None:
            node.chances = {seen: sum(belief.values()) for seen, belief in following.items() if seen}
            node.endings = self.endings(*following.values())
        may_be_closed = outcome != UNFINISHED and any(seen and seen[0].shown.startswith(ENDS) for seen in following)
        if node.position and may_be_closed:
            closed = self._closed(node.position, outcome)
            target = self._node(position, following[closed]) if closed in following else self._anew(position)
            return Transition(node, target, closed, node.chances.get(closed, 0.0), row)
        if position in following:
            return Transition(node, self._node(position, following[position]), position, node.chances[position], row)
        ended = self._sudden(following.get(node.position, {}))
        if ended and node.position:
            return Transition(node, self._node(position, ended), node.position, node.chances[node.position], row)
        return Transition(node, self._anew(position), position, 0.0, row)

    @cached_property
    def _by_position(self) -> dict[Observation | None, list[int]]:
        found = defaultdict(list)
        for state in self._timeline.rows:
            found[self._position(state)].append(state)
        return found

    def _anew(self, position: Observation) -> BeliefNode:
        """A node to go on from after an impossible round. The verdict is settled, so a few states will do."""
        return self._node(position, dict.fromkeys(self._by_position[position][:4], 1.0))
