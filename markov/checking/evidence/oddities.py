"""What is odd in a log of results, with what was observed beside what was expected."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ...display import counted, one_line
from ...logs.log import NOT_A, NOT_B, UNSTATED, Figure
from ...model.steps import UNFINISHED
from ..statistics.counts import Counts
from ..statistics.games import mean_length_test, pooled_results, results_test
from ..statistics.histogram import Histogram
from ..statistics.p_values import binomial_test
from ..statistics.totals import SummaryRow

_RESULTS: dict[Hashable, tuple[str, str]] = {
    "a": ("a win for A", "wins for A"),
    "b": ("a win for B", "wins for B"),
    "draw": ("a draw", "draws"),
    UNFINISHED: ("an unfinished game", "unfinished games"),
    NOT_A: ("a game not won", "games that A did not win"),
    NOT_B: ("a game that B did not win", "games that B did not win"),
    UNSTATED: ("a game over", "games"),
}
_MOST_MATCHUPS = 3


def result_name(outcome: Hashable, plural: bool = False) -> str:
    own = one_line(repr(outcome))
    return _RESULTS.get(outcome, (f"the outcome {own}", f"games that end in {own}"))[plural]


def about(expected: float) -> str:
    return "none" if not expected else f"about {expected:,.0f}" if expected >= 10 else f"about {expected:.2g}"


def _odd_counts(outcomes: Sequence[Hashable], counts: Counts, level: float) -> list[str]:
    """The two results that are furthest out. If there are only two, each is the other's rest, so one is enough."""
    odd, games = [], counts.games
    for i, (outcome, (low, high)) in enumerate(zip(outcomes, counts.spans, strict=True)):
        expected = games * float(counts.chances[i])
        if (p_value := counts.binomial(i)) <= level:
            seen = f"{low:,}" if low == high else f"{low:,} to {high:,}"
            amount = "many" if low > expected else "few"
            text = f"Too {amount} {result_name(outcome, True)}: {seen} in {games:,}; the rules say {about(expected)}."
            odd.append((p_value, text))
    is_pair = np.count_nonzero(counts.chances) == 2 and len(odd) == 2
    return [text for _, text in (odd[:1] if is_pair else sorted(odd)[:2])]


def oddities(
    samples: Sequence[Histogram], names: Sequence[str], outcomes: Sequence[Hashable], timed: bool, level: float
) -> list[str]:
    found = _odd_counts(outcomes, pooled_results(samples), level)
    if timed:
        found += _odd_lengths(samples, level)
    if len(samples) > 1:
        for i in np.argsort(list(map(results_test, samples)))[:_MOST_MATCHUPS]:
            odd = _odd_counts(outcomes, pooled_results([samples[i]]), level / len(samples))
            found += [f"In {names[i]}, t{text[1:]}" for text in odd[:1]]
    return found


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
    elif mean_length_test(samples) <= level:
        mean = sum(float(sample.length_counts @ sample.lengths) for sample in samples) / games
        due = sum(sample.games * sample.mean_length for sample in samples) / games
        which = "long" if mean > due else "short"
        yield f"Games are too {which}: {mean:,.2f} rounds on average; the rules say {due:,.2f}."


def row_oddities(row: SummaryRow, level: float) -> list[str]:
    found = _odd_counts(row.outcomes, row.counts, level) if row.summary.counts else []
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
