"""Answers from the literature, through the public API."""

from collections import Counter
from fractions import Fraction
from itertools import product

from markov import Chance, End, solve
from support import Listed, Rule


def test_the_pass_line_in_craps():
    two_dice = Counter(map(sum, product(range(1, 7), repeat=2)))

    def step(point):
        if point in ("a", "b"):
            return End(point)
        ends = {7: "a", 11: "a", 2: "b", 3: "b", 12: "b"} if point is None else {point: "a", 7: "b"}
        weights = Counter()
        for total, ways in two_dice.items():
            weights[ends.get(total, point or total)] += ways
        return Chance(weights)

    result = solve(Rule(None, step))
    assert (result.odds["a"], result.mean) == (Fraction(244, 495), Fraction(557, 165))


def test_penneys_game():
    def step(last):
        return End(last) if last in ("THH", "HHT") else Chance({last[-2:] + side: 1 for side in "HT"})

    assert solve(Rule("", step)).odds["THH"] == Fraction(3, 4)


def test_knuth_and_yaos_die_from_a_coin():
    tree = {
        "s": ("l", "r"),
        "l": ("ll", "lr"),
        "r": ("rl", "rr"),
        "ll": ("l", 1),
        "lr": (2, 3),
        "rl": (4, 5),
        "rr": ("r", 6),
    }
    steps = {state: Chance(dict.fromkeys(pair, Fraction(1, 2))) for state, pair in tree.items()}
    result = solve(Listed(steps | {face: End(face) for face in range(1, 7)}))
    assert [result.odds[face] for face in range(1, 7)] == [Fraction(1, 6)] * 6
    assert result.mean == Fraction(11, 3)
