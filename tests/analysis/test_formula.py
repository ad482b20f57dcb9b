from fractions import Fraction

import pytest
import sympy

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, LimitError, formula, solve
from support import Rule


def substituted(found, **values):
    """Through text, as a reader of the JSON would."""
    return [sympy.sympify(str(each)).subs(values) for each in (*found.odds.values(), found.mean)]


def numbers(game):
    result = solve(game)
    return [result.odds["a"], result.odds["b"], result.odds["draw"], result.mean]


def biased_walk(a, b, ties):
    weights = {1: 3, -1: 2} | ({0: 2} if ties == "count" else {})
    return Rule(
        a, lambda n: Chance({n + move: w for move, w in weights.items()}) if 0 < n < a + b else End("ba"[n > 0])
    )


@pytest.mark.parametrize(("a", "b"), [(0, 0), (0, 2), (1, 1), (1, 3), (3, 2), (3, 3)])
def test_blood_dice(a, b):
    found = formula(BloodDice(a, b))
    assert substituted(found, h=Fraction(1, 4), s=Fraction(1, 2)) == numbers(BloodDice(a, b))
    assert substituted(found, h=Fraction(3, 11), s=Fraction(1, 11)) == numbers(BloodDice(a, b, faces="3:1:5:7"))


@pytest.mark.parametrize("ties", ["count", "free"])
def test_dice_war_for_given_and_for_any_numbers(ties):
    general = formula(DiceWar, ties=ties)
    for a, b in (1, 1), (3, 5), (10, 10), (0, 2):
        for found in formula(DiceWar(a, b, ties=ties)), general:
            assert substituted(found, a=a, b=b, p=Fraction(5, 12), q=Fraction(5, 12)) == numbers(
                DiceWar(a, b, ties=ties)
            )
            assert substituted(found, a=a, b=b, p=Fraction(3, 7), q=Fraction(2, 7)) == numbers(biased_walk(a, b, ties))


def test_it_is_factored_with_positive_factors():
    assert str(formula(BloodDice(1, 1)).mean) == "1/(h*(-h - 2*s + 2))"


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (BloodDice(1, 1, sixth="rune"), "sixth"),
        (BloodDice(1, 1, faces_a="1:1:1:1"), "faces-a"),
        (BloodDice, "any numbers"),
        (DiceWar("d6", "d8"), "odds"),
        (DestinyBattle("7", "7"), "odds"),
    ],
)
def test_what_has_no_formula_is_refused(game, words):
    with pytest.raises(InputError, match=words):
        formula(game)


@pytest.mark.parametrize("game", [BloodDice(12, 12), DiceWar(10_000, 10_000)])
def test_a_vast_formula_is_refused(game):
    with pytest.raises(LimitError):
        formula(game)
