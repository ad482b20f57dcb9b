"""What a simulator may have been playing: the rules, with no cause of error, or one, or two."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, NamedTuple, TypeAlias

from ..engine.problem import Problem
from ..engine.shortcuts import shortcuts_for, solver_for
from ..engine.solver import Solver
from ..limits import (
    require,
)
from ..model.game_type import Matchup
from ..model.model import Model
from ..model.settings import Rules
from ..simulation.bugs import BuggyBook, buggy_solver
from .statistics.laws import Law


class Setup(NamedTuple):
    """How some of a log's games began. `start` is a state, in a game whose sides cannot say it."""

    sides: Matchup
    settings: Rules
    start: Hashable | None = None


@dataclass(frozen=True, eq=False)
class Cause:
    """A bug hypothesis. It changes the settings, or the rule book, or any game's steps, or only what is logged."""

    name: str
    text: str
    topic: str  # causes with the same topic exclude each other
    settings: Callable[[Any], Rules] | None = None
    book: BuggyBook | None = None
    steps: Callable[[Solver], Solver] | None = None
    logged: Callable[[Law], Law] | None = None
    is_named: bool = True  # or else it is only a rival, that keeps others from being blamed
    turn: int = 0  # in the search, which may not get to the last
    nearer: "Cause | None" = None  # the value of the same setting that is tried before this one
    around: "Callable[[], list[Cause]] | None" = None  # the values next to this one, if it is fitted to the log
    may_pair: bool = True
    is_number: bool = False  # one of many values, so that some value may well make up for another bug


Theory: TypeAlias = tuple[Cause, ...]  # the empty theory is the null hypothesis: the rules as they stand


def solvers(model: Model, setups: Iterable[Setup], theory: Theory) -> Iterator[tuple[list[Setup], Solver]]:
    """The setups that share their work, each group with a solver that has a start for each."""
    shortcuts, books = shortcuts_for(model), [cause.book for cause in theory if cause.book]
    shares_steps = all(book.shares_steps for book in books)
    families: dict[tuple[Rules, Hashable], list[Setup]] = defaultdict(list)
    changed = cache(partial(_settings, theory))
    for setup in setups:
        settings = changed(setup.settings)
        family = shortcuts.family(setup.sides, settings) if shares_steps else setup.sides
        families[settings, (family, setup.start is None)].append(setup)
    sizes = (shortcuts.size(_sides(group), settings) for (settings, _), group in families.items())
    require(sum(size.chain for size in sizes if size), "Solving the log's games", "Try a log of smaller games")
    for (settings, _), group in families.items():
        if books:
            solver = buggy_solver(books, _sides(group), settings)
        elif group[0].start is not None:
            starts = [setup.start for setup in group]
            solver = Solver(Problem(model.varied(settings=settings), starts=starts))
        elif model.can_vary:
            solver = shortcuts.solver(model.varied(group[0].sides, settings), _sides(group))
        else:
            solver = solver_for(model)
        for cause in theory:
            solver = cause.steps(solver) if cause.steps else solver
        yield group, solver.giving(True if theory else "auto")  # a cause needs no fractions


def _sides(group: Sequence[Setup]) -> list[Matchup]:
    return [setup.sides for setup in group]


def _settings(theory: Theory, settings: Rules) -> Rules:
    for cause in theory:
        settings = cause.settings(settings) if cause.settings else settings
    settings.validate()
    return settings
