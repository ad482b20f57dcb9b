"""A game as the first release taught it, with its imports, keeps working."""

import pickle
from dataclasses import dataclass
from fractions import Fraction

from markov import BloodDice, DiceWar, End, table
from markov.engine.steps import Chance, Step
from markov.errors import InputError, quoted
from markov.games.base import DiceGame, ending
from markov.games.notation import count
from markov.games.settings import Rules, Setting


@dataclass(frozen=True)
class DuelRules(Rules):
    ties: str = Setting("Who loses a die on a tie.", ("both", "neither")).declare()


class Duel(DiceGame[int, DuelRules]):
    name, title, example_sides, rules_type = "duel", "Duel", ("5", "5"), DuelRules
    brief = "Each side rolls a d6, and the lower loses a die."
    readings = ("On a tie, both lose a die.",)

    @staticmethod
    def read_side(text: str) -> int:
        if (dice := count(text)) is None:
            raise InputError(f"Cannot read {quoted(text)}. Give a number of dice.")
        return dice

    def step(self, state: tuple[int, int]) -> Step:
        a, b = state
        if not (a and b):
            return ending(a, b)
        tied = (a - 1, b - 1) if self.settings.ties == "both" else state
        return Chance({(a, b - 1): 15, tied: 6, (a - 1, b): 15})


def test_its_table():
    # A wins a decided roll half the time. Where a tie costs both a die, it wins 15 + 6 ways of 36 at once, and
    # after the other 15 has one die against one: 21/36 + 15/36 * 15/36.
    rows = table(Duel, 2, 1, vary={"ties": "both,neither"})
    assert [row["win_a"] for row in rows] == [Fraction(109, 144), Fraction(3, 4)]


@dataclass(frozen=True)
class MercyRules(BloodDice.rules_type):
    mercy: str = Setting("Whether B gives up at once.", ("no", "yes")).declare()


class Mercy(BloodDice):
    rules_type = MercyRules

    def step(self, state):
        return End("a") if self.settings.mercy == "yes" else super().step(state)


def test_a_subclass_of_a_built_in_game_may_add_a_setting():
    rows = table(Mercy, 1, 1, vary={"mercy": "no,yes"}, sixth="blank")
    assert [row["win_a"] for row in rows] == [table(BloodDice, 1, 1, sixth="blank")[0]["win_a"], 1]


def test_rules_that_an_earlier_release_pickled_keep_their_settings():
    written = b"ccopyreg\n__newobj__\n(cmarkov.games.war.settings\nWarRules\ntR(Vties\nVfree\nVlimit\nI3\ndb."
    assert pickle.loads(written) == DiceWar(ties="free", limit=3).settings
