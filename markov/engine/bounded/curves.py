"""The distribution of the length in floating point, with a proven bound on the error.

Every operation adds or multiplies numbers that are not negative, so nothing cancels and the relative
error grows by at most one rounding each. A chance too small to matter is raised to `FLOOR` rather than
lost, so that a value is 0 only if the event is impossible.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ...bounds import WIDTH, Bounds, UnprovenError
from ...limits import SMALLER, require, tick
from ...ratios import Ratio, rough
from ..chain import Row
from ..timeline import FEWER_ROUNDS, FOLLOWING, Percentiles, Timeline

Floats: TypeAlias = NDArray[np.float64]

FLOOR = 1e-150
_NEGLIGIBLE = 1e-14


class _Matrix:
    """Rows of chances, stored sparsely."""

    def __init__(self, rows: Sequence[Row], place: dict[int, int]) -> None:
        totals = [int(sum(row.values())) for row in rows]
        shares = (int(w) / total for row, total in zip(rows, totals, strict=True) for w in row.values())
        self.chances = np.maximum(np.fromiter(shares, np.float64), FLOOR)
        self.columns = np.fromiter((place[state] for row in rows for state in row), np.intp)
        self.offsets = np.cumsum([0, *map(len, rows[:-1])])
        self.longest_row = max(map(len, rows))

    def times(self, vectors: Floats) -> Floats:
        return np.add.reduceat(vectors.take(self.columns, axis=1) * self.chances, self.offsets, axis=1)


class Curves:
    """Follows the chance of reaching sets of states, round by round, from every start at once."""

    def __init__(self, timeline: Timeline) -> None:
        self._place = {state: i for i, state in enumerate(timeline.rows)}
        self._round = _Matrix(list(timeline.rows.values()), self._place)
        self._starts = _Matrix(timeline.starts, self._place)
        over = [self._place[state] for state in timeline.ends if state in self._place]
        self._round.chances[self._round.offsets[over]] = 0

    def arrivals(self, targets: Sequence[Collection[int]]) -> Iterator[Floats]:
        """For round 0, 1, 2...: the chance, by set of targets and by start, of being in the set just then.

        An ended state counts only in the round in which it is reached.
        """
        vectors = np.array([[state in target for state in self._place] for target in targets], np.float64)
        while True:
            yield self._starts.times(vectors)
            tick()
            vectors = self._round.times(vectors)
            np.maximum(vectors, FLOOR, out=vectors, where=vectors > 0)

    def relative_error(self, rounds: int) -> float:
        """A bound on the rounding of any value up to that round, with a factor of two in hand.

        It covers `FLOOR` too, for values above 1e-100.
        """
        return (rounds * (self._round.longest_row + 2) + self._starts.longest_row + 8) * 2.0**-52


def bounded_distribution(timeline: Timeline, rounds: int) -> tuple[dict[int, Bounds], dict[int, Bounds]]:
    """From the first start, the chance of entering each state in just that round; and each ended state by then."""
    place = {state: i for i, state in enumerate(timeline.rows)}
    matrix, start = _Matrix(list(timeline.rows.values()), place), _Matrix(timeline.starts[:1], place)
    counts = np.diff(matrix.offsets, append=len(matrix.columns))
    is_over = np.array([state in timeline.ends for state in place])
    now = np.bincount(start.columns, start.chances, len(place))
    ended, played = now * is_over, 0
    error_each = (int(np.bincount(matrix.columns).max()) + 3) * 2.0**-52
    while played < rounds and now.any():
        if played in (0, len(place)):  # a game that is sure to end does so within as many rounds as it has states
            most = rough(rounds if played else min(rounds, len(place)))
            if most * error_each > WIDTH / 2:
                raise UnprovenError("Rounding adds up over so many rounds.")
            if played:
                require(timeline.size_in_floats(most), FOLLOWING, FEWER_ROUNDS)
        now = np.bincount(matrix.columns, np.repeat(now * ~is_over, counts) * matrix.chances, len(place))
        np.maximum(now, FLOOR, out=now, where=now > 0)
        ended += now * is_over
        played += 1
        tick()
    error = played * error_each + 8 * 2.0**-52

    def bounded(chances: NDArray[Any]) -> dict[int, Bounds]:
        possible = ((state, chance) for state, chance in zip(place, chances.tolist(), strict=True) if chance)
        return {
            state: Bounds(max(chance * (1 - error) - 1e-110, 0.0), chance * (1 + error)) for state, chance in possible
        }

    return bounded(now), bounded(ended)


def bounded_over_by(timeline: Timeline, rounds: int) -> list[Bounds]:
    """For each start, the chance to be over within so many rounds. It is a sum over them, so that nothing cancels."""
    curves = Curves(timeline)
    arrivals = curves.arrivals([timeline.ends, timeline.rows.keys() - timeline.ends.keys()])
    (over, going), played = next(arrivals), 0
    while played < rounds and going.max() > _NEGLIGIBLE:
        ending, going = next(arrivals)
        over, played = over + ending, played + 1
    error = curves.relative_error(played) + (played + 2) * 2.0**-52
    most = over if played == rounds else over + going
    return [
        Bounds(max(low * (1 - error) - 1e-110, 0.0), min(high * (1 + error), 1.0)) if left else Bounds(1.0, 1.0)
        for low, high, left in zip(over.tolist(), most.tolist(), going.tolist(), strict=True)
    ]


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
