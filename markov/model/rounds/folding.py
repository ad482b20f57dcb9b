"""Multiplies out the laws, where that pays.

A *region* is a statement or a call with several uses of luck. It is solved as one die, unless it holds a decision or a
score, or is large and seldom used again. It is then *open*, and its places are passed like any others. A node *rests*
if rounds from many states come to the same places there. Those are then states of the chain, for the engine to solve.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from itertools import islice
from math import lcm
from operator import attrgetter, itemgetter
from typing import Any

from ...graphs import components
from ...limits import OR_SIMULATE, is_lifted, tick
from ...ratios import Ratio, mpq, whole_weights
from ..faults import located
from .blocks import Block
from .frames import Frame, without_its_frame
from .fusing import FEW_WAYS, fused
from .machine import Fork, Gain, Law, Node, Place, blanked
from .recipes import CannotFreezeError
from .scripts import TooManyWaysError

_MOST_HEADS = 400  # of loops, in a region that is solved here
_MOST_NESTED = 50  # regions that are solved one inside another, each with ten of Python's calls
_MOST_PLACES = 500_000  # at one node in one round
_SAMPLE = 50_000  # of those, by which a refusal is explained
_MOST_PASSES = 20_000  # of nodes, after which a `for` is taken to go round for ever
_MOST_HOPS = 10_000  # round a loop in which nothing is asked
_TRIAL, _COSTLY = 100, 10_000  # a region's laws, and the ways in them, by which it is judged
_WORTH_RESTING = 20_000  # ways from one node
_RANK, _JOIN, _TOTAL = attrgetter("rank"), attrgetter("join"), attrgetter("total")


class _OpenError(Exception):
    """A region is no mere die."""


def settled(here: Place) -> tuple[Place, Law | None]:
    """The first place from here at which something is asked, with its law; or at which play stops."""
    hops = 0
    while memory := here[0].memory:
        remembered, key = memory
        law = remembered(key(here)) or here[0].missing_law(here)
        if not (join := law.join) or ((hops := hops + 1) > _MOST_HOPS and here[0].is_a_head):
            return here, law
        here = join(here + law.new)
    return here, None


def skimmed(here: Place, law: Law) -> list[Place]:
    """A law's targets, each settled but for a last block that reads every variable. Ways mostly meet before that."""
    places, hops = [], 0
    for join, new, _ in law.ways:
        place = join(here + new)
        while not ((node := place[0]).reads_all or node.has_chosen) and (memory := node.memory):
            later = memory[0](memory[1](place)) or node.missing_law(place)
            if not (join := later.join) or (hops := hops + 1) > _MOST_HOPS:
                break
            place = join(place + later.new)
        places.append(place)
    return places


