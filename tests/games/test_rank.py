from fractions import Fraction

import pytest

from markov import DestinyBattle, InputError, plot, rank, solve
from markov.games.destiny import rank as ranking
from markov.games.destiny.cards import draws


@pytest.fixture(autouse=True)
def few_squads(monkeypatch):
    """Only those of tens, Jacks, Queens and Kings are ranked."""
    monkeypatch.setattr(ranking, "draws", lambda gone, number: draws(gone, number, range(10, 14)))


def test_variants_follow_each_other_in_the_order_of_the_first():
    rows = rank(vary={"queen": ["off", "+3"]}, king="theirs", jack="off")
    assert [list(row)[:2] for row in rows] == [["name", "queen"]] * 40
    assert [(row["name"], row["win"]) for row in rows[::2]] == [
        (row["name"], row["win"]) for row in rank(queen="off", king="theirs", jack="off")
    ]
    (row,) = (row for row in rows if (row["name"], row["queen"]) == ("10 Q K", "+3"))
    assert row["win"] == solve(DestinyBattle("10 Q K", "? ? ?", queen="+3", king="theirs", jack="off")).odds["a"]


def test_the_command_sets_variants_side_by_side_and_draws_them(markov, tmp_path):
    ran = markov("rank", "--by", "card", "--rule", "play=simple", "--vary", "queen=+1..2", "--plot", tmp_path / "r.svg")
    assert ["Card", "Dealt", "queen=+1", "queen=+2"] in [line.split() for line in ran.out.splitlines()]
    assert "queen=+2" in (tmp_path / "r.svg").read_text()


def test_a_picture_has_a_bar_for_each_record_or_for_the_two_ends():
    rows = [{"name": f"squad {i}", "win": Fraction(100 - i, 100)} for i in range(50)]
    assert [bar.get_width() for bar in plot(rows[:3]).axes[0].patches] == pytest.approx([100, 99, 98])
    labels = [label.get_text() for label in plot(rows).axes[0].get_yticklabels()]
    assert (labels[0], labels[12], labels[-1]) == ("squad 0", "26 more", "squad 49")
    with pytest.raises(InputError, match="from 0 to 1"):
        plot([{"name": "J", "win": 74}])
