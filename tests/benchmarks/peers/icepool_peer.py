"""Icepool's absorbing chain solver."""

from icepool import Die
from icepool.population.markov_chain import absorbing_markov_chain
from models import main, winner


def solve(_name, start, step):
    # The public map(repeat="inf") and mean_time_to_absorb() each call this and drop half of its answer.
    end, mean = absorbing_markov_chain(Die([start]), lambda state: state if winner(state) else Die(step(*state)))
    who = end.map(winner, star=False)
    return {name: who.probability(name) for name in ("a", "b", "draw")} | {"mean": mean}


if __name__ == "__main__":
    main(solve)
