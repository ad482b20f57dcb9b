"""Limits and progress: the one mechanism that all long work goes through."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter, process_time
from typing import Literal, NamedTuple, TypeAlias, TypeVar

from .errors import InputError, LimitError, quoted

Progress: TypeAlias = Callable[[int, int], object]
Bounded: TypeAlias = bool | Literal["auto"]  # "auto" turns to bounds only where fractions would be slow
Item = TypeVar("Item")

# Called from deep inside a long step, so that limits and progress reach there too.
PULSE: ContextVar[Callable[[], object]] = ContextVar("pulse", default=lambda: None)

GIB = 2**30
MAX_SECONDS = 240
MAX_MEMORY = 3 * GIB  # leaves room under 4 GiB for an estimate that is low
GIVE_UP_SECONDS = 900  # for work whose cost could not be judged beforehand
PATIENCE = 10  # seconds of fractions, after which bounds="auto" turns to bounds
OR_BOUNDS = "or pass --bounds (bounds=True in Python) for proven bounds"
OR_SIMULATE = ", or estimate it with `simulate`"  # the command fits this to the game, which may be too large
_SPELL = 0.5
_SMALLER = "Try a smaller case"
_PROGRESS_TOTAL = 10_000
_SECONDS_IN = {"years": 31_557_600, "days": 86_400, "hours": 3_600, "minutes": 60}


@contextmanager
def pulsing(pulse: Callable[[], object]) -> Iterator[None]:
    """Meanwhile, long steps call this function from time to time."""
    token = PULSE.set(pulse)
    try:
        yield
    finally:
        PULSE.reset(token)


class Cost(NamedTuple):
    """Estimated seconds, on the machine of the published benchmarks, and bytes."""

    seconds: float
    memory: float = 0


class LongFractionsError(LimitError):
    """The exact answer is past the limits, though bounds on it may not be."""

    def __init__(self, reason: str, way_on: str) -> None:
        super().__init__(reason, way_on)
        self.reason, self.way_on = reason, way_on

    def __str__(self) -> str:
        return str(past_limit(self.reason, f"{self.way_on}, {OR_BOUNDS}"))


class MaybeIrrationalError(LongFractionsError):
    """No limit stands in the way: there may be no fraction to find."""

    def __str__(self) -> str:
        return f"{self.reason}. {self.way_on}, {OR_BOUNDS}."


@contextmanager
def only_fractions(way_on: str = _SMALLER) -> Iterator[None]:
    """Keeps a refusal from offering bounds, in a task that cannot use them."""
    try:
        yield
    except MaybeIrrationalError as error:
        raise LimitError(f"{error.reason}. This task needs fractions. {error.way_on}, or use `odds`.") from None
    except LongFractionsError as error:
        raise past_limit(error.reason, way_on) from None


class Pace:
    """Measures work as it goes, over spells of half a second."""

    def __init__(self) -> None:
        self._due = perf_counter() + _SPELL
        self._mark: tuple[float, float] | None = None  # the time and the work done, at the end of the last spell
        self._last = 0.0

    def is_due(self) -> bool:
        return perf_counter() >= self._due

    def measure(self, done: float) -> float | None:
        """After a spell, the seconds for each unit of work: the lower of the last two, lest one hard item mislead."""
        if not self.is_due():
            return None
        now, earlier = process_time(), self._last
        if self._mark:
            self._last = (now - self._mark[0]) / (done - self._mark[1] or 1)
        self._mark, self._due = (now, done), perf_counter() + _SPELL
        return min(earlier, self._last)


def past_limit(reason: str, way_on: str = _SMALLER + OR_SIMULATE) -> LimitError:
    return LimitError(f"{reason}. {way_on}. To go ahead anyway, pass --no-limit (no_limit=True in Python).")


def _duration(seconds: float) -> str:
    if seconds > 1000 * _SECONDS_IN["years"]:
        return "over 1,000 years"
    unit = next((unit for unit, length in _SECONDS_IN.items() if seconds >= 2 * length), "minutes")
    return f"about {seconds / _SECONDS_IN[unit]:.0f} {unit}"


def _need(cost: Cost) -> str:
    if MAX_SECONDS < cost.seconds < 2 * MAX_SECONDS:
        return f"take longer than the limit of {MAX_SECONDS // 60} minutes"
    if cost.seconds > MAX_SECONDS:
        return f"take {_duration(cost.seconds)}, and the limit is {MAX_SECONDS // 60} minutes"
    return f"need about {cost.memory / GIB:.1f} GiB of memory, and the limit is {MAX_MEMORY // GIB} GiB"


class Work:
    """A job's limits and its progress. Stages nest, each taking a share of the one around it."""

    def __init__(self, progress: Progress | None = None, no_limit: bool = False, bounds: Bounded = False) -> None:
        if progress is not None and not callable(progress):
            raise InputError("`progress` must be a function that takes the work done and the total.")
        if bounds not in (True, False, "auto"):
            raise InputError(f'`bounds` is True, False or "auto", not {quoted(bounds)}.')
        self.no_limit = no_limit
        self.bounds: Bounded = "auto" if bounds == "auto" else bool(bounds)
        self.has_patience = bounds == "auto"
        self.progress = progress
        self._spans: list[tuple[float, float]] = []
        self._done = 0.0
        self._began = process_time()
        self._is_impatient = False
        self._now, self._next_look = self._began, 0.0  # asking for the time used is slow, so it is seldom done
        self._on_fractions = 0.0  # seconds so far
        self._since: float | None = None  # when the present work on fractions began

    def allows(self, cost: Cost, seconds: float = MAX_SECONDS) -> bool:
        return self.no_limit or (cost.seconds <= seconds and cost.memory <= MAX_MEMORY)

    def require(self, cost: Cost, what: str, *way_on: str) -> None:
        """Refuse work that is past the limits."""
        if not self.allows(cost):
            raise past_limit(f"{what} would {_need(cost)}", *way_on)

    def require_fractions(self, cost: Cost, what: str = "The exact fractions", way_on: str = _SMALLER) -> None:
        """Refuse work still to come that is long only because it is exact."""
        if not self.has_time_for(cost):
            need = f"take over {PATIENCE} seconds" if self._is_impatient else _need(cost)
            raise LongFractionsError(f"{what} would {need}", way_on)

    def has_time_for(self, fractions: Cost) -> bool:
        if self._is_impatient:
            spent = self._on_fractions + (0 if self._since is None else max(self._now - self._since, 0))
            return spent + fractions.seconds <= PATIENCE and fractions.memory <= MAX_MEMORY
        return self.allows(fractions)

    @contextmanager
    def impatient(self) -> Iterator[None]:
        """Give up on fractions once they have taken, or would take, longer than `PATIENCE` in all."""
        before, self._is_impatient = self._is_impatient, True
        try:
            yield
        finally:
            self._is_impatient = before

    @contextmanager
    def on_fractions(self) -> Iterator[None]:
        """Mark the work that bounds would save."""
        if self._since is not None:
            yield
            return
        self._since = began = process_time()
        try:
            yield
        finally:
            self._on_fractions, self._since = self._on_fractions + process_time() - began, None

    @contextmanager
    def limits(self, apply: bool) -> Iterator[None]:
        """Apply the limits, or lift them, for one part of the work."""
        before, self.no_limit = self.no_limit, not apply
        try:
            yield
        finally:
            self.no_limit = before

    @contextmanager
    def stage(self, share: float = 1.0) -> Iterator[None]:
        """Do a part of the work. The outermost stage is a whole job, and starts again from nothing."""
        if self._spans:
            low, high = self._spans[-1]
            self._spans.append((self._done, min(high, self._done + share * (high - low))))
        else:
            self._done, self._began = 0.0, process_time()
            self._spans.append((0.0, 1.0))
        try:
            yield
            self.report(1.0)
        finally:
            self._spans.pop()

    def report(self, fraction: float) -> None:
        """Say how much of the present stage is done."""
        if not self._spans:
            return
        if perf_counter() >= self._next_look:
            self._look_at_the_clock()
        low, high = self._spans[-1]
        self._done = max(self._done, low + min(fraction, 1.0) * (high - low))
        if self.progress is not None:
            self.progress(round(self._done * _PROGRESS_TOTAL), _PROGRESS_TOTAL)

    def _look_at_the_clock(self) -> None:
        self._now, self._next_look = process_time(), perf_counter() + _SPELL / 10
        if not self.no_limit and self._now - self._began > GIVE_UP_SECONDS:
            raise past_limit(f"The work has reached the limit of {GIVE_UP_SECONDS // 60} minutes")
        if self._is_impatient and self._since is not None:
            self.require_fractions(Cost(0))

    def pulse(self) -> None:
        """Show that work of no known length goes on."""
        self.report(0.0)

    def each(self, items: Sequence[Item]) -> Iterator[Item]:
        """The items, reporting progress through the present stage as they are taken."""
        stride = len(items) // 500 + 1
        for first in range(0, len(items), stride):
            self.report(first / len(items))
            yield from items[first : first + stride]
