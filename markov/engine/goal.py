"""What the sides play for. It is read from the shape of the game, which is refused if that leaves it in doubt."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from ..errors import InputError, quoted
from ..graphs import attractor
from ..model.inner import Inner
from ..model.notation import exact_number
from ..model.settings import SIDES
from ..model.steps import BOTH, RESULTS, checked_score, is_a_number
from .chain import Aim, Chain, Goal


def with_goal(chain: Chain) -> Chain:
    """The chain with its goal, and with its outcomes as its scores where those are what the sides play for."""
    real = {
        (side, moves): _sides_with_a_choice(side, moves)
        for side, moves in dict.fromkeys(zip(chain.choosers.values(), chain.move_names.values(), strict=True))
    }
    sides = list(dict.fromkeys(side for each in real.values() for side in each))
    has_secrets = any(len(each) > 1 for each in real.values())
    if len(sides) > 1:
        _require_turns(chain)
    outcomes = dict.fromkeys(chain.ends.values())
    if sides and not chain.scores and all(map(is_a_number, outcomes)) and outcomes.keys().isdisjoint(sides):
        scores = {end: checked_score(exact_number(outcome, "a score")) for end, outcome in chain.ends.items()}
        chain = replace(chain, scores=scores, scores_outcomes=bool(scores))
    _require_stakes(chain, sides, has_secrets)
    if chain.scores:
        _require_an_end(chain)
    goal = _goal(chain, sides, has_secrets)
    if goal.aim in (Aim.SCORE, Aim.LEAD):
        return replace(chain, goal=goal)
    # Nothing is hidden by a secret choice in which a side has one move.
    secret = (state for state, side in chain.choosers.items() if side is BOTH)
    opened = {state: (real[BOTH, chain.move_names[state]] or SIDES)[0] for state in secret}
    return replace(chain, goal=goal, choosers=chain.choosers | opened)


def _goal(chain: Chain, sides: list[Hashable], has_secrets: bool) -> Goal:
    outcomes = set(chain.ends.values())
    if not sides:
        return Goal()
    if chain.scores:
        return Goal(Aim.SCORE, is_alone=sides == ["a"])
    if len(sides) == 1:
        return Goal(Aim.QUICKEST if _is_foregone(chain, sides[0]) else Aim.OWN, sides[0])
    if not has_secrets and not outcomes.issubset(RESULTS):
        return Goal(Aim.EACH)
    return Goal(Aim.LEAD)


def _sides_with_a_choice(side: Hashable, moves: Sequence[Any]) -> tuple[Hashable, ...]:
    if side is BOTH:
        return tuple(side for side, own in zip(SIDES, zip(*moves, strict=True), strict=True) if len(set(own)) > 1)
    return (side,) if len(moves) > 1 else ()


def _is_foregone(chain: Chain, side: Hashable) -> bool:
    """Whether the only chooser is sure of the outcome. It would put off the other side's win for ever if it could."""
    outcomes, states = set(chain.ends.values()), range(len(chain.states))
    if len(outcomes) != 1:
        return False
    is_lost = side not in outcomes and "draw" not in outcomes
    return len(attractor(states, chain.successors, chain.ends, chain.choosers if is_lost else ())) == len(states)


def _require_stakes(chain: Chain, sides: list[Hashable], has_secrets: bool) -> None:
    """Refuse a game in which a side chooses with nothing to play for."""
    outcomes = dict.fromkeys(chain.ends.values())
    own = [outcome for outcome in outcomes if outcome not in RESULTS]
    for side in (side for side in sides if side not in outcomes):
        if side not in SIDES:
            raise InputError(
                "The side that chooses is 'a', 'b' or the name of an outcome, and the game never ends in "
                f"{quoted(side)}."
            )
        if own and not chain.scores:
            raise InputError(
                f"Side {quoted(side)} chooses, but has nothing to play for: the game has no score, and has outcomes "
                f'such as {quoted(own[0])} but never {quoted(side)}. Write End("{side}") where that side has won, or '
                f"give a score, which A raises and B lowers: End({quoted(own[0])}, score=1)."
            )
    third = [side for side in sides if side not in SIDES]
    if third and (chain.scores or has_secrets):
        raise InputError(
            f"{'Scores' if chain.scores else 'Secret choices'} are between the two sides 'a' and 'b', but "
            f"{quoted(third[0])} also chooses. Leave them out, so that each side plays for its own outcome."
        )


def _require_an_end(chain: Chain) -> None:
    """Refuse a game with scores that can be played for ever, since its total would have no mean."""
    states = range(len(chain.states))
    ending = chain.able_to_end()
    if len(ending) < len(states):
        state, seen = next(state for state in states if state not in ending), set()
        while state not in seen:
            seen.add(state)
            state = next(target for target in chain.successors(state) if target not in ending)
        raise InputError(
            f"A game with scores must end however it is played, but this one can come back to the state "
            f"{quoted(chain.states[state])} for ever. Take away the move that allows it, or limit the rounds."
        )


def _is_passing(state: object) -> bool:
    return isinstance(state, Inner) and state.is_passing


def _require_turns(chain: Chain) -> None:
    """Refuse a round in which one side's move leads straight to the other's, unless that is said to be in turn."""
    offsets, targets, choosers = chain.offsets, chain.targets, chain.choosers

    def next_decisions(state: int) -> Iterator[int]:
        for target in targets[offsets[state] : offsets[state + 1]]:
            while offsets[target + 1] - offsets[target] == 1 and _is_passing(chain.states[target]):
                target = targets[offsets[target]]
            if target in choosers and isinstance(chain.states[target], Inner):
                yield from (target,) if len(chain.move_names[target]) > 1 else next_decisions(target)

    def chooser(state: int) -> Hashable:
        """The one side that has a choice there, if there is just one."""
        sides = _sides_with_a_choice(choosers[state], chain.move_names[state])
        return sides[0] if len(sides) == 1 else None

    for state in choosers:
        for later in next_decisions(state):
            side, other = chooser(state), chooser(later)
            if side != other and side in SIDES and other in SIDES and later not in chain.in_turn:
                raise InputError(
                    f"Side {quoted(other)} chooses straight after side {quoted(side)}, with no roll between, and so "
                    "would know its move. If they choose at the same time, write `dice.choose_both(moves_a, moves_b)`. "
                    f'If it is meant so, write `dice.choose("{other}", moves, in_turn=True)`.'
                )
