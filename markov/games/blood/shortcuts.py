"""What is known of Blood Dice beside its rules."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from math import log2
from typing import NoReturn

from ...bounds import Bounded
from ...engine import absorption
from ...engine.absorption import OddsAndMean
from ...engine.arithmetic import ExactArithmetic
from ...engine.chain import Goal, Size
from ...engine.problem import Problem
from ...engine.shortcuts import Symbolic
from ...engine.solver import Solver
from ...errors import InputError, listed
from ...limits import on_fractions, require
from ...model.game_type import Matchup
from ...model.house_rules import by_dice
from ...model.model import Model
from ...model.steps import OUTCOMES, Chance, Game, Step
from ...ratios import Ratio, mpq, rough
from ..contest import ContestShortcuts, is_single, refuse_house_rules, single
from .game import BloodDice
from .settings import BloodRules, Faces

_MOST_STEPS, _MOST_PRODUCTS, _LARGEST_FORMULA = 2.7e7, 1.5e16, 221


class BloodShortcuts(ContestShortcuts):
    """The fast solvers, sizes and formulas of Blood Dice."""

    def single_family(self, sides: Matchup) -> Hashable:
        return None

    def covering(self, family: Sequence[Matchup]) -> Matchup:
        return max(a for a, _ in family), max(b for _, b in family)

    def single_size(self, sides: Matchup, settings: BloodRules) -> Size:
        a, b = settings.throwers(*sides)
        fewer, more = sorted(map(rough, sides)) if all(sides) else (0, 0)
        steps = (fewer + 1) ** 3 * (more / 3 - fewer / 6 + 1)
        bits = sum(rough(side.dice) * log2(side.hit + side.block + side.nothing) for side in (a, b)) if fewer else 0
        # The answer's denominator has a factor from every position, but mirrored ones share theirs.
        answer_bits = more * fewer * bits / (2 if a == b else 1)
        bulk = max(1 + bits / 1000, (bits / 6000) ** 2)  # of a step with long weights
        return Size(steps, steps * bulk / _MOST_STEPS, steps * answer_bits * (bits + 64) / _MOST_PRODUCTS)

    def solver(self, model: Model, family: Sequence[Matchup]) -> Solver:
        problem, settings = self.problem(model, family), model.game.settings
        if not is_single(settings):  # it costs at least as much as one game
            require(self.single_size(self.covering(family), single(settings)).chain, problem.title)
        (a, b), exact = settings.throwers(*family[0]), ExactArithmetic(problem)
        if len(family) == 1 and settings.limit and not settings.match:
            exact = TimedArithmetic(problem, self.problem(model.varied(settings=single(settings)), family))
        elif len(family) == 1 and a == b and is_single(settings) and settings.turns == "together":
            exact = MirrorArithmetic(problem)
        return Solver(problem, exact, is_plain=True, goal=Goal())

    def advise(
        self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, bounds: Bounded
    ) -> NoReturn:
        raise InputError("Blood Dice has no choices to advise on. Use `odds` for the chances.")

    def symbolic(self, model: Model) -> Symbolic:
        (a, b), settings = model.sides, model.settings
        if about_the_die := sorted(name for name in settings.given if name.startswith(("sixth", "faces", "runes"))):
            raise InputError(
                f"In a formula, h and s stand for the die, so {listed(about_the_die, 'and')} "
                "would have no effect. Leave it out, or use `odds`."
            )
        refuse_house_rules(settings)

        def weighted(hit: int, block: int) -> BloodDice:
            return BloodDice.between((a, b), settings.changed("faces", Faces(hit, block, 0, 1)))

        symbols = {"h": "one die's chance of a hit", "s": "one die's chance of a block"}
        size = rough(a * b * (a + b)) / _LARGEST_FORMULA
        return Symbolic(symbols, a + b if a and b else 1, weighted, size, replaces=("faces-a", "faces-b"))


class _LeaderFirst:
    """The game with the side that has more dice always called A."""

    def __init__(self, game: Game) -> None:
        self._game = game

    def start(self) -> object:
        return self._game.start()

    def step(self, state: tuple[int, int]) -> Step:
        step = self._game.step(state)
        if not isinstance(step, Chance):
            return step
        weights: dict[tuple[int, int], int] = defaultdict(int)
        for target, weight in step.weights.items():
            weights[target if target[0] >= target[1] else target[::-1]] += weight
        return Chance(weights, step.rounds)


class MirrorArithmetic(ExactArithmetic):
    """Between equal sides, a position and its mirror image are as likely, so the odds need only half the chain."""

    @cached_property
    def summaries(self) -> list[absorption.OddsAndMean]:
        whole = self.problem
        half = Problem(whole.model, whole.size, _LeaderFirst(whole.steps), whole.starts)
        odds, mean = absorption.summary(half.open_chain, 0)
        return [absorption.OddsAndMean(odds | dict.fromkeys("ab", odds["a"] / 2), mean)]


class TimedArithmetic(ExactArithmetic):
    """The odds of one start under a time limit of L rounds, from one game's distribution at round L.

    That needs no copy of the chain for each round. The mean length is the sum, over t < L, of the chance that the game
    goes on after t rounds.
    """

    def __init__(self, whole: Problem, one_game: Problem) -> None:
        super().__init__(whole)
        self.one_game, self.limit = ExactArithmetic(one_game), whole.model.game.settings.limit

    @cached_property
    def summaries(self) -> list[OddsAndMean]:
        timeline, mean = self.one_game.timeline, mpq()
        timeline.require_exactly(self.limit)
        with on_fractions():
            rounds = islice(timeline.distributions(timeline.starts[0]), self.limit + 1)
            for played, (weights, total) in enumerate(rounds):
                if played < self.limit:
                    mean += mpq(sum(weight for state, weight in weights.items() if state not in timeline.ends), total)
        odds: dict[Hashable, Ratio] = dict.fromkeys(OUTCOMES, mpq())
        for state, weight in weights.items():
            result = by_dice(self.one_game.problem.model, self.one_game.chain.states[state])
            odds[result.outcome] += mpq(weight, total)
        return [OddsAndMean(odds, mean)]
