"""Works out a summary, such as the `sum(rolls)` of `scores[side] += sum(rolls)`, in a statement of its own.

A block can then be cut after it, so that the rest is run for each sum and not for each list of rolls. The call of one
of the game's own functions counts as a summary, and so does the truth of a test that has one.
"""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from .blocks import Block
from .lowering import LEFT_TO_RIGHT, operands
from .source import as_read, as_written, expression, last_name, statements
from .vocabulary import Vocabulary

_SUMMING = frozenset({"sum", "len", "max", "min", "any", "all", "count"})


def move_summaries(blocks: list[Block], variables: set[str], vocabulary: Vocabulary) -> None:
    """The variables gain those that hold them. Nothing is moved unless all that is worked out beside it is idle."""
    is_idle, is_a_summary = vocabulary.purity.is_idle, partial(_is_a_summary, vocabulary)

    def moved(holder: Any, key: Any, may_stay: bool = False) -> Iterator[ast.stmt]:
        node = holder[key]
        is_whole = not isinstance(node, LEFT_TO_RIGHT) or len(getattr(node, "ops", ())) > 1
        for inner, place, is_spread in () if is_whole else operands(node):
            if is_spread != "X":  # what comes after it might see that it has been gone through
                return
            yield from moved(inner, place)
        if not may_stay and is_a_summary(node) and is_idle(node):
            yield kept(holder, key, "T = V")

    def kept(holder: Any, key: Any, text: str) -> Any:
        variables.add(name := f"_summary_{len(variables)}_")
        node, holder[key] = holder[key], expression(name, holder[key])
        return statements(text, node, T=name, V=node)[0]

    for block in (block for block in blocks if not (block.takes or block.may_return)):
        body = list[ast.stmt]()
        for node in block.body:
            parts = _parts(node, is_a_summary)
            has_one = any(is_a_summary(each) for part in parts for each in ast.walk(part))
            if has_one and all(map(is_idle, parts)):
                body += moved(vars(node), "test" if isinstance(node, ast.If) else "value", isinstance(node, ast.Assign))
            elif has_one and isinstance(node, ast.If):
                body.append(kept(vars(node), "test", "T = True if V else False"))
            body.append(node)
        block.body[:] = body


def _parts(node: ast.AST | None, is_a_summary: Callable[[ast.AST], bool]) -> list[Any]:
    """All that a statement works out before it acts."""
    match node:
        case ast.If(value) | ast.Assign(_, value) | ast.Return(value) | ast.Expr(value):
            return _parts(value, is_a_summary)
        case ast.AugAssign(target, _, value):
            return [as_read(target), value]
        case ast.Call() if not is_a_summary(node):
            return [holder[key] for holder, key, _ in operands(node)]
    return [node] if isinstance(node, ast.expr) else []


def _is_a_summary(vocabulary: Vocabulary, node: ast.AST) -> bool:
    """A comparison is one only of a result that the lowering keeps. Most others are not worth a block."""
    match node:
        case ast.Call():
            return last_name(as_written(node).func) in _SUMMING or vocabulary.is_defined(as_written(node))
        case ast.Compare(left):
            return last_name(left).strip("_").isdigit()
    return isinstance(node, ast.IfExp) and any(_is_a_summary(vocabulary, each) for each in ast.iter_child_nodes(node))
