from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from markov import Chance, Choice, End, InputError, solve
from markov.bounds import UnprovenError
from markov.engine.arithmetic import ExactArithmetic
from markov.engine.problem import Problem
from markov.model.model import adapt
from support import Listed, Rule, dense_values, reachable, sample, scored_games, small_games

ENDS = {"A": End("a"), "B": End("b"), "D": End("draw")}
EACH_END = dict.fromkeys(ENDS, 1)


def strategies(game, side):
    states = [s for s in reachable(game.steps, 0) if isinstance(game.steps[s], Choice) and game.steps[s].side == side]
    return [dict(zip(states, moves, strict=True)) for moves in product(*(game.steps[s].moves for s in states))]


def chance_under(game, strategy, outcome):
    steps = {state: game.steps[state] for state in reachable(game.steps, 0)}
    steps |= {state: Chance({steps[state].moves[move]: 1}, 0) for state, move in strategy.items()}
    return dense_values(steps, lambda end: end == outcome)[0]


def lead_under(game, strategy):
    return chance_under(game, strategy, "a") - chance_under(game, strategy, "b")


@settings(max_examples=sample(400))
@given(small_games(sides="ab"))
def test_best_play_equals_trying_every_strategy(game):
    result, of_a, of_b = solve(game), strategies(game, "a"), strategies(game, "b")
    assume(len(of_a) > 1 < len(of_b))
    value = max(min(lead_under(game, mine | theirs) for theirs in of_b) for mine in of_a)
    assert result.odds["a"] - result.odds["b"] == value
    # Each side's reported play achieves the value against every reply.
    mine, theirs = ({state: result.strategy[state] for state in each[0]} for each in (of_a, of_b))
    assert min(lead_under(game, mine | reply) for reply in of_b) == value
    assert max(lead_under(game, reply | theirs) for reply in of_a) == value


def mirrored(game):
    other = {"a": "b", "b": "a", "draw": "draw"}

    def turned(step):
        if isinstance(step, Choice):
            return Choice(other[step.side], step.moves)
        return End(other[step.outcome]) if isinstance(step, End) else step

    return Listed({state: turned(step) for state, step in game.steps.items()})


@settings(max_examples=sample(300))
@given(small_games(sides="ab"))
def test_a_game_and_its_mirror_image_have_mirrored_odds_and_equal_lengths(game):
    one, other = solve(game), solve(mirrored(game))
    assert one.odds == other.odds | {"a": other.odds["b"], "b": other.odds["a"]}
    assert (one.mean, one.variance, one.strategy) == (other.mean, other.variance, other.strategy)


def length_under(game, strategy):
    steps = game.steps | {state: Chance({game.steps[state].moves[move]: 1}, 0) for state, move in strategy.items()}
    steps = {state: steps[state] for state in reachable(steps, 0)}
    return dense_values(steps, lambda _: 0, lambda state: steps[state].rounds)[0]


@settings(max_examples=sample(200))
@given(small_games(sides="a"), st.booleans())
def test_a_race_that_is_always_won_is_played_for_the_quickest_finish(game, bounds):
    game = Listed(game.steps | dict.fromkeys("BD", End("a")))
    ending = [play for play in strategies(game, "a") if chance_under(game, play, "a") == 1]
    assume(ending and "quickest" in (solve(game).goal or ""))
    quickest = min(length_under(game, play) for play in ending)
    assert float(solve(game, bounds=bounds).mean) == pytest.approx(quickest, abs=1e-9)


def test_the_first_of_equal_moves_is_played_where_other_choices_matter():
    steps = {0: Choice("a", {"slow": 1, "quick": "A", "resign": "B"}), 1: Chance({"A": 1}, rounds=5)}
    assert solve(Listed(steps | ENDS)).mean == 5


def test_a_move_that_would_circle_gives_way_to_the_first_that_nears_the_goal():
    steps = {0: Choice("a", {"on": 1, "win": "A"}), 1: Choice("a", {"stay": 1, "lose": "B", "win": "A", "also": "A"})}
    assert solve(Listed(steps | ENDS)).strategy == {0: "on", 1: "win"}


