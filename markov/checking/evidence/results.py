"""What logs of games and of totals share: their setups, and the law of each under a theory."""

from abc import abstractmethod
from collections.abc import Iterable
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Self

from ...engine.solution import Solution
from ...engine.solver import Solver
from ...errors import InputError
from ...logs.log import Log, Settings, Sides
from ...model.model import Model
from ...model.steps import ENDLESS, UNFINISHED
from ...work import Work
from ..statistics.laws import Law, followed_laws, following_cost, odds_laws, with_lengths
from ..theory import Setup, Theory, solvers
from .base import Evidence, Judgement, Terms

_FOLLOWING_SECONDS = 120  # beyond this, one matchup's lengths are judged by their mean alone
_SLOW_SECONDS = 0.2  # beyond this, a theory must fit the results before its lengths are followed
_SCREENING = 400  # matchups
BY_MEAN = "The lengths are too long to follow, so only their mean was tested, and no cause was sought."


class Results(Evidence):
    def __init__(self, log: Log, model: Model, terms: Terms) -> None:
        super().__init__(log, model, terms)
        self.timed = log.has_lengths
        self._needs_lengths = self.timed or terms.max_rounds is not None
        self._negligible = terms.alpha / 1000 / self.games  # a chance too small for any of the games to have met it
        self._setups: dict[tuple[Sides | None, Settings], Setup] = {}
        self._games: dict[Setup, int] = {}
        for entry, seen in log.entries.items():
            if entry.outcome == UNFINISHED and terms.max_rounds is None:
                raise InputError(
                    f"{log.where(seen.first_at)} is unfinished. Say after how many rounds the simulator gave up, "
                    f"as with --max-rounds {entry.rounds or 1000} (max_rounds in Python)."
                )
            setup = self.setup(entry.sides, entry.settings, seen.first_at)
            self._games[setup] = self._games.get(setup, 0) + seen.games
        self.setups = list(self._games)
        self._laws: dict[Theory, dict[Setup, Law]] = {}
        self._true_answers: object = None

    def setup(self, sides: Sides | None, settings: Settings, place: int) -> Setup:
        if (sides, settings) not in self._setups:
            if sides is None and self.log.has_sides:
                raise InputError(
                    f"{self.log.where(place)} has no sides, but other games have. Give them all their sides."
                )
            self._setups[sides, settings] = Setup(self.read_sides(sides, place), self.read_settings(settings, place))
        return self._setups[sides, settings]

    def screening(self) -> Self:
        if len(self.setups) <= _SCREENING:
            return self
        part = copy(self)
        part.setups = sorted(self.setups, key=lambda setup: -self._games[setup])[:_SCREENING]
        part._laws = dict(self._laws)
        return part

    @abstractmethod
    def under(self, laws: dict[Setup, Law], timed: bool, by_mean: Solution | None = None) -> Judgement: ...

    def judge(self, theory: Theory, work: Work) -> Judgement:
        played = tuple(cause for cause in theory if not cause.logged)
        laws = self._laws.get(played)
        if laws is None:
            laws = {}
            for group, solver in solvers(self.model, self.setups, played, work):
                if len(self.setups) == 1 and (early := solver.answer(partial(self._without_following, theory))):
                    return early
                laws.update(zip(group, solver.answer(partial(self._solved, played)), strict=True))
            if not played or len(self.setups) <= _SCREENING:
                self._laws[played] = laws
        return self.under(self._logged(laws, theory), self.timed)

    def _logged(self, laws: dict[Setup, Law], theory: Theory) -> dict[Setup, Law]:
        for cause in theory:
            laws = {setup: cause.logged(laws[setup]) for setup in self.setups} if cause.logged else laws
        return laws

    def _solved(self, played: Theory, solver: Solver) -> Iterable[Law]:
        """Only the verdict needs the exact odds. For a cause, the chances that are followed will do."""
        results, max_rounds = self.terms.results, self.terms.max_rounds
        if not self._needs_lengths:
            return odds_laws(solver, results)
        if played:
            return followed_laws(solver, results, self._negligible, max_rounds)
        return with_lengths(odds_laws(solver, results), solver, results, self._negligible, max_rounds)

    def _without_following(self, theory: Theory, solver: Solver) -> Judgement | None:
        """The judgement of one matchup, where following its lengths would take too long or be wasted."""
        if not self.timed or self.terms.max_rounds is not None or (theory and not solver.size):
            return None
        cost = following_cost(solver, self._negligible, None)
        if cost.seconds < _SLOW_SECONDS:
            return None
        (law,), answers = odds_laws(solver, self.terms.results), solver.means()
        if not theory:
            self._true_answers = law.odds.tolist(), answers
            if solver.chances(ENDLESS)[0] or solver.work.allows(cost, _FOLLOWING_SECONDS):
                return None
            return self.under({self.setups[0]: law}, False, Solution(solver))
        if (law.odds.tolist(), answers) == self._true_answers:  # the cause does not touch this matchup
            return self.under(self._logged(self._laws[()], theory), self.timed)
        by_results = self.under(self._logged({self.setups[0]: law}, theory), False)
        by_results.is_complete = False
        return None if by_results.battery.passes(self.terms.alpha) else by_results


def chebyshev(solution: Solution, games: int, low: Fraction, high: Fraction) -> float:
    """The bound on a mean length between these, which needs only the variance."""
    mean = float(solution.mean)
    gap = min(max(mean, float(low)), float(high)) - mean
    return min(float(solution.variance or 0) / (games * gap**2), 1.0) if abs(gap) > 1e-9 * mean else 1.0
