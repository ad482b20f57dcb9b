"""The further columns of a table, and `where` and `sort`, in fractions and in bounds."""

import operator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov import BloodDice, Bounds, DestinyBattle, DiceWar, End, InputError, LimitError, drama, solve, table
from markov.analysis.columns import DRAMA
from markov.analysis.query import read_conditions, search
from markov.engine.shortcuts import solver_for
from support import sample, small_games

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}


def sides(rows):
    return [(row["a"], row["b"]) for row in rows]


@pytest.mark.parametrize(
    ("game", "some", "vary"),
    [
        (BloodDice, "0..3", {"cap": "off,1", "turns": "together,alternate"}),
        (BloodDice, "1..2", {"limit": "off,3", "match": "off,2"}),
        (DiceWar, "0/1/2/d1/d4+d8", {"pick": "largest,random", "ties": "free,lost"}),
        (DestinyBattle, "7/J 2 3/9 K A", {"dice": "1d4"}),
    ],
)
def test_shared_work_gives_each_games_own_drama_and_over_by(game, some, vary):
    for row in table(game, some, some, vary=vary, show=[*DRAMA, "over_by_0", "over_by_4"]):
        played = game(row["a"], row["b"], **{name: row[name] for name in vary})
        alone = drama(played)
        assert [row[name] for name in DRAMA] == [getattr(alone, name) for name in DRAMA]
        assert [row["over_by_0"], row["over_by_4"]] == [sum(solve(played).at(r).within.values()) for r in (0, 4)]


@settings(max_examples=sample(60))
@given(small_games(sides="ab", most_states=5) | small_games(most_states=5), st.sampled_from([0, 1, 3, 40, 400]))
def test_over_by_equals_the_rounds_played_forwards_and_lies_within_its_bounds(game, rounds):
    solver = solver_for(game)
    (exact,) = solver.arithmetic.over_by(rounds)
    assert exact == sum(solve(game).at(rounds).within.values())
    if not solver.open_chain.choosers:
        (bounds,) = solver.bounded.over_by(rounds)
        assert exact in bounds
        assert bounds.high - bounds.low < 1e-9


def test_over_by_a_vast_number_of_rounds():
    assert table(DiceWar, 2, 2, show=f"over_by_{10**12}", ties="lost", beaten="removed")[0][f"over_by_{10**12}"] == 1
    assert table(BloodDice, 2, 2, show=f"over_by_{10**12}", bounds=True)[0][f"over_by_{10**12}"].low > 1 - 1e-9
    with pytest.raises(LimitError, match="fewer rounds"):
        table(BloodDice, 2, 2, show=f"over_by_{10**12}")


@pytest.mark.parametrize("bounds", [False, True])
@pytest.mark.parametrize("sign", SIGNS)
@pytest.mark.parametrize("typed", ["60%", "0.6", "3/5", "50%"])
def test_where_compares_exactly(sign, typed, bounds):
    """With equal dice, A's chance is its share of them."""
    limit = Fraction(1, 2) if typed == "50%" else Fraction(3, 5)
    kept = table(DiceWar, "2..6", "2..4", where=f"win_a {sign} {typed}", bounds=bounds)
    every = [(a, b) for a in range(2, 7) for b in range(2, 5)]
    assert sides(kept) == [(f"{a}d6", f"{b}d6") for a, b in every if SIGNS[sign](Fraction(a, a + b), limit)]
    assert all(isinstance(row["win_a"], Bounds) == bounds for row in kept)


@pytest.mark.parametrize("bounds", [False, True])
def test_a_limit_nearer_than_floats_can_tell(bounds):
    third = "0." + "3" * 30
    assert len(table(DiceWar, 1, 2, where=f"win_a>{third}", bounds=bounds)) == 1
    assert table(DiceWar, 1, 2, where=f"win_a<={third}", bounds=bounds) == []


@pytest.mark.parametrize("bounds", [False, True])
@pytest.mark.parametrize("reverse", [False, True])
def test_equal_rows_keep_their_order(bounds, reverse):
    """The mean length goes with the product of the two numbers of dice."""
    rows = table(DiceWar, "2..6", "2..6", sort="mean", reverse=reverse, bounds=bounds)
    every = sorted(((a, b) for a in range(2, 7) for b in range(2, 7)), key=lambda n: n[0] * n[1], reverse=reverse)
    assert sides(rows) == [(f"{a}d6", f"{b}d6") for a, b in every]
    assert list(rows[0]) == ["a", "b", "win_a", "mean"]


