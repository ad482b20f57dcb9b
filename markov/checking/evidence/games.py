"""A log with a row for each game."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from math import log

import numpy as np

from ...display import counted
from ...engine.solution import Solution
from ...logs.log import UNSTATED, Entry
from ...model.steps import UNFINISHED
from ..report import Discrepancy, ImpossibleGame
from ..statistics.games import game_tests, pooled_results
from ..statistics.histogram import FOLDS, Histogram
from ..statistics.laws import Law
from ..statistics.p_values import total_of
from ..statistics.power import detectable_result, detectable_shift
from ..statistics.repeats import Repeat, find_repeat
from ..theory import Setup
from .base import Likelihood, Measurements
from .oddities import oddities, result_name
from .results import ResultEvidence, ResultJudgement, chebyshev


class GamesJudgement(ResultJudgement):
    def __init__(self, evidence: ResultEvidence, laws: dict[Setup, Law], timed: bool) -> None:
        super().__init__(evidence, laws, timed)
        folds = {entry.outcome for entry in self._log.entries} & FOLDS.keys()
        self._fold = folds.pop() if len(folds) == 1 else UNSTATED if folds else None
        _, max_rounds, results = evidence.terms
        self._samples = [
            Histogram(evidence.entries[setup], laws[setup], results, max_rounds, timed, self._fold)
            for setup in evidence.setups
        ]
        self.battery = game_tests(self._samples, self._fold != UNSTATED, timed)

    def _test_mean(self, solution: Solution) -> None:
        mean, shortest = Fraction(self._total_rounds(), self._evidence.games), solution.shortest or 0
        self.battery.add("mean length", chebyshev, solution, self._evidence.games, mean, mean)
        if too_short := [seen.first_at for entry, seen in self._log.entries.items() if (entry.rounds or 0) < shortest]:
            self.battery.add(f"too short a game, at {self._log.where(too_short[0]).lower()}", lambda: 0.0)

    def _total_rounds(self) -> int:
        entries, cap = self._log.entries.items(), self._evidence.terms.max_rounds or 0
        return sum((cap if entry.rounds is None else entry.rounds) * seen.games for entry, seen in entries)

    def _chances(self) -> dict[Entry, float]:
        return {entry: chance for sample in self._samples for entry, chance in sample.chance_of.items()}

    def likelihood(self) -> Likelihood:
        chances = self._chances()
        return Likelihood.of(list(chances.values()), [self._log.entries[entry].games for entry in chances])

    def repeat(self) -> Repeat | None:
        order, chances = self._log.order, self._chances()
        surprises = [-log(max(chances[entry], 1e-300)) for entry in self._log.entries]
        return find_repeat(order, lambda game: surprises[order[game]]) if order else None

    def measure(self, level: float) -> Measurements:
        samples, games = self._samples, self._evidence.games
        expected = np.sum([sample.expected for sample in samples], axis=0).tolist()
        error = detectable_result(pooled_results(samples), level, shares_level=len(samples) == 1)
        measured = Measurements(
            counts=self._counts(),
            expected=dict(zip(self._outcomes, expected, strict=True)),
            total_rounds=self._total_rounds() if self._evidence.timed else None,
            expected_rounds=self._expected_rounds,
            detectable=1.0 if self._fold == UNSTATED else error,
        )
        if self._timed:
            measured.expected_rounds = rounds = sum(sample.games * sample.mean_length for sample in samples)
            shift = detectable_shift(total_of([sample.scored_lengths for sample in samples]), level)
            measured.detectable_length = shift * rounds / games**2
        return measured

    def _counts(self) -> dict[Hashable, int | None]:
        """The games with each outcome, or None where the log does not tell it from others."""
        seen, fold, results = Counter[Hashable](), self._fold, self._evidence.terms.results
        for entry, each in self._log.entries.items():
            seen[entry.outcome] += each.games
        counts: dict[Hashable, int | None] = {outcome: seen[outcome] for outcome in self._outcomes}
        if fold is None:
            return counts
        apart, into = FOLDS[fold]
        if apart is not None and all(sample.only_a_or_b for sample in self._samples):
            return counts | {results[into]: seen[results[into]] + seen[fold]}
        unknown = [outcome for row, outcome in enumerate(results) if row != apart]
        may_be_unfinished = any(sample.may_be_unfinished for sample in self._samples)
        return counts | dict.fromkeys([*unknown, UNFINISHED] if may_be_unfinished else unknown)

    def impossible(self) -> ImpossibleGame | None:
        found = [each for sample in self._samples for each in sample.impossible]
        if not found:
            return None
        place, entry, reason = min(found, key=lambda each: each.place)
        after = "" if entry.rounds is None else f" after {counted(str(entry.rounds), 'round')}"
        return ImpossibleGame(
            place, f"{self._log.where(place)} is impossible: {result_name(entry.outcome)}{after}, but {reason}."
        )

    def discrepancies(self, level: float) -> list[Discrepancy]:
        outcomes = self._outcomes.copy()
        if self._fold:
            outcomes[FOLDS[self._fold][1]] = self._fold
        names = [self._evidence.name(setup) for setup in self._evidence.setups]
        return [Discrepancy(None, text) for text in oddities(self._samples, names, outcomes, self._timed, level)]
