"""A first look at a game: all that its round can reach, and what the names in its code mean."""

import ast
import gc
import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum
from functools import cached_property, partial
from itertools import chain, count
from logging import Filter, Handler
from operator import length_hint
from types import BuiltinMethodType, FunctionType
from typing import Any

from ...errors import InputError
from ..faults import USUAL_CAUSES, take_for_users
from .changes import changed_by
from .luck import dice_method, other_luck, refusing_luck
from .outside import Outside, is_a_games, names_in
from .recipes import layout
from .source import last_name, outer_reads, tree_of
from .vocabulary import Vocabulary

SHOWING = "holdings", "describe"  # the methods by which a game shows a state
_NUMPYS_GENERATORS = "default_rng", "RandomState", "PCG64", "MT19937"


def surveyed(game: Any, start: Any, is_users: bool) -> tuple[Outside, Vocabulary]:
    roots = game, game.round
    if (code := getattr(game.round, "__code__", None)) and not str(game.round.__module__).startswith("markov."):
        take_for_users(code.co_filename)
    outside = Outside(roots)
    vocabulary = _vocabulary(game, outside)
    if is_users and _has_forced_lazy_values(outside, vocabulary):
        vocabulary = _vocabulary(game, outside := Outside(roots))
    if is_users:
        _require_no_hidden_memory(outside, vocabulary)
        _require_no_hidden_luck(outside, vocabulary)
    logs = outside.names & vocabulary.only_written
    if logs:  # but `==` reads every field, and those of the start are part of the state
        compared = (each for each in outside.objects.values() if each is not game and _is_read_whole(type(each)))
        logs.difference_update(*map(_field_names, [*compared, *Outside([start]).data_in(start)]))
    if hasattr(game, "simulators_name"):  # its counters will be stand-ins, which must not be left behind
        logs -= {last_name(node) for each in vocabulary.nodes for node in _assigned(each)}
    if foreign := {name.lstrip(".") for name in outside.names_of(outside.foreign)}:  # such as a progress bar
        logs |= foreign & vocabulary.only_commanded()
    return (Outside(roots, logs) if logs else outside), vocabulary


def _is_read_whole(kind: Any) -> bool:
    return is_dataclass(kind) or kind.__eq__ is not object.__eq__


def _field_names(value: Any) -> list[str]:
    kind: Any = type(value)
    own = object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else ()
    return [*own, *(slot.__name__ for slot in layout(kind)[1])]


def _vocabulary(game: Any, outside: Outside) -> Vocabulary:
    roots = {"round", getattr(game, "simulators_name", ""), *outside.renamed}
    return Vocabulary(roots, outside.functions, outside.homes.values(), outside.aliases)


def require_only_in_the_state(game: Any, names: set[str], vocabulary: Vocabulary) -> None:
    """A state is copied, so what the game has put in its start must not be read by these other names as it changes."""
    methods = [each for cls in type(game).__mro__ for each in vars(cls).values() if isinstance(each, FunctionType)]
    first, used = vocabulary.named("round"), set[str]()
    for tree in first + vocabulary.called_from(first):
        used |= outer_reads(tree)
        fields = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
        if tree in map(tree_of, methods):
            used.update(f".{node.attr}" for node in fields if last_name(node.value) == "self")
    for method in methods:
        if not tree_of(method) and method.__name__ in {"round", *vocabulary.unread} - {"__init__"}:
            used.update(dot + name for name in names_in(method.__code__) for dot in ("", "."))
    for name in sorted(used & names):
        raise InputError(
            f"The round changes its state and also uses `{name.lstrip('.')}`, which is the same object at the start. "
            "Have `start` return a copy, and read all that changes from the state."
        )


def methods_that_read(game: Any, names: set[str]) -> set[str]:
    """Those of `holdings` and `describe` that plainly read any of these globals, or fields of the game's."""

    def read_by(function: Any) -> set[str]:
        if not (tree := tree_of(function)):
            return set()
        roots = outer_reads(tree) | {"self"}
        fields = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute))
        return roots | {node.attr for node in fields if ast.unparse(node).partition(".")[0] in roots}

    return {name for name in SHOWING if names & read_by(getattr(type(game), name, None))}


def cached_objects(outside: Outside, vocabulary: Vocabulary) -> Iterator[tuple[str, Any]]:
    """The game's objects that its caches have given, and that it could tell from copies. No watch sees them."""
    for cached in _cached_functions(outside):
        held = gc.get_referents(cached)
        tables = [each for each in held if type(each) is dict and each is not vars(cached)]
        takes_objects = any(map(_is_known_by_itself, Outside(chain(*tables)).objects.values()))
        if takes_objects and vocabulary.has_unsteady_results(cached.__name__, takes_objects):
            raise _unsteady_cache(cached)
        others = {*outside.objects, *map(id, chain(tables, *tables))}
        results = (each for each in chain(held, *map(dict.values, tables)) if id(each) not in others)
        for key, each in Outside(results).objects.items():
            is_a_container = isinstance(each, list | dict | set | deque) and key not in others
            if is_a_container and vocabulary.changes_a_part_of(f"{cached.__name__}()"):
                raise InputError(
                    f"`{cached.__name__}` has a cache, and the game changes what it returns, so later calls would "
                    "return that too. Change a copy, as with list(...), or remove the cache."
                )
            if key in others or isinstance(each, Enum) or not is_a_games(type(each)):
                continue
            is_frozen = getattr(getattr(type(each), "__dataclass_params__", None), "frozen", False)
            fields = () if is_frozen else getattr(each, "__dict__", getattr(each, "__slots__", ()))
            if vocabulary.changed.intersection(fields):
                raise uncacheable(cached.__name__)
            if _is_known_by_itself(each) or vocabulary.asks_which_object:
                yield cached.__name__, each


