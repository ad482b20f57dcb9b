"""What holds of any log: it is read rightly or refused, and a message's hint leads to the right reading."""

import io
import json
import random
import re
import shlex
from collections import Counter
from itertools import accumulate

import pytest

from markov import DiceWar, InputError, check, read_log

FORMS = {
    "csv": ("game,winner,rounds", "{i},{w},{n}"),
    "no header": (None, "{w},{n}"),
    "notes": ("winner;rounds;note", "{w};{n};fine"),
    "quoted": ('"winner","rounds"', '"{w}",{n}'),
    "spaces": ("winner rounds", "{w} {n}"),
    "markdown": ("| winner | rounds |", "| {w} | {n} |"),
    "sentences": (None, "Game {i}: {w} wins after {n} rounds"),
    "names": (None, "12:00:01 INFO winner={w} rounds={n}"),
    "json lines": (None, '{{"winner": "{w}", "rounds": {n}}}'),
}
ASIDES = [
    "",
    "-----",
    '# a 5" die',
    "// so far so good",
    "." * 50,
    "50%|#####     | 5/10",
    "Still going on...",
    "300/1000",
]


def some_games(rng, games=60):
    return [(rng.choice("ab"), rng.randint(6, 90)) for _ in range(games)]


def lines_of(games, header, row):
    return [header] * bool(header) + [row.format(i=i, w=w, n=n) for i, (w, n) in enumerate(games, start=1)]


def read(lines, **options):
    """None if the log is refused."""
    try:
        return read_log(io.BytesIO("\n".join(lines).encode()), **options)
    except InputError:
        return None


def games_in(log):
    return +Counter({(entry.outcome, entry.rounds): seen.games for entry, seen in log.entries.items()})


def damage(rng, lines):
    at = rng.randrange(len(lines))
    line, edge = lines[at], rng.choice([match.start() for match in re.finditer(r"\b|^|$", lines[at])])
    lines[at : at + 2] = rng.choice(
        [
            [f'{line[:edge]}"{line[edge:]}', *lines[at + 1 : at + 2]],
            [rng.choice(["#", "# ", "// ", "\ufeff", "...", "Error: ", "\0"]) + line, *lines[at + 1 : at + 2]],
            [line + rng.choice([" # odd", ",", ' "', " ..."]), *lines[at + 1 : at + 2]],
            [rng.choice(" ,").join(lines[at : at + 2])],
            [line[:edge], line[edge:], *lines[at + 1 : at + 2]],
        ]
    )


@pytest.mark.parametrize("form", FORMS)
def test_no_game_is_passed_over_in_a_damaged_log(form):
    rng, refused = random.Random(form), 0
    for _ in range(60):
        games = some_games(rng, rng.choice([8, 30]))
        lines = lines_of(games, *FORMS[form])
        for _ in range(rng.randint(1, 2)):
            damage(rng, lines)
        log = read(lines)
        refused += log is None
        assert log is None or games_in(log) == Counter(games), "\n".join(lines)
    assert refused < 60


@pytest.mark.parametrize("form", sorted(FORMS.keys() - {"json lines"}))
def test_lines_that_are_no_games_change_nothing(form):
    rng = random.Random(form)
    for _ in range(15):
        games = some_games(rng, 30)
        lines = lines_of(games, *FORMS[form])
        for _ in range(3):
            lines.insert(rng.randint(0, len(lines)), rng.choice(ASIDES))
        log = read(lines)
        assert (log and games_in(log)) == Counter(games), "\n".join(lines)


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "totals",
    [
        "A wins: {a}\nB wins: {b}",
        "a,{a}\nb,{b}",
        "a;{a}\nb;{b}\nTotal;{n}",
        "A {a}\nB {b}",
        "| a | {a} |\n| b | {b} |",
        "\nwinner,count\na,{a}\nb,{b}",
        "Total,{n}",
        "Player 1 won {a} of {n} games",
        '{{"a_wins": {a}, "b_wins": {b}}}',
    ],
)
def test_totals_after_their_games_are_not_counted_again(form, totals):
    games = some_games(random.Random(form))
    wins = Counter(winner for winner, _ in games)
    log = read([*lines_of(games, *FORMS[form]), totals.format(**wins, n=len(games))])
    assert log is None or games_in(log) == Counter(games)


