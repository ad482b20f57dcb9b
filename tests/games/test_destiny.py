import random
from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov import DestinyBattle, End, InputError, reign, solve, survivors
from markov.games.destiny.cards import RANKS, deals
from markov.games.destiny.rulebook import ANY_CARD, ANY_TROOP, JACK, QUEEN, show_squad, troops
from support import plain, sample

RICH_IN_POWERS = "JJQKKKAA24578T"
PLAYS = ("optimal", "simple", "greedy")
squads = st.text(RICH_IN_POWERS, min_size=1, max_size=3)


def sampled_battle(seed):
    rng = random.Random(seed)
    a, b = (rng.choice("5678J") + "".join(rng.choices(RICH_IN_POWERS, k=rng.choice([1, 2, 2, 3]))) for _ in "ab")
    dice = ["1d4", "2d3", "1d2", "1d6"] if seed % 10 else ["2d6"]
    game = DestinyBattle(
        a,
        b,
        play_a=rng.choice(("optimal", *PLAYS)),
        play_b=rng.choice(("optimal", *PLAYS)),
        jack=rng.choice(["other", "other", "any", "off", "troops"]),
        queen=rng.choice(["die", "die", "+1", "+3", "off"]),
        king=rng.choice(["own", "own", "theirs", "theirs", "either", "either", "either", "off"]),
        ace=rng.choice(["on", "on", "on", "off"]),
        troop=rng.choice(["highest", "lowest"]),
        ties=rng.choice(["count", "free"]),
        first=rng.choice(["coin", "a", "b"]),
        dice_a=rng.choice(dice),
        dice_b=rng.choice([*dice, "3d1"]),
    )
    return game


@pytest.mark.parametrize("seed", range(sample(150)))
def test_the_fast_solver_equals_the_steps(seed):
    game = sampled_battle(seed)
    fast, slow = solve(game), solve(plain(game))
    assert (fast.odds, fast.mean, fast.variance, fast.at(2)) == (slow.odds, slow.mean, slow.variance, slow.at(2))
    left = Counter()
    for state, chance in slow.endings.items():
        kept = ([c for c in cards if c != QUEEN or game.settings.queen == "off"] for cards in state.squads)
        left[tuple(show_squad(cards) if troops(cards) else "" for cards in kept)] += chance
    assert {(a, b): chance for a, b, _, chance, _ in survivors(game).positions} == left


@pytest.mark.parametrize("seed", range(sample(150)))
def test_the_fast_solver_equals_the_rule_book(seed):
    game = sampled_battle(seed)
    fast, slow = solve(game), solve(game.settings.rulebook(game.a, game.b))
    assert (fast.odds, fast.mean, fast.variance, fast.at(2)) == (slow.odds, slow.mean, slow.variance, slow.at(2))


@pytest.mark.parametrize(("a", "b"), [("5", "5"), ("5 K", "5 K A"), ("6 5", "5 5"), ("7 5 A", "6 Q")])
@pytest.mark.parametrize("settings", [{}, {"ties": "free", "play": "simple"}])
def test_battles_without_luck(a, b, settings):
    game = DestinyBattle(a, b, dice="1d1", **settings)
    fast, slow = solve(game), solve(plain(game))
    assert (fast.odds, fast.mean, fast.at(1)) == (slow.odds, slow.mean, slow.at(1))


@given(squads, squads, st.sampled_from(PLAYS), st.sampled_from(["other", "any"]), st.sampled_from(["2d6", "1d1"]))
def test_optimal_play_never_does_worse_and_serves_either_side(a, b, other, jack, dice):
    best, *rest = (solve(DestinyBattle(a, b, play_a=play, play_b=other, jack=jack, dice=dice)) for play in PLAYS)
    assert all(best.odds["a"] >= each.odds["a"] for each in rest)
    swapped = solve(DestinyBattle(b, a, play_a=other, jack=jack, dice=dice))
    assert (swapped.odds["b"], swapped.mean, sum(best.odds.values())) == (best.odds["a"], best.mean, 1)


