"""The command under other people's settings: a notebook, a matplotlibrc, a code page, Windows and PowerShell."""

import os
import re
import subprocess
import sys

import pytest

NAMED = """
from markov import End

class Named:
    def start(self):
        return "ψ"

    def round(self, state, dice):
        return End(dice.choice(["é ψ", {other}]))
"""


def command(folder, *arguments, **environment):
    run = [sys.executable, "-m", "markov_cli", *arguments]
    return subprocess.run(run, cwd=folder, env=os.environ | environment, capture_output=True)


def test_a_picture_is_plain_under_a_notebooks_backend_and_any_mathematics(tmp_path):
    settings = "text.usetex: True\naxes.formatter.use_mathtext: True\nsvg.fonttype: none\n"
    settings += "svg.image_inline: False\nsavefig.dpi: 20000\nfont.family: No Such Font\n"
    (tmp_path / "matplotlibrc").write_text(settings)
    arguments = "table", "blood", "1..3", "1..3", "--show", "mean", "--plot", "t.svg"
    ran = command(tmp_path, *arguments, MPLBACKEND="module://matplotlib_inline.backend_inline")
    assert (ran.returncode, ran.stderr, sorted(os.listdir(tmp_path))) == (0, b"", ["matplotlibrc", "t.svg"])
    texts = re.findall(r">([^<]+)</text>", (tmp_path / "t.svg").read_text(encoding="utf-8"))
    assert "10" in texts
    assert [text for text in texts if "$" in text] == []


def test_a_matplotlibrc_that_cannot_be_read_is_not_our_fault(tmp_path):
    (tmp_path / "matplotlibrc").write_text("font.size: 12\n", encoding="utf-16")
    ran = command(tmp_path, "length", "blood", "--plot", "t.png")
    assert (ran.returncode, b"your matplotlibrc" in ran.stderr) == (2, True)


@pytest.mark.parametrize("arguments", ["export --to graphml", "table --format markdown", "table --format csv"])
def test_formats_for_other_programs_are_utf8_in_any_pipe(tmp_path, arguments):
    (tmp_path / "named.py").write_text(NAMED.format(other="'b'"), encoding="utf-8")
    assert "ψ".encode() in command(tmp_path, *arguments.split(), "named.py", PYTHONIOENCODING="cp1252").stdout


def test_a_lone_surrogate_is_spelled_out_in_a_file(markov, tmp_path):
    (tmp_path / "named.py").write_text(NAMED.format(other="'\\ud800'"), encoding="utf-8")
    assert markov("simulate", tmp_path / "named.py", "--games", 50, "--log", tmp_path / "log.csv").status == 0
    assert "\\ud800,1" in (tmp_path / "log.csv").read_text(encoding="utf-8")


def test_a_date_that_is_none_is_ignored(tmp_path):
    assert command(tmp_path, "length", "blood", "1", "1", "--plot", "t.pdf", SOURCE_DATE_EPOCH="abc").returncode == 0


@pytest.mark.parametrize("shell", ["powershell", "pwsh"])
def test_completion_leaves_powershells_policy_alone(markov, monkeypatch, shell):
    monkeypatch.setattr("shellingham.detect_shell", lambda: (shell, shell))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("PowerShell was run"))
    ran = markov("--install-completion")
    assert (ran.status, "--show-completion" in ran.err) == (2, True)
