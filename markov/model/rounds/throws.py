"""What dice and cards can show together, and in how many ways.

n dice with face weights w[1..k] show face i exactly c[i] times in n! / (c[1]! ... c[k]!) * w[1]^c[1] ... w[k]^c[k]
ways. n cards drawn from m[i] copies of each card hold c[i] of it in C(m[1], c[1]) ... C(m[k], c[k]) ways.
Faces are known here only by their places in a list, so that each run of a round gets back its own objects.
"""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from math import comb
from typing import Any, NamedTuple, TypeAlias

from ...errors import LimitError
from ...limits import OR_SIMULATE
from ..random_source import RandomSource

Weights: TypeAlias = int | tuple[int, ...]  # of each face; a number stands for so many that are equally likely
Request: TypeAlias = Callable[[int, Any], "Throw"]  # one of `rolls`, `totals`, `pools`, `pips` and `draws`

MOST_RESULTS = 1_000_000  # of one request to the dice


class Throw(NamedTuple):
    results: list[tuple[Any, int]]  # each with its weight
    total: int


class Numbered(NamedTuple):
    """A die whose faces are added up."""

    faces: tuple[Any, ...] | range
    weights: Weights
    kinds: tuple[type, ...] = ()  # keeps 2 from standing in for Fraction(2) in a cache


def _too_many(what: str, way_on: str = "Use fewer dice or merge the faces that have the same effect") -> LimitError:
    return LimitError(
        f"{what} too many results to follow: the limit is {MOST_RESULTS:,}, and --no-limit does not lift it. "
        f"{way_on}{OR_SIMULATE}."
    )


def listed(weights: Weights) -> tuple[int, ...]:
    if isinstance(weights, int) and weights > MOST_RESULTS:
        raise _too_many("A die with so many sides has")
    return (1,) * weights if isinstance(weights, int) else weights


def _throw(results: list[tuple[Any, int]]) -> Throw:
    return Throw(results, sum(weight for _, weight in results))


@lru_cache(512)
def rolls(_number: int, weights: Weights) -> Throw:
    return _throw(list(enumerate(listed(weights))))


@lru_cache(512)
def totals(number: int, die: Numbered) -> Throw:
    weights = listed(die.weights)
    ways: dict[Any, int] = {0: 1}
    for done in range(number):
        if (number - done) * len(ways) * len(weights) > 20 * MOST_RESULTS:
            raise _too_many("The total of so many dice has")
        more: dict[Any, int] = defaultdict(int)
        for total, weight in ways.items():
            for face, share in zip(die.faces, weights, strict=True):
                more[total + face] += weight * share
        ways = more
    return _throw(list(ways.items()))


@lru_cache(64)
def pools(number: int, weights: Weights) -> Throw:
    """Each hand is the places of its faces, in rising order."""
    return _pool(number, each := listed(weights), range(len(each)))


@lru_cache(64)
def pips(number: int, sides: int) -> Throw:
    """The same for ordinary dice, whose hands are their faces, highest first."""
    return _pool(number, listed(sides), range(sides, 0, -1))


def count_of_pools(number: int, faces: int) -> int:
    return comb(number + faces - 1, number)


def _pool(number: int, weights: tuple[int, ...], names: range) -> Throw:
    faces = len(weights)
    if min(number, faces - 1) > 30 or count_of_pools(number, faces) > _most_hands(number):
        die = f"icepool.d({faces}).highest({number}, keep)"
        way_on = f"If only a sum of the best counts, roll the die that Icepool gives for it, as in dice.roll({die})"
        raise _too_many("So many dice have", f"{way_on}. Otherwise use fewer dice")
    return _hands(number, weights, names, are_cards=False)


@lru_cache(512)
def draws(number: int, weights: Weights) -> Throw:
    copies = listed(weights)
    if comb(len(copies), min(number, len(copies))) > MOST_RESULTS:
        raise _too_many("So many cards have")
    return _hands(number, copies, range(len(copies)), are_cards=True)


def _most_hands(length: int) -> int:
    """A long hand counts as several."""
    return 30 * MOST_RESULTS // max(length, 30)


def _hands(number: int, weights: tuple[int, ...], names: range, are_cards: bool) -> Throw:
    """Each way to share out a number among the faces."""
    rooms = [weight if are_cards else number for weight in weights]
    room_left, most = sum(rooms), _most_hands(number)
    # By their size, the hands of the faces that have been taken so far. Both faces and hands go from the last.
    hands: dict[int, list[tuple[tuple[int, ...], int]]] = defaultdict(list, {0: [((), 1)]})
    for face, share in reversed(list(enumerate(weights))):
        room_left, found = room_left - rooms[face], 0
        for size, rests in sorted(hands.items(), reverse=True):
            for count in range(max(number - size - room_left, 0), min(number - size, rooms[face]) + 1):
                if (found := found + len(rests)) > most:
                    raise _too_many("So many dice or cards have")
                if count:
                    ways = comb(share, count) if are_cards else comb(size + count, count) * share**count
                    part = (names[face],) * count
                    hands[size + count] += [(part + rest, ways * more) for rest, more in rests]
    return _throw(hands[number][::-1])


def at_random(request: Request, number: int, weights: Any, random: RandomSource) -> Any:
    """One result of a request for several. They are really rolled or drawn, and so test the formulas above."""
    if request is totals:
        return sum(weights.faces[random.face(weights.weights)] for _ in range(number))
    if request is pips:
        return tuple(sorted((random.face(weights) + 1 for _ in range(number)), reverse=True))
    if request is pools:
        return tuple(sorted(random.face(weights) for _ in range(number)))
    left, drawn = list(listed(weights)), []
    for _ in range(number):
        drawn.append(random.face(tuple(left)))
        left[drawn[-1]] -= 1
    return tuple(sorted(drawn))
