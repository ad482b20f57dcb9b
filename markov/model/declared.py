"""A game that declares its own notation and settings, as the three games of the library do."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from copy import copy
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from ..errors import InputError
from .notation import counted_up, plain
from .settings import Rules
from .steps import End, Game, Step

Side = TypeVar("Side", bound=Hashable)
GameRules = TypeVar("GameRules", bound=Rules)

_ENDS = {(True, False): End("a"), (False, True): End("b"), (False, False): End("draw")}


def ending(a_has_any: object, b_has_any: object) -> End:
    """How a game ends when a side, or both, has nothing left."""
    return _ENDS[bool(a_has_any), bool(b_has_any)]


class Holding(NamedTuple):
    """What a side has: as it is shown, and as a count of the game's units."""

    shown: str
    left: int


def leading_counts(state: object) -> tuple[Holding, Holding] | None:
    """What the sides hold, if the state begins with their counts."""
    if not (isinstance(state, tuple) and len(state) >= 2 and all(isinstance(n, int) for n in state[:2])):
        return None
    return Holding(str(state[0]), state[0]), Holding(str(state[1]), state[1])


def versus(holdings: tuple[Holding, Holding] | None, state: object) -> str:
    return " v ".join(side.shown for side in holdings) if holdings else str(state)


def is_ours(definition: object) -> bool:
    """Whether a class or a function is this library's own."""
    return (getattr(definition, "__module__", None) or "").startswith("markov.")


class DiceGame(ABC, Generic[Side, GameRules]):
    """A matchup: two sides and the rules. A subclass gives the class attributes and the abstract methods."""

    name: ClassVar[str]
    title: ClassVar[str]
    unit: ClassVar[str] = "dice"  # what a side runs out of
    example_sides: ClassVar[tuple[str, str]]
    has_default_sides: ClassVar[bool] = True  # whether the example is the normal game
    counts_dice: ClassVar[bool] = True  # whether a side can be a plain number of ordinary dice
    rules_type: ClassVar[type[Rules]]
    brief: ClassVar[str]
    readings: ClassVar[tuple[str, ...]]

    sides: tuple[Side, Side]
    settings: GameRules

    def __init__(self, a: str | int | None = None, b: str | int | None = None, **settings: object) -> None:
        self._set_up(*self.read_sides(a, b), self.rules_type.of(settings.items()))

    def _set_up(self, a: Side, b: Side, settings: Any) -> None:
        self.sides, self.settings = (a, b), settings

    @classmethod
    def between(cls, a: Side, b: Side, settings: Rules) -> Self:
        """The game with sides and settings that are already read."""
        game = cls.__new__(cls)
        game._set_up(a, b, settings)
        return game

    def varied(self, a: Side, b: Side, settings: Rules) -> Self:
        """The game with other sides and settings, and with whatever else a subclass keeps."""
        game = copy(self)
        game._set_up(a, b, settings)
        return game

    @property
    def a(self) -> str:
        return self.show_side(self.sides[0])

    @property
    def b(self) -> str:
        return self.show_side(self.sides[1])

    @property
    def rules(self) -> dict[str, str]:
        """Every setting in force, per side."""
        return self.settings.resolved()

    def __repr__(self) -> str:
        defaults = self.rules_type().everything()
        changed = [f"{k.replace('-', '_')}={v!r}" for k, v in self.rules.items() if v != defaults[k]]
        return f"{type(self).__name__}({', '.join([repr(self.a), repr(self.b), *changed])})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self.sides, self.settings) == (other.sides, other.settings)

    def __hash__(self) -> int:
        return hash((self.sides, self.settings))

    def __getstate__(self) -> dict[str, Any]:
        """All but what is worked out when it is needed."""
        cls = type(self)
        return {k: v for k, v in vars(self).items() if not isinstance(getattr(cls, k, None), cached_property)}

    # Notation

    @classmethod
    def read_sides(cls, a: object, b: object) -> tuple[Side, Side]:
        if a is None and b is None and cls.has_default_sides:
            a, b = cls.example_sides
        if a is None or b is None:
            example = " ".join(f'"{side}"' if " " in side else side for side in cls.example_sides)
            neither = ", or neither" if cls.has_default_sides else ""
            raise InputError(f"{cls.title} needs both sides{neither}. For example: {cls.name} {example}")
        return cls.read_side(plain(a)), cls.read_side(plain(b))

    @staticmethod
    @abstractmethod
    def read_side(text: str, /) -> Side: ...

    @staticmethod
    def show_side(side: Side, /) -> str:
        return str(side)

    @classmethod
    def read_pattern(cls, text: str) -> list[Side]:
        """The sides that one entry of a table stands for."""
        return [cls.read_side(each) for each in counted_up(text)]

    # The chain

    def start(self) -> Any:
        return self.state_of(*self.sides)

    def state_of(self, a: Side, b: Side) -> Any:
        """The state in which these sides start."""
        return a, b

    @abstractmethod
    def step(self, state: Any, /) -> Step: ...

    def holdings(self, state: Any) -> tuple[Holding, Holding] | None:
        """What A and B have in a state in which a round begins or the game is over."""
        return leading_counts(state)

    def describe(self, state: Any) -> str:
        """A name that tells the state from every other."""
        return versus(self.holdings(state), state)

    def decision_words(self, decision: Any) -> dict[str, Any]:
        """A card's columns, where the parts of the state would mean nothing to a player."""
        return {}

    def whole(self) -> Game:
        """What is solved: this game, or one around it, such as a match."""
        return self

    def notes(self) -> list[str]:
        """Anything odd about the matchup that the user should hear of."""
        return []


AnyGame: TypeAlias = DiceGame[Any, Any]