def test_what_bounds_cannot_decide_is_never_guessed():
    def refuse(*_):
        raise LimitError("Too long.")

    rows = [{"win_a": Bounds(0.49, 0.51)}, {"win_a": Bounds(0.5, 0.52)}, {"win_a": Bounds(0.1, 0.2)}]
    with pytest.raises(LimitError, match="cannot tell whether win_a >= 50%"):
        search(rows, read_conditions("win_a>=50%", []), None, False, refuse)
    assert search(rows, [], "win_a", False, refuse).notes == [
        "Some rows' bounds on win_a overlap, so they may be equal and their order is not proven."
    ]
    assert search(rows[1:], read_conditions("win_a>=10%", []), "win_a", False, refuse) == ([rows[2], rows[1]], [], [])


@pytest.mark.parametrize("reverse", [False, True])
def test_no_value_comes_last_and_never_passes(reverse):
    assert table(DiceWar, "d1/1/2", "d1", sort="idle", reverse=reverse)[-1]["idle"] is None
    assert sides(table(DiceWar, "d1/1", "d1", where="idle<=100%")) == [("d6", "d1")]
    assert sides(table(DiceWar, "d1/1", "d1", where="mean>1e99")) == [("d1", "d1")]


def test_sides_and_settings_sort_by_their_numbers():
    assert [row["a"] for row in table(DiceWar, "10/1/9", 1, sort="A")] == ["d6", "9d6", "10d6"]
    assert [row["limit"] for row in table(DiceWar, 1, 1, vary={"limit": "10,off,9"}, sort="limit")] == [
        "9",
        "10",
        "off",
    ]


def test_conditions_as_people_write_them():
    expected = table(DiceWar, "1..5", 2, where=["win_a>=50%", "win_a<2/3"])
    assert sides(expected) == [("2d6", "2d6"), ("3d6", "2d6")]
    for where in "50% <= win_a < 2/3", ["Win-A ≥ .5", "2/3 > win_a"]:
        assert table(DiceWar, "1..5", 2, where=where) == expected


def test_minutes_follow_each_length_and_can_be_searched():
    (row,) = table(DiceWar, "9..11", 10, show="mean,median", pace=7.1, where="mean_minutes=14.2")
    assert list(row)[2:] == ["mean", "mean_minutes", "median", "median_minutes"]
    assert (row["mean"], row["median_minutes"]) == (120, row["median"] * Fraction(71, 600))
    assert len(table(DiceWar, "9..11", 10, pace=7.1, where="mean_minutes=14.2", bounds=True)) == 1


@dataclass
class Spinner:
    sectors: int = 2

    def start(self):
        return 0

    def round(self, state, dice):
        return End(dice.roll(["red", "idle", 7, "a"][: self.sectors]), score=-self.sectors)


@pytest.mark.parametrize("bounds", [False, True])
def test_a_games_own_outcomes_and_score_are_searched(bounds):
    vary = {"sectors": "1..4"}
    with ThreadPoolExecutor(2) as executor:
        rows = table(
            Spinner, vary=vary, show=None, where=["RED<=1/3", "score<0"], sort="7", bounds=bounds, executor=executor
        )
    assert [row["sectors"] for row in rows] == ["4", "3"]
    assert list(rows[0])[3:] == ["win_a", "win_b", "draw", "endless", "red", "outcome_idle", "7", "score"]


def test_a_limit_for_a_games_own_outcome_is_a_chance():
    with pytest.raises(InputError, match="Did you mean '20%'"):
        table(Spinner, where="red>20")


def test_further_players_are_headed_as_in_odds(markov, tmp_path):
    markov("new", "lcr", tmp_path / "lcr.py")
    words = markov("table", tmp_path / "lcr.py", "--rule", "chips=1").out.split()
    assert [before for before, word in pairwise(words) if word == "wins"] == ["A", "B", "C", "D"]


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"where": "win_a"}, "in quotes"),
        ({"where": "win_a!=1"}, "one of < <="),
        ({"where": 5}, "a list of them"),
        ({"where": "win_a>=55"}, "Did you mean '55%'"),
        ({"where": "mean<10%"}, "Give a number"),
        ({"where": "mean<1e99999999"}, "Give a number"),
        ({"where": "mean<10min"}, "mean_minutes"),
        ({"where": "mean_minutes<10"}, "--pace"),
        ({"where": "win_a>1% and mean<3"}, "once for each"),
        ({"where": "comebak>1%"}, "Did you mean 'comeback'"),
        ({"where": "a>2"}, "List just the values"),
        ({"sort": "all"}, "one column"),
        ({"reverse": True}, "--sort"),
        ({"show": "over_by_R"}, "whole number of rounds"),
        ({"show": "drama"}, "comeback,lead_changes,idle,foregone"),
        ({"pace": 0}, "above 0"),
        ({"variant_names": "one,two"}, "Give 1 name"),
    ],
)
def test_a_bad_search_is_refused(keywords, words):
    with pytest.raises(InputError, match=words):
        table(DiceWar, 1, 1, **keywords)
