"""Whether two games are the same to an onlooker, who sees how each ends and perhaps what the sides hold each round.

Given what has been seen, each game is in some distribution over its states. The two are the same if every such pair
gives the same chances for what is seen next. Those chances are linear in the pair, so a pair that is a combination of
earlier ones needs no look, and there are no more to look at than states (Tzeng, 1992).
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from itertools import islice, zip_longest
from typing import Any, NamedTuple, TypeAlias

from ..engine.chain import Row
from ..engine.solver import Solver
from ..limits import only_fractions, tick
from ..model.inner import Ended
from ..ratios import Ratio, mpq

Held: TypeAlias = tuple[int, ...]
Belief: TypeAlias = dict[int, Ratio]

GOES_ON = object()
_LONG = 50  # rounds, after which too long a comparison is refused


class Sight(NamedTuple):
    """What is seen between two rounds."""

    outcome: Hashable  # or GOES_ON
    counts: Held | None


class Difference(NamedTuple):
    """Something that is seen with one chance in the simulator, and another by the rules."""

    before: Held | None  # the position; or None, where it is seen so many rounds from the start
    rounds: int
    sight: Sight
    chances: tuple[Ratio, Ratio]


class Watched:
    """One game, round by round."""

    def __init__(self, solver: Solver, logged_as: Mapping[Any, Any] = {}) -> None:
        solver = solver.with_origins
        self.timeline, states = solver.arithmetic.timeline, solver.chain.states
        own = {state: states[self.timeline.shown_as.get(state, state)] for state in self.timeline.rows}
        held = {state: solver.model.holdings(each) for state, each in own.items()}
        self._counts = {state: each and tuple(max(side.left, 0) for side in each) for state, each in held.items()}
        self.logged_as = logged_as
        self._ends = ends = {state: logged_as.get(end, end) for state, end in self.timeline.ends.items()}
        self.has_holdings = all(counts for state, counts in self._counts.items() if state not in ends)
        # A round that ends the game itself leaves no state in which to see what is left.
        self.shows_the_last = all(self._counts[s] and not isinstance(own[s], Ended) for s in own.keys() & ends.keys())

    def seen(self, weights: Mapping[int, Ratio], with_the_last: bool) -> dict[Sight, Belief]:
        """The chances of the states, by what they show."""
        found, total, ends = defaultdict[Sight, Belief](dict), sum(weights.values()), self._ends
        for state, weight in weights.items():
            counts = self._counts[state] if with_the_last or state not in ends else None
            found[Sight(ends.get(state, GOES_ON), counts)][state] = mpq(weight) / total
        return found

    def after(self, belief: Belief) -> Belief:
        following: Belief = defaultdict(mpq)
        for state, chance in belief.items():
            row: Row = self.timeline.rows[state]
            share = chance / sum(row.values())
            for target, weight in row.items():
                following[target] += share * weight
        return following


def start_alike(games: tuple[Watched, Watched]) -> bool:
    """Whether both have holdings, which seem to be of the same thing."""
    first, second = ({sight.counts for sight in game.seen(game.timeline.starts[0], True)} for game in games)
    return all(game.has_holdings for game in games) and not first.isdisjoint(second)


def differences_by_position(games: tuple[Watched, Watched]) -> Iterator[Difference]:
    """The greatest difference in each position that both games reach and play differently."""
    with_the_last = all(game.shows_the_last for game in games)
    spans: dict[Held | None, _Span] = defaultdict(_Span)
    waiting: deque[tuple[Held | None, list[Mapping[int, Ratio]]]] = deque()
    waiting.append((None, [game.timeline.starts[0] for game in games]))
    while waiting:
        tick()
        before, weights = waiting.popleft()
        ours, theirs = (game.seen(each, with_the_last) for game, each in zip(games, weights, strict=True))
        chances = {sight: (_total(ours.get(sight)), _total(theirs.get(sight))) for sight in (*ours, *theirs)}
        sight, pair = max(chances.items(), key=lambda item: abs(item[1][0] - item[1][1]))
        if pair[0] != pair[1]:
            yield Difference(before, 0, sight, pair)
        for sight in (sight for sight in ours if sight in theirs and sight.outcome is GOES_ON):
            beliefs = ours[sight], theirs[sight]
            vector = {(i, s): p / chances[sight][i] for i, belief in enumerate(beliefs) for s, p in belief.items()}
            if spans[sight.counts].add(vector):
                waiting.append((sight.counts, [game.after(each) for game, each in zip(games, beliefs, strict=True)]))


def _total(belief: Belief | None) -> Ratio:
    return sum((belief or {}).values(), mpq())


class _Span:
    """The linear combinations of some vectors, kept in echelon form."""

    def __init__(self) -> None:
        self._basis: dict[tuple[int, int], dict[tuple[int, int], Ratio]] = {}

    def add(self, vector: Mapping[tuple[int, int], Ratio]) -> bool:
        """Whether the vector is a new one."""
        rest = dict(vector)
        for pivot, row in self._basis.items():
            if factor := rest.get(pivot):
                for key, value in row.items():
                    rest[key] = rest.get(key, 0) - factor * value
        if pivots := [key for key, value in rest.items() if value]:
            self._basis[pivots[0]] = {key: rest[key] / rest[pivots[0]] for key in pivots}
        return bool(pivots)


def difference_in_lengths(games: tuple[Watched, Watched]) -> Difference | None:
    """The first round by which the chance of some outcome differs.

    The difference obeys a linear recurrence with a term for each state, so it is 0 for ever if it is for so long.
    """
    most = sum(len(game.timeline.rows) for game in games)
    ended: list[dict[Hashable, Ratio]] = [{}, {}]
    courses = [game.timeline.distributions(game.timeline.starts[0]) for game in games]
    with only_fractions("Give both games a method `holdings`, or try smaller sides"):
        for rounds, pair in enumerate(islice(zip_longest(*courses), most + 1)):
            tick()
            for game, chances, now in zip(games, ended, pair, strict=True):
                if now:  # else that game is over
                    chances.clear()
                    for end, weight in game.timeline.by_result(now.weights).items():
                        seen = game.logged_as.get(end, end)
                        chances[seen] = chances.get(seen, 0) + mpq(weight, now.total)
            for outcome in (*ended[0], *ended[1]):
                if (first := ended[0].get(outcome, mpq())) != (second := ended[1].get(outcome, mpq())):
                    return Difference(None, rounds, Sight(outcome, None), (first, second))
            if rounds == _LONG:
                games[0].timeline.require_exactly(most)
    return None
