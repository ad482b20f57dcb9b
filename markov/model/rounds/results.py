"""Reads what a simulator returns: its outcome, and beside that any counters and logs."""

import re
from collections.abc import Callable, Hashable
from enum import Enum
from fractions import Fraction
from math import isfinite
from types import NoneType
from typing import Any

from ..inner import as_text, shown
from ..literals import fields_of, is_a_record
from ..settings import SIDES
from ..steps import FINISHED
from ..winners import RESULT_WORDS, named_result
from .counters import Count, pay
from .dice import exactly
from .logs import UnreadList
from .plan import LENGTH, LOG, Plan

_OF_THE_GAME = "((the|final|overall|game|match|battle|fight|combat|duel|race)_)?"  # and not of a toss or a last spin
_NAMES_A_WINNER = re.compile(
    _OF_THE_GAME + r"(winner|victor)(_(name|id|index|side|team))?|winning_(player|side|team)"
).fullmatch
_NAMES_A_RESULT = re.compile(_OF_THE_GAME + "(result|outcome)").fullmatch
_NAMES_A_WIN = re.compile(r"((is|did|has|player|hero|attacker|we|i)_)?(win|wins|won|winner|victory|success)").fullmatch
_SAYS_HOW = re.compile(
    r"(\w+_)?(result|outcome|how|why|reason|cause|method|status|message|ending|strategy|policy|mode)"
).fullmatch
_IS_A_SIDE = re.compile(
    r"(\w*(player|side|team|seat)|(\w+_)?(who|whose|by))(_?(id|index|idx|number|num|no|turn|to_move))?|id|colou?r"
).fullmatch
_SAY_THE_RESULT = frozenset({"result", "outcome", "score", "payout", "points", "total"})  # where they stand alone
_AS_THEY_ARE = int, str, float, Fraction, Enum, NoneType, tuple, frozenset


def outcome_of(result: Any, plan: Plan, is_a_label: Callable[[Any], bool], has_labels: bool) -> Any:
    """`is_a_label` tells whether a value means a win for A or B, or a draw. Whatever is beside one is left out."""
    named = _named_parts(result)
    kept = _without_counters(_by_place(result) if named is None else named, plan)
    if not (plan.returns(LENGTH) or plan.loop_lines):
        plan.dice._source.time += 1
    says_loss = has_labels or plan.vocabulary.says_loss
    winners = [place for place in kept if _says_who_won(place, kept, is_a_label, says_loss)]
    for is_plainer in "winner".__eq__, _NAMES_A_WINNER:
        winners = [place for place in winners if is_plainer(str(place).lower())] or winners
    if len(winners) == 1:
        kept = {winners[0]: kept[winners[0]]}
    elif named is not None and not (len(kept) == 1 and str(next(iter(kept))).lower() in _SAY_THE_RESULT):
        if issubclass(type(result), dict):
            return _text(kept) if kept else FINISHED
        return type(result).__name__ + f"({', '.join(f'{k}={_text(v)}' for k, v in kept.items())})" * bool(kept)
    outcomes = [_as_an_outcome(part, plan) for part in kept.values()]
    if not kept or (result is None and not plan.results):
        return FINISHED
    return outcomes[0] if len(kept) == 1 else tuple(outcomes)


def _by_place(result: Any) -> dict[Hashable, Any]:
    parts = result if issubclass(type(result), tuple) else [result]
    return {(place, len(parts)): part for place, part in enumerate(parts)}


def _named_parts(result: Any) -> dict[Any, Any] | None:
    kind: Any = type(result)
    if issubclass(kind, dict):
        return dict(result.items())
    return fields_of(result, only_given=False) if is_a_record(kind) else None


def _says_who_won(place: Any, parts: dict[Any, Any], is_a_label: Callable[[Any], bool], says_loss: bool) -> bool:
    """Another text or truth beside it may be of the same kind, as in a ranking, or may say whose win is meant.

    So may any part of a tuple, if the game never `says_loss`.
    """
    part, name = parts[place], str(place).lower()
    others = {key: each for key, each in parts.items() if key != place}
    texts = {key: each for key, each in others.items() if isinstance(each, str | Enum)}
    has_a_truth = bool in map(type, others.values())
    if type(place) is tuple:
        is_in_place = place[0] == 0 if type(part) in (bool, int) else isinstance(part, str | Enum)
        # As in (2, "wins").
        has_a_subject = _leaves_out_who(part) and any(key < place or not says_loss for key in others)
        is_alone = not (texts or has_a_subject or has_a_truth)
        return is_in_place and is_alone and is_a_label(part)
    names_a_side = any(_IS_A_SIDE(str(key).lower()) for key in others) or any(
        not _SAYS_HOW(str(key).lower()) or is_a_label(each) for key, each in texts.items()
    )
    if type(part) is bool:
        is_as = not names_a_side if _NAMES_A_WIN(name) or name in ("result", "outcome") else named_result(name) == "a"
        return is_as and is_a_label(part) and not has_a_truth
    if _NAMES_A_RESULT(name):
        is_plain = is_a_label(part) or not (texts or has_a_truth)
        return is_plain and type(part) is not int and not (names_a_side and _leaves_out_who(part))
    return bool(_NAMES_A_WINNER(name))


def _leaves_out_who(part: Any) -> bool:
    """Whether it is a word such as `wins`, which is A's win only if nobody else is named."""
    text = part.name if isinstance(part, Enum) else part
    return isinstance(text, str) and RESULT_WORDS.get(text.lower().strip(" !.")) in SIDES


def _without_counters(parts: dict[Any, Any], plan: Plan) -> dict[Any, Any]:
    """The counters are paid out. In real play they are plain numbers, at the places of the stand-ins."""
    kept, unpaid, met = {}, plan.dice._source.counted, set()
    for order, (place, part) in enumerate(parts.items()):
        site, kind = plan.returned(place), type(part)
        if kind in (Count, UnreadList) and part._site is not site:
            if site or (kind is UnreadList and len(parts) == 1):
                part._site.give_up()
            plan.expect(part._site, place, order, is_a_log=kind is UnreadList)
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
            pay(site, exactly(part) if kind is float else part)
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
