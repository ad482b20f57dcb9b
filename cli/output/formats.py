"""JSON, CSV and Markdown. In the first two, a table's rows are written as they come."""

import io
import json
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any

from markov.bounds import Bounds
from markov.display import csv_text, csv_writer, number, one_line
from markov.errors import InputError, quoted
from markov.model.settings import SIDES
from markov.ratios import Exact, written

from .printer import Printer
from .screen import note

_AT_ONCE = 100  # rows
_SIGNED_NUMBER = re.compile(r"[-+][0-9]+(\.[0-9]+)?")  # such as a bonus of +2, which is no formula
_DATES = "A spreadsheet reads a fraction such as 1/2 as a date. Import those columns as text, or leave out --exact."


def nearest_double(value: Exact) -> float | None:
    try:
        return None if isinstance(value, float) else value.numerator / value.denominator
    except OverflowError:
        return None


def _end(bound: float, outwards: int) -> float:
    """One end of bounds, moved outwards if the short decimal that JSON writes for it would lie inside them."""
    is_inside = outwards * (Fraction(repr(bound)) - Fraction(bound)) < 0
    return math.nextafter(bound, outwards * math.inf) if is_inside else bound


def plain(value: Any) -> Any:
    """The value in JSON's own types. Exact numbers and named tuples become objects, and what JSON lacks is text."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, Fraction) or (isinstance(value, float) and value == math.inf):
        return {"exact": written(value), "decimal": nearest_double(value)}
    if isinstance(value, Bounds):
        return {"exact": None, "decimal": float(value), "low": _end(value.low, -1), "high": _end(value.high, 1)}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        written_as = {str(key): key for key in value}
        for key in value:
            if (other := written_as[str(key)]) is not key:
                raise InputError(f"JSON would write {quoted([key, other])} alike. Give them different names.")
        return {name: plain(value[key]) for name, key in written_as.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value if isinstance(value, float) else str(value)


def to_json(value: Any, indent: int | None = 2) -> str:
    return json.dumps(plain(value), indent=indent, allow_nan=False)


def write_json(
    out: Printer,
    head: Mapping[str, Any],
    rows: Iterable[Mapping[str, Any]] | None,
    tail: Callable[[], Mapping[str, Any]] = dict,
) -> None:
    """The tail has the keys that are known only once the rows are."""
    if rows is None:
        return out.lines([to_json({**head, **tail()})])
    opening, joint = to_json(head, None).removesuffix("}") + ', "rows": [', "\n"
    for row in rows:
        out.write(f"{opening}{joint}  {to_json(row, None)}")
        if out.is_closed:
            return
        opening, joint = "", ",\n"
    closing = "".join(f", {to_json(key)}: {to_json(value, None)}" for key, value in tail().items())
    out.write(f"{opening}\n]{closing}}}\n")


def _decimal(value: Fraction) -> float | str:
    """A fraction as a decimal. What a double cannot hold is written out by its size, not as 0 or infinity."""
    return nearest_double(value) or (number(value, 16) if value else 0.0)


def with_ends(row: Mapping[str, Any]) -> dict[str, Any]:
    """A table's row with each number that may be bounds followed by their two ends."""
    from markov.analysis.columns import PERCENTILES

    wider: dict[str, Any] = {}
    for name, value in row.items():
        if name in (*SIDES, *PERCENTILES) or isinstance(value, str):
            wider[name] = value
        else:
            ends = plain(value) if isinstance(value, Bounds) else dict.fromkeys(("decimal", "low", "high"), value)
            wider |= {name: ends["decimal"], f"{name}_low": ends["low"], f"{name}_high": ends["high"]}
    return wider


def write_csv(out: Printer, rows: Iterable[dict[str, Any]], header: Iterable[str] = ()) -> None:
    """Writes the rows as they come, a batch at a time. The header is for when there are no rows."""
    texts: dict[int, str] = {}  # many cells of a large table are one object
    kept = []  # so that no other object takes its id

    def shown(value: Any) -> Any:
        if isinstance(value, Fraction):
            text = written(value) if out.exact else str(_decimal(value))
        elif isinstance(value, str) and not _SIGNED_NUMBER.fullmatch(value):
            text = csv_text(one_line(value) if out.is_terminal else value)
        else:
            return value
        kept.append(value)
        texts[id(value)] = text
        return text

    def write(lines: Iterable[Iterable[Any]]) -> None:
        cells = ([texts.get(id(value)) or shown(value) for value in line] for line in lines)
        csv_writer(batch := io.StringIO()).writerows(cells)
        out.write(batch.getvalue())

    rows = iter(rows)
    first = list(islice(rows, 1))
    write([first[0], first[0].values()] if first else [header])
    while not out.is_closed and (some := list(islice(rows, _AT_ONCE))):
        write(map(dict.values, some))
    if out.exact:
        note(_DATES)


def write_markdown(
    out: Printer, tables: Iterable[tuple[str, Sequence[Sequence[str]], int]], remarks: Iterable[str]
) -> None:
    """Each table is a heading, rows of which the first is the header, and the number of columns that name a row."""
    for heading, rows, labels in tables:
        if heading.strip():
            out.lines([f"**{_escaped(heading.strip())}**", ""])
        out.lines([*_table_lines(rows, labels), ""])
    # More marks have a meaning at the start of a line.
    paragraphs = (re.sub(r"^([0-9]+(?=[.)] )|(?=[-+#>]))", r"\1\\", _escaped(text)) for text in remarks if text)
    out.lines(["\n\n".join(paragraphs)])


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
