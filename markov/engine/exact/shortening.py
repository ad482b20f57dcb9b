"""Rows that skip states which need no equation of their own, for questions about one start."""

from collections import Counter, defaultdict

from ...ground import lcm
from ..chain import Chain, Row
from .birth_death import skips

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
