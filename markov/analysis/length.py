"""How long a game takes."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from ..bounds import Bounded
from ..engine.shortcuts import solver_for
from ..engine.solution import AtRound, Solution
from ..engine.solver import Solver
from ..errors import LimitError, whole_number
from ..limits import Progress, lifted, limited
from ..model.steps import ENDLESS, Playable
from ..ratios import Exact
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
    is_cut_short: bool  # whether the percentiles that are None were past a limit, and not beyond every game's end
    _still_going: list[float] = field(repr=False, compare=False)  # after each round, to just past the last percentile

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        rounds = {name: getattr(self, name) for name in ("mean", "variance", "shortest", "percentiles", "mean_given")}
        return {"rounds": rounds, "at": self.at and {**self.at._asdict(), "longer": self.at.longer}}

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
    at = None if at is None else whole_number(at, "The round")
    with limited(progress, no_limit):
        return length_of(solver_for(game, bounds), at)


def length_of(solver: Solver, at: int | None = None) -> Length:
    solution = Solution(solver)
    mean_given = solution.mean_given  # first, since it is the likeliest to be refused
    at_round = None if at is None else solution.at(at)
    mean, variance, shortest, endless = solution.mean, solution.variance, solution.shortest, solution.odds[ENDLESS]
    percentiles, refusals, going = _percentiles(solver, solution)
    goal, notes = solution.goal, (*solution.notes, *refusals)
    return Length(
        mean, variance, shortest, percentiles, mean_given, endless, at_round, notes, goal, bool(refusals), going
    )


def _percentiles(solver: Solver, solution: Solution) -> tuple[dict[int, int | None], tuple[str, ...], list[float]]:
    """The percentiles, a note if some are past the limits, and the chance that play goes on after each round."""
    found: dict[int, int | None] = dict.fromkeys(PERCENTS)
    notes: tuple[str, ...] = ()
    try:
        for percent in PERCENTS:
            found[percent] = solution.percentile(percent)
    except LimitError as error:
        notes = (str(error),)
    known = [rounds for rounds in found.values() if rounds is not None]
    if not known:
        return found, notes, []
    with lifted():  # a little further than the percentiles went, to fill the last bar
        going = solver.answer(lambda each: each.percentiles.still_going(max(known) * 9 // 8))
    return found, notes, going
