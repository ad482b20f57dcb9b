"""A list of like rolls gives the same answers when its dice are decided only as the game looks at them."""

import runpy
from contextlib import nullcontext
from fractions import Fraction
from math import comb
from random import Random, choice, choices, randint
from textwrap import indent

import pytest
from every_way import by_trying_every_way

from markov import End, advise, simulate, solve
from markov.model.rounds import plan, pooling, undecided
from markov.model.rounds.follow import Rounds
from support import sample


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    """The guard would otherwise hide a fault, by merging less."""
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


def d6(number):
    return [randint(1, 6) for _ in range(number)]


def binomial(number, chance):
    return {k: comb(number, k) * chance**k * (1 - chance) ** (number - k) for k in range(number + 1)}


def possible(play):
    return {outcome: chance for outcome, chance in solve(play).odds.items() if chance}


def test_the_hits_of_many_dice_are_a_binomial():
    def play():
        rolls = d6(60)
        return sum(roll >= 5 for roll in rolls)

    assert possible(play) == binomial(60, Fraction(1, 3))


def test_a_list_may_be_counted_twice_and_rolled_on_from():
    def play():
        rolls = d6(16)
        hits, sixes = [roll for roll in rolls if roll >= 3], rolls.count(6)
        wounds = [roll for roll in d6(len(hits) - sixes) if roll >= 4]
        return len(wounds) + sixes

    assert possible(play) == binomial(16, Fraction(1, 2) * Fraction(1, 2) + Fraction(1, 6))


def rolled_again_in_place():
    rolls = d6(20)
    rolls = [randint(1, 6) if roll == 1 else roll for roll in rolls]
    return rolls.count(6)


def rolled_again_apart():
    rolls = d6(20)
    again = [randint(1, 6) for roll in rolls if roll == 1]
    return (rolls + again).count(6)


@pytest.mark.parametrize("play", [rolled_again_in_place, rolled_again_apart])
def test_ones_may_be_rolled_again(play):
    assert possible(play) == binomial(20, Fraction(7, 36))


def test_dice_with_many_faces_may_be_counted_many_times():
    def play():
        rolls = [randint(1, 20) for _ in range(12)]
        return rolls.count(20) + rolls.count(19) + rolls.count(1) + rolls.count(2)

    assert possible(play) == binomial(12, Fraction(1, 5))


def test_the_sum_of_many_dice_is_even_half_the_time():
    def play():
        rolls = d6(40)
        return sum(rolls) % 2 == 0

    assert solve(play).odds["a"] == Fraction(1, 2)


def has_two_heads(flips):
    last = None
    for flip in flips:
        if flip == last == "H":
            return True
        last = flip
    return False


def by_a_helper():
    return has_two_heads([choice("HT") for _ in range(30)])


def by_index():
    flips = choices("HT", k=30)
    return any(flips[at] == flips[at - 1] == "H" for at in range(1, len(flips)))


def by_zip():
    flips = choices("HT", k=30)
    return any(first == second == "H" for first, second in zip(flips, flips[1:], strict=False))  # noqa: RUF007


def by_slice():
    flips = choices("HT", k=30)
    return any(flips[at : at + 2] == ["H", "H"] for at in range(30))


def after_a_loop():
    flips = []
    for _ in range(30):
        flip = choice("HT")
        flips.append(flip)
    return has_two_heads(flips)


def test_a_list_that_a_loop_fills_may_still_be_a_log():
    def play():
        rolls = []
        for _ in range(20):
            rolls.append(randint(1, 6))
        return rolls[-1] == 6, rolls

    assert solve(play).odds["a"] == Fraction(1, 6)


def test_a_loop_keeps_its_variable_where_a_closure_reads_it():
    def play():
        for at in range(1):

            def is_a_hit():
                return randint(1, 2) == at  # noqa: B023

        hits = []
        for at in range(2):  # noqa: B007
            hits.append(is_a_hit())
        return any(hits)

    assert solve(play).odds["a"] == Fraction(1, 2)


def test_a_helpers_own_variable_does_not_keep_a_loop_in_order():
    def play():
        def hits(rolls):
            count = 0
            for roll in rolls:
                count += roll >= 5
            return count

        rolls, total = d6(10), 0
        for roll in rolls:
            total += roll
        return total >= 10 and hits(rolls) == 0

    assert solve(play).odds["a"] == Fraction(2, 3) ** 10


def test_a_loop_may_spread_what_it_appends():
    def play():
        rolls = []
        for _ in range(2):
            rolls.append(*choices([1, 2, 3]))
        return sum(rolls) > 3

    assert solve(play).odds["a"] == Fraction(2, 3)


def test_a_loop_that_fills_a_list_still_takes_its_rounds():
    assert solve(after_a_loop).mean == 30


@pytest.mark.parametrize("play", [by_a_helper, by_index, by_zip, by_slice, after_a_loop])
def test_a_long_list_may_be_read_in_order(play):
    assert solve(play).odds["b"] == Fraction(2178309, 2**30)  # the 32nd Fibonacci number


class Guess:
    def start(self):
        return 0

    def round(self, state, dice):
        rolls = [dice.roll(6) for _ in range(9)]
        guess = dice.choose("a", [0, 1])
        return End("a" if sum(rolls) % 2 == guess else "b")


