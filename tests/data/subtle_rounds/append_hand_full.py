from markov import End


class P:
    def __init__(self):
        self.hand = []

    def full(self):
        return len(self.hand) >= 2


def take(p, hand, rolls):
    for r in rolls:
        if not p.full():
            hand.append(r)


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        p = P()
        p.hand = []
        rolls = [dice.roll(4) for _ in range(3)]
        take(p, p.hand, rolls)
        return End("a" if sum(p.hand) >= 6 else "b")
