"""Builds a fresh copy of a frozen value from its recipe."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from types import CellType, FunctionType, MemberDescriptorType, NoneType
from typing import Any, NoReturn

from ..inner import Snapshot

ATOMS = frozenset({int, str, NoneType})
UNBOUND: Any = Snapshot(None)  # the value of a variable or a cell that has none
UNBOUND.value = UNBOUND
_FILLED, MADE = (object, list, dict, set), (tuple, frozenset, int, str, float)
_PYTHONS_OWN, _FIXED = 1 << 9, 1 << 8  # the flags of a class that is made at run time, and of one that C defines
_SHOW_EVERY_FIELD = frozenset({"__dict__", "__getstate__", "__reduce__", "__reduce_ex__"})
LABELS = "__name__", "__qualname__", "__doc__"


class CannotFreezeError(Exception):
    """A value, such as a generator, that cannot be copied."""


class Recipe(tuple[Any, ...]):
    """A function that builds a value, and then its frozen arguments."""

    __slots__ = ()


class PeekError(BaseException):
    """A law that is being worked out with holes needs what one of them stands for."""


class Hole(Snapshot):
    """Stands in a field for a value that is not read. If that is an object, its `leaf` in a recipe counts as one."""

    __slots__ = ("is_read", "leaf")

    def __init__(self, is_an_object: bool) -> None:
        self.value, self.is_read = self, False
        self.leaf = Recipe((Building.hole, self)) if is_an_object else self

    def peek(self) -> NoReturn:
        self.is_read = True
        raise PeekError


def noticing_holes(owner: Any, name: str) -> Any:
    """The `__getattribute__` of a class whose instances may have holes."""
    found = object.__getattribute__(owner, name)
    if type(found) is Hole:
        found.peek()
    if name in _SHOW_EVERY_FIELD:
        for hole in (each for each in object.__getattribute__(owner, "__dict__").values() if type(each) is Hole):
            hole.peek()
    return found


def reads_plainly(cls: Any) -> bool:
    """Whether a class has no `__getattribute__` of its own."""
    return cls.__getattribute__ in (object.__getattribute__, noticing_holes)


class Copied(Snapshot):
    """The snapshot of something that can change; with `names`, of a list of variables that share objects."""

    __slots__ = ("_copy", "names", "recipe")
    _copy: Any

    def __init__(self, recipe: Recipe, names: tuple[str, ...]) -> None:
        self.recipe, self.names, self._copy = recipe, names, None

    def thawed(self, in_order: bool = True) -> Any:
        if self._copy is None:
            self._copy = _copier(self.recipe) or False
        return self._copy() if self._copy and not in_order else Building(in_order).whole(self.recipe)


def _copier(part: Any) -> Callable[[], Any] | None:
    """A quick way to build the commonest values: those that are flat, or tuples and dictionaries of such."""
    build, *parts = part
    if build is Building.record:
        cls, names, *parts = parts
    elif build not in (Building.list_, Building.dict_, Building.tuple_, Building.unordered):
        return None
    copiers = {place: _copier(each) for place, each in enumerate(parts) if type(each) is Recipe}
    if None in copiers.values():
        return None
    items = [each.value if type(each) is Snapshot else each for each in parts]
    make: Callable[[list[Any]], Any] = list if build is Building.list_ else tuple
    if build is Building.unordered:
        make = lambda items: items[0](*items[1:])  # noqa: E731
    elif build is Building.dict_:
        make = lambda items: dict(paired(items))  # noqa: E731
    elif build is Building.record:
        make = partial(_filled, cls.value, names)
    if not copiers:
        return partial(make, items)
    return lambda: make([copy() if (copy := copiers.get(place)) else item for place, item in enumerate(items)])


def _filled(cls: Any, names: tuple[str, ...], values: list[Any]) -> Any:
    made = object.__new__(cls)
    object.__setattr__(made, "__dict__", dict(zip(names, values, strict=True)))
    return made


@cache
def layout(cls: Any) -> tuple[type | None, tuple[Any, ...]]:
    """The built-in type that holds a Python class's contents, if it is one that we can fill; and its slots."""
    own = [each for each in cls.__mro__ if each.__flags__ & _PYTHONS_OWN and not each.__flags__ & _FIXED]
    base: Any = next(each for each in cls.__mro__ if each not in own)
    slots = tuple(slot for each in own for slot in vars(each).values() if isinstance(slot, MemberDescriptorType))
    if base not in _FILLED + MADE:  # another type of C's may crash if it is made empty
        return None, ()
    try:
        base.__new__(cls)
    except TypeError:
        return None, ()
    return base, slots


