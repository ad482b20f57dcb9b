"""Lets the matchups of a table share the rounds that they follow, where those cannot depend on the starting sides.

The rounds are followed on a copy of the game that has no `a` and no `b`. The moment that it asks for one, or
fails in any other way, each matchup goes back to following its own.
"""

import sys
from contextlib import suppress
from typing import Any

from ..game_type import GameType
from ..inner import StartAgainError
from ..settings import SIDES, Rules
from ..steps import Step
from .follow import Rounds


class SidelessRounds(Rounds):
    """The rounds of all games of a class that have these attributes, and the same `outside` them."""

    def __init__(self, cls: type, attributes: dict[str, Any], outside: object) -> None:
        traps = dict.fromkeys(SIDES, property(lambda _: self._fail()))
        game: object = object.__new__(type(cls.__name__, (cls,), {**traps, "__module__": cls.__module__}))
        vars(game).update(attributes)
        super().__init__(game)
        self.serves, self.has_failed = (attributes, outside), False
        self._steps: dict[Any, Step] = {}

    def _fail(self) -> None:
        self.has_failed = True  # in case the game catches the error
        raise LookupError

    def stir(self, state: Any) -> None:
        self._steps.pop(state, None)
        super().stir(state)

    def step(self, state: Any) -> Step:
        if state not in self._steps:
            try:
                self._steps[state] = super().step(state)
            except Exception:
                self.has_failed = True
        if self.has_failed:
            raise StartAgainError  # the states inside rounds may be others for the game's own steps
        return self._steps[state]


def shared_rounds(game: object, game_type: GameType, settings: Rules) -> SidelessRounds | None:
    """Those of the games before it under these settings, if it differs from them in nothing but its sides."""
    cls, known, variables = type(game), game_type.shared_rounds, game_type.file_variables
    with suppress(Exception):
        attributes = {name: value for name, value in vars(game).items() if name not in SIDES}
        # Its constructor or its start may have put a side in a global.
        outside = variables.pickled() if variables else dict(vars(sys.modules[cls.__module__])), dict(vars(cls))
        shared = known[settings] = known.get(settings) or SidelessRounds(cls, attributes, outside)
        if shared.serves == (attributes, outside):
            return shared
    return None
