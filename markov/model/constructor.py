"""A game that is a plain class. Its constructor's parameters are its settings, and `a` and `b` its sides."""

import inspect
import re
import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from inspect import Parameter
from typing import Any, ClassVar, Self

from ..errors import InputError, quoted
from .game_type import NO_SIDES, GameType, Matchup
from .parameters import setting_of, show
from .settings import SIDES, Rules, Setting, spelling


@dataclass(frozen=True)
class ConstructorRules(Rules):
    """Each `ConstructorType` has a subclass of its own."""

    game_type: ClassVar["ConstructorType"]
    changes: tuple[tuple[str, Any], ...] = ()  # from the defaults

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return cls.game_type.settings

    def _value(self, name: str) -> Any:
        return dict(self.changes).get(name, self.game_type.default(name))

    def _with_value(self, name: str, value: Any) -> Self:
        values = {each: value if each == name else self._value(each) for each in self.declared()}
        return replace(
            self, changes=tuple((each, v) for each, v in values.items() if v != self.game_type.default(each))
        )

    @classmethod
    def canonical_name(cls, name: str) -> str:
        if spelling(name) not in map(spelling, cls.names()):
            if spelling(name) in SIDES and cls.game_type.has_sides:
                raise InputError(f"{name} is a side, not a setting. Give both sides after the game.")
            if spelling(name) in map(spelling, cls.game_type.parameters):
                raise InputError(
                    f"The parameter {quoted(name)} cannot be set from outside. To make it a setting, "
                    "give it the type int, bool, str, Fraction, Literal or Enum."
                )
        return super().canonical_name(name)

    @staticmethod
    def _way_to_a_new_rule() -> str:
        return "To add one, give the class's constructor another parameter."

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_of, (self.game_type, self.changes, self.given)


def _rules_of(game_type: "ConstructorType", changes: Any, given: frozenset[str]) -> Rules:
    return game_type.rules_type(changes, given=given)


