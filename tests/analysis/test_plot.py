import sys
from fractions import Fraction

import pandas as pd
import pytest

from markov import BloodDice, DestinyBattle, DiceWar, InputError, drama, length, plot, table
from markov.examples.lcr import LeftCenterRight


def test_a_heat_map_has_a_labelled_panel_for_each_variant():
    figure = plot(table(BloodDice, "1..2", "1..3", vary={"sixth": "rune,blank"}))
    rune, blank, scale = figure.subfigs[0].axes
    assert (rune.get_title(), blank.get_title(), scale.get_ylabel()) == (
        "sixth=rune",
        "sixth=blank",
        "A's chance to win (%)",
    )
    assert blank.images[0].get_array()[0, 0] == pytest.approx(40)
    assert [text.get_text() for text in rune.texts[:2]] == ["33.3%", "2.0%"]


def test_lines_where_one_side_varies():
    (axes,) = plot(table(DiceWar, "1..3", 2, vary={"ties": "count,free"}, show="mean")).axes
    assert [list(line.get_ydata()) for line in axes.lines] == [[2.4, 4.8, 7.2], [2, 4, 6]]


def test_a_histogram_of_lengths():
    (axes,) = plot(length(DiceWar(1, 1))).axes
    assert [bar.get_height() for bar in axes.patches] == pytest.approx([100 * 5 / 6, 100 * 5 / 36, 100 * 5 / 216])


def test_without_matplotlib_the_message_says_how_to_install_it(markov, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    ran = markov("table", "blood", "1..60", "1..60", "--plot", tmp_path / "x.png")
    assert (ran.status, ran.out) == (2, "")
    assert 'pip install ".[plot]"' in ran.err


def test_an_endless_game_has_no_histogram():
    with pytest.raises(InputError, match="no histogram"):
        plot(length(DiceWar("d1", "d1")))


def labels(texts):
    return [text.get_text() for text in texts]


def bars(axes):
    return [bar.get_width() for bar in axes.patches]


def test_variants_of_one_matchup_are_bars_with_their_faces_in_words():
    wins, mean = plot(table(BloodDice, 1, 1, vary={"faces": "1:2:2:1,1:0:0:1"}, show="win_a,mean")).axes
    assert labels(wins.get_yticklabels()) == ["1 skull, 2 shields, 2 runes, 1 blank", "1 skull, 1 blank"]
    assert bars(wins) + bars(mean) == pytest.approx([100 / 3, 100 / 3, 16 / 3, 4 / 3])


def test_cards_are_bars_under_the_names_given():
    rows = table(DestinyBattle, "7 7/7 8/7 9", "7 7", vary={"ties": "count,free"}, variant_names=["_Slow", "$^$"])
    figure = plot(rows, "$^$", side_names=["Ann", "Bo"])
    (axes,) = figure.axes
    assert (len(bars(axes)), bars(axes)[0], axes.get_xlabel()) == (6, 50, "Ann's chance to win (%)")
    assert labels(figure.legends[0].texts) == ["_Slow", "$^$"]
    assert figure._repr_png_().startswith(b"\x89PNG")


def test_lines_stand_at_their_numbers():
    (axes,) = plot(table(DiceWar, "8/1/2", 2)).axes
    assert axes.lines[0].get_xydata().ravel() == pytest.approx([1, 100 / 3, 2, 50, 8, 80])
    (axes,) = plot(table(BloodDice, 1, 1, vary={"limit": "1..9"}, show="mean")).axes
    assert (axes.get_xlabel(), len(axes.lines[0].get_xdata())) == ("limit", 9)


def test_a_games_own_outcomes_share_one_bar():
    figure = plot(table(LeftCenterRight, vary={"players": "2,3"}, show="all", chips=1))
    assert labels(figure.legends[0].texts) == ["A wins", "B wins", "C wins"]
    assert sum(bars(figure.axes[0])) == pytest.approx(200)


def test_filtered_records_are_bars_or_a_heat_map_with_gaps():
    rows = table(DiceWar, "1..9", "1..9")
    (axes,) = plot(row for row in rows if row["win_a"] == Fraction(3, 5)).axes
    assert (labels(axes.get_yticklabels()), bars(axes)) == (["3d6 v 2d6", "6d6 v 4d6", "9d6 v 6d6"], [60] * 3)
    heights = plot([row for row in reversed(rows) if row["win_a"] >= 0.5]).axes[0].images[0].get_array()
    assert (heights.count(), heights[2, 0]) == (45, 75)


def test_a_tiny_chance_is_labelled_in_percent():
    assert labels(plot(table(BloodDice, "1..2", "3/7")).axes[0].texts) == ["<0.1%", "<0.1%", "5.2%", "<0.1%"]


OWN = [{"cap": 1, "win_a": 0.25, "fun": 7}, {"cap": 2, "win_a": None, "fun": -1.5}]


@pytest.mark.parametrize(
    "records",
    [OWN, pd.DataFrame(OWN), pd.DataFrame(OWN).set_index("cap"), [OWN[0] | {"win_a": "1/4"}, OWN[1] | {"win_a": ""}]],
)
def test_records_of_ones_own(records):
    wins, fun = plot(records).axes
    assert (labels(wins.get_yticklabels()), labels(wins.texts)) == (["cap=1", "cap=2"], ["25.0%", "-"])
    assert (bars(fun), fun.get_xlabel()) == ([7, -1.5], "fun")


def test_bounds_are_drawn():
    assert bars(plot(table(DiceWar, 3, 1, bounds=True)).axes[0]) == pytest.approx([75])


@pytest.mark.parametrize(
    ("records", "words"),
    [
        ([], "none passed"),
        ("table", "plot takes"),
        (5, "plot takes"),
        ([{"a": 1, "b": 1}], "no numbers"),
        ([{"a": 1, "win_a": 0.5}, {"a": 2}], "only one has 'win_a'"),
        ([{"a": 1, "win_a": 55}], "from 0 to 1"),
        ([{"a": 1, "mean": "long"}], "'mean' of record 1 is 'long'"),
        ([{"a": 1, "mean": {"exact": "1"}}], "Give a number"),
        ([{"a": 1, "mean": 2}, {"a": 1, "mean": 3}], "Record 2 has the same"),
    ],
)
def test_records_that_cannot_be_drawn(records, words):
    with pytest.raises(InputError, match=words):
        plot(records)


def test_drama_draws_games_that_are_labelled_as_samples():
    (axes,) = plot(drama(DiceWar(2, 3), seed=4)).axes
    assert axes.get_title() == "6 sample games, played by luck (seed 4)"
    assert {(line.get_ydata()[0], line.get_ydata()[-1]) for line in axes.lines[1:]} <= {(40, 0), (40, 100)}
    assert len(axes.lines) == 7


@pytest.mark.parametrize(
    "command",
    [
        "drama war d1 d1",
        "drama blood 0 1",
        "table war d1/1 d1 --show mean,idle",
        "table war 1..3 1..3 --where win_a>1/1",
    ],
)
def test_the_command_draws_odd_cases(markov, tmp_path, command):
    assert markov(*command.split(), "--plot", tmp_path / "x.svg", "--title", "A $ title").status == 0
    assert "A $ title" in (tmp_path / "x.svg").read_text()
