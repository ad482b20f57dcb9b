"""Values as they are remembered. Two are one only if no code can tell them apart, whatever `==` says.

A *plain* value is an `int`, a `str`, `None` or a tuple of those, and stands for itself. Any other is frozen as a
`Snapshot`: a constant, which cannot change and is kept as it is, or a recipe from which a fresh copy is built. Equal
snapshots are one object. The variables that share objects are frozen together.
"""

import gc
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Container, Hashable, Iterable, Sequence
from copy import copy
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cache
from itertools import cycle, islice
from operator import length_hint
from random import Random
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any, ClassVar
from weakref import ProxyTypes

from ..inner import Inner, Snapshot
from ..steps import End
from .recipes import ATOMS, LABELS, MADE, UNBOUND, Building, CannotFreezeError, Copied, Hole, Recipe, layout

PLAIN = ATOMS | {tuple}
_TRUE, _FALSE = Snapshot(True), Snapshot(False)
SHARED = Snapshot(None)  # the value of a variable that is frozen together with others
_ALL_LENT = Recipe((Building.gap, 0))

_BY_REPR = frozenset({float, complex, bytes, range, Decimal, type(...), type(NotImplemented)})
VIEWS = {type(getattr({}, name)()): getattr(dict, name) for name in ("keys", "values", "items")}
_ITERATORS: dict[type, Any] = {
    type(way(getattr({}, view)())): (way, view) for view in ("keys", "values", "items") for way in (iter, reversed)
}
_OVER_WHAT_IS_FIXED: tuple[type, ...] = type(iter(())), type(iter(frozenset()))
_WHOLE = slice(None)
# The others of `itertools` may lose their place in a copy, as `groupby` does.
_PICKLED_WHOLE = "count", "cycle", "repeat", "chain", "islice", "product", "permutations", "combinations", "zip_longest"


def is_plain(parts: tuple[Any, ...]) -> bool:
    for part in parts:  # noqa: SIM110 (twice as fast)
        if type(part) not in ATOMS and not (type(part) is tuple and is_plain(part)):
            return False
    return True


class Unordered:
    """A value that says for itself what matters of it. Its names are private, since it may stand for any object."""

    __slots__ = ()
    _kinds: ClassVar[set[type]] = set()  # its subclasses

    def __init_subclass__(cls) -> None:
        cls._kinds.add(cls)

    def _flat(self) -> Hashable:
        """Something quick to find that is equal only for equal values, or None."""
        return None

    def _unordered(self) -> Any:
        """Its items, for a use in which their order makes no difference."""
        return self

    def _reduced(self, in_order: bool) -> Any:
        """A function and its arguments; or, `in_order`, the ordinary value that it stands for."""
        raise NotImplementedError


