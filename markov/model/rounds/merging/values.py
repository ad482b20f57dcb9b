"""Variables as keys: two frozen sets of values are equal only if no program could tell them apart.

So a frozen value keeps its exact type, the order of a dictionary, and which variables share a list. Thawing makes a
copy that a block may change. What lies outside the round is never copied.
"""

from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Sequence
from decimal import Decimal
from enum import Enum
from functools import cache
from itertools import chain
from numbers import Number
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MethodType, ModuleType, NoneType
from typing import Any, NamedTuple, TypeAlias

from ....display import with_article
from ...steps import End
from ..dice import Dice
from .source import UnmergeableError, source_file
from .surroundings import Surroundings

Values: TypeAlias = tuple[Any, ...]

PLAIN = frozenset({int, str, NoneType})  # these, and tuples of them, are their own frozen form
_CONSTANTS = Number, bytes, range, Enum, type, ModuleType, type(dict.get), type(...)
_INEXACT = float, complex, Decimal, range  # equal ones may differ
_ITERATORS = {
    *map(type, map(iter, ([], (), "", "é", range(0), range(2**64), {}, set()))),
    *(type(reversed([])), reversed, zip, enumerate, map, filter),
}


class Mark(Enum):
    """What a frozen value begins with, where that is not the `Shape` of a copy."""

    CONSTANT = "a value that never changes"
    LIST = "a list of plain values, which is the commonest thing to copy"
    GAME = "the game"
    DICE = "the dice"
    SHARED = "an object that is met again later, with its label"
    AGAIN = "the label of such an object"
    UNBOUND = "the value of a variable that has none yet"
    __hash__ = object.__hash__


UNBOUND, _LIST = Mark.UNBOUND, Mark.LIST


class Frozen(tuple[Any, ...]):
    __slots__ = ()


class Aliased(tuple[Any, ...]):
    """Frozen values that share an object, and so cannot be taken apart."""

    __slots__ = ()


