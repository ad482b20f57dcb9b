"""What a round can reach outside itself. Its blocks are remembered and run out of order, so none of that may change."""

import gc
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random
from types import CodeType, FunctionType, ModuleType, NoneType
from typing import Any, TypeVar

from ....display import with_article
from ...faults import is_users
from ..dice import Dice
from .source import OutsideChangedError, codes_in, source_file

Kept = TypeVar("Kept")

_SCALARS = frozenset({int, str, NoneType, bool, float})
_OWN_BOOKS = {"functools", "logging", "_io", "re", "typing"}  # their objects change as they are used, to no effect


class Surroundings:
    """The objects that the game and its functions refer to, directly or not."""

    def __init__(self, game: Any) -> None:
        self.state: Any = None  # the round's, whose objects lie outside it if they are equal only to themselves
        self.compares_identity = False
        self._unwatchable = ""  # why a change could not be seen
        self.obstacle = ""  # why the last helper that had to be run whole was
        self._game, self._modules = game, {cls.__module__ for cls in type(game).__mro__[:-1]}
        self._objects: dict[int, Any] = {}
        self._made_inside: set[type] = set()
        self._scan()

    def _scan(self) -> None:
        self.names: set[str] = set()  # all that the game's code mentions
        self.numbers: set[int] = set()  # and all that it holds
        self.functions: list[FunctionType] = []  # of the game's own
        self._watched: list[Any] = []
        waiting, met = [self._game, type(self._game)], set()
        waiting += _by_identity(self.state)
        while waiting:
            value = waiting.pop()
            if type(value) is int:
                self.numbers.add(abs(value))
            elif type(value) not in _SCALARS and id(value) not in met:
                met.add(id(self.keep(value)))
                waiting += self._parts(value)
        self._copies = list(map(_contents, self._watched))
        self.size = len(self._watched) + sum(map(len, self._copies))
        self._buffers = [each for each in self._watched if hasattr(each, "tobytes") or type(each) is bytearray]
        self._before = gc.get_referents(*self._watched), list(map(_bytes, self._buffers))

    def _is_the_games(self, module: str | None, file: str | None) -> bool:
        return module in self._modules or bool(file and is_users(file))

    def _parts(self, value: Any) -> list[Any]:
        if isinstance(value, Dice):
            self._unwatchable = "it keeps the dice outside the round"
            return []
        if isinstance(value, FunctionType):
            if not self._is_the_games(value.__globals__.get("__name__"), value.__code__.co_filename):
                return [getattr(value, "__wrapped__", None)]
            names = {name for code in codes_in(value.__code__) for name in code.co_names}
            self.names |= names
            self.compares_identity |= source_file(value.__code__).compares_identity(value.__globals__)
            self.functions.append(value)
            self._watched += [] if any(value.__globals__ is each for each in self._watched) else [value.__globals__]
            used = [value.__globals__[name] for name in names if name in value.__globals__]
            constants = [each for code in codes_in(value.__code__) for each in code.co_consts]
            return [*used, *constants, value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if isinstance(value, ModuleType):
            return [vars(value)] if self._is_the_games(None, getattr(value, "__file__", None)) else []
        if isinstance(value, type):
            if not self._is_the_games(value.__module__, getattr(sys.modules.get(value.__module__), "__file__", None)):
                return []
            self._watched += [each for each in gc.get_referents(value) if type(each) is dict]
            own = [each for name, each in vars(value).items() if callable(each) or not name.startswith(("__", "_abc_"))]
            return [*value.__bases__, *own]
        if type(value) is dict and "__builtins__" in value:  # a module's variables
            self._watched.append(value)
            return [each for name, each in value.items() if not name.startswith("__")]
        if isinstance(value, CodeType) or type(value).__module__.partition(".")[0] in _OWN_BOOKS - {"functools"}:
            return []
        if isinstance(value, Iterator | Random):
            self._unwatchable = f"it can reach a `{type(value).__name__}` outside its state, which use changes"
        attributes = getattr(value, "__dict__", None)  # to ask for it makes it, which would otherwise be a change
        if type(value).__module__ not in _OWN_BOOKS:
            self._watched.append(value)
        return [attributes, *gc.get_referents(value)]

    def keep(self, value: Kept) -> Kept:
        """Count an object as outside the round."""
        self._objects[id(value)] = value
        return value

    def holds(self, value: object) -> bool:
        """Whether an object is from outside. Since caches fill late, a class is looked for anew until one is not."""
        if id(value) not in self._objects and type(value) not in self._made_inside:
            self.require_unchanged()
            self._scan()
            if id(value) not in self._objects:
                self._made_inside.add(type(value))
        return id(value) in self._objects

    def require_unchanged(self) -> None:
        """A dictionary may gain keys, as a cache does."""
        if self._unwatchable:
            raise OutsideChangedError(self._unwatchable)
        buffers = self._buffers and list(map(_bytes, self._buffers))
        if _is_same(gc.get_referents(*self._watched), self._before[0]) and buffers == self._before[1]:
            return
        for value, before in zip(self._watched, self._copies, strict=True):
            if isinstance(before, dict):
                for key in (key for key, old in before.items() if key not in value or value[key] is not old):
                    raise OutsideChangedError(f"it changes `{key}`, which lies outside its state")
            elif not _is_same(gc.get_referents(value), before):
                raise OutsideChangedError(f"it changes {with_article(type(value).__name__)} outside its state")
        if buffers != self._before[1]:
            raise OutsideChangedError("it changes an array that lies outside its state")
        self._scan()
        if self._unwatchable:
            self.require_unchanged()


def _contents(value: Any) -> Any:
    return dict(value) if isinstance(value, dict) and not isinstance(value, Counter) else gc.get_referents(value)


def _bytes(buffer: Any) -> bytes:
    return buffer.tobytes() if hasattr(buffer, "tobytes") else bytes(buffer)


def _is_same(now: list[Any], before: list[Any]) -> bool:
    try:
        return now == before
    except ValueError:  # arrays, which are compared only if they are not the same object
        return False


def _by_identity(state: Any) -> list[Any]:
    """The objects in a state that are equal only to themselves."""
    if type(state) in _SCALARS or isinstance(state, type):
        return []
    if not any("__eq__" in vars(base) for base in type(state).__mro__[:-1]):
        return [state]
    return [found for part in gc.get_referents(state) for found in _by_identity(part)]
