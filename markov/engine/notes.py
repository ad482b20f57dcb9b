"""Warnings that a game's choices may not mean what its author took them to."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ..bounds import UnprovenError
from ..model.inner import Inner
from ..model.rounds.midround import Leaving
from ..model.settings import SIDES
from ..model.steps import BOTH
from ..work import LongFractionsError
from .backend import Backend
from .chain import Chain

_NO_GOAL = (
    'The choices in this game have no goal: it has no scores, and never ends in "a" or "b". So the first move '
    "listed is played. Give End a score, which A raises and B lowers, or name the winner."
)
_EQUILIBRIUM = (
    "Each side plays for its own outcome, and takes the first of equal moves. This play is an equilibrium: it is "
    "proven that no side gains by changing its own moves alone. There may be others, with other odds."
)
_SEES_THE_MOVE = (
    "Both sides choose in one round with no roll between, so the second knows the first's move. If they choose at the "
    "same time, use `dice.choose_both(moves_a, moves_b)`. If it is meant so, say `dice.choose(..., in_turn=True)`."
)
_NO_WINNER = (
    "A plays to win, and B to keep A from winning. So B is content with a draw or with play that never ends, and even "
    "equal sides may have unequal odds."
)
_ONLY_LENGTH = (
    "The choices make no difference to who wins, but do to the length, which is that of the first move listed. For the "
    "quickest finish, call `dice.score(-1)` in each round, and let A choose."
)


def notes_on_choices(chain: Chain, backend: Backend) -> tuple[str, ...]:
    if chain.has_more_choosers:
        return (_EQUILIBRIUM,)
    found = [_NO_GOAL] * chain.has_no_goal + [_SEES_THE_MOVE] * _sees_a_move(chain)
    if BOTH in chain.choosers.values() and _may_have_no_winner(chain):
        found.append(_NO_WINNER)
    with suppress(LongFractionsError, UnprovenError), backend.work.impatient():
        found += [_ONLY_LENGTH] * _decide_only_the_length(chain, backend)
    return tuple(found)


def _may_have_no_winner(chain: Chain) -> bool:
    outcomes = set(chain.ends.values())
    if "a" not in outcomes or chain.scores:
        return False
    return bool(outcomes - set(SIDES)) or len(chain.able_to_end()) < len(chain.states)


def _sees_a_move(chain: Chain) -> bool:
    """Whether, inside one round, a move leads straight to the other side's decision."""
    if not set(SIDES) <= set(chain.choosers.values()):
        return False

    def is_open(state: int) -> bool:
        return chain.choosers[state] in SIDES and state not in chain.in_turn and len(chain.move_names[state]) > 1

    def next_decisions(state: int) -> Iterator[int]:
        for target in chain.successors(state):
            if isinstance(chain.states[target], Leaving):  # it only counts the time or the score
                (target,) = chain.successors(target)
            if target in chain.choosers and isinstance(chain.states[target], Inner):
                yield target

    return any(
        chain.choosers[later] != side and is_open(later) and is_open(state)
        for state, side in chain.choosers.items()
        for later in next_decisions(state)
    )


def _decide_only_the_length(chain: Chain, backend: Backend) -> bool:
    outcomes = set(chain.ends.values())
    if chain.scores or BOTH in chain.choosers.values() or not (len(outcomes) == 1 or backend.may_be_indifferent):
        return False
    targets = list({target for state in chain.choosers for target in chain.successors(state)})

    def differ(values: list[Any]) -> bool:
        """Bounds differ only where that is proven."""
        value = dict(zip(targets, values, strict=True))
        moves = ([value[target] for target in chain.successors(state)] for state in chain.choosers)
        return any(first < other or other < first for first, *others in moves for other in others)

    has_a_stake = any(differ(backend.values(side, targets)) for side in SIDES if side in outcomes)
    return not has_a_stake and differ(backend.means_from(targets))
