"""Whether a log that fits the rules has earned a pass."""

from math import ceil, log10

from ..display import counted
from ..engine.solution import Solution
from ..model.random_source import RandomSource
from ..simulation.simulate import simulator_for
from .evidence import USUAL_ERROR, Evidence, Judgement, Terms
from .report import Report
from .statistics.power import games_to_detect
from .theory import RULES, solvers


def shortfall(evidence: Evidence, judgement: Judgement, measured: Report) -> tuple[str, str] | None:
    """Why the log is inconclusive, if it is, and what would settle it."""
    log, terms, games = evidence.log, evidence.terms, counted(evidence.games, "game")
    untested = "Print a line for each game, such as `a,17`, and the figures are not needed."
    if log.untested_results:
        return "a figure about who won was not understood", untested
    is_certain = max(measured.expected.values()) >= evidence.games * (1 - 1e-12)
    if is_certain and _has_one_length(evidence):  # nothing is left to test
        return None
    has_rounds = log.trace.rounds if log.trace else log.has_lengths and judgement.tests_lengths
    if not has_rounds and (is_certain or measured.detectable >= 1):
        way_on = "Log each game's length too." if is_certain else _more_games(evidence, measured.detectable)
        way_on = "Check games that last a round or more." if log.trace else way_on
        return f"nothing that was tested in {games} could have failed", way_on
    if terms.is_strict and (log.untested or judgement.untested):
        return "some figures were not tested", untested
    if terms.is_strict and (stopped := judgement.stopped_early()):
        way_on = "Play each game to its end; or, if the simulator gives up, say when with --max-rounds."
        return f"it leaves {counted(stopped, 'game')} unfinished", way_on
    if terms.detect is not None and measured.detectable > terms.detect:
        return f"{games} cannot reveal the error that you asked about", _more_games(evidence, measured.detectable)
    return None


def _has_one_length(evidence: Evidence) -> bool:
    """Whether the rules leave no game's length to luck. Bounds on the variance would not show that."""
    if evidence.is_trace or len(evidence.setups) > 1:
        return False
    ((_, solver),) = solvers(evidence.model, evidence.setups, RULES)
    solution = Solution(solver)
    return solution.shortest is not None and not solution.at(solution.shortest).longer


def _more_games(evidence: Evidence, detectable: float) -> str:
    """What would reveal the error. A log that has enough games lacks the winners, or the digits of its rates."""
    error = evidence.terms.detect or USUAL_ERROR
    needed = games_needed(evidence.terms, evidence.games, detectable if evidence.is_trace else 1)
    if needed <= evidence.games:
        return "Give the number of games that each side won, and not a rounded rate."
    unit = 10 ** max(int(log10(needed)) - 1, 0)
    return f"About {ceil(needed / unit) * unit:,} games would reveal an error of {100 * error:.3g} percentage points."


def games_needed(terms: Terms, games: int = 0, detectable: float = 1) -> int:
    """How many games reveal the error that is asked about. A trace needs fewer, as one of so many `games` shows."""
    error = terms.detect or USUAL_ERROR
    return ceil(1.3 * (detectable / error) ** 2 * games) if detectable < 1 else games_to_detect(error, terms.alpha)


def other_sides(evidence: Evidence) -> str:
    """A clause on the games that do not start from the game's own sides, if there are any."""
    model = evidence.model
    others = [setup for setup in evidence.setups if setup.sides != model.sides or setup.start is not None]
    if not (others and evidence.terms.has_sides) or simulator_for(model, RandomSource(0)).deals_sides:
        return ""
    first, games = others[0], sum(evidence.setups[setup] for setup in others)
    example = " v ".join(map(str, first.start)) if isinstance(first.start, tuple) else evidence.name(first)
    verb = "start" if games > 1 else "starts"
    return f"{counted(games, 'game')} {verb} from other sides than those given, such as {example}"
