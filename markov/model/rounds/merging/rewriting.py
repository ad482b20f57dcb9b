"""Rewrites a function so that all its luck lies in statements and in calls, where the ways can meet."""

import ast
from collections.abc import Collection, Iterator
from copy import deepcopy
from typing import Any

from .source import COMPREHENSIONS, SCOPES, bindings, own_nodes, parameters, parsed_at, reads

DICE = "_mk_dice"  # the prefix keeps generated names apart from the game's own
HIDDEN = "_mk_"

# How each function takes in one more item: a short sequence stands for all so far, and gives the function's result.
_REDUCED = "_mk_all = ({0}((*_mk_all, _mk_item)),)"
_FOLDS = dict.fromkeys(("sum", "max", "min", "any", "all"), _REDUCED) | {
    "len": "_mk_all = (*_mk_all, None)",
    "sorted": "_mk_all = (*sorted((*_mk_all, _mk_item)),)",
    "set": "_mk_all = {{*_mk_all, _mk_item}}",
    "Counter": "_mk_all = Counter(_mk_all); _mk_all[_mk_item] += 1",
}
_STOPS = {"any": "if _mk_all[0]: return _mk_all", "all": "if not _mk_all[0]: return _mk_all"}
_BLIND_TO_ORDER = ("sum", "max", "min", "any", "all", "len", "sorted")


class Rewriter(ast.NodeTransformer):
    """A helper that is given the dice is called through them, and a reduced comprehension becomes a helper's loop.

    Nothing is changed under `try` or `with`, where a helper's error must reach the handler in its own way alone.
    """

    def __init__(self, function: ast.FunctionDef, lucky: set[str], standard: Collection[str]) -> None:
        """`lucky` names the dice and the nested functions that use them; `standard` the folds that are Python's own."""
        self.folds: list[ast.FunctionDef] = []
        self._function, self._lucky, self._standard = function, lucky, standard

    def visit(self, node: ast.AST) -> Any:
        is_left_alone = isinstance(node, (*SCOPES, *COMPREHENSIONS, ast.Try, ast.TryStar, ast.With))
        return node if is_left_alone else super().visit(node)

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        """A list of rolls whose order is never looked at may as well be sorted."""
        name = node.targets[0].id if len(node.targets) == 1 and isinstance(node.targets[0], ast.Name) else ""
        is_of_numbers = isinstance(node.value, ast.ListComp) and self._is_a_number_rolled(node.value.elt)
        if name and is_of_numbers and "sorted" in self._standard and self._ignores_order(name, node):
            rolls, node.value = node.value, parsed_at("sorted(_)", node)[0].value
            node.value.args = [rolls]
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = node.func.id if isinstance(node.func, ast.Name) else ""
        if self._is_reducing(node, self._standard) and self._is_worth_a_loop(node.args[0]):
            node.args = [self._folded(name, node.args[0])]
        self.generic_visit(node)
        given = [*node.args, *(keyword.value for keyword in node.keywords)]
        is_helper = name in self._lucky or any(isinstance(each, ast.Name) and each.id in self._lucky for each in given)
        if is_helper:
            node.func, node.args = parsed_at(f"{DICE}.call", node)[0].value, [node.func, *node.args]
        return node

    @staticmethod
    def _is_reducing(node: ast.AST, names: Collection[str]) -> bool:
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in names):
            return False
        return len(node.args) == 1 and all(keyword.arg in ("default", "reverse") for keyword in node.keywords)

    def _is_worth_a_loop(self, node: Any) -> bool:
        if not isinstance(node, ast.ListComp | ast.GeneratorExp):
            return False
        first, *others = node.generators
        is_plain = not any(isinstance(each, ast.NamedExpr) for each in ast.walk(node))
        return is_plain and any(reads(each) & self._lucky for each in (node.elt, *first.ifs, *others))

    def _folded(self, name: str, node: Any) -> ast.expr:
        """A call of a new function, whose loop takes in the comprehension's items."""
        body = parsed_at(f"_mk_item = _\n{_FOLDS[name].format(name)}", node)
        body[0].value = node.elt
        if isinstance(node, ast.GeneratorExp):
            body += parsed_at(_STOPS.get(name, ""), node)
        for each in reversed(node.generators):
            for test in reversed(each.ifs):
                body = [ast.copy_location(ast.If(test, body, []), node)]
            body = [ast.copy_location(ast.For(each.target, each.iter, body, []), node)]
        helper = f"{HIDDEN}fold_{node.lineno}_{node.col_offset}"
        text = f"def {helper}(_mk_items):\n _mk_all = ()\n for _ in _mk_items: pass\n return _mk_all\n{helper}(_)"
        function, call = parsed_at(text, node)
        call.value.args, body[0].iter = [body[0].iter], function.body[1].iter
        function.body[1] = body[0]
        self.folds.append(deepcopy(function))
        self._lucky.add(helper)
        return call.value  # type: ignore[no-any-return]

    def _is_a_number_rolled(self, node: ast.AST) -> bool:
        if not (isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and reads(node.func) & self._lucky):
            return False
        has_sides = node.func.attr == "roll" and node.args and isinstance(node.args[0], ast.Constant)
        return node.func.attr in ("randint", "randrange") or bool(has_sides)

    def _ignores_order(self, name: str, assignment: ast.Assign) -> bool:
        """Whether the list is sorted at once, or else is only counted and reduced."""
        for parent in ast.walk(self._function):
            for statements in getattr(parent, "body", None), getattr(parent, "orelse", None):
                if isinstance(statements, list) and assignment in statements[:-1]:
                    following = ast.unparse(statements[statements.index(assignment) + 1])
                    if following in (f"{name}.sort()", f"{name}.sort(reverse=True)"):
                        return True
        blind: list[ast.AST] = []
        for node in own_nodes(self._function.body):
            if isinstance(node, ast.Call) and self._is_reducing(node, set(_BLIND_TO_ORDER) & set(self._standard)):
                items = node.args[0]
                if isinstance(items, ast.ListComp | ast.GeneratorExp) and _is_arithmetic(items):
                    items = items.generators[0].iter
                blind.append(items)
            elif isinstance(node, ast.Attribute) and node.attr == "count":
                blind.append(node.value)
            elif isinstance(node, ast.Compare) and isinstance(node.ops[-1], ast.In | ast.NotIn):
                blind.append(node.comparators[-1])
        uses = [node for node in ast.walk(self._function) if isinstance(node, ast.Name) and node.id == name]
        return all(node in blind or node is assignment.targets[0] for node in uses)


