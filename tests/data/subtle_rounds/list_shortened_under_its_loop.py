from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        units = [1, 2, 3, 4]
        n = 0
        for u in reversed(units):
            n += u
            if dice.roll(2) == 1:
                del units[:2]
        return End(n)
