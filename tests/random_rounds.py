"""Writes small random rounds from Python's own grammar, and solves them by trying every way.

The grammar is read from the signatures in the module `ast`, so every kind of statement and expression comes up in every
place where it may. Most such programs fail or do not compile. Each statement is therefore kept only if the round still
plays, in all its ways, once that has been added.
"""

import ast
import re
import sys
import warnings
from collections import Counter
from fractions import Fraction
from random import Random
from textwrap import indent

from markov import End

HEAD = """
from collections import Counter
from dataclasses import dataclass
from zlib import crc32
from markov import End

@dataclass
class Unit:
    lives: int
    def hit(self, other, dice):
        other.lives -= dice.roll(2)
        return self.lives

def twice(dice, n=1):
    return [dice.roll(2) + n for _ in range(2)]

def grow(items, dice):
    items.append(dice.roll(2))
    return items

class Game:
    def start(self):
        return 0

    def round(self, state, dice):
        x, y, items, rolls = 1, dice.roll(2), [0], [dice.roll(2) for _ in range(2)]
        book, unit, foe = {1: 2}, Unit(1), Unit(2)
        team = [foe, unit, Unit(1), items]
        def bump():
            nonlocal y
            y += 1
            return dice.roll(2)
"""
NAMES = ["x", "y", "x", "y", "z", "items", "rolls", "book", "unit", "foe", "team"]
SHOWN = ["x", "y", "items", "book", "unit", "foe", "team", "team", "sorted(rolls)", "rolls", "sum(rolls)"]
LUCK = [
    "dice.roll(2)",
    "dice.roll(2)",
    "dice.roll(3)",
    "dice.choice([0, True])",
    "dice.choice(items)",
    "dice.pool(2, 2)",
    "twice(dice)",
    "bump()",
    "grow(items, dice)",
    "grow(rolls, dice)",
    "unit.hit(foe, dice)",
    "team[2].hit(dice.choice(team[:2]), dice)",
    "dice.choose('a', [1, 2])",
    "dice.sample(rolls, 1)",
    "dice.random() < 0.25",
    "dice.choices([1, 2], k=2)",
    "dice.shuffle(items)",
]
CALLS = [
    "sum(E)",
    "sorted(E)",
    "max(E)",
    "min(E)",
    "any(E)",
    "all(E)",
    "list(E)",
    "tuple(E)",
    "len(E)",
    "set(E)",
    "Counter(E)",
    "range(E)",
    "enumerate(E)",
    "rolls.count(E)",
    "rolls.append(E)",
    "items.append(E)",
    "rolls.remove(E)",
    "rolls.sort()",
    "items.pop()",
    "book.get(E)",
    "print(E)",
    "Unit(E)",
    "twice(dice,E)",
    "Counter(E).most_common(1)",
    "book.values()",
]
# These would leave the round, or are not allowed in it.
LEFT_OUT = re.compile(
    "Async|Await|Yield|Global|Nonlocal|Import|Def|Raise|Type|Star$|Template|Interpolation|Pow|Shift|Mat[M]"
)
LEAVES = "Name", "Constant"


def productions(kind):
    found = {cls.__name__: cls for cls in getattr(ast, kind).__subclasses__() or [getattr(ast, kind)]}
    return [
        cls
        for name, cls in found.items()
        if cls.__module__ == "ast"
        and not LEFT_OUT.search(name)
        and cls.__doc__.startswith(name)
        and "Deprecated" not in cls.__doc__
    ]


