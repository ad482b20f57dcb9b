"""What a user's game prints goes to standard error, and leaves the answer as it was."""

import subprocess
import sys

import pytest

GAME = """
import atexit
import sys
from dataclasses import dataclass

import chatter
from markov import End

chatter.say("loading")
atexit.register(chatter.say, "leaving")


@dataclass(frozen=True)
class Duel:
    a: int = 1
    b: int = 1
    faces: int = 2

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        chatter.say("rolling")
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        dice.choose("a", ["left", "right"])
        return (a - 1, b) if dice.roll(self.faces) == 1 else (a, b - 1)
"""
LOUD = "import sys\n\ndef say(text):\n    print(text)\n    sys.stdout.write(text)\n"
QUIET = "def say(text):\n    pass\n"


def ask(folder, chatter, command):
    folder.mkdir()
    (folder / "duel.py").write_text(GAME)
    (folder / "chatter.py").write_text(chatter)
    arguments = [sys.executable, "-m", "markov_cli", *command.split()]
    return subprocess.run(arguments, cwd=folder, capture_output=True, text=True, check=True)


@pytest.mark.parametrize(
    "command",
    [
        "odds duel.py",
        "advise duel.py --format json",
        "rules duel.py",
        "export duel.py --to dot --output -",
        "simulate duel.py --games 2 --seed 1 --log /dev/stdout" if sys.platform != "win32" else "length duel.py",
        "table duel.py --vary faces=2,3 --format csv",
        "table duel.py --vary faces=2,3 --jobs 2",
    ],
)
@pytest.mark.slow
def test_what_a_game_prints_stays_out_of_the_answer(tmp_path, command):
    loud, quiet = ask(tmp_path / "loud", LOUD, command), ask(tmp_path / "quiet", QUIET, command)
    assert loud.stdout == quiet.stdout != ""
    assert "loading" in loud.stderr
    assert "leaving" in loud.stderr
