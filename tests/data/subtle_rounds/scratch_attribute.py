from markov import End


class Game:
    def __init__(self):
        self.crit = False

    def start(self):
        return 0

    def round(self, state, dice):
        self.crit = dice.roll(20) + dice.roll(20) == 39
        bonus = dice.roll(2)
        return End("a" if self.crit and bonus == 2 else "b")
