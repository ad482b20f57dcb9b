import pytest

from markov import BloodDice, DiceWar, InputError, length, plot, table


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
    monkeypatch.setattr("markov.analysis.plot.find_spec", lambda _: None)
    ran = markov("table", "blood", "1..60", "1..60", "--plot", tmp_path / "x.png")
    assert (ran.status, ran.out) == (2, "")
    assert 'pip install ".[plot]"' in ran.err


def test_an_endless_game_has_no_histogram():
    with pytest.raises(InputError, match="no histogram"):
        plot(length(DiceWar("d1", "d1")))
