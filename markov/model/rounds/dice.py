"""The `dice` that a game's `round` is given, and the kind that really rolls."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, NoReturn, TypeAlias, TypeVar

from ...errors import InputError, MarkovError, quoted, whole_number
from ..faults import USUAL_CAUSES
from ..inner import REFUSED
from ..steps import BOTH, checked_score, require_a_side
from . import throws
from .throws import Die, Request

if TYPE_CHECKING:
    from ..random_source import RandomSource

AnyMove = TypeVar("AnyMove", bound=Hashable)
OtherMove = TypeVar("OtherMove", bound=Hashable)
Face = TypeVar("Face")
Play: TypeAlias = Callable[[Any, "Dice"], Any]  # a round, given its state; or a part of one, given its variables

ROLLED, UNTIMED = 1, 2  # the flags of what a round has done; it takes time if they are just ROLLED
_MOST_REAL_DICE = 2_000_000  # in one round
_new, _fill = Counter.__new__, dict.update  # five times as fast as calling Counter


class Halt(BaseException):
    """Leaves a round early: at a decision with no answer yet, or at a limit. No `except Exception` catches it."""


class _NothingToChooseError(InputError, IndexError):
    """A game may catch it as it would that of `random.choice`."""


class Dice:
    """A round's luck and decisions. A die is a number of sides, a sequence of faces, or a mapping of weights."""

    def __init__(self) -> None:
        self._answers: list[Any] = []  # to the requests so far, and to any that are to be answered as before
        self._asked = self._flags = 0
        self._points: int | Fraction | None = None
        self._halt: Halt | None = None  # it is kept, since a bare `except` may catch it

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        """Answer a request for luck that has no answer yet, and add that to the answers."""
        raise NotImplementedError

    def _first_move(self, at: int, side: Hashable, moves: Iterable[AnyMove], in_turn: bool) -> AnyMove:
        """The same for a decision."""
        raise NotImplementedError

    def _run(self, play: Play, state: Any) -> Any:
        """Play once with these dice. The result is None if they halt it."""
        try:
            result = play(state, self)
        except (Halt, Exception):
            if not self._halt:
                raise
        if self._halt:
            return None
        if self._asked < len(self._answers):
            raise InputError(f"The same state gave other requests to the same dice. {USUAL_CAUSES}")
        return result

    def _leave(self, *reason: object) -> NoReturn:
        self._halt = self._halt or Halt(*reason)
        raise self._halt

    def _require_no_limit_met(self) -> None:
        """Once the round is left, raise the error for which it was halted, at the line that asked."""
        if self._halt and isinstance(error := self._halt.args[0], Exception):
            raise error.with_traceback(self._halt.__traceback__) from None

    # These are the hot path of following a round, which is why each repeats three lines.

    def roll(self, die: Die) -> Any:
        """One face."""
        at, self._asked, self._flags = self._asked, self._asked + 1, self._flags | ROLLED
        if at >= len(self._answers) or (answer := self._answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.rolls, 1, die)
        return answer

    def total(self, n: int, die: Die) -> Any:
        """The sum of n dice."""
        at, self._asked, self._flags = self._asked, self._asked + 1, self._flags | ROLLED
        if at >= len(self._answers) or (answer := self._answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.totals, n, die)
        return answer

    def pool(self, n: int, die: Die) -> tuple[Any, ...]:
        """The faces of n dice, highest first."""
        at, self._asked, self._flags = self._asked, self._asked + 1, self._flags | ROLLED
        if at >= len(self._answers) or (answer := self._answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.pools, n, die)
        return answer  # type: ignore[no-any-return]

    def tally(self, n: int, die: Die) -> Counter[Any]:
        """How many of n dice show each face."""
        at, self._asked, self._flags = self._asked, self._asked + 1, self._flags | ROLLED
        if at >= len(self._answers) or (answer := self._answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.tallies, n, die)
        counter: Counter[Any] = _new(Counter)
        _fill(counter, answer)
        return counter

    def draw(self, n: int, cards: Iterable[Any]) -> tuple[Any, ...]:
        """n of the cards, drawn without putting back, highest first."""
        at, self._asked, self._flags = self._asked, self._asked + 1, self._flags | ROLLED
        if at >= len(self._answers) or (answer := self._answers[at]) is REFUSED:
            answer = self._first_answer(at, throws.draws, n, cards)
        return answer  # type: ignore[no-any-return]

    def choose(self, side: Hashable, moves: Iterable[AnyMove], *, in_turn: bool = False) -> AnyMove:
        """The move that a side picks, knowing all that has been rolled and chosen.

        `in_turn` says that it is meant to know the move that the other side has just made.
        """
        at, self._asked = self._asked, self._asked + 1
        if at >= len(self._answers) or self._answers[at] is REFUSED:
            return self._first_move(at, side, moves, bool(in_turn))
        if isinstance(moves, Iterator):  # used up, as it is when the move is first chosen
            list(moves)
        move: AnyMove = self._answers[at]
        return move

    def choose_both(self, moves_a: Iterable[AnyMove], moves_b: Iterable[OtherMove]) -> tuple[AnyMove, OtherMove]:
        """A's move and B's, where neither side knows the other's."""
        for_a, for_b = moves_of("a", moves_a), moves_of("b", moves_b)
        if len(for_a) == 1:
            return for_a[0], self.choose("b", for_b, in_turn=True) if len(for_b) > 1 else for_b[0]
        if len(for_b) == 1:
            return self.choose("a", for_a, in_turn=True), for_b[0]
        return self.choose(BOTH, list(product(for_a, for_b)))

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """One of `range(start, stop, step)`, as `random.randrange` gives."""
        return self.choice(range(start) if stop is None else range(start, stop, step))

    def randint(self, a: int, b: int) -> int:
        """A whole number from a to b, with both ends, as `random.randint` gives."""
        return self.choice(range(a, b + 1))

    def choice(self, faces: Sequence[Face]) -> Face:
        """One of a sequence, as `random.choice` gives. The faces need not be hashable."""
        if not len(faces):
            error = InputError if isinstance(faces, range) else _NothingToChooseError
            raise error("There is nothing to pick from. Say what happens then, before you ask.")
        face: Face = faces[self.roll(len(faces)) - 1]
        return face

    def untimed(self) -> None:
        """This call of `round` takes no time."""
        self._flags |= UNTIMED

    def score(self, points: int | Fraction) -> None:
        """Add to the game's score, which A wants high and B low."""
        self._points = (self._points or 0) + (points if type(points) is int else checked_score(points))


