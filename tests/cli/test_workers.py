"""Signals, the limits that only another process can enforce, and the processes of `--jobs`."""

import os
import signal
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")

# As the installed command does, this keeps the current folder out of Python's path.
MARKOV = [sys.executable, "-c", "import sys; del sys.path[0]; from markov_cli.main import main; main()"]
TABLE = ["table", "mine.py", "--vary", "n=1..4", "--format", "csv", "--jobs"]
GAME = """
import itertools, os, sys, time
from markov import End

def trouble():
    {}

class Mine:
    def __init__(self, n=1):
        self.n = n

    def start(self):
        return 0

    def round(self, state, dice):
        if "markov_cli.workers" in " ".join(sys.orig_argv) or os.path.exists("alone"):
            trouble()
        return End("a" if dice.roll(4) <= self.n else "b")
"""
ANSWER = ["0.25", "0.5", "0.75", "1.0"]


@pytest.fixture
def game(tmp_path, monkeypatch):
    """Writes a game that runs that line in the workers."""
    monkeypatch.chdir(tmp_path)
    return lambda line: (tmp_path / "mine.py").write_text(GAME.format(line))


def after(line):
    return [*MARKOV[:2], f"{line}; {MARKOV[2]}"]


def without_fork():
    """As on Windows."""
    return after("import os; del os.fork")


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, start_new_session=True, timeout=50, **options)


def chances(text):
    return [line.rpartition(",")[2] for line in text.splitlines()[1:]]


@pytest.mark.parametrize(
    ("name", "send", "jobs", "status"),
    [
        ("SIGHUP", "killpg", "2", 129),
        ("SIGTERM", "kill", "1", 143),
        ("SIGINT", "killpg", "1", 130),
        ("SIGINT", "killpg", "2", 130),
    ],
)
@pytest.mark.parametrize("start", [MARKOV, without_fork()], ids=["fork", "spawn"])
@pytest.mark.slow
def test_a_signal_leaves_the_old_file_and_no_draft_or_process(game, tmp_path, name, send, jobs, status, start):
    game("os.write(2, b'busy'); sum(itertools.count())")  # a call into C, which hears no signal
    (tmp_path / ("alone" if jobs == "1" else "shared")).touch()
    (tmp_path / "t.csv").write_text("precious")
    before = sorted(os.listdir())
    with subprocess.Popen(
        [*start, *TABLE, jobs, "--output", "t.csv"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,
    ) as process:
        assert process.stderr.read(4) == b"busy"
        getattr(os, send)(process.pid, getattr(signal, name))
        _, errors = process.communicate(timeout=50)  # the pipes close only when every worker has gone
    assert (process.returncode, sorted(os.listdir()), (tmp_path / "t.csv").read_text()) == (status, before, "precious")
    assert not errors.replace(b"busy", b"")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ends a child with its parent")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_no_process_outlives_one_that_is_killed_outright(game, tmp_path, jobs):
    game("os.write(2, b'busy'); sum(itertools.count())")
    (tmp_path / ("alone" if jobs == "1" else "shared")).touch()
    with subprocess.Popen([*MARKOV, *TABLE, jobs], stderr=subprocess.PIPE, env=os.environ | {"TMPDIR": "."}) as process:
        assert process.stderr.read(4) == b"busy"
        process.kill()
        process.communicate(timeout=50)  # the pipe closes only when every process has gone


def test_a_hang_up_stays_ignored_under_nohup(game):
    game("os.killpg(0, 1)")
    ran = run(*MARKOV, *TABLE, "2", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
    assert chances(ran.stdout) == ANSWER


def test_the_answer_is_the_same_where_there_is_no_fork(game):
    game("pass")
    assert chances(run(*without_fork(), *TABLE, "1").stdout) == ANSWER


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


HASTY = after("import markov_cli.supervisor as s; s.CALL_SECONDS = 1")
SWALLOWING = "exec('while True:\\n try: [].pop()\\n except: pass')"


@pytest.mark.parametrize(
    ("jobs", "line"), [("1", "while True: pass"), ("1", SWALLOWING), ("2", "sum(itertools.count())")]
)
@pytest.mark.slow
def test_a_call_that_never_ends_is_stopped_at_its_line(game, tmp_path, jobs, line):
    (tmp_path / ("alone" if jobs == "1" else "shared")).touch()
    game(line)
    ran = run(*HASTY, *TABLE, jobs)
    assert (ran.returncode, "mine.py, line 6: One call" in ran.stderr, ran.stderr.count("\n")) == (2, True, 1)


@pytest.mark.slow
def test_no_limit_lets_a_call_take_its_time(game, tmp_path):
    (tmp_path / "alone").touch()
    game("while time.process_time() < 2: pass")
    assert chances(run(*HASTY, *TABLE, "1", "--no-limit").stdout) == ANSWER


@pytest.mark.parametrize(
    ("limit", "line", "words"),
    [
        ("MAX_SECONDS = 0.6", "sum(itertools.count())", "0.01 minutes"),
        ("MAX_MEMORY = 0", "kept = b'x' * 2**29; sum(itertools.count())", "memory"),
    ],
)
@pytest.mark.slow
def test_time_and_memory_are_limited_within_a_call_into_c(game, tmp_path, limit, line, words):
    (tmp_path / "alone").touch()
    game(line)
    ran = run(*after(f"import markov.limits as limits; limits.{limit}"), *TABLE, "1")
    assert (ran.returncode, words in ran.stderr, "line 6" in ran.stderr) == (3, True, True)


HALF_A_RESULT = (
    "from markov_cli.workers import _replies; _replies.write(b'\\x80\\x04B\\0\\1\\0\\0'); _replies.flush(); {}"
)


@pytest.mark.parametrize(
    ("then", "status"), [("os.kill(os.getpid(), 9)", 3), ("os.killpg(0, 2), time.sleep(100)", 130)]
)
def test_a_worker_that_is_killed_in_the_middle_of_a_result_does_not_hang_the_command(game, then, status):
    game(HALF_A_RESULT.format(then))
    ran = run(*MARKOV, *TABLE, "2", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert (ran.returncode, "Traceback" in ran.stderr) == (status, False)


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
    assert (ran.stdout.splitlines()[0], chances(ran.stdout), "loading" in ran.stderr) == ("a,b,n,win_a", ANSWER, True)
