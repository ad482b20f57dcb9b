import io
from collections import Counter
from fractions import Fraction

import pytest
from scipy.stats import t

from markov import BloodDice, Chance, Choice, DestinyBattle, DiceWar, End, LimitError, read_log, simulate
from markov.estimates import estimated_chance, estimated_mean, student_quantile
from markov.testing import assert_matches
from support import Listed, Rule

WAR = [
    {"ties": "free"},
    {"pick": "smallest"},
    {"pick": "random"},
    {"pick_a": "optimal"},
    {"pick_b": "optimal", "pick_a": "random"},
]
BLOOD = [{"sixth": "blank"}, {"faces_a": "2:2:1:1"}, {"faces": "300:500:700:1"}, {"faces_b": "1:0:100:0"}]
DESTINY = [
    *({"play": play} for play in ("simple", "greedy")),
    *({"jack": jack} for jack in ("any", "off")),
    *({"first": first} for first in "ab"),
    {"ties": "free", "dice": "1d3"},
    {"dice_a": "3d4", "play_b": "greedy"},
    {"king": "either", "troop": "lowest", "queen": "+1", "jack": "troops", "play_b": "greedy"},
    {"king": "theirs", "queen": "off", "ace": "off", "play_b": "simple"},
]


def logged(game, games, **keywords):
    log = io.StringIO()
    return simulate(game, games, log=log, **{"seed": 7} | keywords), log.getvalue()


@pytest.mark.parametrize(
    "game",
    [
        *(DiceWar("d4+d6+d12", "2d4+d20", **settings) for settings in [{}, *WAR]),
        *(BloodDice(3, 2, **settings) for settings in [{}, *BLOOD]),
        *(DestinyBattle("J 5 3 K A", "J 7 4 K Q", **settings) for settings in [{}, *DESTINY]),
        DestinyBattle("Q x", "K ?"),
    ],
    ids=repr,
)
@pytest.mark.slow
def test_every_setting_fits_the_exact_answers(game):
    played, log = logged(game, 4_000)
    assert assert_matches(game, read_log(io.BytesIO(log.encode())), detect="6%").counts == played.counts
    assert abs(played.mean.estimate - played.exact.mean) < played.mean.high - played.mean.low
    assert abs(played.odds["a"].estimate - played.exact.odds["a"]) < played.odds["a"].high - played.odds["a"].low


def test_the_same_seed_gives_the_same_games_and_a_chosen_seed_is_reported():
    first, log = logged(BloodDice(), 50, seed=None)
    assert logged(BloodDice(), 50, seed=first.seed)[1] == log != logged(BloodDice(), 50, seed=first.seed + 1)[1]


def test_the_logs_header():
    assert logged(DiceWar(0, 1), 1)[1] == "winner,rounds\nb,0\n"
    assert logged(DestinyBattle("x", "Q"), 1)[1].startswith("a,b,winner,rounds\n")


@pytest.mark.parametrize(
    "game",
    [
        DiceWar("d1", "d1", ties="free"),
        DiceWar("d1+d6", "d6", pick="smallest"),
        BloodDice(3, 3, faces="0:2:1:3"),
        DestinyBattle("5 K", "5", dice="1d1", ties="free"),
        Listed({0: Chance({0: 1}, rounds=0)}),
    ],
)
def test_a_game_that_never_ends_is_stopped(game):
    played = simulate(game, 3, seed=1)
    assert (played.counts["unfinished"], played.mean) == (3, None)


@pytest.mark.parametrize("game", [DiceWar(4, 6), BloodDice(2, 2), DestinyBattle("7 7 K", "7 7 A")])
def test_games_that_are_cut_off_fit_as_censored(game):
    played, log = logged(game, 3_000, max_rounds=4)
    assert played.counts["unfinished"] > 0
    assert_matches(game, read_log(io.BytesIO(log.encode())), max_rounds=4)


@pytest.mark.parametrize(
    "game", [BloodDice(500, 2), BloodDice(10**5, 10**3), DestinyBattle("7 Q", "9", dice="900d1000")]
)
def test_it_works_past_the_exact_limits(game):
    played = simulate(game, 5, seed=1)
    assert played.counts["unfinished"] == 0
    assert played.exact is None or game.a == "500"


def test_a_vast_simulation_is_refused():
    with pytest.raises(LimitError, match="--games"):
        simulate(DiceWar(10**6, 10**6))