class Flow:
    """Chances as they flow from one place, to where they meet a decision, a loop's head, a stop or the region's end.

    The earliest node goes first, so all the ways into a place have met before it is left. The places that wait at one
    node have whole weights over one denominator, since adding fractions would take most of the time.
    """

    def __init__(self, here: Place, region: object = None) -> None:
        self.found: dict[Place, Ratio] = {}
        self.has_rolled, self.ways = False, 0
        self._waiting: dict[Node, dict[Place, Any]] = {}
        self._denominators: dict[Node, Any] = {}
        self._push(here[0], {here: 1}, 1)
        passes = 0
        while self._waiting:
            places = self._waiting.pop(node := min(self._waiting, key=_RANK))
            denominator = self._denominators.pop(node)
            if (passes := passes + 1) > _MOST_PASSES and (node.takes or node.fusing):  # a fused law may skip the `for`
                node.is_a_head = True
            if node.stops or node.is_a_head or (node.rests if region is None else region not in node.regions):
                for place, weight in places.items():
                    self.found[place] = self.found.get(place, 0) + mpq(weight, denominator)
                continue
            ways = self.ways
            self._push(node, places, denominator)
            if region is None and self.ways - ways > len(places):
                _weigh_resting(node, places, self.ways - ways)

    def _push(self, node: Node, places: dict[Place, Any], denominator: Any) -> None:
        node.visits += len(places)
        laws: list[Any] = list(map(node.laws.get, map(node.key, places)))
        if not all(laws):
            if type(node) is Region:
                node.asked += len(set(map(node.key, places)).difference(node.laws))
            laws = [law or node.law(here) for here, law in zip(places, laws, strict=True)]
        if all(map(_JOIN, laws)):
            self._pass_on(places, laws, denominator)
            return
        common = lcm(*set(map(_TOTAL, laws)))
        onward: dict[Node, dict[Place, Any]] = defaultdict(dict)
        for count, ((here, chance), law) in enumerate(zip(places.items(), laws, strict=True)):
            if law.decision:
                self.found[here] = self.found.get(here, 0) + mpq(chance, denominator)
                continue
            self.has_rolled |= law.has_rolled
            if len(law.ways) > FEW_WAYS:
                law = fused(here, law)
            share, self.ways = chance * (common // law.total), self.ways + len(law.ways)
            for join, new, weight in law.ways:
                some, target = onward[new[0]], join(here + new)
                some[target] = some.get(target, 0) + share * weight
            if len(some) > _MOST_PLACES and not is_lifted():
                raise _too_many_places(some)
            if not count % 64:
                tick()
        for later, some in onward.items():
            self._add(later, some, denominator * common)

    def _pass_on(self, places: dict[Place, Any], laws: list[Law], denominator: Any) -> None:
        """The same in half the time, where each place has only one way on."""
        onward: dict[Node, dict[Place, Any]] = defaultdict(partial(defaultdict, int))
        for (here, chance), law in zip(places.items(), laws, strict=True):
            onward[law.new[0]][law.join(here + law.new)] += chance
        for later, some in onward.items():
            self._add(later, some, denominator)
        self.ways += len(places)
        tick()

    def _add(self, node: Node, places: dict[Place, Any], denominator: Any) -> None:
        waiting, before = self._waiting.setdefault(node, places), self._denominators.setdefault(node, denominator)
        if waiting is not places:
            common = self._denominators[node] = lcm(before, denominator)
            for place in waiting if (scale := common // before) > 1 else ():
                waiting[place] *= scale
            scale = common // denominator
            for place, weight in places.items():
                waiting[place] = waiting.get(place, 0) + weight * scale


def _weigh_resting(node: Node, places: Iterable[Place], ways: int) -> None:
    if node.machine.may_rest and len(node.met) < _MOST_PLACES // 10:
        node.met.update(places)
        node.ways += ways
        node.rests = node.ways > _WORTH_RESTING and node.visits > 3 * len(node.met)


def _too_many_places(places: Iterable[Place]) -> TooManyWaysError:
    """They are at one node. The line is that in the call which has the variable with the most values."""
    sample = list(islice(places, _SAMPLE))
    node = sample[0][0]
    name = max(node.live, key=lambda name: len(set(map(itemgetter(node.index[name]), sample))))
    line = node.lines[int(depth) if (depth := name.rpartition(".")[0]) else -1] if node.lines else node.line
    fewer = "Keep fewer variables between rolls, such as a total in place of each die"
    way_on = node.machine.plan.advice() or fewer
    fault = f"{line}: One round comes here in over {_MOST_PLACES:,} ways that differ, the limit"
    return located(TooManyWaysError(f"{fault}. {way_on}{OR_SIMULATE}."))


class Region(Node):
    """It lies just before `first`, which is the first node inside it."""

    stops = False

    def __init__(self, first: Node, region: object, blocks: list[Block]) -> None:
        rank = *first.rank[:-1], first.rank[-1] - 0.125
        super().__init__(first.machine, (first.path, "region"), rank, first.live)
        self.first, self.call, self.line, self._region = first, first.call, first.line, region
        self.regions = first.regions[: first.regions.index(region)]
        self.is_open = len(self.regions) > _MOST_NESTED
        self._cost = 0  # the ways in its laws since it was last judged
        self.asked = self._judged = 0  # laws: those that it lacked since then, and those that it had
        self._frames: dict[Any, Frame] = {}
        self._unframed: dict[Any, Law] = {}
        self.touch(blocks)

    def new_law(self, here: Place) -> Law:
        if not self.is_open:
            try:
                return (here[1] and self._framed(here)) or self._solved(blanked(here, (1, *self.keyed)))
            except _OpenError:
                self.is_open = True
        if self.key is not self.first.key:  # from now on it only leads in
            self.remember_by(self.first.key)
            self.laws.clear()
        law = self.first.law((self.first, *here[1:]))
        return law if law.join else Law(self.route(self.first, ())[0], (self.first, here[1]))

    def _framed(self, here: Place) -> Law | None:
        """The law, from that of a place with no objects but those that it can reach."""
        if not (parts := without_its_frame(here, self._frames)):
            return None
        bare, frame = parts
        start = blanked(bare, (1, *self.keyed, *map(self.index.__getitem__, here[1].names)))
        self.visits += start in self._unframed
        law = self._unframed.get(start) or self._unframed.setdefault(start, self._solved(start))
        try:
            ways = map(self.way_to, map(frame.put_back, law.targets(start)))
            return Fork([(*way, weight) for way, weight in zip(ways, law.weights, strict=True)], law.has_rolled)
        except CannotFreezeError:
            return None

    def _solved(self, here: Place) -> Law:
        """The heads of its loops are eliminated one by one."""
        start = self.first, *here[1:]
        rows, has_rolled, ways = dict[Place, dict[Place, Ratio]](), False, 0

        def onward(here: Place) -> list[Place]:
            nonlocal has_rolled, ways
            if len(rows) > _MOST_HEADS or here[0].stops or here[0].law(here).decision:
                raise _OpenError
            spread = Flow(here, self._region)
            rows[here], has_rolled, ways = spread.found, has_rolled | spread.has_rolled, ways + spread.ways
            return [each for each in spread.found if self._region in each[0].regions or type(each[0]) is Gain]

        chances: dict[Place, Ratio] = {start: mpq(1)}
        for component in reversed(components(onward, [start])):
            for index, here in enumerate(component):
                row = rows.pop(here)
                if not (leaving := 1 - row.pop(here, 0)):
                    raise _OpenError
                for others in chances, *map(rows.__getitem__, component[index + 1 :]):
                    if share := others.pop(here, 0) / mpq(leaving):
                        for target, chance in row.items():
                            others[target] = others.get(target, 0) + share * chance
                tick()
        self._weigh_opening(ways)
        return Fork(
            [(*self.way_to(target), int(weight)) for target, weight in whole_weights(chances).items()], has_rolled
        )

    def _weigh_opening(self, ways: int) -> None:
        """It is judged by all the places that have come to it, though the laws of some are still to be found."""
        self._cost, asked = self._cost + ways, max(self.asked, len(self.laws) - self._judged)
        if self._cost > _COSTLY and asked >= _TRIAL:
            self.is_open |= self.machine.may_rest and self.visits < 1.5 * asked
            self._cost = self.asked = self.visits = 0
            self._judged = len(self.laws)
