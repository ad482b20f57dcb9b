"""What pandas prints, as plain tables and figures. It leaves out names and cells that a person would infer."""

import re
from collections.abc import Iterator

from ..cells import is_number
from ..fields import names_lengths, names_winner
from ..lines import ALIGNED, Layout, Line, split
from ..options import Options

SERIES_END = re.compile(r"(?:Name: (\w+), )?dtype: (\w+)\s*")

_CELL = re.compile(r"\S++(?: \S++)*+")
_DESCRIBED = {"count": "games", "mean": "mean", "std": "std", "min": "shortest", "25%": "quartile"}
_DESCRIBED |= {"50%": "median", "75%": "quartile", "max": "longest"}


def plain_frames(head: list[Line]) -> list[Line]:
    """The same lines, with every name and cell that pandas left out written in."""
    lines = [line.rstrip("\n") for _, line in head]
    plain: dict[int, str] = {}
    for i, line in enumerate(lines):
        if end := SERIES_END.fullmatch(line):
            plain |= _description(lines, i, end[1]) or _series(lines, i, end[1], end[2])
        elif i and _names_the_index(lines[i - 1], line):
            plain |= {i - 1: "", i: "  ".join([line.strip(), *lines[i - 1].split()])}
            plain.update(_rows_in_full(lines, i))
    return [(place, plain.get(i, line)) for i, (place, line) in enumerate(head)]


def _description(lines: list[str], end: int, name: str | None) -> dict[int, str]:
    """What `describe()` prints for one column."""
    rows = {i: lines[i].split() for i in range(max(end - len(_DESCRIBED), 0), end)}
    if [cells[0] for cells in rows.values() if len(cells) == 2] != list(_DESCRIBED):
        return {}
    plain = {i: f"{_DESCRIBED[label]} {name or 'value'}: {number}" for i, (label, number) in rows.items()}
    return plain | {min(rows): "", end: ""}


def _series(lines: list[str], end: int, name: str | None, kind: str) -> dict[int, str]:
    """What `groupby` prints for an index of several levels, which alone have names above them."""
    header = next((i for i in reversed(range(end)) if not re.search(r"  [0-9.]+$", lines[i][-40:])), end)
    if header == end or len(_CELL.findall(lines[header])) < 2 or re.search("[:=]", lines[header]):
        return {}
    values = "count" if kind.lower().startswith("int") and name in (None, "count") else name or "proportion"
    return {header: f"{lines[header].strip()}  {values}", end: ""} | dict(_rows_in_full(lines[:end], header))


def _names_the_index(above: str, line: str) -> bool:
    """Whether a line is the lower half of a header: names that end before those of the upper half begin."""
    indent = len(above) - len(above.lstrip(" "))
    return 0 < len(line.rstrip()) < indent and bool(re.fullmatch(r"(?:[^\W\d]\w*+ *+)++", f"{line} {above}"))


def _rows_in_full(lines: list[str], header: int) -> Iterator[tuple[int, str]]:
    """The rows under the names of an index, in which a blank stands for the cell above it."""
    starts, above = [name.start() for name in re.finditer(r"\S+", lines[header])], list[str]()
    for i in range(header + 1, len(lines)):
        if not re.search(r" [0-9.]+$", lines[i][-40:]) or re.search("[:=]", lines[i]):
            return
        cells = [lines[i][start:stop].strip() for start, stop in zip(starts, [*starts[1:], None], strict=True)]
        blanks = next((level for level, cell in enumerate(cells) if cell), 0)
        above = above[:blanks] + cells[blanks:]
        yield i, "  ".join(above)


def series_layout(head: list[Line], options: Options) -> Layout | None:
    """What `value_counts()` prints: perhaps the name of the values, each with its count, and a last line."""
    last = next((i for i, (_, line) in enumerate(head) if SERIES_END.fullmatch(line)), 0)
    first = last
    while first and len(cells := split(head[first - 1][1], ALIGNED)) == 2 and is_number(cells[1]):
        first -= 1
    if first == last:
        return None
    name, kind = SERIES_END.findall(head[last][1])[0]
    above = head[first - 1][1].strip() if first else ""
    is_identifier = above.isidentifier() and above.islower() and above != "results"
    has_name = names_winner(above, options) or (name == "count" and (names_lengths(above) or is_identifier))
    counts = name if names_lengths(name) else "count" if kind.lower().startswith("int") else "proportion"
    return Layout(ALIGNED, [above if has_name else "winner", counts], head[first][0] - 1, 2)
