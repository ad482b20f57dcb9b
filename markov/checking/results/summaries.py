"""A log whose rows are totals.

Counts get exact binomial tests and means Chernoff's bound, row by row and over all rows. The median, the shortest and
the longest game are tested by their exact distributions. A rounded figure gets the greatest p-value of all the values
that round to it.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ...display import one_line
from ...engine.bounded.curves import Floats
from ...engine.solution import Solution
from ...errors import quoted
from ...logs.log import Figure, Span, Summary
from ...logs.meaning.figures import not_adding_up
from ..evidence import Likelihood
from ..report import Discrepancy, ImpossibleGame, Report, about, result_name
from ..statistics.laws import ResultLaw
from ..statistics.p_values import Counts, ScoreSum, binomial_tail, bonferroni, combined
from ..statistics.power import detectable_result, detectable_shift
from ..theory import Setup
from .histogram import LoggedLaw
from .result_evidence import ResultEvidence, ResultJudgement, chebyshev, odd_counts

_MOST_ROWS_NAMED = 10
_RESULTS = "results"
_MEAN = "mean length"
_TESTS = {
    "mean": _MEAN,
    "total": _MEAN,
    "median": "median length",
    "shortest": "shortest game",
    "longest": "longest game",
}


class Population(NamedTuple):
    """The games that a figure may be about: how many, and the chance of each length."""

    games: Span
    chances: Floats
    lengths: Floats


class SummaryRow:
    """One row of totals beside its law."""

    def __init__(self, summary: Summary, law: LoggedLaw, outcomes: Sequence[Hashable], timed: bool) -> None:
        self.summary, self.law, self.games, self.outcomes = summary, law, summary.games, outcomes
        self.chances = law.chances / law.chances.sum()
        self.figures = summary.figures if timed else []
        self.tests = {_TESTS[figure.kind] for figure in self.figures} | ({_RESULTS} if summary.counts else set())
        unstated = [Span(0, self.games if chance else 0) for chance in self.chances]
        spans = [summary.counts.get(outcome, span) for outcome, span in zip(self.outcomes, unstated, strict=True)]
        self.least, self.most = sum(span.low for span in spans), sum(span.high for span in spans)
        self.adds_up = self.least <= self.games <= self.most
        if self.adds_up:  # each count is what the others leave
            spare, lacking = self.games - self.least, self.most - self.games
            spans = [Span(max(low, high - lacking), min(high, low + spare)) for low, high in spans]
        self.spans, self.counts = spans, Counts(self.games, spans, self.chances)

    def p_value(self, test: str) -> float:
        if test == _RESULTS:
            return self.counts.test_all()
        return bonferroni([self.figure_test(figure) for figure in self.figures if _TESTS[figure.kind] == test])

    def populations(self, figure: Figure) -> Iterator[Population]:
        """The sets of games that a figure may be about: it may or may not take in those that were given up."""
        cells, unfinished = self.law.cells, self.spans[-1]
        if figure.given is not None:
            row = self.outcomes.index(figure.given)
            choices = [(self.spans[row], cells[row])]
        else:
            choices = [(Span(self.games, self.games), self.law.length_chances)]
            if unfinished.high:
                choices += [(Span(self.games - unfinished.high, self.games - unfinished.low), cells[:-1].sum(axis=0))]
        for games, chances in choices:
            if games.low and chances.any():
                yield Population(games, chances / chances.sum(), self.law.lengths)

    def figure_test(self, figure: Figure) -> float:
        test = {"median": _median, "shortest": _extreme, "longest": _extreme}.get(figure.kind, _mean)
        return max((test(figure, each) for each in self.populations(figure)), default=1.0)

    def total_rounds(self) -> tuple[float, float] | None:
        """The least and the most that all the row's games may have taken, if it says."""
        for figure in self.figures:
            if figure.given is None and figure.kind in ("mean", "total") and not self.spans[-1].high:
                times = self.games if figure.kind == "mean" else 1
                return float(times * figure.low), float(times * figure.high)
        return None


