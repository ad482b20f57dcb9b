"""Faults are planted in the pass that follows rounds. The guard must keep each from giving a wrong fraction."""

import ast
from dataclasses import dataclass
from fractions import Fraction

import pytest

from markov import End, InputError, solve
from markov.model.model import adapt
from markov.model.rounds import bags, folding, guard, loops, lowering, machine, values
from markov.model.rounds.follow import Rounds
from markov.model.rounds.guard import Guard
from markov.model.rounds.purity import Purity


@dataclass
class Unit:
    lives: int


class Game:
    """A wins if the first of two dice is the higher, in 1 way of 3, and three shots at its unit all miss."""

    def start(self):
        return 0

    def round(self, state, dice):
        unit = target = Unit(3)
        rolls = [dice.roll(3) for _ in range(2)]
        is_kept = dice.choice([True, 1, True, True]) is True
        for need in 2, 3, 4:
            target.lives -= dice.roll(4) >= need
        first = dice.roll(2) * 10 - dice.roll(3)
        return End("a" if max(rolls) == rolls[0] != min(rolls) and unit.lives == 3 and is_kept and first > 17 else "b")


RIGHT = Fraction(1, 3) * Fraction(3, 4) * Fraction(1 * 2 * 3, 4**3) * Fraction(1, 3)


class Shown(Game):
    """The same, with an outcome that shows more of each way."""

    def round(self, state, dice):
        unit = target = Unit(3)
        rolls = [dice.roll(3) for _ in range(2)]
        kept = dice.choice([True, 1, 1]) if dice.roll(2) > 1 else 0
        for need in 2, 3, 4:
            target.lives -= dice.roll(4) >= need
        return End(f"{rolls[0]} {kept} {unit.lives} {dice.roll(2) * 10 - dice.roll(3)}")


def a_bag_shows_a_sorted_order(patch):
    patch.setattr(bags.Bag, "__getitem__", lambda self, index: self._items[index])


def true_is_one(patch):
    patch.setattr(values._TRUE, "value", 1)


def shared_objects_are_parted(patch):
    patch.setattr(values.Values, "variables", lambda self, names, each: [None, *map(self.frozen, each)])


def a_loop_loses_its_last_pass(patch):
    begun = loops.begun
    patch.setattr(loops, "begun", lambda items: begun(items[:-1]))


def operands_are_worked_out_backwards(patch):
    operands = lowering.operands
    patch.setattr(lowering, "operands", lambda node: operands(node)[:: -1 if isinstance(node, ast.BinOp) else 1])


def a_law_is_remembered_by_too_little(patch):
    touch = machine.Node.touch

    def forgetful(self, names):
        touch(self, names)
        if "0.need" in self.live:
            self.key = lambda here: here[1]

    patch.setattr(machine.Node, "touch", forgetful)


def folding_loses_ways(patch):
    whole_weights = folding.whole_weights
    patch.setattr(folding, "whole_weights", lambda chances: whole_weights(dict(list(chances.items())[:3])))


FAULTS = [
    *(a_bag_shows_a_sorted_order, true_is_one, shared_objects_are_parted, a_loop_loses_its_last_pass),
    *(a_law_is_remembered_by_too_little, folding_loses_ways),
]


def test_the_game_is_solved_with_no_doubt(monkeypatch):
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))
    assert solve(Game()).odds["a"] == RIGHT


@pytest.mark.parametrize("plant", FAULTS)
def test_a_planted_fault_gives_a_wrong_fraction_only_without_the_guard(monkeypatch, plant):
    right = solve(Shown()).odds
    plant(monkeypatch)
    try:
        assert solve(Shown()).odds == right
    except InputError as refusal:
        assert "The same state and the same dice" in str(refusal)  # noqa: PT017
    monkeypatch.setattr(Guard, "check", lambda *_: None)
    assert solve(Shown()).odds != right


def test_a_fault_that_happens_to_do_no_harm_is_found_too(monkeypatch):
    operands_are_worked_out_backwards(monkeypatch)
    solution = solve(game := adapt(Game()))
    assert (solution.odds["a"], game.rounds.plan.is_unmerged) == (RIGHT, True)


@dataclass
class Ambush:
    face: int

    def start(self):
        return "road"

    def round(self, state, dice):
        if state != "road":
            return End(state)
        face, is_hit = dice.roll(20), [False]
        is_hit.insert(0, face == self.face)
        return "a" if is_hit[0] else "b"


@pytest.mark.parametrize("face", range(1, 21))
def test_a_fault_under_any_one_face_of_a_d20_is_caught(monkeypatch, face):
    monkeypatch.setattr(Purity, "only_prints", lambda _, node: ast.unparse(node).startswith("is_hit.insert"))
    assert solve(Ambush(face)).odds["a"] == Fraction(1, 20)


class AmbushWithABag(Ambush):
    def round(self, state, dice):
        rolls = [dice.roll(2) for _ in range(2)]
        return End(super().round(state, dice) if sum(rolls) else "draw")


def test_dice_that_have_shown_a_fault_are_played_again_after_merging_less(monkeypatch):
    restart = Rounds.restart_or_refuse

    def with_no_more_samples(rounds, fault):
        monkeypatch.setattr(guard, "_ROUNDS_FROM_THE_START", 0)
        monkeypatch.setattr(guard, "_BLOCKS", -1)
        monkeypatch.setattr(guard, "_SHARE", -1)
        restart(rounds, fault)

    monkeypatch.setattr(Purity, "only_prints", lambda _, node: ast.unparse(node).startswith("is_hit.insert"))
    monkeypatch.setattr(Rounds, "restart_or_refuse", with_no_more_samples)
    assert solve(AmbushWithABag(7)).odds["a"] == Fraction(1, 20)
