"""A battle of Dice of Destiny with real cards and dice. Only an optimal side's decisions are looked up."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import repeat

from ...exact import rough
from ...model.random_source import RandomSource
from ...model.steps import UNFINISHED
from .arena import Arena
from .cards import RANKS
from .jacks import Jacks, Swap
from .rulebook import ACE, JACK, KING, QUEEN, SPENT_JACK
from .settings import DestinyRules
from .squads import Squad

PACK = tuple(RANKS) * 4
_MOST_FIGHTS = 400_000  # that are remembered


@dataclass
class Fighter:
    """A side's cards on the table. Its Queens stay among `cards`, where they add to its scores."""

    cards: list[int]
    kept_queens: int = 0  # a champion's earlier ones
    spent: list[int] = field(default_factory=list)

    @property
    def troops(self) -> list[int]:
        return [card for card in self.cards if card < JACK]

    def spend(self, card: int) -> None:
        self.cards.remove(card)
        self.spent.append(card)


class Referee:
    """Runs battles under one set of rules. Sides are 0 (A) and 1 (B)."""

    def __init__(self, rules: DestinyRules, random: RandomSource) -> None:
        self.rules, self._random = rules, random
        self._forget()
        self._fighters: tuple[Fighter, ...] = ()
        self._first = 0
        self._front = max if rules.troop == "highest" else min

    def _forget(self) -> None:
        self._arena = Arena(self.rules)
        self._jacks = Jacks(self._arena)

    def battle(
        self, a: Fighter, b: Fighter, max_rounds: float, after_round: Callable[[], None] | None = None
    ) -> tuple[str, int]:
        """The outcome and the rounds. The fighters are left as the battle leaves them."""
        if self._arena.fights_solved > _MOST_FIGHTS:  # large squads seldom meet twice
            self._forget()
        self._fighters, rounds = (a, b), 0
        self._first = self._random.below(2) if self.rules.first == "coin" else int(self.rules.first == "b")
        self._play_jacks()
        while a.troops and b.troops:
            loser = self._round()
            counts = loser is not None or self.rules.ties == "count"
            rounds += counts
            if rounds > max_rounds or (loser is None and self._arena.no_luck):
                return UNFINISHED, rounds
            if loser is not None:
                fighter = self._fighters[loser]
                saved = ACE in fighter.cards and self.rules.ace == "on" and self._wants_ace(loser)
                fighter.spend(ACE if saved else self._front(fighter.troops))
            if counts and after_round:
                after_round()
        return "a" if a.troops else "b" if b.troops else "draw", rounds

    def _play_jacks(self) -> None:
        side, passes = self._first, 0
        while passes < 2:
            mine, theirs = self._fighters[side], self._fighters[1 - side]
            swap = self._wanted_swap(side, passes == 1) if JACK in mine.cards and self.rules.jack != "off" else None
            if swap:
                give, take = swap
                mine.spend(JACK)
                theirs.cards.remove(take)
                if give == SPENT_JACK:
                    theirs.spent.append(mine.spent.pop())
                else:
                    mine.cards.remove(give)
                    theirs.cards.append(give)
                mine.cards.append(take)
            side, passes = 1 - side, 0 if swap else passes + 1

    def _round(self) -> int | None:
        """Who accepts the loss, or `None` if the round ends level."""
        scores = [self._score(0), self._score(1)]
        while True:
            behind = None if scores[0] == scores[1] else int(scores[0] > scores[1])
            for side in (self._first, 1 - self._first) if behind is None else (behind,):
                has_king = KING in self._fighters[side].cards and self.rules.king != "off"
                roller = self._wanted_roller(side, scores) if has_king else None
                if roller is not None:
                    self._fighters[side].spend(KING)
                    scores[roller] = self._score(roller)
                    break
            else:
                return behind

    def _score(self, side: int) -> int:
        fighter, dice = self._fighters[side], self.rules.dice[side]
        queens, queen = fighter.kept_queens + fighter.cards.count(QUEEN), self.rules.queen
        number = dice.number + (queens if queen == "die" else 0)
        bonus = queens * int(queen) if queen.startswith("+") else 0
        rolled: int = number + sum(map(self._random.below, repeat(dice.sides, number)))
        return self._front(fighter.troops) + bonus + rolled

    def _wanted_swap(self, side: int, passed: bool) -> Swap:
        if self.rules.play[side] == "optimal":
            return self._jacks.opening(self._squad(side), self._squad(1 - side), side == self._first, passed)[3]
        mine, theirs = self._fighters[side].troops, self._fighters[1 - side].troops
        if self.rules.play[side] == "greedy" and mine and theirs and min(mine) < max(theirs):
            return min(mine), max(theirs)
        return None

    def _wanted_roller(self, side: int, scores: list[int]) -> int | None:
        """The side that this one's King is to have roll again, if it spends one."""
        if self.rules.play[side] != "optimal":
            if scores[side] == scores[1 - side]:
                return None
            return 1 - side if self.rules.king == "theirs" else side
        forces, role = self._forces(), int(side != self._first)
        own, other = (
            self._arena.place(*forces, role, scores[side]),
            self._arena.place(*forces, 1 - role, scores[1 - side]),
        )
        roller = self._arena.round(*forces).tactics.roller(role, own, other)
        if roller is None:
            return None
        return side if roller == role else 1 - side

    def _wants_ace(self, side: int) -> bool:
        return self.rules.play[side] != "optimal" or self._arena.saves(*self._forces(), int(side != self._first))

    def _squad(self, side: int) -> Squad:
        """A side as the solver knows it."""
        fighter = self._fighters[side]
        return self._arena.roster[
            tuple(sorted(fighter.cards)), self._arena.styles[side].with_queens(fighter.kept_queens)
        ]

    def _forces(self) -> tuple[Squad, Squad]:
        return self._squad(self._first).force, self._squad(1 - self._first).force


def round_size(rules: DestinyRules) -> float:
    """How many rounds of Dice War one round is worth."""
    return 16 + sum(rough(dice.number) for dice in rules.dice) / 3
