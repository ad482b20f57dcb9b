"""Values as users type them: Python's literals, with the names of the game's own records and Enums.

Those names may be left out, where another value, such as a default or the start, shows what is meant.
"""

import ast
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import MISSING, fields, is_dataclass
from enum import Enum
from fractions import Fraction
from inspect import isabstract
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints, is_typeddict

from ..errors import InputError, listed, quoted
from .inner import shown

_COLLECTIONS = tuple, list, set, frozenset
_A_MEMBER = re.compile(r"<(\w+\.\w+): [^<>]*>")  # of an Enum, as Python shows it


class UnknownShapeError(InputError):
    """A part may stand for one of the game's own values, and nothing shows whether it does."""


def is_a_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def fields_of(record: Any, only_given: bool = True) -> dict[str, Any]:
    """Those that are given to its constructor, or all."""
    if not is_dataclass(record):
        return dict(zip(record._fields, record, strict=True))
    return {each.name: getattr(record, each.name) for each in fields(record) if each.init or not only_given}


def parts_in(value: Any) -> Iterator[Any]:
    """It and all that is in its records and collections, once for each place that holds it."""
    waiting, met = [value], set[int]()
    while waiting:
        yield (part := waiting.pop())
        if id(part) not in met:
            met.add(id(part))
            inside = fields_of(part) if is_a_record(type(part)) else part
            if isinstance(inside, dict):
                waiting += *inside, *inside.values()
            elif isinstance(inside, (*_COLLECTIONS, deque)):
                waiting += inside


def classes_in(*things: Any) -> list[type]:
    """The records and Enums that some values or annotations hold."""
    waiting, met = list(things), dict[int, Any]()
    while waiting:
        if id(thing := waiting.pop()) not in met:
            met[id(thing)] = thing
            waiting += type(thing), *get_args(thing)
            waiting += fields_of(thing).values() if is_a_record(type(thing)) else ()
            waiting += thing.items() if isinstance(thing, dict) else thing if isinstance(thing, _COLLECTIONS) else ()
            if is_typeddict(thing) or (isinstance(thing, type) and is_a_record(thing)):
                waiting += _hints(thing).values()
    return [each for each in met.values() if isinstance(each, type) and (issubclass(each, Enum) or is_a_record(each))]


def _hints(record: type) -> dict[str, Any]:
    with suppress(Exception):  # an annotation may name what only type checkers import
        return get_type_hints(record)
    return {}


def example_of(hint: Any, value: Any = None) -> Any:
    """A value of that type: the given one, unless it is empty and so shows less. A record's class stands for one."""
    kind, parts = get_origin(hint) or hint, [each for each in get_args(hint) if each not in (NoneType, ...)]
    if value is not None and not (isinstance(value, (*_COLLECTIONS, dict)) and not value and parts):
        return value
    if kind in (Union, UnionType) and len(parts) == 1:
        return example_of(parts[0], value)
    if kind in (int, str, Fraction):
        return kind()
    if is_typeddict(kind):
        return {name: example_of(each) for name, each in _hints(kind).items()}
    if not isinstance(kind, type) or is_a_record(kind):
        return kind if is_a_record(kind) else value
    if issubclass(kind, Enum):
        return next(iter(kind), None)
    if issubclass(kind, Mapping) and parts:
        made: Any = (Counter() if kind is Counter else {}) if value is None else copy(value)
        made[example_of(parts[0])] = example_of(parts[1] if parts[1:] else int)
        return made
    if kind in (*_COLLECTIONS, deque, Sequence, Collection, Iterable):
        collection: Any = type(value) if value is not None else list if isabstract(kind) else kind
        return collection(map(example_of, parts))
    return value


def _examples_of_fields(like: Any) -> dict[str, Any]:
    """Those of a record, or of its class."""
    if not isinstance(like, type):
        known = fields_of(like)
    elif is_dataclass(like):
        known = {each.name: None if each.default is MISSING else each.default for each in fields(like) if each.init}
    else:
        known = dict.fromkeys(like._fields) | like._field_defaults  # type: ignore[attr-defined]
    hints = _hints(like if isinstance(like, type) else type(like))
    return {name: example_of(hints.get(name), value) for name, value in known.items()}


def as_typed(text: str) -> str:
    """A value as Python shows it, in a form that can be read."""
    return _A_MEMBER.sub(r"\1", text)


def read_value(text: str, classes: Iterable[type]) -> Any:
    """It calls nothing but these classes and a few collections, and raises ValueError for any other text."""
    named: dict[str, Any] = {each.__name__: each for each in (*_COLLECTIONS, Counter, deque, range, *classes)}
    named.setdefault("Fraction", lambda top, bottom=1: Fraction(top, bottom))  # a text might have a vast exponent

    def value(node: Any) -> Any:
        match node:
            case ast.Call(ast.Name(name), arguments, keywords) if name in named:
                return named[name](*map(value, arguments), **{str(each.arg): value(each.value) for each in keywords})
            case ast.Attribute(ast.Name(name), member) if member in getattr(named.get(name), "__members__", ()):
                return named[name][member]
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return named[type(node).__name__.lower()](map(value, items))
            case ast.Dict(keys, items):
                return dict(zip(map(value, keys), map(value, items), strict=True))
        return ast.literal_eval(node)

    try:
        return value(ast.parse(as_typed(text.strip()), mode="eval").body)
    except Exception:  # a record may check its fields
        raise ValueError from None


