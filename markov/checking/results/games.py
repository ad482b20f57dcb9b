"""A log with a row for each game. Which tests are run depends on its design, never on its results.

One matchup has three: its results, its mean length, and the distribution of its lengths. Where games have their own
sides, each is judged by its own odds, and results and lengths are tested in three ways: over all games, by the odds of
each game, and matchup by matchup. The last two keep errors in opposite directions from cancelling.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from math import log

import numpy as np

from ...display import counted
from ...engine.bounded.curves import Floats
from ...engine.solution import Solution
from ...logs.log import UNSTATED, Entry
from ...model.steps import UNFINISHED
from ..evidence import Likelihood
from ..report import Discrepancy, ImpossibleGame, Report, about, result_name
from ..statistics.laws import DRAW, A, B, ResultLaw
from ..statistics.p_values import Counts, Scored, binomial_test, bonferroni, combined, dkw_test, total_of, total_test
from ..statistics.power import detectable_result, detectable_shift
from ..statistics.repeats import Repeat, find_repeat
from ..theory import Setup
from .histogram import FOLDS, Histogram
from .result_evidence import ResultEvidence, ResultJudgement, chebyshev, odd_counts

_ENOUGH_GAMES = 10  # for a matchup to be tested on its own as well
_BAND_EDGES = np.array([0.001, 0.01, *np.arange(0.05, 0.96, 0.05), 0.99, 0.999])
_MOST_MATCHUPS = 3  # that are named


class GamesJudgement(ResultJudgement):
    def __init__(self, evidence: ResultEvidence, laws: dict[Setup, ResultLaw], timed: bool) -> None:
        super().__init__(evidence, laws, timed)
        folds = {entry.outcome for entry in self._log.entries} & FOLDS.keys()
        self._fold = folds.pop() if len(folds) == 1 else UNSTATED if folds else None
        self._samples = samples = [
            Histogram(evidence.entries[setup], laws[setup], self._outcomes, self.terms.max_rounds, timed, self._fold)
            for setup in evidence.setups
        ]
        self.tests = {} if self._fold == UNSTATED else _result_tests(samples)
        self.tests |= _length_tests(samples) if timed else {}

    def _test_mean(self, solution: Solution) -> None:
        mean, shortest = Fraction(self._total_rounds(), self._evidence.games), solution.shortest or 0
        self.tests["mean length"] = partial(chebyshev, solution, self._evidence.games, mean, mean)
        if too_short := [seen.first_at for entry, seen in self._log.entries.items() if (entry.rounds or 0) < shortest]:
            self.tests[f"too short a game, at {self._log.where(too_short[0]).lower()}"] = lambda: 0.0

    def _total_rounds(self) -> int:
        entries, cap = self._log.entries.items(), self.terms.max_rounds or 0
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

    def measure(self) -> Report:
        samples, games = self._samples, self._evidence.games
        expected = np.sum([sample.expected for sample in samples], axis=0).tolist()
        error = detectable_result(_pooled(samples), self.level, shares_level=len(samples) == 1)
        rounds, hidden = self._expected_rounds, None
        if self._timed:
            rounds = sum(sample.games * sample.mean_length for sample in samples)
            total = total_of([sample.scored_lengths for sample in samples])
            hidden = detectable_shift(total, self.level) * rounds / games**2
        return Report(
            counts=self._counts(),
            expected=dict(zip(self._outcomes, expected, strict=True)),
            total_rounds=self._total_rounds() if self._evidence.timed else None,
            expected_rounds=rounds,
            detectable=1.0 if self._fold == UNSTATED else error,
            detectable_length=hidden,
        )

    def _counts(self) -> dict[Hashable, int | None]:
        """The games with each outcome, or None where the log does not tell it from others."""
        seen, fold, results = Counter[Hashable](), self._fold, self._evidence.results
        for entry, each in self._log.entries.items():
            seen[entry.outcome] += each.games
        counts: dict[Hashable, int | None] = {outcome: seen[outcome] for outcome in self._outcomes}
        if fold is None:
            return counts
        apart, into = FOLDS[fold]
        if apart is not None and not any(sample.expected[B + 1 :].any() for sample in self._samples):
            return counts | {results[into]: seen[results[into]] + seen[fold]}
        unknown = [outcome for row, outcome in enumerate(results) if row != apart]
        may_be_unfinished = any(sample.expected[-1] for sample in self._samples)
        return counts | dict.fromkeys([*unknown, UNFINISHED] if may_be_unfinished else unknown)

    def impossible(self) -> ImpossibleGame | None:
        reasons = {entry: reason for sample in self._samples for entry, reason in sample.impossible.items()}
        if not reasons:
            return None
        entry = min(reasons, key=lambda each: self._log.entries[each].first_at)
        place, what = self._log.entries[entry].first_at, result_name(entry.outcome)
        after = "" if entry.rounds is None else f" after {counted(str(entry.rounds), 'round')}"
        return ImpossibleGame(place, f"{self._log.where(place)} is impossible: {what}{after}, but {reasons[entry]}.")

    def discrepancies(self) -> list[Discrepancy]:
        samples, setups, outcomes = self._samples, list(self._evidence.setups), self._outcomes.copy()
        if self._fold:
            outcomes[FOLDS[self._fold][1]] = self._fold
        found = odd_counts(outcomes, _pooled(samples), self.level)
        if self._timed:
            found += _odd_lengths(samples, self.level)
        if len(samples) > 1:
            for i in np.argsort(list(map(_results, samples)))[:_MOST_MATCHUPS]:
                odd = odd_counts(outcomes, _pooled([samples[i]]), self.level / len(samples))
                found += [f"In {self._evidence.name(setups[i])}, t{text[1:]}" for text in odd[:1]]
        return [Discrepancy(None, text) for text in found]


def _result_tests(samples: Sequence[Histogram]) -> dict[str, Callable[[], float]]:
    """Over many matchups, A's wins are held to the binomial distribution of their mean chance, which is a bound."""
    if len(samples) == 1:
        return {"results": partial(_results, samples[0])}
    return {
        "A's wins, over all games": lambda: _pooled(samples).test_one(A),
        "results, by the odds of each game": partial(_results_by_odds, samples),
        "results, matchup by matchup": partial(_each, samples, _results, _results),
    }


