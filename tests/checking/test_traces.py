import io
import random
from dataclasses import dataclass

import pandas as pd
import pytest
from simulators import blood, destiny, played, trace, war

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, check, read_log, simulate
from support import DATA, Listed

SQUADS = "10 7 K", "9 Q A"
BATTLE = DestinyBattle(*SQUADS, play="simple")


@dataclass
class Race:
    """Each side moves by a die, and the first to the goal wins."""

    goal: int = 12

    def start(self):
        return 0, 0

    def round(self, state, dice):
        if max(state) >= self.goal:
            return End("hare" if state[0] > state[1] else "tortoise")
        return state[0] + dice.roll(4), state[1] + dice.roll(3)


class Holding(Listed):
    def holdings(self, state):
        return state


class HeldRace(Race):
    holdings = Holding.holdings


class Duel:
    """Its rounds return the `End` themselves, and it has a choice and a step that takes no time."""

    def start(self):
        return 3, 3, False

    def holdings(self, state):
        return state[:2]

    def round(self, state, dice):
        a, b, rests = state
        if rests:
            return a, b, False
        stake = dice.choose("a", [1, 2])
        a, b = (a, b - stake) if dice.roll(6) > 3 else (a - stake, b)
        return End("a" if a > 0 else "b") if min(a, b) <= 0 else (a, b, True)


def from_text(text):
    return read_log(io.BytesIO(text.encode()))


@pytest.mark.parametrize(
    "game",
    [
        *(DiceWar(3, 2, **rules) for rules in [{}, {"ties": "free"}, {"ties": "lost"}, {"limit": 4, "match": 2}]),
        DiceWar("2d8", "d8"),
        DiceWar("d4+d12", "2d6", pick_a="optimal", pick_b="random"),
        DiceWar("d1", "2d1", limit=2),
        *(BloodDice(3, 2, **rules) for rules in [{}, {"turns": "alternate"}, {"cap": 1, "limit": 5}, {"match": 2}]),
        *(DestinyBattle("J 5 K A", "7 4 K Q", **rules) for rules in [{}, {"ties": "free"}, {"play": "greedy"}]),
        DestinyBattle("J 2 K", "J 3 K", jack="any", dice="1d3", queen="off"),
        DestinyBattle("Q x", "K ?"),
        HeldRace(),
        Duel(),
        Holding({(2, 1): Chance({(1, 1): 1, (2, 0): 1}, rounds=3), (1, 1): End("b"), (2, 0): End("a")}),
    ],
    ids=lambda game: repr(game) if isinstance(game, DiceWar | BloodDice | DestinyBattle) else type(game).__name__,
)
@pytest.mark.parametrize("max_rounds", [None, 2])
def test_what_simulate_traces_fits_and_is_the_games_that_it_logs(game, max_rounds, verdicts_only):
    rows, log, untraced = io.StringIO(), io.StringIO(), io.StringIO()
    simulation = simulate(game, 150, seed=1, max_rounds=max_rounds, trace=rows, log=log)
    simulate(game, 150, seed=1, max_rounds=max_rounds, log=untraced)
    assert log.getvalue() == untraced.getvalue()
    report = check(game, from_text(rows.getvalue()))
    assert (report.verdict, report.games) == ("consistent" if report.total_rounds else "inconclusive", 150), report
    assert report.total_rounds == sum(int(line.rpartition(",")[2]) for line in log.getvalue().splitlines()[1:])
    assert all(count in (simulation.counts[outcome], None) for outcome, count in report.counts.items())
    if game in (DiceWar(3, 2), BloodDice(3, 2)):  # elsewhere a last row may not show how the game stood
        assert report.counts == simulation.counts


@pytest.mark.parametrize(
    ("name", "game", "games", "rounds"),
    [("trace-1.csv", BloodDice(), 2, 5), ("trace-1-squads.csv", DestinyBattle("x K", "? ?"), 2, 3)],
)
def test_the_first_version_of_the_trace_is_read(name, game, games, rounds):
    report = check(game, DATA / "logs" / name)
    assert (report.verdict, report.games, report.total_rounds) == ("consistent", games, rounds)


