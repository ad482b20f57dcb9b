"""Pins the public interface, as a promise to a line.

Run this file to pin additions. It never takes a line away, so a removal fails even when the rest is pinned anew.
"""

import inspect
import io
import json
import shlex
from contextlib import chdir, redirect_stdout, suppress

import pytest

import markov
import markov.testing
from markov_cli.app import command_line
from markov_cli.main import run
from support import DATA, ROOT

PINNED = DATA / "api.txt"
MADE_BY_USERS = ("BloodDice", "DiceWar", "DestinyBattle", "Chance", "Choice", "End")
WITH_METHODS = ("Solution", "Dice", "Bounds")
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
    "survivors pig.py --rule goal=2",
    "odds war 2 1 --bounds",
]


def calls(name, function):
    """The ways to call it. A new parameter that is required takes a line away; one that is optional only adds."""
    signature = inspect.signature(function)
    for place, each in enumerate(signature.parameters.values()):
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each.name} in place {place}"
        stars = {each.VAR_POSITIONAL: "*", each.VAR_KEYWORD: "**"}.get(each.kind, "")
        yield f"{name} takes {stars}{each.name}"
        if each.default is not each.empty:
            yield f"{name} defaults to {each.name}={each.default!r}"
    for count in range(4):
        with suppress(TypeError):
            signature.bind(*range(count))
            yield f"{name} can be called with {count} arguments"


def key_paths(value, path=""):
    if isinstance(value, dict):
        return {f"{path}{key}" for key in value}.union(*(key_paths(v, f"{path}{k}.") for k, v in value.items()))
    return set().union(*(key_paths(item, path) for item in value)) if isinstance(value, list) else set()


def json_keys(command):
    with chdir(ROOT / "markov" / "examples"), redirect_stdout(io.StringIO()) as printed:
        run([*shlex.split(command), "--format", "json"])
    return [path for path in key_paths(json.loads(printed.getvalue())) if not path.endswith(".decimal")]


def fields_of(result):
    name = type(result).__name__
    if isinstance(result, tuple):  # a further field would break unpacking
        return [f"{name} unpacks as {' '.join(result._fields)}"]
    return [f"{name} has {field}" for field in vars(result) if field[0] != "_"]


def results():
    game = markov.DiceWar(1, 1)
    length, left, advice = markov.length(game, 1), markov.survivors(game), markov.advise(game)
    yield from (length, length.at, length.histogram()[0], left, left.positions[0], advice, advice.best)
    yield from (markov.drama(game), markov.simulate(game, 1).mean)
    yield from (markov.formula(game), markov.simulate(game, 1), markov.check(game, ["a"]), markov.campaign(2, 1, 1))


def promises():
    exported = {name: getattr(markov, name) for name in markov.__all__}
    for name, each in (exported | {"testing.assert_matches": markov.testing.assert_matches}).items():
        yield f"markov.{name} exists"
        if inspect.isfunction(each) or name in MADE_BY_USERS:
            yield from calls(name, each)
    for cls in filter(None, map(exported.get, WITH_METHODS)):
        for name in (name for name in vars(cls) if name[0] != "_"):
            yield f"{cls.__name__} has {name}"
            if callable(method := vars(cls)[name]):
                yield from calls(f"{cls.__name__}.{name}", method)
    for result in results():
        yield from fields_of(result)
    for name, task in command_line([]).commands.items():
        yield from (f"markov {name} takes {option}" for each in task.params for option in each.opts if option[0] == "-")
    for command in COMMANDS:
        yield from (f"markov {command} gives {path}" for path in json_keys(command))


def pinned():
    return set(PINNED.read_text().splitlines())


def test_the_public_interface_is_as_pinned():
    kept = set(promises())
    assert sorted(pinned() - kept) == [], "these promises are broken"
    assert sorted(kept - pinned()) == [], "run this file to pin these additions"


def test_a_change_that_breaks_a_call_takes_a_promise_away():
    def promised(function):
        return set(calls("f", function))

    before = promised(lambda a, b=1, *, c=2: None)
    assert before < promised(lambda a, b=1, d=3, *, c=2, e=4: None)
    for broken in (
        lambda a, *, c=2: 0,
        lambda a, d=3, b=1, *, c=2: 0,
        lambda a, b=1, *, c=2, e: 0,
        lambda a, b=2, c=2: 0,
    ):
        assert before - promised(broken)


@pytest.mark.parametrize(
    ("name", "game", "counts"),
    [
        ("version-1.csv", markov.BloodDice(1, 1), {"a": 2, "b": 1, "draw": 1, "unfinished": 1}),
        ("version-1-dealt.csv", markov.DestinyBattle("x K", "? ?"), {"a": 2, "b": 1, "draw": 0, "unfinished": 0}),
    ],
)
def test_logs_of_the_first_release_are_read(name, game, counts):
    assert markov.check(game, DATA / "logs" / name, max_rounds=8).counts == counts


def test_version_1_of_the_trace_is_read():
    report = markov.check(markov.DestinyBattle("10 7 K", "9 Q A"), DATA / "logs" / "version-1-trace.csv")
    assert (report.verdict, report.games, report.total_rounds) == ("consistent", 2, 4)
    assert (report.counts["a"], report.counts["b"]) == (1, 1)


if __name__ == "__main__":
    PINNED.write_text("".join(f"{line}\n" for line in sorted(pinned().union(promises()))))
