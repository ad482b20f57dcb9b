"""Do a simulator's results fit the rules?"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ..errors import InputError, whole_number
from ..limits import (
    Progress,
    limited,
    tracked,
)
from ..logs.options import vocabulary_of
from ..logs.results import Results, as_log
from ..model.model import Model, adapt, is_game
from ..model.parameters import signature_of
from ..model.steps import Playable
from .coverage import other_sides, shortfall
from .diagnosis.diagnose import Diagnosis, diagnose
from .evidence import USUAL_ERROR, Evidence, Terms
from .exactly import check_exactly
from .report import Discrepancy, HypothesisTest, Report
from .results.games import GamesJudgement
from .results.result_evidence import ResultEvidence
from .results.summaries import TotalsJudgement
from .statistics.power import games_to_detect
from .traces.trace_evidence import TraceEvidence

_REPEATS_WEIGHT = 1000  # their test has a thousandth of a share of alpha, out of what is kept back


def check(
    game: Playable,
    results: Results | Callable[[], Any] | Playable,
    *,
    alpha: float | Fraction | str = 0.001,
    detect: float | Fraction | str | None = None,
    max_rounds: int | None = None,
    ignore_rounds: bool = False,
    games: int | None = None,
    strict: bool = False,
    diagnose: bool = True,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Report:
    """Judge a simulator. A right one is called inconsistent at most `alpha` of the time.

    A result is a winner, `(winner, rounds)` or `(a, b, winner, rounds)`; a row of a trace is `(game, round, a, b)`.
    `results` may also be a mapping from result to count or rate, the path of a log, or what `read_log` returned.
    Rates need the number of `games`. A function is called for a result as often as `detect` needs. A game is solved,
    and compared exactly.
    """
    terms, model = Terms.read(alpha, detect, max_rounds, strict or callable(results)), adapt(game)
    if isinstance(results, Model) or is_game(results):
        with limited(progress, no_limit):
            return check_exactly(model, adapt(results), ignore_rounds)
    given: Any = results
    if callable(results):
        if games is None:
            terms = terms._replace(detect=(error := terms.detect or USUAL_ERROR))
            games = games_to_detect(error, terms.alpha)
        given = _played(results, whole_number(games, "The number of games", 1))
    with limited(progress, no_limit):
        return judged(model, given, terms, ignore_rounds, games, diagnose)


def _played(play: Callable[[], Any], games: int) -> Iterator[Any]:
    try:
        signature_of(play).bind()
    except TypeError:
        raise InputError("The function is called with no arguments. Wrap it, as in `lambda: play(6, 6)`.") from None
    except ValueError:  # it has no signature to look at
        pass
    return (play() for _ in tracked(range(games)))


def judged(
    model: Model, results: Results, terms: Terms, ignore_rounds: bool, games: int | None, with_causes: bool
) -> Report:
    """The report on a log, or on results that are counted as one."""
    vocabulary = vocabulary_of(model)
    log = as_log(results, vocabulary, ignore_rounds, games)
    if log.trace:
        return _report(TraceEvidence(log, model, vocabulary.outcomes, terms), with_causes)
    judgement = TotalsJudgement if log.summaries else GamesJudgement
    return _report(ResultEvidence(log, model, vocabulary.outcomes, terms, judgement), with_causes)


def _report(evidence: Evidence, with_causes: bool) -> Report:
    judgement = evidence.judge(())
    measured, tests, repeat = judgement.measure(), list(judgement.run()), judgement.repeat()
    if (place := evidence.log.ties_at) and not measured.expected.get("draw"):
        raise InputError(
            f"{evidence.log.where(place)} counts ties, but this game is never drawn, so they may be tied rolls. "
            "Say how many games there were, with --games N."
        )
    if repeat and _REPEATS_WEIGHT * repeat.p_value <= judgement.level:
        tests.append(HypothesisTest("repeated games", _REPEATS_WEIGHT * repeat.p_value))
    else:
        repeat = None
    fits = all(test.p_value > judgement.level for test in tests)
    discrepancies, diagnosis = [], Diagnosis([], [], [])
    if not fits:
        discrepancies = [Discrepancy(None, repeat.text)] if repeat else judgement.discrepancies()
    if not fits and with_causes and judgement.is_complete:
        diagnosis = diagnose(evidence, judgement, repeat)
    verdict, reason, way_on = "consistent" if fits else "inconsistent", other_sides(evidence), ""
    if reason and evidence.terms.is_strict:
        verdict, way_on = "inconsistent", "See that each game is set up afresh."
    elif fits and (lack := shortfall(evidence, judgement, measured)):
        verdict, (reason, way_on) = "inconclusive", lack
    return replace(
        measured,
        verdict=verdict,
        reason=reason,
        games=evidence.games,
        matchups=len(evidence.setups),
        alpha=evidence.terms.alpha,
        level=judgement.level,
        tests=tests,
        impossible=judgement.impossible(),
        discrepancies=discrepancies,
        explanations=diagnosis.explanations,
        advice=[*diagnosis.advice, *filter(None, [way_on])],
        reading=evidence.log.reading,
        untested=[*evidence.log.untested, *judgement.untested],
        notes=[*judgement.notes, *diagnosis.notes],
    )
