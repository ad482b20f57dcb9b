"""What a solver asks of its arithmetic, and the back end that answers in fractions."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from ..bounds import UnprovenError
from ..exact import Ratio, rough
from ..graphs import components
from ..ground import mpq
from ..model.steps import ENDLESS
from . import absorption
from .chain import Aim, Chain, Goal
from .lengths.percentiles import Percentiles
from .lengths.timeline import FEWER_ROUNDS, Timeline, rounds_cost
from .problem import Problem

if TYPE_CHECKING:
    from .best_play import BestPlay

_FEW_STARTS = 2  # up to here a forward solve from each is cheaper, and answers every column at once
_FEW_ON_CYCLES = 4_000
_FEW_STATES = 100_000


class Backend(ABC):
    """Answers a solver's questions in one kind of number.

    A list has a value for each start; any other answer is for the first start.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.work = problem, problem.work

    @abstractmethod
    def find_play(self) -> dict[int, int]:
        """The state to which best play takes each decision, in a chain that has some."""

    @abstractmethod
    def chances(self, outcome: Hashable) -> list[Ratio]: ...

    @abstractmethod
    def means(self) -> list[Ratio]: ...

    @abstractmethod
    def values(self, outcome: Hashable | None, states: Sequence[int]) -> list[Ratio]:
        """From these states among the `choices`: the chance of an outcome, or with `None` the mean score to come."""

    @abstractmethod
    def find_moments(self) -> absorption.Moments: ...

    @abstractmethod
    def endings(self) -> dict[int, Ratio]:
        """The chance of each final state, by its number."""

    @abstractmethod
    def after(self, rounds: int) -> dict[int, Ratio]:
        """The chance of each state, by its number, after so many rounds and any steps that take no time."""

    @abstractmethod
    def over_by(self, rounds: int) -> list[Ratio]:
        """The chance that the game is over within so many rounds."""

    @abstractmethod
    def ended(self, rounds: int) -> tuple[dict[Hashable, Ratio], dict[Hashable, Ratio]]:
        """The chance of each result in exactly, and within, so many rounds."""

    def require_moments(self) -> None:  # noqa: B027
        """Refuse at once moments that are known to be past the limits."""

    def require_rounds(self, rounds: int) -> None:  # noqa: B027
        """The same, for following so many rounds."""

    @property
    def open_chain(self) -> Chain:
        """The chain with its secret choices mixed, and its other decisions open."""
        return self.problem.mixed_chain

    @cached_property
    def play(self) -> dict[int, int]:
        return self.find_play() if self.open_chain.choosers else {}

    @property
    @abstractmethod
    def goal(self) -> Goal:
        """What best play is for. Only solving shows whether a lone side's choices change any chance."""

    def means_from(self, states: Sequence[int]) -> list[Ratio]:
        """From these states among the `choices`: the mean length."""
        chain, targets = self.choices
        return absorption.means(chain.playing(targets), list(states), self.work)

    @property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        """The open chain and best play in the game's own states, with every decision that its rules have."""
        with self.work.stage():
            return self.open_chain, self.play

    def best_targets(self, states: Sequence[int]) -> list[int]:
        """The state to which the best move leads, at each of these decisions among the `choices`."""
        targets = self.choices[1]
        return [targets[state] for state in states]

    @cached_property
    def chain(self) -> Chain:
        """The chain as played."""
        return self.open_chain.playing(self.play) if self.play else self.open_chain

    @cached_property
    def moments(self) -> absorption.Moments:
        self.require_moments()
        with self.work.stage():
            return self.find_moments()

    @cached_property
    def timeline(self) -> Timeline:
        chain = self.chain
        with self.work.stage(0.1):
            return Timeline(chain, self.work)

    def longest_mean(self) -> float:
        return max((rough(mean) for mean in self.means() if not isinstance(mean, float)), default=0)

    @cached_property
    def percentiles(self) -> Percentiles:
        endless, size = self.chances(ENDLESS), self.problem.size
        try:
            from .lengths.float_percentiles import FloatPercentiles
        except ModuleNotFoundError:  # a browser has no NumPy
            return Percentiles(lambda: self.timeline, endless, self.work)
        return FloatPercentiles(lambda: self.timeline, endless, self.longest_mean(), size, self.work)


