"""Logs with a row for each game, or for each total: CSV, TSV and the like."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from ...errors import InputError
from ..log import Log
from .cells import cleaned, is_number, whole, words
from .columns import Columns, names_winner
from .options import Options
from .rows import Rows
from .text import Text, is_decoration
from .totals import Totals, is_total, read_totals

_ALIGNED, _ONE_COLUMN = "  ", "\n"
_SEPARATORS = {
    ",": "separated by commas",
    ";": "separated by semicolons",
    "\t": "separated by tabs",
    "|": "separated by bars",
    _ALIGNED: "aligned with spaces",
    " ": "separated by spaces",
    _ONE_COLUMN: "of one column",
}
_MOST_TITLES = 60  # lines


class _Layout(NamedTuple):
    separator: str
    names: list[str]  # empty without a header
    top: int  # how many lines come before the first row

    @property
    def header_line(self) -> int:
        return self.top if self.names else self.top + 1


def _split(lines: Iterable[str], separator: str) -> Any:
    if separator == _ALIGNED:
        lines, separator = (re.sub(r"\s{2,}", "\x1f", line.strip()) for line in lines), "\x1f"
    elif separator == " ":
        lines = map(str.strip, lines)
    return csv.reader(lines, delimiter="\x1f" if separator == _ONE_COLUMN else separator, skipinitialspace=True)


def _head_rows(head: list[str], separator: str) -> dict[int, list[str]]:
    """By line number, the cells of each line that has any."""
    rows = {}
    for place, line in enumerate(head, start=1):
        cells: list[str] = next(_split([line], separator), [])
        if not _is_empty(cells) or (place <= _MOST_TITLES and _may_be_header(cells)):
            rows[place] = cells
    return rows


def _is_empty(cells: list[str]) -> bool:
    return is_decoration("".join(map(cleaned, cells)))


def _may_be_header(cells: list[str]) -> bool:
    return len(cells) > 1 and cleaned(cells[0]).startswith("#")


def _by_header(head: list[str], options: Options) -> _Layout | None:
    """The layout of a table whose header names the results. One that results follow is preferred."""
    fallback = None
    for separator in _SEPARATORS:
        rows = list(_head_rows(head, separator).items())
        for i, (place, cells) in enumerate(rows[:_MOST_TITLES]):
            winners = [column for column, cell in enumerate(cells) if names_winner(cell, options)]
            if not winners or (len(cells) == 1 and (separator != _ONE_COLUMN or is_total(cells[0], options))):
                continue
            if any(map(is_number, cells)):
                continue
            below = rows[i + 1][1] if i + 1 < len(rows) else []
            if len(below) == len(cells) + 1 and whole(below[0]) in (0, 1) and cleaned(below[-1]):
                cells, winners = ["", *cells], [column + 1 for column in winners]  # an index with no name
            results = [below[column] for column in winners if column < len(below)]
            named = [cell for cell in results if options.looks_like_result(cell) or whole(cell) in (0, 1, 2)]
            is_data = all(options.result(cells[column]) for column in winners) and any(map(options.result, named))
            if named and not is_data:
                return _Layout(separator, cells, place)
            if separator in ",;\t|" and len(below) in (0, len(cells)) and not is_data:
                fallback = fallback or _Layout(separator, cells, place)
    return fallback


def _by_rows(head: list[str], options: Options) -> _Layout:
    """The layout of a table that has no header, or one in words that are not known."""
    for separator in _SEPARATORS:
        rows = {place: cells for place, cells in _head_rows(head, separator).items() if not _is_empty(cells)}
        if not rows:
            continue
        width, times = Counter(map(len, reversed(rows.values()))).most_common(1)[0]
        whole_lines = separator.isspace() and 2 * sum(options.looks_like_result(line) for line in head) >= len(rows)
        if separator == _ONE_COLUMN or (width > 1 and 2 * times >= len(rows) and not whole_lines):
            full = [place for place, cells in rows.items() if len(cells) == width]
            data = [place for place, cells in rows.items() if _is_data(cells, options, place in full)]
            first = data[0] if data else full[min(1, len(full) - 1)]
            above = max((place for place in rows if place < first), default=0)
            wide = (
                above not in full
                and all(map(options.result, rows[first]))
                and first + 1 in data
                and all(map(is_number, rows[first + 1]))
            )
            if wide or above in full:
                header = first if wide else above
                return _Layout(separator, rows[header], header)
            return _Layout(separator, [], first - 1)
    return _Layout(_ONE_COLUMN, [], 0)


def _is_data(cells: list[str], options: Options, full: bool) -> bool:
    """Whether a row is a game's. One that lacks cells still is if it has a result, and is then refused."""
    if [cleaned(cell) for cell in cells[:2]] == ["a", "b"] and not all(map(options.result, cells)):
        return False
    return any(map(options.looks_like_result, cells)) or (full and any(map(is_number, cells)))


def read_delimited(text: Text, options: Options) -> Log:
    layout = _by_header(text.head, options)
    if layout is None and any(is_total(line, options) for line in text.head):
        return read_totals(text.stream, options)
    layout = layout or _by_rows(text.head, options)
    header = "with a header" if layout.names else "without a header"
    log = Log(reading=[f"Read as a table {_SEPARATORS[layout.separator]}, {header}, in {text.encoding}."])
    head = _head_rows(text.head, layout.separator)
    above = {place: cells for place, cells in head.items() if place <= layout.top}
    repeats = {_signature(cells) for cells in above.values()}
    sample = [
        c for place, c in head.items() if place > layout.top and not _is_empty(c) and _signature(c) not in repeats
    ]
    if not sample:
        return log
    if titles := [str(place) for place in above if place < layout.header_line]:
        log.reading.append(f"Skipped line{'s' * (len(titles) > 1)} {', '.join(titles)}, above the table.")
    if (
        len(sample) == 1
        and len(layout.names) > 1
        and all(map(options.result, layout.names))
        and len(sample[0]) == len(layout.names)
    ):
        totals = Totals(log, options)
        for name, number in zip(layout.names, sample[0], strict=True):
            totals.add(name, number, layout.top + 1)
        return totals.finish()
    columns = Columns(layout.names, sample, options, log.where(layout.header_line))
    return _count(islice(text.stream, layout.top, None), layout, columns, repeats, log)


def _signature(cells: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(cleaned, cells)))


def _count(lines: Iterator[str], layout: _Layout, columns: Columns, repeats: set[tuple[str, ...]], log: Log) -> Log:
    rows, reader = Rows(columns, log), _split(lines, layout.separator)
    used, known, width, skipped = itemgetter(*rows.used), rows.known, columns.width, 0
    for cells in reader:
        if len(cells) == width and cells[0][:1] != "#" and (found := known.get(used(cells))):
            found[0].games += found[1]
            continue
        if not any(cells):
            continue
        if _is_empty(cells) or _signature(cells) in repeats:
            skipped += any(map(words, cells))
            continue
        place = layout.top + reader.line_num
        if any(map(cleaned, cells[width:])):
            raise InputError(
                f"Line {place} has {len(cells)} cells, where the table has {width}. "
                "Put quotes around any value that holds the separator, or remove the line."
            )
        cells = (cells + [""] * width)[:width]
        if found := known.get(used(cells)):
            found[0].games += found[1]
        else:
            known[used(cells)] = rows.add([cells[column] for column in rows.used], place)
    if skipped:
        log.reading.append(f"Skipped {skipped:,} line{'s' * (skipped > 1)} of comment, or of header or title again.")
    return rows.finish()
