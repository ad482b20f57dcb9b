"""Stops a user's game that is stuck in a loop of its own, where no limit of the library is ever looked at."""

import signal
import sys
from contextlib import suppress
from types import FrameType

SECONDS = 10  # of computing, in one call
_LOOKS = 40  # in that time

_is_lifted = False
_patience: float | None = None


def lift_if(no_limit: bool) -> None:
    """Let a call take any time, under --no-limit."""
    global _is_lifted
    _is_lifted = no_limit


def patience() -> float | None:
    """The seconds that a call may take, or None if nothing is being watched."""
    return _patience


def watch_for_endless_loops(seconds: float | None = None) -> None:
    """From now on, look at the running code from time to time."""
    from markov.errors import InputError, LimitError
    from markov.model.interrupts import games_calls, raise_past_the_game
    from markov.work import GIB, MAX_MEMORY

    global _patience
    if _is_lifted or not hasattr(signal, "setitimer"):
        return
    _patience = seconds = seconds or SECONDS
    seen: list[FrameType] = []
    memory, grown = _peak_memory(), 0

    def look(_number: int, frame: FrameType | None) -> None:
        nonlocal memory, grown
        call, before, memory = next(iter(games_calls(frame)), None), memory, _peak_memory()
        if call not in seen:
            seen.clear()
        if call:
            seen.append(call)
            grown += memory - before
        if len(seen) > _LOOKS:
            seen.clear()
            fault = f"One call has run for {seconds} seconds, so a loop here may never end."
            raise_past_the_game(InputError(f"{fault} Mend it, or pass --no-limit."), frame)
        if call and grown > MAX_MEMORY:
            fault = f"The game's own code has filled over {MAX_MEMORY // GIB} GiB of memory, the limit."
            raise_past_the_game(LimitError(f"{fault} Look for a list that keeps growing, or pass --no-limit."), frame)

    with suppress(ValueError):  # only the main thread has signals
        signal.signal(signal.SIGPROF, look)
        signal.setitimer(signal.ITIMER_PROF, seconds / _LOOKS, seconds / _LOOKS)


def stop_watching() -> None:
    global _is_lifted, _patience
    if _patience:
        signal.setitimer(signal.ITIMER_PROF, 0)
    _is_lifted, _patience = False, None


def _peak_memory() -> int:
    """In bytes, which macOS counts in; others count in KiB."""
    from resource import RUSAGE_SELF, getrusage

    return getrusage(RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
