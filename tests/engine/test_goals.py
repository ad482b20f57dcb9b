"""What the sides play for, and the games that are refused for leaving it in doubt. The values are derived by hand."""

from dataclasses import dataclass
from fractions import Fraction

import pytest

from markov import Chance, Choice, DiceWar, End, InputError, advise, score, simulate, solve, strategy, table
from support import Listed


def once(body):
    return type("Game", (), {"start": lambda self: "go", "round": lambda self, state, dice: body(dice)})()


def attack_or_settle(dice, me, you):
    if dice.choose(me, ["settle", "attack"]) == "settle":
        return End("draw")
    return End(me if dice.roll(6) >= 2 else you)


def with_a_reroll(dice):
    face = dice.roll(6)
    return dice.roll(6) if dice.choose("a", ["keep", "reroll"]) == "reroll" else face


@pytest.mark.parametrize("bounds", [False, True])
def test_neither_side_takes_a_draw_for_a_win(bounds):
    solution = solve(once(lambda dice: attack_or_settle(dice, *dice.choice(["ab", "ba"]))), bounds=bounds)
    assert [float(solution.odds[side]) for side in "ab"] == pytest.approx([1 / 2, 1 / 2])
    assert "minus the other's" in solution.goal


@pytest.mark.parametrize(
    "forced",
    [
        lambda dice: dice.choose("a", ["stand"]),
        lambda dice: dice.choose("c", ["watch"]),
        lambda dice: dice.choose_both(["stand"], ["stand"]),
    ],
)
def test_a_choice_with_one_move_is_no_choice(forced):
    solution = solve(once(lambda dice: forced(dice) and attack_or_settle(dice, "b", "a")))
    assert (solution.odds["b"], solution.goal) == (Fraction(5, 6), "B plays for its best chance to win.")
    assert solve(once(lambda dice: forced(dice) and End("a"))).goal is None


def test_a_secret_choice_in_which_one_side_has_one_move_is_the_others():
    def body(dice):
        _, move = dice.choose_both(["stand"], ["settle", "gamble"])
        return End("draw" if move == "settle" else dice.choice("aab"))

    assert solve(once(body)).odds["b"] == Fraction(1, 3)


def test_no_side_throws_the_game_to_an_outcome_that_never_chooses():
    def body(dice):
        if dice.roll(dice.choose("a", [4, 6])) >= 5:
            return End("a")
        return End("c" if dice.choose("b", ["fold", "go"]) == "fold" else "b" if dice.roll(6) >= 2 else "a")

    assert solve(once(body)).odds["b"] == Fraction(2, 3) * Fraction(5, 6)


def test_outcomes_that_are_numbers_are_played_for():
    game = once(lambda dice: End(with_a_reroll(dice)))
    assert score(game).mean == solve(game).score == (5 + Fraction(7, 2)) / 2
    assert advise(game).best.score == Fraction(7, 2)
    played = simulate(game, 500, seed=1)
    assert played.score.low < 4.25 < played.score.high


def test_players_may_be_numbered():
    game = Listed({"go": Choice(1, {"lose": 0, "win": 1}), 0: End(0), 1: End(1)})
    assert (solve(game).odds[1], solve(game).score) == (1, None)


@pytest.mark.parametrize("task", ["odds", "length", "advise", "strategy", "table", "simulate"])
def test_choices_with_nothing_to_play_for_are_refused(markov, tmp_path, task):
    (tmp_path / "aimless.py").write_text(
        "from markov import End\n"
        "class Aimless:\n"
        "    def start(self): return 0\n"
        "    def round(self, state, dice): return End('win' if dice.roll(dice.choose('a', [4, 6])) > 3 else 'lose')\n"
    )
    ran = markov(task, tmp_path / "aimless.py")
    assert (ran.status, ran.out) == (2, "")
    assert 'End("a")' in ran.err
    assert "score=1" in ran.err


class Track:
    def start(self):
        return 0

    def round(self, square, dice):
        return End("a") if square >= 10 else square + dice.roll(dice.choose("a", [2, 6]))


