"""Ctrl-C, a hang-up and `kill` all end the command in good order."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_FROM_THE_TERMINAL = [getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]

# Kept, because a library that is interrupted as it loads may raise an error of its own in place of ours.
received: list[int] = []
_is_held = False


class Stopped(BaseException):
    """Unlike `SystemExit`, it cannot be taken for a fault in a user's game."""


def _stop(number: int, frame: FrameType | None) -> None:
    received.append(number)
    if not _is_held:
        # The library is not loaded from within a handler, and without it no game is running.
        if raise_past_the_game := getattr(sys.modules.get("markov.model.interrupts"), "raise_past_the_game", None):
            raise_past_the_game(Stopped(), frame)
        raise Stopped


def stop_on_signals() -> None:
    for number in *_FROM_THE_TERMINAL, signal.SIGTERM:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under `nohup`
            signal.signal(number, _stop)


def ignore_the_terminal() -> None:
    """Its signals reach every process. The first ends the others."""
    for number in _FROM_THE_TERMINAL:
        signal.signal(number, signal.SIG_IGN)


@contextmanager
def held() -> Iterator[None]:
    """Signals wait until the end. A process that is started meanwhile is deaf to the terminal from its birth."""
    with noted():
        can_block = hasattr(signal, "pthread_sigmask")
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _FROM_THE_TERMINAL) if can_block else None
        try:
            yield
        finally:
            if mask is not None:
                signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def noted() -> Iterator[None]:
    """Signals only show in `received` until the end, since an event loop would swallow the exception."""
    global _is_held
    _is_held, before = True, len(received)
    try:
        yield
    finally:
        _is_held = False
        if len(received) > before:
            raise Stopped
