"""The function behind both forms of the page gives the command's numbers."""

import json
import random
import subprocess
import sys
from fractions import Fraction

import pytest

import markov as library
from markov.games.destiny.guide import BattleGuide
from markov.games.war.guide import WarGuide
from markov.model.model import adapt
from markov_cli.page.answers import answer
from support import plain


def ask(files=None, **question):
    lines, asked = [], {name.replace("rule_", "rule."): value for name, value in question.items()}
    answer(json.dumps(asked), files or {}, lines.append)
    assert lines[-1] == '{"done": true}'
    return {key: value for line in lines for key, value in json.loads(line).items()}


def as_json(number):
    return {key: value for key, value in number.items() if key != "text"}


@pytest.mark.parametrize(
    ("game", "a", "b", "rule"),
    [
        ("war", "6", "6d6+d12", "ties=free"),
        ("blood", "4", "5", "cap=1"),
        ("destiny", "J 8 4", "9 7 K", "king=either"),
    ],
)
def test_odds_are_the_commands(markov, game, a, b, rule):
    name, value = rule.split("=")
    page = ask(game=game, a=a, b=b, **{f"rule_{name}": value})
    odds, length, left = (
        markov(task, game, a, b, "--rule", rule, "--format", "json").json for task in ("odds", "length", "survivors")
    )
    assert {each["side"]: as_json(each["chance"]) for each in page["odds"]} == {
        end: chance for end, chance in odds["odds"].items() if chance["decimal"]
    }
    assert as_json(page["rounds"]["mean"]) == odds["rounds"]["mean"]
    assert page["length"]["percentiles"] == length["rounds"]["percentiles"]
    assert as_json(page["left"]["positions"][0]["chance"]) == left["positions"][0]["chance"]


def test_a_score_and_the_games_of_a_file(markov, tmp_path):
    markov("new", "threes", tmp_path / "threes.py")
    file = tmp_path / "threes.py"
    file.write_text(file.read_text() + "\n\nclass Other(Threes):\n    pass\n")
    files = {"threes.py": str(file)}
    names = [game["name"] for game in ask(files, view="games")["games"]]
    assert names == ["threes.py:Threes", "threes.py:Other", "war", "blood", "destiny"]
    assert ask(files, game=names[1], rule_hand="1")["score"]["mean"]["exact"] == "3"  # (1 + 2 + 0 + 4 + 5 + 6) / 6


@pytest.mark.slow
def test_bounds_are_marked(monkeypatch):
    monkeypatch.setattr("markov.limits.PATIENCE", -1)
    chance = ask(game="war", a="300", b="100")["odds"][0]["chance"]
    assert chance["exact"] is None
    assert chance["low"] <= 0.75 <= chance["high"]


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ({"a": "1..3", "b": "1..2", "show": "p95"}, ["--show", "p95"]),
        ({"a": "3", "b": "3", "vary": "cap", "values": "off,1", "rule_cap": "2"}, ["--vary", "cap=off,1"]),
        (
            {"a": "1..6", "b": "1..6", "chance": "50%", "minutes": "5", "pace": "7.5"},
            ["--where", "45%<=win_a<=55%", "--where", "p95_minutes<=5", "--pace", "7.5"],
        ),
    ],
)
def test_the_csv_of_a_balance_table_is_the_commands(markov, question, options):
    expected = markov("table", "blood", question["a"], question["b"], *options, "--format", "csv").out
    assert expected.count("\n") > 2
    assert ask(view="balance", game="blood", **question)["csv"] == expected


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"game": "../../mine.py"}, "has no game"),
        ({"game": "war", "view": "new"}, "no such view"),
        ({"game": "blood", "a": "500", "b": "500", "no_limit": "true"}, "the limits of"),
        ({"game": "blood", "rule_no_limit": "true"}, "no setting"),
        ({"game": "destiny", "view": "balance", "a": "all", "b": "* *"}, "up to 2,500"),
        ({"game": "blood", "view": "table"}, "cannot follow"),
        ({"game": "destiny", "view": "table", "a": "x K", "b": "9"}, "face up"),
        ({"game": "destiny", "view": "table", "a": "8", "b": "9", "moves": "11"}, "do not fit"),
        ({"game": "destiny", "view": "table", "a": "8", "b": "9", "moves": "-1"}, "do not fit"),
    ],
)
def test_a_refusal_is_a_message(question, said):
    assert said in ask(**question)["error"]


def test_a_file_is_never_opened_because_a_question_names_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.py").write_text("open('ran', 'w')")
    for name in "other.py", str(tmp_path / "other.py"):
        assert "has no game" in ask(game=name)["error"]
    assert not (tmp_path / "ran").exists()


