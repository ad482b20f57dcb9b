"""Tells from a game's code whether a dictionary is a memo, which only saves working a value out again."""

import ast
from collections.abc import Callable

from .source import DEFINITIONS, bindings, last_name, own_nodes, parameters, reads


def users_of(trees: list[ast.FunctionDef], name: str) -> list[ast.FunctionDef]:
    return [tree for tree in trees if _uses(name, tree)]


def is_a_memo(trees: list[ast.FunctionDef], has_luck: Callable[[ast.FunctionDef], bool], name: str) -> bool:
    """Whether each function that uses a dictionary only looks up one key, and stores a value for it to read."""
    users = users_of(trees, name)
    return bool(users) and all(
        _is_one_lookup(_uses(name, tree)) and _is_keyed_in_full(name, tree, has_luck(tree)) for tree in users
    )


def _is_one_lookup(uses: list[tuple[str, str]]) -> bool:
    kinds, keys = {kind for kind, _ in uses}, {key for _, key in uses}
    return len(keys) == 1 and {"reads", "stores"} <= kinds <= {"reads", "stores", "in"}


def _uses(name: str, tree: ast.FunctionDef) -> list[tuple[str, str]]:
    """What a function does with a dictionary, and with which key."""
    found = list[tuple[str, str]]()
    parents = {each: node for node in ast.walk(tree) for each in ast.iter_child_nodes(node)}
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


def _is_keyed_in_full(memo: str, tree: ast.FunctionDef, has_luck: bool) -> bool:
    """Whether a key holds all that its value is made from: the variables in it, or else the function's parameters."""
    own, given = bindings(tree.body).union(parameters(tree)), reads(tree).intersection(parameters(tree))
    for node in ast.walk(tree):
        match node:
            case ast.Assign([*_, ast.Subscript(whole, key)], value) | ast.Call(ast.Attribute(whole), [key, value]):
                keyed = _sources(tree, reads(key)) | {memo, "self"}
                if last_name(whole) == memo and not (reads(value) & own <= keyed or (given <= keyed and not has_luck)):
                    return False
    return True
