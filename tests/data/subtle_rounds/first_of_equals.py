from dataclasses import dataclass, field

from markov import End


@dataclass(frozen=True, order=True)
class Card:
    rank: int
    owner: str = field(compare=False)


CARDS = {1: Card(5, "a"), 2: Card(5, "b")}


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        rolls = [dice.roll(2) for _ in range(3)]
        return End(max(CARDS[r] for r in rolls).owner)
