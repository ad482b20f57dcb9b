"""The `dice` that a game's `round` is given, and the kind that really rolls."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from fractions import Fraction
from itertools import product
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from ...errors import InputError, MarkovError, quoted, whole_number
from ..inner import REFUSED
from ..steps import BOTH, checked_score, require_a_side
from .throws import Die, Tally, cards_of, faces_of, highest_first, require_cards, require_numbers, sides_of

if TYPE_CHECKING:
    from ..random_source import RandomSource

AnyMove = TypeVar("AnyMove", bound=Hashable)
OtherMove = TypeVar("OtherMove", bound=Hashable)
Face = TypeVar("Face")

_MOST_REAL_DICE = 2_000_000  # in one round


class Halt(BaseException):
    """Leaves a round early: at a decision with no answer yet, or at a limit. No `except Exception` catches it."""


class _NothingToChooseError(InputError, IndexError):
    """A game may catch it as it would that of `random.choice`."""


class Dice(ABC):
    """A round's luck and decisions. A die is a number of sides, a sequence of faces, or a mapping of weights."""

    def __init__(self) -> None:
        self._rolled = self._untimed = False
        self._points: int | Fraction | None = None
        self._halt: Halt | None = None  # it is kept, since a bare `except` may catch it

    def _leave(self, *reason: object) -> NoReturn:
        self._halt = self._halt or Halt(*reason)
        raise self._halt

    def _require_no_limit_met(self) -> None:
        """Once the round is left, raise the error for which it was halted, at the line that asked."""
        if self._halt and isinstance(error := self._halt.args[0], Exception):
            raise error.with_traceback(self._halt.__traceback__) from None

    @abstractmethod
    def roll(self, die: Die) -> Any:
        """One face."""

    @abstractmethod
    def total(self, n: int, die: Die) -> Any:
        """The sum of n dice."""

    @abstractmethod
    def pool(self, n: int, die: Die) -> tuple[Any, ...]:
        """The faces of n dice, highest first."""

    @abstractmethod
    def tally(self, n: int, die: Die) -> Counter[Any]:
        """How many of n dice show each face."""

    @abstractmethod
    def draw(self, n: int, cards: Iterable[Any]) -> tuple[Any, ...]:
        """n of the cards, drawn without putting back, highest first."""

    @abstractmethod
    def choose(self, side: Hashable, moves: Iterable[AnyMove], *, in_turn: bool = False) -> AnyMove:
        """The move that a side picks, knowing all that has been rolled and chosen.

        `in_turn` says that it is meant to know the move that the other side has just made.
        """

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
        self._untimed = True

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
        self._random, self._decide = random, decide
        self.seen: list[Any] = []  # every answer so far
        self._thrown = 0

    def _count(self, n: int) -> int:
        self._rolled = True
        self.seen.append(REFUSED)
        number = whole_number(n, "The number of dice or cards")
        self._thrown += number or 1
        if self._thrown > _MOST_REAL_DICE:
            limit = f"One round rolls over {_MOST_REAL_DICE:,} dice, the limit."
            self._leave(InputError(f"{limit} If a loop rolls again, see that it can end."))
        return number

    def _faces(self, number: int, die: Die) -> list[Any]:
        if sides := sides_of(die):
            return [self._random.below(sides) + 1 for _ in range(number)]
        weights = dict(faces_of(die))
        return [self._random.weighted(weights) for _ in range(number)]

    def _told(self, answer: Any) -> Any:
        self.seen[-1] = answer
        return answer

    def roll(self, die: Die) -> Any:
        return self._told(self._faces(self._count(1), die)[0])

    def total(self, n: int, die: Die) -> Any:
        n = self._count(n)
        if not sides_of(die):
            die = dict(faces := faces_of(die))
            require_numbers(faces)
        return self._told(sum(self._faces(n, die)))

    def pool(self, n: int, die: Die) -> tuple[Any, ...]:
        self._told(faces := highest_first(self._faces(self._count(n), die)))
        return faces

    def tally(self, n: int, die: Die) -> Counter[Any]:
        n = self._count(n)
        weights = None if sides_of(die) else dict(faces_of(die))
        shown = Counter(self._faces(n, weights or die))
        # In the die's own order, as when the round is followed.
        counts = {face: shown[face] for face in weights or sorted(shown) if face in shown}
        self._told(Tally(counts.items()))
        return Counter(counts)

    def draw(self, n: int, cards: Iterable[Any]) -> tuple[Any, ...]:
        number, copies = self._count(n), cards_of(cards)
        require_cards(number, copies)
        left, drawn = dict(copies), []
        for _ in range(number):
            drawn.append(self._random.weighted(left))
            left[drawn[-1]] -= 1
        self._told(hand := highest_first(drawn))
        return hand

    def choose(self, side: Hashable, moves: Iterable[AnyMove], *, in_turn: bool = False) -> AnyMove:
        self.seen.append(REFUSED)
        offered = moves_of(side, moves)
        try:
            move: AnyMove = self._told(self._decide(tuple(self.seen[:-1])) if len(offered) > 1 else offered[0])
        except MarkovError as error:
            self._leave(error)
        return move
