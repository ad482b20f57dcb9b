"""How a table is laid out: its separator, its header, and the titles above it."""

import re
from collections import Counter

from ...errors import InputError
from ..cells import cleaned, is_number, usual_result, whole
from ..fields import LENGTH_FIGURES, RESULT_FIGURES, field_of, names_lengths, names_winner
from ..lines import ALIGNED, MOST_TITLES, ONE_COLUMN, SEPARATORS, Layout, Line, filled, is_comment, is_empty, split
from ..options import Options
from ..printed.frames import series_layout


def _rows(head: list[Line], separator: str) -> dict[int, list[str]]:
    """By line number, the cells of each line that has any."""
    rows = {place: [cell.strip() for cell in split(line, separator)] for place, line in head}
    return {place: cells for place, cells in rows.items() if not is_empty(cells)}


def _is_remark(cells: list[str], options: Options) -> bool:
    return is_comment(cells[0]) and not options.has_result(cells[1:])


def by_header(head: list[Line], options: Options) -> Layout | None:
    """The layout of a table whose header says what it holds. One that such cells follow is preferred."""
    fallback = None
    for separator in SEPARATORS:
        rows = list(_rows(head[: 2 * MOST_TITLES], separator).items())
        for i, (place, cells) in enumerate(rows):
            if not _may_be_header(cells, separator):
                continue
            below = next((row for _, row in rows[i + 1 :] if not _is_remark(row, options)), [])
            if len(below) == len(cells) + 1 and whole(below[0]) in (0, 1) and cleaned(below[-1]):
                cells = ["", *cells]  # an index with no name
            layout = Layout(separator, cells, place, len(cells))
            winners = [column for column, cell in enumerate(cells) if names_winner(cell, options)]
            results = [below[column] for column in winners if column < len(below)]
            named = [cell for cell in results if options.looks_like_result(cell) or whole(cell) in (0, 1, 2)]
            # `win` may head a column, or be the first of many results.
            may_be_row = all(usual_result(cells[column]) for column in winners) and any(map(usual_result, named))
            if may_be_row and not any(map(is_number, below)) and "winner" not in options.columns:
                continue
            fits = separator in ",;\t|" or (len(below) == len(cells) and not re.search("[:=] ", " ".join(below)))
            heads_results = bool(named) and (fits or separator == ALIGNED)
            if heads_results or (fits and _heads_figures(cells, below, options)):
                return series_layout(head, options) or layout
            if winners and separator in ",;\t|" and len(below) in (0, len(cells)):
                fallback = fallback or layout
    return series_layout(head, options) or fallback


def _may_be_header(cells: list[str], separator: str) -> bool:
    # pandas calls the column of a count `0`.
    named = cells[:-1] if cleaned(cells[-1]) == "0" and len(cells) > 2 else cells
    has_values = any(
        is_number(cell) or whole(cell) is not None or re.search(r"[:=] ?[0-9]|[:=]$|\b[0-9]{2}", cell[:200])
        for cell in named
        if cell != "Unnamed: 0"
    )
    return not has_values and (len(cells) > 1 or separator == ONE_COLUMN)


def _heads_figures(cells: list[str], below: list[str], options: Options) -> bool:
    """Whether numbers stand under the names of totals or of lengths."""
    if len(below) != len(cells) or any(cell in ("", "Unnamed: 0") for cell in cells[1:-1]):
        return False
    given = {cleaned(name) for name in options.columns.values()}
    kinds = {
        "rounds" if names_lengths(cell) or cleaned(cell) in given else field_of(cell, options).kind
        for cell, value in zip(cells, below, strict=True)
        if is_number(value)
    }
    return bool(kinds & {*RESULT_FIGURES, *LENGTH_FIGURES, "rounds", "stranger"})


def by_rows(head: list[Line], options: Options) -> Layout:
    """The layout of a table that has no header, or one in words that are not known."""
    if len(head) == 1 and len(cells := re.split(r"[,;|\t]", head[0][1])) > 1 and any(map(names_lengths, cells)):
        raise InputError("The log has a header, but no games. See that the simulator writes its rows.")
    for separator in SEPARATORS:
        rows = {place: cells for place, cells in _rows(head, separator).items() if not _is_remark(cells, options)}
        if not rows:
            continue
        width, times = Counter(map(len, reversed(rows.values()))).most_common(1)[0]
        whole_lines = separator.isspace() and 2 * sum(options.looks_like_result(line) for _, line in head) >= len(rows)
        splits_most = width > 1 and 2 * times >= len(rows) and not whole_lines
        if splits_most or separator == ONE_COLUMN:
            full = [place for place, cells in rows.items() if len(cells) == width]
            data = [place for place, cells in rows.items() if _is_data(cells, options, place in full)]
            if len(data) > 1 and _numbers_columns(rows[data[0]]) and options.has_result(rows[data[1]]):
                return Layout(separator, [], data[0], width)
            first = data[0] if data else full[min(1, len(full) - 1)]
            above = max((place for place in rows if place < first), default=0)
            if above in full:
                return Layout(separator, rows[above], above, width)
            return Layout(separator, [], first - 1, width)
    return Layout(ONE_COLUMN, [], 0, 1)


def _numbers_columns(cells: list[str]) -> bool:
    """Whether a row is the header that pandas gives columns without names."""
    return all(cell == str(column) for column, cell in enumerate(filled(cells)))


def _is_data(cells: list[str], options: Options, full: bool) -> bool:
    """Whether the rows begin here. A short one counts if it has a result, and is then refused."""
    if [cleaned(cell) for cell in cells[:2]] == ["a", "b"] and not all(map(options.result, cells)):
        return False
    return options.has_result(cells) or (full and any(map(is_number, cells)))
