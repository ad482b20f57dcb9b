import csv
import io
import json
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

import pytest
from hypothesis import assume, given, settings

from markov import BloodDice, Chance, Choice, DestinyBattle, DiceWar, End, InputError, solve, strategy
from markov.analysis.strategy.card import CardRow
from markov.analysis.strategy.thresholds import joined
from markov.examples.pig import Pig
from support import Rule, sample, small_games

POT = """
from markov import End

class Pot:
    def start(self):
        return 0

    def round(self, pot, dice):
        if pot >= 40 or dice.choose("a", ["take", "=roll|on"]) == "take":
            return End("took", score=pot)
        face = dice.roll(6)
        return End("bust") if face == 1 else pot + face
"""
Spot = namedtuple("Spot", "name colour")


def table_game(steps):
    return Rule("start", lambda state: steps.get(state) or End(state))


def luck(wins, losses):
    return Chance({"a": wins, "b": losses})


def following(card, game):
    """The game in steps, with the card's side reading its moves off the card."""

    def step(state):
        found = game.step(state)
        if not isinstance(found, Choice) or found.side != card.side or len(found.moves) == 1:
            return found
        (row,) = (row for row in card.rows if row.where.get("state", state) == state)
        move = next(move for move in (row.move, *row.otherwise) if move in found.moves)
        return Choice(card.side, {move: found.moves[move]})

    return Rule(game.start(), step)


def test_a_row_gets_the_move_that_loses_least_for_how_often_it_is_met():
    often, seldom = Spot("often", "red"), Spot("seldom", "red")
    steps = {
        "start": Chance({often: 9, seldom: 1}),
        often: Choice("a", {"x": "half", "y": "most"}),
        seldom: Choice("a", {"x": "a", "y": "b"}),
        "half": luck(1, 1),
        "most": luck(3, 1),
    }
    full, short = strategy(table_game(steps)), strategy(table_game(steps), by="colour")
    assert [(row.where, row.move, row.visits) for row in full.rows] == [
        ({"name": "often"}, "y", 0.9),
        ({"name": "seldom"}, "x", 0.1),
    ]
    assert full.card == full.best == short.best == Fraction(31, 40)
    assert ([row.move for row in short.rows], short.card) == (["y"], Fraction(27, 40))


def test_the_other_side_replies_to_the_card():
    """Best play lets A have 1/2 on the left. One move for both places lets B send A where it is wrong."""
    left, right = Spot("left", "red"), Spot("right", "red")
    steps = {
        "start": Choice("b", {"left": left, "right": right}),
        left: Choice("a", {"x": "half", "y": "third"}),
        right: Choice("a", {"x": "tenth", "y": "a"}),
        "half": luck(1, 1),
        "third": luck(1, 2),
        "tenth": luck(1, 9),
    }
    card = strategy(table_game(steps), by=["colour"])
    assert (card.best, card.card, card.rows[0].move) == (Fraction(1, 2), Fraction(1, 3), "y")


def test_a_card_does_not_circle_where_it_need_not():
    """Waiting never loses by the values of best play, but a card that always waits never wins."""
    one, two = Spot(1, "red"), Spot(2, "red")
    steps = {
        "start": Chance({one: 1}),
        one: Choice("a", {"wait": two, "go": "half"}),
        two: Choice("a", {"wait": one, "go": "a"}),
        "half": luck(1, 1),
    }
    card = strategy(table_game(steps), by="colour")
    assert (card.best, card.card, card.rows[0].move) == (1, Fraction(1, 2), "go")


def test_a_row_says_what_to_play_where_its_move_is_not_legal():
    one, two = Spot(1, "red"), Spot(2, "red")
    steps = {
        "start": Chance({one: 1, two: 1}),
        one: Choice("a", {"walk": "half", "fly": "a"}),
        two: Choice("a", {"crawl": "b", "walk": "half"}),
        "half": luck(1, 1),
    }
    card = strategy(table_game(steps), by="colour")
    assert (card.rows[0].move, card.rows[0].otherwise, card.card) == ("fly", ("walk",), Fraction(3, 4))


@settings(max_examples=sample(60), deadline=None)
@given(small_games("ab"))
def test_a_card_is_worth_what_following_it_gives(game):
    for side, by in product("ab", (None, [])):
        try:
            card = strategy(game, side, by)
        except InputError:
            assume(side == "b")
            continue
        assert card.best == solve(game).odds[side]
        assert card.card == solve(following(card, game)).odds[side]
        assert by is not None or card.card == card.best


@dataclass
class SmallPig(Pig):
    """Pig with a d3, in which A may be told at which points to hold."""

    holds: tuple | None = None

    def turn(self, side, banked, dice):
        points = 0
        while (face := dice.roll(3)) != 1:
            points += face
            if banked + points >= self.goal:
                return self.goal
            is_told = side == "a" and self.holds is not None
            if points in self.holds if is_told else dice.choose(side, ["roll", "hold"]) == "hold":
                return banked + points
        return banked


@pytest.mark.slow
def test_pig_by_the_points_of_the_turn_is_as_good_as_any_threshold():
    card = strategy(SmallPig(12), by="points")
    holds = tuple(row.where["points"] for row in card.rows if row.move == "hold")
    assert card.best > card.card == solve(SmallPig(12, holds)).odds["a"]
    assert card.card >= max(solve(SmallPig(12, tuple(range(least, 12)))).odds["a"] for least in range(2, 13))
    assert list(strategy(Pig(6)).rows[0].where) == ["theirs", "banked", "points"]


