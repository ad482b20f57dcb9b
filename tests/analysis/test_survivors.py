"""What is left is shown only where the game has said what it is."""

import io
from dataclasses import dataclass
from fractions import Fraction

import pytest

from markov import End, InputError, check, read_log, simulate, survivors


@dataclass
class Brawl:
    a: int = 2
    b: int = 1
    ends_at_once: bool = False
    may_flee: bool = False

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        a, b = state
        if self.may_flee and a and b and dice.choose("a", ["flee", "fight"]) == "flee":
            return End("draw")
        if a and b:
            a, b = a - (dice.roll(6) >= 4), b - (dice.roll(6) >= 4)
            if (a and b) or not self.ends_at_once:
                return a, b
        return End("a" if a else "b" if b else "draw")


@pytest.mark.parametrize("after", [None, 1])
def test_a_game_that_ends_in_a_round_that_has_rolled_is_shown_the_mend(after):
    with pytest.raises(InputError, match="Return the new state there"):
        survivors(Brawl(ends_at_once=True), after)


@pytest.mark.parametrize("may_flee", [False, True])
def test_the_mended_game_shows_what_the_last_roll_left(may_flee):
    # Of the rolls that change anything, a third leave 2 v 0, a third 1 v 0 and a third 1 v 1.
    found = {(each.a, each.b): each.chance for each in survivors(Brawl(may_flee=may_flee)).positions}
    ninth = Fraction(1, 9)
    assert found == {("2", "0"): 3 * ninth, ("1", "0"): 4 * ninth, ("0", "1"): ninth, ("0", "0"): ninth}


class Race:
    def start(self):
        return 0, 0

    def round(self, state, dice):
        square, turn = state
        return End("a" if square >= 3 else "b") if turn == 2 else (square + dice.roll(2), turn + 1)


@dataclass
class Handicap(Race):
    a: int = 1
    b: int = 1


@pytest.mark.parametrize("game", [Race(), Handicap()])
def test_a_pair_that_is_not_the_sides_is_a_state_by_its_name(game):
    found = survivors(game)
    assert (found.positions[0].state, found.positions[0].chance) == ("(3, 2)", Fraction(1, 2))
    assert found.mean_left == {"a": None, "b": None}
    with pytest.raises(InputError, match="holdings"):
        simulate(game, trace=io.StringIO())


def test_a_stored_trace_of_such_a_pair_is_still_checked(tmp_path):
    (tmp_path / "trace.csv").write_text("game,round,a,b\n1,0,0,0\n1,1,2,1\n1,2,3,2\n2,0,0,0\n2,1,3,1\n2,2,4,2\n")
    assert check(Race(), read_log(tmp_path / "trace.csv")).verdict == "inconsistent"


class Jabs(Brawl):
    def round(self, state, dice):
        a, b = state
        if dice.choose("a", ["jab", "rest"]) == "jab":
            b -= 1
            if not b:
                return End("a")
        return a, b


class Guesses(Brawl):
    def round(self, state, dice):
        mine, theirs = dice.choose_both("HT", "HT")
        return End("a" if mine == theirs else "b")


class Finishes(Brawl):
    def round(self, state, dice):
        if dice.choose("a", ["strike", "rest"]) == "strike":
            return End("a" if dice.roll(2) else "b")
        return state


class RollsFirst(Brawl):
    def round(self, state, dice):
        a, b = state[0], state[1] - dice.roll([1, 1])
        return End("a") if dice.choose("a", ["stop", "go on"]) == "stop" or not b else (a, b)


class PartingShot(Brawl):
    def round(self, state, dice):
        if state[0] == 1:
            dice.untimed()
            dice.roll(2)
            return End("b")
        return dice.roll([1, 2]), state[1]


@pytest.mark.parametrize("game", [Jabs(), Guesses(), Finishes(), RollsFirst(), PartingShot()])
def test_an_end_after_a_move_or_a_roll_that_cannot_change_it_hides_what_that_left(game):
    with pytest.raises(InputError, match="rolled or moved"):
        survivors(game)


class Resigns(Brawl):
    def round(self, state, dice):
        if dice.choose("a", ["fight", "resign"]) == "resign":
            return End("b")
        return self.fight(*state)

    def fight(self, a, b):
        b -= 1
        return (a, b) if b else End("a")


def test_a_helper_may_act_between_a_move_and_the_end():
    with pytest.raises(InputError, match="rolled or moved"):
        survivors(Resigns())


