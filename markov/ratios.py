"""Exact numbers: GMP's inside the library, or Python's own in a browser, and `fractions.Fraction` at its edge."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Rational
from typing import Any, TypeAlias, TypeVar

try:
    from gmpy2 import gcd as gcd
    from gmpy2 import isqrt as isqrt
    from gmpy2 import lcm as lcm
    from gmpy2 import mpq as mpq
    from gmpy2 import mpz as mpz
    from gmpy2 import unpack as unpack
except ModuleNotFoundError:
    gcd, isqrt, lcm, mpq, mpz = math.gcd, math.isqrt, math.lcm, Fraction, int

    def unpack(number: Any, bits: int) -> list[Any]:
        """The number's digits in base 2**bits, lowest first."""
        return [number >> shift & (1 << bits) - 1 for shift in range(0, number.bit_length() or 1, bits)]


Ratio: TypeAlias = Any  # an mpq, which has no type stubs
Exact: TypeAlias = Fraction | float  # the float is only ever math.inf
Key = TypeVar("Key")


@Rational.register
class _LowestTerms:
    """Lets `Fraction` copy a reduced ratio without repeating its gcd, which is slow on long numbers."""

    __slots__ = ("denominator", "numerator")

    def __init__(self, ratio: Ratio) -> None:
        self.numerator = int(ratio.numerator)
        self.denominator = int(ratio.denominator)


def fraction(ratio: Ratio) -> Fraction:
    reduced: Any = _LowestTerms(ratio)
    return Fraction(reduced)


def fraction_or_inf(ratio: Ratio) -> Exact:
    return math.inf if isinstance(ratio, float) else fraction(ratio)


def over_one_denominator(ratios: Mapping[Key, Ratio]) -> tuple[dict[Key, int], int]:
    common = lcm(*{ratio.denominator for ratio in ratios.values()})
    return {key: ratio.numerator * (common // ratio.denominator) for key, ratio in ratios.items()}, common


def whole_weights(chances: Mapping[Key, Ratio]) -> dict[Key, int]:
    """Whole numbers in the same proportion as the chances."""
    return over_one_denominator(chances)[0]


def exact_sum(terms: list[Ratio]) -> Ratio:
    """Adds in pairs, so that long denominators meet only near the end."""
    while len(terms) > 1:
        terms = [sum(terms[i : i + 2]) for i in range(0, len(terms), 2)]
    return terms[0]


def sums_by_key(amounts: Iterable[tuple[Key, Ratio]]) -> dict[Key, Ratio]:
    terms: dict[Key, list[Ratio]] = {}
    for key, amount in amounts:
        terms.setdefault(key, []).append(amount)
    return {key: exact_sum(each) for key, each in terms.items()}


def digits(number: int) -> str:
    """A whole number written out. Python's own `str` refuses past 4,300 digits."""
    return str(mpz(number))


def written(value: Exact) -> str:
    """An exact number of any length as text: `30/77`, `120` or `inf`."""
    if isinstance(value, float):
        return "inf"
    top = digits(value.numerator)
    return top if value.denominator == 1 else f"{top}/{digits(value.denominator)}"


def rough(number: Ratio) -> float:
    """A count as a float for judging a size, capped so that products of a few cannot overflow."""
    return float(min(number, 10**30))