class Values:
    """The snapshots of one game. `when_captured` hears of each variable that a frozen function has in its closure."""

    def __init__(self, when_captured: Callable[[CodeType], object] = bool) -> None:
        self.outside: dict[int, Snapshot] = {}  # by id, the objects that are the same for every way
        self._apart: dict[int, Snapshot] = {}  # the same, as it was before any were taken for one
        self.fixed: dict[int, Snapshot] = {}  # by id, the named tuples and the like that snapshots keep
        self._flat: dict[Hashable, Snapshot] = {}
        self.records: dict[type, Snapshot] = {}  # the classes so far whose instances have nothing but attributes
        self.tells_tuples_apart = False  # if they are equal, as the game's own `is` might
        self.sees_namespaces = False  # whether an instance's `__dict__` may be another's too
        self.has_lost_an_order = False  # whether a copy of some set of whole numbers would list them otherwise
        self.as_tiles: Callable[[Any], Unordered] | None = None  # gives a stand-in for such a set
        self.when_captured, self._known = when_captured, dict[Hashable, Snapshot]()

    def keep_outside(self, value: object) -> None:
        self.outside[id(value)] = self._constant((id, id(value)), value)

    def take_equal_records_for_one(self) -> None:
        """Of those outside, such as two copies of a card in a deck. Only `is` could tell them apart."""
        first: dict[Hashable, Snapshot] = {}
        self._apart = dict(self.outside)
        for key, known in reversed(self.outside.items()):  # parts come after their wholes
            if (parts := _fixed_parts(known.value)) is not None:
                self.outside[key] = first.setdefault((type(known.value), *map(self.identity, parts)), known)

    def tell_records_apart(self) -> None:
        self.outside.update(self._apart)
        self._apart = {}

    def stand_in_for_sets(self, as_tiles: Callable[[Any], Unordered] | None) -> None:
        self.as_tiles = as_tiles
        self._flat.clear()

    def of_class(self, cls: type) -> Snapshot:
        if "<locals>" in cls.__qualname__ and id(cls) not in self.outside:
            raise CannotFreezeError("a class that is made in the round")
        return self._constant((id, id(cls)), cls)

    def has_frozen(self, cls: type) -> bool:
        return (id, id(cls)) in self._known

    def _constant(self, key: Any, value: Any) -> Snapshot:
        return self._known.get(key) or self._known.setdefault(key, Snapshot(value))

    def copied(self, recipe: Recipe, names: tuple[str, ...] = ()) -> Snapshot:
        key = (recipe, names) if names else recipe
        return self._known.get(key) or self._known.setdefault(key, Copied(recipe, names))

    def frozen(self, value: Any, in_order: bool = False, empty: Callable[[Any, int], Any] | None = None) -> Any:
        """`empty` is given each object with its number, and may give a stand-in for it."""
        found = Walk(self, in_order, empty).whole(value)
        return self.copied(found) if type(found) is Recipe else found

    def quick_key(self, constant: Any) -> Hashable:
        """Something that is equal only for equal constants, or None."""
        kind: Any = type(constant)
        if kind in ATOMS:
            return kind, constant
        return self.outside.get(id(constant)) or _flat_key(kind)(constant) or None

    def is_constant(self, value: Any) -> bool:
        if type(value) in ATOMS or id(value) in self.outside or (type(value) is tuple and is_plain(value)):
            return True
        if id(value) in self.fixed:
            return True
        try:
            return type(Walk(self).whole(value)) is not Recipe
        except CannotFreezeError:
            return False

    def identity(self, value: Any) -> Hashable:
        """What a face or a move is known by within one run: an object that can change is only ever itself."""
        if type(value) in ATOMS:
            found: Hashable = value
            return found
        if self.tells_tuples_apart and isinstance(value, tuple):
            return id, id(value)
        if type(value) is tuple:
            return value if ATOMS.issuperset(map(type, value)) else tuple(map(self.identity, value))
        known = self.outside.get(id(value)) or self.fixed.get(id(value))
        return known or (self.frozen(value) if self.is_constant(value) else (id, id(value)))

    def variables(self, names: Sequence[str], values: Sequence[Any]) -> list[Any]:
        """The snapshot of those variables that share objects, or None; and then each variable's frozen value."""
        found: list[Any] = [None, *values]
        waiting = []
        kind: Any
        for place, value in enumerate(values, 1):
            if (kind := type(value)) not in ATOMS and not (kind is tuple and is_plain(value)):
                waiting.append((names[place - 1], place, value))
        if not waiting:
            return found
        waiting.sort()
        held: dict[int, Any] = {}  # by id, each object that can change: its first variable's place, its number, itself
        loans: dict[int, list[Any]] = {}  # by place, the same for the objects that it has from earlier variables
        for name, place, value in waiting:
            kind = type(value)
            if known := self.outside.get(id(value)):
                found[place] = known
            elif id(value) in held:
                found[place], loans[place] = _ALL_LENT, [held[id(value)]]
            elif kind is list and ATOMS.issuperset(map(type, value)):  # as a walk would, in a third of its time
                found[place], held[id(value)] = self.copied(Recipe((Building.list_, *value))), (place, 0, value)
            elif known := self._flat.get(key := not self.sees_namespaces and _flat_key(kind)(value)):
                found[place] = known
                if type(known) is Copied:
                    held[id(value)] = place, 0, value
            else:
                try:
                    found[place] = part = (walk := Walk(self, around=held)).whole(value)
                except CannotFreezeError as error:
                    raise CannotFreezeError(*error.args, name) from None
                if walk.lent:
                    loans[place] = [held[each] for each in walk.lent]
                elif type(part) is Recipe:
                    found[place] = self.copied(part)
                if place != waiting[-1][1]:
                    held.update({each: (place, *numbered) for each, numbered in walk.met.items()})
                if key and not walk.lent:
                    self._flat[key] = found[place]
        if loans:
            self._put_together(names, found, loans)
        return found

    def _put_together(self, names: Sequence[str], found: list[Any], loans: dict[int, list[Any]]) -> None:
        """Replace the frozen values of the variables that share objects by one snapshot."""
        sharing = {*loans, *(lender for each in loans.values() for lender, _, _ in each)}
        together, places = zip(*sorted((names[place - 1], place) for place in sharing), strict=True)
        parts = []
        for place in places:
            own = found[place].recipe if type(found[place]) is Copied else found[place]
            parts.append((own, *[(places.index(lender), number) for lender, number, _ in loans.get(place, ())]))
            found[place] = SHARED
        found[0] = self.copied(Recipe((Building.together, *parts)), together)


