"""A rule book's parameters as its settings: how a value is read and shown goes by its type."""

import inspect
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from enum import Enum
from fractions import Fraction
from inspect import Parameter
from types import NoneType, UnionType
from typing import Any, Literal, NamedTuple, Union, get_args, get_origin, is_typeddict

from ..errors import InputError, MarkovError, listed, quoted, suggestion
from .inner import shown
from .literals import (
    UnknownShapeError,
    as_typed,
    classes_in,
    example_of,
    is_a_record,
    parts_in,
    read_value,
    shaped_like,
)
from .notation import count, plain, rational
from .settings import SIDES, Rules, Setting, spelling

_WORDS = {True: ("true", "yes", "on", "1"), False: ("false", "no", "off", "0"), None: ("off", "none")}


class _Type(NamedTuple):
    """How the values of one annotation are read."""

    read: Callable[[Any], Any]  # raises ValueError for what is not of the type
    listed: tuple[Any, ...] = ()
    open_to: str = ""  # what it takes beyond those listed


class Written(str):
    """A side or a setting of any other type, as the text that stands for it, so that it can be hashed and shown."""

    _value: Any

    @classmethod
    def of(cls, value: Any) -> "Written":
        written = cls(shown(value))
        written._value = value
        return written

    def value(self) -> Any:
        """Each game gets a copy of its own, since it may change it."""
        with suppress(Exception):
            if (copy := deepcopy(self._value)) == self._value:
                return copy
        return self._value

    def __eq__(self, other: object) -> bool:
        with suppress(Exception):
            return str.__eq__(self, other) is True and _are_one(self._value, getattr(other, "_value", self._value))
        return False

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def _are_one(value: Any, other: Any) -> bool:
    """Values that are equal and look alike may still differ, as two `Counter`s do in their order."""
    own, others = ([list(part) for part in parts_in(each) if isinstance(part, dict)] for each in (value, other))
    return bool(value == other) and own == others


def _literal(parameter: Parameter, kind: Any) -> _Type:
    """`kind` is the class that is wanted. A literal of another collection, or of its fields, is made into one."""
    default = parameter.default
    like = default.value() if isinstance(default, Written) else None

    def read(value: Any) -> Written:
        if isinstance(value, Written):
            return value
        if isinstance(value, str):
            classes = classes_in(like, parameter.annotation)
            value, example = read_value(value, classes), example_of(parameter.annotation, like)
            try:
                if kind in (list, tuple, set, frozenset):
                    value = _made_into(kind, value)
                elif isinstance(value, str) and type(example) in (list, tuple):  # not to be taken for its letters
                    value = [value]
                others = [each for each in classes if each is not kind]
                value = shaped_like(example, value, others, is_a_setting=True)
                if isinstance(kind, type) and not (is_typeddict(kind) or isinstance(value, kind)):
                    value = _made_into(kind, value)
            except TypeError:
                raise ValueError from None
            except UnknownShapeError as error:
                raise InputError(f"In {parameter.name}, {error} Write it as the game would.") from None
        return Written.of(value)

    such_as = f", such as {as_typed(default)}" if isinstance(default, Written) and len(default) < 60 else ""
    return _Type(read, open_to=f"a Python literal{such_as}")


def _made_into(kind: type, value: Any) -> Any:
    if is_a_record(kind):
        return kind(**value) if isinstance(value, dict) else kind(*value)
    if kind in (list, tuple, set, frozenset) and not isinstance(value, dict):
        return kind(value if type(value) in (list, tuple, set, frozenset) else [value])
    if issubclass(kind, dict) or kind is float:
        return kind(value)
    if kind.__module__ == "builtins" and kind is not range and value is not None:
        raise TypeError
    return value


