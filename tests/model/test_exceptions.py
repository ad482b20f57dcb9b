"""A game's own `except` changes no answer, and does not swallow Ctrl-C."""

import os
import random
import signal
import subprocess
import sys
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from itertools import product
from pathlib import Path
from textwrap import dedent, indent
from types import ModuleType

import pytest

from markov import End, InputError, LimitError, advise, simulate, solve
from markov.model.rounds import guard

POSIX = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


class Cards:
    """Draw all the cards. Then a d6 decides, which A may roll twice: it wins on a 6, in 11 ways of 36."""

    def start(self):
        return 1, 2

    def round(self, deck, dice):
        try:
            (card,) = dice.draw(1, deck)
        except ValueError:
            last = dice.roll(6)
            if dice.choose("a", ["keep", "again"]) == "again":
                (last,) = dice.draw(1, range(1, 7))
            return End("a" if last == 6 else "b")
        return tuple(each for each in deck if each != card)


def test_a_bad_request_may_be_caught_as_in_play():
    assert solve(Cards()).odds["a"] == Fraction(11, 36)
    estimate = simulate(Cards(), 2000, seed=1).odds["a"]
    assert estimate.low < 11 / 36 < estimate.high
    assert advise(Cards(), state=()).best.rolled == (1,)


def test_a_limit_cannot_be_caught():
    class Careless(Cards):
        def round(self, deck, dice):
            try:
                return End(dice.pool(100, 100))
            except:  # noqa: E722
                return End("draw")

    with pytest.raises(LimitError, match=r"test_exceptions.py, line \d+.*too many results"):
        _ = solve(Careless()).odds


class Won(Exception):  # noqa: N818
    def __init__(self, player):
        super().__init__(f"{player.name} wins")
        self.player = player


class Player:
    def __init__(self, name):
        self.name, self.turns = name, 0

    def throw(self):
        self.turns += 1
        print(self.name, "has turn", self.turns)
        if random.randint(1, 6) == 6:
            raise Won(self)


def ends_by_an_error():
    players = [Player("a"), Player("b")]
    try:
        while True:
            for player in players:
                player.throw()
    except Won as won:
        return won.player.name


def may_be_interrupted():
    turn = 0
    try:
        while random.randint(1, 6) < 6:
            turn += 1
            print("Turn", turn)
        return "ab"[turn % 2]
    except KeyboardInterrupt:
        return "draw"
    finally:
        print("Goodbye")


