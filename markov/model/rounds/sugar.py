"""Rewrites some of Python's forms as others that mean the same, so that nothing else has to know them."""

import ast
from collections import Counter
from itertools import pairwise
from types import FunctionType
from typing import Any

from .changes import appended_to, gives_fresh_values
from .commuting import sums_of
from .passes import is_a_mark
from .rewriting import Scope, is_empty
from .source import bindings, copied, reads, statements

_TAKE_ALL = sum, min, max, sorted, set, list, Counter
_OF_ITS_OWN_SCOPE = ast.NamedExpr, ast.Lambda, ast.Yield, ast.YieldFrom, ast.GeneratorExp


class Plainer(ast.NodeTransformer):
    """Does so in one function.

    A `:=` with which a test begins becomes an assignment, so that its variable's last value is plainly dead. A `map`, a
    `filter` or a list that is only added up becomes a generator expression, unless the game may stop an iteration:
    a generator would turn that into another error. A loop that only fills a list with rolls becomes a comprehension.
    """

    def __init__(self, scope: Scope, tree: ast.FunctionDef) -> None:
        self._scope, self._purity, self._tree = scope, scope.purity, tree

    def generic_visit(self, node: Any) -> Any:
        for body in (each for _, each in ast.iter_fields(node) if isinstance(each, list)):
            for first, loop in pairwise(body):
                if isinstance(loop, ast.For) and is_empty(getattr(first, "value", first)):
                    self._fill_at_once(first, loop)
        return super().generic_visit(node)

    def _fill_at_once(self, first: Any, loop: ast.For) -> None:
        """The loop keeps any mark that counts its passes, so its range is gone through twice."""
        scope, whole, marks = self._scope, loop.body, [each for each in loop.body[:1] if is_a_mark(each)]
        item = _only_appended(whole[len(marks) :], bindings([first]))
        if not (item and scope.is_a_range(loop.iter) and gives_fresh_values(first) and self._purity.is_idle(loop.iter)):
            return
        rolls = ast.ListComp(item, [ast.comprehension(copied(loop.target), copied(loop.iter), [], 0)])
        loop.body = whole[len(marks) :]
        commutes = sums_of(loop, self._tree, scope.function.__code__, self._purity)
        if commutes and self._may_be_a_pool(ast.copy_location(rolls, loop), first.value):
            first.value, whole = rolls, marks
        loop.body = whole or statements("pass", loop)

    def _may_be_a_pool(self, rolls: ast.ListComp, empty: ast.expr) -> bool:
        """Otherwise the loop is better, since its list may be a log."""
        scope, own = self._scope, bindings([rolls.generators[0].target])
        is_like = scope.vocabulary.lucky_calls(rolls.elt) and own.isdisjoint(reads(rolls.elt))
        is_a_log = scope.plan.has_counters and scope.site(empty, "log")
        return bool(is_like and not is_a_log and scope.site(rolls) and scope.site(rolls, "pool"))

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_ClassDef = visit_FunctionDef  # noqa: N815

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        fold = self._scope.fold(node)
        if fold in _TAKE_ALL and not (node.keywords or self._scope.vocabulary.may_stop_an_iteration):
            items = node.args[0]
            if fold is sum and isinstance(items, ast.ListComp) and self._may_be_interleaved(node):
                node.args[0] = ast.copy_location(ast.GeneratorExp(items.elt, items.generators), items)
            elif isinstance(items, ast.Call) and (generator := self._as_a_generator(items)):
                node.args[0] = ast.fix_missing_locations(ast.copy_location(generator, items))
        return node

    def _may_be_interleaved(self, total: ast.Call) -> bool:
        """Python makes all of a list before it adds up any of it."""
        return self._purity.is_inert(total) and not self._purity.catching.may_be_caught(total)

    def _as_a_generator(self, call: ast.Call) -> ast.expr | None:
        meaning = self._scope.meaning(call.func)
        if not (meaning is map or meaning is filter) or call.keywords or ast.Starred in map(type, call.args):
            return None
        match call.args:
            case [ast.Lambda(signature, value), items] if ast.unparse(signature).isidentifier():
                name = signature.args[0].arg
            case [ast.Name() as function, items] if isinstance(self._scope.meaning(function), FunctionType):
                name, value = "_item_", ast.Call(function, [ast.Name("_item_", ast.Load())], [])
            case _:
                return None
        if any(isinstance(each, _OF_ITS_OWN_SCOPE) for each in ast.walk(call) if each is not call.args[0]):
            return None
        item, tests = (value, []) if meaning is map else (ast.Name(name, ast.Load()), [value])
        return ast.GeneratorExp(item, [ast.comprehension(ast.Name(name, ast.Store()), items, tests, 0)])

    def visit_If(self, node: ast.If) -> Any:
        self.generic_visit(node)
        return [*_taken_out(vars(node), "test"), node]

    def visit_While(self, node: ast.While) -> Any:
        self.generic_visit(node)
        if not node.orelse and (first := _taken_out(vars(node), "test")):
            leaving = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
            node.test, node.body = ast.Constant(True), [*first, leaving, *node.body]
            ast.fix_missing_locations(node)
        return node


def _taken_out(holder: Any, key: Any) -> list[ast.stmt]:
    """The assignment, if that is the first thing that an expression works out. Its variable takes its place."""
    match node := holder[key]:
        case ast.NamedExpr(target, value):
            holder[key] = ast.copy_location(ast.Name(target.id, ast.Load()), node)
            return [ast.copy_location(ast.Assign([target], value), node)]
        case ast.Compare() | ast.BinOp():
            return _taken_out(vars(node), "left")
        case ast.UnaryOp():
            return _taken_out(vars(node), "operand")
        case ast.BoolOp(_, values):
            return _taken_out(values, 0)
    return []


def _only_appended(body: list[ast.stmt], names: set[str]) -> ast.expr | None:
    """The item, if some statements do nothing but append one to the only list of these names."""
    if {getattr(appended_to(body[-1]), "id", None)} != names:
        return None
    match body:
        case [ast.Expr(ast.Call(_, [item]))] if not isinstance(item, ast.Starred):
            return item
        case [ast.Assign([ast.Name(name)], item), ast.Expr(ast.Call(_, [ast.Name(added)]))] if name == added:
            return item
    return None
