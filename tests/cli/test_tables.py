"""How tables are laid out and named, and that users' text stays text."""

import csv
import io
import re

import pytest
from markdown_it import MarkdownIt

ODD = """
from dataclasses import dataclass
from markov import End

@dataclass
class Odd:
    n: int = 2
    word: str = "x"

    def start(self):
        return 0

    def round(self, state, dice):
        return End(dice.roll(["=1+1", "a|b\\nc", "*x*", "\\x1b[2J"][: self.n]))
"""


@pytest.fixture
def odd(tmp_path):
    (tmp_path / "odd.py").write_text(ODD)
    return tmp_path / "odd.py"


def cells(text):
    return [re.split(r" {2,}", line.strip()) for line in text.splitlines() if "  " in line.strip()]


def test_variants_of_one_matchup_make_one_table(markov):
    ran = markov("table", "war", 2, 2, "--vary", "ties=count,free", "--show", "win_a,mean,idle,over_by_2")
    assert cells(ran.out) == [
        ["ties", "A wins", "Mean rounds", "Idle", "Over by 2"],
        ["count", "50.00%", "4.80", "16.67%", "34.72%"],
        ["free", "50.00%", "4.00", "0%", "50.00%"],
    ]
    assert "2d6 (A) against 2d6 (B)" in ran.out


def test_a_search_is_a_list_under_the_names_given(markov):
    named = "--side-names", "Child, Parent", "--title", "Handicaps"
    ran = markov("table", "war", "1..4", "1..3", "--where", "55%<=win_a<=65%", "--sort", "win_a", "--pace", 10, *named)
    assert ran.out.startswith("Handicaps\n\n  2 of 12 rows have win_a >= 55% and win_a <= 65%.")
    assert cells(ran.out) == [
        ["Child", "Parent", "Child wins", "Mean rounds", "Mean minutes"],
        ["4d6", "3d6", "57.14%", "14.40", "2.40"],
        ["3d6", "2d6", "60.00%", "7.20", "1.20"],
    ]


def test_when_nothing_passes_the_nearest_rows_are_shown_but_not_given_as_rows(markov):
    search = "table", "war", "1..4", "1..3", "--where", "win_a>90%"
    text, as_json, as_csv = (markov(*search, "--format", form) for form in ("text", "json", "csv"))
    assert "No row has win_a > 90%" in text.out
    assert [row[2] for row in cells(text.out)[1:]] == ["80.00%", "75.00%", "66.67%", "66.67%", "60.00%"]
    assert (as_json.status, as_json.json["rows"], as_json.json["nearest"][0]["win_a"]["exact"]) == (0, [], "4/5")
    assert as_csv.out == "a,b,win_a\n"
    assert "The nearest has a=4d6, b=d6, win_a=80.00%" in as_csv.err


@pytest.mark.parametrize(("digits", "tiny"), [(0, "<0.1%"), (2, "<0.1%"), (4, "<0.0001%")])
def test_a_tiny_chance_stays_in_percent(markov, digits, tiny):
    ran = markov("table", "blood", "1..2", "0/7", "--digits", digits)
    assert [line.split() for line in ran.out.splitlines() if "%" in line] == [["1", "100%", tiny], ["2", "100%", tiny]]


def test_a_game_without_sides_has_a_row_for_each_variant_and_its_own_outcomes(markov, odd):
    assert cells(markov("table", odd, "--vary", "n=1,4").out) == [
        ["n", "=1+1", r"a|b\nc", "*x*", r"\x1b[2J"],
        ["1", "100%", "0%", "0%", "0%"],
        ["4", *["25.00%"] * 4],
    ]


def test_text_in_csv_is_no_formula(markov, odd):
    ran = markov("table", odd, "--vary", "word=@x,+2,-a", "--variant-names", '=A1,"b,c",d', "--format", "csv")
    header, *rows = csv.reader(io.StringIO(ran.out))
    assert header[-2:] == ["'=1+1", "a|b\nc"]
    assert [row[2:4] for row in rows] == [["'=A1", "'@x"], ["b,c", "+2"], ["d", "'-a"]]
    assert {len(row) for row in rows} == {len(header)}


def test_markdown_shows_text_as_it_was_typed(markov, odd):
    names = ["# <b>1</b>", "1. [x](y) &amp; ~~z~~ `\\"]
    ran = markov(
        *("table", odd, "--vary", "n=2,3", "--variant-names", ",".join(names), "--title", "_a_ | **b**"),
        *("--format", "markdown"),
    )
    blocks = MarkdownIt().enable(["table", "strikethrough"]).parse(ran.out)
    texts = ["".join(part.content for part in block.children) for block in blocks if block.type == "inline"]
    assert texts == [
        "_a_ | **b**",
        *("Variant", "=1+1", r"a|b\nc", "*x*"),
        *(names[0], "50.00%", "50.00%", "0%"),
        *(names[1], "33.33%", "33.33%", "33.33%"),
        *(f"{names[0]}: n=2", f"{names[1]}: n=3", "Rules: word=x"),
    ]


def test_fractions_in_csv_come_with_a_warning(markov):
    assert "as a date" in markov("table", "war", 1, 1, "--exact", "--format", "csv").err
    assert not markov("table", "war", 1, 1, "--format", "csv").err


def test_bounds_in_csv_keep_their_columns_where_a_value_is_missing(markov):
    ran = markov("table", "war", "d1/1", "d1", "--show", "idle,p95,mean", "--pace", 6, "--bounds", "--format", "csv")
    never, plain = csv.DictReader(io.StringIO(ran.out))
    assert (never["idle_high"], never["p95"], never["mean_minutes_low"]) == ("", "", "inf")
    assert float(plain["idle_low"]) <= 1 / 6 <= float(plain["idle_high"]) < 0.17


def test_odds_and_length_give_minutes(markov):
    assert markov("odds", "war", "--pace", 5, "--format", "json").json["minutes"]["mean"]["exact"] == "10"
    assert "120 rounds (10 minutes)" in markov("odds", "war", "--pace", 5).out
    minutes = markov("length", "war", 1, 1, "--pace", 30, "--format", "json").json["minutes"]
    assert (minutes["mean"]["exact"], minutes["percentiles"]["99"]["exact"]) == ("3/5", "3/2")
    assert re.search(r"by minute +0.50 .* 1.50\n", markov("length", "war", 1, 1, "--pace", 30).out)


@pytest.mark.slow
def test_a_ranking_takes_a_title_and_names(markov):
    ranking = "rank", "--by", "card", "--rule", "play=simple", "--rule", "dice=1d2", "--vary", "ace=on,off"
    text = markov(*ranking, "--variant-names", "Aces,Plain", "--title", "Cards", "--format", "markdown").out
    assert re.match(r"\*\*Cards\*\*\n\n\| Card \| +Dealt \| +Aces \| +Plain \|", text)
    assert "Plain: ace=off" in text


@pytest.mark.parametrize(("dice", "offered"), [(100, True), (500, False)])
def test_bounds_are_offered_only_where_they_would_be_allowed(markov, dice, offered):
    refusal = markov("table", "blood", dice, dice, "--format", "csv")
    assert (refusal.status, "--bounds" in refusal.err) == (3, offered)


def test_a_tiny_mean_in_a_grid_is_written_plainly(markov):
    command = "table", "blood", 1, "2..4", "--show", "lead_changes"
    assert markov(*command).out.split().count("<0.01") == 2
    assert "e-7" in markov(*command, "--digits", 3).out
