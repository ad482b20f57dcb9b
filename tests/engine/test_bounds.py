"""Bounds hold the exact value, and are narrow, or are not given."""

import math
import pickle
import random
from dataclasses import fields, is_dataclass
from fractions import Fraction
from operator import add, mul, sub, truediv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import markov
from markov import BloodDice, Bounds, Chance, Choice, DestinyBattle, DiceWar, End, LimitError, limits, solve
from markov.bounds import UnprovenError, around
from markov.display import number, percentage
from markov.engine.bounded import float_chain, guesses, levels, proofs
from markov.engine.bounded.fixed_play import FixedPlay
from markov.engine.problem import Problem
from markov.engine.solver import Solver
from markov.examples.chutes import ChutesAndLadders
from markov.examples.pig import Pig
from markov.examples.threes import Threes
from markov.model.model import adapt
from support import Listed, Rule, sample, scored_games, small_games


@pytest.fixture(autouse=True)
def as_if_large(monkeypatch):
    """These games are small, but are there to test what large ones do with moves that floats cannot tell apart."""
    monkeypatch.setattr(float_chain, "_FEW_STATES", 0)


def assert_holds(bounded, exact):
    """The two answers are the same, but that each fraction is replaced by narrow bounds on it."""
    if isinstance(exact, Fraction):
        assert bounded.low <= exact <= bounded.high
        assert bounded.high - bounded.low <= 1e-9 * max(1, abs(exact))
    elif isinstance(exact, dict):
        assert bounded.keys() == exact.keys()
        for key in exact:
            assert_holds(bounded[key], exact[key])
    elif isinstance(exact, list | tuple):
        for pair in zip(bounded, exact, strict=True):
            assert_holds(*pair)
    elif is_dataclass(exact):
        names = [field.name for field in fields(exact) if field.compare and field.name != "game"]
        assert_holds(*({name: getattr(each, name) for name in names} for each in (bounded, exact)))
    else:
        assert bounded == exact


def in_floats(game):
    """The solver that has no fractions to fall back on."""
    solver = Solver(Problem(adapt(game))).giving(True)
    solver.arithmetic = solver.bounded
    return solver


def tangle(seed, size, exit_weight, heaviest, sides=""):
    """Random steps, of which every tenth may leave."""
    pick, steps = random.Random(seed), {}
    for state in range(size):
        targets = [(state + 1) % size, *pick.sample(range(size), 2)]
        if sides and state % 3 == 1:
            steps[state] = Choice(pick.choice(sides), {i: target - target % 3 for i, target in enumerate(targets)})
        else:
            weights = {target: pick.randint(1, heaviest) for target in targets}
            steps[state] = Chance(weights | ({pick.choice("AB"): exit_weight} if state % 10 == 0 else {}))
    return Listed(steps | {"A": End("a"), "B": End("b")})


@given(small_games())
def test_every_answer_on_a_random_chain(game):
    bounded, exact = solve(game, bounds=True), solve(game)
    for name in "odds", "mean", "variance", "mean_given", "shortest", "endings":
        assert_holds(getattr(bounded, name), getattr(exact, name))
    assert_holds((bounded.at(3), bounded.after(2)), (exact.at(3), exact.after(2)))
    assert bounded.percentile(50) == exact.percentile(50)


@given(small_games("ab"))
def test_the_value_of_a_random_game(game):
    bounded, exact = solve(game, bounds=True), solve(game)
    assert_holds(bounded.odds, exact.odds)
    for state in exact.strategy:
        assert_holds(bounded.moves(state), exact.moves(state))


@given(scored_games())
@settings(max_examples=sample(60))
def test_the_score_of_a_random_game(game):
    assert_holds(solve(game, bounds=True).score, solve(game).score)


@pytest.mark.parametrize("sides", ["", "a", "ab"])
@pytest.mark.parametrize("seed", range(3))
def test_floats_alone_bound_a_tangle(seed, sides, monkeypatch):
    monkeypatch.setattr(guesses, "_SMALL", 8)
    monkeypatch.setattr(guesses, "_FACTORISED_AT_ONCE", 20 if seed else 1000)
    monkeypatch.setattr(proofs, "_ROWS_AT_ONCE", 7)
    game = tangle(seed, 90, 1, 9, sides)
    assert_holds(in_floats(game).chances("a"), [solve(game).odds["a"]])


