"""Limits and progress.

A task enters `limited`, and all long work below it calls `tick`, which reports progress and stops the work once its
time or memory is used up. What is plainly too large is refused beforehand by its *size*: a count, such as of states,
divided by the most that is admitted.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from math import inf
from time import perf_counter, process_time
from typing import NoReturn, TypeAlias, TypeVar

from .errors import InputError, LimitError

Progress: TypeAlias = Callable[[int, int], object]
Item = TypeVar("Item")

GIB = 2**30
MAX_SECONDS = 240  # of the processor's
MAX_MEMORY = 3 * GIB
PATIENCE = 10  # seconds that are spent on fractions where bounds would do
OR_BOUNDS = "or pass --bounds (bounds=True in Python) for proven bounds"
OR_SIMULATE = ", or estimate it with `simulate`"  # the command fits this to the game, which may be too large
SMALLER = "Try a smaller case"
_BETWEEN_LOOKS = 0.05  # seconds; asking for the time and memory used is slow
_BEFORE_MEMORY = 0.5  # seconds; a quick answer need not wait for psutil to load
_TOTAL = 10_000


class LongFractionsError(LimitError):
    """The exact answer is past the limits, though bounds on it may not be."""

    def __init__(self, reason: str, way_on: str = SMALLER) -> None:
        super().__init__(reason, way_on)
        self.reason, self.way_on = reason, way_on

    def __str__(self) -> str:
        return str(past_limit(self.reason, f"{self.way_on}, {OR_BOUNDS}"))


class MaybeIrrationalError(LongFractionsError):
    """No limit stands in the way: there may be no fraction to find."""

    def __str__(self) -> str:
        return f"{self.reason}. {self.way_on}, {OR_BOUNDS}."


def past_limit(reason: str, way_on: str = SMALLER + OR_SIMULATE) -> LimitError:
    return LimitError(f"{reason}. {way_on}. To go ahead anyway, pass --no-limit (no_limit=True in Python).")


def out_of_time() -> str:
    return f"The work has reached the limit of {MAX_SECONDS / 60:g} minutes"


def out_of_memory() -> str:
    return f"The work has filled {MAX_MEMORY / GIB:g} GiB of memory, the limit"


class _Run:
    """One task, as far as it has got."""

    __slots__ = ("__dict__", "next_look", "steps_left")  # which `tick` reads

    def __init__(self, progress: Progress | None, no_limit: bool, seconds: float) -> None:
        self.progress, self.no_limit = progress, no_limit
        self.began = self.looked = process_time()
        self.end = self.deadline = self.began + seconds  # of the whole task; and of the present part
        self.too_late = out_of_time()
        self.room = 1.0  # the largest size that is admitted
        self.patience, self.is_on_fractions, self.spent_on_fractions = inf, False, 0.0
        self.done = self.reached = 0.0  # as last reported; and by the loop that is running
        self.ceiling = 1.0  # where the present item of that loop ends
        self.next_look, self._first_memory = 0.0, 0
        self.steps_left = inf  # in a part that has only so many
        self.stopped_by: BaseException | None = None
        self.status: Callable[[], str] | None = None

    def look(self) -> None:
        if self.stopped_by:
            raise self.stopped_by
        now = process_time()
        self.spent_on_fractions += (now - self.looked) * self.is_on_fractions
        self.looked, self.next_look = now, perf_counter() + _BETWEEN_LOOKS
        self.done = max(self.done, self.reached)
        if self.progress:
            self.progress(round(self.done * _TOTAL), _TOTAL)
        self.require_patience()
        refusal = LongFractionsError if self.is_on_fractions else past_limit
        if not self.no_limit and now > self.deadline:
            stop(refusal(self.too_late))
        if not self.no_limit and self._has_filled_memory():
            if self.is_on_fractions:  # bounds may yet do
                raise LongFractionsError(out_of_memory())
            stop(past_limit(out_of_memory()))

    def require_patience(self) -> None:
        if self.is_on_fractions and self.spent_on_fractions > self.patience:
            raise LongFractionsError(f"The exact fractions take over {self.patience:g} seconds")

    def _has_filled_memory(self) -> bool:
        """What the caller's own program held before does not count."""
        if self.looked < self.began + _BEFORE_MEMORY or self.deadline == inf:
            return False
        try:
            from psutil import Process
        except ModuleNotFoundError:  # a browser has a limit of its own
            return False
        memory = Process().memory_info().rss
        self._first_memory = self._first_memory or memory
        return memory - self._first_memory > MAX_MEMORY


_NO_TASK = _Run(None, False, inf)
_RUN = ContextVar("run", default=_NO_TASK)


@contextmanager
def _changed(**values: object) -> Iterator[_Run]:
    run = _RUN.get()
    before = {name: getattr(run, name) for name in values}
    for name, value in values.items():
        setattr(run, name, value)
    try:
        yield run
    finally:
        for name, value in before.items():
            setattr(run, name, value)


@contextmanager
def limited(progress: Progress | None = None, no_limit: bool = False) -> Iterator[None]:
    """Do a task. One that is part of another shares its limits, and its progress unless it is given its own."""
    require_progress(progress)
    if progress is None and _RUN.get() is not _NO_TASK:
        with lifted(no_limit or is_lifted()):
            yield
        return
    token = _RUN.set(_Run(progress, no_limit, MAX_SECONDS))
    try:
        with _unstopped():
            yield
    finally:
        _RUN.reset(token)
    if progress:
        progress(_TOTAL, _TOTAL)


