"""What is known of Blood Dice beside its rules."""

from collections.abc import Hashable, Sequence
from typing import NoReturn

from ...engine.backend import ExactBackend
from ...engine.chain import Goal, Size
from ...engine.shortcuts import Symbolic
from ...engine.solver import Solver
from ...errors import InputError, listed
from ...model.game_type import Matchup
from ...model.model import Model
from ...work import Work
from ..contest import ContestShortcuts, is_single, refuse_house_rules, single
from .cost import blood_size, formula_cost
from .game import BloodDice
from .mirror import MirrorBackend
from .settings import BloodRules, Faces
from .timed import TimedBackend


class BloodShortcuts(ContestShortcuts):
    """The fast solvers, costs and formulas of Blood Dice."""

    def single_family(self, sides: Matchup) -> Hashable:
        return None

    def covering(self, family: Sequence[Matchup]) -> Matchup:
        return max(a for a, _ in family), max(b for _, b in family)

    def single_size(self, sides: Matchup, settings: BloodRules) -> Size:
        return blood_size(*settings.throwers(*sides))

    def solver(self, model: Model, family: Sequence[Matchup], work: Work) -> Solver:
        problem, settings = self.problem(model, family, work), model.game.settings
        if not is_single(settings):  # it costs at least as much as one game
            one_game = self.single_size(self.covering(family), single(settings))
            work.require(one_game.bounded or one_game.odds, problem.title)
        (a, b), exact = settings.throwers(*family[0]), ExactBackend(problem)
        if len(family) == 1 and settings.limit and not settings.match:
            exact = TimedBackend(problem, self.problem(model.varied(settings=single(settings)), family, work))
        elif len(family) == 1 and a == b and is_single(settings) and settings.turns == "together":
            exact = MirrorBackend(problem)
        return Solver(problem, exact, is_plain=True, goal=Goal())

    def advise(self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, work: Work) -> NoReturn:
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
        return Symbolic(symbols, a + b, weighted, formula_cost(a, b), replaces=("faces-a", "faces-b"))
