"""Figures that stand beside the rows, as when a simulator prints its totals after its games."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction

from ...errors import InputError, quoted
from ..cells import is_number, whole
from ..fields import FIGURES, RESULT_FIGURES
from ..log import NOT_A, NOT_B, UNSTATED, Figure, Log, Span, Summary
from ..options import Options
from ..table import Stated
from .figures import length_figures, summary_of


def settle_statements(figures: list[Stated], options: Options, log: Log) -> None:
    """Hold each figure against the games, which count once. One that they cannot confirm is tested or named."""
    stated = [each for each in figures if each.kind in FIGURES and is_number(each.value)]
    counts = games_by_result(log)
    of_results = [each for each in stated if each.kind in RESULT_FIGURES and each.outcome is not None]
    # Above the rows, a title such as `A = 4, B = 6` gives the sides.
    first_row = min((seen.first_at for seen in log.entries.values()), default=0)
    of_results = [each for each in of_results if each.kind != "bare" or each.place > first_row]
    is_partial = bool({NOT_A, NOT_B, UNSTATED} & counts.keys())
    for each in of_results:
        is_unknown = (is_partial and each.outcome not in counts) or (log.summaries and len(counts) == 1)
        if not counts or is_unknown:
            log.leave_untested(quoted(each.name), each.place, is_of_results=True)
        elif not _is_true_of(each, counts[each.outcome], options, log):
            said = f"{log.where(each.place)}: {quoted(each.name)} is {quoted(each.value)}"
            raise InputError(f"{said}, which is not the total of the log's {log.games:,} games. Mend the tally.")
    for each in stated:
        if each.kind == "stranger":
            log.leave_untested(quoted(each.name), each.place, is_of_results=True)
    unconfirmed = [each for each in length_figures(stated, options, log) if not _is_confirmed(each, log)]
    matchups = {(entry.sides, entry.settings) for entry in log.entries}
    if unconfirmed and len(matchups) == 1 and not (log.has_lengths or log.summaries or is_partial):
        spans = {outcome: Span(games, games) for outcome, games in counts.items()}
        log.summaries.append(Summary(unconfirmed[0].place, log.games, spans, unconfirmed, *matchups.pop()))
    else:
        for figure in unconfirmed:
            log.leave_untested(quoted(figure.text), figure.place)


def _is_true_of(figure: Stated, count: int, options: Options, log: Log) -> bool:
    if figure.kind != "rate" and whole(figure.value) == count:
        return True
    try:
        rate = summary_of([figure._replace(kind="rate")], figure.place, log.games, options, log)
    except InputError:
        return False
    return rate.counts[figure.outcome].meets(Span(count, count))


def _is_confirmed(figure: Figure, log: Log) -> bool:
    """Whether the games' own lengths, which are tested, give the figure."""
    lengths: Counter[int] = Counter()
    for entry, seen in log.entries.items():
        if entry.rounds is not None and figure.given in (None, entry.outcome):
            lengths[entry.rounds] += seen.games
    if not lengths:
        return False
    total = sum(rounds * games for rounds, games in lengths.items())
    true: dict[str, Fraction | int] = {"total": total, "mean": Fraction(total, lengths.total())}
    true |= {"shortest": min(lengths), "longest": max(lengths)}
    return figure.kind in true and figure.low <= true[figure.kind] <= figure.high


def games_by_result(log: Log) -> Counter[Hashable]:
    counts = Counter[Hashable]()
    for entry, seen in log.entries.items():
        counts[entry.outcome] += seen.games
    return counts
