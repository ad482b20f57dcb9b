"""Signals, and the processes of `--jobs`."""

import os
import signal
import subprocess
import sys

import pytest

from markov_cli import signals, watchdog

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# As the installed command does, this keeps the current folder out of Python's path.
MARKOV = [sys.executable, "-c", "import sys; del sys.path[0]; from markov_cli.main import main; main()"]
TABLE = ["table", "mine.py", "--vary", "n=1..4", "--format", "csv", "--jobs"]
GAME = """
import multiprocessing, os, time
from markov import End

def trouble():
    {}

class Mine:
    def __init__(self, n=1):
        self.n = n

    def start(self):
        return 0

    def round(self, state, dice):
        if multiprocessing.parent_process() or os.path.exists("alone"):
            trouble()
        return End("a" if dice.roll(4) <= self.n else "b")
"""
ANSWER = ["0.25", "0.5", "0.75", "1.0"]


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Writes a game that runs that line in the workers."""
    monkeypatch.chdir(tmp_path)
    return lambda line: (tmp_path / "mine.py").write_text(GAME.format(line))


def chances(text):
    return [line.rpartition(",")[2] for line in text.splitlines()[1:]]


@pytest.mark.parametrize(
    ("name", "send", "jobs", "status"),
    [
        ("SIGHUP", "killpg", "2", 129),
        ("SIGTERM", "kill", "1", 143),
        ("SIGKILL", "kill", "2", -9),
    ],
)
def test_a_signal_leaves_the_old_file_and_no_draft_or_process(game, tmp_path, name, send, jobs, status):
    game("os.write(2, b'busy'); time.sleep(100)")
    (tmp_path / ("alone" if jobs == "1" else "shared")).touch()
    (tmp_path / "t.csv").write_text("precious")
    before = sorted(os.listdir())
    with subprocess.Popen(
        [*MARKOV, *TABLE, jobs, "--output", "t.csv"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert process.stderr.read(4) == b"busy"
        getattr(os, send)(process.pid, getattr(signal, name))
        _, errors = process.communicate(timeout=50)  # the pipes close only when every worker has gone
    assert (process.returncode, sorted(os.listdir()), (tmp_path / "t.csv").read_text()) == (status, before, "precious")
    assert not errors.replace(b"busy", b"")


def test_ctrl_c_just_as_a_worker_is_born(game):
    game("pass")
    spawn = "import multiprocessing.popen_spawn_posix as p, os; launch = p.Popen._launch"
    interrupt = "p.Popen._launch = lambda *given: (launch(*given), os.killpg(0, 2))"
    ran = subprocess.run(
        [*MARKOV[:2], f"{spawn}; {interrupt}; {MARKOV[2]}", *TABLE, "2"], capture_output=True, start_new_session=True
    )
    assert (ran.returncode, ran.stderr) == (130, b"")


def test_a_hang_up_stays_ignored_under_nohup(monkeypatch):
    handled = []
    monkeypatch.setattr(signal, "getsignal", lambda number: signal.SIG_IGN if number == signal.SIGHUP else None)
    monkeypatch.setattr(signal, "signal", lambda number, _handler: handled.append(number))
    signals.stop_on_signals()
    assert handled == [signal.SIGINT, signal.SIGTERM]


def test_files_named_like_pythons_own_do_not_disturb_the_workers(game, tmp_path):
    game("pass")
    for name in "signal", "random", "socket", "threading":
        (tmp_path / f"{name}.py").write_text("raise SystemExit(5)")
    ran = subprocess.run([*MARKOV, *TABLE, "2"], capture_output=True, text=True)
    assert (chances(ran.stdout), ran.stderr) == (ANSWER, "")


@pytest.mark.parametrize(
    ("line", "status", "words"), [("os._exit(5)", 2, "with status 5"), ("os.kill(os.getpid(), 9)", 3, "memory")]
)
def test_only_a_killed_worker_is_put_down_to_memory(markov, game, line, status, words):
    game(line)
    ran = markov(*TABLE, 2)
    assert (ran.status, words in ran.err, "memory" in ran.err) == (status, True, status == 3)


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_loop_is_stopped_wherever_it_runs_unless_limits_are_lifted(
    markov, game, tmp_path, monkeypatch, jobs
):
    monkeypatch.setattr(watchdog, "SECONDS", 0.1)
    (tmp_path / ("alone" if jobs == 1 else "shared")).touch()
    game("while True: pass")
    ran = markov(*TABLE, jobs)
    assert (ran.status, "mine.py, line 6" in ran.err, "never end" in ran.err) == (2, True, True)
    game("while time.process_time() < globals().setdefault('end', time.process_time() + 0.4): sum(range(9999))")
    assert chances(markov(*TABLE, jobs, "--no_limit").out) == ANSWER


def test_where_no_process_can_be_started_one_does_the_work(markov, game, monkeypatch):
    def refuse(*_):
        raise BlockingIOError("Resource temporarily unavailable")

    game("pass")
    monkeypatch.setattr("multiprocessing.resource_tracker.ensure_running", refuse)
    ran = markov(*TABLE, 2)
    assert (chances(ran.out), "One process" in ran.err) == (ANSWER, True)


HALF_A_RESULT = (
    "from multiprocessing.connection import Connection; "
    "Connection.send = lambda pipe, _: (os.write(pipe.fileno(), b'\\0\\0\\1\\0 the first of 256 bytes'), {})"
)


@pytest.mark.parametrize(
    ("then", "status"), [("os.kill(os.getpid(), 9)", 3), ("os.killpg(0, 2), time.sleep(100)", 130)]
)
def test_a_worker_that_is_killed_in_the_middle_of_a_result_does_not_hang_the_command(game, then, status):
    game(HALF_A_RESULT.format(then))
    ran = subprocess.run([*MARKOV, *TABLE, "2"], capture_output=True, start_new_session=True, timeout=50)
    assert (ran.returncode, b"Traceback" in ran.stderr) == (status, False)


def test_a_killed_worker_ends_the_command_while_an_earlier_part_is_still_busy(game, tmp_path):
    game("pass")
    text = (tmp_path / "mine.py").read_text()
    trouble = "time.sleep(100) if self.n == 1 else os.kill(os.getpid(), 9)"
    (tmp_path / "mine.py").write_text(text.replace("    trouble()", f"    {trouble}"))
    assert subprocess.run([*MARKOV, *TABLE, "2"], capture_output=True, timeout=50).returncode == 3


@pytest.mark.parametrize("line", ["print('chatter')", "os.write(1, b'chatter')", "os.system('echo chatter')"])
def test_what_a_game_prints_in_a_worker_stays_out_of_the_answer(game, tmp_path, line):
    (tmp_path / "helper.py").write_text(f"import os, sys\nprint('loading')\ndef talk():\n    {line}\n")
    game("helper.talk()")
    (tmp_path / "mine.py").write_text("import helper" + (tmp_path / "mine.py").read_text())
    ran = subprocess.run([*MARKOV, *TABLE, "2"], capture_output=True, text=True)
    assert (ran.stdout.splitlines()[0], chances(ran.stdout), "chatter" in ran.stderr) == ("a,b,n,win_a", ANSWER, True)
