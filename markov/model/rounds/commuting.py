"""Tells whether the passes of a `for` commute, so that it may go through a bag in any order.

They do if the loop only adds to variables that it does not read. What those hold is checked once it has run.
"""

import ast
from types import CodeType
from typing import Any

from .bags import EXACT, Bag, Defaults, Table, Unknown
from .changes import appended_to
from .plan import Site
from .purity import Purity
from .source import SCOPES, bindings, codes_in, inert, locals_of, own_nodes, reads
from .values import is_plain

_TO_THE_WHOLE, _TO_AN_ITEM, _TO_ANY_KEY = "whole", "item", "key"  # how a loop may add to a variable


def sums_of(loop: ast.For, tree: ast.FunctionDef, code: CodeType, purity: Purity) -> set[tuple[str, str]]:
    """What a loop in a function adds to, and how, if it does nothing else and does not read that."""
    found, values, known = set[tuple[str, str]](), list[ast.AST]([loop.target]), bindings([loop.target])
    for node in own_nodes(loop.body, (ast.expr, ast.operator, *SCOPES)):
        if addition := _addition(node):
            name, how, *operands = addition
            found.add((name, how))
            values += operands
        elif isinstance(node, ast.If):
            values.append(node.test)
        elif isinstance(node, ast.Assign) and node in _opening_assignments(loop):
            known |= bindings([node])
            values.append(node)
        elif isinstance(node, ast.stmt) and not isinstance(node, ast.Pass | ast.Continue):
            return set()
    sums, later = {name for name, _ in found}, _read_outside_their_loops(tree, loop)
    closures = {node for node in own_nodes(tree.body) if isinstance(node, SCOPES)} - set(ast.walk(loop))
    for each in closures:  # which may outlive the loop that makes them
        later |= reads(each) - (locals_of(each) if isinstance(each, ast.FunctionDef) else set())
    is_apart = sums.isdisjoint(known.union(reads(loop.iter), *map(reads, values))) and not known & later
    is_apart = is_apart and known <= {*code.co_varnames, *code.co_cellvars} and sums <= unshared(code)
    may_end_early = any(map(purity.catching.may_be_caught, loop.body))
    return found if is_apart and all(map(purity.is_inert, values)) and not (loop.orelse or may_end_early) else set()


def _addition(node: ast.AST) -> tuple[Any, ...] | None:
    """If a statement only adds to a variable: its name, how it does so, and the expressions that it works out."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), amount):
            return name, _TO_THE_WHOLE, amount
        case ast.Expr(ast.Call(_, [item])) if isinstance(log := appended_to(node), ast.Name):
            return log.id, _TO_THE_WHOLE, item
        case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add() | ast.Sub(), amount):
            if not isinstance(key, ast.Slice):
                return name, _TO_AN_ITEM, key, amount
        case ast.Assign([ast.Subscript(ast.Name(name), key)], ast.BinOp(before, ast.Add(), amount)):
            if ast.unparse(before) == f"{name}.get({ast.unparse(key)}, 0)" and isinstance(key, ast.Name):
                return name, _TO_ANY_KEY, key, amount
    return None


def unshared(code: CodeType) -> set[str]:
    """A function's own variables, but for those that another function has in its closure."""
    closures = (each for each in codes_in(code) if not each.co_name.endswith(("comp>", "expr>")))
    return {*code.co_varnames, *code.co_cellvars}.difference(*(each.co_freevars for each in closures))


def _opening_assignments(loop: ast.For) -> list[ast.stmt]:
    """Those at the top of a loop that read nothing from its last pass."""
    later, found = bindings(loop.body), []
    for node in loop.body:
        if not isinstance(node, ast.Assign) or reads(node) & later:
            break
        later -= bindings([node])
        found.append(node)
    return list(found)


def _read_outside_their_loops(node: ast.AST, loop: ast.For) -> set[str]:
    """The names that are read elsewhere than in a loop that gives them a new value in each pass.

    That does not count for the loops around this one, in which it may change them again.
    """
    if isinstance(node, ast.expr | ast.AugAssign):
        return reads(node)
    below = set[str]().union(*(_read_outside_their_loops(each, loop) for each in ast.iter_child_nodes(node)))
    if isinstance(node, ast.For) and not node.orelse and (node is loop or loop not in ast.walk(node)):
        return below - bindings([node.target, *_opening_assignments(node)]) | reads(node.iter)
    return below


# What rewritten code calls


@inert
def plain_key(site: Site, key: Any) -> Any:
    """Any other may equal one that differs, and a dictionary would keep whichever came first."""
    return key if is_plain((key,)) else site.give_up()


def commuted(site: Site, total: Any, how: str = _TO_THE_WHOLE, is_own: bool = False) -> None:
    """Check that what a loop has added to is the same in any order. A collection must be its own, and so unread."""
    kind = type(total)
    if how != _TO_THE_WHOLE:
        has_no_new_order = issubclass(kind, Table) or (kind in (list, dict) and how == _TO_AN_ITEM)
        if not (is_own and has_no_new_order) or (kind is Defaults and total.default_factory is not int):
            site.give_up()
        for item in total if kind is list else dict.values(total):
            commuted(site, item)
    elif issubclass(kind, Unknown) and total._site.tail:
        total._refuse()  # its last items would depend on the order
    elif not (kind in EXACT or vars(kind).get("commutes") or (is_own and kind is Bag)):
        site.give_up()
