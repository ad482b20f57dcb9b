"""Merging the ways through a round changes no answer."""

import cProfile
import random
import re
import runpy
import sys
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, cycle
from math import comb
from pathlib import Path
from random import Random
from textwrap import indent
from types import ModuleType

import pytest
import random_programs
from random_rounds import Writer, loaded

from markov import End, InputError, LimitError, advise, simulate, solve
from markov.model.inner import StartAgainError
from markov.model.model import adapt
from markov.model.rounds import fusing
from markov.model.rounds.follow import Rounds
from markov.model.rounds.growth import endless_variable
from support import sample


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    """The guard would otherwise hide a fault, by merging less."""
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


def fuse_every_law(monkeypatch):
    """The dice of these tests are mostly too small for it."""
    for module in "folding", "follow":
        monkeypatch.setattr(f"markov.model.rounds.{module}.FEW_WAYS", 1)
    monkeypatch.setattr(fusing, "_FIRST_REVIEW", 3)
    monkeypatch.setattr(fusing, "_USES", 0)


def whole(game):
    """The game as the plain follower takes it, which tries every way."""
    return adapt(game).following(is_unmerged=True)


def possible(odds):
    return {outcome: chance for outcome, chance in odds.items() if chance}


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # an endless draft is cut short
@pytest.mark.parametrize("seed", range(sample(30)))
def test_a_round_from_pythons_grammar_gives_the_answers_of_trying_every_way(tmp_path, monkeypatch, seed):
    if seed % 2:
        fuse_every_law(monkeypatch)
    text, (odds, score) = Writer(seed).source()
    (path := tmp_path / "round.py").write_text(text)
    if "shuffle" in text and "choose" in text:
        return  # a side might be shown the order of a deck
    for game in loaded(text, str(path)), whole(loaded(text, str(path))):
        solution = solve(game)
        assert solution.score == score, text
        assert "choose" in text or possible(solution.odds) == odds, text


@pytest.mark.parametrize("seed", range(sample(40)))
def test_helpers_that_raise_and_share_objects_give_the_answers_of_trying_every_way(tmp_path, monkeypatch, seed):
    monkeypatch.setattr("markov.model.rounds.holes._FEW_MISSES", 0)
    text, (odds, score) = random_programs.Writer(seed).source()
    (path := tmp_path / "round.py").write_text(text)
    solution = solve(loaded(text, str(path)))
    assert solution.score == score, text
    assert "choose" in text or possible(solution.odds) == odds, text


TOP, *ENTRIES = re.split(r"^### ", (Path(__file__).parents[1] / "data/rounds.txt").read_text(), flags=re.MULTILINE)


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.split()[0])
def test_ordinary_python_gives_the_answers_of_trying_every_way(tmp_path, monkeypatch, entry):
    if entry.startswith("rare_"):
        monkeypatch.undo()  # the guard may have to find these, in a branch that fair dice would not come to
    *parts, body = entry.partition("\n")[2].split("\n--\n")
    top, methods = [*parts, "", ""][:2]
    members = f"def start(self): return 0\n{methods}\ndef round(self, state, dice):\n{indent(body, '    ')}"
    (path := tmp_path / "round.py").write_text(f"{TOP}{top}\nclass Game:\n{indent(members, '    ')}")
    monkeypatch.setitem(sys.modules, "round", module := ModuleType("round"))
    exec(compile(path.read_text(), str(path), "exec"), vars(module))
    merged, plain = solve(module.Game()), solve(whole(module.Game()))
    assert (merged.odds, merged.score, merged.mean) == (plain.odds, plain.score, plain.mean)
    fuse_every_law(monkeypatch)
    fused = solve(module.Game())
    assert (fused.odds, fused.score, fused.mean) == (plain.odds, plain.score, plain.mean)


def once(body):
    """A game of one round, whose outcome is what the body returns."""

    class Once:
        def start(self):
            return 0

        def round(self, state, dice):
            return End(body(dice))

    return Once()


