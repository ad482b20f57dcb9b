"""Lines that are not records: titles, comments, progress and totals.

Here alone it is asked whether such a line could be a game after all. If it could, the log is refused.
"""

import re
from collections.abc import Sequence

from ...errors import InputError, quoted
from ..cells import cleaned, is_number, names_no_side
from ..fields import FIGURES, field_of, names_winner
from ..lines import LONGEST_SENTENCE, MOST_TITLES, Layout, filled, is_comment, is_decoration, split
from ..options import Options
from ..table import RecordTable
from .phrases import WINNER, parse
from .wrappers import is_progress

_OF_GAMES = ("wins", "rate", "mean", "total", "median", "shortest", "longest")
_COMMENT_MARKS = '#/" \ufeff'
_NAMED_NUMBER = re.compile(r"[^\W\d][\"')]? ?[:=] ?[0-9]")
_LEFT_OUT = re.compile(r"\.\.\. [0-9]+ more items?|\[[0-9]+ rows x |Length: [0-9]+, dtype")


def set_aside(table: RecordTable, place: int, line: str, is_title: bool = False, layout: Layout | None = None) -> None:
    """Pass over a line, but keep its figures. `layout` is that of the table, if the line is in one or above it."""
    options, text = table.options, line.rstrip(f"{layout.separator}\n") if layout and is_title else line
    if is_decoration(text) or is_progress(text):
        return
    if (
        len(line) > LONGEST_SENTENCE
        or (layout and _is_like_a_row(line, layout, options))
        or _tells_of_game(text, options, is_title)
    ):
        raise unreadable(place, line)
    if not is_comment(text):
        table.figures += table.stated(place, parse(text, "", options).pairs)
    elif re.search("[0-9]", text) and len(table.remarks) < 100:  # what it says of the games is named as not tested
        remarks = table.stated(place, parse(text.lstrip(_COMMENT_MARKS), "", options).pairs)
        table.remarks += [each for each in remarks if each.kind in _OF_GAMES]
    if is_title and len(table.titles) >= MOST_TITLES:
        raise InputError(f"The log has over {MOST_TITLES} lines above its games, the limit. Remove them.")
    if is_title:
        table.titles.append(place)
    else:
        table.skipped += 1


def is_aside(line: str, cells: list[str], layout: Layout, options: Options) -> bool:
    """Whether a line among a table's rows is a comment, prose or named figures, and not a row."""
    if is_comment(line):  # `#3f,a,12` is a game with a name
        is_named = re.fullmatch(r"#\w[\w.-]*", cells[0].strip()) and not options.looks_like_result(cells[0][1:])
        return not (is_named and len(cells) == layout.width and _has_value(cells[1:], layout, options))
    if len(cells) != layout.width:
        return not (_has_value(cells, layout, options) and could_be_game(cells, options))
    is_like_prose = len(filled(cells)) < layout.width or ":" in line or "=" in line
    return is_like_prose and not _has_value(cells, layout, options)


def _has_value(cells: list[str], layout: Layout, options: Options) -> bool:
    """Whether any cell is a result or a number by itself, and the line is no list of named figures."""
    if not cells or (layout.separator.isspace() and any(re.search(r"[^\W\d][:=]$", cell) for cell in cells)):
        return False
    if _NAMED_NUMBER.search(cells[0][:200]) and not could_be_game(cells, options):
        return False
    return any(map(options.looks_like_value, cells))


def could_be_game(cells: Sequence[str], options: Options) -> bool:
    """Whether cells have a result among them, or are all numbers."""
    return options.has_result(cells) or all(map(is_number, filled(cells)))


def _is_like_a_row(line: str, layout: Layout, options: Options) -> bool:
    """Whether a line ends in the cells of a game. `# a,12` may have been struck out, or not."""
    cells = split(line.replace('"', "").lstrip(_COMMENT_MARKS), layout.separator)
    tail = cells[-layout.width :]
    if not layout.names and len(cells) > layout.width and any(names_winner(cell, options) for cell in cells):
        return any(map(is_number, cells))  # the header has run into the first game
    is_total = len(cells) > layout.width and any(map(names_no_side, tail))  # as in `A wins 4060`
    has_values = any(map(is_number, tail)) or all(map(options.looks_like_value, tail))
    return len(tail) == layout.width and has_values and could_be_game(tail, options) and not is_total


def _tells_of_game(line: str, options: Options, is_title: bool) -> bool:
    """Whether a line's words could be a game's. A title may have any numbers, but below it they need known names."""
    if _LEFT_OUT.search(line) or _has_only_values(line, options):
        return True
    if is_comment(line):
        return False
    sentence = parse(line, "", options)
    names = [name for name, _ in sentence.pairs]
    kinds = {field_of(name, options).kind for name in names}
    has_totals = bool(kinds & {*FIGURES, "games"} - {"rounds"})
    has_loose_number = bool(kinds & {"rounds", "unknown"} or {"", "game", "trial", "match"} & set(map(cleaned, names)))
    return WINNER in names or ((sentence.is_doubtful or has_loose_number) and not has_totals and not is_title)


def _has_only_values(line: str, options: Options) -> bool:
    """Whether a line is results and numbers that nothing names, whatever marks stand among them."""
    values = re.findall(r"\w+", line[:1000])
    results = [value for value in values if not value.isdigit()]
    are_results = all(options.result(value) and not names_no_side(value) for value in results)
    return are_results and 0 < len(results) < len(values) and not re.search("[:=%]", line)


def unreadable(place: int, line: str) -> InputError:
    """The refusal of a line that could be a game."""
    if len(line) > LONGEST_SENTENCE:
        return InputError(f"Line {place} is text of over {LONGEST_SENTENCE:,} characters, the limit. Break it up.")
    if _LEFT_OUT.search(line):
        return InputError(f"Line {place}: the games were cut short as they were printed. Write them as CSV or JSON.")
    return InputError(f"Line {place}: {quoted(cleaned(line))} could be a game, but is unlike the others. Mend it.")
