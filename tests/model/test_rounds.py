"""Following `round`: against brute force, and with the mistakes that people make."""

import itertools
import random
import secrets
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, cached_property
from hashlib import sha256
from itertools import permutations, product

import pytest

from markov import Chance, Choice, End, InputError, LimitError, advise, simulate, solve, table
from support import Listed, sample

DICE = [2, 3, [1, 1, 4], {0: 2, 5: 1}, {1: Fraction(1, 4), 2: Fraction(3, 4), 3: 0}]
LISTED = [[1, 2], [1, 2, 3], [1, 1, 4], [0, 0, 5], [1, 2, 2, 2]]  # the same dice, a face at a time
CARDS = [1, 2, 2, 5]


def plan(seed, state, told):
    """What a random round does next, given all that it has been told: ask for something, or finish."""
    digits = list(sha256(f"{seed} {state} {told}".encode()).digest())  # inside a round, `random` would be the dice
    if len(told) < 3 and digits[0] % 4:
        return ["roll", "total", "pool", "tally", "draw", "choose"][digits[1] % 6], digits[2] % 3, digits[3] % 5
    return "finish", [0, 1, 2, End("a"), End("b"), End("draw")][digits[1] % 6], not digits[2] % 4


@dataclass
class RandomRound:
    seed: int

    def start(self):
        return 0

    def round(self, state, dice):
        told = ()
        while True:
            match plan(self.seed, state, told):
                case "finish", result, untimed:
                    if untimed:
                        dice.untimed()
                    return result
                case "roll", _, die:
                    told += (dice.roll(DICE[die]),)
                case "tally", n, die:
                    told += (tuple(sorted(dice.tally(n, DICE[die]).items())),)
                case "draw", n, _:
                    told += (dice.draw(n, CARDS),)
                case "choose", n, side:
                    told += (dice.choose("ab"[side % 2], iter(range(n + 1)), in_turn=True),)
                case ask, n, die:
                    told += (getattr(dice, ask)(n, DICE[die]),)


def can_roll(seed, state, told=()):
    """Whether a round asks for luck after any moves."""
    ask, n, _ = plan(seed, state, told)
    return any(can_roll(seed, state, (*told, move)) for move in range(n + 1)) if ask == "choose" else ask != "finish"


def one_order_at_a_time(seed, choices_take_time=False):
    """The same game as plain steps, with every order of the dice and the cards counted."""
    shown = {
        "roll": lambda faces: faces[0],
        "total": sum,
        "pool": lambda faces: tuple(sorted(faces, reverse=True)),
        "tally": lambda faces: tuple(sorted(Counter(faces).items())),
    }
    steps, waiting = {}, [(0, (), False)]
    while waiting:
        here = state, told, has_chosen = waiting.pop()
        match plan(seed, state, told):
            case "finish", result, untimed:
                target = result if isinstance(result, End) else (result, (), False)
                step = Chance(
                    {target: 1}, int((can_roll(seed, state) or (choices_take_time and has_chosen)) and not untimed)
                )
            case "choose", n, side:
                step = Choice(
                    "ab"[side % 2], {move: (state, (*told, move), has_chosen or n > 0) for move in range(n + 1)}
                )
            case ask, n, die:
                orders = (
                    permutations(CARDS, n) if ask == "draw" else product(LISTED[die], repeat=1 if ask == "roll" else n)
                )
                step = Chance(
                    Counter((state, (*told, shown.get(ask, shown["pool"])(each)), has_chosen) for each in orders), 0
                )
        steps[here] = step
        targets = step.moves.values() if isinstance(step, Choice) else step.weights
        waiting += [target for target in targets if target not in steps and not isinstance(target, End)]
    if not (choices_take_time or any(getattr(step, "rounds", 0) for step in steps.values())):
        return one_order_at_a_time(seed, choices_take_time=True)
    return Listed(steps | {End(outcome): End(outcome) for outcome in ("a", "b", "draw")})


@pytest.mark.parametrize("seeds", range(0, sample(160), 20))
def test_a_round_equals_brute_force(seeds):
    for seed in range(seeds, seeds + 20):
        ours, plain = solve(RandomRound(seed)), solve(one_order_at_a_time(seed))
        assert (ours.odds, ours.mean, ours.variance, ours.at(2)) == (
            plain.odds,
            plain.mean,
            plain.variance,
            plain.at(2),
        )


@pytest.mark.parametrize("seed", range(12))
def test_real_dice_agree_with_the_followed_round(seed):
    exact = solve(RandomRound(seed))
    if not exact.odds["endless"]:
        played = simulate(RandomRound(seed), 150, seed=seed)
        assert all(abs(played.odds[end].estimate - exact.odds[end]) < 0.15 for end in ("a", "b", "draw"))
        assert abs(played.mean.estimate - exact.mean) <= 4 * (exact.variance / 150) ** 0.5


def once(body):
    """A game of one round."""
    return type("Once", (), {"start": lambda self: 0, "round": lambda self, state, dice: body(dice)})()