class Pennies:
    """A wins if the coins match: always on heads, and on tails with the chance 1/odds."""

    def start(self):
        return "start"

    def round(self, state, dice):
        odds = dice.choice([1, 3])
        mine, theirs = dice.choose_both("HT", "HT")
        return End("a" if mine == theirs and (mine == "H" or dice.roll(odds) == 1) else "b")


def test_secret_choices_have_mixes():
    """With heads at p, A gets min(p, (1 - p) / odds): at best 1/2 and 1/4, and with one p for both 1/3 at p = 1/2."""
    full, short = strategy(Pennies()), strategy(Pennies(), by=[])
    assert {row.where["odds"]: row.mix["H"] for row in full.rows} == {1: Fraction(1, 2), 3: Fraction(1, 4)}
    assert full.card == full.best == Fraction(3, 8)
    assert (short.rows[0].mix["H"], short.card) == (Fraction(1, 2), Fraction(1, 3))
    assert strategy(Pennies(), "b").card == Fraction(5, 8)


def test_with_three_sides_the_others_still_play_for_themselves():
    """B takes a half for itself over a third, though that leaves A the other half."""
    one, two = Spot(1, "red"), Spot(2, "red")
    steps = {
        "start": Chance({one: 2, two: 1}),
        one: Choice("c", {"x": "c", "y": "a"}),
        two: Choice("c", {"x": "then", "y": "c"}),
        "then": Choice("b", {"spite": "shared", "greed": "half"}),
        "shared": Chance({"b": 1, "c": 2}),
        "half": luck(1, 1),
    }
    card = strategy(table_game(steps), "c", "colour")
    assert (card.best, card.card) == (1, Fraction(2, 3))


class Ring:
    def start(self):
        return "start"

    def round(self, state, dice):
        mine, theirs = dice.choose("a", [0, 1, 2]), dice.choose("b", [0, 1, 2], in_turn=True)
        return End("b" if (theirs - mine) % 3 == 1 else "a")


def test_what_has_no_name_yet_still_tells_decisions_apart():
    card = strategy(Ring(), "b")
    assert {row.where["rolled"]: row.move for row in card.rows} == {(0,): 1, (1,): 2, (2,): 0}
    assert card.card == 1


def test_the_built_in_games_have_their_own_words():
    war = strategy(DiceWar("d4+d6", "d12", limit=3), "a")
    assert war.rows[0].where == {"a": "d4+d6", "b": "d12", "rounds": 0}
    assert war.best == solve(DiceWar("d4+d6", "d12", limit=3, pick_a="optimal")).odds["a"]
    battle = strategy(DestinyBattle("7", "7 K"), by="phase,gap")
    assert battle.side == "b"
    assert {row.move for row in battle.rows if row.where["gap"]} == {"king"}


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (BloodDice(2, 2), {}, "Nobody has a choice"),
        (Pig(6), {"by": "point"}, "Did you mean 'points'. Choose from .*banked"),
        (Pig(6), {"side": "c"}, "Choose from a or b"),
        (Pig(6), {"by": 3}, "list of names"),
        (DiceWar("d4+d6", "d6"), {"side": "c"}, "Unknown side"),
    ],
)
def test_refusals(game, options, message):
    with pytest.raises(InputError, match=message):
        strategy(game, **options)


@pytest.mark.parametrize("seed", range(sample(30)))
def test_each_row_is_on_just_one_line(seed):
    luck = Random(seed)
    places = [place for place in product(range(4), range(3), range(3)) if luck.random() < 0.7]
    rows = [CardRow(dict(zip("xyz", p, strict=True)), sum(p) > luck.choice([3, 4]), None, (), 1) for p in places]
    lines = joined(rows)
    assert len(lines) < len(rows)
    for row in rows:
        (line,) = (
            line
            for line in lines
            if all(cell.low <= n <= cell.high for cell, n in zip(line.cells, row.where.values(), strict=True))
        )
        assert line.row.move == row.move


def test_every_format(markov, tmp_path):
    """A roll is worth 20/6 - pot/6 more than the pot, so it pays up to 19, and at 20 the first move listed is equal."""
    (file := tmp_path / "pot.py").write_text(POT)

    def printed(form, *more):
        return markov("strategy", str(file), "--format", form, *more).out

    assert "up to 19    =roll|on\n  20 or more  take\n" in printed("text", "--by", "pot")
    assert "25 most often met of 39 lines" in printed("text")
    assert "| up to 19   | =roll\\|on |" in printed("markdown", "--by", "pot")
    rows = list(csv.DictReader(io.StringIO(printed("csv"))))
    assert (len(rows), rows[0]["pot"], rows[0]["move"]) == (39, "0", "'=roll|on")
    data = json.loads(printed("json", "--by", "pot"))
    assert data["value"]["card"]["exact"] == data["value"]["best"]["exact"] == "492303203/60466176"
    assert data["rows"][0] == {"where": {"pot": 0}, "move": "=roll|on", "visits": 1.0}


@dataclass
class Fighter:
    hp: int


class TwoRecords:
    def start(self):
        return 0

    def round(self, state, dice):
        me, foe = Fighter(dice.roll(2)), Fighter(dice.roll(2))
        guess = dice.choose("a", ["level", "apart"])
        return End("a" if (guess == "level") == (me.hp == foe.hp) else "b")


def test_a_column_means_the_same_on_every_row():
    rows = {(row.where["hp"], row.where["foe.hp"]): row.move for row in strategy(TwoRecords()).rows}
    assert rows == {(1, 1): "level", (1, 2): "apart", (2, 1): "apart", (2, 2): "level"}


def test_a_long_card_leaves_out_what_best_play_never_meets(markov):
    assert "accept" not in markov("strategy", "destiny", "J 9 K", "10 K A").out