def tell(status: Callable[[], str]) -> None:
    """Give the way to say how far the task has got, and why it is slow."""
    if (run := _RUN.get()) is not _NO_TASK:
        run.status = status


def status() -> str | None:
    run = _RUN.get()
    return run.status() if run.status else None


def stop(error: BaseException) -> NoReturn:
    """End the work with this error, which is raised again if a game's own `except` swallows it."""
    run = _RUN.get()
    if run is not _NO_TASK:
        run.stopped_by, run.next_look = error, 0
    raise error


def is_stop(error: BaseException) -> bool:
    return error is _RUN.get().stopped_by


@contextmanager
def _unstopped() -> Iterator[None]:
    with _changed(stopped_by=None) as run:
        yield
        if run.stopped_by:
            raise run.stopped_by


def require_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        raise InputError("`progress` must be a function that takes the work done and the total.")


def lifted(no_limit: bool = True) -> AbstractContextManager[object]:
    """Lift the limits, or apply them, for one part of the work."""
    if is_lifted() and not no_limit:
        return _changed(no_limit=False, deadline=process_time() + MAX_SECONDS, end=process_time() + MAX_SECONDS)
    return _changed(no_limit=no_limit)


def is_lifted() -> bool:
    return _RUN.get().no_limit


def seconds_left() -> float:
    """Of the whole task's."""
    run = _RUN.get()
    return inf if run.no_limit else run.end - process_time()


@contextmanager
def at_most(seconds: float, too_late: str) -> Iterator[None]:
    """Give one part of the work less time than the whole has, and admit only sizes that have some hope in that time."""
    run, deadline = _RUN.get(), process_time() + seconds
    if deadline >= run.deadline:
        yield
        return
    run.next_look = min(run.next_look, perf_counter() + seconds)
    with _changed(deadline=deadline, too_late=too_late, room=min(run.room, 2 * seconds / MAX_SECONDS)), _unstopped():
        yield


def tick() -> None:
    """Show that the work goes on. It raises `LimitError` at a limit."""
    run = _RUN.get()
    run.steps_left -= 1
    if run.steps_left < 0:
        raise LimitError("This part of the work has had all its steps.")
    if perf_counter() >= run.next_look:
        run.look()


@contextmanager
def at_most_steps(steps: int, size: float) -> Iterator[None]:
    """Give one part of the work so many ticks, and so large a size. Unlike time, that is the same on every machine."""
    run = _RUN.get()
    with nullcontext() if is_lifted() else _changed(steps_left=steps, room=min(run.room, size)):
        yield


@contextmanager
def advancing(share: float = 0.5) -> Iterator[Callable[..., None]]:
    """For a long loop, which takes this share of the progress that is left. It gives a `tick` that is told how much of
    the loop is done, and how much will be after the present item."""
    run = _RUN.get()
    low, width = run.done, share * max(run.ceiling - run.done, 0)

    def advance(done: float, then: float = 0) -> None:
        run.reached, run.ceiling = low + width * min(done, 1), low + width * min(then, 1)
        if perf_counter() >= run.next_look:
            run.look()

    with _changed(reached=low, ceiling=run.ceiling):
        yield advance


def tracked(items: Sequence[Item], share: float = 0.5) -> Iterator[Item]:
    """The items, with ticks and progress as they are taken."""
    stride = min(len(items) // 500 + 1, 256)
    with advancing(share) as advance:
        for first in range(0, len(items), stride):
            advance(first / len(items), (first + stride) / len(items))
            yield from items[first : first + stride]


def admits(size: float) -> bool:
    return is_lifted() or size <= _RUN.get().room


def require(size: float, what: str, way_on: str = SMALLER + OR_SIMULATE) -> None:
    """Refuse at once what is plainly too large."""
    if not admits(size):
        raise past_limit(_too_large(what), way_on)


def require_fractions(size: float, what: str = "Finding the exact fractions", way_on: str = SMALLER) -> None:
    """The same, for work that is large only because it is exact."""
    if not admits(size) or size * MAX_SECONDS > max(_RUN.get().patience, 0):
        raise LongFractionsError(_too_large(what), way_on)


def _too_large(what: str) -> str:
    return f"{what} is too much for the limits of {MAX_SECONDS / 60:g} minutes and {MAX_MEMORY / GIB:g} GiB"


def impatient(share: float = 1) -> AbstractContextManager[object]:
    """Give up on fractions once the task has spent that share of `PATIENCE` on them."""
    return _changed(patience=min(_RUN.get().patience, share * PATIENCE))


def is_impatient() -> bool:
    return _RUN.get().patience < inf


@contextmanager
def on_fractions() -> Iterator[None]:
    """Mark the work that bounds would save."""
    tick()
    with _changed(is_on_fractions=True) as run:
        run.require_patience()
        yield


@contextmanager
def only_fractions(way_on: str = SMALLER) -> Iterator[None]:
    """Keep a refusal from offering bounds, in a task that cannot use them."""
    try:
        yield
    except MaybeIrrationalError as error:
        raise LimitError(f"{error.reason}. This task needs fractions. {error.way_on}, or use `odds`.") from None
    except LongFractionsError as error:
        raise past_limit(error.reason, way_on) from None
