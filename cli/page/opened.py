"""Which of the user's files a game really reads: its modules wherever they lie, and its data."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from markov.model.faults import is_users

_SYSTEM = "/proc/", "/sys/", "/dev/", "/usr/share/", f"{Path(__file__).parent.parent}{os.sep}"


def watch_opened(report: Callable[[str], object]) -> None:
    """From now on, report each such file as this process opens it. One that it has written is its own."""
    known = set[str]()
    sys.dont_write_bytecode = True  # a copy from the same second would hide a change

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        with suppress(ValueError):
            path = source_from_cache(path)
        if path not in known and not path.startswith(_SYSTEM) and is_users(path) and not _is_pythons(path):
            known.add(path)
            if not arguments[2] & (os.O_WRONLY | os.O_RDWR) and not os.path.isdir(path):
                report(path)

    sys.addaudithook(hook)


def _is_pythons(path: str) -> bool:
    return any(path.startswith(each) for each in sys.path if each.endswith(".zip")) or ".egg-info" in path
