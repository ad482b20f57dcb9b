from markov import End


class Cup:
    def __init__(self):
        self.n = 3

    def total(self):
        return self.n

    def draw(self):
        self.n -= 1
        return self.n


class S:
    def __init__(self):
        self.dice = Cup()


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        s = S()
        rolls = [dice.roll(3) for _ in range(2)]
        return End("a" if sum(r * s.dice.draw() for r in rolls) >= 7 else "b")
