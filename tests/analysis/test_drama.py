import math
from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction

import pytest
from hypothesis import given, settings

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, LimitError, drama, export, solve
from support import Listed, chances, dense_values, reachable, sample, small_games


def measures(game):
    found = drama(game)
    return found.comeback, found.lead_changes, found.idle, found.foregone


def by_brute_force(game):
    """Keeps the whole story in the state: the last favourite, all who have been one, and where the round began."""
    moves = solve(game).strategy
    steps = {s: Chance({step.moves[moves[s]]: 1}, 0) if s in moves else step for s, step in game.steps.items()}
    steps = {state: steps[state] for state in reachable(steps, game.start())}
    a, b = (dense_values(steps, lambda outcome, side=side: outcome == side) for side in "ab")
    start = game.start(), None, frozenset(), None
    told, gains, waiting = {}, defaultdict(lambda: defaultdict(int)), [start]
    while waiting:
        story = state, last, seen, before = waiting.pop()
        if story in told:
            continue
        step = steps[state]
        if isinstance(step, End) or step.rounds:
            leader = "a" if a[state] > b[state] else "b" if b[state] > a[state] else None
            gains["changes"][story] = int({last, leader} == {"a", "b"})
            last, seen = leader or last, seen | {leader}
        if isinstance(step, End):  # one more step, on which to count the last change
            told[story] = Chance({(step.outcome, seen): 1})
            told[step.outcome, seen] = End(step.outcome != "draw" and seen >= {"a", "b"})
            continue
        if step.rounds:
            gains["rounds"][story] = step.rounds
            gains["idle"][story] = step.rounds - 1 + (before == state)
            gains["foregone"][story] = step.rounds * (max(a[state], b[state]) >= Fraction(19, 20))
            before = state
        told[story] = Chance({(target, last, seen, before): chance for target, chance in chances(step).items()})
        waiting += told[story].weights
    total = {
        name: _value(told, start, lambda _: 0, gains[name].__getitem__)
        for name in ("changes", "rounds", "idle", "foregone")
    }
    won, ends = a[start[0]] + b[start[0]], dense_values(steps, lambda _: 1)[start[0]] == 1
    shares = [total[name] / total["rounds"] if ends and total["rounds"] else None for name in ("idle", "foregone")]
    return _value(told, start, int, lambda _: 0) / won if won else None, total["changes"], *shares


def _value(steps, start, at_end, gain):
    """By eliminating one state after another. Where play cannot end, nothing is gained."""
    rows = {s: chances(step) if isinstance(step, Chance) else {} for s, step in steps.items()}
    gained = {s: Fraction(at_end(step.outcome) if isinstance(step, End) else gain(s)) for s, step in steps.items()}
    for state in [*(each for each in rows if each != start), start]:
        row = rows.pop(state)
        leaving = 1 - row.pop(state, 0)
        value = gained[state] / leaving if leaving else Fraction(0)
        for other, other_row in rows.items():
            if share := other_row.pop(state, 0):
                gained[other] += share * value
                for target, chance in row.items():
                    other_row[target] = other_row.get(target, 0) + share * chance / leaving
    return value


@settings(max_examples=sample(60))
@given(small_games(sides="ab", most_states=5) | small_games(most_states=5))
def test_the_measures_equal_those_of_a_brute_force(game):
    assert measures(game) == by_brute_force(game)


@dataclass
class Gamble:
    """A sees a die, and may then bet on a coin. Inside the round, it is the favourite after a 6."""

    def start(self):
        return "start"

    def round(self, state, dice):
        roll = dice.roll(6)
        if dice.choose("a", ["keep", "bet"]) == "bet":
            return End("a" if dice.roll(4) == 1 else "b")
        return End("a" if roll == 6 else "b")


def test_the_favourite_is_not_judged_inside_a_round():
    # A wins 1/6 + 5/6 * 1/4 = 3/8, so B is the one round's favourite. A round that ends the game is not idle.
    assert measures(Gamble()) == (Fraction(3, 8), Fraction(3, 8), 0, 0)


class Headstart:
    """An untimed coin makes a side the favourite at 19 in 20. Half of all rounds then change nothing."""

    def start(self):
        return None

    def round(self, leader, dice):
        if leader is None:
            dice.untimed()
            return dice.roll(["a", "b"])
        roll = dice.roll(40)
        return leader if roll > 20 else End(leader if roll > 1 else "ab".replace(leader, ""))


def test_untimed_calls_come_before_the_round():
    assert measures(Headstart()) == (Fraction(1, 20), Fraction(1, 20), Fraction(1, 2), 1)


@pytest.mark.parametrize(
    ("game", "expected"),
    [
        (DiceWar("d1", "d1"), (None, 0, None, None)),
        (BloodDice(0, 3), (0, 0, None, None)),
        (Listed({0: Chance({0: 1, 1: 1}), 1: End("draw")}), (None, 0, Fraction(1, 2), 0)),
        (
            Listed({0: Chance({1: 2, 2: 1, 3: 1}), 1: End("a"), 2: End("b"), 3: Chance({3: 1})}),
            (Fraction(1, 3), Fraction(1, 4), None, None),
        ),
    ],
)
def test_what_does_not_exist_is_none(game, expected):
    assert measures(game) == expected