def catches_in_each_pass():
    side = "b"
    while True:
        try:
            [][1 // (random.randint(1, 6) % 6)]
        except IndexError:
            continue
        except ZeroDivisionError:
            break
        finally:
            side = "a" if side == "b" else "b"
    return side


@pytest.mark.parametrize("play", [ends_by_an_error, may_be_interrupted, catches_in_each_pass])
def test_a_loop_that_rolls_again_may_be_under_try(play):
    assert solve(play).odds["a"] == Fraction(6, 11)  # the first six: p = 1/6 + (5/6)^2 p


def test_a_loop_over_rolls_that_an_error_ends_keeps_their_order():
    def worth(roll):
        if roll == 2:
            raise KeyboardInterrupt
        return roll

    def play():
        total, rolls = 0, [random.randint(1, 2) for _ in range(2)]
        try:
            for roll in rolls:
                total += worth(roll)
        except KeyboardInterrupt:
            pass
        return f"{total} in all"

    assert solve(play).odds["1 in all"] == Fraction(1, 4)  # a 1 and then a 2


def test_an_error_may_hold_a_result_of_random():
    def play():
        try:
            if (luck := random.random()) < 0.3:
                raise ValueError(luck)
        except ValueError:
            return "b"
        return random.choice("ab")

    assert solve(play).odds["a"] == Fraction(7, 20)


def test_an_error_that_no_clause_catches_is_told_at_its_own_line():
    def share(face):
        return 6 // (face - random.randint(1, 2))

    def play():
        try:
            while share(random.randint(1, 6)) < 3:
                pass
        except Won:
            return "b"
        finally:
            print("Goodbye")

    with pytest.raises(ZeroDivisionError) as raised:
        _ = solve(play).odds
    assert f"line {share.__code__.co_firstlineno + 1}" in raised.value.__notes__[0]


# Each has what stands before the game, what is tried, and the clause. All may change `seen`.
CAUGHT = {
    "a code": ("class E(SystemExit):\n  def __init__(self, n): super().__init__(n)", "raise E(d())", "seen = e.code"),
    "a number": ("", "raise OSError(d(), 'full')", "seen = e.errno, str(e)"),
    "slots": ("@dataclass(slots=True)\nclass E(Exception):\n  n: int", "raise E(n=d())", "seen = e.n"),
    "frozen": ("@dataclass(frozen=True)\nclass E(Exception):\n  n: int", "raise E(d())", "seen = e.n"),
    "a __new__": (
        "class E(Exception):\n  def __new__(cls, x, y): return super().__new__(cls, x)\n"
        "  def __init__(self, x, y): self.y = y",
        "raise E(1, d())",
        "seen = e.args, e.y",
    ),
    "a cause": ("", "raise KeyError(d()) from None", "seen = e.__cause__, e.__suppress_context__"),
    "a group": ("", "raise ExceptionGroup('all', [KeyError(d())])", "seen = repr(e.exceptions)"),
    "a closure": ("", "raise KeyError(d())", "get = lambda: e.args; seen = d(), get()"),
    "a traceback": ("import traceback", "raise KeyError(d())", "seen = d(), 'KeyError' in traceback.format_exc()"),
    "a generator that stops": ("", "it = iter([1]); sum(next(it) + d() for _ in 'ab')", "seen = type(e).__name__"),
    "too many to unpack": ("", "x, y = (add(seen) for _ in range(4))", "pass"),
    "no member of a set": ("", "set([add(seen)] for _ in range(2))", "pass"),
    "an unbound name": ("", "if d() == 1: x = 1\n    x + add(seen)", "pass"),
    "no such method": ("", "None.append(add(seen))", "pass"),
    "a print that fails": ("class Hand:\n  def __str__(self): return max([])", "print(Hand())", "seen = 0"),
    "a print in a helper": ("def show(n): d(); print(1 // n)", "show(d() - 1)", "seen = 0"),
    "a print in a callback": ("def show(n): d(); print(1 // n)\nDO = [show]", "DO[0](d() - 1)", "seen = 0"),
    "a name that is only printed": ("", "if d() == 1: x = 1\n    print(x)", "seen = 0"),
    "a log that is none": ("", "log = []\n    if d() == 1: log = None\n    log.append(1)", "seen = 0"),
}


@pytest.mark.parametrize("case", CAUGHT)
def test_an_error_is_caught_as_in_play(tmp_path, monkeypatch, case):
    monkeypatch.setattr(guard.Guard, "check", lambda *_: None)
    top, tried, clause = CAUGHT[case]
    text = (
        f"import random\nfrom dataclasses import dataclass\n{top}\ndef d(): return random.randint(1, 2)\n"
        "def add(seen): seen.append(d()); return 0\n"
        f"def play():\n  seen = [d()]\n  try:\n    {tried}\n  except BaseException as e:\n    {clause}\n"
        "  return f'{seen} is seen'"
    )
    (path := tmp_path / "caught.py").write_text(text)
    monkeypatch.setitem(sys.modules, "caught", module := ModuleType("caught"))
    exec(compile(text, str(path), "exec"), vars(module))
    played = Counter()
    for rolls in map(iter, product([1, 2], repeat=5)):
        with monkeypatch.context() as patch:
            patch.setattr(random, "randint", lambda *_, rolls=rolls: next(rolls))
            played[module.play()] += Fraction(1, 2**5)
    assert {outcome: chance for outcome, chance in solve(module.play).odds.items() if chance} == played


class Die:
    def __iter__(self):
        while True:
            yield random.randint(1, 6)


def rolls_in_a_generator():
    for face in Die():
        if face > 1:
            return face


def rolls_under_with():
    with suppress(Won):
        while True:
            Player("a").throw()


def asks_for_the_error():
    try:
        while True:
            Player("a").throw()
    except Won:
        return sys.exc_info()[1].player.name


@pytest.mark.parametrize(
    ("play", "cause", "code", "line"),
    [
        (rolls_in_a_generator, "`__iter__` at", Die.__iter__, 0),
        (rolls_under_with, "under the `with` at", rolls_under_with, 1),
        (asks_for_the_error, "under the `try` at", asks_for_the_error, 1),
    ],
)
def test_a_loop_that_is_not_merged_is_refused_with_its_cause(play, cause, code, line):
    with pytest.raises(InputError, match=f"{cause} test_exceptions.py, line {code.__code__.co_firstlineno + line}"):
        _ = solve(play).odds


def write(body, top=""):
    head = f"import os, signal\nfrom markov import End\n{top}\nclass G:\n    def start(self):\n        return 0\n"
    Path("mine.py").write_text(f"{head}    def round(self, state, dice):\n{indent(dedent(body).strip(), ' ' * 8)}\n")


def run(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, timeout=60, **options)


@POSIX
def test_ctrl_c_gets_past_a_bare_except(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    write("""
        try:
            os.killpg(0, signal.SIGINT)
            sum(range(10**7))
            return End("a")
        except:
            return End("draw")
        """)
    listening = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    command = run("-m", "markov_cli", "odds", "mine.py", **listening)
    assert (command.returncode, command.stdout) == (130, "")
    library = run("-c", "import markov, mine; print(markov.solve(mine.G()).odds)", **listening)
    assert (library.stdout, library.stderr.splitlines()[-1]) == ("", "KeyboardInterrupt")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces this limit")
@pytest.mark.parametrize("hoard", ["hoard = []", "hoard = KEPT"])
def test_a_game_that_exhausts_memory_gets_one_message(monkeypatch, tmp_path, hoard):
    import resource

    monkeypatch.chdir(tmp_path)
    write(f"{hoard}\nwhile True:\n    hoard.append([state] * 20)", top="KEPT = []")
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (2**28, 2**28))}
    ran = run("-m", "markov_cli", "odds", "mine.py", **limit)
    assert (ran.returncode, len(ran.stderr.splitlines())) == (3, 1)
    assert "memory" in ran.stderr
