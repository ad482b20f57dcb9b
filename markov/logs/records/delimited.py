"""Tables: CSV, TSV, Markdown and the like. Each line is split on its own, so that no quote can swallow the next."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat

from ...errors import InputError
from ..cells import cleaned, is_number, names_no_side, usual_result
from ..fields import names_winner
from ..lines import ALIGNED, ONE_COLUMN, SEPARATORS, Layout, Line, is_comment, is_empty, split
from ..options import Options
from ..printed.asides import set_aside, unreadable
from ..printed.wrappers import is_progress
from ..table import Asides, Row, Table

_LONGEST_CELL = 50  # lines
_BATCH = 500  # lines
_MAY_BE_NO_ROW = re.compile(r"[\s\"|]*+(?:[^\w\s]|_|$)|.*?[^\W\d][\"')]? ?[:=] ?[0-9]")


def delimited_table(layout: Layout, lines: Iterator[Line], options: Options) -> Table:
    header = "with a header" if layout.names else "without a header"
    rows = _Rows(layout, lines, options)
    form = f"a table {SEPARATORS[layout.separator]}, {header}"
    return Table(form, list(layout.names), iter(rows), rows.asides, layout.top if layout.names else None)


def _signature(cells: list[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(cleaned, cells)))


class _Rows:
    def __init__(self, layout: Layout, lines: Iterator[Line], options: Options) -> None:
        self._layout, self._lines, self._options = layout, lines, options
        self.asides = Asides()
        self._ahead: deque[Line] = deque()  # lines that were looked at, in search of a closing quote
        self._repeats: set[tuple[str, ...]] = set()  # the header and the titles, which joined runs have again
        self._openings: set[str] = set()  # their first cells

    def __iter__(self) -> Iterator[Row]:
        return chain.from_iterable(self._batches())

    def _batches(self) -> Iterator[Iterable[Row]]:
        source = self._lines
        while batch := list(islice(source, _BATCH)):
            waiting = iter(batch)
            self._lines = chain(waiting, source)  # for looking ahead
            yield self._all_usual(batch) or self._one_by_one(waiting)

    def _all_usual(self, batch: list[Line]) -> Iterable[Row] | None:
        """The rows, if a look at the whole batch shows that each line is one. That is far quicker."""
        (separator, _, top, width), (places, lines) = self._layout, zip(*batch, strict=True)
        text = "".join(lines)
        if separator in (ALIGNED, ONE_COLUMN, " ") or width < 2 or places[0] <= top or any(c in text for c in '":='):
            return None
        if text.count("\n") != len(lines) or set(map(str.count, lines, repeat(separator))) != {width - 1}:
            return None
        cells = text[:-1].replace("\n", separator).split(separator)
        columns = [cells[column::width] for column in range(width)]
        are_usual = all(columns[0]) and "".join(columns[0]).isalnum() and self._openings.isdisjoint(columns[0])
        return zip(places, zip(*columns, strict=True), strict=True) if are_usual else None

    def _one_by_one(self, lines: Iterator[Line]) -> Iterator[Row]:
        separator, _, top, width = self._layout
        is_plain, openings, ahead = separator not in (ALIGNED, ONE_COLUMN, " "), self._openings, self._ahead
        for place, line in lines:
            cells = line.rstrip("\n").split(separator) if is_plain and '"' not in line else split(line, separator)
            is_usual = cells[0].isalnum() and ":" not in line and "=" not in line
            fits = len(cells) == width and place > top and cells[0] not in openings and not line.count('"') % 2
            fits = fits and (is_plain or not is_progress(line))  # its words may be as many as the cells
            if fits and ((is_usual and width > 1) or not (_MAY_BE_NO_ROW.match(line) or self._is_repeat(line, cells))):
                yield place, cells
                continue
            ahead.append((place, line))
            while ahead:
                place, line = ahead.popleft()
                if row := self._unusual(place, line):
                    yield place, row

    def _is_repeat(self, line: str, cells: list[str]) -> bool:
        first = cells[0] or cells[min(1, len(cells) - 1)]
        return first.strip().lower() in self._openings or (len(cells) == 1 and not line[:1].isalnum())

    def _unusual(self, place: int, line: str) -> list[str] | None:
        """The line's cells if it is a row after all."""
        separator, _, top, width = self._layout
        cells = split(line, separator)
        if place <= top:
            self._above(place, line, cells)
            return None
        if len(cells) == width and any(cell.strip() and cleaned(cell) in self._options.labels for cell in cells):
            return cells
        if is_empty(cells) or is_progress(line):
            return None
        if _signature(cells) in self._repeats:
            self.asides.skipped += 1
            return None
        if is_comment(line):
            return self._comment(place, line, cells)
        if line.count('"') % 2:
            cells = self._closed(place, line)
        if self._ends_in_game(cells) and not self._options.looks_like_result(cells[0]) and not cells[0].isdigit():
            raise unreadable(place, line)
        is_no_game = not self._has_value(cells) or (len(cells) != width and not self._may_be_game(cells))
        if is_no_game and (len(_signature(cells)) < width or len(cells) != width or re.search("[:=]", line)):
            set_aside(self.asides, place, line, self._options)
            return None
        if any(map(cleaned, cells[width:])):
            raise InputError(
                f"Line {place} has {len(cells)} cells, where the table has {width}. "
                "Put quotes around any value that holds the separator, or remove the line."
            )
        return (cells + [""] * width)[:width]

    def _above(self, place: int, line: str, cells: list[str]) -> None:
        layout = self._layout
        self._repeats.add(_signature(cells))
        first = cells[0] or cells[min(1, len(cells) - 1)]
        self._openings.update(filter(None, [cells[0], first.strip().lower()]))
        is_header = place == layout.top and (layout.names or all(map(is_number, _signature(cells))))
        if is_header and layout.names and _signature(cells) != _signature(layout.names)[: len(_signature(cells))]:
            is_header = False
        if not is_header and not is_empty(cells):
            bare = split(line.replace('"', ""), layout.separator)
            is_shaped = (len(bare) == layout.width > 1 and self._may_be_game(bare)) or self._ends_in_game(bare)
            has_header = len(bare) > layout.width and any(names_winner(cell, self._options) for cell in bare)
            if (is_shaped or (has_header and not layout.names)) and any(map(is_number, bare)):
                raise unreadable(place, line)
            set_aside(self.asides, place, line.rstrip(f"{layout.separator}\n"), self._options, is_title=True)

    def _has_value(self, cells: list[str]) -> bool:
        """Whether any cell is a result or a number by itself, and the line is no list of named figures."""
        if self._layout.separator.isspace() and any(re.search(r"[^\W\d][:=]$", cell) for cell in cells):
            return False
        if re.search(r"[^\W\d][\"')]? ?[:=] ?[0-9]", cells[0][:200]) and not self._may_be_game(cells):
            return False
        return any(is_number(cell) or self._options.looks_like_result(cell) for cell in cells)

    def _may_be_game(self, cells: list[str]) -> bool:
        return any(map(self._options.looks_like_result, cells)) or all(map(is_number, _signature(cells)))

    def _ends_in_game(self, cells: list[str]) -> bool:
        """Whether a game's cells follow something else."""
        width, tail = self._layout.width, cells[-self._layout.width :]
        has_result = any(cleaned(cell) in self._options.labels or usual_result(cell) for cell in tail)
        is_total = any(names_no_side(cell) for cell in tail)  # as in `A wins 4060`
        return len(cells) > width > 1 and has_result and not is_total and any(map(is_number, tail))

    def _comment(self, place: int, line: str, cells: list[str]) -> list[str] | None:
        """`#3f,a,12` is a game with a name. `# a,12` may be one that was struck out, or not."""
        bare = split(line.lstrip(' \ufeff"#/'), self._layout.separator)
        has_values = all(is_number(cell) or self._options.looks_like_result(cell) for cell in _signature(bare)[1:])
        is_named = len(cells) == self._layout.width > 1 and re.fullmatch(r"#\w[\w.-]*", cells[0].strip())
        if is_named and self._has_value(cells[1:]) and not self._options.looks_like_result(bare[0]):
            return cells
        is_prose = self._layout.separator == " " and not has_values
        is_shaped = len(bare) == self._layout.width or (len(bare) > self._layout.width and any(map(is_number, bare)))
        if is_shaped and self._may_be_game(bare) and _signature(bare) and not is_prose:
            raise unreadable(place, line)
        set_aside(self.asides, place, line, self._options)
        return None

    def _closed(self, place: int, line: str) -> list[str]:
        """The cells of a line that leaves a quote open. It takes in later lines only if none could be a row."""
        separator = self._layout.separator
        self._ahead.extend(islice(self._lines, max(_LONGEST_CELL - len(self._ahead), 0)))
        last = next((i for i, (_, later) in enumerate(self._ahead) if later.count('"') % 2), None)
        opens_cell = re.search(rf'(?:^|{re.escape(separator)}) *+"(?:[^"]|"")*+$', line)
        if last is None or not opens_cell or not re.search(rf'"\s*+(?:{re.escape(separator)}|$)', self._ahead[last][1]):
            return split(line, separator)
        within = [self._ahead.popleft() for _ in range(last + 1)]
        for later_place, later in within:
            cells = split(later.replace('"', ""), separator)
            if (
                len(cells) >= self._layout.width
                and self._may_be_game(cells)
                and (opens_cell.start() or len(within) > 1)
            ):
                raise InputError(
                    f"Line {place} opens a quote that takes in line {later_place}, which could be a game. "
                    "Close the quote, or remove it."
                )
        return split(" ".join(text.rstrip("\n") for text in (line, *(later for _, later in within))), separator)
