"""What logs of games and of totals share: their setups, the law of each under a cause, and the test by the mean."""

from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from functools import partial
from typing import Self

import numpy as np

from ...bounds import NEARLY_BEST
from ...engine.solution import Solution
from ...engine.solver import Solver
from ...errors import InputError, LimitError
from ...limits import admits
from ...logs.log import Entry, Log, Seen, Settings, Sides
from ...model.model import Model
from ...model.steps import ENDLESS, UNFINISHED
from ...ratios import rough
from ..evidence import Evidence, Judgement, Terms
from ..report import about, between, result_name
from ..statistics.laws import ResultLaw, followed_laws, following_size, joint_laws, odds_laws
from ..statistics.p_values import Counts
from ..theory import RULES, Cause, Setup, solvers

_SLOW = 0.002  # beyond this size, a theory must fit the results before its lengths are followed
_SCREENING = 400  # matchups
_NEARLY_BEST = f"The lengths that can be found belong to {NEARLY_BEST}."
_BY_MEAN = "The lengths are too long to follow, so only their mean was tested, and no cause was sought."


class ResultEvidence(Evidence):
    """A log that tells how games ended, one by one or in totals. `judgement` is the class that tests its form."""

    def __init__(
        self, log: Log, model: Model, results: Sequence[Hashable], terms: Terms, judgement: type["ResultJudgement"]
    ) -> None:
        super().__init__(log, model, results, terms)
        self.timed, self._judgement = log.has_lengths, judgement
        self._negligible = terms.alpha / 1000 / self.games  # a chance too small for any of the games to have met it
        self._setups: dict[tuple[Sides | None, Settings], Setup] = {}
        self.entries: dict[Setup, dict[Entry, Seen]] = defaultdict(dict)
        for entry, seen in log.entries.items():
            self._require_length(entry, log.where(seen.first_at))
            self.entries[self.setup(entry.sides, entry.settings, seen.first_at)][entry] = seen
        self.setups.update({setup: sum(seen.games for seen in own.values()) for setup, own in self.entries.items()})
        self._laws: dict[Cause, dict[Setup, ResultLaw]] = {}
        self._true_answers: object = None

    def _require_length(self, entry: Entry, where: str) -> None:
        rounds, max_rounds = entry.rounds, self.terms.max_rounds
        if entry.outcome != UNFINISHED:
            if self.timed and rounds is None and not self.log.summaries:
                raise InputError(
                    f"{where} has no length, but other games have. Give them all one, or pass --ignore-rounds."
                )
        elif max_rounds is None:
            raise InputError(
                f"{where} is unfinished. Say after how many rounds the simulator gave up, "
                f"as with --max-rounds {rounds or 1000} (max_rounds in Python)."
            )
        elif rounds is not None and abs(rounds - max_rounds) > 1:
            raise InputError(
                f"{where} was given up after {rounds} rounds, not {max_rounds}. Pass --max-rounds {rounds}."
            )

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
        part.setups, part._laws = Counter(dict(self.setups.most_common(_SCREENING))), dict(self._laws)
        return part

    def only(self, games: Sequence[int]) -> Self:
        part, entries = Log(unit=self.log.unit), list(self.log.entries)
        for number, times in Counter(self.log.order[game] for game in games).items():
            part.add(entries[number], times, self.log.entries[entries[number]].first_at)
        return type(self)(part, self.model, self.results, self.terms, self._judgement)

    def longest(self) -> int | None:
        stated = [int(each.high) for row in self.log.summaries for each in row.figures if each.kind == "longest"]
        return max([*stated, *(entry.rounds or 0 for entry in self.log.entries)]) or None

    def judge(self, cause: Cause) -> Judgement:
        played = RULES if cause.is_in_the_logging else cause
        laws = self._laws.get(played)
        if laws is None:
            laws = {}
            for group, solver in solvers(self.model, self.setups, played):
                early = solver.answer(partial(self._without_following, cause)) if len(self.setups) == 1 else None
                if not early:
                    laws.update(zip(group, solver.answer(partial(self._solved, played)), strict=True))
                if solver.is_nearly_best and (self.timed or self.terms.max_rounds is not None):
                    return self._by_results_alone(cause)
                if early:
                    return early
            if played is RULES:
                self._laws[played] = laws
        return self._under(laws, cause, self.timed)

    def _by_results_alone(self, cause: Cause) -> Judgement:
        """The judgement where the lengths that are known are not those of best play, and so cannot be tested."""
        if self.terms.max_rounds is not None:
            raise LimitError(f"{_NEARLY_BEST} Check a log in which every game is finished.")
        untimed = copy(self)
        untimed.timed, untimed._laws = False, {}
        judgement = untimed.judge(cause)
        judgement.tests_lengths = False
        judgement.notes = [f"{_NEARLY_BEST} So only the results are tested."]
        return judgement

    def _under(self, laws: dict[Setup, ResultLaw], cause: Cause, timed: bool) -> "ResultJudgement":
        """Judge by the laws of what was played, as the theory says that it was logged."""
        if cause.is_in_the_logging:
            laws = {setup: laws[setup].relabelled(cause.logged_as).shifted(cause.more_rounds) for setup in self.setups}
        return self._judgement(self, laws, timed)

    def _solved(self, played: Cause, solver: Solver) -> Iterable[ResultLaw]:
        """A law for each start. Only the verdict needs the exact odds: for a cause, those that are followed will do."""
        results, max_rounds = self.results, self.terms.max_rounds
        if not self.timed and max_rounds is None:
            return odds_laws(solver, results)
        return (joint_laws if played is RULES else followed_laws)(solver, results, self._negligible, max_rounds)

    def _without_following(self, cause: Cause, solver: Solver) -> Judgement | None:
        """The judgement of one matchup, where following its lengths would take too long or be wasted."""
        if not self.timed or self.terms.max_rounds is not None or (cause is not RULES and not solver.size):
            return None
        size = following_size(solver, self._negligible, None)
        if size < _SLOW:
            return None
        (setup,), (law,), answers = self.setups, odds_laws(solver, self.results), solver.means()
        if cause is RULES:
            self._true_answers = law.odds.tolist(), answers
            if solver.chances(ENDLESS)[0] or admits(2 * size):
                return None
            return self._under({setup: law}, RULES, False).with_mean(Solution(solver))
        if (law.odds.tolist(), answers) == self._true_answers:  # the cause does not touch this matchup
            return self._under(self._laws[RULES], cause, self.timed)
        by_results = self._under({setup: law}, cause, False)
        by_results.is_complete = False
        return None if by_results.passes() else by_results


