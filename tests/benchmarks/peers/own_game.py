"""Our engine on the peers' own model, as a user's game would use it."""

from models import main, winner

import markov


class Game:
    def __init__(self, start, weights):
        self.start, self._weights = lambda: start, weights

    def step(self, state):
        return markov.End(name) if (name := winner(state)) else markov.Chance(self._weights(*state))


def solve(_name, start, step):
    result = markov.solve(Game(start, step))
    return {name: result.odds[name] for name in ("a", "b", "draw")} | {"mean": result.mean}


if __name__ == "__main__":
    main(solve)