def test_circling_is_played_where_it_forgoes_nothing():
    assert solve(Listed({0: Choice("a", {"stay": 0, "lose": "B"})} | ENDS)).odds["endless"] == 1


def test_a_side_seeks_its_own_win_alone_but_the_lead_where_the_other_chooses_too():
    steps = {0: Choice("b", {"safe": "D", "bold": 1}), 1: Chance({"A": 2, "B": 1})} | ENDS
    assert solve(Listed(steps)).strategy[0] == "bold"
    assert solve(Listed({"first": Choice("a", {"go": 0, "resign": "B"})} | steps)).strategy[0] == "safe"


@pytest.mark.parametrize("bounds", [False, True])
@pytest.mark.parametrize(("side", "other"), ["ab", "ba"])
def test_a_side_that_is_behind_stalls_for_ever(side, other, bounds):
    steps = {
        0: Choice(side, {"fight": 3, "wait": 1}),
        1: Choice(other, {"wait": 2, "resign": side.upper()}),
        2: Chance({0: 1, 1: 1}),
        3: Chance({side.upper(): 1, other.upper(): 2}),
    }
    assert float(solve(Listed(steps | ENDS), bounds=bounds).odds["endless"]) == 1


def test_each_moves_chance():
    result = solve(Listed({0: Choice("b", {"safe": "D", "bold": 1}), 1: Chance({"A": 2, "B": 1})} | ENDS))
    assert result.moves(0) == {"safe": 0, "bold": Fraction(1, 3)}
    with pytest.raises(InputError, match="No side has a choice"):
        result.moves(1)


@settings(max_examples=sample(200))
@given(small_games(sides="a", most_states=5))
def test_the_other_outcome_settles_what_a_lone_sides_goal_leaves_equal(game):
    odds = solve(game).odds
    best = max((chance_under(game, play, "a"), -chance_under(game, play, "b")) for play in strategies(game, "a"))
    assert (odds["a"], -odds["b"]) == best


def test_a_side_does_not_circle_to_deny_the_other_at_the_cost_of_its_own_chance():
    steps = {0: Choice("a", {"stay": 0, "wild": 1, "calm": 2}), 1: Chance({"A": 1, "B": 2}), 2: Chance(EACH_END)}
    assert solve(Listed(steps | ENDS)).strategy == {0: "calm"}


def test_noughts_and_crosses_is_a_draw():
    lines = [slice(i, i + 3) for i in (0, 3, 6)] + [slice(i, 9, 3) for i in range(3)] + [slice(0, 9, 4), slice(2, 7, 2)]

    def step(board):
        for side in "ab":
            if any(board[line] == side * 3 for line in lines):
                return End(side)
        side = "ba"[board.count(".") % 2]
        moves = {i: board[:i] + side + board[i + 1 :] for i in range(9) if board[i] == "."}
        return Choice(side, moves) if moves else End("draw")

    assert solve(Rule("." * 9, step)).odds["draw"] == 1


@settings(max_examples=sample(200))
@given(small_games(sides="ab") | scored_games())
def test_ruling_moves_out_with_floats_changes_nothing(game):
    problem = Problem(adapt(game))
    exactly = ExactArithmetic(problem).choices[1]
    with suppress(UnprovenError):
        assert not exactly or problem.floats.best_play.targets == exactly


def score_under(game, strategy):
    steps = game.steps | {state: Chance({game.steps[state].moves[move]: 1}, 0) for state, move in strategy.items()}
    steps = {state: steps[state] for state in reachable(steps, 0)}
    steps = {state: End(step.score or 0) if isinstance(step, End) else step for state, step in steps.items()}
    return dense_values(steps, lambda score: score, lambda state: steps[state].score or 0)[0]


@given(scored_games())
def test_the_mean_score_equals_trying_every_strategy(game):
    of_a, of_b = strategies(game, "a"), strategies(game, "b")
    score = solve(game).score
    assert score == max(min(score_under(game, mine | theirs) for theirs in of_b) for mine in of_a)
