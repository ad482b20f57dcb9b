"""Dice War with real dice."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ...engine.shortcuts import shortcuts_for
from ...model.steps import UNFINISHED, Mixes
from ...ratios import rough
from ...simulation.simulators import ContestSimulator, Played
from .game import DiceWar
from .hands import Die, dice_in, faces, hand_of, pooled, show_hand, sides


class WarSimulator(ContestSimulator):
    """Plays Dice War without its rule book, for a second opinion."""

    game: DiceWar

    def set_up(self) -> None:
        a, b = (rough(dice_in(hand)) for hand in self.game.sides)
        self.round_size = 1
        self.usual_rounds, self.long_rounds = 2 * a * b, 50 * (a + b) ** 2
        if not self.game.settings.keeps_its_dice:
            self.usual_rounds = min(self.usual_rounds, 3 * (a + b))
        kinds = [die for die, _ in pooled(*self.game.sides)]
        self._positions = self.game.one_game()
        self._named = {f"d{die}": die for die in kinds}
        self._rollers = {die: self._roller(die) for die in kinds}
        self._only_face = {die: faces(die)[0] for die in kinds if faces(die)[0] == faces(die)[-1]}
        super().set_up()

    def _roller(self, die: Die) -> Callable[[], int]:
        """A function that rolls the die. It gives one less than the face, which spares an ordinary die an addition."""
        roll = partial(self.random.below, sides(die))
        return roll if isinstance(die, int) else lambda: die.faces[roll()] - 1

    def lookup_size(self, games: int) -> float:
        size = shortcuts_for(self.model).size([self.game.sides], self.game.settings)
        return size.chain if size and "optimal" in self.game.settings.pick and len(self._named) > 1 else 0

    def _note(self, hands: list[dict[Die, int]], times: int = 1) -> None:
        if self.trace is not None:
            are_counts = self._named.keys() <= {"d6"}
            a, b = (sum(hand.values()) if are_counts else show_hand(hand_of(hand)) for hand in hands)
            self.trace += [(a, b)] * times

    def _pick(self, hands: list[dict[Die, int]], side: int, rounds: int) -> Any:
        hand, pick = hands[side], self.game.settings.pick[side]
        if pick == "largest" or len(hand) == 1:
            return max(hand)
        if pick == "smallest":
            return min(hand)
        if pick == "random":
            return self.random.weighted(hand)
        move = self.strategy[self.whole_state(self._positions.state_of(*map(hand_of, hands)), rounds)]
        return self._named[str(move.draw(self.random)[side] if isinstance(move, Mixes) else move)]

    def play_one(self, max_rounds: int) -> Played:
        a, b = hands = [dict(hand) for hand in self.game.sides]
        ties, captures = self.game.settings.ties, self.game.settings.beaten == "captured"
        rounds, ties_count, is_mixed = 0, ties == "count", len(self._named) > 1
        is_traced = self.trace is not None
        self._note(hands)
        while a and b:
            if rounds == self._limit:
                return _unfinished(max_rounds, hands)
            if is_mixed or not rounds:
                die_a, die_b = self._pick(hands, 0, rounds), self._pick(hands, 1, rounds)
                roll_a, roll_b = self._rollers[die_a], self._rollers[die_b]
                if ties != "lost" and self._only_face.get(die_a, -1) == self._only_face.get(die_b, -2):
                    return _unfinished(max_rounds, hands if ties_count else None)  # they would tie for ever
            before = rounds
            while not (lead := roll_a() - roll_b()) and ties != "lost":
                rounds += ties_count
            if is_traced:
                self._note(hands, min(rounds, max_rounds) - before)
            rounds += 1
            if rounds > max_rounds:
                return _unfinished(max_rounds, hands)
            if lead:
                winner, loser, die = (a, b, die_b) if lead > 0 else (b, a, die_a)
                if captures:
                    winner[die] = winner.get(die, 0) + 1
                _give_up(loser, die)
            else:
                _give_up(a, die_a)
                _give_up(b, die_b)
            if is_traced:
                self._note(hands)
        return Played("a" if a else "b" if b else "draw", rounds)


def _give_up(hand: dict[Die, int], die: Die) -> None:
    hand[die] -= 1
    if not hand[die]:
        del hand[die]


def _unfinished(rounds: int, hands: list[dict[Die, int]] | None) -> Played:
    return Played(UNFINISHED, rounds, held=(sum(hands[0].values()), sum(hands[1].values())) if hands else None)
