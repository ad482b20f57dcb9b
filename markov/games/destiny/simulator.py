"""Battles of Dice of Destiny, dealt from a real pack and fought before the referee."""

from ...model.steps import UNFINISHED
from ...simulation.simulators import Played, Simulator
from .cards import RANKS, is_named
from .game import DestinyBattle
from .referee import PACK, Fighter, Referee, round_size
from .rulebook import ACE, ANY_CARD, ANY_TROOP, JACK, KING, show_squad
from .size import battles_size


class DestinySimulator(Simulator):
    """Plays battles without the rule book, for a second opinion."""

    game: DestinyBattle

    def set_up(self) -> None:
        self._referee = Referee(self.game.settings, self.random)
        self.deals_sides = not all(map(is_named, self.game.sides))
        self.round_size, self.usual_rounds = round_size(self.game.settings), 6
        self._pack = list(PACK)
        for card in self.game.sides[0] + self.game.sides[1] if self.deals_sides else ():
            if card in RANKS:
                self._pack.remove(card)

    def lookup_size(self, games: int) -> float:
        sides = zip(self.game.sides, self.game.settings.play, strict=True)
        any_jacks = any({JACK, ANY_CARD} & set(cards) for cards in self.game.sides)
        if any(play == "optimal" and (any_jacks or {KING, ACE} & set(cards)) for cards, play in sides):
            return battles_size([self.game.sides], self.game.settings, games).chain
        return 0

    def _deal(self) -> list[list[int]]:
        pack, squads = self._pack.copy(), [[card for card in cards if card in RANKS] for cards in self.game.sides]
        for unknown in ANY_TROOP, ANY_CARD:
            for squad, cards in zip(squads, self.game.sides, strict=True):
                for _ in range(cards.count(unknown)):
                    fitting = pack if unknown == ANY_CARD else [card for card in pack if card < JACK]
                    squad.append(fitting[self.random.below(len(fitting))])
                    pack.remove(squad[-1])
        return squads

    def play(self, max_rounds: int) -> Played:
        a, b = self._deal()
        sides = (show_squad(tuple(sorted(a))), show_squad(tuple(sorted(b)))) if self.deals_sides else ()
        fighters, trace = (Fighter(a), Fighter(b)), self.trace

        def note() -> None:
            if trace is not None:
                left_a, left_b = (show_squad(tuple(sorted(fighter.cards))) for fighter in fighters)
                trace.append((left_a, left_b))

        note()
        outcome, rounds = self._referee.battle(*fighters, max_rounds, note)
        return Played(outcome, max_rounds if outcome == UNFINISHED else rounds, sides)