def _fixed_parts(value: Any) -> tuple[Any, ...] | None:
    """All that a named tuple or a frozen dataclass holds, if it is compared by that."""
    kind: Any = type(value)
    if kind.__eq__ is object.__eq__ or kind.__hash__ is object.__hash__:
        return None
    if issubclass(kind, tuple) and not kind.__dictoffset__:
        return tuple.__getitem__(value, _WHOLE)
    options = vars(kind).get("__dataclass_params__")
    if not (options and options.frozen and layout(kind)[0] is object):
        return None
    own = object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else {}
    return *own, *own.values(), *(slot_value(slot, value) for slot in layout(kind)[1])


@cache
def _flat_key(kind: Any) -> Callable[[Any], Hashable]:
    """For a type, how to find a key that is equal only for equal values. One that holds other objects has none."""
    if issubclass(kind, Unordered):
        found: Callable[[Any], Hashable] = kind._flat
        return found
    if kind is set:
        return _flat_set
    if kind is dict:
        return lambda value: is_plain(parts := (*value, *value.values())) and (kind, parts)
    if layout(kind)[0] is tuple and not kind.__dictoffset__:
        return lambda value: is_plain(parts := tuple.__getitem__(value, _WHOLE)) and (kind, parts)
    if has_only_attributes(kind):
        return lambda value: (
            is_plain(parts := (*(own := object.__getattribute__(value, "__dict__")), *own.values())) and (kind, parts)
        )
    return lambda _: None


def _flat_set(value: set[Any]) -> Hashable:
    items = tuple(value)
    if not is_plain(items):
        return None
    return set, items if all(type(item) is int for item in items) else frozenset(value)


def classes_of(part: Any) -> set[type]:
    """Those of the instances anywhere in a frozen value."""
    if issubclass(type(part), tuple):
        return set().union(*map(classes_of, tuple.__iter__(part)))
    if not isinstance(part, Snapshot):
        return set()
    inside: Any = part.recipe if type(part) is Copied else part.value
    if issubclass(type(inside), type):
        return {inside}
    return set() if inside is part else classes_of(inside)


def in_any_order(part: Any) -> tuple[str, Any]:
    """A key by which frozen values are sorted."""
    return type(part).__name__, part if type(part) in (int, str) else repr(part) if type(part) is tuple else id(part)


def sorted_parts(parts: Iterable[Any]) -> list[Any]:
    """Frozen constants in an order that depends only on what they are."""
    return sorted(parts, key=in_any_order)


@cache
def has_only_attributes(cls: Any) -> bool:
    """Whether it is an ordinary class, whose instances have nothing but their attributes."""
    is_special = issubclass(cls, Enum | Inner | Unordered)
    return not is_special and cls.__dictoffset__ != 0 and layout(cls) == (object, ())


def is_all_in_view(cls: Any) -> bool:
    """Whether its instances have nothing but their attributes and items, and leave their pickling to Python."""
    base, hooks = layout(cls)[0], ("__getstate__", "__reduce__", "__reduce_ex__")
    return base is not None and all(getattr(cls, hook) is getattr(base, hook) for hook in hooks)


def slot_value(slot: Any, value: Any) -> Any:
    try:
        return slot.__get__(value)
    except AttributeError:
        return UNBOUND


