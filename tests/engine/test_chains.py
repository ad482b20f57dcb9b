import math
import random
import sys
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given

from markov import Chance, Choice, End, InputError, solve
from markov.engine import absorption
from markov.engine.chain import explore
from markov.engine.exact import birth_death, cycles, elimination, lifting
from support import Listed, Rule, chances, dense_values, small_games


@given(small_games())
def test_odds_and_moments_equal_a_dense_solve(game):
    result, steps = solve(game), game.steps
    for outcome in "a", "b", "draw":
        odds = dense_values(steps, lambda end, outcome=outcome: end == outcome)
        time_to = dense_values(steps, lambda _: 0, lambda state, odds=odds: steps[state].rounds * odds[state])
        assert result.odds[outcome] == odds[0]
        assert result.mean_given[outcome] == (time_to[0] / odds[0] if odds[0] else None)
    assert sum(result.odds.values()) == 1
    if result.odds["endless"]:
        assert (result.mean, result.variance) == (math.inf, None)
    else:
        mean = dense_values(steps, lambda _: 0, lambda state: steps[state].rounds)
        square = dense_values(steps, lambda _: 0, lambda s: steps[s].rounds * (2 * mean[s] - steps[s].rounds))
        assert (result.mean, result.variance) == (mean[0], square[0] - mean[0] ** 2)


@given(small_games())
def test_solving_backwards_for_every_start_equals_solving_forwards_from_each(game):
    chain = explore(game, list(game.steps))
    forwards = [absorption.summary(chain, start) for start in chain.starts]
    assert absorption.means(chain, chain.starts) == [each.mean for each in forwards]
    for outcome in "a", "endless":
        assert absorption.chances(chain, outcome, chain.starts) == [each.odds[outcome] for each in forwards]


def test_a_start_that_is_already_over():
    result = solve(Listed({0: End("cake")}))
    assert result.odds == {"a": 0, "b": 0, "draw": 0, "endless": 0, "cake": 1}
    assert (result.mean, result.variance, result.shortest, result.percentile(100)) == (0, 0, 0, 0)
    with pytest.raises(KeyError):
        result.odds["pie"]


def test_a_tiny_chance_is_kept():
    result = solve(Listed({0: Chance({0: 10**55 - 1, 1: 1}), 1: End("a")}))
    assert (result.odds["a"], result.mean, result.variance) == (1, 10**55, 10**110 - 10**55)


def test_answers_are_plain_fractions_and_leave_the_interpreter_as_it_was():
    limits = sys.get_int_max_str_digits(), sys.getrecursionlimit()
    result = solve(Listed({0: Chance({1: 1, 2: 10**5000}), 1: End("a"), 2: End("b")}))
    assert {type(result.odds["a"]), type(result.odds["a"].denominator)} == {Fraction, int}
    assert repr(result) == "<Solution: a 1 in 1.0e5000, b >99.99%; mean length 1>"
    assert (sys.get_int_max_str_digits(), sys.getrecursionlimit()) == limits


@pytest.mark.slow
def test_two_hundred_thousand_states_in_a_line():
    result = solve(Rule(0, lambda n: End("a") if n == 200_000 else Chance({n: 1, n + 1: 2})))
    assert (result.odds["a"], result.mean) == (1, 300_000)


def test_a_long_biased_walk_equals_the_gamblers_ruin_formula():
    result = solve(Rule(10_000, lambda n: Chance({n - 1: 2, n + 1: 1}) if 0 < n < 20_000 else End("a" if n else "b")))
    win = Fraction(2**10_000 - 1, 2**20_000 - 1)
    assert (result.odds["a"], result.mean) == (win, 3 * (10_000 - 20_000 * win))


def tangle(seed, count, jumps, heaviest=9):
    """A ring of states with random weights, some of which also jump elsewhere or end."""
    rng = random.Random(seed)
    steps = {}
    for state in range(count):
        targets = [(state - 1) % count, (state + 1) % count, *[state] * rng.randrange(2)]
        if not state or rng.random() < jumps / 10:
            targets += [rng.choice("AB"), *rng.sample(range(count), jumps)]
        steps[state] = Chance({target: rng.randint(1, heaviest) for target in targets}, rng.randrange(3))
    return Listed(steps | {"A": End("a"), "B": End("b")})


def answers(game):
    result = solve(game)
    return result.odds, result.mean, result.variance, result.endings


@pytest.mark.parametrize("seed", range(10))
def test_skipping_birth_death_segments_changes_nothing(seed, monkeypatch):
    game = tangle(seed, 120, 1)
    assert birth_death.skips(explore(game, [0]), 0)
    shortened = answers(game)
    monkeypatch.setattr(absorption, "skips", lambda *_: {})
    assert answers(game) == shortened


def by_elimination_alone(game, monkeypatch):
    monkeypatch.setattr(cycles, "_has_much_fill_in", lambda _: False)
    monkeypatch.setattr(elimination, "_is_dense", lambda _: False)
    return answers(game)


def spy(monkeypatch, owner, name):
    """The list that will hold what the function returns."""
    returned, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given, **named: returned.append(real(*given, **named)) or returned[-1])
    return returned


