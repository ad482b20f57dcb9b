"""Best play for a game's goal, and which of several equal moves is made.

A side that alone has choices maximises the chance of its own outcome. Among moves that are equal for that, it lowers
the chance w of the other side's. That must not tempt it to circle for ever and so forgo its own, so it is solved in two
parts. Where the side cannot win, it minimises w. Elsewhere it maximises 2 - w, counted on arrival at its win or at a
state of the first part. That is positive however play arrives, and 0 if it never does.

For every goal, the order of listing comes last, which treats the sides alike.

In a large game, floats first rule out every move that they can prove to be worse than another. Fractions are then
needed only beyond the decisions that are still open, and often there are none.
"""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from ..graphs import components
from ..limits import on_fractions
from ..ratios import Ratio, mpq
from . import absorption
from .chain import Aim, Chain, Goal
from .strategy_iteration import Moves, ZeroSumGame

# For a chain: moves among which are all that keep each decision's value, and one for each to try first.
Shortlister: TypeAlias = Callable[[Chain], tuple[Moves, Mapping[int, int]]]

_OTHER: dict[Hashable, str] = {"a": "b", "b": "a"}


class BestPlay(NamedTuple):
    """The state to which each decision leads, and the goal that this serves."""

    targets: dict[int, int]
    goal: Goal


def every_move(chain: Chain) -> tuple[Moves, Mapping[int, int]]:
    return {state: chain.successors(state) for state in chain.choosers}, {}


def for_speed(chain: Chain) -> Chain:
    """The same chain, played for the quickest finish."""
    return replace(chain, goal=Goal(Aim.QUICKEST, chain.goal.side))


def stakes(chain: Chain) -> tuple[dict[int, Ratio], dict[int, Ratio] | None]:
    """To the goal's side: what each state is worth in which play is over; and each visit, where visits count."""
    if chain.goal.aim is Aim.QUICKEST:
        stuck = set(range(len(chain.states))) - absorption.leading_to(chain, chain.ends)
        return dict.fromkeys([*chain.ends, *stuck], mpq()), {s: -mpq(r) for s, r in enumerate(chain.rounds) if r}
    if not chain.scores:
        return {end: mpq(prize) for end, prize in chain.prizes().items()}, None
    rewards = {state: mpq(score) for state, score in chain.scores.items()}
    return {end: rewards.get(end, mpq()) for end in chain.ends}, rewards


def best_play(chain: Chain, shortlist: Shortlister = every_move) -> BestPlay:
    """Best play in fractions, for any goal but an equilibrium."""
    moves, guess = shortlist(chain)
    over, rewards = stakes(chain)
    game = ZeroSumGame(chain, moves, chain.goal.side, over, rewards)
    game.solve(_with_a_choice(moves), guess)
    play = {state: targets[0] for state, targets in moves.items()} | game.first_listed()
    if chain.goal.aim is Aim.OWN:
        play |= _by_the_other_outcome(game, play)
        if _changes_no_chance(game, play):
            return best_play(for_speed(chain), shortlist)
    return BestPlay(play, chain.goal)


def _by_the_other_outcome(own: ZeroSumGame, play: Mapping[int, int]) -> dict[int, int]:
    chain, best = own.chain, own.best_moves()
    other, tied = _OTHER.get(own.maximiser), _with_a_choice(best)
    if not tied or other is None or other not in chain.ends.values():
        return {}
    reached = components(lambda state: best.get(state) or chain.successors(state), tied)
    lost = [state for component in reached for state in component if not own.value[state]]
    theirs = ZeroSumGame(chain, best, other, {end: mpq(x == other) for end, x in chain.ends.items()})
    theirs.solve(lost, play)
    if all(theirs.value[state] == 1 for state in lost):  # one chance is 1 less the other, so equal moves stay equal
        return theirs.first_listed()
    arrivals = {state: 2 - chance for state, chance in theirs.value.items()}
    denying = ZeroSumGame(chain, best, own.maximiser, arrivals)
    denying.solve(tied, play)
    return theirs.first_listed() | denying.first_listed()


def _changes_no_chance(own: ZeroSumGame, play: Mapping[int, int]) -> bool:
    """Whether, at every decision, all the moves give each outcome the same chance."""
    chain, best = own.chain, own.best_moves()
    forks = [(state, targets) for state in chain.choosers if len(set(targets := chain.successors(state))) > 1]
    if not forks or any(best.get(state) != targets for state, targets in forks):
        return False
    played, wanted = chain.playing(play), list({target for _, targets in forks for target in targets})
    for outcome in set(chain.ends.values()) - {own.maximiser}:
        with on_fractions():
            chance = dict(zip(wanted, absorption.chances(played, outcome, wanted), strict=True))
        if any(chance[target] != chance[targets[0]] for _, targets in forks for target in targets):
            return False
    return True


def _with_a_choice(moves: Moves) -> list[int]:
    return [state for state, targets in moves.items() if len(set(targets)) > 1]
