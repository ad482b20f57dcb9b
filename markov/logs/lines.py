"""Lines of text, and how the lines of a table are split into cells."""

import csv
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from .cells import cleaned

Line: TypeAlias = tuple[int, str]  # with its number

_DECORATION = re.compile(r"\s*+(?:```|~~~|[|\s]*+$|(?=.*[-=_*─━]{3})[-=_*+|:\s\u2500-\u257f]*+$)")
_COMMENT = re.compile(r"[\s\ufeff\"]*+(?:#(?![0-9]|n/a|[a-z/0]+[!?])|//)", re.IGNORECASE)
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
LONGEST_SENTENCE = 10_000  # characters in a line that is no row of a table
MOST_TITLES = 60  # lines above a header
_LONGEST_LINE = 100_000  # that may have a quoted cell


class Layout(NamedTuple):
    """How a table's lines are to be split, and where its rows begin."""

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


def is_decoration(line: str) -> bool:
    """Whether a line is empty, a ruled line or a code fence."""
    return bool(_DECORATION.match(line))


def is_comment(line: str) -> bool:
    """`#1` and `#N/A` are cells."""
    return bool(_COMMENT.match(line))


def filled(cells: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, map(cleaned, cells)))
