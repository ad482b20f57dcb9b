"""Whether to share a table's work, and among how many processes."""

import os
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext

from markov.errors import whole_number

_WORTH_SHARING = 2.0  # seconds; starting the processes and sending back the results is not free
_MOST_JOBS = 61  # that Windows allows


def pool(jobs: int | None, shareable_seconds: float) -> AbstractContextManager[Executor | None]:
    """The executor that `--jobs` asks for, or None for one process. By default every core, where that pays."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs is None:
        jobs = cores if shareable_seconds > _WORTH_SHARING else 1
    if whole_number(jobs, "--jobs", 1) == 1 or not shareable_seconds:
        return nullcontext()
    from .workers import workers

    return workers(min(jobs, _MOST_JOBS))
