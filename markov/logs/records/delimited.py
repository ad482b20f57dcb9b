"""The rows of a table: CSV, TSV, Markdown and the like. No stray quote or comment can swallow a row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from operator import itemgetter

from ...errors import InputError
from ..cells import cleaned, is_number
from ..lines import ALIGNED, ONE_COLUMN, SEPARATORS, Layout, Line, filled, is_comment, is_empty, split
from ..options import Options
from ..printed.asides import NAMED_NUMBER, could_be_game, is_aside, set_aside
from ..printed.wrappers import is_progress
from ..table import RecordTable, Row

_LONGEST_CELL = 50  # lines
_BATCH = 500  # lines
_LOOSE = (ALIGNED, ONE_COLUMN, " ")  # separators by which prose, too, falls into cells
_OPENS_WITH_MARK = re.compile(r"[\s\"|]*+(?:[^\w\s]|_|$)")


def delimited_table(layout: Layout, lines: Iterator[Line], options: Options, encoding: str) -> RecordTable:
    header = "with a header" if layout.names else "without a header"
    table = RecordTable(options, f"a table {SEPARATORS[layout.separator]}, {header}, in {encoding}", names=layout.names)
    table.header_at = layout.top if layout.names else None
    table.rows = chain.from_iterable(_RowReader(layout, lines, table).batches())
    return table


def _opening(cells: list[str]) -> str:
    """The cell by which a header or a title is known again. One column may have no name."""
    return (cells[0] or cells[min(1, len(cells) - 1)]).strip().lower()


class _RowReader:
    """Tells a table's rows from the lines above and among them, which it sets aside."""

    def __init__(self, layout: Layout, lines: Iterator[Line], table: RecordTable) -> None:
        self._layout, self._lines, self._table, self._options = layout, lines, table, table.options
        self._waiting: deque[Line] = deque()
        self._repeats: set[tuple[str, ...]] = set()  # the header and the titles, which joined runs have again
        self._openings: set[str] = set()  # their first cells

    def batches(self) -> Iterator[Iterable[Row]]:
        while batch := list(islice(self._lines, _BATCH)):
            yield self._all_at_once(batch) or self._one_by_one(batch)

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

    def _one_by_one(self, batch: list[Line]) -> Iterator[Row]:
        self._waiting.extend(batch)
        while self._waiting:
            place, line = self._waiting.popleft()
            cells = split(line, self._layout.separator)
            if place <= self._layout.top:
                self._above_rows(place, line, cells)
            elif self._is_plainly_row(line, cells):
                yield place, cells
            elif row := self._row_after_all(place, line, cells):
                yield place, row

    def _is_plainly_row(self, line: str, cells: list[str]) -> bool:
        separator, _, _, width = self._layout
        if len(cells) != width or line.count('"') % 2 or _opening(cells) in self._openings:
            return False
        if separator in _LOOSE and is_progress(line):  # its words may be as many as the cells
            return False
        opens_oddly = not line[:1].isalnum() and (width == 1 or _OPENS_WITH_MARK.match(line))
        names_number = (":" in line or "=" in line) and NAMED_NUMBER.search(line)
        return not (opens_oddly or names_number)

    def _above_rows(self, place: int, line: str, cells: list[str]) -> None:
        layout, texts = self._layout, filled(cells)
        self._repeats.add(texts)
        self._openings.update(filter(None, [cells[0], _opening(cells)]))
        has_names = texts == filled(layout.names)[: len(texts)] if layout.names else all(map(is_number, texts))
        if not (place == layout.top and has_names) and not is_empty(cells):
            set_aside(self._table, place, line, is_title=True, layout=layout)

    def _row_after_all(self, place: int, line: str, cells: list[str]) -> list[str] | None:
        """The cells of an odd line, unless it is shown to be no row."""
        width, options = self._layout.width, self._options
        if len(cells) == width and any(cell.strip() and cleaned(cell) in options.labels for cell in cells):
            return cells
        if is_empty(cells) or is_progress(line):
            return None
        if filled(cells) in self._repeats:
            self._table.skipped += 1
            return None
        if line.count('"') % 2 and not is_comment(line):
            cells = self._to_closing_quote(place, line)
        if is_aside(place, line, cells, self._layout, options):
            set_aside(self._table, place, line, layout=self._layout)
            return None
        if filled(cells[width:]):
            raise InputError(f"Line {place} has {len(cells)} cells, not {width}. Quote any that holds the separator.")
        return (cells + [""] * width)[:width]

    def _to_closing_quote(self, place: int, line: str) -> list[str]:
        """The cells of a line that leaves a quote open. It takes in later lines only if none could be a row."""
        separator, waiting = self._layout.separator, self._waiting
        waiting.extend(islice(self._lines, max(_LONGEST_CELL - len(waiting), 0)))
        last = next((i for i, (_, later) in enumerate(islice(waiting, _LONGEST_CELL)) if later.count('"') % 2), None)
        opening = re.search(rf'(?:^|{re.escape(separator)}) *+"(?:[^"]|"")*+$', line)
        if last is None or not opening or not re.search(rf'"\s*+(?:{re.escape(separator)}|$)', waiting[last][1]):
            return split(line, separator)
        within = [waiting.popleft() for _ in range(last + 1)]
        is_own_row = not opening.start() and not last  # the next line has all the row's other cells
        for later_place, later in () if is_own_row else within:
            cells = split(later.replace('"', ""), separator)
            if len(cells) >= self._layout.width and could_be_game(cells, self._options):
                raise InputError(f"Line {place} opens a quote that takes in line {later_place}, a game. Close it.")
        return split(" ".join(text.rstrip("\n") for _, text in [(place, line), *within]), separator)
