"""What a user's constructor or `start` changes outside its game, such as a global or a default, no other game sees.

Each matchup has a *scene*, which holds those changes while another is in use.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from copy import deepcopy
from itertools import count
from typing import Any, TypeAlias

from ..errors import InputError
from .rounds.caches import cached_functions
from .rounds.outside import Glimpse, Outside, Watch

Scene: TypeAlias = list[tuple[Watch, list[Any]]]
_WHOLE = re.compile(r"count\(([-\d, ]+)\)").fullmatch


class Scenes:
    """Those of the games of some classes, of which none has been built yet."""

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes = list(classes)
        self._watch(Outside(self._classes))
        self._scene: Scene = []
        self._empty = [each for each in cached_functions(self._outside) if not each.cache_info().currsize]
        self._used: list[Any] = []  # by the last constructor, which may have changed what they gave it
        self._is_set_up = False  # whether that has changed anything

    def _watch(self, outside: Outside) -> None:
        self._outside, self._glimpse, self._changed = outside, Glimpse(outside.watches), list[Watch]()

    def _has_changed_again(self) -> bool:
        """Since the last look. `_changed` is then all that is not as it was at first."""
        if differs := self._glimpse.differs():
            self._changed = list(filter(Watch.has_changed, self._outside.watches))
        return differs

    def change_to(self, scene: Scene) -> None:
        if scene is not self._scene:
            self._has_changed_again()
            self._scene[:] = [(watch, watch.read()) for watch in self._changed]
            for watch, contents in *((watch, watch.first) for watch in self._changed), *scene:
                watch.put(contents)
            self._scene = scene

    def clear(self) -> None:
        """Have all as it was at first. Caches may be slow to fill, and so are kept if nothing else has changed."""
        self._has_changed_again()
        is_replayed = not any(hasattr(cls, "round") for cls in self._classes)  # which shows up a memo that is stale
        if has_changed := self._is_set_up or not all(is_replayed and each.is_a_cache() for each in self._changed):
            self.change_to([])
        self._scene = []
        for cached in self._empty if has_changed else self._used:
            cached.cache_clear()
        if self.used_up:
            self._rewind_counts()

    def _rewind_counts(self) -> None:
        """A `count`, as of ids, cannot be put back. So whatever holds one is given a new one."""
        counts = ((each.owner, each.first[1]) for each in self._outside.watches if type(each.owner) is count)
        new = {id(old): count(*map(int, found[1].split(","))) for old, text in counts if (found := _WHOLE(text))}
        for holder in self._outside.watches:
            holder.put([new.get(id(each), each) for each in holder.first])
        if not new.keys() & (outside := Outside(self._classes)).objects.keys():
            self._watch(outside)

    @property
    def used_up(self) -> str | None:
        """The name of an iterator that has moved on."""
        iterators = (each for each in self._outside.watches if isinstance(each.owner, Iterator))
        return next((each.name for each in iterators if each.has_changed()), None)

    @contextmanager
    def new(self, is_a_twin: bool) -> Iterator[Scene]:
        """One in which a game is built. The twin of a game that is in use leaves it its caches."""
        if is_a_twin:
            self.change_to([])
        else:
            self.clear()
        if name := self.used_up:
            raise InputError(
                f"An earlier game has used the iterator `{name}`, so the next would get other values. Make it in the "
                "constructor."
            )
        before = [each.cache_info() for each in self._empty]
        self._has_changed_again()
        yield self._scene
        self._is_set_up = self._has_changed_again()
        self._used = [each for each, info in zip(self._empty, before, strict=True) if each.cache_info() != info]
        if self._is_set_up and not is_a_twin:
            for cached in set(self._empty).difference(self._used):
                cached.cache_clear()

    def own_copy(self, value: Any) -> Any:
        """That of a side or a setting. The game may know its own constants by identity, so those are not copied."""
        with suppress(Exception):
            return deepcopy(value, dict(self._outside.objects))
        return value
