"""Results that are handed over in Python, counted as a log."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any, TypeAlias

from ..errors import InputError, listed, quoted
from .cells import cleaned, side, whole
from .fields import LENGTH_FIGURES, field_of
from .lexicon import TRUTHS
from .log import Entry, Log, Seen
from .meaning import log_of
from .options import GameWords, Options
from .reader import read_file
from .table import RecordTable

Results: TypeAlias = Iterable[Any] | Log | str | os.PathLike[str]


def as_log(
    results: Results, vocabulary: GameWords, ignore_rounds: bool, games: int | None, labels: Mapping[str, object] = {}
) -> Log:
    """The `Log` of whatever `check` was given: a path, a log, a DataFrame, counts, or a list of results."""
    options = Options(vocabulary, {}, labels, ignore_rounds, games)
    if isinstance(results, str | os.PathLike):
        results = read_file(results, options)
    log = results if isinstance(results, Log) else _counted(results, options)
    if not log.games:
        raise InputError("There are no games to check. Give at least one result.")
    if games is not None and not log.summaries and log.games != games:
        raise InputError(f"The log has {log.games:,} games, not {games:,}. Leave out --games, which is for totals.")
    if not ignore_rounds:
        return replace(log, entries={entry: seen for entry, seen in log.entries.items() if seen.games})
    summaries = [replace(summary, figures=[]) for summary in log.summaries]
    kept = replace(log, entries={}, order=log.order[:0], summaries=summaries)
    numbers = {
        seen.number: kept.add(entry._replace(rounds=None), seen.games, seen.first_at).number
        for entry, seen in log.entries.items()
        if seen.games
    }
    kept.order.extend(map(numbers.__getitem__, log.order))
    return kept


def _counted(results: Iterable[Any], options: Options) -> Log:
    if hasattr(results, "to_dict") and hasattr(results, "columns"):  # iterating a DataFrame gives its header
        named = not all(isinstance(name, int) for name in results.columns)
        results = results.to_dict("records") if named else zip(*results.to_dict("list").values(), strict=True)
    if not isinstance(results, Iterable):
        raise InputError(f"The results are a list such as [('a', 17), ('b', 31)], not {quoted(results)}.")
    if isinstance(results, Mapping) and _is_summary(results, options):
        return _tabled([(1, results)], options, "entry")
    rest = enumerate(results, start=1)
    first = list(islice(rest, 1))
    if first and (isinstance(first[0][1], Mapping) or _is_round(first[0][1], options)):
        return _tabled(chain(first, rest), options, "game" if "winner" in first[0][1] else "row")
    log = Log(unit="entry" if isinstance(results, Mapping) else "game")
    known: dict[Hashable, Seen] = {}
    for place, result in chain(first, rest):
        games = whole(results[result]) if isinstance(results, Mapping) else 1
        if games is None:
            raise InputError(f"The count for {quoted(result)} must be a whole number of games, up to 1e15.")
        result = tuple(result) if isinstance(result, list) or getattr(result, "ndim", None) else result
        try:
            seen = known.get(result)
        except TypeError:
            if not isinstance(result, tuple) or len(result) < 3:
                raise _unreadable(result, log.where(place)) from None
            seen = known.get(result := (side(result[0]), side(result[1]), *map(cleaned, result[2:])))
        if seen is None:
            seen = known[result] = log.add(_entry(result, options, log.where(place)), 0, place)
        seen.games += games
        if log.unit == "game":
            log.order.append(seen.number)
    return log


def _is_summary(results: Mapping[Any, Any], options: Options) -> bool:
    """Whether a mapping has rates or lengths, and not just a count for each result."""
    if not all(isinstance(name, str) for name in results):
        return False
    names = [name for name in results if options.result(name) is None]
    has_figures = any(field_of(name, options).kind in ("games", "rate", *LENGTH_FIGURES) for name in names)
    has_rates = any(isinstance(value, float) or "." in str(value) or "%" in str(value) for value in results.values())
    return has_figures or has_rates or options.games is not None


def _is_round(result: Any, options: Options) -> bool:
    """Whether the first result is `(game, 0, a, b)`, and not `(a, b, winner, rounds)`."""
    if not (isinstance(result, tuple | list) or getattr(result, "ndim", None)) or len(result) != 4:
        return False
    return cleaned(result[1]) == "0" and not (isinstance(result[2], bool) or options.looks_like_result(result[2]))


def _tabled(records: Iterable[tuple[int, Any]], options: Options, unit: str) -> Log:
    table = RecordTable(options, unit=unit)
    table.fill((place, list(record) if getattr(record, "ndim", None) else record) for place, record in records)
    table.names = table.names or ["game", "round", "a", "b"]
    return log_of(table)


def _entry(result: Any, options: Options, where: str) -> Entry:
    outcomes = options.vocabulary.outcomes
    parts = list(result) if isinstance(result, tuple) and result not in outcomes else [result]
    if not 1 <= len(parts) <= 4:
        raise _unreadable(result, where)
    sides = (side(parts.pop(0)), side(parts.pop(0))) if len(parts) > 2 else None
    winner, rounds = (*parts, None)[:2]
    outcome = winner if winner in outcomes else options.result(winner) or TRUTHS.get(cleaned(winner))
    if outcome is None and winner not in outcomes:
        known = listed(map(quoted, [*outcomes, "unfinished"]))
        fix = f"Give {known}, or name it as with --a-label."
        raise InputError(f"{where}: {quoted(winner)} is not a result. {fix}")
    if options.ignore_rounds or cleaned(rounds) == "nan":
        rounds = None
    if rounds is not None and (isinstance(rounds, bool) or whole(rounds) is None):
        raise InputError(f"{where}: {quoted(rounds)} is not a whole number of rounds.")
    return Entry(sides, outcome, None if rounds is None else whole(rounds))


def _unreadable(result: object, where: str) -> InputError:
    return InputError(f"{where}: cannot read {quoted(result)}. Give (winner, rounds) or (a, b, winner, rounds).")
