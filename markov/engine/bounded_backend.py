"""The back end that gives proven bounds in place of fractions. Any answer may raise `UnprovenError`."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property

from ..bounds import Bounds, within
from ..exact import Ratio
from ..work import LongFractionsError
from . import absorption
from .backend import Backend
from .bounded.float_chain import FloatChain
from .lengths.curves import bounded_distribution
from .lengths.over_by import bounded_over_by

_TOO_NEAR = "Bounds cannot tell the move that is called best from another, which may be very slightly better."


class BoundedBackend(Backend):
    """Answers in proven bounds. Its numbers do not grow, so it refuses nothing for their length."""

    @property
    def floats(self) -> FloatChain:
        return self.problem.floats

    def find_play(self) -> dict[int, int]:
        return self.floats.play()

    def best_targets(self, states: Sequence[int]) -> list[int]:
        """Moves that floats cannot tell apart are settled in fractions, if that is quick."""
        if not self.floats.is_proven_best(states):
            try:
                with self.work.impatient():
                    return [self.floats.best_play[state] for state in states]
            except LongFractionsError:
                self.notes = (_TOO_NEAR,)
        return super().best_targets(states)

    def values(self, outcome: Hashable | None, states: Sequence[int]) -> list[Ratio]:
        return self.floats.scores(states) if outcome is None else self.floats.chances(outcome, states)

    def chances(self, outcome: Hashable) -> list[Ratio]:
        with self.work.stage(0.2):
            return self.floats.chances(outcome, self.problem.open_chain.starts)

    def means(self) -> list[Ratio]:
        return self._means

    @cached_property
    def _means(self) -> list[Ratio]:
        with self.work.stage():
            return self.floats.means(self.problem.open_chain.starts)

    def find_moments(self) -> absorption.Moments:
        return self.floats.moments(0)

    def endings(self) -> dict[int, Ratio]:
        with self.work.stage():
            return self.floats.endings(0)

    def after(self, rounds: int) -> dict[int, Ratio]:
        with self.work.stage():
            now, ended = bounded_distribution(self.timeline, rounds, self.work)
        merged: dict[int, Bounds] = defaultdict(lambda: Bounds(0.0, 0.0))
        for state, chance in (now | ended).items():
            merged[self.timeline.shown_as.get(state, state)] += chance
        return {state: within(chance, 0.0, 1.0) for state, chance in merged.items()}

    def over_by(self, rounds: int) -> list[Ratio]:
        with self.work.stage():
            return bounded_over_by(self.timeline, rounds, self.work)

    def ended(self, rounds: int) -> tuple[dict[Hashable, Ratio], dict[Hashable, Ratio]]:
        with self.work.stage():
            now, ended = map(self.timeline.by_result, bounded_distribution(self.timeline, rounds, self.work))
        exactly, so_far = ({end: within(c, 0.0, 1.0) for end, c in each.items()} for each in (now, ended))
        return exactly, so_far