@pytest.mark.parametrize("name", ["wins", "count", "total", "n", "games", "a_wins", "streak"])
def test_a_running_tally_never_multiplies_the_rows(name):
    rng = random.Random(name)
    for size in 6, 15, 300:
        games = some_games(rng, size)
        own = [[w for w, _ in games[: i + 1]].count(winner) for i, (winner, _) in enumerate(games)]
        for tally in own, range(1, size + 1), accumulate(int(w == "a") for w, _ in games):
            log = read([f"winner,rounds,{name}", *(f"{w},{n},{t}" for (w, n), t in zip(games, tally, strict=True))])
            assert log is None or games_in(log) == Counter(games)


RUNS = [
    ("run,games,a_wins,b_wins", "{i},{n},{a},{b}", "Total,{n},{a},{b}"),
    ("a_wins,b_wins", "{a},{b}", "{a},{b}"),
    ("batch\twinsA\twinsB", "{i}\t{a}\t{b}", "\t{a}\t{b}"),
    (None, "Run {i}: A wins {a}, B wins {b}", "Overall: A wins {a}, B wins {b}"),
    (None, "After {n} games: A {a}, B {b}", "Final: A {a}, B {b}"),
    (None, '{{"games": {n}, "a_wins": {a}}}', '{{"games": {n}, "a_wins": {a}}}'),
]


@pytest.mark.parametrize(("header", "row", "total"), RUNS)
def test_no_game_is_counted_twice_in_rows_of_totals(header, row, total):
    rng, refused = random.Random(row), 0
    for _ in range(40):
        size, runs, is_running = rng.choice([100, 1000]), rng.randint(2, 6), rng.random() < 0.5
        wins = [sum(rng.random() < 0.4 for _ in range(size)) for _ in range(runs)]
        so_far = list(zip(accumulate([size] * runs), accumulate(wins), strict=True))
        rows = so_far if is_running else [(size, a) for a in wins]
        lines = [header or "", *(row.format(i=i, n=n, a=a, b=n - a) for i, (n, a) in enumerate(rows, start=1))]
        lines += [total.format(n=size * runs, a=sum(wins), b=size * runs - sum(wins))] * rng.randint(0, 1)
        log = read(lines, game=DiceWar())
        refused += log is None
        assert log is None or (log.games, games_in(log)["a", None]) == so_far[-1], "\n".join(lines)
    assert refused < 30


@pytest.mark.parametrize(
    "figure",
    [
        *(f"{name}: 99.9" for name in ("Mean length", "avg_turns", "Average", "median rounds", "Typical game length")),
        *(
            f"{name}: 999"
            for name in ("Longest game", "Max rounds", "Total rounds", "Std of rounds", "# shortest game")
        ),
        "Rounds (min/avg/max): 4/99.9/170",
        "Rounds: 2-170",
        "Games last 99.9 rounds on average",
        "A's longest winning streak: 99",
        "Draw rate: 9.9%",
    ],
)
def test_a_wrong_figure_is_tested_or_named_in_the_verdict(figure, verdicts_only):
    log = read(["A wins: 400", "B wins: 600", figure], game=DiceWar())
    if log is not None:
        report = check(DiceWar(4, 6), log)
        assert report.verdict == "inconsistent" or "Not tested" in report.headline()


GAMES = some_games(random.Random(1), 40)
A_WINS = sum(winner == "a" for winner, _ in GAMES)


def table(header, row, a="a", b="b"):
    return "\n".join(lines_of([(a if w == "a" else b, n) for w, n in GAMES], header, row))


