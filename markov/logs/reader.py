"""Reading a log from a file, stage by stage."""

import errno
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from ..errors import InputError, quoted
from ..limits import Progress, lifted, limited
from .log import Log, WholeGamesError
from .meaning import log_of
from .options import Options, vocabulary_of
from .printed.records import is_printed, lists_figures, printed_table
from .printed.wrappers import plain_lines
from .records.delimited import delimited_table
from .records.json_values import json_table, looks_like_json
from .records.layout import by_header, by_rows
from .records.ours import our_layout, our_lines
from .table import RecordTable
from .text import Text, text_of

_ALWAYS_WORKS = 'This line for each game always works, with a, b or draw: print(f"winner={winner} rounds={rounds}")'


def read_log(
    file: str | os.PathLike[str] | BinaryIO,
    *,
    winner_column: str | int | None = None,
    rounds_column: str | int | None = None,
    count_column: str | int | None = None,
    a_column: str | int | None = None,
    b_column: str | int | None = None,
    a_label: str | None = None,
    b_label: str | None = None,
    draw_label: str | None = None,
    unfinished_label: str | None = None,
    ignore_rounds: bool = False,
    games: int | None = None,
    game: Any = None,
    progress: Progress | None = None,
) -> Log:
    """Read a log from a path or an open binary file. A column is given by name, by number from 1, or as `none`.

    `games` is the number of games behind each row of rates. `game` lets the log use that game's outcomes and settings.
    """
    columns = {"winner": winner_column, "rounds": rounds_column, "count": count_column, "a": a_column, "b": b_column}
    labels = {"a": a_label, "b": b_label, "draw": draw_label, "unfinished": unfinished_label}
    with limited(progress):
        options = Options(vocabulary_of(game), columns, labels, ignore_rounds, games)
        with lifted():
            return read_file(file, options)


def read_file(file: str | os.PathLike[str] | BinaryIO, options: Options) -> Log:
    with _opened(file) as stream:
        text = text_of(stream)
        try:
            log = log_of(_table_of(text, options))
        except InputError as error:
            raise error if isinstance(error, WholeGamesError) else InputError(f"{error} {_ALWAYS_WORKS}") from None
        except RecursionError:  # what the parser just manages may be too deep for any later stage
            raise InputError("The log's values are nested too deep. Write each game as one flat record.") from None
    if not log.games:
        raise InputError("The log holds no games. Run the simulator again, and see that it writes its results.")
    return log


@contextmanager
def _opened(file: str | os.PathLike[str] | BinaryIO) -> Iterator[BinaryIO]:
    name = quoted(os.fspath(file), 200) if isinstance(file, str | os.PathLike) else "the log"
    try:
        if not isinstance(file, str | os.PathLike):
            yield file
        elif "\0" in os.fspath(file):
            raise OSError(0, "It is not a path")
        else:
            with open(file, "rb") as stream:
                yield stream
    except OSError as error:
        reason = "It is not open for reading" if error.errno == errno.EBADF else error.strerror or error
        raise InputError(f"Cannot read {name}: {reason}. Give the path of a log file.") from None


def _table_of(text: Text, options: Options) -> RecordTable:
    """The log's records, in whichever form its first lines show it to have."""
    if looks_like_json(re.split(r"[\r\n]+", text.opening)):
        return json_table(text, options)
    if layout := our_layout(text.opening):
        return delimited_table(layout, our_lines(text.stream, options), options)
    head, lines = plain_lines(text.stream, options)
    if lists_figures(head, options):
        return printed_table(head, lines, options)
    layout = by_header(head, options)
    if layout is None and is_printed(head, options):
        return printed_table(head, lines, options)
    return delimited_table(layout or by_rows(head, options), lines, options)
