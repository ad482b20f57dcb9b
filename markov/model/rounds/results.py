"""Reads what a simulator returns: its outcome, and beside that any counters and logs."""

from dataclasses import fields, is_dataclass
from enum import Enum
from fractions import Fraction
from types import NoneType
from typing import Any

from ..inner import as_text
from .counters import Count, UnreadList, pay
from .plan import LENGTH, LOG, SCORE, Plan

FINISHED = "finished"  # the outcome of a game that returns no other
_AS_THEY_ARE = int, str, float, Fraction, Enum, NoneType, tuple, frozenset


def outcome_of(result: Any, plan: Plan) -> Any:
    """The counters are paid out as it is read. In real play they are plain numbers, at the places of the stand-ins."""
    kind, source = type(result), plan.dice._source
    whole = result.values() if kind is dict else [result]
    if is_dataclass(kind):
        whole = [getattr(result, each.name) for each in fields(kind)]
    parts, kept, unpaid = list(result if issubclass(kind, tuple) else whole), [], source.counted
    for place, part in enumerate(parts):
        site = plan.returned(place)
        if type(part) in (Count, UnreadList) and part._site is not site:
            _expect(place, part, plan, is_alone=len(parts) == 1)
        if site and site.role is LOG:
            continue
        if site and type(part) is Count:
            pay(site, part.settled())
            unpaid &= ~site.bit
        elif site and type(part) is int and not unpaid & site.bit:
            pay(site, part)
        else:
            kept.append(part)
    for site in (site for site in plan.results if site.bit & unpaid):
        site.give_up()
    if not (plan.returns(LENGTH) or plan.loop_lines):
        source.time += 1
    outcomes = [
        part if isinstance(part, _AS_THEY_ARE) and plan.values.is_constant(part) else as_text(part) for part in kept
    ]
    return FINISHED if result is None or not kept else outcomes[0] if len(kept) == 1 else tuple(outcomes)


def _expect(place: int, part: Count | UnreadList, plan: Plan, is_alone: bool) -> None:
    """From now on, a result has this counter or log in this place."""
    site = part._site
    roles = (
        [LOG] * (not is_alone)
        if type(part) is UnreadList
        else [role for role in (LENGTH, SCORE) if not plan.returns(role)]
    )
    if site.role or plan.returned(place) or not roles:
        site.give_up()
    site.role, site.bit = roles[0], 1 << place
    plan.restart()
