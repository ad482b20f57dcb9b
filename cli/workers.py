"""Processes that work for `--jobs` and for the page. Any can be killed, and none writes to standard output.

Each has pipes of its own, which close when it dies. `ProcessPoolExecutor` shares one among all, and so waits for ever
if a worker is killed half way through sending a result.
"""

import gc
import os
import pickle
import sys
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from queue import SimpleQueue
from subprocess import PIPE, Popen
from typing import IO, Any

from markov.errors import MarkovError
from markov.limits import is_lifted, limited

from .supervisor import beat, cause_of_death, follow_the_parent

_replies: IO[bytes] | None = None  # in a worker


class Worker:
    """A process that calls the functions that it is sent. While it waits for the first, it may `warm_up`."""

    def __init__(self, warm_up: Callable[[], object] = tuple) -> None:
        # With -P, a user's `random.py` in the current folder does not stand in for Python's.
        command = sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"
        process: Any = Popen(command, stdin=PIPE, stdout=PIPE)
        self._process, self._no_limit = process, is_lifted()
        self._process.stdin.write(pickle.dumps(warm_up))
        self._process.stdin.flush()

    def messages(self, task: Callable[[], Any]) -> Iterator[Any]:
        """All that the task passes to `tell`, and then what it returns."""
        request, is_last = pickle.dumps((pickle.dumps(task), self._no_limit)), False
        while not is_last:
            try:
                self._process.stdin.write(request)
                self._process.stdin.flush()
                request, (message, error, is_last) = b"", pickle.load(self._process.stdout)
            except (EOFError, OSError, ValueError, pickle.UnpicklingError):
                self.close()
                raise cause_of_death(self._process.pid, self._process.returncode) from None
            if error:
                raise error
            yield message

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in self._process.stdin, self._process.stdout:
            with suppress(OSError):
                pipe.close()


class Pool(ThreadPoolExecutor):
    """An executor whose threads each hand their task to an idle worker. If one dies, all end with its error."""

    def __init__(self, jobs: int) -> None:
        super().__init__(jobs)
        self._jobs, self._workers, self._idle = jobs, list[Worker](), SimpleQueue[Worker]()
        self._errors: list[MarkovError] = []

    def submit(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        if len(self._workers) < self._jobs:
            self._workers.append(Worker())
            self._idle.put(self._workers[-1])
        return super().submit(self._run, partial(function, *arguments, **keywords))

    def _run(self, task: Callable[[], Any]) -> Any:
        worker = self._idle.get()
        try:
            return next(worker.messages(task))
        except MarkovError as error:
            self._errors.append(error)
            self._close()  # or the command would first wait for the others' tasks
            raise self._errors[0] from None
        finally:
            self._idle.put(worker)

    def _close(self) -> None:
        for worker in self._workers:
            worker.close()

    def __exit__(self, *_error: object) -> None:
        self.shutdown(wait=False, cancel_futures=True)
        self._close()


def tell(message: Any, error: BaseException | None = None, is_last: bool = False) -> None:
    """In a worker: send a message to whoever gave it the task."""
    assert _replies
    beat()
    _replies.write(pickle.dumps((message, error, is_last)))
    _replies.flush()


def serve() -> None:
    """The life of a worker: it answers each task with a result or an error, until its pipe closes."""
    global _replies
    follow_the_parent()
    requests, _replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever a game reads or prints must stay out of those two pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    gc.set_threshold(2_000_000)
    with suppress(EOFError, OSError):
        pickle.load(requests)()
        while True:
            task, no_limit = pickle.load(requests)
            try:
                with limited(beat, no_limit):
                    beat()
                    tell(pickle.loads(task)(), is_last=True)
            except BaseException as error:
                error.add_note(traceback.format_exc())  # pickling drops the traceback
                tell(None, error, is_last=True)
            gc.collect(1)
