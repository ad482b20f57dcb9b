"""The search for causes, which goes where the log points, for as long as there is time.

Causes are tried alone, the near and cheap ones first, until one is beyond doubt. If none fits, a setting with many
values is fitted by a search from value to value. If that fails too, causes that each help alone are tried in pairs.

A theory is screened on a part of a large log. Those that pass are tried on the whole, the likeliest first.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import combinations, groupby
from math import inf, log
from time import process_time

import numpy as np

from ...errors import InputError, LimitError
from ...limits import (
    at_most,
    tick,
    tracked,
)
from ..evidence import Evidence, Likelihood
from ..theory import Cause, Theory
from .causes import causes, fitted_settings

DECISIVE = log(1000)  # the true cause is so much less likely than a given other at most once in 1,000 times

_SECONDS = 20  # of the processor's, in all
_SECONDS_EACH = 5
_BEYOND_DOUBT = 100  # as the logarithm of a likelihood ratio
_LEADS = 4  # the causes that help most
_MOST_PAIRS = 8  # that have to be solved
_MOST_STEPS = 6  # in fitting a setting
_FREE_STEPS = 2  # that need not help, since the way to the best value may lead downhill


def gain_where_possible(cause: Likelihood, true: Likelihood) -> float:
    """The log-likelihood ratio of a cause to the rules, over the games that both allow."""
    possible = ~np.isinf(true.logs) & ~np.isinf(cause.logs)
    return float(true.times[possible] @ (cause.logs[possible] - true.logs[possible]))


class Search:
    """After `run`, `fitting` has the theories under which the log passes, and `untried` those that ran out of time."""

    def __init__(self, evidence: Evidence, true: Likelihood) -> None:
        self.fitting: dict[Theory, Likelihood] = {}
        self.untried: list[Theory] = []
        self._evidence, self._screening = evidence, evidence.screening()
        self._true, self._deadline = true, process_time() + _SECONDS
        self._promise: dict[Theory, float] = {}  # the log-likelihood of the screening
        self._heights: dict[Theory, tuple[bool, float]] = {}  # the same, and whether all the tests were run for it

    def run(self, with_pairs: bool) -> None:
        singles = sorted(causes(self._evidence), key=lambda cause: (cause.turn, cause.turn and not cause.book))
        self._screen(())
        for _, group in groupby(singles, lambda cause: cause.turn and cause.topic):  # after the first turn, by topic
            theories: list[Theory] = [(cause,) for cause in group]
            is_akin = any(theory[0].topic == theories[0][0].topic for theory in self.fitting)  # as for one side only
            if is_akin or not self._is_settled():
                self._try(theories)
        for around in fitted_settings(self._evidence):
            if not self.fitting:
                self._climb(around)
        if with_pairs and not self.fitting and not self.untried:  # a cause that was left out may fit alone
            to_beat = max(self._promise.values(), default=-inf) + DECISIVE
            self._try(self._pairs(singles))
            better = [pair for pair in self.fitting if self._promise.get(pair, -inf) > to_beat]
            self.fitting = {pair: self.fitting[pair] for pair in better if not self._is_made_up(pair)}

    def _is_made_up(self, pair: Theory) -> bool:
        """Whether a number only makes up for what the other cause gets wrong: the two explain much the same part."""
        if _has_logged(pair) or not any(cause.is_number for cause in pair):
            return False
        less, more = sorted(self._gain((cause,)) for cause in pair)
        return self._gain(pair) < more + less / 2

    def _is_settled(self) -> bool:
        """Whether a cause explains so much that another would hardly do as well by chance.

        Many causes allow the same impossible games, and many give the same share of wins, so neither counts.
        """
        fits = [fit for theory, fit in self.fitting.items() if all(cause.is_named for cause in theory)]
        is_rich = self._evidence.is_trace or (self._evidence.log.has_lengths and not self._evidence.log.summaries)
        return is_rich and any(gain_where_possible(fit, self._true) > _BEYOND_DOUBT for fit in fits)

    def _gain(self, theory: Theory) -> float:
        """How much likelier the screening is under a theory than under the rules, as a logarithm."""
        return self._promise[theory] - self._promise.get((), 0)

    def _is_in_vain(self, cause: Cause) -> bool:
        """Whether the log, or the nearer values of a setting, show that this value cannot be it."""
        if self._true.impossible:  # what is impossible may stay so up to the right value
            return False
        if cause.nearer is None:
            return cause.name == f"limit={self._evidence.longest()}" and self._is_longest_alone()
        last = (cause.nearer,)
        if last not in self._promise:
            return self._is_in_vain(cause.nearer)
        if cause.topic == "limit":  # these rise, and so only come closer to having none
            return abs(self._gain(last)) < 1e-3
        before = (cause.nearer.nearer,) if cause.nearer.nearer else ()
        return self._promise[last] < self._promise.get(before, -inf) - DECISIVE

    def _is_longest_alone(self) -> bool:
        """Whether only one game is as long as the longest. At a limit there would be a pile."""
        longest, entries = self._evidence.longest(), self._evidence.log.entries
        return bool(longest) and sum(seen.games for entry, seen in entries.items() if entry.rounds == longest) == 1

    def _climb(self, around: list[Cause]) -> None:
        """Fit a setting, best first: try the values around the likeliest one whose neighbours are not yet tried."""
        heights: dict[Cause, tuple[bool, float]] = {}
        frontier: list[Cause] = []
        for step in range(_MOST_STEPS):
            self._try([(cause,) for cause in around])
            heights |= {cause: self._heights[cause,] for cause in around if (cause,) in self._heights}
            frontier += [cause for cause in around if cause in heights]
            best = max(frontier, key=heights.__getitem__, default=None)
            if best is None or best.around is None:
                return
            is_no_help = step >= _FREE_STEPS and (best,) in self._promise and self._gain((best,)) < 1
            if is_no_help or (self.fitting and heights[best] < max(heights.values())):
                return
            frontier.remove(best)
            around = best.around()

    def _try(self, theories: Sequence[Theory]) -> None:
        passed = [theory for theory in tracked(theories) if self._screen(theory)]
        for theory in sorted(passed, key=lambda theory: -self._promise[theory]):
            self._confirm(theory)

    @contextmanager
    def _attempt(self, theory: Theory, seconds: float) -> Iterator[None]:
        try:
            with at_most(min(seconds, self._deadline - process_time()), "The time for this cause is up"):
                yield
        except LimitError:
            if theory and theory not in self.fitting:
                self.untried.append(theory)
        except InputError:  # the causes do not go together
            pass
        except Exception:  # a user's game need not work with a value that was only guessed
            if self._evidence.model.is_built_in or not any(each.settings or each.steps for each in theory):
                raise

    def _screen(self, theory: Theory) -> bool:
        """Try a theory on the screening, and say whether it is still to be tried on the whole log."""
        if any(map(self._is_in_vain, theory)):
            return False
        passes = False
        is_last = [cause.topic for cause in theory] == ["limit"] and not self.fitting  # so it may have what is left
        with self._attempt(theory, _SECONDS if is_last else _SECONDS_EACH):
            tick()
            judgement = self._screening.judge(theory)
            passes = bool(theory) and judgement.passes()
            likelihood = judgement.likelihood()
            self._heights[theory] = judgement.is_complete, likelihood.total
            if judgement.is_complete:
                self._promise[theory] = likelihood.total
            if passes and self._screening is self._evidence:
                self.fitting[theory] = likelihood
        return passes and theory not in self.fitting and theory in self._promise

    def _confirm(self, theory: Theory) -> None:
        to_beat = max(self._promise.get(each, -inf) for each in ((), *self.fitting))
        if self._promise[theory] == self._promise.get(()) or self._promise[theory] < to_beat - DECISIVE:
            return  # it changes nothing, or the screening is enough to rule it out
        with self._attempt(theory, _SECONDS / 2):
            tick()
            judgement = self._evidence.judge(theory)
            if judgement.passes():
                self.fitting[theory] = judgement.likelihood()

    def _pairs(self, singles: list[Cause]) -> list[Theory]:
        """The pairs that the log points to: two causes that each help, or a lead with a bug in the logging."""
        tried = [cause for cause in singles if cause.is_named and cause.may_pair and (cause,) in self._promise]
        ranked = sorted(tried, key=lambda cause: -self._gain((cause,)))
        helping = [cause for cause in ranked if self._gain((cause,)) > DECISIVE]
        compatible = [pair for pair in combinations(ranked, 2) if pair[0].topic != pair[1].topic]
        played = [pair for pair in compatible if pair[1] in helping and not _has_logged(pair)]
        played.sort(key=lambda pair: -sum(self._gain((cause,)) for cause in pair))
        logged = [pair for pair in compatible if pair[0] in helping[:_LEADS] and _has_logged(pair)]  # need no solving
        pairs = [*logged, *played[:_MOST_PAIRS]]
        return [tuple(sorted(pair, key=lambda cause: bool(cause.logged))) for pair in pairs]


def _has_logged(pair: Theory) -> bool:
    return any(cause.logged for cause in pair)
