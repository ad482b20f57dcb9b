"""The dice of a long list of like rolls are decided only as far as the game looks at them.

They lie in *cells*. All that is known of a cell is its faces, and the number of dice that show one of those. So its
dice are still independent, and a count such as that of the hits splits it by a binomial. A list that is made from
another, item by item, shares its dice. A sum, or a reading in order, forgets the faces that it has drawn. Whatever
needs them again is refused, and the list is then rolled as a bag.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from traceback import walk_stack
from typing import Any, TypeAlias

from .bags import WHOLE, Bag, Deferred, folded
from .decks import Dealer
from .dice import Faces
from .plan import Site
from .throws import count_of_pools, listed, pools, rolls
from .values import Unordered

Cell: TypeAlias = tuple[tuple[int, ...], int]  # the places of its faces on the die, and the number of its dice
Items: TypeAlias = tuple[tuple[Any, ...], ...]  # for each face, those that a die which shows it puts in a list

_FEW_ORDERS = 300  # of the dice that are kept in order, or that are read in one block
_FEW_CELLS, _FEW_BAGS = 4, 100_000  # with more cells, it is quicker to roll a bag, if there are few of those


class Handful(Unordered):
    """Like dice. Those before the place `first` are forgotten, and `shown` has the later ones that have been read.

    In real play it also has the face of each.
    """

    __slots__ = ("cells", "first", "real", "shown", "site", "weights")

    def __init__(self, site: Site, weights: tuple[int, ...], cells: Any, first: int = 0, shown: Any = ()) -> None:
        self.site, self.weights, self.first = site, weights, first
        self.cells: tuple[Cell, ...] = cells
        self.shown, self.real = dict[int, int](shown), list[int]()

    def _reduced(self, in_order: bool) -> Any:
        shown = tuple(sorted(self.shown.items()))
        return self if in_order else (Handful, self.site, self.weights, self.cells, self.first, shown)

    def _size(self) -> int:
        return sum(count for _, count in self.cells)

    def _source(self) -> Any:
        """That of the luck which decides some of its dice."""
        source = self.site.plan.dice._source
        source.is_reordered = True
        return source

    def _require_unread(self) -> None:
        if self.first or self.shown:
            self.site.give_up()

    def split(self, kinds: Sequence[Hashable]) -> list[tuple[int, int]]:
        """Decide how many dice show each kind of face. The result has a face of each cell, with that number."""
        self.cells = tuple(chain.from_iterable(self._split(cell, kinds) for cell in self.cells))
        if len(self.cells) > _FEW_CELLS and count_of_pools(self._size(), len(self.weights)) < _FEW_BAGS:
            self.site.give_up()
        return [(faces[0], count) for faces, count in self.cells]

    def _split(self, cell: Cell, kinds: Sequence[Hashable]) -> list[Cell]:
        by_kind = defaultdict[Hashable, list[int]](list)
        for face in cell[0]:
            by_kind[kinds[face]].append(face)
        if len(parts := list(map(tuple, by_kind.values()))) == 1:
            return [cell]
        self._require_unread()
        source, weights = self._source(), tuple(sum(self.weights[face] for face in part) for part in parts)
        if self.real:
            counts = [sum(map(self.real.count, part)) for part in parts]
        else:
            counts = list(map(source.luck(pools, cell[1], weights).count, range(len(parts))))
        return [(part, count) for part, count in zip(parts, counts, strict=True) if count]

    def total(self, worth: Sequence[int]) -> int:
        """The sum of what their faces are worth."""
        if all(len({worth[face] for face in faces}) <= 2 for faces, _ in self.cells):  # so nothing need be forgotten
            return sum(worth[face] * count for face, count in self.split(worth))
        self.forget()
        if self.real:
            return sum(worth[face] for face in self.real)
        return int(sum(self.site.plan.dice.total(count, self._die(faces, worth)) for faces, count in self.cells))

    def forget(self) -> None:
        """Leave its dice to be decided by whoever asks."""
        self._require_unread()
        self._source()
        self.first = self._size()

    def _die(self, faces: Sequence[int], worth: Sequence[int]) -> dict[int, int]:
        die = self.site.plan.dice._distinct(map(worth.__getitem__, faces), map(self.weights.__getitem__, faces))
        return dict(zip(*die, strict=True))

    def read(self, place: int) -> int:
        """The face of one die. As few of those before it are kept as the game has been found to need."""
        site, faces = self.site, self.cells[0][0]
        if place < self.first:
            site.tail += self.first - place
            site.plan.restart() if self.has_few_orders(site.tail) else site.give_up()
        if place not in self.shown:
            source, weights = self._source(), tuple(self.weights[face] for face in faces)
            self.shown[place] = self.real[place] if self.real else faces[source.luck(rolls, 1, weights)]
            if source.asked > 2 and not (self.real or self.has_few_orders(source.asked)):
                site.plan.cut_the_loops_at(walk_stack(None))
                site.give_up()
        face: int = self.shown[place]
        self.first = max(self.first, place + 1 - site.tail)
        self.shown = {at: each for at, each in self.shown.items() if at >= self.first}
        return face

    def has_few_orders(self, number: int) -> bool:
        return bool(len(self.weights) ** min(number, _FEW_ORDERS) <= _FEW_ORDERS)


class Undecided(Deferred):
    """Stands in for the list. Its `parts` are handfuls, each with its items. A slice has only some `places` of one."""

    __slots__ = ("_bags", "_parts", "_places")
    __getattribute__ = object.__getattribute__

    def __init__(self, site: Site, bags: Site, parts: Iterable[tuple[Handful, Items]] = (), places: Any = None) -> None:
        self._site, self._bags, self._parts = site, bags, tuple(parts)
        self._places: range | None = places

    @classmethod
    def rolled(cls, site: Site, bags: Site, number: int, die: Faces, real: list[Any]) -> "Undecided":
        faces, identity, source = Bag(bags, die[0])._items, site.plan.values.identity, site.plan.dice._source
        handful = Handful(site, listed(die[1]), ((tuple(range(len(faces))), number),))
        places = {identity(face): place for place, face in enumerate(faces if real else ())}
        handful.real = [places[key] if (key := identity(item)) in places else site.give_up() for item in real]
        source.has_rolled = source.is_used = True
        return cls(site, bags, [(handful, tuple((face,) for face in faces))])

    def _reduced(self, in_order: bool) -> Any:
        return self._real() if in_order else (Undecided, self._site, self._bags, self._parts, self._places)

    def _real(self) -> list[Any]:
        """Its items in real play, and otherwise none."""
        found = [item for handful, items in self._parts for face in handful.real for item in items[face]]
        return found if self._places is None or not found else [found[place] for place in self._places]

    def _whole(self) -> tuple[tuple[Handful, Items], ...]:
        return self._parts if self._places is None else self._refuse()

    # In any order

    def _total(self, worth: Callable[[tuple[Any, ...]], int]) -> int:
        return sum(handful.total(list(map(worth, items))) for handful, items in self._whole())

    def __len__(self) -> int:
        return self._total(len) if self._places is None else len(self._places)

    def __bool__(self) -> bool:
        return bool(len(self))

    def count(self, item: object) -> int:
        is_constant = self._site.plan.values.is_constant(item)
        return self._total(lambda items: items.count(item)) if is_constant else self._refuse()

    def __contains__(self, item: object) -> bool:
        return bool(self.count(item))

    def __add__(self, other: Any) -> "Undecided":
        if type(other) is Bag:
            self._site.plan.try_putting_off(other._site)
        more = other._whole() if type(other) is Undecided else self._refuse()
        return Undecided(self._site, self._bags, self._whole() + more)

    __radd__ = __add__  # which is called only with what it refuses

    def _mapped(self, comprehension: Callable[[Any], Any]) -> "Undecided":
        """Each possible face is tried, so that must take no luck and raise no error."""
        source = self._site.plan.dice._source
        asked, parts = source.asked, []
        try:
            for handful, items in self._whole():
                faces = chain.from_iterable(faces for faces, _ in handful.cells)
                found = {face: tuple(Bag(self._site, comprehension(items[face]))._items) for face in faces}
                stopgap = next(iter(found.values()))  # for the faces that no die shows
                parts.append((handful, tuple(found.get(face, stopgap) for face in range(len(items)))))
        except Exception:
            self._refuse()
        return Undecided(self._site, self._bags, parts) if source.asked == asked else self._refuse()

    def _folded(self, fold: Any, options: dict[str, Any]) -> Any:
        kinds = {type(item) for _, items in self._whole() for each in items for item in each}
        if fold is list and not options:
            return Undecided(self._site, self._bags, self._parts)
        if fold is sum and kinds <= WHOLE and not options:
            return self._total(sum)
        return folded(fold, self._as_a_bag(), **options)

    def _as_a_bag(self) -> Bag:
        """It is refused where that would tell all the faces of a die apart, as rolling a bag does in less time."""
        found, identity = list[Any](), self._site.plan.values.identity
        for handful, items in self._whole():
            if len(set(kinds := list(map(identity, items)))) == len(items) > 2:
                self._refuse()
            found += (item for face, count in handful.split(kinds) for item in items[face] * count)
        return Bag(self._bags, self._real() or found)

    # In order

    def _is_in_order(self) -> bool:
        """Whether it has one item for each die of a cell."""
        if len(self._parts) != 1:
            return not self._parts
        handful, items = self._parts[0]
        return len(handful.cells) == 1 and all(len(each) == 1 for each in items)

    def _to_go_through(self) -> Any:
        return self if self._is_in_order() else self._as_a_bag()

    def _as_a_die(self) -> Faces | None:
        """That of each of its items, if they have one. They are then forgotten."""
        if not (self._whole() and self._is_in_order()):
            return None
        handful, items = self._parts[0]
        handful.forget()
        faces = handful.cells[0][0]
        return tuple(items[face][0] for face in faces), tuple(handful.weights[face] for face in faces)

    def __iter__(self) -> Dealer:
        return Dealer(self)

    def __getitem__(self, index: Any) -> Any:
        """A short slice is a list. Any other shares its dice, and may know no more than its length."""
        places = range(len(self)) if self._places is None else self._places
        if type(index) is slice:
            if self._parts and not (self._is_in_order() and self._parts[0][0].has_few_orders(len(places[index]))):
                return Undecided(self._site, self._bags, self._parts, places[index])
            return list(map(self.__getitem__, range(len(places))[index]))
        if not (self._is_in_order() and type(index) is int and -len(places) <= index < len(places)):
            self._refuse()
        handful, items = self._parts[0]
        return items[handful.read(places[index])][0]
