"""Sparse LU factors in floating point."""

from typing import Any

import numpy as np
from scipy.sparse.linalg import spilu, splu

from ...limits import tick


class SingularError(ArithmeticError):
    """Floats cannot tell the matrix from a singular one, or its factors do not fit in memory."""


class Factors:
    """The LU factors of an M-matrix in compressed rows, which needs no pivoting.

    With `in_order`, the matrix is nearly triangular as it is.
    SuperLU reserves thirty times the matrix for fill-in; one of many that are kept asks to be `lean`, which is slower.

    States that only pass play on, as where a die is picked and then rolled, lead SuperLU's ordering astray. So they
    are eliminated first: with them as the diagonal block D of [[D, B], [C, E]], SuperLU gets E - C D^-1 B.
    """

    def __init__(self, matrix: Any, in_order: bool = False, lean: bool = False) -> None:
        self._passing = None if in_order else _passing_states(matrix)
        if self._passing is not None:
            passing, kept = matrix[self._passing], matrix[~self._passing]
            self._d = matrix.diagonal()[self._passing]
            self._b, self._c = passing[:, ~self._passing], kept[:, self._passing]
            matrix = (kept[:, ~self._passing] - self._c.multiply(1 / self._d).tocsr() @ self._b).tocsr()
        self._lu = _factorised(matrix.T, in_order, lean)

    def solve(self, right: Any, transposed: bool = False) -> Any:
        direction = "N" if transposed else "T"  # SuperLU reads columns, so it has factorised the transpose
        if self._passing is None:
            return self._lu.solve(right, direction)
        b, c = (self._c.T, self._b.T) if transposed else (self._b, self._c)
        found, own = np.empty_like(right), right[self._passing]
        found[~self._passing] = kept = self._lu.solve(right[~self._passing] - c @ (own / self._d), direction)
        found[self._passing] = (own - b @ kept) / self._d
        return found

    def shape(self) -> tuple[int, float]:
        """The most states that one step of the elimination touches, and the bits of the determinant of the core."""
        upper = self._lu.U
        return int(np.bincount(upper.indices).max()), float(np.log2(np.abs(upper.diagonal())).sum())


def _passing_states(matrix: Any) -> Any | None:
    """A mask of states with one way in or one way out, no two of them neighbours, if there are many."""
    ways_out, ways_in = np.diff(matrix.indptr) - 1, np.bincount(matrix.indices) - 1
    rows = np.repeat(np.arange(len(ways_out)), ways_out + 1)
    kinds = ways_in <= 1, ways_out <= 1, (ways_in <= 1) | (ways_out <= 1)
    for kind in kinds:
        kind[rows[kind[matrix.indices] & (rows != matrix.indices)]] = False
    passing = max(kinds, key=np.count_nonzero)
    return passing if len(passing) / 4 < passing.sum() < len(passing) else None


def _factorised(matrix: Any, in_order: bool, lean: bool) -> Any:
    usual = {"diag_pivot_thresh": 0.0, "relax": 1, "options": {"SymmetricMode": True}}
    tick()
    try:
        if in_order and lean:  # an incomplete factorisation that drops nothing
            return spilu(matrix, 0.0, 1, "basic", "NATURAL", panel_size=1, **usual)
        if in_order:
            return splu(matrix, "NATURAL", panel_size=1, **usual)
        return splu(matrix, "MMD_AT_PLUS_A", panel_size=8, **usual)
    except (RuntimeError, MemoryError):
        raise SingularError from None