class _Outside:
    """An object from outside the round, which is equal only to itself."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Outside) and other.value is self.value

    def __hash__(self) -> int:
        return id(self.value)

    def __repr__(self) -> str:
        return type(self.value).__name__


class _Shape(NamedTuple):
    """How to copy the objects of one class. With `fill`, they are made empty first, and can be refilled in place."""

    parts: Callable[[Any], Iterable[Any]]
    make: Callable[..., Any]
    fill: Callable[[Any, list[Any]], object] | None = None
    is_mutable: bool = True


def _pairs(mapping: Any) -> Iterable[Any]:
    return chain.from_iterable(mapping.items())


def _fill_mapping(mapping: Any, parts: list[Any]) -> None:
    mapping.clear()
    for key, value in zip(parts[::2], parts[1::2], strict=True):
        mapping[key] = value


def _fill_defaultdict(mapping: Any, parts: list[Any]) -> None:
    mapping.default_factory = parts[0]
    _fill_mapping(mapping, parts[1:])


def _fill_list(items: Any, parts: list[Any]) -> None:
    items.clear()
    (items.update if isinstance(items, set) else items.extend)(parts)


def _members(items: Any) -> Values:
    copy = type(items)(tuple(items))
    if tuple(copy) != tuple(items) or copy.__sizeof__() != items.__sizeof__():
        raise UnmergeableError("it keeps a set whose order a copy would not have")
    return tuple(items)


def _queued(items: deque[Any]) -> deque[Any]:
    if items.maxlen is not None:
        raise UnmergeableError("it keeps a deque with a `maxlen`")
    return items


def _attributes(instance: Any) -> Iterable[Any]:
    state = object.__getstate__(instance)
    return chain.from_iterable(_pairs(each or {}) for each in (state if isinstance(state, tuple) else [state]))


def _fill_instance(instance: Any, parts: list[Any]) -> None:
    for name in list(_attributes(instance))[::2]:
        object.__delattr__(instance, name)
    for name, value in zip(parts[::2], parts[1::2], strict=True):
        object.__setattr__(instance, name, value)


def _iterator(parts: list[Any]) -> Any:
    make, arguments, *position = parts
    iterator = make(*arguments)
    if position and position[0] is not None:
        iterator.__setstate__(*position)
    return iterator


def _iterator_parts(iterator: Any) -> Values:
    parts: Values = iterator.__reduce__()
    if parts[2:] and _iterator(list(parts)).__reduce__()[2:] != parts[2:]:
        raise UnmergeableError("it shortens a list while a loop goes through it")
    return parts


def _is_plain_class(cls: type) -> bool:
    """Whether its instances are their attributes and nothing more."""
    is_python = all(base.__flags__ & 512 and "__new__" not in vars(base) for base in cls.__mro__[:-1])  # heap types
    return is_python and not hasattr(cls, "__del__")


@cache
def _is_constant(cls: type) -> bool:
    return issubclass(cls, _CONSTANTS)


@cache
def _shape_of(cls: Any) -> _Shape | None:
    if cls in (list, set, deque):
        return _Shape({list: iter, set: _members, deque: _queued}[cls], cls, _fill_list)  # type: ignore[arg-type]
    if cls in (dict, Counter, OrderedDict):
        return _Shape(_pairs, cls, _fill_mapping)
    if cls is defaultdict:
        return _Shape(lambda mapping: (mapping.default_factory, *_pairs(mapping)), cls, _fill_defaultdict)
    if cls is CellType:
        return _Shape(
            lambda cell: [cell.cell_contents], cls, lambda cell, parts: setattr(cell, "cell_contents", *parts)
        )
    if cls in _ITERATORS:
        return _Shape(_iterator_parts, _iterator)
    if issubclass(cls, tuple) and not cls.__dictoffset__:
        return _Shape(iter, lambda parts: tuple.__new__(cls, parts), is_mutable=False)
    if cls is frozenset:
        return _Shape(_members, frozenset, is_mutable=False)
    if cls is MethodType:
        return _Shape(lambda bound: (bound.__func__, bound.__self__), lambda parts: cls(*parts), is_mutable=False)
    if cls is BuiltinFunctionType:
        return _Shape(lambda bound: (bound.__self__, bound.__name__), lambda parts: getattr(*parts), is_mutable=False)
    if _is_plain_class(cls):
        options = getattr(cls, "__dataclass_params__", None)
        is_value = bool(options and options.frozen and options.eq)
        return _Shape(_attributes, lambda: object.__new__(cls), _fill_instance, not is_value)
    return None


def _closure(parts: list[Any]) -> FunctionType:
    code, names, defaults, keywords, *cells = parts
    function = FunctionType(
        code, names, None, defaults, tuple(c if type(c) is CellType else CellType(*c) for c in cells)
    )
    function.__kwdefaults__ = keywords
    return function


def is_plain(values: Iterable[Any]) -> bool:
    """Whether these are all their own frozen form."""
    for value in values:  # noqa: SIM110 (twice as fast as `all`)
        if type(value) not in PLAIN and not (type(value) is tuple and is_plain(value)):
            return False
    return True


class Freezer:
    """Freezes the variables of one game's rounds."""

    def __init__(self, game: object, surroundings: Surroundings) -> None:
        self._game, self._outside = game, surroundings
        self._own_codes: Collection[CodeType] | None = ()
        self._met: dict[int, Any] = {}  # the mutable objects so far, by their identity
        self._labels: dict[int, int] = {}  # for those that are met twice

    def freeze(self, values: Values, own_codes: Collection[CodeType] | None = ()) -> Values:
        """The first value is None, or the lent objects, which are labelled by their order.

        The functions with `own_codes` cannot be copied. With None, none can: a caller must get back its own.
        """
        self._own_codes, self._met = own_codes, {}
        self._labels = {id(each): label for label, each in enumerate(values[0])} if values[0] else {}
        labelled = len(self._labels)
        frozen = self._each(values)
        if len(self._labels) > labelled:  # only now is it known which of them need labels
            self._met = {}
            frozen = self._each(values)
        return Aliased(frozen) if self._labels else frozen

    def mutable_objects(self, values: Values) -> Values:
        """All that a function which is given these values could change, of the round's own objects."""
        if is_plain(values) and not self._outside.compares_identity:
            return ()
        self._own_codes, self._met, self._labels = (), {}, {}
        self._each(values)
        found = tuple(self._met.values())
        if any(type(each) in _ITERATORS for each in found):
            raise UnmergeableError("it hands on an iterator")
        return found

    def _each(self, values: Iterable[Any]) -> Values:
        return tuple([value if type(value) in PLAIN else self._frozen(value) for value in values])

    def _frozen(self, value: Any) -> Any:
        cls: Any = type(value)
        is_by_value = not self._outside.compares_identity
        is_unshared = id(value) not in self._met and id(value) not in self._labels
        if cls is list and is_by_value and is_unshared and is_plain(value) and not self._outside.holds(value):
            self._met[id(value)] = value
            return Frozen((_LIST, *value))
        if cls is tuple and is_by_value:
            return value if is_plain(value) else Frozen((tuple, *self._each(value)))
        if cls is End and is_by_value and type(value.outcome) in PLAIN:
            return Frozen((Mark.CONSTANT, value))
        if _is_constant(cls):
            return Frozen((Mark.CONSTANT, value, cls, repr(value) if isinstance(value, _INEXACT) else None))
        if value is self._game or Dice in cls.__mro__:
            return Frozen((Mark.GAME if value is self._game else Mark.DICE,))
        shape = _shape_of(cls)
        is_tracked = not shape or shape.is_mutable or not is_by_value
        if is_tracked and self._outside.holds(value):
            return Frozen((Mark.CONSTANT, _Outside(value)))
        if cls is FunctionType:
            return Frozen((cls, *self._each(self._closure_parts(value))))
        if shape is None or (cls is set and "pop" in self._outside.names):  # a set remembers where it last popped
            raise UnmergeableError(f"it keeps {with_article(cls.__name__)} from one statement to another")
        if not is_tracked:
            return Frozen((cls, *self._each(shape.parts(value))))
        if id(value) in self._met:
            return Frozen((Mark.AGAIN, self._labels.setdefault(id(value), len(self._labels))))
        self._met[id(value)] = value
        label = self._labels.get(id(value))
        frozen = Frozen((cls, *self._each(shape.parts(value))))
        return frozen if label is None else Frozen((Mark.SHARED, label, frozen))

    def _closure_parts(self, function: FunctionType) -> Values:
        """A cell that no function rebinds can be copied by its value, while the block that made it is still running."""
        code = function.__code__
        if self._own_codes is None or code in self._own_codes or function.__dict__:
            raise UnmergeableError(f"it keeps the function `{function.__name__}` from one statement to another")
        source = source_file(code)
        cells = [
            cell if name in source.nonlocals or not source.functions else (cell.cell_contents,)
            for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True)
        ]
        names = self._outside.keep(function.__globals__)
        return self._outside.keep(code), names, function.__defaults__, function.__kwdefaults__, *cells


