"""Percentiles of the length. Floats with an error bound find them; exact arithmetic settles any doubt."""

from collections.abc import Sequence
from itertools import islice

import numpy as np

from ...exact import Ratio
from ...limits import SMALLER, require
from .curves import Curves, Floats
from .percentiles import Percentiles
from .timeline import Timeline

_BLOCK = 16
_FIRST_TRY = 0.002


class FloatPercentiles(Percentiles):
    """Follows every start of a timeline at once, as far as the questions need."""

    def __init__(self, timeline: Timeline, endless: Sequence[Ratio], mean: float) -> None:
        super().__init__(timeline, endless)
        self._mean, self._curves = mean, Curves(self._timeline)
        self._arrivals = self._curves.arrivals([self._timeline.rows.keys() - self._timeline.ends.keys()])
        self._blocks: list[Floats] = []

    def still_going(self, last_round: int) -> list[float]:
        while len(self._blocks) * _BLOCK <= last_round:
            self._go_on()
        going: list[float] = np.concatenate(self._blocks)[: last_round + 1, 0].tolist()
        return going

    def _go_on(self) -> None:
        # Most games end within four times the mean. A rare, very long one can inflate that, so there is a first try.
        if self._timeline.size_in_floats(len(self._blocks) * _BLOCK) > _FIRST_TRY:
            require(self._timeline.size_in_floats(4 * self._mean), "Finding the percentiles", SMALLER)
        self._blocks.append(np.concatenate(list(islice(self._arrivals, _BLOCK))))

    def _first_rounds(self, starts: list[int], left: Ratio) -> dict[int, int | None]:
        rough_left, found = max(float(left), 1e-100), dict[int, int | None]()
        going = self._follow(rough_left, starts)
        error = self._curves.relative_error(len(going))
        first_possible = (going <= rough_left * (1 + error)).argmax(axis=0)
        for start in starts:
            found[start] = rounds = int(first_possible[start])
            if left < 1e-100 or going[rounds, start] >= rough_left * (1 - error):
                self._timeline.require_exactly(rounds)
                found[start] = self._exactly(start, left, None)
        return found

    def _follow(self, left: float, starts: list[int]) -> Floats:
        """Go on until, from each start, no more than that share may be left."""
        wanted = np.array(starts)
        while True:
            bound = left * (1 + self._curves.relative_error(len(self._blocks) * _BLOCK))
            if self._blocks and self._blocks[-1][-1, wanted].max() <= bound:
                return np.concatenate(self._blocks)
            self._go_on()
