"""Tells which of a game's code may raise an error that the game catches. Such code is never left out or moved.

Any line may raise one of Python's own errors, so that is all the code that may be run under a `try` for those. An error
of a class of the game's own comes only from a `raise`.
"""

import ast
import builtins
from collections.abc import Iterable
from typing import Any

from .calls import Calls
from .outside import Outside, is_a_games
from .source import last_name, own_nodes
from .writes import ANY_GLOBAL, reads_any_field

_MANAGERS = frozenset({"suppress", "contextmanager"})  # by which a `with` may catch errors
_JUMPS = ast.Return, ast.Break, ast.Continue


class Catching:
    """That of the code which these calls are in. It is told by names and by lines alone."""

    def __init__(self, calls: Calls, outside: Outside) -> None:
        caught = {node: errors for node in calls.nodes if (errors := _caught_by(node) - {"KeyboardInterrupt"})}
        if "__exit__" in calls.defined or not _MANAGERS.isdisjoint(map(last_name, calls.every_node)):
            caught |= {node: {""} for node in calls.nodes if isinstance(node, ast.With)}
        self.catches_anything = any(errors & {"", "BaseException"} for errors in caught.values())
        self._raising, self._lines = set[str](), set[int]()
        if not caught:
            return
        named = {name: _names_in(trees) for name, trees in calls.defined.items()}
        self._raising = {name for name, trees in calls.defined.items() if any(map(_may_raise_its_own, trees))}
        while more := {name for name in named if named[name] & self._raising} - self._raising:
            self._raising |= more

        unseen = _run_unseen(calls, outside)
        own = {each.__name__ for each in filter(is_a_games, calls.classes) if unseen.isdisjoint(self._raising)}
        tried = [each for node, errors in caught.items() if errors - own for each in _under(node)]
        reached = (_names_in(tried) | unseen) & named.keys() if tried else set()
        while more := {each for name in reached for each in named[name] & named.keys()} - reached:
            reached |= more
        for node in *tried, *(tree for name in reached for tree in calls.defined[name]):
            self._lines.update(range(node.lineno, node.end_lineno + 1))

    def is_tried(self, node: ast.AST) -> bool:
        """Whether the game may catch any error that it raises."""
        return bool(self._lines) and any(getattr(each, "lineno", 0) in self._lines for each in ast.walk(node))

    def may_be_caught(self, node: ast.AST) -> bool:
        return self.is_tried(node) or bool(self._raising and self._raising & _names_in([node]))


def _caught_by(node: Any) -> set[str]:
    """The names of the errors that a statement may catch, with an empty one for any."""
    clauses = getattr(node, "handlers", ())
    found = {last_name(each or clause) for clause in clauses for each in getattr(clause.type, "elts", [clause.type])}
    return found | {"" for each in own_nodes(getattr(node, "finalbody", ())) if isinstance(each, _JUMPS)}


def _under(node: Any) -> list[Any]:
    return [node] if isinstance(node, ast.With) or node.finalbody else list(node.body)


def _names_in(trees: Iterable[ast.AST]) -> set[str]:
    return {last_name(node) for tree in trees for node in ast.walk(tree)}


def _may_raise_its_own(tree: ast.AST) -> bool:
    errors = (node.exc or node for node in ast.walk(tree) if isinstance(node, ast.Raise))
    return any(last_name(getattr(each, "func", each)) not in vars(builtins) for each in errors)


def _run_unseen(calls: Calls, outside: Outside) -> set[str]:
    """The functions that may be run by code that does not name them."""
    if reads_any_field(calls.nodes, calls.unread) or not ANY_GLOBAL.isdisjoint(outside.names):
        return set(calls.defined)
    called = {node.func for node in calls.nodes if isinstance(node, ast.Call)}
    handed_on = {last_name(node) for node in calls.nodes if node not in called} | calls.unread
    handed_on |= outside.renamed - calls.first
    return {name for name, trees in calls.defined.items() if name in handed_on or any(map(_is_run_unseen, trees))}


def _is_run_unseen(tree: ast.FunctionDef) -> bool:
    is_special = tree.name.startswith("__") or tree.name == "keys" or bool(tree.decorator_list)
    return is_special or any(isinstance(each, ast.Yield | ast.YieldFrom) for each in ast.walk(tree))
