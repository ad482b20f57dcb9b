"""What only a real process shows: terminals, pipes, signals and imports."""

import os
import select
import shlex
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest

pty = pytest.importorskip("pty")

MARKOV = [sys.executable, "-m", "markov_cli"]
PLAIN = {name: value for name, value in os.environ.items() if name not in ("NO_COLOR", "COLUMNS")} | {"TERM": "xterm"}


class Terminal:
    def __init__(self, command, **environment):
        self._screen, theirs = pty.openpty()
        self.process = subprocess.Popen(
            [*MARKOV, *shlex.split(command)],
            stdout=theirs,
            stderr=theirs,
            env=PLAIN | environment,
            start_new_session=True,
        )
        os.close(theirs)
        self.shown = b""

    def read(self, until=None):
        with suppress(OSError):  # how Linux says that the other end has closed
            while (until is None or until not in self.shown) and select.select([self._screen], [], [], 120)[0]:
                if not (more := os.read(self._screen, 4096)):
                    break
                self.shown += more
        return self.shown

    def finish(self):
        self.read()
        os.close(self._screen)
        return self.process.wait(60)


def on_a_terminal(command, **environment):
    terminal = Terminal(command, **environment)
    assert terminal.finish() == 0
    return terminal.shown


def test_a_grid_is_shaded_on_a_terminal_unless_no_color_is_set():
    assert b"48;5;" in on_a_terminal("table blood 1..3 1..3")
    assert b"\x1b" not in on_a_terminal("table blood 1..3 1..3", NO_COLOR="1")


def test_a_narrow_terminal_that_is_not_utf_8():
    shown = on_a_terminal("length blood", COLUMNS="40", PYTHONIOENCODING="ascii", NO_COLOR="1").decode("ascii")
    assert "####" in shown
    assert max(map(len, shown.splitlines())) <= 40


@pytest.mark.parametrize(
    "command", ["table blood 1..55 1..55", "table blood 1..45 1..45 --vary sixth=rune,blank --jobs 2"]
)
@pytest.mark.slow
def test_long_work_shows_progress_and_ctrl_c_leaves_the_output_as_it_was(command, tmp_path):
    (tmp_path / "t.csv").write_text("precious")
    terminal = Terminal(f"{command} --output {shlex.quote(str(tmp_path / 't.csv'))}")
    assert b"Working" in terminal.read(until=b"Working")
    time.sleep(1)
    os.killpg(terminal.process.pid, signal.SIGINT)
    assert terminal.finish() == 130
    assert b"Traceback" not in terminal.shown
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize("command", ["table war 1..99 1..99 --format csv", "--help", "simulate war --log /dev/stdout"])
def test_a_closed_pipe_is_quiet(command):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*MARKOV, *command.split()], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (0, b"")


@pytest.mark.parametrize("game", ["war", "blood", "destiny 10QK 98A"])
def test_an_everyday_answer_loads_no_heavy_library(game):
    ran = subprocess.run(
        [sys.executable, "-X", "importtime", *MARKOV[1:], "odds", *game.split(), "--format", "json"],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "gmpy2" in loaded
    assert not loaded & {"sympy", "networkx", "numpy", "matplotlib", "flint", "rich", "pydantic"}
