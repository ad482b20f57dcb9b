"""What stands beside a game's rules: faster ways to its answers, and the sizes of its matchups.

They serve only a game that is known to play by those rules, so a changed rule never meets one. It gets the general
engine, which is slower and right.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..bounds import Bounded
from ..errors import InputError
from ..limits import require
from ..model.game_type import GameType, Matchup
from ..model.model import Model, adapt, make
from ..model.settings import Rules
from ..model.steps import Game
from .chain import Size
from .problem import Problem
from .solver import Solver

if TYPE_CHECKING:
    from .advice import Advice


class Symbolic(NamedTuple):
    """A game in terms of two chances, for formulas."""

    symbols: dict[str, str]  # the two names, with their meanings
    degree: int  # the most of them that are multiplied in one step
    weighted: Callable[[int, int], Game]  # the game where they, and all else, weigh as these two, and 1
    size: float
    replaces: tuple[str, ...] = ()  # the settings that the symbols stand for


class Walk(NamedTuple):
    """A game in mid-play whose states are A's count of dice, with the same step at every count."""

    game: Any
    symbols: dict[str, str]  # for the two counts


class Shortcuts:
    """How a game's matchups are solved. This class knows no shortcut; a game's subclass overrides what it knows.

    A game with shortcuts has no scores, and only the usual results.
    """

    def family(self, sides: Matchup, settings: Any) -> Hashable:
        """Matchups of one family are solved together, as starts in one chain."""
        return sides

    def covers(self, sides: Matchup, settings: Any) -> bool:
        """Whether the game's own solver and simulator play this matchup as the engine would."""
        return True

    def family_for_chances(self, sides: Matchup, settings: Any) -> Hashable:
        """The same, where nothing is asked but the chances."""
        return self.family(sides, settings)

    def size(self, family: Sequence[Matchup], settings: Any) -> Size | None:
        """Without one, work is stopped when it meets a limit, and is not refused beforehand."""
        return None

    def solver(self, model: Model, family: Sequence[Matchup]) -> Solver:
        """The solver for a family of matchups, given one of its games."""
        (sides,) = family
        return Solver(Problem(model.varied(sides)))

    def more_dice_always_help(self, sides: Matchup, settings: Any) -> bool:
        """Whether it is proven that one more ordinary die never lowers A's chance against this B."""
        return False

    def advise(
        self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, bounds: Bounded
    ) -> "Advice":
        from .advice import first_decisions

        if passed or scores:
            raise InputError(
                f"{model.game_type.title} takes no --passed and no --scores. Leave them out, or name a moment with "
                "--state."
            )
        return first_decisions(solver_for(model.varied(settings=model.settings.advising(side)), bounds), side)

    def symbolic(self, model: Model) -> Symbolic:
        raise InputError(
            f"{model.game_type.title} has no formula: nothing in its rules says which chances the symbols would "
            "stand for. Use `odds` for its exact fractions."
        )

    def walk(self, game_type: GameType, settings: Rules) -> Walk:
        raise InputError(f"{game_type.title} has no formula for any numbers of dice. Give the two sides.")


def shortcuts_for(game: Model | GameType) -> Shortcuts:
    game_type = game.game_type if isinstance(game, Model) else game
    found: Shortcuts = game_type.part("shortcuts")() if game.is_built_in else Shortcuts()
    return found


def solver_for(game: object, bounds: Bounded = False) -> Solver:
    """The solver of one game, which is refused at once if it is plainly too large."""
    model = adapt(game)
    # The sides and settings of a user's game need not even be looked at.
    solver = shortcuts_for(model).solver(model, [model.sides]) if model.is_built_in else Solver(Problem(model))
    model.remember_as_it_is()
    if solver.size:
        require(solver.size.chain, solver.problem.title)
    if not bounds:
        solver.exact.admit()
    return solver.giving(bounds)


def family_solver(game_type: GameType, family: Sequence[Matchup], settings: Rules, bounds: Bounded) -> Solver:
    """The solver of some matchups of a table, with a start for each."""
    model = make(game_type, family[0], settings)
    if game_type.is_built_in:
        return shortcuts_for(game_type).solver(model, family).giving(bounds)
    solver = Solver(Problem(model))
    if game_type.scenes:
        game_type.scenes.settle()
    model.require_two_sides()
    model.share_rounds()
    return solver.giving(bounds)
