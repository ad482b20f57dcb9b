"""The command does its work in a child process, so that it can always be stopped.

A game's own loop, or a long call into C, never comes back to the library's limits and hears no signal. So the first
process only waits. On a signal it kills the others and removes their drafts. Each of them also beats: it writes the
time to a file in a folder that they share. One that falls silent is asked for its stack, which gives the game's line.
"""

import faulthandler
import os
import re
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from math import inf
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp
from threading import Thread
from time import monotonic, process_time, sleep
from typing import IO, Any

from markov import limits
from markov.errors import InputError, LimitError, MarkovError

CALL_SECONDS = 10  # of computing, in one call of a game's own code
SIGNALLED = 128
_FROM_THE_TERMINAL = [getattr(signal, name) for name in ("SIGINT", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_FOLDER, _IS_CHILD = "MARKOV_SUPERVISOR", "MARKOV_IS_CHILD"  # in the environment
_GRACE_SECONDS, _GRACE_MEMORY = 2, 2**29  # so that the library can stop by itself, and offer a way on
_BEFORE_LOOKS, _BETWEEN_LOOKS = 0.5, 0.2  # seconds; a quick answer need not wait for psutil to load
_KILLED, _PR_SET_PDEATHSIG = -9, 1

# In the first process


def supervised(command: Callable[[], int], died: Callable[[Exception], int]) -> int:
    """Run the command in a child, which alone returns. If it is killed, `died` is told why and gives the status."""
    if os.environ.pop(_IS_CHILD, None):
        return _as_child(command)
    received: list[int] = []
    for number in *_FROM_THE_TERMINAL, signal.SIGTERM:
        if signal.getsignal(number) != signal.SIG_IGN:  # as under `nohup`
            signal.signal(number, lambda number, _: received.append(number))
    os.environ.pop(_FOLDER, None)
    with suppress(OSError):  # without it, the child can still be killed
        os.environ[_FOLDER] = mkdtemp(prefix="markov-")
    pid, wait = _start_child()
    if not pid:
        return _as_child(command)
    codes, asked = list[int](), set[tuple[str, float]]()
    waiter = Thread(target=lambda: codes.append(wait()), daemon=True)
    waiter.start()
    first_look = monotonic() + _BEFORE_LOOKS
    while not (codes or received):
        for file in _files("*.beat") if monotonic() > first_look else ():
            _look_at(file, asked)
        waiter.join(_BETWEEN_LOOKS)
    if not codes:
        kill_with_descendants(pid)
        waiter.join()
    is_killed = codes[0] < 0 or any(_files(f"{pid}.fault"))
    if (received or is_killed) and sys.stderr.isatty():
        print("\r\x1b[K\x1b[?25h", end="", file=sys.stderr, flush=True)  # clears the progress bar, and shows the cursor
    status = SIGNALLED + received[0] if received else died(cause_of_death(pid, codes[0])) if is_killed else codes[0]
    for file in _files("*.draft"):
        with suppress(OSError):
            os.unlink(file.read_bytes())
    rmtree(os.environ.get(_FOLDER, ""), ignore_errors=True)
    os._exit(status)  # it has nothing to tidy, and Python's own tidying would slow every answer


def _start_child() -> tuple[int, Callable[[], int]]:
    """The child's number, which is 0 in the child itself, and a function that waits for its exit code."""
    if hasattr(os, "fork"):
        pid = os.fork()
        return pid, lambda: os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    from subprocess import Popen

    child = Popen([sys.executable, "-P", "-m", __package__, *sys.argv[1:]], env=os.environ | {_IS_CHILD: "1"})
    return child.pid, child.wait


def _files(pattern: str) -> list[Path]:
    return list(Path(os.environ[_FOLDER]).glob(pattern)) if _FOLDER in os.environ else []


def _look_at(file: Path, asked: set[tuple[str, float]]) -> None:
    """Kill the process whose beats these are, if it is past a limit. `asked` has the silences that were looked into."""
    import psutil

    with suppress(psutil.Error, ValueError, OSError):  # it has just ended, or not yet written
        process, (last_beat, deadline) = psutil.Process(int(file.stem)), map(float, file.read_text().split())
        used, is_full = sum(process.cpu_times()[:2]), process.memory_info().rss > limits.MAX_MEMORY + _GRACE_MEMORY
        is_late = used > max(deadline, last_beat) + _GRACE_SECONDS
        is_silent = used > last_beat + CALL_SECONDS and (file.stem, last_beat) not in asked
        if deadline == inf or not (is_full or is_late or is_silent) or psutil.Process() not in process.parents():
            return
        asked.add((file.stem, last_beat))
        line = _games_line(process, file.with_suffix(".stack"))
        if is_full or is_late:
            reason = limits.out_of_memory() if is_full else limits.out_of_time()
            way_on = "Look for a list or a loop that keeps growing" if line else f"{limits.SMALLER}, or --bounds"
            fault = f"3 {line}{limits.past_limit(reason, way_on)}"
        elif line:
            fault = f"2 {line}One call has run for {CALL_SECONDS} seconds, so a loop here may never end. Mend it, or "
            fault += "pass --no-limit."
        else:
            return
        file.with_suffix(".fault").write_text(fault, "utf-8")
        kill_with_descendants(process.pid)


def _games_line(process: Any, stack: Path) -> str:
    """Such as `mine.py, line 7: `, if the process is running a game's own code."""
    from markov.model.faults import is_users, place

    if not hasattr(faulthandler, "register"):  # as on Windows
        return ""
    stack.write_bytes(b"")
    process.send_signal(signal.SIGUSR1)
    sleep(0.2)
    for file, line in re.findall(r'File "(.*\.py)", line (\d+)', stack.read_text()):
        if is_users(file) and not file.startswith(os.path.dirname(__file__) + os.sep):
            return f"{place(file.encode().decode('unicode_escape'), int(line))}: "
    return ""


# In any process


def kill_with_descendants(pid: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(pid)
        process.suspend()  # so that it starts no more
        for each in *process.children(recursive=True), process:
            with suppress(psutil.Error):
                each.kill()


def cause_of_death(pid: int, code: int) -> MarkovError:
    """Why a process ended before its work was done."""
    for file in _files(f"{pid}.fault"):
        status, _, message = file.read_text("utf-8").partition(" ")
        return InputError(message) if status == "2" else LimitError(message)
    if code == _KILLED:
        return LimitError(
            "The work was killed, as happens when memory runs out, a limit that --no-limit cannot lift. Try a smaller "
            "case, or --jobs 1."
        )
    return InputError(f"The work ended early, with status {code}. See that the game does not end its own process.")


# In the others


def _as_child(command: Callable[[], int]) -> int:
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    follow_the_parent()
    return command()


def follow_the_parent() -> None:
    """Leave the terminal's signals to the first process. On Linux, end with the parent even if that is killed."""
    for number in _FROM_THE_TERMINAL:
        signal.signal(number, signal.SIG_IGN)
    if sys.platform == "linux":
        from ctypes import CDLL

        CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _own_file(suffix: str) -> Path | None:
    return Path(os.environ[_FOLDER], f"{os.getpid()}{suffix}") if _FOLDER in os.environ else None


@cache
def _beats() -> IO[bytes] | None:
    if (file := _own_file(".beat")) is None:
        return None
    if hasattr(faulthandler, "register"):
        faulthandler.register(signal.SIGUSR1, file.with_suffix(".stack").open("ab"), all_threads=False)
    return open(os.open(file, os.O_WRONLY | os.O_CREAT), "wb", buffering=0, closefd=False)  # open until the end


def beat(*_progress: int) -> None:
    """Tell the first process that this one still heeds the limits. It serves as a task's `progress`."""
    with suppress(OSError):
        if file := _beats():
            file.seek(0)
            file.write(f"{process_time():20.3f}{process_time() + limits.seconds_left():20.3f}".encode())


def remove_when_killed(draft: Path) -> None:
    if file := _own_file(f"{draft.name}.draft"):
        with suppress(OSError):
            file.write_bytes(os.fsencode(draft))
