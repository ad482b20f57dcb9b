"""The ways to the decisions of one round, with all that a player has seen on them.

The chain forgets a variable once it is no longer live, such as a roll after its moves have been listed. So the round is
followed again with nothing forgotten, and each decision is matched with the chain's.
"""

from typing import Any

from ...limits import tick
from ..inner import Points, Way, own
from .follow import Rounds
from .machine import SHOWN, Gain, Machine, Place, as_rolled
from .midround import Midround
from .plan import Replan
from .programs import Programs

_MOST_WITH_ANSWERS, _MOST_PLACES = 5_000, 300_000


def ways_to_decisions(rounds: Rounds, state: Any, only_the_first: bool) -> list[Way] | None:
    """Where they are few, each says what was rolled. It is None if they are too many to list."""
    if rounds.plan.has_undecided_dice:
        return None
    with rounds.following():
        rounds.plan.is_final = True
        try:
            found = _ways(rounds, state, only_the_first, [SHOWN], _MOST_WITH_ANSWERS)
            return _ways(rounds, state, only_the_first, [], _MOST_PLACES) if found is None else found
        except Replan:  # what the chain forgets cannot be kept
            return None
        finally:
            rounds.plan.is_final = rounds.plan.is_stale = False


def _ways(rounds: Rounds, state: Any, only_the_first: bool, more: list[str], most: int) -> list[Way] | None:
    machine = Machine(
        Programs(rounds.plan, keeps_all=True), rounds.machine.carried + more, lambda first, *_: first, lambda: None
    )
    variables = rounds.variables_for(state, machine) | {SHOWN: ()}
    waiting: list[tuple[Place, Points]] = [(machine.entering(rounds.game.round, variables).frozen(variables), None)]
    met, found = set(waiting), []
    while waiting:
        here, points = waiting.pop()
        law = None if here[0].stops else here[0].law(here)
        points = (points or 0) + (here[0].points or 0) if type(here[0]) is Gain else points
        onward = [(target, points) for target in here[0].onward(here)]
        if law and law.decision:
            found.append(_way(rounds, here, points))
            if rounds.timed(found[-1].decision) == as_rolled(found[-1].decision):
                onward = [(as_rolled(target), points) for target, _ in onward]
            onward = [] if only_the_first else onward
        waiting += (new := [each for each in onward if each not in met])[::-1]
        met.update(new)
        if len(met) > most:
            return None
        tick()
    return found


def _way(rounds: Rounds, here: Place, points: Points) -> Way:
    variables, full = here[0].variables(here), Midround(here)
    decision = Midround(rounds.machine.nodes[here[0].path].frozen(variables))
    answers = (*map(own, variables.get(SHOWN, ())), *full.within_the_block())
    return Way(decision, answers, points, full.variables())
