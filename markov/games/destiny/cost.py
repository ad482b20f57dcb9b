"""What battles cost to solve.

How much battles share cannot be told beforehand, so the estimate errs on the low side, and refuses only what is
plainly too large. The rest is judged by a `Watch` on the work as it goes.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import comb, log2, prod
from time import process_time

from ...engine.chain import Size
from ...exact import rough
from ...work import Cost, Work
from .cards import RANKS, is_named
from .pack import most_squads
from .rulebook import ACE, ANY_CARD, ANY_TROOP, KING, QUEEN, TROOPS, Cards, troops
from .settings import DestinyRules

_STEP = 2e-6  # seconds to look up a battle, or to value one score
_FIGHT = 5e-5  # seconds to value a pair of squads
_WORD = 3e-9  # seconds for each pair of machine words in a product
FIGHT_BYTES, NUMBER_BYTES = 2_000, 60  # beside the digits; a fight's are for all that is kept of it
_SHARING = 2000  # with L lineups in each, dealt battles need L² / 2000 fights apiece: a fifth for squads of three
_SAMPLE = 60  # battles that stand for all the others
_SETTLED_SECONDS = 30
_BYTES_BETWEEN_LOOKS = 200_000


def _sample(matchups: Sequence[tuple[Cards, Cards]]) -> Iterator[tuple[Cards, Cards]]:
    if len(matchups) == 1 and all(map(is_named, matchups[0])):
        yield matchups[0]
        return
    from random import Random

    pick, ranks = Random(0).choice, {ANY_TROOP: TROOPS, ANY_CARD: RANKS}
    for _ in range(_SAMPLE):
        a, b = (tuple(pick(ranks.get(card, [card])) for card in side) for side in pick(matchups))
        yield a, b


def _lineups(a: Cards, b: Cards) -> int:
    """The pairs of squads that a battle without Jacks can pass through."""
    return prod((len(troops(side)) + 1) * (side.count(KING) + 1) * (side.count(ACE) + 1) for side in (a, b))


def battles_dealt(matchups: Sequence[tuple[Cards, Cards]]) -> int:
    """No fewer than the battles between named squads that these matchups stand for."""
    squads = {cards: most_squads(cards) for cards in set(chain.from_iterable(matchups))}
    return len(matchups) if max(squads.values()) == 1 else sum(squads[a] * squads[b] for a, b in matchups)


def battles_size(matchups: Sequence[tuple[Cards, Cards]], rules: DestinyRules, most_battles: float = 1e30) -> Size:
    """Where only some of the possible deals will be played, `most_battles` says how many."""
    battles, sample = min(battles_dealt(matchups), most_battles), list(_sample(matchups))
    lineups = sum(_lineups(a, b) for a, b in sample) / len(sample)
    with_kings = sum(KING in a + b for a, b in sample) / len(sample) if rules.king != "off" else 0
    queens = sum((a + b).count(QUEEN) for a, b in sample) / len(sample) if rules.queen == "die" else 0
    fights = lineups + battles * min(lineups**2 / _SHARING, lineups)

    numbers = [rough(dice.number) + queens / 2 for dice in rules.dice]
    places = 1 + min(number * rough(dice.sides - 1) for number, dice in zip(numbers, rules.dice, strict=True))
    sums = sum(number**2 * rough(dice.sides - 1) / 2 for number, dice in zip(numbers, rules.dice, strict=True))
    widest = max(number * rough(dice.sides - 1) for number, dice in zip(numbers, rules.dice, strict=True))
    bits = sum(number * log2(dice.sides) for number, dice in zip(numbers, rules.dice, strict=True))
    words = bits / 64
    value_words = words * lineups**0.5
    terms = places**2 / 10 if rules.king == "either" and "optimal" in rules.play else places

    seconds = sums * (_STEP / 30 + _WORD * words) + widest * (_STEP + _WORD * words**2)  # the dice's totals
    seconds += battles * _STEP + fights * (_FIGHT + with_kings * terms * (_STEP + _WORD * words * value_words))
    odds = Cost(seconds, 10 * widest * (NUMBER_BYTES + 4 * words) + fights * (FIGHT_BYTES + 32 * value_words))

    possible = prod(comb(12 + max(map(len, side)), 12) for side in zip(*sample, strict=True))
    states = min(battles * lineups, possible + lineups)
    whole, spread = (Cost(odds.seconds + n * states * _FIGHT, odds.memory + states * FIGHT_BYTES) for n in (2, 4))
    return Size(states, 6 * states, 3 * bits, odds, whole, spread)


class Watch:
    """Holds work to the limits by its pace so far and by what it has kept."""

    def __init__(self, work: Work, what: str = "These battles", *way_on: str) -> None:
        self._work, self._words = work, (what, *way_on)
        self._began: float | None = None
        self._total = self._next_look = 0
        self.done = self.memory = 0

    def expect(self, total: int) -> None:
        """Begin on so many items, which the caller counts in `done`."""
        self._began, self._total, self.done = process_time(), total, 0

    def keep(self, memory: int) -> None:
        self.memory += memory
        if self.memory > self._next_look:
            self._next_look = self.memory + _BYTES_BETWEEN_LOOKS
            self.look()

    def look(self) -> None:
        """The first items cost most, since later ones share their work. So an early forecast counts for less."""
        self._work.pulse()
        seconds = 0.0
        if self._began is not None and self.done < self._total:
            spent = process_time() - self._began
            forecast = spent * self._total / (self.done + 1)
            if spent > 1 and not self._work.allows(Cost(forecast * min(spent / _SETTLED_SECONDS, 1))):
                seconds = forecast
        self._work.require(Cost(seconds, self.memory), *self._words)
