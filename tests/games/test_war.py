from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov import DiceWar, solve, survivors
from markov.games.war.hands import roll_weights

PICKS = ("largest", "smallest", "random")
hands = st.lists(st.sampled_from(["d1", "d2", "d4", "d6", "d20"]), min_size=1, max_size=3).map("+".join)


@pytest.mark.parametrize(("a", "b"), [(1, 1), (1, 6), (4, 12), (20, 6), (6, 6)])
def test_a_roll_equals_counting_every_pair_of_faces(a, b):
    leads = [x - y for x, y in product(range(a), range(b))]
    assert roll_weights(a, b) == (sum(lead > 0 for lead in leads), leads.count(0), sum(lead < 0 for lead in leads))


@given(st.integers(1, 200), st.integers(1, 200))
def test_equal_dice_are_a_fair_gamblers_ruin(a, b):
    result = solve(DiceWar(a, b, ties="free"))
    assert (result.odds["a"], result.mean, result.variance) == (
        Fraction(a, a + b),
        a * b,
        Fraction(a * b * (a * a + b * b - 2), 3),
    )


@settings(max_examples=40)
@given(hands, hands, st.sampled_from(PICKS))
def test_optimal_picks_never_do_worse_and_serve_either_side(a, b, other):
    best = solve(DiceWar(a, b, pick_a="optimal", pick_b=other))
    assert all(best.odds["a"] >= solve(DiceWar(a, b, pick_a=pick, pick_b=other)).odds["a"] for pick in PICKS)
    swapped = solve(DiceWar(b, a, pick_b="optimal", pick_a=other))
    assert (swapped.odds["b"], swapped.mean, sum(best.odds.values())) == (best.odds["a"], best.mean, 1)


@given(st.integers(1, 5), st.integers(0, 4), st.integers(1, 4), st.sampled_from(PICKS), st.sampled_from(PICKS))
def test_with_two_kinds_the_chance_is_the_share_of_the_worth(a, b, large, pick_a, pick_b):
    # A d6 beats a d12 in 15 ways and loses in 51, so a d6 is worth 5 where a d12 is worth 17.
    game = DiceWar(a, f"{b}d6+{large}d12", pick_a=pick_a, pick_b=pick_b)
    assert solve(game).odds["a"] == Fraction(5 * a, 5 * (a + b) + 17 * large)


def test_free_ties_that_never_end_stay_where_they_are():
    assert survivors(DiceWar("d1", "d1", ties="free"), after=2).positions == [("d1", "d1", None, 1, None)]
