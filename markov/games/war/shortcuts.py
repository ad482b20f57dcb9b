"""What is known of Dice War beside its rules."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from math import log2, prod
from typing import TYPE_CHECKING

from ...bounds import Bounded
from ...engine.chain import Size
from ...engine.shortcuts import Symbolic, Walk, solver_for
from ...engine.solver import Solver
from ...errors import InputError
from ...model.game_type import GameType, Matchup
from ...model.model import Model
from ...model.settings import SIDES, Rules
from ...ratios import rough
from ..contest import ContestShortcuts, is_single, refuse_house_rules
from .game import DiceWar
from .hands import Hand, dice_in, hand_of, pooled
from .hands import sides as sides_of
from .positions import Positions
from .settings import WarRules

if TYPE_CHECKING:
    from ...engine.advice import Advice

_MOST_STATES, _MOST_DICE_IN_A_FORMULA = 7.3e6, 250


class WarShortcuts(ContestShortcuts):
    """The fast solver, sizes and formulas of Dice War."""

    def family(self, sides: Matchup, settings: WarRules) -> Hashable:
        """A chain has one goal, so matchups with choices share one only if each can lead to all the others."""
        pool = pooled(*sides)
        is_connected = _are_ordinary(pool) and settings.keeps_its_dice and is_single(settings)
        return sides if "optimal" in settings.pick and not is_connected else super().family(sides, settings)

    def single_family(self, sides: Matchup) -> Hashable:
        return pooled(*sides)

    def covering(self, family: Sequence[Matchup]) -> Matchup:
        return max(family, key=all)

    def single_size(self, sides: Matchup, settings: WarRules) -> Size | None:
        if not settings.keeps_its_dice:
            return None
        pool = pooled(*sides)[:100] if all(sides) else ()
        positions = rough(prod(min(number, 10**30) + 1 for _, number in pool))
        open_picks = sum(pick in ("random", "optimal") for pick in settings.pick) if len(pool) > 1 else 0
        states = positions * (1 + len(pool) ** open_picks * bool(open_picks))
        # A state with a pick counts twice, since it lies in no birth-death segment. So do very large dice.
        bulk = 1 + bool(open_picks) + log2(max((sides_of(die) for die, _ in pool), default=1)) / 200
        return Size(3 * states, states * bulk / _MOST_STATES)

    def more_dice_always_help(self, sides: Matchup, settings: WarRules) -> bool:
        # With two kinds of ordinary die, each can be given a worth that makes every roll a fair bet. A's chance is
        # then its share of the worth in play, whatever is picked. A d1 has no worth.
        pool = pooled(*sides)
        return len(pool) <= 2 and _are_ordinary(pool) and settings.keeps_its_dice and is_single(settings)

    def advise(
        self, model: Model, side: str, passed: bool, scores: tuple[int, int] | None, bounds: Bounded
    ) -> "Advice":
        from ...engine.advice import Advice, Move, judged_moves

        if passed or scores:
            raise InputError("Dice War has no passing and no scores. Leave out --passed and --scores.")
        if not all(model.sides):
            raise InputError("The game is over: a side has no dice. Give the hands as they are before a roll.")
        model = model.varied(settings=model.settings.advising(side))
        hand = model.sides[SIDES.index(side)]

        def advice(solver: Solver) -> Advice:
            if len(hand) > 1:
                (moves,) = judged_moves(solver, solver.open_chain.starts, side)
            else:
                moves = [Move("roll", f"d{hand[0][0]}", solver.public(solver.chances(side)[0]), best=True)]
            rolls = (
                replace(m, action="roll", text=f"roll a {m.text}", die=m.text, move=None, side=None) for m in moves
            )
            goal = solver.goal.line
            return Advice(model.game, side, tuple(rolls), solver.notes, goal)

        return solver_for(model, bounds).answer(advice)

    def symbolic(self, model: Model) -> Symbolic:
        refuse_house_rules(model.settings)
        pool = pooled(*model.sides)
        if len(pool) > 1:
            raise InputError("Mixed hands have no single formula in p and q. Use `odds` for their exact fractions.")

        def weighted(wins: int, losses: int) -> Positions:
            return Positions(model.sides, model.game.settings, lambda _a, _b: (wins, 1, losses))

        symbols = {"p": "the chance that A wins a roll", "q": "the chance that B wins a roll"}
        return Symbolic(symbols, 1, weighted, all(model.sides) * rough(dice_in(pool)) / _MOST_DICE_IN_A_FORMULA)

    def walk(self, kind: GameType, settings: Rules) -> Walk:
        two = hand_of({6: 2})
        return Walk(DiceWar.between((two, two), settings), {"a": "A's number of dice", "b": "B's number of dice"})


def _are_ordinary(pool: Hand) -> bool:
    """Whether any of the dice can beat any other."""
    return all(isinstance(die, int) and die > 1 for die, _ in pool)
