"""Logs as people print them: a right simulator passes, a wrong one does not, and what is in doubt is asked."""

import io
import random
from collections import Counter

import pytest
from simulators import blood, destiny, war

from markov import BloodDice, DestinyBattle, DiceWar, End, InputError, check, read_log


def judge(game, text, **options):
    return check(game, read_log(io.BytesIO(text.encode()), game=game, **options), diagnose=False)


def play(games, simulator, *sides, seed=1, **bugs):
    dice = random.Random(seed)
    return [list(simulator(dice, *sides, **bugs)) for _ in range(games)]


def rows(games, keep):
    return [(i, n, *held) for i, game in enumerate(games, 1) for n, held in enumerate(game) if keep(game, n)]


def csv(header, records):
    return header + "\n" + "".join(",".join(map(str, record)) + "\n" for record in records)


def changes(game, n):
    return not n or game[n] != game[n - 1]


KEPT = {
    "no round 0": lambda game, n: n,
    "changes only": changes,
    "both": lambda game, n: n and changes(game, n),
}


@pytest.mark.parametrize("kept", KEPT)
@pytest.mark.parametrize("by_round", [False, True])
def test_missing_rows_are_put_back(kept, by_round):
    games = play(60, blood, 4, 3)
    records = sorted(rows(games, KEPT[kept]), key=lambda row: row[1] * by_round)
    report = judge(BloodDice(4, 3), csv("game,round,a,b", records))
    assert (report.verdict, report.games) == ("consistent", 60)
    assert report.total_rounds == sum(len(game) - 1 for game in games)


@pytest.mark.parametrize("kept", KEPT)
def test_missing_rows_hide_no_bug(kept):
    text = csv("game,round,a,b", rows(play(400, war, 4, 4), KEPT[kept]))
    assert judge(DiceWar("4d3", "4d3"), text).verdict == "inconsistent"


@pytest.mark.parametrize("limit", [2, 5, 12])
def test_unchanged_rounds_at_the_end_of_a_game_that_is_given_up_raise_no_alarm(limit):
    games = [game[: limit + 1] for game in play(3000, blood, 3, 3)]
    report = judge(BloodDice(3, 3), csv("game,round,a,b", rows(games, changes)))
    assert report.verdict == "consistent"
    assert "how often nothing changes" in report.untested[0]


@pytest.mark.parametrize(
    ("records", "message"),
    [
        (lambda games: rows(games, lambda game, n: n % 5 == 0 or n == len(game) - 1), "every round"),
        (lambda games: [(i, n + 1, a, b) for i, n, a, b in rows(games, lambda *_: True)], "count from 0"),
        (lambda games: [(i, k, a, b) for k, (i, _, a, b) in enumerate(rows(games, lambda *_: True))], "never reset"),
        (lambda games: [(1, 0, 3, 3), (1, 1, 4, 2), (1, 10**12, 5, 1)], "Line 4"),
    ],
)
def test_other_gaps_are_refused(records, message):
    with pytest.raises(InputError, match=message):
        judge(DiceWar(3, 3), csv("game,round,a,b", records(play(100, war, 3, 3))))


class Joust:
    """A 6 unhorses B at once."""

    def start(self):
        return 4, 4

    def round(self, state, dice):
        a, b = state
        if min(a, b) <= 0:
            return End("a" if a > 0 else "b")
        face = dice.roll(6)
        return End("a") if face == 6 else (a - 3 * (face == 1), b - (face in (2, 3)))


def jousts(sudden_winner="a", faces=6):
    dice = random.Random(2)
    for game in range(600):
        a, b, n, winner = 4, 4, 0, ""
        yield game, n, a, b, winner
        while not winner:
            face = dice.randint(1, faces)
            a, b, n = a - 3 * (face == 1), b - (face in (2, 3) or face >= 6), n + 1
            winner = sudden_winner if face >= 6 else "a" if b <= 0 else "b" if a <= 0 else ""
            yield game, n, a, b, winner


@pytest.mark.parametrize("width", [4, 5])
@pytest.mark.parametrize(("faces", "verdict"), [(6, "consistent"), (7, "inconsistent")])
def test_the_row_of_a_sudden_end_may_look_like_any_other(width, faces, verdict):
    header = ",".join(["game", "round", "a", "b", "winner"][:width])
    assert judge(Joust(), csv(header, [row[:width] for row in jousts(faces=faces)])).verdict == verdict


def test_the_winner_of_a_sudden_end_is_tested():
    assert judge(Joust(), csv("game,round,a,b,winner", jousts("b"))).verdict == "inconsistent"


@pytest.mark.parametrize(("names", "verdict"), [("ab", "consistent"), ("ba", "inconsistent")])
def test_a_winner_on_every_row_of_its_game_is_tested(names, verdict):
    games = play(40, war, 3, 3)
    records = [(*row, names[not games[row[0] - 1][-1][0]]) for row in rows(games, lambda *_: True)]
    assert judge(DiceWar(3, 3), csv("game,round,a,b,winner", records)).verdict == verdict


