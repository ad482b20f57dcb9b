"""`check --run`, and the check of a game's file."""

import os
import shlex
import sys
import time

import pytest

PLAYS = """
import random, sys
random.seed(1)
print("winner")
for _ in range(int(sys.argv[1])):
    print("a" if random.random() < 0.4 else "b")
"""


def python(code, arguments=""):
    return f"{shlex.quote(sys.executable)} -c {shlex.quote(code)} {arguments}"


def test_it_is_asked_for_enough_games(markov):
    ran = markov("check", "war", 2, 3, "--run", python(PLAYS, "{games}"), "--detect", "3%", "--format", "json")
    assert (ran.status, ran.json["verdict"]) == (0, "consistent")
    assert 0.02 < ran.json["detectable"] < 0.03


def test_one_that_stops_short_does_not_pass(markov):
    ran = markov("check", "war", 2, 3, "--run", python(PLAYS, "300 {games}"), "--format", "json")
    assert (ran.status, ran.json["verdict"]) == (1, "inconclusive")


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (python(PLAYS + "1 / 0", "5000"), "ZeroDivisionError"),
        ("no-such-program", "Cannot run"),
        ("python 'open", "Close each quote"),
        (" ", "needs a command"),
    ],
)
def test_a_command_that_fails_is_bad_input(markov, command, words):
    ran = markov("check", "war", 2, 3, "--run", command)
    assert (ran.status, words in ran.err) == (2, True)


def test_a_flood_is_stopped(markov, monkeypatch):
    monkeypatch.setattr("markov_cli.run_option.MOST_BYTES", 2**20)
    ran = markov("check", "war", 2, 3, "--run", python("while True: print('a' * 999)"))
    assert (ran.status, "has printed over" in ran.err) == (3, True)


@pytest.mark.skipif(os.name != "posix", reason="process groups")
def test_a_hang_is_stopped_with_all_that_it_started(markov, monkeypatch, tmp_path):
    monkeypatch.setattr("markov_cli.run_option.MAX_SECONDS", 0.5)
    late = tmp_path / "late"
    ran = markov("check", "war", 2, 3, "--run", f"sh -c '(sleep 1; touch {late}) & sleep 60'")
    time.sleep(1)
    assert (ran.status, late.exists()) == (3, False)


def test_a_file_is_solved_with_the_sides_and_settings_given(markov, tmp_path):
    file = tmp_path / "mine.py"
    markov("new", "blood", file)
    assert markov("check", "blood", 2, 3, file, "--rule", "cap=1").status == 0
    ran = markov("check", "blood", 2, 3, file, "--rule", "limit=2", "--format", "json")
    assert (ran.status, ran.json["position"]) == (1, [1, 1])


def test_a_file_that_fails_is_said_to_have_had_no_sides(markov, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from markov import End\nclass Won:\n    def start(self): return 0\n    def step(self, _): return End('a')\n"
    )
    ran = markov("check", "war", 2, 3, file)
    assert (ran.status, "not given the sides" in ran.err) == (1, True)


def test_a_trace_with_no_start_needs_its_sides(markov, tmp_path):
    file = tmp_path / "trace.csv"
    rows = (f"{game},1,1,1\n{game},2,{game % 2 * 2},{2 - game % 2 * 2}\n" for game in range(4))
    file.write_text("game,round,a,b\n" + "".join(rows) + "4,1,2,0\n5,1,0,2\n")
    assert markov("check", "war", 1, 1, file).status == 0
    ran = markov("check", "war", file)
    assert (ran.status, "Give the two sides" in ran.err) == (2, True)


def test_a_failure_is_told_by_its_cause_and_not_its_last_line(markov):
    like_node = "import sys; sys.exit('TypeError: x is not a function\\n    at main (a.js:1:1)\\n\\nNode.js v20')"
    assert "saying 'TypeError: x is not a function'" in markov("check", "war", "--run", python(like_node)).err


def test_a_script_that_is_no_game_is_sent_to_run(markov, tmp_path):
    (tmp_path / "script.py").write_text("print('a')")
    assert "--run" in markov("check", "war", tmp_path / "script.py").err
