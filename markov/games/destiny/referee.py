"""Battles and whole games of Dice of Destiny with real cards and dice. Only optimal decisions are looked up."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from math import inf

from ...model.random_source import RandomSource
from ...model.steps import UNFINISHED
from ...ratios import rough
from .arena import Arena
from .cards import RANKS
from .jacks import Jacks, Swap
from .reign import BATTLES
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


SQUAD = 3


def even_shares(players: int) -> list[int]:
    return [len(PACK[player::players]) for player in range(players)]


class WholeGame:
    """One game, a battle at a time. A deck is dealt from its left and added to on its right."""

    def __init__(self, cards: Sequence[int], referee: Referee, random: RandomSource, squad: int = SQUAD) -> None:
        """The pack is dealt round the circle, until each player has its number of `cards`."""
        self._referee, self._random, self._size = referee, random, squad
        pack = list(PACK)
        random.shuffle(pack)
        self.decks: list[deque[int]] = [deque() for _ in cards]
        turns = (player for held in range(max(cards)) for player, share in enumerate(cards) if held < share)
        for player, card in zip(turns, pack, strict=True):
            self.decks[player].append(card)
        self.champion = self.challenger = self.wins = self.battles = self.rounds = 0
        self.squad: Fighter | None = None  # the champion's, while it stays on

    def holdings(self) -> list[int]:
        counts = [len(deck) for deck in self.decks]
        counts[self.champion] += len(self.squad.cards) if self.squad else 0
        return counts

    def _deal(self, player: int) -> Fighter:
        deck = self.decks[player]
        return Fighter([deck.popleft() for _ in range(min(self._size, len(deck)))])

    def _put_under(self, player: int, cards: list[int]) -> None:
        self._random.shuffle(cards)
        self.decks[player].extend(cards)

    def _next_challenger(self) -> int:
        while True:
            self.challenger = (self.challenger + 1) % len(self.decks)
            if self.challenger != self.champion and self.decks[self.challenger]:
                return self.challenger

    def battle(self) -> str:
        players = self.champion, self._next_challenger()
        fighters = self.squad or self._deal(players[0]), self._deal(players[1])
        outcome, rounds = self._referee.battle(*fighters, inf)
        self.battles, self.rounds = self.battles + 1, self.rounds + rounds
        self.squad = None
        if outcome == "draw":
            self.wins = 0
            for player, fighter in zip(players, fighters, strict=True):
                self._put_under(player, fighter.cards + fighter.spent)
            return outcome
        won = int(outcome == "b")
        player, winner, loser = players[won], fighters[won], fighters[1 - won]
        spoils = winner.spent + loser.cards + loser.spent
        if len(self.decks) == 2:
            self._put_under(player, spoils + winner.cards)
            return outcome
        survivors = [card for card in winner.cards if card != QUEEN or self._referee.rules.queen == "off"]
        queens = len(winner.cards) - len(survivors)
        self._put_under(player, spoils + [QUEEN] * queens)
        self.champion, self.wins = player, 1 if won else self.wins + 1
        if self.wins < BATTLES:
            self.squad = Fighter(survivors, winner.kept_queens + queens)
        else:
            self._put_under(player, survivors)
            self.wins = 0
        return outcome
