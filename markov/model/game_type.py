"""A kind of game: a class, with the way to read its sides and settings and to make a game of it."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from ..errors import InputError
from .declared import AnyGame, DiceGame, is_ours
from .notation import counted_up, plain
from .settings import Rules

Matchup: TypeAlias = tuple[Any, Any]  # A's side and B's, as read; both None in a game without sides

NO_SIDES: Matchup = None, None
_NO_RULES = {  # what a subclass may define without changing the game
    *("name", "title", "brief", "readings", "example_sides", "__init__"),
    *("__module__", "__doc__", "__dict__", "__weakref__", "__annotations__", "__parameters__"),
    *("__abstractmethods__", "_abc_impl", "__firstlineno__", "__static_attributes__"),
}


class GameType(ABC):
    has_sides: bool
    counts_dice: bool  # whether a side can be a plain number
    example_sides: Matchup  # as they are typed
    rules_type: type[Rules]
    readings: tuple[str, ...] = ()
    unit = "holdings"  # what a side runs out of

    def __init__(self, cls: type, file: str | None = None) -> None:
        self.cls, self.file = cls, file  # the file is as the user named it
        self.name = file or cls.__name__
        self.followed: dict[Rules, Any] = {}  # the rounds that its matchups share
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)
        self.title = re.sub(r" (And|Of|The)(?= )", lambda small: small[0].lower(), words)

    def __reduce__(self) -> tuple[Any, ...]:
        from .loading import load_game_type

        return (load_game_type, (self.file,)) if self.file else (type(self), (self.cls,))

    @property
    def standard(self) -> type | None:
        """The class whose rules these are, by which shortcuts are found."""
        return self.cls

    @property
    def brief(self) -> str:
        """The class's docstring or, if it has none, its file's."""
        own = vars(self.cls).get("__doc__") or ""
        if own.startswith(f"{self.cls.__name__}("):  # what a dataclass is given in place of none
            own = ""
        return inspect.cleandoc(own or getattr(inspect.getmodule(self.cls), "__doc__", None) or "")

    def meaning(self, setting: str) -> str:
        return self.rules_type.declared()[setting].meaning

    @abstractmethod
    def read_side(self, value: object, side: int) -> Any:
        """Side 0 is A, and 1 is B."""

    @abstractmethod
    def show_side(self, value: Any, side: int) -> str | None: ...

    def read_pattern(self, text: str, side: int) -> list[Any]:
        """The sides that one entry of a table stands for."""
        return [self.read_side(each, side) for each in counted_up(text)]

    @abstractmethod
    def read_matchup(self, a: object, b: object) -> Matchup:
        """Two sides or, if both are None, those of the normal game."""

    @abstractmethod
    def build(self, sides: Matchup, settings: Rules) -> Any: ...

    @abstractmethod
    def read_back(self, game: Any) -> tuple[Matchup, Rules] | None:
        """The sides and settings from which `build` would make this game, if there are any."""


class DeclaredType(GameType):
    """A `DiceGame`, which says all this of itself."""

    cls: type[AnyGame]
    has_sides = True

    def __init__(self, cls: type[AnyGame], file: str | None = None) -> None:
        super().__init__(cls, file)
        if "title" in vars(cls):
            self.name, self.title = file or cls.name, cls.title
        self.counts_dice, self.example_sides, self.unit = cls.counts_dice, cls.example_sides, cls.unit
        self.rules_type, self.readings = cls.rules_type, getattr(cls, "readings", ())

    @property
    def standard(self) -> type | None:
        """A constructor of its own may change the sides that it is given."""
        return self.cls if self._has_own_constructor else self.rules_owner

    @cached_property
    def rules_owner(self) -> type:
        """A subclass that redefines nothing is the same game."""
        ours = next(filter(is_ours, self.cls.__mro__))
        added = {name for cls in set(self.cls.__mro__) - set(ours.__mro__) for name in vars(cls)} - _NO_RULES
        is_changed = any(hasattr(ours, name) or name in ("round", "sides", "settings") for name in added)
        return self.cls if is_changed else ours

    @property
    def brief(self) -> str:
        return vars(self.cls).get("brief") or super().brief or self.cls.brief

    def read_side(self, value: object, side: int) -> Any:
        return self.cls.read_side(plain(value))

    def show_side(self, value: Any, side: int) -> str:
        return self.cls.show_side(value)

    def read_pattern(self, text: str, side: int) -> list[Any]:
        return self.cls.read_pattern(plain(text))

    def read_matchup(self, a: object, b: object) -> Matchup:
        if a is None and b is None and self._has_own_constructor:
            signature = inspect.signature(self.cls)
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
        if not _binds(inspect.signature(self.cls).bind, *sides, **keywords):
            raise InputError(f"{self.cls.__name__} needs more than sides and settings. Give its parameters defaults.")
        return self.cls(*sides, **keywords)  # type: ignore[arg-type]

    def build(self, sides: Matchup, settings: Rules) -> AnyGame:
        """A subclass's own constructor may change anything, so it is called, with as much as it takes."""
        if not self._has_own_constructor:
            return self.cls.between(*sides, settings)
        signature, defaults, given = inspect.signature(self.cls), self.rules_type().everything(), settings.deciders()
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


def _as_arguments(sides: list[str], signature: inspect.Signature) -> list[int | str]:
    """A side of ordinary dice is given as their number, unless the constructor asks for text."""
    first = next(iter(signature.parameters.values()))
    wants_text = isinstance(first.default, str) or first.annotation in (str, "str")
    plain_dice = [None if wants_text else re.fullmatch(r"([0-9]+)|([0-9]*)d6", side) for side in sides]
    return [int(each[1] or each[2] or 1) if each else side for each, side in zip(plain_dice, sides, strict=True)]
