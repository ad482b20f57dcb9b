"""What `DiceWar`, `BloodDice` and `DestinyBattle` have in common, and the record of such a game."""

import re
from collections.abc import Callable
from copy import copy
from functools import cache, cached_property
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from ..errors import InputError
from ..model.game_type import GameType, Matchup, Parts
from ..model.notation import counted_up, plain
from ..model.parameters import binds, signature_of
from ..model.settings import Rules
from ..model.steps import Holding, Step


class Steps(Protocol):
    """A rule book's game on compact states, which is faster to follow than its rounds."""

    def start(self) -> Any: ...

    def step(self, state: Any, /) -> Step: ...

    def holdings(self, state: Any, /) -> tuple[Holding, Holding] | None: ...

    def describe(self, state: Any, /) -> str: ...


class About(NamedTuple):
    """A built-in game's words, notation and parts."""

    name: str
    title: str
    brief: str
    readings: tuple[str, ...]  # of the gaps in the rules
    rules_type: type[Rules]
    read_side: Callable[[str], Any]
    show_side: Callable[[Any], str]
    example_sides: tuple[str, str]
    parts: Parts
    unit: str = "dice"  # what a side runs out of
    read_pattern: Callable[[str], list[Any]] | None = None  # the sides that one entry of a table stands for
    without_sides: str = ""  # what to say where none are given, if the example is not the normal game
    only_parts: str = ""  # what to say of a log of whole games, if only their parts can be checked


class BuiltInGame:
    """A matchup of a built-in game: two sides in its notation, and its settings as keywords."""

    about: ClassVar[About]

    def __init__(self, a: str | int | None = None, b: str | int | None = None, **settings: object) -> None:
        self._set_up(_read_sides(self.about, a, b), self.about.rules_type.of(settings.items()))

    def _set_up(self, sides: Matchup, settings: Any) -> None:
        vars(self).pop("steps", None)
        self.sides, self.settings = sides, settings

    @classmethod
    def between(cls, sides: Matchup, settings: Rules) -> Self:
        """The game with sides and settings that are already read."""
        game = cls.__new__(cls)
        game._set_up(sides, settings)
        return game

    @classmethod
    def _game_type(cls, file: str | None) -> GameType:
        return _record_of(cls) if "about" in vars(cls) else BuiltInType(cls, file)

    @property
    def a(self) -> str:
        return self.about.show_side(self.sides[0])

    @property
    def b(self) -> str:
        return self.about.show_side(self.sides[1])

    @property
    def rules(self) -> dict[str, str]:
        """Every setting in force, per side."""
        rules: dict[str, str] = self.settings.resolved()
        return rules

    def __repr__(self) -> str:
        defaults = self.about.rules_type().everything()
        changed = [f"{k.replace('-', '_')}={v!r}" for k, v in self.rules.items() if v != defaults[k]]
        return f"{type(self).__name__}({', '.join([repr(self.a), repr(self.b), *changed])})"

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and (self.sides, self.settings) == (other.sides, other.settings)

    def __hash__(self) -> int:
        return hash((self.sides, self.settings))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "steps"}

    @cached_property
    def steps(self) -> Any:
        return self._make_steps()

    def _make_steps(self) -> Steps:
        raise NotImplementedError

    def start(self) -> Any:
        return self.steps.start()

    def step(self, state: Any) -> Step:
        steps: Steps = self.steps
        return steps.step(state)

    def holdings(self, state: Any) -> tuple[Holding, Holding] | None:
        steps: Steps = self.steps
        return steps.holdings(state)

    def describe(self, state: Any) -> str:
        steps: Steps = self.steps
        return steps.describe(state)

    def _whole(self) -> Any:
        """What is solved: this game, or one around it, such as a match."""
        return self

    def _notes(self) -> list[str]:
        return []


