"""Working out the cells of a table: one solver for each family of matchups, here or on an executor."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Executor, wait
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from ..bounds import Bounded
from ..engine.shortcuts import family_solver, shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError, LimitError, quoted
from ..limits import is_lifted, limited, tick, tracked
from ..model.game_type import GameType, Matchup
from ..model.settings import Rules
from ..model.steps import RESULTS
from .columns import CHANCES, DRAMA, PERCENTILES, SCORE_MEDIAN, at_least, outcome_column, over_by
from .drama import Course, drama_size
from .score import spread_of

_MOST_SHIPMENTS = 256  # many parts travel together, or sending them would cost more than solving them
_UNKNOWN = 1e-5  # the size of a part that has none, which only decides whether to share out the work


class Part(NamedTuple):
    """The unit of work: a family of matchups under one set of rules, solved as the starts of one chain."""

    game_type: GameType
    rules: Rules
    matchups: Sequence[Matchup]
    columns: Sequence[str]  # the usual ones, and none in minutes
    own_outcomes: bool = False  # whether the chances of outcomes beyond the usual four are wanted

    def size(self, bounds: Bounded) -> float:
        size = shortcuts_for(self.game_type).size(self.matchups, self.rules)
        if size is None:
            return _UNKNOWN
        if any(name in DRAMA for name in self.columns):
            return drama_size(size)
        solves = 1 if len(self.matchups) <= 2 else 2 * len(self.columns)
        return size.chain if bounds else max(size.chain, solves * size.fractions)

    def solver(self, bounds: Bounded) -> Solver:
        return family_solver(self.game_type, self.matchups, self.rules, bounds)

    def split(self) -> Iterator["Part"]:
        """Any matchups, as a part for each of their families, in the order in which each is first met."""
        families, family_of = defaultdict(list), grouping(self.game_type, self.columns)
        for sides in self.matchups:
            families[family_of(sides, self.rules)].append(sides)
        return (self._replace(matchups=family) for family in families.values())


def grouping(game_type: GameType, columns: Sequence[str]) -> Callable[[Matchup, Rules], Hashable]:
    """What says which matchups are solved together for these columns."""
    shortcuts = shortcuts_for(game_type)
    return shortcuts.family_for_chances if CHANCES.keys() >= set(columns) else shortcuts.family


class Cells(NamedTuple):
    """The answers for one part."""

    columns: dict[str, list[Any]]  # each with a value for each matchup
    notes: list[str]
    is_nearly_best: bool  # whether the lengths belong to a play that may not be the best
    goal: str | None
    counted: tuple[str | None, str | None] | None  # a simulator's length and score, where it has either


def solve_part(part: Part, bounds: Bounded) -> Cells:
    """The part's columns, and if wanted those of the game's own outcomes and its score."""
    with part.game_type.leaving_no_trace():
        return _cells(part, bounds)


def _cells(part: Part, bounds: Bounded) -> Cells:
    solver, columns, notes = part.solver(bounds), {}, []
    course = Course(solver) if any(name in DRAMA for name in part.columns) else None
    for name in tracked(part.columns, 1):
        if course and name in DRAMA:  # always in fractions, since bounds cannot tell that two chances are equal
            columns[name] = _public(solver, course.measure(name))
            continue
        try:
            columns[name] = solver.answer(partial(_column, name))
        except LimitError as error:
            if name not in PERCENTILES:
                raise
            columns[name] = [None] * len(part.matchups)
            notes.append(f"Some percentiles are left empty. {error}")
    if part.own_outcomes:
        for outcome in solver.results:
            if outcome not in RESULTS:
                columns[outcome_column(outcome)] = solver.answer(partial(_chances, outcome))
        if solver.has_scores and "score" not in columns:
            columns["score"] = solver.answer(partial(_column, "score"))
    goal = solver.answer(lambda each: each.goal.line)
    notes += [*solver.notes, *(course.notes if course else ())]
    counted = None
    if solver.model.game_type.function:
        counted = solver.model.counters() if any(solver.open_chain.rounds) or solver.has_scores else None
        if not (part.own_outcomes or CHANCES.keys().isdisjoint(columns) or set(solver.results) <= set(RESULTS)):
            require_no_hidden_winner(solver)
            notes.append("Some results are not read as a win or a draw, and count for neither side. `odds` lists them.")
    return Cells(columns, notes, solver.is_nearly_best, goal, counted)


def require_no_hidden_winner(solver: Solver) -> None:
    """A side's chance would leave out a simulator's result such as `("A", "knockout")`, which is kept whole."""
    for result in solver.results if solver.model.game_type.function else ():
        is_a_record = isinstance(result, str) and re.fullmatch(r"\w+\(.*\)|[\[{].*[]}]", result)
        if is_a_record or (isinstance(result, tuple) and any(isinstance(part, str | bool | Enum) for part in result)):
            raise InputError(
                f"It is unclear who has won in the result {quoted(result)}. Return the winner alone, or name it, as in "
                '{"winner": "A", "how": "knockout"}. `odds` lists the results as they are.'
            )


def _column(name: str, solver: Solver) -> list[Any]:
    if name in CHANCES:
        return _chances(CHANCES[name], solver)
    if name in PERCENTILES:
        return solver.percentiles.find(Fraction(PERCENTILES[name]))
    if (rounds := over_by(name)) is not None:
        return _public(solver, solver.arithmetic.over_by(rounds))
    if name == SCORE_MEDIAN or at_least(name) is not None:
        return _public(solver, _of_the_score(at_least(name), solver))
    return _public(solver, solver.means() if name == "mean" else solver.scores() or [None] * len(solver.starts))


def _of_the_score(least: Fraction | None, solver: Solver) -> list[Any]:
    """The chance of at least that score, or else the median. Only games that have one start have scores."""
    if (spread := spread_of(solver, least)) is None:
        return [None] * len(solver.starts)
    return [spread.totals.percentile(50) if least is None else spread.totals.at_least(least)]


def _chances(outcome: Hashable, solver: Solver) -> list[Any]:
    return _public(solver, solver.chances(outcome))


def _public(solver: Solver, values: list[Any]) -> list[Any]:
    """The values as users get them. Matchups that come to one position share an object, which is converted once."""
    distinct = dict(zip(map(id, values), values, strict=True))
    converted = {key: None if value is None else solver.public(value) for key, value in distinct.items()}
    return list(map(converted.__getitem__, map(id, values)))


def solve_parts(parts: Sequence[Part], bounds: Bounded, executor: Executor | None) -> Iterator[Cells]:
    """The cells of each part, in order."""
    if executor is None:
        yield from (solve_part(part, bounds) for part in tracked(parts, 1))
        return
    size = len(parts) // _MOST_SHIPMENTS + 1
    shipments = (parts[first : first + size] for first in range(0, len(parts), size))
    futures = [executor.submit(_solve_shipment, each, is_lifted(), bounds) for each in shipments]
    try:
        for future in tracked(futures, 1):
            while not wait([future], timeout=0.1).done:
                tick()
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()


def _solve_shipment(parts: Sequence[Part], no_limit: bool, bounds: Bounded) -> list[Cells]:
    with limited(no_limit=no_limit):
        return [solve_part(part, bounds) for part in parts]
