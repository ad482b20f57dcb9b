"""A cache of `functools` gives no value that is out of date, however that comes about."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from random import randint

import pytest

from markov import End, solve

HERO = """
import copy, functools, random
class Hero:
    def __init__(self): self.gear = [[0]]
    def weapon(self): return self.gear[0][0]
    @functools.cached_property
    def attack(self): return self.weapon()
HERO = Hero()
def arm(gear): gear[0][0] = random.randint(1, 6)
@functools.cache
def best(): return HERO.weapon()
def play():
"""


@pytest.fixture
def ask(markov, tmp_path):
    def run(body):
        (path := tmp_path / "sim.py").write_text(f"{HERO}    {body}")
        return markov("odds", f"{path}:play", "--format", "json")

    return run


@pytest.mark.parametrize(
    "body",
    [
        "hero = copy.deepcopy(HERO); arm(hero.gear); return hero.attack > 4",
        "arm(HERO.gear); return HERO.attack > 4",
        "import pickle; hero = pickle.loads(pickle.dumps(HERO)); arm(hero.gear); return hero.attack > 4",
        "return random.randint(1, 3) <= len(vars(HERO))",
    ],
)
def test_a_cached_property_is_worked_out_when_the_game_reads_it(ask, body):
    assert ask(body).json["odds"]["a"]["exact"] == "1/3"


@pytest.mark.parametrize("first", ["", "best.cache_clear(); "])
def test_a_cached_function_whose_reach_changes_is_refused(ask, first):
    ran = ask(f"{first}arm(HERO.gear); return best() > 4")
    assert (ran.status, "`best` has a cache" in ran.err) == (2, True)


MADE = []


def test_a_table_that_a_game_keeps_is_worked_out_once():
    @dataclass
    class Shot:
        @cached_property
        def hits(self):
            MADE.append(1)
            return [5, 6]

        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if dice.roll(6) in self.hits else "b")

    MADE.clear()
    assert (solve(Shot()).odds["a"], MADE) == (Fraction(1, 3), [1])


def test_a_function_of_luck_that_is_imported_by_name_is_no_change_to_a_caches_reach():
    class Die:
        sides = 6

        def roll(self):
            return randint(1, self.sides)

    @cache
    def is_high(face):
        return face > Die.sides - 2

    def play():
        return is_high(Die().roll())

    assert solve(play).odds["a"] == Fraction(1, 3)


def test_a_cached_function_may_read_one_field_of_an_object_whose_other_changes(ask):
    ran = ask("HERO.last = random.randint(1, 3); return HERO.last + best() == 1")
    assert ran.json["odds"]["a"]["exact"] == "1/3"


def test_a_cached_property_of_the_start_is_worked_out_when_the_game_reads_it():
    class Hand:
        def __init__(self):
            self.cards = []

        @cached_property
        def total(self):
            return sum(self.cards)

    class Deal:
        def __init__(self):
            self.hand = Hand()

        def start(self):
            return self.hand

        def round(self, hand, dice):
            pile = hand.cards
            pile.append(dice.roll(3))
            return End("a" if hand.total == 3 else "b")

    assert solve(Deal()).odds["a"] == Fraction(1, 3)
