"""The modules beside a game's file, which it imports by their plain names.

Python keeps one module for each name, so two games would share their `settings.py`. Each folder is therefore a package
with a name of its own, and the `import` statements of its files look there first.
"""

import builtins
import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import find_spec
from types import ModuleType
from typing import Any
from zlib import crc32


@cache
def builtins_for(folder: str) -> dict[str, Any]:
    """The `__builtins__` of the files in a folder."""
    package = _Package(f"markov_folder_{crc32(os.fsencode(folder)):x}", folder)
    sys.modules[package.__name__] = package
    sys.meta_path.insert(0, _Finder(package))
    return package.__builtins__


def modules_beside(own_builtins: dict[str, Any]) -> set[str]:
    """The names of those that have been imported from the folder of these builtins."""
    package = own_builtins["__import__"].__self__
    return {name for name in list(sys.modules) if name.startswith(f"{package.__name__}.")}


class _Package(ModuleType):
    def __init__(self, name: str, folder: str) -> None:
        super().__init__(name)
        self.__path__ = [folder]
        self.__builtins__ = {**vars(builtins), "__import__": self._import}

    def _holds(self, name: str) -> bool:
        """A `random.py` does not stand in for Python's, nor a folder of data for a package that is installed."""
        if name in sys.stdlib_module_names or name == "markov":
            return False
        if f"{self.__name__}.{name}" in sys.modules:
            return True
        found = PathFinder.find_spec(name, self.__path__)
        return found is not None and (found.loader is not None or not _is_installed(name))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or not self._holds(top):
            return __import__(name, globals, locals, fromlist, level)
        found = __import__(f"{self.__name__}.{name}", fromlist=fromlist)
        return found if fromlist else sys.modules[f"{self.__name__}.{top}"]


def _is_installed(name: str) -> bool:
    found = find_spec(name)
    return found is not None and found.origin is not None


class _Finder:
    """Finds a package's modules as Python would, and has them run with its builtins."""

    def __init__(self, package: _Package) -> None:
        self._package = package

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        found = PathFinder.find_spec(name, path) if name.startswith(f"{self._package.__name__}.") else None
        if found and isinstance(found.loader, SourceFileLoader):
            found.loader = _Loader(name, found.loader.path)
        return found


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = sys.modules[self.name.partition(".")[0]].__builtins__
        super().exec_module(module)
