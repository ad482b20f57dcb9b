"""What a solver asks of its arithmetic, and the arithmetic of fractions.

Q holds the chances of the steps between transient states. There are three primitives: `values` solves (I - Q) v = c
for rewards c, `visits` solves x (I - Q) = s for the start s, and `follow` multiplies the start by Q round after round.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..bounds import UnprovenError
from ..graphs import components
from ..limits import require_fractions, tracked
from ..ratios import Ratio, mpq
from . import absorption
from .chain import Aim, Chain, Goal
from .problem import Problem
from .timeline import Timeline

if TYPE_CHECKING:
    from .best_play import BestPlay

_FEW_STARTS = 2  # up to here a forward solve from each is cheaper, and answers every column at once
_FEW_ON_CYCLES = 4_000
_FEW_STATES = 100_000


class Reward(Enum):
    """What is added up along the way. Any other value is an outcome, whose reward is 1 where the game ends so."""

    ROUNDS = "the length"
    SCORE = "the score"


class Followed(NamedTuple):
    """By the timeline's states, in multiples of `unit`: where play is after some rounds, and what ended in the last."""

    now: dict[int, Ratio]
    just_ended: dict[int, Ratio]
    unit: Ratio = 1


class Arithmetic(ABC):
    """Solves a problem in one kind of number."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem

    @abstractmethod
    def values(self, reward: Hashable, states: Sequence[int] | None = None) -> list[Ratio]:
        """The expected total reward from each start, or from these states among the `choices`."""

    @abstractmethod
    def visits(self) -> dict[int, Ratio]:
        """From the first start, the chance to reach each final state."""

    @abstractmethod
    def follow(self, rounds: int) -> Followed:
        """Play so many rounds from the first start."""

    @abstractmethod
    def over_by(self, rounds: int) -> list[Ratio]:
        """From each start, the chance that the game is over within so many rounds. It follows the rounds backwards."""

    @property
    @abstractmethod
    def moments(self) -> absorption.Moments:
        """Their rewards are values from every state, which each arithmetic has its own way to afford."""

    @property
    @abstractmethod
    def goal(self) -> Goal:
        """What best play is for. Only solving shows whether a lone side's choices change any chance."""

    @property
    @abstractmethod
    def choices(self) -> tuple[Chain, dict[int, int]]:
        """The chain with its secret choices mixed and its other decisions open, and where best play takes those."""

    def best_targets(self, states: Sequence[int]) -> list[int]:
        """The state to which the best move leads, at each of these decisions among the `choices`."""
        targets = self.choices[1]
        return [targets[state] for state in states]

    @cached_property
    def chain(self) -> Chain:
        """The chain as played."""
        chain, play = self.choices
        return chain.playing(play) if play else chain

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.chain)


class ExactArithmetic(Arithmetic):
    """Answers in GMP's fractions. A game's fast solver overrides the answers that it knows."""

    gains_by_bounds = True  # whether bounds would be any quicker

    @property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        chain = self.problem.mixed_chain
        return chain, self._best_play.targets if chain.choosers else {}

    @property
    def goal(self) -> Goal:
        goal = self.problem.open_chain.goal
        return self._best_play.goal if goal.aim is Aim.OWN else goal

    @cached_property
    def _best_play(self) -> BestPlay:
        from .best_play import BestPlay, best_play

        chain = self.problem.mixed_chain
        if _is_worth_floats(chain):
            with suppress(UnprovenError):
                return self.problem.floats.best_play
        if chain.goal.aim is Aim.EACH:
            from .equilibrium import equilibrium, first_moves

            return BestPlay(equilibrium(chain, first_moves(chain)), chain.goal)
        return best_play(chain)

    def admit(self, solves: int = 1) -> None:
        """Refuse at once a game whose fractions are plainly too long, for so many times the work of its odds."""
        if size := self.problem.size:
            require_fractions(solves * size.fractions, self.problem.title)

    @cached_property
    def summaries(self) -> list[absorption.OddsAndMean]:
        """For each start, the odds and the mean length from one forward solve."""
        return [absorption.summary(self.chain, start) for start in tracked(self.chain.starts, 1)]

    def values(self, reward: Hashable, states: Sequence[int] | None = None) -> list[Ratio]:
        self.admit()
        if states is None and reward is not Reward.SCORE and len(self.problem.starts) <= _FEW_STARTS:
            return [each.mean if reward is Reward.ROUNDS else each.odds.get(reward, mpq()) for each in self.summaries]
        starts = self.chain.starts if states is None else list(states)
        if reward is Reward.ROUNDS:
            return absorption.means(self.chain, starts)
        if reward is Reward.SCORE:
            return absorption.scores(self.chain, starts)
        return absorption.chances(self.chain, reward, starts)

    def visits(self) -> dict[int, Ratio]:
        self.admit(2)
        return absorption.endings(self.chain, 0)

    def follow(self, rounds: int) -> Followed:
        (before, fewer), (now, total) = self.timeline.last_two(rounds)
        ended = {
            end: now[end] - before.get(end, 0) * (total // fewer) for end in now.keys() & self.timeline.ends.keys()
        }
        return Followed(now, ended, mpq(1, total))

    def over_by(self, rounds: int) -> list[Ratio]:
        return self.timeline.over_by(rounds)

    @cached_property
    def moments(self) -> absorption.Moments:
        self.admit(7)
        return absorption.moments(self.chain, 0)


def _is_worth_floats(chain: Chain) -> bool:
    """Whether ruling out moves in floats will save more time than SciPy takes to load."""
    size = len(chain.states)
    if not _FEW_ON_CYCLES < size <= _FEW_STATES:
        return size > _FEW_STATES
    return sum(len(found) for found in components(chain.successors, range(size)) if len(found) > 1) > _FEW_ON_CYCLES
