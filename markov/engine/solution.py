"""`solve`, and the result that answers every question about a game."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from threading import RLock
from typing import Any, NamedTuple, TypeVar

from ..bounds import Bounded, for_sorting, within
from ..display import number, percentage
from ..errors import InputError, one_of, quoted, whole_number
from ..limits import Progress, limited, require_progress
from ..model.inner import Inner, as_key, own
from ..model.settings import SIDES
from ..model.steps import ENDLESS, Mixes, Playable
from ..ratios import Exact, Key, Ratio, fraction, sums_by_key
from . import absorption
from .shortcuts import solver_for
from .solver import Solver

Answer = TypeVar("Answer")

_NUMBERS = ("odds", "mean", "score", "variance", "mean_given", "shortest")  # the answers that a pickle keeps


class AtRound(NamedTuple):
    """The chance of each result in exactly, and within, so many rounds."""

    round: int
    exactly: dict[Hashable, Fraction]
    within: dict[Hashable, Fraction]

    @property
    def longer(self) -> Fraction:
        """The chance that play is still going after them."""
        chance: Fraction = within(Fraction(1) - sum(self.within.values()), 0.0, 1.0)
        return chance


class Solution:
    """Answers about a game under best play. Each is computed when first asked for.

    They are exact; or if bounds were asked for, each `Fraction` is replaced by `Bounds`.
    """

    def __init__(self, solver: Solver, progress: Progress | None = None, no_limit: bool = False) -> None:
        self._solver, self._progress, self._no_limit, self._lock = solver, progress, no_limit, RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """The game and the numbers found so far. The working is done again if more is asked."""
        known = {name: vars(self)[name] for name in _NUMBERS if name in vars(self)}
        return _unpickled, (self._solver.model, self._no_limit, self._solver.bounds), known

    def _ask(self, question: Callable[[Solver], Answer]) -> Answer:
        """The answers share their working, so threads ask one at a time."""
        with self._lock, limited(self._progress, self._no_limit):
            return self._solver.answer(question)

    def _public(self, numbers: Mapping[Key, Ratio]) -> dict[Key, Fraction]:
        return {key: self._solver.public(number) for key, number in numbers.items()}

    def _by_state(self, question: Callable[[Solver], dict[int, Ratio]]) -> dict[Any, Fraction]:
        """Some chances by the game's own states, likeliest first."""
        return self._ask(lambda solver: solver.with_origins.answer(lambda each: self._named(each, question(each))))

    def _named(self, solver: Solver, chances: dict[int, Ratio]) -> dict[Any, Fraction]:
        states = solver.open_chain.states
        merged = sums_by_key((as_key(states[state]), chances[state]) for state in sorted(chances))
        order = sorted(merged, key=lambda state: for_sorting(merged[state]), reverse=True)
        return self._public({state: within(merged[state], 0.0, 1.0) for state in order})

    @cached_property
    def odds(self) -> dict[Hashable, Fraction]:
        """The chance of `"a"`, `"b"`, `"draw"`, `"endless"`, and any other outcome that can happen."""
        return self._ask(lambda solver: self._public(solver.odds()))

    @cached_property
    def mean(self) -> Exact:
        """The mean length in rounds: `math.inf` if play may never end."""
        mean: Exact = self._ask(lambda solver: solver.public(solver.means()[0]))
        return mean

    @cached_property
    def score(self) -> Fraction | None:
        """The mean total score: `None` in a game with no scores."""
        return self._ask(lambda solver: solver.public(scores[0]) if (scores := solver.scores()) else None)

    @property
    def scores_outcomes(self) -> bool:
        """Whether the score is only the outcome, which is a number that the sides play for."""
        return self._ask(lambda solver: solver.has_scores and solver.open_chain.scores_outcomes)

    @cached_property
    def variance(self) -> Fraction | None:
        """The variance of the length: `None` if play may never end."""

        def question(solver: Solver) -> Fraction:
            square, mean = solver.arithmetic.moments.mean_square, solver.means()[0]
            variance: Fraction = solver.public(within(square - mean * mean, 0.0))
            return variance

        return None if isinstance(self.mean, float) else self._ask(question)

    @cached_property
    def mean_given(self) -> dict[Hashable, Fraction | None]:
        """The mean length given each result: `None` for one that cannot happen."""

        def question(solver: Solver) -> dict[Hashable, Fraction | None]:
            time_to, odds = solver.arithmetic.moments.time_to, solver.odds()
            return {end: solver.given(time_to.get(end), chance) for end, chance in odds.items() if end != ENDLESS}

        return self._ask(question)

    @cached_property
    def shortest(self) -> int | None:
        """The fewest rounds that a game can take: `None` if none ends."""
        return self._ask(lambda solver: absorption.shortest(solver.chain, 0))

    @cached_property
    def goal(self) -> str | None:
        """What best play is for, in a line: `None` if nobody has a choice."""
        return self._ask(lambda solver: solver.goal.line)

    @property
    def notes(self) -> tuple[str, ...]:
        """What must be known to read the bounds that have been given so far."""
        return self._ask(lambda solver: solver.notes)

    def percentile(self, percent: int | Fraction) -> int | None:
        """The fewest rounds by which at least that percentage of games has ended, if it ever has."""
        if not isinstance(percent, Rational) or not 0 < percent <= 100:
            raise InputError(
                f"A percentile is a whole number or a Fraction above 0 and up to 100, not {quoted(percent)}."
            )
        return self._ask(lambda solver: solver.percentiles.find(Fraction(percent))[0])

    def at(self, rounds: int) -> AtRound:
        """The chance of each result in exactly, and within, so many rounds."""
        rounds = whole_number(rounds, "The round")
        return self._ask(lambda solver: AtRound(rounds, *map(self._public, solver.ended(rounds))))

    @cached_property
    def endings(self) -> dict[Any, Fraction]:
        """The chance of each final state, likeliest first."""
        return self._by_state(lambda solver: solver.arithmetic.visits())

    def after(self, rounds: int) -> dict[Any, Fraction]:
        """The chance of each state after so many rounds and any steps that take no time, likeliest first."""
        rounds = whole_number(rounds, "The number of rounds")
        return self._by_state(lambda solver: solver.after(rounds))

    @cached_property
    def _plays(self) -> dict[Any, Any]:
        """The same as `strategy`, by the states of the chain."""
        chain, targets = self._ask(lambda solver: solver.arithmetic.choices)
        found: dict[Any, Any] = {
            chain.states[state]: names[chain.successors(state).index(targets[state])]
            for state, names in chain.move_names.items()
        }
        for state, (a, b, _) in chain.secrets.items():
            found[chain.states[state]] = Mixes(*({move: fraction(p) for move, p in mix.items()} for mix in (a, b)))
        return found

    @cached_property
    def _openings(self) -> dict[int, int]:
        """The game's own states whose rounds begin with a decision, and those decisions."""
        chain = self._ask(lambda solver: solver.arithmetic.choices[0])
        decisions = {each for each in (*chain.choosers, *chain.secrets) if isinstance(chain.states[each], Inner)}
        firsts = (number for number, state in enumerate(chain.states) if decisions and not isinstance(state, Inner))
        return {first: row[0] for first in firsts if len(row := chain.successors(first)) == 1 and row[0] in decisions}

    @cached_property
    def strategy(self) -> dict[Any, Any]:
        """The move that is played in each state with a choice. At a secret choice it is A's mix and B's."""
        states, plays = self._ask(lambda solver: solver.arithmetic.choices[0].states), self._plays
        opened = {states[decision] for decision in self._openings.values()}
        firsts = {as_key(states[first]): plays[states[decision]] for first, decision in self._openings.items()}
        return firsts | {state: move for state, move in plays.items() if state not in opened}

    def moves(self, state: Any, side: str = "a") -> dict[Hashable, Fraction]:
        """Each move in a state with a choice, and the chooser's chance to win after it; with scores, the mean score.

        At a secret choice they are the moves of the side, against the other's best mix.
        """
        side = one_of(side, SIDES, "side")

        def question(solver: Solver) -> dict[Hashable, Fraction]:
            chain, _ = solver.arithmetic.choices
            found = [number for number in (*chain.choosers, *chain.secrets) if chain.states[number] == state]
            found += [
                to for first, to in self._openings.items() if state in (chain.states[first], own(chain.states[first]))
            ]
            if not found:
                raise InputError(f"No side has a choice in state {quoted(state)}. `strategy` lists where one has.")
            return self._public(solver.move_values(found[:1], "score" if solver.has_scores else "chance", side)[0])

        return self._ask(question)

    def record(self) -> dict[str, Any]:
        """As `--format json` gives it, with the numbers still exact."""
        scored = {} if self.score is None else {"score": {"mean": self.score}}
        return {"odds": self.odds, "rounds": {"mean": self.mean}} | scored

    def __repr__(self) -> str:
        odds = ", ".join(f"{outcome} {percentage(chance)}" for outcome, chance in self.odds.items() if chance)
        score = "" if self.score is None else f"; mean score {number(self.score)}"
        return f"<Solution: {odds}; mean length {number(self.mean)}{score}>"


def _unpickled(game: Playable, no_limit: bool, bounds: Bounded) -> Solution:
    return solve(game, bounds=bounds, no_limit=no_limit)


def solve(
    game: Playable, *, bounds: Bounded = False, progress: Progress | None = None, no_limit: bool = False
) -> Solution:
    """Solve a game: one of ours, or any object with `start()`, and `round(state, dice)` or `step(state)`."""
    require_progress(progress)
    with limited(no_limit=no_limit):
        return Solution(solver_for(game, bounds), progress, no_limit)
