import gzip
import io
import json
import pprint
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov import InputError, MarkovError, read_log
from markov.logs.log import NOT_A, NOT_B
from support import sample

GAMES = [("b", 40), ("a", 52), ("b", 40), ("draw", 7), ("a", 1200)]
RECORDS = [{"winner": winner, "rounds": rounds} for winner, rounds in GAMES]


def read(data, **options):
    log = read_log(io.BytesIO(data if isinstance(data, bytes) else data.encode()), **options)
    return Counter({(entry.outcome, entry.rounds): seen.games for entry, seen in log.entries.items()})


def rows(template, header="", names=None):
    lines = (template.format(i=i, w=(names or {}).get(w, w), n=n) for i, (w, n) in enumerate(GAMES, start=1))
    return header + "\n".join(lines) + "\n"


PLAYERS = {"a": "Player 1", "b": "Player 2", "draw": "Tie"}
SAME_GAMES = {
    "no header": rows("{w},{n}"),
    "no header, with an index": rows("{i};{n};{w}"),
    "spaces": rows("{w} {n}", "winner rounds\n"),
    "aligned": rows("{i:<4}{w:>10}{n:>8}", "        winner   turns\n", PLAYERS),
    "R's write.table": rows('"{i}" "{w}" {n}', '"result" "steps"\n'),
    "markdown": "```\n" + rows("| {w} | {n} |", "| Winner | Rolls |\n|---|---|\n") + "```\n",
    "titles": rows("{w},{n}", "Results\nSeed,42\nWinner,see below\n\nwinner,rounds\n"),
    "titles and no header": rows("{w}\t{n}", "My simulator, version 2\n\n"),
    "comments": rows("{w},{n}\n# so far so good", "# dice war\nwinner,rounds\n"),
    "numbered with #": rows("#{i},{w},{n}", "#,winner,rounds\n"),
    "sep line": rows("{w};{n}", "sep=;\nOutcome;NumRounds\n"),
    "numbers for players": rows("{w},{n}.0", "winner,rounds\n", {"a": "1", "b": "2"}),
    "thousands": rows('{w},"{n:,}"', "winner,rounds\n"),
    "other columns": rows(
        "{i},9{i}7,{w},{n},0.25,1000,", "game_id,seed,winning_player,total_rounds,secs,max_rounds,\n"
    ),
    "a column that numbers the games as rounds": rows("{i},{w},{n}", "round,winner,turns\n"),
    "sentences": rows("{w},{n}", "result,length\n", {"a": "P1 wins!", "b": "player_2", "draw": "DRAW"}),
    "joined runs": "Run\nwinner,rounds\nb,40\na,52\n\n\ufeffRun\nwinner,rounds\nb,40\ndraw,7\na,1200",
    "a count column": "winner,rounds,n\nb,40,2\na,52,1\ndraw,7,1\na,1200,1\na,9,0\n",
    "UTF-16": rows("{w}\t{n}", "winner\trounds\n").encode("utf-16"),
    "UTF-16 with no mark": rows("{w},{n}", "winner,rounds\n").encode("utf-16-be"),
    "Windows-1252": rows("{w};{n}", "Résultats;\nwinner;rounds\n").encode("cp1252"),
    "UTF-16 with no mark, in colour": rows("\x1b[32m{w}\x1b[0m,{n}", "winner,rounds\n").encode("utf-16-le"),
    "UTF-8 with a mark and a stray byte": rows("{w},{n}", "winner,rounds\n").encode("utf-8-sig") + b"# caf\xe9\n",
    "a drawn box": "┏━━━━━━━━┳━━━━━━━━┓\n" + rows("│ {w} │ {n} │", "│ winner │ rounds │\n├────────┼────────┤\n"),
    "the game's name in the header": rows("{w},{n}", "dice_war_result,rounds\n", {"a": "win", "b": "loss"}),
    "a header that is also a result": rows("{w},{n}", "win,rounds\n"),
    "pandas' numbered header": rows("{i},{w},{n}", ",0,1\n"),
    "pandas' size of groups": "winner,rounds,size\nb,40,2\na,52,1\ndraw,7,1\na,1200,1\n",
    "pandas' unnamed count": "winner,rounds,0\nb,40,2\na,52,1\ndraw,7,1\na,1200,1\n",
    "final dice": rows("{w},{n},0,10", "winner,rolls_per_game,a_dice,b_dice\n"),
    "lengths with their unit": rows("{w},{n} rounds", "winner,length\n"),
    "printed for people": rows("Game {i}: {w} after {n:,} rounds", "Dice War\n", {"a": "Player 1 wins", "b": "P2 won"}),
    "printed with names": rows("winner={w} rounds={n}"),
    "printed tuples": "\n".join(map(str, GAMES)),
    "a printed list": str(GAMES),
    "a pretty list": pprint.pformat(GAMES, width=20),
    "Node's objects": "[\n" + rows("  {{ winner: '{w}', rounds: {n} }},") + "]",
    "a logger": rows("2026-03-01 09:15:02,417 INFO sim: game={i} winner={w} rounds={n}"),
    "a logger's table": rows("[09:15:02] {w},{n}", "[09:15:01] winner,rounds\n"),
    "a logger's JSON": rows('INFO:root:{{"winner": "{w}", "rounds": {n}}}'),
    "names that start with #": rows("#3f-{i},{w},{n}", "id,winner,rounds\n"),
    "a quote in a comment": rows('{w},{n}\n# a 5" die', "winner,rounds\n"),
    "a cell of two lines": rows('{w},{n},"so\nit goes"', "winner,rounds,note\n"),
    "trials": rows("trial {i}: {w} ({n} rolls)", names={"a": "p1 won", "b": "p2 won"}),
    "about B": rows("{w},{n}", "p2result,rounds\n", {"a": "loss", "b": "win"}),
    "who beat whom": rows("{w} in {n} rounds", names={"a": "A beats B", "b": "B beats A"}),
    "printed dictionaries": "\n".join(map(str, RECORDS)),
    "nested JSON": json.dumps([{"winner": w, "stats": {"rounds": n}} for w, n in GAMES]),
    "pandas' JSON by index": json.dumps(dict(enumerate(RECORDS))),
    "JSON": json.dumps(RECORDS),
    "indented JSON": json.dumps(RECORDS, indent=2),
    "wrapped JSON": json.dumps({"seed": 1, "games": RECORDS}),
    "JSON pairs": json.dumps(GAMES),
    "JSON lines of pairs": "\n".join(map(json.dumps, GAMES)),
    "JSON columns": json.dumps({"winner": [w for w, _ in GAMES], "rounds": [n for _, n in GAMES]}),
    "pandas' JSON": json.dumps({key: {i: record[key] for i, record in enumerate(RECORDS)} for key in RECORDS[0]}),
    "JSON lines with a comment": "// mine\n" + ",\r".join(map(json.dumps, RECORDS)),
}


