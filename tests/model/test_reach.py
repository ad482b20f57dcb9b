"""Code that cannot reach what a game changes outside its state is followed once, and all other code for each value."""

import random
from fractions import Fraction
from functools import partial
from textwrap import indent

import pytest

from markov import solve
from markov.engine.chain import explore
from markov.model.model import adapt
from markov.model.rounds import guard

stock = 0


def three_dice():
    return sum(random.randint(1, 6) for _ in range(3))


def ruin(first=2, goal=5):
    global stock
    stock = first
    while 0 < stock < goal:
        stock += 1 if three_dice() > 10 else -1
    return stock > 0


def test_dice_are_not_rolled_again_for_each_value_of_a_global(monkeypatch):
    def rolls(goal):
        model = adapt(partial(ruin, goal=goal))
        explore(model, [model.start()])
        nodes = model.rounds.machine.nodes.values()
        return sum(node.runs for node in nodes if node.call and node.call.program.code.co_name == "three_dice")

    assert solve(ruin).odds["a"] == Fraction(2, 5)  # a fair walk
    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)
    assert 0 < rolls(5) == rolls(50)


# In each, `level` is set to the face of a d3, and then read after another roll.
SOURCE = """
import random
def d(n): return random.randint(1, n)
{top}
def play():
{body}
"""
WAYS = {
    "a helper's helper": (
        "level = 0\ndef read(): return level\ndef roll(): return d(2) * 0 + read()",
        "global level; level = d(3)\nreturn roll()",
    ),
    "a method of a new object": (
        "level = 0\nclass Eye:\n  def roll(self): return d(2) * 0 + level",
        "global level; eye = Eye(); level = d(3)\nreturn eye.roll()",
    ),
    "an operator": (
        "level = 0\nclass Eye:\n  def __add__(self, _): return level\ndef roll(eye): return eye + d(2)",
        "global level; eye = Eye(); level = d(3)\nreturn roll(eye)",
    ),
    "a lambda that is passed": (
        "level = 0\ndef roll(read): return d(2) * 0 + read()",
        "global level; read = lambda: level; level = d(3)\nreturn roll(read)",
    ),
    "an argument": ("level = [0]\ndef roll(own): return d(2) * 0 + own[0]", "level[0] = d(3)\nreturn roll(level)"),
    "an argument inside a tuple": (
        "level = [0]\ndef roll(own): return d(2) * 0 + own[0][0]",
        "level[0] = d(3)\nreturn roll((level, 1))",
    ),
    "a default": ("level = [0]\ndef roll(own=level): return d(2) * 0 + own[0]", "level[0] = d(3)\nreturn roll()"),
    "a new list that a global holds too": (
        "level = None\ndef roll(own): return d(2) * 0 + own[0]",
        "global level; level = own = [0]; d(2); level[0] = d(3)\nreturn roll(own)",
    ),
    "a field of a class": (
        "class Eye: level = 0\ndef roll(eye): return d(2) * 0 + eye.level",
        "eye = Eye(); Eye.level = d(3)\nreturn roll(eye)",
    ),
    "a closure": (
        "def pair():\n  level = 0\n  def put(to):\n    nonlocal level\n    level = to\n"
        "  def roll(): return d(2) * 0 + level\n  return put, roll\nput, roll = pair()",
        "put(d(3))\nreturn roll()",
    ),
    "a global that is made in play": (
        "def roll(): return d(2) * 0 + level",
        "global level; level = d(3)\nreturn roll()",
    ),
    "a function that is replaced": (
        "def one(): return 1\ndef two(): return 2\ndef three(): return 3\nread = one\n"
        "def roll(): return d(2) * 0 + read()",
        "global read; read = (one, two, three)[d(3) - 1]\nreturn roll()",
    ),
    "a weak reference": (
        "import weakref\nclass Eye: pass\neye = Eye(); eye.level = 0; seen_by = weakref.ref(eye)\n"
        "def roll(): return d(2) * 0 + seen_by().level",
        "seen_by().level = d(3)\nreturn roll()",
    ),
    "a function's globals": (
        "level = 0\ndef roll(): return d(2) * 0 + roll.__globals__['lev' + 'el']",
        "global level; level = d(3)\nreturn roll()",
    ),
    "a deck": (
        "deck = [1, 2, 3]\ndef roll(): return d(2) * 0 + sum(deck)",
        "deck[:] = 1, 2, 3; random.shuffle(deck); deck.pop()\nreturn 6 - roll()",
    ),
    "the environment": (
        "import os\nfrom os import getenv\nos.environ['LEVEL'] = '0'\n"
        "def roll(): return d(2) * 0 + int(getenv('LEVEL'))",
        "os.environ['LEVEL'] = str(d(3))\nreturn roll()",
    ),
}


@pytest.mark.parametrize("case", WAYS)
def test_what_has_changed_is_read_however_it_is_reached(markov, tmp_path, monkeypatch, case):
    monkeypatch.setenv("LEVEL", "0")
    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)
    top, body = WAYS[case]
    body = indent(body.replace("\nreturn ", "\nseen = "), "    ") + "\n    return 'level ' + str(seen)"
    (path := tmp_path / "sim.py").write_text(SOURCE.format(top=top, body=body))
    odds = markov("odds", f"{path}:play", "--format", "json").json["odds"]
    assert {name: each["exact"] for name, each in odds.items() if "level" in name} == {
        f"level {n}": "1/3" for n in (1, 2, 3)
    }