class BuiltInType(GameType):
    """The record of a built-in game, or of a user's subclass of one. Only the game itself has its parts."""

    cls: type[BuiltInGame]
    has_sides = True

    def __init__(self, cls: type[BuiltInGame], file: str | None = None) -> None:
        super().__init__(cls, file)
        self._about = about = cls.about
        self.rules_type, self.unit, self.readings = about.rules_type, about.unit, about.readings
        self.only_parts = about.only_parts
        self.is_built_in = cls.__module__.startswith("markov.")
        if self.is_built_in:
            self.name, self.title, self.parts = about.name, about.title, about.parts
        else:
            self.parts = Parts(trace=about.parts.trace)

    @property
    def brief(self) -> str:
        return (not self.is_built_in and super().brief) or self._about.brief

    @property
    def example_sides(self) -> Matchup:
        return self._about.example_sides

    @property
    def counts_dice(self) -> bool:
        return self.unit == "dice"

    def read_side(self, value: object, side: int) -> Any:
        return self._about.read_side(plain(value))

    def show_side(self, value: Any, side: int) -> str:
        return self._about.show_side(value)

    def read_pattern(self, text: str, side: int) -> list[Any]:
        read, text = self._about.read_pattern, plain(text)
        return read(text) if read else list(map(self._about.read_side, counted_up(text)))

    def read_matchup(self, a: object, b: object) -> Matchup:
        if a is None and b is None and self._has_own_constructor:
            a, b = [*(each.default for each in signature_of(self.cls).parameters.values()), None, None][:2]
            if not (isinstance(a, int | str) and isinstance(b, int | str)):
                return self.cls().sides if binds(self.cls) else _read_sides(self._about, None, None)
        return _read_sides(self._about, a, b)

    @property
    def _has_own_constructor(self) -> bool:
        return self.cls.__init__ is not BuiltInGame.__init__

    def build(self, sides: Matchup, settings: Rules) -> BuiltInGame:
        """A subclass's own constructor may change anything, so it is called: with the sides, if it takes them."""
        if not self._has_own_constructor:
            return self.cls.between(sides, settings)
        typed = [_as_argument(self._about.show_side(side)) for side in sides] if binds(self.cls, 0, 0) else []
        if not binds(self.cls, *typed):
            raise InputError(f"{self.cls.__name__} needs more than sides and settings. Give its parameters defaults.")
        defaults, given = self.rules_type().everything(), settings.deciders()
        changed = {k: value for k, value in settings.everything().items() if k in given or value != defaults[k]}
        keywords = {name.replace("-", "_"): value for name, value in changed.items()}
        if binds(self.cls, *typed, **keywords):
            game, changed = self.cls(*typed, **keywords), {}
        else:
            game = self.cls(*typed)
        rules = game.settings
        for name, value in changed.items():
            rules = rules.changed(name, rules.names()[name].parse(name, value))
        rules.validate()
        return self.remake(game, game.sides if typed else sides, rules)

    def remake(self, game: BuiltInGame, sides: Matchup, settings: Rules) -> BuiltInGame:
        """It keeps whatever else a subclass has set."""
        game = copy(game)
        game._set_up(sides, settings)
        return game

    def made_from(self, game: BuiltInGame, sides: Matchup, settings: Rules) -> tuple[Matchup, Rules]:
        return self.read_back(game)

    def read_back(self, game: BuiltInGame) -> tuple[Matchup, Rules]:
        return game.sides, game.settings

    def whole(self, game: BuiltInGame) -> Any:
        return game._whole()

    def notes(self, game: BuiltInGame) -> list[str]:
        return game._notes()

    def label(self, game: BuiltInGame) -> str:
        return repr(game)


_record_of: Callable[[type], GameType] = cache(BuiltInType)


def _read_sides(about: About, a: object, b: object) -> Matchup:
    if a is None and b is None and not about.without_sides:
        a, b = about.example_sides
    if a is None or b is None:
        example = " ".join(f'"{side}"' if " " in side else side for side in about.example_sides)
        neither = "" if about.without_sides else ", or neither"
        raise InputError(
            f"{about.title} needs both sides{neither}. For example: {about.name} {example}{about.without_sides}"
        )
    return about.read_side(plain(a)), about.read_side(plain(b))


def _as_argument(side: str) -> int | str:
    """A side as a subclass's constructor gets it: ordinary dice by their number."""
    ordinary = re.fullmatch(r"([0-9]+)|([0-9]*)d6", side)
    return int(ordinary[1] or ordinary[2] or 1) if ordinary else side
