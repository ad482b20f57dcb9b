"""How long a game takes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction

from ..engine.shortcuts import solver_for
from ..engine.solution import AtRound, Solution
from ..engine.solver import Solver
from ..errors import LimitError, whole_number
from ..exact import Exact
from ..model.steps import ENDLESS, Playable
from ..work import Bounded, Progress, Work
from .histogram import Bar, spans

PERCENTS = (5, 25, 50, 75, 95, 99)


@dataclass(frozen=True)
class Length:
    """The distribution of a game's length, in rounds.

    What does not exist is `None`. So are percentiles that were past the limit, and `notes` then says so.
    """

    mean: Exact
    variance: Fraction | None
    shortest: int | None
    percentiles: dict[int, int | None]
    mean_given: dict[Hashable, Fraction | None]
    endless: Fraction  # the chance that play never ends
    at: AtRound | None
    notes: tuple[str, ...]
    goal: str | None  # of best play, where anyone has a choice
    _still_going: list[float] = field(repr=False, compare=False)  # after each round, to just past the last percentile

    def histogram(self, most_bars: int = 20) -> list[Bar]:
        """Bars of equal width, from the shortest game to the highest percentile that is known."""
        going, first = [1.0, *self._still_going], self.shortest
        if first is None or first >= len(self._still_going):
            return []
        last = max(rounds for rounds in self.percentiles.values() if rounds is not None)
        bars = spans(first, last, 1, whole_number(most_bars, "most_bars", 1), origin=1)  # 1-10, 11-20 and so on
        bars = [(low, min(high, len(going) - 2)) for low, high in bars]
        return [Bar(low, high, max(going[low] - going[high + 1], 0.0)) for low, high in bars]


def length(
    game: Playable,
    at: int | None = None,
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Length:
    """The spread of a game's length; with `at`, the chances in exactly and within that many rounds."""
    solver = solver_for(game, Work(progress, no_limit, bounds))
    return length_of(solver, None if at is None else whole_number(at, "The round"))


def length_of(solver: Solver, at: int | None = None) -> Length:
    solver.answer(lambda each: _admit(each, at))
    solution, work = Solution(solver), solver.work
    with work.stage():
        with work.stage(0.1):
            mean = solution.mean
        with work.stage(0.4):
            variance, mean_given = solution.variance, solution.mean_given
        with work.stage(0.2):
            at_round = None if at is None else solution.at(at)
        percentiles, refusals, going = _percentiles(solver, solution)
        shortest, endless = solution.shortest, solution.odds[ENDLESS]
        goal, notes = solution.goal, (*solution.notes, *refusals)
        return Length(mean, variance, shortest, percentiles, mean_given, endless, at_round, notes, goal, going)


def _admit(solver: Solver, at: int | None) -> None:
    """Refuses, before any work, what is known to be past the limits."""
    solver.backend.require_moments()
    if at is not None:
        solver.backend.require_rounds(at)


def _percentiles(solver: Solver, solution: Solution) -> tuple[dict[int, int | None], tuple[str, ...], list[float]]:
    """The percentiles, a note if some are past the limits, and the chance that play goes on after each round."""
    found: dict[int, int | None] = dict.fromkeys(PERCENTS)
    notes: tuple[str, ...] = ()
    try:
        for percent in PERCENTS:
            with solver.work.stage(0.05):
                found[percent] = solution.percentile(percent)
    except LimitError as error:
        notes = (str(error),)
    known = [rounds for rounds in found.values() if rounds is not None]
    if not known:
        return found, notes, []
    with solver.work.limits(apply=False):  # a little further than the percentiles went, to fill the last bar
        going = solver.answer(lambda each: each.backend.percentiles.still_going(max(known) * 9 // 8))
    return found, notes, going
