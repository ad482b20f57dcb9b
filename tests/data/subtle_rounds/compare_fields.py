from dataclasses import dataclass

from markov import End


@dataclass(order=True)
class R:
    rank: int = 0
    kicker: int = 0


A, B = R(), R()


class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        run = dice.pool(5, 10)
        if len(set(run)) < 5 or run[0] - run[4] != 4:  # only a straight earns the bonus game
            return End("b")
        A.rank = dice.roll(3)
        B.rank = dice.roll(3)
        A.kicker = dice.roll(2)
        B.kicker = dice.roll(2)
        return End("a" if A > B else "b")
