"""Battles as the fast solver plays them: their odds, and a chain with one step for each round."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ...limits import tracked
from ...model.steps import ENDLESS, Chance, End, Step
from ...ratios import Ratio, exact_sum, mpq, whole_weights
from .arena import DRAWN, HALF, Arena, Fight, order_matters
from .cards import deals
from .jacks import Jacks
from .rulebook import Cards
from .size import battles_dealt
from .squads import Squad

SquadPair: TypeAlias = tuple[Cards, Cards]
Measure: TypeAlias = Callable[[Fight], Ratio]  # of a fight as A sees it
Settled: TypeAlias = Fight | tuple[Fight, Fight]  # after the Jacks; two where the coin makes a difference

_NONE, _ALL = mpq(0), mpq(1)


class Lineup(NamedTuple):
    """The squads as a round begins, and who has the first option: 0 is A and 1 is B."""

    a: Squad
    b: Squad
    first: int

    # Each solver has its own `Squad` objects, and so those of two are equal only by value.

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Lineup) and self._value() == other._value()

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.a.cards, self.b.cards, self.first))

    def _value(self) -> tuple[object, ...]:
        return self.a.cards, self.a.style, self.b.cards, self.b.style, self.first

    @staticmethod
    def of(leader: Squad, follower: Squad, first: int) -> "Lineup":
        a, b = (follower, leader) if first else (leader, follower)
        return Lineup(a, b, first if order_matters(a, b) else 0)


class Battles:
    """Answers about any battles under one set of rules. As a game, its states are matchups and lineups."""

    def __init__(self, arena: Arena) -> None:
        self.arena, self.jacks = arena, Jacks(arena)
        self._leaders = arena.rules.leaders
        self._squads = [_Squads(arena, side) for side in (0, 1)]
        self._dealt_fights = lru_cache(1)(self._find_dealt_fights)  # the odds and the mean ask for the same

    # The chain

    def start(self) -> SquadPair:
        return (), ()

    def step(self, state: Lineup | SquadPair) -> Step:
        if not isinstance(state, Lineup):
            weights: dict[Lineup, int] = defaultdict(int)
            for a, b, weight in self._dealt(*state):
                for lineup in self.lineups(a, b):
                    weights[lineup] += weight
            return Chance(weights, rounds=0)
        if not (state.a.front and state.b.front):
            return End("a" if state.a.front else "b" if state.b.front else "draw")
        weights = self._next_counted(state)
        return Chance(weights) if weights else Chance({state: 1}, rounds=0)

    def _next_counted(self, lineup: Lineup) -> dict[Lineup, int]:
        """The lineups after the next round that counts, through any free ties before it."""
        a, b, first = lineup
        weights: dict[Lineup, Ratio] = defaultdict(int)
        for leader, follower, weight, counted in self.arena.next_rounds(*((b, a) if first else (a, b))):
            following = Lineup.of(leader, follower, first)
            if counted:
                weights[following] += weight
            elif following != lineup:
                later = self._next_counted(following)
                for after, share in later.items():
                    weights[after] += mpq(weight * share, sum(later.values()))
        return whole_weights(weights)

    def _dealt(self, a: Cards, b: Cards) -> Iterator[tuple[Squad, Squad, int]]:
        squads_a, squads_b = self._squads
        for a_cards, against in deals(a, b):
            squad = squads_a[a_cards]
            for b_cards, weight in against.items():
                yield squad, squads_b[b_cards], weight

    def lineups(self, a: Squad, b: Squad) -> Iterator[Lineup]:
        """The squads once the Jacks are over, for each side that may have the first option."""
        for first in self._leaders:
            _, leader, follower, _ = self.jacks.opening(b, a) if first else self.jacks.opening(a, b)
            yield Lineup.of(leader, follower, first)

    # Measures

    def chance(self, outcome: Hashable) -> Measure:
        """A value of a half is a draw or, in a battle without luck, play that never ends."""
        if outcome == "draw":
            return lambda fight: _ALL if fight is DRAWN else _NONE
        if outcome == "b":
            win = self.chance("a")
            return lambda fight: win(fight.reverse)
        if outcome == ENDLESS:
            return lambda fight: _ALL if self._is_endless(fight) else _NONE
        return lambda fight: _NONE if fight is DRAWN or self._is_endless(fight) else fight.value

    def _is_endless(self, fight: Fight) -> bool:
        return self.arena.no_luck and fight is not DRAWN and fight.value == HALF

    def mean(self, fight: Fight) -> Ratio:
        return math.inf if self._is_endless(fight) else self.arena.mean(fight)

    def _settled(self, a: Squad, b: Squad) -> Settled:
        if not (a.plays_jacks or b.plays_jacks or (a.kings and b.kings)):
            return a.force.fights.get(b.force) or self.arena.fight(a.force, b.force)
        opening, leaders = self.jacks.opening, self._leaders
        if a.plays_jacks != b.plays_jacks and a.kings + b.kings < 2:  # the first option then counts for nothing
            return opening(a, b)[0] if a.plays_jacks else opening(b, a)[0].reverse
        heads = opening(b, a)[0].reverse if leaders[0] else opening(a, b)[0]
        tails = heads if len(leaders) == 1 else opening(b, a)[0].reverse
        return heads if heads is tails else (heads, tails)

    def between(self, measure: Measure, a: Squad, b: Squad) -> Ratio:
        return _measured(measure, self._settled(a, b))

    def measured(self, measure: Measure, matchups: Sequence[SquadPair]) -> list[Ratio]:
        """For each matchup, the average over every way in which its unknown cards may be dealt."""
        if battles_dealt(matchups) == len(matchups):
            return self._measured_named(measure, matchups)
        return [self.average(measure, a, b) for a, b in tracked(matchups, 0.9)]

    def _measured_named(self, measure: Measure, matchups: Sequence[SquadPair]) -> list[Ratio]:
        (squads_a, squads_b), settle = self._squads, self._settled
        settled = [settle(squads_a[a], squads_b[b]) for a, b in tracked(matchups, 0.8)]
        values = {each: _measured(measure, each) for each in tracked(list(dict.fromkeys(settled)))}
        return list(map(values.__getitem__, settled))

    def average(self, measure: Measure, a: Cards, b: Cards) -> Ratio:
        # Fractions with one denominator are added first, which spares most of the gcds of long numbers.
        numerators: dict[int, int] = defaultdict(int)
        weights = self._dealt_fights(a, b)
        for fight, weight in tracked(list(weights.items())):
            found = measure(fight)
            if isinstance(found, float):
                return found
            numerators[found.denominator] += weight * found.numerator
        return exact_sum([mpq(top, bottom) for bottom, top in numerators.items()]) / sum(weights.values())

    def _find_dealt_fights(self, a: Cards, b: Cards) -> dict[Fight, int]:
        weights: dict[Fight, int] = defaultdict(int)
        for squad_a, squad_b, weight in self._dealt(a, b):
            settled = self._settled(squad_a, squad_b)
            if isinstance(settled, Fight):
                weights[settled] += 2 * weight
            else:
                weights[settled[0]] += weight
                weights[settled[1]] += weight
        return weights


def _measured(measure: Measure, settled: Settled) -> Ratio:
    if isinstance(settled, Fight):
        return measure(settled)
    heads, tails = map(measure, settled)
    return math.inf if isinstance(heads, float) or isinstance(tails, float) else (heads + tails) / 2


class _Squads(dict[Cards, Squad]):
    """One side's squads by their cards."""

    def __init__(self, arena: Arena, side: int) -> None:
        self._roster, self._style = arena.roster, arena.styles[side]

    def __missing__(self, cards: Cards) -> Squad:
        squad = self[cards] = self._roster[cards, self._style]
        return squad
