"""Timing a whole process."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from typing import NamedTuple

REPEAT_SECONDS, MOST_RUNS = 2, 15
REFUSED = 3


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str | None  # None if it was stopped or refused
    is_refused: bool = False

    def __str__(self):
        if self.output is None:
            return f"refused after {self.seconds:.1f} s" if self.is_refused else f"over {self.seconds:.0f} s"
        return f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"


class Clock(NamedTuple):
    """Runs commands in a folder, and takes their wall time or, on a busy machine, their processor time."""

    folder: str
    by_processor: bool

    def once(self, command, patience=600):
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            began = time.perf_counter()
            process = subprocess.Popen(command, stdout=output, stderr=errors, cwd=self.folder)
            timer = threading.Timer(patience, process.kill)
            timer.start()
            try:
                _, status, usage = os.wait4(process.pid, 0)
            finally:
                timer.cancel()
            wall = time.perf_counter() - began
            process.returncode = status = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if status not in (0, REFUSED) and wall < patience:
                sys.exit(f"{' '.join(map(str, command))} failed with status {status}: {errors.read(2000)}")
            seconds = usage.ru_utime + usage.ru_stime if self.by_processor else wall
            peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            return Run(seconds, peak, None if status else output.read(2_000_000), status == REFUSED)

    def best(self, *commands, patience=600):
        """For each command, the fastest of a few seconds' runs. They take turns, so that all meet the same noise."""
        runs = [[self.once(command, patience)] for command in commands]
        for _ in range(MOST_RUNS - 1):
            for command, own in zip(commands, runs, strict=True):
                if own[-1].output is not None and sum(run.seconds for run in own) < REPEAT_SECONDS:
                    own.append(self.once(command, patience))
        return [min(own, key=lambda run: run.seconds) for own in runs]
