"""The tests of a log whose rows are totals. A rounded figure gets the greatest p-value of all that it may stand for."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

import numpy as np

from ...engine.lengths.curves import Floats
from ...logs.log import Figure, Span, Summary
from ...model.steps import UNFINISHED
from .battery import Battery
from .p_values import Total, binomial_tail, bonferroni, fisher, span_test
from .sample import Sample

RESULTS = "results"
MEAN = "mean length"
_TESTS = {
    "mean": MEAN,
    "total": MEAN,
    "median": "median length",
    "shortest": "shortest game",
    "longest": "longest game",
}


class Lengths(NamedTuple):
    """The games that a figure may be about: how many, and the chance of each length."""

    games: Span
    chances: Floats
    lengths: Floats

    @property
    def mean(self) -> float:
        return float(self.chances @ self.lengths)


class Row:
    """One summary beside its law, which is a sample with no games in it."""

    def __init__(self, summary: Summary, law: Sample, results: Sequence[Hashable], timed: bool) -> None:
        self.summary, self.law, self.games = summary, law, summary.games
        self.outcomes = [*results, UNFINISHED]
        self.chances = law.chances / law.chances.sum()
        self.figures = summary.figures if timed else []
        unstated = [Span(0, self.games if chance else 0) for chance in self.chances]
        spans = [summary.counts.get(outcome, span) for outcome, span in zip(self.outcomes, unstated, strict=True)]
        self.least, self.most = sum(span.low for span in spans), sum(span.high for span in spans)
        self.adds_up = self.least <= self.games <= self.most
        if self.adds_up:  # each count is what the others leave
            spare, lacking = self.games - self.least, self.most - self.games
            spans = [Span(max(low, high - lacking), min(high, low + spare)) for low, high in spans]
        self.spans = spans

    @property
    def impossible(self) -> Hashable | None:
        """A result that was logged, and cannot happen."""
        rows = zip(self.outcomes, self.spans, self.chances, strict=True)
        return next((outcome for outcome, span, chance in rows if span.low and not chance), None)

    def p_values(self) -> dict[str, float]:
        """By test."""
        found = defaultdict(list)
        if self.summary.counts:
            found[RESULTS].append(_results([self]))
        for figure in self.figures:
            found[_TESTS[figure.kind]].append(self.figure_test(figure))
        return {name: bonferroni(p_values) for name, p_values in found.items()}

    def populations(self, figure: Figure) -> Iterator[Lengths]:
        """A figure may or may not take in the games that were given up."""
        cells, lengths, unfinished = self.law.cells, self.law.lengths, self.spans[-1]
        if figure.given is not None:
            row = self.outcomes.index(figure.given)
            choices = [(self.spans[row], cells[row])]
        else:
            choices = [(Span(self.games, self.games), cells.sum(axis=0))]
            if unfinished.high:
                choices += [(Span(self.games - unfinished.high, self.games - unfinished.low), cells[:-1].sum(axis=0))]
        for games, chances in choices:
            if games.low and chances.any():
                yield Lengths(games, chances / chances.sum(), lengths)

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


def total_tests(rows: Sequence[Row]) -> Battery:
    battery = Battery(is_impossible=any(row.impossible is not None or not row.adds_up for row in rows))
    designs = [{*([RESULTS] if row.summary.counts else []), *(_TESTS[f.kind] for f in row.figures)} for row in rows]
    cache: list[dict[str, float]] = []

    def row_by_row(name: str) -> float:
        cache[:] = cache or [row.p_values() for row in rows]
        p_values = [each[name] for each in cache if name in each]
        return p_values[0] if len(p_values) == 1 else bonferroni([bonferroni(p_values), fisher(p_values)])

    for name in dict.fromkeys((RESULTS, *_TESTS.values())):
        having = [row for row, design in zip(rows, designs, strict=True) if name in design]
        if len(having) > 1 and name in (RESULTS, MEAN):
            battery.add(f"{name}, over all rows", _results if name == RESULTS else _mean_overall, having)
        if having:
            battery.add(f"{name}, row by row" if len(having) > 1 else name, row_by_row, name)
    return battery


def _results(rows: Sequence[Row]) -> float:
    """Each result against the others. Hoeffding showed that unequal chances spread a count less than their mean."""
    games = sum(row.games for row in rows)
    chances = sum((row.games * row.chances for row in rows), np.zeros(1)) / games
    possible, p_values = np.flatnonzero(chances).tolist(), []
    for i in possible if len(possible) > 2 else possible[1:]:
        low, high = sum(row.spans[i].low for row in rows), sum(row.spans[i].high for row in rows)
        is_near = len(rows) > 1 and low - 1 < games * chances[i] < high + 1
        p_values.append(1.0 if is_near else span_test(low, high, games, chances[i], np.delete(chances, i).sum()))
    return bonferroni(p_values)


def scaled_total(rows: Sequence[Row]) -> Total:
    """The sum of the lengths, each as a share of its mean."""
    return Total([(row.games, row.law.cells.sum(axis=0), row.law.lengths / (row.law.mean_length or 1)) for row in rows])


def _mean_overall(rows: Sequence[Row]) -> float:
    totals = [(row, total) for row in rows if (total := row.total_rounds())]
    if not totals:
        return 1.0
    low, high = (sum(total[end] / (row.law.mean_length or 1) for row, total in totals) for end in (0, 1))
    return scaled_total([row for row, _ in totals]).p_value(low, high)


def _mean(figure: Figure, of: Lengths) -> float:
    """The bound only falls as games are added, so the fewest that there may be will do."""
    low, high = float(figure.low), float(figure.high)
    if figure.kind == "total":
        low, high = low / of.games.high, high / of.games.low
    return Total([(of.games.low, of.chances, of.lengths)]).p_value(low * of.games.low, high * of.games.low)


def _tails(of: Lengths, rounds: int) -> tuple[float, float]:
    """The chances of fewer than so many rounds, and of at least so many. What was not followed counts as at least."""
    is_fewer = of.lengths < min(rounds, of.lengths[-1] + (of.lengths[-1] == of.lengths[-2]))
    return float(of.chances[is_fewer].sum()), float(of.chances[~is_fewer].sum())


def _extreme(figure: Figure, of: Lengths) -> float:
    """That all the games lie on one side of it, and that one of them reaches it."""
    low, high = ceil(figure.low), floor(figure.high)
    (_, from_low), (up_to_high, _) = _tails(of, low), _tails(of, high + 1)
    if high < of.lengths[-1] and not of.chances[(of.lengths >= low) & (of.lengths <= high)].any():
        return 0.0
    each, any_one = (from_low, up_to_high) if figure.kind == "shortest" else (up_to_high, from_low)
    if figure.kind == "longest" and high >= of.lengths[-1]:
        each = 1.0
    return min(2 * min(each, 1.0) ** of.games.low, 2 * of.games.high * any_one, 1.0)


def _median(figure: Figure, of: Lengths) -> float:
    """At least half of the games are no longer than it, and at least half no shorter."""
    if of.games.low != of.games.high:
        return 1.0
    games = of.games.low
    (shorter, from_low), (up_to_high, longer) = _tails(of, ceil(figure.low)), _tails(of, floor(figure.high) + 1)
    half = ceil(games / 2)
    tails = binomial_tail(half, games, up_to_high, longer), binomial_tail(half, games, from_low, shorter)
    return min(2 * min(tails), 1.0)
