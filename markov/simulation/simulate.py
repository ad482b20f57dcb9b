"""Playing many games, and setting the estimates beside the exact answers."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import ceil, inf, log10
from typing import Any, TextIO

from ..bounds import Bounded
from ..display import as_logged, csv_writer, percentage
from ..engine.shortcuts import shortcuts_for, solver_for
from ..engine.solution import Solution
from ..errors import InputError, LimitError, MarkovError, one_of, quoted, whole_number
from ..estimates import Estimate, estimated_chance, estimated_mean, is_refuted, unbounded_mean
from ..limits import (
    MAX_SECONDS,
    OR_SIMULATE,
    LongFractionsError,
    Progress,
    at_most,
    is_lifted,
    lifted,
    limited,
    require,
    tracked,
)
from ..model.faults import heeding_ctrl_c
from ..model.model import Model, adapt
from ..model.notation import exact_number
from ..model.random_source import RandomSource
from ..model.rounds.scripts import RollsOnAndOn, TooManyWaysError
from ..model.steps import ENDLESS, RESULTS, UNFINISHED, Playable
from ..ratios import rough
from .simulators import MOST_ROUNDS, AnyGameSimulator, Simulator

_GAMES = 10_000
_FEWER = "Try fewer --games, or a lower --max-rounds"
_GLANCE_SECONDS = 5  # for the exact figures of a game whose size is not known beforehand
_A_WHILE = "the game takes a while to solve; `odds` gives it longer"
_AT_RANDOM = "Every move was picked at random, so these are not the odds of best play, and have no exact figures."
_FAR, _ENOUGH_FOR_A_MEAN = 4, 100  # times the reach of a mean's interval; and games
_FAR_MEAN = (
    "The exact mean {} is far outside its estimate. Either it rests on games too rare to have been played, or that "
    "is a fault in markov. Try more --games, and please report it if the gap stays."
)


@dataclass(frozen=True)
class Simulation:
    """What many simulated games came to, beside the exact answers."""

    games: int
    seed: int
    max_rounds: int
    counts: dict[Hashable, int]
    odds: dict[Hashable, Estimate]
    mean: Estimate | None  # over finished games
    exact: Solution | None  # None where the game is past the exact solver's limits
    notes: tuple[str, ...]
    score: Estimate | None = None  # the mean, over finished games; None without scores, or with fewer than two games
    goal: str | None = None  # of best play, where anyone has a choice

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        found = {name: getattr(self, name) for name in ("games", "seed", "max_rounds", "counts", "odds")}
        exact = self.exact and self.exact.record()
        scored = {"score": {"mean": self.score}} if self.score or "score" in (exact or ()) else {}
        return found | {"rounds": {"mean": self.mean}} | scored | {"exact": exact}


def simulate(
    game: Playable,
    games: int = _GAMES,
    *,
    seed: int | None = None,
    max_rounds: int | None = None,
    log: TextIO | None = None,
    trace: TextIO | None = None,
    play: str = "best",
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Simulation:
    """Play real games. `log` and `trace` are open files, for CSV with a row for each game and for each round.

    `bounds` is for the solved figures that stand beside the estimates. With `play="random"`, every move in a game
    of your own is picked at random, and nothing is solved.
    """
    games, random = whole_number(games, "The number of games", 1), RandomSource(seed)
    if max_rounds is not None:
        max_rounds = whole_number(max_rounds, "--max-rounds (max_rounds in Python)", 1)
    with limited(progress, no_limit), heeding_ctrl_c():
        simulator = simulator_for(model := adapt(game), random)
        if one_of(play, ("best", "random"), "way to play") == "random":
            if model.is_built_in:
                raise InputError(
                    f"--play is for a game of your own. In {model.game_type.title}, a --rule says how to play."
                )
            simulator.is_at_random = True
        with simulator.playing():
            return _simulate(simulator, games, max_rounds, log, trace, bounds)


def _simulate(
    simulator: Simulator, games: int, max_rounds: int | None, log: TextIO | None, trace: TextIO | None, bounds: Bounded
) -> Simulation:
    model, random = simulator.model, simulator.random
    if trace:
        model.require_positions("A trace")
    if trace and model.holdings(model.start()) is None:
        raise InputError(
            f"A trace shows what each side holds, and {model.game_type.title} does not say. Give it a method "
            "holdings(state) that returns two counts, or write a --log of results."
        )
    _admit(simulator, games, max_rounds, simulator.usual_rounds / 10)  # only a guess, but the exact mean takes a while
    exact, notes = (None, [_AT_RANDOM]) if simulator.is_at_random else _exact(model, bounds)
    simulator.prepare()
    simulator.solution = exact
    usual = rough(exact.mean) if exact and not exact.odds[ENDLESS] else simulator.usual_rounds
    _admit(simulator, games, max_rounds, usual)
    cap = max_rounds or 10 ** ceil(log10(max(100 * usual, simulator.long_rounds, 1000)))
    sides_header = ["a", "b"] if simulator.deals_sides else []
    writer, tracer = _writer(log, *sides_header, "winner", "rounds"), _writer(trace, "game", "round", "a", "b")
    possible = [outcome for outcome in exact.odds if outcome != ENDLESS] if exact else []
    counts: Counter[Hashable] = Counter(dict.fromkeys((*RESULTS, UNFINISHED, *possible), 0))
    lengths: Counter[int] = Counter()
    cells = {as_logged(outcome): outcome for outcome in possible if exact and exact.odds[outcome]}
    if writer and UNFINISHED in cells:
        raise InputError("In a log, 'unfinished' is a game that was given up. Give that outcome another name.")
    scores: Counter[int | Fraction] = Counter()
    has_scores = bool(exact and exact.score is not None)
    scores_outcomes = exact is not None and exact.scores_outcomes
    for number in tracked(range(1, games + 1), 1):
        simulator.trace = [] if tracer else None
        outcome, rounds, sides, _, score = simulator.play(cap)
        counts[outcome] += 1
        if score is None and scores_outcomes and outcome != UNFINISHED:
            score = exact_number(outcome, "a score")
        lengths[rounds] += outcome != UNFINISHED
        scores[score or 0] += outcome != UNFINISHED
        has_scores |= score is not None
        if writer:
            writer.writerow((*sides, _cell(outcome, cells), rounds))
        if tracer:
            tracer.writerows((number, i, *held) for i, held in enumerate(simulator.trace or ()))
    if not simulator.is_independent:
        notes.append("These games were drawn from the game's own steps, so they are no test of those steps.")
    odds = {outcome: estimated_chance(times, games) for outcome, times in counts.items()}
    try:
        mean, mean_score = estimated_mean(lengths, cap), unbounded_mean(scores.items()) if has_scores else None
    except OverflowError:
        raise InputError("The scores or lengths are too large for an estimate, which is a float. Use `odds`.") from None
    goal = simulator.solution.goal if simulator.solution else None
    if exact and (contradiction := _contradiction(exact, counts)):
        exact, notes = None, [contradiction]
    elif exact and not counts[UNFINISHED] and games >= _ENOUGH_FOR_A_MEAN:
        means = {"length": (exact.mean, mean), "score": (exact.score, mean_score)}
        notes += [_FAR_MEAN.format(name) for name, pair in means.items() if _is_far(*pair)]
    return Simulation(games, random.first_seed, cap, dict(counts), odds, mean, exact, tuple(notes), mean_score, goal)


def _cell(outcome: Hashable, cells: dict[str, Hashable]) -> str:
    """`cells` has the outcome that each cell so far stands for."""
    if cells.setdefault(text := as_logged(outcome), outcome) != outcome:
        raise InputError(f"Two outcomes would both be logged as {quoted(text)}. Give them names that differ.")
    return text


def _contradiction(exact: Solution, counts: Counter[Hashable]) -> str | None:
    """A note on a solved chance that the games refute. A game that was given up may have had any outcome."""
    games = counts.total()
    for outcome in dict.fromkeys((*exact.odds, *counts)):
        chance, times = exact.odds.get(outcome, Fraction()), counts[outcome]
        nearest = min(max(times, round(float(chance) * games)), times + counts[UNFINISHED])
        if outcome != UNFINISHED and is_refuted(float(chance), nearest, games):
            return (
                f"The solver gives the outcome {quoted(outcome)} a chance of {percentage(chance)}, but it came in "
                f"{times:,} of {games:,} games. That is a fault in markov, so the exact figures are left out. Do not "
                "rely on `odds` for this game, and please report it."
            )
    return None


def _is_far(exact: Any, estimate: Estimate | None) -> bool:
    if estimate is None or exact is None or exact == inf:
        return False
    reach = _FAR * (estimate.high - estimate.estimate) + abs(estimate.estimate) / 100
    return bool(exact < estimate.estimate - reach or estimate.estimate + reach < exact)


def _admit(simulator: Simulator, games: int, max_rounds: int | None, usual_rounds: float) -> None:
    """Refuse at once what is plainly too large."""
    require(simulator.lookup_size(games), "Finding the optimal moves", "Try another way to play")
    rounds = min(usual_rounds, rough(max_rounds or 10**30))
    require(
        rough(games) * ((rounds + 2 * bool(rounds)) * simulator.round_size + 2) / MOST_ROUNDS, "This simulation", _FEWER
    )


def way_to_simulate(model: Model) -> str:
    """What a refusal to solve the game should say in place of `OR_SIMULATE`, so as not to lead to another."""
    for games in _GAMES, 1000, 100:
        with suppress(MarkovError):
            simulator = simulator_for(model, RandomSource(0))
            _admit(simulator, games, None, simulator.usual_rounds)
            options = [f"--games {games}"] * (games != _GAMES)
            if isinstance(simulator, AnyGameSimulator):
                simulator.is_at_random = True
                simulator.play(1000)
                if simulator.has_chosen and model.is_built_in:
                    return ""
                options += ["--play random"] * simulator.has_chosen
            return " and ".join([OR_SIMULATE, *options])
    return ""


def simulator_for(model: Model, random: RandomSource) -> Simulator:
    """The simulator for a matchup. A built-in game's own simulator serves only its exact class."""
    is_own = model.is_built_in and shortcuts_for(model).covers(model.sides, model.settings)
    own = model.game_type.part("simulator") if is_own else None
    simulator: Simulator = (own or AnyGameSimulator)(model, random)
    return simulator


