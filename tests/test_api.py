"""The names and the JSON keys that the manual shows exist."""

import inspect
import re
import shlex
from contextlib import chdir

import pytest

import markov
import markov.testing
from support import ROOT

COMMANDS = [
    "odds war",
    "length blood 1 1 --at 1",
    "survivors blood 1 1 --after 1",
    "drama blood 1 1 --pace 5",
    "advise destiny J2 7K",
    "advise war d4+d6 d6",
    "strategy war d4+d6 d6 --by a",
    "reign 7 7 7 7",
    "rules war",
    "table blood 1 1 --vary sixth=rune --show all,median,p95",
    "table war 1 1 --show comeback,lead_changes,idle,foregone,over_by_1,mean,median,p95 --pace 5 --variant-names x",
    "table war 1 1 --where win_a=0 --title x --side-names x,y",
    "length war 1 1 --pace 5",
    "need war 2",
    "rank --by card --rule play=simple --rule dice=1d2",
    "formula blood 1 1 --latex",
    "campaign --games 2 --seed 1 --rule play=simple",
    "simulate blood 1 1 --games 9 --seed 1",
    "check blood 1 1 --counts a=200,b=100",
    "check war 1 1 --counts a=1,draw=1",
    "odds threes.py --rule hand=1",
    "simulate threes.py --rule hand=1 --games 9 --seed 1",
    "advise threes.py --rule hand=2",
    "advise ../../tests/benchmarks/first/farkle.py --rule goal=150 --where left=5",
    "survivors pig.py --rule goal=2",
    "odds war 2 1 --bounds",
    "score threes.py --rule hand=1 --at-least 2",
    "advise destiny 8K 9A --scores 12:14 --rule king=either",
    "advise war d2+d3 d2+d4 --rule pick=optimal --rule limit=2",
    "strategy war d2+d3 d2+d4 --rule pick=optimal --rule limit=2",
    "strategy war d2:4:9+d1:6:8+d3:5:7 d2:4:9+d1:6:8+d3:5:7 --rule pick=optimal --rule limit=1",
    "strategy shut_the_box.py --rule tiles=4 --by line",
    "check blood 2 2 ../games/blood/rulebook.py --rule cap=1",
    "check war 3 3 --counts a=50%,b=50% --games 1000",
    "check destiny 107K 9QA ../../tests/data/logs/version-1-trace.csv",
    "campaign --games 2 --seed 1 --pace 5 --vary play=simple,greedy",
]


def rows_of(page):
    """The cells of each row of the page's tables that starts with a name."""
    lines = (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines()
    return [line.strip("| ").split(" | ") for line in lines if line.startswith("| `")]


def keys_in(value):
    if isinstance(value, dict):
        return set(value).union(*map(keys_in, value.values()))
    return set().union(*map(keys_in, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("shown", [name for row in rows_of("python.md") for name in re.findall("`(.*?)`", row[0])])
def test_the_library_has_each_name_and_parameter(shown):
    name, _, parameters = shown.removesuffix(")").partition("(")
    if not re.fullmatch(r"[a-z_.]+", name):
        return
    found = [getattr(owner, name.split(".")[-1], None) for owner in (markov, markov.testing, markov.Solution)]
    assert any(found)
    wanted = {each.strip(" *").partition("=")[0] for each in parameters.split(",")} - {"", "Class"}
    assert not wanted or any(wanted <= inspect.signature(each).parameters.keys() for each in filter(callable, found))


@pytest.mark.parametrize(("task", "keys"), rows_of("json.md"), ids=lambda text: text.split("`")[1])
def test_json_has_each_key(markov, task, keys):
    found = set()
    with chdir(ROOT / "markov" / "examples"):
        for command in COMMANDS:
            if command.split()[0] == task.strip("`"):
                found |= keys_in(markov(*shlex.split(command), "--format", "json").json)
    assert set(re.findall(r"`([a-z_0-9]+)`", keys)) - found - {"odds"} == set()
