"""Known answers from an independent solver, and sample logs with their verdicts."""

import json

import pytest

from support import DATA

CASES = [
    pytest.param(file.parent, case, id=" ".join(case["args"]), marks=[pytest.mark.slow] * ("rank" in case["args"]))
    for file in sorted(DATA.rglob("*.json"))
    if file.name in ("answers.json", "house-rules.json", "cases.json")
    for case in json.loads(file.read_text())
]


def follow(value, path):
    """In a path, `[a=1,b=2]` picks the item of a list that has those keys."""
    for step in path.split("."):
        if step.startswith("["):
            wanted = dict(pair.split("=", 1) for pair in step[1:-1].split(","))
            (value,) = (item for item in value if all(str(item[key]) == text for key, text in wanted.items()))
        else:
            value = value[int(step) if isinstance(value, list) else step]
    return value


@pytest.mark.parametrize(("folder", "case"), CASES)
def test_known_answer(markov, monkeypatch, folder, case):
    monkeypatch.chdir(folder)
    ran = markov(*case["args"], "--format", "json")
    assert ran.status == case.get("exit", 0)
    assert case.get("stderr", "") in ran.err
    expected = case.get("expect", {})
    assert {path: follow(ran.json, path) for path in expected} == expected
