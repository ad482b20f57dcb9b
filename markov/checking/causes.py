"""The causes to try: other settings, a game's own bugs, and those that any simulator can make."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import methodcaller

from ..errors import MarkovError
from ..model.model import Model
from ..model.settings import Rules, Setting
from ..simulation.bugs import MISCOUNTED_DICE, miscounted_dice, stopping_early
from .theory import Cause, Setup

_SETTING = "The simulator would fit this setting. If that is what you meant, check it under the same."
_DRAWS_TO = "Draws are given to {0}. Perhaps it looks for {1}'s defeat first, or lets {0} strike first."
_LOGGED = [
    Cause("sides-swapped", "The sides are swapped: its A is B here.", logged_as={"a": "b", "b": "a"}),
    Cause("one-round-more", "Every game is counted as one round too long.", more_rounds=1),
    Cause("one-round-fewer", "Every game is counted as one round too short, as if from 0.", more_rounds=-1),
    Cause("draws-to-a", _DRAWS_TO.format("A", "B"), logged_as={"draw": "a"}),
    Cause("draws-to-b", _DRAWS_TO.format("B", "A"), logged_as={"draw": "b"}),
]
REPEATED = Cause("repeated-games", "The same games come again, as when workers share a seed or it is set anew.")


def causes(model: Model, setups: Collection[Setup], is_trace: bool, longest: int | None) -> list[list[Cause]]:
    """The usual causes; and then those that are tried only if none of them fits. `longest` is a game's length."""
    rules, tried = model.settings, {model.settings}
    usual, unusual = [] if is_trace else list(_LOGGED), list[Cause]()
    for name, setting in rules.names().items() if model.can_vary else ():
        is_varied = len({_given(setup.settings, name) for setup in setups}) > 1
        if is_varied or (name == "limit" and is_trace):  # a trace may stop anywhere as it is
            continue
        found = _settings(rules, name, _likely(name, setting, longest), tried)
        (unusual if name in ("limit", "match") else usual).extend(found)
        if setting.near and not name.endswith(("-a", "-b")):
            near = map(setting.show, setting.near(setting.parse(name, _given(rules, name))))
            unusual += _settings(rules, name, near, tried)
    for bug in (model.is_built_in and model.game_type.part("bugs")) or ():
        if (is_trace or not bug.only_in_traces) and any(bug.applies(each.sides) for each in setups):
            usual.append(Cause(bug.name, bug.text, bug.settings, bug.book))
    for name, (more, text) in MISCOUNTED_DICE.items() if model.rolls_dice and not model.game_type.function else ():
        usual.append(Cause(name, text, steps=partial(miscounted_dice, more)))
    if not is_trace and model.holdings(model.start()) is not None:
        text = f"games that stop when a side is down to one of its {model.game_type.unit}"
        usual.append(Cause(text, text, steps=stopping_early, is_named=False))
    return [usual, unusual]


def _given(rules: Rules, name: str) -> str:
    values = rules.everything()
    return str(values.get(name, values.get(f"{name}-a")))


def _likely(name: str, setting: Setting, longest: int | None) -> Sequence[str]:
    if not setting.is_open:
        return setting.values
    if not any(word in name.lower() for word in ("limit", "rounds", "turns")) or not longest:
        return setting.likely
    # No game outlasts a limit, and one that no game reached would explain nothing.
    return (*(value for value in setting.likely if not value.isdigit()), str(longest))


def _settings(rules: Rules, name: str, values: Iterable[str], tried: set[Rules]) -> Iterator[Cause]:
    """A cause for each value that is valid and not yet among those `tried`, to which it is added."""
    for value in values:
        try:
            change = methodcaller("changed", name, rules.names()[name].parse(name, value))
            (changed := change(rules)).validate()
        except MarkovError:
            continue
        if changed not in tried:
            tried.add(changed)
            yield Cause(f"{name}={value}", _SETTING, change)