@pytest.mark.parametrize("name", SAME_GAMES)
def test_the_same_games_however_they_are_saved(name):
    assert read(SAME_GAMES[name]) == Counter(GAMES)


@pytest.mark.parametrize(
    "text",
    [
        "Player 1 wins: 4,983\nPlayer 2 wins: 4,980\nTies: 37\n",
        "Results\n---\nTotal games: 10000\nA: 4983 (49.83%)\nB: 4980 (49.8%)\nDraws: 37\nAverage rounds: 18.7\n",
        "A wins 4983 games, B wins 4980 games, draws 37",
        "a=4983 b=4980 draw=37",
        "winner\na       4983\nb       4980\ndraw      37\nName: count, dtype: int64\n",
        "        count\nwinner\na        4983\nb        4980\ndraw       37\n",
        "Ran 10000 sims\nplayer1 4983\nplayer2 4980\ndraws 37\navg turns 18.7\n",
        "{ wins: { a: 4983, b: 4980 }, draws: 37 }",
        "defaultdict(<class 'int'>, {'a': 4983, 'b': 4980, 'draw': 37})",
        "A wins: 4983 (0.498)\nB wins: 4980 (0.498)\nDraws: 37 (0.004)\n",
        "After 10,000 games:\nP(A wins) = 0.4983 +/- 0.0098\nP(B wins) = 0.4980 [0.488, 0.508]\nP(draw) = 0.0037",
        pytest.param("." * 30_000 + "\nA wins: 4983\nB wins: 4980\nDraws: 37\n", id="progress dots"),
        "seed,a_wins,b_wins,draws\n7,830,830,7\n8,1661,1660,13\n9,2492,2490,17\n",
        "winner,count\nA,4983\nB,4980\ndraw,37\n",
        "result;games;percent\nA;4 983;49,83\nB;4 980;49,80\ndraw;37;0,37\n",
        "player,wins\nP1,4983\nP2,4980\ntie,37\n",
        "Results: A=4983, B=4980, draw=37",
        "Player 1 wins: 49.83% (4983)\nPlayer 2 wins: 49.8% (4980)\nNumber of draws: 37\n",
        "Counter({'a': 4983, 'b': 4980, 'draw': 37})",
        "Row Labels,Count of winner\na,4983\nb,4980\ndraw,37\nGrand Total,10000\n",
        "run,games,a_wins,b_wins,draws\n1,5000,2500,2480,20\n2,5000,2483,2500,17\n",
        '{"games": 10000, "wins": {"a": 4983, "b": 4980}, "numDraws": 37}',
        "a,b,draw\n4983,4980,37\n",
        "a_wins,b_wins,draws\n4983,4980,37\n",
        '{"a": 4983, "b": 4980, "draw": 37}',
        '{"games": 10000, "counts": {"a": 4983, "b": 4980, "draw": 37}}',
    ],
)
def test_totals(text):
    assert read(text) == {("a", None): 4983, ("b", None): 4980, ("draw", None): 37}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A\nB\nA\n", {"a": 2, "b": 1}),
        ("Player 1 wins\nPlayer 2 wins\nPlayer 1 wins\n", {"a": 2, "b": 1}),
        ("winner\nPlayer 1\nPlayer 1\nPlayer 2\n", {"a": 2, "b": 1}),
        ("Game 1: Player 1 wins\nGame 2: Player 2 wins\nGame 3: Player 1 wins\n", {"a": 2, "b": 1}),
        ("win\nloss\nwin\n", {"a": 2, "b": 1}),
        ("a_won\nTRUE\nFALSE\nTRUE\n", {"a": 2, NOT_A: 1}),
        ("won\n1\n0\n1\n", {"a": 2, NOT_A: 1}),
        ("p2_won\ntrue\nfalse\ntrue\n", {"b": 2, NOT_B: 1}),
        ("['A', 'B', 'A']", {"a": 2, "b": 1}),
        ("[true, false, true]", {"a": 2, NOT_A: 1}),
    ],
)
def test_results_alone(text, expected):
    assert read(text) == {(outcome, None): games for outcome, games in expected.items()}


