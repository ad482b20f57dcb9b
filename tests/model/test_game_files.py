"""Games in files, on the command line."""

import json
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from markov.examples import RULE_BOOKS

COIN = """
from __future__ import annotations
import enum
from fractions import Fraction
from typing import Literal
from markov import End

class Caller(enum.Enum):
    ANN = "a"
    BO = "b"

class Coin:
    '''One toss.'''
    def __init__(self, heads: Fraction = Fraction(1, 2), caller: Caller = Caller.ANN, best_of=1, fair=True,
                 name: str = "Penny", edge: Literal["never", "Often"] = "never", table=(1, 2)):
        self.heads, self.caller, self.edge = heads, caller, edge

    def start(self):
        return "toss"

    def round(self, state, dice):
        print("tossing")
        if self.edge == "Often":
            return End(dice.roll(["edge", "a"]))
        return End(self.caller.value if dice.roll({True: self.heads, False: 1 - self.heads}) else "draw")

print("loaded")
if __name__ == "__main__":
    raise SystemExit(9)
"""


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", [*sys.path])
    Path("coin.py").write_text(COIN)


def test_settings_are_the_constructors_parameters(markov):
    ran = markov(
        "odds", "coin.py", "--rule", "heads=25%", "--rule", "Caller=bo", "--rule", "best-of=3", "--format", "json"
    )
    assert (ran.json["a"], ran.json["b"], ran.json["odds"]["b"]["exact"]) == (None, None, "1/4")
    rules = {"heads": "1/4", "caller": "BO", "best_of": "3", "fair": "true", "name": "Penny", "edge": "never"}
    rules["table"] = "(1, 2)"
    assert ran.json["rules"] == rules
    echoed = markov("odds", "coin.py:Coin", *(f"--rule={k}={v}" for k, v in rules.items()), "--format", "json")
    assert echoed.json["odds"] == ran.json["odds"]
    assert markov("rules", "coin.py", "--format", "json").json["games"][0]["rules"] == "One toss."


def test_other_outcomes_are_keys_and_columns(markov):
    assert markov("odds", "coin.py", "--rule", "edge=often", "--format", "json").json["odds"]["edge"]["exact"] == "1/2"
    Path("coin.py").write_text(COIN.replace('"edge", "a"', '"rim", "a"'))
    rows = markov("table", "coin.py", "--vary", "edge=never,often", "--show", "all", "--format", "json").json["rows"]
    assert [(row["a"], row["edge"], row["rim"]["exact"]) for row in rows] == [
        (None, "never", "0"),
        (None, "Often", "1/2"),
    ]


@pytest.mark.parametrize(
    ("text", "arguments", "words"),
    [
        (COIN, "odds mine.py --rule haeds=1", "Did you mean 'heads'"),
        (COIN, "odds mine.py --rule heads=x", "a fraction"),
        (COIN, "odds mine.py --rule fair=maybe", "true or false"),
        (COIN, "odds mine.py --rule table=(3", "a Python literal"),
        (COIN, "odds mine.py --rule heads=2", "mine.py, line 25, in state 'toss'"),
        (COIN, "odds mine.py 3 3", "takes no sides"),
        (COIN, "odds mine.py:Con", "Did you mean"),
        (COIN, "need mine.py 3", "no sides"),
        (COIN, "advise mine.py", "no choices"),
        (COIN, "table mine.py --show rim", "Unknown column"),
        (COIN, "formula mine.py", "no formula"),
        (COIN, "rank mine.py", "cannot take a file"),
        (COIN, "campaign mine.py", "cannot take a file"),
        (COIN, "reign mine.py 7", "cannot take a file"),
        (COIN + "class Two(Coin): pass", "odds mine.py", "mine.py:Coin or mine.py:Two"),
        (COIN.replace('"toss"', "self.oops"), "length mine.py", "line 19: AttributeError"),
        (COIN.replace("self.heads, self.caller,", "self.heads,"), "simulate mine.py", "line 16: ValueError"),
        (COIN.replace('print("tossing")', "raise SystemExit"), "export mine.py --to csv", "line 22, in state 'toss'"),
        ("x = (", "odds mine.py", "line 1: SyntaxError"),
        ("\nimport no_such_thing", "odds mine.py", "line 2: ModuleNotFoundError"),
        ("x = 1", "odds mine.py", "holds no game"),
        ("", "odds missing.py", "Cannot read"),
        ("", "odds risk", "markov new risk"),
        ("", "new blood mine.py", "exists"),
        ("", "new blood mine.txt", ".py"),
        ("", "new blood nowhere/mine.py", "Cannot write"),
    ],
    ids=lambda value: value if len(value) < 45 else "coin",
)
def test_a_fault_is_status_2_with_its_place(markov, text, arguments, words):
    Path("mine.py").write_text(text)
    ran = markov(*arguments.split())
    assert (ran.status, ran.out, Path("mine.py").read_text()) == (2, "", text)
    assert words in ran.err


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")])
def test_a_file_as_editors_save_it(markov, encoding, newline):
    Path("My game.PY").write_text(f"# Pièce\n{COIN}", encoding, newline=newline)
    assert markov("odds", "My game.PY", "--format", "json").json["odds"]["a"]["exact"] == "1/2"