def uncacheable(name: str) -> InputError:
    return InputError(
        f"`{name}` has a cache, which keeps objects that cannot be followed. Make them once as the file loads, and "
        "keep them in a dictionary; or remove the cache."
    )


def _is_known_by_itself(value: Any) -> bool:
    kind: Any = type(value)
    return is_a_games(kind) and kind.__eq__ is object.__eq__ and not issubclass(kind, Enum)


def _cached_functions(outside: Outside) -> list[Any]:
    return [each for each in outside.objects.values() if type(each).__name__ == "_lru_cache_wrapper"]


def _require_no_hidden_memory(outside: Outside, vocabulary: Vocabulary) -> None:
    """Some objects keep what they remember where no watch can see it."""
    for watch in outside.watches:
        is_opaque = isinstance(watch.owner, Iterator) and length_hint(watch.owner, -1) < 0
        is_opaque &= type(watch.owner) is not count  # which shows how far it has come
        if is_opaque and watch.name in outside.names - vocabulary.changed:
            raise InputError(f"The game uses the iterator `{watch.name}`, which is outside its state. {USUAL_CAUSES}")
    for handler in filter(_is_a_log_handler, outside.objects.values()):
        changed = set[str]().union(*map(changed_by, filter(None, map(tree_of, vars(handler).values()))))
        if not changed.isdisjoint(map(last_name, vocabulary.nodes)):
            raise InputError(
                f"The game reads what `{handler.__name__}` keeps of its log, but logging is skipped. Count that in "
                "the game itself."
            )
    unwatched = outside.names_of(outside.unwatched)
    for name in sorted(unwatched and unwatched & vocabulary.changed_and_read()):
        raise InputError(
            f"The game changes and reads `{name.lstrip('.')}`, an object of another library that cannot be followed. "
            "Keep what it holds in a list, a dictionary or a class of your own."
        )
    for value in _cached_functions(outside):
        if vocabulary.has_unsteady_results(value.__name__):
            raise _unsteady_cache(value)


def _is_a_log_handler(value: Any) -> bool:
    return issubclass(type(value), type) and issubclass(value, Handler | Filter) and is_a_games(value)


def _require_no_hidden_luck(outside: Outside, vocabulary: Vocabulary) -> None:
    """What is written in C can have no stand-in, and a generator that is seeded in the round would give one deal."""
    for each in chain(*outside.held.values()):
        if type(each) is BuiltinMethodType and dice_method(each):
            raise InputError(
                f"The game keeps the function `{each.__name__}` of `random` in a default, a field or a closure, where "
                f"it cannot be followed. Keep the module or the generator, and call `rng.{each.__name__}(...)`."
            )
    first = vocabulary.named("round")
    for node in chain(*map(ast.walk, first + vocabulary.called_from(first))):
        if last_name(node) in _NUMPYS_GENERATORS:
            raise other_luck(last_name(node))


def _unsteady_cache(cached: Any) -> InputError:
    return InputError(
        f"`{cached.__name__}` has a cache, but it uses luck or reads something that changes, so its results would "
        "depend on earlier games. Remove the cache, or pass it all that it depends on."
    )


def _assigned(node: Any) -> list[Any]:
    return [node.target] if isinstance(node, ast.AugAssign) else getattr(node, "targets", [])


def _has_forced_lazy_values(outside: Outside, vocabulary: Vocabulary) -> bool:
    """Cached properties, and imports inside functions of the modules beside them, would pass for changes later."""
    has_done = False
    for value in outside.objects.values():
        lazy = (
            name for cls in type(value).__mro__ for name, each in vars(cls).items() if type(each) is cached_property
        )
        for name in outside.names.intersection(lazy) - vocabulary.changed:
            if vocabulary.has_unsteady_results(name):  # when it is first read then matters
                continue
            home = getattr(getattr(type(value), name).func, "__globals__", {})
            with suppress(Exception):  # the round will meet it in its turn, as it does if it uses luck
                refusing_luck(partial(getattr, value, name), home)
                has_done = True
    for function in outside.functions:
        tree, file = tree_of(function), function.__code__.co_filename
        for node in (
            node for node in (ast.walk(tree) if tree else ()) if isinstance(node, ast.Import | ast.ImportFrom)
        ):
            path = os.path.join(
                os.path.dirname(file), (getattr(node, "module", None) or node.names[0].name).split(".")[0]
            )
            if os.path.exists(f"{path}.py") or os.path.isdir(path):
                with suppress(Exception):
                    exec(compile(ast.Module([node], []), file, "exec"), dict(function.__globals__))
                    has_done = True
    return has_done
