"""The fewest ordinary dice with which A reaches a chance."""

from fractions import Fraction
from functools import partial
from time import process_time
from typing import Any

from ..engine.shortcuts import family_solver, shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError
from ..model import notation
from ..model.game_type import GameType, Matchup
from ..model.lists import Sides, read_sides
from ..model.model import adapt_class
from ..model.settings import Rules
from ..work import OR_BOUNDS, Bounded, Cost, Progress, Work, past_limit
from .columns import Record

SECONDS = 30  # for the whole search against one opponent


def need(
    game: type,
    b: Sides,
    chance: Fraction | str | float = "50%",
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
    **settings: object,
) -> list[Record]:
    """A record for each opponent in `b`: the answer `a`, its `chance`, and the chance with `one_fewer` die."""
    game_type = adapt_class(game, "need")
    return fewest_dice(
        game_type, b, chance, game_type.rules_type.of(settings.items()), Work(progress, no_limit, bounds)
    )


def fewest_dice(game_type: GameType, b: Sides, chance: object, rules: Rules, work: Work) -> list[Record]:
    if not game_type.has_sides:
        raise InputError(f"{game_type.title} has no sides a and b to count. Use `table --vary` to search its settings.")
    if not game_type.counts_dice:
        raise InputError(
            f"A side of {game_type.title} is not a number of dice. Use `rank` or `table` to compare sides."
        )
    target, opponents = notation.chance(chance, "the chance to reach"), read_sides(game_type, b, 1)
    records = []
    with work.stage():
        for opponent in opponents:
            with work.stage(1 / len(opponents)):
                records.append(_Search(game_type, opponent, rules, target, work).answer())
    return records


class _Search:
    def __init__(self, game_type: GameType, b: Any, rules: Rules, target: Fraction, work: Work) -> None:
        self._kind, self._b, self._rules, self._target, self._work = game_type, b, rules, target, work
        self._shortcuts = shortcuts_for(game_type)
        self._chances: dict[int, Fraction] = {}
        self._spent = 0.0  # as estimated or as measured, whichever is more
        self._seconds = SECONDS / 15 if target == 1 else SECONDS  # certainty comes soon, or never

    def _matchup(self, dice: int) -> Matchup:
        return self._kind.read_side(str(dice), 0), self._b

    def answer(self) -> Record:
        may_skip = self._shortcuts.more_dice_always_help(self._matchup(1), self._rules)
        dice = self._by_halving() if may_skip else self._one_by_one()
        a, b = map(self._kind.show_side, self._matchup(dice), (0, 1))
        return {"a": a, "b": b, "chance": self._chances[dice], "one_fewer": self._chances.get(dice - 1)}

    def _one_by_one(self) -> int:
        first, count = 0, 8
        while True:
            # Where a step is too large to afford, a smaller one may still hold the answer.
            while count > 1 and not self._affordable(self._cost(range(first, first + count))):
                count //= 2
            if (found := self._first_enough(range(first, first + count))) is not None:
                return found
            first += count
            count = first // 2

    def _by_halving(self) -> int:
        too_few, enough = -1, 0
        while self._first_enough(range(enough, enough + 1)) is None:
            too_few, enough = enough, 2 * enough or 1
        while enough - too_few > 1:
            middle = (too_few + enough) // 2
            too_few, enough = (
                (middle, enough) if self._first_enough(range(middle, middle + 1)) is None else (too_few, middle)
            )
        return enough

    def _cost(self, counts: range) -> Cost:
        families = self._shortcuts.families(map(self._matchup, counts), self._rules)
        costs = [self._shortcuts.cost_for(family, self._rules, 1, self._work.bounds) for family in families]
        return Cost(sum(cost.seconds + 1e-4 for cost in costs), max(cost.memory for cost in costs))

    def _affordable(self, cost: Cost) -> bool:
        return self._work.allows(Cost(self._spent + cost.seconds, cost.memory), self._seconds)

    def _first_enough(self, counts: range) -> int | None:
        dice_of = {self._matchup(dice): dice for dice in counts}
        for family in self._shortcuts.families(dice_of, self._rules):
            cost = self._cost(range(dice_of[family[0]], dice_of[family[-1]] + 1))
            if not self._affordable(cost):
                short = max((dice for dice, chance in self._chances.items() if chance < self._target), default=0)
                reason = (
                    f"No number of dice up to {short:,} reaches that chance" if short else "The opponent is too large"
                )
                gains = (
                    self._shortcuts.cost_for(family, self._rules, 1, True)
                    < self._shortcuts.cost(family, self._rules, 1)
                    and not self._work.bounds
                )
                other_way = OR_BOUNDS if gains else "or `simulate` with more dice"
                raise past_limit(
                    f"{reason}, and the search has met its limit",
                    f"Try a lower chance or a smaller opponent, {other_way}",
                )
            began = process_time()
            with self._work.stage(min(cost.seconds / SECONDS, 0.1)):
                try:
                    solver = family_solver(self._kind, family, self._rules, self._work)
                    chances, is_enough = solver.answer(partial(self._up_to_enough, family))
                except InputError:
                    if family != [self._matchup(0)]:
                        raise
                    continue  # a game need not allow a side of nothing
            self._spent += max(cost.seconds, process_time() - began)
            self._chances.update(zip(map(dice_of.__getitem__, family), chances, strict=False))
            if is_enough:
                return dice_of[family[len(chances) - 1]]
        return None

    def _up_to_enough(self, family: list[Matchup], solver: Solver) -> tuple[list[Fraction], bool]:
        """A's chance from each start, as far as the first that is enough; and whether one is."""
        chances = []
        for matchup, chance in zip(family, solver.chances("a"), strict=True):
            if not (chance >= self._target or chance < self._target):  # too near for bounds to tell
                (chance,) = family_solver(self._kind, [matchup], self._rules, self._work).chances("a")
            chances.append(solver.public(chance))
            if chance >= self._target:
                return chances, True
        return chances, False
