"""Whether a log that fits the rules has earned a pass."""

from math import ceil, log10
from typing import NamedTuple

from ..display import counted
from ..model.random_source import RandomSource
from ..simulation.simulate import simulator_for
from ..work import Work
from .evidence.base import Evidence, Judgement, Measurements
from .statistics.power import games_to_detect

USUAL_ERROR = 0.01  # to detect


class Demands(NamedTuple):
    """What a pass must cover, beyond that something could have failed."""

    detect: float | None
    is_strict: bool
    has_sides: bool = True  # whether the game's sides were given, and are not just an example


class Verdict(NamedTuple):
    name: str
    reason: str = ""  # for the first sentence
    way_on: str = ""


def verdict_on(
    evidence: Evidence, judgement: Judgement, measured: Measurements, demands: Demands, fits: bool
) -> Verdict:
    """The verdict on a log, which `fits` if it has passed its tests."""
    log, games = evidence.log, counted(evidence.games, "game")
    elsewhere = other_sides(evidence) if demands.has_sides else ""
    if elsewhere and demands.is_strict:
        return Verdict("inconsistent", elsewhere, "See that each game is set up afresh.")
    if not fits:
        return Verdict("inconsistent", elsewhere)
    untested = "Print a line for each game, such as `a,17`, and the figures are not needed."
    if log.untested_results:
        return Verdict("inconclusive", "a figure about who won was not understood", untested)
    is_certain = max(measured.expected.values()) >= evidence.games * (1 - 1e-12)
    has_rounds = log.trace.rounds if log.trace else log.has_lengths and judgement.tests_lengths
    if not has_rounds and (is_certain or measured.detectable >= 1):
        way_on = "Log each game's length too." if is_certain else _more_games(evidence, demands.detect or USUAL_ERROR)
        way_on = "Check games that last a round or more." if log.trace else way_on
        return Verdict("inconclusive", f"nothing that was tested in {games} could have failed", way_on)
    if demands.is_strict and (log.untested or judgement.untested):
        return Verdict("inconclusive", "some figures were not tested", untested)
    if demands.is_strict and (stopped := judgement.stopped_early()):
        way_on = "Play each game to its end; or, if the simulator gives up, say when with --max-rounds."
        return Verdict("inconclusive", f"it leaves {counted(stopped, 'game')} unfinished", way_on)
    if demands.detect is not None and measured.detectable > demands.detect:
        ratio = (measured.detectable / demands.detect) ** 2 if log.trace and measured.detectable < 1 else None
        way_on = _more_games(evidence, demands.detect, ratio)
        return Verdict("inconclusive", f"{games} cannot reveal the error that you asked about", way_on)
    return Verdict("consistent", elsewhere)


def _more_games(evidence: Evidence, error: float, ratio: float | None = None) -> str:
    """A trace needs `ratio` times its games. Any other log may lack the winners, or the digits of its rates."""
    needed = ceil(1.2 * ratio * evidence.games) if ratio else games_to_detect(error, evidence.terms.alpha)
    if needed <= evidence.games:
        return "Give the number of games that each side won, and not a rounded rate."
    unit = 10 ** max(int(log10(needed)) - 1, 0)
    return f"About {ceil(needed / unit) * unit:,} games would reveal an error of {100 * error:.3g} percentage points."


def other_sides(evidence: Evidence) -> str:
    """A clause on the games that do not start from the game's own sides, if there are any."""
    model = evidence.model
    others = {
        setup: games
        for setup, games in evidence.games_by_setup().items()
        if setup.sides != model.sides or setup.start is not None
    }
    if not others or simulator_for(model, RandomSource(0), Work()).deals_sides:
        return ""
    first, games = next(iter(others)), sum(others.values())
    example = " v ".join(map(str, first.start)) if isinstance(first.start, tuple) else evidence.name(first)
    verb = "start" if games > 1 else "starts"
    return f"{counted(games, 'game')} {verb} from other sides than those given, such as {example}"