class ResultJudgement(Judgement):
    """A log of results, held to one law for each setup. Its lengths are tested only if it is `timed`."""

    def __init__(self, evidence: ResultEvidence, laws: dict[Setup, ResultLaw], timed: bool) -> None:
        self._evidence, self._log, self.terms, self._timed = evidence, evidence.log, evidence.terms, timed
        self._outcomes = [*evidence.results, UNFINISHED]
        self._expected_rounds: float | None = None

    def with_mean(self, solution: Solution) -> Self:
        """Test the lengths by Chebyshev's bound on their mean, where they are too long to follow."""
        self.notes, self.is_complete = [_BY_MEAN], False
        self._expected_rounds = self._evidence.games * rough(solution.mean)
        self._test_mean(solution)
        return self

    @abstractmethod
    def _test_mean(self, solution: Solution) -> None: ...


def odd_counts(outcomes: Sequence[Hashable], counts: Counts, level: float) -> list[str]:
    """The two results that are furthest out. If there are only two, each is the other's rest, so one is enough."""
    odd, games = [], counts.games
    for i, (outcome, (low, high)) in enumerate(zip(outcomes, counts.spans, strict=True)):
        expected = games * float(counts.chances[i])
        if (p_value := counts.binomial(i)) <= level:
            amount, seen = "many" if low > expected else "few", between(low, high)
            text = f"Too {amount} {result_name(outcome, True)}: {seen} in {games:,}; the rules say {about(expected)}."
            odd.append((p_value, text))
    is_pair = np.count_nonzero(counts.chances) == 2 and len(odd) == 2
    return [text for _, text in (odd[:1] if is_pair else sorted(odd)[:2])]


def chebyshev(solution: Solution, games: int, low: Fraction, high: Fraction) -> float:
    """Chebyshev's bound on the p-value of a mean length that lies between `low` and `high`."""
    mean = float(solution.mean)
    gap = min(max(mean, float(low)), float(high)) - mean
    return min(float(solution.variance or 0) / (games * gap**2), 1.0) if abs(gap) > 1e-9 * mean else 1.0
