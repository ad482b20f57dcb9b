"""Runs the top level of a game's file, as far as it uses no luck.

A statement that does is stopped at once, so a loop of trials is never run. After it, only what the file's functions may
need is run. A variable that luck would have changed is taken away, so that a game which reads it is refused.
A trial of the simulator that is asked about is undone instead, since each game is to begin as the first would.
"""

import ast
import sys
from collections.abc import Iterator
from typing import Any

from .faults import LEFT_TO_LUCK, place
from .rounds.luck import LuckError, refusing_luck
from .rounds.outside import Outside
from .rounds.source import FUTURE, bindings, compiled_again, last_name, own_nodes, reads

_DEFINITIONS = ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom


def run_without_luck(source: str, file: str, names: dict[str, Any], simulator: str | None) -> None:
    arguments, sys.argv = sys.argv, [file]
    try:
        _run(source, file, names, simulator)
    finally:
        sys.argv = arguments


def _run(source: str, file: str, names: dict[str, Any], simulator: str | None) -> None:
    tree, flags = compiled_again(source, file, ast.PyCF_ONLY_AST), 0
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    needed = set[str]().union(
        *(_globals_of(node) for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda))
    )
    unknown = names[LEFT_TO_LUCK] = dict[str, str]()
    has_met_luck, is_quiet = False, bool(simulator) or "markov" not in _imported(tree)
    for index, node in enumerate(tree.body):
        if index and isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
            continue  # by itself it would pass for the docstring
        is_a_trial = not isinstance(node, _DEFINITIONS) and simulator in _reached(node, functions)
        changed = set(_changed_by(node, {} if is_a_trial else functions, names))
        before = Outside([names[simulator]]) if is_a_trial and simulator in names else None
        is_wanted = not has_met_luck or isinstance(node, _DEFINITIONS) or not needed.isdisjoint(changed)
        if is_wanted and (isinstance(node, _DEFINITIONS) or unknown.keys().isdisjoint(reads(node))):
            code = compiled_again(ast.Module([node], []), file, flags)
            flags |= code.co_flags & FUTURE
            try:
                refusing_luck(lambda code=code: exec(code, names), names, is_quiet)  # type: ignore[misc]
                continue
            except LuckError:
                has_met_luck = True
                if before:
                    before.restore()
        for name in changed:
            unknown[name] = place(file, node.lineno)
            names.pop(name, None)


def _imported(tree: ast.Module) -> set[str]:
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom))
    return {(getattr(node, "module", None) or node.names[0].name).partition(".")[0] for node in imports}


def _reached(node: ast.AST, functions: dict[str, ast.FunctionDef]) -> set[str]:
    """The file's functions that a statement may call, by itself or through others."""
    found = reads(node) & functions.keys()
    while more := set[str]().union(*(reads(functions[name]) for name in found)).intersection(functions) - found:
        found |= more
    return found


def _globals_of(node: Any) -> set[str]:
    """The names that a definition may read from its file."""
    if not isinstance(node, ast.FunctionDef):
        return set().union(
            *(reads(each) for each in ast.iter_child_nodes(node) if not isinstance(each, ast.FunctionDef))
        )
    shared = {name for each in own_nodes(node.body) if isinstance(each, ast.Global) for name in each.names}
    return reads(node) - (bindings(node.body) | {each.arg for each in node.args.args}) | shared


def _changed_by(statement: Any, functions: dict[str, ast.FunctionDef], names: dict[str, Any]) -> Iterator[str]:
    """The globals that a statement binds, or seems to change. A call with no use of its result has effects."""
    yield from bindings([statement])
    for node in own_nodes([statement]):
        changed: list[Any] = [node] if isinstance(getattr(node, "ctx", None), ast.Store) else []
        if isinstance(node, ast.Expr) and isinstance(call := node.value, ast.Call) and last_name(call.func) != "print":
            changed = [call.func, *call.args]
        if isinstance(node, ast.Call) and last_name(node.func) in ("shuffle", "pop"):
            changed = [node.func, *node.args]
        if isinstance(node, ast.Call) and (helper := functions.get(getattr(node.func, "id", ""))):
            others = {name: each for name, each in functions.items() if each is not helper}
            inside = (name for each in helper.body for name in _changed_by(each, others, names))
            yield from _globals_of(helper).intersection(inside)
        for each in changed:
            while isinstance(each, ast.Attribute | ast.Subscript):
                each = each.value
            if isinstance(each, ast.Name) and _can_change(names.get(each.id)):
                yield each.id


def _can_change(value: Any) -> bool:
    if type(value).__module__ in ("random", "logging") or type(value).__name__ == "module" or callable(value):
        return False
    return isinstance(value, list | dict | set) or type(value).__module__ != "builtins"
