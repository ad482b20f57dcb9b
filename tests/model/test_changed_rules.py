"""A changed rule never meets a shortcut that would ignore it."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction

import pytest

from markov import (
    BloodDice,
    Chance,
    Choice,
    DestinyBattle,
    DiceWar,
    End,
    InputError,
    advise,
    check,
    formula,
    length,
    need,
    simulate,
    solve,
    survivors,
    table,
)
from support import Listed


class Truce(DestinyBattle):
    def step(self, state):
        return End("draw")


class OneDown(BloodDice):
    def start(self):
        return self.sides[0] - 1, self.sides[1]


@dataclass
class Counted:
    a: int = 2
    b: int = 2

    def start(self):
        return self.a, self.b


def test_a_battle_that_is_always_drawn_is_a_draw_in_every_task():
    game = Truce("10", "2")
    assert solve(game).odds["draw"] == 1
    assert table(Truce, "10", "2/3", show="win_a,draw")[0] == {"a": "10", "b": "2", "win_a": 0, "draw": 1}
    report = check(game, ["draw"] * 50)
    assert (report.verdict, report.impossible, report.expected["draw"]) == ("consistent", None, 50)
    assert (simulate(game, 9).counts["draw"], length(game).mean) == (9, 0)
    assert [position.outcome for position in survivors(game).positions] == ["draw"]
    with pytest.raises(InputError, match="no choices"):
        advise(game)


def test_a_changed_start():
    expected = solve(BloodDice(2, 3)).odds["a"]
    assert round(100 * float(expected), 2) == 5.19
    assert solve(OneDown(3, 3)).odds["a"] == table(OneDown, "1..3", 3)[-1]["win_a"] == expected
    assert need(OneDown, 3)[0]["a"] == "5"
    with pytest.raises(InputError, match="no formula"):
        formula(OneDown(2, 1))


def test_a_step_to_more_dice_than_a_side_began_with():
    class Grows(BloodDice):
        def step(self, state):
            return Chance({(3, 1): 1}) if state == (2, 1) else super().step(state)

    # From 3 v 1 a lone die takes at most one, which is won back at once, so A can only lose none.
    assert solve(Grows(2, 1)).odds["a"] == 1
    assert solve(Grows(2, 1, limit=1)).endings == {((3, 1), 1): 1}


def test_a_constructor_or_a_patch_that_changes_the_game():
    class Gift(BloodDice):
        def __init__(self, a, b, **settings):
            super().__init__(int(a) + 1, b, **settings)

    assert table(Gift, 1, 1, sixth="blank")[0]["win_a"] == solve(BloodDice(2, 1, sixth="blank")).odds["a"]
    patched = DiceWar(2, 2)
    patched.step = lambda state: End("b")
    assert solve(patched).odds["b"] == 1


def test_a_subclass_may_give_a_round():
    class Sudden(BloodDice):
        def round(self, state, dice):
            return End("a" if dice.roll(3) > 1 else "b")

    assert solve(Sudden()).odds["a"] == table(Sudden, 2, 5)[0]["win_a"] == Fraction(2, 3)


def test_a_subclass_that_changes_nothing_has_the_same_odds():
    class Mine(DestinyBattle):
        nickname: str

    assert solve(Mine("8 5 K", "9 Q A")).odds == solve(DestinyBattle("8 5 K", "9 Q A")).odds


def test_who_won_comes_from_the_end():
    class FirstOut(Counted):
        def step(self, state):
            a, b = state
            return Chance({(a - 1, b): 1, (a, b - 1): 1}) if a and b else End("a" if b else "b")

    result = survivors(FirstOut(1, 2))
    assert sum(each.chance for each in result.positions if each.outcome == "a") == Fraction(3, 4)
    assert result.left_given_win == {"a": 0, "b": 0}


def test_outcomes_come_from_the_chain():
    class ThreeWays(Counted):
        def step(self, state):
            return End(state) if isinstance(state, str) else Chance(dict.fromkeys("abc", 1))

    assert check(ThreeWays(), {"a": 100, "b": 100}).verdict == "inconsistent"
    assert check(ThreeWays(), {"a": 100, "b": 100, "c": 100}).verdict == "consistent"
    assert list(table(ThreeWays, 1, 1, show="c")[0].items())[-1] == ("c", Fraction(1, 3))


def test_an_outcome_that_best_play_avoids():
    game = Listed({0: Choice("a", {"quit": "Q", "play": 1}), 1: Chance({"A": 1, "B": 1})})
    game.steps |= {"Q": End("quit"), "A": End("a"), "B": End("b")}
    assert check(game, ["a", "b"] * 20).verdict == "consistent"
    assert check(game, ["a", "b", "quit"]).verdict == "inconsistent"


@pytest.mark.parametrize("game", [DestinyBattle("10 Q K", "9 8 A"), BloodDice(3, 2, limit=4), OneDown(3, 3)], ids=repr)
def test_a_solution_can_be_pickled_and_shared_between_threads(game):
    def answers(solution):
        return solution.percentile(90), solution.odds, solution.variance, solution.at(3), solution.percentile(50)

    expected, shared = answers(solve(game)), solve(game, progress=lambda done, total: None)
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(answers, [shared] * 12)) == [expected] * 12
    assert answers(pickle.loads(pickle.dumps(shared))) == expected
