"""No verdict rests on a guess from a name."""

import io
import sys

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from simulators import played, war

from markov import DiceWar, End, InputError, check, read_log, simulate
from support import sample


class Named:
    def __init__(self, *outcomes):
        self.outcomes = outcomes

    def start(self):
        return 0

    def round(self, state, dice):
        face = dice.randrange(len(self.outcomes) + 1)
        return End(self.outcomes[face - 1]) if face else 0


WORDS = "total partial sum all mean min A a B x X win Player_1 draw tie true 1 2 0 -1 #3 winner None nan".split()  # noqa: SIM905
OUTCOMES = st.sampled_from([*WORDS, "not a", "", " a", "a,b", 'say "hi"', "one\n\ntwo", "=1", None, True, 7, (1, 2)])


@settings(max_examples=sample(60))
@given(st.lists(OUTCOMES | st.text(max_size=6), min_size=2, max_size=4, unique_by=str))
@example(["total", "partial", "\x1a"])
@example(["x", "X", "a", "A"])
@example(["sum", "all", "mean", "min"])
@example([None, "", 'one\n"two"\n', "#"])
def test_whatever_simulate_logs_is_read_back_whole_and_passes(outcomes):
    game, file = Named(*outcomes), io.StringIO(newline="")
    games = simulate(game, 60, seed=1, log=file)
    report = check(game, read_log(io.BytesIO(file.getvalue().encode()), game=game), alpha=1e-9)
    assert (report.verdict, report.games, report.counts) == ("consistent", 60, games.counts)


@pytest.mark.parametrize("outcomes", [(1, "1"), ("unfinished", "a")])
def test_a_log_that_could_not_be_read_back_is_not_written(outcomes):
    with pytest.raises(InputError, match="name"):
        simulate(Named(*outcomes), 50, seed=1, log=io.StringIO())


def judge(game, text, **options):
    return check(game, read_log(io.BytesIO(text.encode()), game=game, **options), diagnose=False)


def test_what_each_side_held_at_the_end_is_not_added_up_as_wins():
    ends = [game[-1] for game in played(war, (2, 4), 300)]
    report = judge(DiceWar(2, 4), "game,final_a,final_b\n" + "".join(f"{i},{a},{b}\n" for i, (a, b) in enumerate(ends)))
    assert (report.verdict, report.games, report.counts["a"]) == ("consistent", 300, sum(a > 0 for a, _ in ends))


def test_a_column_that_may_tell_other_games_apart_is_asked_about():
    text = "mode,winner\n" + "easy,a\n" * 300 + "hard,a\nhard,b\n" * 150
    with pytest.raises(InputError, match="'mode' is not understood"):
        judge(DiceWar(3, 3), text)
    assert judge(DiceWar(3, 3), text, winner_column="winner").verdict == "inconsistent"


SIMULATOR = """
import random, sys
random.seed(1)
games, is_a_trace = int(sys.argv[1]), len(sys.argv) > 2
print("game,round,a,b" if is_a_trace else "winner")
for game in range(games):
    held = [5]
    while 0 < held[-1] < 10:
        x, y = random.randint(1, 6), random.randint(1, 6)
        held.append(held[-1] + (x > y) - (x < y))
    rows = [f"{game},{n},{a},{10 - a}" for n, a in enumerate(held)] if is_a_trace else ["a" if held[-1] else "b"]
    print("\\n".join(rows))
"""


@pytest.mark.parametrize(
    ("arguments", "verdict", "most"), [("50", "inconclusive", 50), ("{games} trace", "consistent", 9000)]
)
def test_a_command_passes_only_with_enough_games_and_a_trace_needs_few(markov, tmp_path, arguments, verdict, most):
    (path := tmp_path / "war.py").write_text(SIMULATOR)
    answer = markov("check", "war", 5, 5, "--run", f"'{sys.executable}' '{path}' {arguments}", "--format", "json").json
    assert (answer["verdict"], answer["games"] <= most) == (verdict, True)


@pytest.mark.parametrize(
    ("sides", "text"),
    [
        ((), "winner,battles\na,30\nb,41\na,22\n"),
        ((), "winner\na\nb\n"),
        ((30, 22), "winner\na\nb\n"),
        ((), "a,b,winner,rounds\n26,26,a,30\n26,26,b,41\n"),
        ((), "game,round,a,b\n1,0,26,26\n1,1,27,25\n"),
    ],
)
def test_a_log_of_whole_games_of_destiny_is_told_that_only_battles_can_be_checked(markov, tmp_path, sides, text):
    (path := tmp_path / "log.csv").write_text(text)
    ran = markov("check", "destiny", *sides, path)
    assert (ran.status, "Only battles" in ran.err, "campaign" in ran.err) == (2, True, False)
