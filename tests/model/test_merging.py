"""Merging the ways through a round changes no answer."""

import runpy
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from pathlib import Path
from random import Random

import pytest
from random_rounds import Writer

import markov
from markov import End, InputError, LimitError, advise, simulate, solve
from markov.model.model import adapt


def followed(game, method):
    """The game as a model whose rounds are followed so from the first."""
    model = adapt(game)
    model._rounds.method = method
    return model


def answers(model):
    solution, advice = markov.solve(model), None
    found = solution.odds, solution.mean, solution.variance, solution.score, solution.endings, solution.after(1)
    if solution.strategy:
        with suppress(InputError):  # nobody chooses in the first two rounds
            moves = markov.advise(model).moves
            advice = {(m.state, repr(m.rolled), m.side, m.move): (m.chance, m.score, m.best) for m in moves}
    return found, advice, markov.drama(model), markov.simulate(model, 20, seed=1).counts


def compare(seed, folder):
    """Whether the random round of this seed stayed merged."""
    path = Path(folder) / f"round_{seed}.py"
    path.write_text(Writer(seed).source())
    game = runpy.run_path(str(path))["Game"]
    merged = followed(game(), "merged")
    assert answers(merged) == answers(followed(game(), "whole")), path.read_text()
    return merged._rounds.method == "merged"


@pytest.mark.parametrize("first", range(20, 50, 10))
def test_random_rounds_give_the_answers_of_trying_every_way(tmp_path, first):
    merged = [compare(seed, tmp_path) for seed in range(first, first + 10)]
    assert sum(merged) >= 8


def once(body):
    """A game of one round, whose outcome is what the body returns."""

    class Once:
        def start(self):
            return 0

        def round(self, state, dice):
            return End(body(dice))

    return Once()


def chances(body):
    return {outcome: chance for outcome, chance in solve(once(body)).odds.items() if chance}


def rolls_a_tie_again(dice):
    while True:
        x, y = dice.roll(6), dice.roll(4)
        if x != y:
            return x > y


def rolls_again_by_calling_itself(dice):
    lead = dice.roll(6) - dice.roll(4)
    if not lead:
        return rolls_again_by_calling_itself(dice)
    return lead > 0


def walks(dice):
    """Up with chance 1/2, from 7 to 0 or 10."""
    at = 7
    while 0 < at < 10:
        at += dice.choice([-1, 1])
    return at > 0


def walks_far(dice):
    at = 210
    while 0 < at < 300:
        at += dice.choice([-1, 1])
    return at > 0


@pytest.mark.parametrize("body", [rolls_a_tie_again, rolls_again_by_calling_itself, walks, walks_far])
def test_a_loop_that_comes_back_is_solved_exactly(body):
    # A d6 beats a d4 in 14 of the 20 ways that are no tie.
    assert chances(body) == {True: Fraction(7, 10), False: Fraction(3, 10)}
    assert solve(once(body)).mean == 1


def in_a_loop(rng):
    hits = 0
    for _ in range(30):
        if rng.randint(1, 6) >= 5:
            hits += 1
    return hits


def in_a_comprehension(dice):
    return sum(dice.roll(6) >= 5 for _ in range(30))


def in_a_nested_function(dice):
    hits = 0

    def shoot():
        nonlocal hits
        hits += dice.randrange(3) == 0

    for _ in range(30):
        shoot()
    return hits


def in_a_counter(dice):
    return Counter(dice.choice("hmm") for _ in range(30))["h"]


def in_a_list(dice):
    rolls = [dice.roll(3) for _ in range(30)]
    return rolls.count(3)


@dataclass
class Target:
    wounds: int = 0

    def take_a_shot(self, dice):
        self.wounds += dice.roll(3) == 3


def in_an_object(dice):
    target = Target()
    for _ in range(30):
        target.take_a_shot(dice)
    return target.wounds


@pytest.mark.parametrize(
    "body", [in_a_loop, in_a_comprehension, in_a_nested_function, in_a_counter, in_a_list, in_an_object]
)
def test_thirty_dice_rolled_one_by_one(body):
    assert chances(body) == {hits: Fraction(comb(30, hits) * 2 ** (30 - hits), 3**30) for hits in range(31)}


def test_one_function_serves_a_simulator_and_the_solver():
    assert 9 < sum(in_a_loop(Random(seed)) for seed in range(200)) / 200 < 11


def test_a_loop_that_scores_or_never_ends():
    def until_a_one(dice):
        while (face := dice.roll(6)) != 1:
            dice.score(face)
        return "done"

    def stuck(dice):
        if dice.roll(4) > 1:
            return "a"
        while dice.roll(2):
            pass

    assert solve(once(until_a_one)).score == 20  # five rolls on average, of 4 each
    assert chances(stuck) == {"a": Fraction(3, 4), "endless": Fraction(1, 4)}


