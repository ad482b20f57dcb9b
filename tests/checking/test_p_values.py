from fractions import Fraction
from math import comb, exp, log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from markov.checking.statistics.p_values import (
    Scored,
    binomial_tail,
    binomial_test,
    fisher,
    total_test,
)
from markov.checking.statistics.power import detectable_error


def tail_by_hand(times, games, chance):
    return sum(comb(games, k) * chance**k * (1 - chance) ** (games - k) for k in range(max(times, 0), games + 1))


@given(st.integers(1, 150), st.integers(-1, 151), st.fractions(0, 1, max_denominator=1000))
def test_the_binomial_tail_is_exact(games, times, chance):
    expected = float(tail_by_hand(times, games, chance))
    assert binomial_tail(times, games, float(chance), float(1 - chance)) == pytest.approx(
        expected, rel=1e-9, abs=1e-300
    )


def test_the_binomial_tail_of_millions_of_games_is_near_the_normal_one():
    assert binomial_tail(2_002_000, 4_000_000, 0.5, 0.5) == pytest.approx(0.02275, rel=2e-3)
    assert binomial_tail(1, 10**12, 1e-15, 1 - 1e-15) == pytest.approx(1e-3, rel=1e-2)
    assert 0.02275 < binomial_tail(5 * 10**11 + 10**6, 10**12, 0.5, 0.5) < 0.14


@pytest.mark.parametrize("games", [1, 5, 40])
@pytest.mark.parametrize("chance", [Fraction(1, 1000), Fraction(1, 3), Fraction(99, 100)])
@pytest.mark.parametrize("level", [0.001, 0.05, 0.3])
def test_no_test_raises_more_false_alarms_than_its_level(games, chance, level):
    chances = np.array([float(1 - chance), float(chance)])
    for test in (
        lambda k: binomial_test(k, games, chances[1], chances[0]),
        lambda k: total_test([Scored(np.array([games - k, k], float), chances, np.array([0.0, 7.0]))]),
    ):
        alarms = [k for k in range(games + 1) if test(k) <= level]
        assert sum(tail_by_hand(k, games, chance) - tail_by_hand(k + 1, games, chance) for k in alarms) <= level


def test_chernoffs_bound_on_a_coin_is_the_known_one():
    found = total_test([Scored(np.array([30.0, 70.0]), np.array([0.5, 0.5]), np.array([0.0, 1.0]))])
    assert found == pytest.approx(2 * exp(-100 * (0.7 * log(1.4) + 0.3 * log(0.6))), rel=1e-2)


def test_fishers_combination():
    assert fisher([0.2]) == pytest.approx(0.2)
    assert fisher([0.1, 0.05]) == pytest.approx(0.005 * (1 - log(0.005)))


def test_the_detectable_error_is_near_the_textbook_power_formula():
    assert detectable_error(10_000, 0.5, 0.001) == pytest.approx((3.2905 + 0.8416) * 0.005, rel=0.01)


@pytest.mark.parametrize("chance", [0.5, 0.4, 0.05])
def test_the_detectable_error_has_the_power_that_it_claims(chance):
    """By SciPy's binomial distribution, and also where the expected count is whole."""
    for games in (*range(200, 400, 7), 320, 1000, 10_000):
        wins = np.arange(games + 1)
        fails = 2 * np.minimum(binom.cdf(wins, games, chance), binom.sf(wins - 1, games, chance)) <= 0.001
        error = detectable_error(games, chance, 0.001)
        powers = [binom.pmf(wins[fails], games, p).sum() for p in (chance - error, chance + error) if 0 <= p <= 1]
        assert min(powers) == pytest.approx(0.8, abs=1e-3), games
