"""A list of rolls is a bag until its order is asked for.

A bag knows what does not depend on order, and refuses all else. A refusal marks the site that made it, which then makes
lists. So nothing has to be foreseen. A bag does keep its true order until it is frozen, for the guard's sake.
"""

import dis
import operator
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from copy import deepcopy
from fractions import Fraction
from typing import Any, NoReturn

from ..inner import own
from .changes import ARITHMETIC
from .plan import Plan, Site
from .recipes import ATOMS
from .source import inert
from .values import Unordered, is_plain, sorted_parts

_INT, WHOLE, EXACT = frozenset({int}), frozenset({int, bool}), frozenset({int, bool, Fraction})
_PLUS_EQUALS = next(bytes([op.opcode, op.arg or 0]) for op in dis.Bytecode("x += y") if op.argrepr == "+=")
_OTHER_USES = (
    "iadd imul round trunc floor ceil bool int index float complex iter next reversed len contains getitem setitem "
    "delitem eq ne lt le gt ge hash repr str bytes format array reduce_ex"
)


@Sequence.register  # so that a pattern asks for its items
class Unknown(Unordered):
    """Refuses every use. It is left in a list that has become a bag, or the reverse, in case that has other names."""

    __slots__ = ("_site",)

    def __init__(self, site: Site) -> None:
        self._site = site

    def _refuse(self, *_: object) -> NoReturn:
        self._site.give_up()

    def __getattribute__(self, name: str) -> Any:
        """A field such as `__doc__` would otherwise be its own."""
        return self._refuse() if name.startswith("__") else object.__getattribute__(self, name)

    __getattr__ = _refuse
    __class__ = property(_refuse)  # for isinstance

    def _reduced(self, in_order: bool) -> Any:
        return None if in_order else (Unknown, self._site)


for _name in *ARITHMETIC, *(f"__{name}__" for name in _OTHER_USES.split()):
    setattr(Unknown, _name, Unknown._refuse)


class Bag(Unknown):
    """Its items cannot change, so that equal ones can be put side by side."""

    __slots__ = ("_items",)
    __getattribute__ = object.__getattribute__

    def __init__(self, site: Site, items: Iterable[Any] = ()) -> None:
        self._site, self._items = site, list(items)
        if not are_constant(site, self._items):
            site.give_up()

    def _unordered(self) -> list[Any]:
        return self._items

    def _reduced(self, in_order: bool) -> Any:
        return list(self._items) if in_order else (type(self), self._site, in_one_order(self._site, self._items))

    def _flat(self) -> Any:
        key = None if type(self) is _View else flat_key(self._site, self._items)
        return None if key is None else (type(self), self._site, key)

    def __len__(self) -> int:
        return len(self._items)

    def __bool__(self) -> bool:
        return bool(self._items)

    def __contains__(self, item: object) -> bool:
        return item in self._items

    def __eq__(self, other: Any) -> bool:
        return not self._items if type(other) is list and not other else self._refuse()

    def __ne__(self, other: Any) -> bool:
        return not self == other

    __hash__ = Unknown._refuse

    def count(self, item: object) -> int:
        return self._items.count(item)

    def append(self, item: object) -> None:
        if not self._site.plan.values.is_constant(item) or type(self) is not Bag:
            self._refuse()
        self._items.append(item)

    def extend(self, items: Any) -> None:
        if isinstance(items := each(items), Iterator):  # which may look at what it has added so far
            for item in items:
                self.append(item)
        else:
            self._items += Bag(self._site, items)._items

    def remove(self, item: object) -> None:
        if type(self) is not Bag:
            self._refuse()
        self._items = without(self, item)

    def clear(self) -> None:
        if type(self) is not Bag:
            self._refuse()
        self._items.clear()

    def copy(self) -> "Bag":
        return Bag(self._site, self._items)

    def __deepcopy__(self, memo: dict[int, Any]) -> "Bag":
        return Bag(self._site, deepcopy(self._items, memo)) if type(self) is Bag else self._refuse()

    def __getitem__(self, index: Any) -> "Bag":
        return self.copy() if index == slice(None) else self._refuse()

    def __add__(self, other: Any) -> "Bag":
        return NotImplemented if issubclass(type(other), Deferred) else Bag(self._site, self._items + each(other))

    def __radd__(self, other: Any) -> "Bag":
        frame = sys._getframe(1)
        if frame.f_code.co_code[frame.f_lasti : frame.f_lasti + 2] == _PLUS_EQUALS:  # which must change that list
            self._refuse()
        return self._after(other) if type(other) is list else NotImplemented

    def _after(self, items: list[Any]) -> Any:
        return Bag(self._site, items + self._items)

    def __iadd__(self, other: Any) -> "Bag":
        self.extend(other)
        return self


