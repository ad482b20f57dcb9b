"""A simulator that is written as a game is solved; one that is a function is played."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

import pytest

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, check
from markov.games.blood import rulebook as blood
from markov.games.destiny import rulebook as destiny
from markov.games.war import rulebook as war


@dataclass
class War:
    a: int = 2
    b: int = 3
    span: int = 6  # a die is a number below this, modulo 6
    slips_at: int = 0  # where A holds so many, it wins ties

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        lead = dice.randrange(self.span) % 6 - dice.randrange(6) or a == self.slips_at
        return (a + 1, b - 1) if lead > 0 else (a - 1, b + 1) if lead else state


class Hidden(War):
    def holdings(self, state):
        return None


class EndsAtOnce(War):
    def round(self, state, dice):
        a, b = after = super().round(state, dice)
        return after if a and b else End("a" if a else "b")


class RollsAgain(War):
    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        mine = theirs = 0
        while mine == theirs:
            mine, theirs = dice.roll(6), dice.roll(6)
        return (a + 1, b - 1) if mine > theirs else (a - 1, b + 1)


def test_a_simulator_may_roll_again_in_a_loop():
    report = check(DiceWar(2, 3, ties="free"), RollsAgain())
    assert (report.verdict, report.untested) == ("consistent", [])
    assert check(DiceWar(2, 3), RollsAgain()).position == (1, 4)


def test_choices_inside_a_round_do_not_hide_what_the_sides_hold():
    sides = "d4+d12", "2d6"
    report = check(DiceWar(*sides, pick_a="optimal"), war.DiceWar(*sides, pick_a="optimal"))
    assert (report.verdict, report.untested) == ("consistent", [])


def test_a_pass_says_that_scores_were_compared_only_by_their_mean():
    @dataclass
    class Throw:
        die: tuple

        def start(self):
            return 0

        def round(self, state, dice):
            dice.score(dice.roll(self.die))
            return End("done")

    assert "the scores, but for their mean" in check(Throw((1, 3)), Throw((0, 4))).untested
    assert check(Throw((1, 3)), Throw((1, 4))).verdict == "inconsistent"


@pytest.mark.parametrize("simulator", [War(), Hidden(), EndsAtOnce()], ids=repr)
def test_a_right_simulator_is_consistent(simulator):
    report = check(DiceWar(2, 3), simulator)
    assert report.verdict == "consistent"
    assert bool(report.untested) == isinstance(simulator, Hidden)
    assert report.figures[0][1:] == (Fraction(2, 5), Fraction(2, 5))


def test_rule_books_with_hidden_states_are_consistent():
    assert check(BloodDice(3, 2, turns="alternate"), blood.BloodDice(3, 2, turns="alternate")).verdict == "consistent"
    assert check(DestinyBattle("10 7 K", "9 Q A"), destiny.DiceOfDestiny("10 7 K", "9 Q A")).verdict == "consistent"


def test_a_bias_that_no_sample_would_show():
    report = check(DiceWar(2, 3), War(span=1024))
    assert (report.verdict, report.position) == ("inconsistent", (1, 4))
    assert "(5/12)" in report.discrepancies[0].text


def test_a_bug_in_one_position_is_shown_there():
    assert check(DiceWar(2, 3), War(slips_at=4)).position == (4, 1)


@dataclass
class Waits:
    lengths: tuple

    def start(self):
        return "start"

    def step(self, state):
        if state == "start":
            return Chance(dict.fromkeys(self.lengths, 1), 0)
        return End("a") if state == "over" else Chance({"over": 1}, state)


def test_lengths_with_the_same_mean_may_still_differ():
    report = check(Waits((1, 5)), Waits((2, 4)))
    assert report.verdict == "inconsistent"
    assert "Within 1 round" in report.discrepancies[0].text
    assert check(Waits((1, 5)), Waits((2, 4)), ignore_rounds=True).verdict == "consistent"


def test_a_function_is_played_as_often_as_detect_needs():
    random = Random(1)
    right = check(DiceWar(2, 3), lambda: "a" if random.random() < 0.4 else "b", detect="3%")
    assert (right.verdict, right.detectable < 0.03, right.games < 10_000) == ("consistent", True, True)
    wrong = check(DiceWar(2, 3), lambda: "a" if random.random() < 0.45 else "b", detect="3%", diagnose=False)
    assert wrong.verdict == "inconsistent"
    with pytest.raises(InputError, match="no arguments"):
        check(DiceWar(2, 3), lambda a, b: "a")
