"""Where a chain ends, how long it takes and what it scores, exactly.

Q holds the chances of the steps between transient states. From one start s, the expected visits x solve
x (I - Q) = s, and a reward c for each visit adds up to x c. From many starts, the values v solve (I - Q) v = c,
which is the same problem for the reversed chain.

A total that is wanted is one more absorbing node, which each state feeds with its reward.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from heapq import heappop, heappush
from typing import Any, NamedTuple

from ..graphs import attractor
from ..model.steps import ENDLESS, OUTCOMES
from ..ratios import Ratio, lcm, mpq, over_one_denominator
from .chain import Chain, Row
from .exact.birth_death import skips
from .exact.visits import ABSORBING, Node, absorbed, without_loop


class OddsAndMean(NamedTuple):
    """The chance of each outcome and the mean length, from one start."""

    odds: dict[Hashable, Ratio]
    mean: Ratio


class Moments(NamedTuple):
    """The moments of the length, from which its variance and its mean given each outcome follow."""

    time_to: dict[Hashable, Ratio]  # by outcome, the mean of (the length if that is the outcome, else 0)
    mean_square: Ratio


class _Total:
    """An absorbing node that is no state."""


def summary(chain: Chain, start: int) -> OddsAndMean:
    chance_of, length = {outcome: _Total() for outcome in chain.ends.values()}, _Total()
    rows = ShortRows(chain, start)

    def describe(state: int | _Total) -> Node:
        if isinstance(state, _Total):
            return ABSORBING
        if state in chain.ends:
            return 1, {chance_of[chain.ends[state]]: 1}
        row, reward = rows.of(state)
        pivot, onward = without_loop(state, row)
        if reward and pivot:
            onward[length] = reward
        return pivot, onward

    totals = absorbed(describe, {start: 1})
    odds: dict[Hashable, Ratio] = dict.fromkeys(OUTCOMES, mpq())
    odds |= {outcome: totals[total] for outcome, total in chance_of.items() if total in totals}
    odds[ENDLESS] += sum(amount for node, amount in totals.items() if not isinstance(node, _Total))
    return OddsAndMean(odds, math.inf if odds[ENDLESS] else totals.get(length, mpq()))


def endings(chain: Chain, start: int) -> dict[int, Ratio]:
    """The chance of each final state."""
    rows = ShortRows(chain, start)
    totals = absorbed(lambda state: without_loop(state, rows.of(state)[0]), {start: 1})
    return {state: chance for state, chance in totals.items() if state in chain.ends}


def moments(chain: Chain, start: int) -> Moments:
    """The moments of the length from one start.

    A second copy of the chain holds y, the visits weighted by the time already spent: y (I - Q) = (x r) Q.

    Here r is each state's rounds. A step of r rounds, after t have passed, adds 2rt + r² to the square of the length.
    """
    time_to, square = {outcome: _Total() for outcome in chain.ends.values()}, _Total()
    copy = len(chain.states)  # what is added to a state's number in the second copy

    def describe(node: int | _Total) -> Node:
        if isinstance(node, _Total):
            return ABSORBING
        timed, state = divmod(node, copy)
        if state in chain.ends:
            return 1, {time_to[chain.ends[state]]: 1} if timed else {}
        row, rounds = chain.row(state), chain.rounds[state]
        pivot, onward = without_loop(state, row.copy())
        if timed:
            onward = {copy + target: weight for target, weight in onward.items()}
        elif rounds:
            onward |= {copy + target: rounds * weight for target, weight in row.items()}
        if rounds:
            onward[square] = (2 if timed else rounds) * rounds * sum(row.values())
        return (pivot, onward) if pivot else ABSORBING

    totals = absorbed(describe, {start: 1})
    return Moments({outcome: totals.get(total, mpq()) for outcome, total in time_to.items()}, totals.get(square, mpq()))


def values(chain: Chain, rewards: Mapping[int, int], starts: Iterable[int]) -> list[Ratio]:
    """From each start, the expected sum of the rewards of the states visited. Where play cannot end there are none."""
    starts = list(starts)
    value_of = {start: _Total() for start in starts}
    columns: dict[int, dict[Any, int]] = defaultdict(dict)
    for state, row in enumerate(chain.rows()):
        for target, weight in row.items():
            columns[target][state] = weight
    for start, total in value_of.items():
        columns[start][total] = 1

    def describe(state: int | _Total) -> Node:
        if isinstance(state, _Total):
            return ABSORBING
        loop = columns[state].pop(state, 0)
        return chain.total(state) - loop or 1, columns[state]

    source = {state: reward * (chain.total(state) or 1) for state, reward in rewards.items() if reward}
    totals = absorbed(describe, source)
    return [totals.get(value_of[start], mpq()) for start in starts]


def chances(chain: Chain, outcome: Hashable, starts: Iterable[int]) -> list[Ratio]:
    """From each start, the chance of an outcome."""
    if outcome == ENDLESS:
        return [1 - chance for chance in values(chain, dict.fromkeys(chain.ends, 1), starts)]
    return values(chain, {state: 1 for state, end in chain.ends.items() if end == outcome}, starts)


def leading_to(chain: Chain, goals: Iterable[int]) -> set[int]:
    """The states from which play can reach one of the goals."""
    return set(attractor(range(len(chain.states)), chain.successors, goals))


def may_never_end(chain: Chain) -> set[int]:
    stuck = set(range(len(chain.states))) - leading_to(chain, chain.ends)
    return leading_to(chain, stuck) if stuck else stuck


def means(chain: Chain, starts: list[int]) -> list[Ratio]:
    """From each start, the mean length."""
    infinite = may_never_end(chain)
    found = values(chain, {s: rounds for s, rounds in enumerate(chain.rounds) if s not in infinite}, starts)
    return [math.inf if start in infinite else mean for start, mean in zip(starts, found, strict=True)]


def scores(chain: Chain, starts: Iterable[int]) -> list[Ratio]:
    """From each start, the mean total score, in a chain that is sure to end."""
    rewards, scale = over_one_denominator(chain.scores)
    return [total / scale for total in values(chain, rewards, starts)]


def shortest(chain: Chain, start: int) -> int | None:
    """The fewest rounds in which the game can end, by Dijkstra's method."""
    waiting, met = [(0, start)], set()
    while waiting:
        rounds, state = heappop(waiting)
        if state in chain.ends:
            return rounds
        if state not in met:
            met.add(state)
            for target in chain.successors(state):
                if target not in met:
                    heappush(waiting, (rounds + chain.rounds[state], target))
    return None


