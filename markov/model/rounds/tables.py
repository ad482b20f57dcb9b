"""Rewrites a function so that a dictionary which begins empty is a `Table`, and keeps no order of its keys."""

import ast
from collections import Counter, defaultdict
from typing import Any

from .bags import Defaults, Table, Tally, is_only_in
from .plan import Site
from .rewriting import Scope, called_through, is_a_path
from .source import SCOPES, copied, expression, inert, last_name, statements
from .vocabulary import Vocabulary

_KINDS: dict[type, Any] = {dict: Table, Counter: Tally, defaultdict: Defaults}


def may_have_tables(vocabulary: Vocabulary) -> bool:
    targets: list[Any] = list(filter(_may_gain_a_key, vocabulary.nodes))
    is_in_a_field = any(isinstance(target.value, ast.Attribute) for target in targets)
    return is_in_a_field or (bool(targets) and any(map(_is_an_empty_one, vocabulary.every_node)))


def _is_an_empty_one(node: ast.AST) -> bool:
    match node:
        case ast.Call(function, arguments, []):
            return (last_name(function), len(arguments)) in (("dict", 0), ("Counter", 0), ("defaultdict", 1))
    return isinstance(node, ast.Dict) and not node.keys


def _may_gain_a_key(node: ast.AST) -> bool:
    """Whether it is a target such as `found[part]`."""
    match node:
        case ast.Subscript(_, key, ast.Store()):
            return not isinstance(key, ast.Constant | ast.Slice)
    return False


class WithTables(ast.NodeTransformer):
    """Does so in one function."""

    def __init__(self, scope: Scope) -> None:
        self._scope, self._purity = scope, scope.purity

    def visit(self, node: Any) -> Any:
        if isinstance(node, SCOPES):
            return node
        self.generic_visit(node)
        match node:
            case ast.Call(function, [source], []) if self._scope.meaning(function) is dict and is_a_path(source):
                return called_through(_copy, node)
            case ast.Assign(_, ast.Tuple(values)):
                values[:] = map(self._as_a_table, values)
            case ast.Assign([first, *_], value) | ast.AnnAssign(first, _, ast.expr() as value):
                node.value = self._as_a_table(value)
                return [*self._making_a_table(first, value), node]
            case ast.AugAssign(target, _, value):
                return [*self._making_a_table(target, value), node]
        return node

    def _as_a_table(self, value: ast.expr) -> Any:
        """A function of the game's own might keep what it returns."""
        maker = self._scope.meaning(value.func) if isinstance(value, ast.Call) else dict
        site = _is_an_empty_one(value) and any(maker is kind for kind in _KINDS) and self._scope.site(value, "table")
        return expression("F(SITE, X)", value, F=as_a_table, SITE=site, X=value) if site else value

    def _making_a_table(self, target: Any, value: ast.expr) -> list[Any]:
        """A field's dictionary may have been made where nothing is rewritten, as by a constructor."""
        if not (_may_gain_a_key(target) and isinstance(field := target.value, ast.Attribute) and is_a_path(field)):
            return []
        if not (self._purity.is_idle(field) and self._purity.is_inert(value)):
            return []
        site, call = self._scope.plan.site(("table", field.attr)), f"F(SITE, X, {field.attr!r})"
        return statements(call, field, F=_make_a_table, SITE=site, X=copied(field.value)) if site else []


def is_an_empty_dictionary(value: Any) -> bool:
    return type(value) in _KINDS and not value


@inert
def as_a_table(site: Site, empty: Any) -> Any:
    options = [empty.default_factory] if type(empty) is defaultdict else []
    return _KINDS[type(empty)](site, (), *options)


def _make_a_table(site: Site, owner: Any, field: str) -> None:
    """Put one in a field that is about to get its first key, unless something else holds that dictionary too."""
    is_wanted = is_an_empty_dictionary(getattr(owner, field, None)) and id(owner) not in site.plan.values.outside
    if is_wanted and is_only_in(own := getattr(owner, "__dict__", {}), field, _KINDS):
        own[field] = as_a_table(site, own[field])


def _copy(_: Any, source: Any) -> Any:
    """The call of `dict`."""
    return Table(source._site, dict.items(source)) if issubclass(type(source), Table) else dict(source)
