"""Where the fast solver stands in for the general engine."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, cast

from ...bounds import Bounded, around
from ...engine.arithmetic import ExactArithmetic, Reward
from ...engine.chain import Chain, Goal, Size
from ...engine.problem import Problem
from ...engine.shortcuts import Shortcuts, Symbolic
from ...engine.solver import Solver
from ...errors import InputError
from ...limits import require
from ...model.model import Model
from ...model.notation import LikeDice
from ...model.steps import ENDLESS, RESULTS
from ...ratios import Ratio, mpq
from .arena import Arena
from .cards import is_named
from .game import require_dealable
from .played import Battles, SquadPair
from .rulebook import ACE, ANY_CARD, ANY_TROOP, JACK, KING, QUEEN, Cards, troops
from .settings import DestinyRules
from .size import battles_size

if TYPE_CHECKING:
    from ...engine.advice import Advice


class BattleArithmetic(ExactArithmetic):
    """The fast solver. Its chain has a step for each round, with the decisions made."""

    gains_by_bounds = False

    def __init__(self, model: Model, size: Size, matchups: Sequence[SquadPair]) -> None:
        self._battles = Battles(Arena(model.game.settings))
        super().__init__(Problem(model, size, self._battles, matchups))
        self._values: dict[Hashable, list[Ratio]] = {}

    @cached_property
    def _by_the_rules(self) -> ExactArithmetic:
        return ExactArithmetic(Problem(self.problem.model))

    @property
    def choices(self) -> tuple[Chain, dict[int, int]]:
        return self._by_the_rules.choices

    @cached_property
    def chain(self) -> Chain:
        return self.problem.open_chain

    def values(self, reward: Hashable, states: Sequence[int] | None = None) -> list[Ratio]:
        if states is not None:
            return self._by_the_rules.values(reward, states)
        if reward not in self._values:
            battles, starts = self._battles, self.problem.starts
            if reward is Reward.ROUNDS:
                self._values[reward] = battles.measured(battles.mean, starts)
            elif reward in RESULTS or (reward == ENDLESS and battles.arena.no_luck):
                self._values[reward] = battles.measured(battles.chance(reward), starts)
            else:
                self._values[reward] = [mpq()] * len(starts)
        return self._values[reward]


class BattleShortcuts(Shortcuts):
    """The fast solver, sizes and advice of Dice of Destiny."""

    def family(self, sides: SquadPair, settings: DestinyRules) -> Hashable:
        return None if self.covers(sides, settings) else sides

    def family_for_chances(self, sides: SquadPair, settings: DestinyRules) -> Hashable:
        return None

    def covers(self, sides: SquadPair, settings: DestinyRules) -> bool:
        """The fast solver spends nothing where moves are equal, but a lone chooser may hurry a foregone battle."""
        return not (_is_foregone(sides, settings) and _goal([sides], settings).line)

    def size(self, family: Sequence[SquadPair], settings: DestinyRules) -> Size:
        require_dealable(family)
        return battles_size(family, settings)

    def solver(self, model: Model, family: Sequence[SquadPair]) -> Solver:
        settings = model.game.settings
        if len(family) == 1 and not self.covers(family[0], settings):
            return Solver(Problem(model.varied(family[0])), is_plain=True)
        exact = BattleArithmetic(model, self.size(family, settings), family)
        return Solver(exact.problem, exact, is_plain=True, goal=_goal(family, settings))

    def symbolic(self, model: Model) -> Symbolic:
        raise InputError("Dice of Destiny has no single formula. Use `odds` for its exact fractions.")

    def advise(
        self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, bounds: Bounded
    ) -> "Advice":
        from ...engine.advice import Advice
        from .advice import advise

        if not all(map(is_named, model.sides)):
            raise InputError("Advice is for squads that lie face up. Name every card in place of x and ?.")
        if passed and scores:
            raise InputError("--passed is about the Jacks, which are over once there are --scores. Keep one.")
        model = model.varied(settings=model.settings.advising(side))
        settings = model.game.settings
        require(self.size([model.sides], settings).chain, model.short_title())
        moves, tips = advise(model.sides, settings, side, passed, scores)
        if bounds is True:
            moves = tuple(replace(move, chance=cast(Any, around(move.chance))) for move in moves)
        return Advice(model.game, side, moves, tips, _goal([model.sides], settings).line)


def _goal(family: Sequence[SquadPair], settings: DestinyRules) -> Goal:
    has_powers = any(not {JACK, KING, ACE, ANY_CARD}.isdisjoint(a + b) for a, b in family)
    return settings.goal if has_powers else Goal()


def _is_foregone(sides: SquadPair, settings: DestinyRules) -> bool:
    """Whether both sides have troops, and one has none that can ever beat the other's best."""
    a, b = map(_score_range, sides, settings.dice, (settings.queen,) * 2)
    return bool(a and b and (a[1] <= b[0] or b[1] <= a[0]))


@lru_cache(4096)
def _score_range(cards: Cards, dice: LikeDice, queen: str) -> tuple[int, int] | None:
    """The least and the most that a squad's best troop can score. An unknown card is taken for a troop."""
    unknown = (2, 10) if ANY_TROOP in cards or ANY_CARD in cards else ()
    if not (troops(cards) or unknown):
        return None
    queens = cards.count(QUEEN)
    number, bonus = dice.number + queens * (queen == "die"), queens * int(queen) if queen.startswith("+") else 0
    lowest, highest = max(troops(cards) + unknown[:1]), max(troops(cards) + unknown)
    return lowest + number + bonus, highest + number * dice.sides + bonus
