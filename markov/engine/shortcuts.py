"""What stands beside a game's rules: faster ways to its answers, and estimates of their cost.

They are found by a game's exact type, so a changed rule never meets one. It gets the general engine, which is
slower and right.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..errors import InputError
from ..model.game_type import GameType, Matchup
from ..model.model import Model, adapt, make
from ..model.settings import Rules
from ..model.steps import Game
from ..work import Bounded, Cost, Work
from .solver import Size, Solver

if TYPE_CHECKING:
    from .advice import Advice

_SECONDS_WORTH_SAVING = 0.1
_SECONDS_UNKNOWN = 0.002  # for a game with no estimate; it only shares out progress and work


class Symbolic(NamedTuple):
    """A game in terms of two chances, for formulas."""

    symbols: dict[str, str]  # the two names, with their meanings
    degree: int  # the most of them that are multiplied in one step
    weighted: Callable[[int, int], Game]  # the game where they, and all else, weigh as these two, and 1
    cost: Cost
    replaces: tuple[str, ...] = ()  # the settings that the symbols stand for


class Walk(NamedTuple):
    """A game in mid-play whose states are A's count of dice, with the same step at every count."""

    game: Any
    symbols: dict[str, str]  # for the two counts


class Shortcuts:
    """None at all. A game's own subclass overrides what it knows, for the settings that it knows."""

    def family(self, sides: Matchup, settings: Any) -> Hashable:
        """Matchups of one family are solved together, as starts in one chain."""
        return sides

    def families(self, matchups: Iterable[Matchup], settings: Rules) -> list[list[Matchup]]:
        """The matchups by family, in the order in which each is first met."""
        grouped = defaultdict(list)
        for sides in matchups:
            grouped[self.family(sides, settings)].append(sides)
        return list(grouped.values())

    def size(self, family: Sequence[Matchup], settings: Any) -> Size | None:
        """An estimate of the chain. Without one, work is stopped when it meets a limit, not refused beforehand."""
        return None

    def cost(self, family: Sequence[Matchup], settings: Any, columns: int) -> Cost:
        size = self.size(family, settings)
        if size is None:
            return Cost(_SECONDS_UNKNOWN)
        return size.odds if len(family) <= 2 else Cost(size.spread.seconds * columns / 3, size.spread.memory)

    def cost_for(self, family: Sequence[Matchup], settings: Any, columns: int, bounds: Bounded) -> Cost:
        """The same, in the kind of number that is wanted."""
        exact = self.cost(family, settings, columns)
        size = self.size(family, settings) if bounds and exact.seconds > _SECONDS_WORTH_SAVING else None
        return min(size.bounded, exact) if size and size.bounded else exact

    def solver(self, model: Model, family: Sequence[Matchup], work: Work) -> Solver:
        """For a family, given one of its games."""
        (sides,) = family
        return Solver(model.varied(sides), work)

    def more_dice_always_help(self, sides: Matchup, settings: Any) -> bool:
        """Whether it is proven that one more ordinary die never lowers A's chance against this B."""
        return False

    def advise(self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, work: Work) -> "Advice":
        from .advice import first_decisions

        if passed or scores:
            raise InputError(
                f"--passed and --scores are for Dice of Destiny's own rules, not {model.game_type.title}. Leave them "
                "out, or name a moment with --state."
            )
        return first_decisions(solver_for(model.varied(settings=model.settings.advising(side)), work), side)

    def symbolic(self, model: Model) -> Symbolic:
        raise InputError(
            f"{model.game_type.title} has no formula: nothing in its rules says which chances the symbols would "
            "stand for. Use `odds` for its exact fractions, or `table --vary` to see how they change."
        )

    def walk(self, game_type: GameType, settings: Rules) -> Walk:
        raise InputError(f"{game_type.title} has no formula for any numbers of dice. Give the two sides.")


_NONE = Shortcuts()
SHORTCUTS: dict[type | None, Shortcuts] = {}  # each game adds its own


def shortcuts_for(game: Model | GameType) -> Shortcuts:
    return SHORTCUTS.get(game.standard, _NONE)


def solver_for(game: object, work: Work) -> Solver:
    """For one game, which is refused at once if it is known to be past the limits."""
    model = adapt(game)
    shortcuts = shortcuts_for(model)
    if shortcuts is _NONE:  # its sides and settings need not even be looked at
        return Solver(model, work)
    solver = shortcuts.solver(model, [model.sides], work)
    solver.admit()
    return solver


def family_solver(game_type: GameType, family: Sequence[Matchup], settings: Rules, work: Work) -> Solver:
    model, shortcuts = make(game_type, family[0], settings), shortcuts_for(game_type)
    if shortcuts is not _NONE:
        return shortcuts.solver(model, family, work)
    solver = Solver(model, work)
    model.share_rounds()
    return solver
