"""Reads what a simulator returns: its outcome, and beside that any counters and logs."""

from collections.abc import Hashable
from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from math import isfinite
from types import NoneType
from typing import Any

from ..inner import as_text, shown
from .counters import Count, UnreadList, pay
from .plan import LENGTH, LOG, Plan

FINISHED = "finished"  # the outcome of a game that returns no other
_AS_THEY_ARE = int, str, float, Fraction, Enum, NoneType, tuple, frozenset


def outcome_of(result: Any, plan: Plan) -> Any:
    named = _named_parts(result)
    parts = dict(enumerate(result if issubclass(type(result), tuple) else [result])) if named is None else named
    kept = _without_counters(parts, plan)
    if not (plan.returns(LENGTH) or plan.loop_lines):
        plan.dice._source.time += 1
    if named is not None and _needs_names(type(result), tuple(kept), plan):
        if issubclass(type(result), dict):
            return _text(kept)
        return type(result).__name__ + f"({', '.join(f'{k}={_text(v)}' for k, v in kept.items())})" * bool(kept)
    outcomes = [_as_an_outcome(part, plan) for part in kept.values()]
    if not kept or (result is None and not plan.results):
        return FINISHED
    return outcomes[0] if len(kept) == 1 else tuple(outcomes)


def _named_parts(result: Any) -> dict[Hashable, Any] | None:
    kind: Any = type(result)
    if issubclass(kind, dict):
        return dict(result.items())
    if is_dataclass(kind):
        return {each.name: getattr(result, each.name) for each in fields(kind)}
    return dict(zip(kind._fields, result, strict=True)) if hasattr(kind, "_fields") else None


def _needs_names(kind: type, names: tuple[Hashable, ...], plan: Plan) -> bool:
    """Whether two records may have the same values and yet differ, in their classes or their keys."""
    is_as_before = plan.records.setdefault(kind, {}).setdefault(len(names), names) == names and len(plan.records) == 1
    if not (is_as_before or plan.names_results):
        plan.restart_with(names_results=True)
    return plan.names_results


def _without_counters(parts: dict[Any, Any], plan: Plan) -> dict[Any, Any]:
    """The counters are paid out. In real play they are plain numbers, at the places of the stand-ins."""
    kept, unpaid = {}, plan.dice._source.counted
    for place, part in parts.items():
        site, kind = plan.returned(place), type(part)
        if kind in (Count, UnreadList) and part._site is not site:
            if part._site.role or site or (kind is UnreadList and len(parts) == 1):
                part._site.give_up()
            plan.expect(part._site, place, is_a_log=kind is UnreadList)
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
