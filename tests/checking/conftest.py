import pytest

from markov.checking.diagnosis import Diagnosis


@pytest.fixture
def verdicts_only(monkeypatch):
    """For tests that count verdicts by the hundred, and need no causes."""
    monkeypatch.setattr("markov.checking.check.diagnose", lambda *_: Diagnosis([], [], []))
