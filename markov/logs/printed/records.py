"""Text that was printed for people. A record is as many lines as say something new, until a name comes again."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ..cells import cleaned, is_number
from ..fields import FIGURES, LENGTH_FIGURES, RESULT_FIGURES, field_of
from ..lexicon import ALL_GAMES, UNITS
from ..lines import LONGEST_SENTENCE, Line, is_comment, is_decoration
from ..options import Options
from ..table import RecordTable
from .asides import set_aside, unreadable
from .phrases import WINNER, parse
from .wrappers import is_progress

_ENOUGH_TO_TELL = 60  # lines, which show the form of a log
_NUMBERED = re.compile(
    r"""[\s{"']*+(game|trial|match)["']?[ :=#]{1,4}([0-9]++)(?![.,][0-9]|%| ?/| of| round[s ,])""", re.I
)
_NAMES_A_NUMBER = re.compile(
    rf"[^\W\d]['\")]? ?[:=]|\{{[12]: |\b(?:after|in|won) [0-9]|[0-9] (?:{UNITS}|games)\b|^\W*game ", re.IGNORECASE
)
_SPACED_FIGURE = re.compile(r" *+([^\W\d][\w ]{0,40}?) ++[0-9][0-9.,]*+%?(?: ++[0-9.]++%)?\s*+")
_PARTS_OF_GAME = {"run", "side", "setting", "rounds", "total"}  # what a game's other lines may say
_NEWS = {WINNER, *FIGURES}  # what a record says only once
_LASTING = ("side", "setting", "games", "run")  # what a heading says of all the records under it


class _Pair(NamedTuple):
    """A name and its value. `key` is what the name has in common with any other that says the same."""

    place: int
    name: str
    value: str
    kind: str
    key: Hashable


def _read(place: int, line: str, heading: str, options: Options) -> tuple[list[_Pair], str, bool]:
    """A line's pairs, heading and doubt. A game's number is taken off first, so that the rest is found in the cache."""
    match = _NUMBERED.match(line)
    said = parse(line[match.end() :], "", options) if match else parse(line, heading, options)
    pairs = [(match[1], match[2]), *said.pairs] if match else said.pairs
    return [_Pair(place, *pair, *_meaning(pair[0], options)) for pair in pairs], said.heading, said.is_doubtful


@lru_cache(4096)
def _meaning(name: str, options: Options) -> tuple[str, Hashable]:
    field = field_of(name, options)
    if name == WINNER:
        return WINNER, WINNER
    is_one = field.outcome or field.kind in ("games", "rounds")
    return field.kind, field if is_one else name.lower()


def _kinds(line: str, options: Options) -> set[str]:
    return {each.kind for each in _read(0, line, "", options)[0]}


def lists_figures(head: list[Line], options: Options) -> bool:
    """Whether a table has a figure to a row, its name beside its value, as in `mean_rounds,28.8`."""
    rows = [[cell for cell in re.split(r"[,;|\t]", line.strip()) if cell.strip()] for _, line in head[:_ENOUGH_TO_TELL]]
    names = [row[0] for row in rows if len(row) == 2 and is_number(row[1]) and not re.search("[:=]", row[0])]
    names += [match[1] for _, line in head[:_ENOUGH_TO_TELL] if (match := _SPACED_FIGURE.fullmatch(line))]
    kinds = {field_of(name, options).kind for name in names if not ALL_GAMES.fullmatch(cleaned(name))}
    has_games = any(cleaned(name) in ("games", "n_games", "games played") for name in names)
    is_figures = (has_games or bool(kinds & {"rate", *LENGTH_FIGURES})) and bool(kinds & {*RESULT_FIGURES})
    return is_figures and len(set(names)) == len(names)


def is_printed(head: list[Line], options: Options) -> bool:
    """Whether the lines name what they say, where a table without a header would leave it to their order."""
    lines = [line for _, line in head if not is_decoration(line) and not is_comment(line)][-_ENOUGH_TO_TELL:]
    are_bare = 2 * sum(_is_bare(line, options) for line in lines) >= len(lines)
    return not are_bare and any(_kinds(line, options) & {*_NEWS, "games", "run"} for line in lines)


def _is_bare(line: str, options: Options) -> bool:
    """Whether a line is cells, of which one is a result or all are numbers."""
    if _NAMES_A_NUMBER.search(line) or line.rstrip().endswith(":"):
        return False
    cells = [cell for cell in re.split(r"[,;|\t]|  +", line.strip()) if cell]
    if len(cells) == 1 and not options.looks_like_result(line):
        cells = line.split()
        if re.search(r"\b(?:wins|draws|ties) [0-9]", line, re.I):
            return False
    named = [cell for cell in cells if re.search(r"[^\W\d]", cell)]
    return options.has_result(cells) or len(named) <= 1


def printed_table(head: list[Line], lines: Iterable[Line], options: Options) -> RecordTable:
    table = RecordTable(options, "printed text")
    kinds = [_kinds(line, options) for _, line in head if not is_comment(line)]
    rounds = sum("rounds" in each and bool(each & {"bare", "side"}) and WINNER not in each for each in kinds)
    has_games = sum(WINNER in each for each in kinds) > rounds  # in a trace, a winner only closes the last round

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for record in _assembled(_lines(lines, has_games, table)):
            place = next(each.place for each in record if each.kind in _NEWS)
            if not has_games:
                table.places |= {(place, each.name): each.place for each in record if each.place != place}
            yield place, {each.name: each.value for each in record}

    table.fill(records())
    return table


def _lines(lines: Iterable[Line], has_games: bool, table: RecordTable) -> Iterator[list[_Pair]]:
    """The pairs of each line that belongs to a record. The other lines are set aside."""
    heading, begun, announced = "", False, (0, "")
    for place, line in lines:
        if len(line) > LONGEST_SENTENCE and not is_progress(line):
            raise unreadable(place, line)
        pairs, heading, is_doubtful = _read(place, line.lstrip("/ "), heading, table.options)
        kinds = {each.kind for each in pairs}
        if WINNER in kinds and not is_doubtful and not is_comment(line):
            heading, begun, announced = "", True, (0, "")
        elif is_comment(line) or is_progress(line) or is_decoration(line):
            if WINNER in kinds and has_games:
                raise unreadable(place, line)
            set_aside(table, place, line)
            continue
        elif has_games and (is_doubtful or not kinds or not kinds <= _PARTS_OF_GAME):
            set_aside(table, place, line, is_title=not begun)
            continue
        elif has_games and _NUMBERED.match(line):  # a game is announced, so its result must follow
            if announced[0] and pairs[0] != _read(place, announced[1], "", table.options)[0][0]:
                raise unreadable(*announced)
            announced = place, line
        yield pairs
    if announced[0]:
        raise unreadable(*announced)


def _assembled(lines: Iterable[list[_Pair]]) -> Iterator[list[_Pair]]:
    """The records that the lines make. A line with no figure waits to see whether it ends one or heads the next."""
    lasting, waiting, record = (dict[Hashable, _Pair]() for _ in range(3))
    for line in lines:
        news = [each.key for each in line if each.kind in _NEWS]
        if not news:
            for each in line:
                is_new = each.key not in record and each.key not in lasting
                closes = record and each.kind == "games" and is_new and not waiting
                (record if closes else waiting)[each.key] = each
            continue
        moved_on = any(key in lasting and lasting[key].value != each.value for key, each in waiting.items())
        if record and (moved_on or any(key in record for key in news)):
            yield list((lasting | record).values())
            record = {}
        for key, each in waiting.items():
            (lasting if each.kind in _LASTING else record)[key] = each
        waiting = {}
        for each in line:
            if each.key in record and each.kind in _NEWS:  # several records on one line
                yield list((lasting | record).values())
                record = {}
            record[each.key] = each
    if record:
        record = lasting | record
        yield [*record.values(), *(each for key, each in waiting.items() if key not in record and each.kind != "side")]
