"""Lets the matchups of a table share the rounds that they follow, where those cannot depend on the starting sides.

The rounds are followed on a copy of the game that has no `a` and no `b`. The moment that it asks for one, or
fails in any other way, each matchup goes back to following its own.
"""

import sys
from collections.abc import Callable
from typing import Any

from ..inner import StartAgainError
from ..outside import FileVariables
from ..settings import SIDES
from ..steps import Step
from .follow import Rounds


def _all_but_sides(game: object) -> dict[str, Any]:
    return {name: value for name, value in vars(game).items() if name not in SIDES}


class SidelessRounds:
    """For the games of one class under one set of rules."""

    def __init__(self) -> None:
        self._rounds: Rounds | None = None
        self._rest: object = None
        self._steps: dict[Any, Step] = {}
        self._has_failed = False

    @property
    def rounds(self) -> Rounds | None:
        """Those that the matchups share, for as long as they do."""
        return None if self._has_failed else self._rounds

    def forget(self, state: Any) -> None:
        self._steps.pop(state, None)

    def _fail(self) -> None:
        self._has_failed = True  # in case the game catches the error
        raise LookupError

    def serves(self, game: object, variables: FileVariables | None) -> bool:
        """Whether the game differs in nothing but its sides from those before it."""
        try:
            # Its constructor or its start may have put a side in a global.
            outside = variables.pickled() if variables else dict(vars(sys.modules[type(game).__module__]))
            rest = _all_but_sides(game), outside, dict(vars(type(game)))
            if self._rounds is None and not self._has_failed:
                cls, traps = type(game), dict.fromkeys(SIDES, property(lambda _: self._fail()))
                copy: object = object.__new__(type(cls.__name__, (cls,), {**traps, "__module__": cls.__module__}))
                vars(copy).update(rest[0])
                self._rounds, self._rest = Rounds(copy), rest
            return not self._has_failed and rest == self._rest
        except Exception:
            self._has_failed = True
            return False

    def step(self, own_step: Callable[[Any], Step], state: Any) -> Step:
        if self._rounds and not self._has_failed and state not in self._steps:
            try:
                self._steps[state] = self._rounds.step(state)
            except Exception:
                self._has_failed = True
                raise StartAgainError from None  # the states inside rounds may be others for the game's own steps
        return own_step(state) if self._has_failed else self._steps[state]
