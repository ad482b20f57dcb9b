"""The game's own names for the parts of a state, as its code gives them, and for its moves."""

import ast
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

from ..inner import shown
from ..steps import BOTH
from .changes import passed
from .scripts import Asked
from .source import bindings, last_name, own_nodes, tree_of
from .values import Values


def state_parts(state: Any, method: Any) -> dict[str, Any]:
    """A state's fields, or the variables that the game's method unpacks it into."""
    if fields := named_fields(state):
        return fields
    if type(state) is dict and all(isinstance(key, str) and key.isidentifier() for key in state):
        return state
    whole, unpackings = _names_in(tree_of(method))
    if not isinstance(state, tuple):
        return {whole: state}
    names = next((names for names in unpackings if len(names) == len(state)), ["_"] * len(state))
    return {f"{whole}[{index}]" if name == "_" else name: state[index] for index, name in enumerate(names)}


def spread(variables: dict[str, Any], method: Any, taken: Collection[str] = ()) -> dict[str, Any]:
    """The method's variables, with the parts of its state and the fields of any record in place of the whole.

    A part whose name is `taken` is named with its whole, as `state.square`.
    """
    found: dict[str, Any] = {}
    whole, unpackings = _names_in(tree_of(method))
    has_parts = whole == "state" or any(unpackings)  # else it is one thing with a name of its own, such as a hand
    for name, value in variables.items():
        is_state = name == whole and has_parts
        for part, each in (state_parts(value, method) if is_state else named_fields(value) or {name: value}).items():
            others = found | variables
            # A part of the state is the variable of its name until that changes. Two records' fields are never one.
            is_taken = not (is_state and others[part] == each) if part in others else part in taken
            found[f"{name}.{part}" if is_taken and part != name else part] = each
    return found


def parts_of(state: Any, method: Any) -> dict[str, Any]:
    """The same for the state alone."""
    return spread({_names_in(tree_of(method))[0]: state}, method)


def named_fields(value: Any) -> dict[str, Any]:
    names = getattr(value, "_fields", None) or getattr(value, "__dataclass_fields__", ())
    if not names and "__repr__" not in {name for cls in type(value).__mro__[:-1] for name in vars(cls)}:
        names = getattr(value, "__dict__", ())
    return {name: getattr(value, name) for name in names}


@lru_cache(maxsize=16)
def _names_in(tree: ast.FunctionDef | None) -> tuple[str, list[list[str]]]:
    """What a method calls its state, and the names in each statement that unpacks it."""
    whole = tree.args.args[1].arg if tree and len(tree.args.args) > 1 else "state"
    assignments = [node for node in (tree.body if tree else ()) if isinstance(node, ast.Assign)]
    unpacked = [getattr(node.targets[0], "elts", ()) for node in assignments if ast.unparse(node.value) == whole]
    return whole, [list(map(ast.unparse, names)) for names in unpacked]


@lru_cache(maxsize=256)
def set_before(function: ast.FunctionDef | None, line: int, caller: ast.FunctionDef | None) -> dict[str, set[str]]:
    """The variables that may have been set by a line, other than to a variable or a part of the state of that name.

    Each has the names that it would take: its own, and those of the fields that are read on it.
    """
    if not function:
        return {}
    nodes, (whole, _), given = list(own_nodes(function.body)), _names_in(caller or function), passed(function, caller)
    states = {whole, *(name for name, value in given if last_name(value) == whole)}
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While) and node.lineno <= line]
    end = max([line, *(cast(int, loop.end_lineno) + 1 for loop in loops if cast(int, loop.end_lineno) >= line)])
    same = set[Any]()
    for node in (node for node in nodes if isinstance(node, ast.Assign | ast.AnnAssign) and node.value):
        target = node.targets[0] if isinstance(node, ast.Assign) else node.target
        targets, values = getattr(target, "elts", [target]), getattr(node.value, "elts", [node.value])
        same.update(each for each, value in zip(targets, values, strict=False) if _is_named(value, each, states))
        same.update(targets if last_name(node.value or node) in states else ())
    found = bindings(node for node in nodes if isinstance(node, ast.Name) and node.lineno < end and node not in same)
    found.update(name for name, value in given if not _is_named(value, ast.Name(name), states))
    fields = [node for node in nodes if isinstance(node, ast.Attribute)]
    return {name: {name, *(each.attr for each in fields if last_name(each.value) == name)} for name in found - states}


def _is_named(value: ast.expr, variable: ast.expr, states: set[str]) -> bool:
    name = last_name(variable)
    return ast.unparse(value) in {name}.union(*((f"{state}.{name}", f"{state}[{name!r}]") for state in states))


def move_names(asked: Asked, values: Values) -> tuple[Any, ...]:
    """The moves themselves, unless Python cannot look them up or takes some for equal. They are then named by text."""

    def named(moves: Sequence[Any]) -> Sequence[Any]:
        with suppress(TypeError):
            lasting = (hash(move) != object.__hash__(move) or values.is_constant(move) for move in moves)
            if len(set(moves)) == len(moves) and all(lasting):
                return moves
        texts = list(map(shown, moves))
        return [
            text if texts.count(text) == 1 else f"{text} #{texts[: i + 1].count(text)}" for i, text in enumerate(texts)
        ]

    if asked.side is not BOTH:
        return tuple(named(asked.moves))
    ours, theirs = (named(list({id(move): move for move in own}.values())) for own in zip(*asked.moves, strict=True))
    return tuple((a, b) for a in ours for b in theirs)
