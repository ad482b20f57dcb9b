"""What a user's constructor or `start` changes outside its game, such as a global or a default, no other game sees.

Each matchup has a *scene*, which holds those changes while another is in use.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from types import MethodWrapperType
from typing import Any, TypeAlias

from ..errors import InputError
from .rounds.caches import Untouched, cached_functions, holds_only_constants, may_read, unsteady
from .rounds.outside import Glimpse, Outside, Watch
from .rounds.survey import has_run_inner_imports

Scene: TypeAlias = list[tuple[Watch, list[Any]]]
_WHOLE = re.compile(r"count\(([-\d, ]+)\)").fullmatch


@contextmanager
def as_at_first(outside: Outside) -> Iterator[None]:
    """Meanwhile all that has been changed since it was first seen is put back. No cache mixes the two."""
    later = [(watch, watch.read()) for watch in filter(Watch.has_changed, outside.watches)]
    changed = {id(watch.watched) for watch, _ in later}
    names = {name for watch, _ in later if id(watch.watched) in outside.homes for name in watch.changed_variables()}
    caches = cached_functions(outside) if later else []
    kept = [cached for cached in caches if not holds_only_constants(cached)]  # their owner may hold or change those
    for cached in (each for each in kept if may_read(each, changed, names)):
        raise unsteady(cached, "may read something that has changed since the game was handed in")

    def put(scene: Scene) -> None:
        for cached in caches:
            if cached not in kept or may_read(cached, changed, names):
                cached.cache_clear()
        for watch, contents in scene:
            watch.put(contents)

    try:
        put([(watch, watch.first) for watch, _ in later])
        yield
    finally:
        put(later)


class Scenes:
    """Those of the games of some classes, of which none has been built yet."""

    def __init__(self, classes: Iterable[type]) -> None:
        self._classes, self._scene = list(classes), Scene()
        self._watch(Outside(self._classes))
        if has_run_inner_imports(self._outside):
            self._watch(Outside(self._classes))
        # The file may have kept objects that a cache has given it, which must stay the ones that it gives.
        caches = filter(holds_only_constants, cached_functions(self._outside))
        self._reaches = {cached: Outside([cached]) for cached in caches}
        self._used: list[Any] = []  # by the last constructor
        self._before: dict[Any, Any] = {}  # each cache's figures before that
        self._is_untouched = Untouched()
        self._given = Outside(())  # its sides and settings, of which some are not copied

    def _watch(self, outside: Outside) -> None:
        self._outside, self._glimpse, self._changed = outside, Glimpse(outside.watches), list[Watch]()

    def change_to(self, scene: Scene) -> None:
        if scene is not self._scene:
            if self._glimpse.differs():
                self._changed = list(filter(Watch.has_changed, self._outside.watches))
            self._scene[:] = [(watch, watch.read()) for watch in self._changed]
            for watch, contents in *((watch, watch.first) for watch in self._changed), *scene:
                watch.put(contents)
            self._scene = scene

    def clear(self) -> None:
        """Have all as it was at first, unless that would leave it out of step with a file or a database."""
        if self._streams_out_of_step():
            return
        self._empty_stale_caches()
        self._given.restore()
        self.change_to([])
        if self.used_up:
            self._rewind_counts()

    def _empty_stale_caches(self, but: Iterable[Any] = ()) -> None:
        """The others may be slow to fill. A constructor may have changed what one has given it."""
        given_out = {id(cached) for cached in self._used if not self._is_untouched(cached)}
        for cached in self._reaches.keys() - but:
            if not given_out.isdisjoint(self._reaches[cached].objects) or self._is_out_of_date(cached):
                cached.cache_clear()

    def _is_out_of_date(self, cached: Any) -> bool:
        return any(map(Watch.has_changed, self._reaches[cached].watches))

    def _rewind_counts(self) -> None:
        """A `count`, as of ids, cannot be put back. So whatever holds one is given a new one."""
        counts = ((each.owner, each.first[1]) for each in self._outside.watches if type(each.owner) is count)
        new: dict[int, Any] = {
            id(old): count(*map(int, found[1].split(","))) for old, text in counts if (found := _WHOLE(text))
        }
        methods = (each for each in self._outside.objects.values() if type(each) is MethodWrapperType)
        new |= {
            id(each): getattr(new[id(each.__self__)], each.__name__) for each in methods if id(each.__self__) in new
        }
        for holder in self._outside.watches:
            holder.put([new.get(id(each), each) for each in holder.first])
        outside = Outside(self._classes)
        if not any(id(each) in outside.objects for each in self.used_up):
            self._watch(outside)

    def _streams_out_of_step(self) -> list[Any]:
        streams = list(map(self._outside.objects.__getitem__, self._outside.unwatched))
        return streams if streams and any(map(Watch.has_changed, self._outside.watches)) else []

    @property
    def used_up(self) -> list[Any]:
        """The iterators that have moved on, and the streams that may have."""
        iterators = (each for each in self._outside.watches if isinstance(each.owner, Iterator))
        return [each.owner for each in iterators if each.has_changed()] + self._streams_out_of_step()

    @contextmanager
    def new(self, given: Iterable[Any], is_a_twin: bool) -> Iterator[Scene]:
        """One in which a game is built from some objects. The twin of a game in use leaves it its caches."""
        if is_a_twin:
            self.change_to([])
        else:
            self.clear()
            self._given = Outside(given)
            self._before = {cached: cached.cache_info() for cached in self._reaches}
        for kind in (type(each).__name__ for each in self.used_up):
            raise InputError(
                f"An earlier game may have used up some of a `{kind}` that the class or its file keeps, and that "
                "cannot be put back. Make it in the constructor, or use it up as the file loads."
            )
        yield self._scene
        if not is_a_twin:
            self.settle()

    def settle(self) -> None:
        """After a constructor or `start`, no cache is to give what it has worked out for an earlier game."""
        self._used = [cached for cached, info in self._before.items() if cached.cache_info() != info]
        for cached in (each for each in self._used if self._before[each].currsize and self._is_out_of_date(each)):
            if cached.cache_info().hits > self._before[cached].hits or not holds_only_constants(cached):
                raise unsteady(cached)
            cached.cache_clear()
            self._before[cached] = cached.cache_info()
        if self._reaches.keys() - self._used:
            self._empty_stale_caches(but=self._used)