@pytest.mark.parametrize(
    ("text", "case"),
    [
        (table("winner,rounds", "{w},{n}", 0, 1), "counted from 0"),
        (table("winner,rounds", "{w},{n}", 1, 0), "says that A won"),
        (table("winner,rounds", "{w},{n}", 1, -1), "which is which"),
        (table("winner_is_b,rounds", "{w},{n}", False, True), "whether B won"),
        (table("bob_result,rounds", "{w},{n}", "loss", "win"), "about B"),
        (table("ann_result,rounds", "{w},{n}", "won", "lost"), "about A"),
        (table("player,result,rounds", "B,{w},{n}", "loss", "win"), "it is B's"),
        (table("player,result,rounds", "A,{w},{n}", "win", "loss"), "always A's"),
        (table("player,result,rounds", "{w},win,{n}"), "is the winner"),
        (table("a_wins,b_wins,rounds", "{w},{n}", "1,0", "0,1"), "Name one"),
        (table("b_wins,a_wins,rounds", "{w},{n}", "0,1", "1,0"), "Name one"),
        (table("winner,n", "{w},{n}"), "its length"),
        (table("winner,rounds,games", "{w},{n},40"), "if not"),
        (table("winner,dauer", "{w},{n}"), "Name the lengths"),
        (table("winner,rounds,dice", "{w},{n},{i}"), "if not"),
        (table("winner,rounds,a_dice", "{w},{n},{i}"), "or pass"),
        (f"a,{A_WINS}\nb,{40 - A_WINS}", "Pass"),
    ],
    ids=lambda value: value.partition("\n")[0],
)
def test_a_hint_that_is_followed_leads_to_the_right_reading(markov, tmp_path, text, case):
    (tmp_path / "log").write_text(text)
    command = "check", "war", 4, 6, tmp_path / "log", "--format", "json", "--alpha", "1e-30"
    refusal = markov(*command)
    assert refusal.status == 2
    hint = re.search(rf"{case}.*?((?: --[a-z-]+ [-\w]+)+)", refusal.err)[1]
    answer = markov(*command, *shlex.split(hint)).json
    assert (answer["games"], answer["counts"]["a"]) == (40, A_WINS)
    assert answer["total_rounds"] in (None, sum(rounds for _, rounds in GAMES))


def test_lengths_alone_are_judged_as_the_hint_says(markov, tmp_path):
    (tmp_path / "log").write_text(table("rounds", "{n}"))
    assert "--winner-column none" in markov("check", "war", 4, 6, tmp_path / "log").err
    answer = markov("check", "war", 4, 6, tmp_path / "log", "--winner-column", "none", "--format", "json").json
    assert (answer["counts"]["a"], answer["total_rounds"]) == (None, sum(rounds for _, rounds in GAMES))


@pytest.mark.parametrize(
    "options",
    [{}, {"rounds_column": "none"}, {"rounds_column": "round"}, {"ignore_rounds": True}, {"a_column": "none"}],
)
def test_no_option_makes_games_of_rounds(options):
    rows = [f"{game},{n},{winner}" for game, (winner, rounds) in enumerate(GAMES) for n in range(1, rounds + 1)]
    assert read(["game,round,winner", *rows], **options) is None


@pytest.mark.parametrize(
    "piece", [".", " ", "a", "1", "1,", "(", "a=", '"', "A wins ", "[1", "-", "1 v ", "rounds: 1-"]
)
def test_a_long_line_does_not_stall_the_reader(piece):
    line = piece * (30_000 // len(piece))
    for lines in [line, "A wins: 3", "B wins: 4"], ["winner,rounds", "a,9", line, "b,8"]:
        log = read(lines)
        assert log is None or log.games in (7, 2)


def test_long_json_is_read_whatever_stands_around_its_games():
    records = [{"winner": w, "rounds": n} for w, n in GAMES] * 1500
    log = read([json.dumps({"notes": ["x" * 50] * 30_000, "games": records, "seed": 1}, indent=1)])
    assert games_in(log) == Counter(GAMES * 1500)
