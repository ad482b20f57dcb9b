"""Streams that may be closed, full or no longer read, for our own text and Typer's alike."""

import errno
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

from markov.errors import InputError


class Outlet:
    """Stands in for a stream. If its reader goes away, the rest is dropped; any other failure is one message."""

    def __init__(self, stream: IO[Any], name: str | None) -> None:
        self._stream, self._name = stream, name  # with no name, there is nowhere to tell of a failure
        self.is_closed = False  # whether the reader has had enough, as `head` does

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, data: Any) -> int:
        self._attempt(self._stream.write, data)
        return len(data)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[..., object], *arguments: object) -> None:
        try:
            action(*arguments)
        except OSError as error:
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())  # or what is buffered fails again on the way out
            self.is_closed = True
            has_no_reader = error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32")
            if self._name and not has_no_reader:
                cause = "It is not open for writing" if error.errno == errno.EBADF else error.strerror
                raise InputError(f"Cannot write {self._name}: {cause}. Send it somewhere else.") from None


def prepare_standard_streams() -> None:
    """Makes them safe for any text. A closed one gets a stand-in that fails, or the next file would take its number."""
    for name, access, mode in ("stdin", os.O_WRONLY, "r"), ("stdout", os.O_RDONLY, "w"), ("stderr", os.O_WRONLY, "w"):
        if getattr(sys, name) is None:
            os.set_inheritable(descriptor := os.open(os.devnull, access), True)
            setattr(sys, name, os.fdopen(descriptor, mode))
    for stream in sys.stdout, sys.stderr:
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
