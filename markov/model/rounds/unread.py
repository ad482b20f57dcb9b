"""Leaves out what is only printed, and the statements that only keep up a variable which is otherwise never read.

Such a variable may be a count, a log, a histogram or a record, and may go into others of its kind. What is changed in
place must plainly be its own, since anything else might be read under another name.
"""

import ast
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

from .changes import added_to
from .outside import Outside
from .plan import Plan
from .purity import Purity
from .rewriting import Scope
from .source import (
    SCOPES,
    bindings,
    declared_global,
    expression,
    locals_of,
    own_nodes,
    parameters,
    reads,
    statements,
    tree_of,
)

_CONTAINERS, _SCALARS = (list, dict, set, deque, Counter, defaultdict), (int, float, str)
_BRANCHES = ast.If, ast.For, ast.While, ast.Match, ast.match_case, ast.Try, ast.ExceptHandler
_LEFT_WHOLE = (*SCOPES, ast.With, ast.TryStar)
_BINDERS = ast.Name, ast.pattern, ast.alias, ast.ExceptHandler
_ITEMS = "[]"  # after a variable's name, it stands for the items of that


class Unread(ast.NodeTransformer):
    """Does so in one function. `outer` are the globals that are unread elsewhere; with None, plain assignments stay.

    `names` are the variables that are no longer kept up.
    """

    def __init__(self, scope: Scope, tree: ast.FunctionDef, outer: set[str] | None) -> None:
        self._scope, self._purity, self._drops_assignments = scope, scope.purity, outer is not None
        self._feeds: dict[ast.AST, tuple[set[str], set[str]]] = {}  # what each such statement writes, and reads
        self._kept: dict[ast.AST, ast.expr] = {}  # what it adds, if that still has to be worked out
        nodes, code = list(own_nodes(tree.body)), scope.function.__code__
        fresh = {target for node in nodes for target in self._given_their_own(node)}
        self.may_be_shared = bindings(n for n in nodes if isinstance(n, _BINDERS) and n not in fresh)
        self.changed_in_place, self.needed = set[str](), set[str]()
        for node in tree.body:
            self._go_through(node)
        self.needed |= _variables(self.changed_in_place & {*self.may_be_shared, *parameters(tree)})
        self.own = locals_of(tree)
        may_go = (self.own | (outer or set())) - {*code.co_freevars, *code.co_cellvars}
        written = set[str]().union(*(names for names, _ in self._feeds.values()))
        self.needed |= written - may_go
        while more := self._feeding(self.needed) - self.needed:
            self.needed |= more
        self.names = written - self.needed

    def _feeding(self, variables: set[str]) -> set[str]:
        return set[str]().union(*(read for written, read in self._feeds.values() if written & variables))

    def _go_through(self, node: Any) -> bool:
        """Note what a statement needs, and say whether it does nothing but print and keep up variables."""
        if self._purity.only_prints(node):
            return True
        if isinstance(node, _BRANCHES):
            parts = list(ast.iter_child_nodes(node))
            are_idle = [self._go_through(each) for each in parts if isinstance(each, (ast.stmt, *_BRANCHES))]
            if isinstance(node, ast.If) and all(are_idle) and self._purity.is_idle(node.test):
                inside = (self._feeds[each][0] for each in parts if each in self._feeds)
                self._feeds[node] = set[str]().union(*inside), reads(node.test)
            else:
                self.needed.update(*(reads(each) for each in parts if isinstance(each, ast.expr | ast.pattern)))
        elif name := self._kept_up_by(node):
            self._feeds[node] = {name}, reads(node)
        else:
            self.needed |= reads(node)
            if isinstance(node, _LEFT_WHOLE):
                self.needed |= bindings([node]) | declared_global(ast.walk(node))
        return node in self._feeds and node not in self._kept

    def _kept_up_by(self, node: ast.stmt) -> str | None:
        purity, is_idle = self._purity, self._purity.is_idle
        match node:
            case ast.Assign([ast.Name(name)], value) if self._drops_assignments and is_idle(value):
                return name
            case ast.AugAssign(ast.Name(name), _, value):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)), [value])) if added_to(node):
                pass
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value) if is_idle(key):
                pass
            case ast.AugAssign(ast.Subscript(ast.Name(name), key), _, ast.Constant(int()) as value) if is_idle(key):
                self.changed_in_place.add(name + _ITEMS)
            case _:
                return None
        if purity.catching.is_tried(node) or purity.adding_may_act(node, value):
            return None
        if not is_idle(value):
            self._kept[node] = value
            self.needed |= reads(value)
        self.changed_in_place.add(name)
        self.may_be_shared.update([] if isinstance(value, ast.Constant) else [name + _ITEMS])
        return name

    def _given_their_own(self, node: ast.AST) -> Iterator[ast.expr]:
        """The variables to which a statement gives a constant or a new container of constants, or only adds."""
        match node:
            case ast.AugAssign(target):
                yield target
            case ast.Assign(targets, ast.Constant()):
                yield from targets
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if ast.Starred not in map(type, targets + values):
                yield from (target for target, value in zip(targets, values, strict=False) if self._is_new(value))
            case ast.Assign([target], value) if self._is_new(value):
                yield target

    def _is_new(self, value: ast.expr) -> bool:
        match value:
            case ast.Call(function, factories, []):
                meanings = map(self._scope.meaning, [function, *factories])
                return all(any(each is kind for kind in _CONTAINERS + _SCALARS) for each in meanings)
            case ast.List(items) | ast.Dict(_, items) | ast.BinOp(ast.List(items), ast.Mult()):
                return all(isinstance(item, ast.Constant) for item in items)
            case ast.ListComp(item) | ast.DictComp(_, item):
                return isinstance(item, ast.Constant)
        return isinstance(value, ast.Constant)

    def visit(self, node: Any) -> Any:
        if isinstance(node, (*_LEFT_WHOLE, ast.expr)):
            return node
        if self._purity.only_prints(node) or (node in self._feeds and self._feeds[node][0] <= self.names):
            return statements("X" if node in self._kept else "pass", node, X=self._kept.get(node))
        return self.generic_visit(node)