class PressYourLuck:
    """Add up a d6 until you stop, or lose it all to a 1. It pays to roll below 20, which is worth 8.14."""

    def start(self):
        return 0

    def round(self, state, dice):
        pot = 0
        while pot < 40 and dice.choose("a", ["take", "roll"]) == "roll":
            face = dice.roll(6)
            if face == 1:
                return End("bust")
            pot += face
        return End("took", score=pot)


def test_choices_in_a_loop():
    worth = {pot: Fraction(pot) for pot in range(20, 26)}
    for pot in range(19, -1, -1):
        worth[pot] = sum(worth[pot + face] for face in range(2, 7)) / 6
    assert solve(PressYourLuck()).score == worth[0]
    played = simulate(PressYourLuck(), 1000, seed=1).score
    assert played.low < worth[0] < played.high


def test_advice_names_the_variables():
    def keeps_or_rolls(dice):
        total = sum(dice.roll(2) for _ in range(25))
        return "a" if dice.choose("a", ["high", "low"]) == ("high" if total > 37 else "low") else "b"

    best = {move.where["total"]: move.move for move in advise(once(keeps_or_rolls)).moves if move.best}
    assert best == {total: "high" if total > 37 else "low" for total in range(25, 51)}


class Scratch:
    """It keeps a count on `self`, which blocks that are run out of order would spoil."""

    def __init__(self, shots=6):
        self.shots, self.hits = shots, 0

    def start(self):
        return 0

    def round(self, state, dice):
        self.hits = 0
        for _ in range(self.shots):
            self.hits += dice.roll(3) == 1
        return End(self.hits)


def test_a_round_that_changes_its_surroundings_is_followed_whole():
    assert solve(Scratch()).odds[2] == Fraction(comb(6, 2) * 2**4, 3**6)
    with pytest.raises(LimitError, match=r"test_merging.py, line \d+.*since it changes `hits`.*`simulate`"):
        _ = solve(Scratch(30)).odds


def test_a_fault_names_its_own_line():
    def divides(dice):
        hits = in_a_loop(dice)
        return 1 / (hits - 29)

    with pytest.raises(ZeroDivisionError) as caught:
        chances(divides)
    assert f"test_merging.py, line {divides.__code__.co_firstlineno + 2}" in caught.value.__notes__[0]


def explodes(dice):
    total = face = dice.roll(6)
    while face == 6:
        face = dice.roll(6)
        total += face
    return total > 8


class CountsItsRounds:
    def start(self):
        return 3, 0

    def round(self, state, dice):
        lives, played = state
        played += 1
        return (lives - (dice.roll(6) == 1), played) if lives else End("b")


def test_what_grows_without_end_is_named_with_its_line():
    for game, name, function, line in (
        (once(explodes), "total", explodes, 4),
        (CountsItsRounds(), "played", CountsItsRounds.round, 2),
    ):
        with pytest.raises(InputError, match=f"line {function.__code__.co_firstlineno + line}: `{name}` grows.*Cap it"):
            _ = solve(game).odds
    assert simulate(once(explodes), 10, seed=1).exact is None


def test_what_stops_growing_at_a_cap_is_solved():
    def climbs(dice):
        height = 0
        while height != 5000:
            height += dice.roll([0, 1])
        return "a"

    assert chances(climbs) == {"a": 1}


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[1] / "data/subtle_rounds").glob("*.py")), ids=lambda path: path.stem
)
def test_places_that_only_look_alike_are_not_merged(path):
    game = runpy.run_path(str(path))["Game"]
    assert solve(followed(game(), "merged")).odds == solve(followed(game(), "whole")).odds


def appends_its_rolls(dice):
    rolls = []
    for _ in range(30):
        rolls.append(dice.roll(3))
    hits = [face for face in rolls if face == 3]
    return len(hits)


def test_a_list_whose_order_is_never_looked_at_is_kept_sorted():
    expected = {hits: Fraction(comb(30, hits) * 2 ** (30 - hits), 3**30) for hits in range(31)}
    assert chances(appends_its_rolls) == expected


def test_a_cap_that_is_a_power_is_no_endless_growth():
    def gains_a_level(dice):
        level, points = 23, 0
        while points < level**3:
            points += 1
            if dice.roll(2) == 1:
                return "fell"
        return "rose"

    assert chances(gains_a_level)["rose"] == Fraction(1, 2**23**3)


def some_dice(dice, count):
    return [dice.roll(3) for _ in range(count)]


def test_a_helper_keeps_its_rolls_sorted_only_for_a_caller_that_ignores_their_order():
    def counts(dice):
        rolls = some_dice(dice, 30)
        return rolls.count(3)

    def sums(dice):
        return sum(face == 3 for face in some_dice(dice, 30))

    def looks(dice):
        return max(some_dice(dice, 6)) * 10 + some_dice(dice, 6)[0]

    assert chances(counts) == {hits: Fraction(comb(30, hits) * 2 ** (30 - hits), 3**30) for hits in range(31)}
    assert chances(sums) == chances(counts)
    assert chances(looks)[13] == Fraction(1, 3**7)
