"""A game's own `except` changes no answer, and does not swallow Ctrl-C."""

import os
import random
import signal
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from textwrap import dedent, indent

import pytest

from markov import End, LimitError, advise, simulate, solve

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
            [][random.randint(1, 6) % 6 or side]
        except IndexError:
            continue
        except TypeError:
            break
        finally:
            side = "a" if side == "b" else "b"
    return side


@pytest.mark.parametrize("play", [ends_by_an_error, may_be_interrupted, catches_in_each_pass])
def test_a_loop_that_rolls_again_may_be_under_try(play):
    assert solve(play).odds["a"] == Fraction(6, 11)  # the first six: p = 1/6 + (5/6)^2 p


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
