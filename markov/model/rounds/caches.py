"""The caches of `functools`. A value in one is right only while all that its function can reach stays as it is.

So that is watched. A cached function whose reach changes is refused, since nothing sees inside its cache. A cached
property is filled in beforehand, lest that pass for a change, and is emptied again if its reach changes.
"""

import copy
import gc
import pickle
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum
from functools import cache, cached_property, partial
from itertools import chain
from typing import Any

from ...errors import InputError
from .luck import refusing_luck
from .outside import Outside, Watch, is_a_games
from .values import Values
from .vocabulary import Vocabulary

_MOST_NEW_OBJECTS = 3  # the times that a cache may be found to hold more
_OF_A_CACHE = "object", "_lru_list_elem"  # the types of its own parts


def cached_functions(outside: Outside) -> list[Any]:
    return [each for each in outside.objects.values() if type(each).__name__ == "_lru_cache_wrapper"]


def _contents(cached: Any) -> tuple[list[Any], list[Any]]:
    """Its keys; and its results, among other things."""
    held = gc.get_referents(cached)
    tables = [each for each in held if type(each) is dict and each is not vars(cached)]
    others = {*map(id, chain(tables, *tables)), id(vars(cached))}
    return [*chain(*tables)], [each for each in chain(held, *map(dict.values, tables)) if id(each) not in others]


def holds_only_constants(cached: Any) -> bool:
    results = (each for each in _contents(cached)[1] if not callable(each) and type(each).__name__ not in _OF_A_CACHE)
    return all(map(Values().is_constant, results))


def may_read(cached: Any, ids: set[int], names: set[str]) -> bool:
    """Whether it can reach any of these objects or globals, also through the arguments that it has been given."""
    reach = Outside([cached, *_contents(cached)[0]])
    return not (ids.isdisjoint(reach.objects) and names.isdisjoint(reach.globals_read()))


class Untouched:
    """Tells whether all that a cache holds is still as its function gives it. Each result is worked out once more."""

    def __init__(self) -> None:
        self._values, self._fresh = Values(), dict[Any, Any]()

    def __call__(self, cached: Any) -> bool:
        with suppress(Exception):
            return holds_only_constants(cached) or all(self._is_fresh(cached, key) for key in _contents(cached)[0])
        return False

    def accept(self, cached: Any) -> None:
        """Take what it holds now for fresh, whatever has been done to that."""
        with suppress(Exception):
            for key in () if holds_only_constants(cached) else _contents(cached)[0]:
                self._fresh[cached, key] = self._result(cached, cached, key)

    def is_refuted(self, cached: Any) -> bool:
        """Whether some result is known to have been changed."""
        with suppress(Exception):
            return not all(self._is_fresh(cached, key) for key in _contents(cached)[0])
        return False

    def _is_fresh(self, cached: Any, key: Any) -> bool:
        if (cached, key) not in self._fresh:
            self._fresh[cached, key] = self._result(cached, cached.__wrapped__, key)
        return bool(self._fresh[cached, key] == self._result(cached, cached, key))

    def _result(self, cached: Any, function: Any, key: Any) -> Any:
        parts = key if type(key) is tuple else (key,)
        if cached.cache_parameters()["typed"]:
            parts = _without_types(parts)
        mark = [*map(type, parts), object].index(object)  # after which come the keywords, each with its value
        keywords = dict(zip(parts[mark + 1 :: 2], parts[mark + 2 :: 2], strict=True))
        return self._values.frozen(function(*parts[:mark], **keywords))


def _without_types(key: tuple[Any, ...]) -> tuple[Any, ...]:
    """That of a `typed` cache ends with the type of each argument."""
    kinds = list(map(type, key))
    by_place = kinds.index(object) if object in kinds else len(key) // 2
    by_name = (len(key) - 2 * by_place) // 3
    return key[: len(key) - by_place - by_name]


def filled_properties(outside: Outside, vocabulary: Vocabulary) -> list[tuple[Any, str]]:
    """Fill in those that the game may read, but for those of an object that it may copy or look through."""
    game, *others = outside.objects.values()
    may_copy = any(id(each) in outside.objects for each in (copy, copy.copy, copy.deepcopy, pickle, pickle.dumps))
    owners = [game, *others * (not may_copy)] if outside.names.isdisjoint({"vars", "__dict__"}) else []
    filled = []
    for owner in owners:
        for name in outside.names.intersection(_cached_properties(type(owner))) - vocabulary.changed:
            if name not in vars(owner) and not vocabulary.has_unsteady_results(name):
                home = getattr(getattr(type(owner), name).func, "__globals__", {})
                with suppress(Exception):  # the round will meet it in its turn, as it does if it uses luck
                    refusing_luck(partial(getattr, owner, name), home)
                    filled.append((owner, name))
    return filled


def _cached_properties(kind: type) -> set[str]:
    members = (pair for cls in kind.__mro__ for pair in vars(cls).items()) if kind.__dictoffset__ else ()
    return {name for name, each in members if type(each) is cached_property}