@pytest.mark.parametrize(
    ("text", "words", "options"),
    [
        (
            rows("{w},{n}", "winner,rounds\n", {"a": 0, "b": 1, "draw": 2}),
            "Line 3.*--a-label",
            {"a_label": "0", "b_label": "1", "draw_label": "2"},
        ),
        (
            rows("{w},{n}", "winner,rounds\n", {"a": "Ann", "b": "Bo"}),
            "Line 2.*--b-label",
            {"a_label": "ann", "b_label": "BO"},
        ),
        (rows("{w},{n}", "winner,rounds\n", {"draw": ""}), "Line 5.*--draw-label", {"draw_label": ""}),
        (rows("{w},{n}", "winner,dauer\n"), "Line 1.*--rounds-column dauer", {"rounds_column": "dauer"}),
        (rows("{w},{n},9{n}", "winner,rounds,rolls\n"), "--rounds-column rounds", {"rounds_column": "Rounds"}),
        (rows("{w},{n},9{n}"), "--rounds-column 2", {"rounds_column": 2}),
        (rows("{w},{n}", "winner,rounds\n", {"draw": "-"}), "Line 5.*--draw-label", {"draw_label": "-"}),
        (rows("{w},win,{n}", "player,result,rounds\n"), "--winner-column", {"winner_column": "player"}),
        (rows("{w},{n},{i}", "winner,rounds,dice\n"), "--a-column dice", {"a_column": "none"}),
        (rows("{w},{n}", "winner,game_duration\n"), "--rounds-column", {"rounds_column": "game_duration"}),
        (rows("{w},{n}", "loser,rounds\n"), "--winner-column", {"winner_column": "loser"}),
    ],
)
def test_what_is_ambiguous_is_refused_with_the_option_that_settles_it(text, words, options):
    with pytest.raises(InputError, match=words):
        read(text)
    assert read(text, **options) == Counter(GAMES)


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ("", "no games"),
        ("winner,rounds\n", "no games"),
        ("winner\n1\n1\n", "--a-label"),
        ("winner_is_b\nTRUE\nFALSE\n", "--b-label"),
        ("[\n" + rows("  {{ winner: '{w}', rounds: {n} }},") + "  ... 98 more items\n]", "Line 7.*cut short"),
        ("Win percentage\nA: 38\nB: 62\n", "--games"),
        ("Games: 100\nworker rate\n1 37.0%\n", "Line 2.*whose rates"),
        ("winner,percent\nA,38\nB,62\n", "--games"),
        ("batch,games,a_wins\n1,500,195\n2,1000,377\n", "Line 3 may be a running total"),
        ("run,a_wins,b_wins\n1,20,30\n2,21,29\nTotal,41,60\n", "Line 4 is not the total"),
        ("winner,rounds\na,3\nb,4\nA wins: 2\n", "Line 4.*not the total"),
        ("a,4983\nb,4980\n", "--count-column 2"),
        ("x,12\na,14\na,9\nb,3\n", "Line 1"),
        ("winner,rounds\na,3\n\nb,\n", "Line 4"),
        ("winner,rounds\na,3\nb\n", "Line 3"),
        ("winner,rounds\na,3\na,1,234\n", "Line 3 has 3 cells"),
        ("winner;rounds\na;12.000\n", "Line 2"),
        ("winner,rounds\na,3\nOther,3\n", "Line 3"),
        ("winner,a_dice\na,3\nb,4\n", "--b-column"),
        ("winner,n\n" + "a,40\nb,52\n" * 10, "--count-column n"),
        ("winner,rounds\na,3\n-,-\n", "Line 3"),
        ("A wins: 3\nB wins: 4\nBoth dead: 2\n", "Line 3.*--draw-label"),
        ('{"winner": "a"}\n' * 300 + '{"winner": "a", "rounds": 3}', "Line 301"),
        pytest.param(json.dumps({"one": RECORDS * 10_000, "two": RECORDS}), "one list", id="two long lists"),
        ("A wins: 49.8%\nB wins: 50.2%\n", "Line 1"),
        ("Ann wins: 3\nBo wins: 4\n", "--a-label"),
        ("Games: 10\nA wins: 3\nB wins: 4\n", "add up to 7"),
        ("A wins: 3\nB wins: 4\nA wins: 5\n", "Line 3"),
        ('{"winner": "a"}\n{"winner": "b"\n', "Line [23] is not valid JSON"),
        ('[{"winner": "a"},\n{"winner": "b"},', "never closed"),
        ('{"winner": "a", "rounds": 3}\n{"winner": "b"}\n', "Line 2"),
        (b"PK\x03\x04 and so on", "save it as CSV"),
        (gzip.compress(b"a,1", mtime=0), "compressed"),
        (bytes(range(1, 256)) * 9, "not text"),
        (bytes(100_000), "not text"),
        ('{"games": [{"winner": "a"},\n]}', "Line [12] is not valid JSON"),
        ('winner,rounds,note\na,3,"so\nb,4,ok\n', "Line 2 opens a quote"),
        ("game,round,a,b\n", "header, but no games"),
        ("game,round,a,b\n1,0,2,2\n1,1,3,\n1,2,4,0\n", "Line 3 has an empty cell"),
        ("game,round,a,b\n1,0,1,1\n1,1,2,0\n,0,1,1\n2,1,0,2\n", "Line 4 does not say which game"),
        ("game,a_total,b_total\n1,17,12\n2,9,20\n", "who won"),
        ("winner,rounds\na,3\nb,4\nsum,90\n", "Line 4"),
        pytest.param("A title\n" * 61 + "winner,rounds\na,3\n", "over 60 lines", id="titles"),
        pytest.param("winner,rounds\na,3\n" + "b wins " * 2000, "Line 3.*10,000 characters", id="a long line"),
    ],
)
def test_a_faulty_log_is_refused_by_line(data, words):
    with pytest.raises(InputError, match=words):
        read(data)


