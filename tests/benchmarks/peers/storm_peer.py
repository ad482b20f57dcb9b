"""Storm, with an explicit matrix and its exact solver. One solve for the expected visits gives every answer."""

from collections import Counter

import stormpy
from models import main, winner
from stormpy import Rational
from stormpy.datastructures import BitVector, SparseMatrixBuilder
from stormpy.models import SparseDtmc, SparseModelComponents, StateLabeling


def solve(_name, start, step):
    states, index = [start], {start: 0}
    matrix = SparseMatrixBuilder[Rational](force_dimensions=False, has_custom_row_grouping=False)
    exits = []  # a state's number, a winner, and the chance of ending that way in one step
    for i, state in enumerate(states):
        weights = {state: 1} if winner(state) else step(*state)
        total, ends = sum(weights.values()), Counter()
        for target, weight in weights.items():
            if target not in index:
                index[target] = len(states)
                states.append(target)
            if name := winner(target):
                ends[name] += weight
        for j, weight in sorted((index[target], weight) for target, weight in weights.items()):
            matrix.add_next_value(i, j, Rational(f"{weight}/{total}"))
        if not winner(state):
            exits += [(i, name, Rational(f"{weight}/{total}")) for name, weight in ends.items()]
    labels = StateLabeling(len(states))
    labels.add_label("init")
    labels.set_states("init", BitVector(len(states), [0]))
    model = SparseDtmc[Rational](SparseModelComponents[Rational](matrix.build(), labels))
    visits = stormpy.analysis.compute_expected_number_of_visits(model)
    answer = dict.fromkeys(("a", "b", "draw"), Rational(0))
    for i, name, chance in exits:
        answer[name] = answer[name] + visits.get_value(i) * chance
    live = (visits.get_value(i) for i, state in enumerate(states) if not winner(state))
    return answer | {"mean": sum(live, Rational(0))}


if __name__ == "__main__":
    main(solve)