def shaped_like(like: Any, value: Any, classes: Sequence[type], is_a_setting: bool = False) -> Any:
    """Where `like` shows nothing, one of the `classes` is in doubt, though a setting may name an Enum's member.

    A state's collection is in doubt too if it is of another type than `like`, since play may have changed that.
    """

    def each_like(likes: Iterable[Any], values: Iterable[Any]) -> list[Any]:
        return [shaped_like(one, each, classes, is_a_setting) for one, each in zip(likes, values, strict=False)]

    def all_like(likes: Iterable[Any], values: Any) -> list[Any]:
        likes = list(likes)
        return each_like([likes[0] if len(set(map(type, likes))) == 1 else None] * len(values), values)

    kind: Any = like if isinstance(like, type) and is_a_record(like) else type(like)
    if is_a_record(given := type(value)):  # it has been made already, so its fields can only be checked
        likes, own = _examples_of_fields(like if kind is given else given), fields_of(value)
        for typed, meant in zip(own.values(), each_like(map(likes.get, own), own.values()), strict=True):
            has_lost_a_cap = getattr(meant, "maxlen", None) != getattr(typed, "maxlen", None)
            if has_lost_a_cap or set(classes_in(meant)) - set(classes_in(typed)):
                raise UnknownShapeError(f"{quoted(typed)} may stand for {as_typed(shown(meant))}.")
        return value
    if (kind, given) == (Fraction, float):
        return Fraction(repr(value))
    if given not in (*_COLLECTIONS, deque, dict, Counter, str, int):
        return value
    if isinstance(like, Enum):
        for member in (each for each in kind if fits(value, each) and (given is str or isinstance(each, int))):
            return member
        members = listed(map(quoted, type(like).__members__))
        raise UnknownShapeError(f"{quoted(value)} is no {kind.__name__}, which is {members}.")
    if given is dict and is_a_record(kind):
        likes = _examples_of_fields(like)
        return kind(**dict(zip(value, each_like(map(likes.get, value), value.values()), strict=True)))
    if given in (dict, Counter):
        like = like if isinstance(like, dict) else {}
        if not is_a_setting and like.keys() == value.keys() and list(like) != list(value):
            raise UnknownShapeError(f"{quoted(value)} may have its keys in the start's order.")
        made = Counter() if given is Counter else copy(like)
        made.clear()
        for key, each in zip(all_like(like, value), value.values(), strict=True):
            (made[key],) = each_like([like[key]], [each]) if key in like else all_like(like.values(), [each])
        return made
    if given in (tuple, list) and is_a_record(kind) and len(value) <= len(likes := _examples_of_fields(like)):
        return kind(*each_like(likes.values(), value))
    if kind in (*_COLLECTIONS, deque):
        if given in (str, int) and is_a_setting:
            return value
        if not (is_a_setting or kind is given or (kind, given) == (frozenset, set)):
            raise UnknownShapeError(f"{quoted(value)} may stand for a {kind.__name__}.")
        is_in_place = kind in (tuple, list) and len(like) == len(value)
        items = each_like(like, value) if is_in_place else all_like(like, value)
        if kind is deque:
            return deque(items, value.maxlen if given is deque and (is_a_setting or value.maxlen) else like.maxlen)
        if kind in (set, frozenset) and len(kind(items)) < len(items):
            raise UnknownShapeError(f"{quoted(value)} has repeats, which a {kind.__name__} would lose.")
        return given(items) if kind in (tuple, list) and given not in (tuple, list) else kind(items)
    if kind is not given and (meant := [each for cls in classes for each in _meanings(value, cls)]):
        if is_a_setting and len(meant) == 1 and isinstance(meant[0], Enum):
            return meant[0]
        raise UnknownShapeError(f"{quoted(value)} may stand for {listed(map(_named, meant))}.")
    return given(all_like((), value)) if given in _COLLECTIONS else value


def _meanings(value: Any, kind: Any) -> list[Any]:
    """A named tuple equals a plain one, so a game that could tell them apart would fail, and not go wrong."""
    if issubclass(kind, Enum):
        return [each for each in kind if type(value) is str and fits(value, each)]
    return [kind] if type(value) is tuple and is_dataclass(kind) and len(value) == len(fields(kind)) else []


def _named(meaning: Any) -> str:
    return f"{meaning.__name__}(...)" if isinstance(meaning, type) else as_typed(repr(meaning))


def fits(literal: Any, value: Any) -> bool:
    """Whether it is a way to write the value."""
    if isinstance(value, Enum):
        return literal is value or literal in (value.name, value.value)
    if is_a_record(type(value)) and type(literal) is type(value):
        return fits(fields_of(literal), fields_of(value))
    if is_a_record(type(value)) and type(literal) in (tuple, list, dict):
        return fits(literal, fields_of(value) if type(literal) is dict else tuple(fields_of(value).values()))
    if isinstance(value, dict) and type(literal) in (dict, Counter):
        return len(literal) == len(value) and all(any(fits(x, y) for x in literal.items()) for y in value.items())
    kinds = *_COLLECTIONS, deque
    if type(literal) not in kinds or not isinstance(value, kinds) or len(literal) != len(value):
        return bool(literal == value)
    if isinstance(value, set | frozenset):
        return all(any(fits(each, own) for each in literal) for own in value)
    return all(map(fits, literal, value))
