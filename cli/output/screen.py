"""Text on its way to a terminal, a pipe or a file. Rich is loaded late, since JSON and CSV must not wait for it."""

import io
import os
import sys
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import zip_longest
from shutil import get_terminal_size
from textwrap import fill
from typing import IO, TYPE_CHECKING, Any

from markov.display import one_line

from .streams import Outlet

if TYPE_CHECKING:
    from rich.console import Console

BOLD, FAINT = "bold", "dim"
# Blue and orange, which the colour-blind can tell apart, and which show on light and dark backgrounds.
COLOURS = {"a": "color(32)", "b": "color(172)"}
_PROSE_WIDTH = 80
_BOUNDLESS = 10**7  # a pipe or a file is as wide as it needs to be


def visible_length(text: str) -> int:
    from rich.text import Text

    return Text.from_ansi(text).cell_len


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
        self.has_unicode = "utf" in (getattr(self._stream, "encoding", None) or "").lower()
        is_bounded = self.is_terminal or (stream is None and "COLUMNS" in os.environ)
        self.width = max(get_terminal_size().columns, 20) if is_bounded else _BOUNDLESS
        self._is_standard = self._stream in (sys.stdout, sys.stderr)

    @cached_property
    def _console(self) -> "Console":
        """It lays text out. NO_COLOR has the last word, and a named file never gets colour by force."""
        from rich.console import Console

        found = Console(file=self._stream, force_terminal=None if self._is_standard else self.is_terminal)
        has_colour = found.color_system and not (found.no_color or found.legacy_windows)
        return Console(file=io.StringIO(), width=self.width, height=25, color_system="256" if has_colour else None)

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
        if not (style and text and self._console.color_system):
            return text
        return self._console.get_style(style).render(text)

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

    def table(self, rows: Sequence[Sequence[str]], alignment: str, header: int = 0, needed: int = 99) -> None:
        """Write rows in columns, of which `alignment` has a < or > for each; its last serves for the rest.

        So many rows are a `header`. With no room, columns after the first `needed` are dropped, and then text wraps.
        """
        from rich.table import Table
        from rich.text import Text

        cells = [list(map(Text.from_ansi, column)) for column in zip_longest(*rows, fillvalue="")]
        widths = [max(cell.cell_len for cell in column) for column in cells]
        shown = [place for place, width in enumerate(widths) if width]
        while sum(widths[place] + 2 for place in shown) > self.width and shown[-1] >= needed:
            shown.pop()
        table = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
        for place in shown:
            is_right = alignment[min(place, len(alignment) - 1)] == ">"
            table.add_column(justify="right" if is_right else "left", overflow="fold")
        for number, row in enumerate(zip(*(cells[place] for place in shown), strict=True)):
            table.add_row(*row, style=BOLD if number < header else None)
        with self._console.capture() as captured:
            self._console.print(table)
        self.lines(line.rstrip() for line in captured.get().splitlines())

    def bar(self, share: float, width: int, style: str | None = None) -> str:
        if not self.has_unicode:
            return self.styled("#" * round(share * width), style)
        whole, eighths = divmod(round(share * width * 8), 8)
        return self.styled("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip(), style)


def note(text: str, label: str = "Note") -> None:
    """Write a message to standard error. It is wrapped only on a terminal, so that elsewhere it can be searched."""
    screen = Screen(sys.stderr)
    if screen.is_terminal:
        screen.say(f"{label}: {text}")
    else:
        screen.lines([f"{label}: {one_line(text)}"])


def complain(text: str) -> None:
    note(text, "Error")
