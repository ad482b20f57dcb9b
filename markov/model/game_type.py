"""The one record of a game: its names, sides and settings, the way to make a matchup, and its optional parts."""

import inspect
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import cached_property
from importlib import import_module
from inspect import Parameter
from threading import RLock
from types import new_class
from typing import Any, ClassVar, NamedTuple, TypeAlias

from ..errors import InputError
from .notation import counted_up
from .parameters import BookRules, Written, as_argument, setting_of, show
from .settings import SIDES, Rules, Setting

Matchup: TypeAlias = tuple[Any, Any]  # A's side and B's, as read; both None in a game without sides

NO_SIDES: Matchup = None, None


class Parts(NamedTuple):
    """What a built-in game may have beside its rules. Each is named as `module:name`, and loaded when first needed."""

    shortcuts: str | None = None  # a `Shortcuts` class: a fast solver with sizes, formulas and an adviser
    simulator: str | None = None  # a `Simulator` class, for a second opinion
    bugs: str | None = None  # a list of `Bug`s that simulators of the game often have
    trace: str | None = None  # a `TraceNotation` class, for what its traces show
    guide: str | None = None  # a `Guide` class, by which the page follows a game at the table


class _FileRules(BookRules, book=object):
    """The settings of a user's own game, whose constructor is theirs to change."""

    game_type: ClassVar[Any]
    way_to_a_new_rule = (
        "To add one, give the class's constructor another parameter. The sides a and b come after the game."
    )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_of, (self.game_type, self.changes, self.given)


def _rules_of(game_type: Any, changes: Any, given: frozenset[str]) -> Any:
    return game_type.rules_type(changes, given=given)