class ItemsLeft(Bag):
    """The items that a loop has still to take, where its passes commute."""

    __slots__ = ()

    def __init__(self, site: Site, items: Iterable[Any]) -> None:
        self._site, self._items = site, list(items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def as_a_stack(self) -> "ItemsLeft":
        """Its items are taken from the end, so in real play they are turned round."""
        return ItemsLeft(self._site, self._items[:: -1 if self._site.plan.dice._source.is_real else 1])


class Deferred(Unknown):
    """A list whose items are not known, and that therefore does for itself what rewritten code does with a bag's."""

    __slots__ = ()


class Table(Unordered, dict[Any, Any]):
    """A dictionary of constants or counts, whose keys would show the order in which they came."""

    _kind: Any = dict
    __class__ = property(lambda self: self._kind)

    def __init__(self, site: Site, pairs: Iterable[tuple[Any, Any]]) -> None:
        self._site = site
        dict.update(self, pairs)

    def _options(self) -> tuple[Any, ...]:
        """What its own kind is given before its items."""
        return ()

    def _reduced(self, in_order: bool) -> Any:
        if in_order:
            return self._unordered()
        keys, values = in_one_order(self._site, self.keys()._items), dict.values(self)
        if not are_constant(self._site, [each for each in values if not issubclass(type(each), Unknown)]):
            self._refuse()
        return type(self), self._site, tuple((key, self[key]) for key in keys), *self._options()

    def _flat(self) -> Any:
        pairs = tuple(dict.items(self))
        return (type(self), self._site, frozenset(pairs)) if is_plain(pairs) and not self._options() else None

    def _unordered(self) -> Any:
        return self._kind(*self._options(), dict(dict.items(self)))

    def keys(self) -> Any:
        return _View(self._site, dict.keys(self))

    def values(self) -> Any:
        return self._view(dict.values(self))

    def items(self) -> Any:
        return self._view(dict.items(self))

    def _view(self, live: Iterable[Any]) -> "_View":
        for value in (each for each in dict.values(self) if issubclass(type(each), Unknown)):
            value._site.hinders.update({self._site} - {value._site})
            self._refuse()
        return _View(self._site, live)

    def copy(self) -> Any:
        return type(self)(self._site, dict.items(self), *self._options())

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        return type(self)(self._site, deepcopy(self.items()._items, memo), *self._options())

    def _refuse(self, *_: object) -> NoReturn:
        self._site.give_up()

    __copy__ = copy
    __iter__ = __reversed__ = __repr__ = __reduce__ = __or__ = __ror__ = popitem = _refuse


class Tally(Table, Counter[Any]):
    """The same for a `Counter`."""

    _kind = Counter

    def total(self) -> int:
        total: int = folded(sum, self.values())
        return total

    def most_common(self, n: int | None = None) -> Any:
        return _either_way(lambda pairs: Counter(dict(pairs)).most_common(n), self.items())


def _in_any_order(compare: Callable[[Any, Any], Any]) -> Callable[[Table, Any], Any]:
    return lambda own, other: compare(own._unordered(), other)


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Tally, f"__{_name}__", _in_any_order(getattr(operator, _name)))


