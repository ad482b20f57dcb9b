"""Tells which of a game's code may raise an error that the game catches. Such code is never left out or moved.

Any line may raise one of Python's own errors, so that is all the code that may be run under a `try` for those, or under
a `with`. An error of a class of the game's own comes only from a `raise`.
"""

import ast
import builtins
from collections.abc import Iterable
from typing import Any

from .callbacks import Callbacks
from .calls import PURE, QUIET, ROLLS, Calls
from .changes import CONSTRUCTORS, IN_PLACE
from .outside import Outside, is_a_games
from .source import (
    DEFINITIONS,
    bindings,
    last_name,
    locals_of,
    own_nodes,
    tree_of,
    yields,
)
from .writes import ANY_GLOBAL, reads_any_field, spelt_names

_JUMPS = ast.Return, ast.Break, ast.Continue
_NAMING = ast.FunctionDef, ast.ClassDef, ast.alias
_CALL_NOTHING = PURE.union(QUIET, ROLLS, IN_PLACE)
_TAKE_ALL = frozenset({"sum", "any", "all", "max", "min", "sorted", "list", "tuple", "set", "join", "Counter"})


class Catching:
    """That of the code which these calls are in. It is told by names and by lines alone."""

    def __init__(self, calls: Calls, outside: Outside, callbacks: Callbacks) -> None:
        caught = {node: errors for node in calls.nodes if (errors := _caught_by(node))}
        self.catches_anything = any(errors & {"", "BaseException"} for errors in caught.values())
        self._calls, self._outside, self._raising, self._lines = calls, outside, set[str](), set[int]()
        self._callbacks = callbacks
        if caught:
            methods = [(tree.name, tree) for tree in calls.trees] + [(name, tree_of(f)) for name, f in calls.members]
            self._special_methods = [tree for name, tree in methods if tree and _is_special(name)]
            own = self._own_errors_in_view()
            self._note_as_tried([each for node, errors in caught.items() if errors - own for each in _under(node)])

    def is_tried(self, node: ast.AST) -> bool:
        """Whether the game may catch any error that it raises."""
        return bool(self._lines) and any(getattr(each, "lineno", 0) in self._lines for each in ast.walk(node))

    def may_be_caught(self, node: ast.AST) -> bool:
        return self.is_tried(node) or bool(self._raising and self._raising & _names_in([node]))

    def _own_errors_in_view(self) -> set[str]:
        """Find the names that may raise the game's own errors. Give those errors, unless nameless code may too."""
        calls = self._calls
        classes = {each.__name__ for each in filter(is_a_games, calls.classes)}
        own = classes | {"KeyboardInterrupt"}
        pythons, named = vars(builtins).keys() - own, {name: _names_in(trees) for name, trees in calls.defined.items()}
        more = {name for name, trees in calls.defined.items() if _raised_in(trees) - pythons}
        while more:
            self._raising |= more | (set() if more.isdisjoint(CONSTRUCTORS) else classes | {"replace"})
            more = {name for name in named if named[name] & self._raising} - self._raising
        reads_any = reads_any_field(calls.nodes, calls.unread) or "format" in self._outside.names
        trees = (tree for name in self._raising for tree in calls.named(name))
        return (
            set()
            if any(tree in self._special_methods or (reads_any and tree.decorator_list) for tree in trees)
            else own
        )

    def _note_as_tried(self, tried: list[Any]) -> None:
        """Those statements, and all the code that they may run."""
        if not tried:
            return
        calls = self._calls
        getters = [tree_of(each.fget) for _, each in calls.members if isinstance(each, property)]
        tried += [tree for tree in calls.trees if tree in self._special_methods or tree.decorator_list or yields(tree)]
        tried += filter(None, getters)
        taken = {node.args[0] for node in calls.nodes if _takes_all(node) and not calls.is_defined(node)}
        tried += [node for node in calls.nodes if isinstance(node, ast.GeneratorExp) and node not in taken]
        by_any_call = self._run_by_any_call()
        for code in tried:  # the list grows
            self._lines.update(range(code.lineno, code.end_lineno + 1))
            more = list[Any]()
            for call in (node for node in ast.walk(code) if isinstance(node, ast.Call)):
                name = last_name(call.func)
                is_known = name in _CALL_NOTHING and not call.keywords
                is_known |= any(tree.name == name for tree in calls.named(name))
                more += calls.named(name)
                more += by_any_call if not is_known or self._callbacks.may_be_one(call.func) else ()
            tried += [each for each in dict.fromkeys(more) if each not in tried]

    def _run_by_any_call(self) -> list[Any]:
        """The lambdas, the constructors, and the functions that are handed on as values."""
        calls, found = self._calls, self._outside.renamed - self._calls.first | self._calls.unread | {*CONSTRUCTORS}
        called = {node.func for node in calls.nodes if isinstance(node, ast.Call)}
        for tree in calls.trees:
            nodes = [node for node in own_nodes([tree.args, *tree.body], DEFINITIONS) if node not in called]
            found |= {last_name(node) for node in nodes if isinstance(node, ast.Name)} - _variables_of(tree)
            found |= {node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Load)}
        if reads_any_field(calls.nodes, calls.unread) or not ANY_GLOBAL.isdisjoint(self._outside.names):
            found = set(calls.defined)
        lambdas = [node for node in calls.nodes if isinstance(node, ast.Lambda)]
        return lambdas + [tree for name in found.union(*map(spelt_names, calls.nodes)) for tree in calls.named(name)]


def _caught_by(node: Any) -> set[str]:
    """The names of the errors that a statement may catch, with an empty one for any."""
    if isinstance(node, ast.With):
        return {"Exception"}
    clauses = getattr(node, "handlers", ())
    found = {last_name(each or clause) for clause in clauses for each in getattr(clause.type, "elts", [clause.type])}
    return found | {"" for each in own_nodes(getattr(node, "finalbody", ())) if isinstance(each, _JUMPS)}


def _under(node: Any) -> list[Any]:
    return [node] if isinstance(node, ast.With) or node.finalbody else list(node.body)


def _names_in(trees: Iterable[ast.AST]) -> set[str]:
    return {name for tree in trees for node in ast.walk(tree) for name in (last_name(node), *spelt_names(node))}


def _raised_in(trees: Iterable[ast.AST]) -> set[str]:
    errors = (node.exc or node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Raise))
    return {last_name(getattr(each, "func", each)) for each in errors}


def _variables_of(tree: ast.FunctionDef) -> set[str]:
    """Those of a function, which hide any other function of the same name."""
    return locals_of(tree) - bindings(node for node in own_nodes(tree.body) if isinstance(node, _NAMING))


def _takes_all(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and last_name(node.func) in _TAKE_ALL and bool(node.args)


def _is_special(method: str) -> bool:
    """Whether any expression may run it, a print included."""
    return method == "keys" or (method.startswith("__") and method not in CONSTRUCTORS)