def chances(body):
    return possible(solve(once(body)).odds)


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


def test_a_round_may_change_its_surroundings_and_leaves_them_as_they_were():
    game = Scratch(30)
    assert solve(game).odds[2] == Fraction(comb(30, 2) * 2**28, 3**30)
    assert game.hits == 0


def test_helpers_at_the_same_line_of_two_files_are_told_apart(tmp_path):
    heroes = []
    for name, need in ("knight", 3), ("thief", 6):
        (path := tmp_path / f"{name}.py").write_text(f"def hit(dice):\n dice.score(1)\n return dice.roll(6) >= {need}")
        heroes.append(runpy.run_path(str(path))["hit"])

    def fights(dice):
        hit = dice.choice(heroes)
        return hit(dice)

    assert chances(fights)[True] == Fraction(5, 12)


def counts_its_throws(dice):
    for _throw in count(1):
        if (face := dice.roll(6)) in (1, 5, 6):
            return face > 1


def test_a_count_that_is_never_read_needs_no_cap():
    assert chances(counts_its_throws)[True] == Fraction(2, 3)


def test_a_game_is_solved_under_a_profiler():
    assert cProfile.Profile().runcall(chances, lambda dice: dice.roll(3) == 1)[True] == Fraction(1, 3)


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
        return (lives - (dice.roll(6) == 1), played) if lives else End("a" if played > 20 else "b")


@pytest.mark.slow
def test_what_grows_without_end_is_named_with_its_line():
    for game, name, function, line in (
        (once(explodes), "total", explodes, 4),
        (CountsItsRounds(), "played", CountsItsRounds.round, 2),
    ):
        with pytest.raises(InputError, match=f"line {function.__code__.co_firstlineno + line}: `{name}` grows.*Cap it"):
            _ = solve(game).odds
    assert simulate(once(explodes), 10, seed=1).exact is None


@pytest.mark.slow
def test_a_score_that_grows_without_end_is_shown_how_to_be_paid_out():
    class Gathers:
        def start(self):
            return 0

        def round(self, total, dice):
            return End(score=total) if (face := dice.roll(6)) == 1 else total + face

    with pytest.raises(InputError, match=r"`total` grows without end.*dice\.score"):
        _ = solve(Gathers()).score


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
def test_places_that_only_look_alike_are_not_merged(path, monkeypatch):
    if path.stem == "set_popped":  # a set has a memory that cannot be read, and only the guard finds that
        monkeypatch.undo()
    game = runpy.run_path(str(path))["Game"]
    assert solve(game()).odds == solve(whole(game())).odds


def appends_its_rolls(dice):
    rolls = []
    for _ in range(30):
        rolls.append(dice.roll(3))
    hits = [face for face in rolls if face == 3]
    return len(hits)


def test_a_list_whose_order_is_never_looked_at_is_kept_sorted():
    expected = {hits: Fraction(comb(30, hits) * 2 ** (30 - hits), 3**30) for hits in range(31)}
    assert chances(appends_its_rolls) == expected


@pytest.mark.slow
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


@pytest.mark.slow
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


def counts_in_a_loop(dice):
    rolls, hits = [dice.roll(3) for _ in range(15)], 0
    for face in rolls:
        if face == 3:
            hits += 1
    return hits


def rolls_its_ones_again(dice):
    rolls = dice.choices(range(1, 4), k=15)
    rolls = [dice.roll([2, 3, 2]) if face == 1 else face for face in rolls]
    return Counter(rolls)[3]


@pytest.mark.parametrize(("body", "hit"), [(counts_in_a_loop, Fraction(1, 3)), (rolls_its_ones_again, Fraction(4, 9))])
def test_a_loop_whose_passes_commute_keeps_a_bag(body, hit):
    assert chances(body) == {hits: comb(15, hits) * hit**hits * (1 - hit) ** (15 - hits) for hits in range(16)}


