"""What a user's constructor or `start` changes outside its game, such as a global or a default, no other game sees.

Each matchup has a *scene*, which holds those changes while another is in use.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any, TypeAlias

from ..errors import InputError
from .rounds.caches import cached_functions, holds_only_constants
from .rounds.outside import Glimpse, Outside, Watch
from .rounds.survey import has_run_inner_imports

Scene: TypeAlias = list[tuple[Watch, list[Any]]]
_WHOLE = re.compile(r"count\(([-\d, ]+)\)").fullmatch


class Scenes:
    """Those of the games of some classes, of which none has been built yet."""

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes, self._scene = list(classes), Scene()
        self._watch(Outside(self._classes))
        if has_run_inner_imports(self.outside):
            self._watch(Outside(self._classes))
        # The file may have kept objects that a cache has given it, which must stay the ones that it gives.
        caches = filter(holds_only_constants, cached_functions(self.outside))
        self._reaches = {cached: Outside([cached]) for cached in caches}
        self._used: list[Any] = []  # by the last constructor

    def _watch(self, outside: Outside) -> None:
        self.outside, self._glimpse, self._changed = outside, Glimpse(outside.watches), list[Watch]()

    def change_to(self, scene: Scene) -> None:
        if scene is not self._scene:
            if self._glimpse.differs():
                self._changed = list(filter(Watch.has_changed, self.outside.watches))
            self._scene[:] = [(watch, watch.read()) for watch in self._changed]
            for watch, contents in *((watch, watch.first) for watch in self._changed), *scene:
                watch.put(contents)
            self._scene = scene

    def clear(self) -> None:
        """Have all as it was at first."""
        self._empty_stale_caches()
        self.change_to([])
        if self.used_up:
            self._rewind_counts()

    def _empty_stale_caches(self, but: Iterable[Any] = ()) -> None:
        """The others may be slow to fill. A constructor may have changed what one has given it."""
        given_out = {id(cached) for cached in self._used if not holds_only_constants(cached)}
        for cached in self._reaches.keys() - but:
            reach = self._reaches[cached]
            if not given_out.isdisjoint(reach.objects) or any(map(Watch.has_changed, reach.watches)):
                cached.cache_clear()

    def _rewind_counts(self) -> None:
        """A `count`, as of ids, cannot be put back. So whatever holds one is given a new one."""
        counts = ((each.owner, each.first[1]) for each in self.outside.watches if type(each.owner) is count)
        new = {id(old): count(*map(int, found[1].split(","))) for old, text in counts if (found := _WHOLE(text))}
        for holder in self.outside.watches:
            holder.put([new.get(id(each), each) for each in holder.first])
        if not new.keys() & (outside := Outside(self._classes)).objects.keys():
            self._watch(outside)

    @property
    def used_up(self) -> str | None:
        """The kind of an iterator that has moved on."""
        iterators = (each for each in self.outside.watches if isinstance(each.owner, Iterator))
        return next((type(each.owner).__name__ for each in iterators if each.has_changed()), None)

    @contextmanager
    def new(self, is_a_twin: bool) -> Iterator[Scene]:
        """One in which a game is built. The twin of a game that is in use leaves it its caches."""
        if is_a_twin:
            self.change_to([])
        else:
            self.clear()
        if kind := self.used_up:
            raise InputError(
                f"An earlier game has used up some of a `{kind}` that the class or its file keeps, so the next would "
                "get other values. Make it in the constructor."
            )
        before = {cached: cached.cache_info() for cached in self._reaches}
        yield self._scene
        if not is_a_twin:
            self._used = [cached for cached, info in before.items() if cached.cache_info() != info]
            self._empty_stale_caches(but=self._used)