class ExactBackend(Backend):
    """Answers in GMP's fractions. A game's fast solver overrides the answers that it knows."""

    gains_by_bounds = True  # whether bounds would be any quicker

    def require_moments(self) -> None:
        if size := self.problem.size:
            self.problem.require_fractions(size.spread, f"The spread of the length of {self.problem.title}")

    def require_rounds(self, rounds: int) -> None:
        if size := self.problem.size:
            cost = rounds_cost(rounds, size.edges, size.weight_bits)
            self.work.require_fractions(cost, "Following so many rounds exactly", FEWER_ROUNDS)

    def find_play(self) -> dict[int, int]:
        return self._best_play.targets

    @property
    def goal(self) -> Goal:
        goal = self.problem.open_chain.goal
        return self._best_play.goal if goal.aim is Aim.OWN else goal

    @cached_property
    def _best_play(self) -> BestPlay:
        from .best_play import BestPlay, best_play

        chain = self.open_chain
        with self.work.stage(0.5):
            if _is_worth_floats(chain):
                with suppress(UnprovenError):
                    return self.problem.floats.best_play
            if chain.goal.aim is Aim.EACH:
                from .equilibrium import equilibrium, first_moves

                return BestPlay(equilibrium(chain, first_moves(chain), self.work), chain.goal)
            return best_play(chain, self.work)

    def _solved_chain(self) -> Chain:
        if size := self.problem.size:
            self.problem.require_fractions(size.chain, self.problem.title)
        else:
            self.work.require_fractions(absorption.least_cost(self.problem.open_chain))
        return self.chain

    @cached_property
    def summaries(self) -> list[absorption.OddsAndMean]:
        with self.work.stage():
            chain, summaries = self._solved_chain(), []
            for start in chain.starts:
                with self.work.stage(1 / len(self.problem.starts)):
                    summaries.append(absorption.summary(chain, start, self.work))
        return summaries

    def chances(self, outcome: Hashable) -> list[Ratio]:
        if len(self.problem.starts) <= _FEW_STARTS:
            return [summary.odds.get(outcome, mpq()) for summary in self.summaries]
        return absorption.chances(self._solved_chain(), outcome, self.chain.starts, self.work)

    def means(self) -> list[Ratio]:
        if len(self.problem.starts) <= _FEW_STARTS:
            return [summary.mean for summary in self.summaries]
        return absorption.means(self._solved_chain(), self.chain.starts, self.work)

    def values(self, outcome: Hashable | None, states: Sequence[int]) -> list[Ratio]:
        chain, targets = self.choices
        self.work.require_fractions(absorption.least_cost(chain))
        played = chain.playing(targets)
        if outcome is None:
            return absorption.scores(played, states, self.work)
        return absorption.chances(played, outcome, states, self.work)

    def find_moments(self) -> absorption.Moments:
        return absorption.moments(self.chain, 0, self.work)

    def endings(self) -> dict[int, Ratio]:
        with self.work.stage():
            return absorption.endings(self._solved_chain(), 0, self.work)

    def after(self, rounds: int) -> dict[int, Ratio]:
        self.require_rounds(rounds)
        with self.work.stage():
            _, (weights, total) = self.timeline.last_two(rounds, self.work)
        merged: dict[int, int] = defaultdict(int)
        for state, weight in weights.items():
            merged[self.timeline.shown_as.get(state, state)] += weight
        return {state: mpq(weight, total) for state, weight in self.work.each(list(merged.items()))}

    def over_by(self, rounds: int) -> list[Ratio]:
        from .lengths.over_by import exactly_over_by

        self.require_rounds(rounds)
        with self.work.stage():
            return exactly_over_by(self.timeline, rounds, self.work)

    def ended(self, rounds: int) -> tuple[dict[Hashable, Ratio], dict[Hashable, Ratio]]:
        self.require_rounds(rounds)
        with self.work.stage():
            before, within = (
                {outcome: mpq(weight, total) for outcome, weight in self.timeline.by_result(weights).items()}
                for weights, total in self.timeline.last_two(rounds, self.work)
            )
        return {outcome: chance - before[outcome] for outcome, chance in within.items()}, within


def _is_worth_floats(chain: Chain) -> bool:
    """Whether ruling out moves in floats will save more time than SciPy takes to load."""
    size = len(chain.states)
    if not _FEW_ON_CYCLES < size <= _FEW_STATES:
        return size > _FEW_STATES
    return sum(len(found) for found in components(chain.successors, range(size)) if len(found) > 1) > _FEW_ON_CYCLES
