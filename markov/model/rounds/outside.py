"""What a round can reach outside its state: the game's attributes, its file's globals, and all that those hold.

Such objects are the same for every way, which is right only while they do not change. So they are watched. One that
changes becomes part of the `world`, a variable of the round that is put back before each block is run.
"""

import decimal
import gc
import os
import pickle
import sys
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dis import get_instructions, opmap
from enum import Enum
from functools import cache, partial
from itertools import accumulate, count
from logging import Logger
from math import inf
from operator import is_, length_hint
from random import Random
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MappingProxyType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any
from weakref import ref

from ..faults import is_users
from .dice import Dice
from .luck import as_it_was, dice_method, luck_state, numpys_random
from .recipes import ATOMS, UNBOUND
from .source import codes_in, tree_of
from .values import VIEWS, contents, has_only_attributes, is_all_in_view, slot_value
from .writes import ANY_GLOBAL, BY_ANY_NAME, Writes

_MOST_OBJECTS, _FEW_FLAGS, _FEW_ITEMS = 200_000, 3, 200
_PLAIN_CONTAINERS, _BUILT_IN = (dict, list, set), (BuiltinFunctionType, WrapperDescriptorType)
WRAPPERS = "builtins", "collections", "functools", "types"  # the modules whose objects may wrap the user's own
_END = (object(),)
_IMPORT = opmap["IMPORT_NAME"]
_ROUTINES = FunctionType, MethodType, MethodDescriptorType, *_BUILT_IN
_WRAPPED = (
    "__self__",
    "__func__",
    "__wrapped__",
    "fget",
    "fset",
    "fdel",
    "func",
    "args",
    "keywords",
    "default_factory",
)


def is_a_games(thing: Any) -> bool:
    """Whether a function, a class or a module is a game's own: the user's, or one of our rule books."""
    name = getattr(thing, "__name__" if isinstance(thing, ModuleType) else "__module__", None) or ""
    if not isinstance(name, str):  # as for a type that Cython has made
        return False
    if name.startswith("markov."):
        name = str(getattr(thing, "__globals__", {}).get("__name__", name))  # a wrapper has only borrowed it
        return name.endswith((".rulebook", ".bugs", ".rounds.simulator")) or name.startswith("markov.examples.")
    code = getattr(thing, "__code__", None)
    file = code.co_filename if type(code) is CodeType else getattr(sys.modules.get(name, thing), "__file__", None)
    return is_users(file) if isinstance(file, str) else name not in sys.builtin_module_names


def names_in(code: CodeType) -> set[str]:
    """The globals and attributes that some code, or any within it, may use."""
    return set(code.co_names).union(*(names_in(each) for each in code.co_consts if isinstance(each, CodeType)))


def is_a_generator_of_luck(value: object) -> bool:
    return str(type(value).__module__).startswith("numpy.random") and not isinstance(value, type)


def library_of(thing: Any) -> str:
    """The package that it comes from, or an empty text if it is the game's or ours."""
    thing = thing if isinstance(thing, ModuleType | type | FunctionType | BuiltinFunctionType) else type(thing)
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or "builtins"
    if isinstance(thing, FunctionType):  # a wrapper has only borrowed its module
        name = thing.__globals__.get("__name__", name)
    package = str(name).partition(".")[0]
    return "" if package.startswith("markov") or is_a_games(thing) else package


