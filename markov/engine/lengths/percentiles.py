"""Percentiles of the length, by following the game in exact arithmetic."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice
from time import process_time

from ...bounds import UnprovenError
from ...exact import Ratio
from ...ground import mpq
from ...limits import at_most
from .timeline import Timeline

SECONDS = 60  # percentiles come beside other answers, so they get less than the full limit


class Percentiles:
    """Follows each start of a timeline as far as a question needs. `FloatPercentiles` is far quicker, given NumPy."""

    def __init__(self, timeline: Timeline, endless: Sequence[Ratio]) -> None:
        self._timeline, self._endless = timeline, endless
        self._seconds_left: float = SECONDS

    def find(self, percent: Fraction) -> list[int | None]:
        """For each start, the fewest rounds by which that share of games has ended, if it ever has."""
        began = process_time()
        try:
            with at_most(self._seconds_left, f"The percentiles take over {SECONDS} seconds, their limit"):
                return self._find(1 - mpq(percent) / 100)
        finally:
            self._seconds_left -= process_time() - began

    def _find(self, left: Ratio) -> list[int | None]:
        found: dict[int, int | None] = {}
        for start, endless in enumerate(self._endless):
            if not (endless < left or endless > left or left <= endless <= left):
                raise UnprovenError("Bounds cannot tell whether that share of games ends.")
            if left <= endless <= left:  # reached only if no game that ends can pass a state twice
                found[start] = self._exactly(start, left, len(self._timeline.rows))
        if reached := [start for start, endless in enumerate(self._endless) if endless < left]:
            found |= self._first_rounds(reached, left)
        return [found.get(start) for start in range(len(self._endless))]

    def still_going(self, last_round: int) -> list[float]:
        """After each round from the first start, about the chance that the game is not over."""
        rounds = islice(self._timeline.distributions(self._timeline.starts[0]), last_round + 1)
        return [float(self._going(weights) / total) for weights, total in rounds]

    def _first_rounds(self, starts: list[int], left: Ratio) -> dict[int, int | None]:
        """From starts that are sure to come to it, the first round after which no more than that share is left."""
        return {start: self._exactly(start, left, None) for start in starts}

    def _going(self, weights: dict[int, int]) -> int:
        return sum(weight for state, weight in weights.items() if state not in self._timeline.ends)

    def _exactly(self, start: int, left: Ratio, most_rounds: int | None) -> int | None:
        for rounds, (weights, total) in enumerate(self._timeline.distributions(self._timeline.starts[start])):
            if self._going(weights) <= left * total:
                return rounds
            if rounds == most_rounds:
                break
        return None
