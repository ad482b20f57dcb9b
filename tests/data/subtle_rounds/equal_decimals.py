from decimal import Decimal

from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        x = Decimal(dice.choice(["1.0", "1.00"]))
        k = dice.roll(2)
        return End(str(x) * k)
