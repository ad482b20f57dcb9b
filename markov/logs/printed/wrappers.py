"""What programs put around their output, which says nothing of the games."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice

from ..lines import Line
from .frames import plain_frames

_HEAD_LINES = 400
_PROGRESS = re.compile(
    r"\s*+(?:\.{3,}+\s*+(?:done\W*+)?$|(?:[\w ]{1,30}: *+)?[0-9]{1,3}%\|"
    r"|[0-9]++/[0-9]++\s*+$"
    r"|(?:done|finished|completed|took|elapsed|time)(?: in)?:? [0-9.]++ ?(?:m?s|secs?|seconds)\W*+$"
    r"|(?:progress\b[\W0-9]*+|[0-9][0-9.,/% ]*+(?:games )?(?:done|completed?)\W*+)$)",
    re.IGNORECASE,
)
_DATE = r"[0-9]{2,4}[-/.][0-9]{2}[-/.][0-9]{2,4}"
_TIME = (
    rf"(?:{_DATE}[T ,]{{1,2}})?[0-9]{{1,2}}:[0-9]{{2}}:[0-9]{{2}}(?:[.,][0-9]{{1,9}})?(?:Z| ?[-+][0-9:]{{4,5}}| [AP]M)?"
)
_LEVEL = r"(?:INFO|DEBUG|TRACE|NOTICE|WARN(?:ING)?)"
_GAP = r"(?: {0,9}[-|:])? {1,9}"
_SOURCE = r"(?:\[[\w.:/ -]{1,60}\]|[A-Za-z_][\w.:<>]{0,60})"
_PREFIX = re.compile(
    rf"{_LEVEL}:[\w.]{{1,60}}:|\[1\] "  # Python's logger as it comes, and R's print
    rf"|(?:(?:\[{_TIME}(?: {_LEVEL})?\]|{_TIME}){_GAP})?(?:{_SOURCE}{_GAP})??(?:\[{_LEVEL} *\]|{_LEVEL})(?:{_GAP}|:)"
    rf"|(?:\[{_TIME}(?: {_LEVEL})?\]|(?P<bare>{_TIME})){_GAP}"
)
_NAMED_SOURCE = re.compile(rf"\[[\w.:/ -]{{1,60}}\]:? +|{_SOURCE}(?::| -) +")
_SAYS_SOMETHING = re.compile(r"win|result|outcome|round|turn|game|^[ab]\b", re.IGNORECASE)
_BRACKETED = re.compile(r"\s*+(?:\[(?=[(\[]))?[(\[]([^:=()\[\]{}]*+)[)\]][,\]]?\s*+")
_ITEM = re.compile(r"[(\[]([^:=()\[\]{}]*+)[)\]]|'([^']*+)'|(True|False)")


def is_progress(line: str) -> bool:
    return bool(_PROGRESS.match(line))


def plain_lines(text: Iterable[str]) -> tuple[list[Line], Iterator[Line]]:
    """The first lines that say anything, and then all of them from the top, without what was put around them."""
    rest = enumerate(text, start=1)
    head = list(islice((each for each in rest if each[1].strip() and not is_progress(each[1])), _HEAD_LINES))
    if len(head) == 1 and (items := _listed_items(head[0][1])):
        return items[:_HEAD_LINES], iter(items)
    unwrap = _unwrapper([line for _, line in head])
    head = plain_frames([(place, unwrap(line)) for place, line in head] if unwrap else head)
    return head, chain(head, ((place, unwrap(line)) for place, line in rest) if unwrap else rest)


def _unwrapper(head: list[str]) -> Callable[[str], str] | None:
    """What takes a logger's prefix, or the brackets of a printed tuple, off lines like these."""
    prefixes = [match for line in head if (match := _PREFIX.match(line))]
    # Times alone, under a line without one, are a column of a table.
    is_column = all(match["bare"] for match in prefixes) and not any(match.string is head[0] for match in prefixes)
    if prefixes and not is_column:
        return partial(_without_prefix, _source([match.string[match.end() :] for match in prefixes]))
    if 2 * sum(bool(_BRACKETED.fullmatch(line)) for line in head) > len(head):
        return _without_brackets
    return None


def _listed_items(line: str) -> list[Line]:
    """If the line is a list as Python prints it, the cells of each item as a line."""
    text = line.strip()
    if not (text.startswith("[") and text.endswith("]")) or _ITEM.sub("", text[1:-1]).strip(", "):
        return []
    return list(enumerate(map("".join, _ITEM.findall(text[1:-1])), start=1))


def _source(messages: list[str]) -> str:
    """The logger's name, if every message begins with it."""
    match = _NAMED_SOURCE.match(messages[0])
    is_source = match and all(each.startswith(match[0]) for each in messages) and not _SAYS_SOMETHING.search(match[0])
    return match[0] if match and is_source else ""


def _without_prefix(source: str, line: str) -> str:
    match = _PREFIX.match(line)
    return line[match.end() :].removeprefix(source) if match else line


def _without_brackets(line: str) -> str:
    match = _BRACKETED.fullmatch(line)
    return match[1] if match else line
