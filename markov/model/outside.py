"""What a game can reach outside its state: the variables of its file, and the global sources of luck."""

import pickle
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any

from ..errors import InputError

_QUIET_SECONDS = 0.02


class FileVariables:
    """The globals of a game's file and the attributes of its classes, so that they can be had as they were loaded."""

    def __init__(self, module: ModuleType) -> None:
        classes = [each for each in vars(module).values() if isinstance(each, type)]
        self._owners = [module, *(cls for cls in classes if cls.__module__ == module.__name__)]
        self._loaded = self.pickled()

    def pickled(self) -> dict[tuple[Any, str], bytes]:
        """Each variable's value now, by its owner and name. What cannot be pickled is left out."""
        found = {}
        for owner in self._owners:
            for name, value in list(vars(owner).items()):
                if not name.startswith(("__", "_value2member_map_")) and not isinstance(value, type | ModuleType):
                    with suppress(Exception):
                        found[owner, name] = pickle.dumps(value)
        return found

    def piled_up(self, build: Callable[[], object]) -> str | None:
        """The name of one that building a game changes, and that is not as it would be after only this game."""
        now = self.pickled()
        if changed := [key for key, value in now.items() if self._loaded.get(key, value) != value]:
            with self.as_loaded():
                build()
                fresh = self.pickled()
            return next((key[1] for key in changed if fresh.get(key) not in (now[key], self._loaded[key])), None)
        return None

    @contextmanager
    def as_loaded(self) -> Iterator[None]:
        """Put a copy of its first value in each variable that has changed, for the length of the block."""
        changed = {
            key: vars(key[0])[key[1]] for key, now in self.pickled().items() if self._loaded.get(key, now) != now
        }
        for owner, name in changed:
            with suppress(Exception):
                setattr(owner, name, pickle.loads(self._loaded[owner, name]))
        try:
            yield
        finally:
            for (owner, name), value in changed.items():
                with suppress(Exception):
                    setattr(owner, name, value)


def global_luck() -> tuple[object, object]:
    """The states of the global generators of `random` and NumPy, through which most libraries roll too."""
    python = getattr(sys.modules.get("random"), "getstate", tuple)
    numpy = getattr(sys.modules.get("numpy.random"), "get_state", None)
    return python(), numpy and pickle.dumps(numpy(legacy=False))


def without_global_luck(call: Callable[[], Any]) -> Any:
    """The call's result, unless it moves a global generator on every time. One that seeds it leaves it where it was."""
    for _ in range(3):
        before, result = global_luck(), call()
        if global_luck() == before:
            return result
    before = global_luck()
    time.sleep(_QUIET_SECONDS)
    if global_luck() == before:  # or else it is another thread that rolls
        raise InputError(
            "The game takes luck from `random` or `numpy.random`, which cannot be followed. Ask `dice` for it in "
            "`round`, as with dice.roll(6) or dice.draw(2, cards); or return a Chance from `step`."
        )
    return result