def trim_prints(tree: ast.FunctionDef, purity: Purity) -> None:
    """Leave only what acts in a print such as `print(f"{turn}: {hero.attack()}")`."""

    def is_needed(part: ast.expr) -> bool:
        return not purity.is_idle(ast.Call(ast.Name("print", ast.Load()), [part], []))

    for call in [node for node in own_nodes(tree.body) if purity.is_a_print(node) and not purity.is_idle(node)]:
        call.func, call.args = expression("F", call, F=_unprinted), list(filter(is_needed, call.args))
        for text in (each for each in call.args if isinstance(each, ast.JoinedStr)):
            text.values = list(filter(is_needed, text.values))


def _unprinted(*parts: object, **_: object) -> None:
    for part in parts:
        str(part)  # which may be what acts


def _variables(names: set[str]) -> set[str]:
    return {name.removesuffix(_ITEMS) for name in names}


def unread_globals(plan: Plan, outside: Outside) -> set[str]:
    """Those of a simulator."""
    named = [pair for home in outside.homes.values() for pair in home.items() if pair[0] in outside.names]
    namespaces = (watch.containers for watch in outside.watches if watch.names is not None)
    holders = Counter(map(id, chain((value for _, value in named), *outside.held.values(), *namespaces)))
    meanings = Counter(name for name, _ in named)
    found = {name for name, value in named if meanings[name] == 1 and _is_its_own(value, holders[id(value)])}
    if not found:
        return found
    found -= plan.vocabulary.not_only_variables()
    functions = [(Scope(plan, each, tree), tree) for each in outside.functions if (tree := tree_of(each))]
    while found:
        needed, changed, shared = set[str](), set[str](), set[str]()
        for unread in (Unread(scope, tree, found) for scope, tree in functions):
            needed |= unread.needed - unread.own
            changed |= unread.changed_in_place
            shared |= unread.may_be_shared
        if found.isdisjoint(needed := needed | _variables(changed & shared)):
            break
        found -= needed
    return found


def _is_its_own(value: Any, holders: int) -> bool:
    """Whether it is a number or a text, or a plain container of such that nothing else holds."""
    if type(value) not in _CONTAINERS:
        return type(value) in _SCALARS
    is_plain = getattr(value, "default_factory", None) in (None, *_SCALARS, *_CONTAINERS)
    items = value.values() if isinstance(value, dict) else value
    return holders == 1 and is_plain and all(type(item) in _SCALARS for item in items)