def test_a_users_game_is_played_from_its_steps():
    game = Listed({0: Choice("a", {"bad": "B", "good": 1}), 1: Chance({"A": 3, "B": 1}), "A": End("a"), "B": End("b")})
    odds = simulate(game, 1000, seed=1).odds["a"]
    assert odds.low < Fraction(3, 4) < odds.high


def test_intervals_equal_published_ones():
    assert estimated_chance(81, 263)[1:] == pytest.approx((0.2553, 0.3662), abs=5e-5)  # Newcombe, 1998
    assert estimated_chance(0, 20)[1:] == pytest.approx((0, 0.1611), abs=5e-5)
    assert estimated_mean({10: 1, 12: 1}, 99) == pytest.approx((11, 0, 11 + 12.706), abs=1e-3)
    assert estimated_mean({9: 5, 10: 1, 11: 5}, 99).high == pytest.approx(10 + 2.228 / 11**0.5, abs=2e-3)


def test_a_game_without_choices_is_played_although_it_cannot_be_solved(monkeypatch):
    monkeypatch.setattr("markov.simulation.simulate._GLANCE_SECONDS", 0.05)
    no_end_of_states = Rule(0, lambda n: End("a") if n < 0 else Chance({n + 1: 1, -1: 1}))
    played = simulate(no_end_of_states, 400, seed=1)
    assert played.exact is None
    assert played.mean.low < 2 < played.mean.high


def test_best_play_that_stalls_in_no_time_is_not_played_out():
    asked = Counter()

    def step(state):
        asked[state] += 1
        return {0: Choice("a", {"lose": "lost", "wait": 1}), 1: Chance({0: 1, 1: 1}, rounds=0), "lost": End("b")}[state]

    assert simulate(Rule(0, step), 100, seed=1).counts["unfinished"] == 100
    assert asked.total() < 100 * 100


@pytest.mark.parametrize("freedom", [1, 2, 3, 5, 30, 499, 500, 1000, 1001, 10**6])
def test_students_quantile_is_scipys(freedom):
    assert student_quantile(freedom) == pytest.approx(t.ppf(0.975, freedom), rel=1e-7)


class Fines:
    """A d4's worth of thirds, less 5 at the end: 5/6 - 5 on average."""

    def start(self):
        return 0

    def round(self, state, dice):
        dice.score(Fraction(dice.roll(4), 3))
        return End("done", score=-5)


class Tolls:
    """Each step scores 3, and there are two on average; the end scores 1."""

    def start(self):
        return 0

    def step(self, state):
        return End("done", score=1) if state else Chance({0: 1, 1: 1}, score=3)


@pytest.mark.parametrize(("game", "mean", "spread"), [(Fines(), -25 / 6, 1.25**0.5 / 3), (Tolls(), 7, 3 * 2**0.5)])
def test_the_mean_score_is_estimated(game, mean, spread):
    result = simulate(game, 4000, seed=1)
    assert result.score.low < mean < result.score.high
    assert result.score.high - result.score.low == pytest.approx(2 * 1.96 * spread / 4000**0.5, rel=0.1)
    assert float(result.exact.score) == pytest.approx(mean)


def test_a_mean_score_needs_scores_and_two_games():
    assert simulate(DiceWar(1, 1), 10, seed=1).score is None
    assert simulate(Fines(), 1, seed=1).score is None


def test_a_solved_chance_that_play_refutes_is_withheld(monkeypatch):
    monkeypatch.setattr("markov.simulation.simulators.AnyGameSimulator.go_on", lambda *_: (End("b", 1), 1, None))
    result = simulate(Listed({0: Chance({1: 2, 2: 1}), 1: End("a", 1), 2: End("b", 1)}), 100, seed=1)
    assert result.exact is None
    assert "66.67%, but it came in 0 of 100 games. That is a fault in markov" in result.notes[0]


def test_a_mean_far_from_its_estimate_is_pointed_out():
    jackpot = Listed({0: Chance({1: 10**9, 2: 1}), 1: End("a", 1), 2: End("a", 10**12)})
    assert any("exact mean score is far outside" in note for note in simulate(jackpot, 100, seed=1).notes)


def test_games_that_were_given_up_refute_nothing():
    result = simulate(DiceWar(10, 10), 1000, seed=1, max_rounds=20)
    assert result.counts["unfinished"] > 900
    assert (result.exact.odds["a"], result.notes) == (Fraction(1, 2), ())
