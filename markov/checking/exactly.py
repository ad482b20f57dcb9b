"""The check of a simulator that is solved, and held equal to the rules."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from math import inf
from typing import Any, NamedTuple

from ..display import counted, number, one_line, percentage
from ..engine.shortcuts import solver_for
from ..engine.solution import Solution
from ..limits import only_fractions
from ..model.model import Model
from ..model.rounds.plan import LENGTH, SCORE
from ..model.steps import RESULTS
from ..ratios import Exact, fraction, written
from .causes import causes
from .equivalence import GOES_ON, Difference, Watched, difference_in_lengths, differences_by_position, start_alike
from .report import Discrepancy, Explanation, Report, heading, one_result
from .search import search
from .theory import RULES, Cause, Setup, solvers

_LENGTH, _SCORE = "Mean length", "Mean score"
_BY_PASSES = (
    "The simulator returns no length, so a round is one pass of its outermost loop that uses luck. If it does not "
    "count so, return a counter, or pass --ignore-rounds."
)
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
        causes = ["The rules would give these very figures if:"] * bool(self.explanations)
        causes += (f"  {cause}: {text}" for cause, text in self.explanations)
        return [*(each.text for each in self.discrepancies), *causes, *self.advice, *untested, *sure]


def check_exactly(rules: Model, simulator: Model, ignore_rounds: bool, with_causes: bool = True) -> Report:
    """Compare the outcomes, the lengths, any mean score and, where both have holdings, every round's chances."""
    with only_fractions("Try smaller sides"):
        both = solver_for(simulator), solver_for(rules)
        solved, plan = Solution(both[0]), simulator.rounds and simulator.rounds.plan
        _ = solved.odds  # which settles the plan
        counts_passes = bool(plan and plan.is_a_function and not plan.returns(LENGTH))
        ignore_rounds |= counts_passes and not (plan and plan.loop_lines)
        # False says only that A did not win.
        logged_as = (
            {"draw": "b"} if getattr(simulator.game_type, "has_said_false", False) and not solved.odds["draw"] else {}
        )
        figures = _figures(solved, Solution(both[1]), ignore_rounds, logged_as)
        compared, untested, found = "the outcomes", ["the lengths"], list[Difference]()
        if not ignore_rounds:
            games = Watched(both[0]), Watched(both[1], logged_as)
            if start_alike(games):
                compared, untested = "the outcomes, the lengths and every round's chances", []
                found = list(differences_by_position(games))
            else:
                compared, untested = "the outcomes and the lengths", ["what the sides hold after each round"]
                found = list(filter(None, [difference_in_lengths(games)]))
    if both[1].has_scores and not both[1].open_chain.scores_outcomes:
        untested.append("the scores, but for their mean")
    smallest = min(found, key=lambda each: (sum(each.before or ()), each.before or ()), default=None)
    texts = [_told(smallest)] if smallest else []
    if len(positions := {each.before for each in found}) > 1:
        texts.append(f"That is the smallest of {len(positions):,} positions in which they differ.")
    differing = [name for name, ours, theirs in figures if ours != theirs]
    texts += [_gap(each) for each in figures if each.name in differing]
    explanations, notes = _explained(rules, solved, ignore_rounds, logged_as) if differing and with_causes else ([], [])
    on_lengths = _BY_PASSES if counts_passes else simulator.what_is_counted() if plan and plan.returns(SCORE) else ""
    return ExactReport(
        verdict="inconsistent" if found or differing else "consistent",
        explanations=explanations,
        advice=[on_lengths] * bool(on_lengths and set(differing) <= {_LENGTH} and (found or differing)),
        notes=[*dict.fromkeys(note for solver in both for note in solver.notes), *notes],
        discrepancies=[Discrepancy(None, text) for text in texts],
        untested=untested,
        reason=compared,
        figures=figures,
        position=smallest and smallest.before,
    )


def _explained(
    rules: Model, solved: Solution, ignore_rounds: bool, logged_as: Mapping[str, str]
) -> tuple[list[Explanation], list[str]]:
    """The causes under which the rules have the simulator's very figures."""
    setups = [Setup(rules.sides, rules.settings)]

    def fits(cause: Cause) -> bool:
        ((_, solver),) = solvers(rules, setups, RULES if cause.is_in_the_logging else cause)
        relabelled = {end: logged_as.get(to := cause.logged_as.get(end, end), to) for end in RESULTS}
        figures = _figures(solved, Solution(solver.giving(False)), ignore_rounds, relabelled)
        return all(ours == theirs + cause.more_rounds * (name == _LENGTH) for name, ours, theirs in figures)

    stages = [[cause for cause in stage if cause.is_named] for stage in causes(rules, setups, False, None)]
    fitting, notes = search(rules, stages, fits)
    return [Explanation(cause.name, cause.text) for cause in fitting], notes


def _gap(figure: ExactFigure) -> str:
    name, ours, theirs = figure
    if inf in (ours, theirs):
        return f"{name} is infinite only {'in the simulator' if ours == inf else 'by the rules'}."
    unit, scale = {_LENGTH: (" rounds", 1), _SCORE: ("", 1)}.get(name, (" percentage points", 100))
    gap = abs(float(Fraction(ours) - Fraction(theirs))) * scale
    return f"{name}: {gap:.3g}{unit} too {'high' if ours > theirs else 'low'}."


def _figures(ours: Solution, theirs: Solution, ignore_rounds: bool, logged_as: Mapping[Any, Any]) -> list[ExactFigure]:
    chances = {end: [ours.odds.get(end, Fraction()), Fraction()] for end in (*theirs.odds, *ours.odds)}
    for end, chance in theirs.odds.items():
        chances[logged_as.get(end, end)][1] += chance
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
    what = after if outcome is GOES_ON else one_result(outcome) + f", at {after}," * bool(after)
    if before is None:
        when = f"Within {counted(rounds, 'round')}" if rounds else "Before any round"
    else:
        when = f"From {' v '.join(map(str, before))}, in one round"
    return one_line(f"{when}, the chance of {what} is {theirs} by the rules, and {ours} in the simulator.")
