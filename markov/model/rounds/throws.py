"""What dice and cards can show together, and in how many ways.

n dice with face weights w[1..k] show face i exactly c[i] times in n! / (c[1]! ... c[k]!) * w[1]^c[1] ... w[k]^c[k]
ways. n cards drawn from m[i] copies of each card hold c[i] of it in C(m[1], c[1]) ... C(m[k], c[k]) ways.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from functools import lru_cache
from math import comb
from numbers import Integral, Rational
from typing import Any, NamedTuple, TypeAlias

from ...errors import InputError, LimitError, quoted, whole_number
from ...limits import (
    OR_SIMULATE,
)
from ..random_source import RandomSource
from ..steps import Chance

Die: TypeAlias = int | Iterable[Any] | Mapping[Any, Any]
Hand: TypeAlias = tuple[Any, ...]
Request: TypeAlias = Callable[[int, "FaceWeights"], "Throw"]  # such as `totals`, of so many dice with these faces

MOST_RESULTS = 1_000_000  # of one request to the dice
_PLAIN = frozenset({int, str, Fraction})
_NOTATION = re.compile(r"\s*([0-9]*[dD][0-9]+([-+:][0-9dD]+)*|[468]|1[02]|20|100)\s*")


class FaceWeights(tuple[tuple[Any, int], ...]):
    """Each face or card once, with its weight. Two are never equal, since 1 may not stand in for True in a cache."""

    __slots__ = ()
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__


class Tally(tuple[tuple[Any, int], ...]):
    """How many dice show each face: what `dice.tally` gives, in a form that can be part of a state."""

    __slots__ = ()

    def __str__(self) -> str:
        return " + ".join(f"{count} x {face}" for face, count in self) or "no dice"


class Throw(NamedTuple):
    results: list[tuple[Any, int]]  # each with its weight
    total: int


def _too_many(what: str) -> LimitError:
    return LimitError(
        f"{what} too many results to follow: the limit is {MOST_RESULTS:,}, and --no-limit does not lift it. "
        f"Use fewer dice or give faces that do the same the same name{OR_SIMULATE}."
    )


def _sides_of(die: Die) -> int | None:
    """The number of sides, if that is how the die is given."""
    if type(die) is int and die > 0:
        return die
    return whole_number(die, "A die's number of sides", 1) if isinstance(die, Integral) else None


def faces_of(die: Die) -> FaceWeights:
    if sides := _sides_of(die):
        if sides > MOST_RESULTS:
            raise _too_many("A die with so many sides has")
        return _numbered(sides)
    if not isinstance(die, Iterable) or (isinstance(die, str) and _NOTATION.fullmatch(die)):
        raise InputError(
            f"{quoted(die)} is not a die. Give a number of sides, a list of faces, or a mapping from face to weight. "
            "For 2d6, write dice.total(2, 6)."
        )
    try:
        faces = tuple(die)
        return (
            _weighted(tuple(die.items()), _kinds(faces)) if isinstance(die, Mapping) else _listed(faces, _kinds(faces))
        )
    except TypeError:
        raise InputError(f"The faces of {quoted(die)} must be hashable. Use tuples in place of lists.") from None


def cards_of(cards: Iterable[Any]) -> FaceWeights:
    """The cards are a collection, or a mapping from each card to its number of copies."""
    try:
        each = tuple(cards)
        if isinstance(cards, Mapping):
            return _counted(tuple(cards.items()), _kinds(each))
        return _listed(each, _kinds(each)) if each else FaceWeights()
    except TypeError:
        raise InputError(f"Cannot draw from {quoted(cards)}. Give a list of hashable cards.") from None


def _kinds(faces: tuple[Any, ...]) -> Hashable:
    """What tells these faces from others that are equal to them, as an IntEnum is to a number."""
    kinds = tuple(map(type, faces))
    return kinds if _PLAIN.issuperset(kinds) else (kinds, repr(faces))


@lru_cache(64)
def _numbered(sides: int) -> FaceWeights:
    return FaceWeights((face, 1) for face in range(1, sides + 1))


@lru_cache(1024)
def _counted(copies: tuple[tuple[Hashable, Any], ...], _kinds: Hashable) -> FaceWeights:
    return FaceWeights((card, whole_number(n, "The number of copies of a card")) for card, n in copies if n != 0)


@lru_cache(1024)
def _listed(faces: tuple[Hashable, ...], kinds: Hashable) -> FaceWeights:
    first: dict[Hashable, Hashable] = {}
    for face in faces:
        other = first.setdefault(face, face)
        if type(other) is not type(face) and not _PLAIN.issuperset((type(other), type(face))):
            raise InputError(f"{quoted(other)} and {quoted(face)} are the same to Python. Give them different values.")
    return _weighted(tuple(Counter(faces).items()), kinds)


@lru_cache(1024)
def _weighted(weights: tuple[tuple[Hashable, Any], ...], _kinds: Hashable) -> FaceWeights:
    if not any(weight for _, weight in weights):
        raise InputError("A die needs at least one face, with a weight above 0.")
    if any(isinstance(face, Mapping) for face, _ in weights):
        raise InputError(
            "That is several dice, not one. Give one die, and ask for several with dice.total or dice.pool."
        )
    return FaceWeights((face, int(weight)) for face, weight in Chance(dict(weights)).weights.items())


def _highest_first(faces: Iterable[Any]) -> tuple[Any, ...]:
    try:
        return tuple(sorted(faces, reverse=True))
    except TypeError:
        raise InputError(
            "These faces or cards cannot be put in order, highest first. Make them all numbers or all text, "
            "or count them with dice.tally."
        ) from None


def _require_numbers(faces: Iterable[tuple[Any, int]]) -> None:
    for face, _ in faces:
        if not isinstance(face, Rational):
            raise InputError(
                f"dice.total cannot add up the face {quoted(face)}. Give whole numbers or Fractions, "
                "or count the faces with dice.tally."
            )


def _require_cards(number: int, cards: FaceWeights) -> None:
    if number > (held := sum(copies for _, copies in cards)):
        raise InputError(f"Cannot draw {number:,} of {held:,} cards. Draw min(n, len(cards)), or end the game first.")


def _throw(results: Iterable[tuple[Any, int]]) -> Throw:
    found = list(results)
    return Throw(found, sum(weight for _, weight in found))


def rolls(_number: int, faces: FaceWeights) -> Throw:
    return _throw(faces)


def totals(number: int, faces: FaceWeights) -> Throw:
    _require_numbers(faces)
    ways: dict[Any, int] = {0: 1}
    for done in range(number):
        if (number - done) * len(ways) * len(faces) > 20 * MOST_RESULTS:
            raise _too_many("The total of so many dice has")
        more: dict[Any, int] = defaultdict(int)
        for total, weight in ways.items():
            for face, share in faces:
                more[total + face] += weight * share
        ways = more
    return _throw(ways.items())


def _hands(
    number: int, faces: FaceWeights, run: Callable[[Any, int], Hand], are_cards: bool = False
) -> list[tuple[Hand, int]]:
    """Each way to share out a number among the faces, with its weight. `run` writes so many of one face."""
    rooms = [weight if are_cards else number for _, weight in faces]
    room_left, most = sum(rooms), _most_hands(number) if are_cards else MOST_RESULTS
    # By their size, the hands of the faces that have been taken so far. Both faces and hands go from the last.
    hands: dict[int, list[tuple[Hand, int]]] = defaultdict(list, {0: [((), 1)]})
    for (face, share), room in zip(reversed(faces), reversed(rooms), strict=True):
        room_left, found = room_left - room, 0
        for size, rests in sorted(hands.items(), reverse=True):
            for count in range(max(number - size - room_left, 0), min(number - size, room) + 1):
                if (found := found + len(rests)) > most:
                    raise _too_many("So many dice or cards have")
                if count:
                    ways = comb(share, count) if are_cards else comb(size + count, count) * share**count
                    part = run(face, count)
                    hands[size + count] += [(part + rest, ways * more) for rest, more in rests]
    return hands[number][::-1]


def _most_hands(length: int) -> int:
    """A long hand counts as several."""
    return 30 * MOST_RESULTS // max(length, 30)


def _require_few_hands(number: int, faces: FaceWeights, most: int) -> None:
    if min(number, len(faces) - 1) > 30 or comb(number + len(faces) - 1, number) > most:
        raise _too_many("So many dice have")


def _in_order(number: int, faces: FaceWeights, are_cards: bool) -> Throw:
    hands = _hands(number, faces, lambda face, count: (face,) * count, are_cards)
    return _throw((_highest_first(hand), weight) for hand, weight in hands)


def tallies(number: int, faces: FaceWeights) -> Throw:
    _require_few_hands(number, faces, MOST_RESULTS)
    return _throw((Tally(hand), weight) for hand, weight in _hands(number, faces, lambda *counted: (counted,)))


def pools(number: int, faces: FaceWeights) -> Throw:
    _require_few_hands(number, faces, _most_hands(number))
    return _in_order(number, faces, are_cards=False)


def draws(number: int, cards: FaceWeights) -> Throw:
    _require_cards(number, cards)
    if comb(len(cards), min(number, len(cards))) > MOST_RESULTS:
        raise _too_many("So many cards have")
    return _in_order(number, cards, are_cards=True)


def at_random(request: Request, number: int, die: Any, random: RandomSource) -> Any:
    """One result of a request. It is really rolled or drawn, one at a time, and so is a test of the formulas above."""
    if request is draws:
        _require_cards(number, cards := cards_of(die))
        left, drawn = dict(cards), []
        for _ in range(number):
            drawn.append(random.weighted(left))
            left[drawn[-1]] -= 1
        return _highest_first(drawn)
    sides = _sides_of(die)
    weights = {} if sides else dict(faces_of(die))
    if request is totals:
        _require_numbers(weights.items())
    faces = [random.below(sides) + 1 if sides else random.weighted(weights) for _ in range(number)]
    if request is tallies:  # in the die's own order, as when the round is followed
        shown = Counter(faces)
        return Tally((face, shown[face]) for face in weights or sorted(shown) if face in shown)
    if request is pools:
        return _highest_first(faces)
    return sum(faces) if request is totals else faces[0]
