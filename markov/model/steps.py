"""What a game is: a start, and for each state one of three kinds of step."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias

from ..errors import InputError, quoted, whole_number
from ..ratios import fraction, mpq, mpz, whole_weights, written

if TYPE_CHECKING:
    from .random_source import RandomSource

ENDLESS = "endless"
FINISHED = "finished"  # the outcome of a game that names no other
UNFINISHED = "unfinished"  # a game that a simulator gave up
RESULTS = ("a", "b", "draw")
OUTCOMES = (*RESULTS, ENDLESS)
_MAPPINGS = (dict, Mapping)  # the first is much faster to test for
_WHOLE = frozenset({int, type(mpz())})


@dataclass(frozen=True, slots=True)
class End:
    """The game is over. The outcome is anything hashable but `"endless"`."""

    outcome: Hashable = FINISHED
    score: int | Fraction | None = None

    def __post_init__(self) -> None:
        if self.score is not None:
            object.__setattr__(self, "score", checked_score(self.score))
        try:
            hash(self.outcome)
        except TypeError:
            raise InputError(f"An outcome must be hashable, and {quoted(self.outcome)} is not.") from None
        if self.outcome == ENDLESS:
            raise InputError("The outcome 'endless' is kept for play that never ends. Give it another name.")


_ENDINGS = {(True, False): End("a"), (False, True): End("b"), (False, False): End("draw")}


def ending(a_has_any: object, b_has_any: object) -> End:
    """How a game ends when a side, or both, has nothing left."""
    return _ENDINGS[bool(a_has_any), bool(b_has_any)]


class Holding(NamedTuple):
    """What a side has: as it is shown, and as a count of the game's units."""

    shown: str
    left: int


@dataclass(slots=True, init=False)
class Chance:
    """Luck picks the next state, in proportion to its weight, and `rounds` rounds pass.

    Whole numbers are relative weights. With a `Fraction` among them, all are probabilities.
    """

    weights: Mapping[Any, int]
    rounds: int
    score: int | Fraction | None

    def __init__(
        self, weights: Mapping[Any, int | Fraction], rounds: int = 1, score: int | Fraction | None = None
    ) -> None:
        try:
            values = weights.values()
            plain = _WHOLE.issuperset(map(type, values)) and min(values) > 0
        except (AttributeError, TypeError, ValueError):
            plain = False
        self.weights = weights if plain else _checked(weights)  # type: ignore[assignment]
        self.rounds = rounds if type(rounds) is int and rounds >= 0 else whole_number(rounds, "rounds")
        self.score = None if score is None else checked_score(score)


def is_a_number(outcome: object) -> bool:
    return isinstance(outcome, Real) and not isinstance(outcome, bool) and outcome - outcome == 0


def numbers_in_order(outcomes: Iterable[Any]) -> list[Any]:
    """The outcomes, with those that are numbers sorted among their own places."""
    outcomes = list(outcomes)
    numbers = iter(sorted(filter(is_a_number, outcomes)))
    return [next(numbers) if is_a_number(each) else each for each in outcomes]


def checked_score(points: object) -> int | Fraction:
    if not isinstance(points, Rational):
        raise InputError(f"The score {quoted(points)} is not exact. Give a whole number or a Fraction.")
    top, bottom = int(points.numerator), int(points.denominator)
    return top if bottom == 1 else Fraction(top, bottom)


def _checked(weights: Mapping[Any, Any]) -> dict[Any, int]:
    """Positive whole weights, from any that are allowed."""
    if not isinstance(weights, Mapping):
        raise InputError("Chance takes a mapping from each next state to its weight, such as {'won': 1}.")
    for state, weight in weights.items():
        if not isinstance(weight, Rational):
            raise InputError(
                f"The weight of {quoted(state)} is {quoted(weight)}, of the type {type(weight).__name__}. "
                "Give a whole number or a Fraction: a float is not exact."
            )
        if int(weight.numerator) < 0:
            raise InputError(f"The weight of {quoted(state)} is negative. Weights go from 0 up.")
    possible = {state: mpq(int(w.numerator), int(w.denominator)) for state, w in weights.items() if w}
    total = sum(possible.values())
    if not total:
        raise InputError("Chance needs at least one next state with a weight above 0.")
    if total != 1 and not all(isinstance(weight, Integral) for weight in weights.values()):
        raise InputError(
            f"The probabilities add up to {quoted(written(fraction(total)))}, not 1. "
            "Mend them, or give only whole numbers, which are relative weights."
        )
    return whole_weights(possible)


class Both(Enum):
    SIDES = "A and B"
    __hash__ = object.__hash__

    def __str__(self) -> str:
        return self.value


BOTH = Both.SIDES  # the chooser of a secret choice, whose moves are all the pairs of A's and B's


def require_a_side(side: object) -> None:
    if not isinstance(side, Hashable) or isinstance(side, tuple):
        raise InputError(f"The side that chooses is 'a', 'b' or the name of an outcome, not {quoted(side)}.")


@dataclass(frozen=True, slots=True)
class Choice:
    """A side picks a move, which names the next state. It takes no time. The side is the name of its own outcome."""

    side: Any
    moves: Mapping[Any, Any]

    def __post_init__(self) -> None:
        if type(self.side) is not str:
            require_a_side(self.side)
        if not isinstance(self.moves, _MAPPINGS) or not self.moves:
            raise InputError("Choice takes a mapping from each move's name to its next state, with one or more.")


class ChoiceInTurn(Choice):
    """One whose game says that a side is meant to know the other's move."""

    __slots__ = ()


def next_states(step: object) -> Iterable[Any]:
    return step.weights if isinstance(step, Chance) else step.moves.values() if isinstance(step, Choice) else ()


class Mixes(NamedTuple):
    """Best play at a secret choice: how often each side plays each of its moves."""

    a: dict[Hashable, Fraction]
    b: dict[Hashable, Fraction]

    def draw(self, random: "RandomSource") -> tuple[Hashable, ...]:
        return tuple(random.weighted(whole_weights({move: mpq(p) for move, p in mix.items() if p})) for mix in self)


Step: TypeAlias = End | Chance | Choice


def require_hashable(state: object) -> None:
    try:
        hash(state)
    except TypeError:
        raise InputError(f"A state must be hashable, and {quoted(state)} is not. Try a tuple.") from None


def not_a_step(state: object, returned: object) -> InputError:
    return InputError(f"step({quoted(state)}) returned {quoted(returned)}. It must return End, Chance or Choice.")


class Game(Protocol):
    """A game written in steps: anything with these two methods. States are any hashable values."""

    def start(self) -> Any: ...

    def step(self, state: Any, /) -> Step: ...


class RoundGame(Protocol):
    """A game written in rounds: `round` asks the dice, and returns the next state or an `End`."""

    def start(self) -> Any: ...

    def round(self, state: Any, dice: Any, /) -> Any: ...


Playable: TypeAlias = Game | RoundGame
