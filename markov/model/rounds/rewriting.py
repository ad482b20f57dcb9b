"""Rewrites a function so that its lists of rolls are bags."""

import ast
import builtins
import collections
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

from ..faults import place
from . import bags, decks
from .changes import gives_fresh_values
from .plan import Plan, Site
from .source import SCOPES, bindings, codes_in, copied, expression, last_name, own_nodes, parameters, reads, statements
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


def makes_bags(plan: Plan) -> bool:
    """Whether any of the game's code has a site."""
    vocabulary = plan.vocabulary
    nodes = (node for tree in filter(vocabulary.has_luck, vocabulary.trees) for node in ast.walk(tree))
    if vocabulary.asks_for_a_type:  # a stand-in cannot hide its own
        return False
    if plan.has_counters or plan.values.has_lost_an_order:
        return plan.has_bags
    gaining: list[Any] = list(filter(_gains_a_key, vocabulary.nodes))
    if any(isinstance(each.value, ast.Attribute) for each in gaining) or (
        gaining and any(map(_is_a_new_table, vocabulary.every_node))
    ):
        return plan.has_bags
    return plan.has_bags and any(
        is_empty(node)
        or _is_a_hand(node, vocabulary)
        or last_name(node) in ("choices", "sample", "shuffle", "append")
        or (isinstance(node, ast.ListComp | ast.GeneratorExp) and vocabulary.lucky_calls(node))
        for node in nodes
    )


def is_empty(node: ast.AST) -> bool:
    return isinstance(node, ast.List) and isinstance(node.ctx, ast.Load) and not node.elts


def _is_a_new_table(node: ast.AST) -> bool:
    match node:
        case ast.Call(function, arguments, []):
            return (last_name(function), len(arguments)) in (("dict", 0), ("Counter", 0), ("defaultdict", 1))
    return isinstance(node, ast.Dict) and not node.keys


def _gains_a_key(node: ast.AST) -> bool:
    """Whether it is a target such as `found[part]`."""
    match node:
        case ast.Subscript(_, key, ast.Store()):
            return not isinstance(key, ast.Constant | ast.Slice)
    return False


