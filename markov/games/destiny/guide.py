"""A battle at the table, followed through the steps of its rules and judged by the fast solver."""

from collections.abc import Hashable
from fractions import Fraction
from typing import Any, cast

from ...engine.advice import Move
from ...engine.guide import Guide, Prompt, Standing
from ...engine.shortcuts import solver_for
from ...errors import InputError
from ...model.model import Model
from ...model.settings import SIDES
from ...model.steps import Chance, Choice, End
from .advice import Adviser
from .arena import Arena
from .cards import is_named
from .rulebook import ANY_TROOP, JACK, KING, NAMES, B, show_squad, troops
from .stepwise import Moment, StepwiseDestiny

_MOST_TOTAL = 200


class BattleGuide(Guide):
    """Asks for both sides' dice and moves, and advises whichever side is to move."""

    cards = tuple(NAMES[card] for card in range(2, ANY_TROOP + 2))
    sweeps = ("7 7 *", "10 Q *", "* K A")
    assumes = "The chances are those of best play by both sides from here."
    ignores = ("play",)

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if not all(map(is_named, model.sides)):
            raise InputError("At the table the squads lie face up. Name every card in place of x and ?.")
        settings = model.game.settings
        if any(dice.number * dice.sides > _MOST_TOTAL for dice in settings.dice):
            raise InputError(f"The page follows dice that total up to {_MOST_TOTAL}. Use `advise` for larger ones.")
        if settings.has_no_luck or not any(map(troops, model.sides)):
            raise InputError("This battle may have no winner. It needs a troop, and dice with two sides or more.")
        self._book = StepwiseDestiny(model.game.a, model.game.b, **settings.arguments())
        self._arenas = [Arena(settings.changed("first", side)) for side in SIDES]
        solver_for(model)  # refuses a battle that is past the limits

    def start(self) -> Moment:
        order_matters = any(card in (JACK, KING) for squad in self.model.sides for card in squad)
        return self._onward(Moment("deal" if order_matters else "jacks", self.model.sides))

    def _onward(self, now: Moment) -> Moment:
        """The next moment at which there is anything to ask."""
        step = self._book.step(now)
        if isinstance(step, Chance) and len(step.weights) == 1 and self._chooser(now) is None:
            return self._onward(next(iter(step.weights)))
        return now

    def _chooser(self, now: Moment) -> int | None:
        """Who has a choice. The side behind weighs its King and its Ace together, not in turn as the rules do."""
        if isinstance(step := self._book.step(now), Choice):
            return SIDES.index(step.side)
        loser = self._book.behind(*now.scores) if all(now.scores) else None
        return loser if loser is not None and len(self._book.ace_moves(now.squads[loser])) > 1 else None

    def prompt(self, state: Moment) -> Prompt:
        step: Any = self._book.step(state)
        if isinstance(step, End):
            return Prompt(f"{str(step.outcome).upper()} has won.", {})
        if (side := self._chooser(state)) is not None:
            moves = {move.text: self._after(state, side, move) for move in self._moves(state, side)}
            return Prompt(f"{'AB'[side]} to move", {text: self._onward(to) for text, to in moves.items()})
        if state.phase == "deal":
            return Prompt("Who has the first option?", {"AB"[to.first]: self._onward(to) for to in step.weights})
        side = state.scores.index(0)
        number, sides = self._book.dice_of(side, state.squads[side])
        totals = {str(total): self._onward(to) for total, to in enumerate(step.weights, start=number)}
        return Prompt(f"{'AB'[side]} rolls {number}d{sides}", totals, is_roll=True)

    def _moves(self, now: Moment, side: int) -> tuple[Move, ...]:
        adviser = Adviser(self._arenas[now.first], now.squads, SIDES[side])
        if now.phase == "jacks":
            return adviser.jacks(now.declined)
        return adviser.round((now.scores[now.first], now.scores[1 - now.first]))

    def _after(self, now: Moment, side: int, move: Move) -> Moment:
        if move.action in ("accept", "ace"):
            return self._book.after_aces(now.then("ace", side))[move.action]
        on_theirs = move.die == "theirs" and self._book.king == "either"
        names = {"swap": f"give {move.give}, take {move.take}", "king": "king on theirs" if on_theirs else "king"}
        after: Moment = cast(Choice, self._book.step(now)).moves[names.get(move.action, "pass")]
        return after

    def judge(self, state: Moment) -> Standing:
        chance, side = self._chance_of_a(state), self._chooser(state)
        odds: dict[Hashable, Any] = {"a": chance, "b": 1 - chance}
        if side is None:
            return Standing(odds, {})
        moves = self._moves(state, side)
        best = [move.text for move in moves if move.best or move.tied]
        return Standing(odds, {move.text: move.chance for move in moves}, best, SIDES[side])

    def _chance_of_a(self, now: Moment) -> Fraction:
        step = self._book.step(now)
        if isinstance(step, End):
            return Fraction(step.outcome == "a")
        if (side := self._chooser(now)) is not None:
            best = max(move.chance for move in self._moves(now, side))
            return 1 - best if side == B else best
        if now.phase == "roll" and not any(now.scores):
            return Adviser(self._arenas[now.first], now.squads, "a").before_a_round()
        weights = cast(Chance, step).weights
        total = sum(weight * self._chance_of_a(self._onward(to)) for to, weight in weights.items())
        return Fraction(total, sum(weights.values()))

    def held(self, state: Moment) -> list[str]:
        scores = (f"\nscore {score}" if score else "" for score in state.scores)
        return [f"{show_squad(squad) or 'nothing'}{score}" for squad, score in zip(state.squads, scores, strict=True)]
