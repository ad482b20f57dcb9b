"""The chances of where a round goes, with the ways that reach the same place counted as one.

Once a statement is over, the future depends only on where the code is and on its live variables. So a function is cut
into blocks, and a *place* is a block with the frozen values of the variables that are live there. The *law* of a
block, a loop or a helper gives the chance of each place at which it is left.

- A block's law is found by the odometer, so that half-finished expressions never need to be seen.
- Laws are remembered by the variables that they touch. The others are carried past.
- Between loops, blocks only lead onwards, so chances are pushed through them in order, and added where they meet.
- A loop may come back to a place. Its places are solved as a small chain, by elimination.
- A helper is a die, whose faces are its results and what it did to its arguments.
- A decision *pauses* a way. The paused places are states of the game's chain, and are resumed with a move.

What is not understood stays inside one block, or raises `UnmergeableError`.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import Any, TypeAlias, cast

from ....graphs import components
from ....ratios import Ratio
from .blocks import NO_EFFECT, ONE, BlockRunner, Effect, Law, Outcome, Pause, Scored, waiting_for
from .growth import endless_variable, grows_without_end
from .places import named_values
from .program import Block, Loop
from .source import ChangedPlanError, UnmergeableError
from .values import Aliased, Values

_Chances: TypeAlias = dict[Outcome, Ratio]
_Arrival: TypeAlias = tuple[Law, Any, Values, Effect, Ratio]  # a law, how to rejoin what is carried, and the way so far

_ORDER = attrgetter("order")
REST = Pause((), None, None)
_LARGEST_CYCLE = 100  # places
_FIRST_PROBE, _MOST_PLACES = 3_000, 400_000  # of one loop


class AllWays(BlockRunner):
    """Follows every way at once."""

    def called(self, entry: Block, values: Values) -> Law:
        return self._onwards([((entry, values, NO_EFFECT, None), ONE)], None).items()

    def begun(self, entry: Block, values: Values) -> Law:
        """The same for a whole round. Its state is met once, so its first block is not worth remembering."""
        if entry.loops or entry.touched_part:
            return self.called(entry, values)
        return self._onwards(self._run(entry, values), None).items()

    def resumed(self, block: Block, values: Values, pause: Pause) -> Law:
        """The law of the rest of a function, from a pause at which there is nothing to decide."""
        if pause.callee is None:
            return self._to_the_end(block, self.block_law(block, values, *pause.given))
        paused, returned = self.remembered(self._helper_resumed, block, pause)
        law = [((block, values, effect, later), chance) for effect, later, chance in paused]
        if not returned:
            return law
        after = [
            (outcome, chance if share is ONE else chance * share)
            for result, chance in returned
            for outcome, share in self.block_law(block, values, *pause.given, result)
        ]
        return [*law, *self._to_the_end(block, after)]

    def _helper_resumed(self, _block: Block, pause: Pause) -> tuple[list[tuple[Effect, Pause, Ratio]], Law]:
        """The ways on which a helper pauses again, and those on which it returns. All its callers share them."""
        assert pause.callee
        law = self.resumed(*pause.callee)
        paused = [(outcome[2], waiting_for(pause, outcome), chance) for outcome, chance in law if outcome[3]]
        return paused, [(outcome, chance) for outcome, chance in law if not outcome[3]]

    def _to_the_end(self, block: Block, law: Law) -> Law:
        for loop in (*block.loops, None):
            law = self._onwards(law, loop).items()
        return law

    def _onwards(self, law: Law, loop: Loop | None) -> _Chances:
        """Push the chances through the rest of a loop's body, or of the function. This is the hot path."""
        left: _Chances = {}
        waiting: dict[Block, dict[tuple[Values, Effect], Ratio]] = defaultdict(dict)
        inside, head = loop.blocks if loop else None, loop and loop.head
        arrivals: Iterable[_Arrival] = [(law, None, (), NO_EFFECT, ONE)]
        while True:
            for law, rejoin, carried, before, chance in arrivals:
                for (block, values, effect, pause), share in law:
                    if rejoin is not None and block:
                        values = rejoin(block)(carried, values)
                    effect, share = before | effect, chance if share is ONE else chance * share
                    key: Any
                    if pause or block is None or block is head or (inside and block not in inside):
                        if loop and block is head and not pause and _rests(loop, effect):
                            pause = REST
                        chances, key = left, (block, values, effect, pause)
                    else:
                        chances, key = cast(Any, waiting[block]), (values, effect)
                    so_far = chances.get(key)
                    chances[key] = share if so_far is None else so_far + share
            if not waiting:
                return left
            block = max(waiting, key=_ORDER)
            arrivals = self._arrivals(block, waiting.pop(block), loop)

    def _arrivals(
        self, block: Block, places: dict[tuple[Values, Effect], Ratio], within: Loop | None
    ) -> Iterator[_Arrival]:
        """From each place, the law of the block or, if it is the head of an inner loop, of that loop."""
        is_a_loop = block.loops and block.loops[0] is not within
        node, find = (block.loops[0], self._loop_law) if is_a_loop else (block, self._run)
        known, part = self._laws[node, find.__name__], node.touched_part
        for (values, effect), chance in places.items():
            key, rejoin = (part(values), node.rejoin) if part and type(values) is not Aliased else (values, None)
            yield known.get(key) or self.remembered(find, node, key), rejoin, values, effect, chance

    def _once_round(self, loop: Loop, values: Values) -> Law:
        return self._onwards(self.block_law(loop.head, values), loop).items()

    def _loop_law(self, loop: Loop, values: Values) -> Law:
        """The places at the loop's head are the states of a small chain, which is solved one component at a time."""
        start: Outcome = loop.head, values, NO_EFFECT, None
        rows: dict[Outcome, _Chances] = {}

        def onward(place: Outcome) -> list[Outcome]:
            if place not in rows:
                row = rows.setdefault(place, {})
                for (block, after, effect, pause), chance in self.remembered(self._once_round, loop, place[1]):
                    outcome = block, after, place[2] | effect, pause
                    row[outcome] = row.get(outcome, 0) + chance
            return [each for each in rows[place] if each[0] is loop.head and not each[3]]

        def watched(place: Outcome) -> list[Outcome]:
            if len(rows) == _FIRST_PROBE and (
                name := endless_variable(self.game, [*rows], onward, lambda each: named_values(each[0], each[1]))
            ):
                raise grows_without_end(name, loop.program.function, loop.program.tree)
            if len(rows) > _MOST_PLACES:
                raise UnmergeableError(f"its loop at line {loop.line} passes over {_MOST_PLACES:,} places")
            return onward(place)

        chances: _Chances = {start: ONE}
        for component in reversed(components(watched, [start])):
            if len(component) > _LARGEST_CYCLE:
                loop.is_left_to_the_engine = True
                raise ChangedPlanError
            for index, place in enumerate(component):
                row = _without_itself(place, rows.pop(place))
                for others in chances, *(rows[later] for later in component[index + 1 :]):
                    if weight := others.pop(place, 0):
                        for outcome, share in row.items():
                            others[outcome] = others.get(outcome, 0) + weight * share
        return chances.items()


def _rests(loop: Loop, effect: Effect) -> bool:
    """Whether the loop's head is a state of the game's chain. One that scores could have no end of totals."""
    return loop.is_left_to_the_engine or (loop.is_while and isinstance(effect, Scored))


def _without_itself(place: Outcome, row: _Chances) -> _Chances:
    """Where play goes when it leaves the place. If it never does, it rests there for ever."""
    staying = row.pop(place, 0)
    if not row:
        return {(*place[:3], REST): ONE}
    return {outcome: chance / (1 - staying) for outcome, chance in row.items()} if staying else row
