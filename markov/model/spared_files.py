"""A script whose trials are left out would save empty results over real ones. So it is given copies to change."""

import atexit
import builtins
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from .rounds.luck import dice_of


@contextmanager
def sparing_files(own_builtins: dict[str, Any]) -> Iterator[None]:
    """Meanwhile a game's code cannot change, remove or replace a file that exists, nor leave work for the exit."""
    with ExitStack() as stack:
        copies = _Copies(stack)
        for home, name, instead in (
            *((each, "open", copies.open) for each in (vars(builtins), vars(io), own_builtins)),
            *((vars(os), name, copies.remove) for name in ("remove", "unlink")),
            *((vars(os), name, copies.replace) for name in ("replace", "rename")),
            (vars(atexit), "register", lambda _, function, *arguments, **keywords: function),
        ):
            stack.callback(home.update, {name: home[name]})
            home[name] = _for_a_game(instead, home[name])
        yield


def _for_a_game(instead: Any, original: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        if dice_of(sys._getframe(1)):
            return instead(original, *arguments, **keywords)
        return original(*arguments, **keywords)

    return call


class _Copies:
    """Each method is given the function that it stands for."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._paths = stack, dict[str, str]()

    def open(self, original: Any, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        return original(self._path(file, is_changed=not set(mode).isdisjoint("wa+")), mode, *arguments, **keywords)

    def remove(self, original: Any, path: Any, **keywords: Any) -> None:
        original(self._path(path, is_changed=not keywords), **keywords)

    def replace(self, original: Any, src: Any, dst: Any, **keywords: Any) -> None:
        original(self._path(src, is_changed=True), self._path(dst, is_changed=True), **keywords)

    def _path(self, file: Any, is_changed: bool) -> Any:
        if not isinstance(file, str | os.PathLike):
            return file
        if (path := os.path.realpath(file)) not in self._paths and is_changed and os.path.isfile(path):
            from shutil import copy
            from tempfile import TemporaryDirectory

            folder = self._stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
            self._paths[path] = copy(path, folder)
        return self._paths.get(path, file)
