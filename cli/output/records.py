"""JSON, CSV and Markdown. In the first two, a table's rows are written as they come."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain, islice
from typing import Any

from markov.bounds import Bounds
from markov.display import csv_text, number, one_line
from markov.exact import written

from .as_json import nearest_double, plain, to_json
from .page import Page
from .screen import note

_FIRST_AT_ONCE, _MOST_AT_ONCE = 50, 500  # rows
_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")  # such as a bonus of +2, which is no formula
_DATES = "A spreadsheet reads a fraction such as 1/2 as a date. Import those columns as text, or leave out --exact."


def write_json(page: Page, head: Mapping[str, Any], rows: Iterable[Mapping[str, Any]] | None) -> None:
    if rows is None:
        return page.lines([to_json(head)])
    opening, joint = to_json(head, None).removesuffix("}") + ', "rows": [', "\n"
    for row in rows:
        page.write(f"{opening}{joint}  {to_json(row, None)}")
        if page.is_closed:
            return
        opening, joint = "", ",\n"
    page.write(f"{opening}\n]}}\n")


def _decimal(value: Fraction) -> float | str:
    """A fraction as a decimal. What a double cannot hold is written out by its size, not as 0 or infinity."""
    return nearest_double(value) or (number(value, 16) if value else 0.0)


def _with_ends(row: Mapping[str, Any], is_bounded: Callable[[str], bool]) -> dict[str, Any]:
    """The row with each number that is given as bounds followed by their two ends."""
    wider: dict[str, Any] = {}
    for name, value in row.items():
        if is_bounded(name):
            ends = plain(value) if isinstance(value, Bounds) else dict.fromkeys(("decimal", "low", "high"), value)
            wider |= {name: ends["decimal"], f"{name}_low": ends["low"], f"{name}_high": ends["high"]}
        else:
            wider[name] = value
    return wider


def _quoted(text: str) -> str:
    """One cell of CSV. Quoting each distinct cell once takes far less time than passing every row to the writer."""
    csv.writer(line := io.StringIO(), lineterminator="\n").writerow([text, ""])
    return line.getvalue().removesuffix(",\n")


def write_csv(
    page: Page,
    rows: Iterable[dict[str, Any]],
    header: Iterable[str] = (),
    is_bounded: Callable[[str], bool] | None = None,
) -> None:
    """Writes the rows as they come, a batch at a time. The header is for when there are no rows."""
    texts: dict[int, str] = {}  # many cells of a large table are one object
    kept = []  # so that no other object takes its id

    def shown(value: Any) -> str:
        if isinstance(value, Fraction):
            text = written(value) if page.exact else str(_decimal(value))
        elif isinstance(value, str) and not _SIGNED_NUMBER.fullmatch(value):
            text = _quoted(csv_text(one_line(value) if page.is_terminal else value))
        else:
            return "" if value is None else str(value)
        kept.append(value)
        texts[id(value)] = text
        return text

    def column_shown(values: Sequence[Any]) -> list[Any]:
        known = list(map(texts.get, map(id, values)))
        return known if all(known) else [texts.get(id(value)) or shown(value) for value in values]

    rows, at_once = iter(rows), _FIRST_AT_ONCE
    some_rows = list(islice(rows, 1))
    first = some_rows[0] if some_rows else dict.fromkeys(header)
    rows = chain(some_rows, rows)
    if is_bounded:
        first, rows = _with_ends(first, is_bounded), (_with_ends(row, is_bounded) for row in rows)
    page.write(",".join(map(shown, first)) + "\n")
    while not page.is_closed and (some := list(islice(rows, at_once))):
        columns = zip(*map(dict.values, some), strict=True)
        page.write("\n".join(map(",".join, zip(*map(column_shown, columns), strict=True))) + "\n")
        at_once = min(at_once + 1, _MOST_AT_ONCE)
    if page.exact:
        note(_DATES)


def write_markdown(
    page: Page, tables: Iterable[tuple[str, Sequence[Sequence[str]], int]], remarks: Iterable[str]
) -> None:
    """Each table is a heading, rows of which the first is the header, and the number of columns that name a row."""
    for heading, rows, labels in tables:
        if heading.strip():
            page.lines([f"**{_escaped(heading.strip())}**", ""])
        page.lines([*_table_lines(rows, labels), ""])
    # More marks have a meaning at the start of a line.
    paragraphs = (re.sub(r"^([0-9]+(?=[.)] )|(?=[-+#>]))", r"\1\\", _escaped(text)) for text in remarks if text)
    page.lines(["\n\n".join(paragraphs)])


def _escaped(text: str) -> str:
    """Text that Markdown shows as it is. A < before a number, as in <0.1%, starts no tag."""
    return re.sub(r"[\\|*_\[`~$]|<(?![0-9.]+%?$|=? )|&(?=#?\w+;)", r"\\\g<0>", one_line(text))


def _table_lines(rows: Sequence[Sequence[str]], labels: int) -> list[str]:
    columns = []
    for i, column in enumerate(zip(*rows, strict=True)):
        header, *cells = map(_escaped, column)
        width = max(3, len(header), *map(len, cells))
        pad = str.ljust if i < labels else str.rjust
        columns.append([pad(header, width), pad(":", width, "-"), *(pad(cell, width) for cell in cells)])
    return [f"| {' | '.join(row)} |" for row in zip(*columns, strict=True)]
