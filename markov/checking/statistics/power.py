"""What a pass could hide: the smallest error that a test would reveal four times in five."""

from math import sqrt

import numpy as np

from ...engine.lengths.curves import Floats
from .laws import A
from .p_values import Total, binomial_tail

POWER = 0.8
_NORMAL_QUANTILE = 0.8416  # at that power
_EXACT_UP_TO = 10**9  # games, past which `binomial_tail` is only a bound


def detectable_result(games: int, chances: Floats, level: float, shares_level: bool) -> float:
    """In A's chance or, if A cannot win, in that of the most uncertain result.

    With `shares_level`, each of three or more results is tested at its share of the level.
    """
    possible = chances[chances > 0]
    chance = chances[A] if chances[A] or len(possible) == 1 else possible[np.abs(possible - 0.5).argmin()]
    share = len(possible) if shares_level and len(possible) > 2 else 1
    return detectable_error(games, min(float(chance), 1.0), level / share)


def detectable_error(games: int, chance: float, level: float) -> float:
    """For a chance under `binomial_test`, whichever way it errs. It is 1 if the largest error would not show."""
    if games > _EXACT_UP_TO:  # an error shrinks at least as the root of the games grows
        return detectable_error(_EXACT_UP_TO, chance, level) * sqrt(_EXACT_UP_TO / games)
    errors = {each: _detectable_rise(games, each, level) for each in (chance, 1 - chance)}
    if errors[min(errors)] is None:
        return 1.0
    return max(1 - each if error is None else error for each, error in errors.items())


def _detectable_rise(games: int, chance: float, level: float) -> float | None:
    accepted, rejected = int(games * chance), games + 1
    while rejected - accepted > 1:
        middle = (accepted + rejected) // 2
        tail = binomial_tail(middle, games, chance, 1 - chance)
        accepted, rejected = (accepted, middle) if 2 * tail <= level else (middle, rejected)
    if rejected > games:
        return None
    hidden, revealed = chance, 1.0
    for _ in range(60):
        wrong = (hidden + revealed) / 2
        is_revealed = binomial_tail(rejected, games, wrong, 1 - wrong) >= POWER
        hidden, revealed = (hidden, wrong) if is_revealed else (wrong, revealed)
    return revealed - chance


def detectable_shift(total: Total, level: float) -> float:
    """For a sum under Chernoff's bound. It takes the wrong sum to be normal, with the spread of the right one."""
    return total.allowance(level) + _NORMAL_QUANTILE * sqrt(total.variance)