class Defaults(Table, defaultdict[Any, Any]):
    """The same for a `defaultdict`."""

    _kind = defaultdict

    def __init__(self, site: Site, pairs: Iterable[tuple[Any, Any]], factory: Any) -> None:
        super().__init__(site, pairs)
        self.default_factory = factory

    def _options(self) -> tuple[Any, ...]:
        return (self.default_factory,)


class Tiles(Unordered, set[Any]):
    """A set of whole numbers. Its order would depend on what has been taken out of it, which no copy can follow."""

    __class__ = property(lambda _: set)

    def __init__(self, site: Site, items: Iterable[Any]) -> None:
        self._site = site
        set.__init__(self, items)

    def _reduced(self, in_order: bool) -> Any:
        items = self._unordered()
        if not _INT.issuperset(map(type, items)):
            self._refuse()
        return items if in_order else (Tiles, self._site, tuple(sorted(items)))

    def _unordered(self) -> set[Any]:
        return set(self)

    def __deepcopy__(self, _: object = None) -> "Tiles":
        return Tiles(*self._reduced(False)[1:])

    def _refuse(self, *_: object) -> NoReturn:
        self._site.give_up()

    __iter__ = __repr__ = __reduce__ = pop = _refuse
    __copy__ = __deepcopy__


def _giving_tiles(method: Callable[..., Any]) -> Callable[..., Any]:
    return lambda own, *others: Tiles(own._site, found) if type(found := method(own, *others)) is set else found


for _name in "copy union intersection difference symmetric_difference".split():  # noqa: SIM905
    setattr(Tiles, _name, _giving_tiles(getattr(set, _name)))
for _name in (f"__{side}{name}__" for side in ("", "r") for name in ("or", "and", "sub", "xor")):
    setattr(Tiles, _name, _giving_tiles(getattr(set, _name)))


class _View(Bag):
    """It follows its `Counter`, so it cannot be kept without it."""

    __slots__ = ("_live",)
    __eq__ = __hash__ = Unknown._refuse  # it is no list, not even when it is empty

    def __init__(self, site: Site, live: Iterable[Any]) -> None:
        self._site, self._live = site, live

    @property
    def _items(self) -> list[Any]:  # type: ignore[override]
        return Bag(self._site, self._live)._items

    def _reduced(self, in_order: bool) -> NoReturn:
        self._refuse()


def are_constant(site: Site, items: list[Any]) -> bool:
    return ATOMS.issuperset(map(type, items)) or all(map(site.plan.values.is_constant, items))


def without(bag: Bag, item: object) -> list[Any]:
    """Its items but for the first that is equal to one, if it makes no difference which that is."""
    items = list(bag._items)
    if len({bag._site.plan.values.identity(each) for each in items if each == item}) > 1:
        bag._refuse()
    items.remove(item)
    return items


def flat_key(site: Site, items: list[Any]) -> Hashable:
    """Something quick to find that is equal only for the same items in some order, or None."""
    if _INT.issuperset(map(type, items)):
        return tuple(sorted(items))
    copies = Counter(map(site.plan.values.quick_key, items))
    return None if None in copies else frozenset(copies.items())


def in_one_order(site: Site, items: list[Any]) -> tuple[Any, ...]:
    if (kinds := set(map(type, items))) <= {int} or kinds == {str}:
        return tuple(sorted(items))
    return tuple(map(own, sorted_parts(map(site.plan.values.frozen, items))))


def _either_way(fold: Callable[[Any], Any], bag: Bag) -> Any:
    """A fold that takes the first among equals, if it gives the same whichever item comes first."""
    items, frozen = bag._items, bag._site.plan.values.frozen
    found, firsts = fold(items), {id(item): place for place, item in enumerate(items)}.values()
    kept = frozen(found)
    if any(frozen(fold([items[place], *items[:place], *items[place + 1 :]])) != kept for place in firsts):
        bag._refuse()
    return found


# What rewritten code calls