class ConstructorType(GameType):
    rules_type: type[ConstructorRules]

    def __init__(self, cls: type, file: str | None = None) -> None:
        super().__init__(cls, file)
        self.parameters = _parameters(cls)
        # A side with neither a type nor a default is taken for a number of dice.
        found = {
            name: setting_of(f"side {name.upper()}", self.parameters[name])
            or setting_of(f"side {name.upper()}", self.parameters[name].replace(annotation=int))
            for name in SIDES
            if name in self.parameters
        }
        self._sides = [setting for setting in found.values() if setting] if len(found) == 2 else []
        self.has_sides = bool(self._sides)
        self.example_sides = tuple(side.values[0] or "6" for side in self._sides) or NO_SIDES  # type: ignore[assignment]
        self.counts_dice = self.has_sides and self._sides[0].is_open and self.example_sides[0].isdigit()
        self.rules_type = type("Rules", (ConstructorRules,), {"game_type": self})

    @cached_property
    def settings(self) -> dict[str, Setting]:
        """Parameters `x_a` and `x_b` that are alike make one setting `x`, per side."""
        found = {}
        for name, parameter in self.parameters.items():
            stem = name[:-2] if name.endswith(("_a", "_b")) and name[:-2] not in self.parameters else ""
            pair = [self.parameters.get(f"{stem}_{side}") for side in SIDES]
            per_side = all(p and (p.annotation, p.default) == (parameter.annotation, parameter.default) for p in pair)
            if not (name in SIDES and self.has_sides) and (
                setting := setting_of(stem if per_side else name, parameter)
            ):
                found[stem if per_side else name] = setting._replace(per_side=per_side)
        return found

    def _parameters_of(self, setting: str) -> list[str]:
        return [f"{setting}_{side}" for side in SIDES] if self.settings[setting].per_side else [setting]

    def _packed(self, setting: str, values: dict[str, Any]) -> Any:
        own = tuple(values[name] for name in self._parameters_of(setting))
        return own if self.settings[setting].per_side else own[0]

    def default(self, setting: str) -> Any:
        return self._packed(setting, {name: parameter.default for name, parameter in self.parameters.items()})

    def meaning(self, setting: str) -> str:
        """The comment beside the parameter, if it has one."""
        with suppress(OSError, TypeError):
            name = re.escape(self._parameters_of(setting)[0])
            if comment := re.search(rf"^\s*{name}\s*[:=].*?  # (.*)", inspect.getsource(self.cls), re.MULTILINE):
                return f"{comment[1][0].upper()}{comment[1][1:].rstrip('.')}."
        return super().meaning(setting)

    def read_side(self, value: object, side: int) -> Any:
        if not self.has_sides:
            raise InputError(
                f"{self.title} takes no sides, since its constructor has no parameters a and b. Leave them out; "
                "--rule and --vary set its settings."
            )
        return self._sides[side].parse(SIDES[side], value)

    def show_side(self, value: Any, side: int) -> str | None:
        return show(value) if self.has_sides else None

    def read_matchup(self, a: object, b: object) -> Matchup:
        if a is None and b is None:
            if not self.has_sides:
                return NO_SIDES
            a, b = (self.parameters[side].default for side in SIDES)
            if a is not Parameter.empty and b is not Parameter.empty:
                return a, b
        elif not self.has_sides or (a is not None and b is not None):
            return self.read_side(a, 0), self.read_side(b, 1)
        example = " ".join(self.example_sides)
        raise InputError(f"{self.title} needs both sides. For example: {self.name} {example}")

    def build(self, sides: Matchup, settings: Any) -> Any:
        values = dict(zip(SIDES, sides, strict=True)) if self.has_sides else {}
        for setting, value in settings.changes:
            each = value if self.settings[setting].per_side else [value]
            values |= zip(self._parameters_of(setting), each, strict=True)
        for name, parameter in self.parameters.items():
            if values.get(name, parameter.default) is Parameter.empty:
                raise InputError(f"{self.title} needs a value for {name}. Give it a default, or pass --rule {name}=...")
        in_order = [name for name, each in self.parameters.items() if each.kind is Parameter.POSITIONAL_ONLY]
        return self.cls(*(values.pop(name, self.parameters[name].default) for name in in_order), **values)

    def read_back(self, game: Any) -> tuple[Matchup, Rules] | None:
        """The parameters are looked for among the attributes, and trusted only if they make an equal game."""
        try:
            values = {name: getattr(game, name) for name in self.parameters}
            rules = self.rules_type()
            for setting in self.settings:
                rules = rules._with_value(setting, self._packed(setting, values))
            sides = (values["a"], values["b"]) if self.has_sides else NO_SIDES
            twin = self.build(sides, rules)
            names = {*self.parameters, *getattr(twin, "__dict__", ())}
            patched = getattr(game, "__dict__", {}).keys() & set(dir(self.cls)) - names
            is_equal = all(getattr(twin, name) == getattr(game, name) for name in names)
            hash((sides, rules))
        except Exception:  # the user's own code, on values that it may never have been meant for
            return None
        return (sides, rules) if is_equal and all(map(self._is_cache, patched)) else None

    def _is_cache(self, name: str) -> bool:
        return isinstance(getattr(self.cls, name), cached_property)


def _parameters(cls: type) -> dict[str, Parameter]:
    try:
        signature = inspect.signature(cls)
    except (TypeError, ValueError):
        return {}
    spread = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD
    return {name: _evaluated(each, cls) for name, each in signature.parameters.items() if each.kind not in spread}


def _evaluated(parameter: Parameter, cls: type) -> Parameter:
    """An annotation may be text, and one that names a type imported only for type checkers must not spoil the rest."""
    if isinstance(parameter.annotation, str):
        for base in cls.__mro__:
            with suppress(Exception):
                names = getattr(vars(base).get("__init__"), "__globals__", None) or vars(sys.modules[base.__module__])
                return parameter.replace(annotation=eval(parameter.annotation, names, dict(vars(base))))
    return parameter
