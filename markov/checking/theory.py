"""What a simulator may have been playing: the rules, or the rules with one cause of error."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, NamedTuple

from ..engine.problem import Problem
from ..engine.shortcuts import shortcuts_for, solver_for
from ..engine.solver import Solver
from ..limits import require
from ..model.game_type import Matchup
from ..model.model import Model
from ..model.settings import Rules
from ..simulation.bugs import BuggyBook, buggy_solver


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
    settings: Callable[[Any], Rules] | None = None
    book: BuggyBook | None = None
    steps: Callable[[Solver], Solver] | None = None
    logged_as: Mapping[str, str] = field(default_factory=dict)  # the results that are logged as others
    more_rounds: int = 0  # that each game is logged with
    is_named: bool = True  # or else it is only a rival, that keeps others from being blamed

    @property
    def is_in_the_logging(self) -> bool:
        return bool(self.logged_as or self.more_rounds)


RULES = Cause("", "")  # the null hypothesis


def solvers(model: Model, setups: Iterable[Setup], cause: Cause) -> Iterator[tuple[list[Setup], Solver]]:
    """The setups that share their work, each group with a solver that has a start for each."""
    shortcuts, book = shortcuts_for(model), cause.book
    families: dict[tuple[Rules, Hashable], list[Setup]] = defaultdict(list)
    changed = cache(partial(_settings, cause))
    for setup in setups:
        settings = changed(setup.settings)
        family = shortcuts.family(setup.sides, settings) if not book or book.shares_steps else setup.sides
        families[settings, (family, setup.start is None)].append(setup)
    sizes = (shortcuts.size(_sides(group), settings) for (settings, _), group in families.items())
    require(sum(size.chain for size in sizes if size), "Solving the log's games", "Try a log of smaller games")
    for (settings, _), group in families.items():
        if book:
            solver = buggy_solver(book, _sides(group), settings)
        elif group[0].start is not None:
            starts = [setup.start for setup in group]
            solver = Solver(Problem(model.varied(settings=settings), starts=starts))
        elif model.can_vary:
            solver = shortcuts.solver(model.varied(group[0].sides, settings), _sides(group))
        else:
            solver = solver_for(model)
        solver = cause.steps(solver) if cause.steps else solver
        yield group, solver.giving("auto" if cause is RULES else True)  # a cause needs no fractions


def _sides(group: Sequence[Setup]) -> list[Matchup]:
    return [setup.sides for setup in group]


def _settings(cause: Cause, settings: Rules) -> Rules:
    settings = cause.settings(settings) if cause.settings else settings
    settings.validate()
    return settings
