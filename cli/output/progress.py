"""What slow work says of itself: a progress bar on a terminal, and a line on why it is slow."""

import sys
from contextlib import AbstractContextManager
from time import monotonic
from typing import TYPE_CHECKING

from markov.limits import status

from ..supervisor import beat
from .screen import note

if TYPE_CHECKING:
    from rich.progress import Progress

_PATIENCE, _SLOW = 1.0, 5.0  # seconds before the bar, and before the line


class ProgressBar(AbstractContextManager["ProgressBar"]):
    """`move` is a task's `progress`."""

    def __init__(self) -> None:
        self._began, self._is_wanted = monotonic(), sys.stderr.isatty()
        self._bar: Progress | None = None
        self._has_told = False

    def move(self, done: int, total: int) -> None:
        beat()
        if not self._has_told and done < total and monotonic() > self._began + _SLOW and (line := status()):
            self._has_told = True
            note(line, "Still working")
        if self._is_wanted and monotonic() > self._began + _PATIENCE:
            self._bar = bar = self._bar or _started()
            bar.update(bar.task_ids[0], completed=done, total=total, seconds=monotonic() - self._began, refresh=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()
        self._bar, self._is_wanted = None, False

    def __exit__(self, *_error: object) -> None:
        self.close()


def _started() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    columns = "Working", BarColumn(30), "{task.percentage:3.0f}% {task.fields[seconds]:3.0f} s"
    bar = Progress(*columns, console=Console(file=sys.stderr), auto_refresh=False, transient=True)
    bar.add_task("", seconds=0)
    bar.start()
    return bar
