"""A chain in arrays, with a row of Q for each action: one for a chance step, and one for each move of a decision.

A loop from a state to itself is divided out in whole numbers, before any rounding. So a state that is left once in
10^55 rounds is no harder than another: its row says where play then goes, and `stays` how long that takes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import breadth_first_order

from ...bounds import UnprovenError
from ..chain import Chain
from .curves import Floats as Floats
from .levels import components_of, levels_of

Indices: TypeAlias = NDArray[Any]
Mask: TypeAlias = NDArray[np.bool_]

_LONGEST = 2**1000


@dataclass(frozen=True)
class Actions:
    """A Markov decision process in sparse arrays, with its rows in the order of their states.

    A state in which play stops has one row, with a loop of chance 0.
    """

    q: Any  # by action and next state
    owner: Indices  # for each action, its state
    stops: Mask  # for each state
    stays: Floats  # for each state, the mean number of steps that it takes to leave it
    levels: Indices  # for each state; no action leads to a higher one
    order: Indices | None = None  # the same, with a number for each state, where there is no cycle

    @property
    def size(self) -> int:
        return len(self.stops)

    @cached_property
    def firsts(self) -> Indices:
        """Each state's first action."""
        return np.flatnonzero(np.append(True, self.owner[1:] != self.owner[:-1])).astype(np.int32)

    @property
    def first_targets(self) -> Indices:
        """For each action, the first state that it leads to. A move has no other."""
        targets: Indices = self.q.indices[self.q.indptr[:-1]]
        return targets

    @property
    def is_open(self) -> bool:
        """Whether any state still has a choice of actions."""
        return len(self.owner) > self.size

    def only(self, rows: Indices) -> "Actions":
        return self if len(rows) == len(self.owner) else replace(self, q=self.q[rows], owner=self.owner[rows])

    def stopping(self, states: Mask) -> "Actions":
        """The same actions, but that play stops in these states too."""
        if not (states & ~self.stops).any():
            return self
        q, sources = self.q.copy(), self._sources()
        cut = states[sources]
        q.data[cut], q.indices[cut] = 0, sources[cut]
        return replace(self, q=q, stops=self.stops | states)

    def _sources(self) -> Indices:
        return np.repeat(self.owner, np.diff(self.q.indptr))

    @property
    def graph(self) -> Any:
        """Which states lead to which, however small the chance. It shares Q's indices, and may have an edge twice."""
        offsets = self.q.indptr[np.append(self.firsts, [len(self.owner)])]
        return csr_array((np.ones(self.q.nnz, np.bool_), self.q.indices, offsets), (self.size, self.size))

    def leading_to(self, goals: Mask) -> Mask:
        return _reached(self.graph.T.tocsr(), goals) if goals.any() else goals

    def reached_from(self, starts: Mask) -> Mask:
        return _reached(self.graph, starts)

    def mask(self, states: Any) -> Mask:
        found = np.zeros(self.size, np.bool_)
        found[np.fromiter(states, np.intp)] = True
        return found

    def rewards(self, each_step: Mapping[int, Any]) -> Floats:
        """By state, what is gained before it is left."""
        found = np.zeros(self.size)
        if any(0 < abs(reward) < 1e-100 for reward in set(each_step.values())):
            raise UnprovenError("A number is too small for floats.")
        found[np.fromiter(each_step, np.intp)] = as_floats(list(each_step.values()))
        with np.errstate(over="ignore"):
            return found * self.stays


def _reached(graph: Any, roots: Mask) -> Mask:
    """The states that the roots lead to, by one search from an extra node that leads to them all."""
    size = len(roots)
    targets = np.concatenate([graph.indices, np.flatnonzero(roots)], dtype=np.int32)
    offsets = np.append(graph.indptr, [len(targets)]).astype(np.int32)
    joined = csr_array((np.broadcast_to(1.0, len(targets)), targets, offsets), (size + 1, size + 1))
    found = np.zeros(size + 1, np.bool_)
    found[breadth_first_order(joined, size, return_predecessors=False)] = True
    return found[:size]


def as_floats(numbers: Sequence[Any]) -> Floats:
    try:
        return np.fromiter(numbers, np.float64, len(numbers))
    except OverflowError:
        raise UnprovenError("A number is too large for a float.") from None


def actions_of(chain: Chain) -> Actions:
    """The chain in floats, with each loop from a state to itself divided out."""
    size, offsets = len(chain.states), np.array(chain.offsets, np.int32)
    deciding = np.zeros(size, np.bool_)
    deciding[np.fromiter(chain.choosers, np.intp)] = True
    # An absorbing state gets a loop, so that no row is empty.
    ends = np.flatnonzero(offsets[1:] == offsets[:-1])
    weights = np.insert(_weights(chain), offsets[ends], 1.0)
    targets = np.insert(np.asarray(chain.targets), offsets[ends], ends)
    sources = np.repeat(np.arange(size, dtype=np.int32), np.maximum(np.diff(offsets), 1))
    moves = deciding[sources]
    firsts = np.flatnonzero(moves | np.append(True, sources[1:] != sources[:-1]))
    owner, bounds = sources[firsts], np.append(firsts, [len(targets)]).astype(np.int32)
    totals = np.add.reduceat(weights, firsts)
    leaving = moves | (targets != sources)
    weights *= leaving
    pivots, stuck = np.add.reduceat(weights, firsts), ~np.logical_or.reduceat(leaving, firsts)
    pivots[stuck] = totals[stuck]
    if not (pivots > totals * 1e-100).all():
        raise UnprovenError("A state is left too seldom for floats.")
    stops, stays = np.zeros(size, np.bool_), np.ones(size)
    stops[owner], stays[owner] = stuck, totals / pivots
    weights /= np.repeat(pivots, np.diff(bounds))
    actions = Actions(csr_array((weights, targets, bounds), (len(owner), size)), owner, stops, stays, np.empty(0))
    labels = components_of(graph := actions.graph)
    return replace(actions, levels=levels_of(graph, labels), order=labels if labels.max() == size - 1 else None)


def _weights(chain: Chain) -> Floats:
    if isinstance(chain.weights, bytearray):
        return np.frombuffer(chain.weights, np.uint8).astype(np.float64)
    if max(chain.weights, default=0) < _LONGEST:
        return as_floats(chain.weights)
    shares = np.empty(len(chain.weights))
    for state in range(len(chain.states)):
        first, last, total = chain.offsets[state], chain.offsets[state + 1], int(chain.total(state))
        shares[first:last] = [int(weight) / total for weight in chain.weights[first:last]]
    return shares