@pytest.mark.parametrize(
    ("game", "simulator", "sides"), [(DiceWar(), war, (3, 2)), (BloodDice(), blood, (2, 2)), (BATTLE, destiny, SQUADS)]
)
@pytest.mark.parametrize("games", [2, 40])
def test_the_false_alarm_rate_is_below_alpha(game, simulator, sides, games, verdicts_only):
    traces = [trace(played(simulator, sides, games, seed)) for seed in range(50)]
    assert sum(check(game, rows, alpha=0.2).verdict == "inconsistent" for rows in traces) <= 10


def test_stopping_wherever_the_evidence_looks_worst_raises_no_more_alarms(verdicts_only):
    """A test of a fixed sample would fail here: each trace ends when ties are furthest from their share."""
    alarms = 0
    for seed in range(40):
        (game,) = played(war, (30, 30), 1, seed, give_up=400)
        excess, worst = 0.0, (0.0, 1)
        for rounds in range(1, len(game)):
            excess += (game[rounds] == game[rounds - 1]) - 1 / 6
            worst = max(worst, (excess**2 / rounds, rounds))
        alarms += check(DiceWar(), trace([game[: worst[1] + 1]]), alpha=0.1).verdict == "inconsistent"
    assert alarms <= 4


def test_games_may_start_anywhere_stop_early_and_take_turns_in_the_file():
    rng = random.Random(1)
    games = [list(war(rng, rng.randint(1, 5), rng.randint(1, 5), give_up=rng.randint(0, 9))) for _ in range(200)]
    for rows in trace(games), sorted(trace(games), key=lambda row: row[1]):
        report = check(DiceWar(), rows)
        assert (report.verdict, report.games, report.total_rounds) == ("consistent", 200, len(rows) - 200)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("game,round,a,b", "{},{},{},{}"),
        ("", "{} {} {} {}"),
        ("game,round,start_a,start_b,a,b", "{},{},2,2,{},{}"),
        ("game,round,PlayerOne,PlayerTwo", "{},{},{},{}"),
        ("B left;A left;Turn;Trial", "{3};{2};{1};{0}"),
        ("round,dice_a,dice_b", "{1},{2},{3}"),
        ("", '{{"game": {}, "round": {}, "a": {}, "b": {}}}'),
        ("", "12:00:01 INFO game={} round={} a={} b={}"),
        ("", "Game {}, round {}: A has {}, B has {}"),
    ],
)
def test_a_trace_is_recognised_however_it_is_written(header, row):
    rows = trace(played(war, (2, 2), 9))
    text = "\n".join([header, *(row.format(*each) for each in rows)])
    assert check(DiceWar(), from_text(text)).tests == check(DiceWar(), rows).tests


def test_two_columns_that_could_be_a_side_are_not_guessed_between():
    rows = trace(played(war, (2, 2), 9))
    text = "game,round,a,b,a_left,b_left\n" + "".join("{},{},6,1,{},{}\n".format(*row) for row in rows)
    with pytest.raises(InputError, match="--a-column"):
        from_text(text)
    log = read_log(io.BytesIO(text.encode()), a_column="a_left", b_column="b_left")
    assert check(DiceWar(), log).tests == check(DiceWar(), rows).tests


def test_each_rounds_winner_is_not_taken_for_the_games():
    report = check(DiceWar(), from_text("game,round,a,b,winner\n1,0,2,2,\n1,1,1,3,b\n1,2,2,2,a\n1,3,3,1,a\n1,4,4,0,a"))
    assert (report.verdict, report.untested) == ("consistent", ["'winner' (line 1)"])


@pytest.mark.parametrize(("game", "simulator"), [(DiceWar(), war), (BloodDice(), blood)])
def test_a_trace_without_its_last_rows_is_refused_and_not_failed(game, simulator):
    with pytest.raises(InputError, match="last rows seem to be missing"):
        check(game, trace([each[:-1] for each in played(simulator, (3, 3), 200)]))