def _length_tests(samples: Sequence[Histogram]) -> dict[str, Callable[[], float]]:
    if len(samples) == 1:
        return {"mean length": partial(_mean, samples), "distribution of lengths": partial(_distribution, samples[0])}
    return {
        "mean length, over all games": partial(_mean, samples),
        "lengths, by the odds of each game": partial(_lengths_by_odds, samples),
        "lengths, matchup by matchup": partial(_each, samples, _lengths, _longest),
    }


def _shares(counts: Floats, weights: Floats) -> float:
    """Whether exact counts are in proportion to the weights."""
    return 0.0 if counts[weights == 0].any() else Counts.exact(counts, weights).test_all()


def _results(sample: Histogram) -> float:
    """An exact binomial test of each result."""
    return _shares(sample.counts, sample.chances)


def _pooled(samples: Sequence[Histogram]) -> Counts:
    return Counts.pooled([Counts.exact(sample.counts, sample.chances) for sample in samples])


def _mean(samples: Sequence[Histogram]) -> float:
    """Chernoff's bound on the sum of the lengths, each as a share of its mean, from their exact distributions."""
    return total_test([sample.scored_lengths for sample in samples])


def _longest(sample: Histogram) -> float:
    """The union bound on any game lasting as long as the longest did."""
    seen = np.flatnonzero(sample.cell_counts.any(axis=0))
    return min(sample.games * float(sample.cells[:, seen[-1] :].sum()), 1.0) if len(seen) else 1.0


def _bands(counts: Floats, chances: Floats) -> float:
    """Binomial tests of the lengths in up to 24 bands of about equal chance, finer in the tails."""
    lasts = np.searchsorted(np.cumsum(chances) / chances.sum(), _BAND_EDGES)
    firsts = np.unique(np.append(lasts[lasts < len(chances) - 1] + 1, 0))
    return _shares(np.add.reduceat(counts, firsts), np.add.reduceat(chances, firsts))


def _distribution(sample: Histogram) -> float:
    """The Dvoretzky-Kiefer-Wolfowitz bound, for all games and for each result; the bands; and the longest game."""
    counts, chances = sample.length_counts, sample.length_chances
    by_result = [
        dkw_test(own, given)
        for own, given in zip(sample.cell_counts[:-1, :-1], sample.cells[:-1, :-1], strict=True)
        if given.any()
    ]
    return bonferroni([dkw_test(counts, chances), _bands(counts, chances), bonferroni(by_result), _longest(sample)])