class Caches:
    """Those that a game can reach. `filled` has the properties that have been filled in, each with its object."""

    def __init__(self, outside: Outside, vocabulary: Vocabulary, filled: list[tuple[Any, str]]) -> None:
        self._outside, self._vocabulary, self._finds = outside, vocabulary, 0
        self._filled: list[tuple[Any, str]] = []
        for owner, name in filled:
            if id(owner) in outside.objects:
                self._filled.append((owner, name))
            else:  # it is only in the state, and its copies would keep the value
                del vars(owner)[name]
        self._reach_of_the_filled = Outside((owner for owner, _ in self._filled), outside.ignored)
        self._reaches = {cached: Outside([cached], outside.ignored) for cached in cached_functions(outside)}
        self._read_by = cache(lambda cached: Vocabulary(self._reaches[cached], cached.__name__).read)
        for cached in (each for each in self._reaches if vocabulary.has_unsteady_results(each.__name__)):
            raise unsteady(cached)
        self._untouched = Untouched()
        for cached in self._reaches:  # setting the game up may change a result, but play may not
            self._untouched.accept(cached)

    def _matters(self, change: Watch) -> bool:
        """It does not where another cache is filled."""
        is_a_property = change.changed_name() in _cached_properties(type(change.watched))
        return not (is_a_property or self._vocabulary.is_a_memo(change.name))

    def require_steady_functions(self) -> None:
        for cached, reach in self._reaches.items():
            for change in filter(self._matters, reach.changes()):
                for name in self._read_of(change, cached):
                    raise unsteady(cached, f"can reach `{name}`, which changes")

    def _read_of(self, change: Watch, cached: Any) -> set[str]:
        """A function reaches every field of an object that it names, but reads only those that its own code does."""
        if type(change.owner) is not tuple:
            return {change.name}
        reach, names = self._reaches[cached], self._read_by(cached).intersection(change.changed_variables())
        return names & reach.globals_read() if id(change.watched) in reach.homes else names

    def has_emptied_properties(self) -> bool:
        """They are taken out of what the game is put back to, if play may read them too late for their values."""
        if not (self._filled and any(map(self._matters, self._reach_of_the_filled.changes()))):
            return False
        while self._filled:
            self._outside.leave_out(*self._filled.pop())
        return True

    def new_objects(self, known: dict[int, Any]) -> list[Any]:
        """The game's objects that its caches have given, and that it could tell from copies. No watch sees them."""
        found = [(cached, each) for cached in self._reaches for each in self._given_by(cached)]
        new = [(cached, each) for cached, each in found if id(each) not in known]
        self._finds += bool(new)
        if self._finds > _MOST_NEW_OBJECTS:
            raise _uncacheable(new[0][0])
        return [each for _, each in new]

    def _given_by(self, cached: Any) -> Iterator[Any]:
        vocabulary, (keys, results) = self._vocabulary, _contents(cached)
        takes_objects = any(map(_is_known_by_itself, Outside(keys).objects.values()))
        if takes_objects and vocabulary.has_unsteady_results(cached.__name__, takes_objects):
            raise unsteady(cached)
        others = {*self._outside.objects, *map(id, keys)}
        given = Outside(each for each in results if id(each) not in others)
        iterators = {key for key, each in given.objects.items() if isinstance(each, Iterator)}
        if iterators - others - given.unwatched:  # a file is one too
            raise InputError(
                f"`{cached.__name__}` has a cache and returns an iterator, so later calls would find that used up. "
                "Return a tuple, or remove the cache."
            )
        has_items = any(type(watch.owner) is not tuple and id(watch.owner) not in others for watch in given.watches)
        # The code shows a change that is undone again, and the results show one that the code does not.
        seems_changed = has_items and vocabulary.changes_a_part_of(f"{cached.__name__}()")
        if seems_changed or (given.watches and self._untouched.is_refuted(cached)):
            raise InputError(
                f"`{cached.__name__}` has a cache, and the game changes what it returns, so later calls would "
                "return that too. Change a copy, as with list(...), or remove the cache."
            )
        for key, each in given.objects.items():
            if key in others or isinstance(each, Enum) or not is_a_games(type(each)):
                continue
            is_frozen = getattr(getattr(type(each), "__dataclass_params__", None), "frozen", False)
            fields = () if is_frozen else getattr(each, "__dict__", getattr(each, "__slots__", ()))
            if vocabulary.changed.intersection(fields):
                raise _uncacheable(cached)
            if _is_known_by_itself(each) or vocabulary.asks_which_object:
                yield each


def _is_known_by_itself(value: Any) -> bool:
    kind: Any = type(value)
    return is_a_games(kind) and kind.__eq__ is object.__eq__ and not issubclass(kind, Enum)


def _uncacheable(cached: Any) -> InputError:
    return InputError(
        f"`{cached.__name__}` has a cache, which keeps objects that cannot be followed. Make them once as the file "
        "loads, and keep them in a dictionary; or remove the cache."
    )


def unsteady(cached: Any, cause: str = "uses luck or reads something that changes") -> InputError:
    return InputError(
        f"`{cached.__name__}` has a cache, but it {cause}, so its results may depend on earlier games. Remove the "
        "cache, or pass it all that it depends on."
    )
