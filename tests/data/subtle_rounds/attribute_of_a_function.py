from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        def hit():
            hit.n += 1

        hit.n = 0
        if dice.roll(2) == 1:
            hit()
        k = dice.roll(2)
        return End(hit.n + k)