@pytest.mark.parametrize("wide", [1, 40, 400])
@pytest.mark.parametrize("seed", range(3))
def test_a_chain_is_solved_level_by_level(seed, wide, monkeypatch):
    for module in guesses, levels:
        monkeypatch.setattr(module, "WIDE", wide)
    pick, steps = random.Random(seed), {}
    for state in range(300):
        targets = [each if each < 300 else "AB"[each % 2] for each in pick.sample(range(state + 1, state + 60), 3)]
        if state % 3 == 1:
            steps[state] = Choice(pick.choice("ab"), dict(enumerate(targets)))
        else:
            back = {max(0, state - pick.randint(0, 9)): 1} if state % 7 == 0 else {}
            steps[state] = Chance({target: pick.randint(1, 9) for target in targets} | back)
    game = Listed(steps | {"A": End("a"), "B": End("b")})
    assert_holds(in_floats(game).chances("a"), [solve(game).odds["a"]])


@pytest.mark.parametrize("digits", [3, 6, 9, 12, 15, 18, 55, 400])
@pytest.mark.parametrize("sides", ["", "ab"])
def test_a_tangle_that_is_seldom_left(digits, sides):
    game = tangle(digits, 30, 1, 10**digits, sides)
    bounded, exact = solve(game, bounds=True), solve(game)
    assert_holds(bounded.odds, exact.odds)
    if digits < 300 and not sides:
        assert_holds(bounded.mean, exact.mean)


def test_a_loop_that_is_left_once_in_1e55_rounds_needs_no_fractions():
    game = Listed({0: Chance({0: 3 * 10**55, "A": 1, "B": 2}), "A": End("a"), "B": End("b")})
    floats = in_floats(game)
    assert_holds([*floats.chances("a"), floats.means()[0]], [Fraction(1, 3), Fraction(10**55 + 1)])


def haddad_monmege(n):
    """A first step goes left with the chance 7/10. Each further one goes on, or back to the start, with equal chances.

    Either end is as hard to reach, so the left is with the chance 7/10. Iteration gains about 2^-n a step.
    """

    def step(place):
        if abs(place) == n:
            return End("a" if place < 0 else "b")
        return Chance({place + (1 if place > 0 else -1): 1, 0: 1} if place else {-1: 7, 1: 3})

    return Rule(0, step)


@pytest.mark.parametrize("n", [5, 20, 35, 45, 52, 60, 100, 500])
def test_the_chain_on_which_iteration_seems_to_converge(n):
    bounded = solve(haddad_monmege(n), bounds=True)
    assert_holds([bounded.odds["a"], bounded.mean], [Fraction(7, 10), Fraction(3 * 2 ** (n - 1) - 2)])
    try:
        (chance,) = in_floats(haddad_monmege(n)).chances("a")
    except UnprovenError:
        assert n > 20
    else:
        assert chance.low <= Fraction(7, 10) <= chance.high


@pytest.mark.parametrize("error", [1e-13, 1e-6, 0.1])
def test_a_bad_guess_gives_wide_bounds_or_none_but_never_wrong_ones(error, monkeypatch):
    values, game = guesses.ApproximateSolver.values, tangle(1, 40, 1, 9)
    monkeypatch.setattr(guesses.ApproximateSolver, "values", lambda *given: values(*given) * (1 + error))
    (chance,) = in_floats(game).chances("a")
    assert chance.low <= solve(game).odds["a"] <= chance.high
    assert_holds(solve(game, bounds=True).odds, solve(game).odds)


def test_the_strategy_is_sound_where_best_play_never_comes():
    steps = {
        "start": Choice("a", {"win": "a", "blunder": "reply"}),
        "reply": Choice("b", {"settle": "draw", "win": "b"}),
    }
    game = Listed(steps | {outcome: End(outcome) for outcome in ("a", "b", "draw")})
    assert solve(game, bounds=True).strategy == {"start": "win", "reply": "win"}


