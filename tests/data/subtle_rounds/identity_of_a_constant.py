from dataclasses import dataclass

from markov import End


@dataclass(frozen=True)
class Weapon:
    d: int


class Arms:
    AXE = Weapon(2)
    BOW = Weapon(3)


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        w = Arms.AXE if dice.roll(2) == 1 else Arms.BOW
        k = dice.roll(w.d)
        j = dice.roll(2)
        return End("a" if w is Arms.AXE and k + j > 2 else "b")
