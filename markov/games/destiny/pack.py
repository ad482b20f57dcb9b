"""Dealing unknown cards from one pack, without replacement."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, compress, zip_longest
from math import comb
from operator import mul

from ...errors import InputError
from ...limits import (
    tick,
    tracked,
)
from .cards import RANKS
from .rulebook import ANY_CARD, ANY_TROOP, NAMES, TROOPS, Cards

COPIES = 4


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
def _selections(ranks: range, number: int) -> tuple[list[Cards], list[tuple[int, ...]]]:
    """Each choice of so many cards, and where its factors stand in the table that `draws` makes, by column."""
    choices = list(combinations_with_replacement(ranks, number))
    places = [[ranks.index(rank) * (number + 1) + taken for rank, taken in Counter(cards).items()] for cards in choices]
    return choices, list(zip_longest(*places, fillvalue=0))


def draws(gone: Cards, number: int, ranks: range = RANKS) -> dict[Cards, int]:
    """Each way to draw so many cards of these ranks from a pack less those gone, with its weight."""
    ways = [comb(COPIES - gone.count(rank), taken) for rank in ranks for taken in range(number + 1)]
    choices, columns = _selections(ranks, number)
    weights = [1] * len(choices)
    for column in columns:
        weights = list(map(mul, weights, map(ways.__getitem__, column)))
    return dict(compress(zip(choices, weights, strict=True), weights))


def _completed(squad: Cards, other: Cards, number: int, ranks: range) -> dict[Cards, int]:
    """What a squad may become with so many more cards."""
    if not number:
        return {squad: 1}
    drawn = draws(squad + other, number, ranks)
    return {tuple(sorted(squad + cards)): ways for cards, ways in drawn.items()} if squad else drawn


def deals(a: Cards, b: Cards) -> Iterator[tuple[Cards, dict[Cards, int]]]:
    """What A's squad may turn out to be, with the weight of each squad for B. A squad of A's may come again."""
    named_a, named_b = (tuple(card for card in cards if card in RANKS) for cards in (a, b))
    dealt: dict[tuple[Cards, Cards], int] = defaultdict(int)
    for troops_a, ways_a in _completed(named_a, named_b, a.count(ANY_TROOP), TROOPS).items():
        for troops_b, ways_b in _completed(named_b, troops_a, b.count(ANY_TROOP), TROOPS).items():
            for full_a, ways in _completed(troops_a, troops_b, a.count(ANY_CARD), RANKS).items():
                dealt[full_a, troops_b] += ways_a * ways_b * ways
        tick()
    for (full_a, troops_b), weight in tracked(list(dealt.items())):
        against = _completed(troops_b, full_a, b.count(ANY_CARD), RANKS)
        yield full_a, {full_b: weight * ways for full_b, ways in against.items()}


def most_squads(cards: Cards) -> int:
    """No fewer than the squads that this one may turn out to be."""
    x, any_card = cards.count(ANY_TROOP), cards.count(ANY_CARD)
    return comb(len(TROOPS) + x - 1, x) * comb(len(RANKS) + any_card - 1, any_card)
