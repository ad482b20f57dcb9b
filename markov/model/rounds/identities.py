"""A typed state is made of new objects. The game's own may hold one object twice, or one of the game's constants."""

from collections import Counter, deque
from collections.abc import Container, Iterable
from contextlib import suppress
from copy import copy, deepcopy
from functools import cached_property
from itertools import combinations, starmap
from typing import Any

from ...errors import quoted
from ..literals import UnknownShapeError, fields_of, fits, is_a_record, parts_in
from ..random_source import RandomSource
from ..steps import End
from .follow import Rounds
from .outside import Outside
from .playing import Player

_MOST_REQUESTS = 20_000  # calls and answers of real play, in which such objects are looked for


class Identities:
    """What real play with random moves shows of the objects in the states that are like a typed one."""

    def __init__(self, rounds: Rounds, start: Any, typed: Any) -> None:
        self._rounds, self._start, self._typed = rounds, start, typed
        parts = [part for part in parts_in(typed) if self._is_known_by_identity(part)]
        pairs = [(part, each) for part in parts for each in self._constants.values() if _are_alike(part, each)]
        self._lookalikes = {id(part): part for part, _ in pairs}  # the parts that may be constants
        self._shares = False  # whether play has met a state that holds one object twice
        self._meant: dict[int, dict[int, Any]] = {key: {} for key in self._lookalikes}  # by id, what each has been
        self._most_places = Counter[int]()  # by id, in which one state has held each constant
        self._has_twins = any(starmap(_are_alike, combinations(self._told_apart(typed, self._lookalikes), 2)))
        if self._has_twins or pairs:
            self._play()
        for key in (key for key, meant in self._meant.items() if not meant):  # play has met nothing like it
            alike = {id(each): each for part, each in pairs if id(part) == key}
            # One that can change may be a pattern, from which the game makes new objects.
            self._meant[key] = alike | ({0: None} if any(map(_can_change, alike.values())) else {})

    @cached_property
    def _constants(self) -> dict[int, Any]:
        return Outside([self._rounds.game]).objects

    def as_in_play(self) -> Any:
        """The state with the game's constants in it. It is refused if it is unclear which objects it holds."""
        if (self._has_twins and self._shares) or _has_one_twice(filter(_can_change, parts_in(self._start))):
            raise UnknownShapeError("The game holds one object in two places, which cannot be typed.")
        for part in filter(_has_untyped_fields, parts_in(self._typed)):
            raise UnknownShapeError(f"{quoted(part)} has fields that cannot be typed.")
        for key, meant in self._meant.items():
            if len(meant) > 1:
                raise UnknownShapeError(f"The game may have several objects like {quoted(self._lookalikes[key])}.")
        found = {key: each for key, meant in self._meant.items() for each in meant.values() if each is not None}
        if any(places > max(self._most_places[key], 1) for key, places in Counter(map(id, found.values())).items()):
            raise UnknownShapeError("Several parts of it look like one of the game's own objects.")
        return deepcopy(self._typed, found) if found else self._typed

    def _is_known_by_identity(self, part: Any) -> bool:
        if self._rounds.plan.vocabulary.tells_objects_apart:
            return is_a_record(type(part)) or _can_change(part) or (type(part) is tuple and bool(part))
        return is_a_record(type(part)) and part != copy(part)

    def _told_apart(self, state: Any, constants: Container[int]) -> list[Any]:
        """Its parts of which two equal ones are not as good as one."""
        parts = (part for part in parts_in(state) if type(part) is not tuple)
        return [
            part
            for part in parts
            if _can_change(part) or (id(part) not in constants and self._is_known_by_identity(part))
        ]

    def _play(self) -> None:
        random, work = RandomSource(0), 0
        player = Player(self._rounds, self._start, random, lambda asked: random.below(len(asked.moves)))
        player.may_need_best_play = False
        with suppress(Exception), self._rounds.following():  # a fault in the game is left for solving to report
            state = player.start()
            while (work := work + 1 + player.requests) < _MOST_REQUESTS:
                self._note(state)
                state = player.start() if isinstance(state, End) else player.go_on(state)[0]

    def _note(self, state: Any) -> None:
        self._shares = self._shares or _has_one_twice(self._told_apart(state, self._constants))
        parts = list(parts_in(state))
        self._most_places |= Counter(id(part) for part in parts if id(part) in self._constants)
        for key, typed in self._lookalikes.items():
            for part in (part for part in parts if _are_alike(typed, part)):
                self._meant[key] |= {id(part): part} if id(part) in self._constants else {0: None}  # a new object


def _are_alike(typed: Any, other: Any) -> bool:
    return type(typed) is type(other) and fits(typed, other)


def _has_untyped_fields(part: Any) -> bool:
    """Its constructor has set them as for a new object, which play may since have changed."""
    return is_a_record(type(part)) and not getattr(part, "__dict__", {}).keys() <= fields_of(part).keys()


def _has_one_twice(parts: Iterable[Any]) -> bool:
    ids = list(map(id, parts))
    return len(set(ids)) < len(ids)


def _can_change(part: Any) -> bool:
    if options := getattr(type(part), "__dataclass_params__", None):
        return not options.frozen
    return isinstance(part, list | dict | set | deque)
