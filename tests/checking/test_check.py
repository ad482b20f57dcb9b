import io
import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, check, simulate, solve
from markov.testing import assert_matches
from support import Listed


def war(rng, a, b, ties_to=None):
    """An independent simulator, with a bug on request."""
    rounds = 0
    while a and b:
        lead = rng.randint(1, 6) - rng.randint(1, 6) or {None: 0, "a": 1, "b": -1}[ties_to]
        a, b, rounds = a + np.sign(lead), b - np.sign(lead), rounds + 1
    return "a" if a else "b", rounds


def played(game, games, seed=1):
    log = io.StringIO()
    simulate(game, games, seed=seed, log=log)
    return [(*row[:-1], int(row[-1])) for row in (line.split(",") for line in log.getvalue().splitlines()[1:])]


def one_die_each(rng, games, win=1 / 3, draw=1 / 3, stop=3 / 16):
    """Blood Dice from one die each, by hand: the length is geometric and says nothing of the result."""
    lengths = stop * (1 - stop) ** np.arange(400)
    counts = rng.multinomial(games, np.outer([win, 1 - win - draw, draw], lengths / lengths.sum()).ravel()).reshape(
        3, -1
    )
    return {
        (("a", "b", "draw")[row], int(i) + 1): int(counts[row, i]) for row, i in zip(*counts.nonzero(), strict=True)
    }


@pytest.mark.parametrize("games", [5, 200, 5_000_000])
@pytest.mark.slow
def test_the_false_alarm_rate_is_below_alpha(games, verdicts_only):
    rng = np.random.default_rng(games)
    reports = [check(BloodDice(1, 1), one_die_each(rng, games), alpha=0.1) for _ in range(200)]
    assert sum(report.verdict == "inconsistent" for report in reports) <= 20


@pytest.mark.slow
def test_the_false_alarm_rate_with_rare_draws_long_tails_and_many_matchups(verdicts_only):
    pools = {sides: played(BloodDice(*sides), 3_000) for sides in [(6, 6), (5, 2), (1, 2)]}
    for width in 1, 3:
        logs = [
            [(*sides, *game) for sides in list(pools)[:width] for game in pools[sides][i : i + 50]]
            for i in range(0, 3_000, 50)
        ]
        assert sum(check(BloodDice(), log, alpha=0.1).verdict == "inconsistent" for log in logs) <= 6


def test_the_detectable_error_is_revealed_about_four_times_in_five(verdicts_only):
    rng, game = np.random.default_rng(1), DiceWar(4, 6)
    error = check(game, {"a": 4_000, "b": 6_000}).detectable
    for size, least, most in (error, 0.7, 0.9), (error / 2, 0, 0.3):
        wins = rng.binomial(10_000, 0.4 + size, 200).tolist()
        assert least < np.mean([check(game, {"a": n, "b": 10_000 - n}).verdict == "inconsistent" for n in wins]) < most


def test_a_small_error_in_the_lengths_is_revealed(verdicts_only):
    rng = np.random.default_rng(1)
    assert {check(BloodDice(1, 1), one_die_each(rng, 10_000, stop=0.2)).verdict for _ in range(10)} == {"inconsistent"}


def test_lengths_with_the_right_mean_but_the_wrong_spread_are_revealed(verdicts_only):
    report = check(DiceWar(2, 2, ties="free"), [("a", 4), ("b", 4)] * 100)
    assert [name for name, p_value in report.tests if p_value <= report.level] == ["distribution of lengths"]