def thaw(values: Values, game: object = None, dice: object = None, lent: Sequence[Any] = ()) -> Sequence[Any]:
    """New values. The lent objects, if they are given, are not made anew but refilled."""
    thawed = list(values)
    made: dict[Any, Any] = {}
    for index, value in enumerate(values):
        if type(value) is Frozen:
            if value[0] is _LIST:
                thawed[index] = [*value[1:]]
            else:
                made = made or {Mark.GAME: game, Mark.DICE: dice, **dict(enumerate(lent))}
                thawed[index] = _thawed(value, made)
    return thawed


def _thawed(frozen: Frozen, made: dict[Any, Any], label: int | None = None) -> Any:
    head, *parts = frozen
    if type(head) is Mark:
        if head is _LIST:
            return parts
        if head is Mark.CONSTANT:
            return parts[0].value if type(parts[0]) is _Outside else parts[0]
        if head is Mark.SHARED:
            return _thawed(parts[1], made, parts[0])
        return made[parts[0] if parts else head]
    if head is FunctionType and frozen in made:  # one function that two variables hold
        return made[frozen]
    shape = _shape_of(head) or _Shape(iter, _closure)
    if shape.fill and label not in made:
        made[label] = shape.make()
    copy = made.pop(None, None) if label is None else made.get(label)
    parts = [_thawed(part, made) if type(part) is Frozen else part for part in parts]
    if shape.fill:
        shape.fill(copy, parts)
        return copy
    if head is FunctionType:
        return made.setdefault(frozen, shape.make(parts))
    return shape.make(parts) if label is None else made.setdefault(label, shape.make(parts))
