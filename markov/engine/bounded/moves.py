"""Rules out the moves that floats can prove to be worse than another.

Take some moves, at least one at each decision, and bounds that hold for every strategy among them. If by those bounds
each other move is strictly worse for its chooser, then the value of the smaller game solves the optimality equations of
the whole. It is therefore the game's value: the maximiser can secure it, since the minimiser gives something away each
time that it leaves those moves, and so cannot do that for ever. Any move in doubt is added, and the proof tried again.
"""

from typing import NamedTuple

import numpy as np

from ...bounds import UnprovenError
from ...work import Work
from ..chain import Chain
from .actions import Actions, Floats, Indices, Mask, actions_of
from .guesses import ApproximateSolver, best_actions
from .proofs import ROUNDING, Prover

_MOST_TRIES = 4


class Shortlist(NamedTuple):
    """By action, whether it may be best; and by state, the action that seems best."""

    kept: Mask
    seeming: Indices
    solver: ApproximateSolver | None = (
        None  # for the kept actions, if they leave no choice and play stops only at the ends
    )


def _goal(chain: Chain, actions: Actions, maximiser: str) -> tuple[Floats, Mask, Mask]:
    """By state: the reward, whether none can be reached, and whether the minimiser chooses."""
    minimising = actions.mask(state for state, side in chain.choosers.items() if side != maximiser)
    if chain.scores:
        return actions.rewards(chain.scores), np.zeros(actions.size, np.bool_), minimising
    won = actions.mask(state for state, outcome in chain.ends.items() if outcome == maximiser)
    return won.astype(float), ~actions.leading_to(won), minimising


def estimated_values(chain: Chain, maximiser: str, work: Work) -> list[float]:
    """A guess at each state's value under best play."""
    actions = actions_of(chain)
    rewards, hopeless, minimising = _goal(chain, actions, maximiser)
    with np.errstate(all="ignore"):
        value, _ = best_actions(actions.stopping(hopeless), rewards[actions.owner], minimising, work)
    if not np.isfinite(value).all():
        raise UnprovenError("Floats cannot solve the chain.")
    found: list[float] = value.tolist()
    return found


def shortlist(chain: Chain, actions: Actions, maximiser: str, work: Work) -> Shortlist:
    """The moves that may be best. Where nothing can be proven, that is every move."""
    rewards, hopeless, minimising = _goal(chain, actions, maximiser)
    stops_only_at_ends = (hopeless | actions.stops).sum() == len(chain.ends)
    actions = actions.stopping(hopeless)
    signs = np.where(minimising, -1, 1).astype(np.int8)[actions.owner]
    is_move = (actions.mask(chain.choosers) & ~hopeless)[actions.owner]
    target = actions.first_targets
    play = actions.firsts
    try:
        with work.stage(0.7), np.errstate(all="ignore"):
            _, play = best_actions(actions, rewards[actions.owner], minimising, work)
        solver = ApproximateSolver(actions.only(play), work)
        tried = np.zeros(len(target), np.bool_)
        tried[play] = True
        for _ in range(_MOST_TRIES):
            rows = np.flatnonzero(tried)
            middle, radius = Prover(actions.only(rows), np.searchsorted(rows, play), work, solver).enclose(rewards)
            loss = signs * (middle[actions.owner] - middle[target])
            worse = is_move & (loss > (radius[actions.owner] + radius[target]) * (1 + 4 * ROUNDING))
            if not (is_move & ~worse & ~tried).any():
                return Shortlist(~worse, play, solver if stops_only_at_ends and len(rows) == actions.size else None)
            tried |= is_move & ~worse
    except UnprovenError:
        pass
    return Shortlist(np.ones(len(target), np.bool_), play)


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
