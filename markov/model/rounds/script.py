"""Dice that answer from a script, so that a round can be run once for every way that it can go."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from copy import copy
from functools import lru_cache
from typing import Any

from ...errors import InputError, LimitError, whole_number
from ...limits import (
    tick,
)
from ..inner import REFUSED
from ..random_source import RandomSource
from .dice import AnyMove, Dice, Play, moves_of
from .throws import FaceWeights, Request, Throw, cards_of, draws, faces_of

_MOST_REQUESTS = 300  # to the dice in one run
_MOST_WAYS = 5_000_000  # that are followed one by one from one place, as far as a decision
_LOOK_EVERY = 100_000  # requests to the dice, after which it is asked whether the end is in sight
_PROBES = 40
_LONG_LOOP = 40  # requests in one way

_AGAIN_AND_AGAIN = "The dice are asked here again and again, in more ways than can be followed one by one."
_TOO_MANY_WAYS = (
    f"The dice can fall here in over {_MOST_WAYS:,} ways that must be followed one by one, a limit that --no-limit "
    "does not lift."
)


class RollsOnAndOn(InputError):  # noqa: N818
    """A round that can be played, but not followed."""


class TooManyWaysError(LimitError):
    """The same, for a round that does come to an end."""


@lru_cache(512)
def _throw(request: Request, number: int, faces: FaceWeights) -> Throw:
    return request(number, faces)


class Script(Dice):
    """The answers move on like an odometer: the last through all its values, then the one before it."""

    _probe: tuple[RandomSource, int] | None = None  # to take one way at random; and the most that it may be one of
    _ways = 1  # that it is one of, by the results so far

    def __init__(self, given: tuple[Any, ...] = ()) -> None:
        super().__init__()
        self._given, self._answers = given, list(given)
        self.weight = self.out_of = 1  # the chance of the answers beyond those given
        self.ways_before = self.requests = 0  # the ways so far, and their requests to the dice
        self.next_look: float = _LOOK_EVERY
        self._wheels: list[tuple[Iterator[tuple[Any, int]], int, int]] = []  # the values to come; weight, out of

    def _new_request(self, at: int, find: Callable[..., Any], *arguments: Any) -> Any:
        """Look into a request with no answer yet. The round may catch what is wrong with it, but not a limit."""
        if self._halt or at >= _MOST_REQUESTS:
            self._leave(RollsOnAndOn(_AGAIN_AND_AGAIN))
        try:
            return find(*arguments)
        except LimitError as error:
            self._leave(error)
        except InputError:
            if at == len(self._answers):
                self._turn_to(Throw([(REFUSED, 1)], 1))
            raise

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        return self._turn_to(self._new_request(at, self._throw, request, n, die))

    def _first_move(self, at: int, side: Hashable, moves: Iterable[AnyMove], in_turn: bool) -> AnyMove:
        offered = self._new_request(at, moves_of, side, moves)
        self._offer(offered)
        self._leave((side, tuple(offered), in_turn))

    def _throw(self, request: Request, n: int, die: Any) -> Throw:
        faces = cards_of(die) if request is draws else faces_of(die)
        if type(die) is not int:
            self._offer(face for face, _ in faces)
        number = n if type(n) is int and n >= 0 else whole_number(n, "The number of dice or cards")
        return _throw(request, number, faces)

    def _offer(self, faces: Iterable[Any]) -> None:
        """Lets a subclass see the faces or moves of a new request."""

    def _turn_to(self, throw: Throw) -> Any:
        """Add a wheel to the odometer, and give its first value."""
        if self._probe:
            random, most_ways = self._probe
            self._ways *= len(throw.results)
            if self._ways > most_ways:
                self._leave(TooManyWaysError(_TOO_MANY_WAYS))
            answer, _ = throw.results[random.below(len(throw.results))]
        else:
            rest = iter(throw.results)
            answer, weight = next(rest)
            self.out_of *= throw.total
            self._wheels.append((rest, self.weight, self.out_of))
            self.weight *= weight
        self._answers.append(answer)
        return answer

    def move_on(self, play: Play, state: Any) -> bool:
        """Go to the next way through what is being run, if there is one."""
        self.requests += self._asked
        if self.requests > self.next_look:
            self.next_look += _LOOK_EVERY
            self._require_an_end(play, state)
        while self._wheels:
            rest, before, self.out_of = self._wheels[-1]
            for self._answers[-1], weight in rest:
                self.ways_before += 1
                self.weight = before * weight
                self._asked = self._flags = 0
                self._points = self._halt = None
                return True
            self._wheels.pop()
            self._answers.pop()
        return False

    def _require_an_end(self, play: Play, state: Any) -> None:
        """Refuse ways that are too many.

        The product of the numbers of results on a way taken at random estimates them all (Knuth, 1975).
        """
        tick()
        if self.ways_before > _MOST_WAYS:
            raise TooManyWaysError(_TOO_MANY_WAYS)
        if len(self._answers) - len(self._given) > _LONG_LOOP:
            raise RollsOnAndOn(_AGAIN_AND_AGAIN)
        random, room = RandomSource(0), _MOST_WAYS * _PROBES
        for _ in range(_PROBES):
            probe = copy(self)
            Script.__init__(probe, self._given)
            probe._probe = random, room
            probe._run(play, state)
            probe._require_no_limit_met()
            room -= probe._ways
