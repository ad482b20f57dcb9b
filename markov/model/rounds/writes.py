"""Tells from a game's code which of the objects outside its state it may write to.

One run may undo what the last has changed, so those are looked at after every run. Whatever is in doubt is among them.
"""

import ast
import re
from collections.abc import Callable, Collection, Iterable
from math import inf
from typing import Any

from .source import last_name, parents_of

# Each can reach what it does not name: a global, a field that it reads, or anything.
ANY_GLOBAL = frozenset({"globals", "eval", "exec", "modules", "__globals__", "f_globals"})
_ANY_FIELD = frozenset({"vars", "__dict__", "attrgetter", "methodcaller", "__getattribute__"})
BY_ANY_NAME = ANY_GLOBAL | _ANY_FIELD | {"setattr", "delattr", "__setattr__", "slice"}


def reads_any_field(nodes: Iterable[Any], unread: Collection[str]) -> bool:
    """`unread` are the names in the functions that have no source."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name("getattr" | "hasattr"), [_, name, *_]) if not isinstance(name, ast.Constant):
                return True
            case ast.MatchClass(_, [_, *_]):
                return True
        if last_name(node) in _ANY_FIELD:
            return True
    return "getattr" in unread or not _ANY_FIELD.isdisjoint(unread)


def spelt_names(node: ast.AST) -> list[str]:
    """The variables and fields that a node names otherwise than as an expression."""
    match node:
        case ast.Constant(str(name)) | ast.alias(name):
            return [name]
    return list(getattr(node, "kwd_attrs", ()))


def _unmangled(name: str) -> str:
    """Python keeps a private `__x` as `_Class__x`."""
    return re.sub(r"^_.*__(?=[^_])", "__", str(name))


class Writes:
    """`nodes` are those of the `trees`. `only_reads` tells whether a call hands on only the items of its arguments."""

    def __init__(
        self, trees: list[Any], nodes: list[Any], unread: set[str], only_reads: Callable[[ast.Call], bool]
    ) -> None:
        self._parents = parents_of(nodes)
        self._only_reads, self._assigned = only_reads, set(map(_unmangled, unread))
        self._is_anything = reads_any_field(nodes, unread) or bool(BY_ANY_NAME & {*unread, *map(last_name, nodes)})
        self._depths = dict.fromkeys(self._assigned, 0.0)
        # A constructor that is run again may set any field. With no `del`, a name that is new stays to be seen later.
        later = (node for tree in trees if tree.name != "__init__" for node in ast.walk(tree))
        self._takes_away = "__init__" in map(last_name, later)
        for node in nodes:
            self._depths |= dict.fromkeys(map(_unmangled, spelt_names(node)), 0)
            if isinstance(node, ast.Global | ast.Nonlocal):
                self._assigned.update(map(_unmangled, node.names))
            if name := last_name(node):
                self._note(_unmangled(name), node)

    def _note(self, name: str, node: Any) -> None:
        if isinstance(node.ctx, ast.Load) or isinstance(self._parents.get(node), ast.AugAssign):
            self._depths[name] = min(self._depths.get(name, inf), self._depth_of(node))
        if isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load):
            self._assigned.add(name)
        self._takes_away |= isinstance(node.ctx, ast.Del)

    def may_assign(self, names: Iterable[str]) -> bool:
        """Whether a namespace with these names may be changed, and changed back."""
        return self._is_anything or self._takes_away or not self._assigned.isdisjoint(map(_unmangled, names))

    def depth(self, name: str) -> float:
        """How many levels of collections are only read through a name. It is 2 for a mere `table[row][column]`."""
        return 0 if self._is_anything else self._depths.get(_unmangled(name), inf)

    def _depth_of(self, node: ast.AST) -> float:
        match parent := self._parents.get(node):
            case ast.Subscript(whole, index, ast.Load()) if whole is node and not isinstance(index, ast.Slice):
                return 1 + self._depth_of(parent)
            case ast.Attribute(_, "get") if getattr(self._parents.get(parent), "func", None) is parent:
                return 1 + self._depth_of(self._parents[parent])
            case ast.Attribute(_, "items" | "keys" | "values" | "count" | "index") | ast.Starred():
                return 1
            case ast.For() | ast.comprehension():
                return 1
            case ast.Call(function) if function is not node and self._only_reads(parent):
                return 1
            case ast.Compare():
                return inf
        return 0
