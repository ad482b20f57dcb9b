import csv
import io
import shlex
import sys
from xml.etree import ElementTree

import pytest
from gmpy2 import mpq

from markov_cli.app import TASKS
from support import DATA


@pytest.mark.parametrize(
    ("command", "parts"),
    [
        ("odds war", ["1/2", "120 rounds", "ties=count, pick=largest"]),
        ("odds BLOOD_DICE", ["49.82%", "18.68 rounds"]),
        ("odds destiny '10 Q K' '9 8 A'", ["92.22%"]),
        ("odds war 6 6d6+d12 --digits 5", ["38.96104%"]),
        ("odds blood 4 5 --exact", ["[1] 293638054190"]),
        ("odds war d1 d1", ["Never ends", "infinite"]),
        ("length war d1 d1 --at 2", ["none ends"]),
        ("length destiny '10 Q Q' 2", [">99.9%"]),
        ("length war d1+d2 d1+d2 --rule pick=random", ["Never ends", "13/24"]),
        ("survivors war d1+d2 d1+d2 --rule pick=random", ["Never ends", "13/24"]),
        ("need war 1 --chance 99.75%", ["399d6", "99.750%", "99.749%"]),
        ("survivors war d1 d1", ["never ends"]),
        ("survivors blood 9 9 --after 3", ["A is ahead on dice", "less likely"]),
        ("simulate war 0 3 --games 1e1", ["10 games with seed", "never seen", "every time"]),
        ("formula blood 1 1 --latex", [r"\frac{1}{h \left(- h - 2 s + 2\right)}"]),
        ("table blood 1 1 --exact --show mean", ["16/3"]),
        ("reign destiny 7 7 7 7", ["50.00%", "12.50%"]),
        ("check blood 1 1 --counts 'A=1,000, b=1000 tie=1000'", ["Consistent", "3,000 games", "no proof"]),
        ("--version", ["markov 2."]),
        ("", ["For players", "For designers", "For programmers"]),
    ],
)
def test_text(markov, command, parts):
    ran = markov(*shlex.split(command))
    assert ran.status == 0
    assert [part for part in parts if part not in ran.out] == []


def test_only_the_certain_is_shown_as_100_percent(markov):
    assert "100" not in markov("odds", "blood", 14, 1).out


def test_fractions_of_many_thousand_digits_are_printed_whole(markov):
    odds = markov("odds", "blood", 30, 30, "--format", "json").json["odds"]
    assert len(odds["a"]["exact"]) > 15_000
    assert sum(mpq(each["exact"]) for each in odds.values()) == 1


def test_what_a_double_cannot_hold(markov):
    faces = f"faces=1:0:0:{10**400}"
    answer = markov("odds", "blood", 1, 1, "--rule", faces, "--format", "json").json
    assert (answer["rounds"]["mean"]["decimal"], answer["odds"]["draw"]["decimal"]) == (None, 0)
    line = markov("table", "blood", 1, 1, "--rule", faces, "--show", "draw,mean", "--format", "csv").out.split()[1]
    assert line == "1,1,5.0000000000000000e-401,5.0000000000000000e399"


def test_csv_has_decimals_unless_fractions_are_asked_for(markov):
    arguments = "table", "war", "1/d1", "2/d1", "--vary", "ties=free", "--show", "win_a,mean,median", "--format", "csv"
    rows = list(csv.reader(io.StringIO(markov(*arguments).out)))
    assert rows[:2] == [["a", "b", "ties", "win_a", "mean", "median"], ["d6", "2d6", "free", repr(1 / 3), "2.0", "1"]]
    assert rows[-1] == ["d1", "d1", "free", "0.0", "inf", ""]
    assert markov(*arguments, "--exact").out.splitlines()[1] == "d6,2d6,free,1/3,2,1"


def test_a_tables_rules_leave_out_what_is_varied(markov):
    ran = markov("table", "blood", 1, 1, "--vary", "sixth=rune,blank", "--rule", "faces-b=1:1:1:1", "--format", "json")
    assert ran.json["rules"] == {"faces-b": "1:1:1:1"}