def test_dice_are_followed_by_what_they_show_together():
    def body(dice):
        tally = dice.tally(20, "xyz")
        tally["x"] += 1  # the caller may change it
        return End(tally["x"] == 21)

    assert solve(once(body)).odds[True] == Fraction(1, 3**20)


def test_a_hand_of_cards_has_its_published_chance():
    pack = list(range(13)) * 4
    odds = solve(once(lambda dice: End(tuple(sorted(Counter(dice.draw(5, pack)).values()))))).odds
    assert (odds[2, 3], len(pack)) == (Fraction(3744, 2598960), 52)  # a full house


def test_a_call_takes_time_if_it_can_roll_whichever_move_is_played():
    assert solve(once(lambda dice: End(dice.total(0, 6)))).mean == 1
    assert solve(once(lambda dice: End("a" if dice.choose("a", "xy") == "x" else dice.roll(2) * "b"))).mean == 1
    assert solve(once(lambda dice: End(dice.choose_both("ab", "xy")[0]))).mean == 1
    assert solve(once(lambda dice: End("a"))).mean == 0


def test_choices_take_time_only_where_nothing_else_does():
    class Picks(Coin):
        def round(self, state, dice):
            return dice.choose("a", "ba") if not state else End(state)

    class PicksAndRolls(Coin):
        def round(self, state, dice):
            return dice.choose("a", "ba") if not state else End(state * dice.roll(1))

    assert solve(Picks()).mean == solve(PicksAndRolls()).mean == 1
    for game, play in product((Picks(), PicksAndRolls()), ("best", "random")):
        assert simulate(game, 20, seed=1, play=play).mean.estimate == 1


def test_a_bare_except_does_not_lose_a_choice():
    def body(dice):
        try:
            return End(dice.choose("a", "ba") if dice.roll(2) == 1 else "b")
        except:  # noqa: E722
            return End("draw")

    assert solve(once(body)).odds["a"] == Fraction(1, 2)


def rarely_random(dice):
    return End(random.random() < 0.001 if dice.total(3, 6) == 18 else False)


@pytest.mark.parametrize(
    ("body", "chance"),
    [
        (rarely_random, Fraction(1, 216_000)),
        (lambda dice: End(secrets.randbelow(3) == 0), Fraction(1, 3)),
        (lambda dice: End(LUCK.uniform(2, 6) >= 2.1), Fraction(39, 40)),
        (lambda dice: End(random.Random(1).random() < 0.3), Fraction(3, 10)),
        (lambda dice: End(0.1 < dice.random() < 0.35), Fraction(1, 4)),
        (lambda dice: End(dice.choices("xy", [0.1, 0.3], k=2) == ["x", "y"]), Fraction(3, 16)),
        (lambda dice: End(random.sample(range(4), 2) == [3, 0]), Fraction(1, 12)),
    ],
)
def test_random_is_the_dice_and_is_left_as_it_was(body, chance):
    before = random.random, random.Random.choice, random.getstate()
    assert solve(once(body)).odds[True] == chance
    assert before == (random.random, random.Random.choice, random.getstate())


NUMBERS, LUCK = itertools.count(), random.Random(1)


def hidden_luck(dice, library=__import__):
    return End(library("os").times().elapsed + library("time").perf_counter_ns())


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (lambda dice: End(random.gauss(0, 1) > 0), "luck from `gauss`"),
        (lambda dice: End(int(dice.random() * 6)), "only be compared"),
        (lambda dice: End(next(NUMBERS) % 3), "changes `NUMBERS`"),
        (hidden_luck, "The same state"),
        (lambda dice: None, "returned None"),
        (lambda dice: Chance({0: 1}), "for `step`"),
        (lambda dice: dice.roll(0), "from 1 up"),
        (lambda dice: dice.roll({1: 0.5, 2: 0.5}), "float"),
        (lambda dice: dice.roll([]), "at least one face"),
        (lambda dice: dice.total(-1, 6), "from 0 up"),
        (lambda dice: dice.total(2, "xy"), "tally"),
        (lambda dice: dice.pool(2, [1, "x"]), "in order"),
        (lambda dice: dice.draw(3, [1, 2]), "3 of 2"),
        (lambda dice: dice.choose("a", []), "no move"),
        (lambda dice: dice.choose(["a"], [1]), "name of an outcome"),
        (lambda dice: dice.score(0.5), "Fraction"),
    ],
)
def test_a_mistake_gets_its_line_and_the_fix(body, words):
    class Game:
        def start(self):
            return 0

        def round(self, state, dice):
            return body(dice)

    with pytest.raises(InputError, match=rf"test_rounds.py, line \d+.*{words}"):
        _ = solve(Game()).odds


@pytest.mark.parametrize(
    "body", [lambda dice: dice.pool(30, 20), lambda dice: dice.roll(10**12), lambda dice: dice.total(10**9, 6)]
)
def test_too_many_results_are_refused_at_once(body):
    with pytest.raises(LimitError, match="simulate"):
        _ = solve(once(body)).odds


