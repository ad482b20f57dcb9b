"""Questions for `Solver.answer`. Each does the same arithmetic on fractions as on bounds."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ..bounds import for_sorting, within
from ..errors import InputError, quoted
from ..exact import Exact, Key, Ratio
from ..ground import mpq
from ..model.inner import origin
from ..model.steps import ENDLESS
from .solver import Solver


class AtRound(NamedTuple):
    """The chance of each result in exactly, and within, so many rounds."""

    round: int
    exactly: dict[Hashable, Fraction]
    within: dict[Hashable, Fraction]

    @property
    def longer(self) -> Fraction:
        """The chance that play is still going after them."""
        chance: Fraction = within(Fraction(1) - sum(self.within.values()), 0.0, 1.0)
        return chance


def _each(solver: Solver, numbers: Mapping[Key, Ratio]) -> dict[Key, Fraction]:
    return {key: solver.public(number) for key, number in numbers.items()}


def odds(solver: Solver) -> dict[Hashable, Fraction]:
    return _each(solver, solver.odds())


def mean(solver: Solver) -> Exact:
    found: Exact = solver.public(solver.means()[0])
    return found


def score(solver: Solver) -> Fraction | None:
    scores = solver.scores()
    return None if scores is None else solver.public(scores[0])


def variance(solver: Solver) -> Fraction | None:
    solver.backend.require_moments()
    length = solver.means()[0]
    return (
        None
        if isinstance(length, float)
        else solver.public(within(solver.backend.moments.mean_square - length * length, 0.0))
    )


def mean_given(solver: Solver) -> dict[Hashable, Fraction | None]:
    time_to = solver.backend.moments.time_to
    ending = {outcome: chance for outcome, chance in solver.odds().items() if outcome != ENDLESS}
    return {outcome: solver.given(time_to.get(outcome), chance) for outcome, chance in ending.items()}


def at_round(solver: Solver, rounds: int) -> AtRound:
    exactly, so_far = solver.backend.ended(rounds)
    return AtRound(rounds, _each(solver, exactly), _each(solver, so_far))


def by_state(solver: Solver, chances: dict[int, Ratio]) -> dict[Any, Fraction]:
    """By the game's own states, likeliest first."""
    states, merged = solver.open_chain.states, defaultdict[Any, Ratio](mpq)
    for state in sorted(chances):
        merged[origin(states[state])] += chances[state]
    order = sorted(merged, key=lambda state: for_sorting(merged[state]), reverse=True)
    return {state: solver.public(within(merged[state], 0.0, 1.0)) for state in order}


def moves(solver: Solver, state: Any, side: str) -> dict[Hashable, Fraction]:
    chain, _ = solver.backend.choices
    found = [number for number in (*chain.choosers, *chain.secrets) if chain.states[number] == state]
    if not found:
        raise InputError(f"No side has a choice in state {quoted(state)}. `strategy` lists those in which one has.")
    return _each(solver, solver.move_values(found, "score" if solver.has_scores else "chance", side)[0])
