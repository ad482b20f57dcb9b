"""Runs the simulator of `check --run`, within limits, and leaves none of its processes behind."""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from tempfile import TemporaryFile
from time import monotonic
from typing import IO, BinaryIO

from markov.errors import InputError, quoted
from markov.limits import MAX_SECONDS, is_lifted, past_limit, tell, tick

from .supervisor import kill_with_descendants

GAMES = "{games}"
MOST_BYTES = 2**29
_CAUSE = re.compile(r"\S.*(Error|Exception)\b.*:|Error\b")
_LOOK = 0.02  # seconds


@contextmanager
def output_of(command: str, games: int) -> Iterator[BinaryIO]:
    """What the command prints, once it has ended well. It gets no shell, and nothing to read."""
    line, is_posix = command.replace(GAMES, str(games)), os.name == "posix"
    try:
        words = shlex.split(line, posix=is_posix)
    except ValueError as error:
        raise InputError(f"Cannot read --run {quoted(command, 80)}: {error}. Close each quote.") from None
    if not words:
        raise InputError('--run needs a command, such as "python3 simulator.py {games}".')
    program = words if is_posix else line  # Windows reads the quotes itself, and there `shlex` leaves them in
    tell(lambda: f"The simulator is playing {games:,} games.")
    with TemporaryFile() as output, TemporaryFile() as errors:
        try:
            process = subprocess.Popen(
                program, stdin=subprocess.DEVNULL, stdout=output, stderr=errors, start_new_session=True
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise InputError(f"Cannot run {quoted(words[0], 80)}: {cause}. Name a program to run.") from None
        try:
            _wait(process, [output, errors])
        finally:
            _kill(process)
        if process.returncode:
            errors.seek(max(_size(errors) - 2000, 0))
            lines = errors.read().decode(errors="replace").strip().splitlines()
            causes = [line for line in lines if _CAUSE.match(line)] or lines  # Node and Java say more after it
            said = "".join(f", after saying {quoted(line, 200)}" for line in causes[-1:])
            raise InputError(f"The simulator failed with status {process.returncode}{said}. Mend it, and try again.")
        output.seek(0)
        yield output


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _wait(process: "subprocess.Popen[bytes]", files: list[IO[bytes]]) -> None:
    deadline = monotonic() + MAX_SECONDS
    while process.poll() is None:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_LOOK)
        tick()
        if not is_lifted() and sum(map(_size, files)) > MOST_BYTES:
            reason = f"The simulator has printed over {MOST_BYTES // 2**20} MiB, the limit"
            raise past_limit(reason, "See that it stops, or print a line for each game and not for each round")
        if not is_lifted() and monotonic() > deadline:
            reason = f"The simulator has run for {MAX_SECONDS // 60} minutes, the limit"
            raise past_limit(reason, "See that it stops, or ask for fewer games with a larger --detect")


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """End it, and whatever it has started."""
    if process.poll() is None:
        kill_with_descendants(process.pid)
    if hasattr(os, "killpg"):
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
