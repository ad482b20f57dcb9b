"""One whole game of Dice of Destiny, played with real cards."""

from collections import deque
from collections.abc import Sequence
from math import inf

from ...model.random_source import RandomSource
from .referee import PACK, Fighter, Referee
from .reign import BATTLES
from .rulebook import QUEEN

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