def is_only_in(holder: Any, key: Any, kinds: Container[type] = (list,)) -> bool:
    """Whether a list or a dictionary has an object of these kinds at a key, which nothing else holds."""
    alone = [list[Any]()]
    has_one = (type(holder) is list or (type(holder) is dict and key in holder)) and type(holder[key]) in kinds
    return has_one and sys.getrefcount(holder[key]) == sys.getrefcount(alone[0])


def as_bag(items: Any) -> Bag | None:
    kind = type(items)
    if issubclass(kind, Table):
        return items.keys()  # type: ignore[no-any-return]
    if kind is Tiles:
        return Bag(items._site, set.__iter__(items))
    return items if issubclass(kind, Bag) and not (items._site.has_objects or items._site.is_dealt_out) else None


def each(items: Any) -> Any:
    """The items, for a use in which their order makes no difference."""
    return items if (bag := as_bag(items)) is None else bag._items


def passes(items: Any) -> Any:
    if issubclass(type(items), Deferred):
        items = items._to_go_through()
    return items if (bag := as_bag(items)) is None else ItemsLeft(bag._site, bag._items)


@inert
def mapped(items: Any, comprehension: Callable[[Any], Any]) -> Any:
    if issubclass(type(items), Deferred):
        return items._mapped(comprehension)
    if (bag := as_bag(items)) is None:
        return comprehension(items)
    try:
        return Bag(bag._site, comprehension(bag._items))
    except Exception:  # in another order, `any` might have stopped before it
        bag._refuse()


def folded(fold: Any, items: Any, /, **options: Any) -> Any:
    """The call of `sum`, `sorted` or the like."""
    if issubclass(type(items), Deferred):
        return items._folded(fold, options)
    if (bag := as_bag(items)) is None or (fold is Counter and bag is not items):
        return fold(items, **options)
    kinds = set(map(type, bag._items))
    if fold is list:
        return bag.copy()
    if fold is set and kinds <= _INT and (as_tiles := bag._site.plan.values.as_tiles):
        return as_tiles(bag._items)
    if fold is Counter:
        if not kinds <= ATOMS:
            _either_way(set, bag)
        return Tally(bag._site, Counter(bag._items).items())
    if fold is sum and not kinds <= EXACT:
        bag._refuse()
    has_no_ties = "key" not in options and fold not in (set, frozenset) and _are_equal_only_if_one(bag, kinds)
    if has_no_ties or fold in (sum, any, all):
        return fold(bag._items, **options)
    return _either_way(lambda some: fold(some, **options), bag)


def folded_in_any_order(fold: Any, items: Any) -> Any:
    return fold(each(items._as_a_bag() if issubclass(type(items), Deferred) else items))


def _are_equal_only_if_one(bag: Bag, kinds: set[Any]) -> bool:
    """Whether its items are whole numbers, texts, or tuples of such that Python itself compares."""
    if len(kinds) != 1 or not issubclass(kind := next(iter(kinds)), tuple):
        return kinds in ({int}, {str})
    is_usual = kind.__lt__ is tuple.__lt__ and kind.__gt__ is tuple.__gt__ and not kind.__dictoffset__
    return is_usual and not bag._site.plan.values.tells_tuples_apart and all(map(is_plain, bag._items))


def caught(plan: Plan) -> None:
    """Begins each of the game's handlers."""
    if may_be_a_stand_ins(sys.exception(), plan):
        plan.restart_with(has_bags=False)


def may_be_a_stand_ins(error: BaseException | None, plan: Plan) -> bool:
    """A function in C may have turned one down without asking it."""
    if not (isinstance(error, TypeError) and plan.has_bags and plan.sites):
        return False
    names_a_type = "'" in str(error)
    return not names_a_type or any(kind.__name__ in str(error) for kind in Unordered._kinds)


def in_order(items: Any, **options: Any) -> Any:
    """Sort a list, which is then to have the name of the old one."""
    if as_bag(items) is None:
        items.sort(**options)
        return items
    found = folded(sorted, items, **options)
    items._items = Unknown(items._site)
    return found
