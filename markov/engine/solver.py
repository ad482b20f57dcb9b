"""The questions that can be put to a game. Each is written once, above the exact and the bounded arithmetic."""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from functools import cached_property
from operator import sub
from typing import TYPE_CHECKING, Any, TypeVar

from ..bounds import Bounded, Bounds, UnprovenError, around, is_narrow, within
from ..errors import InputError, LimitError, quoted
from ..limits import LongFractionsError, MaybeIrrationalError, impatient, past_limit, tracked
from ..model.inner import FORGOTTEN, Inner
from ..model.settings import SIDES
from ..model.steps import ENDLESS, OUTCOMES, RESULTS, numbers_in_order
from ..ratios import Ratio, fraction, mpq, rough, sums_by_key
from .arithmetic import Arithmetic, ExactArithmetic, Reward
from .chain import Aim, Chain, Goal
from .problem import Problem
from .timeline import Percentiles

if TYPE_CHECKING:
    from .bounded_arithmetic import BoundedArithmetic

Answer = TypeVar("Answer")

_TOO_LARGE = "An answer is too large for bounds, which are floats. Leave out --bounds (bounds=True in Python)."
_TOO_RARE = (
    "A mean given some outcome is left out: that outcome is too rare for floats, and its fractions are past the limits."
)


class _RareOutcomeError(UnprovenError):
    """Floats cannot divide by the chance of an outcome."""


