"""The size of some battles. How much they share cannot be told beforehand, so it errs on the low side."""

from collections.abc import Sequence
from itertools import chain
from math import inf, log2

from ...engine.chain import Size
from ...ratios import rough
from .cards import most_squads
from .rulebook import ACE, ANY_CARD, ANY_TROOP, KING, Cards, troops
from .settings import DestinyRules

_MOST_FIGHTS, _MOST_LOOKUPS, _MOST_FOR_TOTALS = 2e6, 1.2e8, 5e12
_SHARING = 2000  # with L lineups in each, dealt battles need L² / 2000 fights apiece: a fifth for squads of three


def _lineups(squad: Cards) -> float:
    """About how many squads this one can become without Jacks."""
    each_rank = squad.count(ANY_CARD) / 13
    fighting = len(troops(squad)) + squad.count(ANY_TROOP) + 9 * each_rank
    return (fighting + 1) * (squad.count(KING) + each_rank + 1) * (squad.count(ACE) + each_rank + 1)


def battles_dealt(matchups: Sequence[tuple[Cards, Cards]]) -> int:
    """No fewer than the battles between named squads that these matchups stand for."""
    squads = {cards: most_squads(cards) for cards in set(chain.from_iterable(matchups))}
    return len(matchups) if max(squads.values()) == 1 else sum(squads[a] * squads[b] for a, b in matchups)


def battles_size(matchups: Sequence[tuple[Cards, Cards]], rules: DestinyRules, most_battles: float = inf) -> Size:
    """Where only some of the possible deals will be played, `most_battles` says how many."""
    battles, sample = min(battles_dealt(matchups), most_battles), matchups[:: len(matchups) // 61 + 1]
    lineups = sum(_lineups(a) * _lineups(b) for a, b in sample) / len(sample)
    fights = lineups + battles * min(lineups**2 / _SHARING, lineups)
    totals = [rough(dice.number) * rough(dice.sides - 1) for dice in rules.dice]
    bits = sum(rough(dice.number) * log2(dice.sides) for dice in rules.dice)
    # A round with a King weighs each total against the other side's.
    with_kings = sum(KING in a + b for a, b in sample) / len(sample) * (rules.king != "off")
    weighings = with_kings * min(totals) * (1 + min(totals) / 10 * (rules.king == "either")) * (1 + (bits / 1600) ** 2)
    adding_up = max(totals) * (max(rough(dice.number) for dice in rules.dice) + 100) * (bits + 1400) / _MOST_FOR_TOTALS
    return Size(6 * fights, max(fights / _MOST_FIGHTS, (battles + fights * weighings) / _MOST_LOOKUPS, adding_up))