def test_advice_settles_nearly_equal_moves_or_says_that_it_did_not(monkeypatch):
    tosses = {edge: Chance({"a": 10**20 + edge, "b": 10**20}) for edge in (0, 1)}
    game = Listed({"start": Choice("a", {"fair": 0, "loaded": 1}), **tosses, "a": End("a"), "b": End("b")})
    advice = markov.advise(game, bounds=True)
    assert (advice.best.move, advice.tips) == ("loaded", ())
    monkeypatch.setattr(limits, "PATIENCE", -1)
    assert "cannot tell" in markov.advise(game, bounds=True).tips[-1]


def test_many_outcomes_are_bounded_at_once(monkeypatch):
    def walk(at):
        return End(abs(at)) if abs(at) > 30 else Chance({at + step: step % 3 + 1 for step in range(-20, 15)})

    exact = solve(Rule(0, walk)).odds
    asked, chances = [], FixedPlay.chances
    monkeypatch.setattr(FixedPlay, "chances", lambda *given: asked.append(1) or chances(*given))
    assert_holds(solve(Rule(0, walk), bounds=True).odds, exact)
    assert len(asked) <= 4 < 20 < len(exact)


def test_a_small_game_has_the_lengths_of_its_exact_best_play(monkeypatch):
    monkeypatch.undo()
    slow = Chance({"a": 10**45, "draw": 1}, 3)
    game = Listed({"start": Choice("a", {"slow": 1, "sure": "a"}), 1: slow, "a": End("a"), "draw": End("draw")})
    solution = solve(game, bounds=True)
    assert solution.strategy == {"start": "sure"}
    assert_holds([solution.mean, solution.mean_given["a"]], [Fraction(0), Fraction(0)])


def test_a_mean_too_large_for_floats_asks_for_fractions():
    game = Listed({"wait": Chance({"wait": 10**400, "a": 1}), "a": End("a")})
    with pytest.raises(markov.LimitError, match=r"Leave out --bounds \(bounds=True in Python\)\.$"):
        _ = solve(game, bounds=True).mean


def test_moves_that_floats_cannot_tell_apart():
    rolls = {move: Chance({"A": 10**30 + move, "B": 10**30}) for move in (1, 2)}
    game = Listed({0: Choice("a", {"worse": 1, "better": 2}), **rolls, "A": End("a"), "B": End("b")})
    assert_holds(solve(game, bounds=True).odds["a"], Fraction(10**30 + 2, 2 * 10**30 + 2))


@pytest.mark.parametrize(
    "task",
    [
        lambda **more: markov.length(BloodDice(4, 3), 5, **more),
        lambda **more: markov.length(Pig(8), **more).mean_given.keys(),
        lambda **more: markov.survivors(BloodDice(8, 7), **more),
        lambda **more: markov.survivors(DiceWar(3, 3), 6, **more),
        lambda **more: markov.survivors(DestinyBattle("K 7", "9 A"), **more),
        lambda **more: markov.advise(DiceWar("d4+d8", "2d6"), **more),
        lambda **more: markov.advise(DestinyBattle("J 2", "9 K"), **more),
        lambda **more: markov.advise(Threes(2), **more),
        lambda **more: markov.table(BloodDice, "0..3", "1..3", show="all,median", **more),
        lambda **more: markov.table(Threes, vary={"hand": "1..2"}, show="score", **more),
        lambda **more: markov.need(BloodDice, "2..3", "80%", **more),
        lambda **more: markov.need(DiceWar, 6, "50%", **more),  # which six dice meet exactly
    ],
)
def test_each_task_gives_bounds_on_its_exact_answer(task):
    assert_holds(task(bounds=True), task())


@pytest.mark.parametrize(
    ("game", "published"),
    [
        (ChutesAndLadders(), "0.507911593869933"),
        (DiceWar("2d4+3d6+d8+2d10+d12+d20", "d4+4d6+2d8+d10+2d12", pick="random"), "0.556017265303897"),
    ],
    ids=["chutes", "war"],
)
def test_values_from_another_solver(game, published):
    chance = solve(game, bounds=True).odds["a"]
    assert chance.low - 1e-12 <= Fraction(published) <= chance.high + 1e-12


def test_a_mean_given_an_outcome_too_rare_for_floats_is_exact_or_left_out(monkeypatch):
    game = Listed({0: Chance({"A": 10**400, "B": 1}), "A": End("a"), "B": End("b")})
    assert_holds(markov.length(game, bounds=True).mean_given, {"a": Fraction(1), "b": Fraction(1), "draw": None})
    monkeypatch.setattr("markov.engine.arithmetic.ExactArithmetic.admit", lambda *_: limits.require_fractions(2))
    found = markov.length(game, bounds=True)
    assert_holds(found.mean_given, {"a": Fraction(1), "b": None, "draw": None})
    assert "too rare" in found.notes[0]