class Solver:
    """Answers the questions about a game.

    It holds a problem and its two arithmetics. `arithmetic` is the one in use: outside `answer`, the exact one.
    """

    def __init__(
        self, problem: Problem, exact: ExactArithmetic | None = None, is_plain: bool = False, goal: Goal | None = None
    ) -> None:
        """A game `is_plain` if it is known, without exploring, to have no scores and only the usual results.

        Its `goal` may be known in the same way.
        """
        self._goal = goal
        self.problem, self.exact, self.is_plain = problem, exact or ExactArithmetic(problem), is_plain
        self.model, self.size, self.starts = problem.model, problem.size, problem.starts
        self.bounds: Bounded = False  # the kind of number that is wanted
        self.arithmetic: Arithmetic = self.exact
        self._has_patience, self._omits_rare_outcomes = True, False
        self._percentiles: dict[Arithmetic, Percentiles] = {}

    # Fractions or bounds

    def giving(self, bounds: Bounded) -> "Solver":
        """This solver, set to give that kind of number."""
        if bounds not in (True, False, "auto"):
            raise InputError(f'`bounds` is True, False or "auto", not {quoted(bounds)}.')
        self.bounds = "auto" if bounds == "auto" else bool(bounds)
        return self

    @cached_property
    def bounded(self) -> "BoundedArithmetic":
        from .bounded_arithmetic import BoundedArithmetic

        return BoundedArithmetic(self.problem)

    def _in_bounds(self, question: Callable[["Solver"], Answer]) -> Answer:
        import numpy as np

        self.arithmetic = self.bounded
        try:
            with np.errstate(all="ignore"):  # what overflows fails its proof
                return question(self)
        finally:
            self.arithmetic = self.exact

    def answer(self, question: Callable[["Solver"], Answer]) -> Answer:
        """Put a question to the arithmetic that `bounds` asks for. Its numbers must go through `public`."""
        has_met_a_rare_outcome = False
        if not self.bounds or self.arithmetic is not self.exact:
            return question(self)
        if self.exact.gains_by_bounds:
            if self.bounds == "auto" and self._has_patience:
                try:
                    with impatient(0.5):
                        return question(self)
                except LongFractionsError:
                    self._has_patience = False
            try:
                return self._in_bounds(question)
            except UnprovenError as error:
                has_met_a_rare_outcome = isinstance(error, _RareOutcomeError)
            except LongFractionsError as error:
                raise past_limit(error.reason) from None
        try:
            return question(self)
        except LongFractionsError as error:
            if has_met_a_rare_outcome:
                self._omits_rare_outcomes = True
                with suppress(UnprovenError):
                    return self._in_bounds(question)
            reason = f"{error.reason}; and floats cannot prove narrow bounds here"
            if isinstance(error, MaybeIrrationalError):
                raise LimitError(
                    f"{reason}. {error.way_on}, or see that no side can put off the end for ever."
                ) from None
            raise past_limit(reason, error.way_on) from None
        except UnprovenError:
            raise LimitError(_TOO_LARGE) from None

    def public(self, number: Ratio) -> Any:
        """A number as it is given out: a `Fraction`, `Bounds` or `math.inf`."""
        if isinstance(number, Bounds):
            if not is_narrow(number):
                raise UnprovenError("The bounds are too far apart.")
            return number
        if isinstance(number, float):
            return math.inf
        return around(number) if self.bounds is True else fraction(number)

    def given(self, total: Ratio, chance: Ratio) -> Any:
        """A mean over the games with some outcome, as it is given out: `None` if there are none."""
        try:
            return self.public(total / (mpq() + chance)) if chance else None  # both may be whole
        except UnprovenError:
            if self._omits_rare_outcomes:
                return None
            raise _RareOutcomeError from None

    # What the game is like

    @property
    def open_chain(self) -> Chain:
        """The chain with its decisions open."""
        return self.problem.open_chain

    @property
    def chain(self) -> Chain:
        """The chain as played."""
        return self.arithmetic.chain

    @cached_property
    def with_origins(self) -> "Solver":
        """A solver whose chain knows, wherever a round returns `End`, the state in which that round began."""
        ends = map(self.open_chain.states.__getitem__, self.open_chain.ends) if self.model.rolls_dice else ()
        if not any(isinstance(end, Inner) and end.state is FORGOTTEN for end in ends):
            return self
        return Solver(Problem(self.model.following(remembers=True), starts=self.starts)).giving(self.bounds)

    @property
    def results(self) -> list[Hashable]:
        """The usual three, and any other that the rules can end in, whether or not best play lets them."""
        return list(RESULTS if self.is_plain else dict.fromkeys((*RESULTS, *self.open_chain.ends.values())))

    @property
    def has_scores(self) -> bool:
        return not self.is_plain and bool(self.open_chain.scores)

    @property
    def is_nearly_best(self) -> bool:
        """Whether any length so far belongs to a play that may not be the best."""
        return "bounded" in vars(self) and self.bounded.is_nearly_best

    @property
    def goal(self) -> Goal:
        return self._goal or self.arithmetic.goal

    @cached_property
    def measure(self) -> str | None:
        """What moves are judged by, where that is not the chooser's chance or the score: `lead` or `rounds`."""
        chain = self.arithmetic.choices[0]
        if self.goal.aim is Aim.LEAD and not (set(chain.ends.values()) <= set(SIDES) and chain.is_sure_to_end()):
            return "lead"
        return "rounds" if self.goal.aim is Aim.QUICKEST else None

    def measured(self, side: Hashable, states: Sequence[int]) -> list[Ratio]:
        """The `measure` from these states among the `choices`: the side's lead in chances, or the mean length."""
        if self.measure == "rounds":
            return self.arithmetic.values(Reward.ROUNDS, states)
        own, other = (self.arithmetic.values(each, states) for each in (SIDES if side == "a" else SIDES[::-1]))
        return list(map(sub, own, other))

    @property
    def notes(self) -> tuple[str, ...]:
        on_bounds = self.bounded.notes if "bounded" in vars(self) else ()
        return (_TOO_RARE,) * self._omits_rare_outcomes + on_bounds

    # Answers. A list has one for each start; any other answer is for the first start.

    def chances(self, outcome: Hashable) -> list[Ratio]:
        return self.arithmetic.values(outcome)

    def means(self) -> list[Ratio]:
        return self.arithmetic.values(Reward.ROUNDS)

    def scores(self) -> list[Ratio] | None:
        """The mean total score: `None` in a game with no scores."""
        return self.arithmetic.values(Reward.SCORE) if self.has_scores else None

    def odds(self) -> dict[Hashable, Ratio]:
        """The usual four outcomes, and any other that can happen."""
        usual = {outcome: self.chances(outcome)[0] for outcome in OUTCOMES}
        others = {end: self.chances(end)[0] for end in numbers_in_order(self.results) if end not in usual}
        return usual | {outcome: chance for outcome, chance in others.items() if chance}

    def after(self, rounds: int) -> dict[int, Ratio]:
        """The chance of each state after so many rounds and any steps that take no time."""
        (now, _, unit), shown_as = self.arithmetic.follow(rounds), self.arithmetic.timeline.shown_as
        merged = sums_by_key((shown_as.get(state, state), amount) for state, amount in now.items())
        return {state: _chance(amount, unit) for state, amount in tracked(list(merged.items()))}

    def ended(self, rounds: int) -> list[dict[Hashable, Ratio]]:
        """The chance of each result in exactly, and within, so many rounds."""
        (now, just_ended, unit), by_result = self.arithmetic.follow(rounds), self.arithmetic.timeline.by_result
        return [{end: _chance(amount, unit) for end, amount in by_result(each).items()} for each in (just_ended, now)]

    def longest_mean(self) -> float:
        """The longest of the mean lengths that are finite, roughly."""
        return max((rough(mean) for mean in self.means() if not isinstance(mean, float)), default=0)

    @property
    def percentiles(self) -> Percentiles:
        arithmetic = self.arithmetic
        if arithmetic not in self._percentiles:
            try:
                from .bounded.curves import FloatPercentiles as Finder
            except ModuleNotFoundError:  # a browser has no NumPy
                self._percentiles[arithmetic] = Percentiles(arithmetic.timeline, self.chances(ENDLESS))
            else:
                self._percentiles[arithmetic] = Finder(arithmetic.timeline, self.chances(ENDLESS), self.longest_mean())
        return self._percentiles[arithmetic]

    def move_values(
        self, states: Sequence[int], figure: str = "chance", side: Hashable = "a"
    ) -> list[dict[Any, Ratio]]:
        """After each move of these decisions among the `choices`: the chooser's `chance`, the `score` or the `measure`.

        At a secret choice the moves are the side's, against the other's mix.
        """
        chain, found = self.arithmetic.choices[0], dict[Hashable, dict[int, Ratio]]()
        decisions = [(chain.choosers.get(state, side), chain.options(state, side)) for state in states]
        for chooser in {chooser for chooser, _ in decisions}:
            wanted = list({to for by, moves in decisions if by == chooser for row in moves.values() for to in row})
            if figure == "measure":
                values = self.measured(chooser, wanted)
            else:
                values = self.arithmetic.values(Reward.SCORE if figure == "score" else chooser, wanted)
            found[chooser] = dict(zip(wanted, values, strict=True))
        return [{move: _mean(row, found[by]) for move, row in moves.items()} for by, moves in decisions]

    def worths(self, side: Hashable, states: Sequence[int]) -> list[tuple[Ratio, ...]]:
        """From these states among the `choices`: all the figures by which a side judges them. More is better."""
        aim, values = self.goal.aim, self.arithmetic.values
        if aim is Aim.SCORE:
            return [(each if side == "a" else 0 - each,) for each in values(Reward.SCORE, states)]
        if self.measure:
            return [(each if aim is Aim.LEAD else 0 - each,) for each in self.measured(side, states)]
        if aim is Aim.OWN and side in SIDES:
            other = values("b" if side == "a" else "a", states)
            return [(own, 0 - theirs) for own, theirs in zip(values(side, states), other, strict=True)]
        return [(each,) for each in values(side, states)]


def _chance(amount: Ratio, unit: Ratio) -> Ratio:
    return within(amount, 0.0, 1.0) if unit == 1 else amount * unit


def _mean(chances: dict[int, Ratio], value: dict[int, Ratio]) -> Ratio:
    first, *others = (value[to] if chance == 1 else value[to] * chance for to, chance in chances.items() if chance)
    return sum(others, first)
