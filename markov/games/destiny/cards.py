"""Squads as people type them. The cards themselves are the rule book's."""

import re
from itertools import combinations_with_replacement

from ...errors import InputError, quoted, suggestion
from .rulebook import ACE, ANY_CARD, ANY_TROOP, NAMES, SPENT_JACK, Cards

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
            numbered = {"deuce": "2", "0": "10", "1": "A", "1o": "10", "11": "J", "12": "Q", "13": "K", "14": "A"}
            hint = f" Did you mean '{numbered[word]}'?" if word in numbered else suggestion(word, _WORDS)
            raise InputError(
                f"Unknown card {quoted(word)} in {quoted(text)}.{hint} The cards are 2 to 10, J, Q, K and A, "
                "with x for an unknown troop and ? for any unknown card."
            )
    if not 1 <= len(cards) <= MOST_CARDS:
        raise InputError(f'A squad has 1 to {MOST_CARDS} cards, such as "10 Q K", but {quoted(text)} has {len(cards)}.')
    return sorted(cards)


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
