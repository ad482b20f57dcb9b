"""Solves A x = b exactly from one sparse factorisation in floats: Wan's numeric-symbolic method.

It is long division by a matrix, in a base B of about 2^40. With a remainder r that starts at 0, each step is

    r <- B r + the next digit of b,    y = round(A^-1 r) in floats,    r <- r - A y in whole numbers,

and y is the next digit of every unknown. An error in y stays in r, and the next step makes it good. Once there are
twice as many digits as the denominator has, continued fractions find it. So the cost follows the length of the
answer. Nothing here is trusted: the fractions are put into the equations, and returned only if they fit exactly.
"""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ...limits import LongFractionsError, is_impatient, tick
from ...ratios import mpz
from .factors import Factors, SingularError
from .system import Solved, System, first_convergent

_Digits: TypeAlias = NDArray[np.int64]

_LONGEST_WEIGHT = 2**50
_LARGE = 10_000  # unknowns
_THIN = 16  # where no step of the elimination touches more states than this, whole numbers do it faster
_GUARD = 96  # bits that cover the error of the last digit, with plenty in hand


class _DivergedError(ArithmeticError):
    """Floats were not accurate enough for digits of that width."""


class Lifter:
    """Solves a system exactly from one factorisation in floats, which serves its transpose too, and any constants."""

    def __init__(self, system: System) -> None:
        self.widths: list[int] = []  # the digits that floats can find, in bytes, widest first
        if max(system.entries) > _LONGEST_WEIGHT:
            return
        if system.size > _LARGE and is_impatient():  # nothing can stop a factorisation
            raise LongFractionsError("The exact fractions of a game with so many cycles would be long")
        self.matrix = csr_array((np.array(system.entries, np.int64), system.columns, system.offsets))
        try:
            self.factors = Factors(self.matrix.astype(float))
        except SingularError:
            return
        front, determinant_bits = self.factors.shape()
        self.likely_places = 2 * max(determinant_bits, 0) + 3 * _GUARD
        trial = np.random.default_rng(0).uniform(-1, 1, system.size)
        error = np.abs(self.factors.solve(self.matrix @ trial) - trial).max()
        self.widths = [width for width in (5, 4, 3, 2, 1) if front > _THIN and error * 256**width < 0.25]

    def solve(self, system: System, transposed: bool = False, if_short: bool = False) -> Solved | None:
        """The solution, or `None` where long weights, ill conditioning or a thin chain call for elimination."""
        for width in self.widths:
            most = 2 * system.most_denominator_bits() + 4 * _GUARD
            if if_short:
                most = min(most, max(int(self.likely_places / 16), 8 * _GUARD))
            try:
                return _Division(self, system, transposed, width).solve(most)
            except _DivergedError:
                continue
        return None


class _Division:
    """Long division with digits of `width` bytes."""

    def __init__(self, lifter: Lifter, system: System, transposed: bool, width: int) -> None:
        self.lifter, self.system, self.transposed = lifter, system, transposed
        self.width, self.bits = width, 8 * width
        self.whole_digits = max(abs(constant).bit_length() for constant in system.constants) // self.bits + 1
        self.digits: list[_Digits] = []

    def solve(self, most_places: int) -> Solved | None:
        # A random sum of the unknowns has their common denominator, but for a small factor.
        shares = np.random.default_rng(0).integers(1, 256, self.system.size)
        mixture, next_try = mpz(0), 3 * _GUARD
        for digit in self._divide():
            self.digits.append(digit)
            high, low = np.divmod(digit, 1 << 31)
            mixture = (mixture << self.bits) + (int(shares @ high) << 31) + int(shares @ low)
            places = (len(self.digits) - self.whole_digits) * self.bits
            tick()
            if places >= min(next_try, most_places):
                solved = self._recovered(mixture, places)
                if solved or places >= most_places:
                    return solved
                next_try = places + max(places // 12, _GUARD)
        return None

    def _divide(self) -> Iterator[_Digits]:
        matrix = self.lifter.matrix.T if self.transposed else self.lifter.matrix
        remainder = np.zeros(self.system.size, np.int64)
        for brought_down in chain(self._digits_of_constants(), repeat(np.zeros_like(remainder))):
            quotient = self.lifter.factors.solve(remainder * 2.0**self.bits + brought_down, self.transposed)
            if not np.abs(quotient).max() < 2.0**60:
                raise _DivergedError
            digit = np.rint(quotient).astype(np.int64)
            # The terms may wrap round, but their difference is small, and so is right.
            remainder = (remainder << self.bits) + brought_down - matrix @ digit
            yield digit

    def _digits_of_constants(self) -> Iterator[_Digits]:
        constants, size = self.system.constants, self.system.size
        signs = np.array([-1 if constant < 0 else 1 for constant in constants])
        written = b"".join(int(abs(constant)).to_bytes(self.whole_digits * self.width) for constant in constants)
        by_digit = np.frombuffer(written, np.uint8).reshape(size, self.whole_digits, self.width)
        worth = 256 ** np.arange(self.width, dtype=np.int64)[::-1]
        return (signs * (by_digit[:, place] @ worth) for place in range(self.whole_digits))

    def _recovered(self, mixture: int, places: int) -> Solved | None:
        """Rational reconstruction: the exact solution, if the digits so far are enough to give it."""
        denominator = self._denominator(mixture, places, _GUARD)
        if 2 * denominator.bit_length() + _GUARD + 32 > places:  # any number has convergents as good as this
            return None
        kept = min((denominator.bit_length() + 2 * _GUARD) // self.bits + 1, places // self.bits)
        places = kept * self.bits
        numerators: list[int] = []
        for unknown in self._unknowns(self.whole_digits + kept):
            scaled = unknown * denominator
            nearest = ((scaled >> places - 1) + 1) >> 1
            if (scaled - (nearest << places)).bit_length() > denominator.bit_length() + 64:
                missing = self._denominator(scaled, places, denominator.bit_length() + 64)
                if missing.bit_length() > 40:
                    return None
                numerators = [numerator * missing for numerator in numerators]
                denominator *= missing
                nearest = ((scaled * missing >> places - 1) + 1) >> 1
            numerators.append(nearest)
        return (numerators, denominator) if self.system.is_solved_by((numerators, denominator)) else None

    def _denominator(self, scaled: int, places: int, error_bits: int) -> int:
        """The denominator of the simplest fraction that is within the error of `scaled / 2^places`."""
        return first_convergent(
            scaled, mpz(1) << places, lambda q, gap: gap.bit_length() <= q.bit_length() + error_bits
        )

    def _unknowns(self, count: int) -> Iterator[int]:
        """Each unknown's first digits, as one whole number."""
        size, width = self.system.size, self.width
        written, carry = np.empty((size, count, width), np.uint8), np.zeros(size, np.int64)
        for place, digit in enumerate(reversed(self.digits[:count])):
            carry = carry + digit
            written[:, place] = carry.astype("<i8").view(np.uint8).reshape(size, 8)[:, :width]
            carry >>= self.bits
        for row, top in zip(written, carry.tolist(), strict=True):
            yield mpz.from_bytes(row.tobytes(), "little") + (mpz(top) << count * self.bits)
