"""A law is remembered by the fields that it reads, and not by the whole objects that hold them.

A snapshot is a *shape* with *leaves*. A leaf is the value of a field, if that is a constant or a collection of
constants. A law is worked out with a *hole* for each leaf that its node has never read, and so serves every place that
differs only there. The holes in its targets are then filled. The game's classes notice when a hole is read. That leaf
then counts as read, and the law is begun again.
"""

from collections.abc import Callable, Iterator
from itertools import compress
from operator import itemgetter
from typing import Any, TypeAlias

from ...errors import LimitError
from ..inner import Snapshot
from .caches import cached_functions
from .folding import Region
from .luck import meanwhile
from .machine import Fork, Law, Node, Place, picker
from .outside import Outside, has_only_own_attributes
from .plan import Plan
from .recipes import Building, CannotFreezeError, Copied, Hole, PeekError, Recipe, noticing_holes, reads_plainly

Pattern: TypeAlias = Callable[[tuple[Any, ...]], Law]  # is given the leaves of a place

_FEW_MISSES = 2  # laws of one shape that are worked out whole, since there may be no more
# A node pays 1 for each law that it works out with holes, and earns by using one again. In debt, it seldom tries.
_FIRST_CREDIT, _EARNED, _WHILE_IN_DEBT = 300, 4, 1 / 12
_VALUE, _OBJECT = object(), object()  # the leaves in a shape
_COLLECTIONS = Building.list_, Building.dict_, Building.instance, Building.unordered, Building.reduced
_PAST_A_CLASS = frozenset({"__getattribute__", "__getstate__", "__reduce__", "__reduce_ex__", "getattr_static", "gc"})


class Shape:
    """A recipe without its leaves. `classes` are those whose fields they are."""

    def __init__(self, holes: "Holes", recipe: Recipe, names: tuple[str, ...], classes: set[type]) -> None:
        self._holes, self._recipe, self._names, self.classes = holes, recipe, names, classes
        self._snapshots: dict[tuple[Any, ...], Snapshot] = {}
        self._build: Any = None

    def filled(self, leaves: tuple[Any, ...]) -> Snapshot:
        found = self._snapshots.get(leaves)
        if found is None:
            self._build = self._build or _builder(self._recipe, map(itemgetter, range(len(leaves))))
            found = self._snapshots[leaves] = self._holes.plan.values.copied(self._build(leaves), self._names)
            self._holes.parts[found] = self, leaves
        return found


def _builder(part: Any, getters: Iterator[Any]) -> Any:
    """A function that makes a part of a recipe from the leaves, or None if it has none."""
    if part is _VALUE or part is _OBJECT:
        return next(getters)
    if not isinstance(part, tuple):
        return None
    kind, builders = type(part), [(at, inner) for at, each in enumerate(part) if (inner := _builder(each, getters))]

    def build(leaves: tuple[Any, ...]) -> Any:
        items = list(part)
        for at, inner in builders:
            items[at] = inner(leaves)
        return kind(items)

    return build if builders else None


def _below(part: Any) -> Iterator[Any]:
    for each in part if isinstance(part, tuple) else ():
        yield each
        yield from _below(each)


class Holes:
    """The shapes of one machine's snapshots."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.parts = plan, dict[Snapshot, tuple[Any, tuple[Any, ...]]]()
        self._shapes: dict[Any, Shape] = {}
        self._memories: dict[Node, _Memory] = {}

    def parted(self, snapshot: Copied) -> tuple[Any, tuple[Any, ...]]:
        """Its shape and its leaves. With no leaves, it is its own shape."""
        if snapshot in self.parts:
            return self.parts[snapshot]
        leaves, classes = list[Any](), set[type]()

        def without_leaves(part: Any) -> Any:
            build = part[0] if type(part) is Recipe else None
            if build is Building.unordered:  # a deck sorts its cards by all that they hold
                for hole in (each for each in _below(part) if type(each) is Hole):
                    hole.peek()
                return part
            if build is Building.record and has_only_own_attributes(cls := part[1].value) and reads_plainly(cls):
                classes.add(cls)
                return Recipe((*part[:3], *map(without_the_leaf, part[3:])))
            return type(part)(map(without_leaves, part)) if isinstance(part, tuple) else part

        def without_the_leaf(field: Any) -> Any:
            if type(field) is Recipe and not _is_a_leaf(field):
                return without_leaves(field)
            leaves.append(field)
            return _OBJECT if type(field) is Recipe else _VALUE

        key = without_leaves(snapshot.recipe), snapshot.names
        if leaves and key not in self._shapes:
            self._shapes[key] = Shape(self, *key, classes)
        found = self.parts[snapshot] = self._shapes[key] if leaves else snapshot, tuple(leaves)
        return found

    def law(self, node: Node, here: Place) -> Law | None:
        """That of a place, unless holes do not help there."""
        if not self.plan.values.records:
            return None
        memory = self._memories.get(node) or self._memories.setdefault(node, _Memory(node))
        if memory.credit < 0:
            memory.credit += _WHILE_IN_DEBT
            return None
        shapes, leaves, others = [], (), []
        for value in memory.inputs(here):
            if type(value) is Copied:
                shape, own = self.parted(value)
                shapes.append(shape if own else None)
                leaves += own
                others.append(shape)
            else:
                shapes.append(None)
                others.append(value)
        if not leaves:
            memory.credit -= 1
            return None
        mask = memory.masks.get(key := tuple(shapes)) or memory.masks.setdefault(key, _Mask(self, memory, key, leaves))
        pattern = mask.patterns.get((mask.read(leaves), *others))
        if pattern:
            memory.credit += _EARNED
            node.visits += type(node) is Region  # by which it is judged whether that pays
        else:
            memory.credit -= 1
            pattern = mask.new_pattern(here, leaves, others)
        return pattern and pattern(leaves)


def can_have_holes(plan: Plan, outside: Outside) -> bool:
    """Not if the game may read past its classes, catch a `PeekError`, or keep an object with holes in a cache."""
    vocabulary = plan.vocabulary
    reads_past = not outside.names.isdisjoint(_PAST_A_CLASS) or vocabulary.may_change_a_class
    has_caches = plan.caches or cached_functions(outside)
    may_catch = vocabulary.purity.catching.catches_anything
    return plan.has_holes and not (plan.is_unmerged or reads_past or has_caches or may_catch)


def _is_a_leaf(field: Recipe) -> bool:
    return field[0] is Building.hole or (field[0] in _COLLECTIONS and Recipe not in map(type, _below(field)))


class _Memory:
    """A node's masks, by the shapes of its inputs."""

    def __init__(self, node: Node) -> None:
        self.node, self.indices, self.masks = node, [1, *node.keyed], dict[Any, _Mask]()
        self.inputs, self.credit = picker(self.indices), float(_FIRST_CREDIT)


