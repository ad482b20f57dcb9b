"""The distribution of the total of a reward, under the play that a solver has found.

The total so far is put into the state, and the chances of how that chain ends are found like any others. Where a cycle
has a reward there is no end of totals, so play is stopped once its total is sure to lie outside a window, which is
widened until that is rare. If cycles both raise and lower the total, nothing is ever sure: the chances may then be
irrational, and what was stopped is added to their upper bounds.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from typing import Any

from ..bounds import Bounds, UnprovenError, within
from ..graphs import components
from ..limits import LongFractionsError, impatient, tick
from ..model.steps import Chance, End, Step
from ..ratios import Ratio, exact_sum, mpq, over_one_denominator, sums_by_key, whole_weights
from .arithmetic import Arithmetic
from .chain import Chain, Row
from .exact.visits import ABSORBING, Node, absorbed, without_loop
from .problem import Problem
from .solver import Solver

_RARE, _NEGLIGIBLE = mpq(1, 1000), mpq(1, 10**11)  # what may be left outside the window; and left in doubt
_DEVIATIONS = 8  # from the mean to the edge of the first window
_FOLDING = 4  # the work that folding may take, in passes over the chain


class Stopped(Enum):
    BELOW = "sure to end below the window"
    ABOVE = "sure to end above it"
    IN_DOUBT = "outside it for now"


@dataclass
class Totals:
    """The chance of each total in a window, from the lowest up, and of those below and above it."""

    chances: dict[Ratio, Ratio]
    below: Ratio
    above: Ratio
    in_doubt: Ratio  # the chance that is in none of those

    def _or_more(self, chance: Ratio) -> Ratio:
        return within(chance + self.in_doubt * Bounds(0.0, 1.0) if self.in_doubt else chance, 0.0, 1.0)

    def each(self) -> dict[Ratio, Ratio]:
        return {total: self._or_more(chance) for total, chance in self.chances.items()}

    def at_least(self, least: Ratio) -> Ratio:
        return self._or_more(exact_sum([self.above, *(p for total, p in self.chances.items() if total >= least)]))

    def percentile(self, percent: int) -> Ratio:
        """The lowest total that at least so many games in a hundred do not exceed."""
        so_far, share = self.below, mpq(percent, 100)
        for total, chance in self.chances.items():
            so_far += chance
            if so_far >= share:
                return total
            if not self._or_more(so_far) < share:
                break
        raise UnprovenError("Bounds cannot tell on which side of a percentile a score lies.")


class Rewarded:
    """A game that is sure to end, with a reward for each visit to some states."""

    def __init__(self, solver: Solver, rewards: Mapping[int, Ratio]) -> None:
        self._solver, self._chain = solver, solver.chain
        whole, scale = over_one_denominator({state: mpq(each) for state, each in rewards.items() if each})
        self._rewards, self._scale = whole, scale  # in GMP's integers, to which infinity can be added at any length
        self._only_at_ends = self._rewards.keys() <= self._chain.ends.keys()
        self._least: dict[int, Any] = defaultdict(int)
        self._most: dict[int, Any] = defaultdict(int)
        if not self._only_at_ends:
            parts = components(self._chain.successors, self._chain.starts[:1])
            self._least = _least_to_come(self._chain, self._rewards, parts)
            negated = _least_to_come(self._chain, {s: -r for s, r in self._rewards.items()}, parts)
            self._most = {state: -least for state, least in negated.items()}
        start = self._chain.starts[0]
        self.has_lowest, self.has_highest = self._least[start] > -math.inf, self._most[start] < math.inf

    def _like_ours(self, problem: Problem) -> Arithmetic:
        """The same kind of arithmetic, for another chain."""
        return type(self._solver.arithmetic)(problem)

    def mean_square(self) -> Ratio:
        """That of the length, in the chain whose steps take their rewards for their time."""
        ends, size = self._chain.ends, len(self._chain.states)
        chain = self._chain.with_rows({end: {size: 1} for end in ends}, [{}])
        rounds = [self._rewards.get(state, 0) for state in range(size + 1)]
        problem = Problem(self._solver.model)
        problem.open_chain = replace(chain, rounds=rounds, ends={size: "over"}, scores={})
        return self._like_ours(problem).moments.mean_square / self._scale**2

    def totals(self, mean: Ratio = 0, variance: Ratio = 0, including: Ratio | None = None) -> Totals:
        """The moments are needed only where there is no highest or no lowest total."""
        if self._only_at_ends:
            return self._gathered((self._rewards.get(end, 0), p) for end, p in self._solver.arithmetic.visits().items())
        middle, spread = (mpq(float(x)) if isinstance(x, Bounds) else mpq(x) for x in (mean, variance))
        reach = _DEVIATIONS * (math.isqrt(int(spread * self._scale**2)) + 1)
        marks = [int(each * self._scale) for each in (middle, including) if each is not None]
        rows = _FoldedRows(self._chain, self._rewards)
        while True:
            low = -math.inf if self.has_lowest else min(marks[0] - reach, marks[-1] - 1)
            high = math.inf if self.has_highest else max(marks[0] + reach, marks[-1] + 1)
            game = _Totalling(self._chain, rows, self._rewards, (low, high), (self._least, self._most))
            problem = Problem(self._solver.model, steps=game)
            endings = self._like_ours(problem).visits()
            found = self._gathered((problem.open_chain.ends[end], chance) for end, chance in endings.items())
            if found.below + found.above < _RARE and found.in_doubt < _NEGLIGIBLE:
                return found
            reach *= 2

    def _gathered(self, endings: Iterable[tuple[Any, Ratio]]) -> Totals:
        sums = sums_by_key(endings)
        below, above, in_doubt = (sums.pop(each, mpq()) for each in Stopped)
        return Totals({mpq(total, self._scale): sums[total] for total in sorted(sums)}, below, above, in_doubt)


def _least_to_come(chain: Chain, rewards: Mapping[int, int], parts: list[list[int]]) -> dict[int, Any]:
    """The least total from each state, by Bellman and Ford's method. It is -inf if a cycle lowers it."""
    least: dict[int, Any] = {end: rewards.get(end, 0) for end in chain.ends}
    for part in parts:
        if part[0] in chain.ends:
            continue
        least |= dict.fromkeys(part, math.inf)
        is_a_cycle = len(part) > 1 or part[0] in chain.successors(part[0])
        inside = [rewards.get(state, 0) for state in part]
        is_settled = False
        for _ in range(0 if is_a_cycle and min(inside) < 0 >= max(inside) else len(part) + 1):
            is_settled = True
            for state, reward in zip(reversed(part), reversed(inside), strict=True):
                if (found := reward + min(map(least.__getitem__, chain.successors(state)))) < least[state]:
                    least[state], is_settled = found, not is_a_cycle
            if is_settled:
                break
            tick()
        if not is_settled:
            least |= dict.fromkeys(part, -math.inf)
    return least