@pytest.mark.parametrize(
    ("game", "results", "cause"),
    [
        (DiceWar(4, 6), lambda: played(DiceWar(6, 4), 1000), "sides-swapped"),
        (DiceWar(2, 3), lambda: [(w, n + 1) for w, n in played(DiceWar(2, 3), 1000)], "one-round-more"),
        (BloodDice(2, 2), lambda: [(w, n - 1) for w, n in played(BloodDice(2, 2), 1000)], "one-round-fewer"),
        (DiceWar(3, 3), lambda: [war(random.Random(i), 3, 3, "a") for i in range(500)], "ties-to-a"),
        (DiceWar(3, 3), lambda: [war(random.Random(i), 3, 3, "b")[0] for i in range(500)], "ties-to-b"),
        (BloodDice(1, 1), lambda: [w.replace("draw", "b") for w, _ in played(BloodDice(1, 1), 500)], "draws-to-b"),
        (BloodDice(2, 2), lambda: played(BloodDice(2, 2, faces="1:2:0:3"), 4000), "runes-kept"),
        (BloodDice(1, 1, sixth="blank"), lambda: played(BloodDice(1, 1), 2000), "sixth=rune"),
        (DiceWar(3, "2d6+d12"), lambda: played(DiceWar(3, "2d6+d12", pick_b="smallest"), 1000), "pick-b=smallest"),
        (DestinyBattle("J 2 3", "9 K"), lambda: played(DestinyBattle("J 2 3", "9 K", jack="off"), 500), "jack=off"),
    ],
)
def test_it_says_why(game, results, cause):
    report = check(game, results())
    assert report.verdict == "inconsistent"
    assert cause in [explanation.cause for explanation in report.explanations[:3]]


@pytest.mark.parametrize(
    ("game", "bad", "words"),
    [
        (DiceWar(4, 6), ("a", 5), "at least 6"),
        (DiceWar(4, 6), ("draw", 30), "cannot happen"),
        (DiceWar(4, 6, ties="free"), ("b", 7), "exactly that many"),
        (DestinyBattle("7", "7", ties="free"), ("a", 2), "that"),
    ],
)
def test_one_impossible_game_is_enough_and_is_named(game, bad, words, verdicts_only):
    report = check(game, [*played(game, 99), bad])
    assert (report.verdict, report.impossible.place) == ("inconsistent", 100)
    assert words in report.impossible.text


def test_a_log_of_nothing_but_impossible_games(verdicts_only):
    assert check(DiceWar(4, 6), [("a", 0), ("b", 1)]).impossible.place == 1
    assert check(DiceWar(), [(1, 2, "a", 0), (2, 1, "draw", 1)]).impossible.place == 1


def test_a_very_unlikely_game_is_not_called_impossible(verdicts_only):
    report = check(DiceWar(2, 2), [("a", 10**9)])
    assert (report.verdict, report.impossible) == ("inconsistent", None)


def test_dropping_long_games_is_revealed_but_logging_them_as_unfinished_fits(verdicts_only):
    games = played(DiceWar(4, 6), 1000)
    assert check(DiceWar(4, 6), [g for g in games if g[1] <= 40], max_rounds=40).verdict == "inconsistent"
    for timeout in ("timeout", 40), "unfinished":
        assert (
            check(DiceWar(4, 6), [g if g[1] <= 40 else timeout for g in games], max_rounds=40).verdict == "consistent"
        )
    with pytest.raises(InputError, match="--max-rounds 40"):
        check(DiceWar(4, 6), [("unfinished", 40)])


def test_errors_in_opposite_directions_do_not_cancel():
    swapped = [(b, a, *game) for a, b in [(2, 3), (3, 2)] for game in played(DiceWar(a, b), 400)]
    assert abs(Counter(game[2] for game in swapped)["a"] - 400) < 30
    assert [each.cause for each in check(DiceWar(), swapped).explanations] == ["sides-swapped"]


def test_a_log_in_which_every_game_has_its_own_sides(verdicts_only):
    rng = random.Random(1)
    sides = [(a, b) for a in range(1, 21) for b in range(1, 21)]
    assert (
        check(DiceWar(), [(a, b, "a" if rng.random() < a / (a + b) else "b") for a, b in sides]).verdict == "consistent"
    )
    assert check(DiceWar(), [(a, b, rng.choice("ab")) for a, b in sides]).verdict == "inconsistent"