def test_bounds_survive_a_pickle():
    copied = pickle.loads(pickle.dumps(solve(BloodDice(2, 2), bounds=True)))
    assert_holds(copied.mean, solve(BloodDice(2, 2)).mean)


@given(
    st.fractions(-(10**9), 10**9), st.fractions(Fraction(1, 10**6), 10**9), st.sampled_from([add, sub, mul, truediv])
)
def test_arithmetic_rounds_outwards(x, y, operation):
    for found in operation(around(x), around(y)), operation(around(x), y), operation(x, around(y)):
        assert found.low <= operation(x, y) <= found.high


@given(st.fractions(0, 1, max_denominator=10**5), st.integers(1, 18), st.integers(0, 20))
def test_text_shows_only_digits_that_are_proven(value, certain, places):
    bounds = Bounds(max(float(value) - 10.0**-certain - 2e-16, 0), min(float(value) + 10.0**-certain + 2e-16, 1))
    for shown, scale in (number(bounds, places), 1), (percentage(bounds, places), 100):
        text = shown.removesuffix("%")
        if " to " in text:
            low, high = map(Fraction, text.replace("%", "").split(" to "))
            assert low - Fraction(1, 2) <= scale * value <= high + Fraction(1, 2)
        elif text.startswith("1 in"):
            assert shown == percentage(value, places) or 0.5 < value * Fraction(text[5:].replace(",", "")) < 1.5
        elif text[0] in "<>":
            assert (scale * value < Fraction(text[1:])) == (text[0] == "<")
        else:
            digits, _, power = text.partition("e")
            unit = Fraction(10) ** (int(power or 0) - len(digits.partition(".")[2]))
            assert abs(Fraction(text) - (1 if power else scale) * value) <= unit / 2


def test_json_has_the_ends_and_no_fraction(markov):
    odds = markov("odds", "blood", 1, 14, "--bounds", "--format", "json").json["odds"]
    assert odds["a"].keys() == {"exact", "decimal", "low", "high"}
    exact = Fraction(1, 366821792299357848317287421800274239096492669896802628856967613161875)
    assert Fraction(repr(odds["a"]["low"])) <= exact <= Fraction(repr(odds["a"]["high"]))
    assert odds["a"]["exact"] is None


def test_csv_has_a_column_for_each_end(markov):
    header, row = markov("table", "war", 1, 2, "--bounds", "--format", "csv").out.split()
    assert header == "a,b,win_a,win_a_low,win_a_high"
    low, high = map(Fraction, row.split(",")[3:])
    assert low < Fraction(1, 3) < high


@pytest.mark.parametrize("task", ["odds blood 5 4", "length blood 5 4", "survivors blood 5 4", "table blood 3..5 4"])
def test_only_text_turns_to_bounds_by_itself_and_it_says_so(markov, monkeypatch, task):
    assert "proven bounds" not in markov(*task.split()).out
    monkeypatch.setattr(limits, "PATIENCE", -1)
    assert markov(*task.split()).out == markov(*task.split(), "--bounds").out
    assert "proven bounds" in markov(*task.split()).out
    assert "proven bounds" not in markov(*task.split(), "--exact").out
    assert '"low"' not in markov(*task.split(), "--format", "json").out


def test_exact_and_bounds_together_are_refused(markov):
    assert markov("odds", "war", "--exact", "--bounds").status == 2


def test_play_that_may_never_end_has_an_infinite_mean():
    game = Listed({0: Chance({1: 1, "A": 3}), 1: Chance({2: 1}), 2: Chance({1: 1}), "A": End("a")})
    bounded = solve(game, bounds=True)
    assert bounded.mean == math.inf
    assert_holds(bounded.odds["endless"], Fraction(1, 4))


def test_floats_that_overflow_give_way_to_fractions_without_a_warning():
    game = Listed({0: Chance({0: 10**100, 1: 1}, score=10**300), 1: End("a")})
    with pytest.raises(LimitError, match="too large for bounds"):
        _ = solve(game, bounds=True).score