class Pairs:
    """Cards are turned two at a time, until a pair comes or three tries are over."""

    def start(self):
        return None, 3

    def round(self, state, dice):
        deck, tries = state
        if deck is None:
            deck = ["red", "black"] * 26
            dice.shuffle(deck)
        if deck.pop() == deck.pop():
            return End("a")
        return (deck, tries - 1) if tries > 1 else End("b")


def test_a_shuffled_deck_is_dealt_as_it_is_needed_and_may_lie_in_the_state():
    solution = solve(Pairs())
    assert solution.odds["b"] == Fraction(26, 51) * Fraction(25, 49) * Fraction(24, 47)
    assert solution.mean == 1 == simulate(Pairs(), 50, seed=1).mean.estimate  # only the first call uses luck


def test_a_side_does_not_know_the_cards_to_come():
    def guesses(dice, is_peeked_at=False):
        dice.shuffle(deck := ["red", "red", "black"]) if is_peeked_at else None
        if not is_peeked_at:
            deck = ["red", "red", "black"]
            dice.shuffle(deck)
        return "a" if dice.choose("a", ["black", "red"]) == (deck[0] if is_peeked_at else deck.pop()) else "b"

    assert chances(guesses)["a"] == Fraction(2, 3)
    with pytest.raises(InputError, match="would know the cards to come"):
        chances(lambda dice: guesses(dice, True))


def test_a_list_that_is_used_in_order_is_named_when_it_is_the_cost(monkeypatch):
    def rises(dice):
        rolls = [dice.roll(6) for _ in range(8)]
        return rolls == sorted(rolls)

    monkeypatch.setattr("markov.model.rounds.folding._MOST_PLACES", 2000)
    with pytest.raises(LimitError, match=rf"line {rises.__code__.co_firstlineno + 1} is used in order.*dice.pool"):
        chances(rises)


class Walker:
    def __init__(self):
        self.steps = 0

    def walk(self, dice):
        for _ in range(6):
            self.steps += dice.roll(2)


def walks_in_turn(dice):
    walkers = [Walker() for _ in range(3)]
    for walker in walkers:
        walker.walk(dice)
    return sum(walker.steps for walker in walkers)


def test_a_turn_is_followed_once_whatever_the_other_players_have():
    model = adapt(once(walks_in_turn))
    assert possible(solve(model).odds) == {18 + twos: Fraction(comb(18, twos), 2**18) for twos in range(19)}
    in_a_turn = [node for node in model.rounds.machine.nodes.values() if "2.self" in node.live]
    assert 0 < sum(node.visits for node in in_a_turn) < 200


def test_the_search_for_growth_takes_two_moves_that_lead_to_one_state():
    class Level:
        def __init__(self, height):
            self.height = height

    levels, twins = ([Level(height) for height in range(600)] for _ in range(2))

    def onward(level):
        height = min(level.height + 1, 599)
        return [levels[height], twins[height], levels[height]]

    assert endless_variable(object(), levels[:400], onward, vars) is None


def takes_turns_for_ever(dice):
    for side in cycle("ab"):
        if dice.roll(20) < 3:
            return side


def test_the_search_for_growth_lets_exploring_begin_again():
    def onward(number):
        raise StartAgainError

    with pytest.raises(StartAgainError):
        endless_variable(object(), range(100), onward, lambda number: {"total": number})


def test_too_many_ways_are_blamed_on_the_line_that_keeps_them(monkeypatch):
    def roll():
        return sum(random.randint(1, 6) for _ in range(2))

    def play():
        skills = {name: roll() for name in "abcd"}
        return min(skills.values()) > 3

    monkeypatch.setattr("markov.model.rounds.folding._MOST_PLACES", 2000)
    with pytest.raises(LimitError, match=f"line {play.__code__.co_firstlineno + 1}: One round comes here"):
        _ = solve(play).odds


def test_a_fused_law_may_go_past_the_head_of_an_endless_for(monkeypatch):
    fuse_every_law(monkeypatch)
    assert chances(takes_turns_for_ever)["a"] == Fraction(10, 19)  # p / (1 - q^2), with p = 1/10