@pytest.mark.parametrize("template", ["{}", '{{"seed": 1, "games": {}}}', '{{"games": {}, "seed": 1}}'])
def test_json_larger_than_a_chunk(template):
    assert read(template.format(json.dumps(RECORDS * 20_000))) == Counter(GAMES * 20_000)


@pytest.mark.parametrize("shift", range(4))
@pytest.mark.parametrize(("name", "encoding"), [("🎲结果🎲", "UTF-8"), ("🎲结果🎲", "UTF-16"), ("Zoë", "Windows-1252")])
def test_a_long_log_keeps_its_encoding_wherever_its_characters_fall(name, encoding, shift):
    text = "x" * shift + "\nwinner,rounds\n" + f"{name},12\nb,7\n" * 6000
    log = read_log(io.BytesIO(text.encode(encoding)), a_label=name)
    assert log.games == 12_000
    assert {entry.outcome for entry in log.entries} == {"a", "b"}


@pytest.mark.parametrize("header", ["a,b", "dice_a,dice_b", "hand1,hand2", "attacker,defender", "P1 start,P2 start"])
def test_each_games_own_sides(header):
    log = read_log(io.BytesIO(f"{header},winner\n1,3,b\n4,1,a\n".encode()))
    assert [entry.sides for entry in log.entries] == [("1", "3"), ("4", "1")]


