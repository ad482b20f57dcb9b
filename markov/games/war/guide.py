"""A game at the table: which die A should roll, with B picking by its setting."""

from typing import NamedTuple

from ...engine.guide import Guide, Prompt, Standing
from ...engine.shortcuts import shortcuts_for, solver_for
from ...engine.solution import Solution
from .hands import Die, Hand, hand_of, roll_weights, show_hand


class Hands(NamedTuple):
    a: Hand
    b: Hand
    picked: Die | None = None  # by A


class WarGuide(Guide):
    """Asks which die A rolls, if it has a choice, and then how the roll went."""

    dice = ("d4", "d6", "d8", "d10", "d12", "d20")
    sweeps = ("1..8", "1..8d6+d12", "1..8d4")
    assumes = (
        "This is one game, with no time limit. A is advised, and B picks its dice as the setting says. "
        "A tie that is rolled again needs no entry."
    )
    ignores = ("limit", "match")

    def start(self) -> Hands:
        return Hands(*self.model.sides)

    def prompt(self, state: Hands) -> Prompt:
        a, b, picked = state
        if not (a and b):
            return Prompt("A has won." if a else "B has won." if b else "It is a draw.", {})
        if picked is None and len(a) > 1:
            return Prompt("A to pick a die", {f"roll a d{die}": Hands(a, b, die) for die, _ in reversed(a)})
        own, settings, results = picked or a[0][0], self.model.game.settings, {}
        captured = int(settings.beaten == "captured")
        for other, _ in reversed(b):
            wins, ties, losses = roll_weights(own, other)
            if wins:
                results[f"A beats a d{other}"] = Hands(_changed(a, other, captured), _changed(b, other, -1))
            if losses:
                results[f"A loses to a d{other}"] = Hands(_changed(a, own, -1), _changed(b, own, captured))
            if ties and settings.ties == "lost":
                results[f"A ties with a d{other}"] = Hands(_changed(a, own, -1), _changed(b, other, -1))
        return Prompt(f"A rolls a d{own}" if results else "Every roll is a tie, so play never ends.", results)

    def judge(self, state: Hands) -> Standing:
        model = self.model.varied((state.a, state.b), self.model.settings.advising("a"))
        odds = Solution(solver_for(model, "auto")).odds
        if len(state.a) < 2 or not state.b:
            return Standing(odds, {})
        advice = shortcuts_for(model).advise(model, "a", False, None, "auto")
        chances = {move.text: move.chance for move in advice.moves}
        if state.picked:
            chance = chances[f"roll a d{state.picked}"]
            always_ends = all(roll_weights(die, die)[0] for die, _ in (*state.a, *state.b))
            rest = "b" if always_ends and model.game.settings.ties != "lost" else "A does not win"
            return Standing({"a": chance, rest: 1 - chance}, {})
        shares = {move.text: move.share for move in advice.moves if move.share}
        best = [move.text for move in advice.moves if move.best or move.tied]
        return Standing(odds, chances, best, "a", shares if len(shares) > 1 else None)

    def held(self, state: Hands) -> list[str]:
        return [show_hand(hand).replace("+", " + ") for hand in (state.a, state.b)]


def _changed(hand: Hand, die: Die, by: int) -> Hand:
    return hand_of(dict(hand) | {die: dict(hand).get(die, 0) + by})
