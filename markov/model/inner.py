"""The states inside a round, which the game itself never sees."""

from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..errors import LimitError

Points: TypeAlias = int | Fraction | None

REFUSED = ...  # stands among a round's answers for a bad request, whose error the round has caught


class Forgotten(Enum):
    STATE = "stands for the state in which a round began, where that no longer matters"
    __hash__ = object.__hash__


FORGOTTEN = Forgotten.STATE


class StartAgainError(LimitError):
    """The rounds are now followed in another way, so the states inside them that were found before no longer hold."""


class Inner:
    """A state inside the round that began in `state`."""

    __slots__ = ()
    state: Any

    def moment(self, describe: Callable[[Any], str]) -> str:
        """Where in the round it lies, in words."""
        raise NotImplementedError

    def variables(self) -> dict[str, Any]:
        """The round's live variables by the game's own names, where they are known."""
        return {}

    def answers(self) -> list[Any]:
        """What has been rolled or chosen beyond those."""
        return []


def origin(state: Any) -> Any:
    """The game's own state: for one inside a round, that in which the round began."""
    return state.state if isinstance(state, Inner) and state.state is not FORGOTTEN else state


class Way(NamedTuple):
    """One way from the beginning of a round to its first decision."""

    decision: Any  # the state of the chain
    answers: tuple[Any, ...]  # what was rolled
    points: Points  # what the round has scored, where the chain has counted that already
    variables: dict[str, Any]  # the round's own, there
