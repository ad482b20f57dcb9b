"""Lines that are not records. Each is shown to be neither a game nor a total, or is kept as one, or is refused."""

import re

from ...errors import InputError, quoted
from ..cells import cleaned, names_no_side
from ..fields import FIGURES, field_of
from ..lines import is_comment, is_decoration
from ..options import Options
from ..table import Asides, Named
from .phrases import WINNER, said
from .wrappers import is_progress

_OF_GAMES = ("wins", "rate", "mean", "total", "median", "shortest", "longest")
_LEFT_OUT = re.compile(r"\.\.\. [0-9]+ more items?|\[[0-9]+ rows x |Length: [0-9]+, dtype")


def set_aside(asides: Asides, place: int, line: str, options: Options, is_title: bool = False) -> None:
    """A title may have any numbers in it, but among the games a number that has no known name may be one of them."""
    if is_decoration(line) or is_progress(line):
        return
    if _LEFT_OUT.search(line) or _has_only_values(line, options):
        raise unreadable(place, line)
    if is_comment(line):  # it is not read, so what it says of the games is named as not tested
        pairs = said(line.lstrip('#/" \ufeff'), "", options).pairs if re.search("[0-9]", line) else ()
        said_of_games = [(name, value) for name, value in pairs if field_of(name, options).kind in _OF_GAMES]
        asides.remarks += [Named(place, name, value) for name, value in said_of_games if len(asides.remarks) < 100]
    else:
        pairs, _, is_doubtful = said(line, "", options)
        kinds = {field_of(name, options).kind for name, _ in pairs}
        has_totals = bool(kinds & {*FIGURES, "games"} - {"rounds"})
        may_be_game = is_doubtful or bool(kinds & {"rounds", "unknown"}) or any(not name for name, _ in pairs)
        may_be_game |= any(cleaned(name) in ("game", "trial", "match") for name, _ in pairs)
        if any(name == WINNER for name, _ in pairs) or (may_be_game and not has_totals and not is_title):
            raise unreadable(place, line)
        asides.figures += [Named(place, name, value) for name, value in pairs]
    if is_title:
        asides.titles.append(place)
    else:
        asides.skipped += 1


def _has_only_values(line: str, options: Options) -> bool:
    """Whether a line is results and numbers that nothing names, whatever marks stand among them."""
    values = re.findall(r"\w+", line[:1000])
    results = [value for value in values if not value.isdigit()]
    are_results = all(options.result(value) and not names_no_side(value) for value in results)
    return are_results and 0 < len(results) < len(values) and not re.search("[:=%]", line)


def unreadable(place: int, line: str) -> InputError:
    if _LEFT_OUT.search(line):
        return InputError(f"Line {place}: the games were cut short as they were printed. Write them as CSV or JSON.")
    return InputError(
        f"Line {place}: {quoted(cleaned(line))} could be a game, but is not written as the others are. "
        "Mend or remove it."
    )