class Coin:
    def start(self):
        return 0

    def round(self, state, dice):
        return End("a") if self.wins(dice) else state


def test_a_turn_that_is_kept_on_self_is_refused_though_each_state_takes_an_even_number_of_calls():
    class TakesTurns(Coin):
        turn = 0

        def wins(self, dice):
            self.turn = 1 - self.turn
            return dice.roll(2) > self.turn

    with pytest.raises(InputError, match="The same state gave"):
        _ = solve(TakesTurns()).odds


def test_caches_and_counts_of_calls_do_no_harm():
    @dataclass
    class Careful(Coin):
        calls: int = 0
        log: list = field(default_factory=list)

        @cached_property
        def die(self):
            return [1, 2, 3]

        def wins(self, dice):
            self.calls += 1
            self.log.append(dice)
            return is_high(dice.roll(self.die))

        def a_simulator_of_its_own(self):
            return random.random()

    is_high = cache(lambda face: face == 3)
    assert solve(Careful()).mean == 3


def test_pythons_own_errors_keep_their_class_and_gain_the_state():
    with pytest.raises(ZeroDivisionError) as caught:
        _ = solve(once(lambda dice: 1 // (dice.roll(2) - 1))).odds
    assert "in state '0'" in caught.value.__notes__[0]


def test_simulate_plays_what_cannot_be_followed(monkeypatch):
    def rolls_again(dice):
        with suppress(KeyError):  # so it cannot be merged
            while (lead := dice.roll(6) - dice.roll(6)) == 0:
                pass
        return End("a" if lead > 0 else "b")

    played = simulate(once(rolls_again), 400, seed=1)
    assert (played.exact, played.mean.estimate) == (None, 1)
    assert played.odds["a"].low < 0.5 < played.odds["a"].high

    class Drifts(Coin):
        def round(self, total, dice):
            return End("a") if dice.roll(4) == 1 else 3 * total + dice.roll(2)

    monkeypatch.setattr("markov.simulation.simulate._GLANCE_SECONDS", 0.05)
    played = simulate(Drifts(), 400, seed=1)
    assert played.exact is None
    assert played.mean.low < 4 < played.mean.high


def test_advice_lists_each_decision_with_what_was_rolled():
    def body(dice):
        first = dice.roll(3)
        return End("a" if (first if dice.choose("a", ["keep", "again"]) == "keep" else dice.roll(3)) > 1 else "b")

    moves = advise(once(body)).moves
    assert [(move.rolled, move.move) for move in moves if move.best] == [
        ((1,), "again"),
        ((2,), "keep"),
        ((3,), "keep"),
    ]
    assert [move.chance for move in moves[:2]] == [0, Fraction(2, 3)]


def test_states_inside_a_round_are_never_shown():
    class Tries(Coin):
        def round(self, tries, dice):
            if dice.roll(2) == dice.choose("a", [1, 3]):
                return End("a")
            return End("b") if tries else 1

    assert solve(Tries()).endings == {0: Fraction(1, 2), 1: Fraction(1, 2)} == solve(Tries()).after(1)


@dataclass
class Race:
    a: int = 2
    b: int = 2

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        return (a, b - 1) if dice.roll(2 + self.edge()) > 1 else (a - 1, b)

    def edge(self):
        return 0


class ReadsItsSide(Race):
    def edge(self):
        return self.a


class CatchesTheMissingSide(Race):
    def edge(self):
        with suppress(Exception):
            return self.a
        return 0


class KeepsItsSide(Race):
    def __init__(self, a=2, b=2):
        self.a, self.b, self.kept = a, b, a

    def edge(self):
        return self.kept


EDGE = 0


class SetsAGlobal(Race):
    def start(self):
        global EDGE
        EDGE = self.a
        return self.a, self.b

    def edge(self):
        return EDGE


@pytest.mark.parametrize("game", [Race, ReadsItsSide, CatchesTheMissingSide, KeepsItsSide, SetsAGlobal])
def test_matchups_share_their_rounds_only_where_the_sides_do_not_matter(game):
    for row in table(game, "1..3", "1..2"):
        assert row["win_a"] == solve(game(int(row["a"]), int(row["b"]))).odds["a"]


def test_a_deep_recursion_leaves_room_for_the_callers_own_calls():
    def sixes(dice, left):
        if left and dice.roll(2) == 2 and dice.roll(3) == 3:
            return 1 + sixes(dice, left - 1)
        return 0

    class Streak:
        def start(self):
            return 0

        def round(self, state, dice):
            return End("a" if sixes(dice, 45) == 45 else "b")

    def below(calls):
        return below(calls - 1) if calls else solve(Streak()).odds["a"]

    assert below(200) == Fraction(1, 6**45)


def test_a_game_for_points_needs_no_outcome():
    class Best:
        def start(self):
            return 0

        def round(self, state, dice):
            return End(score=dice.roll(6) if dice.choose("a", ["roll", "take 3"]) == "roll" else 3)

    assert (solve(Best()).odds["finished"], solve(Best()).score) == (1, Fraction(7, 2))
