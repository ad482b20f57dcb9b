"""The states of a chain that the game itself never sees, and how any value of a game's is shown."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..errors import LimitError
from .steps import End

Points: TypeAlias = int | Fraction | None

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 5


class StartAgainError(LimitError):
    """The rounds are now followed in another way, so the states inside them that were found before no longer hold."""


class Snapshot:
    """Stands for one of a game's values that Python cannot hash, or would take for another. It equals only itself."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def thawed(self, in_order: bool = True) -> Any:
        """The value. `in_order`, it has ordinary lists in place of any bags."""
        return self.value

    def __repr__(self) -> str:
        return "nothing" if self.thawed() is self else shown(self.thawed())


class Forgotten(Enum):
    STATE = "stands for the state in which a round began, where that no longer matters"

    __hash__ = object.__hash__


FORGOTTEN = Forgotten.STATE


PASSES_LEFT = "passes left"  # no variable of a game can have this name


class Inner:
    """A state inside the round that began in `state`."""

    __slots__ = ()
    state: Any

    @property
    def line(self) -> str | None:
        """Such as `mine.py, line 7`."""
        return None

    @property
    def lines(self) -> list[int]:
        """The numbers of the lines that have called its function, and last its own."""
        return [0]

    @property
    def is_passing(self) -> bool:
        """Whether it only counts the time or a score, on the way to one other state."""
        return False

    def moment(self, describe: Callable[[Any], str]) -> str:
        """Where in the round it lies, in words."""
        raise NotImplementedError

    def variables(self) -> dict[str, Any]:
        """The round's live variables by the game's own names."""
        return {}

    def forgotten(self) -> dict[str, int]:
        """The names that no other variable may take, though theirs are no longer live, with the depth of each call."""
        return {}

    def passes(self) -> dict[str, Any]:
        """What is left of the `for` loops that are under way, as a variable."""
        return {}

    def answers(self) -> list[Any]:
        """What has been rolled or chosen beyond those."""
        return []


@dataclass(frozen=True, slots=True, eq=False)
class Ended(Inner):
    """The round has returned this end. There is one such object for each state and end."""

    state: Any
    end: End

    def moment(self, describe: Callable[[Any], str]) -> str:
        return f"ended in {self.end.outcome}"


def origin(state: Any) -> Any:
    """The game's own state: for one inside a round, that in which the round began, if that is known."""
    return own(state.state if isinstance(state, Inner) and state.state is not FORGOTTEN else state)


def own(state: Any) -> Any:
    """A state as the game's own code has it."""
    return state.thawed() if isinstance(state, Snapshot) else state


def as_key(value: Any) -> Any:
    """What names a state in a result: its `origin`, or the snapshot of that if it cannot be looked up."""
    value = value.state if isinstance(value, Inner) and value.state is not FORGOTTEN else value
    found = own(value)
    try:
        return found if hash(found) == hash(again := own(value)) and found == again else value
    except TypeError:
        return value


def shown(value: Any, depth: int = 0) -> str:
    """A value as its author would write it, and never by its address."""
    text = repr(value)
    if not _ADDRESS.search(text):
        return text
    if callable(value) and hasattr(value, "__name__"):
        return str(value.__name__)

    def each(values: Any) -> str:
        return ", ".join(shown(part, depth + 1) for part in values) if depth < _DEEPEST else "..."

    if isinstance(value, dict):
        return "{" + ", ".join(f"{each([key])}: {each([part])}" for key, part in value.items()) + "}"
    if type(value) in (list, tuple, set):
        return f"{text[0]}{each(value)}{text[-1]}"
    names = getattr(value, "_fields", None) or getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
    fields = ", ".join(f"{name}={each([getattr(value, name)])}" for name in names if hasattr(value, name))
    return f"{type(value).__name__}({fields})"


def as_text(value: Any) -> str:
    """The same for reading, where `str` may say it better."""
    return shown(value) if _ADDRESS.search(text := str(value)) else text


class Way(NamedTuple):
    """One way from the beginning of a round to its first decision."""

    decision: Any  # the state of the chain
    answers: tuple[Any, ...]  # what was rolled
    points: Points  # what the round has scored, where the chain has counted that already
    variables: dict[str, Any]  # the round's own, there