def _is_a_hand(node: ast.AST, vocabulary: Vocabulary) -> bool:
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

    def visit_FunctionDef(self, node: ast.AST) -> ast.AST:
        return node

    visit_ClassDef = visit_FunctionDef  # noqa: N815

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> ast.AST:
        self.generic_visit(node)
        node.body[:0] = statements("CAUGHT(PLAN)", node, CAUGHT=bags.caught, PLAN=self._scope.plan)
        return node

    def visit_Assign(self, node: Any) -> Any:
        tables = list(self._making_tables(node))
        self.generic_visit(node)
        values = node.value.elts if isinstance(node.value, ast.Tuple) else (whole := [node.value])
        for index, value in enumerate(values):
            if self._is_lucky and is_empty(value) and (site := self._scope.site(value)):
                values[index] = expression("BAG(SITE)", value, BAG=bags.Bag, SITE=site)
            elif _is_a_new_table(value) and self._is_pythons(value) and (site := self._scope.site(value, "table")):
                values[index] = expression("F(SITE, X)", value, F=bags.as_a_table, SITE=site, X=value)
        node.value = node.value if isinstance(node.value, ast.Tuple) else whole[0]
        return [*tables, node]

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        return self.visit_Assign(node) if node.value else node

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        return [*self._making_tables(node), self.generic_visit(node)]

    def _is_pythons(self, table: ast.expr) -> bool:
        """Whether it is made by no function of the game's, which might keep it."""
        return not isinstance(table, ast.Call) or any(self._scope.meaning(table.func) is kind for kind in bags.TABLES)

    def _making_tables(self, statement: Any) -> Iterator[ast.stmt]:
        """A field's dictionary may have been made where nothing is rewritten, as by a constructor."""
        first: Any = next(ast.iter_child_nodes(statement))  # a later target may depend on it
        if _gains_a_key(first):
            held = first.value
            is_plain = isinstance(held, ast.Attribute) and _is_a_path(held) and self._purity.is_idle(held)
            if (
                is_plain
                and self._purity.is_inert(statement.value)
                and (site := self._scope.plan.site(("table", held.attr)))
            ):
                yield from statements(
                    f"F(SITE, X, {held.attr!r})", held, F=bags.make_a_table, SITE=site, X=copied(held.value)
                )

    def visit_List(self, node: ast.List) -> Any:
        site = self._is_lucky and _is_a_hand(node, self._vocabulary) and self._scope.site(node)
        self.generic_visit(node)
        return expression("BAG(SITE, X)", node, BAG=bags.Bag, SITE=site, X=node) if site else node

    def visit_ListComp(self, node: Any, is_folded: bool = False) -> Any:
        first = node.generators[0]
        rest = [node.elt, first.target, *first.ifs, *node.generators[1:]]
        commutes, has_luck = all(map(self._purity.is_inert, rest)), any(map(self._vocabulary.lucky_calls, rest))
        is_a_range = isinstance(first.iter, ast.Call) and self._scope.meaning(first.iter.func) is range
        self.generic_visit(node)
        node.commutes = commutes and not (has_luck and any(map(self._purity.catching.may_be_caught, rest)))
        if has_luck or is_a_range or not commutes or not (is_folded or isinstance(node, ast.ListComp)):
            return node
        items, first.iter = first.iter, expression("_items_", node)
        return expression("MAPPED(X, lambda _items_: Y)", node, MAPPED=bags.mapped, X=items, Y=node)

    visit_GeneratorExp = visit_ListComp  # noqa: N815

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        listed = ast.copy_location(ast.ListComp(node.elt, node.generators), node)
        return expression("FOLDED(SET, X)", node, FOLDED=self._folding(node, set), SET=set, X=self.visit(listed))

    def _folding(self, node: ast.AST, fold: Any) -> Callable[..., Any]:
        return bags.folded_in_any_order if fold is set and node in self._measured else bags.folded

    def visit_Call(self, node: ast.Call) -> Any:
        vocabulary, fold = self._vocabulary, self._scope.fold(node)
        if fold and all(map(self._purity.is_idle, node.keywords)):
            is_lazy, node.keywords = (
                isinstance(items := node.args[0], ast.GeneratorExp),
                list(map(self.visit, node.keywords)),
            )
            node.args = [self.visit_ListComp(items, is_folded=True) if is_lazy else self.visit(items)]
            if is_lazy and node.args[0] is items:
                return node
            return called_through(self._folding(node, fold), node)
        is_a_request, is_a_helper = vocabulary.is_a_request(node), vocabulary.is_a_helper(node)
        if self._scope.meaning(node.func) is len and len(node.args) == 1:
            self._measured.add(node.args[0])
        self.generic_visit(node)
        if is_a_request and last_name(node.func) in ("choices", "sample") and (site := self._scope.site(node)):
            return called_through(expression("R._picked", node, R=bags.Requests(site)), node)
        if (
            self._scope.meaning(node.func) is dict
            and len(node.args) == 1
            and _is_a_path(node.args[0])
            and not node.keywords
        ):
            return called_through(bags.dict_of, node)
        if vocabulary.is_defined(node) and not is_a_helper:
            return called_through(self._twin, node)
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        """A list that is shuffled or sorted in place is replaced by another."""
        match call := node.value:
            case ast.Call(method, [cards], []) if (
                last_name(method) == "shuffle"
                and _is_a_path(cards)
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
        sums = self._sums(node)
        is_a_range = isinstance(node.iter, ast.Call) and self._scope.meaning(node.iter.func) is range
        self.generic_visit(node)
        if not sums or is_a_range or not (site := self._scope.site(node)):
            return node
        node.iter = expression("EACH(X)", node, EACH=bags.passes, X=node.iter)
        for item in list[Any](filter(_gains_a_key, ast.walk(node))):
            item.slice = expression("F(SITE, X)", item, F=bags.plain_key, SITE=site, X=item.slice)
        checks = (f"COMMUTED(SITE, {name}, {how!r}, {self._has_one_name(name, node)})" for name, how in sorted(sums))
        return [node, *statements("\n".join(checks), node, COMMUTED=bags.commuted, SITE=site)]

    def _has_one_name(self, name: str, here: ast.stmt) -> bool:
        """Whether a variable has just been given a value of its own, which nothing has been shown since."""
        if name not in _unshared(self._scope.function.__code__):
            return False
        siblings = next(
            body for node in ast.walk(self._tree) for _, body in ast.iter_fields(node) if _holds(body, here)
        )
        for node in reversed(siblings[: siblings.index(here)]):
            if name in bindings([node]) or _is_handed_on(name, node):
                return name in bindings([node]) and node in self._fresh
        return False

    def _sums(self, loop: ast.For) -> set[tuple[str, str]]:
        """What a loop adds to, and how, if it does nothing else and does not read that. Its passes then commute."""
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
        sums, later = {name for name, _ in found}, _read_outside_their_loops(self._tree, loop)
        is_apart = sums.isdisjoint(known.union(reads(loop.iter), *map(reads, values))) and not known & later
        code = self._scope.function.__code__
        is_apart = is_apart and known <= {*code.co_varnames, *code.co_cellvars} and sums <= _unshared(code)
        may_end_early = any(map(self._purity.catching.may_be_caught, loop.body))
        is_inert = all(map(self._purity.is_inert, values))
        return found if is_apart and is_inert and not (loop.orelse or may_end_early) else set()


def _addition(node: ast.AST) -> tuple[Any, ...] | None:
    """If a statement only adds to a variable: its name, how it does so, and the expressions that it works out."""
    match node:
        case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), amount):
            return name, bags.TO_THE_WHOLE, amount
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [item], [])):
            return name, bags.TO_THE_WHOLE, item
        case ast.AugAssign(ast.Subscript(ast.Name(name), key), ast.Add() | ast.Sub(), amount):
            if not isinstance(key, ast.Slice):
                return name, bags.TO_AN_ITEM, key, amount
        case ast.Assign([ast.Subscript(ast.Name(name), key)], ast.BinOp(before, ast.Add(), amount)):
            if ast.unparse(before) == f"{name}.get({ast.unparse(key)}, 0)" and isinstance(key, ast.Name):
                return name, bags.TO_ANY_KEY, key, amount
    return None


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


def _is_a_path(node: ast.AST) -> bool:
    """Whether it is such as `players[turn].deck`, which can be read twice and assigned to."""
    match node:
        case ast.Attribute(owner) | ast.Subscript(owner, ast.Name() | ast.Constant() | ast.Attribute(ast.Name())):
            return _is_a_path(owner)
    return isinstance(node, ast.Name)


def _holds(body: Any, node: ast.stmt) -> bool:
    return isinstance(body, list) and node in body


def _unshared(code: CodeType) -> set[str]:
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
