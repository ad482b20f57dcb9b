"""One matchup's games, counted by result and length, beside the chance of each cell."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...engine.lengths.curves import Floats
from ...logs.log import NOT_A, NOT_B, UNSTATED, Entry, Seen
from ...model.steps import UNFINISHED
from .laws import A, B, Law
from .p_values import Scored

# Where a log does not give results in full: the row that it tells apart, if any, and the one that takes the others.
FOLDS: dict[Hashable, tuple[int | None, int]] = {UNSTATED: (None, A), NOT_A: (A, B), NOT_B: (B, A)}


class ImpossibleEntry(NamedTuple):
    place: int
    entry: Entry
    reason: str


class Histogram:
    """The joint histogram of results and lengths: `cell_counts` as logged, and `cells` by the law.

    The rows are the results and then the unfinished games; `counts` and `chances` are by row alone. The columns are
    the lengths from 0, and then one for the games that are still going at the end of what was followed.
    `fold` is a key of `FOLDS`: where the log only says whether A won, every other row is folded into B's.
    """

    def __init__(
        self,
        entries: Mapping[Entry, Seen],
        law: Law,
        results: Sequence[Hashable],
        max_rounds: int | None,
        timed: bool,
        fold: Hashable | None = None,
    ) -> None:
        self._max_rounds = max_rounds
        self._rows = {outcome: row for row, outcome in enumerate((*results, UNFINISHED))}
        apart, into = FOLDS.get(fold, (None, A))
        self._folded = [row for row in self._rows.values() if row != apart]
        self._rows |= dict.fromkeys(FOLDS, into)
        self.chances = np.append(law.odds, law.endless)
        self.cells: Floats = np.zeros((len(self.chances), 1))
        self.cut_off = False
        if law.ended is not None and law.going is not None:
            self._follow(law.ended, law.going)
        self.may_be_unfinished = bool(self.chances[-1])
        self.only_a_or_b = not self.chances[B + 1 :].any()
        if fold and self.cut_off:  # a game not won by the last round was lost just then, or cut off
            self.cells[-1, -2:] = self.cells[-1, -1], 0
        self.counts, self.cell_counts = np.zeros_like(self.chances), np.zeros_like(self.cells)
        self.chance_of: dict[Entry, float] = {}
        self.impossible = [found for entry, seen in entries.items() if (found := self._count(entry, seen, timed))]
        self.games = int(self.counts.sum())
        self.expected = self.games * self.chances
        if fold:
            for array in self.chances, self.counts, self.cells, self.cell_counts:
                together = array[self._folded].sum(axis=0)
                array[self._folded] = 0
                array[into] = together
        self.length_counts, self.length_chances = self.cell_counts.sum(axis=0), self.cells.sum(axis=0)

    def _follow(self, ended: Floats, going: Floats) -> None:
        last = len(going) - 1
        self.cut_off = self._max_rounds is not None and self._max_rounds <= last
        if self.cut_off and self._max_rounds is not None:
            last = self._max_rounds
            self.chances[:-1] = ended[:, : last + 1].sum(axis=1)
        if self._max_rounds is not None:
            self.chances[-1] = going[last]
        self.cells = np.pad(ended[:, : last + 1], ((0, 1), (0, 1)))
        self.cells[-1, -1] = going[last]

    @property
    def lengths(self) -> Floats:
        """The length that each column stands for."""
        columns = self.cells.shape[1]
        lengths = np.arange(columns, dtype=np.float64)
        lengths[-1] -= self.cut_off  # a game that was cut off counts with the last round that it played
        return lengths

    def _count(self, entry: Entry, seen: Seen, timed: bool) -> ImpossibleEntry | None:
        """Put an entry's games in their cell, and say why if that has chance 0."""
        row, beyond = self._rows[entry.outcome], self.cells.shape[1] - 1
        rows = self._folded if entry.outcome in FOLDS else [row]
        self.counts[row] += seen.games
        self.chance_of[entry] = 0.0 if timed else float(self.chances[rows].sum())
        if not self.chances[rows].any():
            cause = "this result cannot happen" if row < len(self.chances) - 1 else "every game is over by then"
            return ImpossibleEntry(seen.first_at, entry, cause)
        if not timed:
            return None
        rounds = beyond if entry.rounds is None else entry.rounds
        if entry.outcome != UNFINISHED and self._max_rounds is not None and rounds > self._max_rounds:
            return ImpossibleEntry(seen.first_at, entry, f"games were to stop after {self._max_rounds} rounds")
        if entry.outcome == UNFINISHED and self.cut_off and not self.cells[-1, -1]:
            rounds = beyond - 1
        elif entry.outcome == UNFINISHED or rounds >= beyond:
            self.cell_counts[-1, -1] += seen.games
            self.chance_of[entry] = float(self.cells[-1, -1])
            return None if self.cells[-1, -1] else ImpossibleEntry(seen.first_at, entry, "no game lasts that long")
        self.cell_counts[row, rounds] += seen.games
        self.chance_of[entry] = float(self.cells[rows, rounds].sum())
        if self.chance_of[entry]:
            return None
        possible = np.flatnonzero(self.cells[rows].any(axis=0))
        early = len(possible) and rounds < possible[0]
        return ImpossibleEntry(
            seen.first_at, entry, f"it takes at least {possible[0]}" if early else "it cannot take exactly that many"
        )

    @property
    def chance_of_a(self) -> float:
        return float(self.chances[A] / self.chances.sum())

    @property
    def mean_length(self) -> float:
        return float(self.length_chances @ self.lengths)

    @property
    def scored_lengths(self) -> Scored:
        """Each game scores its length as a share of the mean, so that long matchups do not drown short ones."""
        return Scored(self.length_counts, self.length_chances, self.lengths / (self.mean_length or 1))
