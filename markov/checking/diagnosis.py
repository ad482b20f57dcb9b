"""Which of the causes that fit to name, and what the log is too small to say."""

from math import ceil, log, log10
from typing import NamedTuple

import numpy as np

from ..display import counted
from ..errors import listed
from .causes import REPEATED, causes
from .evidence import Evidence, Judgement, Likelihood
from .report import IMPOSSIBLE, Explanation
from .search import search
from .statistics.repeats import Repeat
from .theory import RULES, Cause

_DECISIVE = log(1000)  # the true cause is so much less likely than a given other at most once in 1,000 times
_CLEAR = log(20)
_MANY_IMPOSSIBLE = 10  # games, which then speak for a cause that allows them
_TRACE = " A trace, with a row for each round, would show where it goes wrong."


class Diagnosis(NamedTuple):
    explanations: list[Explanation]
    advice: list[str]
    notes: list[str]


def diagnose(evidence: Evidence, judgement: Judgement, repeat: Repeat | None) -> Diagnosis:
    """Seek the causes under which a failed log would fit. If its games are repeated, one copy of them is examined."""
    known = [Explanation(REPEATED.name, REPEATED.text)] if repeat else []
    if repeat:
        evidence = evidence.only(repeat.once)
        judgement = evidence.judge(RULES)
        if judgement.passes():
            return Diagnosis(known, [], [])
    true, screening = judgement.likelihood(), evidence.screening()

    def fit(cause: Cause) -> Likelihood | None:
        """A large log is tried only if a part of it fits."""
        judged = screening.judge(cause)
        if screening is not evidence and judged.passes():
            judged = evidence.judge(cause)
        return judged.likelihood() if judged.passes() else None

    stages = causes(evidence.model, evidence.setups, evidence.is_trace, evidence.longest())
    fitting, notes = search(evidence.model, stages, fit)
    named, advice = _weighed(fitting, true, evidence)
    if not named and not advice:
        failures = [test.name for test in judgement.run() if test.p_value <= judgement.level]
        advice = [_way_on(evidence, is_rare=failures == [IMPOSSIBLE] and true.impossible < _MANY_IMPOSSIBLE)]
    return Diagnosis([*known, *(Explanation(cause.name, cause.text) for cause in named)], advice, notes)


def _name(cause: Cause) -> str:
    return cause.name


def _weighed(fitting: dict[Cause, Likelihood], true: Likelihood, evidence: Evidence) -> tuple[list[Cause], list[str]]:
    """The causes to name, likeliest first, and what to say of those that the log cannot tell apart."""
    if not fitting:
        return [], []
    ranked = sorted(fitting, key=lambda cause: -round(fitting[cause].total, 6))
    best = fitting[ranked[0]]
    close = [cause for cause in ranked if best.total - fitting[cause].total < _DECISIVE]
    named = [cause for cause in close if cause.is_named]
    rivals = [cause for cause in close if cause not in named]
    or_trace = "" if evidence.is_trace else ", or a trace,"
    if not named:
        return [], [f"No known cause fits as well as {_name(rivals[0])}.{_TRACE}"]
    first = fitting[named[0]]
    if rivals and first.total - fitting[rivals[0]].total < _CLEAR:
        needed = _games_to_tell(first, fitting[rivals[0]], evidence.games)
        names = listed(map(_name, [*named[:3], rivals[0]]))
        return [], [f"The log is too small to name a cause: it could be {names}. {needed}{or_trace} would tell."]
    if _is_thin(first, true):
        needed = _games_to_tell(first, true, evidence.games)
        return [], [
            f"The log is too small to name a cause. {_name(named[0])} would allow what is impossible, but so would "
            f"many a rare fault, and the other games do not speak for it. {needed}{or_trace} would tell."
        ]
    others = [cause for cause in close if cause != named[0] and _divergence(first, fitting[cause]) > 1e-12]
    if not others:
        return named, ["These give the same games here, so no log can tell them apart."][: len(named) - 1]
    nearest = min((fitting[cause] for cause in others), key=lambda other: _divergence(first, other))
    needed = _games_to_tell(first, nearest, evidence.games)
    doubt = f"The log is too small to tell {_name(named[0])} from {listed(map(_name, others[:4]))}."
    return named, [f"{doubt} {needed}{or_trace} would."]


def _is_thin(cause: Likelihood, true: Likelihood) -> bool:
    """Whether only a few impossible games speak for a cause."""
    possible = ~np.isinf(true.logs) & ~np.isinf(cause.logs)
    gain = float(true.times[possible] @ (cause.logs[possible] - true.logs[possible]))
    return 0 < true.impossible < _MANY_IMPOSSIBLE and gain < _CLEAR


def _divergence(one: Likelihood, other: Likelihood) -> float:
    """An estimate of the Kullback-Leibler divergence for one game. For close laws it is half the variance."""
    both = ~np.isinf(one.logs) & ~np.isinf(other.logs) & (one.times > 0)
    if not both.any():
        return 1.0
    gaps, shares = one.logs[both] - other.logs[both], one.times[both] / one.times[both].sum()
    mean = float(shares @ gaps)
    return max(mean, float(shares @ (gaps - mean) ** 2) / 2, abs(one.total - other.total) / one.times.sum() / 100)


def _games_to_tell(one: Likelihood, other: Likelihood, games: int) -> str:
    """How many games would tell two causes apart: twice what it takes on average, so that it mostly does."""
    needed = max(2 * _DECISIVE / max(_divergence(one, other), 1e-9), 2 * games)
    scale = 10 ** int(log10(needed))
    return f"About {counted(ceil(needed / scale) * scale, 'game')}"


def _way_on(evidence: Evidence, is_rare: bool) -> str:
    if is_rare:
        return "The log fits in other respects, so look for a rare fault, or at how that game was logged."
    return "No one cause that was tried fits it." + ("" if evidence.is_trace else _TRACE)
