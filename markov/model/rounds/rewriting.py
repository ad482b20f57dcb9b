"""Rewrites a function so that its lists of rolls are bags."""

import ast
import builtins
import collections
import itertools
from collections import Counter
from collections.abc import Callable
from types import FunctionType
from typing import Any

from ..faults import place
from . import bags, decks
from .changes import gives_fresh_values
from .commuting import commuted, plain_key, sums_of, unshared
from .plan import Plan, Site
from .pooling import Requests
from .source import bindings, copied, expression, last_name, parameters, statements
from .vocabulary import Vocabulary

FOLDS: tuple[Any, ...] = sum, min, max, sorted, set, frozenset, any, all, list, Counter


class Scope:
    """What the names in one function stand for."""

    def __init__(self, plan: Plan, function: FunctionType, tree: ast.FunctionDef) -> None:
        self.plan, self.function = plan, function
        self.vocabulary, self.purity = plan.vocabulary, plan.vocabulary.purity
        nested = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef | ast.Lambda)]
        self.own = {*function.__code__.co_freevars}.union(*map(parameters, nested))
        self.own |= {
            node.id
            for node in ast.walk(tree)
            if isinstance(getattr(node, "ctx", 0), ast.Store) and isinstance(node, ast.Name)
        }
        self.own |= bindings(tree.body)
        self.left_out = set[str]()  # the unread variables that are no longer kept up

    def meaning(self, node: ast.AST) -> Any:
        """The global or built-in object that an expression names, if it does."""
        if isinstance(node, ast.Attribute):
            module = self.meaning(node.value)
            return getattr(module, node.attr, None) if module is collections or module is itertools else None
        if not isinstance(node, ast.Name) or node.id in self.own:
            return None
        return self.function.__globals__.get(node.id, vars(builtins).get(node.id))

    def fold(self, call: ast.AST) -> Any:
        """The function, if this is a call of `sum` or the like on one collection."""
        if not isinstance(call, ast.Call) or len(call.args) != 1 or isinstance(call.args[0], ast.Starred):
            return None
        meaning = self.meaning(call.func)
        return meaning if any(meaning is fold for fold in FOLDS) else None

    def is_a_range(self, node: ast.AST) -> bool:
        return isinstance(node, ast.Call) and self.meaning(node.func) is range

    def start_of_a_count(self, call: ast.AST) -> ast.expr | None:
        """Its first number, if this is a call of `itertools.count` that goes up by one from a whole constant."""
        if not (isinstance(call, ast.Call) and self.meaning(call.func) is itertools.count):
            return None
        start, *more = [*call.args, *(each.value for each in call.keywords)] or [ast.Constant(0)]
        is_plain = not more and all(each.arg == "start" for each in call.keywords)
        return start if is_plain and isinstance(start, ast.Constant) and type(start.value) is int else None

    def site(self, node: Any, kind: str = "") -> Site | None:
        file = self.function.__code__.co_filename
        key = file, kind or type(node).__name__, node.lineno, node.col_offset, node.end_lineno, node.end_col_offset
        return self.plan.site(key, "" if kind else place(file, node.lineno))


def is_empty(node: ast.AST) -> bool:
    return isinstance(node, ast.List) and isinstance(node.ctx, ast.Load) and not node.elts


