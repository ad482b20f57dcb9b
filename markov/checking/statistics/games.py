"""The tests of a log that has a row for each game. Which are run depends on its design, never on its results."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from ...engine.lengths.curves import Floats
from .battery import Battery
from .counts import Counts, shares_test
from .histogram import Histogram
from .laws import DRAW, A
from .p_values import Scored, bonferroni, distribution_test, fisher, total_test

_Test: TypeAlias = Callable[[Histogram], float]
_ENOUGH_GAMES = 10  # for a matchup to be tested on its own as well
_BAND_EDGES = np.array([0.001, 0.01, *np.arange(0.05, 0.96, 0.05), 0.99, 0.999])


def game_tests(samples: Sequence[Histogram], has_results: bool, timed: bool) -> Battery:
    battery = Battery(is_impossible=any(sample.impossible for sample in samples))
    if len(samples) == 1:
        if has_results:
            battery.add("results", results_test, samples[0])
        if timed:
            battery.add("mean length", mean_length_test, samples)
            battery.add("distribution of lengths", _distribution, samples[0])
        return battery
    if has_results:
        battery.add("A's wins, over all games", lambda: pooled_results(samples).test_one(A))
        battery.add("results, by the odds of each game", _results_by_odds, samples)
        battery.add("results, matchup by matchup", _each, samples, results_test, results_test)
    if timed:
        battery.add("mean length, over all games", mean_length_test, samples)
        battery.add("lengths, by the odds of each game", _lengths_by_odds, samples)
        battery.add("lengths, matchup by matchup", _each, samples, _lengths, _longest)
    return battery


def results_test(sample: Histogram) -> float:
    return shares_test(sample.counts, sample.chances)


def pooled_results(samples: Sequence[Histogram]) -> Counts:
    return Counts.pooled([Counts.exact(sample.counts, sample.chances) for sample in samples])


def mean_length_test(samples: Sequence[Histogram]) -> float:
    return total_test([sample.scored_lengths for sample in samples])


def _longest(sample: Histogram) -> float:
    """The union bound on any game lasting as long as the longest did."""
    seen = np.flatnonzero(sample.cell_counts.any(axis=0))
    return min(sample.games * float(sample.cells[:, seen[-1] :].sum()), 1.0) if len(seen) else 1.0


def _bands(counts: Floats, chances: Floats) -> float:
    """Lengths in bands of about equal chance, finer in the tails."""
    lasts = np.searchsorted(np.cumsum(chances) / chances.sum(), _BAND_EDGES)
    firsts = np.unique(np.append(lasts[lasts < len(chances) - 1] + 1, 0))
    return shares_test(np.add.reduceat(counts, firsts), np.add.reduceat(chances, firsts))


def _distribution(sample: Histogram) -> float:
    """Whether the lengths have the right distribution: as a whole, in bands, for each result, and at the top."""
    counts, chances = sample.length_counts, sample.length_chances
    by_result = [
        distribution_test(own, given)
        for own, given in zip(sample.cell_counts[:-1, :-1], sample.cells[:-1, :-1], strict=True)
        if given.any()
    ]
    return bonferroni(
        [distribution_test(counts, chances), _bands(counts, chances), bonferroni(by_result), _longest(sample)]
    )


def _lengths(sample: Histogram) -> float:
    return bonferroni([mean_length_test([sample]), _distribution(sample)])


def _each(samples: Sequence[Histogram], test: _Test, if_few: _Test) -> float:
    """One matchup far out, or many a little, whichever way each is out."""
    enough = [test(sample) for sample in samples if sample.games >= _ENOUGH_GAMES]
    few = [if_few(sample) for sample in samples if sample.games < _ENOUGH_GAMES]
    return bonferroni([bonferroni(enough + few), fisher(enough)])


def _surprise(counts: Floats, chances: Floats) -> Scored:
    """Each game scores -log of its chance, up to a cap."""
    return Scored(counts.ravel(), chances.ravel(), -np.log(np.maximum(chances.ravel(), 1e-4)))


def _results_by_odds(samples: Sequence[Histogram]) -> float:
    """Upsets, draws, and A's wins in each band of its chance: a favourite's gain cannot hide an outsider's loss."""

    def times(row: int, group: Sequence[Histogram]) -> float:
        scores = np.eye(len(group[0].chances))[row]
        return total_test([Scored(sample.counts, sample.chances, scores) for sample in group])

    bands = defaultdict(list)
    for sample in samples:
        bands[min(int(5 * sample.chance_of_a), 4)].append(sample)
    upsets = total_test([_surprise(sample.counts, sample.chances) for sample in samples])
    return bonferroni([upsets, times(DRAW, samples), bonferroni([times(A, band) for band in bands.values()])])


def _lengths_by_odds(samples: Sequence[Histogram]) -> float:
    """Unlikely lengths, and the mean length among the shorter and the longer matchups."""
    ordered = sorted(samples, key=lambda sample: sample.mean_length)
    quarter = -(-len(ordered) // 4)
    means = [mean_length_test(ordered[i : i + quarter]) for i in range(0, len(ordered), quarter)]
    unlikely = total_test([_surprise(sample.cell_counts, sample.cells) for sample in samples])
    return bonferroni([unlikely, bonferroni(means)])
