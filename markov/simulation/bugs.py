"""Bugs that simulators often have. Each is a small change to a rule book, which the general engine then solves."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from types import SimpleNamespace
from typing import Any, NamedTuple

from ..engine.problem import Problem
from ..engine.solver import Solver
from ..model.game_type import Matchup
from ..model.house_rules import under_house_rules
from ..model.inner import origin
from ..model.model import Model, adapt
from ..model.steps import End, Holding, Step

MISCOUNTED_DICE = {
    "die-one-more": (1, "Every numbered die has one side too many. Look for a range that takes in both its ends."),
    "die-one-fewer": (-1, "Every numbered die has one side too few. Look for a range that leaves out its end."),
}
TIES_TO = "A tied roll is given to {}, not rolled again. Look for a >= or a bare else."


class BuggyBook(NamedTuple):
    """A rule book with a bug in it."""

    cls: type  # a subclass of the rule book
    side: Callable[[Any], object]  # a side, as the rule book takes it
    holdings: Callable[[Any, Any], Any]  # given the book and a state, as the game itself shows them
    shares_steps: bool = True  # whether the steps are the same from any start


class Bug(NamedTuple):
    """A hypothesis for `check` to try: another rule book, or only other settings."""

    name: str
    text: str
    book: BuggyBook | None = None
    settings: Callable[[Any], Any] | None = None
    applies: Callable[[Matchup], bool] = lambda sides: True
    only_in_traces: bool = False


class _Buggy:
    """The game of one matchup with a bug."""

    def __init__(self, book: BuggyBook, sides: Matchup, settings: Any) -> None:
        right, self._holdings = settings.rulebook(*map(book.side, sides)), book.holdings
        self._book = book.cls(**{each.name: getattr(right, each.name) for each in fields(right)})
        # These books ask the dice in so few ways that merging gains nothing.
        model = Model(self._book).following(is_unmerged=True, remembers=True)
        self.start, self.step, self.describe = model.start, model.step, model.describe

    def holdings(self, state: Any) -> Any:
        return self._holdings(self._book, origin(state))


def buggy_solver(book: BuggyBook, family: Sequence[Matchup], settings: Any) -> Solver:
    """The solver of these matchups under a rule book with a bug."""
    models = [adapt(under_house_rules(Model(_Buggy(book, sides, settings)), settings)) for sides in family]
    return Solver(Problem(models[0], starts=[model.start() for model in models]))


class _MiscountedDice:
    def __init__(self, dice: Any, more: int) -> None:
        self._dice, self._more = dice, more

    def __getattr__(self, name: str) -> Any:
        method = getattr(self._dice, name)
        if name not in ("roll", "total", "pool", "tally"):
            return method

        def miscounted(*arguments: Any, **keywords: Any) -> Any:
            *number, die = (*arguments, *(keywords[key] for key in ("n", "die") if key in keywords))
            return method(*number, max(die + self._more, 1) if isinstance(die, int) else die)

        return miscounted


def _solver_like(solver: Solver, **method: Callable[..., Any]) -> Solver:
    """The solver of a game that starts and is seen like this one, but has another `round` or `step`."""
    game = SimpleNamespace(start=solver.model.start, holdings=solver.model.holdings, **method)
    return Solver(Problem(Model(game), starts=solver.starts))


def miscounted_dice(more: int, solver: Solver) -> Solver:
    """The solver of the game with `more` sides on each die that it asks for by its number of sides."""
    game = solver.model.game
    return _solver_like(solver, round=lambda state, dice: game.round(state, _MiscountedDice(dice, more)))


def stopping_early(solver: Solver) -> Solver:
    """The solver of the game that is over when a side is down to one, for any game with holdings."""

    def step(state: Any) -> Step:
        a, b = (side.left for side in solver.model.holdings(state) or (Holding("", 2),) * 2)
        return End("a" if a > b else "b" if b > a else "draw") if min(a, b) == 1 else solver.problem.steps.step(state)

    return _solver_like(solver, step=step)
