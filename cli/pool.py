"""The processes that share a table's work."""

import os
import signal
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor
from contextlib import contextmanager

from markov.errors import whole_number

_WORTH_SHARING = 2.0  # seconds; starting the processes and sending back the results is not free


@contextmanager
def pool(jobs: int | None, shareable_seconds: float) -> Iterator[Executor | None]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    jobs = whole_number(jobs, "--jobs", 1) if jobs is not None else cores if shareable_seconds > _WORTH_SHARING else 1
    if jobs == 1 or not shareable_seconds:
        yield None
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Spawning works alike on every system, and is safe beside the progress bar's thread. Windows allows 61.
    executor = ProcessPoolExecutor(min(jobs, 61), multiprocessing.get_context("spawn"), _ignore_interrupts)
    try:
        yield executor
    except BaseException as error:
        for worker in multiprocessing.active_children():
            worker.kill()
        if isinstance(error, BrokenExecutor):  # the system ends a worker when memory runs out
            raise MemoryError from error
        raise
    finally:
        executor.shutdown(cancel_futures=True)


def _ignore_interrupts() -> None:
    """Ctrl-C reaches every process. The first ends the others."""
    import gc

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(2_000_000)
