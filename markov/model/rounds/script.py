"""Dice that answer from a script, so that a round can be run once for every way that it can go."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, TypeAlias

from ...errors import InputError, LimitError, whole_number
from . import throws
from .dice import REFUSED, AnyMove, Dice, moves_of
from .throws import Die, Faces, Throw, cards_of, faces_of

Request: TypeAlias = Callable[[int, Faces], Throw]

MOST_REQUESTS = 300  # to the dice in one call of `round`
MOST_WAYS = 5_000_000  # that a round can go from one state, as far as its first decision
_FEW_REQUESTS = 3
_new, _fill = Counter.__new__, dict.update  # five times as fast as calling Counter


class RollsOnAndOn(InputError):  # noqa: N818
    """A round that can be played, but not followed."""


def rolls_on_and_on() -> RollsOnAndOn:
    return RollsOnAndOn(
        "The round asks the dice here again and again, so it can go more ways than can be followed. In place of a loop "
        "that rolls again, call dice.untimed() and return a state. For many dice, use dice.total, dice.pool or "
        "dice.tally."
    )


def too_many_ways() -> LimitError:
    return LimitError(
        f"The round can go over {MOST_WAYS:,} ways, a limit that --no-limit does not lift. Ask the dice for less, "
        "as with dice.total, split the round in two with dice.untimed(), or use `simulate`."
    )


@lru_cache(512)
def _throw(request: Request, number: int, faces: Faces) -> Throw:
    return request(number, faces)


class Script(Dice):
    """The answers move on like an odometer: the last through all its values, then the one before it.

    Paths are never merged by looking at the caller's variables, since half-finished expressions cannot be seen there.
    """

    def __init__(self, given: tuple[Any, ...] = ()) -> None:
        super().__init__()
        self.answers = list(given)
        self.asked = 0
        self.weight = self.out_of = 1  # the chance of the answers beyond those given
        self._wheels: list[tuple[Iterator[tuple[Any, int]], int, int]] = []  # the values to come; weight, out of

    @contextmanager
    def _new_request(self, at: int) -> Iterator[None]:
        """Around a request with no answer yet. The round may catch what is wrong with it, but not a limit."""
        if self._halt or at >= MOST_REQUESTS:
            self._leave(rolls_on_and_on())
        try:
            yield
        except (LimitError, RollsOnAndOn) as error:
            self._leave(error)
        except InputError:
            if at == len(self.answers):
                self.answers.append(self._turn_to(Throw([(REFUSED, 1)], 1)))
            raise

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        with self._new_request(at):
            faces = cards_of(die) if request is throws.draws else faces_of(die)
            answer = self._turn_to(_throw(request, whole_number(n, "The number of dice or cards"), faces))
        self.answers.append(answer)
        return answer

    def _turn_to(self, throw: Throw) -> Any:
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
                self.weight = before * weight
                self.asked, self._rolled, self._untimed = 0, False, False
                self._points = self._halt = None
                return True
            wheels.pop()
            self.answers.pop()
        return False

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

    def choose(self, side: str, moves: Iterable[AnyMove]) -> AnyMove:
        at, self.asked = self.asked, self.asked + 1
        if at < len(self.answers) and self.answers[at] is not REFUSED:
            if isinstance(moves, Iterator):  # used up, as it is when the move is really chosen
                list(moves)
            move: AnyMove = self.answers[at]
            return move
        with self._new_request(at):
            offered = moves_of(side, moves)
        self._leave((side, offered))


class Probe(Script):
    """Takes one way at random. The product of the numbers of results on it estimates all the ways (Knuth, 1975)."""

    def __init__(self, given: tuple[Any, ...], below: Callable[[int], int], most_ways: float) -> None:
        super().__init__(given)
        self._below, self._most_ways = below, most_ways
        self.ways = 1

    def _turn_to(self, throw: Throw) -> Any:
        self.ways *= len(throw.results)
        if self.ways > self._most_ways:
            raise rolls_on_and_on() if len(self.answers) > _FEW_REQUESTS else too_many_ways()
        return throw.results[self._below(len(throw.results))][0]
