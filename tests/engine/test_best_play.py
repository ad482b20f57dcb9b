from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings

from markov import Chance, Choice, End, InputError, solve
from support import Listed, dense_values, reachable, small_games

ENDS = {"A": End("a"), "B": End("b"), "D": End("draw")}


def strategies(game, side):
    states = [s for s in reachable(game.steps, 0) if isinstance(game.steps[s], Choice) and game.steps[s].side == side]
    return [dict(zip(states, moves, strict=True)) for moves in product(*(game.steps[s].moves for s in states))]


def chance_under(game, strategy, outcome):
    steps = {state: game.steps[state] for state in reachable(game.steps, 0)}
    steps |= {state: Chance({steps[state].moves[move]: 1}, 0) for state, move in strategy.items()}
    return dense_values(steps, lambda end: end == outcome)[0]


@settings(max_examples=300)
@given(small_games(sides="ab"))
def test_best_play_equals_trying_every_strategy(game):
    result, of_a, of_b = solve(game), strategies(game, "a"), strategies(game, "b")
    goal, seeker, other = ("b", of_b, of_a) if of_a == [{}] else ("a", of_a, of_b)
    value = max(min(chance_under(game, mine | theirs, goal) for theirs in other) for mine in seeker)
    assert result.odds[goal] == value
    # Each side's reported play achieves the value against every reply.
    mine, theirs = ({state: result.strategy[state] for state in each[0]} for each in (seeker, other))
    assert min(chance_under(game, mine | reply, goal) for reply in other) == value
    assert max(chance_under(game, reply | theirs, goal) for reply in seeker) == value


def test_the_first_of_equal_moves_is_played():
    steps = {0: Choice("a", {"slow": 1, "quick": "A"}), 1: Chance({"A": 1}, rounds=5)}
    assert solve(Listed(steps | ENDS)).mean == 5


def test_a_move_that_would_circle_gives_way_to_the_first_that_nears_the_goal():
    steps = {0: Choice("a", {"on": 1, "win": "A"}), 1: Choice("a", {"stay": 1, "lose": "B", "win": "A", "also": "A"})}
    assert solve(Listed(steps | ENDS)).strategy == {0: "on", 1: "win"}


def test_circling_is_played_where_it_forgoes_nothing():
    assert solve(Listed({0: Choice("a", {"stay": 0, "lose": "B"})} | ENDS)).odds["endless"] == 1


def test_b_seeks_its_own_win_alone_but_only_resists_where_a_chooses_too():
    steps = {0: Choice("b", {"safe": "D", "bold": 1}), 1: Chance({"A": 1, "B": 1})} | ENDS
    assert solve(Listed(steps)).strategy[0] == "bold"
    assert solve(Listed({"first": Choice("a", {"go": 0, "resign": "B"})} | steps)).strategy[0] == "safe"


def test_each_moves_chance():
    result = solve(Listed({0: Choice("b", {"safe": "D", "bold": 1}), 1: Chance({"A": 2, "B": 1})} | ENDS))
    assert result.moves(0) == {"safe": 0, "bold": Fraction(1, 3)}
    with pytest.raises(InputError, match="No side has a choice"):
        result.moves(1)
