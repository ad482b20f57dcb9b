"""What users stored with a release opens in every later one."""

import json
import shlex

import pytest

import markov
from support import DATA

# The files that `markov new` wrote, with the answers of release 1.2.0. One that did not change is kept once.
GAME_FILES = json.loads((DATA / "stored" / "odds.json").read_text())


@pytest.mark.parametrize("command", GAME_FILES)
def test_a_game_file_has_the_odds_that_it_had(markov, command):
    file, *words = shlex.split(command)
    found = markov("odds", DATA / "stored" / file, *words, "--format", "json").json
    assert {end: each["decimal"] for end, each in found["odds"].items()} == pytest.approx(GAME_FILES[command]["odds"])
    assert found["rounds"]["mean"]["decimal"] == pytest.approx(GAME_FILES[command]["mean"])


def test_a_file_that_imports_what_is_gone_is_shown_the_step(markov, tmp_path):
    (tmp_path / "old.py").write_text("from markov.games.base import DiceGame\n")
    ran = markov("odds", tmp_path / "old.py")
    assert ran.status == 2
    assert "dataclass" in ran.err


@pytest.mark.parametrize(
    ("name", "game", "counts"),
    [
        ("version-1.csv", markov.BloodDice(1, 1), {"a": 2, "b": 1, "draw": 1, "unfinished": 1}),
        ("version-1-dealt.csv", markov.DestinyBattle("x K", "? ?"), {"a": 2, "b": 1, "draw": 0, "unfinished": 0}),
    ],
)
def test_logs_of_the_first_release_are_read(name, game, counts):
    assert markov.check(game, DATA / "logs" / name, max_rounds=8).counts == counts


@pytest.mark.parametrize(
    "file", sorted(DATA.glob("stored/*/*.csv")), ids=lambda file: f"{file.parent.name}-{file.stem}"
)
def test_the_logs_and_traces_of_each_release_are_read_whole(file):
    game = markov.DestinyBattle("10 7 K", "9 Q A") if "destiny" in file.name else markov.BloodDice(2, 2)
    report = markov.check(game, file)
    assert (report.verdict, report.games) == ("consistent", 20)


def test_version_1_of_the_trace_is_read():
    report = markov.check(markov.DestinyBattle("10 7 K", "9 Q A"), DATA / "logs" / "version-1-trace.csv")
    assert (report.verdict, report.games, report.total_rounds) == ("consistent", 2, 4)
    assert (report.counts["a"], report.counts["b"]) == (1, 1)
