"""A linear system in whole numbers, and the exact check that makes a guess at its solution a proof."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, chain, pairwise
from operator import mul
from typing import Any, NamedTuple, Self, TypeAlias

from ...limits import require_fractions, tick, tracked
from ...ratios import mpz

Solved: TypeAlias = tuple[list[int], int]  # numerators, and their one denominator

_LARGEST_DENSE = 5_000**3  # the cube of the unknowns, times the words of a weight


class System(NamedTuple):
    """A x = b, with A in compressed rows. A is I - Q or its transpose, scaled: a nonsingular M-matrix."""

    offsets: list[int]
    columns: list[int]
    entries: list[int]  # the diagonal comes first in each row
    constants: list[int]

    @classmethod
    def of(cls, pivots: Mapping[Any, int], rows: Mapping[Any, Mapping[Any, int]], constants: Mapping[Any, int]) -> Self:
        """The system `pivots[i] * x[i] = sum(rows[i][j] * x[j]) + constants[i]`, in the order of `rows`."""
        place = {unknown: i for i, unknown in enumerate(rows)}
        system = cls([0], [], [], [constants.get(unknown, 0) for unknown in rows])
        for unknown, row in rows.items():
            system.columns.append(place[unknown])
            system.columns.extend(map(place.__getitem__, row))
            system.entries.append(pivots[unknown])
            system.entries.extend([-weight for weight in row.values()])
            system.offsets.append(len(system.columns))
        return system

    @property
    def size(self) -> int:
        return len(self.constants)

    def transposed(self) -> "System":
        columns: list[list[int]] = [[row] for row in range(self.size)]
        entries = [[self.entries[first]] for first in self.offsets[:-1]]
        for row, (first, last) in enumerate(pairwise(self.offsets)):
            for place in range(first + 1, last):
                columns[self.columns[place]].append(row)
                entries[self.columns[place]].append(self.entries[place])
        offsets = [0, *accumulate(map(len, columns))]
        return System(offsets, [*chain.from_iterable(columns)], [*chain.from_iterable(entries)], self.constants)

    def row_times(self, row: int, vector: Sequence[int]) -> int:
        first, last = self.offsets[row], self.offsets[row + 1]
        product: int = sum(map(mul, self.entries[first:last], map(vector.__getitem__, self.columns[first:last])))
        return product

    def is_solved_by(self, solved: Solved) -> bool:
        """Whether a candidate fits exactly. A is nonsingular, so it is then the solution, however it was found."""
        numerators, denominator = solved
        rows = tracked(range(self.size))
        return all(self.row_times(row, numerators) == denominator * self.constants[row] for row in rows)

    def solved_densely(self) -> Solved:
        """The exact solution by FLINT, whatever the conditioning and however long the weights."""
        if not self.size:
            return [], 1
        from flint import fmpz_mat

        require_fractions(self.size**3 * (1 + max(self.entries).bit_length() / 64) / _LARGEST_DENSE)
        matrix = fmpz_mat(self.size, self.size)
        for row, (first, last) in enumerate(pairwise(self.offsets)):
            for column, entry in zip(self.columns[first:last], self.entries[first:last], strict=True):
                matrix[row, column] = int(entry)
        solution: Any = matrix.solve(fmpz_mat(self.size, 1, list(map(int, self.constants))))
        numerators, denominator = solution.numer_denom()
        return [mpz(int(numerator)) for numerator in numerators.entries()], mpz(int(denominator))

    def most_denominator_bits(self) -> int:
        """A bound on the answer's length: the determinant of an M-matrix is at most the product of its diagonal."""
        return sum(self.entries[first].bit_length() for first in self.offsets[:-1])


def first_convergent(top: int, bottom: int, is_near: Callable[[int, int], bool]) -> int:
    """The denominator q of the first convergent p / q of top / bottom for which `is_near(q, |q top - p bottom|)`."""
    before, remainder = mpz(bottom), mpz(top) % bottom
    earlier, denominator = mpz(0), mpz(1)
    steps = 0
    while not is_near(denominator, remainder):
        quotient, rest = divmod(before, remainder)
        before, remainder = remainder, rest
        earlier, denominator = denominator, earlier + quotient * denominator
        steps += 1
        if not steps % 1024:
            tick()
    found: int = denominator
    return found
