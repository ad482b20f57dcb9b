"""A battle as a state machine, by the rule book's own small rules. These are the steps that `DestinyBattle` gives."""

from functools import cache
from typing import Any, NamedTuple

from ...model.notation import LikeDice
from ...model.steps import Chance, Choice, End
from .rulebook import (
    ANY_CARD,
    ANY_TROOP,
    KING,
    A,
    Cards,
    DiceOfDestiny,
    Squads,
    holding,
    show_squad,
    traded,
    undealt,
)
from .scores import totals

_totals = cache(totals)


class Moment(NamedTuple):
    """A state of the battle."""

    phase: str  # deal and jacks; then round, roll, decided and ace, again and again
    squads: Squads
    first: int = 0  # who has the first option
    side: int = 0  # who acts
    declined: bool = False  # whether the other side has just passed
    scores: tuple[int, int] = (0, 0)  # 0 until rolled

    def then(self, phase: str, side: int = 0) -> "Moment":
        return Moment(phase, self.squads, self.first, side)

    def holding(self, side: int, cards: Cards) -> "Moment":
        return self._replace(squads=holding(self.squads, side, cards))

    def scoring(self, side: int, score: int) -> "Moment":
        a, b = self.scores
        return self._replace(scores=(score, b) if side == A else (a, score), declined=False)


class StepwiseDestiny(DiceOfDestiny):
    """Has `step` in place of `round`, and so its states are moments."""

    def start(self) -> Any:
        return Moment("deal", super().start().squads)

    def step(self, now: Moment) -> Chance | Choice | End:
        match now.phase:
            case "deal":
                return self.deal_one(now)
            case "jacks":
                return self.decision(now.side, self.after_jacks(now), habit=self.jack_habit(now.side, now.squads))
            case "round":
                return self.ending(now.squads) or Chance({now.then("roll"): 1}, rounds=int(self.ties == "count"))
            case "roll":
                return self.roll(now) if 0 in now.scores else self.compare(now)
            case "decided":
                return Chance({now.then("ace", now.side): 1}, rounds=int(self.ties == "free"))
            case _:
                return self.decision(now.side, self.after_aces(now), habit="ace")

    def decision(self, side: int, moves: dict[str, Moment], habit: str) -> Chance | Choice:
        if len(moves) > 1 and (self.play_a, self.play_b)[side] == "optimal":
            return Choice("ab"[side], moves)
        first_move = next(iter(moves.values()))
        return Chance({moves.get(habit, first_move): 1}, rounds=0)

    def deal_one(self, now: Moment) -> Chance:
        for unknown in ANY_TROOP, ANY_CARD:
            for side, squad in enumerate(now.squads):
                if unknown in squad:
                    left = undealt(now.squads, unknown)
                    return Chance({now.holding(side, traded(squad, unknown, c)): left[c] for c in left}, rounds=0)
        return Chance({Moment("jacks", now.squads, first, side=first): 1 for first in self.firsts()}, rounds=0)

    def after_jacks(self, now: Moment) -> dict[str, Moment]:
        their_turn = now.then("jacks", 1 - now.side)
        moves = {"pass": now.then("round") if now.declined else their_turn._replace(declined=True)}
        return moves | {
            name: their_turn._replace(squads=s) for name, s in self.jack_moves(now.side, now.squads).items()
        }

    def roll(self, now: Moment) -> Chance:
        side = now.scores.index(0)
        squad = now.squads[side]
        base = self.forward(squad) + self.bonus(squad)
        rolled = _totals(LikeDice(*self.dice_of(side, squad)))
        return Chance({now.scoring(side, base + total): ways for total, ways in rolled.items()}, rounds=0)

    def compare(self, now: Moment) -> Chance | Choice:
        side = self.behind(*now.scores)
        if side is not None:
            moves = {"accept": now.then("decided", side), **self.after_kings(now, side)}
            return self.decision(side, moves, habit="king")
        if now.declined:
            side, passed = 1 - now.first, now.then("round")
        else:
            side, passed = now.first, now._replace(declined=True)
        return self.decision(side, {"pass": passed, **self.after_kings(now, side)}, habit="pass")

    def after_kings(self, now: Moment, side: int) -> dict[str, Moment]:
        moves = self.king_moves(side, now.squads[side])
        spent = now.holding(side, self.spend(now.squads[side], KING)) if moves else now
        return {name: spent.scoring(whose, 0) for name, whose in moves.items()}

    def after_aces(self, now: Moment) -> dict[str, Moment]:
        moves = self.ace_moves(now.squads[now.side])
        return {name: now.then("round").holding(now.side, squad) for name, squad in moves.items()}

    def begins_round(self, now: Moment) -> bool:
        return now.phase == "round"

    def words(self, now: Moment) -> dict[str, Any]:
        """A decision, for a card. `gap` is how far the chooser is behind."""
        a, b = (show_squad(squad) or "none" for squad in now.squads)
        words = {"phase": "king" if now.phase == "roll" else now.phase, "a": a, "b": b, "first": "ab"[now.first]}
        if now.phase != "roll":
            return words | {"passed": now.declined}
        score_a, score_b = now.scores
        return words | {"passed": now.declined, "score_a": score_a, "score_b": score_b, "gap": abs(score_a - score_b)}

    def describe(self, now: Any) -> str:
        words = [" v ".join(show_squad(squad) or "none" for squad in now.squads)]
        if now.phase != "deal":
            words.append(f"{'AB'[now.first]} first")
        if now.phase == "roll":
            words.append("scores " + ":".join(str(score or "?") for score in now.scores))
        elif now.phase != "round":
            side = "AB"[now.side]
            doing = {"deal": "as dealt", "jacks": f"{side}'s turn for a Jack", "decided": f"{side} has lost the round"}
            words.append(doing.get(now.phase, f"{side}'s turn for an Ace"))
        if now.declined:
            words.append("after a pass")
        return ", ".join(words)
