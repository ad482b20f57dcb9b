"""Proven bounds on what a chain is worth: its chances, its lengths and its score.

Each is an expected total reward, (I - Q) v = c. For the chance h of an outcome, c is 1 where the game ends so. For the
mean length m, c is each step's rounds r. The mean of the length if it ends so, and else 0, has c = r h; and the mean
square of the length has c = 2 r m - r^2.

Chances and scores are bounded for every strategy among the moves that may be best, and so for best play. Where such
strategies differ, the moves are settled in fractions first. Lengths are those of the first such move in each state.
"""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ...bounds import Bounds, UnprovenError, is_narrow, within
from ...model.steps import ENDLESS
from ...work import LongFractionsError, Work
from ..absorption import Moments
from ..best_play import maximiser, settled
from ..chain import Chain
from .actions import Actions, Floats, Indices, Mask, actions_of, as_floats
from .guesses import ApproximateSolver
from .moves import Shortlist, open_moves, shortlist, targets_of
from .proofs import Enclosure, Prover, VisitsProver

_FEW_ENDS = 12
_FEW_STATES = 1000


class FloatChain:
    """Answers questions about a chain, decisions included, with bounds. Every method may raise `UnprovenError`."""

    def __init__(self, chain: Chain, work: Work) -> None:
        self.chain, self.work = chain, work

    @cached_property
    def _actions(self) -> Actions:
        return actions_of(self.chain)

    @cached_property
    def _shortlist(self) -> Shortlist:
        with self.work.stage(0.6):
            return shortlist(self.chain, self._actions, maximiser(self.chain), self.work)

    @cached_property
    def best_play(self) -> dict[int, int]:
        """The best move at each decision, settled in fractions among those that floats could not rule out."""
        return settled(self.chain, *open_moves(self.chain, self._actions, self._shortlist), self.work)

    @cached_property
    def _settled(self) -> "_Play":
        """The play that has only the exactly best moves."""
        actions = self._actions
        rows = np.arange(len(actions.owner))
        if self.chain.choosers:
            chosen = np.full(actions.size, -1)
            chosen[list(self.best_play)] = list(self.best_play.values())
            rows = rows[(chosen[actions.owner] < 0) | (chosen[actions.owner] == actions.first_targets)]
            rows = rows[np.diff(actions.owner[rows], prepend=-1) > 0]
        return _Play(self.chain, actions, rows, self.work)

    @cached_property
    def _play(self) -> "_Play":
        """The play that questions are put to: all the moves that may be best if they agree, or else the settled."""
        if not self.chain.choosers:
            return self._settled
        if len(self.chain.states) <= _FEW_STATES:  # so that the play is the very one that fractions would find
            with suppress(LongFractionsError), self.work.impatient():
                return self._settled
        play = _Play(self.chain, self._actions, np.flatnonzero(self._shortlist.kept), self.work, self._shortlist.solver)
        return play if play.agrees() else self._settled

    def play(self) -> dict[int, int]:
        """The state that each decision leads to, in the play that was found."""
        if not self.chain.choosers:
            return {}
        return {state: to[0] for state, to in targets_of(self._play.rows, self.chain, self._actions).items()}

    def is_proven_best(self, states: Sequence[int]) -> bool:
        """Whether, at these decisions, the play that was found has no rival that floats cannot tell from it."""
        return self._play.undecided.isdisjoint(states)

    def chances(self, outcome: Hashable, states: Sequence[int]) -> list[Bounds]:
        return self._narrowly(lambda play: play.chances(play.ending_in(outcome), states))

    def scores(self, states: Sequence[int]) -> list[Bounds]:
        return self._narrowly(lambda play: play.scores(states))

    def _narrowly(self, question: Callable[["_Play"], list[Bounds]]) -> list[Bounds]:
        """Answer a question, and settle the moves first if leaving them open makes the bounds too wide."""
        found = question(self._play)
        return found if all(map(is_narrow, found)) or not self._play.actions.is_open else question(self._settled)

    def means(self, states: Sequence[int]) -> list[Any]:
        return self._play.means(states)

    def moments(self, start: int) -> Moments:
        return self._play.moments(start)

    def endings(self, start: int) -> dict[int, Bounds]:
        """The chance of each final state that can be reached."""
        ends, mask = self.chain.ends, self._actions.mask
        if len(ends) > _FEW_ENDS:
            return (self._settled if self._play.actions.is_open else self._play).endings(start)
        found = {end: self._narrowly(lambda play, end=end: play.chances(mask([end]), [start]))[0] for end in ends}  # type: ignore[misc]
        return {end: chance for end, chance in found.items() if chance}


