"""Writes small random rounds whose helpers jump, raise and catch, and change objects that refer to each other.

Python's grammar seldom gives a program that does so and still plays. These are made from parts that fit together.
"""

import re
from contextlib import suppress
from random import Random
from textwrap import indent

from random_rounds import every_way, loaded

HEAD = """
import copy
from dataclasses import dataclass, field, replace
from zlib import crc32
from markov import End

class Bust(Exception):
    pass

class Over(Bust):
    def __init__(self, unit):
        super().__init__("over")
        self.unit = unit

@dataclass
class Unit:
    lives: int
    mark: object = None
    cards: list = field(default_factory=list)
    foe: object = field(default=None, repr=False, compare=False)

    @property
    def is_down(self):
        return self.lives < 2
"""
OPENING = "x, y, error = 0, 1, None\n"
UNITS = ["a", "b", "a", "b", "a.foe", "team[0]", "team[dice.roll(2) - 1]"]
NUMBERS = ["x", "y", "1", "dice.roll(2)", "dice.roll(2)", "U.lives", "U.lives", "len(U.cards)", "(N + N)", "HELPER"]
TESTS = ["N % 2", "N == 2", "U.mark is None", "U.is_down", "U is U", "U == U", "type(U.mark) is int", "U.cards"]
SIMPLE = [
    *("x += N", "y = N", "x, y = y, x", "HELPER", "y = 2 // (N - 1)", "y = U.cards.pop()", "y += [1, 2][N]"),
    *("U.lives += N", "U.lives = N", "U.mark = N", "U.mark = None", "U.mark = U.mark", "U.cards.append(N)"),
    *("U.cards = U.cards", "U.cards = [N]", "U.foe = U", "a, b = b, a", "team.reverse()", "team[0] = copy.copy(U)"),
    *("b = copy.deepcopy(U)", "team[1] = replace(U, lives=N)", "x += sum(unit.lives for unit in team)"),
    *("y = sum(HELPER for _ in range(2))", "y = sum([4 // (face - N) for face in [dice.roll(2) for _ in 'ab']])"),
    *("print(x, U)", "y = dice.choose('a', [1, 2])", "y = len(repr(U))", "y = getattr(U, 'liv' + 'es')"),
]
JUMPS = ["raise Bust(N)", "raise Over(U)", "raise KeyError from Bust()", "RETURN"]
COMPOUND = [
    *("if T:\nB", "if T:\nB\nelse:\nB", "for _ in range(2):\nL", "for b in team:\nL\nelse:\nB"),
    *("n = 0\nwhile (n := n + 1) < 3:\nL", "try:\nB\nfinally:\nB", "try:\nB\nexcept Bust:\nB\nelse:\nB\nfinally:\nB"),
    *("try:\nB\nexcept Exception:\nB", "try:\nB\nexcept (LookupError, ZeroDivisionError):\nB"),
    "try:\nB\nexcept Over as over:\nB\n    over.unit.lives += 1\nexcept Bust as bust:\n    x += bust.args[0]",
    "try:\nB\nexcept KeyError as key:\n    y = int(bool(key.__cause__))\n    raise",
]
ENDING = """
text = repr((x, y, error, a, b, team, a.foe is b))
return End(text, score=crc32(text.encode()) % 99991)
"""


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def filled(self, text, helpers, is_in_a_loop=False, depth=0):
        parts = {
            "HELPER": lambda: f"{self.pick(helpers)}(U, U, team, dice)" if helpers else "dice.roll(2)",
            "RETURN": lambda: "return N",
            "U": lambda: self.pick(UNITS),
            "N": lambda: self.pick(NUMBERS),
            "T": lambda: self.pick(TESTS),
            "B": lambda: indent(self.body(helpers, is_in_a_loop, depth - 1), "    "),
            "L": lambda: indent(self.body(helpers, True, depth - 1), "    "),
        }
        while found := re.search(rf"\b({'|'.join(parts)})\b", text):
            text = text[: found.start()] + parts[found[0]]() + text[found.end() :]
        return text

    def body(self, helpers, is_in_a_loop, depth):
        jumps = [f"if T: {jump}" for jump in JUMPS + ["break", "continue"] * is_in_a_loop]
        kinds = [SIMPLE, SIMPLE, jumps, *[COMPOUND] * depth]
        statements = (self.pick(self.pick(kinds)) for _ in range(self.pick([1, 2])))
        return "\n".join(self.filled(each, helpers, is_in_a_loop, depth) for each in statements)

    def draft(self):
        text, helpers = HEAD, []
        for name in "inner", "outer":
            body = f"{OPENING}{self.body(helpers, False, 2)}\nreturn x + y"
            text += f"\ndef {name}(a, b, team, dice):\n{indent(body, '    ')}\n"
            helpers.append(name)
        body = OPENING + "a, b = Unit(dice.roll(2)), Unit(dice.roll(2), 1, [2])\na.foe, b.foe, team = b, a, [b, a]\n"
        body += "try:\n    y = outer(a, b, team, dice)\n    x = inner(b, a, team, dice)\n"
        body += "except Exception as caught:\n    error = type(caught).__name__" + ENDING
        methods = f"def start(self):\n    return 0\ndef round(self, state, dice):\n{indent(body, '    ')}"
        return f"{text}\nclass Game:\n{indent(methods, '    ')}"

    def source(self):
        """A round, and the answers of trying every way."""
        while True:
            with suppress(StopIteration):  # it has too many ways
                return (text := self.draft()), every_way(loaded(text))
