"""Numbers that are known only to lie between two floats, and arithmetic that keeps them there."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Rational, Real
from operator import add, mul, truediv
from typing import Any, Literal, TypeAlias

from .ratios import Ratio, mpq

Bounded: TypeAlias = bool | Literal["auto"]  # "auto" turns to bounds only where fractions are slow

WIDTH = 1e-9  # the most by which bounds that are given out may differ, relative to the value where that is over 1
NEARLY_BEST = "a play that is only nearly the best"  # in each note that says so


class UnprovenError(ArithmeticError):
    """Floats cannot prove narrow bounds here, so fractions must be used."""


@dataclass(frozen=True, slots=True)
class Bounds:
    """A number that is proven to lie from `low` to `high`. `float()` gives the middle.

    Sums, differences, products and quotients, with other bounds or exact numbers, are rounded outwards. `<` and its
    kin are true only where that is proven. Bounds are false only if the number is proven to be 0.
    """

    low: float
    high: float

    def __float__(self) -> float:
        return min(max(self.low / 2 + self.high / 2, self.low), self.high)

    def __bool__(self) -> bool:
        return bool(self.low or self.high)

    def __contains__(self, number: Any) -> bool:
        return bool(self.low <= number <= self.high)

    def __neg__(self) -> "Bounds":
        return Bounds(0.0 - self.high, 0.0 - self.low)

    def __add__(self, other: Any) -> "Bounds":
        return _combined(add, self, other)

    def __sub__(self, other: Any) -> "Bounds":
        return _combined(add, self, -other)

    def __rsub__(self, other: Any) -> "Bounds":
        return _combined(add, -self, other)

    def __mul__(self, other: Any) -> "Bounds":
        return _combined(mul, self, other)

    def __truediv__(self, other: Any) -> "Bounds":
        return _quotient(self, other)

    def __rtruediv__(self, other: Any) -> "Bounds":
        return _quotient(other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Bounds):
            return (self.low, self.high) == (other.low, other.high)
        return isinstance(other, Real) and self.low == self.high == other

    def __ne__(self, other: object) -> bool:
        return other not in self if isinstance(other, Real) else not self == other

    def __hash__(self) -> int:
        return hash(self.low if self.low == self.high else (self.low, self.high))

    def __lt__(self, other: Any) -> bool:
        return bool(_ends(self)[1] < _ends(other)[0])

    def __le__(self, other: Any) -> bool:
        return bool(_ends(self)[1] <= _ends(other)[0])

    def __gt__(self, other: Any) -> bool:
        return bool(_ends(self)[0] > _ends(other)[1])

    def __ge__(self, other: Any) -> bool:
        return bool(_ends(self)[0] >= _ends(other)[1])


def _ends(number: Any) -> tuple[Ratio, Ratio]:
    if isinstance(number, float) and math.isinf(number):
        return number, number
    if isinstance(number, Bounds):
        return mpq(number.low), mpq(number.high)
    exact = mpq(int(number.numerator), int(number.denominator)) if isinstance(number, Rational) else mpq(number)
    return exact, exact


def _combined(operation: Callable[[Ratio, Ratio], Ratio], one: Any, other: Any) -> Bounds:
    corners = [operation(x, y) for x in _ends(one) for y in _ends(other)]
    return Bounds(_below(min(corners)), 0.0 - _below(-max(corners)))


def _quotient(top: Any, bottom: Any) -> Bounds:
    low, high = _ends(bottom)
    if low <= 0 <= high:
        raise UnprovenError("The divisor may be 0.")
    return _combined(truediv, top, bottom)


def _below(exact: Ratio) -> float:
    """The greatest float that is no more than the number."""
    if abs(exact) > 1e308:
        raise UnprovenError("The number is too large for a float.")
    near = float(exact)
    while mpq(near) > exact:
        near = math.nextafter(near, -math.inf)
    return near + 0.0  # never -0.0


def around(exact: Ratio) -> Bounds:
    """The narrowest bounds that hold an exact number."""
    return Bounds(_below(mpq(exact)), 0.0 - _below(-mpq(exact)))


def within(number: Any, least: float, most: float = math.inf) -> Any:
    """Bounds, given that the number is also known to be in that range. An exact number is left as it is."""
    if not isinstance(number, Bounds):
        return number
    return Bounds(min(max(number.low, least), most), max(min(number.high, most), least))


def for_sorting(number: Any) -> Any:
    """An exact number, or the first digits of bounds, so that equal numbers mostly stay equal."""
    return float(f"{float(number):.9e}") if isinstance(number, Bounds) else number


def is_narrow(bounds: Bounds) -> bool:
    """With a little in hand, for the rounding of whoever checks it."""
    return bounds.high - bounds.low <= 0.99 * WIDTH * max(1.0, bounds.low, -bounds.high)


def is_nearly_best(notes: Iterable[str]) -> bool:
    """Whether an answer's notes say that some of its figures are not those of best play."""
    return any(NEARLY_BEST in note for note in notes)
