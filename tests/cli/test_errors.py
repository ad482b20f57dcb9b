import shlex

import pytest

from markov_cli.main import run

HUGE = "9" * 5000


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("odds blod", "Did you mean 'blood'"),
        ("od war", "Did you mean 'odds'"),
        ("odds", "GAME"),
        ("odds war 3", "both sides"),
        ("odds war -1 3", "negative"),
        ("odds destiny 10 Q K 9 8 A", "quotes"),
        ("odds war --rule ties", "name=value"),
        ("odds war --rule free=1", "Did you mean 'ties=free'"),
        ("odds war --rule ties=free --rule ties=count", "twice"),
        ("odds war --rule progress=1", "no setting"),
        ("odds war --format jsn", "Did you mean 'json'"),
        ("odds war --digits -1", "--digits"),
        ("odds war 3 '\x1b[31m'", "\\x1b"),
        ("length destiny", "`campaign`"),
        ("odds war 6 vs", "Cannot read 'vs'"),
        ("odds war 6d6 d12 vs", "both sides"),
        ("odds war 6 vs 6 --rule", "requires an argument"),
        ("length war --at -1", "from 0 up"),
        ("length war --plot x.gif", ".png"),
        ("advise destiny 7 7 --scores 15", "15:17"),
        ("need destiny 7", "rank"),
        ("need war 3 --chance 80", "Did you mean '80%'"),
        ("rank war", "only for Dice of Destiny"),
        ("rank --by cards", "Did you mean 'card'"),
        ("reign destiny", "champion"),
        ("table blood 1..60 1..60 --output missing/t.csv", "Cannot write"),
        ("table blood 1..60 1..60 --output .", "folder"),
        ("table blood 1 1 --jobs 0", "--jobs"),
        ("table blood 1 1 --vary sixth=rune --vary sixth=blank", "twice"),
        ("simulate war --games 0", "from 1 up"),
        ("simulate war --games many", "whole number"),
        ("export war", "--to"),
        ("export war --to png", "Choose from"),
        ("check war", "nothing to check"),
        ("check war missing.csv", "Cannot read"),
        ("check war --counts a=3,a=4", "once"),
        ("check war --counts a=3,b=x", "whole number"),
        ("check destiny --counts a=3,b=4", "Only battles"),
    ],
)
def test_bad_input_gets_one_message(markov, command, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = markov(*shlex.split(command))
    assert (ran.status, ran.out, ran.err.count("\n"), list(tmp_path.iterdir())) == (2, "", 1, [])
    assert words in ran.err


@pytest.mark.parametrize(
    "command",
    [
        "odds war 1000000000000 3",
        "odds war 90d4+90d6+90d8 9 --rule pick=random",
        "odds blood 5000 5000",
        f"odds blood 20 20 --rule faces={HUGE[:3000]}:1:1:1",
        "odds destiny 7 8 --rule dice=900d1000",
        "odds destiny ?????? ??????",
        f"odds war {HUGE} 3",
        f"length war --at {HUGE}",
        "length war --at 1000000000",
        "survivors blood --after 10000000",
        "advise destiny J7K 8 --rule dice=900d1000",
        "reign 7 --rule dice=900d1000",
        "rank --rule dice=90d100",
        "need war 1000000000000",
        "table war 1..1000000000 1",
        "formula blood 9 9",
        "simulate blood --games 1e12",
        "campaign --games 1e9",
        "export blood 60 60 --to dot",
        "check blood 5000 5000 --counts a=1,b=1",
    ],
    ids=lambda command: command[:50],
)
def test_absurd_input_is_refused_with_the_limit_and_the_way_on(markov, command):
    ran = markov(*command.split())
    assert (ran.status, ran.out) == (3, "")
    assert "--no-limit" in ran.err
    assert len(ran.err) < 400


@pytest.mark.parametrize("nest", ["[{}]", '{{"x": {}}}'])
def test_json_of_any_depth_gets_one_message(markov, nest, tmp_path):
    value = '"what"'
    for depth in range(1, 1100):
        value = nest.format(value)
        if depth > 400 and depth % (5 if depth > 850 else 150) == 0:
            (tmp_path / "log.json").write_text(f'{{"winner": {value}}}\n{{"winner": "a"}}')
            ran = markov("check", "war", 1, 1, tmp_path / "log.json")
            assert (ran.status, ran.err.count("\n")) == (2, 1)


def test_a_fault_of_ours_has_its_own_status_and_no_traceback(monkeypatch, capsys):
    monkeypatch.delenv("MARKOV_DEBUG", raising=False)
    monkeypatch.setattr("markov.solve", lambda *_, **__: 1 / 0)
    assert run(["odds", "war"]) == 70
    (message,) = capsys.readouterr().err.splitlines()
    assert "keep the command" in message
