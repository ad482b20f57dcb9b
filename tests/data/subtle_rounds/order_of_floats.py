from markov import End

W = {1: 0.1, 2: 0.2, 3: 0.3}


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        rolls = [dice.roll(3) for _ in range(3)]
        return End("a" if sum(W[r] for r in rolls) > 0.6 else "b")