def test_it_says_how_many_games_stop_early():
    games = [each[:4] for each in played(war, (5, 5), 30)]
    assert "30 games unfinished, all after round 3" in check(DiceWar(), trace(games)).notes[0]


def test_a_lone_ace_is_not_a_win_for_a():
    log = from_text("1,0,3 2 A,9\n1,1,3 2 A,9\n1,2,2 A,9\n1,3,2 A,9\n1,4,A,9")
    assert check(DestinyBattle("2", "2", ace="off"), log).total_rounds == 4


def test_a_trace_from_pandas():
    rows = trace(played(war, (2, 2), 9))
    frame = pd.DataFrame(rows, columns=["game", "round", "a", "b"])
    assert check(DiceWar(), frame).tests == check(DiceWar(), frame.to_numpy()).tests == check(DiceWar(), rows).tests


@pytest.mark.parametrize(
    ("game", "rows", "words"),
    [
        (DiceWar(), "1,0,3,3\n1,1,4,2\n1,2,6,0", "from 4 v 2 to 6 v 0"),
        (DiceWar(), "1,0,1,1\n1,1,2,0\n1,2,1,1", "where it was over"),
        (BATTLE, "1,0,10 7 K,9 Q A\n1,1,10 7 K,9 Q\n1,2,7 K,9 Q", "from 10 7 K v 9 to 7 K v 9"),
        (Race(), "1,0,0,0\n1,1,4,3\n1,2,5,7", "from 4 v 3 to 5 v 7"),
    ],
)
def test_one_impossible_step_is_enough_and_its_line_is_named(game, rows, words, verdicts_only):
    report = check(game, from_text(f"game,round,a,b\n{rows}"))
    assert (report.verdict, report.impossible.place) == ("inconsistent", 4)
    assert words in report.impossible.text


@pytest.mark.parametrize(
    ("game", "games", "words"),
    [
        (DiceWar(), lambda: played(war, (4, 4), 400, die=[1, 2, 3, 4, 6, 6, 6]), "tied in 2.*the rules say 16.7%"),
        (DiceWar(), lambda: played(war, (4, 4), 60, stop_at=1), "Games stop with a die left"),
        (BloodDice(), lambda: played(blood, (4, 3), 400, cap=1), "never happens that B loses two dice; that should"),
    ],
)
def test_it_says_where_it_goes_wrong(game, games, words, verdicts_only):
    with pytest.raises(AssertionError, match=words):
        raise AssertionError(check(game, trace(games())))


@pytest.mark.parametrize(
    ("game", "rows", "words"),
    [
        (DiceWar(), "1,0,3,3\n1,1,4,2\n2,1,4,2", "Line 4.*no round 0"),
        (DiceWar(), "1,0,3,3\n1,1,4,2\n1,2,5,1\n1,3,4,2\n1,2,6,0", "Line 6 has round 2 after round 3"),
        (BloodDice(), "1,0,3,3\n1,1,x,2", "Line 3.*not a count"),
        (Listed({0: End("a")}), "1,0,3,3\n1,1,4,2", "holdings"),
    ],
)
def test_a_faulty_trace_is_refused(game, rows, words):
    with pytest.raises(InputError, match=words):
        check(game, from_text(f"game,round,a,b\n{rows}"))


def test_an_outcome_is_named_as_it_stands_where_games_end_too_often(verdicts_only):
    class Braces:
        def start(self):
            return 1, 1

        def round(self, state, dice):
            return End("{x}") if dice.roll(6) == 1 else state

    rows = "".join(f"{game},0,1,1,\n{game},1,1,1,{{x}}\n" for game in range(50))
    log = read_log(io.BytesIO(f"game,round,a,b,winner\n{rows}".encode()), game=Braces())
    assert "the outcome '{x}'" in str(check(Braces(), log))


def test_a_game_without_holdings_has_no_trace():
    with pytest.raises(InputError, match="holdings"):
        simulate(Listed({0: End("a")}), trace=io.StringIO())
