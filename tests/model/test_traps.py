"""Luck, memory and Python's equality, one step away from the game: a right answer or a message, never a wrong one."""

import random
import threading
import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, InputError, LimitError, solve, table
from support import Rule


def game(body, start=0):
    return type("Game", (), {"start": lambda self: start, "round": lambda self, state, dice: body(state, dice)})()


class Plain:
    potion = True


@dataclass(slots=True)
class Slotted:
    potion: bool = True


@pytest.mark.parametrize(
    "make", [Plain, Slotted, lambda: SimpleNamespace(potion=True), lambda: type("C", (Plain,), {})]
)
def test_a_change_that_is_made_once_late_and_elsewhere(make):
    hero = make()

    def body(lives, dice):
        if not lives and hero.potion:
            hero.potion = False
            return 1
        return lives - dice.roll([0, 1]) if lives else End("b")

    with pytest.raises(InputError, match=r"test_traps.py, line \d+, in state '0': .* had changed `potion`"):
        _ = solve(game(body, 20)).odds


def test_an_array_that_is_changed():
    def spends(lives, dice):
        stock[0] -= lives == 1
        return lives + (stock[0] == 0) - dice.roll([0, 1]) if lives else End("b")

    stock = np.ones(1)
    with pytest.raises(InputError, match="had changed `stock`"):
        _ = solve(game(spends, 20)).odds


class Deck:
    def is_critical(self):
        return random.random() < 0.001


@pytest.mark.parametrize("deck", [Deck(), SimpleNamespace(is_critical=lambda: eval("random.random()") < 0.001)])
def test_rare_luck_in_a_helper(deck):
    odds = solve(game(lambda _, dice: End(dice.roll(20) == 20 and deck.is_critical()))).odds
    assert odds[True] == Fraction(1, 20_000)


def test_a_constructor_that_shuffles():
    class Dealt(Plain):
        def __init__(self):
            self.top = random.randint(1, 6)

        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if dice.roll(6) > self.top else "b")

    with pytest.raises(InputError, match="luck from `random`"):
        table(Dealt)


class Walk:
    def start(self):
        return 3

    def step(self, at):
        return End("a" if at else "b") if at in (0, 6) else Chance({at + 1: self.up(at), at - 1: 1})


class TakesTurns(Walk):
    turn = 0

    def up(self, at):
        self.turn += 1
        return 1 + self.turn % 2


class Lucky(Walk):
    def up(self, at):
        return 1 + (random.random() < 0.001)


class Caches(Walk):
    def __init__(self):
        self.known = {}

    def up(self, at):
        return self.known.setdefault(at, random.Random(at).randint(2, 2))


def test_a_step_is_refused_only_on_proof():
    with pytest.raises(InputError, match="The same state gave first"):
        _ = solve(TakesTurns()).odds
    with pytest.raises(InputError, match="luck from `random`"):
        _ = solve(Lucky()).odds
    assert solve(Caches()).odds["a"] == Fraction(8, 9)  # the gambler's ruin: 1 / (1 + (1/2)^3)


def test_luck_that_is_not_the_games_is_no_fault():
    def roll_on():
        while not done.wait(0.0005):
            random.random()

    done = threading.Event()
    threading.Thread(target=roll_on).start()
    try:
        slow = Rule(3, lambda at: time.sleep(0.002) or Caches().step(at))
        assert solve(slow).odds["a"] == Fraction(8, 9)
    finally:
        done.set()
    assert solve(Caches(), progress=lambda done, total: random.random()).odds["a"] == Fraction(8, 9)


def test_reading_a_defaultdict_is_no_change():
    bonus = defaultdict(int, {3: 2})
    assert solve(game(lambda _, dice: End((roll := dice.roll(6)) + bonus[roll] > 4))).odds[True] == Fraction(1, 2)


class Face(IntEnum):
    MISS = 1
    HIT = 2


class Attack(NamedTuple):
    hits: int


class Defence(NamedTuple):
    blocks: int