class GameType:
    """The record of a game, from which its matchups are made.

    All is read from the rule book, a plain class: `a` and `b` are its sides, and its other parameters settings.
    """

    readings: tuple[str, ...] = ()  # of the gaps in the rules
    unit = "holdings"  # what a side runs out of
    only_parts = ""  # what to say of a log of whole games, if only their parts can be checked
    is_built_in = False
    function: Any = None  # if the game is a simulator

    def __init__(self, cls: type, file: str | None = None) -> None:
        self.cls, self.file = cls, file  # the file is as the user named it
        self.name = file or cls.__name__
        words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", cls.__name__)
        self.title = re.sub(r" (And|Of|The)(?= )", lambda small: small[0].lower(), words)
        self.parts = Parts()
        self.recipe: tuple[Any, ...] = type_of, (cls,)  # by which another process gets it
        self.scenes: Any = None  # the `Scenes` of a user's class, once a matchup has been made
        self._turn = RLock()
        self.shared_rounds: dict[Rules, Any] = {}  # between its matchups
        self.replays = 0  # how many of its matchups have had the replay check

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe

    def as_asked(self, takes_sides: bool, labels: Mapping[str, str] = {}) -> "GameType":
        """The same game for a question that gives two sides or none, and says which result each label stands for."""
        if labels:
            raise InputError(f"Labels are for a simulator's function, and {self.title} names its own outcomes.")
        return self

    def part(self, name: str) -> Any:
        """One of the `Parts` of the game, or None."""
        module, _, attribute = (getattr(self.parts, name) or "").partition(":")
        return getattr(import_module(module), attribute) if module else None

    # Words and settings

    @property
    def brief(self) -> str:
        """The rules in brief: the class's docstring or, if it has none, its file's."""
        own = self.cls.__doc__ or ""
        if own.startswith(f"{self.cls.__name__}("):  # what a dataclass is given in place of none
            own = ""
        return inspect.cleandoc(own or getattr(inspect.getmodule(self.cls), "__doc__", None) or "")

    @cached_property
    def rules_type(self) -> Any:
        return new_class("Rules", (_FileRules,), {"book": self.cls}, lambda names: names.update(game_type=self))

    def meaning(self, setting: str) -> str:
        return str(self.rules_type.meaning(setting))

    # Sides

    @cached_property
    def _sides(self) -> list[Setting]:
        """How each side is read. A side with neither a type nor a default is taken for a number of dice."""
        parameters, found = self.rules_type.parameters, []
        for side in SIDES if parameters.keys() >= set(SIDES) else ():
            name, parameter = f"side {side.upper()}", parameters[side]
            is_bare = parameter.annotation is parameter.default is Parameter.empty
            found.append(setting_of(name, parameter.replace(annotation=int) if is_bare else parameter))
        return found

    @property
    def has_sides(self) -> bool:
        return bool(self._sides)

    @property
    def example_sides(self) -> tuple[Any, ...]:
        """Two sides, as they are typed."""
        return tuple(side.values[0] or "6" for side in self._sides) or NO_SIDES

    @property
    def counts_dice(self) -> bool:
        """Whether a side can be a plain number."""
        return self.has_sides and self._sides[0].is_open and self.example_sides[0].isdigit()

    def read_side(self, value: object, side: int) -> Any:
        """A side from what the user gave. Side 0 is A, and 1 is B."""
        if not self.has_sides:
            raise InputError(
                f"{self.title} takes no sides, since it has no parameters a and b. Leave them out; "
                "--rule and --vary set its settings."
            )
        return self._sides[side].parse(SIDES[side], value)

    def show_side(self, value: Any, side: int) -> str | None:
        return show(value) if self.has_sides else None

    def read_pattern(self, text: str, side: int) -> list[Any]:
        """The sides that one entry of a table stands for."""
        return [self.read_side(each, side) for each in counted_up(text)]

    def read_matchup(self, a: object, b: object) -> Matchup:
        """Two sides or, if both are None, those of the normal game."""
        if a is None and b is None:
            if not self.has_sides:
                return NO_SIDES
            a, b = (self.rules_type.parameters[side].default for side in SIDES)
            if a is not Parameter.empty and b is not Parameter.empty:
                return a, b
        elif not self.has_sides or (a is not None and b is not None):
            return self.read_side(a, 0), self.read_side(b, 1)
        raise InputError(f"{self.title} needs both sides. For example: {self.name} {' '.join(self.example_sides)}")

    # Construction

    def build(self, sides: Matchup, settings: Any) -> Any:
        """The game's own object, for these sides and settings."""
        parameters = self.rules_type.parameters
        values = (dict(zip(SIDES, sides, strict=True)) if self.has_sides else {}) | settings.arguments()
        for name, parameter in parameters.items():
            if values.get(name, parameter.default) is Parameter.empty:
                raise InputError(f"{self.title} needs a value for {name}. Give it a default, or pass --rule {name}=...")
        in_order = [name for name, each in parameters.items() if each.kind is Parameter.POSITIONAL_ONLY]
        values = {name: parameters[name].default for name in in_order} | values
        values = {name: value.value() if isinstance(value, Written) else value for name, value in values.items()}
        return self.cls(*map(values.pop, in_order), **values)

    @contextmanager
    def leaving_no_trace(self) -> Iterator[None]:
        """Afterwards, what its constructors change outside their games is undone. So threads have to take turns."""
        with nullcontext() if self.is_built_in else self._turn:
            try:
                yield
            finally:
                if self.scenes:
                    self.scenes.clear()

    def remake(self, game: Any, sides: Matchup, settings: Rules) -> Any | None:
        """The game's object with other sides and settings, where that takes no call of its constructor."""
        return None

    def made_from(self, game: Any, sides: Matchup, settings: Rules) -> tuple[Matchup, Rules]:
        """The sides and settings of a game that was built from these."""
        return sides, settings

    def read_back(self, game: Any) -> tuple[Matchup, Rules] | None:
        """The sides and settings from which `build` would make this game, if there are any.

        The parameters are looked for among the attributes, and trusted only if they make an equal game.
        """
        try:
            values = {name: as_argument(each, getattr(game, name)) for name, each in self.rules_type.parameters.items()}
            sides = (values["a"], values["b"]) if self.has_sides else NO_SIDES
            rules = self.rules_type().with_arguments(values)
            twin = self.build(sides, rules)
            names = {*values, *getattr(twin, "__dict__", ())}
            patched = getattr(game, "__dict__", {}).keys() & set(dir(self.cls)) - names
            is_equal = all(getattr(twin, name) == getattr(game, name) for name in names)
            hash((sides, rules))
        except Exception:  # the user's own code, on values that it may never have been meant for
            return None
        are_caches = all(isinstance(getattr(self.cls, name), cached_property) for name in patched)
        return (sides, rules) if is_equal and are_caches else None

    # One of its matchups

    def whole(self, game: Any) -> Any:
        """What is solved: the game, or one around it, such as a match."""
        return game

    def notes(self, game: Any) -> list[str]:
        """Anything odd about the matchup that the user should hear of."""
        return []

    def label(self, game: Any) -> str:
        """The game as Python would name it."""
        return self.cls.__name__


def type_of(cls: type, file: str | None = None) -> GameType:
    """The record of the game that a class defines."""
    found: GameType = cls._game_type(file) if hasattr(cls, "_game_type") else GameType(cls, file)
    return found