def _is_written_out(node: ast.AST) -> bool:
    """Whether it is a list of constants, such as `["red"] * reds + ["blue"]`."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _is_written_out(left) and _is_written_out(right)
        case ast.BinOp(left, ast.Mult()):
            return _is_written_out(left)
    return isinstance(node, ast.List) and all(isinstance(item, ast.Constant) for item in node.elts)


def _as_a_bag(site: Site, items: Any) -> Any:
    """A list times an array, say, is no list."""
    return bags.Bag(site, items) if type(items) is list else items


def is_a_hand(node: ast.AST, vocabulary: Vocabulary) -> bool:
    """Whether it is a list of nothing but rolls, such as `[deck.pop(), deck.pop()]`."""
    items = node.elts if isinstance(node, ast.List) and isinstance(node.ctx, ast.Load) else []
    return bool(items) and all(map(vocabulary.lucky_calls, items))


class WithBags(ast.NodeTransformer):
    """`twin` calls one of the game's functions as it is when rewritten so.

    A comprehension that rolls is left for the lowering, and is marked with whether its passes `commute`.
    """

    def __init__(self, scope: Scope, tree: ast.FunctionDef, twin: Callable[..., Any]) -> None:
        self._scope, self._vocabulary, self._purity, self._twin = scope, scope.vocabulary, scope.purity, twin
        self._is_lucky, self._locals = scope.vocabulary.has_luck(tree), scope.function.__code__.co_varnames
        self._tree, self._fresh = tree, set(filter(gives_fresh_values, ast.walk(tree)))
        self._measured: set[ast.AST] = set()  # the expressions of which only the length is used
        self._indexed = {node.value for node in ast.walk(tree) if isinstance(node, ast.Subscript)}

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_ClassDef = visit_FunctionDef  # noqa: N815

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = statements("CAUGHT(PLAN)", node, CAUGHT=bags.caught, PLAN=self._scope.plan)
        return node

    def visit_Assign(self, node: Any) -> Any:
        self.generic_visit(node)
        values = node.value.elts if isinstance(node.value, ast.Tuple) else (whole := [node.value])
        is_added_to = not self._vocabulary.appended.isdisjoint(bindings([node]))
        for index, value in enumerate(values):
            may_be_a_bag = is_empty(value) or (is_added_to and _is_written_out(value))
            if self._is_lucky and may_be_a_bag and (site := self._scope.site(value)):
                values[index] = expression("F(SITE, X)", value, F=_as_a_bag, SITE=site, X=value)
        node.value = node.value if isinstance(node.value, ast.Tuple) else whole[0]
        return node

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit_Assign(node) if node.value else node

    def visit_List(self, node: ast.List) -> Any:
        site = self._is_lucky and is_a_hand(node, self._vocabulary) and self._scope.site(node)
        self.generic_visit(node)
        return expression("BAG(SITE, X)", node, BAG=bags.Bag, SITE=site, X=node) if site else node

    def visit_ListComp(self, node: Any, is_folded: bool = False) -> Any:
        first = node.generators[0]
        rest = [node.elt, first.target, *first.ifs, *node.generators[1:]]
        commutes, has_luck = all(map(self._purity.is_inert, rest)), any(map(self._vocabulary.lucky_calls, rest))
        is_a_range = self._scope.is_a_range(first.iter)
        self.generic_visit(node)
        node.commutes = commutes and not (has_luck and any(map(self._purity.catching.may_be_caught, rest)))
        if has_luck or is_a_range or not commutes or not (is_folded or isinstance(node, ast.ListComp)):
            return node
        return over_a_bag(node)

    visit_GeneratorExp = visit_ListComp  # noqa: N815

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        listed = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return expression("FOLDED(SET, X)", node, FOLDED=self._folding(node, set), SET=set, X=self.visit(listed))

    def _folding(self, node: ast.AST, fold: Any) -> Callable[..., Any]:
        return bags.folded_in_any_order if fold is set and node in self._measured else bags.folded

    def visit_Call(self, node: ast.Call) -> Any:
        vocabulary, fold = self._vocabulary, self._scope.fold(node)
        if fold and all(map(self._purity.is_idle, node.keywords)):
            node.keywords = list(map(self.visit, node.keywords))
            is_lazy = isinstance(items := node.args[0], ast.GeneratorExp)
            node.args = [self.visit_ListComp(items, is_folded=True) if is_lazy else self.visit(items)]
            if is_lazy and node.args[0] is items:
                return node
            return called_through(self._folding(node, fold), node)
        is_a_request, is_a_helper = vocabulary.is_a_request(node), vocabulary.is_a_helper(node)
        if self._scope.meaning(node.func) is len and len(node.args) == 1:
            self._measured.add(node.args[0])
        self.generic_visit(node)
        is_a_list = is_a_request and last_name(node.func) in ("choices", "sample") and node not in self._indexed
        if is_a_list and (site := self._scope.site(node)):
            return called_through(expression("R._picked", node, R=Requests(site)), node)
        if vocabulary.is_defined(node) and not is_a_helper:
            return called_through(self._twin, node)
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        """A list that is shuffled or sorted in place is replaced by another."""
        match call := node.value:
            case ast.Call(method, [cards], []) if (
                last_name(method) == "shuffle"
                and is_a_path(cards)
                and ast.unparse(cards) not in self._scope.function.__code__.co_freevars
                and self._vocabulary.is_a_request(call)
                and (site := self._scope.site(call))
            ):
                return self._rebinding(cards, self._shuffling(site, method, cards, node))
            case ast.Call(ast.Attribute(ast.Name(name) as items, "sort"), []) if (
                name in self._locals and not self._vocabulary.asks_which_object
            ):
                call.func, call.args = expression("F", node, F=bags.in_order), [items]
                return self._rebinding(items, call)
        return self.generic_visit(node)

    def _shuffling(self, site: Site, method: ast.expr, cards: Any, here: ast.stmt) -> Any:
        match cards:
            case ast.Attribute(owner, field):
                key, how = ast.Constant(field), decks.FIELD
            case ast.Subscript(owner, index):
                key, how = copied(index), decks.ITEM
            case owner:
                key, how = ast.Constant(None), decks.OWN if self._has_one_name(cards.id, here) else decks.SHARED
        return expression(f"R._shuffled(F, X, K, {how})", here, R=decks.Shuffler(site), F=method, X=owner, K=key)

    def _rebinding(self, name: Any, value: ast.expr) -> Any:
        code = self._scope.function.__code__
        target = copied(name)
        if isinstance(name, ast.Name) and name.id not in code.co_varnames + code.co_cellvars:
            target = expression("F.__globals__[KEY]", name, F=self._scope.function, KEY=ast.Constant(name.id))
        target.ctx = ast.Store()
        return ast.copy_location(ast.Assign([target], value), value)

    def visit_For(self, node: ast.For) -> Any:
        sums = sums_of(node, self._tree, self._scope.function.__code__, self._purity)
        is_a_range = self._scope.is_a_range(node.iter)
        self.generic_visit(node)
        if not sums or is_a_range or not (site := self._scope.site(node, "loop")):
            return node
        node.iter = expression("EACH(X)", node, EACH=bags.passes, X=node.iter)
        items = [each for each in ast.walk(node) if isinstance(each, ast.Subscript) and type(each.ctx) is ast.Store]
        for item in items:
            item.slice = expression("F(SITE, X)", item, F=plain_key, SITE=site, X=item.slice)
        checks = (f"COMMUTED(SITE, {name}, {how!r}, {self._has_one_name(name, node)})" for name, how in sorted(sums))
        return [node, *statements("\n".join(checks), node, COMMUTED=commuted, SITE=site)]

    def _has_one_name(self, name: str, here: ast.stmt) -> bool:
        """Whether a variable has just been given a value of its own, which nothing has been shown since."""
        if name not in unshared(self._scope.function.__code__):
            return False
        siblings = next(
            body for node in ast.walk(self._tree) for _, body in ast.iter_fields(node) if _holds(body, here)
        )
        for node in reversed(siblings[: siblings.index(here)]):
            if name in bindings([node]) or _is_handed_on(name, node):
                return name in bindings([node]) and node in self._fresh
        return False


def over_a_bag(comprehension: Any) -> Any:
    """Make `[y for x in items]` into `mapped(items, lambda some: [y for x in some])`."""
    first = comprehension.generators[0]
    items, first.iter = first.iter, expression("_items_", comprehension)
    return expression("F(X, lambda _items_: Y)", comprehension, F=bags.mapped, X=items, Y=comprehension)


def called_through(through: Any, call: Any) -> ast.Call:
    """Make `f(x)` into `through(f, x)`."""
    call.func, call.args = expression("F", call, F=through), [call.func, *call.args]
    call.goes_through = True
    found: ast.Call = call
    return found


def _is_handed_on(name: str, statement: ast.stmt) -> bool:
    """Whether a list is read otherwise than to add to it or to remove from it."""
    nodes = list[Any](ast.walk(statement))
    methods = (node.func for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute))
    changed = {each.value for each in methods if each.attr in ("append", "extend", "remove")}
    return any(isinstance(node, ast.Name) and node.id == name and node not in changed for node in nodes)


def is_a_path(node: ast.AST) -> bool:
    """Whether it is such as `players[turn].deck`, which can be read twice and assigned to."""
    match node:
        case ast.Attribute(owner) | ast.Subscript(owner, ast.Name() | ast.Constant() | ast.Attribute(ast.Name())):
            return is_a_path(owner)
    return isinstance(node, ast.Name)


def _holds(body: Any, node: ast.stmt) -> bool:
    return isinstance(body, list) and node in body
