"""Rules out the moves that floats can prove to be worse than another.

Take some moves, at least one at each decision, and bounds that hold for every strategy among them. If by those bounds
each other move is strictly worse for its chooser, then the value of the smaller game solves the optimality equations of
the whole. It is therefore the game's value: each side can secure it, since the other gives something away each time
that it leaves those moves, and so cannot do that for ever. Any move in doubt is added, and the proof tried again.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...bounds import UnprovenError
from ..chain import Aim, Chain
from .actions import Actions, Floats, Indices, Mask, actions_of, as_floats
from .guesses import ApproximateSolver, best_actions
from .proofs import ROUNDING, Prover

_MOST_TRIES = 4
_LOPSIDED = 0.99  # A's share, above which it is B's that is followed


class Shortlist(NamedTuple):
    """By action, whether it may be best; and by state, the action that seems best."""

    kept: Mask
    seeming: Indices
    solver: ApproximateSolver | None = (
        None  # for the kept actions, if they leave no choice and play stops only at the ends
    )


class Stakes(NamedTuple):
    """A goal in floats, by state."""

    rewards: Floats
    over: Mask  # where no choice matters any more


def stakes(chain: Chain, actions: Actions, lost: float = -1.0) -> Stakes:
    """`lost` is what B's win is worth where each side plays for the lead. A draw is worth 1 more, and A's win 2."""
    aim = chain.goal.aim
    if chain.scores:
        return Stakes(actions.rewards(chain.scores), np.zeros(actions.size, np.bool_))
    prizes = np.zeros(actions.size)
    prizes[list(chain.ends)] = list(chain.prizes().values())
    if aim is Aim.OWN:
        return Stakes(prizes, ~actions.leading_to(prizes > 0))
    ends = actions.mask(chain.ends)
    stuck = ~actions.leading_to(ends)
    if aim is Aim.QUICKEST:
        return Stakes(np.where(stuck, 0, -as_floats(chain.rounds) * actions.stays), stuck)
    return Stakes(prizes + (ends | stuck) * (lost + 1), stuck)


def minimising(chain: Chain, actions: Actions) -> Mask:
    return actions.mask(state for state, side in chain.choosers.items() if side != chain.goal.side)


def _seeming_best(chain: Chain, actions: Actions, losses: Sequence[float]) -> tuple[Stakes, Floats, Indices]:
    """A guess at best play. Floats are finest near 0, so that is made the worth of a win that is all but sure."""
    for lost in losses:
        found = stakes(chain, actions, lost)
        with np.errstate(all="ignore"):
            rewards = found.rewards[actions.owner]
            value, play = best_actions(actions.stopping(found.over), rewards, minimising(chain, actions))
        if chain.goal.aim is not Aim.LEAD or value[chain.starts[0]] < 2 * _LOPSIDED:
            break
    return found, value, play


def estimated_values(chain: Chain, is_sure_to_end: bool) -> list[float]:
    """A guess at each state's value under best play, but for a constant. Floats take circling to be worth 0."""
    _, value, _ = _seeming_best(chain, actions_of(chain), (0, -2) if is_sure_to_end else (-1,))
    if not np.isfinite(value).all():
        raise UnprovenError("Floats cannot solve the chain.")
    found: list[float] = value.tolist()
    return found


def shortlist(chain: Chain, actions: Actions) -> Shortlist:
    """The moves that may be best. Where nothing can be proven, that is every move."""
    play = actions.firsts
    try:
        (rewards, over), play = _seeming_best(chain, actions, (0, -2))[::2]  # the values would only take up memory
        return _proven(chain, actions, rewards, over, play)
    except UnprovenError:
        return Shortlist(np.ones(len(actions.owner), np.bool_), play)


def _proven(chain: Chain, actions: Actions, rewards: Floats, over: Mask, play: Indices) -> Shortlist:
    stops_only_at_ends = (over | actions.stops).sum() == len(chain.ends)
    actions = actions.stopping(over)
    signs = np.where(minimising(chain, actions), -1, 1).astype(np.int8)[actions.owner]
    is_move = (actions.mask(chain.choosers) & ~over)[actions.owner]
    target = actions.first_targets
    solver = ApproximateSolver(actions.only(play))
    tried = np.zeros(len(target), np.bool_)
    tried[play] = True
    for _ in range(_MOST_TRIES):
        rows = np.flatnonzero(tried)
        middle, radius = Prover(actions.only(rows), np.searchsorted(rows, play), solver).enclose(rewards)
        loss = signs * (middle[actions.owner] - middle[target])
        worse = is_move & (loss > (radius[actions.owner] + radius[target]) * (1 + 4 * ROUNDING))
        if not (is_move & ~worse & ~tried).any():
            return Shortlist(~worse, play, solver if stops_only_at_ends and len(rows) == actions.size else None)
        tried |= is_move & ~worse
    raise UnprovenError("Floats cannot tell which moves may be best.")


def targets_of(rows: Indices, chain: Chain, actions: Actions) -> dict[int, list[int]]:
    """For each decision, the states to which its moves among these actions lead."""
    found: dict[int, list[int]] = {state: [] for state in chain.choosers}
    rows = rows[actions.mask(chain.choosers)[actions.owner[rows]]]
    targets = actions.first_targets[rows]
    for state, target in zip(actions.owner[rows].tolist(), targets.tolist(), strict=True):
        found[state].append(target)
    return found


def open_moves(chain: Chain, actions: Actions, moves: Shortlist) -> tuple[dict[int, list[int]], dict[int, int]]:
    """A shortlist as the exact search takes it: the moves that are kept, and one to try first."""
    seeming = targets_of(moves.seeming, chain, actions)
    return targets_of(np.flatnonzero(moves.kept), chain, actions), {state: to[0] for state, to in seeming.items()}
