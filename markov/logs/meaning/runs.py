"""No game is counted twice: rows of totals that contain other rows are recognised, or refused if that is in doubt."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError, quoted
from ..log import Log, Span, Summary

_TOO_FEW_TO_TELL = 20  # games, in a row that happens to be the sum of those before it
_ENOUGH_TO_VARY = 100  # games with a result, and games without it
_MAY_BE_RUNNING = "may be a running total. If so, keep only the last; if not, give each run a 'seed'."


@dataclass(kw_only=True)
class RunTotals(Summary):
    """One row of totals, with what tells it from the others."""

    names: dict[str, str]  # its seed, or its number
    unknown: dict[str, str]  # its cells in columns that were not understood
    is_called_total: bool


def separate_runs(runs: list[RunTotals], log: Log) -> list[RunTotals]:
    """The rows that have no game in common, and together have them all."""
    nameless = [run for run in runs if not run.sides and not any(value for _, value in run.settings)]
    if len(nameless) == 1 and len(runs) > 2:  # the total of a sweep needs no name
        nameless[0].is_called_total |= _is_sum(nameless[0], [run for run in runs if run is not nameless[0]])
    by_matchup, kept = defaultdict(list), []
    for run in _without_named_totals(runs, log) if len(runs) > 1 else runs:
        by_matchup[run.sides, run.settings].append(run)
    for same in by_matchup.values():
        same = _without_sums(same if _have_own("seed", same) else _without_running_totals(same, log), log)
        _refuse_doubt(same, log)
        kept += same
    return sorted(kept, key=lambda run: run.place)


def _have_own(kinds: str, runs: Sequence[RunTotals]) -> bool:
    """Whether no two rows have the same names of these kinds, such as the same seed."""
    names = {tuple(value for name, value in run.names.items() if re.search(kinds, name) and value) for run in runs}
    return len(names) == len(runs) and () not in names


def _sum(parts: Sequence[Summary]) -> Summary:
    total = Summary(0, sum(part.games for part in parts), {})
    for part in parts:
        for outcome, (low, high) in part.counts.items():
            before = total.counts.get(outcome, Span(0, 0))
            total.counts[outcome] = Span(before.low + low, before.high + high)
    return total


def _fits(later: Summary, earlier: Summary) -> bool:
    """Whether the later row's counts could be the earlier's, together with those of any games that it adds."""
    more = later.games - earlier.games
    spans = [(span, later.counts[outcome]) for outcome, span in earlier.counts.items() if outcome in later.counts]
    return all(now.meets(Span(low, high + more)) for (low, high), now in spans)


def _is_sum(total: Summary, parts: Sequence[Summary]) -> bool:
    summed = _sum(parts)
    return total.games == summed.games and _fits(total, summed)


def _contains(later: Summary, earlier: Summary) -> bool:
    return later.games > earlier.games and _fits(later, earlier)


def _pass_on_figures(total: Summary, parts: Sequence[Summary], log: Log) -> None:
    """What only the total says of the lengths is not tested, unless it has just one part."""
    kinds = [{figure.kind for figure in part.figures} for part in parts]
    for figure in total.figures:
        if len(parts) == 1 and figure.kind not in kinds[0]:
            parts[0].figures.append(figure)
        elif not all(figure.kind in each for each in kinds):
            log.leave_untested(quoted(figure.text), figure.place)


def _without_named_totals(runs: list[RunTotals], log: Log) -> list[RunTotals]:
    parts, latest = [run for run in runs if not run.is_called_total], list[RunTotals]()
    grand = _sum(parts)
    for run in runs:
        if not run.is_called_total:
            latest.append(run)
            continue
        # After running totals, the total is the last of them again.
        summed = next((rows for rows in (latest, latest[-1:]) if _is_sum(run, rows)), None)
        if _is_sum(run, [grand]):
            summed = parts
        if summed is None:
            raise InputError(f"{log.where(run.place)} is not the total of the other rows. Mend or remove it.")
        _pass_on_figures(run, summed, log)
        log.reading.append(f"{log.where(run.place)} adds up other rows.")
        latest = []
    return parts


def _without_running_totals(runs: list[RunTotals], log: Log) -> list[RunTotals]:
    """Totals of n, 2n, 3n... games, of which the last may fall short or be given again."""
    kept, first = [], 0
    while first < len(runs):
        last, step = first, runs[first].games
        while last + 1 < len(runs) and _contains(runs[last + 1], runs[last]):
            more = runs[last + 1].games - runs[last].games
            step = more if last == first and step == 1 else step  # as when every i % 1000 == 0 is printed
            last += more <= step
            if more != step:
                break
        if last - first < 2:
            last = first
        else:
            if last + 1 < len(runs) and _is_sum(runs[last + 1], [runs[last]]):
                _pass_on_figures(runs[last], [runs[last + 1]], log)
                last += 1
            if len(log.reading) < 12:
                log.reading.append(f"Took the rows up to {log.where(runs[last].place).lower()} as running totals.")
        kept.append(runs[last])
        first = last + 1
    return kept


def _without_sums(runs: list[RunTotals], log: Log) -> list[RunTotals]:
    """The rows but for any that is the sum of those before it."""
    kept, total = list[RunTotals](), _sum([])
    for run in runs:
        if len(kept) < 2 or total.games < _TOO_FEW_TO_TELL or not _is_sum(run, [total]):
            kept.append(run)
            total = _sum([total, run])
        elif any(kept[-1].names.values()) and (run.names == kept[-1].names or not any(run.names.values())):
            _pass_on_figures(run, kept, log)
            log.reading.append(f"{log.where(run.place)} adds up other rows.")
        else:
            raise InputError(f"{log.where(run.place)} may be the total of the rows before it. If not, move it up.")
    return kept


def _refuse_doubt(runs: list[RunTotals], log: Log) -> None:
    top, has_seeds = runs[0], _have_own("seed", runs)
    if len(runs) > 2 and not has_seeds:  # the same with the latest row on top
        is_sum = top.games >= _TOO_FEW_TO_TELL and _is_sum(top, runs[1:])
        if is_sum or len(_without_running_totals(runs[::-1], Log())) < len(runs):
            raise InputError(f"{log.where(top.place)} may take in the rows after it. If not, give each run a 'seed'.")
    would_vary = any(low == high and min(low, top.games - low) >= _ENOUGH_TO_VARY for low, high in top.counts.values())
    if len(runs) > 2 and would_vary and all((run.games, run.counts) == (top.games, top.counts) for run in runs):
        where = log.where(runs[1].place)
        raise InputError(f"{where}: {len(runs)} runs have the same counts, as if they share a seed. Give each its own.")
    doubled = [later for each, later in pairwise(runs) if later.games == 2 * each.games and _contains(later, each)]
    if doubled and not has_seeds:
        raise InputError(f"{log.where(doubled[0].place)} {_MAY_BE_RUNNING}")
    if _only_grow(runs) and not _have_own("seed|run|worker|thread|experiment|repeat", runs):
        raise InputError(f"{log.where(runs[-1].place)} {_MAY_BE_RUNNING}")
    by_name = defaultdict(list)
    for run in runs:
        by_name[tuple(run.names.values())].append(run)
    for same in by_name.values():
        where = log.where(same[-1].place)
        for name in same[0].unknown:
            if len({run.unknown.get(name) for run in same}) > 1:
                fix = "If it changes the game, check each row on its own. If not, add a column 'run'."
                raise InputError(f"{where}: only {quoted(name)}, which is no side or setting, tells rows apart. {fix}")
        if _only_grow(same) or (len(same) == 2 and _is_sum(same[1], same[:1])):
            raise InputError(f"{where} {_MAY_BE_RUNNING}")


def _only_grow(runs: list[RunTotals]) -> bool:
    return len(runs) > 1 and all(_contains(later, each) for each, later in pairwise(runs))