def with_repeats_as_a_loop(function: ast.FunctionDef) -> list[ast.stmt]:
    """The function's body. One that ends by calling itself with the same arguments, to roll again, is a loop."""
    names = parameters(function)
    ways = f"{function.name}({', '.join(names)})", f"{''.join(names[:1])}.{function.name}({', '.join(names[1:])})"
    is_found = False

    def rewritten(statements: list[Any]) -> Iterator[ast.stmt]:
        nonlocal is_found
        for each in statements:
            if isinstance(each, ast.If):
                each.body, each.orelse = [*rewritten(each.body)], [*rewritten(each.orelse)]
            elif isinstance(each, ast.Return) and isinstance(each.value, ast.Call) and ast.unparse(each.value) in ways:
                is_found = True
                yield from parsed_at(f"if {DICE}.is_running({ast.unparse(each.value.func)}): continue", each)
            yield each

    body = [*rewritten(function.body)] if set(names).isdisjoint(bindings(function.body)) else function.body
    if not is_found:
        return body
    (loop,) = parsed_at("while True: return None", function.body[0])
    loop.body[:0] = body
    return [loop]


def _is_arithmetic(node: ast.ListComp | ast.GeneratorExp) -> bool:
    """Whether each item comes from one face alone, with no effect on anything else."""
    has_effects = any(isinstance(each, ast.Call) for each in ast.walk(node)) or bindings([node])
    return len(node.generators) == 1 and not has_effects


FOLD_NAMES = frozenset(_FOLDS)