def test_without_luck_b_still_seeks_its_own_win_and_reports_that_play():
    result = solve(DestinyBattle("4", "J A 4", dice="1d1", first="b"))
    assert (result.odds["b"], next(iter(result.strategy.values()))) == (1, "give A, take 4")


def test_unknown_cards_equal_dealing_real_ones():
    pack = [card for card in RANKS for _ in range(4)]
    pack.remove(7)
    dealt = Counter(
        (tuple(sorted((7, any_a))), tuple(sorted((x, any_b)))) for x, any_a, any_b in permutations(pack, 3) if x < JACK
    )
    found = Counter()
    for a, against in deals((7, ANY_CARD), (ANY_TROOP, ANY_CARD)):
        found.update({(a, b): weight for b, weight in against.items()})
    assert found == dealt


def test_a_subclass_with_a_house_rule_is_solved_by_its_own_steps():
    class Truce(DestinyBattle):
        def step(self, state):
            return End("draw")

    assert solve(Truce("10", "2")).odds["draw"] == 1


def test_a_reign_keeps_its_queens_dice_and_loses_its_troops():
    # Against a lone 7, a lone 7 has nothing to lose but the battle.
    each = solve(DestinyBattle("7", "7", dice_a="3d6")).odds["a"]
    assert reign("7 Q", "7", "7", "7") == [each, each**2, each**3]
    first = {
        position.a: position.chance for position in survivors(DestinyBattle("9 5 K", "8 A")).positions if position.a
    }
    second = sum(chance * solve(DestinyBattle(left, "J 2")).odds["a"] for left, chance in first.items())
    assert reign("9 5 K", "8 A", "J 2", "3")[:2] == [sum(first.values()), second]


@pytest.mark.parametrize("settings", [{"king": "either", "troop": "lowest"}, {"queen": "off", "ace": "off"}])
def test_a_reign_under_house_rules_goes_on_with_the_survivors(settings):
    ends = survivors(DestinyBattle("9 5 K J" + " Q" * ("queen" in settings), "8 A", **settings)).positions
    second = sum(end.chance * solve(DestinyBattle(end.a, "J 2 6", **settings)).odds["a"] for end in ends if end.a)
    assert reign("9 5 K J" + " Q" * ("queen" in settings), "8 A", "J 2 6", "3", **settings)[1] == second


def test_a_reign_keeps_its_queens_bonus():
    each = solve(DestinyBattle("9", "7")).odds["a"]
    assert reign("7 Q", "7", "7", "7", queen="+2") == [each, each**2, each**3]


@pytest.mark.parametrize(
    ("value", "words"), [("+", "such as \\+2"), ("2", "mean '\\+2'"), ("-1", "Cannot"), ("dice", "'die'")]
)
def test_what_a_queen_cannot_add_is_refused(value, words):
    with pytest.raises(InputError, match=words):
        DestinyBattle("7", "7", queen=value)


def test_challengers_that_are_not_named_are_dealt_from_the_rest_of_the_pack():
    wins = reign("7", "Q", "K")
    assert wins == [Fraction(1), Fraction(1), solve(DestinyBattle("7", "? ? ?")).odds["a"]]


@pytest.mark.parametrize(
    ("squads", "words"), [(["7 x"], "no x or"), (list("23456"), "at most 3"), (["77777"], "One pack")]
)
def test_a_bad_reign_is_refused(squads, words):
    with pytest.raises(InputError, match=words):
        reign(*squads)


def test_two_solves_of_one_battle_have_equal_endings():
    one, other = (solve(DestinyBattle("10 Q K", "9 8 A")) for _ in range(2))
    assert (one.endings, one.after(1)) == (other.endings, other.after(1))


def test_rounds_that_are_forgotten_are_found_again(monkeypatch):
    game = DestinyBattle("J 5 K", "7 K A")
    usual = solve(game).mean
    monkeypatch.setattr("markov.games.destiny.arena._MOST_ROUND_BYTES", 20_000)
    assert solve(game).mean == usual
