"""Scores, as the tasks give them out."""

from fractions import Fraction

import pytest

import markov
from markov import BloodDice, Chance, Choice, End, InputError, solve
from markov.examples.threes import Threes
from support import ROOT, Listed

THREES = ROOT / "markov" / "examples" / "threes.py"


@pytest.mark.parametrize(("hand", "mean"), [(2, "79/18"), (5, "504205555/80621568")])
def test_threes(markov, hand, mean):
    assert markov("odds", THREES, "--rule", f"hand={hand}", "--format", "json").json["score"]["mean"]["exact"] == mean


def test_a_game_with_no_scores_has_none(markov):
    assert solve(BloodDice(1, 1)).score is None
    assert "score" not in markov("odds", "blood", "--format", "json").json


def test_the_score_is_a_column():
    rows = markov.table(Threes, vary={"hand": "1..2"}, show="all")
    assert [row["score"] for row in rows] == [Fraction(1 + 2 + 0 + 4 + 5 + 6, 6), Fraction(79, 18)]


@pytest.mark.parametrize(("side", "best"), [("a", "gamble"), ("b", "stay")])
def test_advice_goes_by_the_score(side, best):
    ends = {points: End("done", points) for points in (0, 3, 7)}
    game = Listed({"start": Choice(side, {"stay": 3, "gamble": "coin"}), "coin": Chance({0: 1, 7: 1}), **ends})
    advice = markov.advise(game, side)
    assert {move.move: move.score for move in advice.moves} == {"stay": 3, "gamble": Fraction(7, 2)}
    assert advice.best.move == best


@pytest.mark.parametrize("bounds", [False, True])
def test_a_game_with_scores_must_end(bounds):
    game = Listed({"idle": Choice("a", {"stop": "over", "wait": "idle"}), "over": End("done", 1)})
    with pytest.raises(InputError, match=r"must end.*'idle'"):
        _ = solve(game, bounds=bounds).score