def test_a_queen_may_be_played_before_round_0():
    games = [[(a, b.replace("Q", "")) for a, b in game] for game in play(300, destiny, "10 7 K", "9 Q A")]
    text = csv("game,round,a,b", rows(games, lambda *_: True))
    assert judge(DestinyBattle("10 7 K", "9 Q A", play="simple"), text).verdict == "consistent"


ENDS = [("a" if game[-1][0] else "b", len(game) - 1, *game[-1]) for game in play(500, war, 2, 4)]
BY_LENGTH = Counter(end[:2] for end in ENDS)
WINS = Counter(end[0] for end in ENDS)
TABLE = [(n, BY_LENGTH["a", n], BY_LENGTH["b", n]) for n in sorted({end[1] for end in ENDS})]
SAME_GAMES = {
    "what is left": csv("turns,a_left,b_left", [(n, a or -1, b) for _, n, a, b in ENDS]),
    "what is left, by game": csv("game,rounds,a,b", [(i, *end[1:]) for i, end in enumerate(ENDS)]),
    "by length": csv("length,a_wins,b_wins", TABLE),
    "by length, with more": csv("length,a_wins,b_wins,total,note,", [(*row, sum(row[1:]), "ok", "") for row in TABLE]),
    "by length, in words": "".join(f"{a} games won and {b} games lost on roll {n}\n" for n, a, b in TABLE),
    "nouns in totals": f"Knight A wins: {WINS['a']}\nKnight B wins: {WINS['b']}\n",
    "nouns in a header": f"knight_a_wins,knight_b_wins\n{WINS['a']},{WINS['b']}\n",
    "nouns in cells": csv("winner,rounds", [(f"Knight {w.upper()}", n) for w, n, _, _ in ENDS]),
    "nouns in sentences": "".join(f"Knight {w.upper()} wins after {n} rounds\n" for w, n, _, _ in ENDS),
    "nouns after a colon": "".join(f"Winner: Knight {w.upper()}, rounds: {n}\n" for w, n, _, _ in ENDS),
    "the line that always works": "".join(f"winner={w} rounds={n}\n" for w, n, _, _ in ENDS),
}


@pytest.mark.parametrize("form", SAME_GAMES)
def test_results_are_read_by_meaning(form):
    report = judge(DiceWar(2, 4), SAME_GAMES[form])
    assert (report.verdict, report.games, report.counts["a"], report.untested) == ("consistent", 500, WINS["a"], [])


@pytest.mark.parametrize("name", ["knocked_out", "loser", "losing_result", "toss_winner", "player"])
def test_a_column_that_may_name_the_loser_is_asked_about(name):
    text = csv(f"{name},rounds", [("B" if w == "a" else "A", n) for w, n, _, _ in ENDS])
    with pytest.raises(InputError, match=r"if the loser, add --a-label b --b-label a\..*print\("):
        judge(DiceWar(2, 4), text)
    assert judge(DiceWar(2, 4), text, winner_column=name, a_label="b", b_label="a").verdict == "consistent"


class Shedding:
    """The first to be rid of its cards wins."""

    def start(self):
        return 2, 2

    def round(self, state, dice):
        a, b = state
        return End("b" if a else "a") if not (a and b) else (a - 1, b) if dice.roll(3) > 1 else (a, b - 1)


def test_what_is_left_names_no_winner_where_running_out_wins():
    with pytest.raises(InputError, match="who won"):
        judge(Shedding(), "rounds,a_left,b_left\n2,0,2\n3,0,1\n3,1,0\n2,0,2\n")


def test_no_option_is_offered_for_a_counter_that_is_never_reset():
    with pytest.raises(InputError, match="never reset") as refusal:
        judge(DiceWar(2, 4), csv("winner,rounds", [(end[0], 9 * i + i % 4) for i, end in enumerate(ENDS)]))
    assert "--" not in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "Loser: A, turns: 9\nLoser: B, turns: 12\nLoser: A, turns: 4\n",
        "Eliminated: Player A after 9 turns\nEliminated: Player B after 4 turns\n",
        "eliminated A 9\neliminated B 12\neliminated A 4\n",
        "knocked_out,count,percent\nA,59,59.0\nB,41,41.0\n",
        "Knocked out:\nA: 59\nB: 41\n",
        "knocked_out\nA    59\nB    41\nName: count, dtype: int64\n",
        "".join(f"{a} games succeeded and {b} games lost on roll {n}\n" for n, a, b in TABLE),
    ],
)
def test_words_that_are_not_understood_name_no_winner(text):
    with pytest.raises(InputError):
        judge(DiceWar(2, 4), text)
