import io
import json
import random
import statistics

import pytest
from simulators import blood, played, results, war

from markov import BloodDice, DiceWar, InputError, check, read_log

SIDES = [(2, 2), (2, 3), (3, 2), (1, 3)]


def judged(game, text, games=None, **keywords):
    return check(game, read_log(io.BytesIO(text.encode()), games=games, game=game), **keywords)


def figures(games):
    lengths = [rounds for _, rounds in games]
    wins = {name: sum(winner == name for winner, _ in games) for name in ("a", "b", "draw")}
    summary = {"mean": statistics.mean, "median": statistics.median, "total": sum, "min": min, "max": max}
    return (
        wins | {name: of(lengths) for name, of in summary.items()} | {"n": len(games), "rate": wins["a"] / len(games)}
    )


@pytest.fixture(scope="module")
def sweep():
    return [figures(results(played(blood, sides, 400, str(sides)))) | {"x": sides[0], "y": sides[1]} for sides in SIDES]


SWEEPS = {
    "counts": ("dice_a,dice_b,seed,a_wins,b_wins,draws,mean_rounds", "{x},{y},7,{a},{b},{draw},{mean:.2f}"),
    "markdown": (
        "| A | B | Games | A win rate | Avg rounds |\n|--|--|--|--|--|",
        "|{x}|{y}|{n}|{rate:.1%}|{mean:.1f}|",
    ),
    "json": ("", '{{"a": {x}, "b": {y}, "games": {n}, "p_a": {rate:.3f}, "total_rounds": {total}}}'),
    "printed": ("", "{x} vs {y}: A wins {rate:.0%}, avg {mean:.0f} rounds ({n} games)"),
    "letters": ("", "{x}v{y}: A={a} B={b} draw={draw}, avg. {mean:.1f} rounds"),
    "blocks": ("", "=== {x} v {y} ===\nA wins: {a}\nB wins: {b}\nDraws: {draw}\nRounds: {min}-{max}, mean {mean:.1f}"),
}


@pytest.mark.parametrize("form", SWEEPS)
def test_a_sweep_fits_and_a_wrong_row_is_named(sweep, form, verdicts_only):
    header, row = SWEEPS[form]
    report = judged(BloodDice(), "\n".join([header, *(row.format(**each) for each in sweep)]))
    assert (report.verdict, report.games, report.matchups, report.untested) == ("consistent", 1600, 4, [])
    slow = [
        each | {"mean": 1.5 * each["mean"], "total": 2 * each["total"]} if each is sweep[2] else each for each in sweep
    ]
    report = judged(BloodDice(), "\n".join([header, *(row.format(**each) for each in slow)]))
    assert ["(3 v 2) fails" in each.text for each in report.discrepancies] == [True]


def test_a_sweep_in_json_by_matchup_and_with_a_column_of_settings(sweep):
    keyed = {"{x}v{y}".format(**each): {"A": each["a"], "B": each["b"], "draws": each["draw"]} for each in sweep}
    assert judged(BloodDice(), json.dumps(keyed)).matchups == 4
    capped = figures(results(played(blood, (2, 3), 400, cap=1)))
    rows = "cap,a_wins,b_wins,draws,mean_rounds\n1,{a},{b},{draw},{mean}\n".format(**capped)
    rows += "2,{a},{b},{draw},{mean}".format(**figures(results(played(blood, (2, 3), 400, 2, cap=2))))
    report = judged(BloodDice(2, 3), rows)
    assert (report.verdict, report.matchups) == ("consistent", 2)


def test_rates_need_their_number_of_games():
    with pytest.raises(InputError, match="--games"):
        judged(DiceWar(4, 6), '{"A": 40.0, "B": 60.0}')
    assert judged(DiceWar(4, 6), '{"A": 40.0, "B": 60.0}', games=2500).games == 2500
    assert check(DiceWar(4, 6), {"a": 0.47, "b": 0.53}, games=100).verdict == "consistent"
    assert check(DiceWar(4, 6), {"a": 0.47, "b": 0.53}, games=2500).verdict == "inconsistent"


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [  # A wins 1/3 of the games, which last 2.4 rounds on average
        ("A wins: 33%", "consistent"),
        ("A wins: 33.0%", "inconsistent"),
        ("A wins: 33%\nMean rounds: 2", "consistent"),
        ("A wins: 33%\nMean rounds: 2.0", "inconsistent"),
    ],
)
def test_a_rounded_figure_stands_for_all_that_rounds_to_it(figure, verdict, verdicts_only):
    assert judged(DiceWar(1, 2), figure, games=10**8).verdict == verdict


