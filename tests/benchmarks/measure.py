"""Timing a whole process."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from typing import NamedTuple

REPEAT_SECONDS, MOST_RUNS = 6, 15


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str | None  # None if it was stopped

    def __str__(self):
        return (
            f"over {self.seconds:.1f} s" if self.output is None else f"{self.seconds:.2f} s, {self.mebibytes:.0f} MiB"
        )


def once(command, patience=600):
    with tempfile.TemporaryFile("w+") as output:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        timer = threading.Timer(patience, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode and seconds < patience:
            sys.exit(f"{' '.join(map(str, command))} failed with status {process.returncode}")
        output.seek(0)
        peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
        return Run(seconds, peak, None if process.returncode else output.read(2_000_000))


def best(command, patience=600):
    """The fastest of as many runs as fit in a few seconds."""
    runs = [once(command, patience)]
    while runs[-1].output is not None and len(runs) < MOST_RUNS and sum(run.seconds for run in runs) < REPEAT_SECONDS:
        runs.append(once(command, patience))
    return min(runs, key=lambda run: run.seconds)
