"""The games of one setup, beside the chances of what a right simulator would log."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ...engine.bounded.curves import Floats
from ...logs.log import NOT_A, NOT_B, UNSTATED, Entry, Seen
from ...model.steps import UNFINISHED
from ..statistics.laws import A, B, ResultLaw
from ..statistics.p_values import Scored

# Where a log does not give results in full: the row that it tells apart, if any, and the one that takes the others.
FOLDS: dict[Hashable, tuple[int | None, int]] = {UNSTATED: (None, A), NOT_A: (A, B), NOT_B: (B, A)}


class LoggedLaw:
    """A law as it would be logged: `cells` has the chance of each result and length, and `chances` of each result.

    The rows are the results and then the unfinished games. The columns are the lengths from 0, and then one for the
    games that are still going at the end of what was followed. A game that is cut off by `max_rounds` counts as still
    going after that round.
    """

    def __init__(self, law: ResultLaw, max_rounds: int | None) -> None:
        self.chances = np.append(law.odds, law.endless)
        self.cells: Floats = np.zeros((len(self.chances), 1))
        self.cut_off = False
        if law.ended is not None and law.going is not None:
            last = len(law.going) - 1
            if max_rounds is not None:
                self.cut_off, last = max_rounds <= last, min(max_rounds, last)
                self.chances[-1] = law.going[last]
            if self.cut_off:
                self.chances[:-1] = law.ended[:, : last + 1].sum(axis=1)
            self.cells = np.pad(law.ended[:, : last + 1], ((0, 1), (0, 1)))
            self.cells[-1, -1] = law.going[last]
        self.lengths = np.arange(self.cells.shape[1], dtype=np.float64)  # that each column stands for
        self.lengths[-1] -= self.cut_off  # a game that was cut off counts with the last round that it played

    @cached_property
    def length_chances(self) -> Floats:
        return np.asarray(self.cells.sum(axis=0))

    @cached_property
    def mean_length(self) -> float:
        return float(self.length_chances @ self.lengths)

    @property
    def scaled_lengths(self) -> Floats:
        """Each length as a share of the mean, so that in a sum long matchups do not drown short ones."""
        return self.lengths / (self.mean_length or 1)


class Histogram(LoggedLaw):
    """Games that were logged one by one: `cell_counts` by result and length, and `counts` by result alone.

    `fold` is a key of `FOLDS`: where the log only says whether A won, every other row is folded into B's.
    """

    def __init__(
        self,
        entries: Mapping[Entry, Seen],
        law: ResultLaw,
        outcomes: Sequence[Hashable],
        max_rounds: int | None,
        timed: bool,
        fold: Hashable | None,
    ) -> None:
        super().__init__(law, max_rounds)
        apart, into = FOLDS.get(fold, (None, A))
        self._max_rounds, self._folded = max_rounds, [row for row in range(len(outcomes)) if row != apart]
        self._rows = {outcome: row for row, outcome in enumerate(outcomes)} | dict.fromkeys(FOLDS, into)
        if fold and self.cut_off:  # a game not won by the last round was lost just then, or cut off
            self.cells[-1, -2:] = self.cells[-1, -1], 0
        self.counts, self.cell_counts = np.zeros_like(self.chances), np.zeros_like(self.cells)
        self.chance_of: dict[Entry, float] = {}
        self.impossible = {entry: why for entry, seen in entries.items() if (why := self._count(entry, seen, timed))}
        self.games = int(self.counts.sum())
        self.expected = self.games * self.chances
        if fold:
            for array in self.chances, self.counts, self.cells, self.cell_counts:
                together = array[self._folded].sum(axis=0)
                array[self._folded] = 0
                array[into] = together
        self.length_counts = self.cell_counts.sum(axis=0)

    def _count(self, entry: Entry, seen: Seen, timed: bool) -> str | None:
        """Put an entry's games in their cell, and say why if that has chance 0."""
        row, beyond = self._rows[entry.outcome], self.cells.shape[1] - 1
        rows = self._folded if entry.outcome in FOLDS else [row]
        self.counts[row] += seen.games
        self.chance_of[entry] = 0.0 if timed else float(self.chances[rows].sum())
        if not self.chances[rows].any():
            return "every game is over by then" if entry.outcome == UNFINISHED else "this result cannot happen"
        if not timed:
            return None
        rounds = beyond if entry.rounds is None else entry.rounds
        if entry.outcome != UNFINISHED and self._max_rounds is not None and rounds > self._max_rounds:
            return f"games were to stop after {self._max_rounds} rounds"
        if entry.outcome == UNFINISHED and self.cut_off and not self.cells[-1, -1]:
            rounds = beyond - 1
        elif entry.outcome == UNFINISHED or rounds >= beyond:
            self.cell_counts[-1, -1] += seen.games
            self.chance_of[entry] = float(self.cells[-1, -1])
            return None if self.cells[-1, -1] else "no game lasts that long"
        self.cell_counts[row, rounds] += seen.games
        self.chance_of[entry] = float(self.cells[rows, rounds].sum())
        if self.chance_of[entry]:
            return None
        fewest = self.cells[rows].any(axis=0).argmax()
        return f"it takes at least {fewest}" if rounds < fewest else "it cannot take exactly that many"

    @property
    def scored_lengths(self) -> Scored:
        return Scored(self.length_counts, self.length_chances, self.scaled_lengths)