def test_the_dense_solver_equals_sparse_elimination(monkeypatch):
    game = tangle(1, 60, 10)
    monkeypatch.setattr(cycles, "_has_much_fill_in", lambda _: False)
    cores = spy(monkeypatch, cycles.System, "solved_densely")
    found = answers(game)
    assert any(numerators for numerators, _ in cores)
    assert found == by_elimination_alone(game, monkeypatch)


@pytest.mark.parametrize(("seed", "heaviest"), [(0, 9), (1, 9), (2, 10**4), (3, 10**12)])
def test_fractions_lifted_from_floats_equal_sparse_elimination(seed, heaviest, monkeypatch):
    game, lifted = tangle(seed, 50, 10, heaviest), spy(monkeypatch, lifting.Lifter, "solve")
    found = answers(game)
    assert any(lifted)
    assert found == by_elimination_alone(game, monkeypatch)


@pytest.mark.parametrize("stake", [10**6, 10**13, 10**55])
def test_a_tangle_that_is_too_seldom_left_for_floats(stake, monkeypatch):
    rng = random.Random(1)
    steps = {s: Chance({t: stake * rng.randint(1, 3) for t in rng.sample(range(45), 10)}) for s in range(45)}
    steps |= {s: Chance(steps[s].weights | {end: 1}) for s, end in ((3, "A"), (4, "B"))}
    game = Listed(steps | {"A": End("a"), "B": End("b")})
    assert answers(game) == by_elimination_alone(game, monkeypatch)


def test_a_wrong_guess_at_the_fractions_is_never_returned(monkeypatch):
    game, real = tangle(0, 50, 10), lifting._Division._unknowns

    def one_too_many(division, count):
        fractional_bits = (count - division.whole_digits) * division.bits
        return (unknown + (1 << fractional_bits) for unknown in real(division, count))

    monkeypatch.setattr(lifting._Division, "_unknowns", one_too_many)
    assert answers(game) == by_elimination_alone(game, monkeypatch)


def test_three_gamblers_last_as_long_as_engels_formula_says(monkeypatch):
    def step(coins):
        moves = permutations(range(3), 2)
        after = (tuple(n + (k == i) - (k == j) for k, n in enumerate(coins)) for i, j in moves)
        return End("a") if 0 in coins else Chance(dict.fromkeys(after, 1))

    lifted = spy(monkeypatch, lifting.Lifter, "solve")
    assert solve(Rule((6, 9, 15), step)).mean == Fraction(3 * 6 * 9 * 15, 30)
    assert any(lifted)


@given(small_games())
def test_folding_steps_that_take_no_time_changes_nothing(game):
    steps = {"pick": Chance({("roll", state): 1 + state % 2 for state in game.steps if isinstance(state, int)}, 0)}
    steps |= {roll: Chance({roll: 2, roll[1]: 3, "pick": 1}, 2) for roll in steps["pick"].weights} | game.steps
    result = solve(Listed(steps))
    assert result.odds["a"] == dense_values(steps, lambda end: end == "a")["pick"]
    if not result.odds["endless"]:
        assert result.mean == dense_values(steps, lambda _: 0, lambda state: steps[state].rounds)["pick"]


def test_weights_may_be_fractions_with_whole_numbers_and_zeros_among_them():
    assert chances(Chance({"x": Fraction(1, 3), "y": Fraction(2, 3), "z": 0})) == {
        "x": Fraction(1, 3),
        "y": Fraction(2, 3),
    }


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Chance({1: 0.5, 2: 0.5}), "float"),
        (lambda: Chance({1: 2, 2: -1}), "negative"),
        (lambda: Chance({1: Fraction(1, 2), 2: 1}), "add up to"),
        (lambda: Chance({1: Fraction(2)}), "add up to"),
        (lambda: Chance({}), "at least one"),
        (lambda: Chance({1: 0}), "at least one"),
        (lambda: Chance([1, 2]), "mapping"),
        (lambda: Chance({1: 1}, rounds=-1), "whole number"),
        (lambda: Chance({1: 1}, rounds=0.5), "whole number"),
        (lambda: Choice(["a"], {"go": 1}), "name of an outcome"),
        (lambda: Choice("a", {}), "one or more"),
        (lambda: End("endless"), "another name"),
        (lambda: End([]), "hashable"),
        (lambda: solve(Rule([], End)).odds, "hashable"),
        (lambda: solve(Rule(0, lambda _: None)).odds, "must return"),
        (lambda: solve(Listed), "an object with the methods"),
    ],
)
def test_a_faulty_game_is_refused(make, words):
    with pytest.raises(InputError, match=words):
        make()


@pytest.mark.parametrize("first", [int, np.int64, np.uint64])
def test_numpy_weights_that_add_up_past_64_bits_are_exact_and_quiet(first):
    weights = {"won": first(2**63 - 1), "lost": np.int64(2**63 - 2), "level": np.int64(5)}

    class Rolled:
        def start(self):
            return 0

        def round(self, _state, dice):
            return End("a" if dice.roll(weights) == "won" else "b")

    for game in Rolled(), Listed({0: Chance(weights), "won": End("a"), "lost": End("b"), "level": End("b")}):
        assert solve(game).odds["a"] == Fraction(2**63 - 1, 2**64 + 2)
