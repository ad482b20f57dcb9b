"""How a table is laid out: its separator, its header, and the titles above it."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from ..cells import cleaned, is_number, usual_result, whole
from ..fields import LENGTH_FIGURES, RESULT_FIGURES, field_of
from ..frames import SERIES_END
from ..names import ALL_GAMES, names_lengths, names_winner
from ..options import Options
from ..wrappers import Line, is_comment, is_decoration

ALIGNED, ONE_COLUMN = "  ", "\n"
SEPARATORS = {
    ",": "separated by commas",
    ";": "separated by semicolons",
    "\t": "separated by tabs",
    "|": "separated by bars",
    "│": "separated by bars",
    ALIGNED: "aligned with spaces",
    " ": "separated by spaces",
    ONE_COLUMN: "of one column",
}
_MOST_TITLES = 60  # lines
_SPACED_FIGURE = re.compile(r" *+([^\W\d][\w ]{0,40}?) ++[0-9][0-9.,]*+%?(?: ++[0-9.]++%)?\s*+")
_LONGEST_LINE = 100_000  # that may have a quoted cell


class Layout(NamedTuple):
    separator: str
    names: list[str]  # empty without a header
    top: int  # the last line before the rows: the header's, if there is one
    width: int


def split(line: str, separator: str) -> list[str]:
    """The cells of one line. A quote that is left open ends with it."""
    if separator == ALIGNED:
        line, separator = re.sub(r"\s{2,}", "\x1f", line.strip()), "\x1f"
    elif separator == " ":
        line = " ".join(line.split())
    elif separator == ONE_COLUMN:
        separator = "\x1f"
    line = line.rstrip("\n")
    if '"' in line and len(line) < _LONGEST_LINE:
        try:
            return next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        except csv.Error:
            pass
    return line.split(separator)


def is_empty(cells: list[str]) -> bool:
    return is_decoration("".join(map(cleaned, cells)))


def _rows(head: list[Line], separator: str) -> dict[int, list[str]]:
    """By line number, the cells of each line that has any."""
    rows = {place: [cell.strip() for cell in split(line, separator)] for place, line in head}
    return {place: cells for place, cells in rows.items() if not is_empty(cells)}


def _is_remark(cells: list[str], options: Options) -> bool:
    return is_comment(cells[0]) and not any(map(options.looks_like_result, cells[1:]))


def lists_figures(head: list[Line], options: Options) -> bool:
    """Whether a table has a figure to a row, its name beside its value, as in `mean_rounds,28.8`."""
    rows = [[cell for cell in re.split(r"[,;|\t]", line.strip()) if cell.strip()] for _, line in head[:_MOST_TITLES]]
    names = [row[0] for row in rows if len(row) == 2 and is_number(row[1]) and not re.search("[:=]", row[0])]
    names += [match[1] for _, line in head[:_MOST_TITLES] if (match := _SPACED_FIGURE.fullmatch(line))]
    kinds = {field_of(name, options).kind for name in names if not ALL_GAMES.fullmatch(cleaned(name))}
    has_games = any(cleaned(name) in ("games", "n_games", "games played") for name in names)
    is_figures = (has_games or bool(kinds & {"rate", *LENGTH_FIGURES})) and bool(kinds & {*RESULT_FIGURES})
    return is_figures and len(set(names)) == len(names)


def by_header(head: list[Line], options: Options) -> Layout | None:
    """The layout of a table whose header says what it holds. One that such cells follow is preferred."""
    fallback = None
    for separator in SEPARATORS:
        rows = list(_rows(head[: 2 * _MOST_TITLES], separator).items())
        for i, (place, cells) in enumerate(rows[:_MOST_TITLES]):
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
            is_data = all(usual_result(cells[column]) for column in winners) and any(map(usual_result, named))
            if is_data and not any(map(is_number, below)) and "winner" not in options.columns:
                continue
            fits = separator in ",;\t|" or (len(below) == len(cells) and not re.search("[:=] ", " ".join(below)))
            if (named and (fits or separator == ALIGNED)) or (fits and _heads_figures(cells, below, options)):
                return _series(head, options) or layout
            if winners and separator in ",;\t|" and len(below) in (0, len(cells)):
                fallback = fallback or layout
    return _series(head, options) or fallback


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


def _series(head: list[Line], options: Options) -> Layout | None:
    """What `value_counts()` prints: perhaps the name of the values, each with its count, and a last line."""
    last = next((i for i, (_, line) in enumerate(head) if SERIES_END.fullmatch(line)), 0)
    first = last
    while first and len(cells := split(head[first - 1][1], ALIGNED)) == 2 and is_number(cells[1]):
        first -= 1
    if first == last:
        return None
    name, kind = SERIES_END.findall(head[last][1])[0]
    above = head[first - 1][1].strip() if first else ""
    has_name = names_winner(above, options) or (names_lengths(above) and name == "count")
    counts = name if names_lengths(name) else "count" if kind.lower().startswith("int") else "proportion"
    return Layout(ALIGNED, [above if has_name else "winner", counts], head[first][0] - 1, 2)


def by_rows(head: list[Line], options: Options) -> Layout:
    """The layout of a table that has no header, or one in words that are not known."""
    for separator in SEPARATORS:
        rows = {place: cells for place, cells in _rows(head, separator).items() if not _is_remark(cells, options)}
        if not rows:
            continue
        width, times = Counter(map(len, reversed(rows.values()))).most_common(1)[0]
        whole_lines = separator.isspace() and 2 * sum(options.looks_like_result(line) for _, line in head) >= len(rows)
        if separator == ONE_COLUMN or (width > 1 and 2 * times >= len(rows) and not whole_lines):
            full = [place for place, cells in rows.items() if len(cells) == width]
            data = [place for place, cells in rows.items() if _is_data(cells, options, place in full)]
            if len(data) > 1 and _numbers_columns(rows[data[0]]) and any(map(options.looks_like_result, rows[data[1]])):
                return Layout(separator, [], data[0], width)
            first = data[0] if data else full[min(1, len(full) - 1)]
            above = max((place for place in rows if place < first), default=0)
            if above in full:
                return Layout(separator, rows[above], above, width)
            return Layout(separator, [], first - 1, width)
    return Layout(ONE_COLUMN, [], 0, 1)


def _numbers_columns(cells: list[str]) -> bool:
    """Whether a row is the header that pandas gives columns without names."""
    filled = list(filter(None, map(cleaned, cells)))
    return filled == list(map(str, range(len(filled))))


def _is_data(cells: list[str], options: Options, full: bool) -> bool:
    """Whether a row is a game's. One that lacks cells still is if it has a result, and is then refused."""
    if [cleaned(cell) for cell in cells[:2]] == ["a", "b"] and not all(map(options.result, cells)):
        return False
    return any(map(options.looks_like_result, cells)) or (full and any(map(is_number, cells)))