_LONGEST_SCALE = 2**32  # a row must stay short enough to be lifted from floats


class ShortRows:
    """The rows of a chain, with skips. Each comes with the mean rounds that it takes, in the units of its weights."""

    def __init__(self, chain: Chain, start: int) -> None:
        self._chain = chain
        self._skips = skips(chain, start)
        self._entrances: Counter[int] | None = None

    def of(self, state: int) -> tuple[Row, int]:
        if state in self._skips:
            return self._skips[state]
        row, rounds = self._chain.row(state), self._chain.rounds[state]
        return (row, rounds * sum(row.values())) if rounds or len(row) < 2 else self._folded(row)

    def _folded(self, row: Row) -> tuple[Row, int]:
        """Joins a step that takes no time to the steps that only it leads to, as a pick of dice is to their roll."""
        chain = self._chain
        if self._entrances is None:
            self._entrances = Counter(chain.targets)
        parts = {}
        for target in row:
            if self._entrances[target] <= 2:
                onward = chain.row(target)
                loop = onward.pop(target, 0)
                if onward and self._entrances[target] == (2 if loop else 1):
                    pivot = sum(onward.values())
                    parts[target] = onward, pivot, chain.rounds[target] * (pivot + loop)
        scale = int(lcm(*{pivot for _, pivot, _ in parts.values()}))
        if not parts or scale > _LONGEST_SCALE:
            return row, 0
        folded: Row = defaultdict(int)
        reward = 0
        for target, weight in row.items():
            onward, pivot, time = parts.get(target) or ({target: 1}, 1, 0)
            share = weight * scale // pivot
            reward += share * time
            for beyond, ways in onward.items():
                folded[beyond] += share * ways
        return dict(folded), reward
