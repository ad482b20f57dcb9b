from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        return End("a" if sum(0.1 * dice.roll(3) for _ in range(4)) >= 0.8 else "b")
