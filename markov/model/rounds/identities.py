"""A typed state is made of new objects. The game's own may hold one object twice, or one of the game's constants."""

from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from copy import copy, deepcopy
from functools import cached_property
from itertools import combinations
from typing import Any

from ...errors import quoted
from ..literals import UnknownShapeError, fits, is_a_record, parts_in
from ..random_source import RandomSource
from ..steps import End
from .follow import Rounds
from .outside import Outside
from .playing import Player

_MOST_REQUESTS = 20_000  # calls and answers of real play, in which such objects are looked for


class Identities:
    """What real play with random moves shows of the objects in a game's states."""

    def __init__(self, rounds: Rounds, start: Any) -> None:
        self._rounds, self._start = rounds, start
        self._constants = Outside([rounds.game]).objects

    def as_in_play(self, typed: Any) -> Any:
        """The state with the game's constants in it. It is refused if it may be meant to hold one object twice."""
        found = {id(part): constant for part in parts_in(typed) for constant in self._meant_by(part)}
        state = deepcopy(typed, found) if found else typed
        pairs = combinations(self._told_apart(state), 2)
        has_twins = any(type(one) is type(other) and fits(one, other) for one, other in pairs)
        if _has_one_twice(filter(_can_change, parts_in(self._start))) or (has_twins and self._played[0]):
            raise UnknownShapeError("The game holds one object in two places, which cannot be typed.")
        return state

    def _meant_by(self, part: Any) -> list[Any]:
        """The constant that looks like a part, if any does and the game could tell them apart."""
        if not self._is_known_by_identity(part):
            return []
        alike = [each for each in self._constants.values() if type(each) is type(part) and fits(part, each)]
        if len(alike) > 1 or any(map(_can_change, alike)):  # it may be a pattern, from which the game makes copies
            alike = [each for each in alike if id(each) in self._played[1]]
        if len(alike) > 1:
            raise UnknownShapeError(f"The game has several objects that are written as {quoted(part)}.")
        return alike

    def _is_known_by_identity(self, part: Any) -> bool:
        if self._rounds.plan.vocabulary.asks_which_object:
            return is_a_record(type(part)) or _can_change(part) or (type(part) is tuple and bool(part))
        return is_a_record(type(part)) and part != copy(part)

    def _told_apart(self, state: Any) -> list[Any]:
        """Its parts of which two equal ones are not as good as one."""
        parts = (part for part in parts_in(state) if id(part) not in self._constants or _can_change(part))
        return [
            part
            for part in parts
            if _can_change(part) or (type(part) is not tuple and self._is_known_by_identity(part))
        ]

    @cached_property
    def _played(self) -> tuple[bool, set[int]]:
        """Whether a state holds one object twice; and the ids of the constants that states hold."""
        random, shares, held, work = RandomSource(0), False, set[int](), 0
        player = Player(self._rounds, self._start, random, lambda asked: random.below(len(asked.moves)))
        player.may_need_best_play = False
        with suppress(Exception), self._rounds.following():  # a fault in the game is left for solving to report
            state = player.start()
            while (work := work + 1 + player.requests) < _MOST_REQUESTS:
                shares = shares or _has_one_twice(self._told_apart(state))
                held |= self._constants.keys() & map(id, parts_in(state))
                state = player.start() if isinstance(state, End) else player.go_on(state)[0]
        return shares, held


def _has_one_twice(parts: Iterable[Any]) -> bool:
    ids = list(map(id, parts))
    return len(set(ids)) < len(ids)


def _can_change(part: Any) -> bool:
    if options := getattr(type(part), "__dataclass_params__", None):
        return not options.frozen
    return isinstance(part, list | dict | set | deque)