class _FoldedRows(dict[int, Row]):
    """A chain's rows, in which steps with no reward lead straight on to the next with one, while that is cheap."""

    def __init__(self, chain: Chain, rewards: Mapping[int, int]) -> None:
        self._chain, self._rewards = chain, rewards
        self._room = _FOLDING * len(chain.states)

    def _describe(self, state: int) -> Node:
        self._room -= 1
        return ABSORBING if state in self._rewards else without_loop(state, self._chain.row(state))

    def __missing__(self, state: int) -> Row:
        self[state] = self._chain.row(state)
        if state not in self._rewards and self._room > 0:
            room = self._room
            with suppress(LongFractionsError), impatient():
                self[state], room = whole_weights(absorbed(self._describe, {state: 1})), 0
            self._room -= room
        return self[state]


@dataclass
class _Totalling:
    """The game whose state is a chain's with the total so far, and whose outcome is the whole total."""

    chain: Chain
    rows: _FoldedRows
    rewards: Mapping[int, int]
    window: tuple[Any, Any]
    to_come: tuple[Mapping[int, Any], Mapping[int, Any]]  # the least and the most, from each state

    def start(self) -> Hashable:
        return self.chain.starts[0], 0

    def step(self, now: Any) -> Step:
        if isinstance(now, End):
            return now
        state, total = now
        (low, high), (least, most) = self.window, self.to_come
        if high < math.inf and least[state] > high - total:
            return Chance({End(Stopped.ABOVE): 1}, 0)
        if low > -math.inf and most[state] < low - total:
            return Chance({End(Stopped.BELOW): 1}, 0)
        if low > -math.inf and high < math.inf and not 2 * low - high <= total <= 2 * high - low:
            return Chance({End(Stopped.IN_DOUBT): 1}, 0)
        total += self.rewards.get(state, 0)
        if state in self.chain.ends:
            return Chance({End(total): 1}, 0)
        return Chance({(target, total): weight for target, weight in self.rows[state].items()}, 0)
