"""Text that was printed for people. A record is as many lines as say something new, until a name comes again."""

import re
from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from typing import Any

from ..cells import cleaned, is_number
from ..fields import FIGURES, LENGTH_FIGURES, RESULT_FIGURES, field_of
from ..lexicon import ALL_GAMES, UNITS
from ..lines import Line, is_comment, is_decoration
from ..options import Options
from ..table import Asides, Named, RecordTable, mappings_table
from .asides import set_aside, unreadable
from .phrases import WINNER, Sentence, parse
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
_LASTING = ("side", "setting", "games", "run")  # what a heading says of all the records under it


def _parse(line: str, heading: str, options: Options) -> Sentence:
    """What a line says. A game's number is taken off first, so that the rest is found in the cache."""
    match = _NUMBERED.match(line)
    if not match:
        return parse(line, heading, options)
    pairs, heading, is_doubtful = parse(line[match.end() :], "", options)
    return Sentence(((match[1], match[2]), *pairs), heading, is_doubtful)


@lru_cache(4096)
def _meaning(name: str, options: Options) -> tuple[str, Hashable]:
    """The kind of a name, and what it has in common with any other that says the same."""
    field = field_of(name, options)
    if name == WINNER:
        return WINNER, WINNER
    is_one = field.outcome or field.kind in ("games", "rounds")
    return field.kind, field if is_one else name.lower()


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
    lines = [line for _, line in head if not is_decoration(line) and not is_comment(line)]
    bare = [line for line in lines[-_ENOUGH_TO_TELL:] if _is_bare(line, options)]
    kinds = {
        _meaning(name, options)[0] for line in lines[-_ENOUGH_TO_TELL:] for name, _ in _parse(line, "", options).pairs
    }
    return 2 * len(bare) < len(lines[-_ENOUGH_TO_TELL:]) and bool(kinds & {WINNER, *FIGURES, "games", "run"})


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
    asides, places = Asides(), dict[tuple[int, str], int]()
    in_head = [_parse(line, "", options).pairs for _, line in head if not is_comment(line)]
    kinds = [{_meaning(name, options)[0] for name, _ in pairs} for pairs in in_head]
    rounds = sum("rounds" in each and bool(each & {"bare", "side"}) and WINNER not in each for each in kinds)
    has_games = sum(WINNER in each for each in kinds) > rounds  # in a trace, a winner only closes the last round

    def records() -> Iterator[tuple[int, dict[str, Any]]]:
        for record in _assembled(_lines(lines, has_games, asides, options), options):
            place = next((each.place for each in record if _meaning(each.name, options)[0] in (WINNER, *FIGURES)), 0)
            if not has_games:
                places.update({(place, each.name): each.place for each in record if each.place != place})
            yield place, {each.name: each.value for each in record}

    table = mappings_table("printed text", records(), options, asides)
    table.places = places
    return table


def _lines(lines: Iterable[Line], has_games: bool, asides: Asides, options: Options) -> Iterator[list[Named]]:
    """The pairs of each line that belongs to a record. The other lines are set aside."""
    heading, begun, announced = "", False, (0, "")
    for place, line in lines:
        pairs, heading, is_doubtful = _parse(line.lstrip("/ "), heading, options)
        kinds = {_meaning(name, options)[0] for name, _ in pairs}
        if WINNER in kinds and not is_doubtful and not is_comment(line):
            heading, begun, announced = "", True, (0, "")
        elif is_comment(line) or is_progress(line) or is_decoration(line):
            if WINNER in kinds and has_games:
                raise unreadable(place, line)
            set_aside(asides, place, line, options)
            continue
        elif has_games and (is_doubtful or not kinds or not kinds <= _PARTS_OF_GAME):
            set_aside(asides, place, line, options, is_title=not begun)
            continue
        elif has_games and _NUMBERED.match(line):  # a game is announced, so its result must follow
            if announced[0] and pairs[0] != _parse(announced[1], "", options).pairs[0]:
                raise unreadable(*announced)
            announced = place, line
        yield [Named(place, name, value) for name, value in pairs]
    if announced[0]:
        raise unreadable(*announced)


def _assembled(lines: Iterable[list[Named]], options: Options) -> Iterator[list[Named]]:
    """The records that the lines make. A line with no figure waits to see whether it ends one or heads the next."""
    lasting: dict[Hashable, Named] = {}
    waiting: dict[Hashable, Named] = {}
    record: dict[Hashable, Named] = {}
    for line in lines:
        meanings = [_meaning(each.name, options) for each in line]
        news = [key for kind, key in meanings if kind == WINNER or kind in FIGURES]
        if not news:
            for each, (kind, key) in zip(line, meanings, strict=True):
                is_new = key not in record and key not in lasting
                closes = record and kind == "games" and is_new and not waiting
                (record if closes else waiting)[key] = each
            continue
        moved_on = any(key in lasting and lasting[key].value != each.value for key, each in waiting.items())
        if record and (moved_on or any(key in record for key in news)):
            yield list((lasting | record).values())
            record = {}
        for key, each in waiting.items():
            (lasting if _meaning(each.name, options)[0] in _LASTING else record)[key] = each
        waiting = {}
        for each, (kind, key) in zip(line, meanings, strict=True):
            if key in record and (kind == WINNER or kind in FIGURES):  # several records on one line
                yield list((lasting | record).values())
                record = {}
            record[key] = each
    if record:
        last = {key: each for key, each in waiting.items() if _meaning(each.name, options)[0] != "side"}
        closing = {key: each for key, each in last.items() if key not in lasting and key not in record}
        yield list((lasting | record | closing).values())
