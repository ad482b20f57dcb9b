"""The rows of a table: CSV, TSV, Markdown and the like. No stray quote or comment can swallow a row."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter

from ...errors import InputError
from ..cells import is_number
from ..lines import ALIGNED, ONE_COLUMN, SEPARATORS, Layout, Line, filled, is_comment, is_empty, split
from ..options import Options
from ..printed.asides import could_be_game, is_aside, set_aside
from ..printed.wrappers import is_progress
from ..table import RecordTable, Row

_BATCH = 500  # lines
_LOOSE = (ALIGNED, ONE_COLUMN, " ")  # separators by which prose, too, falls into cells


def delimited_table(layout: Layout, lines: Iterator[Line], options: Options) -> RecordTable:
    header = "with a header" if layout.names else "without a header"
    table = RecordTable(options, f"a table {SEPARATORS[layout.separator]}, {header}", names=layout.names)
    table.header_at = layout.top if layout.names else None
    table.rows = chain.from_iterable(_RowReader(layout, lines, table).batches())
    return table


class _RowReader:
    """Tells a table's rows from the lines above and among them, which it sets aside."""

    def __init__(self, layout: Layout, lines: Iterator[Line], table: RecordTable) -> None:
        self._layout, self._lines, self._table, self._options = layout, lines, table, table.options
        self._repeats: set[tuple[str, ...]] = set()  # the header and the titles, which joined runs have again
        self._openings: set[str] = set()  # their first cells

    def batches(self) -> Iterator[Iterable[Row]]:
        while batch := list(islice(self._lines, _BATCH)):
            yield self._all_at_once(batch) or self._one_by_one(iter(batch))

    def _all_at_once(self, batch: list[Line]) -> Iterable[Row] | None:
        """The rows, if a look at the whole batch shows that each line is one. That is far quicker."""
        (separator, _, top, width), (places, lines) = self._layout, zip(*batch, strict=True)
        text = "".join(lines)
        if separator in _LOOSE or width < 2 or places[0] <= top or ":" in text or "=" in text:
            return None
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            return None
        if len(rows) != len(lines) or set(map(len, rows)) != {width}:
            return None
        firsts = list(map(itemgetter(0), rows))
        are_plain = all(firsts) and "".join(firsts).isalnum() and self._openings.isdisjoint(firsts)
        return zip(places, rows, strict=True) if are_plain else None

    def _one_by_one(self, batch: Iterator[Line]) -> Iterator[Row]:
        layout, table = self._layout, self._table
        for place, line in batch:
            if place > layout.top and line.count('"') % 2 and not is_comment(line):
                line = self._to_closing_quote(place, line, chain(batch, self._lines))
            cells = split(line, layout.separator)
            if place <= layout.top:
                self._above_rows(place, line, cells)
            elif len(cells) == layout.width and cells[0].isdigit() and layout.separator not in _LOOSE:
                yield place, cells
            elif is_empty(cells) or is_progress(line):
                continue
            elif filled(cells) in self._repeats:
                table.skipped += 1
            elif is_aside(line, cells, layout, self._options):
                set_aside(table, place, line, layout=layout)
            elif filled(cells[layout.width :]):
                fix = "Quote any that holds the separator."
                raise InputError(f"Line {place} has {len(cells)} cells, not {layout.width}. {fix}")
            else:
                yield place, (cells + [""] * layout.width)[: layout.width]

    def _above_rows(self, place: int, line: str, cells: list[str]) -> None:
        layout, texts = self._layout, filled(cells)
        self._repeats.add(texts)
        self._openings.add(cells[0])
        has_names = texts == filled(layout.names)[: len(texts)] if layout.names else all(map(is_number, texts))
        if not (place == layout.top and has_names) and not is_empty(cells):
            set_aside(self._table, place, line, is_title=True, layout=layout)

    def _to_closing_quote(self, place: int, line: str, later: Iterator[Line]) -> str:
        """A row with a cell of several lines, of which none could be a row."""
        for _, more in islice(later, _BATCH):
            cells = split(more.replace('"', ""), self._layout.separator)
            if len(cells) >= self._layout.width and could_be_game(cells, self._options):
                break
            line = f"{line.rstrip()} {more}"
            if not line.count('"') % 2:
                return line
        raise InputError(f"Line {place} opens a quote that is not closed before the next game. Close it, or remove it.")
