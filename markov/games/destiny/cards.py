"""Squads as people type them, and unknown cards as one pack deals them. The cards themselves are the rule book's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import combinations_with_replacement, compress, zip_longest
from math import comb
from operator import mul

from ...errors import InputError, quoted, suggestion
from ...limits import tick, tracked
from .rulebook import ACE, ANY_CARD, ANY_TROOP, NAMES, SPENT_JACK, TROOPS, Cards

EACH = ANY_CARD + 1  # the * of a table
RANKS: range = range(2, ACE + 1)
MOST_CARDS = 6

_SPOKEN = "two three four five six seven eight nine ten jack queen king ace"
_WORDS = dict(zip(_SPOKEN.split(), RANKS, strict=True))
_SIGNS = {name.lower(): card for card, name in NAMES.items() if card} | {"t": 10, "*": EACH}
_SIGN = "(10|[2-9tjqka])[shdc]?|([x?*])"
_SUITS = re.compile(r"[\u2660-\u2667\u2764\ufe0e\ufe0f]|\bof\s+(?:spade|heart|diamond|club)s?\b")


def _read(text: str) -> list[int]:
    cards = []
    for word in re.findall(r"[^\s,;+\-\u2013]+", _SUITS.sub(" ", text)):
        if word in _WORDS:
            cards.append(_WORDS[word])
        elif re.fullmatch(f"(?:{_SIGN})+", word):
            cards += [_SIGNS[named or unknown] for named, unknown in re.findall(_SIGN, word)]
        else:
            raise InputError(
                f"Unknown card {quoted(word)} in {quoted(text)}.{_hint(word)} The cards are 2 to 10, J, Q, K and A, "
                "with x for an unknown troop and ? for any unknown card."
            )
    if not 1 <= len(cards) <= MOST_CARDS:
        raise InputError(f'A squad has 1 to {MOST_CARDS} cards, such as "10 Q K", but {quoted(text)} has {len(cards)}.')
    return sorted(cards)


def _hint(word: str) -> str:
    numbered = {"deuce": "2", "0": "10", "1": "A", "1o": "10", "11": "J", "12": "Q", "13": "K", "14": "A"}
    if word in numbered:
        return f" Did you mean '{numbered[word]}'?"
    if word.isdigit():
        return " If these are the sizes of two decks, estimate the whole game, as with `campaign --cards 30,22`."
    return suggestion(word, _WORDS)


def read_squad(text: str) -> Cards:
    cards = _read(text)
    if EACH in cards:
        raise InputError(f"The * in {quoted(text)} is only for `table`. Use ? for an unknown card.")
    return tuple(cards)


def read_squads(pattern: str) -> list[Cards]:
    """Every squad that fits a pattern in which `*` is each card in turn."""
    cards = _read("* * *" if pattern == "all" else pattern)
    fixed = [card for card in cards if card != EACH]
    fillings = combinations_with_replacement(RANKS, len(cards) - len(fixed))
    return sorted(tuple(sorted([*fixed, *filling])) for filling in fillings)


def is_named(cards: Cards) -> bool:
    return not cards or cards[-1] < ANY_TROOP


def adding(cards: Cards, card: int) -> Cards:
    """The cards and one more. A spent Jack is of no use, and so is not kept."""
    return cards if card == SPENT_JACK else tuple(sorted((*cards, card)))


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
