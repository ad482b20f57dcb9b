"""The search for causes: each alone and then, if none fits, in pairs, for as long as there is time.

A theory is screened on a part of a large log. Those that pass are tried on the whole, the likeliest first.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, groupby
from math import inf, log
from time import process_time

from ...engine.shortcuts import has_shortcuts
from ...errors import InputError, LimitError
from ...work import GIB, MAX_SECONDS, Cost, Work
from ..evidence.base import Evidence, Likelihood
from ..theory import Cause, Theory
from .causes import causes

DECISIVE = log(1000)  # the true cause is so much less likely than a given other at most once in 1,000 times

_SECONDS = 20  # of the processor's, in all
_SECONDS_EACH = 5
_LEADS = 4  # the causes that help most, which are paired with every other


class _Rationed(Work):
    """Work that is given up at a deadline."""

    def __init__(self, whole: Work, seconds: float) -> None:
        super().__init__(no_limit=whole.no_limit, bounds=whole.bounds)
        self.has_patience = False  # a cause needs no fractions
        self._whole, self._ends_at = whole, process_time() + seconds

    def allows(self, cost: Cost, seconds: float = MAX_SECONDS) -> bool:
        return self.no_limit or (cost.seconds <= 2 * (self._ends_at - process_time()) and cost.memory <= GIB)

    def report(self, fraction: float) -> None:
        self._whole.pulse()
        if not self.no_limit and process_time() > self._ends_at:
            raise LimitError("The time for this cause is up.")


class Search:
    """After `run`, `fitting` has the theories under which the log passes, and `untried` those that ran out of time."""

    def __init__(self, evidence: Evidence, work: Work) -> None:
        self.fitting: dict[Theory, Likelihood] = {}
        self.untried: list[Theory] = []
        self._evidence, self._screening, self._work = evidence, evidence.screening(), work
        self._deadline = process_time() + _SECONDS
        self._promise: dict[Theory, float] = {}  # the log-likelihood of the screening
        self._seconds: dict[Theory, float] = {}

    def run(self, with_pairs: bool) -> None:
        singles = sorted(causes(self._evidence), key=lambda cause: cause.turn)
        self._screen(())
        for _, group in groupby(singles, lambda cause: cause.turn):
            theories: list[Theory] = [(cause,) for cause in group]
            self._try(theories, 0.6 * len(theories) / len(singles))
        if with_pairs and not self.fitting:
            likely, others = self._pairs(singles)
            self._try(likely, 0.2)
            self._deadline = min(self._deadline, process_time() + _SECONDS_EACH)
            self._try([] if self.fitting else others, 0.2)

    def _try(self, theories: Sequence[Theory], share: float) -> None:
        with self._work.stage(share):
            passed = [theory for theory in self._work.each(theories) if self._screen(theory)]
        for theory in sorted(passed, key=lambda theory: -self._promise[theory]):
            self._confirm(theory)

    @contextmanager
    def _attempt(self, theory: Theory, seconds: float) -> Iterator[Work]:
        work = _Rationed(self._work, min(seconds, self._deadline - process_time()))
        try:
            with work.stage():
                yield work
        except LimitError:
            if theory and theory not in self.fitting:
                self.untried.append(theory)
        except InputError:  # the causes do not go together
            pass
        except Exception:  # a user's game need not work with a value that was only guessed
            if has_shortcuts(self._evidence.model) or not any(each.settings or each.steps for each in theory):
                raise

    def _screen(self, theory: Theory) -> bool:
        """Try a theory on the screening, and say whether it is still to be tried on the whole log."""
        began, passes = process_time(), False
        is_last = [cause.topic for cause in theory] == ["limit"] and not self.fitting  # so it may have what is left
        with self._attempt(theory, _SECONDS if is_last else _SECONDS_EACH) as work:
            work.pulse()
            judgement = self._screening.judge(theory, work)
            passes = bool(theory) and judgement.battery.passes(self._evidence.terms.alpha)
            if judgement.is_complete and (passes or len(theory) < 2):
                self._promise[theory] = judgement.likelihood().total
            if passes and self._screening is self._evidence:
                self.fitting[theory] = judgement.likelihood()
        self._seconds[theory] = process_time() - began
        return passes and theory not in self.fitting and theory in self._promise

    def _confirm(self, theory: Theory) -> None:
        to_beat = max(self._promise.get(each, -inf) for each in ((), *self.fitting))
        if self._promise[theory] == self._promise.get(()) or self._promise[theory] < to_beat - DECISIVE:
            return  # it changes nothing, or the screening is enough to rule it out
        with self._attempt(theory, _SECONDS / 2) as work:
            work.pulse()
            judgement = self._evidence.judge(theory, work)
            if judgement.battery.passes(self._evidence.terms.alpha):
                self.fitting[theory] = judgement.likelihood()

    def _pairs(self, singles: list[Cause]) -> tuple[list[Theory], list[Theory]]:
        """The likely pairs, and the rest. A likely pair has a cause that helps alone, or a cheap bug in the logging."""
        gains = {
            cause: self._promise.get((cause,), -inf) - self._promise.get((), 0)
            for cause in singles
            if cause.is_named and (cause,) not in self.untried
        }
        ranked = sorted(gains, key=lambda cause: -gains[cause])
        logged, played = [cause for cause in ranked if cause.logged], [cause for cause in ranked if not cause.logged]
        telling = [cause for cause in played if abs(gains[cause]) > 1e-6]
        leads = [cause for cause in telling[:_LEADS] if gains[cause] > 0]
        likely = [(one, other) for one in telling for other in logged] + list(combinations(logged, 2))
        likely += [(lead, other) for i, other in enumerate(telling) for lead in leads[:i]]
        others = [pair for pair in combinations(played, 2) if pair not in likely]
        others.sort(key=lambda pair: sum(self._seconds[(cause,)] for cause in pair))
        return _compatible(likely), _compatible(others)


def _compatible(pairs: Sequence[tuple[Cause, Cause]]) -> list[Theory]:
    return [pair for pair in pairs if pair[0].topic != pair[1].topic]
