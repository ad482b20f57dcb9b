"""Lets the matchups of a table share the rounds that they follow, where those cannot depend on the starting sides.

The rounds are followed on a copy of the game that has no `a` and no `b`. The moment that it asks for one, or fails in
any other way, each matchup goes back to following its own.
"""

from contextlib import suppress
from typing import Any, NoReturn

from ..game_type import GameType
from ..inner import StartAgainError
from ..settings import SIDES, Rules
from ..steps import Step
from .follow import Rounds
from .plan import Replan
from .source import last_name


class SidelessRounds(Rounds):
    """The rounds of all games of a class that have these attributes."""

    def __init__(self, cls: type, attributes: dict[str, Any], start: Any) -> None:
        traps = dict.fromkeys(SIDES, property(lambda _: self._fail()))
        game: object = object.__new__(type(cls.__name__, (cls,), {**traps, "__module__": cls.__module__}))
        vars(game).update(attributes)
        self.attributes, self.has_failed = attributes, False
        super().__init__(game, start, is_users=True)
        # In its namespace it would find no trap, and by its class it could tell the copy from the game.
        names = {*map(last_name, self.plan.vocabulary.nodes), *self.plan.vocabulary.unread}
        self.has_failed |= self.values.sees_namespaces or not names.isdisjoint({"type", "__class__"})
        self.has_failed |= any(vars(each).get("__slots__") for each in cls.__mro__)  # which are not copied

    def let_choices_take_time(self) -> NoReturn:
        self.has_failed = True  # the other matchups may have luck
        self.plan.restart()

    def _fail(self) -> None:
        self.has_failed = True  # in case the game catches the error
        raise LookupError

    def begin_anew(self) -> None:
        self._steps: dict[Any, Step] = {}
        super().begin_anew()

    def step(self, state: Any) -> Step:
        if state not in self._steps:
            try:
                step = super().step(state)
                self._steps[state] = step
            except StartAgainError:
                raise
            except Exception:
                self.has_failed = True
        if self.has_failed:
            raise StartAgainError  # the states inside rounds are others for the game's own steps
        return self._steps[state]


def shared_rounds(game: object, start: Any, game_type: GameType, settings: Rules) -> SidelessRounds | None:
    """Those of the games before it under these settings, if it differs from them in nothing but its sides."""
    known = game_type.shared_rounds
    with suppress(Exception, Replan):
        attributes = {name: value for name, value in vars(game).items() if name not in SIDES}
        shared: SidelessRounds = known.get(settings) or known.setdefault(
            settings, SidelessRounds(type(game), attributes, start)
        )
        if all(shared.frozen(value) == shared.frozen(vars(shared.game)[name]) for name, value in attributes.items()):
            return shared if attributes.keys() == shared.attributes.keys() else None
    return None
