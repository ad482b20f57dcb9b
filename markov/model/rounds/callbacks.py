"""Tells whether a call may run a function that has been handed on as a value, and so is not the one that it names."""

import ast
import builtins
from collections.abc import Iterator

from .calls import PURE, Calls
from .changes import IN_PLACE, OF_CONTAINERS, takes_self
from .outside import Outside
from .source import bindings, decorators, last_name, parameters
from .writes import spelt_names

CALL_THEIR_FIRST = "map", "filter", "reduce"
_MOSTLY_DATA = frozenset({"count", "index", "items", "keys", "values", "title"})  # as the names of fields
_DECORATORS = frozenset({"staticmethod", "classmethod", "property", "cached_property", "cache", "lru_cache"})


class Callbacks:
    """Those of the code which these calls are in. `variables` are the names of all its variables and methods."""

    def __init__(self, calls: Calls, outside: Outside) -> None:
        trees, names = calls.trees, (node for node in calls.nodes if isinstance(node, ast.Name))
        self._aliases = outside.aliases.union(tree.name for tree in trees if decorators(tree) - _DECORATORS)
        self.fields = self._aliases.union(_fields(calls))
        self.variables = bindings(names).union(*map(parameters, trees))
        self.variables |= {name for name, own in calls.defined.items() if all(map(takes_self, own))}
        # A variable such as `max` in one function leaves Python's own to the others.
        self._called = (self.variables - vars(builtins).keys()).union(self._aliases, *map(_called_variables, trees))

    def may_be_one(self, function: ast.expr) -> bool:
        return last_name(function) in (self.fields if isinstance(function, ast.Attribute) else self._called)


def _called_variables(tree: ast.FunctionDef) -> set[str]:
    """Those of a function that it calls, or has Python call."""
    nodes = list(ast.walk(tree))
    own = bindings(node for node in nodes if isinstance(node, ast.Name | ast.pattern) or getattr(node, "asname", None))
    own.update(node.arg for node in nodes if isinstance(node, ast.arg))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    called = [call.func for call in calls]
    called += (call.args[0] for call in calls if call.args and last_name(call.func) in CALL_THEIR_FIRST)
    called += (each.value for call in calls for each in call.keywords if each.arg == "key")
    return own.intersection(each.id for each in called if isinstance(each, ast.Name))


def _fields(calls: Calls) -> Iterator[str]:
    """The names under which an object may be given a function, in place of any method.

    One such as `count`, if it is plainly used as data, is among them only if it is as plainly given a function.
    """
    found = {name for each in calls.classes for name in getattr(each, "__match_args__", ())}  # as of a dataclass
    if any(map(_may_set_a_field_by_a_text, calls.every_node)):
        found.update(*map(spelt_names, calls.every_node))
    for node in calls.every_node:
        match node:
            case ast.Attribute(_, name, ast.Store()) | ast.keyword(str(name)):
                found.add(name)
            case ast.Call(ast.Name("setattr"), [_, name, _]):
                found.update([name.value] if isinstance(name, ast.Constant) else map(last_name, calls.every_node))
            case ast.Assign([ast.Attribute(_, name)], value):
                is_a_function = isinstance(value, ast.Lambda) or last_name(value) in IN_PLACE | calls.defined.keys()
                yield from [name] * is_a_function
    data = (last_name(each) for node in calls.every_node for each in _used_as_data(node))
    yield from found - _MOSTLY_DATA.intersection(data)


def _may_set_a_field_by_a_text(node: ast.AST) -> bool:
    match node:
        case ast.keyword(None) | ast.Name("vars") | ast.Attribute(_, "__dict__"):
            return True
    return False


def _used_as_data(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.BinOp(left, _, right) | ast.Subscript(left, right) | ast.AugAssign(left, _, right):
            return [left, right]
        case ast.Compare(left, [operator], [right]) if not isinstance(operator, ast.Is | ast.IsNot):
            return [left, right]
        case ast.For(_, value) | ast.comprehension(_, value) | ast.FormattedValue(value):
            return [value]
        case ast.Attribute(value, method) if method in OF_CONTAINERS:
            return [value]
        case ast.Call(function, arguments) if last_name(function) in PURE:
            return arguments
    return []
