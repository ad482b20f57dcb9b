"""Tells from a game's code whether a dictionary is a memo, which only saves working a value out again."""

import ast
from collections.abc import Callable
from typing import Any

from .source import DEFINITIONS, bindings, last_name, own_nodes, parameters, parents_of, reads


def users_of(trees: list[ast.FunctionDef], name: str) -> list[ast.FunctionDef]:
    return [tree for tree in trees if _uses(name, tree)]


def is_a_memo(name: str, tree: ast.FunctionDef, has_luck: Callable[[ast.AST], object], is_self_fixed: bool) -> bool:
    """Whether a function only looks up one key in a dictionary, and stores a value that is made from that key."""
    if not (_is_one_lookup(_uses(name, tree)) and _reads_on_a_hit(name, tree)):
        return False
    stores = [found for node in ast.walk(tree) if (found := _as_a_store(name, node))]
    keyed = _sources(tree, reads(stores[0][1])) | {name, *["self"] * is_self_fixed}
    parents = parents_of(ast.walk(tree))
    inputs = [value for _, _, value in stores] + _deciding([node for node, _, _ in stores], parents)
    known = set(keyed)
    for node in inputs:  # the list grows
        new = reads(node) - known
        if has_luck(node) or not new.isdisjoint(parameters(tree)):
            return False
        known |= new
        for variable in new & bindings(tree.body):
            setters = [each for each in own_nodes(tree.body) if _may_set(variable, each)]
            inputs += [getattr(each, "iter", each) for each in setters] + _deciding(setters, parents)
    return True


def fields_in_the_key(memo: str, tree: ast.FunctionDef) -> set[str]:
    keys = [store[1] for node in ast.walk(tree) if (store := _as_a_store(memo, node))]
    named = set(map(last_name, keys))
    keys += [node.value for node in ast.walk(tree) if isinstance(node, ast.Assign) and bindings([node]) & named]
    return {each.attr for key in keys for each in ast.walk(key) if isinstance(each, ast.Attribute)}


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


def _sources(tree: ast.FunctionDef, names: set[str]) -> set[str]:
    """These variables, and all from which a function works them out."""
    nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Assign | ast.AugAssign)]
    while more := set[str]().union(*(reads(node) for node in nodes if bindings([node]) & names)) - names:
        names = names | more
    return names
