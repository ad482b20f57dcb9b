from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        s = {1, 2, 3}
        s.pop()
        s.add(dice.roll(2) - 1)
        k = dice.roll(2)
        return End(s.pop() + k)
