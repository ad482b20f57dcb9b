"""The fewest ordinary dice with which A reaches a chance."""

from bisect import bisect_left
from fractions import Fraction
from functools import partial
from typing import Any

from ..bounds import Bounded
from ..engine.shortcuts import shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError, LimitError
from ..limits import OR_BOUNDS, LongFractionsError, Progress, admits, at_most, limited, past_limit, tracked
from ..model import notation
from ..model.game_type import GameType, Matchup
from ..model.model import adapt_class
from ..model.settings import Rules
from ..model.variants import SideList, read_sides
from .columns import Record
from .sweep import Part, require_no_hidden_winner

SECONDS = 30  # for the whole search against one opponent
_OUT_OF_TIME = "the search has met its limit"


def need(
    game: type,
    b: SideList,
    chance: Fraction | str | float = "50%",
    *,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
    **settings: object,
) -> list[Record]:
    """A record for each opponent in `b`: the answer `a`, its `chance`, and the chance with `one_fewer` die."""
    game_type = adapt_class(game, "need", takes_sides=True)
    with limited(progress, no_limit):
        return fewest_dice(game_type, b, chance, game_type.rules_type.of(settings.items()), bounds)


def fewest_dice(game_type: GameType, b: SideList, chance: object, rules: Rules, bounds: Bounded) -> list[Record]:
    """What `need` answers, for a game and rules that are already read."""
    if not game_type.has_sides:
        raise InputError(f"{game_type.title} has no sides a and b to count. Use `odds` or `table`.")
    if not game_type.counts_dice:
        tasks = "`rank` or `table`" if game_type.is_built_in else "`table`"
        raise InputError(f"A side of {game_type.title} is not a number of dice. Use {tasks} to compare sides.")
    target, opponents = notation.chance(chance, "the chance to reach"), read_sides(game_type, b, 1)
    with game_type.leaving_no_trace():
        return [_Search(game_type, opponent, rules, target, bounds).answer() for opponent in tracked(opponents, 1)]


class _Search:
    """The search against one opponent: by bisection where more dice are proven to help, or else count by count."""

    def __init__(self, game_type: GameType, b: Any, rules: Rules, target: Fraction, bounds: Bounded) -> None:
        self._game_type, self._b, self._rules, self._target, self._bounds = game_type, b, rules, target, bounds
        self._chances: dict[int, Fraction] = {}  # by the number of dice
        self._goal: str | None = None  # of best play, in the last game that was enough

    def _matchup(self, dice: int) -> Matchup:
        return self._game_type.read_side(str(dice), 0), self._b

    def _part(self, matchups: list[Matchup]) -> Part:
        return Part(self._game_type, self._rules, matchups, ["win_a"])

    def answer(self) -> Record:
        may_skip = shortcuts_for(self._game_type).more_dice_always_help(self._matchup(1), self._rules)
        try:
            with at_most(SECONDS / 15 if self._target == 1 else SECONDS, _OUT_OF_TIME):  # certainty comes soon or never
                dice = self._by_bisection() if may_skip else self._one_by_one()
        except LimitError as error:
            if not str(error).startswith(_OUT_OF_TIME):
                raise
            raise self._refusal(isinstance(error, LongFractionsError)) from None
        a, b = map(self._game_type.show_side, self._matchup(dice), (0, 1))
        found = {"a": a, "b": b, "chance": self._chances[dice], "one_fewer": self._chances.get(dice - 1)}
        return found | ({"goal": self._goal} if self._goal else {})

    def _one_by_one(self) -> int:
        first, count = 0, 8
        while True:
            # Where a step is too large to afford, a smaller one may still hold the answer.
            while count > 1 and not self._can_afford(self._part([self._matchup(first + i) for i in range(count)])):
                count //= 2
            if (found := self._first_enough(range(first, first + count))) is not None:
                return found
            first += count
            count = first // 2

    def _by_bisection(self) -> int:
        def is_enough(dice: int) -> bool:
            return self._first_enough(range(dice, dice + 1)) is not None

        low = high = 0
        while not is_enough(high):
            low, high = high + 1, 2 * high or 1
        return bisect_left(range(high), True, low, key=is_enough)

    def _can_afford(self, step: Part) -> bool:
        return admits(sum(part.size(self._bounds) for part in step.split()))

    def _first_enough(self, counts: range) -> int | None:
        """The least of these numbers of dice that reaches the chance, if any does."""
        dice_of = {self._matchup(dice): dice for dice in counts}
        for part in self._part(list(dice_of)).split():
            if not self._can_afford(part):
                raise self._refusal(admits(part.size(True)))
            try:
                chances, is_enough = (solver := part.solver(self._bounds)).answer(partial(self._up_to_enough, part))
            except InputError:
                if part.matchups != [self._matchup(0)]:
                    raise
                continue  # a game need not allow a side of nothing
            require_no_hidden_winner(solver)
            self._chances.update(zip(map(dice_of.__getitem__, part.matchups), chances, strict=False))
            if is_enough:
                return dice_of[part.matchups[len(chances) - 1]]
        return None

    def _up_to_enough(self, part: Part, solver: Solver) -> tuple[list[Fraction], bool]:
        """A's chance from each start, as far as the first that is enough; and whether one is."""
        chances = []
        for matchup, chance in zip(part.matchups, solver.chances("a"), strict=True):
            if not (chance >= self._target or chance < self._target):  # too near for bounds to tell
                (chance,) = self._part([matchup]).solver(False).chances("a")
            chances.append(solver.public(chance))
            if chance >= self._target:
                self._goal = solver.goal.line
                return chances, True
        return chances, False

    def _refusal(self, gains_by_bounds: bool) -> LimitError:
        short = max((dice for dice, chance in self._chances.items() if chance < self._target), default=0)
        reason = f"No number of dice up to {short:,} reaches that chance" if short else "The opponent is too large"
        way_on = "Try a lower chance or a smaller opponent" + f", {OR_BOUNDS}" * gains_by_bounds
        if self._game_type.function and self._chances and not any(self._chances.values()):
            way_on = "No result has been read as a win for A. If one is, name it with --a-label"
        return past_limit(f"{reason}, and {_OUT_OF_TIME}", way_on)
