"""The `dice` that a game's `round` is given."""

import re
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, MutableSequence, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise, product, starmap
from math import isfinite, lcm
from numbers import Integral, Rational, Real
from typing import Any, NoReturn, TypeAlias, TypeVar, cast

from ...errors import InputError, quoted, whole_number
from ..inner import shown
from ..steps import BOTH, Chance, checked_score, require_a_side
from .recipes import ATOMS
from .scripts import Answers, Asked, Halt
from .throws import Numbered, Request, Weights, draws, pips, pools, rolls, totals
from .values import Unordered, Values, is_plain

Die: TypeAlias = int | Iterable[Any] | Mapping[Any, Any]
Faces: TypeAlias = tuple[Sequence[Any], Weights]  # each face once, and their weights
Span: TypeAlias = tuple[tuple[int, int], tuple[int, int]]  # its ends as ratios, which are quick to look up
AnyMove = TypeVar("AnyMove")
OtherMove = TypeVar("OtherMove")
Face = TypeVar("Face")

_NOTATION = re.compile(r"\s*([0-9]*[dD][0-9]+([-+:][0-9dD]+)*|[468]|1[02]|20|100)\s*")
_NOTHING = "There is nothing to pick from. Say what happens then, before you ask."
_INT, _SEQUENCES = frozenset({int}), (list, tuple)


class _NothingToChooseError(InputError, IndexError):
    """A game may catch it as it would that of `random.choice`."""


