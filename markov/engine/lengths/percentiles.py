"""Percentiles of the length. Floats with an error bound find them; exact arithmetic settles any doubt."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import islice

import numpy as np
from gmpy2 import mpq

from ...bounds import UnprovenError
from ...exact import Ratio
from ...work import Cost, Work, past_limit
from ..chain import Size
from .curves import Curves, Floats, round_seconds
from .timeline import Timeline

SECONDS = 60  # percentiles come beside other answers, so they get less than the full limit
_BLOCK = 16


class Percentiles:
    """Follows every start of a timeline at once, as far as the questions need."""

    def __init__(
        self, timeline: Callable[[], Timeline], endless: Sequence[Ratio], mean: float, size: Size | None, work: Work
    ) -> None:
        self._endless, self._mean, self._work = endless, mean, work
        if size:  # most games are over within four times their mean length
            self._require(Cost(4 * mean * round_seconds(size.edges)))
        self._timeline = timeline()
        self._curves = Curves(self._timeline)
        self._arrivals = self._curves.arrivals([self._timeline.rows.keys() - self._timeline.ends.keys()])
        self._blocks: list[Floats] = []

    def _require(self, cost: Cost) -> None:
        if not self._work.allows(cost, SECONDS):
            raise past_limit(f"The percentiles would take over {SECONDS} seconds, their limit")

    def still_going(self, last_round: int) -> Floats:
        """By round and start, about the chance that the game is not over."""
        while len(self._blocks) * _BLOCK <= last_round:
            self._go_on()
        return np.concatenate(self._blocks)[: last_round + 1]

    def _go_on(self) -> None:
        rounds = len(self._blocks) * _BLOCK
        each = round_seconds(self._timeline.edges)
        # A rare, very long game can inflate the mean, so that is used only after a first second's try.
        expected = max(rounds, 4 * self._mean if rounds * each > 1 else 0)
        self._require(Cost(expected * each, rounds * 16 * len(self._endless)))
        self._work.report(rounds / (rounds + self._mean + 1))
        self._blocks.append(np.concatenate(list(islice(self._arrivals, _BLOCK))))

    def find(self, percent: Fraction) -> list[int | None]:
        """For each start, the fewest rounds by which that share of games has ended, if it ever has."""
        left = 1 - mpq(percent) / 100
        found: list[int | None] = [None] * len(self._endless)
        for start, endless in enumerate(self._endless):
            if not (endless < left or endless > left or left <= endless <= left):
                raise UnprovenError("Bounds cannot tell whether that share of games ends.")
            if left <= endless <= left:  # reached only if no game that ends can pass a state twice
                found[start] = self._exactly(start, left, len(self._timeline.rows))
        reached = [start for start, endless in enumerate(self._endless) if endless < left]
        if reached:
            rough_left = max(float(left), 1e-100)
            going = self._follow(rough_left, reached)
            error = self._curves.relative_error(len(going))
            first_possible = (going <= rough_left * (1 + error)).argmax(axis=0)
            for start in reached:
                found[start] = rounds = int(first_possible[start])
                if left < 1e-100 or going[rounds, start] >= rough_left * (1 - error):
                    self._require(self._timeline.cost(rounds))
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

    def _exactly(self, start: int, left: Ratio, most_rounds: int | None) -> int | None:
        timeline = self._timeline
        for rounds, (weights, total) in enumerate(timeline.distributions(timeline.starts[start])):
            if sum(weight for state, weight in weights.items() if state not in timeline.ends) <= left * total:
                return rounds
            if rounds == most_rounds:
                break
            if not rounds % 64:
                self._require(timeline.cost(rounds))
        return None
