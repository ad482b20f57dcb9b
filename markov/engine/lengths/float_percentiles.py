"""Percentiles of the length. Floats with an error bound find them; exact arithmetic settles any doubt."""

from collections.abc import Callable, Sequence
from itertools import islice

import numpy as np

from ...exact import Ratio
from ...work import Cost, Work
from ..chain import Size
from .curves import Curves, Floats, round_seconds
from .percentiles import Percentiles, require
from .timeline import Timeline

_BLOCK = 16


class FloatPercentiles(Percentiles):
    """Follows every start of a timeline at once, as far as the questions need."""

    def __init__(
        self, timeline: Callable[[], Timeline], endless: Sequence[Ratio], mean: float, size: Size | None, work: Work
    ) -> None:
        if size:  # most games are over within four times their mean length
            require(Cost(4 * mean * round_seconds(size.edges)), work)
        super().__init__(timeline, endless, work)
        self._mean, self._curves = mean, Curves(self._timeline)
        self._arrivals = self._curves.arrivals([self._timeline.rows.keys() - self._timeline.ends.keys()])
        self._blocks: list[Floats] = []

    def still_going(self, last_round: int) -> list[float]:
        while len(self._blocks) * _BLOCK <= last_round:
            self._go_on()
        going: list[float] = np.concatenate(self._blocks)[: last_round + 1, 0].tolist()
        return going

    def _go_on(self) -> None:
        rounds = len(self._blocks) * _BLOCK
        each = round_seconds(self._timeline.edges)
        # A rare, very long game can inflate the mean, so that is used only after a first second's try.
        expected = max(rounds, 4 * self._mean if rounds * each > 1 else 0)
        require(Cost(expected * each, rounds * 16 * len(self._endless)), self._work)
        self._work.report(rounds / (rounds + self._mean + 1))
        self._blocks.append(np.concatenate(list(islice(self._arrivals, _BLOCK))))

    def _first_rounds(self, starts: list[int], left: Ratio) -> dict[int, int | None]:
        rough_left, found = max(float(left), 1e-100), dict[int, int | None]()
        going = self._follow(rough_left, starts)
        error = self._curves.relative_error(len(going))
        first_possible = (going <= rough_left * (1 + error)).argmax(axis=0)
        for start in starts:
            found[start] = rounds = int(first_possible[start])
            if left < 1e-100 or going[rounds, start] >= rough_left * (1 - error):
                require(self._timeline.cost(rounds), self._work)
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