def _lengths(sample: Histogram) -> float:
    return bonferroni([_mean([sample]), _distribution(sample)])


def _each(samples: Sequence[Histogram], test: Callable[[Histogram], float], if_few: Callable[..., float]) -> float:
    """The tests of one matchup, run on each and combined by Bonferroni's and by Fisher's method."""
    enough = [test(sample) for sample in samples if sample.games >= _ENOUGH_GAMES]
    few = [if_few(sample) for sample in samples if sample.games < _ENOUGH_GAMES]
    return combined(enough, few)


def _surprise(counts: Floats, chances: Floats) -> Scored:
    """Each game scores -log of its chance, up to a cap."""
    return Scored(counts.ravel(), chances.ravel(), -np.log(np.maximum(chances.ravel(), 1e-4)))


def _results_by_odds(samples: Sequence[Histogram]) -> float:
    """Chernoff's bound on upsets, on draws, and on A's wins in five bands of its chance.

    So a favourite's gain cannot hide an outsider's loss.
    """

    def times(row: int, group: Sequence[Histogram]) -> float:
        scores = np.eye(len(group[0].chances))[row]
        return total_test([Scored(sample.counts, sample.chances, scores) for sample in group])

    bands = defaultdict(list)
    for sample in samples:
        bands[min(int(5 * (sample.chances[A] / sample.chances.sum())), 4)].append(sample)
    upsets = total_test([_surprise(sample.counts, sample.chances) for sample in samples])
    return bonferroni([upsets, times(DRAW, samples), bonferroni([times(A, band) for band in bands.values()])])


def _lengths_by_odds(samples: Sequence[Histogram]) -> float:
    """Chernoff's bound on unlikely lengths, and on the mean length in four bands, from short matchups to long."""
    ordered = sorted(samples, key=lambda sample: sample.mean_length)
    quarter = -(-len(ordered) // 4)
    means = [_mean(ordered[i : i + quarter]) for i in range(0, len(ordered), quarter)]
    unlikely = total_test([_surprise(sample.cell_counts, sample.cells) for sample in samples])
    return bonferroni([unlikely, bonferroni(means)])


def _odd_lengths(samples: Sequence[Histogram], level: float) -> Iterator[str]:
    """Piles, gaps and a wrong mean length, over all the matchups together."""
    games, width = sum(sample.games for sample in samples), max(len(sample.lengths) for sample in samples) - 1
    counts, expected = np.zeros(width), np.zeros(width)
    beyond = due_beyond = 0.0  # the games that outlast the rounds that were followed
    for sample in samples:
        last = len(sample.lengths) - 1
        counts[:last] += sample.length_counts[:last]
        expected[:last] += sample.games * sample.length_chances[:last]
        beyond += sample.length_counts[last]
        due_beyond += sample.games * sample.length_chances[last]

    def is_odd(seen: float, due: float, tries: int) -> bool:
        return binomial_test(int(seen), games, min(due / games, 1), max(1 - due / games, 0)) * tries <= level

    seen = np.flatnonzero(counts)
    if not len(seen):
        return
    pile = int(seen[np.argmax((counts - expected)[seen] / np.sqrt(expected[seen] + 0.5))])
    if counts[pile] > max(4 * expected[pile], 1) and is_odd(counts[pile], expected[pile], len(seen)):
        yield f"A pile of {counts[pile]:,.0f} games at {counted(pile, 'round')}; the rules say {about(expected[pile])}."
    shorter, longer = expected[: seen[0]].sum(), expected[seen[-1] + 1 :].sum() + due_beyond
    if is_odd(0, shorter, 1):
        yield f"No game is shorter than {counted(int(seen[0]), 'round')}; {about(shorter)} should be."
    if not beyond and is_odd(0, longer, 1):
        yield f"No game is longer than {counted(int(seen[-1]), 'round')}; {about(longer)} should be."
    if beyond and is_odd(beyond, due_beyond, 1):
        yield f"{counted(int(beyond), 'game')} went past round {width - 1:,}; the rules say {about(due_beyond)}."
    elif _mean(samples) <= level:
        mean = sum(float(sample.length_counts @ sample.lengths) for sample in samples) / games
        due = sum(sample.games * sample.mean_length for sample in samples) / games
        which = "long" if mean > due else "short"
        yield f"Games are too {which}: {mean:,.2f} rounds on average; the rules say {due:,.2f}."