class GuessInOneBlock(Guess):
    def round(self, state, dice):
        with nullcontext():
            flips = dice.choices("HT", k=9)
            return End("a" if dice.choose("a", "HT") == flips[0] else "b")


@pytest.mark.parametrize("game", [Guess, GuessInOneBlock])
def test_a_side_that_chooses_has_seen_every_roll(game):
    assert solve(game()).odds["a"] == 1


def test_a_side_may_choose_once_many_dice_have_been_counted():
    class Volley:
        def start(self):
            return 0

        def round(self, state, dice):
            rolls = [dice.roll(6) for _ in range(41)]
            hits = sum(roll > 3 for roll in rolls)
            if dice.choose("a", ["keep", "toss"]) == "toss":
                return End("a" if dice.roll(2) == 1 else "b")
            return End("a" if hits > 20 else "b")

    assert solve(Volley()).odds["a"] == Fraction(3, 4)
    assert [move.move for move in advise(Volley(), where={"hits": 21}).moves if move.best] == ["keep"]
    played = simulate(Volley(), games=300, seed=1).odds["a"]
    assert played.low < 0.75 < played.high


def test_a_state_holds_rolls_that_have_been_decided():
    class Keep:
        def start(self):
            return 0

        def round(self, state, dice):
            return End(state.count(6)) if state else [dice.roll(6) for _ in range(9)]

    assert (possible(Keep()), solve(Keep()).mean) == (binomial(9, Fraction(1, 6)), 1)


def test_a_face_that_has_been_ruled_out_is_not_tried():
    def play():
        rolls = choices(range(6), k=40)
        return 0 not in rolls and all(60 // roll > 1 for roll in rolls)

    assert solve(play).odds["a"] == Fraction(5, 6) ** 40


def test_a_loop_is_cut_up_where_its_luck_has_no_name():
    class Die:
        @property
        def face(self):
            return randint(1, 6)

    def play():
        die, total = Die(), 0
        while die.face != 6:
            total += 1
        return total % 2 == 0

    assert solve(play).odds["a"] == Fraction(6, 11)  # p = 1/6 + 25/36 p


# X and Y are lists, K a face, and `seen` has all that the game has found out.
STEPS = """
X = [d(3) for _ in range(N)]
X = [(d(2), 0) > (1, 1) for _ in range(N)]
X = [d(2) for _ in Y]
X = [d(2) for r in Y if r == K]
X = [d(2) if r == K else r for r in Y]
X = [r for r in Y if r >= K]
X = [r for r in Y if r != K]
X = [min(r, 2) for r in Y]
X = [r for r in Y for _ in range(r - 1)]
X = [r for r in Y if r > len(b)]
X = [r for r in Y if a.count(r) > 1]
X = list(Y)
X = filled(N)
X = Y
X = a + b
X = Y[1:]
X = Y[:2]
X = Y[::-1]
seen += (len(X),)
seen += (sum(X),)
seen += (X.count(K),)
seen += (K in X,)
seen += (bool(X),)
seen += (sum(r >= K for r in X),)
seen += (any(r == K for r in X),)
seen += (max((r == K for r in X), default=0),)
seen += (len({r > K for r in X}),)
seen += (tuple(sorted(X)),)
seen += (X[0] if X else 0,)
seen += (X[-1] if X else 0,)
seen += (sum(p < q for p, q in zip(X, Y)),)
seen += (sum(X[i] == X[i - 1] for i in range(1, len(X))),)
seen += (streak(X),)
seen += (added(X),)
if K in X: seen += (sum(Y),)
if d(2) == 1: X = [r for r in Y if r < K]
print(f"{X}")
X.append(K)
"""
TOP = """
import random
def d(n): return random.randint(1, n)
def streak(rolls):
    run = 0
    for r in rolls:
        if r == 3: break
        run = run + 1 if r == 1 else 0
    return run
def filled(number):
    rolls = []
    for at in range(number):
        rolls.append(d(3))
    return rolls
def added(rolls):
    total = 0
    for r in rolls:
        total += r * r
    return total
def play():
"""


def written(seed):
    random = Random(seed)
    lines = ["seen, a, b = (), [d(3) for _ in range(3)], [d(3) for _ in range(2)]"]
    for step in [*random.choices(STEPS.strip().splitlines(), k=random.randint(1, 5)), "seen += (len(X),)"]:
        for mark, values in ("X", "ab"), ("Y", "ab"), ("K", "123"), ("N", "012"):
            step = step.replace(mark, random.choice(values))
        lines.append(step)
    return TOP + indent("\n".join([*lines, "return repr(seen)"]), "    ")


@pytest.mark.parametrize("seed", range(sample(40)))
def test_any_use_of_some_lists_gives_the_answers_of_trying_every_way(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(pooling, "_FEW_BAGS", 0)
    monkeypatch.setattr(pooling, "FEW_DICE", 0)
    monkeypatch.setattr(plan, "FEW_DICE", 0)
    monkeypatch.setattr(undecided, "_FEW_ORDERS", (3, 9, 300)[seed % 3])
    (path := tmp_path / "sim.py").write_text(text := written(seed))
    assert possible(runpy.run_path(str(path))["play"]) == by_trying_every_way(text), text