class Dice:
    """A round's luck and decisions. A die is a number of sides, a sequence of faces, or a mapping of weights."""

    def __init__(self, values: Values | None = None, is_quiet: bool = False) -> None:
        self._values, self._source, self._is_quiet = values or Values(), Answers(), is_quiet
        self._lately = deque[tuple[list[int], tuple[int, ...]]](maxlen=4)  # weights that need not be checked again
        self._plan: Any = None  # by which a simulator's result is read
        self._has_shuffled = False  # whether some way has put a whole list in order, for all to see

    def __repr__(self) -> str:
        return "dice"

    def __deepcopy__(self, _: object) -> "Dice":
        return self

    def _run(self, source: Answers, play: Callable[..., Any], arguments: Iterable[Any]) -> Any:
        """Call a game's code with these answers. The result is None if it stops at a decision."""
        self._source, result = source, None
        try:
            result = play(*arguments)
        except (Halt, Exception) as error:
            if not source.halted:
                raise
            if isinstance(source.halted, BaseException):
                raise source.halted.with_traceback(error.__traceback__) from None
        if isinstance(source.halted, BaseException):
            raise source.halted
        return None if source.halted else result

    @contextmanager
    def _quiet(self) -> Iterator[None]:
        """Meanwhile what the game prints goes nowhere."""
        was_quiet, self._is_quiet = self._is_quiet, True
        try:
            yield
        finally:
            self._is_quiet = was_quiet

    def _told(self, value: Face) -> Face:
        if self._source.shown is not None:
            self._source.shown.append(self._values.frozen(value, in_order=True))
        return value

    # Luck

    def roll(self, die: Die) -> Any:
        """One face."""
        source = self._source
        if type(die) is int and die > 0:
            face = source.luck(rolls, 1, die) + 1
        else:
            given = [*die.values()] if type(die) is dict else None
            for listed, whole in self._lately:
                if listed == given:
                    face = [*die][source.luck(rolls, 1, whole)]  # type: ignore[misc]
                    break
            else:
                faces, weights = self._faces(die)
                face = faces[source.luck(rolls, 1, weights)]
        return face if source.shown is None else self._told(face)

    def total(self, n: int, die: Die) -> Any:
        """The sum of n dice."""
        faces, weights = self._faces(die)
        if isinstance(faces, range):
            return self._told(self._source.luck(totals, _count(n), Numbered(faces, weights)))
        for face in (face for face in faces if not isinstance(face, Rational)):
            raise InputError(
                f"dice.total cannot add up the face {quoted(face)}. Give whole numbers or Fractions, "
                "or count the faces with dice.tally."
            )
        numbered = Numbered(tuple(faces), weights, tuple(map(type, faces)))
        return self._told(self._source.luck(totals, _count(n), numbered))

    def pool(self, n: int, die: Die) -> tuple[Any, ...]:
        """The faces of n dice, highest first."""
        if type(die) is int and die > 0:
            hand: tuple[int, ...] = self._source.luck(pips, _count(n), die)
            return self._told(hand)
        return self._told(self._highest_first(pools, _count(n), *self._faces(die)))

    def tally(self, n: int, die: Die) -> Counter[Any]:
        """How many of n dice show each face."""
        if issubclass(type(die), Unordered):
            iter(die)  # type: ignore[arg-type]  # which a bag refuses, since the keys show its order
        return self._told(Counter(self._hand(pools, _count(n), self._faces(die))))

    def draw(self, n: int, cards: Iterable[Any]) -> tuple[Any, ...]:
        """n of the cards, drawn without putting back, highest first."""
        return self._told(self._highest_first(draws, _count(n), *self._cards(_count(n), cards)))

    def _hand(self, request: Request, number: int, die: Faces) -> list[Any]:
        """So many faces or cards, in the order in which the die lists them."""
        return list(map(die[0].__getitem__, self._source.luck(request, number, die[1])))

    def _highest_first(self, request: Request, number: int, faces: Sequence[Any], weights: Weights) -> tuple[Any, ...]:
        hand = self._hand(request, number, (faces, weights))
        try:
            hand.sort(reverse=True)
            if isinstance(faces, range) or ATOMS.issuperset(map(type, faces)):
                return tuple(hand)
            # Cards that are level, though they differ, lie in the order in which they came.
            firsts = [0, *(place for place, (high, low) in enumerate(pairwise(hand), 1) if low < high), len(hand)]
        except TypeError:
            raise InputError(
                "These faces or cards cannot be put in order, highest first. Make them all numbers or all text, "
                "or count them with dice.tally."
            ) from None
        return tuple(card for first, last in pairwise(firsts) for card in self._dealt(hand[first:last], last - first))

    def _dealt(self, cards: Sequence[Any], number: int) -> list[Any]:
        """So many cards, one after another."""
        faces, weights = self._copies(list(cards))
        left, dealt = dict(enumerate(weights)), []
        for _ in range(number):
            face = list(left)[self._source.luck(rolls, 1, tuple(left.values())) if len(left) > 1 else 0]
            dealt.append(faces[face])
            left[face] -= 1
            if not left[face]:
                del left[face]
        return dealt

    def _faces(self, die: Any) -> Faces:
        if type(die) is int and die > 0:
            return range(1, die + 1), die
        if type(die) is dict and _INT.issuperset(map(type, whole := tuple(die.values()))) and whole and min(whole) > 0:
            self._lately.appendleft((list(whole), whole))
            return tuple(die), whole
        if type(die := _in_any_order(die)) in _SEQUENCES and die and ATOMS.issuperset(map(type, die)):
            return _counted(tuple(die))
        if isinstance(die, Integral):
            sides = whole_number(die, "A die's number of sides", 1)
            return range(1, sides + 1), sides
        if not isinstance(die, Iterable) or (isinstance(die, str) and _NOTATION.fullmatch(die)):
            raise InputError(
                f"{quoted(die)} is not a die. Give a number of sides, a list of faces, or a mapping from face to "
                "weight. For 2d6, write dice.total(2, 6)."
            )
        if isinstance(die, Mapping):
            weights = Chance(dict(die.items())).weights if any(die.values()) else {}
            found: Faces = tuple(weights), tuple(map(int, weights.values()))
        else:
            found = self._listed(die)
        if not found[0]:
            raise InputError("A die needs at least one face, with a weight above 0.")
        if isinstance(found[0][0], Mapping) and isinstance(found[0][0], Hashable):  # as Icepool's dice are
            raise InputError(
                "That is several dice, not one. Give one die, and ask for several with dice.total or dice.pool."
            )
        return found

    def _listed(self, faces: Iterable[Any]) -> Faces:
        if isinstance(faces, range):
            return faces, max(0, (faces.stop - faces.start - 1 + 2 * (faces.step < 0)) // faces.step + 1)
        faces = _in_any_order(faces) if issubclass(type(faces), set) else faces
        each = tuple(_in_one_order(faces) if type(faces) in (set, frozenset) else faces)
        return _counted(each) if ATOMS.issuperset(map(type, each)) else self._copies(each)

    def _copies(self, faces: Sequence[Any]) -> tuple[tuple[Any, ...], tuple[int, ...]]:
        objects = dict(zip(map(id, faces), faces, strict=True))  # a shoe of cards has each many times
        return self._distinct(objects.values(), Counter(map(id, faces)).values())

    def _distinct(self, faces: Iterable[Any], weights: Iterable[int]) -> tuple[tuple[Any, ...], tuple[int, ...]]:
        """Faces are one only if no code can tell them apart."""
        first: dict[Hashable, Any] = {}
        sums: dict[Hashable, int] = {}
        for face, weight in zip(faces, weights, strict=True):
            if weight:
                first.setdefault(key := self._values.identity(face), face)
                sums[key] = sums.get(key, 0) + weight
        return tuple(first.values()), tuple(sums.values())

    def _cards(self, wanted: int, cards: Iterable[Any]) -> Faces:
        """The cards are a collection, or a mapping from each card to its number of copies."""
        cards = _in_any_order(cards)
        if not isinstance(cards, Iterable):
            raise InputError(f"Cannot draw from {quoted(cards)}. Give a list of cards.")
        if isinstance(cards, Mapping):
            copies = [whole_number(each, "The number of copies of a card") for each in cards.values()]
            found: Faces = self._distinct(cards, copies)
        else:
            found = self._listed(cards)
        if wanted > (held := found[1] if isinstance(found[1], int) else sum(found[1])):
            raise InputError(
                f"Cannot draw {wanted:,} of {held:,} cards. Draw min(n, len(cards)), or end the game first."
            )
        return found

    # The same as `random`

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int:
        """One of `range(start, stop, step)`."""
        if not (numbers := range(start) if stop is None else range(start, stop, step)):
            raise InputError(_NOTHING)
        return self.choice(numbers)

    def randint(self, a: int, b: int) -> int:
        """A whole number from a to b, with both ends."""
        if type(a) is type(b) is int and a <= b and self._source.shown is None:  # the same, in a quarter of the time
            face: int = a + self._source.luck(rolls, 1, b - a + 1)
            return face
        return self.randrange(a, b + 1)

    def choice(self, seq: Sequence[Face]) -> Face:
        """One of a sequence."""
        faces, weights = self._listed(_by_place(seq := _in_any_order(seq)))
        if not faces:
            raise _NothingToChooseError(_NOTHING)
        face: Face = self._told(faces[self._source.luck(rolls, 1, weights)])
        return face

    def choices(
        self, population: Sequence[Face], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Face]:
        """A list of k picks, each put back. A weight that is a float means the decimal that it prints as."""
        faces, whole = self._weighted(population, weights, cum_weights) if k > 0 else ((), 0)
        return self._told([faces[self._source.luck(rolls, 1, whole)] for _ in range(k)])

    def _weighted(self, population: Sequence[Any], weights: Any, cum_weights: Any) -> Faces:
        population = _by_place(population)
        if weights is None and cum_weights is None:
            found = self._listed(population)
        else:
            ends: list[Any] = list(map(exactly, cum_weights) if weights is None else accumulate(map(exactly, weights)))
            shares = [high - low for low, high in pairwise([0, *ends])]
            if len(shares) != len(population) or min(shares, default=0) < 0:
                raise InputError("`choices` takes a weight of 0 or more for each of its items.")
            scale = lcm(*(share.denominator for share in shares))
            found = self._distinct(population, (int(share * scale) for share in shares))
        if not found[0]:
            raise _NothingToChooseError(_NOTHING)
        return found

    def sample(self, population: Sequence[Face], k: int, *, counts: Iterable[int] | None = None) -> list[Face]:
        """A list of k picks, none put back."""
        cards = self._population(population, k, counts)
        self._source.has_rolled = self._source.is_used = True
        return self._told(self._dealt(cards, k))

    def _population(self, population: Sequence[Any], k: int, counts: Iterable[int] | None) -> Sequence[Any]:
        if counts is not None:
            population = [card for card, count in zip(population, counts, strict=True) for _ in range(count)]
        self._cards(_count(k), population)
        return population

    def shuffle(self, x: MutableSequence[Any]) -> None:
        """Put a list in a random order."""
        self._has_shuffled |= not self._source.is_real
        for place, card in enumerate(self.sample(list(x), len(x))):
            x[place] = card

    def random(self) -> Any:
        """A number from 0 to 1, which may only be compared with numbers."""
        return self.uniform(0, 1)

    def uniform(self, a: float, b: float) -> Any:
        """A number from a to b, which may only be compared with numbers."""
        self._source.has_rolled = self._source.is_used = True
        return a if a == b else Uniform(self, _span(a, b))

    # Decisions, time and score

    def choose(self, side: Hashable, moves: Iterable[AnyMove], *, in_turn: bool = False) -> AnyMove:
        """The move that a side picks, knowing all that has been rolled and chosen.

        `in_turn` says that it is meant to know the move that the other side has just made.
        """
        if type(side) is not str:
            require_a_side(side)
        offered = self._moves(moves)
        move: AnyMove = offered[self._source.move(Asked(side, offered, bool(in_turn))) if len(offered) > 1 else 0]
        return self._told(move)

    def choose_both(self, moves_a: Iterable[AnyMove], moves_b: Iterable[OtherMove]) -> tuple[AnyMove, OtherMove]:
        """A's move and B's, where neither side knows the other's."""
        for_a, for_b = self._moves(moves_a), self._moves(moves_b)
        self._source.has_rolled = self._source.is_used = True
        if len(for_a) == 1 or len(for_b) == 1:
            return self.choose("a", for_a, in_turn=True), self.choose("b", for_b, in_turn=True)
        pairs = list(product(for_a, for_b))
        return self._told(pairs[self._source.move(Asked(BOTH, pairs, False))])

    def _moves(self, moves: Iterable[Any]) -> Sequence[Any]:
        """Each move once, in the order given."""
        if type(moves) not in _SEQUENCES and not isinstance(moves, Iterable):
            raise InputError(f"dice.choose takes a list of moves, and {quoted(moves)} is not.")
        if not (offered := self._listed(moves)[0]):
            raise InputError("dice.choose was given no move. Say what happens when there is none, before you ask.")
        return offered

    def untimed(self) -> None:
        """This call of `round` takes no time."""
        self._source.is_untimed = self._source.is_used = True

    def score(self, points: int | Fraction) -> None:
        """Add to the game's score, which A wants high and B low."""
        source = self._source
        source.points, source.is_used = (source.points or 0) + checked_score(points), True


def _by_place(items: Any) -> Any:
    """`random` picks by index, so from a mapping it gets the values at the keys 0, 1, 2 and so on."""
    return [items[place] for place in range(len(items))] if isinstance(items, Mapping) else items


def _in_any_order(items: Any) -> Any:
    return items._unordered() if issubclass(type(items), Unordered) else items


def _in_one_order(items: Any) -> list[Any]:
    """A copy of a set may list its items otherwise."""
    try:
        return sorted(items, key=None if is_plain(tuple(items)) else shown)
    except TypeError:
        return sorted(items, key=shown)


def _count(n: Any) -> int:
    return n if type(n) is int and n >= 0 else whole_number(n, "The number of dice or cards")


@lru_cache(1024)
def _counted(faces: tuple[Any, ...]) -> Faces:
    copies = Counter(faces)
    return tuple(copies), tuple(copies.values())


def exactly(number: Any) -> Fraction:
    """A float means the decimal that it prints as."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if not (isinstance(number, Real) and isfinite(number)):
        raise InputError(f"{quoted(number)} is not a number that luck can be weighed by or compared with.")
    return Fraction(repr(float(number)))


@lru_cache(256, typed=True)
def _span(a: Any, b: Any) -> Span:
    low, high = sorted(map(exactly, (a, b)))
    return low.as_integer_ratio(), high.as_integer_ratio()


@lru_cache(1024, typed=True)
def _parted(span: Span, number: Any) -> tuple[tuple[int, int], tuple[Span, Span]] | bool:
    """The weights of the parts below and above a number, and those parts; or else whether all lies below it."""
    low, high = starmap(Fraction, span)
    if number <= low or number >= high or not low < (mark := exactly(number)) < high:
        return bool(number > (low + high) / 2)
    below, whole = ((mark - low) / (high - low)).as_integer_ratio()
    return (below, whole - below), ((span[0], mark.as_integer_ratio()), (mark.as_integer_ratio(), span[1]))


class Uniform:
    """A number that is equally likely anywhere in a range. Each comparison rolls, and narrows the range."""

    __slots__ = ("dice", "span")
    __class__ = property(lambda _: float)  # for isinstance

    def __init__(self, dice: Dice, span: Span) -> None:
        self.dice, self.span = dice, span

    def __lt__(self, other: Any) -> bool:
        if type(other) is not float and (type(other) is Uniform or not isinstance(other, Real)):
            self._refuse()
        if isinstance(parted := _parted(self.span, cast(float, other)), bool):
            return parted
        (weights, parts), source = parted, self.dice._source
        has_rolled, part = source.has_rolled, source.luck(rolls, 1, weights)
        source.has_rolled, self.span = has_rolled, parts[part]  # the luck was in making it
        return not part

    def __gt__(self, other: Any) -> bool:
        return not self < other

    __le__, __ge__ = __lt__, __gt__

    def __deepcopy__(self, _: object = None) -> "Uniform":
        """A copy is the same number, and so must narrow with it."""
        return self

    __copy__ = __deepcopy__

    def _refuse(self, *_: object) -> NoReturn:
        reason = "The result of random() or uniform() may only be compared with a number, as in `random() < 0.3`."
        self.dice._source.halt(InputError(f"{reason} For a whole number, use randint."))

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = __pow__ = _refuse
    __float__ = __int__ = __round__ = __neg__ = __abs__ = __floordiv__ = __mod__ = __format__ = __str__ = _refuse