def moves_of(side: Hashable, moves: Iterable[AnyMove]) -> list[AnyMove]:
    """Each move once, in the order given."""
    if type(side) is not str:
        require_a_side(side)
    offered: Any = list(moves) if isinstance(moves, Iterable) else None
    try:
        distinct = list(dict.fromkeys(offered))
    except TypeError:
        raise InputError(
            f"dice.choose takes a list of hashable moves, and {quoted(offered or moves)} is not. Try tuples."
        ) from None
    if not distinct:
        raise InputError("dice.choose was given no move. Say what happens when there is none, before you ask.")
    return distinct


class RealDice(Dice):
    """Rolls one die at a time. `decide` is given all that the round has been told so far, and gives the move."""

    def __init__(self, random: "RandomSource", decide: Callable[[tuple[Any, ...]], Any]) -> None:
        super().__init__()
        self._random, self._decide, self._thrown = random, decide, 0

    def _first_answer(self, at: int, request: Request, n: int, die: Any) -> Any:
        self._answers.append(REFUSED)
        number = whole_number(n, "The number of dice or cards")
        self._thrown += number or 1
        if self._thrown > _MOST_REAL_DICE:
            limit = f"One round rolls over {_MOST_REAL_DICE:,} dice, the limit."
            self._leave(InputError(f"{limit} If a loop rolls again, see that it can end."))
        answer = self._answers[-1] = throws.at_random(request, number, die, self._random)
        return answer

    def _first_move(self, at: int, side: Hashable, moves: Iterable[AnyMove], in_turn: bool) -> AnyMove:
        self._answers.append(REFUSED)
        offered = moves_of(side, moves)
        try:
            move: AnyMove = self._decide(tuple(self._answers[:-1])) if len(offered) > 1 else offered[0]
        except MarkovError as error:
            self._leave(error)
        self._answers[-1] = move
        return move
