"""Which of the causes that fit to name, and what the log is too small to say."""

from math import ceil, log, log10
from typing import NamedTuple

import numpy as np

from ...display import counted
from ...errors import listed
from ..evidence import Evidence, Judgement, Likelihood
from ..report import IMPOSSIBLE, Explanation
from ..statistics.repeats import Repeat
from ..theory import Theory
from .causes import REPEATED
from .search import DECISIVE, Search, gain_where_possible

_CLEAR = log(20)
_MANY_IMPOSSIBLE = 10  # games, which then speak for a cause that allows them
_MOST_NAMES = 12
_TRACE = " A trace, with a row for each round, would show where it goes wrong."
_PAIRS = "A pair is a weaker guess than one cause: a single bug that was not tried may give much the same games."


class Diagnosis(NamedTuple):
    explanations: list[Explanation]
    advice: list[str]
    notes: list[str]


def diagnose(evidence: Evidence, judgement: Judgement, repeat: Repeat | None) -> Diagnosis:
    """Seek the causes under which a failed log would fit. If its games are repeated, one copy of them is examined."""
    known: Theory = ()
    if repeat:
        evidence, known = evidence.only(repeat.once), (REPEATED,)
        judgement = evidence.judge(())
        if judgement.passes():
            return Diagnosis([_explanation(known)], [], [])
    true = judgement.likelihood()
    failures = [test.name for test in judgement.run() if test.p_value <= judgement.level]
    is_rare = failures == [IMPOSSIBLE] and true.impossible < _MANY_IMPOSSIBLE
    search = Search(evidence, true)
    search.run(with_pairs=not known and not is_rare)
    named, advice = _weighed(search.fitting, true, evidence)
    if not named and not advice:
        advice = [_way_on(evidence, is_rare, tried_each=all(len(theory) > 1 for theory in search.untried))]
    if any(len(theory) > 1 for theory in named):
        advice.append(_PAIRS)
    explanations = [_explanation((*theory, *known)) for theory in named] or [_explanation(known)][: len(known)]
    return Diagnosis(explanations, advice, _not_tried(search))


def _name(theory: Theory) -> str:
    return " + ".join(cause.name if cause.is_named else cause.text for cause in theory)


def _explanation(theory: Theory) -> Explanation:
    return Explanation(_name(theory), " ".join(dict.fromkeys(cause.text for cause in theory)))


def _weighed(fitting: dict[Theory, Likelihood], true: Likelihood, evidence: Evidence) -> tuple[list[Theory], list[str]]:
    """The theories to name, likeliest first, and what to say of those that the log cannot tell apart."""
    if not fitting:
        return [], []
    ranked = sorted(fitting, key=lambda theory: -round(fitting[theory].total, 6))
    best = fitting[ranked[0]]
    close = [theory for theory in ranked if best.total - fitting[theory].total < DECISIVE]
    named = [theory for theory in close if all(cause.is_named for cause in theory)]
    rivals = [theory for theory in close if theory not in named]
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
    others = [theory for theory in close if theory != named[0] and _divergence(first, fitting[theory]) > 1e-12]
    if not others:
        return named, ["These give the same games here, so no log can tell them apart."][: len(named) - 1]
    nearest = min((fitting[theory] for theory in others), key=lambda other: _divergence(first, other))
    needed = _games_to_tell(first, nearest, evidence.games)
    doubt = f"The log is too small to tell {_name(named[0])} from {listed(map(_name, others[:4]))}."
    return named, [f"{doubt} {needed}{or_trace} would."]


def _is_thin(cause: Likelihood, true: Likelihood) -> bool:
    """Whether only a few impossible games speak for a cause."""
    return 0 < true.impossible < _MANY_IMPOSSIBLE and gain_where_possible(cause, true) < _CLEAR


def _divergence(one: Likelihood, other: Likelihood) -> float:
    """An estimate of the Kullback-Leibler divergence for one game. For close laws it is half the variance."""
    both = ~np.isinf(one.logs) & ~np.isinf(other.logs) & (one.times > 0)
    if not both.any():
        return 1.0
    gaps, shares = one.logs[both] - other.logs[both], one.times[both] / one.times[both].sum()
    mean = float(shares @ gaps)
    return max(mean, float(shares @ (gaps - mean) ** 2) / 2, abs(one.total - other.total) / one.times.sum() / 100)


def _games_to_tell(one: Likelihood, other: Likelihood, games: int) -> str:
    """How many games would tell two theories apart: twice what it takes on average, so that it mostly does."""
    needed = max(2 * DECISIVE / max(_divergence(one, other), 1e-9), 2 * games)
    scale = 10 ** int(log10(needed))
    return f"About {counted(ceil(needed / scale) * scale, 'game')}"


def _way_on(evidence: Evidence, is_rare: bool, tried_each: bool) -> str:
    if is_rare:
        return "The log fits in other respects, so look for a rare fault, or at how that game was logged."
    none = "No likely setting and no usual slip fits it." if tried_each else "No cause that was tried fits it."
    return none + ("" if evidence.is_trace else _TRACE)


def _not_tried(search: Search) -> list[str]:
    singles = [_name(theory) for theory in search.untried if len(theory) == 1 and theory[0].is_named]
    pairs = sum(len(theory) == 2 for theory in search.untried)
    names = singles[:_MOST_NAMES] + ([f"{len(singles) - _MOST_NAMES} more"] if len(singles) > _MOST_NAMES else [])
    names += [counted(pairs, "pair")] if pairs else []
    if not names:
        return []
    return [f"The search for causes ran out of time, and did not try {listed(names)}. --no-limit tries them."]