class TwoRolls:
    def start(self):
        return []

    def round(self, rolls, dice):
        if len(rolls) == 2:
            return End("a" if sum(rolls) >= 4 else "b")
        rolls.append(dice.roll(3))
        return rolls


class OneEach(TwoRolls):
    def holdings(self, rolls):
        return (rolls[0], rolls[1]) if len(rolls) == 2 else (0, 0)


def test_a_list_keeps_its_order_if_holdings_reads_that():
    assert [each.chance for each in survivors(OneEach()).positions] == [Fraction(1, 9)] * 9


def test_a_state_says_so_if_it_stands_for_every_order_of_a_list():
    found = {each.state: each.chance for each in survivors(TwoRolls()).positions}
    assert (len(found), found["[1, 2] (in any order)"]) == (6, Fraction(2, 9))


class Chest:
    """It is opened on a 6, and has one to three coins."""

    def start(self):
        return 0, False, [], 0

    def round(self, state, dice):
        turn, is_open, coins, gold = state
        if is_open:
            return End("a")
        if dice.roll(6) == 6:
            is_open, coins = True, []
            for _ in range(dice.roll(3)):
                coins.append("coin")
                gold += 2
        return turn + 1, is_open, coins, gold

    def holdings(self, state):
        return len(state[2]), state[3]


def test_a_log_and_a_count_are_kept_if_holdings_reads_them():
    found = {(each.a, each.b): each.chance for each in survivors(Chest()).positions}
    assert found == dict.fromkeys([("1", "2"), ("2", "4"), ("3", "6")], Fraction(1, 3))


def test_a_certain_end_has_a_whole_mean():
    class Rout(Brawl):
        def round(self, state, dice):
            return (state[0], max(0, state[1] - dice.roll(6))) if state[1] else End("a")

    assert survivors(Rout(3, 1), 1).left_given_win == {"a": 3, "b": None}


class Purse:
    gold = 0

    def start(self):
        return 2

    def round(self, days, dice):
        if not days:
            return End("a")
        self.gold += dice.roll(2)
        return days - 1

    def describe(self, days):
        return f"{self.gold} gold"


class CountedPurse(Purse):
    def holdings(self, days):
        return self.gold, 0


class Jackpot(CountedPurse):
    def round(self, days, dice):
        if days and dice.pool(5, 6) == (6, 6, 5, 5, 5):
            self.gold += 1
        return days - 1 if days else End("a")


class Board:
    def __init__(self):
        self.lives = [1, 1]

    def start(self):
        return self.lives

    def round(self, state, dice):
        if not all(state):
            return End("a" if state[0] else "b")
        state[dice.roll(2) - 1] -= 1
        return state

    def holdings(self, state):
        return self.lives[0], self.lives[1]


def test_a_name_that_rests_on_memory_outside_the_state_is_not_used():
    assert [each.state for each in survivors(Purse()).positions] == ["0"]


@pytest.mark.parametrize("game", [CountedPurse, Jackpot, Board])
def test_holdings_must_read_what_changes_from_the_state(game):
    with pytest.raises(InputError, match="`holdings` reads something that the round changes"):
        survivors(game())


class Purses:
    def start(self):
        return [3, 3]

    def holdings(self, purses):
        return purses


class PaysThenLeaves(Purses):
    def round(self, purses, dice):
        purses[0] -= 1
        if dice.choose("a", ["stay", "leave"]) == "leave" or not purses[0]:
            return End("a")
        return purses


class PaysThenScores(Purses):
    def round(self, purses, dice):
        purses[0] -= 1
        dice.score(1)
        return End("a")


class HitsInATest(Purses):
    def hit(self, purses, coins):
        purses[1] -= coins
        return purses[1] <= 0

    def round(self, purses, dice):
        coins = dice.choose("a", [1, 2])
        if self.hit(purses, coins):
            return End("a")
        return purses


@pytest.mark.parametrize("game", [PaysThenLeaves, PaysThenScores, HitsInATest])
def test_holdings_that_change_on_any_way_to_an_end_are_not_shown_as_they_were(game):
    with pytest.raises(InputError, match="rolled or moved"):
        survivors(game())


def test_a_move_may_be_the_new_holdings():
    class Trade(Brawl):
        def round(self, state, dice):
            a, b = state
            a, b = dice.choose("a", [(a, b), (a - 1, b - 1)])
            if not b:
                return End("a")
            return a, b

    with pytest.raises(InputError, match="rolled or moved"):
        survivors(Trade())
