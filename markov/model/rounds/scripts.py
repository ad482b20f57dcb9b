"""Where the dice get their answers: from a script that tries every way, or from real luck."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, NoReturn

from ...errors import InputError, LimitError, MarkovError
from ...limits import OR_SIMULATE, tick
from ..inner import Points
from ..random_source import RandomSource
from .throws import Request, at_random, rolls

_MOST_REQUESTS = 300  # to the dice in one way
_MOST_WAYS = 5_000_000  # that are followed one by one from one place
_SOME_REQUESTS = 200_000  # in all of those, after which their number is forecast
_MOST_REAL_DICE = 2_000_000  # in one round
ONE_BY_ONE = (
    "Ways are followed one by one in a lambda with no name, a property or a method such as `__next__`, and where "
    f"there is no source. Roll in a plain function instead{OR_SIMULATE}."
)
_AGAIN_AND_AGAIN = f"The dice are asked here again and again, over {_MOST_REQUESTS} times on end. {ONE_BY_ONE}"
_TOO_MANY_WAYS = (
    f"The dice can fall here in over {_MOST_WAYS:,} ways, a limit that --no-limit does not lift. {ONE_BY_ONE}"
)


class Halt(BaseException):
    """Leaves a game's code early. No `except Exception` catches it."""


class RollsOnAndOn(InputError):  # noqa: N818
    """A round that can be played, but not followed."""


class GrowsWithoutEnd(RollsOnAndOn):
    """The same, for the sake of the variable with this `name`."""

    name = ""


class TooManyWaysError(LimitError):
    """The same, for a round that does come to an end."""


class Asked(NamedTuple):
    """A decision that has no answer yet."""

    side: Hashable
    moves: Sequence[Any]
    in_turn: bool


class Answers:
    """The answers of one way through some code, and what else that has told the dice."""

    is_real = False  # whether this is one real play, in which a bag's items have their true order

    def __init__(self, given: Sequence[Any] = ()) -> None:
        self.answers = list(given)
        self.shown: list[Any] | None = None  # if it is wanted: what each request gave the game
        self.begin()

    def begin(self) -> None:
        self.asked = 0
        self.has_rolled = self.is_untimed = self.is_used = self.has_dealt = False
        self.is_reordered = False  # whether real play and a script ask otherwise
        self.points: Points = None
        self.time = 0  # the rounds that a simulator has counted
        self.counted = 0  # a bit for each of its returned counters that has begun
        self.halted: Asked | BaseException | None = None  # it is kept, since a bare `except` may catch `Halt`

    def luck(self, request: Request, number: int, weights: Any) -> Any:
        at = self.asked
        self.asked = at + 1
        self.has_rolled = self.is_used = True
        if at == len(self.answers) or self.halted:
            self.answers.append(self._anew(self.new_luck, request, number, weights))
        return self.answers[at]

    def move(self, asked: Asked) -> int:
        """The place of the move that is played."""
        at, self.asked, self.is_used = self.asked, self.asked + 1, True
        if at == len(self.answers) or self.halted:
            self.answers.append(self._anew(self.new_move, asked))
        place: int = self.answers[at]
        return place

    def _anew(self, answer: Callable[..., Any], *arguments: Any) -> Any:
        """The game may catch a bad request, but not a limit."""
        if self.halted:
            raise Halt
        try:
            return answer(*arguments)
        except MarkovError as error:
            self.halt(error)

    def new_luck(self, request: Request, number: int, weights: Any) -> Any:
        self.halt(LookupError("The answers have run out."))

    def new_move(self, asked: Asked) -> int:
        self.halt(asked)

    def halt(self, reason: Asked | BaseException) -> NoReturn:
        self.halted, self.is_used = self.halted or reason, True
        raise Halt


class Script(Answers):
    """Its answers move on like an odometer: the last through all its values, then the one before it."""

    def __init__(self, given: Sequence[Any] = ()) -> None:
        super().__init__(given)
        self.weight = self.out_of = 1  # the chance of the answers beyond those given
        self.ways, self._done = 1, 0.0
        self._wheels: list[tuple[Iterator[tuple[Any, int]], int, int]] = []  # the values to come; weight, out of

    def new_luck(self, request: Request, number: int, weights: Any) -> Any:
        if self.asked > _MOST_REQUESTS:
            raise RollsOnAndOn(_AGAIN_AND_AGAIN)
        is_hopeless = self.ways * self.asked > _SOME_REQUESTS and self.ways > 4 * _MOST_WAYS * self._done
        if self.ways > _MOST_WAYS or is_hopeless:
            raise TooManyWaysError(_TOO_MANY_WAYS)
        results, total = request(number, weights)
        rest = iter(results)
        answer, weight = next(rest)
        self.out_of *= total
        self._wheels.append((rest, self.weight, self.out_of))
        self.weight *= weight
        return answer

    def new_move(self, asked: Asked) -> int:
        if self.asked > _MOST_REQUESTS:
            raise RollsOnAndOn(_AGAIN_AND_AGAIN)
        self.halt(asked)

    def move_on(self) -> bool:
        """Go to the next way, if there is one."""
        self._done += self.weight / self.out_of
        while self._wheels:
            rest, before, self.out_of = self._wheels[-1]
            for self.answers[-1], weight in rest:
                self.ways += 1
                self.weight = before * weight
                self.begin()
                tick()
                return True
            self._wheels.pop()
            self.answers.pop()
        return False


class RealLuck(Answers):
    """Rolls one die at a time. `decide` gives the place of a move."""

    is_real = True

    def __init__(self, random: RandomSource, decide: Callable[[Asked], int]) -> None:
        super().__init__()
        self.random, self._decide = random, decide

    def luck(self, request: Request, number: int, weights: Any) -> Any:
        self.asked = asked = self.asked + (number or 1)
        if asked > _MOST_REAL_DICE or self.halted:
            limit = f"One round rolls over {_MOST_REAL_DICE:,} dice, the limit."
            self.halt(InputError(f"{limit} If a loop rolls again, see that it can end."))
        self.has_rolled = True
        answer = self.random.face(weights) if request is rolls else at_random(request, number, weights, self.random)
        self.answers.append(answer)
        return answer

    def move(self, asked: Asked) -> int:
        self.asked, self.is_used = self.asked + 1, True
        if self.asked > _MOST_REAL_DICE:
            self.halt(InputError(f"One round has over {_MOST_REAL_DICE:,} choices, the limit. See that it can end."))
        try:
            self.answers.append(place := self._decide(asked))
        except BaseException as error:  # it is none of the game's business
            self.halt(error)
        return place