@pytest.mark.parametrize("cap", [None, 6])
def test_false_means_only_that_a_did_not_win(cap):
    games = [(w == "a" and n <= (cap or n), min(n, cap or n)) for w, n in played(BloodDice(1, 1), 2000)]
    report = check(BloodDice(1, 1), games, max_rounds=cap)
    assert (report.verdict, report.counts["b"], report.counts["draw"]) == ("consistent", None, None)
    assert check(DiceWar(), [True, False, False]).counts == {"a": 1, "b": 2, "draw": 0, "unfinished": 0}


def test_lengths_too_long_to_follow_are_judged_by_their_mean():
    game, mean = DiceWar(1500, 1500), 2_700_000
    assert check(game, [("a", mean), ("b", mean)] * 500).verdict == "consistent"
    assert check(game, [("a", 9 * mean), ("b", 9 * mean)] * 500).verdict == "inconsistent"
    assert check(game, [("a", 1499)]).verdict == "inconsistent"


def test_a_users_own_game_with_its_own_outcomes():
    game = Listed({0: Chance({0: 2, 1: 1, 2: 1}), 1: End("heads"), 2: End((1, 2))})
    assert solve(game).mean == 2
    assert assert_matches(game, ["heads", (1, 2)] * 50).counts[1, 2] == 50
    with pytest.raises(AssertionError, match=r"Inconsistent(.|\n)*one-round-more"):
        assert_matches(game, [("heads", 2), ((1, 2), 2), ("heads", 3), ((1, 2), 4)] * 10)


def test_a_users_outcomes_in_a_file_and_the_error_that_would_show_in_them(tmp_path):
    (tmp_path / "log.csv").write_text("winner\n" + "red\n" * 120 + "win\n" * 80)
    report = check(Listed({0: Chance({1: 1, 2: 1}), 1: End("red"), 2: End("win")}), tmp_path / "log.csv", detect="1%")
    assert (report.verdict, report.counts["win"]) == ("inconclusive", 80)


def test_assert_matches_fails_where_the_log_is_too_small_to_tell():
    with pytest.raises(AssertionError, match="Inconclusive"):
        assert_matches(DiceWar(), ["a", "b"], detect="1%")


def test_results_come_in_many_shapes():
    games = played(DiceWar(2, 2), 50)
    frame = pd.DataFrame(games, columns=["winner", "rounds"])
    shapes = [iter(games), map(list, games), Counter(games), frame, frame.to_dict("records"), frame.to_numpy()]
    shapes += [frame.rename(columns={"rounds": "Turns"}), frame.value_counts().reset_index(), pd.DataFrame(games)]
    assert {repr(check(DiceWar(2, 2), shape)) for shape in shapes} == {repr(check(DiceWar(2, 2), games))}


@pytest.mark.parametrize(
    ("results", "keywords", "words"),
    [
        ([], {}, "no games"),
        (["a", "c"], {}, "Game 2"),
        ([0, 1], {}, "not a result"),
        ([("a", -1)], {}, "whole number"),
        ([("a", 12), "b"], {}, "no length"),
        (["a"], {"alpha": 0}, "Alpha"),
        (["a"], {"detect": 5}, "Did you mean '5%'"),
    ],
)
def test_bad_results_are_refused(results, keywords, words):
    with pytest.raises(InputError, match=words):
        check(DiceWar(), results, **keywords)


def test_the_detectable_error_in_the_mean_length_is_revealed_about_four_times_in_five(verdicts_only):
    rng, game = np.random.default_rng(2), BloodDice(1, 1)
    error = check(game, one_die_each(rng, 2000)).detectable_length
    for size, least, most in (error, 0.65, 0.95), (error / 2, 0, 0.3):
        reports = [check(game, one_die_each(rng, 2000, stop=1 / (16 / 3 + size))) for _ in range(60)]
        assert least <= np.mean([report.verdict == "inconsistent" for report in reports]) < most


def test_a_trillion_games_with_just_the_expected_wins_are_consistent():
    assert check(DiceWar(4, 6), {"a": 4 * 10**11, "b": 6 * 10**11}).verdict == "consistent"
