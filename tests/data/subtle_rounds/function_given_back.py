from markov import End


def pick(dice, f, g):
    return f if dice.roll(2) == 1 else g


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        def one():
            return 1

        def two():
            return 2

        f = pick(dice, one, two)
        return End("a" if f == one else "b")