def test_a_file_may_import_its_neighbour(markov):
    Path("bent_coin.py").write_text("import coin\nclass Bent(coin.Coin):\n    def start(self): return 1")
    assert (
        json.loads(markov("odds", "bent_coin.py", "--format", "json").out.split("tossing\n")[-1])["odds"]["a"]["exact"]
        == "1/2"
    )


def test_workers_load_the_file(markov):
    arguments = "table", "coin.py", "--vary", "caller=ann,bo", "--vary", "heads=1/3,1/4", "--format", "csv", "--exact"
    assert markov(*arguments, "--jobs", 2).out == markov(*arguments, "--jobs", 1).out


def test_every_rule_book_is_written_as_a_file_that_loads(markov):
    for name in RULE_BOOKS:
        assert markov("new", name, "book.py").status == 0
        assert "import" in (text := Path("book.py").read_text())
        assert "from markov." not in text
        assert markov("rules", "book.py").status == 0
        Path("book.py").unlink()


@pytest.mark.parametrize(
    ("name", "rules", "path", "published"),
    [
        ("risk", [], "odds.a", "0.79983"),
        ("shut-the-box", [], "odds.a", "0.071432"),
        ("chutes", ["players=1"], "rounds.mean", "39.2251"),
        ("lcr", ["players=3"], "odds.a", "0.307"),  # Richeson and Richeson, arXiv:2407.05069
        ("lcr", ["players=3"], "odds.c", "0.365"),
        ("threes", [], "score.mean", "6.254"),
        ("pig", ["goal=2"], "odds.a", "0.857143"),  # by hand, (5/6) / (1 - 1/36); tests/ecosystem has the whole game
    ],
)
def test_the_examples_give_their_known_figures(markov, name, rules, path, published):
    markov("new", name, "game.py")
    group, key = path.split(".")
    found = markov("odds", "game.py", *(f"--rule={rule}" for rule in rules), "--format", "json").json[group][key]
    assert round(Fraction(found["exact"]), len(published.partition(".")[2])) == Fraction(published)


def test_advice_from_a_state(markov):
    markov("new", "shut-the-box", "box.py")
    moves = markov("advise", "box.py", "--state", "[1, 2, 3]", "--format", "json").json["moves"]
    # After a 3: one roll of 3 shuts a lone 3; 1 and 2 go together with a 3, or never, since no roll is 1.
    assert [(move["move"], move["chance"]["exact"]) for move in moves if move["rolled"] == [3]] == [
        ([3], "1/18"),
        ([1, 2], "1/18"),
    ]


@pytest.mark.skipif(sys.version_info < (3, 14), reason="annotations are lazy from Python 3.14 on")
def test_annotations_may_name_what_is_not_imported(markov):
    source = COIN.replace("from __future__ import annotations", "").replace("table=(1, 2)", "table: Sequence = (1, 2)")
    Path("mine.py").write_text(source.replace("state, dice", "state: State, dice: Dice"))
    assert markov("odds", "mine.py", "--rule", "heads=1/3", "--format", "json").json["odds"]["a"]["exact"] == "1/3"


@pytest.mark.parametrize(
    ("at_top", "in_round"),
    [
        ("from settings import TO_HIT", "pass"),
        ("from house.rules import TO_HIT", "pass"),
        ("", "import house.rules; TO_HIT = house.rules.TO_HIT"),
    ],
)
def test_two_games_do_not_share_their_neighbours(markov, tmp_path, at_top, in_round):
    for to_hit in 3, 5:
        (tmp_path / f"v{to_hit}" / "house").mkdir(parents=True)
        (tmp_path / f"v{to_hit}" / "settings.py").write_text(f"TO_HIT = {to_hit}\n")
        (tmp_path / f"v{to_hit}" / "house" / "rules.py").write_text("from settings import TO_HIT\n")
        (tmp_path / f"v{to_hit}" / "game.py").write_text(
            f"from markov import End\n{at_top}\n"
            "class Shot:\n"
            "    def start(self): return 0\n"
            "    def round(self, state, dice):\n"
            f"        {in_round}\n"
            "        return End('a' if dice.roll(6) >= TO_HIT else 'b')\n"
        )
    first, second = tmp_path / "v3" / "game.py", tmp_path / "v5" / "game.py"
    assert markov("check", first, second).status == 1
    assert [markov("odds", each, "--format", "json").json["odds"]["a"]["exact"] for each in (first, second)] == [
        "2/3",
        "1/3",
    ]