def _writer(file: TextIO | None, *header: str) -> Any:
    if file is None:
        return None
    if not hasattr(file, "write"):
        raise InputError('`log` and `trace` are open files, such as open("games.csv", "w", newline="").')
    writer = csv_writer(file)
    writer.writerow(header)
    return writer


def _exact(model: Model, bounds: Bounded) -> tuple[Solution | None, list[str]]:
    """The exact answers, or a note on why there are none. The limits are lifted only for the simulation itself."""
    has_a_size = model.is_built_in and shortcuts_for(model).size([model.sides], model.settings)
    seconds = MAX_SECONDS / 2 if has_a_size or is_lifted() else _GLANCE_SECONDS
    try:
        with lifted(False), at_most(seconds, _A_WHILE):
            solution = Solution(solver_for(model, bounds))
            _ = solution.odds, solution.mean, solution.score, solution.goal
    except (RollsOnAndOn, TooManyWaysError) as error:
        return None, [f"There are no exact figures beside these. {str(error).replace(OR_SIMULATE, '')}"]
    except LimitError as error:
        reason = _A_WHILE if _A_WHILE in str(error) else "the game is past the exact solver's limits"
        if isinstance(error, LongFractionsError) and reason != _A_WHILE:
            reason = "the fractions are too long. --bounds gives bounds"
        return None, [f"There are no exact figures beside these: {reason}."]
    return solution, list(solution.notes)
