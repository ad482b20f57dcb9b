"""Both sides choose at once."""

import math
from dataclasses import dataclass
from fractions import Fraction as F  # noqa: N817
from random import Random

import numpy as np
import pytest
from scipy.optimize import linprog

from markov import DiceWar, End, InputError, LimitError, advise, drama, simulate, solve
from markov.games.war.rulebook import DiceWar as WarBook
from support import sample


@dataclass
class Matrix:
    payoffs: tuple

    def start(self):
        return 0

    def round(self, state, dice):
        row, column = dice.choose_both(range(len(self.payoffs)), range(len(self.payoffs[0])))
        return End("done", score=self.payoffs[row][column])


# From Ferguson, "Game Theory", part II: odd or even, his example of the pivot method, and a saddle point.
@pytest.mark.parametrize(
    ("payoffs", "value", "a", "b"),
    [
        (((-2, 3), (3, -4)), F(1, 12), [F(7, 12), F(5, 12)], [F(7, 12), F(5, 12)]),
        (((2, -1, 6), (0, 1, -1), (-2, 2, 1)), F(1, 2), [F(1, 4), F(3, 4), 0], [F(1, 2), F(1, 2), 0]),
        (((4, 1, -3), (3, 2, 5), (0, 1, 6)), 2, [0, 1, 0], [0, 1, 0]),
    ],
)
def test_published_matrix_games(payoffs, value, a, b):
    solution = solve(Matrix(payoffs))
    assert solution.score == value
    assert [list(mix.values()) for mix in solution.strategy[0]] == [a, b]


@pytest.mark.parametrize("seed", range(sample(40)))
def test_each_mix_secures_the_value(seed):
    random = Random(seed)
    width = random.randint(2, 6)
    payoffs = [[random.randint(-2, 2) for _ in range(width)] for _ in range(random.randint(2, 6))]
    solution = solve(Matrix(payoffs))
    a, b = solution.strategy[0]
    assert sum(a.values()) == sum(b.values()) == 1
    assert min(sum(a[i] * payoffs[i][j] for i in a) for j in b) == solution.score
    assert max(sum(b[j] * payoffs[i][j] for j in b) for i in a) == solution.score


@dataclass
class Stochastic:
    """For each state and pair of moves, a die whose faces are states or outcomes."""

    table: list

    def start(self):
        return 0

    def round(self, state, dice):
        rows = self.table[state]
        row, column = dice.choose_both(range(len(rows)), range(len(rows[0])))
        after = dice.roll(rows[row][column])
        return End(after) if isinstance(after, str) else after


def matrix_value(payoffs):
    height, width = np.shape(payoffs)
    limits = np.c_[-np.transpose(payoffs), np.ones(width)]
    return -linprog(
        [0] * height + [-1], limits, [0] * width, [[1] * height + [0]], [1], [(0, 1)] * height + [(-1, 1)]
    ).fun


def by_value_iteration(table):
    value = {"a": 1, "b": -1, "draw": 0} | dict.fromkeys(range(len(table)), 0)
    for _ in range(22):
        for state, rows in enumerate(table):
            value[state] = matrix_value([[np.mean([value[face] for face in die]) for die in row] for row in rows])
    return value[0]


@pytest.mark.parametrize("seed", range(8))
def test_random_games_agree_with_value_iteration(seed):
    random = Random(seed)

    def die():
        return [*random.choices(["a", "b", "draw"], [3, 2, 1], k=2), random.randrange(3)]

    shapes = [(2, 2), *((random.randint(2, 3), random.randint(1, 3)) for _ in range(2))]
    table = [[[die() for _ in range(width)] for _ in range(height)] for height, width in shapes]
    odds = solve(Stochastic(table), bounds=True).odds
    assert float(odds["a"] - odds["b"]) == pytest.approx(by_value_iteration(table), abs=1e-7)


# The matrix is ((1, 0), (0, v / 2 + 1 / 2)), so v = (1 + v) / (3 + v), and v = √2 - 1.
IRRATIONAL = Stochastic([[[["a"], ["b"]], [["b"], ["a", 0]]]])


def test_an_irrational_value_is_bounded_and_never_given_as_a_fraction():
    solution = solve(IRRATIONAL, bounds=True)
    low, high = F(solution.odds["a"].low), F(solution.odds["a"].high)
    assert (1 + low) ** 2 < 2 < (1 + high) ** 2
    assert "only nearly the best" in solution.notes[0]
    with pytest.raises(LimitError, match=r"irrational.*--bounds"):
        _ = solve(IRRATIONAL).odds
    with pytest.raises(LimitError, match="needs fractions"):
        drama(IRRATIONAL)


