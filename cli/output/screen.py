"""Text on its way to a terminal, a pipe or a file."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from shutil import get_terminal_size
from textwrap import fill, wrap
from typing import IO, Any

from markov.display import one_line

from .streams import Outlet, obeys_escape_codes

BOLD, FAINT = "1", "2"
# Blue and orange, which the colour-blind can tell apart, and which show on light and dark backgrounds.
COLOURS = {"a": "38;5;32", "b": "38;5;172"}
_PROSE_WIDTH = 80
_STYLE = re.compile(r"\x1b\[[0-9;]*m")


def visible_length(text: str) -> int:
    return len(_STYLE.sub("", text))


def aligned(rows: Sequence[Sequence[str]], alignment: str) -> list[str]:
    """Rows as lines of columns. `alignment` has a < or > for each column; its last serves for the rest."""
    count = max(map(len, rows))
    widths = [max(visible_length(row[i]) for row in rows if i < len(row)) for i in range(count)]
    lines = []
    for row in rows:
        cells = []
        for cell, width, side in zip(row, widths, alignment.ljust(count, alignment[-1]), strict=False):
            gap = " " * (width - visible_length(cell))
            cells += [gap + cell if side == ">" else cell + gap] if width else []
        lines.append("  ".join(cells).rstrip())
    return lines


def spans(widths: Sequence[int], room: int) -> list[list[int]]:
    """The places of things that stand side by side, in runs that each fit the room or have only one."""
    runs: list[list[int]] = []
    for place, width in enumerate(widths):
        if not runs or sum(widths[each] for each in runs[-1]) + width > room:
            runs.append([])
        runs[-1].append(place)
    return runs


class Screen:
    """A stream, with its width and whether it takes colour. It is standard output unless another is given."""

    def __init__(self, stream: IO[Any] | None = None) -> None:
        self._stream: Any = stream or sys.stdout
        self.is_terminal = self._stream.isatty()
        is_dumb = os.environ.get("TERM") == "dumb"
        self.has_escape_codes = self.is_terminal and not is_dumb and obeys_escape_codes(self._stream)
        # As in the help, NO_COLOR and a dumb terminal have the last word. A named file never gets colour by force.
        is_forced = bool(os.environ.get("FORCE_COLOR")) and not is_dumb and self._stream in (sys.stdout, sys.stderr)
        self.has_colour = (self.has_escape_codes or is_forced) and not os.environ.get("NO_COLOR")
        self.has_unicode = "utf" in (getattr(self._stream, "encoding", None) or "").lower()
        # A pipe or a file is as wide as it needs to be.
        is_bounded = self.is_terminal or (stream is None and "COLUMNS" in os.environ)
        self.width = max(get_terminal_size().columns, 20) if is_bounded else sys.maxsize

    @property
    def is_closed(self) -> bool:
        return isinstance(self._stream, Outlet) and self._stream.is_closed

    @property
    def side_by_side_width(self) -> int:
        """The room for blocks that could also go one below another. A file or a pipe has no width of its own."""
        return self.width if self.width < 10_000 else 120

    def write(self, text: str) -> None:
        self._stream.write(text)
        self._stream.flush()

    def use_utf8(self) -> None:
        """For a format that other programs read. A pipe would otherwise get the locale's code page, on Windows."""
        if not self.is_terminal and hasattr(self._stream, "reconfigure"):
            self._stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    def lines(self, lines: Iterable[str] = ("",), indent: str = "") -> None:
        self.write("".join(f"{indent}{line}\n" if line else "\n" for line in lines))

    def styled(self, text: str, style: str | None) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour and style and text else text

    def say(self, text: str, style: str | None = None, indent: str = "", hang: str = "") -> None:
        """A paragraph, wrapped to fit."""
        wrapped = fill(
            one_line(text),
            min(self.width, _PROSE_WIDTH),
            initial_indent=indent,
            subsequent_indent=indent + hang,
            break_long_words=False,
            break_on_hyphens=False,
        )
        self.lines(self.styled(line, style) for line in wrapped.splitlines())

    def table(
        self,
        rows: Sequence[Sequence[str]],
        alignment: str,
        header: bool = False,
        needed: int = 99,
        wraps_names: bool = False,
    ) -> None:
        """Write rows in columns. With no room, those after the first `needed` are dropped, and then lines wrap."""
        lines = aligned(rows, alignment)
        while max(map(visible_length, lines)) + 2 > self.width and (count := max(map(len, rows))) > needed:
            rows = [row[: count - 1] for row in rows]
            lines = aligned(rows, alignment)
        count = max(map(len, rows))
        over = max(map(visible_length, lines)) + 2 - self.width
        if wraps_names and over > 0 and (room := max(len(row[0]) for row in rows) - over) >= 12:
            rows = [part for row in rows for part in _with_name_wrapped(row, room)]
            lines = aligned(rows, alignment)
        last = max(map(visible_length, aligned([row[: count - 1] for row in rows], alignment))) + 2 if count > 1 else 0
        hang = " " * (last if 0 < last <= self.width // 2 else 8)  # words go on under their column, given room
        for i, line in enumerate(lines):
            style = BOLD if header and not i else None
            if visible_length(line) + 2 <= self.width:
                self.lines([self.styled(line, style)], "  ")
            else:
                self.say(_STYLE.sub("", line), style, "  ", hang)

    def bar(self, share: float, width: int, style: str | None = None) -> str:
        if not self.has_unicode:
            return self.styled("#" * round(share * width), style)
        whole, eighths = divmod(round(share * width * 8), 8)
        return self.styled("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), style)


def _with_name_wrapped(row: Sequence[str], width: int) -> list[Sequence[str]]:
    *above, last = wrap(row[0], width, subsequent_indent="  ") or [""]
    return [*([line] for line in above), [last, *row[1:]]]


def note(text: str, label: str = "Note") -> None:
    """Write a message to standard error. It is wrapped only on a terminal, so that elsewhere it can be searched."""
    screen = Screen(sys.stderr)
    if screen.is_terminal:
        screen.say(f"{label}: {text}")
    else:
        screen.lines([f"{label}: {one_line(text)}"])


def complain(text: str) -> None:
    note(text, "Error")
