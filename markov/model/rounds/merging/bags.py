"""Finds the lists whose order is never looked at. Kept sorted, twelve d6 fall in 6,188 ways and not two billion."""

import ast
from collections.abc import Collection
from typing import Any

from .source import bindings, is_reducing, own_nodes, parameters

_BLIND_TO_ORDER = {"sum", "max", "min", "any", "all", "len", "sorted"}
_MAKING = ast.List, ast.ListComp, ast.Call
_WHOLE_OPERATORS = ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod


def sorting(name: str) -> str:
    """The statement that sorts a list if it has only whole numbers. It uses no name that a game could have taken."""
    return f"if {{_.__class__ for _ in {name}}} == {{(0).__class__}}: {name}.sort()"


def is_sorted_at_once(assignment: ast.Assign, function: ast.FunctionDef) -> bool:
    name = " ".join(map(ast.unparse, assignment.targets))
    for parent in ast.walk(function):
        for statements in getattr(parent, "body", None), getattr(parent, "orelse", None):
            if isinstance(statements, list) and assignment in statements[:-1]:
                following = ast.unparse(statements[statements.index(assignment) + 1])
                return name.isidentifier() and following in (f"{name}.sort()", f"{name}.sort(reverse=True)")
    return False


def blind_uses(function: ast.FunctionDef, standard: Collection[str], returns_a_bag: bool) -> list[ast.AST]:
    """The expressions whose items are counted, searched or reduced, or are returned to a caller that does no more."""
    blind: list[ast.AST] = []
    for node in own_nodes(function.body):
        if isinstance(node, ast.Call) and is_reducing(node, _BLIND_TO_ORDER & {*standard}):
            blind.append(_source(node.args[0]) if _is_whole_by_item(node.args[0]) else node.args[0])
        elif isinstance(node, ast.Attribute) and node.attr == "count":
            blind.append(node.value)
        elif isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
            blind.append(node.comparators[-1])
        elif isinstance(node, ast.Return) and node.value and returns_a_bag:
            blind.append(node.value)
    return blind


def is_a_bag(name: str, function: ast.FunctionDef, blind: list[ast.AST], assumed: Collection[str] = ()) -> bool:
    """Whether the variable is only ever a list that is used blindly. One that is appended to must be its own."""
    made: list[ast.AST] = []
    allowed = list(blind)
    is_appended_to = is_borrowed = False
    for node in own_nodes(function.body):
        if isinstance(node, ast.Assign) and isinstance(node.value, _MAKING) and len(node.targets) == 1:
            if (target := ast.unparse(node.targets[0])) == name:
                made += node.targets
                is_borrowed |= isinstance(node.value, ast.Call)
            is_drawn_from_it = _is_whole_by_item(node.value) and ast.unparse(source := _source(node.value)) == name
            if is_drawn_from_it and (target in assumed or is_a_bag(target, function, blind, {name, *assumed})):
                allowed.append(source)
        elif isinstance(node, ast.Attribute) and ast.unparse(node) == f"{name}.append":
            allowed.append(node.value)
            is_appended_to = True
        elif isinstance(node, ast.Nonlocal) and name in node.names:
            return False
    uses = [node for node in ast.walk(function) if isinstance(node, ast.Name) and node.id == name]
    is_always_made = 0 < len(made) == [*parameters(function), *bindings(function.body)].count(name)
    return is_always_made and not (is_appended_to and is_borrowed) and all(node in allowed + made for node in uses)


def _source(comprehension: Any) -> Any:
    return comprehension.generators[0].iter


def _is_whole_by_item(node: ast.AST) -> bool:
    """Whether a comprehension makes a whole number of each whole number, with no effect on anything else."""
    if not (isinstance(node, ast.ListComp | ast.GeneratorExp) and len(node.generators) == 1):
        return False
    parts = (each for part in (node.elt, *node.generators[0].ifs) for each in ast.walk(part))
    has_effects = any(isinstance(each, ast.Call | ast.Subscript | ast.NamedExpr) for each in parts)
    return not has_effects and _is_whole(node.elt, ast.unparse(node.generators[0].target))


def _is_whole(node: ast.AST, item: str) -> bool:
    """Floats add up differently in another order, and of equal objects `max` gives the first."""
    if isinstance(node, ast.BinOp):
        return isinstance(node.op, _WHOLE_OPERATORS) and _is_whole(node.left, item) and _is_whole(node.right, item)
    if isinstance(node, ast.IfExp):
        return _is_whole(node.body, item) and _is_whole(node.orelse, item)
    is_a_number = isinstance(node, ast.Constant) and type(node.value) is int
    return is_a_number or isinstance(node, ast.Compare) or ast.unparse(node) == item
