"""Tells in seconds that a variable grows without end, where exploring would take minutes to meet a limit.

Play is steered towards ever larger values of it. A cap would stop that, and it is taken to have none once it has gone
far past every number that the game holds. That is evidence and no proof, and so is tried only on what is already large.
"""

import ast
import gc
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Sized
from dataclasses import is_dataclass
from enum import Enum
from fractions import Fraction
from heapq import heappop, heappush, nlargest
from numbers import Rational
from time import process_time
from typing import Any

from ...errors import MarkovError
from ...limits import OR_SIMULATE
from ..faults import located, place
from ..inner import Inner, StartAgainError, own
from .midround import Midround
from .names import named_fields, state_parts
from .outside import Outside, is_a_games
from .purity import Purity
from .scripts import GrowsWithoutEnd
from .source import bindings, codes_in, reads, tree_of

_SAMPLE = 300  # of the places so far
_EARLY = 50  # one place in so many, since nearly all may be of the latest round where each has many ways on
_STALLED = 200  # steps with no new record
_FEW_RECORDS = 100
_SECONDS = 3
_FAR, _FAR_WHEN_SLOW = 10_000, 500


def endless_variable(
    game: object,
    known: Sequence[Any],
    onward: Callable[[Any], Iterable[Any]],
    named: Callable[[Any], Mapping[str, Any]],
) -> str | None:
    """The name of one that grows without end. The places are `known` in the order in which they were found."""
    stride = len(known) // _SAMPLE + 1
    spread = (known[at * stride + at % stride] for at in range(len(known) // stride))  # kinds of place may alternate
    sample = [(each, {name: _size(v) for name, v in named(each).items()}) for each in spread]
    for name in dict.fromkeys(name for _, sizes in sample for name in sizes):
        sizes = [sizes.get(name, 0) for _, sizes in sample]
        if max(sizes) > max(sizes[: len(sizes) // _EARLY + 1]):
            starts = [*(each for each, _ in sample), *known[-_SAMPLE:]]
            if _outgrows(_highest_cap(game, sizes[0]), starts, onward, lambda each, name=name: named(each).get(name)):  # type: ignore[misc]
                return name
    return None


def _highest_cap(game: object, start: int) -> int:
    """Twice what the game's own numbers might come to: a product of two, or a power that its code works out."""
    outside = Outside([game])
    held = [part for parts in outside.held.values() for part in parts]
    held += [home[name] for home in outside.homes.values() for name in outside.names & home.keys()]
    held += [each for f in outside.functions for code in codes_in(f.__code__) for each in code.co_consts]
    held += [part for each in held if type(each) is tuple for part in each]
    largest, second = nlargest(2, {1, 2, start, *(abs(each) for each in held if type(each) is int)})

    def most(node: ast.AST) -> int:
        if not isinstance(node, ast.BinOp):
            return abs(node.value) if isinstance(node, ast.Constant) and type(node.value) is int else largest
        left, right = most(node.left), most(node.right)
        if isinstance(node.op, ast.Pow | ast.LShift):
            return left ** min(right, 64) if isinstance(node.op, ast.Pow) else left << min(right, 64)
        return left * right if isinstance(node.op, ast.Mult) else left + right

    def is_a_power(node: ast.AST) -> bool:
        operators = [type(each.op) for each in ast.walk(node) if isinstance(each, ast.BinOp)]
        is_a_cube = operators[:2] == [ast.Mult, ast.Mult]
        return isinstance(node, ast.BinOp) and (is_a_cube or ast.Pow in operators or ast.LShift in operators)

    nodes = [node for tree in map(tree_of, outside.functions) if tree for node in ast.walk(tree)]
    return 2 * max([largest * min(second, 100), *map(most, filter(is_a_power, nodes))])


def _outgrows(
    cap: int, starts: list[Hashable], onward: Callable[[Any], Iterable[Any]], value: Callable[[Any], Any]
) -> bool:
    """A search that always goes on from the largest value so far."""
    met, deadline = set(starts), process_time() + _SECONDS
    waiting = sorted((-_size(value(each)), order, each) for order, each in enumerate(starts))
    record = records = stalled = 0
    while waiting and stalled < _STALLED:
        negated, _, here = heappop(waiting)
        record, records, stalled = (-negated, records + 1, 0) if -negated > record else (record, records, stalled + 1)
        is_late = process_time() > deadline
        if records > _FEW_RECORDS and record > max(cap, _FAR_WHEN_SLOW if is_late else _FAR):
            return True
        if is_late:
            return False
        try:
            new = [each for each in dict.fromkeys(onward(here)) if each not in met]
        except StartAgainError:
            raise
        except MarkovError:  # exploring will come to it in its turn
            return False
        for each in new:
            met.add(each)
            size = value(each)  # a place on the way may not show it
            heappush(waiting, (negated if size is None else -_size(size), -len(met), each))
    return False


def _size(value: Any, met: set[int] | None = None) -> int:
    """A number's distance from 0, or the sizes of an object's parts and one for each. None is `met` twice."""
    if isinstance(value, int):
        return abs(value)
    if isinstance(value, Rational):
        return max(abs(int(value.numerator)), int(value.denominator))
    if isinstance(value, float):
        return _size(Fraction(value)) if value - value == 0 else 0
    if isinstance(value, str):
        return len(value)
    if (isinstance(value, Sized) or _is_the_games_object(type(value))) and id(value) not in (met := met or set()):
        met.add(id(value))
        return sum(1 + _size(part, met) for part in gc.get_referents(value) if not isinstance(part, type))
    return 0


def _is_the_games_object(kind: type) -> bool:
    return is_dataclass(kind) or (is_a_games(kind) and not issubclass(kind, Enum))


def require_no_endless_state(
    game: Any, method: str, states: Sequence[Any], targets: Callable[[Any], Iterable[Any]]
) -> None:
    """Refuse a game whose states, or the places inside its rounds, have a part that grows without end."""
    function = getattr(game, method)

    def named(state: Any) -> dict[str, Any]:
        return state.variables() if isinstance(state, Inner) else state_parts(own(state), function)

    if name := endless_variable(game, states, targets, named):
        calls = (state[0].call for state in reversed(states) if isinstance(state, Midround) and name in named(state))
        first = next(variables[name] for variables in map(named, states) if name in variables)
        part = _most_grown(name, first, max((named(state).get(name) for state in states[-_SAMPLE:]), key=_size))
        call = next(calls, None)
        while call and not any(name in block.live for block in call.program.blocks):
            call = call.back.call
        code, tree = (call.program.code, call.program.tree) if call else (function, tree_of(function))
        raise _grows_without_end(name, part, code, tree, call.machine.plan.vocabulary.purity if call else None)


def _most_grown(name: str, first: Any, last: Any, depth: int = 3) -> tuple[str, Any]:
    """A field of an object, or of one in a short list, with its name."""
    before, parts = _parts(name, first), _parts(name, last)
    if not (parts and depth):
        return name, last
    name = max(parts, key=lambda each: _size(parts[each]) - _size(before.get(each)))
    return _most_grown(name, before.get(name), parts[name], depth - 1)


def _parts(name: str, value: Any) -> dict[str, Any]:
    if type(value) is list and len(value) < max(map(_size, filter(named_fields, value)), default=0):
        return {f"{name}[{index}]": part for index, part in enumerate(value)}
    return {f"{name}.{field}": part for field, part in named_fields(value).items()}


def _hint(use: ast.AST, purity: Purity | None) -> str:
    """A better mend than a cap, if this use of the variable suggests one."""
    match use:
        case ast.keyword("score"):
            return "If it is the score, give each gain to dice.score(points) instead. "
        case ast.Call(ast.Name("print")) if purity and purity.catching.is_tried(use):
            return f"It is kept for the print at line {use.lineno}, since that may be run under a `try`. "
        case ast.Call(ast.Name("print")) if purity and purity.unknown_library and not purity.is_idle(use):
            library = purity.unknown_library
            return f"It is kept for the print at line {use.lineno}, since that may change an object of `{library}`. "
        case ast.Compare(left) if _is_a_lead(left):
            return "If only the lead matters, as at deuce, take as much off both scores once they are high. "
    return ""


def _is_a_lead(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Name("abs"), [difference]):
            return _is_a_lead(difference)
        case ast.BinOp(left, ast.Sub(), right):
            return all(isinstance(each, ast.Name | ast.Attribute | ast.Subscript) for each in (left, right))
    return False


def _grows_without_end(
    name: str, part: tuple[str, Any], code: Any, tree: ast.FunctionDef | None, purity: Purity | None
) -> GrowsWithoutEnd:
    """The refusal, at the line that makes the variable grow."""
    code = getattr(code, "__code__", code if tree else None)
    statements: list[Any] = [node for node in ast.walk(tree) if name in reads(node)] if tree else []
    changes = [node for node in statements if isinstance(node, ast.AugAssign | ast.Assign) and name in bindings([node])]
    sums = [node for node in statements if isinstance(node, ast.BinOp | ast.Expr)]
    lines = [node.lineno for node in changes or sums or statements[-1:]]
    where = f"{place(code.co_filename, (lines or [code.co_firstlineno])[0])}: " if code else ""
    hint = next(filter(None, (_hint(node, purity) for node in statements)), "")
    name, value = part
    is_a_number = isinstance(value, Rational) and name.partition("[")[0].replace(".", "").isidentifier()
    capping = f"max({name}, -100)" if is_a_number and value < 0 else f"min({name}, 100)"
    cap = f"as with `{name} = {capping}`, " if is_a_number else ""
    error = GrowsWithoutEnd(
        f"{where}`{name}` grows without end, so there is no end of positions to solve. {hint}Cap it, "
        f"{cap}where more would make no difference; or leave it out if it makes none{OR_SIMULATE}."
    )
    error.name = name
    return located(error)
