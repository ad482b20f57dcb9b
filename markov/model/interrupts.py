"""Stops a user's game from a signal handler, in a way that the game's own `except` cannot undo."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import current_thread, main_thread
from types import FrameType, TracebackType
from typing import Any, NoReturn

from .faults import runs_users_code


def games_calls(frame: FrameType | None) -> list[FrameType]:
    """The user's calls that the library has made on the way to this frame, the innermost first."""
    calls = []
    while frame and (caller := frame.f_back):
        if runs_users_code(frame) and str(caller.f_globals.get("__name__")).startswith("markov."):
            calls.append(frame)
        frame = caller
    return calls


def raise_past_the_game(error: BaseException, frame: FrameType | None) -> NoReturn:
    """Raise the error in the interrupted frame, and again at each further line of the game until it has returned."""
    call = next(reversed(games_calls(frame)), None)

    def raise_again(_frame: FrameType, event: str, _value: object) -> Any:
        if event == "line":
            raise error
        return raise_again

    def keep_armed(running: FrameType | None, event: str, _value: object) -> None:
        """Python drops a trace function that has raised, so this profile function sets it anew."""
        if running is call and event == "return":
            sys.settrace(None)
            raise error  # in place of whatever it returns; Python now drops this function too
        sys.settrace(lambda *_: None)
        while running and call and running is not call.f_back:
            running.f_trace = raise_again if runs_users_code(running) else None
            running = running.f_back

    if call:
        keep_armed(frame, "call", None)
        while frame and not runs_users_code(frame):
            frame = frame.f_back
        if frame:  # the line at which it was first raised would otherwise be lost
            error.__traceback__ = TracebackType(
                None, frame, frame.f_lasti, frame.f_lineno or frame.f_code.co_firstlineno
            )
        sys.setprofile(keep_armed)
    raise error


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C get past the game's own `except`. A program that handles Ctrl-C itself is left alone."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, lambda _, frame: raise_past_the_game(KeyboardInterrupt(), frame))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
