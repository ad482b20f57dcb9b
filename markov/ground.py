"""The ground types of all exact arithmetic: GMP's, or Python's own in a browser, which has no GMP."""

import math
from fractions import Fraction
from typing import Any

__all__ = ["gcd", "isqrt", "lcm", "mpq", "mpz", "unpack"]

try:
    from gmpy2 import gcd, isqrt, lcm, mpq, mpz, unpack
except ModuleNotFoundError:
    gcd, isqrt, lcm, mpq, mpz = math.gcd, math.isqrt, math.lcm, Fraction, int

    def unpack(number: Any, bits: int) -> list[Any]:
        """The number's digits in base 2**bits, lowest first."""
        return [number >> shift & (1 << bits) - 1 for shift in range(0, number.bit_length() or 1, bits)]
