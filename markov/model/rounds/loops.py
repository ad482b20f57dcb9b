"""What is left of a `for` loop, as a value that can be frozen, and that keeps as little as it can of the past."""

from collections.abc import Iterator
from operator import length_hint
from typing import Any

from .bags import ItemsLeft
from .undecided import Undecided

_COUNT, _ITEMS, _RANGE, _CONTAINER, _BAG, _ITERATOR = range(6)
REST = "_rest_of_loop"  # begins the name of a variable that has such a value
_CONTAINERS = frozenset({list, dict, type({}.keys()), type({}.values()), type({}.items())})


def begun(items: Any) -> tuple[Any, ...]:
    kind = type(items)
    if kind is range:
        return _RANGE, items.start, items.stop, items.step
    if kind in (tuple, str, set, frozenset):
        return _ITEMS, *items
    if kind is ItemsLeft:
        return _BAG, items.as_a_stack()
    return (_CONTAINER, items, 0) if kind in _CONTAINERS else (_ITERATOR, iter(items))


def counted(items: Any) -> tuple[Any, ...]:
    """The same, for a loop that never looks at its items."""
    return (_COUNT, len(items)) if type(items) in (range, tuple, str, ItemsLeft, Undecided) else begun(items)


def left_of(rest: tuple[Any, ...]) -> Any:
    """The number of passes to come, or else their items."""
    kind, *parts = rest
    if kind in (_COUNT, _RANGE):
        return parts[0] if kind == _COUNT else len(range(*parts))
    if kind == _CONTAINER:
        return list(parts[0])[parts[1] :]
    return parts if kind == _ITEMS else parts[0] if kind == _BAG else _length(parts[0])


def _length(iterator: Any) -> int | None:
    """It is None where that cannot be told without going through it."""
    if type(iterator) not in (enumerate, zip, map):
        return None if (length := length_hint(iterator, -1)) < 0 else length
    lengths = (_length(each) for each in iterator.__reduce__()[1] if isinstance(each, Iterator))
    return min((each for each in lengths if each is not None), default=None)


def taken(rest: tuple[Any, ...]) -> tuple[Any, tuple[Any, ...] | None]:
    """The next item and what is left after it, which is None if there was no item."""
    kind = rest[0]
    if kind == _COUNT and rest[1]:
        return None, (kind, rest[1] - 1)
    if kind == _ITEMS and len(rest) > 1:
        return rest[1], (kind, *rest[2:])
    if kind == _RANGE and range(*rest[1:]):
        return rest[1], (kind, rest[1] + rest[3], *rest[2:])
    if kind == _CONTAINER and rest[2] < len(rest[1]):  # it may have been changed since the last pass
        return list(rest[1])[rest[2]], (kind, rest[1], rest[2] + 1)
    if kind == _BAG and rest[1]:  # the highest first, since it is mostly the lowest that are rolled again
        return rest[1]._unordered().pop(), rest
    for item in rest[1] if kind == _ITERATOR else ():
        return item, rest
    return None, None
