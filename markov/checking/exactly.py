"""The check of a simulator that is written as a game: it is solved, and held equal to the rules."""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from ..display import counted, number, one_line, percentage
from ..engine.shortcuts import solver_for
from ..engine.solution import Solution
from ..limits import (
    only_fractions,
)
from ..model.model import Model
from ..ratios import Exact, fraction, written
from .equivalence import GOES_ON, Difference, Watched, difference_in_lengths, differences_by_position, start_alike
from .report import Discrepancy, Report, heading

_LENGTH, _SCORE = "Mean length", "Mean score"
_MOST_PLACES = 12
_SHORT_FRACTION = 10**9


class ExactFigure(NamedTuple):
    name: str
    simulator: Exact
    rules: Exact


@dataclass(frozen=True, repr=False)
class ExactReport(Report):
    """A report with no games in it."""

    figures: list[ExactFigure] = field(default_factory=list)
    position: tuple[int, ...] | None = None  # the smallest in which the two differ

    def headline(self) -> str:
        if self.verdict == "consistent":
            return f"Consistent: solved exactly, the simulator has {self.reason} of the rules."
        return "Inconsistent: solved exactly, the simulator differs from the rules."

    def comparison(self) -> list[tuple[str, str, str]]:
        return [(name, *_apart(ours, theirs, name not in (_LENGTH, _SCORE))) for name, ours, theirs in self.figures]

    def findings(self) -> list[str]:
        untested = [f"Not compared: {'; '.join(self.untested)}."] if self.untested else []
        sure = ["No games were sampled: each figure is equal as a fraction."] * (self.verdict == "consistent")
        return [*(each.text for each in self.discrepancies), *untested, *sure]


def check_exactly(rules: Model, simulator: Model, ignore_rounds: bool) -> Report:
    """Compare the outcomes, the lengths, any mean score and, where both have holdings, every round's chances."""
    with only_fractions("Try smaller sides"):
        solvers = solver_for(simulator), solver_for(rules)
        figures = _figures(Solution(solvers[0]), Solution(solvers[1]), ignore_rounds)
        compared, untested, found = "the outcomes", ["the lengths"], list[Difference]()
        if not ignore_rounds:
            games = Watched(solvers[0]), Watched(solvers[1])
            if start_alike(games):
                compared, untested = "the outcomes, the lengths and every round's chances", []
                found = list(differences_by_position(games))
            else:
                compared, untested = "the outcomes and the lengths", ["the rounds, for want of the same `holdings`"]
                found = list(filter(None, [difference_in_lengths(games)]))
    if solvers[1].has_scores and not solvers[1].open_chain.scores_outcomes:
        untested.append("the scores, but for their mean")
    smallest = min(found, key=lambda each: (sum(each.before or ()), each.before or ()), default=None)
    texts = [_told(smallest)] if smallest else []
    if len(positions := {each.before for each in found}) > 1:
        texts.append(f"That is the smallest of {len(positions):,} positions in which they differ.")
    return ExactReport(
        verdict="inconsistent" if found or any(ours != theirs for _, ours, theirs in figures) else "consistent",
        notes=list(dict.fromkeys(note for solver in solvers for note in solver.notes)),
        discrepancies=[Discrepancy(None, text) for text in texts],
        untested=untested,
        reason=compared,
        figures=figures,
        position=smallest and smallest.before,
    )


def _figures(ours: Solution, theirs: Solution, ignore_rounds: bool) -> list[ExactFigure]:
    chances = {end: [each.odds.get(end, Fraction()) for each in (ours, theirs)] for end in (*theirs.odds, *ours.odds)}
    figures = [ExactFigure(heading(outcome), *pair) for outcome, pair in chances.items() if any(pair)]
    if not ignore_rounds:
        figures.append(ExactFigure(_LENGTH, ours.mean, theirs.mean))
    if theirs.score is not None and not theirs.scores_outcomes:
        figures.append(ExactFigure(_SCORE, ours.score or Fraction(), theirs.score))
    return figures


def _apart(first: Exact, second: Exact, is_a_chance: bool) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to see that they differ."""

    def shown(value: Exact, places: int) -> str:
        if isinstance(value, float):
            return "infinite"
        return percentage(value, places) if is_a_chance else number(value, places)

    for places in count(2):
        texts = shown(first, places), shown(second, places)
        if first == second or texts[0] != texts[1]:
            return texts
        if places == _MOST_PLACES:
            break
    return f"a little {'over' if first > second else 'under'} that", texts[1]


def _told(difference: Difference) -> str:
    before, rounds, (outcome, counts), chances = difference
    pair = tuple(map(fraction, chances))
    ours, theirs = (
        f"{text} ({written(each)})" if 1 < each.denominator < _SHORT_FRACTION else text
        for text, each in zip(_apart(pair[0], pair[1], True), pair, strict=True)
    )
    after = " v ".join(map(str, counts or ()))
    what = after if outcome is GOES_ON else f"the end {outcome!r}" + f", at {after}," * bool(after)
    if before is None:
        when = f"Within {counted(rounds, 'round')}" if rounds else "Before any round"
    else:
        when = f"From {' v '.join(map(str, before))}, in one round"
    return one_line(f"{when}, the chance of {what} is {theirs} by the rules, and {ours} in the simulator.")
