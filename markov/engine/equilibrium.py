"""Play among sides each of which maximises the chance of its own outcome.

Sides change to their best replies until none gains by another move at any one decision. That proves an equilibrium:
a side's chances then solve its optimality equations, and the most that it could get by any change of its own moves is
the least solution of those. There may be other equilibria, or none in which every move is certain.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from ..limits import on_fractions
from . import absorption
from .chain import Chain

Targets: TypeAlias = dict[int, int]
Range: TypeAlias = tuple[Any, Any]  # the least and the most that a chance may be
# For some play, and the states that are wanted for each side: that side's chances from them.
Evaluator: TypeAlias = Callable[[Targets, Mapping[Hashable, list[int]]], Mapping[Hashable, Sequence[Range]]]

_MOST_STEPS = 300


class Replies(NamedTuple):
    """Where best replies have led."""

    play: Targets
    is_proven: bool


def best_replies(chain: Chain, evaluate: Evaluator, play: Targets) -> Replies:
    """Improve the play. Among equal moves the first is taken, unless that keeps the search from coming to rest."""
    targets = defaultdict[Hashable, set[int]](set)
    moves = {state: chain.successors(state) for state in chain.choosers}
    for state, side in chain.choosers.items():
        targets[side].update(moves[state])
    wanted, sides = {side: list(states) for side, states in targets.items()}, list(targets)
    met: set[int] = set()
    at_rest, has_circled = None, False
    for step in range(_MOST_STEPS):
        chances = {side: dict(zip(wanted[side], found, strict=True)) for side, found in evaluate(play, wanted).items()}
        gains, firsts, is_proven = {}, {}, True
        for state, side in chain.choosers.items():
            chance, now = chances[side], chances[side][play[state]]
            secured = max(chance[target][0] for target in moves[state])
            rivals = [target for target in moves[state] if chance[target][1] >= secured]
            firsts[state] = rivals[0]
            if secured > now[1]:
                gains[state] = next(target for target in rivals if chance[target][0] > now[1])
            is_proven &= all(target == play[state] or {*chance[target], *now} == {now[0]} for target in rivals)
        key = hash(tuple(play.values()))
        has_circled |= key in met
        met.add(key)
        if not gains:
            at_rest = Replies(play, is_proven)
            if has_circled or firsts == play or not is_proven:
                break
        elif has_circled:  # sides that all change at once may keep missing each other
            changing = next(side for side in (sides * 2)[step % len(sides) :] if side in map(chain.choosers.get, gains))
            gains = {state: target for state, target in gains.items() if chain.choosers[state] == changing}
        play = play | (gains or firsts)
    return at_rest or Replies(play, False)


def first_moves(chain: Chain) -> Targets:
    return {state: chain.targets[chain.offsets[state]] for state in chain.choosers}


def equilibrium(chain: Chain, guess: Targets) -> Targets:
    """An equilibrium, proven in fractions."""

    def evaluate(play: Targets, wanted: Mapping[Hashable, list[int]]) -> dict[Hashable, list[Range]]:
        played = chain.playing(play)
        with on_fractions():
            return {side: [(x, x) for x in absorption.chances(played, side, at)] for side, at in wanted.items()}

    play, is_proven = best_replies(chain, evaluate, guess)
    if not is_proven:
        raise InputError(
            "No equilibrium was found: whatever the sides play, one of them gains by changing. Give a side a fixed "
            'way to choose; or, with two sides, name each outcome "a", "b" or "draw".'
        )
    return play
