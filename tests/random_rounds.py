"""Writes small random rounds that use Python in many ways. Every loop is bounded, so each can be followed whole."""

from random import Random
from textwrap import indent

HEAD = """
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple
from markov import End

TABLE = {0: [1, 2], 1: [2, 2, 3], 2: [0, 1]}

class Pair(NamedTuple):
    left: int
    right: int

class Unit:
    def __init__(self, lives):
        self.lives = lives

    def strike(self, other, rng):
        if rng.roll(2) > 1:
            other.lives -= 1

def plain(dice, n, more=0):
    total = 0
    for _ in range(n % 3):
        total += dice.roll(2)
    return total + more

def changes(items, dice):
    items.append(dice.roll(2))
    return items if items[0] % 2 else [len(items)]

def asks(dice, side, n):
    if dice.choose(side, ["stay", "go"]) == "go":
        dice.score(n % 2) if SCORES else None
        return n + dice.roll(2) - 1
    return n

def deep(dice, n):
    return 0 if n <= 0 or dice.roll(2) == 1 else 1 + deep(dice, n - 1)
"""
START = """
x, y, z = state[0], 1, 0
first = [x]
second = [1]
book = {"p": 0, "q": 1}
unit, foe = Unit(2), Unit(1)
pair = Pair(0, 1)
def bonus(): return x + y
def bump():
    nonlocal z
    z += dice.roll(2)
    return bonus()
"""
RESULTS = "x", "y", "z", "sum(first)", "len(second)", "second[0]", "book['p']", "len(str(list(book)[0]) + str(y))"
RESULTS += "unit.lives", "foe.lives", "pair.left", "bonus()"


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice
        self.requests = 5  # that are left to write
        self.has_scores, self.has_choices = self.random.random() < 0.3, self.random.random() < 0.5

    def number(self):
        return self.pick([*"xyzxyz012", "first[0]", "len(second)", "book['q']", "unit.lives", "bonus()", "pair.right"])

    def luck(self):
        n, self.requests = self.number(), self.requests - 1
        if self.requests < 0:
            return n
        choices = [f"dice.choose({self.pick('ab')!r}, [0, 1])", f"asks(dice, {self.pick('ab')!r}, {n})"]
        return self.pick(
            [
                *("dice.roll(2)", "dice.roll(3)", "dice.randint(0, 1)", "dice.total(2, 2)", "dice.pool(2, 2)[0]"),
                *("dice.choice([True, 1, 0])", f"dice.roll(TABLE[{n} % 3])", "dice.tally(2, 'pq')['p']", "bump()"),
                *(f"plain(dice, {n})", f"plain(n=1, more={n}, dice=dice)", f"deep(dice, {n} % 3)"),
                *("len(changes(first, dice))", f"sum(dice.roll(2) > {n} % 2 for _ in range(2))"),
                *("max([dice.roll(2) + k for k in (0, 1)])", "any(dice.roll(2) == k for k in (1, 2))"),
                *("sorted(dice.roll(2) for _ in 'ab')[1]", "next(iter(Counter(dice.roll(2) for _ in 'ab')))"),
                *("len([k for k in range(2) if dice.roll(2) > 1])", "(lambda: dice.roll(2))()"),
                *choices * (4 * self.has_choices),
            ]
        )

    def value(self):
        return self.luck() if self.random.random() < 0.6 else self.number()

    def test(self):
        return self.pick([f"{self.value()} > {self.number()}", f"(y := {self.value()}) % 2"])

    def simple(self, in_loop):
        name = self.pick("xyz")
        forms = [
            *[f"{name} = VALUE", f"{name} += VALUE", "x, y = y, VALUE"] * 3,
            *("first[0] += VALUE", "second = first", "second = list(first)", "second.append(VALUE)"),
            *("first, second = second, first", "second = changes(first, dice)", "book['p'] += VALUE"),
            *("book['p'] = book.pop('p')", "unit.strike(foe, dice)", "foe = unit", "unit, foe = foe, unit"),
            *(
                "pair = pair._replace(left=VALUE)",
                "dice.untimed()",
                "del y\ny = dice.roll(2)",
                "book['q'] = len(second)",
            ),
            "rolls = [dice.roll(2) for _ in 'ab']\n" + self.pick(["z += sum(r > 1 for r in rolls)", "z += rolls[0]"]),
            *("x += first is second", "if z > 2:\n    return End('b')", "late = VALUE\nif x:\n    y = late"),
            *["dice.score(VALUE % 3 - 1)"] * (4 * self.has_scores),
            *["if VALUE % 2:\n    break", "if VALUE % 2:\n    continue"] * (3 * in_loop),
        ]
        form = self.pick(forms)
        return form.replace("VALUE", self.value()) if "VALUE" in form else form

    def block(self, depth, in_loop):
        return indent("\n".join(self.statement(depth, in_loop) for _ in range(self.random.randint(1, 2))), "    ")

    def statement(self, depth, in_loop=False):
        kind = self.pick(["simple"] * 5 + ["if", "else", "for", "for", "while", "try", "match"] * (depth > 0))
        if kind == "simple":
            return self.simple(in_loop)
        if kind in ("if", "else"):
            text = f"if {self.test()}:\n{self.block(depth - 1, in_loop)}"
            return f"{text}\nelse:\n{self.block(depth - 1, in_loop)}" if kind == "else" else text
        if kind == "try":
            body = f"    z += 2 // ({self.value()} % 2)\n{self.block(depth - 1, in_loop)}"
            return f"try:\n{body}\nexcept ZeroDivisionError:\n    x += 1\nfinally:\n    y += 1"
        if kind == "match":
            arms = (indent(self.block(depth - 1, in_loop), "    ") for _ in range(2))
            return "match {}:\n    case 0:\n{}\n    case x if x > 1:\n{}".format(self.value(), *arms)
        self.requests -= 1
        if kind == "while":
            count = f"count{self.random.randrange(10**6)}"
            head = f"{count} = 0\nwhile {count} < 2 and {self.test()}:\n    {count} += 1"
        else:
            head = self.pick(
                [
                    *("for _ in range(2):", "for y in (1, 2):", "for x, y in enumerate(first[:2]):"),
                    *("for _, x in book.copy().items():", "for unit in (unit, foe):", "for z in second[:2]:"),
                    "todo = [1]\nfor y in todo:\n    if len(todo) < 2 and dice.roll(2) > 1:\n        todo.append(2)",
                    "sheet = {0: 0, 1: 0}\nfor x in sheet.values():\n    sheet[1] += dice.roll(2)",
                ]
            )
        return f"{head}\n{self.block(depth - 1, True)}" + self.pick(["", "", "\nelse:\n    z += 1"])

    def source(self):
        body = "\n".join(self.statement(2) for _ in range(self.random.randint(2, 4)))
        result = " + ".join(f"{i + 1} * {each}" for i, each in enumerate(self.random.sample(RESULTS, 4)))
        ending = f"return ({result}) % 3, state[1] - 1"
        if self.random.random() < 0.3:
            ending = f"result = ({result}) % 4\nreturn End('a') if result == 3 else (result, state[1] - 1)"
        opening = "if not state[1]:\n    return End(('a', 'b', 'draw')[state[0]])"
        text = indent("\n".join((opening, START, body, ending)), " " * 8)
        game = f"class Game:\n    def start(self):\n        return 0, 2\n\n    def round(self, state, dice):\n{text}\n"
        return f"{HEAD}\nSCORES = {self.has_scores}\n\n{game}"
