"""What a designer would do instead: play a game file's `round` with `random`, taking moves at random.

    python monte_carlo.py FILE GAMES

100,000 games give a chance to about 0.3 of a percentage point.
"""

import random
import runpy
import sys
from collections import Counter

from markov import End


class Dice:
    choice, randint, randrange = map(staticmethod, (random.choice, random.randint, random.randrange))

    def roll(self, die):
        if isinstance(die, int):
            return random.randint(1, die)
        return random.choices(list(die), die.values())[0] if isinstance(die, dict) else random.choice(die)

    def pool(self, n, die):
        return tuple(sorted((self.roll(die) for _ in range(n)), reverse=True))

    def total(self, n, die):
        return sum(self.roll(die) for _ in range(n))

    def tally(self, n, die):
        return Counter(self.roll(die) for _ in range(n))

    def draw(self, n, cards):
        return tuple(sorted(random.sample(cards, n), reverse=True))

    def choose(self, side, moves, in_turn=False):
        return random.choice(list(moves))

    def score(self, points):
        pass


def main(file, games):
    (cls,) = (each for each in runpy.run_path(file).values() if isinstance(each, type) and hasattr(each, "round"))
    game, dice, outcomes = cls(), Dice(), Counter()
    for _ in range(int(games)):
        state = game.start()
        while not isinstance(state, End):
            state = game.round(state, dice)
        outcomes[state.outcome] += 1
    print(dict(outcomes))


if __name__ == "__main__":
    main(*sys.argv[1:])