def contents(cell: CellType) -> Any:
    try:
        return cell.cell_contents
    except ValueError:
        return UNBOUND


class Walk:
    """Turns one value into a plain value, a constant or a recipe. `met` numbers the objects in it that can change.

    It goes `around` the objects with some ids, and leaves gaps for them. `lent` numbers those.
    """

    __slots__ = ("_around", "_cells", "_empty", "_has_replaced", "_in_order", "_values", "lent", "met")

    def __init__(
        self,
        values: Values,
        in_order: bool = False,
        empty: Callable[[Any, int], Any] | None = None,
        around: Container[int] = (),
    ) -> None:
        self._values, self._in_order, self._empty, self._around = values, in_order, empty, around
        self.met: dict[int, tuple[int, Any]] = {}
        self.lent: dict[int, tuple[int, Any]] = {}
        self._cells: list[CellType] = []
        self._has_replaced = False  # a stand-in, which a constant around it must then not keep

    def whole(self, value: Any) -> Any:
        try:
            found = self.part(value)
            if not self._cells:
                return found
            # A function may be in its own closure, so cells are filled last. The list grows.
            return Recipe((Building.with_cells, found, *[self.part(contents(cell)) for cell in self._cells]))
        except RecursionError:
            raise CannotFreezeError("something that is nested too deep") from None

    def parts(self, values: Iterable[Any]) -> tuple[Any, ...]:
        each = tuple(values)
        if ATOMS.issuperset(map(type, each)):
            return each
        return tuple([value if type(value) in ATOMS else self.part(value) for value in each])

    def part(self, value: Any) -> Any:
        kind, values = type(value), self._values
        if kind in ATOMS:
            return value
        if kind is tuple:
            parts = self.parts(value)
            if parts is value or (kinds := set(map(type, parts))) <= PLAIN:
                return parts if self._has_replaced else value
            if Recipe in kinds:
                return Recipe((Building.tuple_, *parts))
            value = Building(True).tuple_(*parts) if self._has_replaced else value
            return values.outside.get(id(value)) or values._constant((tuple, parts), value)
        if kind is bool:
            return _TRUE if value else _FALSE
        if kind in _BY_REPR or kind is Fraction:
            return values._constant((kind, value if kind is Fraction else repr(value)), value)
        if known := values.outside.get(key := id(value)) or values.fixed.get(key):
            return known
        if key in self.met:
            return Recipe((Building.again, self.met[key][0]))
        if key in self._around:
            return Recipe((Building.gap, self.lent.setdefault(key, (len(self.lent), value))[0]))
        if cls := values.records.get(kind):
            self.met[key] = len(self.met), value
            own = object.__getattribute__(value, "__dict__")
            return Recipe((Building.record, cls, tuple(own), *self.parts(own.values())))
        if self._empty and (stand_in := self._empty(value, len(self.met) + 1)) is not value:
            return self._unordered(value, stand_in)
        if kind is list:
            self._meet(value)
            return Recipe((Building.list_, *self.parts(value)))
        if kind is dict:
            self._meet(value)
            return Recipe((Building.dict_, *self._keys(value), *self.parts(value.values())))
        return self._other(value, kind)

    def _keys(self, table: Any, base: Any = dict) -> tuple[Any, ...]:
        """Those of a dictionary or a set. A copy would file a key that has changed in another place."""
        parts = self.parts(base.__iter__(table))
        if Recipe in map(type, parts):
            keys = list(base.__iter__(table))
            if len(set(keys)) < len(keys) or not all(base.__contains__(table, key) for key in keys):
                raise CannotFreezeError("a key that has changed since it was stored")
        return parts

    def _meet(self, value: Any) -> None:
        self.met[id(value)] = len(self.met), value

    def _other(self, value: Any, kind: Any) -> Any:
        values = self._values
        if kind is Hole and value.leaf is not value:
            self._meet(value)
            return value.leaf
        if issubclass(kind, Snapshot):
            return value
        if has_only_attributes(kind) and not values.sees_namespaces:
            values.records[kind] = values.of_class(kind)
            return self.part(value)
        if issubclass(kind, Unordered):
            if self._in_order:
                found, self._has_replaced = self.part(plain := value._reduced(True)), True
                if id(plain) in self.met:  # it takes the number of the list that stands for it
                    self.met[id(value)] = self.met.pop(id(plain))
                return found
            return self._unordered(value, value)
        if issubclass(kind, Inner):
            return values._constant((Inner, value), value)
        if issubclass(kind, Random):  # all are the dice
            if vars(value).keys() - {"gauss_next"} or hasattr(kind, "__slots__"):
                raise CannotFreezeError(f"a {kind.__name__} with fields of its own")
            return values._constant((Random, kind), value)
        if issubclass(kind, type):
            return values.of_class(value)
        if issubclass(kind, Enum | ModuleType | CodeType) or _is_a_global_function(value):
            return values._constant((id, id(value)), value)
        if kind is set and all(type(item) is int for item in value):
            if values.as_tiles and not self._in_order:
                return self._unordered(value, values.as_tiles(value))
            values.has_lost_an_order |= (items := [*value]) != [*set(items)]
        if kind is CellType:
            self._meet(value)
            self._cells.append(value)
            return Recipe((Building.cell,))
        if kind is FunctionType:
            return self._function(value)
        base, slots = layout(kind)
        return self._reduced(value, kind) if base is None else self._instance(value, kind, base, slots)

    def _unordered(self, value: Any, stand_in: Unordered) -> Recipe:
        self._meet(value)
        maker, *arguments = stand_in._reduced(False)
        return Recipe((Building.unordered, self._values.of_class(maker), *self.parts(arguments)))

    def _function(self, value: FunctionType) -> Recipe:
        code = value.__code__
        self._meet(value)
        if self._in_order:  # the same function may have been compiled twice
            return Recipe((Building.tuple_, code.co_name, code.co_firstlineno))
        self._values.when_captured(code)
        home = self._values._constant((id, id(value.__globals__)), value.__globals__)
        parts = self.parts((code, value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)))
        parts += self.parts(getattr(value, name) for name in LABELS)
        return Recipe((Building.function, home, *parts))

    def _instance(self, value: Any, kind: type, base: Any, slots: tuple[Any, ...]) -> Any:
        """It is read past its class's own methods, which may leave something out."""
        cls, own = self.part(kind), object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else {}
        is_fixed = kind is End or (base in MADE and not (kind.__dictoffset__ or self._values.tells_tuples_apart))
        is_apart = self._values.sees_namespaces and kind.__dictoffset__ and not is_fixed
        if not is_fixed:
            self._meet(value)
        if base is dict:
            held = *self._keys(value), *self.parts(dict.values(value))
        elif base in (set, frozenset):
            held = self._keys(value, base)
        elif base in (int, str, float):
            held = (self.part(base.__getnewargs__(value)[0]),)
        else:
            held = () if base is object else self.parts(base.__iter__(value))
        has_no_order = (kind is set and self._values.as_tiles) or any(type(part) is not int for part in held)
        if base in (set, frozenset) and has_no_order and Recipe not in map(type, held):
            held = tuple(sorted_parts(held))  # the order is kept only for whole numbers
        fields = self.parts([*([own] if is_apart else own.values()), *[slot_value(slot, value) for slot in slots]])
        recipe = Recipe((Building.instance, cls, is_fixed, None if is_apart else tuple(own), held, fields))
        if is_fixed and Recipe not in map(type, held + fields):
            value = Building(True).whole(recipe) if self._has_replaced else value
            found = self._values._constant((kind, held, fields), value)
            self._values.fixed[id(found.value)] = found
            return found
        return recipe

    def _error(self, value: Any, kind: Any) -> Recipe:
        fields = tuple(slot_value(field, value) for field in _fields_of_an_error(kind))
        parts = self.part((kind, fields, *vars(value).items()))
        return Recipe((Building.reduced, self._values._constant(_an_error, _an_error), parts))

    def _reduced(self, value: Any, kind: type) -> Recipe:
        """As `pickle` would take it apart."""
        self._meet(value)
        if kind in VIEWS:
            view = self._values._constant(kind, VIEWS[kind])
            return Recipe((Building.reduced, view, self.part(tuple(gc.get_referents(value)))))
        if kind in _ITERATORS and (source := [each for each in gc.get_referents(value) if isinstance(each, dict)]):
            parts: Any = source[0], *_ITERATORS[kind], len(source[0]) - length_hint(value)
            return Recipe((Building.reduced, self._values._constant(_gone_through, _gone_through), self.part(parts)))
        if kind in _OVER_WHAT_IS_FIXED:  # it is only its items to come
            return Recipe((Building.reduced, self.part(iter), self.part((tuple(copy(value)),))))
        if kind is MethodType:  # by its name it might be another, as after `super()`
            parts = self.part((value.__func__, value.__self__))
            return Recipe((Building.reduced, self._values.of_class(kind), parts))
        if issubclass(kind, BaseException) and not issubclass(kind, BaseExceptionGroup):
            return self._error(value, kind)
        try:
            if issubclass(kind, defaultdict | OrderedDict | deque) and _adds_to_its_base(value):
                raise TypeError
            if kind.__module__ == "itertools" and kind.__name__ not in _PICKLED_WHOLE:
                raise TypeError
            if (
                kind.__name__ == "odict_iterator"
                or kind in ProxyTypes
                or (hasattr(kind, "__array_interface__") and type(value.base) not in (NoneType, bytes))
            ):
                raise TypeError  # it would be parted from what it shows
            if isinstance(reduced := value.__reduce_ex__(4), str):
                raise TypeError  # it would be looked up by name
            parts = *reduced, None, None, None
            maker, arguments, state, items, pairs = parts[:5]
            if _leaves_out_fields(value, state):
                raise TypeError
            if kind is cycle and state and state[1] and not length_hint(arguments[0]):  # as it is about to begin again
                arguments = (iter(state[0]),)
            is_at = maker in (iter, reversed) and type(state) is int and isinstance(arguments[0], list | bytearray)
            if is_at and state + (maker is reversed) > len(arguments[0]):
                raise TypeError  # its list has become shorter, and a copy would be moved back
            rest = state, tuple(items or ()), tuple(pairs or ())
        except (TypeError, ValueError, AttributeError):
            raise CannotFreezeError(f"a {kind.__name__}") from None
        return Recipe(
            (Building.reduced, self._values._constant((id, id(maker)), maker), *self.parts((arguments, *rest)))
        )


