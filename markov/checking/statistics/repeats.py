"""Does the same run of games come again?

Bet, from some game on, that each game is the one d games before it. Under the rules the winnings are a martingale,
so by Ville's inequality they reach W with chance at most 1/W. A run of games x that does come again wins
1 / prod P(x). Bonferroni's bound covers every d, and a few places to start from.

A sorted log is not in the order of play. So a run counts for no more than its own disorder, which raises the bound.
"""

from array import array
from collections.abc import Callable
from math import exp, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_STARTS = 8
_FEWEST_CHANGES = 20  # from one game to the next, in a run that is to count
_LONGEST_RUN = 2000  # games that are weighed


class Repeat(NamedTuple):
    first: int  # the games from here on, counted from 0,
    again: int  # come again from here,
    games: int  # this many of them
    stride: int  # or, if this is above 1, every game comes so many times in a row
    p_value: float

    def once(self) -> slice:
        """A part of the log that has one copy of each game."""
        return slice(None, None, self.stride) if self.stride > 1 else slice(self.first, self.again)


def find_repeat(order: "array[int]", surprise: Callable[[int], float]) -> Repeat | None:
    """The least likely repetition in `order`, which numbers equal games alike. `surprise` is -log P at an index."""
    games = np.frombuffer(order, np.dtype(order.typecode))
    changes = np.flatnonzero(games[1:100_000] != games[: min(len(games), 100_000) - 1]) + 1
    bets, found = len(games) * (_STARTS + 1), []
    if len(changes) > _FEWEST_CHANGES and (stride := int(np.gcd.reduce(changes))) > 1:
        run = games[: changes[-1] : stride][:_LONGEST_RUN]
        if _comes_back(run) > _FEWEST_CHANGES or len(np.unique(run)) > 5 * _FEWEST_CHANGES:
            gain = _winnings(run, lambda i: surprise(i * stride))
            found.append(Repeat(0, 1, len(games) // stride, stride, min(bets * exp(-gain), 1.0)))
    text = order.tobytes()
    for first in sorted({len(games) * i // _STARTS for i in range(_STARTS)}):
        ahead = games[first : first + _LONGEST_RUN]
        changes = np.flatnonzero(ahead[1:] != ahead[:-1])
        if len(changes) <= _FEWEST_CHANGES:
            continue
        size = min(int(changes[min(2 * _FEWEST_CHANGES, len(changes) - 1)]) + 2, (len(games) - first) // 2)
        again = _next_copy(text, first, size, order.itemsize)
        if again is None:
            continue
        same = games[first : first + len(games) - again] == games[again:]
        length = min(len(same) if same.all() else int(same.argmin()), again - first)
        run = games[first : first + min(length, _LONGEST_RUN)]
        if np.count_nonzero(run[1:] != run[:-1]) >= _FEWEST_CHANGES:
            gain = _winnings(run, lambda i, first=first: surprise(first + i))  # type: ignore[misc]
            found.append(Repeat(first, again, length, 1, min(bets * exp(-gain), 1.0)))
    return min(found, key=lambda repeat: (max(repeat.p_value, 1e-40), repeat.first), default=None)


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
