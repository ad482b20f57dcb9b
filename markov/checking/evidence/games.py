"""A log with a row for each game."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from fractions import Fraction
from functools import cache
from typing import Self

import numpy as np

from ...display import counted
from ...engine.solution import Solution
from ...errors import InputError
from ...exact import rough
from ...logs.log import UNSTATED, Entry, Log, Seen
from ...model.model import Model
from ...model.steps import UNFINISHED
from ..diagnosis.oddities import oddities, result_name
from ..report import Discrepancy, ImpossibleGame
from ..statistics.games import game_tests, scored_length
from ..statistics.laws import Law
from ..statistics.p_values import total_of
from ..statistics.power import detectable_result, detectable_shift
from ..statistics.repeats import Repeat, find_repeat
from ..statistics.sample import FOLDS, Sample
from ..theory import Setup
from .base import Judgement, Likelihood, Tally, Terms
from .results import BY_MEAN, Results, chebyshev


class Games(Results):
    def __init__(self, log: Log, model: Model, terms: Terms) -> None:
        super().__init__(log, model, terms)
        folds = {entry.outcome for entry in log.entries} & FOLDS.keys()
        self.fold = folds.pop() if len(folds) == 1 else UNSTATED if folds else None
        self.entries: dict[Setup, dict[Entry, Seen]] = defaultdict(dict)
        for entry, seen in log.entries.items():
            self._require_length(entry, log.where(seen.first_at))
            self.entries[self.setup(entry.sides, entry.settings, seen.first_at)][entry] = seen

    def _require_length(self, entry: Entry, where: str) -> None:
        rounds, max_rounds = entry.rounds, self.terms.max_rounds
        if entry.outcome == UNFINISHED and rounds is not None and abs(rounds - (max_rounds or 0)) > 1:
            raise InputError(
                f"{where} was given up after {rounds} rounds, not {max_rounds}. Pass --max-rounds {rounds}."
            )
        if self.timed and rounds is None and entry.outcome != UNFINISHED:
            raise InputError(
                f"{where} has no length, but other games have. Give them all one, or pass --ignore-rounds."
            )

    def under(self, laws: dict[Setup, Law], timed: bool, by_mean: Solution | None = None) -> Judgement:
        return _Judgement(self, laws, timed, by_mean)

    def only(self, games: slice) -> Self:
        part, entries = (
            Log(unit=self.log.unit),
            {seen.number: item for item in self.log.entries.items() for seen in item[1:]},
        )
        for number, times in Counter(self.log.order[games]).items():
            part.add(entries[number][0], times, entries[number][1].first_at)
        return type(self)(part, self.model, self.terms)

    def longest(self) -> int | None:
        return max((entry.rounds or 0 for entry in self.log.entries), default=0) or None


class _Judgement(Judgement):
    def __init__(self, games: Games, laws: dict[Setup, Law], timed: bool, by_mean: Solution | None) -> None:
        self._of, self._log, self._timed, self._by_mean = games, games.log, timed, by_mean
        _, max_rounds, results = games.terms
        self._samples = [
            Sample(games.entries[s], laws[s], results, max_rounds, timed, games.fold) for s in games.setups
        ]
        self.battery = game_tests(self._samples, games.fold != UNSTATED, timed)
        if by_mean:
            self.notes, self.is_complete = [BY_MEAN], False
            mean, entries = Fraction(self._total_rounds() or 0, games.games), self._log.entries.items()
            self.battery.add("mean length", chebyshev, by_mean, games.games, mean, mean)
            shortest = by_mean.shortest or 0
            if too_short := [seen.first_at for entry, seen in entries if (entry.rounds or 0) < shortest]:
                self.battery.add(f"too short a game, at {self._log.where(too_short[0]).lower()}", float)

    def _total_rounds(self) -> int | None:
        entries, cap = self._log.entries.items(), self._of.terms.max_rounds or 0
        return sum((cap if e.rounds is None else e.rounds) * s.games for e, s in entries) if self._of.timed else None

    def likelihood(self) -> Likelihood:
        pairs = list(zip(self._of.setups, self._samples, strict=True))
        chances = [sample.chance_of[entry] for setup, sample in pairs for entry in self._of.entries[setup]]
        times = np.array([seen.games for setup, _ in pairs for seen in self._of.entries[setup].values()], np.float64)
        return Likelihood.of(np.array(chances), times)

    def repeat(self) -> Repeat | None:
        if not self._log.order:
            return None
        chances = {
            seen.number: sample.chance_of[entry]
            for setup, sample in zip(self._of.setups, self._samples, strict=True)
            for entry, seen in self._of.entries[setup].items()
        }
        surprise = cache(lambda number: -np.log(max(chances[number], 1e-300)))
        return find_repeat(self._log.order, lambda game: float(surprise(self._log.order[game])))

    def tally(self, level: float) -> Tally:
        samples, games = self._samples, self._of.games
        expected = np.sum([sample.expected for sample in samples], axis=0).tolist()
        rounds, hidden = None, None
        if self._by_mean:
            rounds = games * rough(self._by_mean.mean)
        elif self._timed:
            rounds = sum(sample.games * sample.mean_length for sample in samples)
            hidden = detectable_shift(total_of(list(map(scored_length, samples))), level) * rounds / games**2
        chances = np.sum([sample.games * sample.chances / sample.chances.sum() for sample in samples], axis=0) / games
        error = 1.0 if self._of.fold == UNSTATED else detectable_result(games, chances, level, len(samples) == 1)
        outcomes = (*self._of.terms.results, UNFINISHED)
        return Tally(
            self._counts(), dict(zip(outcomes, expected, strict=True)), self._total_rounds(), rounds, error, hidden
        )

    def _counts(self) -> dict[Hashable, int | None]:
        seen, fold, results = Counter[Hashable](), self._of.fold, self._of.terms.results
        for entry, each in self._log.entries.items():
            seen[entry.outcome] += each.games
        counts: dict[Hashable, int | None] = {outcome: seen[outcome] for outcome in (*results, UNFINISHED)}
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
        outcomes: list[Hashable] = [*self._of.terms.results, UNFINISHED]
        if self._of.fold:
            outcomes[FOLDS[self._of.fold][1]] = self._of.fold
        names = [self._of.name(setup) for setup in self._of.setups]
        return [Discrepancy(None, text) for text in oddities(self._samples, names, outcomes, self._timed, level)]
