"""A field that is set again before it is read is no part of a simulator's position. The values are derived by hand."""

import random
import time
from copy import copy, deepcopy
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import pytest

from markov import InputError, solve
from markov.engine.chain import explore
from markov.model.model import adapt
from markov.model.rounds.follow import Rounds


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


@dataclass
class Die:
    face: int | None = None

    def roll(self):
        self.face = random.randint(1, 6)


def doubles_thrice():
    dice, doubles = [Die(), Die()], 0
    while doubles < 3:
        for die in dice:
            die.roll()
        doubles += len({die.face for die in dice}) == 1
    return "A"


def test_the_last_faces_make_no_more_states():
    model = adapt(doubles_thrice)
    assert len(explore(model, [model.start()]).states) < 12
    assert solve(doubles_thrice).mean == 18


def test_the_classes_are_left_as_they_were():
    before = dict(vars(Die))
    assert solve(doubles_thrice).odds["a"] == 1
    assert vars(Die) == before


def looks_at(die):
    return die.face


LOOKS = {
    "plainly": lambda die: die.face == 6,
    "in a helper": lambda die: looks_at(die) == 6,
    "by ==": lambda die: die == Die(6),
    "by its text": lambda die: "6" in repr(die),
    "by getattr": lambda die: getattr(die, "face", 0) == 6,
    "in a copy": lambda die: copy(die).face == 6,
    "in a deep copy": lambda die: deepcopy(die).face == 6,
    "in its namespace": lambda die: vars(die)["face"] == 6,
}


@pytest.mark.parametrize("look", LOOKS.values(), ids=LOOKS)
def test_a_field_that_is_seldom_read_is_kept(look):
    def play():
        die = Die()
        die.roll()
        for _ in range(2):
            random.randint(1, 2)
        if random.randint(1, 1000) == 7:
            return look(die)
        die.roll()
        return False

    assert solve(play).odds["a"] == Fraction(1, 6000)


def test_a_seldom_read_of_none_is_noticed():
    def play():
        die = Die()
        if random.randint(1, 3) == 1:
            die.roll()
        random.randint(1, 2)
        return random.randint(1, 1000) == 7 and die.face is None

    assert solve(play).odds["a"] == Fraction(2, 3000)


def test_a_read_whose_error_is_caught_is_noticed():
    def play():
        die = Die()
        die.roll()
        if random.randint(1, 1000) == 7:
            try:
                return die.face > 4
            except BaseException:
                return False
        return False

    assert solve(play).odds["a"] == Fraction(1, 3000)


def test_a_generator_over_a_variable_named_dice_leaves_the_rolls_merged():
    def play():
        dice = [Die(0) for _ in range(2)]
        while sum(die.face for die in dice) != 12:
            for die in dice:
                die.roll()
        return "A"

    assert solve(play).mean == 36


class Roller:
    speed = 1

    def roll(self):
        return random.randint(1, 4)


class Living:
    lives = property(lambda self: self.kept, lambda self, lives: setattr(self, "kept", min(lives, 2)))


class Hero(Roller, Living):
    def rest(self):
        self.lives = self.roll()
        self.speed = self.roll()
        self.speed = super().speed


def test_the_fields_of_other_bases_are_still_found():
    def play():
        (hero := Hero()).rest()
        return hero.lives + hero.speed == 3

    assert solve(play).odds["a"] == Fraction(3, 4)


class Timed:
    def __init__(self):
        self.began = time.perf_counter()


def test_a_time_that_is_only_printed_is_forgotten():
    def play():
        game = Timed()
        while random.randint(1, 6) < 6:
            print(time.perf_counter() - game.began, game.__doc__)
        return game.__doc__ is None

    assert solve(play).mean == 5


@cache
def face_of(die):
    return die.face


class Token:
    def flip(self):
        self.face = random.randint(0, 1)


def test_an_object_in_a_cache_is_left_whole():
    def play():
        (token := Token()).flip()
        return bool(face_of(token))

    with pytest.raises(InputError, match="`face_of` has a cache"):
        _ = solve(play).odds
