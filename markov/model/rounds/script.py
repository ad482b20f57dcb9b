"""Dice that answer from a script, so that a round can be run once for every way that it can go."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from typing import Any, TypeAlias

from ...errors import InputError, LimitError, whole_number
from ...work import PULSE
from ..faults import USUAL_CAUSES
from ..inner import REFUSED
from ..random_source import RandomSource
from . import throws
from .dice import AnyMove, Dice, Halt, moves_of
from .throws import Die, FaceWeights, Throw, cards_of, faces_of

Request: TypeAlias = Callable[[int, FaceWeights], Throw]

MOST_REQUESTS = 300  # to the dice in one run
MOST_WAYS = 5_000_000  # that are followed one by one from one place, as far as a decision
FIRST_LOOK = 100_000  # requests to the dice, after which it is asked whether the end is in sight
_PROBES = 40
_LONG_LOOP = 40  # requests in one way
_new, _fill = Counter.__new__, dict.update  # five times as fast as calling Counter


class RollsOnAndOn(InputError):  # noqa: N818
    """A round that can be played, but not followed."""


class TooManyWaysError(LimitError):
    """The same, for a round that does come to an end."""


def rolls_on_and_on() -> RollsOnAndOn:
    return RollsOnAndOn("The dice are asked here again and again, in more ways than can be followed one by one.")


def too_many_ways() -> TooManyWaysError:
    return TooManyWaysError(
        f"The dice can fall here in over {MOST_WAYS:,} ways that must be followed one by one, a limit that --no-limit "
        "does not lift."
    )


@lru_cache(512)
def _throw(request: Request, number: int, faces: FaceWeights) -> Throw:
    return request(number, faces)


class Script(Dice):
    """The answers move on like an odometer: the last through all its values, then the one before it."""

    ways_before = 0
    _probe: tuple[Callable[[int], int], float] | None = (
        None  # to take one way at random; and the most that it may be one of
    )
    _ways = 1

    def __init__(self, given: tuple[Any, ...] = ()) -> None:
        super().__init__()
        self.answers = list(given)
        self.asked = 0
        self.weight = self.out_of = 1  # the chance of the answers beyond those given
        self._wheels: list[tuple[Iterator[tuple[Any, int]], int, int]] = []  # the values to come; weight, out of

    def _new_request(self, at: int, find: Callable[..., Any], *arguments: Any) -> Any:
        """Look into a request with no answer yet. The round may catch what is wrong with it, but not a limit."""
        if self._halt or at >= MOST_REQUESTS:
            self._leave(rolls_on_and_on())
        try:
            return find(*arguments)
        except LimitError as error:
            self._leave(error)
        except InputError:
            if at == len(self.answers):
                self.answers.append(self._turn_to(Throw([(REFUSED, 1)], 1)))
            raise

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        self.answers.append(answer := self._turn_to(self._new_request(at, self._throw, request, n, die)))
        return answer

    def _throw(self, request: Request, n: int, die: Any) -> Throw:
        faces = cards_of(die) if request is throws.draws else faces_of(die)
        if type(die) is not int:
            self._offer(face for face, _ in faces)
        return _throw(
            request, n if type(n) is int and n >= 0 else whole_number(n, "The number of dice or cards"), faces
        )

    def _offer(self, faces: Iterable[Any]) -> None:
        """Lets a subclass see the faces or moves of a new request."""

    def _turn_to(self, throw: Throw) -> Any:
        if self._probe:
            below, most_ways = self._probe
            self._ways *= len(throw.results)
            if self._ways > most_ways:
                self._leave(too_many_ways())
            return throw.results[below(len(throw.results))][0]
        rest = iter(throw.results)
        answer, weight = next(rest)
        self.out_of *= throw.total
        self._wheels.append((rest, self.weight, self.out_of))
        self.weight *= weight
        return answer

    def move_on(self) -> bool:
        """Go to the next way, if there is one."""
        wheels = self._wheels
        while wheels:
            rest, before, self.out_of = wheels[-1]
            for self.answers[-1], weight in rest:
                self.ways_before += 1
                self.weight = before * weight
                self.asked, self._rolled, self._untimed = 0, False, False
                self._points = self._halt = None
                return True
            wheels.pop()
            self.answers.pop()
        return False

    def not_repeatable(self) -> InputError:
        """The fault of a run that has not asked for all that an earlier one did."""
        return InputError(f"The same state gave other requests to the same dice. {USUAL_CAUSES}")

    def require_an_end(self, unused: "Script", run: Callable[["Script"], object]) -> None:
        """Refuse ways that are too many. `unused` is a script as this one was at first, and `run` runs with one.

        The product of the numbers of results on a way taken at random estimates them all (Knuth, 1975).
        """
        PULSE.get()()
        if self.ways_before > MOST_WAYS:
            raise too_many_ways()
        if len(self.answers) - len(unused.answers) > _LONG_LOOP:
            raise rolls_on_and_on()
        below, room = RandomSource(0).below, MOST_WAYS * _PROBES
        for _ in range(_PROBES):
            probe = copy(unused)
            probe.answers, probe._probe = list(unused.answers), (below, room)
            with suppress(Halt):
                run(probe)
            probe._require_no_limit_met()
            room -= probe._ways

    # These are the hot path of following a round, which is why each repeats three lines.

    def roll(self, die: Die) -> Any:
        at, self.asked, self._rolled = self.asked, self.asked + 1, True
        if at < len(self.answers) and (answer := self.answers[at]) is not REFUSED:
            return answer
        return self._first_answer(at, throws.rolls, 1, die)

    def total(self, n: int, die: Die) -> Any:
        at, self.asked, self._rolled = self.asked, self.asked + 1, True
        if at < len(self.answers) and (answer := self.answers[at]) is not REFUSED:
            return answer
        return self._first_answer(at, throws.totals, n, die)

    def pool(self, n: int, die: Die) -> Any:
        at, self.asked, self._rolled = self.asked, self.asked + 1, True
        if at < len(self.answers) and (answer := self.answers[at]) is not REFUSED:
            return answer
        return self._first_answer(at, throws.pools, n, die)

    def draw(self, n: int, cards: Iterable[Any]) -> Any:
        at, self.asked, self._rolled = self.asked, self.asked + 1, True
        if at < len(self.answers) and (answer := self.answers[at]) is not REFUSED:
            return answer
        return self._first_answer(at, throws.draws, n, cards)

    def tally(self, n: int, die: Die) -> Counter[Any]:
        at, self.asked, self._rolled = self.asked, self.asked + 1, True
        if at >= len(self.answers) or (answer := self.answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.tallies, n, die)
        counter: Counter[Any] = _new(Counter)
        _fill(counter, answer)
        return counter

    def choose(self, side: Hashable, moves: Iterable[AnyMove], *, in_turn: bool = False) -> AnyMove:
        at, self.asked = self.asked, self.asked + 1
        if at < len(self.answers) and self.answers[at] is not REFUSED:
            if isinstance(moves, Iterator):  # used up, as it is when the move is really chosen
                list(moves)
            move: AnyMove = self.answers[at]
            return move
        offered = self._new_request(at, moves_of, side, moves)
        self._offer(offered)
        self._leave((side, tuple(offered), bool(in_turn)))
