"""The bug hypotheses to try: other settings, a game's own bugs, and those that any simulator can make."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ...errors import MarkovError
from ...model.declared import DiceGame
from ...model.settings import Rules
from ...simulation.bugs import MISCOUNTED_DICE, miscounted_dice, stopping_early
from ..evidence.base import Evidence
from ..statistics.laws import DRAW, A, B, Law
from ..theory import Cause

_SETTING = "The log would fit this setting. If that is what you meant, check it under the same."
_BOOKS, _ONE_SIDED, _LARGE = 1, 2, 3  # the later turns in the search: slow to solve, seldom the cause, and slower still

_DRAWS_TO_A = "Draws are given to A. Perhaps it looks for B's defeat first, or lets A strike first."
_DRAWS_TO_B = "Draws are given to B. Perhaps it looks for A's defeat first, or lets B strike first."
_LOGGED: list[tuple[str, str, str, Callable[[Law], Law]]] = [
    ("sides-swapped", "The sides are swapped: its A is B here.", "sides", lambda law: law.with_rows([[B], [A]])),
    ("one-round-more", "Every game is logged as one round too long.", "count", lambda law: law.shifted(1)),
    (
        "one-round-fewer",
        "Every game is logged as one round too short, as if counted from 0.",
        "count",
        lambda law: law.shifted(-1),
    ),
    ("draws-to-a", _DRAWS_TO_A, "draws", lambda law: law.with_rows([[A, DRAW], [B], []])),
    ("draws-to-b", _DRAWS_TO_B, "draws", lambda law: law.with_rows([[A], [B, DRAW], []])),
]
REPEATED = Cause(
    "repeated-games", "The same games come again, as when workers share a seed or it is set anew.", "repeats"
)


def causes(evidence: Evidence) -> Iterator[Cause]:
    model = evidence.model
    if not evidence.is_trace:
        yield from (Cause(name, text, topic, logged=change) for name, text, topic, change in _LOGGED)
    for cause in _settings(evidence) if model.can_vary else ():
        if not (cause.topic == "limit" and evidence.is_trace):  # which may stop anywhere as it is
            yield cause
    for bug in (model.is_standard and model.game_type.part("bugs")) or ():
        if (evidence.is_trace or not bug.only_in_traces) and any(bug.applies(each.sides) for each in evidence.setups):
            yield Cause(bug.name, bug.text, bug.topic, bug.settings, bug.book, turn=_BOOKS if bug.book else 0)
    for variant in model.settings.slips():
        yield Cause(variant.cause, variant.text, variant.cause, settings=partial(_variant, variant.cause))
    if model.rolls_dice and not isinstance(model.game, DiceGame):
        for name, (more, text) in MISCOUNTED_DICE.items():
            yield Cause(name, text, "dice", steps=partial(miscounted_dice, more))
    if not evidence.is_trace and model.holdings(model.start()) is not None:
        text = f"games that stop when a side is down to one of its {model.game_type.unit}"
        yield Cause("stopping early", text, "ending", steps=stopping_early, is_named=False, turn=_BOOKS)


def _settings(evidence: Evidence) -> Iterator[Cause]:
    """Each other likely value of each setting, unless the log itself varies that setting."""
    rules, longest = evidence.model.settings, evidence.longest()
    tried, in_log = {rules}, {setup.settings for setup in evidence.setups}
    for name, setting in rules.names().items():
        values = setting.likely if setting.is_open else setting.values
        if setting.is_open and longest and any(word in name.lower() for word in ("limit", "rounds", "turns")):
            # No game outlasts a limit, and one that no game reached would explain nothing.
            values = (*(value for value in values if not value.isdigit()), str(longest))
        for value in values:
            try:
                change = partial(_changed, name, setting.parse(name, value))
                changed = change(rules)
                changed.validate()
            except MarkovError:
                continue
            is_in_log = len({each.everything().get(name, each.everything().get(f"{name}-a")) for each in in_log}) > 1
            if changed not in tried and not is_in_log:
                tried.add(changed)
                topic = setting.stands_for[0] if setting.stands_for else name.removesuffix("-a").removesuffix("-b")
                turn = _LARGE if topic in ("limit", "match") else _ONE_SIDED if name[-2:] in ("-a", "-b") else 0
                yield Cause(f"{name}={value}", _SETTING, topic, settings=change, turn=turn)


def _variant(cause: str, rules: Rules) -> Rules:
    return next((variant.rules for variant in rules.slips() if variant.cause == cause), rules)


def _changed(name: str, value: Any, rules: Rules) -> Rules:
    return rules.changed(name, value)
