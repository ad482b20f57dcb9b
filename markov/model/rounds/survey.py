"""A first look at a game: all that its round can reach, and what the names in its code mean."""

import ast
import os
from contextlib import suppress
from functools import cached_property
from typing import Any

from ..faults import take_for_users
from .outside import Outside
from .source import last_name, tree_of
from .vocabulary import Vocabulary


def surveyed(game: Any, is_users: bool) -> tuple[Outside, Vocabulary]:
    roots = game, game.round
    if (code := getattr(game.round, "__code__", None)) and not str(game.round.__module__).startswith("markov."):
        take_for_users(code.co_filename)
    outside = Outside(roots)
    if is_users and _has_forced_lazy_values(outside):
        outside = Outside(roots)
    vocabulary = Vocabulary(
        {"round", getattr(game, "simulators_name", "")}, outside.functions, outside.homes.values(), outside.aliases
    )
    logs = outside.names & vocabulary.only_written
    records = (each for each in outside.objects.values() if each is not game and each is not type(game))
    logs -= {name for each in records for name in getattr(type(each), "__dataclass_fields__", ())}  # `==` reads them
    if hasattr(game, "simulators_name"):  # its counters will be stand-ins, which must not be left behind
        logs -= {last_name(node) for each in vocabulary.nodes for node in _assigned(each)}
    return (Outside(roots, logs) if logs else outside), vocabulary


def _assigned(node: Any) -> list[Any]:
    return [node.target] if isinstance(node, ast.AugAssign) else getattr(node, "targets", [])


def _has_forced_lazy_values(outside: Outside) -> bool:
    """Cached properties, and imports inside functions of the modules beside them, would pass for changes later."""
    has_done = False
    for value in outside.objects.values():
        lazy = (
            name for cls in type(value).__mro__ for name, each in vars(cls).items() if type(each) is cached_property
        )
        for name in filter(outside.names.__contains__, lazy):
            with suppress(Exception):  # the round will meet it in its turn
                has_done = getattr(value, name) is not NotImplemented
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
