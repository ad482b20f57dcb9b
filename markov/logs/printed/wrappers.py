"""What programs put around their output, which says nothing of the games."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from ...errors import InputError
from ..lines import LONGEST_SENTENCE, Line
from ..options import Options
from .frames import plain_frames

_HEAD_LINES, _MANY = 400, 5
_PROGRESS = re.compile(
    r"\s*+(?:\.{3,}+\s*+(?:done\W*+)?$|(?:[\w ]{1,30}: *+)?[0-9]{1,3}%\||[0-9]++/[0-9]++\s*+$"
    r"|(?:done|finished|completed|took|elapsed|time)(?: in)?:? [0-9.]++ ?(?:m?s|secs?|seconds)\W*+$"
    r"|(?:progress\b[\W0-9]*+|[0-9][0-9.,/% ]*+(?:games )?(?:done|completed?)\W*+)$)",
    re.IGNORECASE,
)
# A logger's time and level, and its name where that says nothing of a game; and R's `[1]`.
_TIME = r"(?:[0-9./-]{8,10}[T ,]{1,2})?[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]{1,9})?(?:Z| ?[-+][0-9:]{4,5}| [AP]M)?"
_LEVEL = r"(?:INFO|DEBUG|TRACE|NOTICE|WARN(?:ING)?)\b"
_NAME = r"(?!(?i:\w*(?:win|result|outcome|round|turn|game|lose)|[abp]\d?\b|player|draw|tie))[A-Za-z_][\w.]{0,60}"
_GAP = r"[][|: -]{1,12}"
_PREFIX = re.compile(
    rf"\[?(?:{_TIME}{_GAP})?(?:{_NAME}{_GAP})?{_LEVEL}[][|: -]{{0,12}}(?:{_NAME}(?::(?! ?[0-9])| -|\]) *)?"
    rf"|\[1\] |\[?{_TIME}(?:\]| -| \||:)? +"
)
_BRACKETED = re.compile(r"\s*+(?:\[(?=[(\[]))?[(\[]([^:=()\[\]{}]*+)[)\]][,\]]?\s*+")
_TUPLE = re.compile(r"[(\[]([^:=()\[\]{}]*+)[)\]]")


def is_progress(line: str) -> bool:
    return bool(_PROGRESS.match(line))


def plain_lines(text: Iterable[str], options: Options) -> tuple[list[Line], Iterator[Line]]:
    """The first lines that say anything, and then all of them from the top, without what was put around them."""
    rest = enumerate(text, start=1)
    head = list(islice((each for each in rest if each[1].strip() and not is_progress(each[1])), _HEAD_LINES))
    if len(head) == 1 and (items := _listed(head[0][1].strip(), options)):
        return items[:_HEAD_LINES], iter(items)
    for place in (place for place, line in head if len(line) > LONGEST_SENTENCE):
        raise InputError(f"Line {place} is over {LONGEST_SENTENCE:,} characters, the limit. Write one game to a line.")
    # Times alone, under a line without one, are a column of a table.
    has_prefix = any(_PREFIX.match(line) and (re.search(_LEVEL, line) or line is head[0][1]) for _, line in head)
    has_brackets = 2 * sum(bool(_BRACKETED.fullmatch(line)) for _, line in head) > len(head)

    def unwrapped(each: Line) -> Line:
        if has_prefix and (prefix := _PREFIX.match(each[1])):
            return each[0], each[1][prefix.end() :]
        return (each[0], match[1]) if has_brackets and (match := _BRACKETED.fullmatch(each[1])) else each

    head = plain_frames(list(map(unwrapped, head)))
    return head, chain(head, map(unwrapped, rest) if has_prefix or has_brackets else rest)


def _listed(line: str, options: Options) -> list[Line]:
    """If the line is a list of results, or of tuples as Python prints them, each item as a line."""
    is_bracketed = line.startswith("[") and line.endswith("]")
    text = line[1:-1] if is_bracketed else line
    if is_bracketed and not _TUPLE.sub("", text).strip(", "):
        return list(enumerate(_TUPLE.findall(text), start=1))
    items = list(filter(None, re.split(r"\s*+[,;\t]\s*+" if re.search(r"[,;\t]", text) else " ", text)))
    are_results = all(options.looks_like_result(each) or (is_bracketed and each[0] == "'") for each in set(items))
    return list(enumerate(items, start=1)) if are_results and (is_bracketed or len(items) >= _MANY) else []