def test_simulated_games_draw_from_the_mixes():
    found = simulate(IRRATIONAL, 4000, seed=1, bounds=True).counts["a"] / 4000
    assert found == pytest.approx(math.sqrt(2) - 1, abs=0.03)


def test_a_rational_value_on_a_cycle_is_exact():
    # Rock, paper, scissors, with a tie played again.
    ring = [[[0] if x == y else ["a" if (x - y) % 3 == 1 else "b"] for y in range(3)] for x in range(3)]
    solution = solve(Stochastic([ring]))
    assert (solution.odds["a"], solution.mean) == (F(1, 2), F(3, 2))
    assert [move.share for move in advise(Stochastic([ring]), "b").moves] == [F(1, 3)] * 3


def test_a_value_that_no_mix_attains_is_never_guessed():
    # Hide or run, against one snowball: the value is 1, but A can only come as near as it likes.
    try:
        chance = solve(Stochastic([[[[0], ["a"]], [["a"], ["b"]]]]), bounds=True).odds["a"]
    except LimitError as error:
        assert "cannot prove" in str(error)  # noqa: PT017
    else:
        assert 1 in chance


def test_dice_war_between_equal_hands_is_even():
    assert F(1, 2) in solve(DiceWar("d4+d6+d20", "d4+d6+d20", pick="optimal"), bounds=True).odds["a"]


def test_dice_war_agrees_with_its_rule_book_and_an_independent_solver():
    for game in (
        DiceWar("2d4+d20", "d6+d12", pick="optimal"),
        WarBook("2d4+d20", "d6+d12", "count", "optimal", "optimal"),
    ):
        assert float(solve(game, bounds=True).odds["a"]) == pytest.approx(0.666925691505255, abs=1e-11)


def test_dice_war_says_how_often_to_roll_which_die():
    game = DiceWar("d4+d20", "d6+d12", pick="optimal", beaten="removed")
    for side in "ab":
        moves = advise(game, side).moves
        assert sum(move.share for move in moves) == 1
        assert {move.chance for move in moves if move.share} == {solve(game).odds[side]}


def test_a_side_with_no_move_is_refused():
    with pytest.raises(InputError, match="no move"):
        _ = solve(Matrix(((),))).odds


def test_a_game_in_which_a_side_can_stall():
    # The value is from value iteration. A d1 against a d1 would be tied for ever.
    solution = solve(DiceWar("d2+d13", "d1+2d5", pick="optimal"), bounds=True)
    assert float(solution.odds["a"]) == pytest.approx(0.72055978, abs=1e-8)


def mirrored(table):
    other = {"a": "b", "b": "a"}
    return [
        [[[other.get(x, x) for x in die] for die in column] for column in zip(*rows, strict=True)] for rows in table
    ]


@pytest.mark.parametrize("seed", range(sample(60)))
def test_a_game_and_its_mirror_image_have_mirrored_odds_and_equal_lengths(seed):
    # Few kinds of die make many equal mixes. A third of the games have no cycle, and a third can be stalled.
    random = Random(seed)

    def die(state):
        onward = [range(state + 1, 3), range(3), range(3)][seed % 3]
        faces = random.choices(["a", "b", "draw", *onward], k=random.randint(1, 2))
        return faces + [random.choice(["a", "b", "draw"])] * (seed % 3 == 1)

    shapes = [(random.randint(1, 3), random.randint(1, 3)) for _ in range(3)]
    table = [
        [[die(state) for _ in range(width)] for _ in range(height)] for state, (height, width) in enumerate(shapes)
    ]

    def figures(table, sides):
        try:
            solution = solve(Stochastic(table), bounds="auto")
            return [float(each) for each in (*map(solution.odds.get, [*sides, "draw", "endless"]), solution.mean)]
        except LimitError:
            return []

    assert figures(table, "ab") == pytest.approx(figures(mirrored(table), "ba"), abs=1e-9)


@pytest.mark.parametrize("bounds", [False, True])
def test_equal_hands_win_as_often_where_time_can_run_out(bounds):
    odds = solve(DiceWar("d2+d3+d6", "d2+d3+d6", pick="optimal", limit=4), bounds=bounds).odds
    assert float(odds["a"]) == pytest.approx(float(odds["b"]), abs=1e-12)
    assert odds["draw"] > 0


def test_swapping_hands_swaps_the_answer():
    one, other = (solve(DiceWar(*hands, pick="optimal", limit=3)) for hands in (("d2+d6", "d3+d4"), ("d3+d4", "d2+d6")))
    assert (one.odds["a"], one.odds["b"], one.mean) == (other.odds["b"], other.odds["a"], other.mean)
