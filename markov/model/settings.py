"""Rule settings. A game declares them once; parsing, help, `--vary` and the causes that `check` tries all read that."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from inspect import Parameter
from typing import Any, ClassVar, NamedTuple, Self

from ..errors import InputError, listed, one_of, quoted, suggestion
from .notation import plain

SIDES = ("a", "b")
_TYPO = 0.75  # how alike a name must be to a setting's to be taken for a typing error


class Setting(NamedTuple):
    """One rule that can be set: what it means, which values it takes, and how they are read and shown."""

    meaning: str
    values: tuple[str, ...]  # the default first; only examples if there is a `read`
    per_side: bool = False
    read: Callable[[str], Any] | None = None
    stands_for: tuple[str, Mapping[str, str]] | None = None  # another setting, and its value for each of ours
    house: bool = False  # a house rule, which is shown only when it is changed
    house_values: tuple[str, ...] = ()  # those of a reading's values that are house rules
    likely: tuple[str, ...] = ()  # beyond `values`, what a simulator may have been playing by; the nearest first
    near: Callable[[Any], Iterable[Any]] | None = None  # the values to try in place of one, where they are many
    show: Callable[[Any], str] = str
    in_words: Callable[[Any], str] | None = None  # for a value whose notation a reader of a picture may not know
    closed: bool = False  # whether `values` are all that there are, although there is a `read`
    as_typed: bool = False  # whether `read` takes the value as it was given, not as text in lower case

    @property
    def is_open(self) -> bool:
        """Whether it takes other values than those listed."""
        return self.read is not None and not self.closed

    def parse(self, name: str, value: Any) -> Any:
        if self.read:
            return self.read(value if self.as_typed else plain(value))
        return one_of(plain(value), self.values, f"value of {name}")

    @property
    def default(self) -> Any:
        return self.parse("", self.values[0])

    def read_by(self, read: Callable[[str], Any], *examples: str) -> "Setting":
        """This setting with a notation of its own."""
        return self._replace(values=(self.values[0], *examples), read=read, closed=False, as_typed=False)


def spelling(name: str) -> str:
    """A name in the form in which names are compared.

    Letter case never matters in a name, and `_` is the same as `-`.
    """
    return plain(name).replace("_", "-")


@dataclass(frozen=True)
class Rules:
    """The values of a rule book's settings, as attributes. Each rule book has a subclass: see `BookRules`."""

    book: ClassVar[type] = object
    parameters: ClassVar[dict[str, Parameter]] = {}
    declared: ClassVar[dict[str, Setting]] = {}
    defaults: ClassVar[dict[str, Any]] = {}
    way_to_a_new_rule: ClassVar[str] = (
        "For any other rule, `markov new GAME mine.py` writes the game as a file to change."
    )

    changes: tuple[tuple[str, Any], ...] = ()  # from the defaults
    given: frozenset[str] = field(default=frozenset(), compare=False, repr=False, kw_only=True)

    def __getattr__(self, name: str) -> Any:
        if name not in self.declared:
            raise AttributeError(name)
        return vars(self).setdefault(name, self._value(name))  # fast solvers ask again and again

    def _value(self, name: str) -> Any:
        return dict(self.changes).get(name, self.defaults[name])

    def with_values(self, /, **values: Any) -> Self:
        """These rules with other values, which are already parsed; a setting per side has a pair."""
        every = {name: values.get(name, self._value(name)) for name in self.declared}
        return replace(self, changes=tuple((k, value) for k, value in every.items() if value != self.defaults[k]))

    def with_arguments(self, arguments: Mapping[str, Any]) -> Self:
        """These rules with the settings of a call to the constructor."""
        values = {name: tuple(arguments[keyword] for keyword in self.keywords(name)) for name in self.declared}
        return self.with_values(**{name: each if len(each) == 2 else each[0] for name, each in values.items()})

    def arguments(self) -> dict[str, Any]:
        """The keywords with which the constructor makes a game of these rules. A notation is given as text."""
        found = {}
        for name, value in self.changes:
            setting = self.declared[name]
            for keyword, each in zip(self.keywords(name), value if setting.per_side else [value], strict=True):
                if keyword in self.parameters:
                    is_notation = self.parameters[keyword].annotation is str and not setting.as_typed
                    found[keyword] = setting.show(each) if is_notation else each
        return found

    def rulebook(self, a: object, b: object) -> Any:
        """The definition of a game between these sides under these rules."""
        return self.book(a, b, **self.arguments())

    @classmethod
    def keywords(cls, setting: str) -> list[str]:
        """The parameters that a setting stands for."""
        return [f"{setting}_{side}" for side in SIDES] if cls.declared[setting].per_side else [setting]

    @classmethod
    def meaning(cls, setting: str) -> str:
        """The comment beside the parameter, or else the one above it."""
        with suppress(OSError, TypeError):
            name, source = re.escape(cls.keywords(setting)[0]), inspect.getsource(cls.book)
            for pattern in rf"^\s*{name}\s*[:=].*?  # (.*)", rf"^((?: +# .*\n)+) +{name}\s*[:=]":
                if found := re.search(pattern, source, re.MULTILINE):
                    comment = " ".join(line.strip().removeprefix("# ") for line in found[1].splitlines())
                    return f"{comment[:1].upper()}{comment[1:].rstrip('.')}."
        return cls.declared[setting].meaning

    @classmethod
    def names(cls) -> dict[str, Setting]:
        """Every name that can be set. Each overrides those before it that set the same thing."""
        return {
            full_name: setting
            for name, setting in cls.declared.items()
            for full_name in ([name, f"{name}-a", f"{name}-b"] if setting.per_side else [name])
        }

    @classmethod
    def canonical_name(cls, name: str) -> str:
        meant, known = spelling(name), cls.names()
        if name in known:
            return name
        for other in known:
            if spelling(other) == meant:
                return other
        owners = [other for other, setting in known.items() if meant in setting.values]
        hint = f" Did you mean '{owners[0]}={meant}'?" if owners else suggestion(meant, known, _TYPO)
        has = f"It has {listed(cls.declared, 'and')}." if known else "It has none."
        way_on = "" if hint else f" {cls.way_to_a_new_rule}"
        raise InputError(f"This game has no setting {quoted(name)}.{hint} {has}{way_on}")

    @classmethod
    def of(cls, settings: Iterable[tuple[str, object]]) -> Self:
        """The rules with these settings, and the defaults otherwise."""
        known, chosen = cls.names(), dict[str, Any]()
        for typed, text in settings:
            name = cls.canonical_name(typed)
            value = known[name].parse(name, text)
            if chosen.setdefault(name, value) != value:
                raise InputError(f"The setting {name} is given twice, with different values. Keep one.")
        rules = cls(given=frozenset(chosen))
        for name, setting in known.items():
            if name in chosen:
                if setting.stands_for and setting.stands_for[0] in chosen:
                    raise InputError(f"{name} and {setting.stands_for[0]} set the same thing. Keep one.")
                rules = rules.changed(name, chosen[name])
        rules.validate()
        return rules

    def changed(self, name: str, value: Any) -> Self:
        """These rules with one setting, already parsed, changed."""
        setting, (plain_name, _, side) = self.names()[name], name.partition("-")
        if setting.stands_for:
            other, values = setting.stands_for
            return self.changed(other, self.names()[other].parse(other, values[value]))
        if setting.per_side:
            before = self._value(plain_name)
            value = tuple(value if side in ("", each) else old for each, old in zip(SIDES, before, strict=True))
        return self.with_values(**{plain_name: value})

    def validate(self) -> None:
        """Refuse settings that do not go together."""

    def everything(self) -> dict[str, str]:
        """The value of every setting, per side."""
        shown: dict[str, str] = {}
        for name, setting in self.declared.items():
            if setting.per_side:
                values = zip(SIDES, self._value(name), strict=True)
                shown |= {f"{name}-{side}": setting.show(value) for side, value in values}
            elif not setting.stands_for:
                shown[name] = setting.show(self._value(name))
        return shown

    def resolved(self) -> dict[str, str]:
        """The settings as they are shown: per side, and a house rule only when it is changed."""
        known = self.names()
        return {
            name: value
            for name, value in self.everything().items()
            if not (known[name].house and value == known[name].values[0])
        }

    def deciders(self) -> dict[str, str]:
        """For each setting in force that is not a default, the given name that decided it."""
        decided: dict[str, str] = {}
        for name, setting in self.names().items():
            if name in self.given:
                target = setting.stands_for[0] if setting.stands_for else name
                decided |= {key: name for key in self.everything() if target in (key, key.partition("-")[0])}
        return decided

    def advising(self, side: str) -> Self:
        """These rules with that side's choices left open, so that it can be advised."""
        return self


def as_house_rules(settings: dict[str, Setting], *names: str) -> dict[str, Setting]:
    """The settings, with those that are named marked as house rules."""
    return {name: setting._replace(house=True) if name in names else setting for name, setting in settings.items()}
