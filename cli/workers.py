"""The processes of `--jobs`, which start undisturbed and never outlive the command."""

import gc
import multiprocessing
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import chdir, contextmanager, suppress
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from threading import Thread
from typing import Any

from markov.errors import InputError, LimitError, MarkovError

from . import signals, watchdog
from .output.screen import note

_KILLED, _TERMINATED = -9, -15


@contextmanager
def _starting() -> Iterator[None]:
    """A new Python looks in the current folder first, where a user's `signal.py` would stand in for its own."""
    with signals.held(), chdir(os.path.dirname(os.__file__)):
        yield


class _Pool(ProcessPoolExecutor):
    def __init__(self, jobs: int) -> None:
        self.started: set[BaseProcess] = set()
        arguments = os.getcwd(), watchdog.patience()
        with _starting():
            # Spawning works alike on every system, and is safe beside the progress bar's thread.
            super().__init__(jobs, multiprocessing.get_context("spawn"), _settle_in, arguments)

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        with _starting():
            future = super().submit(function, *arguments, **keywords)
            self.started.update(multiprocessing.active_children())
        return future

    def kill(self) -> None:
        with signals.held():
            for worker in self.started:
                worker.kill()
            # The pool would wait for ever for the rest of a result that a worker was sending.
            with suppress(AttributeError):
                self._result_queue._writer.close()  # type: ignore[attr-defined]
            self.shutdown(cancel_futures=True)


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    try:
        pool = _Pool(jobs)
    except (OSError, NotImplementedError) as error:  # as where there is no shared memory
        note(f"One process does all the work, since no others can be started: {error}.")
        yield None
        return
    try:
        yield pool
    except BrokenExecutor:
        ended = [worker for worker in pool.started if wait([worker.sentinel], 0)]
        pool.kill()
        raise _lost({worker.exitcode for worker in ended} - {_TERMINATED}) from None
    except BaseException:
        pool.kill()
        raise
    pool.shutdown(cancel_futures=True)


def _lost(statuses: set[int | None]) -> MarkovError:
    if _KILLED in statuses:
        return LimitError(
            "A process of --jobs was killed, as happens when memory runs out, a limit that --no-limit cannot lift. "
            "Try --jobs 1, or a smaller table."
        )
    status = f", with status {statuses.pop()}" if statuses else ""
    return InputError(f"A process of --jobs ended before its work was done{status}. Try --jobs 1.")


def _settle_in(folder: str, patience: float | None) -> None:
    signals.ignore_the_terminal()
    Thread(target=_follow_the_parent, daemon=True).start()
    os.chdir(folder)
    sys.stdout = sys.stderr  # what a user's game prints is no part of the answer
    gc.set_threshold(2_000_000)
    if patience:
        watchdog.watch_for_endless_loops(patience)


def _follow_the_parent() -> None:
    """If it is killed outright, it cannot end us."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
