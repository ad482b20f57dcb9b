"""`solve`, and the result that answers every question about a game."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from threading import RLock
from typing import Any, TypeVar

from ..display import number, percentage
from ..errors import InputError, one_of, quoted, whole_number
from ..exact import Exact, fraction
from ..model.settings import SIDES
from ..model.steps import Mixes, Playable
from ..work import Bounded, Progress, Work
from . import absorption, questions
from .questions import AtRound as AtRound
from .shortcuts import solver_for
from .solver import Solver

Answer = TypeVar("Answer")

_NUMBERS = ("odds", "mean", "score", "variance", "mean_given", "shortest")  # the answers that a pickle keeps


class Solution:
    """Answers about a game under best play. Each is computed when first asked for.

    They are exact; or if bounds were asked for, each `Fraction` is replaced by `Bounds`.
    """

    def __init__(self, solver: Solver) -> None:
        self._solver, self._lock = solver, RLock()

    def __reduce__(self) -> tuple[Any, ...]:
        """The game and the numbers found so far. The working is done again if more is asked."""
        known = {name: vars(self)[name] for name in _NUMBERS if name in vars(self)}
        return _unpickled, (self._solver.model, self._solver.work.no_limit, self._solver.work.bounds), known

    def _ask(self, question: Callable[[Solver], Answer]) -> Answer:
        """The answers share their working, so threads ask one at a time."""
        with self._lock:
            return self._solver.answer(question)

    @cached_property
    def odds(self) -> dict[Hashable, Fraction]:
        """The chance of `"a"`, `"b"`, `"draw"`, `"endless"`, and any other outcome that can happen."""
        return self._ask(questions.odds)

    @cached_property
    def mean(self) -> Exact:
        """The mean length in rounds: `math.inf` if play may never end."""
        return self._ask(questions.mean)

    @cached_property
    def score(self) -> Fraction | None:
        """The mean total score: `None` in a game with no scores."""
        return self._ask(questions.score)

    @property
    def scores_outcomes(self) -> bool:
        """Whether the score is only the outcome, which is a number that the sides play for."""
        return self._solver.has_scores and self._solver.open_chain.scores_outcomes

    @cached_property
    def variance(self) -> Fraction | None:
        """The variance of the length: `None` if play may never end."""
        return self._ask(questions.variance)

    @cached_property
    def mean_given(self) -> dict[Hashable, Fraction | None]:
        """The mean length given each result: `None` for one that cannot happen."""
        return self._ask(questions.mean_given)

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
        with self._lock, self._solver.work.stage():
            return self._ask(lambda solver: solver.backend.percentiles.find(Fraction(percent))[0])

    def at(self, rounds: int) -> AtRound:
        """The chance of each result in exactly, and within, so many rounds."""
        rounds = whole_number(rounds, "The round")
        return self._ask(lambda solver: questions.at_round(solver, rounds))

    @cached_property
    def endings(self) -> dict[Any, Fraction]:
        """The chance of each final state, likeliest first."""
        return self._ask(lambda solver: questions.by_state(solver, solver.backend.endings()))

    def after(self, rounds: int) -> dict[Any, Fraction]:
        """The chance of each state after so many rounds and any steps that take no time, likeliest first."""
        rounds = whole_number(rounds, "The number of rounds")
        return self._ask(lambda solver: questions.by_state(solver, solver.backend.after(rounds)))

    @cached_property
    def strategy(self) -> dict[Any, Any]:
        """The move that is played in each state with a choice. At a secret choice it is A's mix and B's."""
        chain, targets = self._ask(lambda solver: solver.backend.choices)
        found: dict[Any, Any] = {
            chain.states[state]: names[chain.successors(state).index(targets[state])]
            for state, names in chain.move_names.items()
        }
        for state, (a, b, _) in chain.secrets.items():
            found[chain.states[state]] = Mixes(*({move: fraction(p) for move, p in mix.items()} for mix in (a, b)))
        return found

    def moves(self, state: Any, side: str = "a") -> dict[Hashable, Fraction]:
        """Each move in a state with a choice, and the chooser's chance to win after it; with scores, the mean score.

        At a secret choice they are the moves of the side, against the other's best mix.
        """
        side = one_of(side, SIDES, "side")
        return self._ask(lambda solver: questions.moves(solver, state, side))

    def __repr__(self) -> str:
        odds = ", ".join(f"{outcome} {percentage(chance)}" for outcome, chance in self.odds.items() if chance)
        score = "" if self.score is None else f"; mean score {number(self.score)}"
        return f"<Solution: {odds}; mean length {number(self.mean)}{score}>"


def _unpickled(game: object, no_limit: bool, bounds: Bounded) -> Solution:
    return Solution(solver_for(game, Work(None, no_limit, bounds)))


def solve(
    game: Playable, *, bounds: Bounded = False, progress: Progress | None = None, no_limit: bool = False
) -> Solution:
    """Solve a game: one of ours, or any object with `start()`, and `round(state, dice)` or `step(state)`."""
    return Solution(solver_for(game, Work(progress, no_limit, bounds)))
