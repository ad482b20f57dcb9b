"""Proven bounds on what a chain is worth under best play.

Chances, scores and mean lengths are bounded for every strategy among the moves that may be best, and so for best play.
Where such strategies differ, and for any other question about lengths, the moves are settled in fractions first.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...bounds import Bounds, UnprovenError, is_narrow, within
from ...limits import LongFractionsError, impatient
from ...ratios import sums_by_key
from ..absorption import Moments
from ..best_play import BestPlay, best_play, for_speed
from ..chain import Aim, Chain, Goal
from ..equilibrium import Range, Targets, best_replies, equilibrium, first_moves
from ..strategy_iteration import Moves
from .actions import Actions, actions_of
from .fixed_play import FixedPlay, rows_of
from .moves import Shortlist, open_moves, shortlist, stakes, targets_of

_FEW_ENDS = 12
_FEW_STATES = 1000


class FloatChain:
    """Answers questions about a chain, decisions included, with bounds. Every method may raise `UnprovenError`."""

    def __init__(self, chain: Chain, is_nearly_best: bool = False) -> None:
        self.chain = chain
        self.is_nearly_best = is_nearly_best  # whether some answer so far belongs to a play that may not be the best

    @cached_property
    def _actions(self) -> Actions:
        return actions_of(self.chain)

    @cached_property
    def _shortlist(self) -> Shortlist:
        return shortlist(self.chain, self._actions)

    @cached_property
    def best_play(self) -> BestPlay:
        """The best move at each decision, settled in fractions among those that floats could not rule out."""
        if self.chain.goal.aim is Aim.EACH:
            return BestPlay(equilibrium_by_floats(self.chain, self._actions), self.chain.goal)
        return best_play(self.chain, self._open_moves)

    def _open_moves(self, chain: Chain) -> tuple[Moves, dict[int, int]]:
        if chain.goal.aim is Aim.NONE:
            return targets_of(self._actions.firsts, chain, self._actions), {}
        return open_moves(chain, self._actions, (self if chain is self.chain else self._for_speed)._shortlist)

    @cached_property
    def _for_speed(self) -> "FloatChain":
        return FloatChain(for_speed(self.chain), self.is_nearly_best)

    @cached_property
    def _settled(self) -> FixedPlay:
        """The play that has only the exactly best moves."""
        if not self.chain.choosers:
            return FixedPlay(self.chain, self._actions, np.arange(self._actions.size))
        targets, goal = self.best_play
        return FixedPlay(replace(self.chain, goal=goal), self._actions, rows_of(targets, self._actions))

    @cached_property
    def _shortlisted(self) -> FixedPlay:
        kept, _, solver = self._shortlist
        return FixedPlay(self.chain, self._actions, np.flatnonzero(kept), solver)

    @cached_property
    def _play(self) -> FixedPlay:
        """The play that questions are put to: all the moves that may be best if they agree, or else the settled."""
        if not self.chain.choosers or self.chain.goal.aim in (Aim.NONE, Aim.EACH):
            return self._settled
        if len(self.chain.states) <= _FEW_STATES:  # so that the play is the very one that fractions would find
            with suppress(LongFractionsError), impatient():
                return self._settled
        return self._shortlisted if self._shortlisted.agrees() else self._settled

    @cached_property
    def _timed(self) -> FixedPlay:
        """The play whose lengths are given. Moves that are all but equal for the goal may differ widely in those."""
        if self._play.undecided and not self.is_nearly_best:
            try:
                with impatient():
                    return self._settled
            except LongFractionsError:
                self.is_nearly_best = True
            if self._may_be_indifferent:
                return self._for_speed._timed
        return self._play

    @property
    def _may_be_indifferent(self) -> bool:
        """Whether one side chooses, and none of its moves has been shown to be worse than another."""
        return self.chain.goal.aim is Aim.OWN and bool(self.chain.choosers) and bool(self._shortlist.kept.all())

    @property
    def goal(self) -> Goal:
        return (self._timed if self._may_be_indifferent else self).chain.goal

    def play(self) -> dict[int, int]:
        """The state that each decision leads to, in the play that was found."""
        if not self.chain.choosers:
            return {}
        return {state: to[0] for state, to in targets_of(self._timed.rows, self.chain, self._actions).items()}

    def is_proven_best(self, states: Sequence[int]) -> bool:
        """Whether, at these decisions, the play that was found has no rival that floats cannot tell from it."""
        return self._timed.undecided.isdisjoint(states)

    def chances(self, outcome: Hashable, states: Sequence[int]) -> list[Bounds]:
        if list(states) == self.chain.starts and outcome in self._many_outcomes:
            return [self._many_outcomes[outcome]]
        return self._narrowly(lambda play: play.chances(play.ending_in(outcome), states))

    @cached_property
    def _many_outcomes(self) -> dict[Hashable, Bounds]:
        """Where there are many, one count of the visits bounds all their chances, and mostly narrowly enough."""
        ends, starts = self.chain.ends, self.chain.starts
        if len(starts) > 1 or len(set(ends.values())) <= _FEW_ENDS or self._play.actions.is_open:
            return {}
        try:
            found = sums_by_key((ends[end], chance) for end, chance in self.endings(starts[0]).items())
        except UnprovenError:
            return {}
        return {outcome: within(each, 0.0, 1.0) for outcome, each in found.items() if is_narrow(each) and each.high < 1}

    def scores(self, states: Sequence[int]) -> list[Bounds]:
        return self._narrowly(lambda play: play.scores(states))

    def goal_values(self, states: Sequence[int]) -> list[Bounds]:
        """The value of the goal, for which it does not matter which of equal moves is played."""

        def question(play: FixedPlay) -> list[Bounds]:
            return play.totals(stakes(self.chain, self._actions).rewards, states)

        with suppress(UnprovenError):
            if all(map(is_narrow, found := question(self._shortlisted))):
                return found
        with impatient():
            return question(self._settled)

    def _narrowly(self, question: Callable[[FixedPlay], list[Bounds]]) -> list[Bounds]:
        """Answer a question, and settle the moves first if leaving them open makes the bounds too wide."""
        found = question(self._play)
        return found if all(map(is_narrow, found)) or not self._play.actions.is_open else question(self._settled)

    def means(self, states: Sequence[int]) -> list[Any]:
        if self._play.undecided:
            with suppress(UnprovenError):
                found = self._play.means(states, of_all=True)
                if all(isinstance(each, Bounds) and is_narrow(each) for each in found):
                    return found
        return self._timed.means(states)

    def moments(self, start: int) -> Moments:
        return self._timed.moments(start)

    def endings(self, start: int) -> dict[int, Bounds]:
        """The chance of each final state that can be reached."""
        ends, mask = self.chain.ends, self._actions.mask
        if len(ends) > _FEW_ENDS:
            return (self._settled if self._play.actions.is_open else self._play).endings(start)
        found = {end: self._narrowly(lambda play, end=end: play.chances(mask([end]), [start]))[0] for end in ends}  # type: ignore[misc]
        return {end: chance for end, chance in found.items() if chance}


_DOUBT = 1e-12


def equilibrium_by_floats(chain: Chain, actions: Actions) -> Targets:
    """Fractions are needed only if some side has two moves that floats cannot tell apart."""

    def guessed(play: Targets, wanted: Mapping[Hashable, list[int]]) -> dict[Hashable, list[Range]]:
        fixed = FixedPlay(chain, actions, rows_of(play, actions))
        found = {side: fixed.estimates(fixed.ending_in(side))[at].tolist() for side, at in wanted.items()}
        return {side: [(x - _DOUBT * abs(x), x + _DOUBT * abs(x)) for x in each] for side, each in found.items()}

    def bounded(play: Targets, wanted: Mapping[Hashable, list[int]]) -> dict[Hashable, list[Range]]:
        fixed = FixedPlay(chain, actions, rows_of(play, actions))
        found = {side: fixed.chances(fixed.ending_in(side), at) for side, at in wanted.items()}
        return {side: [(x.low, x.high) for x in each] for side, each in found.items()}

    play, is_proven = best_replies(chain, bounded, best_replies(chain, guessed, first_moves(chain)).play)
    return play if is_proven else equilibrium(chain, play)
