"""Solves (I - Q) v = c in floats, with or without choices. Nothing here is proven, and nothing need be.

The states are sorted by level and by strongly connected component, so that I - Q is block triangular, and the blocks
are solved from the end of the game backwards. Small components share a block, which is factorised as it stands, unless
none of its states leads to another. A large one is given to BiCGSTAB, and if that is slow to converge, as on a wide
grid, it is factorised too.
"""

from itertools import pairwise
from math import isqrt
from typing import Any

import numpy as np
from scipy.sparse import csr_array, identity
from scipy.sparse.linalg import bicgstab

from ...bounds import UnprovenError
from ...limits import tick, tracked
from ..exact.factors import Factors, SingularError
from .actions import Actions, Floats, Indices, Mask
from .levels import WIDE, components_of

_SMALL = 512  # states in a component
_BLOCK = 30_000  # entries
_FACTORISED_AT_ONCE = 2000
_LEAK = 2.0**-50  # keeps the matrix of a strategy that circles for ever from being singular
_BETTER = 2.0**-44  # by how much, relative to its value, a move must gain to be taken
_MOST_IMPROVEMENTS = 300


class _BlockOrder:
    """The actions with the states renumbered, each block after all that it leads to."""

    def __init__(self, actions: Actions) -> None:
        labels = components_of(actions.graph) if actions.order is None else actions.order
        levels, numbers = np.zeros((2, labels.max() + 1), np.int32)
        levels[labels] = actions.levels
        numbers[order := np.argsort(levels, kind="stable")] = np.arange(len(levels))
        labels, levels = numbers[labels], levels[order]
        # Within a component, the states that were found first are those to which most cycles lead, so they go last.
        self.states = actions.size - 1 - np.argsort(labels[::-1], kind="stable").astype(np.int32)
        place = np.empty(actions.size, np.int32)
        place[self.states] = np.arange(actions.size)
        counts = np.diff(actions.firsts, append=len(actions.owner))[self.states]
        self.firsts = np.append(0, np.cumsum(counts))
        self.rows = np.repeat(actions.firsts[self.states] - self.firsts[:-1], counts) + np.arange(len(actions.owner))
        self._q, self._place = actions.q, place
        sizes = np.bincount(labels)
        lasts, large = np.cumsum(sizes), sizes > _SMALL
        self.large = set((lasts - sizes)[large].tolist())
        entries = np.cumsum(np.diff(actions.q.indptr)[self.rows])[self.firsts[lasts] - 1]
        tops = np.flatnonzero(np.diff(levels, append=-1))  # the last component of each level
        wide = tops[np.diff(entries[tops], prepend=0) > WIDE]
        cuts = [*lasts[np.diff(entries // _BLOCK, prepend=0) > 0].tolist(), *lasts[wide].tolist()]
        self.spans = list(pairwise(sorted({0, actions.size, *cuts, *self.large, *lasts[large].tolist()})))

    def q(self, first: int, last: int) -> Any:
        """The rows of Q for the actions of these states."""
        q = self._q[self.rows[self.firsts[first] : self.firsts[last]]]
        return csr_array((q.data, self._place[q.indices], q.indptr), q.shape)


class _Block:
    """One diagonal block of I - Q, solved by iteration or by its factors."""

    def __init__(self, q: Any, is_one_component: bool, leak: float = 0.0) -> None:
        self._is_identity = not q.data.any()
        self._matrix: Any = (
            None if self._is_identity else csr_array(identity(q.shape[0], format="csr")) * (1 + leak) - q
        )
        self._in_order = not is_one_component
        self._is_kept = not leak  # a trial strategy's block is solved once
        self._factors: Factors | None = None
        self.iterates = is_one_component and q.shape[0] > _FACTORISED_AT_ONCE

    def solve(self, right: Floats, transposed: bool = False) -> Any:
        scale = np.abs(right).max()
        if self._is_identity or not scale:
            return right
        if self.iterates:
            found, failed = bicgstab(
                self._matrix.T if transposed else self._matrix,
                right / scale,
                x0=np.random.default_rng(0).random(len(right)),  # from 0, a sparse residual makes it break down
                rtol=1e-14,
                maxiter=max(200, isqrt(len(right))),
                callback=lambda _: tick(),
            )
            if not failed:
                return found * scale
            self.iterates = False
        if self._factors is None:
            try:
                self._factors, self._matrix = Factors(self._matrix, self._in_order, self._is_kept), None
            except SingularError:
                raise UnprovenError("Floats cannot solve the chain.") from None
        return self._factors.solve(right, transposed)


class ApproximateSolver:
    """Solves I - Q and its transpose in floats, for a chain with no choices left. It keeps its factors."""

    def __init__(self, actions: Actions) -> None:
        order = _BlockOrder(actions)
        self._states = order.states
        self._blocks = []
        for first, last in order.spans:
            rows = order.q(first, last)
            self._blocks.append((first, last, rows[:, :first], _Block(rows[:, first:last], first in order.large)))

    def values(self, rewards: Floats) -> Floats:
        """v with (I - Q) v = rewards."""
        rewards, found = rewards[self._states], np.zeros(len(rewards))
        for first, last, rows, block in tracked(self._blocks):
            found[first:last] = block.solve(rewards[first:last] + rows @ found[:first])
        return self._unsorted(found)

    def visits(self, source: Floats) -> Floats:
        """x with x (I - Q) = source."""
        entering, found = source[self._states], np.zeros(len(source))
        for first, last, rows, block in tracked(self._blocks[::-1]):
            found[first:last] = block.solve(entering[first:last], transposed=True)
            entering[:first] += found[first:last] @ rows
        return self._unsorted(found)

    def _unsorted(self, found: Floats) -> Floats:
        by_state = np.empty_like(found)
        by_state[self._states] = found
        return by_state


def best_actions(actions: Actions, rewards: Floats, minimising: Mask) -> tuple[Floats, Indices]:
    """Each state's value and its best action, by strategy iteration in each block. The rewards are by action."""
    order = _BlockOrder(actions)
    rewards, signs = rewards[order.rows], np.where(minimising[actions.owner][order.rows], -1.0, 1.0)
    value, chosen = np.zeros(actions.size), np.zeros(actions.size, np.int32)
    for first, last in tracked(order.spans):
        top, bottom = order.firsts[first], order.firsts[last]
        rows = order.q(first, last)
        block = _StrategyIteration(
            rows[:, first:last], rewards[top:bottom] + rows @ value, signs[top:bottom], order.firsts[first:last] - top
        )
        value[first:last], play = block.solve(first in order.large)
        chosen[order.states[first:last]] = order.rows[top + play]
    by_state = np.empty_like(value)
    by_state[order.states] = value
    return by_state, chosen


class _StrategyIteration:
    """Finds the best actions in one block. `known` has each one's reward, plus what it gets from the solved blocks."""

    def __init__(self, q: Any, known: Floats, signs: Floats, firsts: Indices) -> None:
        self._q, self._known, self._signs, self._firsts = q, known, signs, firsts
        self._counts = np.diff(firsts, append=len(known))

    def solve(self, is_one_component: bool) -> tuple[Floats, Indices]:
        play, iterates = self._firsts, True
        for improvements in range(_MOST_IMPROVEMENTS):
            block = _Block(self._q[play], is_one_component, _LEAK)
            block.iterates &= iterates
            value, iterates = block.solve(self._known[play]), block.iterates
            better = self._improved(play, value)
            changed = better != play
            if not changed.any():
                break
            # Both sides changing at once is quickest, but may go round in circles. Taking turns cannot.
            replies = changed & (self._signs[play] < 0)
            play = np.where(replies, better, play) if improvements >= 20 and replies.any() else better
        return value, play

    def _improved(self, play: Indices, value: Floats) -> Indices:
        worth = self._signs * (self._known + self._q @ value)
        best = np.maximum.reduceat(worth, self._firsts)
        places = np.where(worth == np.repeat(best, self._counts), np.arange(len(worth)), len(worth))
        gains = best - worth[play] > _BETTER * np.abs(best)
        return np.where(gains, np.minimum.reduceat(places, self._firsts), play)
