"""Where each round of a chain begins, and what the sides hold there.

A round begins in the state whose step takes its time, with two exceptions. The time of a `round` that may be `untimed`
comes at its very end, and it began in the game's own state. And a game of steps may say, by `begins_round(state)`, that
a round is under way some steps before its time is counted.

A round that ends a game of a match leaves the sides as that game does, before the next is set up.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

from ..engine.chain import Chain, explore
from ..engine.exact.visits import ABSORBING, Node, absorbed, without_loop
from ..engine.solver import Solver
from ..model.inner import Ended, Inner
from ..model.steps import Chance, End, Step
from ..ratios import Ratio, mpq


class Beginnings:
    """`chain` plays as the solver's does. `position` takes each of its states whose step takes time to the state of
    the solver's chain in which that round began."""

    def __init__(self, solver: Solver) -> None:
        self._model, played = solver.model, solver.chain
        self._states = played.states
        self.chain, self._place = played, list(range(len(played.states)))
        self._between_games = _untimed(played, solver.model.is_between_games)
        if early := _untimed(played, solver.model.begins_round) - self._between_games:
            self.chain = explore(_Remembering(played, early), [(s, None) for s in played.starts])
            self._place = [state if began is None else began for state, began in self.chain.states]
        timed = {state: self._place[state] for state, rounds in enumerate(self.chain.rounds) if rounds}
        number = {state: i for i, state in enumerate(played.states)}
        self.position = {state: number[_own(played.states[place])] for state, place in timed.items()}
        self._held: dict[int, Hashable] = {}
        self.has_partial_states = False  # whether any that has been `held` stands for several of the game's own

    def held(self, state: int) -> Hashable:
        """What the sides have as this state's round begins: their holdings, or else the game's whole state."""
        place = self.position.get(state, self._place[state])
        if place not in self._held:
            own = _own(self._states[place])
            holdings = self._model.holdings(own)
            self._held[place] = holdings or (own,)
            self.has_partial_states |= not holdings and self._model.leaves_out_of(own)
        return self._held[place]

    def held_next(self, state: int) -> dict[Hashable, Ratio]:
        """The chance of what they have after a round that leads to this state, and any steps that take no time."""
        if self._rests_in(state):
            return {} if self._leaves_no_state(state) else {self.held(state): 1}

        def describe(node: int) -> Node:
            return ABSORBING if self._rests_in(node) else without_loop(node, self.chain.row(node))

        chances: dict[Hashable, Ratio] = defaultdict(mpq)
        for rest, chance in absorbed(describe, {state: 1}).items():
            if not self._leaves_no_state(rest):
                chances[self.held(rest)] += chance
        return chances

    def _leaves_no_state(self, state: int) -> bool:
        return isinstance(_innermost(self._states[self._place[state]]), Ended)

    def _rests_in(self, state: int) -> bool:
        return state in self.position or state in self.chain.ends or self._place[state] in self._between_games


def _innermost(state: Any) -> Any:
    """A time limit and a match keep the state of their game first in a tuple."""
    while type(state) is tuple and state:
        state = state[0]
    return state


def _own(state: Any) -> Any:
    """The game's own state, for one inside a round."""
    if not isinstance(_innermost(state), Inner):
        return state
    return state.state if isinstance(state, Inner) else (_own(state[0]), *state[1:])


def _untimed(chain: Chain, passes: Callable[[Any], bool]) -> set[int]:
    untimed = (state for state, rounds in enumerate(chain.rounds) if not rounds and state not in chain.ends)
    return {state for state in untimed if passes(chain.states[state])}


class _Remembering:
    """A chain as a game. Beside each state is the one in which the round began, until the round's time is counted."""

    def __init__(self, chain: Chain, beginnings: set[int]) -> None:
        self._chain, self._beginnings = chain, beginnings

    def start(self) -> tuple[int, None]:
        return self._chain.starts[0], None

    def step(self, remembered: tuple[int, int | None]) -> Step:
        chain, (state, began) = self._chain, remembered
        if state in chain.ends:
            return End(chain.ends[state])
        if chain.rounds[state]:
            began = None
        elif began is None and state in self._beginnings:
            began = state
        weights = {(to, None if to in chain.ends else began): weight for to, weight in chain.row(state).items()}
        return Chance(weights, chain.rounds[state])
