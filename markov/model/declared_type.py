"""The record of a `DiceGame`, which declares its own notation and settings, or of a user's subclass of one."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from inspect import Signature
from typing import Any

from ..errors import InputError
from .declared import AnyGame, DiceGame
from .game_type import GameType, Matchup
from .notation import plain
from .parameters import signature_of
from .settings import Rules

_NO_RULES = {"name", "title", "brief", "readings", "example_sides", "__init__", "__doc__", "_abc_impl"}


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