@pytest.mark.parametrize(
    ("first", "second"),
    [([1, 2], list(Face)), ([0, 1], [False, True]), ({Attack(0): 1, Attack(1): 1}, {Defence(0): 1, Defence(1): 1})],
)
def test_equal_faces_of_another_die_are_kept_apart(first, second):
    def body(_, dice):
        dice.roll(first), dice.draw(1, first)
        return End(frozenset({type(dice.roll(second)), type(dice.draw(1, second)[0])}))

    assert solve(game(body)).odds[frozenset(map(type, second))] == 1


def choosing_loop(_, dice):
    with suppress(KeyError):  # so it cannot be merged
        while dice.roll(dice.choose("a", [2, 3])) == 1:
            pass
    return End("a")


@pytest.mark.parametrize(
    ("body", "start", "words"),
    [
        (lambda _, dice: End(dice.roll("2d6")), 0, r"dice.total\(2, 6\)"),
        (lambda state, dice: (face for face in "ab"), 0, "cannot be copied"),
        (choosing_loop, 0, "again and again"),
    ],
)
def test_what_cannot_be_followed_gets_its_line(monkeypatch, body, start, words):
    monkeypatch.setattr("markov.model.rounds.machine._MOST_NODES", 100)
    with pytest.raises(InputError, match=rf"test_traps.py, line \d+.*{words}"):
        _ = solve(game(body, start)).odds


def test_a_stake_that_doubles_for_ever(monkeypatch):
    monkeypatch.setattr("markov.engine.chain._MOST_BITS", 100)
    with pytest.raises(LimitError, match="has grown"):
        _ = solve(game(lambda stake, dice: End("a") if dice.roll(2) == 1 else 2 * stake, 1)).odds


def test_a_subclasses_constructor_is_called_with_what_it_takes():
    class Capped(BloodDice):
        def __init__(self, a=3, b=2):
            super().__init__(a + 1, b, cap=1)

    class Gift(DiceWar):
        def __init__(self, a: str, b: str, ties="count"):
            super().__init__(f"{a}+d12", b, ties=ties)

    class Fixed(DestinyBattle):
        def __init__(self):
            super().__init__("7 K", "8", play="simple")

    assert table(Capped, sixth="blank")[0]["win_a"] == solve(BloodDice(4, 2, cap=1, sixth="blank")).odds["a"]
    expected = solve(DiceWar("2d6+d12", 2, ties="lost", pick="smallest")).odds["a"]
    assert table(Gift, 2, 2, ties="lost", pick="smallest")[0]["win_a"] == expected
    assert table(Fixed)[0]["win_a"] == solve(DestinyBattle("7 K", "8", play="simple")).odds["a"]
    assert table(Fixed, "9", "8")[0]["win_a"] == solve(DestinyBattle("9", "8")).odds["a"]


def test_a_start_that_the_inherited_rules_cannot_take():
    class Pair(BloodDice):
        def start(self):
            return 2, 3

    with pytest.raises(InputError, match="cannot take under these settings"):
        _ = solve(Pair(turns="alternate")).odds


def test_one_annotation_that_cannot_be_evaluated_leaves_the_others():
    class Biased(Walk):
        def __init__(self, bias: "Fraction" = 1, faces: "Unknown" = ()):  # noqa: F821
            self.bias = bias

        def up(self, at):
            return self.bias.denominator

    assert table(Biased, bias="1/2")[0]["win_a"] == Fraction(8, 9)


def test_a_state_that_is_kept_on_the_game_and_changed():
    def body(hero, dice):
        hero.potion += 1
        return End(dice.roll(6) > hero.potion)

    assert solve(game(body, Plain())).odds[True] == Fraction(4, 6)


class Volley:
    def start(self):
        return "shoot"

    def round(self, state, dice):
        hits = sum(dice.roll(6) >= 4 for archer in range(3) for shot in range(2))
        return End("a" if hits >= 2 else "b")


def test_a_comprehension_with_two_for_clauses_rolls_every_die():
    assert solve(Volley()).odds["a"] == 1 - Fraction(1 + 6, 2**6)
