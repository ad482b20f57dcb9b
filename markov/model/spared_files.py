"""A script whose trials are left out would save empty results over real ones. So it is given copies to change."""

import atexit
import builtins
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from weakref import finalize

from .rounds.luck import dice_of


@contextmanager
def sparing_files(own_builtins: dict[str, Any], has_met_luck: Callable[[], bool]) -> Iterator[None]:
    """Meanwhile a game's code cannot change, remove or replace a file that exists.

    Afterwards its `open` still finds the copies, since the game may read what its file has written. What it leaves for
    the exit is dropped if it `has_met_luck`.
    """
    import shutil

    copies, own_builtins["open"] = _Copies(), builtins.open
    for_the_exit: list[Callable[[], object]] = []

    def put_off(_: object, function: Any, *arguments: Any, **keywords: Any) -> Any:
        for_the_exit.append(partial(function, *arguments, **keywords))
        return function

    with ExitStack() as stack:
        for home, name, instead in (
            *((each, "open", copies.open) for each in (vars(builtins), vars(io), own_builtins)),
            *((vars(os), name, copies.remove) for name in ("remove", "unlink")),
            *((vars(os), name, copies.replace) for name in ("replace", "rename")),
            *((vars(module), name, lambda *_, **__: None) for module, name in ((shutil, "rmtree"), (os, "rmdir"))),
            (vars(os), "mkdir", _make_a_folder),
            (vars(atexit), "register", put_off),
        ):
            stack.callback(home.update, {name: home[name]})
            home[name] = _for_a_game(instead, home[name])
        yield
    for work in () if has_met_luck() else for_the_exit:
        atexit.register(work)
    if copies.paths:
        own_builtins["open"] = partial(copies.open, builtins.open)


def _for_a_game(instead: Any, original: Callable[..., Any]) -> Callable[..., Any]:
    def call(*arguments: Any, **keywords: Any) -> Any:
        if dice_of(sys._getframe(1)):
            return instead(original, *arguments, **keywords)
        return original(*arguments, **keywords)

    return call


def _make_a_folder(original: Any, path: Any, *arguments: Any, **keywords: Any) -> None:
    """It may be one that has been spared."""
    if not os.path.isdir(path):
        original(path, *arguments, **keywords)


class _Copies:
    """Each method is given the function that it stands for."""

    def __init__(self) -> None:
        self.paths: dict[str, str] = {}  # of each file's copy

    def open(self, original: Any, file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        return original(self._path(file, is_changed=not set(mode).isdisjoint("wa+")), mode, *arguments, **keywords)

    def remove(self, original: Any, path: Any, **keywords: Any) -> None:
        original(self._path(path, is_changed=not keywords), **keywords)

    def replace(self, original: Any, src: Any, dst: Any, **keywords: Any) -> None:
        original(self._path(src, is_changed=True), self._path(dst, is_changed=True), **keywords)

    def _path(self, file: Any, is_changed: bool) -> Any:
        if not isinstance(file, str | os.PathLike):
            return file
        if (path := os.path.realpath(file)) not in self.paths and is_changed and os.path.isfile(path):
            from shutil import copy, rmtree
            from tempfile import mkdtemp

            finalize(self, rmtree, folder := mkdtemp(), ignore_errors=True)
            self.paths[path] = copy(path, folder)
        return self.paths.get(path, file)
