"""Settings that are read from a rule book: the parameters of its constructor, and the comments beside them."""

import inspect
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from inspect import Parameter
from typing import Any, ClassVar, Self

from .parameters import parameters_of, setting_of
from .settings import SIDES, Rules, Setting


def _settings_in(parameters: dict[str, Parameter]) -> dict[str, Setting]:
    """The parameters but for the sides. `x_a` and `x_b`, if they are alike, make one setting `x`, per side."""
    found, has_sides = {}, parameters.keys() >= set(SIDES)
    for name, parameter in parameters.items():
        stem = name[:-2] if name.endswith(("_a", "_b")) and name[:-2] not in parameters else ""
        pair = [parameters.get(f"{stem}_{side}") for side in SIDES]
        per_side = all(p and (p.annotation, p.default) == (parameter.annotation, parameter.default) for p in pair)
        setting = setting_of(stem if per_side else name, parameter)
        if setting and not (name in SIDES and has_sides):
            found[stem if per_side else name] = setting._replace(per_side=per_side)
    return found


@dataclass(frozen=True)
class BookRules(Rules):
    """The values of a rule book's settings, as attributes.

    Each rule book has a subclass, declared as `class MyRules(BookRules, book=MyGame)`. A subclass of that may add
    fields, as any `Rules` does.
    """

    book: ClassVar[type]
    parameters: ClassVar[dict[str, Parameter]]
    _declared: ClassVar[dict[str, Setting]]
    _defaults: ClassVar[dict[str, Any]]

    changes: tuple[tuple[str, Any], ...] = ()  # from the defaults

    def __init_subclass__(cls, book: type | None = None) -> None:
        cls.book = book or cls.book
        cls.parameters = parameters_of(cls.book)
        found = _settings_in(cls.parameters)
        cls._declared, cls._defaults = cls.refined(dict(found)), {}
        for name, setting in cls._declared.items():
            is_the_books = name in found and setting.read is found[name].read
            default = cls.parameters[cls.keywords(name)[0]].default if is_the_books else setting.default
            cls._defaults[name] = (default, default) if setting.per_side else default

    @staticmethod
    def refined(settings: dict[str, Setting]) -> dict[str, Setting]:
        """Lets a built-in game add what a constructor cannot say, such as which settings are house rules."""
        return settings

    @classmethod
    def declared(cls) -> dict[str, Setting]:
        return cls._declared | super().declared()

    @classmethod
    def keywords(cls, setting: str) -> list[str]:
        """The parameters that a setting stands for."""
        return [f"{setting}_{side}" for side in SIDES] if cls._declared[setting].per_side else [setting]

    @classmethod
    def meaning(cls, setting: str) -> str:
        """The comment beside the parameter, or else the one above it."""
        with suppress(OSError, TypeError):
            name, source = re.escape(cls.keywords(setting)[0]), inspect.getsource(cls.book)
            for pattern in rf"^\s*{name}\s*[:=].*?  # (.*)", rf"^((?: +# .*\n)+) +{name}\s*[:=]":
                if found := re.search(pattern, source, re.MULTILINE):
                    comment = " ".join(line.strip().removeprefix("# ") for line in found[1].splitlines())
                    return f"{comment[:1].upper()}{comment[1:].rstrip('.')}."
        return super().meaning(setting)

    def __getattr__(self, name: str) -> Any:
        if name not in self._declared:
            raise AttributeError(name)
        return vars(self).setdefault(name, self._value(name))  # fast solvers ask again and again

    def _value(self, name: str) -> Any:
        return dict(self.changes).get(name, self._defaults[name]) if name in self._declared else getattr(self, name)

    def with_values(self, /, **values: Any) -> Self:
        every = {name: values.pop(name, self._value(name)) for name in self._declared}
        changes = tuple((name, value) for name, value in every.items() if value != self._defaults[name])
        return replace(self, changes=changes, **values)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickle. Releases up to 1.1 wrote each setting by its name, and no `changes`."""
        vars(self).update(state)
        if "changes" not in state:
            vars(self)["changes"] = self.with_values(**state).changes

    def with_arguments(self, arguments: Mapping[str, Any]) -> Self:
        """These rules with the settings of a call to the constructor."""
        values = {name: tuple(arguments[keyword] for keyword in self.keywords(name)) for name in self._declared}
        return self.with_values(**{name: each if len(each) == 2 else each[0] for name, each in values.items()})

    def arguments(self) -> dict[str, Any]:
        """The keywords with which the constructor makes a game of these rules. A notation is given as text."""
        found = {}
        for name, value in self.changes:
            setting = self._declared[name]
            for keyword, each in zip(self.keywords(name), value if setting.per_side else [value], strict=True):
                if keyword in self.parameters:
                    is_notation = self.parameters[keyword].annotation is str and not setting.as_typed
                    found[keyword] = setting.show(each) if is_notation else each
        return found

    def rulebook(self, a: object, b: object) -> Any:
        """The definition of a game between these sides under these rules."""
        return self.book(a, b, **self.arguments())


class FileRules(BookRules, book=object):
    """The settings of a user's own game, whose constructor is theirs to change."""

    game_type: ClassVar[Any]
    _way_to_a_new_rule = (
        "To add one, give the class's constructor another parameter. It cannot be set unless its type is int, bool, "
        "str, Fraction, Literal or Enum. The sides a and b come after the game."
    )

    def __reduce__(self) -> tuple[Any, ...]:
        return _rules_of, (self.game_type, self.changes, self.given)


def _rules_of(game_type: Any, changes: Any, given: frozenset[str]) -> Any:
    return game_type.rules_type(changes, given=given)
