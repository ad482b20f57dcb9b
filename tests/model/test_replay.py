"""On files: memory and luck outside the state are refused, and what is harmless is not."""

import re
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from textwrap import indent

import pytest

from markov import Chance, End, solve

TEMPLATE = """
from markov import End
{top}

class Duel:
{members}

    def start(self):
        return {lives}, {lives}

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        x, y = dice.roll(3), dice.roll(3)
{body}
        return a - (x < y), b - (y < x)
"""
SHIELD = "if x < y and a == 1 and {}:\n    {}\n    return state"
COIN = 'if a == b == 1:\n    return End("a" if {} else "b")'
FAULTY = {
    "on self": {"members": "used = False", "body": SHIELD.format("not self.used", "self.used = True")},
    "on the class": {"members": "used = False", "body": SHIELD.format("not Duel.used", "Duel.used = True")},
    "in a global": {"top": "SHIELDS = [1]", "body": SHIELD.format("SHIELDS", "SHIELDS.pop()")},
    "in an iterator": {"top": "SHIELDS = iter([1])", "body": SHIELD.format("next(SHIELDS, 0)", "pass")},
    "set in one state and read in a later": {
        "top": "HURT = []",
        "body": "HURT[:] += [1] * (a == 2)\ny += a == 1 and len(HURT[:1])",
    },
    "the system's luck": {"top": "import os", "body": COIN.format("os.urandom(1)[0] % 2")},
    "luck as the file loads": {"top": "import random\nCOIN = random.randrange(2)", "body": COIN.format("COIN")},
    "a shuffle as the file loads": {
        "top": "import random\nDECK = [0, 1]\ndef mix():\n    random.shuffle(DECK)\nmix()\nTOP = DECK[0]",
        "body": COIN.format("TOP"),
    },
    "rare luck": {"top": "import numpy", "body": COIN.format("numpy.random.random() < 1e-9")},
    "luck in the constructor": {
        "top": "import secrets",
        "members": "def __init__(self):\n    self.coin = secrets.randbelow(2)",
        "body": COIN.format("self.coin"),
    },
}
HARMLESS = {
    "a counter": {"members": "calls = 0", "body": "self.calls += 1"},
    "a cache": {"top": "KNOWN = {}", "body": "x = KNOWN.setdefault(x, x)"},
    "a log": {"top": "import logging, time\nSEEN = []", "body": "SEEN.append(time.time())\nlogging.debug(x)"},
    "moves that are equal only to themselves": {
        "top": "class Card:\n    def __repr__(self):\n        return f'card {id(self)}'",
        "members": "def __init__(self):\n    self.cards = [Card(), Card()]",
        "body": 'if a == 3 and b == 2:\n    dice.choose("a", self.cards)',
    },
    "trials as the file loads": {
        "top": "import random\nwins = sum(random.random() < 0.5 for _ in range(10**12))\nprint(wins)\nEDGE = 0",
        "body": "x += EDGE",
    },
    "unused luck": {"top": "import random", "body": "if x > 3:\n    x = random.randint(1, 3)"},
    "seeded luck": {"top": "import random", "body": "random.seed(a)\nrandom.random()"},
}


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def write(body, top="", members="", lives=3):
    parts = {"body": indent(body, " " * 8), "members": indent(members, " " * 4)}
    Path("duel.py").write_text(TEMPLATE.format(top=top, lives=lives, **parts))


@pytest.mark.parametrize("name", FAULTY)
def test_memory_and_luck_are_refused(markov, name):
    write(**FAULTY[name])
    ran = markov("odds", "duel.py")
    assert (ran.status, ran.out) == (2, "")
    assert "duel.py, line" in ran.err


def test_the_message_names_the_state_the_variable_and_both_causes(markov):
    write(**FAULTY["in a global"], lives=1)
    message = markov("odds", "duel.py").err
    assert "in state '(1, 1)': The same state gave two steps, since an earlier round had changed `SHIELDS`" in message
    assert all(words in message for words in ("memory outside the state", "luck from elsewhere"))


def test_a_large_game_is_sampled(markov):
    write("TURN[0] ^= 1\nx += TURN[0]", top="TURN = [0]", lives=60)
    assert markov("odds", "duel.py").status == 2


@pytest.mark.parametrize("name", HARMLESS)
def test_what_is_harmless_is_accepted(markov, name):
    write(**HARMLESS[name])
    assert markov("odds", "duel.py", "--format", "json").json["odds"]["a"]["exact"] == "1/2"


def test_a_constructor_that_changes_a_global_spoils_no_row_of_a_table(markov):
    members = "def __init__(self, sixes=1):\n    FACES.extend([6] * sixes)"
    write('return End("a" if dice.roll(FACES) == 6 else "b")', "FACES = [1, 2, 3]", members)
    assert markov("odds", "duel.py", "--format", "json").json["odds"]["a"]["exact"] == "1/4"
    ran = markov("table", "duel.py", "--vary", "sixes=1..3")
    assert re.findall(r"[\d.]+%", ran.out) == ["25.00%", "40.00%", "50.00%"]


class Bet:
    __slots__ = ("weight",)

    def start(self):
        return "bet"

    def step(self, state):
        return Chance({"a": getattr(self, "weight", 1), "b": 1}) if state == "bet" else End(state)


class BetWithoutSlots:
    start, step = Bet.start, Bet.step


@pytest.mark.parametrize("cls", [Bet, BetWithoutSlots])
def test_an_attribute_set_before_solving_is_part_of_the_rules(cls):
    game = cls()
    game.weight = 3
    assert solve(game).odds["a"] == Fraction(3, 4)


@pytest.mark.parametrize(
    ("top", "coin"),
    [
        ("import numpy", "numpy.random.random() < 1e-9"),
        ("def rare():\n    import numpy\n    return numpy.random.random() < 1e-9", "rare()"),
        ("import numpy\nDECK = [0, 1]\nnumpy.random.shuffle(DECK)", "DECK[0]"),
    ],
)
def test_numpys_luck_is_refused_in_a_process_that_has_not_used_it_before(top, coin):
    write(COIN.format(coin), top)
    ran = subprocess.run([sys.executable, "-m", "markov_cli", "odds", "duel.py"], capture_output=True, text=True)
    assert (ran.returncode, "luck" in ran.stderr) == (2, True)
