import math
from fractions import Fraction

import pytest

from markov.bounds import Bounds
from markov.display import csv_text, number, one_line, percentage, square_root


@pytest.mark.parametrize(
    ("chance", "places", "shown"),
    [
        (0, 2, "0%"),
        (1, 2, "100%"),
        (Fraction(30, 77), 2, "38.96%"),
        (Fraction(1, 8), 0, "13%"),
        (Fraction(1, 3), 20, "33.33333333333333333333%"),
        (Fraction(99_995, 100_000), 2, ">99.99%"),
        (Fraction(99_994, 100_000), 2, "99.99%"),
        (Fraction(999, 1000), 0, ">99%"),
        (Fraction(1, 20_000), 2, "0.01%"),
        (Fraction(17, 10**6), 2, "1 in 59,000"),
        (Fraction(1, 254), 0, "1 in 250"),
        (Fraction(1, 999_999), 2, "1 in 1 million"),
        (Fraction(1, 2_350_000), 2, "1 in 2.4 million"),
        (Fraction(31, 10**13), 2, "1 in 320 billion"),
        (Fraction(1, 10**400), 2, "1 in 1.0e400"),
        (Bounds(1.7e-5, 1.7001e-5), 2, "1 in 59,000"),
        (Bounds(1 / 59_600, 1 / 59_400), 2, "1 in 60,000"),
        (Bounds(1e-7, 1e-6), 2, "<0.01%"),
    ],
)
def test_percentages(chance, places, shown):
    assert percentage(chance, places) == shown


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        (Fraction(120), "120"),
        (Fraction(16, 3), "5.33"),
        (Fraction(2_400_001, 2), "1,200,000.50"),
        (Fraction(3 * 10**500), "3.00e500"),
        (Fraction(1, 10**5), "1.00e-5"),
        (math.inf, "infinite"),
    ],
)
def test_numbers(value, shown):
    assert number(value) == shown


def test_square_roots_round_as_the_true_root_does():
    assert number(square_root(Fraction(2), 12), 12) == "1.414213562373"
    assert square_root(Fraction(9, 4), 2) == Fraction(3, 2)


def test_text_stays_text():
    assert one_line("a\x1b[31m\nb") == "a\\x1b[31m\\nb"
    assert csv_text("=1+1") == "'=1+1"


@pytest.mark.parametrize(
    ("low", "high", "shown"),
    [
        (1e15 - 1, 1e15 + 1, "999,999,999,999,999 to 1000000000000001"),
        (-1e15 - 1, -1e15 + 1, "-1000000000000001 to -999,999,999,999,999"),
        (-3.6, -2.4, "-4 to -2"),
        (-1e-12, 0.0, "-0.01 to 0"),
    ],
)
def test_bounds_that_prove_no_digit_are_shown_as_a_range_that_holds_them(low, high, shown):
    assert number(Bounds(low, high)) == shown


def test_bounds_equal_a_number_or_differ_from_it_only_where_that_is_proven():
    point, wide = Bounds(0.5, 0.5), Bounds(0.0, 1.0)
    assert (point == Fraction(1, 2), point != Fraction(1, 2), hash(point)) == (True, False, hash(Fraction(1, 2)))
    assert (wide == 0, wide != 0, wide != 2, wide != point) == (False, False, True, True)


@pytest.mark.parametrize("text", ["=1", " @a", "\uff1d1", "\uff0b1", "\uff0d1", "\uff20a", "\ufe661"])
def test_text_that_starts_like_a_formula_is_guarded(text):
    assert csv_text(text) == f"'{text}"
