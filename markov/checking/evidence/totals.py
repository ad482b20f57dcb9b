"""A log whose rows are totals."""

from fractions import Fraction

import numpy as np

from ...engine.solution import Solution
from ...errors import quoted
from ...logs.meaning.figures import not_adding_up
from ..report import Discrepancy, ImpossibleGame
from ..statistics.counts import Counts
from ..statistics.histogram import Histogram
from ..statistics.laws import Law
from ..statistics.p_values import bonferroni
from ..statistics.power import detectable_result, detectable_shift
from ..statistics.totals import MEAN, SummaryRow, scaled_total, total_tests
from ..theory import Setup
from .base import Likelihood, Measurements
from .oddities import result_name, row_oddities
from .results import ResultEvidence, ResultJudgement, chebyshev

_MOST_ROWS_NAMED = 10


class TotalsJudgement(ResultJudgement):
    def __init__(self, evidence: ResultEvidence, laws: dict[Setup, Law], timed: bool) -> None:
        super().__init__(evidence, laws, timed)
        _, max_rounds, results = evidence.terms
        cells = {setup: Histogram({}, laws[setup], results, max_rounds, timed) for setup in evidence.setups}
        pairs = [(each, evidence.setup(each.sides, each.settings, each.place)) for each in self._log.summaries]
        self._rows = [SummaryRow(summary, cells[setup], results, timed) for summary, setup in pairs if setup in cells]
        self._setups = [setup for _, setup in pairs if setup in cells]
        self.battery = total_tests(self._rows)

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
            self.battery.add(MEAN, bonferroni, p_values)

    def likelihood(self) -> Likelihood:
        """The figures about lengths count by their p-values, which fall off as a likelihood does."""
        chances, times = [], []
        for row in self._rows:
            chances += row.chances.tolist()
            times += [span.nearest(row.games * chance) for span, chance in zip(row.spans, row.chances, strict=True)]
        of_lengths = sum(np.log(max(row.figure_test(figure), 1e-300)) for row in self._rows for figure in row.figures)
        of_results = Likelihood.of(chances, times)
        return of_results._replace(total=of_results.total + of_lengths)

    def measure(self, level: float) -> Measurements:
        rows, games = self._rows, self._evidence.games
        for row in rows:
            if not row.adds_up:
                raise not_adding_up(
                    self._log.where(row.summary.place), row.games, min(row.most, max(row.least, row.games))
                )
        pooled = Counts.pooled([row.counts for row in rows])
        spans = dict(zip(self._outcomes, pooled.spans, strict=True))
        expected = np.sum([row.games * row.chances for row in rows], axis=0)
        rounding = (spans["a"].high - spans["a"].low) / games
        measured = Measurements(
            counts={outcome: low if low == high else None for outcome, (low, high) in spans.items()},
            expected=dict(zip(self._outcomes, expected.tolist(), strict=True)),
            total_rounds=None,
            expected_rounds=self._expected_rounds,
            detectable=min(detectable_result(pooled, level, shares_level=True) + rounding, 1.0),
            count_ranges={outcome: span for outcome, span in spans.items() if span.low < span.high},
        )
        totals = [total for row in rows if (total := row.total_rounds())]
        if len(totals) == len(rows):
            low, high = np.sum(totals, axis=0).tolist()
            measured.total_rounds, measured.mean_range = (
                round(low) if low == high else None,
                (low / games, high / games),
            )
            measured.expected_rounds = rounds = sum(row.games * row.law.mean_length for row in rows)
            shift = detectable_shift(scaled_total(rows), level)
            measured.detectable_length = shift * rounds / games**2 + (high - low) / games
        return measured

    def impossible(self) -> ImpossibleGame | None:
        for row in self._rows:
            if row.impossible is not None:
                where, result = self._log.where(row.summary.place), result_name(row.impossible)
                return ImpossibleGame(
                    row.summary.place, f"{where} is impossible: it counts {result}, which cannot happen."
                )
        return None

    def discrepancies(self, level: float) -> list[Discrepancy]:
        found = []
        for row, setup in zip(self._rows, self._setups, strict=True):
            place, name = row.summary.place, self._evidence.name(setup)
            texts = row_oddities(row, self._evidence.terms.alpha / len(self._rows))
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
