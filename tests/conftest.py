import gc
import json
import os
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from markov_cli.main import run
from support import sample

gc.set_threshold(200_000)  # the solvers make many objects and few cycles
os.environ.pop("FORCE_COLOR", None)
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each command that a test starts compiles the library anew
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would only compete with the other tests

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=sample(200),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def markov(capsys, monkeypatch):
    """Runs the command line in this process."""
    monkeypatch.setenv("MARKOV_DEBUG", "1")
    monkeypatch.delenv("COLUMNS", raising=False)

    def invoke(*arguments):
        status = run(list(map(str, arguments)))
        return Ran(status, *capsys.readouterr())

    return invoke
