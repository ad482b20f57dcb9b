"""Sparse LU factors in floating point, found in a way that Ctrl-C can stop."""

import ctypes
from contextlib import suppress
from threading import Event, Thread
from typing import Any
from weakref import finalize

import numpy as np
from scipy.sparse.csgraph import breadth_first_order
from scipy.sparse.linalg import spilu, splu

from ...work import Cost, Work

_A_MOMENT = 600  # unknowns, however dense
_FIRST_TRIAL = 1500  # unknowns
_EACH_PRODUCT, _EACH_ENTRY = 7e-10, 24  # seconds in factorising; bytes in the factors and one copy of U


class SingularError(ArithmeticError):
    """Floats cannot tell the matrix from a singular one, or its factors do not fit in memory."""


class Factors:
    """The LU factors of an M-matrix in compressed rows, which needs no pivoting.

    With `in_order`, the matrix is nearly triangular as it is.
    SuperLU reserves thirty times the matrix for fill-in; one of many that are kept asks to be `lean`, which is slower.

    States that only pass play on, as where a die is picked and then rolled, lead SuperLU's ordering astray. So they
    are eliminated first: with them as the diagonal block D of [[D, B], [C, E]], SuperLU gets E - C D^-1 B.
    """

    def __init__(self, matrix: Any, work: Work, in_order: bool = False, lean: bool = False) -> None:
        self._passing = None if in_order else _passing_states(matrix)
        if self._passing is not None:
            passing, kept = matrix[self._passing], matrix[~self._passing]
            self._d = matrix.diagonal()[self._passing]
            self._b, self._c = passing[:, ~self._passing], kept[:, self._passing]
            matrix = (kept[:, ~self._passing] - self._c.multiply(1 / self._d).tocsr() @ self._b).tocsr()
        if not in_order:
            _require_affordable(matrix, work)
        self._lu = _SuperLU(matrix.T, in_order, work, lean)

    def solve(self, right: Any, transposed: bool = False) -> Any:
        direction = "N" if transposed else "T"  # SuperLU reads columns, so it has factorised the transpose
        if self._passing is None:
            return self._lu.factors.solve(right, direction)
        b, c = (self._c.T, self._b.T) if transposed else (self._b, self._c)
        found, own = np.empty_like(right), right[self._passing]
        found[~self._passing] = kept = self._lu.factors.solve(right[~self._passing] - c @ (own / self._d), direction)
        found[self._passing] = (own - b @ kept) / self._d
        return found

    def shape(self) -> tuple[int, float]:
        """The most states that one step of the elimination touches, and the bits of the determinant of the core."""
        upper = self._lu.factors.U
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


def _require_affordable(matrix: Any, work: Work) -> None:
    """Refuse a factorisation that would pass the limits.

    SuperLU cannot be stopped or watched, and its fill-in depends on the chain's shape. So its cost is extrapolated
    from ever larger balls of states, until it is plain that the whole is cheap, or that it is past the limits.
    """
    size, ball, before = matrix.shape[0], _FIRST_TRIAL, None
    if size < 8 * ball:
        return
    order = breadth_first_order(abs(matrix), 0, directed=False, return_predecessors=False)
    while 2 * ball < len(order):
        trial = _SuperLU(matrix[order[:ball]][:, order[:ball]].T, False, work)
        below, beside = np.diff(trial.factors.L.indptr), np.bincount(trial.factors.U.indices)
        now = np.array([_EACH_PRODUCT * (below * 1.0 @ beside), _EACH_ENTRY * (below + beside).sum()])
        if before is not None:
            growth = np.clip(np.log2(now / before), 1, [3, 2])
            whole = Cost(*(now * (size / ball) ** growth).tolist())
            if whole.seconds < 2:
                return
            if now[0] > 0.1 or 4 * ball >= len(order):
                return work.require_fractions(whole, "Solving so tangled a chain")
        ball, before = 2 * ball, now


class _SuperLU:
    """A factorisation that Ctrl-C can interrupt.

    SuperLU handles no signal, but it releases the GIL. So long work is done in a thread, while the caller waits and
    listens. SciPy frees the factors only in the thread that made them, which therefore stays until then.
    """

    def __init__(self, matrix: Any, in_order: bool, work: Work, lean: bool = False) -> None:
        self._found: list[Any] = []
        if in_order or matrix.shape[0] <= _A_MOMENT:
            _factorise(matrix, in_order, self._found, lean)
        else:
            done, released = Event(), Event()
            finalize(self, released.set).atexit = False
            Thread(target=_factorise_and_keep, args=([matrix], self._found, done, released), daemon=True).start()
            while not done.wait(0.05):
                work.pulse()
        if not self._found:
            raise SingularError

    @property
    def factors(self) -> Any:
        return self._found[0]


def _factorise(matrix: Any, in_order: bool, found: list[Any], lean: bool = False) -> None:
    usual = {"diag_pivot_thresh": 0.0, "relax": 1, "options": {"SymmetricMode": True}}
    with suppress(RuntimeError, MemoryError):
        if in_order and lean:  # an incomplete factorisation that drops nothing
            found.append(spilu(matrix, 0.0, 2, "basic", "NATURAL", panel_size=1, **usual))
        elif in_order:
            found.append(splu(matrix, "NATURAL", panel_size=1, **usual))
        else:
            found.append(splu(matrix, "MMD_AT_PLUS_A", panel_size=8, **usual))


def _outlive_the_interpreter() -> None:
    """SciPy lists its memory in the thread's own dictionary, which Python clears on exit, even while the thread is at
    work. SciPy then leaves a stray TypeError, or frees what is in use. One more reference prevents both."""
    own_dictionary = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThreadState_GetDict", ctypes.pythonapi))
    ctypes.pythonapi.Py_IncRef(ctypes.c_void_p(own_dictionary()))


def _factorise_and_keep(matrix: list[Any], found: list[Any], done: Event, released: Event) -> None:
    try:
        _outlive_the_interpreter()
        _factorise(matrix.pop(), False, found)
    finally:
        done.set()
    released.wait()
    found.clear()