class TotalsJudgement(ResultJudgement):
    def __init__(self, evidence: ResultEvidence, laws: dict[Setup, ResultLaw], timed: bool) -> None:
        super().__init__(evidence, laws, timed)
        logged = {setup: LoggedLaw(laws[setup], self.terms.max_rounds) for setup in evidence.setups}
        pairs = [(each, evidence.setup(each.sides, each.settings, each.place)) for each in self._log.summaries]
        self._rows = [SummaryRow(row, logged[setup], self._outcomes, timed) for row, setup in pairs if setup in logged]
        self._setups = [setup for _, setup in pairs if setup in logged]
        self.tests = dict(_tests(self._rows))

    def _test_mean(self, solution: Solution) -> None:
        p_values, untested = [], []
        for summary in self._log.summaries:
            for figure in summary.figures:
                if figure.given is None and figure.kind in ("mean", "total"):
                    share = Fraction(1, summary.games if figure.kind == "total" else 1)
                    p_values.append(chebyshev(solution, summary.games, share * figure.low, share * figure.high))
                else:
                    untested.append(f"{quoted(figure.text)} ({self._log.where(figure.place).lower()})")
        self.untested = untested
        if p_values:
            self.tests[_MEAN] = partial(bonferroni, p_values)

    def likelihood(self) -> Likelihood:
        """The figures about lengths count by their p-values, which fall off as a likelihood does."""
        chances, times = [], []
        for row in self._rows:
            chances += row.chances.tolist()
            times += [span.nearest(row.games * chance) for span, chance in zip(row.spans, row.chances, strict=True)]
        of_lengths = sum(np.log(max(row.figure_test(figure), 1e-300)) for row in self._rows for figure in row.figures)
        of_results = Likelihood.of(chances, times)
        return of_results._replace(total=of_results.total + of_lengths)

    def measure(self) -> Report:
        rows, games = self._rows, self._evidence.games
        for row in rows:
            if not row.adds_up:
                counted = min(row.most, max(row.least, row.games))
                raise not_adding_up(self._log.where(row.summary.place), row.games, counted)
        pooled = Counts.pooled([row.counts for row in rows])
        spans = dict(zip(self._outcomes, pooled.spans, strict=True))
        expected = np.sum([row.games * row.chances for row in rows], axis=0)
        rounding = (spans["a"].high - spans["a"].low) / games
        measured = Report(
            counts={outcome: low if low == high else None for outcome, (low, high) in spans.items()},
            expected=dict(zip(self._outcomes, expected.tolist(), strict=True)),
            expected_rounds=self._expected_rounds,
            detectable=min(detectable_result(pooled, self.level, shares_level=True) + rounding, 1.0),
            count_ranges={outcome: span for outcome, span in spans.items() if span.low < span.high},
        )
        totals = [total for row in rows if (total := row.total_rounds())]
        if len(totals) < len(rows):
            return measured
        low, high = np.sum(totals, axis=0).tolist()
        rounds = sum(row.games * row.law.mean_length for row in rows)
        shift = detectable_shift(_scaled_total(rows), self.level)
        return replace(
            measured,
            total_rounds=round(low) if low == high else None,
            mean_range=(low / games, high / games),
            expected_rounds=rounds,
            detectable_length=shift * rounds / games**2 + (high - low) / games,
        )

    def impossible(self) -> ImpossibleGame | None:
        for row in self._rows:
            place, counts = row.summary.place, zip(row.outcomes, row.spans, row.chances, strict=True)
            barred = [result_name(outcome) for outcome, span, chance in counts if span.low and not chance]
            if barred or not row.adds_up:
                fault = f"it counts {barred[0]}" if barred else "it leaves games over"
                return ImpossibleGame(place, f"{self._log.where(place)} is impossible: {fault}, which cannot happen.")
        return None

    def discrepancies(self) -> list[Discrepancy]:
        found = []
        for row, setup in zip(self._rows, self._setups, strict=True):
            place, name = row.summary.place, self._evidence.name(setup)
            texts = _oddities(row, self.terms.alpha / len(self._rows))
            if len(self._rows) == 1:
                found += [Discrepancy(place, text) for text in texts]
            elif texts:
                label = f"{self._log.where(place)} ({name})" if name else self._log.where(place)
                found.append(Discrepancy(place, f"{label} fails. {' '.join(texts)}"))
        if len(found) > _MOST_ROWS_NAMED:
            places = ", ".join(str(each.place) for each in found[_MOST_ROWS_NAMED:100])
            more = f"So do {len(found) - _MOST_ROWS_NAMED:,} more, among them {self._log.unit}s {places}."
            return [*found[:_MOST_ROWS_NAMED], Discrepancy(None, more)]
        if not found and len(self._rows) > 1:
            return [Discrepancy(None, "No row fails on its own, but together they are too far from the rules.")]
        return found


