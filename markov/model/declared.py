"""A game that declares its own notation and settings, as the three games of the library do; and its record."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from copy import copy
from functools import cached_property
from inspect import Signature
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

from ..errors import InputError
from .game_type import GameType, Matchup
from .notation import counted_up, plain
from .parameters import signature_of
from .settings import Rules
from .steps import End, Game, Step

Side = TypeVar("Side", bound=Hashable)
GameRules = TypeVar("GameRules", bound=Rules)

_NO_RULES = {"name", "title", "brief", "readings", "example_sides", "__init__", "__doc__", "_abc_impl"}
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


class DeclaredType(GameType):
    """A `GameType` that reads the class's declarations, where a plain class has only its constructor."""

    cls: type[AnyGame]
    has_sides = True

    def __init__(self, cls: type[AnyGame], file: str | None = None) -> None:
        super().__init__(cls, file)
        if "title" in vars(cls):
            self.name, self.title = file or cls.name, cls.title
        self.rules_type, self.unit, self.readings = cls.rules_type, cls.unit, getattr(cls, "readings", ())

    @cached_property
    def has_parents_rules(self) -> bool:
        """Whether it overrides nothing of a built-in game but its words, and so is the same game."""
        if self.parent is None:
            return False
        ours = self.parent.cls
        added = {name for cls in set(self.cls.__mro__) - set(ours.__mro__) for name in vars(cls)} - _NO_RULES
        # Python keeps its own books in every class, under special names that change from version to version.
        added = {name for name in added if not name.startswith("__") or name in vars(object)}
        return not any(hasattr(ours, name) or name in ("round", "sides", "settings") for name in added)

    @property
    def is_standard(self) -> bool:
        """Whether it also has no constructor of its own, which might change the sides that it is given."""
        return self.has_parents_rules and not self._has_own_constructor

    @property
    def brief(self) -> str:
        return vars(self.cls).get("brief") or super().brief or self.cls.brief

    @property
    def example_sides(self) -> Matchup:
        return self.cls.example_sides

    @property
    def counts_dice(self) -> bool:
        return self.cls.counts_dice

    def read_side(self, value: object, side: int) -> Any:
        return self.cls.read_side(plain(value))

    def show_side(self, value: Any, side: int) -> str:
        return self.cls.show_side(value)

    def read_pattern(self, text: str, side: int) -> list[Any]:
        return self.cls.read_pattern(plain(text))

    def read_matchup(self, a: object, b: object) -> Matchup:
        if a is None and b is None and self._has_own_constructor:
            signature = signature_of(self.cls)
            defaults = [each.default for each in signature.parameters.values()][:2]
            if not _binds(signature.bind_partial, None, None):
                return self._construct((), {}).sides
            if all(isinstance(default, int | str) for default in defaults):
                a, b = defaults
        return self.cls.read_sides(a, b)

    @property
    def _has_own_constructor(self) -> bool:
        return self.cls.__init__ is not DiceGame.__init__

    def _construct(self, sides: Sequence[object], keywords: dict[str, str]) -> AnyGame:
        if not _binds(signature_of(self.cls).bind, *sides, **keywords):
            raise InputError(f"{self.cls.__name__} needs more than sides and settings. Give its parameters defaults.")
        return self.cls(*sides, **keywords)  # type: ignore[arg-type]

    def build(self, sides: Matchup, settings: Rules) -> AnyGame:
        """Make the game.

        A subclass's own constructor may change anything, so it is called, with as much as it takes.
        """
        if not self._has_own_constructor:
            return self.cls.between(*sides, settings)
        signature, defaults, given = signature_of(self.cls), self.rules_type().everything(), settings.deciders()
        changed = {
            name: value for name, value in settings.everything().items() if name in given or value != defaults[name]
        }
        takes_sides = _binds(signature.bind_partial, None, None)
        taken = [name for name in changed if _binds(signature.bind_partial, **{name.replace("-", "_"): None})]
        game = self._construct(
            _as_arguments([*map(self.cls.show_side, sides)], signature) if takes_sides else (),
            {name.replace("-", "_"): changed.pop(name) for name in taken},
        )
        rules = game.settings
        for name, value in changed.items():
            rules = rules.changed(name, rules.names()[name].parse(name, value))
        rules.validate()
        return game.varied(*(game.sides if takes_sides else sides), rules)

    def read_back(self, game: AnyGame) -> tuple[Matchup, Rules]:
        return game.sides, game.settings


def _binds(bind: Callable[..., object], /, *values: object, **keywords: object) -> bool:
    try:
        bind(*values, **keywords)
    except TypeError:
        return False
    return True


def _as_arguments(sides: list[str], signature: Signature) -> list[int | str]:
    """The sides as a constructor takes them.

    A side of ordinary dice is given as their number, unless the constructor asks for text.
    """
    first = next(iter(signature.parameters.values()))
    wants_text = isinstance(first.default, str) or first.annotation in (str, "str")
    plain_dice = [None if wants_text else re.fullmatch(r"([0-9]+)|([0-9]*)d6", side) for side in sides]
    return [int(each[1] or each[2] or 1) if each else side for each, side in zip(plain_dice, sides, strict=True)]
