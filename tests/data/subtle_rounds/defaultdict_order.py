from collections import defaultdict

from markov import End


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        d = defaultdict(int)
        rolls = [dice.roll(3) for _ in range(2)]
        n = sum(d[r] for r in rolls)
        return End("a" if list(d)[0] == 3 else "b")