def test_a_race_that_is_always_won_is_run_as_fast_as_it_can_be():
    rounds = dict.fromkeys(range(10, 16), Fraction(0))
    for square in reversed(range(10)):
        rounds[square] = 1 + sum(rounds[square + face] for face in range(1, 7)) / 6
    assert solve(Track()).mean == rounds[0] == advise(Track()).best.rounds == strategy(Track()).rounds.card


@pytest.mark.parametrize("bounds", [False, True])
def test_choices_that_change_no_chance_are_made_for_the_quickest_finish(bounds):
    def game(second):
        ends = {"a": End("a"), "b": End("b"), "draw": End("draw")}
        return Listed({0: Choice("a", {1: 1, 2: 2}), 1: Chance({"a": 1, "b": 1, 1: 8}), 2: Chance(second)} | ends)

    for second, mean, word in ({"a": 1, "b": 1}, 1, "quickest"), ({"a": 1, "b": 2}, 5, "best chance"):
        solution = solve(game(second), bounds=bounds)
        assert float(solution.mean) == pytest.approx(mean)
        assert word in solution.goal


def test_a_table_has_each_matchups_own_goal():
    hands = ["d6", "d4+d8", "d4+d6", "d8"]
    for row in table(DiceWar, hands, hands, pick="optimal", limit=1, show="all"):
        alone = solve(DiceWar(row["a"], row["b"], pick="optimal", limit=1))
        assert (row["win_a"], row["mean"]) == (alone.odds["a"], alone.mean)


@dataclass
class Pennies:
    in_turn: str = ""
    between: str = ""

    def start(self):
        return 0

    def round(self, state, dice):
        x = dice.choose("a", "ht", in_turn="a" in self.in_turn)
        if self.between == "roll":
            dice.roll(2)
        elif self.between == "no choice":
            dice.choose("b", ["look"])
        return End("a" if x == dice.choose("b", "ht", in_turn="b" in self.in_turn) else "b")


@pytest.mark.parametrize("game", [Pennies(), Pennies(in_turn="a"), Pennies(between="no choice")])
def test_moves_that_look_simultaneous_are_refused(game):
    with pytest.raises(InputError, match=r"choose_both.*in_turn=True"):
        _ = solve(game).odds


@pytest.mark.parametrize("game", [Pennies(in_turn="b"), Pennies(between="roll")])
def test_a_move_may_be_seen(game):
    assert solve(game).odds["b"] == 1


@pytest.mark.parametrize("task", ["odds", "length", "survivors", "advise", "strategy", "table", "drama", "simulate"])
def test_an_answer_that_rests_on_best_play_says_its_goal(markov, task):
    words = [task, "war", "d2+d3+d4", "d2+d4", "--rule", "pick_a=optimal", *["--games", "10"] * (task == "simulate")]
    assert markov(*words, "--format", "json").json["goal"] == "A plays for its best chance to win."
    assert "Goal: A plays for its best chance to win." in markov(*words).out
    if task not in ("advise", "strategy"):
        assert "goal" not in markov(*words[:4], "--format", "json").json


def test_advice_says_which_moves_are_equal(markov):
    ends = {"a": End("a"), "b": End("b"), 1: Chance({"a": 1}), 2: Chance({"a": 1, "b": 1})}
    advice = advise(Listed({0: Choice("a", {"now": "a", "later": 1, "gamble": 2})} | ends))
    assert [(move.best, move.tied) for move in advice.moves] == [(True, True), (False, True), (False, False)]
    assert "equal" in markov("advise", "war", "6d6+d12", "6").out
    assert "which are equal" in " ".join(markov("advise", "destiny", "5 J", "5").out.split())


def test_advice_and_cards_show_the_lead_where_a_draw_is_possible():
    steps = {0: Choice("a", {"safe": "draw", "bold": 1, "ask": 2}), 1: Chance({"a": 1, "b": 2})}
    game = Listed(steps | {2: Choice("b", {"win": "b", "lose": "a"})} | {end: End(end) for end in ("a", "b", "draw")})
    moves = advise(game).moves
    assert [(move.best, move.chance, move.lead) for move in moves[:2]] == [
        (True, 0, 0),
        (False, Fraction(1, 3), -Fraction(1, 3)),
    ]
    assert strategy(game).lead == (0, 0)