def adds_a_pool_to_a_score(dice):
    score = dice.roll(20)
    for _ in range(2):
        rolls = [dice.roll(6) for _ in range(5)]
        score += sum(rolls)
    return score


def test_a_score_meets_each_sum_of_a_pool_and_not_each_pool():
    model = adapt(once(adds_a_pool_to_a_score))
    assert solve(model).odds[11] == Fraction(1, 20 * 6**10)
    assert (
        max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= (20 + 30) * 26
    )  # the scores after a pool, by its sums


def scores_by_a_helper_in_a_test(dice):
    def points(rolls):
        return rolls.count(1)

    score = dice.roll(30)
    for _ in range(2):
        if gain := points([dice.roll(6) for _ in range(3)]):
            score += gain
    return score


def test_a_score_meets_each_result_of_a_helper_in_a_test_and_not_each_roll():
    model = adapt(once(scores_by_a_helper_in_a_test))
    assert solve(model).odds[36] == Fraction(1, 30 * 6**6)
    assert max(len(node.laws) for node in model.rounds.machine.nodes.values()) <= 33 * 4  # the scores, by the gains


def lists_twelve_dice(dice):
    rolls = [dice.roll(6) for _ in range(12)]
    return rolls.count(6) + max(rolls)


def test_a_list_of_like_rolls_is_rolled_once_for_each_bag():
    model = adapt(once(lists_twelve_dice))
    assert solve(model).odds[18] == Fraction(1, 6**12)
    assert max(node.runs for node in model.rounds.machine.nodes.values()) < 1.1 * comb(12 + 5, 5)


def test_a_pool_is_given_up_where_its_die_would_be_found_anew_for_each_state():
    def duel(dice):
        def hit(lead):
            return dice.roll(20) + lead // 100 > dice.roll(20)

        lead = dice.roll(99)
        return [hit(lead) for _ in range(2)].count(True)

    model = adapt(once(duel))
    assert solve(model).odds[2] == Fraction(19, 40) ** 2
    assert [site.is_ordered for key, site in model.rounds.plan.sites.items() if "pool" in str(key)] == [True]


def test_a_list_that_is_only_added_up_is_never_kept():
    assert chances(adds_up_a_list)[240] == Fraction(1, 6**40)


def adds_up_a_list(dice):
    return sum([dice.roll(6) for _ in range(40)])


def test_an_urn_that_is_written_out_keeps_no_order():
    def polya(dice):
        urn = ["red"] * 1 + ["blue"]
        for _ in range(30):
            urn.append(dice.choice(urn))
        return urn.count("red")

    assert chances(polya) == dict.fromkeys(range(1, 32), Fraction(1, 31))  # Pólya's urn ends up uniform


def test_real_play_passes_the_same_blocks_though_it_writes_a_log():
    class Fight:
        def __init__(self):
            self.log, self.hp = [], 2

        def hurt(self, hits):
            self.hp -= hits * random.randint(0, 1)

        def exchange(self, name):
            hits = random.randint(0, 1)
            self.hurt(hits)
            self.log.append(f"{name} hits for {hits}")

    def play():
        fight = Fight()
        while fight.hp:
            fight.exchange("Ann")

    assert solve(play).mean == 8  # two wounds, each in 1 exchange of 4


def test_one_pick_of_choices_has_no_order_to_keep():
    model = adapt(once(picks_one))
    assert solve(model).odds["y"] == Fraction(3, 4)
    assert not model.rounds.plan.advice()


def picks_one(dice):
    return dice.choices("xy", weights=[1, 3])[0]


def test_a_dataclass_brings_in_no_library_that_would_keep_a_bag_in_order():
    @dataclass
    class Pairs:
        def start(self):
            return 0

        def round(self, state, dice):
            rolls = [dice.roll(2) for _ in range(30)]
            return End(len([roll for roll in rolls if rolls.count(roll) > 1]))

    assert solve(Pairs()).odds[29] == Fraction(2 * 30, 2**30)
