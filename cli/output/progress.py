"""A progress bar, on a terminal only, for work that lasts over a second."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

from markov.work import Progress

from .screen import COLOURS, Screen

_PATIENCE = 1.0  # seconds


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """Gives the `progress` callback that moves the bar, or None where there is no terminal to draw it on."""
    if not Screen(sys.stderr).has_escape_codes:
        yield None
        return
    share, finished = [0.0], Event()
    painter = Thread(target=_paint, args=(share, finished), daemon=True)
    painter.start()
    try:
        yield lambda done, total: share.__setitem__(0, done / total)
    finally:
        finished.set()
        painter.join()


def _paint(share: list[float], finished: Event) -> None:
    began = monotonic()
    if finished.wait(_PATIENCE):
        return
    # Drawn by hand: importing Rich from this thread would take seconds while the work holds the interpreter.
    screen = Screen(sys.stderr)
    width = max(min(screen.width - 26, 30), 0)
    full, empty = "━─" if screen.has_unicode else "#."
    while True:
        done = int(share[0] * width)
        bar = screen.styled(full * done, COLOURS["a"]) + empty * (width - done)
        screen.write(f"\rWorking {bar} {share[0]:4.0%} {monotonic() - began:3.0f} s\x1b[K")
        if finished.wait(0.2):
            break
    screen.write("\r\x1b[K")
