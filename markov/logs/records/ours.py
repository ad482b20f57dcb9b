"""The logs that `simulate` writes. A game's own outcome may be any text, so it is known before all else is read."""

from collections.abc import Iterator
from typing import TextIO

from ..lines import Layout, Line
from ..options import Options
from ..text import OUR_HEADER


def our_layout(opening: str) -> Layout | None:
    return (
        Layout(",", OUR_HEADER.split(","), 1, 2) if opening.startswith((f"{OUR_HEADER}\n", f"{OUR_HEADER}\r")) else None
    )


def our_lines(text: TextIO, options: Options) -> Iterator[Line]:
    """The lines, with a plain label in place of each outcome that is written exactly as we write it."""
    lines = enumerate(text, start=1)
    if not options.written:
        yield from lines
    for place, line in lines:
        while line.count('"') % 2 and _may_go_on(line, options) and (more := next(lines, None)):
            line += more[1]
        cell, _, rounds = line.rpartition(",")
        label = options.written.get(cell[1:-1].replace('""', '"') if cell.startswith('"') else cell)
        yield place, f"{label},{rounds}" if label and rounds.strip().isdigit() else line


def _may_go_on(line: str, options: Options) -> bool:
    return any(text.replace('"', '""').startswith(line[1:]) for text in options.written)
