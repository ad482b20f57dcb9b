"""A law is *fused* with the blocks after it in which nothing is asked, so that each way gets past them in one go.

A fused law is remembered by more variables than its own block reads, and stops at the first block that needs another.
How many are worth that is told from the places that have come to its node.
"""

from collections import Counter, deque
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

from ..numbering import added_up
from .machine import BLANK, Fork, Law, Node, Place, Run, blanked

FEW_WAYS = 8  # in a law that is not worth fusing
_FIRST_REVIEW, _MOST_WAYS, _MOST_PLACES = 4000, 300_000, 30_000  # at one node: ways met; ways kept; places kept
_USES, _MOST_BLOCKS = 4, 12  # of each fused law, on average, for it to pay; and in each of its ways


def fused(here: Place, law: Law) -> Law:
    """The law of this place, fused if that pays."""
    fusing = here[0].fusing
    if fusing is None:
        fusing = here[0].fusing = _Fusing(here, law)
    fusing.places.append(here)
    fusing.ways += len(law.ways)
    if fusing.ways > fusing.next_review:
        fusing.review(here, law)
    return fusing.widest.law(here, law) if fusing.widest else law


class _Fused:
    """The fused laws of one node, by the variables at some `indices`. Each is made from any that is `narrower`."""

    def __init__(self, indices: list[int], narrower: "_Fused | None" = None) -> None:
        self.indices, self._key, self._narrower = indices, itemgetter(*indices), narrower
        self._laws, self._room = dict[Any, Law](), _MOST_WAYS

    def law(self, here: Place, law: Law) -> Law:
        if found := self._laws.get(self._key(here)):
            return found
        law = self._narrower.law(here, law) if self._narrower else law
        if self._room < 0:
            return law
        node: Node = here[0]
        ends = [_sure_path(node, target)[-1] for target in law.targets(blanked(here, self.indices))]
        found = Fork([(*node.way_to(end), weight) for end, weight in added_up(ends, law.weights).items()], True)
        self._laws[self._key(here)], self._room = found, self._room - len(found.ways)
        return found


class _Fusing:
    """The places that have come to one node, and the `widest` fusing that pays for them, if any does."""

    def __init__(self, here: Place, law: Law) -> None:
        self.places = deque[Place](maxlen=_MOST_PLACES)
        self.ways, self.next_review = 0, _FIRST_REVIEW
        first = {1, *here[0].keyed, *(index for depth, index in _reads(here, law) if not depth)}
        # Ways mostly meet after one block.
        self.widest = self._first = _Fused(sorted(first)) if len(first) < len(here) - 1 else None

    def review(self, here: Place, law: Law) -> None:
        """Take as many more variables as pays, in the order in which they are needed."""
        self.next_review *= 2
        reads, taken = list(_reads(here, law)), self.widest.indices if self.widest else []
        counts = Counter(index for _, index in reads)
        order = [index for _, index in sorted(reads, key=lambda read: (read[0], -counts[read[1]]))]
        indices = list(dict.fromkeys([1, *here[0].keyed, *taken, *order]))
        while len(indices) > max(len(taken), len(here[0].keyed) + 1):
            if _USES * len(set(map(itemgetter(*indices), self.places))) <= len(self.places):
                self.widest = _Fused(indices, self._first)
                return
            indices.pop()


def _sure_path(node: Node, place: Place) -> list[Place]:
    """This place, and those to which play surely goes on from it, as far as its variables are known."""
    path = [place]
    while _is_near(node, later := place[0]) and len(path) <= _MOST_BLOCKS:
        if not (later.is_open or isinstance(later, Run)) or BLANK in map(place.__getitem__, later.keyed):
            break
        if not (law := later.law(place)).join:
            break
        path.append(place := law.join(place + law.new))
    return path


def _is_near(node: Node, later: Node) -> bool:
    """Whether it is within the node's own regions, and play has no reason to wait there."""
    if later.stops or later.is_a_head or later.rests:
        return False
    regions = node.regions
    while later.regions[: len(regions)] != regions and _is_open(regions[-1]):
        regions = regions[:-1]
    return later.regions[: len(regions)] == regions


def _is_open(region: Any) -> bool:
    """A call never counts as open, since play may be stopped where it returns."""
    return type(region) is tuple and bool(region[0].node(region[1]).is_open)


def _reads(here: Place, law: Law) -> Iterator[tuple[int, int]]:
    """For each of a place's variables that a block after its law reads: how many come before that, and its index."""
    node = here[0]
    for target in {target[0]: target for target in law.targets(here)}.values():
        for depth, (later, *_) in enumerate(_sure_path(node, target)):
            if _is_near(node, later):
                yield from ((depth, node.index.get(later.live[index - 2], 1)) for index in later.keyed)