def test_variants_stand_side_by_side_where_they_fit(markov, monkeypatch):
    arguments = "table", "blood", "1..3", "1..3", "--vary", "faces=1:2:2:1,2:2:1:1"
    for columns, most in (80, 2), (50, 1):
        monkeypatch.setenv("COLUMNS", str(columns))
        lines = markov(*arguments).out.splitlines()
        assert max(line.count("faces=") for line in lines) == most
        assert max(map(len, lines)) <= columns


def test_a_grid_too_large_for_the_terminal_says_so(markov, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    cut_up, refused = markov("table", "war", "1..20", "1..20"), markov("table", "destiny", "all", "all")
    assert (cut_up.status, max(map(len, cut_up.out.splitlines())) <= 80, refused.status) == (0, True, 2)
    assert "--format csv" in cut_up.err
    assert "--format csv" in refused.err


def test_the_number_of_jobs_changes_nothing(markov):
    arguments = "table", "blood", "1..5", "1..5", "--vary", "sixth=rune,blank", "--format", "json"
    assert markov(*arguments, "--jobs", 2) == markov(*arguments, "--jobs", 1)


def test_files_take_their_format_from_their_names(markov, tmp_path):
    ran = markov("table", "war", "1..2", "1..2", "--output", tmp_path / "t.csv", "--plot", tmp_path / "t.SVG")
    assert (ran.status, ran.out, (tmp_path / "t.csv").read_text()[:10]) == (0, "", "a,b,win_a\n")
    assert ElementTree.parse(tmp_path / "t.SVG").getroot().tag.endswith("svg")
    markov("length", "war", 2, 2, "--plot", tmp_path / "l.pdf")
    markov("export", "war", 1, 1, "--output", tmp_path / "w.dot")
    assert [(tmp_path / name).read_bytes()[:4] for name in ("l.pdf", "w.dot")] == [b"%PDF", b"digr"]
    assert len(list(tmp_path.iterdir())) == 4


def test_a_simulations_log_is_checked_from_standard_input(markov, tmp_path, monkeypatch):
    markov("simulate", "destiny", "x K", "7 x", "--games", 500, "--seed", 1, "--log", tmp_path / "log.csv")
    with open(tmp_path / "log.csv") as log:
        monkeypatch.setattr(sys, "stdin", log)
        answer = markov("check", "destiny", "-", "--format", "json").json
    assert (answer["a"], answer["b"], answer["games"], answer["verdict"]) == (None, None, 500, "consistent")


@pytest.mark.parametrize("task", [task for tasks in TASKS.values() for task in tasks])
def test_every_tasks_help_has_an_example(markov, task):
    assert f"markov {task}" in markov(task, "--help").out.partition("Examples:")[2]


def test_on_a_narrow_screen_words_stay_in_their_column(markov, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    lines = markov("advise", "destiny", "J 2 3", "10 Q K").out.splitlines()
    place = next(i for i, line in enumerate(lines) if "85.06%" in line)
    assert lines[place + 1] == " " * lines[place].index("play") + "10"
    assert "3384/187" not in markov("odds", "war", 6, "6d6+d12", "--pace", 10).out


def test_a_bad_number_is_explained_in_plain_words(markov):
    assert "'10s' is not a number" in markov("odds", "war", "--pace", "10s").err
    assert "'1.5' is not a whole number" in markov("odds", "war", "--digits", "1.5").err


def test_on_a_narrow_screen_a_check_keeps_its_figures_in_their_columns(markov, monkeypatch):
    monkeypatch.setenv("COLUMNS", "50")
    lines = markov("check", "blood", DATA / "logs" / "trace-1.csv").out.splitlines()
    header = next(line for line in lines if "Observed" in line)
    assert header.endswith("Expected")
    assert len(next(line for line in lines if "B loses dice" in line)) == len(header) <= 50
