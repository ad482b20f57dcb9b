"""Files are written whole or not at all, and streams may be closed or full."""

import csv
import errno
import io
import os
import shlex
import subprocess
import sys

import pytest

from markov.errors import InputError
from markov_cli.output.files import whole_file
from markov_cli.output.streams import Outlet

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell, links and devices")
WRITERS = {
    "table war 1 1 --output": "csv",
    "export war 1 1 --output": "csv",
    "simulate war 1 1 --games 3 --log": "csv",
    "length war 1 1 --plot": "svg",
    "new war": "py",
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shell(arguments):
    command = f"{shlex.quote(sys.executable)} -m markov_cli {arguments}"
    return subprocess.run(command, shell=True, capture_output=True, text=True, check=False)


@posix
@pytest.mark.parametrize(
    ("command", "added"),
    [
        ("table war 1 1 --format csv --output /dev/stdout >>", ["a,b,win_a\nd6,d6,0.5\n"]),
        ("export war 1 1 --to csv --output /dev/fd/3 3>>", ["from,to,"]),
        ("export war 1 1 --to csv --output /dev/stderr 2>>", ["from,to,"]),
        ("simulate war 1 1 --games 3 --log /dev/stdout >>", ["winner", "Played 3 games"]),
        ("simulate war 1 1 --games 3 --log all.txt >>", ["winner", "Played 3 games"]),
    ],
)
def test_what_the_shell_adds_to_is_kept(command, added, tmp_path):
    (tmp_path / "all.txt").write_text("precious\n")
    assert shell(f"{command} all.txt").returncode == 0
    text = (tmp_path / "all.txt").read_text()
    assert text.startswith("precious\n")
    assert all(words in text for words in added)


@posix
@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("odds war >&-", 2, "Cannot write to standard output: It is not open"),
        ("--help > /dev/full", 2, "No space left"),
        ("export war --to csv --output /dev/full", 2, "No space left"),
        ("export war --to csv --output /dev/stdin < all.txt", 2, "not open for writing"),
        ("check war - <&-", 2, "Cannot read"),
        ("odds wra 2>&-", 2, ""),
        ("table war 1..3 1..3 --jobs 2 --output t.csv <&- >&- 2>&-", 0, ""),
    ],
)
def test_a_closed_or_full_stream_gets_one_message(command, status, words, tmp_path):
    if "/dev/full" in command and not os.path.exists("/dev/full"):
        pytest.skip("needs /dev/full")
    (tmp_path / "all.txt").write_text("precious\n")
    ran = shell(command)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (status, "", bool(words))
    assert words in ran.stderr
    assert (tmp_path / "all.txt").read_text() == "precious\n"


@posix
@pytest.mark.parametrize("command", WRITERS)
def test_a_loop_of_links_is_a_bad_path(markov, command):
    os.symlink(name := f"loop.{WRITERS[command]}", name)
    ran = markov(*command.split(), name)
    assert (ran.status, ran.err.count("\n"), os.listdir()) == (2, 1, [name])


@posix
def test_a_link_and_the_files_permissions_stay(markov, tmp_path):
    (tmp_path / "real.csv").touch(0o600)
    os.symlink("real.csv", "link.csv")
    markov("table", "war", 1, 1, "--output", "link.csv")
    assert (os.readlink("link.csv"), os.stat("real.csv").st_mode & 0o777) == ("real.csv", 0o600)
    assert (tmp_path / "real.csv").read_text() == "a,b,win_a\nd6,d6,0.5\n"


@pytest.mark.parametrize("name", ["t.xlsx", "t.ODS", "t.csv.gz", "t.png", "mine.py"])
@pytest.mark.parametrize("command", ["table war --output", "export war --to csv --output", "simulate war --log"])
def test_text_is_not_written_under_the_name_of_something_else(markov, command, name):
    ran = markov(*command.split(), name)
    assert (ran.status, os.listdir()) == (2, [])
    assert ".csv" in ran.err.partition("End it in")[2]


def test_the_name_of_another_text_format_gets_a_note(markov):
    assert "is text, although" in markov("table", "war", 1, 1, "--output", "t.tsv").err
    assert markov("table", "war", 1, 1, "--output", "t.out") == (0, "", "")


@posix
def test_a_home_that_cannot_be_written_is_no_fault_of_ours(markov, monkeypatch):
    monkeypatch.delenv("MARKOV_DEBUG")
    monkeypatch.setenv("HOME", os.devnull)
    monkeypatch.setattr("shellingham.detect_shell", lambda: ("bash", "bash"))
    ran = markov("--install-completion")
    assert (ran.status, os.devnull in ran.err) == (2, True)


def test_two_options_cannot_share_a_file():
    with whole_file("t.csv"), pytest.raises(InputError, match="same file"), whole_file("./t.csv"):
        pass


def test_a_new_game_never_replaces_a_file_even_one_made_meanwhile(tmp_path):
    with pytest.raises(InputError, match="exists"), whole_file("mine.py", "py", replace=False):
        (tmp_path / "mine.py").write_text("precious")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["precious"]


class Invalid(io.StringIO):
    def write(self, _text):
        raise OSError(errno.EINVAL, "Invalid argument")


def test_on_windows_alone_an_invalid_argument_is_a_closed_pipe(monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    with pytest.raises(InputError, match="Invalid argument"):
        Outlet(Invalid(), "it").write("text")
    monkeypatch.setattr(sys, "platform", "win32")
    (outlet := Outlet(Invalid(), "it")).write("text")
    assert outlet.is_closed


def test_force_color_colours_text_in_a_pipe_but_no_file_and_no_data(markov, monkeypatch, tmp_path):
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("TERM", raising=False)
    monkeypatch.setenv("FORCE_COLOR", "1")
    table = "table", "war", "1..2", "1..2"
    assert "\x1b[" in markov(*table).out
    markov(*table, "--output", "t.txt")
    others = [markov(*table, "--format", form).out for form in ("csv", "json", "markdown")]
    assert "\x1b" not in "".join([*others, (tmp_path / "t.txt").read_text(encoding="utf-8")])
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in markov(*table).out


@posix
def test_a_link_to_a_game_is_not_written_through(markov, tmp_path):
    markov("new", "blood", "mine.py")
    os.symlink("mine.py", "log.csv")
    assert markov("simulate", "mine.py", "--games", 1, "--log", "log.csv").status == 2
    assert "class" in (tmp_path / "mine.py").read_text()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_picture_on_a_full_disk_gets_one_message(markov):
    os.symlink("/dev/full", "t.pdf")
    ran = markov("length", "blood", 1, 1, "--plot", "t.pdf")
    assert (ran.status, "No space left" in ran.err) == (2, True)


@pytest.mark.parametrize("command", ["table --format csv", "export --to csv", "simulate --games 9 --log log.csv"])
def test_a_carriage_return_splits_no_row(markov, tmp_path, command):
    body = "def start(self): return 'x\\r=1'\n    def round(self, _, dice): return End(dice.choice(['x\\r=1', 'a']))"
    (tmp_path / "mine.py").write_text(f"from markov import End\nclass Mine:\n    {body}\n")
    text = markov(*command.split(), "mine.py").out
    text = (tmp_path / "log.csv").read_bytes().decode() if "log" in command else text
    assert len({len(row) for row in csv.reader(io.StringIO(text, newline=""))}) == 1
