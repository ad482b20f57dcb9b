"""The test of whether the same games come again, in results or in a trace. It is shown only if it fails.

Bet, from some game on, that each game is the one d games before it. Under the rules the winnings are a martingale,
so by Ville's inequality they reach W with chance at most 1/W. A run of games x that does come again wins
1 / prod P(x). Bonferroni's bound covers every d, and a few places to start from.

A sorted log is not in the order of play. So a run counts for no more than its own disorder, which raises the bound.

A trace shows so much of a game that copies tell in any order. Bet that some k games are alike: that wins
1 / P(x)^(k - 1), with mean 1. Stakes on all the groups that add up to 1 make the product of the winnings at most e
on average, and Markov's inequality bounds it.
"""

from array import array
from collections.abc import Callable, Sequence
from math import exp, inf, lgamma, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_STARTS = 8
_FEWEST_CHANGES = 20  # from one game to the next, in a run that is to count
_LONGEST_RUN = 2000  # games that are weighed
_LEAST_SURPRISE = log(1000)  # in one copy. With less, a bug could make those few games the only ones.
_COPIES_WEIGHT = 1000  # so that this bet adds next to nothing to the chance of a false alarm


class Repeat(NamedTuple):
    text: str
    once: Sequence[int]  # the games, counted from 0, that make up one copy
    p_value: float


def find_repeat(order: "array[int]", surprise: Callable[[int], float]) -> Repeat | None:
    """The least likely repetition in `order`, which numbers equal games alike. `surprise` is -log P at an index."""
    games = np.frombuffer(order, np.dtype(order.typecode))
    changes = np.flatnonzero(games[1:100_000] != games[: min(len(games), 100_000) - 1]) + 1
    bets, found = len(games) * (_STARTS + 1), []
    if len(changes) > _FEWEST_CHANGES and (stride := int(np.gcd.reduce(changes))) > 1:
        run = games[: changes[-1] : stride][:_LONGEST_RUN]
        if _comes_back(run) > _FEWEST_CHANGES or len(np.unique(run)) > 5 * _FEWEST_CHANGES:
            gain = _winnings(run, lambda i: surprise(i * stride))
            text = f"Every game comes {stride} times in a row."
            found.append(Repeat(text, range(0, len(games), stride), min(bets * exp(-gain), 1.0)))
    packed = order.tobytes()
    for first in sorted({len(games) * i // _STARTS for i in range(_STARTS)}):
        ahead = games[first : first + _LONGEST_RUN]
        changes = np.flatnonzero(ahead[1:] != ahead[:-1])
        if len(changes) <= _FEWEST_CHANGES:
            continue
        size = min(int(changes[min(2 * _FEWEST_CHANGES, len(changes) - 1)]) + 2, (len(games) - first) // 2)
        again = _next_copy(packed, first, size, order.itemsize)
        if again is None:
            continue
        same = games[first : first + len(games) - again] == games[again:]
        length = min(len(same) if same.all() else int(same.argmin()), again - first)
        run = games[first : first + min(length, _LONGEST_RUN)]
        if np.count_nonzero(run[1:] != run[:-1]) >= _FEWEST_CHANGES:
            gain = _winnings(run, lambda i, first=first: surprise(first + i))  # type: ignore[misc]
            text = f"Games {first + 1:,} to {first + length:,} come again, in order, from game {again + 1:,}."
            found.append(Repeat(text, range(first, again), min(bets * exp(-gain), 1.0)))
    return min(found, key=lambda repeat: (max(repeat.p_value, 1e-40), repeat.once[0]), default=None)


def find_copies(order: "array[int]", surprise: Callable[[int], float]) -> Repeat | None:
    """Whether every game comes several times, in whatever order. The last copy of them may be cut short."""
    _, firsts, counts = np.unique(np.frombuffer(order, np.dtype(order.typecode)), return_index=True, return_counts=True)
    copies = int(counts.min())
    if copies < 2 or (counts % copies > counts // copies).any():
        return None
    weighed = zip(map(surprise, firsts[:_LONGEST_RUN].tolist()), counts.tolist(), strict=False)
    possible = [(each, alike) for each, alike in weighed if each < inf]
    if sum(each for each, _ in possible) < _LEAST_SURPRISE:
        return None
    gain = sum(max((alike - 1) * each + _log_stake(len(order), alike), 0) for each, alike in possible)
    text = f"Every game comes at least {copies:,} times." if len(counts) > 1 else "Every game is the same."
    once = sorted(np.repeat(firsts, counts // copies).tolist())
    return Repeat(text, once, min(_COPIES_WEIGHT * exp(1 - gain), 1.0))


def _log_stake(games: int, alike: int) -> float:
    """The log of the stake on one group of games. All the groups of k games share 1 / (k (k - 1))."""
    return lgamma(alike + 1) + lgamma(games - alike + 1) - lgamma(games + 1) - log(alike * (alike - 1))


def _next_copy(text: bytes, first: int, size: int, width: int) -> int | None:
    run, at = text[first * width : (first + size) * width], first * width
    while (at := text.find(run, at + 1)) > 0:
        if not at % width:
            return at // width
    return None


def _comes_back(run: NDArray[np.integer]) -> int:
    """How often a game is like an earlier one, though not like the last. In a sorted log it never is."""
    return int(np.count_nonzero(run[1:] != run[:-1])) + 1 - len(np.unique(run))


def _winnings(run: NDArray[np.integer], surprise: Callable[[int], float]) -> float:
    """The log of the bet's winnings. A game counts if it differs from the last, at most by its rarity in the run."""
    _, kinds, counts = np.unique(run, return_inverse=True, return_counts=True)
    changes = np.flatnonzero(run[1:] != run[:-1]) + 1
    return sum(min(surprise(i), log(len(run) / counts[kinds[i]])) for i in changes.tolist())
