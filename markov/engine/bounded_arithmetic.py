"""The arithmetic of proven bounds. Any answer may raise `UnprovenError`."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import cached_property

from ..bounds import NEARLY_BEST, Bounds, UnprovenError, within
from ..limits import LongFractionsError, impatient
from ..model.settings import SIDES
from ..ratios import Ratio
from . import absorption
from .arithmetic import Arithmetic, Followed, Reward
from .bounded.curves import bounded_distribution, bounded_over_by
from .bounded.float_chain import FloatChain
from .chain import Chain, Goal
from .problem import Problem

_NEAR_LENGTHS = (
    f"The lengths, and the spread of any score, belong to {NEARLY_BEST}: some moves are too close for floats, and "
    "take too long to settle in fractions. The chances are those of best play. --exact would settle them."
)
_NEAR_MIXES = (
    "The best mixes have no fractions that could be proven. The bounds on the score, or on the chances in a game that "
    f"A or B always wins, hold for best play. The mixes and any other figures belong to {NEARLY_BEST}."
)
_TOO_NEAR = "Bounds cannot tell the move that is called best from another, which may be very slightly better."


class BoundedArithmetic(Arithmetic):
    """Answers in proven bounds. Its numbers do not grow, so it refuses nothing for their length."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._gap = 0.0  # the most by which the value of the mixes that are played may be from the game's
        self._has_close_moves = False

    @cached_property
    def floats(self) -> FloatChain:
        if not (secrets := self.problem.secret_choices):
            return self.problem.floats
        with suppress(LongFractionsError), impatient():
            return self.problem.floats
        mixes, gap = self.problem.near_mixes
        if gap is None:
            raise UnprovenError("The bounds on the secret choices do not close.")
        self._gap = gap
        return FloatChain(secrets.mixed(mixes), is_nearly_best=True)

    @cached_property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        return self.floats.chain, self.floats.play()

    @property
    def is_nearly_best(self) -> bool:
        """Whether any length so far belongs to a play that may not be the best."""
        return "floats" in vars(self) and self.floats.is_nearly_best

    @property
    def notes(self) -> tuple[str, ...]:
        """On what it has answered so far."""
        nearly_best = _NEAR_MIXES if self._gap else _NEAR_LENGTHS
        return (nearly_best,) * self.is_nearly_best + (_TOO_NEAR,) * self._has_close_moves

    @property
    def goal(self) -> Goal:
        return self.floats.goal

    def best_targets(self, states: Sequence[int]) -> list[int]:
        self._has_close_moves |= not self.floats.is_proven_best(states)
        return super().best_targets(states)

    def values(self, reward: Hashable, states: Sequence[int] | None = None) -> list[Ratio]:
        if reward is Reward.ROUNDS:
            return self._means if states is None else self.floats.means(states)
        states = self.floats.chain.starts if states is None else states
        if reward is Reward.SCORE:
            return self._widened(self.floats.scores(states))
        found = self.floats.chances(reward, states)
        if self._gap and reward in SIDES and reward in self.floats.chain.ends.values():
            return [within(each, 0.0, 1.0) for each in self._widened(found)]
        return found

    def _widened(self, values: list[Bounds]) -> list[Bounds]:
        """Bounds on the value of the game, from those on that of the mixes."""
        return [each + Bounds(-self._gap, self._gap) for each in values] if self._gap else values

    @cached_property
    def _means(self) -> list[Ratio]:
        return self.floats.means(self.floats.chain.starts)

    def visits(self) -> dict[int, Ratio]:
        return self.floats.endings(0)

    def follow(self, rounds: int) -> Followed:
        entering, ended = bounded_distribution(self.timeline, rounds)
        return Followed(entering | ended, entering)

    def over_by(self, rounds: int) -> list[Ratio]:
        return bounded_over_by(self.timeline, rounds)

    @cached_property
    def moments(self) -> absorption.Moments:
        return self.floats.moments(0)
