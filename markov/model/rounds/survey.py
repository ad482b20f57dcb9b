"""A first look at a game: all that its round can reach, and what the names in its code mean."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from io import TextIOWrapper
from itertools import chain, count
from logging import Filter, Handler, Logger, getLogger
from operator import length_hint
from types import BuiltinMethodType, FunctionType
from typing import Any

from ...errors import InputError
from ..faults import USUAL_CAUSES, take_for_users
from .caches import Caches, filled_properties
from .changes import changed_by
from .luck import dice_method, other_luck
from .outside import Outside, is_a_games, names_in
from .recipes import layout
from .source import last_name, outer_reads, tree_of
from .vocabulary import Vocabulary

SHOWING = "holdings", "describe"  # the methods by which a game shows a state
_HOLD_A_LOG = frozenset({"addFilter", "BufferingHandler", "MemoryHandler", "QueueHandler"})
_NUMPYS_GENERATORS = "default_rng", "RandomState", "PCG64", "MT19937"


def surveyed(game: Any, start: Any, is_users: bool) -> tuple[Outside, Vocabulary, Caches]:
    roots = game, game.round
    if (code := getattr(game.round, "__code__", None)) and not str(game.round.__module__).startswith("markov."):
        take_for_users(code.co_filename)
    outside = Outside(roots)
    vocabulary = _vocabulary(game, outside)
    filled = filled_properties(outside, vocabulary) if is_users else []
    if (is_users and has_run_inner_imports(outside)) or filled:
        vocabulary = _vocabulary(game, outside := Outside(roots))
    if is_users:
        _require_no_hidden_memory(outside, vocabulary)
        _require_no_hidden_luck(outside, vocabulary)
    logs = outside.names & vocabulary.only_written
    if logs:  # but `==` reads every field, and all that the start holds is part of the state
        compared = (each for each in outside.objects.values() if each is not game and _is_read_whole(type(each)))
        in_the_start = Outside([start]).data_in(start)
        logs.difference_update(*map(_field_names, [*compared, *in_the_start]))
        logs -= {name.lstrip(".") for name in outside.names_of(set(map(id, in_the_start)))}
    if hasattr(game, "simulators_name"):  # its counters will be stand-ins, which must not be left behind
        logs -= {last_name(node) for each in vocabulary.nodes for node in _assigned(each)}
    if foreign := {name.lstrip(".") for name in outside.names_of(outside.foreign)}:  # such as a progress bar
        logs |= foreign & vocabulary.only_commanded()
    outside = Outside(roots, logs) if logs else outside
    return outside, vocabulary, Caches(outside, vocabulary, filled)


def _is_read_whole(kind: Any) -> bool:
    return is_dataclass(kind) or kind.__eq__ is not object.__eq__


def _field_names(value: Any) -> list[str]:
    kind: Any = type(value)
    own = object.__getattribute__(value, "__dict__") if kind.__dictoffset__ else ()
    return [*own, *(slot.__name__ for slot in layout(kind)[1])]


def _vocabulary(game: Any, outside: Outside) -> Vocabulary:
    return Vocabulary(outside, "round", getattr(game, "simulators_name", ""))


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


def _require_no_hidden_memory(outside: Outside, vocabulary: Vocabulary) -> None:
    """Some objects keep what they remember where no watch can see it."""
    for watch in outside.watches:
        is_opaque = isinstance(watch.owner, Iterator) and length_hint(watch.owner, -1) < 0
        is_opaque &= type(watch.owner) is not count  # which shows how far it has come
        if is_opaque and watch.name in outside.names - vocabulary.changed:
            raise InputError(f"The game uses the iterator `{watch.name}`, which is outside its state. {USUAL_CAUSES}")
    for keeper in _keepers_of_a_log(outside, vocabulary):
        raise InputError(
            f"The game may read what {keeper} keeps of its log, but logging is skipped. Take that out, and "
            "count what you need in the game itself."
        )
    unwatched = outside.names_of(outside.unwatched)
    for name in sorted(unwatched and unwatched & vocabulary.changed_and_read()):
        raise InputError(
            f"The game changes and reads `{name.lstrip('.')}`, an object of another library that cannot be followed. "
            "Keep what it holds in a list, a dictionary or a class of your own."
        )


def _keepers_of_a_log(outside: Outside, vocabulary: Vocabulary) -> Iterator[str]:
    for handler in filter(_is_a_log_handler, [*outside.objects.values(), *vocabulary.classes]):
        changed = set[str]().union(*map(changed_by, filter(None, map(tree_of, vars(handler).values()))))
        if not changed.isdisjoint(map(last_name, vocabulary.nodes)):
            yield f"`{handler.__name__}`"
    if "logging" not in outside.libraries | outside.names:
        return
    names = outside.names | {each.__name__ for each in outside.objects.values() if issubclass(type(each), type)}
    yield from (f"`{name}`" for name in sorted(_HOLD_A_LOG & names))  # which play itself sets up
    if "StringIO" in names and not names.isdisjoint({"StreamHandler", "basicConfig", "dictConfig"}):
        yield "a `StringIO`"
    loggers = [getLogger(), *(each for each in outside.objects.values() if issubclass(type(each), Logger))]
    for logger in loggers:  # the list grows
        loggers += [logger.parent] if logger.parent else []
        yield from ("a filter" for each in (logger, *logger.handlers) if FunctionType in map(type, each.filters))
        for handler in logger.handlers:
            stores = (getattr(handler, name, None) for name in ("buffer", "queue", "stream"))
            for store in (each for each in stores if each is not None and not isinstance(each, TextIOWrapper)):
                if "handlers" in names or not outside.objects.keys().isdisjoint({id(handler), id(store)}):
                    yield f"`{type(handler).__name__}`"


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


def _assigned(node: Any) -> list[Any]:
    match node:
        case ast.AugAssign(ast.Subscript(target) | target):
            return [target]
    return list(getattr(node, "targets", []))


def has_run_inner_imports(outside: Outside) -> bool:
    """One in a function would come too late for NumPy, or a module beside the game, to be watched."""
    has_done = False
    for function in outside.functions:
        tree, file = tree_of(function), function.__code__.co_filename
        for node in (
            node for node in (ast.walk(tree) if tree else ()) if isinstance(node, ast.Import | ast.ImportFrom)
        ):
            package = (getattr(node, "module", None) or node.names[0].name).split(".")[0]
            path = os.path.join(os.path.dirname(file), package)
            if package == "numpy" or os.path.exists(f"{path}.py") or os.path.isdir(path):
                with suppress(Exception):
                    exec(compile(ast.Module([node], []), file, "exec"), dict(function.__globals__))
                    has_done = True
    return has_done
