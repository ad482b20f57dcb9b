"""Reads what a simulator returns: its outcome, and beside that any counters and logs."""

import ast
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from math import isfinite
from types import NoneType
from typing import Any

from ..inner import as_text, shown
from .counters import Count, UnreadList, pay
from .plan import LENGTH, LOG, Plan
from .source import last_name, own_nodes, parents_of, tree_of
from .vocabulary import Vocabulary

FINISHED = "finished"  # the outcome of a game that returns no other
_SAY_THE_RESULT = frozenset({"winner", "victor", "win", "won", "success", "result", "outcome", "score"})  # as names
_AS_THEY_ARE = int, str, float, Fraction, Enum, NoneType, tuple, frozenset


def outcome_of(result: Any, plan: Plan) -> Any:
    named = _named_parts(result)
    whole = result if issubclass(type(result), tuple) else [result]
    kept = _without_counters(_by_place(whole) if named is None else named, plan)
    if not (plan.returns(LENGTH) or plan.loop_lines):
        plan.dice._source.time += 1
    if named is not None and not (len(kept) == 1 and str(next(iter(kept))).lower() in _SAY_THE_RESULT):
        if issubclass(type(result), dict):
            return _text(kept) if kept else FINISHED
        return type(result).__name__ + f"({', '.join(f'{k}={_text(v)}' for k, v in kept.items())})" * bool(kept)
    outcomes = [_as_an_outcome(part, plan) for part in kept.values()]
    if not kept or (result is None and not plan.results):
        return FINISHED
    return outcomes[0] if len(kept) == 1 else tuple(outcomes)


def _by_place(parts: Sequence[Any]) -> dict[Hashable, Any]:
    return {(place, len(parts)): part for place, part in enumerate(parts)}


def _named_parts(result: Any) -> dict[Hashable, Any] | None:
    kind: Any = type(result)
    if issubclass(kind, dict):
        return dict(result.items())
    if is_dataclass(kind):
        return {each.name: getattr(result, each.name) for each in fields(kind)}
    return dict(zip(kind._fields, result, strict=True)) if hasattr(kind, "_fields") else None


def foresee_counters(simulator: Any, plan: Plan) -> None:
    """Read from a simulator's code what its counters are, so that the rows of a table agree.

    In one matchup a counter may never be added to, or only by a stake that happens to be 1.
    """
    vocabulary, by_one = plan.vocabulary, set[str]()
    parents, depths = parents_of(vocabulary.nodes), dict[str, int]()

    def ifs_around(node: ast.AST) -> int:
        return isinstance(node, ast.If | ast.Match) + (ifs_around(parents[node]) if node in parents else 0)

    for node in vocabulary.nodes:
        name, is_one = _step_of(node)
        if name and (site := plan.site(("count", name))):
            site.depth = depths[name] = min(ifs_around(node), depths.get(name, len(parents)))
            site.goes_by_one &= is_one
            by_one |= {name} if is_one else set()
    tests = (getattr(node, "test", node if type(node) is ast.Compare else None) for node in vocabulary.nodes)
    unread = by_one - {last_name(node) for test in filter(None, tests) for node in ast.walk(test)}
    for place, part in _returned_parts(tree := tree_of(simulator), vocabulary, {tree}):
        if last_name(part) in unread and not plan.returned(place):
            plan.expect(plan.sites["count", last_name(part)], place)
    plan.cast()


def _step_of(node: ast.AST) -> tuple[str, bool]:
    """The variable or field that a statement moves on from its last value, if any; and whether it only adds 1."""
    match node:
        case ast.AugAssign(target, operator, amount):
            pass
        case ast.Assign([target], ast.BinOp(last, operator, amount)) if ast.unparse(target) == ast.unparse(last):
            pass
        case _:
            return "", False
    return last_name(target), isinstance(operator, ast.Add) and ast.unparse(amount) == "1"


def _returned_parts(tree: Any, vocabulary: Vocabulary, met: set[Any]) -> Iterator[tuple[Hashable, Any]]:
    """Each expression that is plainly written in a result, with its place."""
    for node in sorted(
        (each for each in own_nodes(tree.body) if type(each) is ast.Return), key=lambda each: each.lineno
    ):
        match node.value:
            case ast.Tuple(parts) if not any(isinstance(part, ast.Starred) for part in parts):
                yield from _by_place(parts).items()
            case ast.Dict(keys, parts):
                yield from (
                    (key.value, part) for key, part in zip(keys, parts, strict=True) if type(key) is ast.Constant
                )
            case ast.Call(function) if len(trees := vocabulary.named(last_name(function))) == 1 and trees[0] not in met:
                yield from _returned_parts(trees[0], vocabulary, met | {*trees})
            case part:
                yield from _by_place([part]).items()


def _without_counters(parts: dict[Any, Any], plan: Plan) -> dict[Any, Any]:
    """The counters are paid out. In real play they are plain numbers, at the places of the stand-ins."""
    kept, unpaid, met = {}, plan.dice._source.counted, set()
    for place, part in parts.items():
        site, kind = plan.returned(place), type(part)
        if kind in (Count, UnreadList) and part._site is not site:
            if site or (kind is UnreadList and len(parts) == 1):
                part._site.give_up()
            plan.expect(part._site, place, is_a_log=kind is UnreadList)
            plan.recast()
        if site and site in met and kind in (Count, int):  # it has these places in different results
            site.give_up()
        met |= {site} if kind in (Count, int) else set()
        if not site:
            kept[place] = part
        elif site.role is LOG:
            kept |= {} if kind in (UnreadList, list) else {place: part}
        elif kind is Count:
            pay(site, part.settled())
            unpaid &= ~site.bit
        elif kind in (int, Fraction) or (kind is float and isfinite(part)):
            pay(site, Fraction(repr(part)) if kind is float else part)
        else:
            kept[place] = part
    for site in (site for site in plan.results if site.bit & unpaid):
        site.give_up()
    return kept


def _as_an_outcome(part: Any, plan: Plan) -> Hashable:
    if isinstance(part, _AS_THEY_ARE) and plan.values.is_constant(part):
        return part
    return _text(part) if isinstance(part, dict | set | list) else as_text(part)


def _text(value: Any) -> str:
    """The same for equal dictionaries and sets, whatever their order."""
    if isinstance(value, dict):
        return "{" + ", ".join(sorted(f"{_text(key)}: {_text(part)}" for key, part in value.items())) + "}"
    if isinstance(value, set | frozenset) and value:
        return "{" + ", ".join(sorted(map(_text, value))) + "}"
    return f"[{', '.join(map(_text, value))}]" if type(value) is list else shown(value)
