"""Do a simulator's results fit the rules?"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from ..errors import InputError, whole_number
from ..logs.results import Results, as_log
from ..logs.vocabulary import vocabulary_of
from ..model.model import Model, adapt, is_game
from ..model.notation import chance
from ..model.parameters import signature_of
from ..model.steps import Playable
from ..work import Progress, Work
from .coverage import USUAL_ERROR, Demands, verdict_on
from .diagnosis.diagnose import Diagnosis, diagnose
from .evidence.base import Evidence, Terms
from .evidence.games import GamesJudgement
from .evidence.results import ResultEvidence
from .evidence.totals import TotalsJudgement
from .evidence.traces import TraceEvidence
from .report import Discrepancy, Report
from .statistics.battery import HypothesisTest
from .statistics.power import games_to_detect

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
    risk, wanted = read_thresholds(alpha, detect)
    model = adapt(game)
    if isinstance(results, Model) or is_game(results):
        from .exactly import check_exactly

        return check_exactly(model, adapt(results), ignore_rounds, Work(progress, no_limit))
    work = Work(progress, no_limit, "auto")  # bounds do, where fractions are slow
    given: Any = results
    if callable(results):
        if games is None:
            games = games_to_detect(wanted := wanted or USUAL_ERROR, risk)
        given, strict = _played(results, whole_number(games, "The number of games", 1), work), True
    return judged(model, given, risk, Demands(wanted, strict), max_rounds, ignore_rounds, games, diagnose, work)


def _played(play: Callable[[], Any], games: int, work: Work) -> Iterator[Any]:
    try:
        signature_of(play).bind()
    except TypeError:
        raise InputError("The function is called with no arguments. Wrap it, as in `lambda: play(6, 6)`.") from None
    except ValueError:  # it has no signature to look at
        pass
    return (play() for _ in work.each(range(games)))


def judged(
    model: Model,
    results: Results,
    alpha: float,
    demands: Demands,
    max_rounds: int | None,
    ignore_rounds: bool,
    games: int | None,
    with_causes: bool,
    work: Work,
) -> Report:
    """The report on a log, or on results that are counted as one."""
    if max_rounds is not None:
        max_rounds = whole_number(max_rounds, "The most rounds", 1)
    with work.stage():
        vocabulary = vocabulary_of(model, work)
        log = as_log(results, vocabulary, ignore_rounds, games, work)
        terms = Terms(alpha, max_rounds, vocabulary.outcomes)
        if log.trace:
            return _report(TraceEvidence(log, model, terms), demands, with_causes, work)
        judgement = TotalsJudgement if log.summaries else GamesJudgement
        return _report(ResultEvidence(log, model, terms, judgement), demands, with_causes, work)


def read_thresholds(alpha: object, detect: object) -> tuple[float, float | None]:
    """The chance of a false alarm and the error to detect, as the user gave them."""
    risk = float(chance(alpha, "alpha"))
    if not 1e-30 <= risk < 1:
        raise InputError("Alpha, the chance of a false alarm, must be below 1 and at least 1e-30. Try 0.001.")
    wanted = None if detect is None else float(chance(detect, "the error to detect"))
    if wanted in (0, 1):
        raise InputError("The error to detect must be above 0 and below 100%. Try 1%.")
    return risk, wanted


def _report(evidence: Evidence, demands: Demands, with_causes: bool, work: Work) -> Report:
    with work.stage(0.4):
        judgement = evidence.judge((), work)
    level = judgement.battery.level(evidence.terms.alpha)
    measured, tests, repeat = judgement.measure(level), list(judgement.battery), judgement.repeat()
    if (place := evidence.log.ties_at) and not measured.expected.get("draw"):
        raise InputError(
            f"{evidence.log.where(place)} counts ties, but this game is never drawn, so they may be tied rolls. "
            "Say how many games there were, with --games N."
        )
    if repeat and _REPEATS_WEIGHT * repeat.p_value <= level:
        tests.append(HypothesisTest("repeated games", _REPEATS_WEIGHT * repeat.p_value))
    else:
        repeat = None
    fits = all(test.p_value > level for test in tests)
    discrepancies, diagnosis = [], Diagnosis([], [], [])
    if not fits:
        discrepancies = [Discrepancy(None, repeat.text)] if repeat else judgement.discrepancies(level)
    if not fits and with_causes and judgement.is_complete:
        with work.stage():
            diagnosis = diagnose(evidence, judgement, repeat, work)
    verdict = verdict_on(evidence, judgement, measured, demands, fits)
    return Report(
        verdict=verdict.name,
        reason=verdict.reason,
        games=evidence.games,
        matchups=len(evidence.setups),
        alpha=evidence.terms.alpha,
        level=level,
        tests=tests,
        impossible=judgement.impossible(),
        discrepancies=discrepancies,
        explanations=diagnosis.explanations,
        advice=[*diagnosis.advice, *filter(None, [verdict.way_on])],
        reading=evidence.log.reading,
        untested=[*evidence.log.untested, *judgement.untested],
        notes=[*judgement.notes, *diagnosis.notes],
        **vars(measured),
    )
