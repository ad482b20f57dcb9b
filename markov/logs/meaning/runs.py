"""No game is counted twice: rows of totals that contain other rows are recognised, or refused if that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError, quoted
from ..log import Log, Span, Summary

_TOO_FEW_TO_TELL = 20  # games, in a row that happens to be the sum of those before it
_ENOUGH_TO_VARY = 100  # games with a result, and games without it
_MAY_BE_RUNNING = "may be a running total. If so, keep only the last; if not, give each run a 'seed'."


@dataclass
class Run:
    """One row of totals, with what tells it from the others."""

    summary: Summary
    names: dict[str, str]  # its seed, or its number
    unknown: dict[str, str]  # its cells in columns that were not understood
    is_called_total: bool


def separate_runs(runs: Sequence[Run], log: Log) -> list[Summary]:
    """The rows that have no game in common, and together have them all."""
    of_matchups = [run.summary for run in runs if _names_matchup(run.summary)]
    for run in runs if len(of_matchups) == len(runs) - 1 > 1 else ():  # the total of a sweep needs no name
        run.is_called_total |= not _names_matchup(run.summary) and _Sum(of_matchups).equals(run.summary)
    parts = _without_named_totals(runs, log)
    by_matchup = defaultdict(list)
    for run in parts:
        by_matchup[run.summary.sides, run.summary.settings].append(run)
    kept = []
    for same in by_matchup.values():
        if not _have_own("seed", same):
            same = _without_running_totals(same, log)
        same = _without_sums(same, log)
        _refuse_doubt(same, log)
        kept += [run.summary for run in same]
    return sorted(kept, key=lambda summary: summary.place)


def _names_matchup(summary: Summary) -> bool:
    return bool(summary.sides) or any(value for _, value in summary.settings)


def _have_own(kinds: str, runs: Sequence[Run]) -> bool:
    """Whether no two rows have the same names of these kinds, such as the same seed."""
    names = {tuple(value for name, value in run.names.items() if re.search(kinds, name) and value) for run in runs}
    return len(names) == len(runs) and () not in names


class _Sum:
    def __init__(self, parts: Sequence[Summary] = ()) -> None:
        self.rows, self.games = 0, 0
        self._counts: dict[Hashable, Span] = {}
        for part in parts:
            self.add(part)

    def add(self, part: Summary) -> None:
        self.rows, self.games = self.rows + 1, self.games + part.games
        for outcome, (low, high) in part.counts.items():
            before = self._counts.get(outcome, Span(0, 0))
            self._counts[outcome] = Span(before.low + low, before.high + high)

    def equals(self, total: Summary) -> bool:
        shared = self._counts.keys() & total.counts.keys()
        return self.games == total.games and all(self._counts[each].meets(total.counts[each]) for each in shared)


def _pass_on_figures(total: Summary, parts: Sequence[Summary], log: Log) -> None:
    """What only the total says of the lengths is not tested, unless it has just one part."""
    if len(parts) == 1:
        parts[0].figures += [
            figure for figure in total.figures if figure.kind not in {f.kind for f in parts[0].figures}
        ]
        return
    for figure in total.figures:
        if not all(any(each.kind == figure.kind for each in part.figures) for part in parts):
            log.leave_untested(quoted(figure.text), figure.place)


def _without_named_totals(runs: Sequence[Run], log: Log) -> list[Run]:
    parts = [run for run in runs if not run.is_called_total]
    if not parts and len(runs) == 1:
        return list(runs)
    everything, latest = [run.summary for run in parts], list[Summary]()
    grand = _Sum(everything)
    for run in runs:
        if not run.is_called_total:
            latest.append(run.summary)
            continue
        # After running totals, the total is the last of them again.
        sums = [(grand, everything), (_Sum(latest), latest), (_Sum(latest[-1:]), latest[-1:])]
        summed = next((rows for total, rows in sums if total.equals(run.summary)), None)
        if summed is None:
            raise InputError(f"{log.where(run.summary.place)} is not the total of the other rows. Mend or remove it.")
        _pass_on_figures(run.summary, summed, log)
        log.reading.append(f"{log.where(run.summary.place)} adds up other rows.")
        latest = []
    return parts


def _contains(later: Run, earlier: Run) -> bool:
    """Whether the later row could be the earlier one with more games."""
    more, counts = later.summary.games - earlier.summary.games, earlier.summary.counts
    return more > 0 and all(
        span.meets(Span(counts[outcome].low, counts[outcome].high + more))
        for outcome, span in later.summary.counts.items()
        if outcome in counts
    )


def _without_running_totals(runs: list[Run], log: Log) -> list[Run]:
    """Totals of n, 2n, 3n... games, of which the last may fall short or be given again."""
    kept, first = [], 0
    while first < len(runs):
        last, step = first, runs[first].summary.games
        while last + 1 < len(runs) and _contains(runs[last + 1], runs[last]):
            more = runs[last + 1].summary.games - runs[last].summary.games
            step = more if last == first and step == 1 else step  # as when every i % 1000 == 0 is printed
            if more > step:
                break
            last += 1
            if more < step:
                break
        if last - first < 2:
            last = first
        else:
            if last + 1 < len(runs) and _Sum([runs[last].summary]).equals(runs[last + 1].summary):
                _pass_on_figures(runs[last].summary, [runs[last + 1].summary], log)
                last += 1
            if len(log.reading) < 12:
                log.reading.append(
                    f"Took the rows up to {log.where(runs[last].summary.place).lower()} as running totals."
                )
        kept.append(runs[last])
        first = last + 1
    return kept


def _without_sums(runs: list[Run], log: Log) -> list[Run]:
    """The rows but for any that is the sum of those before it."""
    kept, total = list[Run](), _Sum()
    for run in runs:
        place = run.summary.place
        if total.rows < 2 or total.games < _TOO_FEW_TO_TELL or not total.equals(run.summary):
            kept.append(run)
            total.add(run.summary)
        elif any(kept[-1].names.values()) and (run.names == kept[-1].names or not any(run.names.values())):
            _pass_on_figures(run.summary, [each.summary for each in kept], log)
            log.reading.append(f"{log.where(place)} adds up other rows.")
        else:
            raise InputError(f"{log.where(place)} may be the total of the rows before it. If not, move it up.")
    return kept


def _are_copies(runs: list[Summary]) -> bool:
    first = runs[0]
    would_vary = any(
        low == high and _ENOUGH_TO_VARY <= low <= first.games - _ENOUGH_TO_VARY for low, high in first.counts.values()
    )
    return would_vary and all((run.games, run.counts) == (first.games, first.counts) for run in runs)


def _refuse_doubt(runs: list[Run], log: Log) -> None:
    if len(runs) > 2 and not _have_own("seed", runs):  # the same with the latest row on top
        top, rest = runs[0].summary, _Sum([run.summary for run in runs[1:]])
        is_sum = top.games >= _TOO_FEW_TO_TELL and rest.equals(top)
        if is_sum or len(_without_running_totals(runs[::-1], Log())) < len(runs):
            raise InputError(f"{log.where(top.place)} may take in the rows after it. If not, give each run a 'seed'.")
    if len(runs) > 2 and _are_copies([run.summary for run in runs]):
        where = log.where(runs[1].summary.place)
        raise InputError(f"{where}: {len(runs)} runs have the same counts, as if they share a seed. Give each its own.")
    within = [(each.summary, later.summary) for each, later in pairwise(runs) if _contains(later, each)]
    doubled = [later for each, later in within if later.games == 2 * each.games]
    if doubled and not _have_own("seed", runs):
        raise InputError(f"{log.where(doubled[0].place)} {_MAY_BE_RUNNING}")
    if len(within) == len(runs) - 1 > 0 and not _have_own("seed|run|worker|thread|experiment|repeat", runs):
        raise InputError(f"{log.where(runs[-1].summary.place)} {_MAY_BE_RUNNING}")
    by_name = defaultdict(list)
    for run in runs:
        by_name[tuple(run.names.values())].append(run)
    for same in by_name.values():
        where = log.where(same[-1].summary.place)
        for name in same[0].unknown:
            if len({run.unknown.get(name) for run in same}) > 1:
                fix = "If it changes the game, check each row on its own. If not, add a column 'run'."
                raise InputError(
                    f"{where}: only {quoted(name)}, which is no side or setting, tells this row apart. {fix}"
                )
        is_repeated = len(same) == 2 and _Sum([same[0].summary]).equals(same[1].summary)
        if len(same) > 1 and (is_repeated or all(_contains(later, each) for each, later in pairwise(same))):
            raise InputError(f"{where} {_MAY_BE_RUNNING}")
