"""The processes of `--jobs`, which never outlive the command and never write to its standard output.

Each has a pipe of its own, which closes when it dies. `ProcessPoolExecutor` shares one among all, and so waits for
ever if a worker is killed half way through sending a result.
"""

import gc
import multiprocessing
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ThreadPoolExecutor
from contextlib import chdir, contextmanager, suppress
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from threading import Thread
from typing import Any

from markov.errors import InputError, LimitError

from . import signals, watchdog
from .output.screen import note

_KILLED = -9


@contextmanager
def workers(jobs: int) -> Iterator[Executor | None]:
    """An executor with up to so many processes, or None where none can be started. Any error ends them at once."""
    try:
        pool = _Workers(jobs)
    except OSError as error:
        note(f"One process does all the work, since no others can be started: {error}.")
        yield None
        return
    try:
        yield pool
        pool.close()
    except BaseException as error:
        with signals.held():
            pool.kill()
            pool.close()
        if not isinstance(error, BrokenExecutor):
            raise
        if (status := pool.lost[0].exitcode) == _KILLED:
            raise LimitError(
                "A process of --jobs was killed, as happens when memory runs out, a limit that --no-limit cannot "
                "lift. Try --jobs 1, or a smaller table."
            ) from None
        raise InputError(
            f"A process of --jobs ended before its work was done, with status {status}. Try --jobs 1."
        ) from None


class _Workers(ThreadPoolExecutor):
    """Each thread hands its task to an idle process, and waits for the result."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self.lost: list[BaseProcess] = []  # in the order of their deaths
        self._jobs, self._processes = jobs, list[BaseProcess]()
        self._idle: SimpleQueue[tuple[BaseProcess, Any]] = SimpleQueue()
        if sys.platform != "win32":
            with _undisturbed():  # left to start with the first worker, it would unblock Ctrl-C
                resource_tracker.ensure_running()

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        if len(self._processes) < self._jobs:
            ours, theirs = multiprocessing.Pipe()
            # Spawning works alike on every system, and is safe beside threads.
            process = multiprocessing.get_context("spawn").Process(
                target=_serve, args=(theirs, os.getcwd(), watchdog.patience())
            )
            with _undisturbed(), theirs:
                process.start()
                self._processes.append(process)
                self._idle.put((process, ours))
        return super().submit(self._run, partial(function, *arguments, **keywords))

    def _run(self, task: Callable[[], Any]) -> Any:
        process, pipe = self._idle.get()
        try:
            pipe.send(task)
            result, error = pipe.recv()
        except (EOFError, OSError):
            self.lost.append(process)
            self.kill()  # or the command would first wait for the others' tasks
            raise BrokenExecutor from None
        finally:
            self._idle.put((process, pipe))
        if error:
            raise error
        return result

    def kill(self) -> None:
        for process in self._processes:
            process.kill()

    def close(self) -> None:
        """Waits for the running tasks, and then for the processes to end."""
        self.shutdown(cancel_futures=True)
        while not self._idle.empty():
            self._idle.get()[1].close()
        for process in self._processes:
            process.join()


@contextmanager
def _undisturbed() -> Iterator[None]:
    """For starting a new Python: deaf to the terminal, and away from a user's `signal.py` that it would import."""
    with signals.held(), chdir(os.path.dirname(os.__file__)):
        yield


def _serve(pipe: Any, folder: str, patience: float | None) -> None:
    """The life of a worker: it answers each task with a result or an error, until the pipe closes."""
    signals.ignore_the_terminal()
    Thread(target=_end_with_the_parent, daemon=True).start()
    os.dup2(2, 1)  # standard output is for the answer, whatever a game prints
    sys.stdout = sys.stderr
    os.chdir(folder)
    gc.set_threshold(2_000_000)
    if patience:
        watchdog.watch_for_endless_loops(patience)
    with suppress(EOFError, OSError):
        while True:
            task = pipe.recv_bytes()
            try:
                pipe.send((pickle.loads(task)(), None))
            except BaseException as error:
                error.add_note(traceback.format_exc())  # pickling drops the traceback
                pipe.send((None, error))


def _end_with_the_parent() -> None:
    """A parent that is killed outright cannot end its workers."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