def show(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return _WORDS[value][0]
    if value is Parameter.empty:
        return ""
    return value.name if isinstance(value, Enum) else value if isinstance(value, Written) else str(value)


def _whole(value: Any) -> int:
    text = plain(value)
    number = count(re.sub("^[-+]", "", text))
    if number is None:
        raise ValueError
    return -number if text.startswith("-") else number


def _fraction(value: Any) -> Fraction:
    return rational(plain(value).replace(" ", ""))


def _one_of(values: tuple[Any, ...]) -> _Type:
    def read(value: Any) -> Any:
        for fits in (
            lambda each: each is value or show(each) == value,
            lambda each: spelling(show(each)) == spelling(show(value)),
            lambda each: isinstance(each, Enum) and plain(each.value) == plain(value),
            lambda each: (each is None or isinstance(each, bool)) and plain(value) in _WORDS[each],
        ):
            for each in filter(fits, values):
                return each
        raise ValueError

    return _Type(read, values)


def _types(annotation: Any) -> list[_Type] | None:
    """What a value may be, in the order to try. None if it cannot be typed on a command line."""
    if get_origin(annotation) in (Union, UnionType):
        members = [found for member in get_args(annotation) for found in _types(member) or ()]
        return sorted(members, key=lambda each: (not each.listed, each.open_to == "any text")) or None
    if get_origin(annotation) is Literal:
        return [_one_of(get_args(annotation))]
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [_one_of(tuple(annotation))]
    known = {
        bool: _one_of((True, False)),
        NoneType: _one_of((None,)),
        int: _Type(_whole, open_to="a whole number"),
        Fraction: _Type(_fraction, open_to="a fraction, such as 1/3"),
        str: _Type(lambda value: str(value).strip(), open_to="any text"),
    }
    return [known[annotation]] if isinstance(annotation, type) and annotation in known else None


def _near(default: Any) -> tuple[str, ...]:
    """Values that a simulator with a slightly different rule may have."""
    nearby = range(default - 2, default + 3) if type(default) is int else ()
    return tuple(str(n) for n in dict.fromkeys((*nearby, 1, 2, 3)) if n >= 0 or default < 0)


def _plain_types(parameter: Parameter) -> list[_Type] | None:
    """By the parameter's annotation, or else by its default. It is None for any other than those of `_types`."""
    default, annotation = parameter.default, parameter.annotation
    if isinstance(default, Written) or get_origin(annotation) in (list, tuple, dict, set, frozenset):
        return None
    found = _types(annotation) or (_types(type(default)) if default is not None and annotation is not float else None)
    is_only_none = found and all(each.listed == (None,) for each in found)
    return (
        None if is_only_none or (found and _types(type(default)) is None and default is not Parameter.empty) else found
    )


def as_argument(parameter: Parameter, value: Any) -> Any:
    """A value as the settings keep it."""
    return value if _plain_types(parameter) or value is None else Written.of(value)


def setting_of(name: str, parameter: Parameter) -> Setting:
    default, types = parameter.default, _plain_types(parameter)
    if types is None:
        kind = get_origin(parameter.annotation) or parameter.annotation
        if isinstance(default, Written) and (kind in (Parameter.empty, Union, UnionType) or not isinstance(kind, type)):
            kind = type(default.value())
        types = [_literal(parameter, None if kind in (Parameter.empty, UnionType, object, Any) else kind)]
    if default is None and not any(None in each.listed for each in types):
        types = [_one_of((None,)), *types]
    values = tuple(dict.fromkeys(show(value) for each in types for value in each.listed))
    open_to = [each.open_to for each in types if each.open_to]

    def read(value: Any) -> Any:
        for each in types:
            try:
                return each.read(value)
            except MarkovError:
                raise
            except (ValueError, ZeroDivisionError):
                continue
        near = suggestion(str(value), values) if isinstance(value, str) else ""
        raise InputError(f"Cannot read {quoted(value)} as {name}.{near} Give {listed([*open_to, *values])}.")

    takes_numbers = any(each.read is _whole for each in types)
    return Setting(
        f"{(words := listed([*open_to, *values]))[0].upper()}{words[1:]}." if open_to else "",
        tuple(dict.fromkeys((show(default), *values))),
        read=read,
        likely=(*values, *(_near(default) if takes_numbers else ())),
        show=show,
        closed=not open_to,
        as_typed=True,
    )


def signature_of(function: Any) -> inspect.Signature:
    """A signature, even if an annotation names a type that only type checkers import."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(function, annotation_format=Format.FORWARDREF)
    return inspect.signature(function)


def binds(function: Any, /, *values: object, **keywords: object) -> bool:
    """Whether it can be called so."""
    try:
        signature_of(function).bind(*values, **keywords)
    except (TypeError, ValueError):
        return False
    return True


def parameters_of(cls: type) -> dict[str, Parameter]:
    """The named parameters of a class's constructor."""
    try:
        signature = signature_of(cls)
    except (TypeError, ValueError):
        return {}
    spread = Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD
    named = (_evaluated(each, cls) for each in signature.parameters.values() if each.kind not in spread)
    return {each.name: _with_its_default(each, cls) for each in named}


def _with_its_default(parameter: Parameter, cls: type) -> Parameter:
    """A dataclass may have a factory in place of one."""
    factory = getattr(getattr(cls, "__dataclass_fields__", {}).get(parameter.name), "default_factory", None)
    if callable(factory) and repr(parameter.default) == "<factory>":
        parameter = parameter.replace(default=factory())
    is_required = parameter.default is Parameter.empty
    return parameter if is_required else parameter.replace(default=as_argument(parameter, parameter.default))


def _evaluated(parameter: Parameter, cls: type) -> Parameter:
    """The parameter with its annotation evaluated, if that is text. One that fails must not spoil the rest."""
    if isinstance(parameter.annotation, str):
        for base in cls.__mro__:
            with suppress(Exception):
                names = getattr(vars(base).get("__init__"), "__globals__", None) or vars(sys.modules[base.__module__])
                return parameter.replace(annotation=eval(parameter.annotation, names, dict(vars(base))))
    return parameter


def _settings_in(parameters: dict[str, Parameter]) -> dict[str, Setting]:
    """The parameters but for the sides. `x_a` and `x_b`, if they are alike, make one setting `x`, per side."""
    found, has_sides = {}, parameters.keys() >= set(SIDES)
    for name, parameter in parameters.items():
        stem = name[:-2] if name.endswith(("_a", "_b")) and name[:-2] not in parameters else ""
        pair = [parameters.get(f"{stem}_{side}") for side in SIDES]
        per_side = all(p and (p.annotation, p.default) == (parameter.annotation, parameter.default) for p in pair)
        setting = setting_of(stem if per_side else name, parameter)
        if not (name in SIDES and has_sides):
            found[stem if per_side else name] = setting._replace(per_side=per_side)
    return found


class BookRules(Rules):
    """Settings that are read from a constructor. It is subclassed as `class MyRules(BookRules, book=MyGame)`."""

    def __init_subclass__(cls, book: type) -> None:
        cls.book, cls.parameters = book, parameters_of(book)
        found = _settings_in(cls.parameters)
        cls.declared, cls.defaults = cls.refined(dict(found)), {}
        for name, setting in cls.declared.items():
            is_the_books = name in found and setting.read is found[name].read
            default = cls.parameters[cls.keywords(name)[0]].default if is_the_books else setting.default
            cls.defaults[name] = (default, default) if setting.per_side else default

    @staticmethod
    def refined(settings: dict[str, Setting]) -> dict[str, Setting]:
        """Lets a built-in game add what a constructor cannot say, such as which settings are house rules."""
        return settings