class Writer:
    def __init__(self, seed):
        self.random = Random(seed)
        self.pick = self.random.choice

    def node(self, kind, depth, field=""):
        if kind in ("identifier", "string"):
            return "lives" if field == "attr" else self.pick(NAMES)
        if kind in ("int", "constant"):
            return {"conversion": -1, "is_async": 0, "simple": 1}.get(field, self.pick([0, 1, 2]))
        if kind == "expr" and field in ("target", "targets", "optional_vars"):
            return ast.parse(self.pick([*NAMES, "x, z", "items[0]", "book[1]", "unit.lives"]), mode="eval").body
        if kind == "expr" and (depth <= 0 or self.random.random() < 0.55):
            return self.call(depth) if depth > 0 and self.random.random() < 0.4 else self.leaf(field)
        cls = self.pick(
            [ast.Assign, ast.AugAssign, ast.Expr, ast.Break] if kind == "stmt" and depth <= 0 else productions(kind)
        )
        parts = re.findall(r"(\w+)([*?]*) (\w+)", cls.__doc__.partition("(")[2])
        return cls(**{name: self.field(kind, mark, name, depth - 1) for kind, mark, name in parts}, lineno=1)

    def field(self, kind, mark, name, depth):
        is_rare = (
            name in ("decorator_list", "type_comment", "kind", "returns", "keywords", "type_params") or kind == "arg"
        )
        if "*" in mark:
            count = 0 if is_rare else self.pick([0, 1] if name in ("ifs", "orelse", "finalbody") else [1, 1, 1, 2])
            return [self.node(kind, depth, name) for _ in range(count + (name == "values" and count < 2))]
        return None if mark and (is_rare or self.random.random() < 0.5) else self.node(kind, depth, name)

    def leaf(self, field):
        loops = ["items", "rolls", "range(2)", "twice(dice)", "book"]
        return ast.parse(self.pick(loops if field == "iter" else [*NAMES, *"012", *LUCK]), mode="eval").body

    def call(self, depth):
        inner = self.node(self.pick(["expr", "expr", "GeneratorExp", "ListComp"]), depth - 1)
        return ast.parse(self.pick(CALLS).replace("E", f"({ast.unparse(inner)})"), mode="eval").body

    def source(self):
        """A round, and the answers of trying every way."""
        shown = ", ".join(self.random.sample(SHOWN, 3))
        ending = f"        text = repr(({shown}))\n        return End(text, score=crc32(text.encode()) % 99991)\n"
        body, best = "", None
        for _ in range(150):
            try:
                more = indent(ast.unparse(self.node("stmt", 3)), " " * 8) + "\n"
                may_hang = "while" in more and re.search("except|finally", more)  # it could catch the end of its time
                if may_hang or not re.search(r"dice|bump|rolls|=", more):
                    continue
                best, body = every_way(loaded(HEAD + body + more + ending)), body + more
            except Exception:
                continue
            if body.count("\n") > 7:
                break
        return HEAD + body + ending, best or every_way(loaded(HEAD + ending))


def loaded(text, file="<round>"):
    names = {"__name__": "random_rounds"}
    with warnings.catch_warnings(action="ignore"):
        exec(compile(text, file, "exec"), names)
    return names["Game"]()


class Asks(BaseException):
    pass


class Way:
    """Dice that give the answers of one way, one die at a time, and stop at the first request past it."""

    def __init__(self, answers):
        self.answers, self.next = list(answers), None

    def ask(self, side, options):
        if self.next or not self.answers:
            self.next = self.next or (side, len(options) or 1 // 0)
            raise Asks
        return options[self.answers.pop(0)]

    def choice(self, options):
        return self.ask(None, options)

    def roll(self, sides):
        return self.choice(range(1, sides + 1))

    def choose(self, side, moves):
        return self.ask(side, moves)

    def pool(self, n, sides):
        return tuple(sorted((self.roll(sides) for _ in range(n)), reverse=True))

    def choices(self, options, k):
        return [self.choice(options) for _ in range(k)]

    def sample(self, options, k):
        left = list(options)
        return [left.pop(self.choice(range(len(left)))) for _ in range(k)]

    def shuffle(self, items):
        items[:] = self.sample(items, len(items))

    def random(self):
        return self.choice([0.125, 0.375, 0.625, 0.875])


def every_way(game, most=400):
    """The chance of each outcome under A's best play, and the mean score. A long or endless round is an error."""
    calls, lines = iter(range(most)), iter(range(100 * most))

    def count_lines(*_):
        next(lines)
        return count_lines

    def value(answers):
        next(calls)
        dice, before = Way(answers), sys.gettrace()
        sys.settrace(count_lines)
        try:
            end = game.round(0, dice)
        except Asks:
            pass
        finally:
            sys.settrace(before)
        if not dice.next:
            assert isinstance(end, End)
            assert " at 0x" not in end.outcome
            next(lines)
            return Counter({end.outcome: Fraction(1)}), end.score
        side, options = dice.next
        after = [value((*answers, index)) for index in range(options)]
        if side:
            return max(after, key=lambda pair: pair[1])
        odds = sum((Counter({end: p / options for end, p in each.items()}) for each, _ in after), Counter())
        return odds, Fraction(sum(score for _, score in after), options)

    return value(())
