"""Do a simulator's results fit the rules?"""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any

from ..engine.shortcuts import solver_for
from ..engine.solution import Solution
from ..errors import InputError, MarkovError, quoted, whole_number
from ..limits import Progress, at_most, is_lifted, limited, tracked
from ..logs.options import vocabulary_of
from ..logs.results import Results, as_log
from ..model.model import Model, adapt, is_game
from ..model.parameters import signature_of
from ..model.rounds.luck import quietly
from ..model.steps import ENDLESS, UNFINISHED, Playable
from .coverage import other_sides, shortfall
from .diagnosis import Diagnosis, diagnose
from .evidence import USUAL_ERROR, Evidence, Terms
from .exactly import check_exactly
from .report import Discrepancy, HypothesisTest, Report
from .results.games import GamesJudgement
from .results.result_evidence import ResultEvidence
from .results.summaries import TotalsJudgement
from .statistics.power import games_to_detect
from .theory import RULES
from .traces.trace_evidence import TraceEvidence

_SECONDS_TO_SOLVE = 30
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
    exactly: bool = False,
    diagnose: bool = True,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Report:
    """Judge a simulator. A right one is called inconsistent at most `alpha` of the time.

    A result is a winner, `(winner, rounds)` or `(a, b, winner, rounds)`; a row of a trace is `(game, round, a, b)`.
    `results` may also be a mapping from result to count or rate, the path of a log, or what `read_log` returned.
    Rates need the number of `games`. A function is called for a result as often as `detect` needs. A game is solved,
    and compared exactly; and so is a function, with `exactly`.
    """
    terms, model = Terms.read(alpha, detect, max_rounds, strict or callable(results)), adapt(game)
    if isinstance(results, Model) or is_game(results) or (exactly and callable(results)):
        with limited(progress, no_limit):
            return check_exactly(model, adapt(results), ignore_rounds, diagnose)
    if exactly:
        raise InputError("Only a function or a game can be checked exactly. Leave out `exactly` for results.")
    given: Any = results
    if callable(results):
        if games is None:
            terms = terms._replace(detect=(error := terms.detect or USUAL_ERROR))
            games = games_to_detect(error, terms.alpha)
        given = _played(results, whole_number(games, "The number of games", 1))
    with limited(progress, no_limit):
        return judged(model, given, terms, ignore_rounds, games, diagnose)


def check_a_simulator(
    rules: Model, simulator: Model, terms: Terms, ignore_rounds: bool, games: int | None, unfinished: str | None
) -> Report:
    """Check a simulator's function exactly or, failing that, by playing it. `unfinished` is a label."""
    known = vocabulary_of(rules).outcomes
    try:
        with (
            at_most(_SECONDS_TO_SOLVE, f"Solving it takes over {_SECONDS_TO_SOLVE} seconds")
            if not is_lifted()
            else nullcontext()
        ):
            odds = Solution(solver_for(simulator)).odds
        strange = [outcome for outcome, chance in odds.items() if chance and outcome not in (*known, ENDLESS)]
        if not strange:
            return check_exactly(rules, simulator, ignore_rounds)
        reason = f"It returns {quoted(strange[0])}, which is no outcome of the rules."
    except MarkovError as error:
        reason = str(error)
    if games is None:
        terms = terms._replace(detect=(error_to_detect := terms.detect or USUAL_ERROR))
        games = games_to_detect(error_to_detect, terms.alpha)
    kind: Any = simulator.game_type
    try:
        results = quietly(partial(list, _played(simulator.game.play, games)), kind.code.__globals__)
    except (Exception, SystemExit) as error:
        simulator.blame(error, "step")
    labels = {result: label for label, result in kind.labels.items()} | {UNFINISHED: unfinished}
    log = as_log(results, vocabulary_of(rules), ignore_rounds, games, labels)
    report = judged(rules, log, terms._replace(is_strict=True), False, games, True)
    return replace(report, reading=[f"The simulator was played, since it was not solved. {reason}", *report.reading])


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
    judgement = evidence.judge(RULES)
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
    if not fits and evidence.log.doubt:
        raise InputError(evidence.log.doubt)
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
