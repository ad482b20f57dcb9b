"""Says where a fault in a user's game lies: the file, the line, and the state at the time."""

import inspect
import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import current_thread, main_thread
from traceback import walk_tb
from types import FrameType, ModuleType, TracebackType
from typing import Any, NoReturn, TypeVar

from ..errors import RESERVE, InputError, MarkovError, quoted
from ..limits import is_stop, stop
from .inner import StartAgainError, as_text

Error = TypeVar("Error", bound=BaseException)

USUAL_CAUSES = (
    "The usual causes are memory outside the state, as on `self` or in a global, and luck from elsewhere than `dice`. "
    "Keep all that changes in the state, and ask `dice` for all luck; a simulator has its own variables, and `random`."
)
LEFT_TO_LUCK = "__left_to_luck__"  # a file's global that has the line of each variable which luck would have set
_GAMES: set[str] = set()
_NO_STATE = object()
_LIBRARY = os.path.dirname(os.path.dirname(__file__)) + os.sep
_STANDARD = os.path.dirname(os.__file__) + os.sep


def take_for_users(file: str) -> None:
    """Count a game's file as the user's wherever it lies and, if it is in an installed package, all of that."""
    before, packages, rest = file.partition(f"{os.sep}site-packages{os.sep}")
    is_apart = packages and os.sep in rest and not file.startswith(_LIBRARY)
    _GAMES.add(f"{before}{packages}{rest.partition(os.sep)[0]}{os.sep}" if is_apart else file)
    is_users.cache_clear()


@cache
def is_users(file: str) -> bool:
    """Whether code is outside this package, the standard library and other installed packages, or is a game's."""
    if file.startswith(tuple(_GAMES)):
        return True
    return not (file.startswith((_LIBRARY, _STANDARD, "<frozen")) or f"{os.sep}site-packages{os.sep}" in file)


def runs_users_code(frame: FrameType) -> bool:
    """Whether a frame is the user's. The command's own code is not, though it lies outside this package."""
    return is_users(frame.f_code.co_filename) and not str(frame.f_globals.get("__package__")).startswith("markov_cli")


@contextmanager
def heeding_ctrl_c() -> Iterator[None]:
    """Ctrl-C ends the work even if the game's own `except` swallows it, and so has played wrongly."""
    if current_thread() is not main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return

    def interrupt(*_: object) -> NoReturn:
        stop(KeyboardInterrupt())

    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def place(file: str, line: int | None) -> str:
    return f"{os.path.basename(file)}, line {line}"


def _last_users_line(traceback: TracebackType | None) -> str | None:
    """The innermost of the user's lines. Code with no file, such as a dataclass's own methods, comes last."""
    lines: list[tuple[bool, int, str]] = []
    while traceback:
        file = traceback.tb_frame.f_code.co_filename
        if runs_users_code(traceback.tb_frame):
            lines.append((not file.startswith("<"), len(lines), place(file, traceback.tb_lineno)))
        traceback = traceback.tb_next
    return max(lines)[2] if lines else None


def _left_to_luck(error: NameError | AttributeError) -> str | None:
    if isinstance(error, AttributeError):
        homes = [vars(error.obj)] if isinstance(error.obj, ModuleType) else []
    else:
        homes = [frame.f_globals for frame, _ in walk_tb(error.__traceback__)]
    return next(filter(None, (home.get(LEFT_TO_LUCK, {}).get(error.name) for home in homes)), None)


def set_by_luck(what: str, line: str) -> str:
    cause = f"{what} is set by luck, input or a trial as the file loads, at {line}"
    return f"{cause}. Those would be the odds of one deal. Do that in the game or, if it is no part of it, remove it."


def _first_line(method: Any) -> str | None:
    code = getattr(inspect.unwrap(method), "__code__", None)
    return place(code.co_filename, code.co_firstlineno) if code and is_users(code.co_filename) else None


def located(error: Error) -> Error:
    """Marks an error as one that already names its line."""
    vars(error)["is_located"] = True
    return error


def blame(
    error: BaseException, method: object, in_file: bool, state: Any = _NO_STATE, *, otherwise: str | None = None
) -> NoReturn:
    """Raise the error with its place. Python's own errors keep their class, unless the game came from a file.

    `otherwise` is the cause where it has no place in the user's code.
    """
    if isinstance(error, MemoryError):
        RESERVE.clear()  # Python 3.11 may crash as it leaves a `with`
    if isinstance(error, MemoryError | StartAgainError) or vars(error).get("is_located") or is_stop(error):
        raise error
    if isinstance(error.__cause__, StopIteration) and not _last_users_line(error.__traceback__):
        error = error.__cause__  # a generator of ours has turned it into a RuntimeError
    where = _last_users_line(error.__traceback__) or _first_line(method)
    if where is None and otherwise and not isinstance(error, MarkovError):
        raise InputError(
            f"{otherwise}: {quoted(state, 80)}. `markov new` writes the whole rules, to change."
        ) from error
    if where is None:
        raise error
    if isinstance(error, NameError | AttributeError) and (line := _left_to_luck(error)):
        raise located(InputError(set_by_luck(f"{where}: `{error.name}`", line))) from None
    if state is not _NO_STATE:
        where += f", in state {quoted(as_text(state), 80)}"
    if isinstance(error, MarkovError):
        raise located(type(error)(f"{where}: {error}")) from None
    if not in_file:
        error.add_note(f"The game failed at {where}.")
        raise located(error)
    cause = "The file calls exit()" if isinstance(error, SystemExit) else f"{type(error).__name__}: {error}"
    raise located(InputError(f"{where}: {cause[:300].rstrip('.: ')}. Mend the file there.")) from error
