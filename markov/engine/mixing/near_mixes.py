"""Mixes that are found in floats, and a proof of how nearly optimal they are.

With A's mixes fixed, B's best reply gives a lower bound on the value. The other way round
gives an upper bound. The game's value lies between the two, and so does that of the mixes against each other.
"""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from operator import mul
from typing import NamedTuple

from ...bounds import WIDTH, UnprovenError
from ...limits import LongFractionsError
from ...model.settings import SIDES
from ..bounded.float_chain import FloatChain
from ..bounded.moves import estimated_values
from ..chain import Chain
from .matrix_game import solve_matrix
from .secret import MixPair, SecretChoices

_NEWTON_STEPS, _SAFE_STEPS = 30, 300
_TOLERANCE = 2e-14  # relative to the payoffs


class NearMixes(NamedTuple):
    mixes: dict[int, MixPair]
    gap: float | None  # the most by which their value can be from the game's, if that is proven to be small


def near_mixes(secrets: SecretChoices) -> NearMixes:
    """Value the mixes, solve each matrix game on those values, and repeat.

    Valuing both sides' mixes together is Newton's method (Pollatschek and Avi-Itzhak), which is fast but may go round
    in circles, or rest where a side could stall for ever. Valuing one side's against the best reply (Hoffman and Karp)
    only ever gains, and is then done for each side.
    """
    mixes = _iterated(secrets, secrets.mixed, _NEWTON_STEPS)
    with suppress(UnprovenError, LongFractionsError):
        return NearMixes(mixes, _proven_gap(secrets, mixes))
    a, b = (_iterated(secrets, partial(_against, secrets, side), _SAFE_STEPS) for side in (0, 1))
    mixes = {state: (a[state][0], b[state][1]) for state in mixes}
    with suppress(UnprovenError, LongFractionsError):
        return NearMixes(mixes, _proven_gap(secrets, mixes))
    return NearMixes(mixes, None)


def _against(secrets: SecretChoices, side: int, mixes: Mapping[int, MixPair]) -> Chain:
    return secrets.against({state: pair[side] for state, pair in mixes.items()}, SIDES[side])


def _iterated(
    secrets: SecretChoices, chain_of: Callable[[Mapping[int, MixPair]], Chain], most_steps: int
) -> dict[int, MixPair]:
    mixes = {s: ([1 / len(t)] * len(t), [1 / len(t[0])] * len(t[0])) for s, t in secrets.targets.items()}
    for _ in range(most_steps):
        value = estimated_values(chain_of(mixes), secrets.is_sure_to_end)
        better = {state: _improved(secrets, state, value, pair) for state, pair in mixes.items()}
        if better == mixes:
            break
        mixes = better
    return mixes


def _improved(secrets: SecretChoices, state: int, value: list[float], pair: MixPair) -> MixPair:
    """A side changes its mix only to gain, lest it come to circle for ever on moves that merely keep the value."""
    payoffs, (rows, columns) = secrets.payoffs(state, value), pair
    tolerance = _TOLERANCE * max(abs(each) for row in payoffs for each in row) + 1e-200
    floor = min(sum(map(mul, rows, column)) for column in zip(*payoffs, strict=True))
    ceiling = max(sum(map(mul, columns, row)) for row in payoffs)
    if not ceiling - floor > 2 * tolerance:
        return pair
    best = solve_matrix(payoffs, tolerance / 4)
    return (
        best.rows if floor < best.value - tolerance else rows,
        best.columns if ceiling > best.value + tolerance else columns,
    )


def _proven_gap(secrets: SecretChoices, mixes: Mapping[int, MixPair]) -> float:
    """The most by which the value of the mixes, from any state, can differ from the game's."""
    states, found = list(mixes), []
    for side in 0, 1:
        found.append(FloatChain(_against(secrets, side, mixes)).goal_values(states))
    gap = math.nextafter(max(upper.high - lower.low for lower, upper in zip(*found, strict=True)), math.inf)
    if not gap < WIDTH * max(1.0, *(abs(float(each)) for each in found[0])):
        raise UnprovenError("The bounds on the secret choices do not close.")
    return gap