class Watch:
    """One object's own contents, as a flat list that can be compared and put back."""

    def __init__(self, name: str, owner: Any, read: Callable[[], list[Any]], write: Callable[[list[Any]], Any] | None):
        self.name, self.owner, self.read, self.write = name, owner, read, write
        self.first = read()
        self.names: Sequence[str] | None = None  # if it is changed only by assigning to these
        self.containers: list[Any] = []  # any from which the garbage collector can list its contents
        self._gained: dict[Any, str] | None = {}

    @property
    def watched(self) -> Any:
        """The object itself. The `owner` of a namespace has it in a tuple."""
        return self.owner[0] if type(self.owner) is tuple else self.owner

    def has_changed(self) -> bool:
        return not _are_the_same(self.read(), self.first)

    def changed_name(self) -> str:
        """Its name or, for a namespace, that of a variable in it which has changed."""
        return next(iter(self.changed_variables()), self.name) if type(self.owner) is tuple else self.name

    def changed_variables(self) -> list[str]:
        before, now = (dict(zip(each[::2], each[1::2], strict=True)) for each in (self.first, self.read()))
        return [str(key) for key in before | now if before.get(key, UNBOUND) is not now.get(key, UNBOUND)]

    def is_a_cache(self) -> bool:
        """Whether it is a dictionary that has only ever gained entries: more than a few flags, each always the same."""
        if not isinstance(self.owner, dict) or self._gained is None:
            return False
        now, first = self.read(), len(self.first)
        gained = zip(now[first::2], map(repr, now[first + 1 :: 2]), strict=True)
        if not _are_the_same(now[:first], self.first) or any(self._gained.setdefault(k, v) != v for k, v in gained):
            self._gained = None
        return len(self._gained or ()) > _FEW_FLAGS

    def put(self, contents: list[Any]) -> None:
        if self.write and not _are_the_same(self.read(), contents):
            self.write(contents)

    def restore(self) -> None:
        self.put(self.first)


def _are_the_same(now: list[Any], before: list[Any]) -> bool:
    if len(now) != len(before):
        return False
    return all(map(is_, now, before)) or all(
        x is y or (type(x) is type(y) in (int, str, bytes) and x == y) for x, y in zip(now, before, strict=True)
    )


class Glimpse:
    """All that some watches see, as one list that mostly takes little more than a call into C to make."""

    def __init__(self, watches: Sequence[Watch]) -> None:
        containers = {id(each): each for watch in watches for each in watch.containers}.values()
        # The garbage collector does not show where one container ends, nor keys that are text.
        self._parted = tuple(each for container in containers for each in (container, _END))
        keys = (dict.keys(each) for each in containers if isinstance(each, dict))
        self._keys = [each for each in keys if type(next(iter(each), None)) is str]
        self._sealed = [watch.read for watch in watches if not watch.containers]
        self._last, self._last_read = list[Any](), list[Any]()
        self.differs()

    def differs(self) -> bool:
        """Whether anything has changed since the last call."""
        before, now = self._last, gc.get_referents(*self._parted)
        for keys in self._keys:
            now += keys
        self._last = now
        if self._sealed:  # apart, since these are made anew and so are slow to compare
            read, self._last_read = self._last_read, [each for read in self._sealed for each in (*read(), _END)]
            if not _are_the_same(self._last_read, read):
                return True
        return not _are_the_same(now, before)


