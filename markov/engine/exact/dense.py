"""Solves A x = b for a dense core, whatever its conditioning and however long its weights.

FLINT's exact solver cannot be interrupted, so it gets only what it will finish in a moment. A larger core is solved
by Dixon's method, in short steps. A is factorised modulo a prime p, in blocks. Then, from r = b, each step is

    y = A^-1 r modulo p,    r <- (r - A y) / p,

and y is the next digit of x in base p. Fractions that agree with those digits are put into the equations, and
returned only if they fit exactly.
"""

from contextlib import suppress
from itertools import count, pairwise
from typing import Any

from ...ground import isqrt, mpz
from ...work import Cost, Work
from .system import Solved, System, first_convergent

_A_MOMENT = 0.7  # seconds
_BLOCK = 250


def dense_seconds(size: float) -> float:
    return 2e-9 * size**3


def solve_dense(system: System, work: Work) -> Solved:
    """The exact solution: by FLINT if that takes only a moment, and otherwise by Dixon's method."""
    if not system.size:
        return [], 1
    from flint import fmpz_mat

    words = 1 + max(system.entries).bit_length() / 64
    seconds = dense_seconds(system.size) * words
    work.require_fractions(Cost(seconds, 40 * system.size**2))
    if seconds * words > _A_MOMENT:
        return _by_digits(system, work)
    matrix = fmpz_mat(system.size, system.size)
    for row, (first, last) in enumerate(pairwise(system.offsets)):
        for column, entry in zip(system.columns[first:last], system.entries[first:last], strict=True):
            matrix[row, column] = int(entry)
    solution: Any = matrix.solve(fmpz_mat(system.size, 1, list(map(int, system.constants))))
    numerators, denominator = solution.numer_denom()
    return [mpz(int(numerator)) for numerator in numerators.entries()], mpz(int(denominator))


class _BlockFactors:
    """A = L U modulo a prime. L is below the diagonal of `blocks` and U above it; on it are U's blocks, inverted."""

    def __init__(self, system: System, prime: int, work: Work) -> None:
        from flint import nmod_mat

        self.prime = prime
        self.spans = [range(first, min(first + _BLOCK, system.size)) for first in range(0, system.size, _BLOCK)]
        blocks = self.blocks = [[nmod_mat(len(down), len(on), prime) for on in self.spans] for down in self.spans]
        for row in work.each(range(system.size)):
            for place in range(system.offsets[row], system.offsets[row + 1]):
                column, entry = system.columns[place], int(system.entries[place] % prime)
                blocks[row // _BLOCK][column // _BLOCK][row % _BLOCK, column % _BLOCK] = entry
        for k in range(len(blocks)):
            blocks[k][k] = blocks[k][k].inv()
            for i in range(k + 1, len(blocks)):
                blocks[i][k] *= blocks[k][k]
                for j in range(k + 1, len(blocks)):
                    blocks[i][j] -= blocks[i][k] * blocks[k][j]
                work.pulse()

    def solve(self, right: Any) -> list[int]:
        from flint import nmod_mat

        blocks, entries = self.blocks, right.entries()
        parts = [nmod_mat(len(span), 1, entries[span.start : span.stop], self.prime) for span in self.spans]
        for i in range(len(parts)):
            for j in range(i):
                parts[i] -= blocks[i][j] * parts[j]
        for i in reversed(range(len(parts))):
            for j in range(i + 1, len(parts)):
                parts[i] -= blocks[i][j] * parts[j]
            parts[i] = blocks[i][i] * parts[i]
        return [int(entry) for part in parts for entry in part.entries()]


def _factorised(system: System, work: Work) -> _BlockFactors:
    from flint import fmpz

    primes = (number for number in count(1 << 61) if fmpz(number).is_prime())
    while True:
        with suppress(ZeroDivisionError):  # the prime divides a leading minor, none of which is 0
            return _BlockFactors(system, next(primes), work)


def _by_digits(system: System, work: Work) -> Solved:
    """Dixon's p-adic lifting, with a try at rational reconstruction after each batch of digits."""
    from flint import fmpz_mat

    size = system.size
    with work.stage(0.2):
        factors = _factorised(system, work)
    matrix = fmpz_mat(size, size)
    for row in work.each(range(size)):
        for place in range(system.offsets[row], system.offsets[row + 1]):
            matrix[row, system.columns[place]] = int(system.entries[place])
    remainder: Any = fmpz_mat(size, 1, list(map(int, system.constants)))
    known, modulus = [mpz(0)] * size, mpz(1)
    for batch in count(1):
        fresh, worth = [mpz(0)] * size, mpz(1)
        for _ in range(max(batch, modulus.bit_length() // 300)):
            digit = factors.solve(remainder)
            remainder = (remainder - matrix * fmpz_mat(size, 1, digit)) / factors.prime
            fresh = [value + worth * part for value, part in zip(fresh, digit, strict=True)]
            worth *= factors.prime
            work.pulse()
        known = [value + modulus * part for value, part in zip(known, fresh, strict=True)]
        modulus *= worth
        if (solved := _recovered(known, modulus, work)) and system.is_solved_by(solved, work):
            break
    assert solved
    return solved


def _recovered(residues: list[int], modulus: int, work: Work) -> Solved | None:
    """Fractions with these residues, if their numerators and common denominator are well below the modulus's root."""
    most, denominator = isqrt(modulus) >> 16, mpz(1)
    numerators: list[int] = []
    for residue in residues:
        missing = first_convergent(residue * denominator, modulus, lambda _, gap: gap <= most, work)
        if missing != 1:
            denominator *= missing
            if denominator > most:
                return None
            numerators = [numerator * missing for numerator in numerators]
        numerators.append((residue * denominator + most) % modulus - most)
    return numerators, denominator