def test_counts_by_length_with_the_lengths_ignored():
    text = "winner,rounds,count\n" + "".join(f"{w},{n},{n + 5}\n" for w in "ab" for n in range(2, 42, 2))
    assert read(text, ignore_rounds=True) == {("a", None): 520, ("b", None): 520}


def test_it_says_how_it_read_the_file():
    log = read_log(io.BytesIO(rows("{i};{w};{n}", "Title\nid;winner;turns\n", PLAYERS).encode()))
    assert " ".join(log.reading) == (
        "Read as a table separated by semicolons, with a header. Skipped line 1, above the table. "
        "Took results from column 'winner' and lengths from column 'turns'. Did not use column 'id'. "
        "Read 'player 1' as A won, 'player 2' as B won and 'tie' as a draw."
    )


@settings(max_examples=sample(300))
@given(
    games=st.lists(st.tuples(st.sampled_from(["a", "b", "draw"]), st.integers(0, 5000)), min_size=1, max_size=12),
    separator=st.sampled_from([",", ";", "\t", "|", ", "]),
    line_end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    names=st.sampled_from([{}, PLAYERS, {"a": "P1", "b": "p2"}]),
    header=st.sampled_from([("winner", "rounds"), ("Result", "Turns"), ("OUTCOME", "n_steps")]),
    order=st.permutations(range(3)),
    title=st.sampled_from(["", "Résultats", "Dice War results, run 2"]),
    quote=st.sampled_from(["", '"']),
)
def test_any_way_of_saving_gives_the_same_games(
    games, separator, line_end, encoding, names, header, order, title, quote
):
    table = [("game", *header), *((i, names.get(w, w), n) for i, (w, n) in enumerate(games))]
    lines = [title, *(separator.join(f"{quote}{row[i]}{quote}" for i in order) for row in table)]
    try:
        assert read(line_end.join(lines).encode(encoding)) == Counter(games)
    except InputError as error:  # lengths that happen to count up from row to row are doubted, by design
        if "counts up" not in str(error):
            raise


