"""Rewrites a function so that all its luck lies in statements and in calls, where the ways can meet."""

import ast
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any

from .bags import blind_uses, is_a_bag, is_sorted_at_once, sorting
from .source import COMPREHENSIONS, SCOPES, bindings, is_reducing, parameters, parsed_at, reads

DICE = "_mk_dice"  # the prefix keeps generated names apart from the game's own
HIDDEN = "_mk_"

_BAG = "bag"

# How each function takes in one more item: a short sequence stands for all so far, and gives the function's result.
_REDUCED = "_mk_all = ({0}((*_mk_all, _mk_item)),)"
_SUMMED = """
_mk_all = (*_mk_all, _mk_item)
_mk_sum = sum(_mk_all)
if _mk_sum.__class__ is not (0.0).__class__: _mk_all = (_mk_sum,)
elif (_mk_sum - _mk_item, _mk_sum - _mk_all[0]) == _mk_all: _mk_all = (_mk_sum,)
"""  # Python's `sum` makes up for what it rounds off, so two floats are added only where nothing is.
_FOLDS = dict.fromkeys(("max", "min", "any", "all"), _REDUCED) | {
    "sum": _SUMMED,
    _BAG: f"_mk_all = [*_mk_all, _mk_item]\n{sorting('_mk_all')}",
    "len": "_mk_all = (*_mk_all, None)",
    "sorted": "_mk_all = (*sorted((*_mk_all, _mk_item)),)",
    "set": "_mk_all = {*_mk_all, _mk_item}",
    "Counter": "_mk_all = Counter(_mk_all); _mk_all[_mk_item] += 1",
}
_STOPS = {"any": "if _mk_all[0]: return _mk_all", "all": "if not _mk_all[0]: return _mk_all"}


class Rewriter(ast.NodeTransformer):
    """A helper that is given the dice is called through them, and a reduced comprehension becomes a helper's loop.

    Nothing is changed under `try` or `with`, where a helper's error must reach the handler in its own way alone.
    """

    def __init__(self, function: ast.FunctionDef, lucky: set[str], standard: Collection[str], as_bag: bool) -> None:
        """`lucky` names the dice and the nested functions that use them; `standard` the folds that are Python's own."""
        self.folds: list[ast.FunctionDef] = []
        self._function, self._lucky, self._standard = function, lucky, standard
        self._blind = blind_uses(function, standard, as_bag)
        self._bags = {name for name in bindings(function.body) if is_a_bag(name, function, self._blind)}

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, COMPREHENSIONS):  # only what it first goes through is worked out where it stands
            node.generators[0].iter = self.visit(node.generators[0].iter)
        is_left_alone = isinstance(node, (*SCOPES, *COMPREHENSIONS, ast.Try, ast.TryStar, ast.With))
        return node if is_left_alone else super().visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        if ast.unparse(node.targets[0]) in self._bags or is_sorted_at_once(node, self._function):
            self._blind.append(node.value)
        node.value = self._kept_sorted(node.value)
        return self.generic_visit(node)

    def visit_Return(self, node: ast.Return) -> ast.AST:
        node.value = node.value and self._kept_sorted(node.value)
        return self.generic_visit(node)

    def _kept_sorted(self, node: ast.expr) -> ast.expr:
        """Rolls whose order is never looked at may as well be sorted as they come."""
        if not (node in self._blind and isinstance(node, ast.ListComp) and self._is_worth_a_loop(node)):
            return node
        (listing,) = parsed_at("[*_]", node)
        listing.value.elts[0].value = self._folded(_BAG, node)
        return listing.value  # type: ignore[no-any-return]

    def visit_Expr(self, node: ast.Expr) -> Any:
        name = ast.unparse(node).partition(".append(")[0]
        return [self.generic_visit(node), *(parsed_at(sorting(name), node) if name in self._bags else ())]

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if is_reducing(node, self._standard) and self._is_worth_a_loop(node.args[0]):
            node.args = [self._folded(name, node.args[0])]
        self.generic_visit(node)
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        is_helper = name in self._lucky or any(isinstance(each, ast.Name) and each.id in self._lucky for each in given)
        if is_helper:
            call = parsed_at(f"{DICE}.call({node in self._blind})", node)[0].value
            node.func, node.args = call.func, [*call.args, node.func, *node.args]
        return node

    def _is_worth_a_loop(self, node: Any) -> bool:
        if not isinstance(node, ast.ListComp | ast.GeneratorExp):
            return False
        first, *others = node.generators
        is_plain = not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
        return is_plain and any(reads(each) & self._lucky for each in (node.elt, *first.ifs, *others))

    def _folded(self, name: str, node: Any) -> ast.expr:
        """A call of a new function, whose loop takes in the comprehension's items."""
        body = parsed_at(f"_mk_item = _\n{_FOLDS[name].replace('{0}', name)}", node)
        body[0].value = node.elt
        if isinstance(node, ast.GeneratorExp):
            body += parsed_at(_STOPS.get(name, ""), node)
        for each in reversed(node.generators):
            for test in reversed(each.ifs):
                body = [ast.copy_location(ast.If(test, body, []), node)]
            # What is left of a loop is named by the loop's place, so each clause needs a place of its own.
            body = [ast.copy_location(ast.For(each.target, each.iter, body, []), each.target)]
        helper = f"{HIDDEN}fold_{node.lineno}_{node.col_offset}"
        text = f"def {helper}(_mk_items):\n _mk_all = ()\n for _ in _mk_items: pass\n return _mk_all\n{helper}(_)"
        function, call = parsed_at(text, node)
        call.value.args, body[0].iter = [body[0].iter], function.body[1].iter
        function.body[1] = body[0]
        self.folds.append(deepcopy(function))
        self._lucky.add(helper)
        return call.value  # type: ignore[no-any-return]


def with_repeats_as_a_loop(function: ast.FunctionDef) -> list[ast.stmt]:
    """The function's body. One that ends by calling itself with the same arguments, to roll again, is a loop."""
    names = parameters(function)
    ways = f"{function.name}({', '.join(names)})", f"{''.join(names[:1])}.{function.name}({', '.join(names[1:])})"
    is_found = False

    def rewritten(statements: list[Any]) -> Iterator[ast.stmt]:
        nonlocal is_found
        for each in map(_as_branches, statements):
            if isinstance(each, ast.If):
                each.body, each.orelse = [*rewritten(each.body)], [*rewritten(each.orelse)]
            elif isinstance(each, ast.Return) and isinstance(each.value, ast.Call) and ast.unparse(each.value) in ways:
                is_found = True
                yield from parsed_at(f"if {DICE}.is_running({ast.unparse(each.value.func)}): continue", each)
            yield each

    body = [*rewritten(deepcopy(function.body))]
    if not is_found or not set(names).isdisjoint(bindings(function.body)):
        return function.body
    (loop,) = parsed_at("while True: return None", function.body[0])
    loop.body[:0] = body
    return [loop]


def _as_branches(statement: Any) -> Any:
    """`return x if test else y` as an `if` statement."""
    if not (isinstance(statement, ast.Return) and isinstance(value := statement.value, ast.IfExp)):
        return statement
    arms: list[list[ast.stmt]] = [[ast.copy_location(ast.Return(arm), arm)] for arm in (value.body, value.orelse)]
    return ast.copy_location(ast.If(value.test, *arms), statement)


FOLD_NAMES = frozenset(_FOLDS) - {_BAG}
