"""Where the fast solver stands in for the general engine."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, cast

from ...bounds import around
from ...engine.backend import ExactBackend
from ...engine.chain import Chain, Goal, Size
from ...engine.problem import Problem
from ...engine.shortcuts import Shortcuts, Symbolic
from ...engine.solver import Solver
from ...errors import InputError
from ...exact import Ratio
from ...ground import mpq
from ...model.model import Model
from ...model.notation import Dice
from ...model.steps import ENDLESS, RESULTS
from ...work import Cost, Work
from .arena import Arena
from .cards import is_named
from .cost import battles_size
from .game import require_dealable
from .played import Battles, Matchup
from .rulebook import ACE, ANY_CARD, ANY_TROOP, JACK, KING, QUEEN, Cards, troops
from .settings import DestinyRules

if TYPE_CHECKING:
    from ...engine.advice import Advice


class BattleBackend(ExactBackend):
    """The fast solver. Its chain has a step for each round, with the decisions made."""

    gains_by_bounds = False

    def __init__(self, model: Model, work: Work, size: Size, matchups: Sequence[Matchup]) -> None:
        self._battles = Battles(Arena(model.game.settings, work), work)
        super().__init__(Problem(model, work, size, self._battles, matchups))
        self._chances: dict[Hashable, list[Ratio]] = {}

    @cached_property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        return ExactBackend(Problem(self.problem.model, self.work)).choices

    def chances(self, outcome: Hashable) -> list[Ratio]:
        if outcome not in self._chances:
            if outcome in RESULTS or (outcome == ENDLESS and self._battles.arena.no_luck):
                self._chances[outcome] = self._battles.measured(self._battles.chance(outcome), self.problem.starts)
            else:
                self._chances[outcome] = [mpq()] * len(self.problem.starts)
        return self._chances[outcome]

    def means(self) -> list[Ratio]:
        return self._means

    @cached_property
    def _means(self) -> list[Ratio]:
        with self.work.stage():
            return self._battles.measured(self._battles.mean, self.problem.starts)


class BattleShortcuts(Shortcuts):
    """The fast solver, costs and advice of Dice of Destiny."""

    def family(self, sides: Matchup, settings: DestinyRules) -> Hashable:
        return None if self.covers(sides, settings) else sides

    def family_for_chances(self, sides: Matchup, settings: DestinyRules) -> Hashable:
        return None

    def covers(self, sides: Matchup, settings: DestinyRules) -> bool:
        """The fast solver spends nothing where moves are equal, but a lone chooser may hurry a foregone battle."""
        return not (_is_foregone(sides, settings) and _goal([sides], settings).line)

    def size(self, family: Sequence[Matchup], settings: DestinyRules) -> Size:
        return battles_size(family, settings)

    def cost(self, family: Sequence[Matchup], settings: DestinyRules, columns: int) -> Cost:
        require_dealable(family)
        return self.size(family, settings).odds

    def solver(self, model: Model, family: Sequence[Matchup], work: Work) -> Solver:
        settings = model.game.settings
        if len(family) == 1 and not self.covers(family[0], settings):
            return Solver(Problem(model.varied(family[0]), work), is_plain=True)
        exact = BattleBackend(model, work, self.size(family, settings), family)
        return Solver(exact.problem, exact, is_plain=True, goal=_goal(family, settings))

    def symbolic(self, model: Model) -> Symbolic:
        raise InputError("Dice of Destiny has no single formula. Use `odds` for its exact fractions.")

    def advise(self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, work: Work) -> "Advice":
        from ...engine.advice import Advice
        from .advice import advise

        if not all(map(is_named, model.sides)):
            raise InputError("Advice is for squads that lie face up. Name every card in place of x and ?.")
        if passed and scores:
            raise InputError("--passed is about the Jacks, which are over once there are --scores. Keep one.")
        model = model.varied(settings=model.settings.advising(side))
        settings = model.game.settings
        work.require(self.size([model.sides], settings).odds, model.short_title())
        with work.stage():
            moves, tips = advise(model.sides, settings, side, passed, scores, work)
        if work.bounds is True:
            moves = tuple(replace(move, chance=cast(Any, around(move.chance))) for move in moves)
        return Advice(model.game, side, moves, tips, _goal([model.sides], settings).line)


def _goal(family: Sequence[Matchup], settings: DestinyRules) -> Goal:
    has_powers = any(not {JACK, KING, ACE, ANY_CARD}.isdisjoint(a + b) for a, b in family)
    return settings.goal if has_powers else Goal()


def _is_foregone(sides: Matchup, settings: DestinyRules) -> bool:
    """Whether both sides have troops, and one has none that can ever beat the other's best."""
    a, b = map(_score_range, sides, settings.dice, (settings.queen,) * 2)
    return bool(a and b and (a[1] <= b[0] or b[1] <= a[0]))


@lru_cache(4096)
def _score_range(cards: Cards, dice: Dice, queen: str) -> tuple[int, int] | None:
    """The least and the most that a squad's best troop can score. An unknown card is taken for a troop."""
    unknown = (2, 10) if ANY_TROOP in cards or ANY_CARD in cards else ()
    if not (troops(cards) or unknown):
        return None
    queens = cards.count(QUEEN)
    number, bonus = dice.number + queens * (queen == "die"), queens * int(queen) if queen.startswith("+") else 0
    lowest, highest = max(troops(cards) + unknown[:1]), max(troops(cards) + unknown)
    return lowest + number + bonus, highest + number * dice.sides + bonus
