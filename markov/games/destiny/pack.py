"""Dealing unknown cards from one pack, without replacement."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement
from math import comb

from ...errors import InputError
from .cards import ANY_CARD, ANY_TROOP, NAMES, RANKS, TROOPS, Cards

COPIES = 4
_UNKNOWN = {ANY_TROOP: TROOPS, ANY_CARD: RANKS}  # in the order in which they are dealt


def shortage(named: Cards) -> str | None:
    """Why one pack cannot supply these cards, if it cannot."""
    for card, number in Counter(named).items():
        if card in RANKS and number > COPIES:
            return f"One pack has only {COPIES} of each card, and these squads hold {number} of {NAMES[card]}"
    return None


def require_supply(named: Cards) -> None:
    if reason := shortage(named):
        raise InputError(f"{reason}, so no cards can be dealt beside them. Name every card, or use fewer copies.")


@cache
def _selections(ranks: range, number: int) -> list[tuple[Cards, list[tuple[int, int]]]]:
    return [(cards, list(Counter(cards).items())) for cards in combinations_with_replacement(ranks, number)]


def draws(gone: Cards, number: int, ranks: range = RANKS) -> dict[Cards, int]:
    """Each way to draw so many cards of these ranks from a pack less those gone, with its weight."""
    ways = {rank: [comb(COPIES - gone.count(rank), taken) for taken in range(number + 1)] for rank in ranks}
    weights = {}
    for cards, counts in _selections(ranks, number):
        weight = 1
        for rank, taken in counts:
            weight *= ways[rank][taken]
        if weight:
            weights[cards] = weight
    return weights


def deals(a: Cards, b: Cards) -> dict[tuple[Cards, Cards], int]:
    """Each pair of squads that these may turn out to be, with its weight."""
    dealt = {(tuple(c for c in a if c in RANKS), tuple(c for c in b if c in RANKS)): 1}
    for unknown, ranks in _UNKNOWN.items():
        for side, number in enumerate((a.count(unknown), b.count(unknown))):
            if number:
                further: dict[tuple[Cards, Cards], int] = defaultdict(int)
                for squads, weight in dealt.items():
                    for cards, ways in draws(squads[0] + squads[1], number, ranks).items():
                        fuller = tuple(sorted(squads[side] + cards)) if squads[side] else cards
                        further[(squads[0], fuller) if side else (fuller, squads[1])] += weight * ways
                dealt = further
    return dealt


def most_squads(cards: Cards) -> int:
    """No fewer than the squads that this one may turn out to be."""
    x, any_card = cards.count(ANY_TROOP), cards.count(ANY_CARD)
    return comb(len(TROOPS) + x - 1, x) * comb(len(RANKS) + any_card - 1, any_card)
