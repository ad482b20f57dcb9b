"""Working out the cells of a table: one solver for each family of matchups, here or on an executor."""

from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Executor, wait
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from ..engine.shortcuts import family_solver, shortcuts_for
from ..engine.solver import Solver
from ..errors import LimitError
from ..model.game_type import GameType, Matchup
from ..model.settings import Rules
from ..model.steps import RESULTS
from ..work import GIVE_UP_SECONDS, Bounded, Cost, Pace, Work
from .columns import CHANCES, DRAMA, PERCENTILES, outcome_column, over_by
from .course import Course, drama_cost

_SHIPMENT_SECONDS = 0.2  # smaller parts travel together, or sending them would cost more than solving them
_LEAST_SHIPMENTS = 32


class Part(NamedTuple):
    """Matchups that share their work, under one set of rules."""

    game_type: GameType
    rules: Rules
    matchups: Sequence[Matchup]
    columns: Sequence[str]  # the usual ones, and none in minutes
    other_outcomes: bool  # whether the chances of any beyond the usual four are wanted

    def cost(self, bounds: Bounded) -> Cost:
        shortcuts, has_drama = shortcuts_for(self.game_type), any(name in DRAMA for name in self.columns)
        cost = shortcuts.cost_for(self.matchups, self.rules, len(self.columns), not has_drama and bounds)
        size = shortcuts.size(self.matchups, self.rules) if has_drama else None
        return Cost(*map(max, cost, drama_cost(size))) if size else cost


class Cells(NamedTuple):
    columns: dict[str, list[Any]]  # each with a value for each matchup
    notes: list[str]


Costed: TypeAlias = tuple[Part, float]


def solve_part(part: Part, work: Work) -> Cells:
    solver = family_solver(part.game_type, part.matchups, part.rules, work)
    columns, notes = {}, []
    course = Course(solver) if any(name in DRAMA for name in part.columns) else None
    for name in part.columns:
        with work.stage(1 / len(part.columns)):
            if course and name in DRAMA:  # always in fractions, since bounds cannot tell that two chances are equal
                columns[name] = [None if value is None else solver.public(value) for value in course.measure(name)]
                continue
            try:
                columns[name] = solver.answer(partial(_column, name))
            except LimitError as error:
                if name not in PERCENTILES:
                    raise
                columns[name] = [None] * len(part.matchups)
                notes.append(f"Some percentiles are left empty. {error}")
    for outcome in solver.results if part.other_outcomes else ():
        if outcome not in RESULTS:
            columns[outcome_column(outcome)] = solver.answer(partial(_chances, outcome))
    if part.other_outcomes and solver.has_scores and "score" not in columns:
        columns["score"] = solver.answer(partial(_column, "score"))
    return Cells(columns, [*notes, *solver.notes, *(course.notes if course else ())])


def _column(name: str, solver: Solver) -> list[Any]:
    if name in PERCENTILES:
        return solver.percentiles.find(Fraction(PERCENTILES[name]))
    if (rounds := over_by(name)) is not None:
        return _given_out(solver, solver.over_by(rounds))
    if name == "score":
        scores = solver.scores()
        return [None] * len(solver.starts) if scores is None else _given_out(solver, scores)
    return _chances(CHANCES[name], solver) if name in CHANCES else _given_out(solver, solver.means())


def _chances(outcome: Hashable, solver: Solver) -> list[Any]:
    return _given_out(solver, solver.chances(outcome))


def _given_out(solver: Solver, values: list[Any]) -> list[Any]:
    # Matchups that come to the same position share one object, which is converted once.
    exact = {key: solver.public(value) for key, value in dict(zip(map(id, values), values, strict=True)).items()}
    return list(map(exact.__getitem__, map(id, values)))


def _solve_shipment(parts: list[Part], no_limit: bool, bounds: Bounded) -> list[Cells]:
    return [solve_part(part, Work(None, no_limit, bounds)) for part in parts]


def solve_parts(parts: Sequence[Costed], work: Work, executor: Executor | None) -> Iterator[Cells]:
    """The cells of each part, in order. Progress goes by the estimated seconds given with each."""
    total = sum(seconds for _, seconds in parts) or 1
    if executor is None:
        done, pace = 0.0, Pace()
        for part, seconds in parts:
            with work.stage(seconds / total):
                cells = solve_part(part, work)
            done += seconds / total
            if seconds_each := pace.measure(done):
                # Parts differ more than their estimates say, so only what is plainly too long is refused.
                forecast = Cost(seconds_each * (1 - done))
                if not work.allows(forecast, GIVE_UP_SECONDS):
                    work.require(forecast, "This table", "Try fewer or smaller matchups")
            yield cells
        return
    shipments: list[list[Costed]] = [[]]
    for costed in parts:
        if (
            sum(seconds for _, seconds in shipments[-1]) > min(_SHIPMENT_SECONDS, total / _LEAST_SHIPMENTS)
            or len(shipments[-1]) > 500
        ):
            shipments.append([])
        shipments[-1].append(costed)
    futures = [
        executor.submit(_solve_shipment, [part for part, _ in each], work.no_limit, work.bounds) for each in shipments
    ]
    try:
        for future, shipment in zip(futures, shipments, strict=True):
            with work.stage(sum(seconds for _, seconds in shipment) / total):
                while not wait([future], timeout=0.1).done:
                    work.pulse()
            yield from future.result()
    finally:
        for future in futures:
            future.cancel()