class Building:
    """Builds a copy from a recipe. Objects are numbered in the order in which they were met.

    Its gaps are filled with the objects that are `lent`.
    """

    __slots__ = ("_cells", "_in_order", "_lent", "_made")

    def __init__(self, in_order: bool, lent: Sequence[Any] = ()) -> None:
        self._in_order, self._lent = in_order, lent
        self._made: list[Any] = []
        self._cells: list[CellType] = []

    def whole(self, part: Any) -> Any:
        kind = type(part)
        return part[0](self, *part[1:]) if kind is Recipe else part.value if kind is Snapshot else part

    def _each(self, parts: tuple[Any, ...]) -> Sequence[Any]:
        if ATOMS.issuperset(map(type, parts)):
            return parts
        return [part if type(part) in ATOMS else self.whole(part) for part in parts]

    def _new(self, value: Any) -> Any:
        self._made.append(value)
        return value

    def _later(self) -> int:
        """The number of an object that can be made only once its parts are."""
        self._made.append(UNBOUND)
        return len(self._made) - 1

    def again(self, number: int) -> Any:
        if self._made[number] is UNBOUND:
            raise CannotFreezeError("something that is made from itself")
        return _unless_a_hole(self._made[number])

    def hole(self, hole: Hole) -> Any:
        return self._new(hole)

    def gap(self, number: int) -> Any:
        return self._lent[number]

    def together(self, *variables: Any) -> list[Any]:
        """Each has its recipe, and then for each gap the number of an earlier variable and of an object in that."""
        made, found = list[list[Any]](), []
        for recipe, *loans in variables:
            building = Building(self._in_order, [_unless_a_hole(made[variable][number]) for variable, number in loans])
            found.append(building.whole(recipe))
            made.append(building._made)
        return found

    def tuple_(self, *parts: Any) -> tuple[Any, ...]:
        return tuple(self._each(parts))

    def list_(self, *parts: Any) -> list[Any]:
        made: list[Any] = self._new([])
        made += self._each(parts)
        return made

    def dict_(self, *parts: Any) -> dict[Any, Any]:
        made: dict[Any, Any] = self._new({})
        made.update(paired(self._each(parts)))
        return made

    def unordered(self, *parts: Any) -> Any:
        number, (maker, *arguments) = self._later(), self._each(parts)
        made = maker(*arguments)
        self._made[number] = made = made._reduced(True) if self._in_order else made
        return made

    def cell(self) -> CellType:
        self._cells.append(self._new(CellType()))
        return self._cells[-1]

    def with_cells(self, root: Any, *filling: Any) -> Any:
        made = self.whole(root)
        for place, part in enumerate(filling):
            if part is not UNBOUND:
                self._cells[place].cell_contents = self.whole(part)
        return made

    def function(self, *parts: Any) -> FunctionType:
        number, (home, code, closure, defaults, keywords, own, *labels) = self._later(), self._each(parts)
        made = self._made[number] = FunctionType(code, home, None, defaults, closure)
        made.__kwdefaults__, made.__dict__ = keywords, own
        for name, label in zip(LABELS, labels, strict=True):
            setattr(made, name, label)
        return made

    def record(self, cls: Snapshot, names: tuple[str, ...], *fields: Any) -> Any:
        """A quick way to do as `instance` does."""
        if type(cls.value.__hash__) is FunctionType:
            return self.instance(cls, False, names, (), fields)
        made = self._new(object.__new__(cls.value))
        object.__setattr__(made, "__dict__", dict(zip(names, self._each(fields))))  # noqa: B905 (twice as fast)
        return made

    def instance(self, cls: Snapshot, is_fixed: bool, names: Any, held: Any, fields: Any) -> Any:
        """With None for `names`, the first field is its whole `__dict__`."""
        base: Any
        base, slots = layout(cls.value)
        number = -1 if is_fixed else self._later()
        if base in MADE:
            items = self._each(held)
            made = base.__new__(cls.value, items if base in (tuple, frozenset) else items[0])
        else:
            made = base.__new__(cls.value)
        if not is_fixed:
            self._made[number] = made
        own = object.__getattribute__(made, "__dict__") if names else {}
        if names and Recipe in map(type, (*held, *fields)):  # one of its parts may hash it, by a field such as a name
            pairs = zip(names, fields, strict=False)
            own.update((name, self.whole(part)) for name, part in pairs if type(part) is not Recipe)
        if held and base in _FILLED:
            base.__init__(made, paired(self._each(held)) if base is dict else self._each(held))
        values = self._each(fields)
        if names is None:
            object.__setattr__(made, "__dict__", values[0])
        elif names:
            own.clear()  # for the sake of their order
            own.update(zip(names, values, strict=False))
        for slot, value in zip(slots, values[-len(slots) :], strict=True) if slots else ():
            if value is not UNBOUND:
                slot.__set__(made, value)
        return made

    def reduced(self, maker: Snapshot, arguments: Any, state: Any = None, items: Any = (), pairs: Any = ()) -> Any:
        number = self._later()
        made = self._made[number] = maker.value(*self.whole(arguments))
        state, items, pairs = self.whole(state), self.whole(items), self.whole(pairs)
        if state is not None:
            made.__setstate__(state) if hasattr(made, "__setstate__") else vars(made).update(state)
        for item in items:
            made.append(item)
        for key, value in pairs:
            made[key] = value
        return made


def _unless_a_hole(made: Any) -> Any:
    """An object that has a second holder may be read with no field to show it."""
    return made.peek() if type(made) is Hole else made


def paired(keys_then_values: Sequence[Any]) -> Iterable[tuple[Any, Any]]:
    half = len(keys_then_values) // 2
    return zip(keys_then_values[:half], keys_then_values[half:], strict=True)
