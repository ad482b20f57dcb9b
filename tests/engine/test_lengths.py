from fractions import Fraction

import pytest
from hypothesis import given

from markov import Chance, DiceWar, End, InputError, LimitError, length, solve
from support import Listed, Rule, dense_values, small_games


def within(game, rounds, outcome):
    """The chance of an outcome within so many rounds, from a copy of the game that carries a clock."""
    steps = {"late": End("late")}
    for time in range(rounds + 1):
        for state, step in game.steps.items():
            if isinstance(step, End):
                steps[state, time] = step
            elif time + step.rounds > rounds:
                steps[state, time] = Chance({"late": 1})
            else:
                steps[state, time] = Chance({(t, time + step.rounds): w for t, w in step.weights.items()})
    return dense_values(steps, lambda end: end == outcome)[0, 0]


@given(small_games(most_states=4))
def test_chances_by_round_equal_a_game_with_a_clock(game):
    result = solve(game)
    assert result.at(0).exactly["a"] == within(game, 0, "a")
    assert result.at(3).within["a"] == within(game, 3, "a")
    assert result.at(3).exactly["b"] == within(game, 3, "b") - within(game, 2, "b")
    assert sum(result.after(3).values()) == 1


@given(small_games())
def test_percentiles_and_the_shortest_game_agree_with_the_exact_chances_by_round(game):
    result = solve(game)

    def ended(rounds):
        return sum(result.at(rounds).within.values()) if rounds >= 0 else 0

    for percent in 25, 50, 75, 99, 100:
        share, rounds = Fraction(percent, 100), result.percentile(percent)
        if rounds is None:
            assert 1 - result.odds["endless"] <= share
            assert ended(40) < share
        else:
            assert ended(rounds - 1) < share <= ended(rounds)
    if result.shortest is None:
        assert result.odds["endless"] == 1
    else:
        assert ended(result.shortest - 1) == 0 < ended(result.shortest)


@pytest.mark.parametrize(("nudge", "median"), [(0, 1), (-1, 2), (1, 1)])
def test_a_percentile_that_floats_cannot_settle(nudge, median):
    game = Listed({0: Chance({1: 10**30 + nudge, 0: 10**30}), 1: End("a")})
    assert solve(game).percentile(50) == median


def test_a_round_far_beyond_the_end_of_a_finite_game():
    at = solve(Rule(0, lambda n: End("a") if n == 3 else Chance({n + 1: 1}))).at(10**30)
    assert (at.exactly["a"], at.within["a"]) == (0, 1)


def test_a_round_far_beyond_reach_is_refused():
    with pytest.raises(LimitError, match="fewer rounds"):
        solve(Listed({0: Chance({1: 1, 0: 2}), 1: End("a")})).at(10**12)


def test_percentiles_past_their_limit_leave_the_rest():
    result = length(DiceWar(2000, 2000))
    assert (result.mean, result.shortest, set(result.percentiles.values())) == (4_800_000, 2000, {None})
    assert "percentiles" in result.notes[0]


def test_a_users_slow_game_has_no_percentiles_but_one_that_is_only_rarely_slow_has():
    slow = {1: Chance({1: 10**12, 2: 1}), 2: End("a")}
    assert length(Listed(slow)).percentiles[5] is None
    assert length(Listed({0: Chance({1: 1, 2: 999})} | slow)).percentiles[99] == 1


def test_the_histogram_of_a_coin():
    bars = length(Listed({0: Chance({1: 1, 0: 1}), 1: End("a")})).histogram()
    assert bars == [(n, n, 0.5**n) for n in range(1, 8)]


@pytest.mark.parametrize("percent", [0, 101, 0.5, "50"])
def test_a_bad_percentile_is_refused(percent):
    with pytest.raises(InputError, match="percentile"):
        solve(DiceWar()).percentile(percent)