def _tests(rows: Sequence[SummaryRow]) -> Iterator[tuple[str, Callable[[], float]]]:
    for name in dict.fromkeys((_RESULTS, *_TESTS.values())):
        having = [row for row in rows if name in row.tests]
        if len(having) == 1:
            yield name, partial(having[0].p_value, name)
        elif having:
            if overall := {_RESULTS: _results_overall, _MEAN: _mean_overall}.get(name):
                yield f"{name}, over all rows", partial(overall, having)
            yield f"{name}, row by row", partial(_row_by_row, having, name)


def _row_by_row(rows: Sequence[SummaryRow], test: str) -> float:
    return combined([row.p_value(test) for row in rows])


def _results_overall(rows: Sequence[SummaryRow]) -> float:
    return Counts.pooled([row.counts for row in rows]).test_all()


def _scaled_total(rows: Sequence[SummaryRow]) -> ScoreSum:
    """The sum of the lengths, each as a share of its mean."""
    return ScoreSum([(row.games, row.law.length_chances, row.law.scaled_lengths) for row in rows])


def _mean_overall(rows: Sequence[SummaryRow]) -> float:
    totals = [(row, total) for row in rows if (total := row.total_rounds())]
    if not totals:
        return 1.0
    low, high = (sum(total[end] / (row.law.mean_length or 1) for row, total in totals) for end in (0, 1))
    return _scaled_total([row for row, _ in totals]).p_value(low, high)


def _mean(figure: Figure, of: Population) -> float:
    """Chernoff's bound on a mean or a total. It only falls as games are added, so the fewest possible will do."""
    low, high = float(figure.low), float(figure.high)
    if figure.kind == "total":
        low, high = low / of.games.high, high / of.games.low
    return ScoreSum([(of.games.low, of.chances, of.lengths)]).p_value(low * of.games.low, high * of.games.low)


def _tails(of: Population, rounds: int) -> tuple[float, float]:
    """The chances of fewer than so many rounds, and of at least so many. What was not followed counts as at least."""
    is_fewer = of.lengths < min(rounds, of.lengths[-1] + (of.lengths[-1] == of.lengths[-2]))
    return float(of.chances[is_fewer].sum()), float(of.chances[~is_fewer].sum())


def _extreme(figure: Figure, of: Population) -> float:
    """A shortest or longest game by its exact distribution: all lie on one side of it, and one of them reaches it."""
    low, high = ceil(figure.low), floor(figure.high)
    (_, from_low), (up_to_high, _) = _tails(of, low), _tails(of, high + 1)
    if high < of.lengths[-1] and not of.chances[(of.lengths >= low) & (of.lengths <= high)].any():
        return 0.0
    each, any_one = (from_low, up_to_high) if figure.kind == "shortest" else (up_to_high, from_low)
    if figure.kind == "longest" and high >= of.lengths[-1]:
        each = 1.0
    return min(2 * min(each, 1.0) ** of.games.low, 2 * of.games.high * any_one, 1.0)


def _median(figure: Figure, of: Population) -> float:
    """The sign test of a median: at least half of the games are no longer than it, and at least half no shorter."""
    if of.games.low != of.games.high:
        return 1.0
    games = of.games.low
    (shorter, from_low), (up_to_high, longer) = _tails(of, ceil(figure.low)), _tails(of, floor(figure.high) + 1)
    half = ceil(games / 2)
    tails = binomial_tail(half, games, up_to_high, longer), binomial_tail(half, games, from_low, shorter)
    return min(2 * min(tails), 1.0)


def _oddities(row: SummaryRow, level: float) -> list[str]:
    found = odd_counts(row.outcomes, row.counts, level) if row.summary.counts else []
    odd = [figure for figure in row.figures if row.figure_test(figure) <= level]
    return found + [f"It has '{one_line(figure.text)}'; the rules say {_expected(row, figure)}." for figure in odd]


def _expected(row: SummaryRow, figure: Figure) -> str:
    """What the rules say that a figure about lengths should be."""
    games, chances, lengths = next(row.populations(figure))
    if figure.kind in ("mean", "total"):
        mean = float(chances @ lengths)
        return f"{mean:,.2f}" if figure.kind == "mean" else about(mean * games.low)
    # The value that it is as likely to be above as below.
    share = {"median": 0.5, "shortest": 1 - 0.5 ** (1 / games.low), "longest": 0.5 ** (1 / games.low)}[figure.kind]
    usual = lengths[min(np.searchsorted(np.cumsum(chances), share), len(lengths) - 1)]
    fewest = lengths[np.flatnonzero(chances)[0]]
    return f"at least {fewest:,.0f}" if figure.high < fewest else f"about {usual:,.0f}"
