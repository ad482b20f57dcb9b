"""A script whose trials are left out would save empty results over real ones. So it is given copies to write to."""

import builtins
import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .rounds.luck import dice_of


@contextmanager
def sparing_files(own_builtins: dict[str, Any]) -> Iterator[None]:
    """Meanwhile a file that a game's code opens for writing is a copy, from which it then also reads."""
    really_open, copies = io.open, dict[str, str]()

    def open_a_copy(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        if isinstance(file, str | os.PathLike) and dice_of(sys._getframe(1)):
            path = os.path.realpath(file)
            if path not in copies and not set(mode).isdisjoint("wax+"):
                copies[path] = _copy_of(path, stack)
            file = copies.get(path, file)
        return really_open(file, mode, *arguments, **keywords)

    with ExitStack() as stack:
        for home in vars(builtins), vars(io), own_builtins:
            stack.callback(home.update, open=home["open"])
            home["open"] = open_a_copy
        yield


def _copy_of(path: str, stack: ExitStack) -> str:
    from shutil import copyfile
    from tempfile import TemporaryDirectory

    copy = os.path.join(stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)), "copy")
    return copyfile(path, copy) if os.path.isfile(path) else copy