@pytest.mark.parametrize(
    "figure",
    [
        *("Mean length: 57.6", "Total rounds: 24000", "Median length: 35"),
        *("Avg. game length: 57.6 turns", "Average duration: 57.6 rounds"),
        *("Shortest game: 3", "Shortest game: 12", "Longest game: 61", "Longest game: 999"),
    ],
)
def test_a_wrong_figure_about_lengths_fails(figure, verdicts_only):
    assert judged(DiceWar(4, 6), f"A wins: 400\nB wins: 600\n{figure}").verdict == "inconsistent"


@pytest.mark.parametrize("games", [3, 60])
def test_the_false_alarm_rate_of_summaries_is_below_alpha(games, verdicts_only):
    text = "A wins: {a}\nB wins: {b}\nMean rounds: {mean:.1f}\nMedian rounds: {median}\nShortest: {min}\nLongest: {max}"
    rng, alarms = random.Random(games), 0
    for _ in range(100):
        report = judged(
            DiceWar(2, 2), text.format(**figures(results(played(war, (2, 2), games, rng.random())))), alpha=0.2
        )
        alarms += report.verdict == "inconsistent"
    assert len(report.tests) == 5
    assert alarms <= 20


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ("Results for player 2\nWins: 610\nLosses: 390", 1000),
        ("Player 1:\n  wins: 390\nPlayer 2:\n  wins: 610", None),
        ('{"player": "B", "wins": 610, "losses": 390}', None),
    ],
)
def test_wins_are_those_of_the_side_that_heads_them(text, games):
    report = judged(DiceWar(4, 6), text, games)
    assert (report.verdict, report.games, report.counts["b"]) == ("consistent", 1000, 610)


@pytest.mark.parametrize("rows", [["200,80,120", "100,42,58", "100,38,62"], ["300,121,179", "200,80,120", "100,38,62"]])
def test_a_top_row_that_may_take_in_the_others_is_refused_unless_it_has_its_own_seed(rows):
    with pytest.raises(InputError, match=r"Line 2 may take in.*'seed'"):
        judged(DiceWar(4, 6), "\n".join(["games,a_wins,b_wins", *rows]))
    seeded = ["seed,games,a_wins,b_wins", *(f"{seed},{row}" for seed, row in enumerate(rows))]
    assert judged(DiceWar(4, 6), "\n".join(seeded)).games == sum(int(row[:3]) for row in rows)


def test_sides_under_unknown_names_are_not_pooled():
    text = "their_dice,my_dice,wins,losses\n1,1,50,50\n1,9,90,10"
    with pytest.raises(InputError, match=r"may be the sides.*--a-column"):
        judged(DiceWar(), text)
    log = read_log(io.BytesIO(text.encode()), a_column="my_dice", b_column="their_dice")
    assert check(DiceWar(), log).verdict == "consistent"


@pytest.mark.parametrize(
    "text",
    [
        "a,b,games,a_wins\n1,1,100,50\n2,2,100,45\n,,200,95",
        "ties,games,a_wins\ncount,100,50\nfree,100,45\n,200,95",
        "1v1: A wins 50, B wins 50\n2v2: A wins 45, B wins 55\nOverall: A wins 95, B wins 105",
    ],
)
def test_the_total_of_a_sweep_counts_once_without_a_name(text):
    assert judged(DiceWar(), text).games == 200


def test_runs_that_shared_a_seed_are_not_added_up():
    with pytest.raises(InputError, match="share a seed"):
        judged(DiceWar(4, 6), "worker,a_wins,b_wins\n1,420,580\n2,420,580\n3,420,580")


def test_ties_are_draws_or_tied_rolls_as_the_number_of_games_shows(verdicts_only):
    text = "A wins: 4010\nB wins: 5990\nTies: 47120\n"
    with pytest.raises(InputError, match="--games N"):
        judged(DiceWar(4, 6), text)
    rolls, draws = (judged(DiceWar(4, 6), text, games) for games in (10_000, 57_120))
    assert (rolls.verdict, rolls.games, len(rolls.untested)) == ("consistent", 10_000, 1)
    assert draws.verdict == "inconsistent"
    assert judged(BloodDice(1, 1), "A wins: 330\nB wins: 340\nTies: 330\n").counts["draw"] == 330
