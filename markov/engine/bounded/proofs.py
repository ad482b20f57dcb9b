"""Proves how far a guess at the solution of (I - Q) v = c can be from it.

Let the guess have the residual r = c - (I - Q) v, and let e >= 0 satisfy (I - Q) e > |r|. Then Q e < e, so play ends,
(I - Q)^-1 = I + Q + Q^2 + ... has no negative entry, and the error (I - Q)^-1 r is at most e in size. If the
inequality holds for every action that is open, it holds for every strategy. So v and e may come from anywhere, and only
the residuals need care. A row of Q adds up to 1, and so they are found as c[i] + sum(Q[i, j] * (v[j] - v[i])), where
little cancels. Each term has passed through at most 2k + 16 roundings, for a row of k entries, counting those that
made Q and c from whole numbers. Twice that many are allowed for, and a tiny amount besides for underflow.
"""

from functools import cached_property
from math import inf, nextafter
from typing import NamedTuple

import numpy as np

from ...bounds import Bounds, UnprovenError
from .actions import Actions, Floats, Indices
from .guesses import ApproximateSolver, best_actions

ROUNDING = 2.0**-52  # twice the relative error of one operation
_UNDERFLOW = 1e-200  # a chance may lose 1e-323, and then be divided by a pivot as small as 1e-100
_GOOD_ENOUGH = 5e-11
_ROWS_AT_ONCE = 20_000  # keeps the working small beside the chain


class Enclosure(NamedTuple):
    """By state, a guess and the most by which it can be wrong."""

    middle: Floats
    radius: Floats

    def at(self, state: int) -> Bounds:
        middle, radius = float(self.middle[state]), float(self.radius[state])
        return Bounds(nextafter(middle - radius, -inf), nextafter(middle + radius, inf))


class Prover:
    """Bounds on expected total rewards that hold for every strategy among the actions. `play` is one of those."""

    def __init__(self, actions: Actions, play: Indices, solver: ApproximateSolver | None = None) -> None:
        self.actions, self.play = actions, play
        self.solver = solver or ApproximateSolver(actions.only(play))

    def enclose(
        self, rewards: Floats, doubt: Floats | float = 0.0, wanted: Indices | None = None, unit: float = 0.0
    ) -> Enclosure:
        """Bound the expected total of rewards that are given by state, and may be wrong by `doubt`.

        Narrow bounds are sought for the `wanted` states, or for all: narrow beside each value, or else beside `unit`.
        """
        with np.errstate(all="ignore"):
            guess = self._guess(rewards)
            residual, slack = self._residual(rewards[self.actions.owner], guess)
            slack += np.broadcast_to(doubt, guess.shape)[self.actions.owner]
            if wanted is not None:
                radius = self._uniformly(np.abs(residual) + slack)
                if (radius[wanted] <= _GOOD_ENOUGH * np.maximum(np.abs(guess[wanted]), unit)).all():
                    return _checked(guess, radius)
            # The correction is kept apart from the guess until the end, so that together they are finer than a float.
            correction = self._guess(residual[self.play])
            slack += self._errors(residual, correction) + 2.0**-64 * np.abs(guess[self.actions.owner])
            guess += correction
            del residual, correction  # in a large chain, these arrays are much of the memory
            found = self._covering(slack)
            return _checked(guess, self._uniformly(slack) if found is None else found)

    def _errors(self, rewards: Floats, guess: Floats) -> Floats:
        residual, slack = self._residual(rewards, guess)
        slack += np.abs(residual)
        return slack

    def require_an_end(self) -> None:
        """Prove that play stops under every strategy."""
        with np.errstate(all="ignore"):
            _ = self._steps

    def _uniformly(self, errors: Floats) -> Floats:
        """A radius from the largest error and the expected steps. It is coarse, but one solve serves every reward."""
        radius: Floats = errors.max() * self._steps
        return radius

    @cached_property
    def _steps(self) -> Floats:
        if (steps := self._covering(np.ones(len(self.actions.owner)))) is None:
            raise UnprovenError("Floats cannot show that play ends.")
        return steps

    def _covering(self, errors: Floats) -> Floats | None:
        """An e >= 0 that is proven to have (I - Q) e > errors, for every action."""
        aim = 1.25 * errors + 4 * _UNDERFLOW
        for _ in range(2):
            radius = self._greatest(aim)
            residual, slack = self._residual(errors, radius)
            if (residual + slack < 0).all() and (radius >= 0).all():
                return radius
            aim = aim + 2.0**-36 * np.abs(radius[self.actions.owner])  # room for the rounding of e itself
        return None

    def _guess(self, rewards: Floats) -> Floats:
        return self.solver.values(rewards)

    def _greatest(self, rewards: Floats) -> Floats:
        if not self.actions.is_open:
            return self._guess(rewards)
        return best_actions(self.actions, rewards, np.zeros(self.actions.size, np.bool_))[0]

    def _residual(self, rewards: Floats, guess: Floats) -> tuple[Floats, Floats]:
        """By action, c - (I - Q) v, and the most by which rounding can have changed it."""
        q, owner = self.actions.q, self.actions.owner
        residual, slack = np.empty(len(owner)), np.empty(len(owner))
        for first in range(0, len(owner), _ROWS_AT_ONCE):
            rows, offsets = slice(first, first + _ROWS_AT_ONCE), q.indptr[first : first + _ROWS_AT_ONCE + 1]
            entries, counts, own = slice(offsets[0], offsets[-1]), np.diff(offsets), guess[owner[rows]]
            terms = q.data[entries] * (guess[q.indices[entries]] - np.repeat(own, counts))
            stopped, starts = np.where(self.actions.stops[owner[rows]], own, 0), offsets[:-1] - offsets[0]
            residual[rows] = rewards[rows] - stopped + np.add.reduceat(terms, starts)  # no row is empty
            sizes = np.abs(rewards[rows]) + np.abs(stopped) + np.add.reduceat(np.abs(terms), starts)
            slack[rows] = (2 * counts + 16) * ROUNDING * sizes
        slack += _UNDERFLOW * (1 + np.abs(guess).max())
        return residual, slack


class VisitsProver(Prover):
    """The same proof for the expected visits, x (I - Q) = s, in a chain with no choices."""

    def _guess(self, rewards: Floats) -> Floats:
        return self.solver.visits(rewards)

    def _residual(self, rewards: Floats, guess: Floats) -> tuple[Floats, Floats]:
        q, size = self.actions.q, np.abs(guess)
        roundings = np.bincount(q.indices, minlength=len(guess)) + 16
        slack = roundings * (np.abs(rewards) + size + size @ q) + (np.diff(q.indptr) * size) @ q
        return rewards - guess + guess @ q, ROUNDING * slack + _UNDERFLOW * (1 + size.max())


def _checked(middle: Floats, radius: Floats) -> Enclosure:
    radius = radius * (1 + 16 * ROUNDING) + ROUNDING * np.abs(middle)
    if not (np.abs(middle) + radius < 1e150).all():
        raise UnprovenError("The values are too large for floats.")
    return Enclosure(middle, radius)
