"""A typed state is made of new objects. The game's own may hold one object twice, or one of the game's constants."""

from collections import deque
from contextlib import suppress
from copy import copy
from itertools import combinations
from typing import Any

from ...errors import quoted
from ..literals import fits, is_a_record, parts_in
from ..random_source import RandomSource
from ..steps import End
from .follow import Rounds
from .outside import Outside
from .playing import Player

_CALLS = 500  # of real play, in which a shared object is looked for


def what_typing_loses(rounds: Rounds, start: Any, typed: Any) -> str | None:
    """Why a state that has been typed may differ from the one that it looks like, if it may."""
    has_twins = any(type(one) is type(other) and fits(one, other) for one, other in combinations(_changeable(typed), 2))
    if _holds_one_twice(start) or (has_twins and _comes_to_share(rounds, start)):
        return "The game holds one object in two places, which cannot be typed."
    records = [part for part in parts_in(typed) if is_a_record(type(part))]
    told = records if rounds.plan.vocabulary.asks_which_object else [each for each in records if each != copy(each)]
    for constant in Outside([rounds.game]).objects.values() if told else ():
        if any(type(each) is type(constant) and fits(each, constant) for each in told):
            return f"The game may tell its own {quoted(constant)} from one that is typed."
    return None


def _changeable(state: Any) -> list[Any]:
    return [part for part in parts_in(state) if _can_change(part)]


def _can_change(part: Any) -> bool:
    if options := getattr(type(part), "__dataclass_params__", None):
        return not options.frozen
    return isinstance(part, list | dict | set | deque)


def _holds_one_twice(state: Any) -> bool:
    parts = _changeable(state)
    return len(set(map(id, parts))) < len(parts)


def _comes_to_share(rounds: Rounds, start: Any) -> bool:
    """Whether real play with random moves meets such a state. A fault in the game is left for solving to report."""
    random = RandomSource(0)
    player = Player(rounds, start, random, lambda asked: random.below(len(asked.moves)))
    player.may_need_best_play = False
    with suppress(Exception), rounds.following():
        state = player.start()
        for _ in range(_CALLS):
            state = player.start() if isinstance(state, End) else player.go_on(state)[0]
            if _holds_one_twice(state):
                return True
    return False
