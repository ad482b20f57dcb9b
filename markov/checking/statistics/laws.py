"""What a right simulator would log: the chance of each result and length, for each matchup."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...bounds import Bounds
from ...engine.absorption import leading_to
from ...engine.bounded.curves import FLOOR, Curves, Floats
from ...engine.solver import Solver
from ...limits import require
from ...model.steps import ENDLESS, RESULTS
from ...ratios import Ratio, rough

A, B, DRAW = range(3)
_WHAT, _WAY_ON = "Judging the lengths", "Pass --ignore-rounds to judge the results alone"


@dataclass(frozen=True)
class ResultLaw:
    """The joint distribution of a game's result and length. A chance is 0 only if it is exactly 0.

    The rows are the results, starting with A, B and a draw.
    Lengths are followed until what is left of the games that end no longer matters.
    """

    odds: Floats
    endless: float
    ended: Floats | None = None  # by result and round
    going: Floats | None = None  # after each round

    def relabelled(self, logged_as: Mapping[str, str]) -> Self:
        """The law in which some of A, B and a draw are logged as others."""
        mixing = np.eye(len(self.odds))
        for true, logged in logged_as.items():
            mixing[:, RESULTS.index(true)] = np.arange(len(self.odds)) == RESULTS.index(logged)
        return replace(self, odds=mixing @ self.odds, ended=None if self.ended is None else mixing @ self.ended)

    def shifted(self, rounds: int) -> Self:
        """The law in which every length is logged one higher, or one lower but not below 0."""
        if self.ended is None or self.going is None or not rounds:
            return self
        if rounds > 0:
            return replace(self, ended=np.pad(self.ended, ((0, 0), (1, 0))), going=np.append(1.0, self.going))
        ended = self.ended[:, 1:].copy()
        ended[:, 0] += self.ended[:, 0]
        return replace(self, ended=ended, going=self.going[1:])


def _float(chance: Ratio) -> float:
    """A chance as a float. Of bounds it takes the upper, so that what is rare is not taken to be rarer."""
    return max(chance.high if isinstance(chance, Bounds) else float(chance), FLOOR) if chance else 0.0


def odds_laws(solver: Solver, results: Sequence[Hashable]) -> list[ResultLaw]:
    """For each start, the law of the result alone."""
    columns = []
    for outcome in (*results, ENDLESS):
        columns.append(list(map(_float, solver.chances(outcome))))
    return [ResultLaw(np.array(odds), endless) for *odds, endless in zip(*columns, strict=True)]


def following_size(solver: Solver, negligible: float, max_rounds: int | None) -> float:
    """The size of following the games round by round, until only a `negligible` share is still going."""
    rounds = min(-np.log(negligible) * (solver.longest_mean() + 1), rough(max_rounds or 10**30))
    return 5 * solver.arithmetic.timeline.size_in_floats(rounds)


def joint_laws(
    solver: Solver, results: Sequence[Hashable], negligible: float, max_rounds: int | None
) -> list[ResultLaw]:
    """For each start, the solved odds together with the lengths."""
    laws = odds_laws(solver, results)
    require(following_size(solver, negligible, max_rounds), _WHAT, _WAY_ON)
    followed = followed_laws(solver, results, negligible, max_rounds)
    return [replace(law, ended=each.ended, going=each.going) for law, each in zip(laws, followed, strict=True)]


def followed_laws(
    solver: Solver, results: Sequence[Hashable], negligible: float, max_rounds: int | None
) -> list[ResultLaw]:
    """For each start, the law that is found by following the games round by round, with no exact solve."""
    timeline = solver.arithmetic.timeline
    live, may_end = timeline.rows.keys() - timeline.ends.keys(), leading_to(solver.chain, timeline.ends)
    hopeful = {state for state in live if timeline.shown_as.get(state, state) in may_end}
    targets = [{state for state, outcome in timeline.ends.items() if outcome == result} for result in results]
    followed: list[Floats] = []
    for rounds, arrivals in enumerate(Curves(timeline).arrivals([*targets, live, hopeful])):
        followed.append(arrivals)
        if rounds and (arrivals[-1].max() <= negligible or (max_rounds is not None and rounds > max_rounds)):
            break
    curves = np.stack(followed, axis=2)  # by target, start and round
    kept = np.maximum((curves[-1] > negligible).sum(axis=1) + 1, 2)
    return [
        ResultLaw(own[:-2].sum(axis=1), float(own[-2, -1] - own[-1, -1]), own[:-2, :rounds], own[-2, :rounds])
        for own, rounds in zip(curves.swapaxes(0, 1), kept.tolist(), strict=True)
    ]