class OwnWar(DiceWar):
    def step(self, state):
        return super().step(state)


class OwnBattle(DestinyBattle):
    def step(self, state):
        return super().step(state)


@pytest.mark.parametrize(
    ("own", "standard", "sides", "rules"),
    [
        (OwnWar, DiceWar, ("d4+d8", "d6+d12"), {"pick": "random", "limit": 4, "match": 2}),
        (OwnBattle, DestinyBattle, ("7 J K", "8 5 A"), {"dice": "1d4"}),
        (OwnBattle, DestinyBattle, ("6 5 K Q", "7 6 K"), {"dice": "1d3", "ties": "free"}),
        (OwnBattle, DestinyBattle, ("x J", "7 6"), {"dice": "1d4", "play": "greedy"}),
    ],
)
def test_a_subclass_has_the_drama_of_its_rules(own, standard, sides, rules):
    assert drama(own(*sides, **rules)) == drama(standard(*sides, **rules))


@pytest.mark.parametrize("picks", [{"pick": "random"}, {"pick_a": "random", "pick_b": "optimal"}])
def test_a_pick_is_part_of_its_round(picks):
    game = DiceWar("d4+d8", "d6+d12", **picks)
    assert measures(game) == measures(game.settings.rulebook(game.a, game.b))


@pytest.mark.parametrize(
    ("game", "idle"),
    [
        (DiceWar(1, 1, match=2), Fraction(1, 6)),  # only a tie changes nothing
        (DiceWar(2, "d2+d6", match=2), Fraction(1, 6)),
        (DiceWar(3, 3, match=2, limit=2), Fraction(1, 6)),
        (OwnWar(2, "d2+d6", match=3, pick="random"), None),
        (DiceWar(1, 1, match=2, ties="lost"), 0),
        (BloodDice(1, 1, match=2), Fraction(13, 16)),  # unless a hit meets no shield: 1 - 2/8 + 1/16
    ],
)
def test_a_match_is_as_idle_as_its_games(game, idle):
    one_game = type(game).between(game.sides, game.settings.with_values(match=None))
    assert drama(game).idle == drama(one_game).idle
    assert idle is None or drama(game).idle == idle


class OwnRound(BloodDice):
    """Each round is a Gamble for a die."""

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        return (a, b - 1) if Gamble().round(None, dice).outcome == "a" else (a - 1, b)


def test_a_time_limit_that_is_never_reached_changes_nothing():
    assert drama(OwnRound(3, 2, limit=9)) == drama(OwnRound(3, 2))


def test_samples_follow_the_seed_and_end_at_the_result():
    first, again, other = (drama(DiceWar(2, 3), seed=seed)._samples for seed in (1, 1, 2))
    assert first == again != other
    for path, outcome in first:
        assert (path[0], path[-1]) == (pytest.approx(0.4), outcome == "a")
        assert all(math.isclose(5 * chance, round(5 * chance)) for chance in path)


@pytest.mark.parametrize("dice", [80, 120, 400])
def test_a_vast_game_is_refused_without_an_offer_of_bounds(dice):
    with pytest.raises(LimitError) as refusal:
        drama(BloodDice(dice, dice))
    assert "--bounds" not in str(refusal.value)


def test_too_many_states_are_refused_though_their_odds_are_not(markov):
    for task in (["drama", "war", 600_000, 600_000], ["table", "war", "20000..20299", "same", "--show", "idle"]):
        assert markov(*task).status == 3


def test_the_command_says_a_sentence_for_each_measure(markov):
    text = " ".join(markov("drama", "war", "--pace", 5).out.split())
    parts = "81.82% (9/11) of winners", "4.50 (9/2) times", "(1/6) of rounds", "2.00% (1/50)", "(10 minutes)"
    assert [part for part in parts if part not in text] == []
    assert markov("drama", "war", "d1", "d1", "--format", "json").json["drama"]["idle"] is None
    assert "may never end" in markov("drama", "war", "d1", "d1").out


class RollsOnesAgain:
    """A needs two hits and B one. A 1 is rolled again, so A hits 2 times in 5."""

    def __init__(self, chooses):
        self.chooses = chooses

    def start(self):
        return 1, 2

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        needs = dice.choose("a", [6, 5]) if self.chooses else 5
        face = dice.roll(6)
        while face == 1:
            face = dice.roll(6)
        return (a, b - 1) if face >= needs else (a - 1, b)


@pytest.mark.parametrize("chooses", [False, True])
def test_a_loop_that_rolls_again_has_drama_and_can_be_exported(chooses):
    result = drama(RollsOnesAgain(chooses))
    # B is the favourite until the end, so each of A's wins is a comeback.
    assert (result.comeback, result.mean) == (Fraction(4, 25), Fraction(7, 5))
    assert ",2/5," in export(RollsOnesAgain(chooses), "csv")