class _Mask:
    """The leaves that a node reads, for inputs of some shapes. Its `patterns` make laws from the leaves."""

    def __init__(self, holes: Holes, memory: _Memory, shapes: tuple[Any, ...], leaves: tuple[Any, ...]) -> None:
        self._holes, self._memory, self._shapes, self._misses = holes, memory, shapes, 0
        self._unread = {at: Hole(type(leaf) is Recipe) for at, leaf in enumerate(leaves)}
        self.read = picker([])
        self.patterns: dict[Any, Pattern] = {}

    def new_pattern(self, here: Place, leaves: tuple[Any, ...], others: list[Any]) -> Pattern | None:
        self._misses += 1
        while self._unread and self._misses > _FEW_MISSES:
            try:
                pattern = self._pattern(self._law_with_holes(here, leaves))
            except PeekError:
                unread = {at: hole for at, hole in self._unread.items() if not hole.is_read}
                if len(unread) == len(self._unread):  # it is the hole of a region around this node
                    raise
            except (LimitError, MemoryError):
                raise
            except Exception:  # it is for the whole objects to show whose fault that is
                unread = {}
            else:
                if any(hole.is_read for hole in self._unread.values()):  # the game has caught the PeekError
                    self._holes.plan.restart_with(has_holes=False)
                self.patterns[self.read(leaves), *others] = pattern
                return pattern
            self._unread, self.patterns = unread, {}
            self.read = picker([at for at in range(len(leaves)) if at not in unread])
        return None

    def _law_with_holes(self, here: Place, leaves: tuple[Any, ...]) -> Law:
        place, first = list(here), 0
        some = tuple(self._unread[at].leaf if at in self._unread else leaf for at, leaf in enumerate(leaves))
        for at, shape in compress(zip(self._memory.indices, self._shapes, strict=True), self._shapes):
            size = len(self._holes.parts[here[at]][1])
            place[at], first = shape.filled(some[first : first + size]), first + size
            for cls in shape.classes:
                meanwhile(cls, "__getattribute__", noticing_holes)
        try:
            law = self._memory.node.new_law(tuple(place))
        finally:
            for watch in self._holes.plan.world:  # where an object with holes may have been left
                watch.restore()
        if law.decision and not all(map(self._holes.plan.values.is_constant, law.decision.moves)):
            raise CannotFreezeError("moves that would be shown with their holes")
        return law

    def _pattern(self, law: Law) -> Pattern:
        indices = {hole.leaf: at for at, hole in self._unread.items()}
        numbers, fillings = dict[Any, int](), list[Any]()  # of the snapshots with holes in its ways
        for snapshot in dict.fromkeys(each for _, new, _ in law.ways for each in new if type(each) is Copied):
            shape, own = self._holes.parted(snapshot)
            if not indices.keys().isdisjoint(own):
                numbers[snapshot] = len(fillings)
                fillings.append((shape.filled, own, _replacing(own, indices)))
        ways = [(join, new, _replacing(new, numbers), weight) for join, new, weight in law.ways]

        def pattern(leaves: tuple[Any, ...]) -> Law:
            snapshots = tuple([filled(pick(own + leaves)) for filled, own, pick in fillings])
            found = [(join, pick(new + snapshots), weight) for join, new, pick, weight in ways]
            return Fork(found, law.has_rolled, law.decision) if type(law) is Fork else Law(*found[0][:2])

        return pattern


def _replacing(items: tuple[Any, ...], indices: dict[Any, int]) -> Callable[[Any], Any]:
    """Is given these items with some more after them. It puts those in place of the items that have their indices."""
    return picker([len(items) + indices[item] if item in indices else at for at, item in enumerate(items)])