def test_the_table_gives_the_commands_advice(markov):
    page = ask(view="table", game="destiny", a="8 5 K", b="9 Q A", moves="0.5.5")  # A is first, and rolls 7 against 8
    moves = markov("advise", "destiny", "8 5 K", "9 Q A", "--scores", "15:17", "--format", "json").json["moves"]
    options = [(each["text"], as_json(each["chance"]), each["isBest"]) for each in page["prompt"]["options"]]
    assert options == [(move["text"], move["chance"], move["best"]) for move in moves]


@pytest.mark.parametrize(
    ("a", "b", "rules"),
    [
        ("J 5 K", "6 A K", {}),
        ("4 K A", "3 3 J", {"king": "either", "jack": "any"}),
        ("4 Q K", "5 K", {"king": "theirs", "queen": "+2", "ties": "free", "troop": "lowest"}),
        ("J K", "2 3 A", {"first": "b"}),
    ],
)
def test_every_chance_at_the_table_is_that_of_the_general_engine(a, b, rules):
    game, luck = library.DestinyBattle(a, b, dice="1d3", **rules), random.Random(1)
    guide, known = BattleGuide(adapt(game)), {}

    def chance(state):
        if state not in known:
            steps = plain(game)
            steps.start = lambda: state
            known[state] = library.solve(steps).odds["a"]
        return known[state]

    for _ in range(6):
        state = guide.start()
        while answers := guide.prompt(state).answers:
            odds, moves, best, chooser, _ = guide.judge(state)
            assert odds == {"a": chance(state), "b": 1 - chance(state)}
            for text, worth in moves.items():
                assert (
                    worth == (chance(answers[text]) if chooser == "a" else 1 - chance(answers[text])) <= moves[best[0]]
                )
                assert (text in best) == (worth == moves[best[0]])
            state = luck.choice(list(answers.values()))
        assert guide.prompt(state).text == f"{'A' if chance(state) else 'B'} has won."


@pytest.mark.parametrize("rules", [{}, {"ties": "lost"}, {"beaten": "removed"}])
def test_the_results_of_a_roll_in_dice_war_are_the_rule_books(rules):
    guide = WarGuide(adapt(library.DiceWar("d4+d8", "2d6", **rules)))
    start = guide.start()
    for (text, picked), ways in zip(guide.prompt(start).answers.items(), [(27, 15, 6), (6, 14, 4)], strict=True):
        after = [guide.judge(state).odds["a"] for state in guide.prompt(picked).answers.values()]
        ways = ways[: len(after)]  # to win, lose and tie; a tie that is rolled again is no result
        mean = Fraction(sum(way * each for way, each in zip(ways, after, strict=True)), sum(ways))
        assert guide.judge(start).moves[text] == guide.judge(picked).odds["a"] == mean


def test_the_answers_are_the_same_with_only_pythons_own_library():
    questions = [
        {"game": "war", "a": "d4+d8", "b": "2d6", "rule.pick-a": "optimal"},
        {"game": "blood", "a": "7", "b": "2"},
        {"game": "destiny", "a": "J K x", "b": "9 Q A"},
        {"game": "blood", "view": "balance", "a": "1..3", "b": "1..3", "show": "median,comeback,over_by_9"},
        {"game": "war", "a": "4d4+4d6+4d8", "b": "4d4+4d6+4d8", "rule.pick": "random"},
    ]
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['gmpy2', 'numpy', 'scipy', 'flint', 'sympy', 'typer']))\n"
        "import json; from markov_cli.page.answers import answer\n"
        "for question in sys.argv[1:]:\n"
        "    parts = {}; answer(question, {}, lambda line: parts.update(json.loads(line))); print(json.dumps(parts))"
    )
    ran = subprocess.run([sys.executable, "-c", script, *map(json.dumps, questions)], capture_output=True, text=True)
    *answers, too_tangled = map(json.loads, ran.stdout.splitlines())
    assert "needs the installed markov command" in too_tangled["error"]
    for question, found in zip(questions[:-1], answers, strict=True):
        expected = ask(**question)
        for each in found, expected:
            each.pop("progress", None)
        for bar in expected.get("length", {}).get("bars", ()):
            bar["share"] = pytest.approx(bar["share"])
        assert found == expected


def test_a_table_in_bounds_can_hold_a_chance_of_nothing(monkeypatch):
    monkeypatch.setattr("markov.limits.PATIENCE", -1)
    table = ask(view="balance", game="war", a="300", b="100", show="win_a,draw")
    assert table["hasBounds"]
    assert table["series"][0]["rows"][0]["cells"]["draw"] == {"decimal": 0, "text": "0%"}
