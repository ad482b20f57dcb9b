"""How a game's total score is spread."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from ..bounds import Bounded, within
from ..engine.score_distribution import Rewarded, Totals
from ..engine.shortcuts import solver_for
from ..engine.solver import Solver
from ..errors import InputError, whole_number
from ..limits import MaybeIrrationalError, Progress, limited
from ..model.notation import exact_number
from ..model.steps import ENDLESS, Playable, is_a_number
from ..ratios import Ratio, exact_sum, fraction, mpq
from .histogram import Bar, spans, step_of
from .length import PERCENTS

_IRRATIONAL = "Play can raise the score without end and lower it too, so the chance of a score may be irrational"
_ONLY_MOMENTS = f"{_IRRATIONAL}. Only the mean and the variance are exact. --bounds gives the rest."
_RARE_REST = "The score has no {} value, so the list of chances stops where the rest is rare: under 1 game in 1,000."


class ScoreChance(NamedTuple):
    score: Fraction
    chance: Fraction


@dataclass(frozen=True)
class Score:
    """The distribution of a game's total score. What could not be found is `None`, and `notes` says why."""

    mean: Fraction
    variance: Fraction
    percentiles: dict[int, Fraction | None]
    at_least: Fraction | None  # the chance of the score that was asked about, or more
    chances: list[ScoreChance]  # from the lowest score up
    notes: tuple[str, ...]
    goal: str | None  # of best play, where anyone has a choice

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        return {"score": {name: value for name, value in vars(self).items() if name not in ("notes", "goal")}}

    def histogram(self, most_bars: int = 20) -> list[Bar]:
        """Bars of equal width, or one for each of a few scores. Of many, a thousandth at either end is left out."""
        most_bars, shown = whole_number(most_bars, "most_bars", 1), self.chances
        if len(shown) > most_bars:
            shown = _without_tail(_without_tail(shown)[::-1])[::-1]
        if not shown:
            return []
        scores = [score for score, _ in shown]
        edges = [(low, min(high, scores[-1])) for low, high in spans(scores[0], scores[-1], step_of(scores), most_bars)]
        if len(self.chances) <= most_bars and any(low < high for low, high in edges):  # as the prizes of a bet
            edges = [(each, each) for each in scores]
        return [Bar(low, high, sum(float(p) for x, p in self.chances if low <= x <= high)) for low, high in edges]


def _without_tail(chances: list[ScoreChance]) -> list[ScoreChance]:
    so_far = 0.0
    return [each for each in chances if (so_far := so_far + float(each.chance)) > 1e-3]


def score(
    game: Playable,
    at_least: int | Fraction | str | None = None,
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Score:
    """The spread of the total score under best play; with `at_least`, the chance of so much or more.

    A game with no scores whose outcomes are all numbers has those as its score.
    """
    least = None if at_least is None else exact_number(at_least, "a score")
    with limited(progress, no_limit):
        return solver_for(game, bounds).answer(lambda solver: score_of(solver, least))


def score_of(solver: Solver, least: Fraction | None = None) -> Score:
    if (spread := spread_of(solver, least)) is None:
        title = solver.model.game_type.title
        if solver.model.game_type.function and (length := solver.model.counters()[0]):
            raise InputError(f"{title} has no score, since `{length}` goes up by 1 and so is its length. Use `length`.")
        raise InputError(
            f"{title} has no score, and its outcomes are not all numbers. Use `odds` or `length`; or, in a game of "
            "your own, call dice.score(points)."
        )
    moments = solver.public(spread.mean), solver.public(spread.variance)
    try:
        totals = spread.totals
    except MaybeIrrationalError:
        if solver.bounds:
            raise
        return Score(*moments, dict.fromkeys(PERCENTS), None, [], (*solver.notes, _ONLY_MOMENTS), solver.goal.line)
    return Score(
        *moments,
        {percent: fraction(totals.percentile(percent)) for percent in PERCENTS},
        None if least is None else solver.public(totals.at_least(mpq(least))),
        [ScoreChance(fraction(total), solver.public(chance)) for total, chance in totals.each().items()],
        (*solver.notes, *spread.notes),
        solver.goal.line,
    )


def spread_of(solver: Solver, including: Fraction | None) -> "Spread | None":
    """It is None in a game with no score."""
    if solver.has_scores:
        return Spread(solver, solver.open_chain.scores, including)
    if solver.is_plain or not solver.open_chain.ends or not all(map(is_a_number, solver.open_chain.ends.values())):
        return None
    if solver.chances(ENDLESS)[0]:
        raise InputError("This game may never end, and then has no score. Use `odds` for the chance of each outcome.")
    rewards = {state: exact_number(outcome, "a score") for state, outcome in solver.open_chain.ends.items()}
    return Spread(solver, rewards, including)


class Spread:
    """The answers about a score, in the solver's own numbers. The chances reach as far as the score `including`."""

    def __init__(self, solver: Solver, rewards: dict[int, Any], including: Fraction | None) -> None:
        self._solver, self._game, self._including = solver, Rewarded(solver, rewards), including
        open_ends = ["highest"] * (not self._game.has_highest) + ["lowest"] * (not self._game.has_lowest)
        self._open_ends, self.notes = open_ends, (_RARE_REST.format(" or ".join(open_ends)),) if open_ends else ()

    @cached_property
    def totals(self) -> Totals:
        if not self._open_ends:
            return self._game.totals()
        if len(self._open_ends) == 2 and self._solver.arithmetic is self._solver.exact:
            raise MaybeIrrationalError(_IRRATIONAL, "Limit the rounds")
        return self._game.totals(self.mean, self.variance, None if self._including is None else mpq(self._including))

    @cached_property
    def mean(self) -> Ratio:
        if scores := self._solver.scores():
            return scores[0]
        return exact_sum([total * chance for total, chance in self.totals.chances.items()])

    @cached_property
    def variance(self) -> Ratio:
        if self._open_ends:
            return within(self._game.mean_square() - self.mean * self.mean, 0.0)
        squares = [(total - self.mean) * (total - self.mean) * p for total, p in self.totals.chances.items()]
        return within(exact_sum(squares), 0.0) if len(squares) > 1 else mpq()
