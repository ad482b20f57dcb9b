from enum import Enum

from markov import End


class Side(Enum):
    A = 1


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        Side.A.hp = dice.roll(3)
        k = dice.roll(2)
        return End(Side.A.hp + k)