class Outside:
    """All that can be reached from some roots. `ignored` has the names that are only ever added to."""

    def __init__(self, roots: Iterable[Any], ignored: Collection[str] = ()) -> None:
        self.objects: dict[int, Any] = {}
        self.functions: list[FunctionType] = []
        self.watches: list[Watch] = []
        self.held: dict[int, list[Any]] = {}  # by id, what each object holds
        self.homes: dict[int, dict[str, Any]] = {}  # the globals of the functions
        self.aliases: set[str] = set()  # the names that stand for a function of another name, or for a callable object
        self.renamed: set[str] = set()  # and the own names of those functions
        self.ignored, self.names, self._is_changed = ignored, set[str](), False
        self._keys: dict[int, list[str | None]] = {}  # by id, the name of each part that has one of its own
        self.foreign: set[int] = set()  # the ids of other libraries' objects
        self.unwatched: set[int] = set()  # of those whose insides no watch sees, such as streams and connections
        waiting = deque(("self", root) for root in roots)
        while waiting:
            while waiting and len(self.objects) < _MOST_OBJECTS:
                name, value = waiting.popleft()
                if isinstance(value, _ROUTINES) and _own_name(value) != name and not dice_method(value):
                    self.aliases.add(name)
                    self.renamed.add(_own_name(value))
                elif callable(value) and not isinstance(value, (*_ROUTINES, type)) and is_a_games(type(value)):
                    self.aliases.add(name)
                if type(value) not in ATOMS and id(value) not in self.objects:
                    self.objects[id(value)] = value
                    parts = list(self._parts(name, value))
                    self.held[id(value)] = [part for _, part in parts]
                    self._keys[id(value)] = [None if key == name else key for key, _ in parts]
                    waiting += parts
            used = [(name, home[name]) for home in self.homes.values() for name in self._used() & home.keys()]
            if "__subclasses__" in self.names:
                classes = [each for each in self.objects.values() if issubclass(type(each), type) and is_a_games(each)]
                used += [(cls.__name__, cls) for each in classes for cls in type.__subclasses__(each)]
            new = (each for each in used if type(each[1]) not in ATOMS and id(each[1]) not in self.objects)
            waiting = deque(new if len(self.objects) < _MOST_OBJECTS else ())
        for home in self.homes.values():
            self._watch_names("a global", home, home, home.__setitem__, home.__delitem__, sorted(self._used()))
        for each in self.objects.values() if "__class__" in self.names else ():
            if is_a_games(type(each)):
                self._watch_field(each, "__class__", vars(object)["__class__"])
        self.libraries = set(map(library_of, self.objects.values())) - {""}
        if self.libraries - sys.stdlib_module_names and (numpy := numpys_random()):  # one may roll with its generator
            self._watch_whole("numpy.random", numpy.mtrand._rand, luck_state)
        self._all = Glimpse(self.watches)

    def at_risk(self, writes: Writes) -> list[Watch]:
        """The watches on what the game's code may write to. Luck is not among them, since it never goes back."""
        held = ((each if type(each) in _BUILT_IN else type(each)).__name__ for each in self.objects.values())
        depths = self._depths(writes)
        is_anything = not BY_ANY_NAME.isdisjoint(held)

        def is_at_risk(watch: Watch) -> bool:
            kind, depth = type(watch.watched), depths.get(id(watch.watched), inf)
            if type(watch.owner) in _PLAIN_CONTAINERS:
                return depth == 0
            if watch.names is None or (has_unread_methods(kind) and not issubclass(kind, Enum)):
                return depth < inf
            return writes.may_assign(watch.names)

        # The code is read by names alone, so that is relied on only for the containers that are slow to look at.
        used = (w for w in self.watches if type(w.owner) in _PLAIN_CONTAINERS and id(w.owner) in depths)
        by_size = sorted(used, key=lambda watch: len(watch.first))
        totals = accumulate(len(watch.first) + 1 for watch in by_size)
        small = {watch for watch, total in zip(by_size, totals, strict=True) if total <= _FEW_ITEMS}
        found = (watch for watch in self.watches if is_anything or watch in small or is_at_risk(watch))
        return [watch for watch in found if not is_a_generator_of_luck(watch.owner)]

    def _depths(self, writes: Writes) -> dict[int, float]:
        """By id, how many levels of plain containers are only read, on every way to an object."""
        named: list[tuple[Any, Any]] = [pair for home in self.homes.values() for pair in home.items()]
        named += [pair for key, parts in self.held.items() for pair in zip(self._keys[key], parts, strict=True)]
        waiting = [(id(part), writes.depth(name)) for name, part in named if name and id(part) in self.held]
        waiting.append((next(iter(self.objects)), 0))
        found: dict[int, float] = {}
        while waiting:
            key, depth = waiting.pop()
            if key in self.held and depth < found.get(key, inf):
                found[key], kind = depth, type(self.objects[key])
                below = max(depth - 1, 0) if kind in _PLAIN_CONTAINERS or kind is tuple else 0
                parts = zip(self._keys[key], self.held[key], strict=True)
                waiting += ((id(part), below) for name, part in parts if not name or has_unread_methods(kind))
        return found

    def changes(self) -> list[Watch]:
        """Those that differ from what they were at first, if anything has changed since the last look."""
        found = list(filter(Watch.has_changed, self.watches)) if self._all.differs() else []
        self._is_changed |= bool(found)
        return found

    def restore(self) -> None:
        if self.changes() or self._is_changed:
            for watch in self.watches:
                watch.restore()
            self._all.differs()
        self._is_changed = False

    def leave_out(self, owner: Any, field: str) -> None:
        """From now on, an object is put back without this field."""
        for space in (each for each in self.watches if type(each.owner) is tuple and each.watched is owner):
            pairs = zip(space.first[::2], space.first[1::2], strict=True)
            space.first = [each for pair in pairs if pair[0] != field for each in pair]
        self._is_changed = True

    def globals_read(self) -> set[str]:
        """Those of its `names` that are read as globals, and not just as fields."""
        codes = (code for function in self.functions for code in codes_in(function.__code__))
        return {each.argval for code in codes for each in get_instructions(code) if each.opname == "LOAD_GLOBAL"}

    def names_of(self, ids: set[int]) -> set[str]:
        """The globals, and as `.name` the fields, whose values have these ids."""
        return {
            name if id(space.watched) in self.homes else f".{name}"
            for space in self.watches
            if type(space.owner) is tuple
            for name, value in zip(space.first[::2], space.first[1::2], strict=True)
            if id(value) in ids
        }

    def _used(self) -> set[str]:
        unnamed = self.homes.values() if not self.names.isdisjoint(ANY_GLOBAL) else ()
        return self.names.union(*(filter(self._matters, home) for home in unnamed)).difference(self.ignored)

    def _parts(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """What an object holds, each with a name to tell the user. It is watched if it can change."""
        kind = type(value)
        if value is decimal or value is decimal.getcontext or value is decimal.setcontext:
            self.watches.append(Watch(name, value, _decimal_settings, _put_decimal_settings))
        elif issubclass(kind, ModuleType):
            if is_a_games(value):
                self.homes[id(vars(value))] = vars(value)
            elif value is os:
                yield "environ", os.environ
        elif kind is FunctionType:
            yield from self._parts_of_a_function(name, value)
        elif is_a_generator_of_luck(value):
            self._watch_whole(name, value, luck_state)
        elif issubclass(kind, type):
            if is_a_games(value):
                yield from ((name, base) for base in (*value.__bases__, kind))
                yield from self._watch_names(name, value, vars(value), partial(setattr, value), partial(delattr, value))
        elif not issubclass(kind, Random | Dice) or is_a_games(kind):
            yield from ((name, part) for part in self._watch_items(name, value))
            if kind.__module__ in WRAPPERS or is_a_games(kind):
                yield from self._parts_of_an_instance(name, value)
            elif _may_hold_a_state(kind) and self._matters(name):
                yield from self._parts_of_a_librarys_object(name, value)

    def _parts_of_a_librarys_object(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        """One that says for itself how it is pickled leaves its caches out of that. It cannot be put back."""
        self.foreign.add(id(value))
        if hasattr(value, "fileno"):  # a stream, to which a log may be written
            self.unwatched.add(id(value))
        elif is_all_in_view(type(value)):
            yield from ((name, part) for _, part in self._parts_of_an_instance(name, value))
        elif not (self.watches and self.watches[-1].owner is value):
            self._watch_whole(name, value, pickle.dumps)

    def _parts_of_a_function(self, name: str, function: FunctionType) -> Iterator[tuple[str, Any]]:
        if is_a_games(function):
            self.functions.append(function)
            self.homes[id(function.__globals__)] = function.__globals__
            self.names |= (names := names_in(function.__code__))
            if any(_IMPORT in each.co_code[::2] for each in codes_in(function.__code__)):
                last = {each.rpartition(".")[2] for each in names}
                yield from ((name, each) for key, each in list(sys.modules.items()) if key.rpartition(".")[2] in last)
            code = function.__code__
            yield from zip(
                code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False
            )
            yield from (function.__kwdefaults__ or {}).items()
        elif not hasattr(function, "__wrapped__"):
            return
        yield from zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
        own = vars(function)
        yield from self._watch_names(name, function, own, own.__setitem__, own.__delitem__)

    def _parts_of_an_instance(self, name: str, value: Any) -> Iterator[tuple[str, Any]]:
        kind = type(value)
        yield name, kind
        if kind.__module__ in WRAPPERS:
            yield from ((name, getattr(value, each, None)) for each in _WRAPPED)
        if kind.__dictoffset__ and kind is not MethodType:
            own = object.__getattribute__(value, "__dict__")
            yield from self._watch_names(name, value, own, own.__setitem__, own.__delitem__)
        slots = (each for cls in kind.__mro__ if "__slots__" in vars(cls) for each in vars(cls).values())
        for slot in (each for each in slots if isinstance(each, MemberDescriptorType)):
            if (field := slot.__name__) not in self.ignored:
                yield field, self._watch_field(value, field, slot)

    def _watch_field(self, value: Any, name: str, slot: Any) -> Any:
        watch = Watch(name, value, lambda: [slot_value(slot, value)], lambda new: slot.__set__(value, new[0]))
        watch.containers, watch.names = [value], [name]
        self.watches.append(watch)
        return watch.first[0]

    def _watch_items(self, name: str, value: Any) -> list[Any]:
        kind: Any = type(value)
        watch: tuple[Callable[[], list[Any]], Any]
        if issubclass(kind, tuple | frozenset):
            return list(value)
        if issubclass(kind, ref):
            return [ref.__call__(value)]
        if kind is MappingProxyType or kind in VIEWS:
            return gc.get_referents(value)
        if issubclass(kind, dict):
            items = (OrderedDict if issubclass(kind, OrderedDict) else dict).items
            watch = lambda: [each for pair in items(value) for each in pair], partial(_refill, value)
        elif issubclass(kind, list | set | deque | bytearray):
            watch = lambda: list(value), partial(_refill, value)
        elif kind is CellType:
            watch = lambda: [contents(value)], lambda new: setattr(value, "cell_contents", new[0])
        elif kind.__name__ == "ndarray" and value.dtype != object:
            numpy = sys.modules["numpy"]
            watch = (
                lambda: [value.tobytes()],
                lambda new: value.put(range(value.size), numpy.frombuffer(new[0], value.dtype)),
            )
        elif kind.__name__ == "ndarray":
            watch = lambda: list(value.flat), lambda new: list(map(value.flat.__setitem__, count(), new))
        elif issubclass(kind, array):
            watch = lambda: [value.tobytes()], lambda new: value.__setitem__(slice(None), array(value.typecode, *new))
        elif issubclass(kind, Iterator) and kind.__module__ in ("builtins", "itertools"):
            watch = lambda: [length_hint(value), repr(value)], None
        else:
            return []
        self.watches.append(Watch(name, value, *watch))
        if issubclass(kind, dict | list | set | deque | CellType):
            self.watches[-1].containers = [value]
            self.watches[-1].names = [name] if kind is CellType else None
        return self.watches[-1].first

    def _watch_names(
        self, name: str, owner: Any, names: Any, put: Any, remove: Any, only: list[str] | None = None
    ) -> list[tuple[str, Any]]:
        """Watch a namespace. The dice are one object, so it does no harm to keep them there."""

        def pairs() -> list[tuple[str, Any]]:
            keys = filter(self._matters, names) if only is None else filter(names.__contains__, only)
            found = ((key, as_it_was(names[key])) for key in keys)
            return [(key, value) for key, value in found if type(value) is not Dice and value is not UNBOUND]

        def write(new: list[Any]) -> None:
            wanted = dict(zip(new[::2], new[1::2], strict=True))
            for key in dict(pairs()).keys() - (wanted.keys() & watch.first[::2]):  # new names come in their order
                remove(key)
            for key, value in wanted.items():
                if as_it_was(names.get(key, UNBOUND)) is not value:
                    put(key, value)

        watch = Watch(name, (owner,), lambda: [each for pair in pairs() for each in pair], write)
        watch.containers = [names] if isinstance(names, dict) else gc.get_referents(names)
        watch.names = watch.first[::2]
        self.watches.append(watch)
        skipped = {*self.ignored, "_value2member_map_", "_clear_cache"}  # the caches of a Flag and of `singledispatch`
        return [(key, each) for key, each in names.items() if key not in skipped] if only is None else []

    def _matters(self, name: str) -> bool:
        return name not in self.ignored and not (name.startswith("_") and name.endswith(("_", "_abc_impl")))

    def _watch_whole(self, name: str, value: Any, as_bytes: Callable[[Any], bytes]) -> None:
        try:
            self.watches.append(Watch(name, value, lambda: [as_bytes(value)], None))
        except Exception:
            self.unwatched.add(id(value))

    def ways_to(self, wanted: set[int]) -> set[str]:
        """The globals, and as `.name` the game's own fields, whose values hold any of the objects with these ids."""
        game = next(iter(self.objects))
        named = [(f".{key}", part) for key, part in zip(self._keys[game], self.held[game], strict=True) if key]
        named += [(name, home[name]) for home in self.homes.values() for name in self._used() & home.keys()]
        return {name for name, value in named if not wanted.isdisjoint(_below([value], self.held))}

    def data_in(self, value: Any) -> list[Any]:
        """It and all that it holds, but for classes, functions and modules."""
        return [self.objects[key] for key in _below([value], self.held) & self.objects.keys()]

    def holders(self, values: Iterable[Any], wanted: Any) -> set[int]:
        """The ids of the objects on the ways from some values to an object that they held at first, however deep."""
        reached, found = Outside(values).held | self.held, {id(wanted)}
        while more := {key for key, parts in reached.items() if not found.isdisjoint(map(id, parts))} - found:
            found |= more
        below = _below(values, reached)
        return found & below if id(wanted) in below else set()


def _own_name(routine: Any) -> str:
    """That of its `def`. A wrapper has only borrowed its `__name__`."""
    name = str(routine.__code__.co_name if hasattr(routine, "__code__") else routine.__name__)
    return tree.name if name == "<lambda>" and is_a_games(routine) and (tree := tree_of(routine)) else name


def _below(values: Iterable[Any], held: dict[int, list[Any]]) -> set[int]:
    """The ids of some values and of all the data that they hold."""
    waiting, found = list(values), set[int]()
    while waiting:
        if id(value := waiting.pop()) not in found and not isinstance(value, type | FunctionType | ModuleType):
            found.add(id(value))
            waiting += held.get(id(value), ())
    return found


def has_unread_methods(kind: Any) -> bool:
    """Whether an instance has a library's methods, which may change fields that the game never names."""
    bases = (each for each in kind.__mro__ if each.__module__ not in ("builtins", "abc", "typing"))
    return not issubclass(kind, type) and not all(map(is_a_games, bases))


@cache
def has_only_own_attributes(cls: Any) -> bool:
    """Whether it is a game's class, whose instances have nothing but attributes and no methods but the game's."""
    return is_a_games(cls) and has_only_attributes(cls) and not has_unread_methods(cls)


def _may_hold_a_state(kind: Any) -> bool:
    """What is hashed by its contents does not, and nor does a descriptor, a logger or an object of ours."""
    is_idle = hasattr(kind, "__get__") or issubclass(kind, Logger) or str(kind.__module__).startswith("markov.")
    return (kind.__hash__ is None or kind.__eq__ is object.__eq__) and not is_idle


def _decimal_settings() -> list[Any]:
    return [decimal.getcontext().prec, decimal.getcontext().rounding]


def _put_decimal_settings(settings: list[Any]) -> None:
    decimal.getcontext().prec, decimal.getcontext().rounding = settings


def _refill(container: Any, flat: list[Any]) -> None:
    container.clear()
    if isinstance(container, dict):
        for key, value in zip(flat[::2], flat[1::2], strict=True):
            container[key] = value
    else:
        (container.update if isinstance(container, set) else container.extend)(flat)
