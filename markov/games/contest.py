"""Games between two stocks of dice, which share the house rules `limit` and `match`."""

from abc import abstractmethod
from collections.abc import Hashable, Sequence
from typing import Any

from ..engine.chain import MAX_STATES, Size
from ..engine.problem import Problem
from ..engine.shortcuts import Shortcuts
from ..engine.solver import Solver
from ..errors import InputError, listed, quoted
from ..limits import OR_SIMULATE, is_lifted, past_limit
from ..model.game_type import Matchup
from ..model.house_rules import under_house_rules
from ..model.model import Model
from ..model.notation import count
from ..model.settings import Rules, Setting
from .facade import BuiltInGame, Steps


def count_or_off(name: str, meaning: str, likely: tuple[int, ...]) -> Setting:
    """A house rule that is `off`, or a whole number from 1 up."""

    def read(text: str) -> int | None:
        if text in ("off", "none"):
            return None
        if not (number := count(text)):
            raise InputError(f"Cannot read {quoted(text)} as {name}. Give a whole number from 1 up, or off.")
        return number

    return Setting(
        meaning, ("off",), read=read, house=True, likely=("off", *map(str, likely)), show=lambda n: str(n or "off")
    )


LIMIT = count_or_off(
    "limit",
    "Time runs out after so many rounds. The side with more dice then wins, and level is a draw.",
    (10, 20, 25, 30, 50, 100, 200, 250, 300, 500, 1000),
)
MATCH = count_or_off("match", "Games are played until a side has won so many. Draws count for nobody.", (1, 2, 3))
HOUSE_RULES = {"limit": LIMIT, "match": MATCH}


def single(settings: Any) -> Any:
    """The rules of one game, with no time limit."""
    return settings.with_values(limit=None, match=None)


def is_single(settings: Any) -> bool:
    return not (settings.limit or settings.match)


class Contest(BuiltInGame):
    """A game whose settings include `limit` and `match`."""

    def one_game(self) -> Steps:
        raise NotImplementedError

    def _make_steps(self) -> Any:
        return self.one_game() if is_single(self.settings) else self._whole()

    def _whole(self) -> Any:
        """The limit and the match go around a subclass's own step, which so sees only the states of one game."""
        if is_single(self.settings):
            return self
        return under_house_rules(Model(self).varied(settings=single(self.settings)), self.settings)


class ContestShortcuts(Shortcuts):
    """Extends the shortcuts of single games to time limits and matches.

    A subclass knows single games. A time limit keeps their families, and a match has a start of its own.
    """

    @abstractmethod
    def single_family(self, sides: Matchup) -> Hashable: ...

    @abstractmethod
    def covering(self, family: Sequence[Matchup]) -> Matchup:
        """Sides whose steps serve the whole family."""

    @abstractmethod
    def single_size(self, sides: Matchup, settings: Any) -> Size | None: ...

    def family(self, sides: Matchup, settings: Any) -> Hashable:
        return sides if settings.match else self.single_family(sides)

    def size(self, family: Sequence[Matchup], settings: Any) -> Size | None:
        return self.single_size(self.covering(family), settings) if is_single(settings) else None

    def solver(self, model: Model, family: Sequence[Matchup]) -> Solver:
        return Solver(self.problem(model, family), is_plain=True)

    def problem(self, model: Model, family: Sequence[Matchup]) -> Problem:
        settings: Any = model.settings
        model = model.varied(self.covering(family))
        if not is_lifted() and (settings.limit or 1) * (settings.match or 1) ** 2 > MAX_STATES:
            names = [f"`{name}`" for name in HOUSE_RULES if getattr(settings, name)]
            raise past_limit(
                f"With so high a {listed(names, 'and')}, the game has more than {MAX_STATES:,} states, the limit",
                f"Try a lower one{OR_SIMULATE}",
            )
        one_game = model.game.steps if is_single(settings) else model.game.one_game()
        starts = [one_game.state_of(*sides) for sides in family]
        if settings.match:
            starts = [model.start()]
        elif settings.limit:
            starts = [(start, 0) for start in starts]
        return Problem(model, self.size(family, settings), model.game.steps, starts)


def refuse_house_rules(settings: Rules) -> None:
    """Refuse a formula under any house rule, since it would ignore that."""
    known = settings.names()
    changed = [
        f"{name}={value}"
        for name, value in settings.resolved().items()
        if known[name].house or value in known[name].house_values
    ]
    if changed:
        raise InputError(
            f"There is no formula under the house rule {listed(changed)}. Leave it out, or use `odds` for the numbers."
        )
