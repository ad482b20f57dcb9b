"""The bug hypotheses to try: other settings, a game's own bugs, and those that any simulator can make."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller

from ...engine.shortcuts import shortcuts_for
from ...errors import MarkovError
from ...model.settings import Rules, Setting
from ...simulation.bugs import MISCOUNTED_DICE, miscounted_dice, stopping_early
from ..evidence import Evidence
from ..statistics.laws import DRAW, A, B
from ..theory import Cause

_SETTING = "The log would fit this setting. If that is what you meant, check it under the same."
_SLOW, _ONE_SIDED, _LARGE = 1, 2, 3  # the later turns in the search: slow to solve, seldom the cause, and slower still
_SLOW_SIZE, _SLOWER = 5e-4, 10  # a setting is slow if it has this size, and so many times that of the rules

_SWAPPED = "The sides are swapped: its A is B here."
_ONE_MORE = "Every game is logged as one round too long."
_ONE_FEWER = "Every game is logged as one round too short, as if counted from 0."
_DRAWS_TO = "Draws are given to {0}. Perhaps it looks for {1}'s defeat first, or lets {0} strike first."
_LOGGED = [
    Cause("sides-swapped", _SWAPPED, "sides", logged=lambda law: law.with_rows([[B], [A]])),
    Cause("one-round-more", _ONE_MORE, "count", logged=lambda law: law.shifted(1)),
    Cause("one-round-fewer", _ONE_FEWER, "count", logged=lambda law: law.shifted(-1)),
    Cause("draws-to-a", _DRAWS_TO.format("A", "B"), "draws", logged=lambda law: law.with_rows([[A, DRAW], [B], []])),
    Cause("draws-to-b", _DRAWS_TO.format("B", "A"), "draws", logged=lambda law: law.with_rows([[A], [B, DRAW], []])),
]
REPEATED = Cause(
    "repeated-games", "The same games come again, as when workers share a seed or it is set anew.", "repeats"
)


def causes(evidence: Evidence) -> Iterator[Cause]:
    model = evidence.model
    if not evidence.is_trace:
        yield from _LOGGED
    for cause in _settings(evidence) if model.can_vary else ():
        if not (cause.topic == "limit" and evidence.is_trace):  # which may stop anywhere as it is
            yield cause
    for bug in (model.is_built_in and model.game_type.part("bugs")) or ():
        if (evidence.is_trace or not bug.only_in_traces) and any(bug.applies(each.sides) for each in evidence.setups):
            yield Cause(bug.name, bug.text, bug.topic, bug.settings, bug.book, turn=_SLOW if bug.book else 0)
    if model.rolls_dice:
        for name, (more, text) in MISCOUNTED_DICE.items():
            yield Cause(name, text, "dice", steps=partial(miscounted_dice, more))
    if not evidence.is_trace and model.holdings(model.start()) is not None:
        text = f"games that stop when a side is down to one of its {model.game_type.unit}"
        yield Cause("stopping early", text, "ending", steps=stopping_early, is_named=False, turn=_SLOW)


def _settings(evidence: Evidence) -> Iterator[Cause]:
    """Each other likely value of each setting. Numbers come in rows that lead away from the one that was given."""
    rules = evidence.model.settings
    tried = {rules}
    for name, setting in _fixed_settings(evidence).items():
        for row in _rows(_likely(name, setting, evidence), _given(rules, name)):
            nearer = None
            for value in row:
                if (cause := _setting(rules, name, value, tried)) is not None:
                    turn = cause.turn or (_SLOW if _is_slow(cause, evidence) else 0)
                    yield (nearer := replace(cause, nearer=nearer, turn=turn))


def _is_slow(cause: Cause, evidence: Evidence) -> bool:
    """Whether a setting makes the game far larger."""
    shortcuts, rules, first = shortcuts_for(evidence.model), evidence.model.settings, next(iter(evidence.setups))
    changed = cause.settings(rules) if cause.settings else rules
    usual, own = (shortcuts.size([first.sides], each) for each in (rules, changed))
    return bool(usual and own and own.chain > max(_SLOW_SIZE, _SLOWER * usual.chain))


def fitted_settings(evidence: Evidence) -> Iterator[list[Cause]]:
    """For each setting that has too many values to list, those next to the one that was given."""
    rules = evidence.model.settings
    for name, setting in _fixed_settings(evidence).items() if evidence.model.can_vary else ():
        if setting.near and not _is_one_sided(name):
            yield _around(rules, name, _given(rules, name), {rules})


def _around(rules: Rules, name: str, value: str, tried: set[Rules]) -> list[Cause]:
    setting = rules.names()[name]
    values = map(setting.show, setting.near(setting.parse(name, value)) if setting.near else ())
    return [
        replace(cause, around=partial(_around, rules, name, other, tried), may_pair=False)
        for other in values
        if (cause := _setting(rules, name, other, tried))
    ]


def _fixed_settings(evidence: Evidence) -> dict[str, Setting]:
    """The settings that the log itself does not vary."""
    in_log = {setup.settings for setup in evidence.setups}
    names = evidence.model.settings.names()
    return {name: each for name, each in names.items() if len({_given(rules, name) for rules in in_log}) < 2}


def _given(rules: Rules, name: str) -> str:
    values = rules.everything()
    return str(values.get(name, values.get(f"{name}-a")))


def _likely(name: str, setting: Setting, evidence: Evidence) -> Sequence[str]:
    if not setting.is_open:
        return setting.values
    if not any(word in name.lower() for word in ("limit", "rounds", "turns")) or not (longest := evidence.longest()):
        return setting.likely
    # No game outlasts a limit, and one that no game reached would explain nothing.
    return (*(value for value in setting.likely if not value.isdigit()), str(longest))


def _rows(values: Sequence[str], given: str) -> list[list[str]]:
    words, numbers = [[value] for value in values if not value.isdigit()], list(filter(str.isdigit, values))
    if not given.isdigit():
        return [*words, numbers]
    numbers.sort(key=lambda value: abs(int(value) - int(given)))
    return [*words, [n for n in numbers if int(n) < int(given)], [n for n in numbers if int(n) > int(given)]]


def _setting(rules: Rules, name: str, value: str, tried: set[Rules]) -> Cause | None:
    """The cause that is this value, if it is valid and not yet among those `tried`, to which it is added."""
    setting = rules.names()[name]
    try:
        change = methodcaller("changed", name, setting.parse(name, value))
        changed = change(rules)
        changed.validate()
    except MarkovError:
        return None
    if changed in tried:
        return None
    tried.add(changed)
    topic = setting.stands_for[0] if setting.stands_for else name.removesuffix("-a").removesuffix("-b")
    turn = _LARGE if topic in ("limit", "match") else _ONE_SIDED if _is_one_sided(name) else 0
    may_pair = value != "optimal" and not _is_one_sided(name)  # nobody plays best by accident
    is_number = value.lstrip("+-").isdigit()
    return Cause(f"{name}={value}", _SETTING, topic, change, turn=turn, may_pair=may_pair, is_number=is_number)


def _is_one_sided(name: str) -> bool:
    return name.endswith(("-a", "-b"))