def _gone_through(source: Any, way: Callable[[Any], Any], view: str, passed: int) -> Any:
    """An iterator over a dictionary, past so many items. By `pickle` it would no longer see a value change."""
    found = way(getattr(dict, view)(source))
    deque(islice(found, passed), maxlen=0)
    return found


@cache
def _fields_of_an_error(kind: Any) -> list[Any]:
    """Those that are not in its `__dict__`. `pickle` would leave most of them to its constructor."""
    slots = [each for cls in kind.__mro__ for each in vars(cls).values() if type(each) is MemberDescriptorType]
    return [vars(BaseException)["args"], vars(BaseException)["__cause__"], *slots]


def _an_error(kind: Any, fields: tuple[Any, ...], *attributes: tuple[str, Any]) -> Any:
    base = kind
    while type(base.__new__) is FunctionType:
        base = base.__base__
    vars(made := base.__new__(kind)).update(attributes)
    for field, value in zip(_fields_of_an_error(kind), fields, strict=True):
        if value is not slot_value(field, made):  # C tells a field that is None from one that has not been set
            field.__set__(made, value)
    return made


def _adds_to_its_base(value: Any) -> bool:
    """Whether a container has methods that would be run again on a copy."""
    methods = (getattr(type(value), name, None) for name in ("__init__", "__setitem__", "append", "extend"))
    return FunctionType in map(type, methods)


def _leaves_out_fields(value: Any, state: Any) -> bool:
    """Whether a copy that is given this state would lack what a subclass has added to a type that C defines."""
    if isinstance(state, tuple) and not hasattr(value, "__setstate__"):  # those in slots
        return True
    if FunctionType in (type(type(value).__reduce__), type(type(value).__reduce_ex__)):
        return False
    return not getattr(value, "__dict__", {}).keys() <= (state.keys() if isinstance(state, dict) else set())


def _is_a_global_function(value: Any) -> bool:
    if type(value) is BuiltinFunctionType:
        return isinstance(value.__self__, ModuleType | NoneType)
    return type(value) is FunctionType and "<" not in value.__qualname__ + value.__code__.co_qualname
