"""Choices among three sides, and moves that are too close for floats."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from sympy import Matrix, Rational, eye

from markov import Chance, Choice, End, InputError, advise, check, simulate, solve, table


@dataclass
class Steps:
    steps: dict

    def start(self):
        return 0

    def step(self, state):
        return End(state) if isinstance(state, str) else self.steps[state]


def random_game(seed):
    random, steps = Random(seed), {}
    for state in range(6):
        steps[state] = Choice("abc"[state % 3], {move: (state, move) for move in range(2)})
        for move in range(2):
            targets = [random.choice("abc"), *random.sample(range(6), 2)]
            steps[state, move] = Chance({target: random.randint(1, 9) for target in targets})
    steps[5, 0], steps[5, 1] = Chance({"a": 1, "b": 1, "c": 1, 0: 1}), Chance({"c": 1, "b": 1, 1: 5})
    steps[0, 0] = Chance({5: 2, "a": 1, 1: 1})
    return Steps(steps)


def chance_of(side, game, play):
    rows = [game.steps[state, play.get(state, 0)].weights for state in range(6)]
    shares = Matrix([[Rational(row.get(to, 0), sum(row.values())) for to in (*range(6), side)] for row in rows])
    return (eye(6) - shares[:, :6]).solve(shares[:, 6])[0]


@pytest.mark.parametrize("seed", range(8))
def test_no_side_gains_by_changing_its_own_moves(seed):
    game = random_game(seed)
    solution = solve(game)
    for first, side in enumerate("abc"):
        tried = (solution.strategy | {first: x, first + 3: y} for x, y in product(range(2), repeat=2))
        assert max(chance_of(side, game, play) for play in tried) == solution.odds[side]
        assert solution.odds[side] in solve(game, bounds=True).odds[side]
    assert "there may be others" in solution.goal


def test_a_side_that_cannot_win_takes_the_first_move():
    game = Steps({0: Chance({1: 1, "c": 1}), 1: Choice("c", {"help b": "b", "help a": "a"})})
    assert solve(game).odds["b"] == Fraction(1, 2)
    assert advise(game, "c").best.move == "help b"
    assert simulate(game, 50, seed=1).counts["a"] == 0


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({0: Choice("C", {1: "a", 2: "c"})}, "never ends in 'C'"),
        ({0: Choice("c", {1: "a", 2: 1}), 1: End("c", score=1)}, "Scores are between"),
    ],
)
def test_games_with_no_meaning_are_refused(steps, message):
    with pytest.raises(InputError, match=message):
        _ = solve(Steps(steps)).odds


def test_a_game_with_no_equilibrium_in_single_moves_is_refused():
    # Each side would rather that the next stops, and rather stops itself than leave it to the one after that.
    steps = {}
    for state, side in enumerate("abc"):
        steps[state] = Choice(side, {"stop": (state,), "go on": (state, state)})
        steps[state,] = Chance({side: 1, "abc"[state - 1]: 3})
        steps[state, state] = Chance({(state + 1) % 3: 99, "draw": 1})
    with pytest.raises(InputError, match="No equilibrium"):
        _ = solve(Steps(steps)).odds


@dataclass
class Lopsided:
    """The d6 is never worse, but mostly by less than floats can see."""

    a: int = 40
    b: int = 20

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        a, b = state
        if a <= 0 or b <= 0:
            return End("a" if a <= 0 else "b")
        return max(a - dice.roll(dice.choose("a", [4, 6])), 0), b - (dice.roll(6) == 6)


def test_lengths_under_bounds_are_those_of_best_play():
    exact, bounded = solve(Lopsided()), solve(Lopsided(), bounds=True)
    assert float(bounded.mean) == pytest.approx(13.80511623128914, abs=1e-9)  # by an independent solver
    assert exact.variance in bounded.variance
    assert exact.percentile(90) == bounded.percentile(90)
    assert len(table(Lopsided, 40, "20..21", where="mean<14", bounds=True)) == 2


def test_lengths_that_cannot_be_settled_are_not_relied_on(monkeypatch, tmp_path):
    log = tmp_path / "log.csv"
    with log.open("w") as file:
        simulate(Lopsided(), 300, seed=1, log=file)
    monkeypatch.setattr("markov.limits.PATIENCE", -1)
    solution = solve(Lopsided(), bounds=True)
    assert float(solution.mean) > 13.8
    assert "only nearly the best" in solution.notes[-1]
    report = check(Lopsided(), log)
    assert report.verdict != "inconsistent"
    assert "only the results are tested" in report.notes[0]
