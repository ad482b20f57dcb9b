"""Proven bounds on what some play is worth: its chances, its lengths and its score.

Each is an expected total reward, (I - Q) v = c. For the chance h of an outcome, c is 1 where the game ends so. For the
mean length m, c is each step's rounds r. The mean of the length if it ends so, and else 0, has c = r h; and the mean
square of the length has c = 2 r m - r^2.
"""

import math
from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ...bounds import Bounds, UnprovenError, is_narrow, within
from ...model.steps import ENDLESS
from ..absorption import Moments
from ..chain import Chain
from .actions import Actions, Floats, Indices, Mask, as_floats
from .guesses import ApproximateSolver
from .proofs import ROUNDING, Enclosure, Prover, VisitsProver


def rows_of(play: Mapping[int, int], actions: Actions) -> Indices:
    """One action for each state: at a decision, the first that leads where the play does."""
    chosen = np.full(actions.size, -1)
    chosen[list(play)] = list(play.values())
    rows = np.flatnonzero((chosen[actions.owner] < 0) | (chosen[actions.owner] == actions.first_targets))
    return rows[np.diff(actions.owner[rows], prepend=-1) > 0]


class FixedPlay:
    """Some of a chain's actions, at least one for each state. Play stops where it can no longer end."""

    def __init__(self, chain: Chain, actions: Actions, rows: Indices, solver: ApproximateSolver | None = None) -> None:
        self.chain, self.rows, self._solver = chain, rows, solver
        actions = actions.only(rows)
        self._stuck = ~actions.leading_to(actions.mask(chain.ends))
        self.actions = actions.stopping(self._stuck)
        self._found: dict[tuple[bytes, tuple[int, ...]], list[Bounds]] = {}

    @cached_property
    def _every_strategy(self) -> Prover:
        """Proves bounds that hold for every strategy among the actions."""
        return Prover(self.actions, self.actions.firsts, self._solver)

    @cached_property
    def _first_strategy(self) -> Prover:
        """Proves bounds for the strategy that takes the first action in each state."""
        if not self.actions.is_open:
            return self._every_strategy
        return Prover(self.actions.only(self.actions.firsts), np.arange(self.actions.size), self._every_strategy.solver)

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
        states, outcomes = np.array([*self.chain.starts, *self.undecided]), {ENDLESS, *self.chain.ends.values()}

        def are_narrow(rewards: Floats) -> bool:
            if not rewards.any():
                return True
            found = self._every_strategy.enclose(rewards, wanted=states, unit=1.0)
            shares = found.radius[states] / np.maximum(np.abs(found.middle[states]), 1.0)
            return is_narrow(found.at(states[shares.argmax()]))

        try:
            self._every_strategy.require_an_end()
            chances_agree = all(are_narrow(self.ending_in(end).astype(float)) for end in outcomes)
            return chances_agree and are_narrow(self.actions.rewards(self.chain.scores))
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

    def estimates(self, goals: Mask) -> Floats:
        """A guess at the chance of the goals from every state."""
        return self._first_strategy.solver.values(goals.astype(float))

    def scores(self, states: Sequence[int]) -> list[Bounds]:
        return self.totals(self.actions.rewards(self.chain.scores), states)

    def totals(self, rewards: Floats, states: Sequence[int]) -> list[Bounds]:
        return self._totals(self._every_strategy, rewards, states)

    @cached_property
    def _rounds(self) -> Floats:
        return np.where(self.actions.stops, 0, as_floats(self.chain.rounds))

    def means(self, states: Sequence[int], of_all: bool = False) -> list[Any]:
        """The mean lengths under the first strategy, or bounds on those of all."""
        prover = self._every_strategy if of_all else self._first_strategy
        infinite = prover.actions.leading_to(self._stuck)
        finite = [state for state in states if not infinite[state]]
        found = dict(zip(finite, self._totals(prover, self._rounds * self.actions.stays, finite), strict=True))
        return [within(found[state], 0.0) if state in found else math.inf for state in states]

    def moments(self, start: int) -> Moments:
        prover, rounds = self._first_strategy, self._rounds
        time = rounds * self.actions.stays
        time_to = {}
        for outcome in dict.fromkeys(self.chain.ends.values()):
            chance = prover.enclose(self.ending_in(outcome).astype(float))
            time_to[outcome] = prover.enclose(time * chance.middle, np.abs(time) * chance.radius).at(start)
        mean = prover.enclose(time)
        # A step takes its own rounds at least, so 2 m - r does not cancel. With scores for rounds, it may.
        doubt = 2 * mean.radius + 4 * ROUNDING * np.abs(rounds) * (rounds.min() < 0)
        square = prover.enclose(time * (2 * mean.middle - rounds), np.abs(time) * doubt)
        return Moments({outcome: within(each, 0.0) for outcome, each in time_to.items()}, square.at(start))

    def endings(self, start: int) -> dict[int, Bounds]:
        source = self.actions.mask([start])
        visits = VisitsProver(self.actions, self.actions.firsts, self._every_strategy.solver).enclose(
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