class _Play:
    """Some of a chain's actions, at least one for each state. Play stops where it can no longer end."""

    def __init__(
        self, chain: Chain, actions: Actions, rows: Indices, work: Work, solver: ApproximateSolver | None = None
    ) -> None:
        self.chain, self.rows, self.work, self._solver = chain, rows, work, solver
        actions = actions.only(rows)
        self._stuck = ~actions.leading_to(actions.mask(chain.ends))
        self.actions = actions.stopping(self._stuck)
        self._found: dict[tuple[bytes, tuple[int, ...]], list[Bounds]] = {}

    @cached_property
    def _every_strategy(self) -> Prover:
        """Proves bounds that hold for every strategy among the actions."""
        return Prover(self.actions, self.actions.firsts, self.work, self._solver)

    @cached_property
    def _first_strategy(self) -> Prover:
        """Proves bounds for the strategy that takes the first action in each state."""
        if not self.actions.is_open:
            return self._every_strategy
        return Prover(
            self.actions.only(self.actions.firsts), np.arange(self.actions.size), self.work, self._every_strategy.solver
        )

    @cached_property
    def undecided(self) -> set[int]:
        """The decisions whose moves still lead to more than one state."""
        owner, target = self.actions.owner, self.actions.first_targets
        return set(owner[target != target[self.actions.firsts[owner]]].tolist())

    def agrees(self) -> bool:
        """Whether all the strategies give the same chances and score, as nearly as bounds need: from the starts, and
        from each open decision too, whose move must be sound even if best play seldom or never comes there."""
        if not self.actions.is_open:
            return True
        states, outcomes = [*self.chain.starts, *self.undecided], {ENDLESS, *self.chain.ends.values()}
        try:
            self._every_strategy.require_an_end()
            chances_agree = all(all(map(is_narrow, self.chances(self.ending_in(end), states))) for end in outcomes)
            return chances_agree and all(map(is_narrow, self.scores(states)))
        except UnprovenError:
            return False

    def ending_in(self, outcome: Hashable) -> Mask:
        if outcome == ENDLESS:
            return self._stuck
        return self.actions.mask(state for state, end in self.chain.ends.items() if end == outcome)

    def chances(self, goals: Mask, states: Sequence[int]) -> list[Bounds]:
        key = np.flatnonzero(goals).tobytes(), tuple(states)
        if key not in self._found:
            found = [within(each, 0.0, 1.0) for each in self._totals(self._every_strategy, goals.astype(float), states)]
            if any(each.high == 1 for each in found):
                may_fail = self.actions.leading_to(self.actions.stops & ~goals)
                found = [each if may_fail[s] else Bounds(1.0, 1.0) for s, each in zip(states, found, strict=True)]
            self._found[key] = found
        return self._found[key]

    def scores(self, states: Sequence[int]) -> list[Bounds]:
        return self._totals(self._every_strategy, self.actions.rewards(self.chain.scores), states)

    @cached_property
    def _rounds(self) -> Floats:
        return np.where(self.actions.stops, 0, as_floats(self.chain.rounds))

    def means(self, states: Sequence[int]) -> list[Any]:
        infinite = self._first_strategy.actions.leading_to(self._stuck)
        finite = [state for state in states if not infinite[state]]
        found = dict(
            zip(finite, self._totals(self._first_strategy, self._rounds * self.actions.stays, finite), strict=True)
        )
        return [within(found[state], 0.0) if state in found else math.inf for state in states]

    def moments(self, start: int) -> Moments:
        prover, rounds = self._first_strategy, self._rounds
        time = rounds * self.actions.stays
        time_to = {}
        for outcome in dict.fromkeys(self.chain.ends.values()):
            chance = prover.enclose(self.ending_in(outcome).astype(float))
            time_to[outcome] = prover.enclose(time * chance.middle, time * chance.radius).at(start)
        mean = prover.enclose(time)
        # A step takes its own rounds at least, so 2 m - r does not cancel.
        square = prover.enclose(time * (2 * mean.middle - rounds), 2 * time * mean.radius)
        return Moments({outcome: within(each, 0.0) for outcome, each in time_to.items()}, square.at(start))

    def endings(self, start: int) -> dict[int, Bounds]:
        source = self.actions.mask([start])
        visits = VisitsProver(self.actions, self.actions.firsts, self.work, self._every_strategy.solver).enclose(
            source.astype(float)
        )
        reached = self.actions.reached_from(source)
        return {end: within(visits.at(end), 0.0, 1.0) for end in self.chain.ends if reached[end]}

    def _totals(self, prover: Prover, rewards: Floats, states: Sequence[int]) -> list[Bounds]:
        """Bounds on the expected total reward from each state. It is exactly 0 where no reward can be reached."""
        if not (rewards.any() and states):
            return [Bounds(0.0, 0.0)] * len(states)
        enclosure: Enclosure = prover.enclose(rewards, wanted=np.array(states))
        found = [enclosure.at(state) for state in states]
        if any(0 in each for each in found):
            may_gain = prover.actions.leading_to(rewards != 0)
            return [each if may_gain[s] else Bounds(0.0, 0.0) for s, each in zip(states, found, strict=True)]
        return found
