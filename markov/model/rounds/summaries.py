"""Works out a summary, such as the `sum(rolls)` of `scores[side] += sum(rolls)`, in a statement of its own.

A block can then be cut after it, so that the rest is run for each sum and not for each list of rolls.
"""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from .blocks import Block
from .lowering import LEFT_TO_RIGHT, operands
from .source import as_read, as_written, expression, last_name, statements

_SUMMING = frozenset({"sum", "len", "max", "min", "any", "all", "count"})


def move_summaries(blocks: list[Block], variables: set[str], is_idle: Callable[[ast.AST], bool]) -> None:
    """The variables gain those that hold them. Nothing is moved unless all that is worked out beside it is idle."""

    def moved(holder: Any, key: Any, may_stay: bool = False) -> Iterator[ast.stmt]:
        node = holder[key]
        is_whole = not isinstance(node, LEFT_TO_RIGHT) or len(getattr(node, "ops", ())) > 1
        for inner, place, is_spread in () if is_whole else operands(node):
            if is_spread != "X":  # what comes after it might see that it has been gone through
                return
            yield from moved(inner, place)
        if not may_stay and _is_a_summary(node) and is_idle(node):
            variables.add(name := f"_summary_{len(variables)}_")
            yield from statements("T = V", node, T=name, V=node)
            holder[key] = expression(name, node)

    for block in (block for block in blocks if not (block.takes or block.may_return)):
        body = list[ast.stmt]()
        for node in block.body:
            parts = _parts(node)
            if any(_is_a_summary(each) for part in parts for each in ast.walk(part)) and all(map(is_idle, parts)):
                body += moved(vars(node), "test" if isinstance(node, ast.If) else "value", isinstance(node, ast.Assign))
            body.append(node)
        block.body[:] = body


def _parts(node: ast.AST | None) -> list[Any]:
    """All that a statement works out before it acts."""
    match node:
        case ast.If(value) | ast.Assign(_, value) | ast.Return(value) | ast.Expr(value):
            return _parts(value)
        case ast.AugAssign(target, _, value):
            return [as_read(target), value]
        case ast.Call() if not _is_a_summary(node):
            return [holder[key] for holder, key, _ in operands(node)]
    return [node] if isinstance(node, ast.expr) else []


def _is_a_summary(node: ast.AST) -> bool:
    """A comparison is one only of a result that the lowering keeps. Most others are not worth a block."""
    match node:
        case ast.Call():
            return last_name(as_written(node).func) in _SUMMING
        case ast.Compare(left):
            return last_name(left).strip("_").isdigit()
    return isinstance(node, ast.IfExp) and any(map(_is_a_summary, ast.iter_child_nodes(node)))
