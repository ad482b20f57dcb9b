"""Leaves out what is only printed, and the statements that only keep up a variable which is otherwise never read.

Such a variable may be a count, a log, a histogram or a record, and may go into others of its kind.
"""

import ast
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from itertools import chain
from types import CodeType
from typing import Any

from .outside import Outside
from .source import SCOPES, bindings, last_name, own_nodes, parameters, reads, statements, tree_of
from .vocabulary import Vocabulary, added_to

_CONTAINERS = list, dict, set, deque, Counter, defaultdict
_BRANCHES = ast.If, ast.For, ast.While, ast.Match, ast.match_case
_LEFT_WHOLE = (*SCOPES, ast.Try, ast.With)


class Unread(ast.NodeTransformer):
    """Does so in one function. `outer` are the globals that are unread elsewhere; with None, plain assignments stay.

    `names` are the variables that are no longer kept up.
    """

    def __init__(self, vocabulary: Vocabulary, tree: Any, code: CodeType, outer: set[str] | None) -> None:
        self._vocabulary, self._drops_assignments = vocabulary, outer is not None
        self._feeds: dict[ast.AST, tuple[set[str], set[str]]] = {}  # what each such statement writes, and reads
        self._kept: dict[ast.AST, ast.expr] = {}  # what it adds, if that still has to be worked out
        self.changed_in_place, self.needed = set[str](), set[str]()
        for node in tree.body:
            self._go_through(node)
        nodes = list(own_nodes(tree.body))
        fresh = {target for node in nodes for target in _given_their_own(node)}
        self.may_be_shared = bindings(n for n in nodes if isinstance(n, ast.Name | ast.pattern) and n not in fresh)
        self.needed |= self.changed_in_place & {*self.may_be_shared, *parameters(tree)}
        written = set[str]().union(*(names for names, _ in self._feeds.values()))
        self.needed |= written.difference(code.co_varnames, (outer or set()) - {*code.co_freevars, *code.co_cellvars})
        while more := self._feeding(self.needed) - self.needed:
            self.needed |= more
        self.names = written - self.needed

    def _feeding(self, variables: set[str]) -> set[str]:
        return set[str]().union(*(read for written, read in self._feeds.values() if written & variables))

    def _go_through(self, node: Any) -> bool:
        """Note what a statement needs, and say whether it does nothing but print and keep up variables."""
        if self._vocabulary.only_prints(node):
            return True
        if isinstance(node, _BRANCHES):
            parts = list(ast.iter_child_nodes(node))
            are_idle = [self._go_through(each) for each in parts if isinstance(each, ast.stmt | ast.match_case)]
            if isinstance(node, ast.If) and all(are_idle) and self._vocabulary.is_idle(node.test):
                inside = (self._feeds[each][0] for each in parts if each in self._feeds)
                self._feeds[node] = set[str]().union(*inside), reads(node.test)
            else:
                self.needed.update(*(reads(each) for each in parts if isinstance(each, ast.expr | ast.pattern)))
        elif name := self._kept_up_by(node):
            self._feeds[node] = {name}, reads(node)
        else:
            self.needed |= reads(node) | (bindings([node]) if isinstance(node, _LEFT_WHOLE) else set())
        return node in self._feeds and node not in self._kept

    def _kept_up_by(self, node: ast.stmt) -> str | None:
        is_idle = self._vocabulary.is_idle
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
                pass
            case _:
                return None
        if self._vocabulary.may_use_up_an_iterator(node, value):
            return None
        if not is_idle(value):
            self._kept[node] = value
            self.needed |= reads(value)
        self.changed_in_place.add(name)
        return name

    def visit(self, node: Any) -> Any:
        if isinstance(node, (*_LEFT_WHOLE, ast.expr)):
            return node
        if self._vocabulary.only_prints(node) or (node in self._feeds and self._feeds[node][0] <= self.names):
            return statements("X" if node in self._kept else "pass", node, X=self._kept.get(node))
        return self.generic_visit(node)


def _given_their_own(node: ast.AST) -> Iterator[ast.expr]:
    """The variables to which a statement gives a constant or a new container, or to which it only adds."""
    match node:
        case ast.AugAssign(target):
            yield target
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            yield from (target for target, value in zip(targets, values, strict=False) if _is_new(value))
        case ast.Assign(targets, value) if isinstance(value, ast.Constant) or (len(targets) == 1 and _is_new(value)):
            yield from targets


def _is_new(value: ast.expr) -> bool:
    match value:
        case ast.BinOp(ast.List(), ast.Mult()):
            return True
        case ast.Call(function):
            return last_name(function) in {each.__name__ for each in _CONTAINERS}
    return isinstance(value, ast.Constant | ast.List | ast.Dict | ast.Set | ast.ListComp | ast.DictComp)


def unread_globals(vocabulary: Vocabulary, outside: Outside) -> set[str]:
    """Those of a simulator. Each is a number, a text or a plain container that nothing else holds."""
    named = [pair for home in outside.homes.values() for pair in home.items() if pair[0] in outside.names]
    holders = Counter(map(id, chain((value for _, value in named), *outside.held.values())))
    meanings = Counter(name for name, _ in named)
    found = {
        name
        for name, value in named
        if meanings[name] == 1
        and (type(value) in (int, float, str, tuple) or (type(value) in _CONTAINERS and holders[id(value)] == 1))
    } - vocabulary.not_only_variables()
    functions = [(tree, each.__code__) for each in outside.functions if (tree := tree_of(each))]
    while found:
        needed, changed, shared = set[str](), set[str](), set[str]()
        for tree, code in functions:
            unread = Unread(vocabulary, tree, code, found)
            needed |= unread.needed.difference(code.co_varnames)
            changed |= unread.changed_in_place
            shared |= unread.may_be_shared
        if found.isdisjoint(needed := needed | changed & shared):
            break
        found -= needed
    return found
