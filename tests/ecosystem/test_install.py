"""Every way of installing, from what is committed. These need the extra `peers`, and download packages."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from support import ROOT

ODDS, TESTS = re.findall(r"^python3 -m venv .*", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
OUTSIDE = "cd .. && python3 -m venv v && v/bin/pip install -q {} && v/bin/markov odds blood"
PAGE = " && v/bin/markov page --output odds.html"


@pytest.fixture
def in_a_clone(tmp_path):
    subprocess.run(["git", "clone", "-q", ROOT, tmp_path / "clone"], check=True)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "PIP_REQUIRE_VIRTUALENV": "1",
        **dict.fromkeys(("UV_TOOL_BIN_DIR", "PIPX_BIN_DIR"), str(tmp_path / "bin")),
        **dict.fromkeys(("UV_TOOL_DIR", "PIPX_HOME", "PIPX_MAN_DIR"), str(tmp_path / "tools")),
    }

    def run(command):
        ran = subprocess.run(
            command, shell=True, cwd=tmp_path / "clone", env=environment, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stdout + ran.stderr
        return ran.stdout

    return run


@pytest.mark.parametrize(
    "command",
    [
        ODDS,
        "uv build -q && " + OUTSIDE.format("clone/dist/*.whl") + " && ls v/lib/*/site-packages/markov/py.typed" + PAGE,
        OUTSIDE.format('"git+file://$PWD/clone"') + PAGE,
        'uv tool install ".[plot]" && cd .. && bin/markov odds blood',
        'pipx install ".[plot]" && cd .. && bin/markov odds blood',
    ],
    ids=["README", "a wheel from the sdist", "a git URL", "uv", "pipx"],
)
def test_it_installs_and_runs(in_a_clone, command):
    assert "49.82%" in in_a_clone(command)


@pytest.mark.parametrize(
    "command",
    [
        TESTS,
        'uv venv -q && uv pip install -q --python .venv --resolution lowest-direct -e ".[test]" && .venv/bin/pytest',
    ],
    ids=["README", "the lowest versions"],
)
def test_the_tests_pass(in_a_clone, command):
    assert " passed" in in_a_clone(command)
