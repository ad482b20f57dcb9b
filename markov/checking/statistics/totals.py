"""The tests of a log whose rows are totals. A rounded figure gets the greatest p-value of all that it may stand for."""

from collections.abc import Hashable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from ...engine.lengths.curves import Floats
from ...logs.log import Figure, Span, Summary
from ...model.steps import UNFINISHED
from .battery import Battery
from .counts import Counts
from .histogram import Histogram
from .p_values import ScoreSum, binomial_tail, bonferroni, fisher

RESULTS = "results"
MEAN = "mean length"
_TESTS = {
    "mean": MEAN,
    "total": MEAN,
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
    """One row of totals beside its law, which comes as an empty histogram."""

    def __init__(self, summary: Summary, law: Histogram, results: Sequence[Hashable], timed: bool) -> None:
        self.summary, self.law, self.games = summary, law, summary.games
        self.outcomes = [*results, UNFINISHED]
        self.chances = law.chances / law.chances.sum()
        self.figures = summary.figures if timed else []
        self.tests = {_TESTS[figure.kind] for figure in self.figures} | ({RESULTS} if summary.counts else set())
        unstated = [Span(0, self.games if chance else 0) for chance in self.chances]
        spans = [summary.counts.get(outcome, span) for outcome, span in zip(self.outcomes, unstated, strict=True)]
        self.least, self.most = sum(span.low for span in spans), sum(span.high for span in spans)
        self.adds_up = self.least <= self.games <= self.most
        if self.adds_up:  # each count is what the others leave
            spare, lacking = self.games - self.least, self.most - self.games
            spans = [Span(max(low, high - lacking), min(high, low + spare)) for low, high in spans]
        self.spans, self.counts = spans, Counts(self.games, spans, self.chances)

    @property
    def impossible(self) -> Hashable | None:
        """A result that was logged, and cannot happen."""
        rows = zip(self.outcomes, self.spans, self.chances, strict=True)
        return next((outcome for outcome, span, chance in rows if span.low and not chance), None)

    def p_value(self, test: str) -> float:
        if test == RESULTS:
            return self.counts.test_all()
        return bonferroni([self.figure_test(figure) for figure in self.figures if _TESTS[figure.kind] == test])

    def populations(self, figure: Figure) -> Iterator[Population]:
        """The sets of games that a figure may be about: it may or may not take in those that were given up."""
        cells, lengths, unfinished = self.law.cells, self.law.lengths, self.spans[-1]
        if figure.given is not None:
            row = self.outcomes.index(figure.given)
            choices = [(self.spans[row], cells[row])]
        else:
            choices = [(Span(self.games, self.games), self.law.length_chances)]
            if unfinished.high:
                choices += [(Span(self.games - unfinished.high, self.games - unfinished.low), cells[:-1].sum(axis=0))]
        for games, chances in choices:
            if games.low and chances.any():
                yield Population(games, chances / chances.sum(), lengths)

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


def total_tests(rows: Sequence[SummaryRow]) -> Battery:
    battery = Battery(is_impossible=any(row.impossible is not None or not row.adds_up for row in rows))
    for name in dict.fromkeys((RESULTS, *_TESTS.values())):
        having = [row for row in rows if name in row.tests]
        if len(having) == 1:
            battery.add(name, having[0].p_value, name)
        elif having:
            if name in (RESULTS, MEAN):
                battery.add(f"{name}, over all rows", _results_overall if name == RESULTS else _mean_overall, having)
            battery.add(f"{name}, row by row", _row_by_row, having, name)
    return battery


def _row_by_row(rows: Sequence[SummaryRow], test: str) -> float:
    """One row far out, or many a little."""
    p_values = [row.p_value(test) for row in rows]
    return bonferroni([bonferroni(p_values), fisher(p_values)])


def _results_overall(rows: Sequence[SummaryRow]) -> float:
    return Counts.pooled([row.counts for row in rows]).test_all()


def scaled_total(rows: Sequence[SummaryRow]) -> ScoreSum:
    """The sum of the lengths, each as a share of its mean."""
    return ScoreSum([(row.games, row.law.length_chances, row.law.scored_lengths.scores) for row in rows])


def _mean_overall(rows: Sequence[SummaryRow]) -> float:
    totals = [(row, total) for row in rows if (total := row.total_rounds())]
    if not totals:
        return 1.0
    low, high = (sum(total[end] / (row.law.mean_length or 1) for row, total in totals) for end in (0, 1))
    return scaled_total([row for row, _ in totals]).p_value(low, high)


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
    """The test of a shortest or longest game: that all lie on one side of it, and that one of them reaches it."""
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
