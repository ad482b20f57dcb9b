"""A literal has no way to write a record, a frozenset or an Enum. So it is given the shape of a value that has them."""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from ..errors import InputError, listed, quoted

_COLLECTIONS = tuple, list, set, frozenset


class UnknownShapeError(InputError):
    """A part may stand for one of the game's own values, and nothing shows whether it does."""


def is_a_record(kind: Any) -> bool:
    return is_dataclass(kind) or hasattr(kind, "_fields")


def fields_of(record: Any) -> dict[str, Any]:
    names = getattr(record, "_fields", None) or [each.name for each in fields(record) if each.init]
    return {name: getattr(record, name) for name in names}


def shaped_like(like: Any, value: Any, classes: Sequence[type] = (), is_a_guess: bool = False) -> Any:
    """`classes` are the game's Enums and records. `like` `is_a_guess` if it is only a neighbour of this place."""

    def items(likes: Iterable[Any], values: Iterable[Any], is_in_place: bool = False) -> list[Any]:
        likes = list(likes)
        if not is_in_place:
            likes = [likes[0] if len(set(map(type, likes))) == 1 else None for _ in values]
        pairs = zip(likes, values, strict=False)
        return [shaped_like(one, each, classes, is_a_guess or not is_in_place) for one, each in pairs]

    kind: Any = type(like)
    if type(value) not in (*_COLLECTIONS, dict, str, int):
        return value
    if isinstance(like, Enum):
        return _member(kind, value, is_a_guess)
    if type(value) is dict and is_a_record(kind):
        return kind(**dict(zip(value, items(map(fields_of(like).get, value), value.values(), True), strict=True)))
    if type(value) is dict and isinstance(like, dict):
        given, made = dict(zip(items(like, value), value.values(), strict=True)), copy(like)
        made.clear()
        for key in {**{key: None for key in like if key in given}, **given}:  # in the order in which the game has them
            (made[key],) = items([like[key]], [given[key]], True) if key in like else items(like.values(), [given[key]])
        return made
    if type(value) in (tuple, list) and is_a_record(kind) and len(value) <= len(own := fields_of(like)):
        return kind(*items(own.values(), value, True))
    if type(value) in _COLLECTIONS and kind in _COLLECTIONS:
        return kind(items(like, value, kind in (tuple, list) and len(like) == len(value)))
    if kind is not type(value) and any(_may_mean(value, each) for each in classes):
        raise UnknownShapeError(f"Cannot tell what {quoted(value)} stands for.")
    if type(value) is dict:
        return dict(zip(items((), value), items((), value.values()), strict=True))
    return type(value)(items((), value)) if type(value) in _COLLECTIONS else value


def _member(kind: type[Enum], value: Any, is_a_guess: bool) -> Enum:
    for member in (each for each in kind if fits(value, each) and (type(value) is str or not is_a_guess)):
        return member
    fault = f"{quoted(value)} is no {kind.__name__}. Give {listed(map(quoted, kind.__members__))}."
    raise UnknownShapeError(fault) if is_a_guess else InputError(fault)


def _may_mean(value: Any, kind: Any) -> bool:
    if issubclass(kind, Enum):
        return type(value) is str and any(fits(value, each) for each in kind)
    return type(value) is tuple and len(value) == len(kind.__match_args__)


def fits(literal: Any, value: Any) -> bool:
    """Whether it is a way to write the value."""
    if isinstance(value, Enum):
        return literal is value or literal in (value.name, value.value)
    if is_a_record(type(value)) and type(literal) is not type(value):
        return fits(literal, fields_of(value) if type(literal) is dict else tuple(fields_of(value).values()))
    if isinstance(value, dict) and type(literal) is dict:
        return fits(list(literal.items()), _InAnyOrder(value.items()))
    if type(literal) not in _COLLECTIONS or not isinstance(value, _COLLECTIONS) or len(literal) != len(value):
        return bool(literal == value)
    if isinstance(value, set | frozenset | _InAnyOrder):
        return all(any(fits(each, own) for each in literal) for own in value)
    return all(map(fits, literal, value))


class _InAnyOrder(list[Any]):
    """Like a set, whose items need not be hashed."""