PIECES = ["winner", "rounds", "count", "a", "b", "won", "1", "0", "17", "-3", "1e99", "TRUE", "wins", "null", "é", "\0"]
PIECES += [*',;\t |:="[]{}#', "\n", "\n", "\r", '"winner":', '"a"']


@settings(max_examples=sample(1500))
@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_anything_else_is_read_or_refused(data):
    try:
        games = read(data)
    except MarkovError:
        return
    assert games.total() > 0


@pytest.mark.parametrize("line", ["{0},{1},{2}", '{{"game": {0}, "winner": "{1}", "rounds": {2}}}'])
def test_lines_taken_many_at_once_are_read_as_they_are_one_by_one(line):
    games = [(number, "ab"[number % 3 == 0], 1 + number * 7 % 23) for number in range(1, 1500)]

    def read():
        header = "game,winner,rounds" if line[1] == "0" else ""
        text = header + "\n" + "".join(line.format(*game) + "\n" for game in games)
        return [
            (entry, seen.games, seen.first_at) for entry, seen in read_log(io.BytesIO(text.encode())).entries.items()
        ]

    plain = read()
    line = line.replace("{0}", "{0}.") if line[1] == "0" else f" {line}"  # a point or a space takes the slow way
    assert plain == read()
    assert sum(games for _, games, _ in plain) == 1499


def test_a_printed_game_is_not_taken_for_a_header():
    assert read("Game 1: winner a, 9 rounds\nGame 2: winner b, 12 rounds\n") == {("a", 9): 1, ("b", 12): 1}


@pytest.mark.parametrize(
    ("games", "are_sides"),
    [
        ("a,9,3,0\nb,7,-1,2", False),
        ("a,9,3,0\ntimeout,20,2,1", False),
        ("b,0,0,2\nb,0,0,3", True),
        ("b,0,0,2\na,5,3,2", True),
        ("b,4,0,2\na,5,1,2", True),  # the side with less won, so it is no ending
    ],
)
def test_how_games_ended_is_told_from_how_they_began(games, are_sides):
    assert read_log(io.BytesIO(f"winner,rounds,a,b\n{games}".encode())).has_sides == are_sides


def test_a_closing_remark_with_a_word_for_each_column_is_no_game():
    assert read("".join(f"{i} A 9\n" for i in range(300)) + "done in 0.31s\n") == {("a", 9): 300}


@pytest.mark.parametrize("separator", [" ", ",", ", "])
def test_results_on_one_line_are_a_list_of_winners(separator):
    assert read(separator.join("abb" * 10_000)) == {("a", None): 10_000, ("b", None): 20_000}


@pytest.mark.parametrize("opening", ["winner,rounds\na,3\n", '{"games": [', '[{"winner": "a"}, {"note": "'])
def test_a_line_or_a_value_past_the_limit_is_refused(opening, monkeypatch):
    for module in "text", "records.json_values":
        monkeypatch.setattr(f"markov.logs.{module}.LARGEST", 2**20)
    with pytest.raises(InputError, match="over 1 MiB"):
        read(opening + "1, " * 2**20)
