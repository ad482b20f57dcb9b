"""Tells from a game's code whether a dictionary is a memo, which only saves working a value out again.

A memo whose values are plainly made from their keys may keep them. Any other is emptied before each run of a block, so
that no run takes what another has stored, and it is then seen whether a key always gets the same value.
"""

import ast
from collections.abc import Callable
from typing import Any

from .source import DEFINITIONS, bindings, last_name, own_nodes, parameters, parents_of, reads

_JUMPS = ast.Return, ast.Raise, ast.Continue, ast.Break


def only_user(trees: list[ast.FunctionDef], name: str) -> ast.FunctionDef | None:
    """The one function that uses a dictionary, if it only looks up one key, and stores a value if there is none."""
    match [(tree, uses) for tree in trees if (uses := _uses(name, tree))]:
        case [(tree, uses)] if _is_one_lookup(uses) and _reads_on_a_hit(name, tree):
            return tree
    return None


def is_made_from_its_key(
    name: str, tree: ast.FunctionDef, has_luck: Callable[[ast.AST], object], is_self_fixed: bool
) -> bool:
    """Whether the value that such a function stores needs no luck, and nothing of its arguments that the key loses."""
    stores = [found for node in ast.walk(tree) if (found := _as_a_store(name, node))]
    parts = set(map(ast.unparse, _parts_of_the_key(name, tree)))
    parents = parents_of(ast.walk(tree))
    endings = [node for node, _, _ in stores]  # of a lookup
    lines = [node.lineno for node in own_nodes(tree.body, ()) if last_name(node) == name]
    endings += (
        node for node in own_nodes(tree.body) if isinstance(node, _JUMPS) and min(lines) <= node.lineno < max(lines)
    )
    inputs = [value for _, _, value in stores] + _deciding(endings, parents)
    known = {name, *parts, *["self"] * is_self_fixed}
    for node in inputs:  # the list grows
        new = reads(node) & _names_beside(parts, node) - known
        if has_luck(node) or not new.isdisjoint(parameters(tree)):
            return False
        known |= new
        for variable in new & bindings(tree.body):
            setters = [each for each in own_nodes(tree.body) if _may_set(variable, each)]
            inputs += [getattr(each, "iter", each) for each in setters] + _deciding(setters, parents)
    return True


def fields_in_the_key(memo: str, tree: ast.FunctionDef) -> set[str]:
    return {part.attr for part in _parts_of_the_key(memo, tree) if isinstance(part, ast.Attribute)}


def _parts_of_the_key(memo: str, tree: ast.FunctionDef) -> list[Any]:
    """The expressions whose values it keeps whole."""
    parts: list[Any] = [store[1] for node in ast.walk(tree) if (store := _as_a_store(memo, node))]
    for part in parts:  # the list grows
        match part:
            case ast.Tuple(items) | ast.Call(ast.Name("tuple"), items):
                parts += items
            case ast.Name(variable) if variable not in parameters(tree):
                match [each for each in own_nodes(tree.body) if _may_set(variable, each)]:
                    case [ast.Assign([ast.Name()], value)] if value not in parts:
                        parts.append(value)
    return parts


def _names_beside(parts: set[str], node: ast.AST) -> set[str]:
    if isinstance(node, ast.expr) and ast.unparse(node) in parts:
        return set()
    return {last_name(node)}.union(*(_names_beside(parts, each) for each in ast.iter_child_nodes(node)))


def _reads_on_a_hit(memo: str, tree: ast.FunctionDef) -> bool:
    """Whether it takes the value of a key that is there, and does not just note that it has been met before."""
    lookups = {n for n in ast.walk(tree) if isinstance(n, ast.Subscript) and last_name(n.value) == memo}
    lookups = {each for each in lookups if isinstance(each.ctx, ast.Load)}
    for node in ast.walk(tree):
        match node:
            case ast.If(ast.Compare(_, [ast.In() | ast.NotIn() as test], [whole])) if last_name(whole) == memo:
                inside = set(own_nodes(node.body))
                if not (lookups & inside if isinstance(test, ast.In) else lookups - inside):
                    return False
            case ast.Call(ast.Attribute(whole, "get"), [_, ast.Constant(default)]) if last_name(whole) == memo:
                if default is not None:
                    return False
    return True


def _as_a_store(memo: str, node: ast.AST) -> tuple[ast.AST, ast.expr, ast.expr] | None:
    """With its key and its value."""
    match node:
        case ast.Assign([*_, ast.Subscript(whole, key)], value) | ast.Assign([ast.Subscript(whole, key), *_], value):
            return (node, key, value) if last_name(whole) == memo else None
        case ast.Call(ast.Attribute(whole, "setdefault"), [key, value]):
            return (node, key, value) if last_name(whole) == memo else None
    return None


def _may_set(variable: str, node: Any) -> bool:
    """Whether a statement binds a variable, or may change its value in place."""
    if isinstance(node, ast.For):
        return variable in bindings([node.target])
    if isinstance(node, ast.Expr):
        return variable in reads(node) and last_name(getattr(node.value, "func", node)) != "print"
    if not isinstance(node, ast.stmt | ast.NamedExpr) or isinstance(node, ast.If | ast.While | ast.Try):
        return False
    targets = getattr(node, "targets", [getattr(node, "target", ast.Pass())])
    parts = (
        each.value for target in targets for each in ast.walk(target) if isinstance(each, ast.Subscript | ast.Attribute)
    )
    return variable in bindings([node]) or variable in map(last_name, parts)


def _deciding(nodes: list[Any], parents: dict[Any, Any]) -> list[Any]:
    """The tests and loops that decide which of several statements are run."""
    found = []
    for node in nodes if len(nodes) > 1 else ():
        while node := parents.get(node):
            found += [getattr(node, field) for field in ("test", "iter", "subject") if hasattr(node, field)]
    return found


def _is_one_lookup(uses: list[tuple[str, str]]) -> bool:
    kinds, keys = {kind for kind, _ in uses}, {key for _, key in uses}
    return len(keys) == 1 and {"reads", "stores"} <= kinds <= {"reads", "stores", "in"}


def _uses(name: str, tree: ast.FunctionDef) -> list[tuple[str, str]]:
    """What a function does with a dictionary, and with which key."""
    found = list[tuple[str, str]]()
    parents = parents_of(ast.walk(tree))
    for node in own_nodes(tree.body, DEFINITIONS):
        if last_name(node) == name and isinstance(getattr(node, "ctx", None), ast.Load):
            match parents[node], parents[parents[node]]:
                case ast.Compare(key, [ast.In() | ast.NotIn()]), _:
                    found.append(("in", ast.unparse(key)))
                case ast.Subscript(_, key, ast.Load()), _:
                    found.append(("reads", ast.unparse(key)))
                case ast.Subscript(_, key, ast.Store()), ast.Assign(_, value) if not isinstance(value, ast.Constant):
                    found.append(("stores", ast.unparse(key)))
                case ast.Attribute(_, "get" | "setdefault" as method), ast.Call(_, [key, *_]):
                    found += [("reads", ast.unparse(key)), ("in" if method == "get" else "stores", ast.unparse(key))]
                case _:
                    found.append(("other", ""))
    return found
