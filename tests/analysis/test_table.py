from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from multiprocessing import get_context

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov import BloodDice, DestinyBattle, DiceWar, End, InputError, LimitError, need, rank, solve, table

MATERIAL = [
    (
        DiceWar,
        ["0", "1", "2", "3", "d1", "d6+d12", "d12", "2d4+d8", "d4"],
        {"pick_a": ["random", "optimal"], "ties": ["free"]},
    ),
    (BloodDice, list("012345"), {"faces-b": ["2:1:0:1", "0:1:0:0"], "sixth": ["blank"]}),
    (DestinyBattle, ["7", "J 2 3", "10 K", "9 K A", "Q", "x J"], {"play": ["optimal", "greedy"], "jack": ["any"]}),
]


@settings(max_examples=40)
@given(st.sampled_from(MATERIAL), st.data())
def test_every_cell_equals_the_odds(material, data):
    game, sides, vary = material
    a, b = (data.draw(st.lists(st.sampled_from(sides), min_size=1, max_size=3)) for _ in "ab")
    for row in table(game, a, b, vary=vary, show="all,median,p95"):
        result = solve(game(row["a"], row["b"], **{name: row[name.replace("_", "-")] for name in vary}))
        assert list(row.values())[-7:] == [
            *result.odds.values(),
            result.mean,
            result.percentile(50),
            result.percentile(95),
        ]


def test_rows_run_through_a_then_b_then_the_variants():
    rows = table(BloodDice, "3/1..2", [2, 1], vary={"sixth": "blank,rune"})
    assert [(r["a"], r["b"], r["sixth"]) for r in rows] == [
        (a, b, s) for a in "312" for b in "21" for s in ("blank", "rune")
    ]


def test_patterns():
    assert [row["a"] for row in table(DiceWar, "1..2d6+d12", "same")] == ["d6+d12", "2d6+d12"]
    squads = [row["a"] for row in table(DestinyBattle, "7 * *", "2")]
    assert (len(squads), len(set(squads)), squads[:3], squads[-1]) == (91, 91, ["7 2 2", "7 3 2", "7 4 2"], "7 A A")


@pytest.mark.parametrize("pool", [lambda: ThreadPoolExecutor(3), lambda: ProcessPoolExecutor(2, get_context("spawn"))])
def test_an_executor_gives_the_same_rows(pool):
    arguments = {"a": "1..30d6+d8", "b": "1..9", "vary": {"ties": ["count", "free"]}, "show": "all"}
    with pool() as executor:
        assert table(DiceWar, **arguments, executor=executor) == table(DiceWar, **arguments)


def test_pandas_takes_the_records():
    assert list(pd.DataFrame(table(BloodDice, range(1, 3), 1, vary={"sixth": ["rune"]}))) == [
        "a",
        "b",
        "sixth",
        "win_a",
    ]
    assert pd.DataFrame(need(BloodDice, "1..3")).a.tolist() == ["2", "3", "4"]


@pytest.mark.parametrize(
    ("a", "keywords", "words"),
    [
        ("6..1", {}, "backwards"),
        (range(0), {}, "empty"),
        ("1//2", {}, "empty"),
        ("1..", {}, "not a range"),
        ("same", {}, "only for B"),
        ("1", {"show": "wins_a"}, "Did you mean 'win_a'"),
        ("1", {"vary": {"sixth": ["rune"]}, "sixth": "blank"}, "both fixed and varied"),
        ("1", {"vary": {"sixth": []}}, "value of sixth"),
        ("1", {"vary": {"sixth": ["rune"]}, "faces_a": "1:1:1:1", "faces_b": "1:1:1:1"}, "change nothing"),
    ],
)
def test_a_bad_table_is_refused(a, keywords, words):
    with pytest.raises(InputError, match=words):
        table(BloodDice, a, 1, **keywords)


@pytest.mark.parametrize(
    ("game", "sides"),
    [(BloodDice, "1..500"), (DiceWar, range(10**12)), (DiceWar, "1..9000"), (DestinyBattle, "* * * * *")],
)
def test_a_vast_table_is_refused(game, sides):
    with pytest.raises(LimitError):
        table(game, sides, sides)


@pytest.mark.parametrize(
    ("game", "b", "chance"),
    [
        (DiceWar, "10", "99%"),
        (DiceWar, "d4+d8+d20", 0.8),
        (DiceWar, "0", "1"),
        (BloodDice, "9", "999/1000"),
        (BloodDice, "0", "50%"),
    ],
)
def test_need_finds_the_first_count_that_is_enough(game, b, chance):
    (found,) = need(game, b, chance)
    target = Fraction(str(chance).removesuffix("%")) / (100 if "%" in str(chance) else 1)
    dice = int(found["a"].removesuffix("d6") or 1)
    assert found["chance"] == solve(game(dice, b)).odds["a"] >= target
    assert found["one_fewer"] == solve(game(dice - 1, b)).odds["a"] < target


def test_need_says_where_its_search_stopped(monkeypatch):
    monkeypatch.setattr("markov.analysis.need.SECONDS", 0.02)
    for game in BloodDice, DiceWar:
        with pytest.raises(LimitError, match=r"No number of dice up to [1-9]"):
            need(game, 8, 1 - Fraction(1, 10**1900))


@pytest.mark.parametrize(("by", "name", "squad"), [("squad", "10 Q K", "10 Q K"), ("powers", "Q K", "Q K x")])
@pytest.mark.slow
def test_rank_equals_the_odds_with_unknown_cards(by, name, squad):
    rules = {"play": "greedy", "dice": "1d4"}
    rows = pd.DataFrame(rank(by, **rules)).set_index("name")
    assert rows.win[name] == solve(DestinyBattle(squad, "? ? ?", **rules)).odds["a"]
    assert (rows.dealt.sum(), list(rows.win)) == (1, sorted(rows.win, reverse=True))


@dataclass
class Climb:
    a: int = 5
    b: int = 1

    def start(self):
        return self.a

    def round(self, left, dice):
        if left <= 0:
            return End("a")
        return left - (dice.roll(2) if left >= 4 else dice.choose("a", [1, 2]))


class ByKeywords(Climb):
    def round(self, _, dice):
        return End("a" if dice.roll(10) <= vars(self).get("a", 5) else "b")


def test_one_row_does_not_change_the_next():
    # From 3 there is no luck, so the two choices take time. From 4 only the one roll does.
    assert [row["mean"] for row in table(Climb, [3, 4], [1], show="mean")] == [2, 1]
    assert [row["win_a"] for row in table(ByKeywords, [3, 4], [1])] == [Fraction(3, 10), Fraction(4, 10)]
