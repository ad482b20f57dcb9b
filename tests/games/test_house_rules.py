"""The house rules of Blood Dice and Dice War: the shortcuts against the rule books, on seeded mixtures."""

import io
import random
from collections import Counter
from fractions import Fraction

import pytest

from markov import BloodDice, DiceWar, InputError, advise, formula, need, read_log, simulate, solve, survivors, table
from markov.model.house_rules import Match, TimeLimit
from markov.model.model import adapt
from markov.testing import assert_matches
from support import sample

WAR_DICE = ["d2", "d3", "d4", "d0:5", "d2:2:2", "d1:1:4"]


def mixture(seed):
    pick = random.Random(seed).choice
    around = {"limit": pick(["off", "off", 1, 2, 5]), "match": pick(["off", "off", 1, 2])}
    if seed % 2:
        own = {f"faces_{side}": pick(["1:2:2:1", "2:1:1:0", "1:0:3:1"]) for side in "ab"}
        own |= {f"runes_{side}": pick(["again", "once", "kept"]) for side in "ab"}
        own |= {"cap": pick(["off", "off", 1, 2]), "turns": pick(["together", "together", "alternate"])}
        return BloodDice(pick([1, 2, 3]), pick([1, 2, 3]), **own, **around)
    a, b = ("+".join(pick(WAR_DICE) for _ in range(pick([1, 2, 2]))) for _ in "ab")
    picks = [pick(["largest", "smallest", "random", "optimal", "optimal"]), pick(["largest", "smallest", "random"])]
    own = dict(zip(("pick_a", "pick_b"), picks[:: pick([1, -1])], strict=True))
    own |= {"ties": pick(["count", "free", "lost"]), "beaten": pick(["captured", "removed"])}
    return DiceWar(a, b, **own, **around)


def rule_book(game):
    settings = game.settings
    book = adapt(settings.rulebook(*(game.sides if isinstance(game, BloodDice) else (game.a, game.b))))
    book = TimeLimit(book, settings.limit) if settings.limit else book
    return Match(book, settings.match) if settings.match else book


@pytest.mark.parametrize("seed", range(sample(120)))
def test_the_shortcuts_equal_the_rule_book(seed):
    game = mixture(seed)
    fast, slow = solve(game), solve(rule_book(game))
    assert (fast.odds, fast.mean, fast.variance, fast.at(3)) == (slow.odds, slow.mean, slow.variance, slow.at(3))
    assert survivors(game).at_least == survivors(rule_book(game)).at_least
    assert table(type(game), [game.a, game.b], [game.b, game.a], **game.rules)[0]["win_a"] == slow.odds["a"]
    assert type(game)(game.a, game.b, **game.rules) == game


@pytest.mark.parametrize("seed", range(sample(40)))
def test_the_simulators_play_by_them(seed):
    game, log = mixture(seed), io.StringIO()
    simulate(game, 700, seed=seed, max_rounds=60, log=log)
    assert_matches(game, read_log(io.BytesIO(log.getvalue().encode())), max_rounds=60, alpha=1e-5)


def test_a_match_follows_from_its_games():
    one = solve(BloodDice(3, 2)).odds
    p = one["a"] / (one["a"] + one["b"])
    assert solve(BloodDice(3, 2, match=2)).odds["a"] == p**2 + 2 * p**2 * (1 - p)


def test_a_second_rune_is_a_blank():
    faces = ["skull", "shield", "shield", "rune", "rune", "blank"]
    shown = Counter(second if first == "rune" else first for first in faces for second in faces)
    die = f"{shown['skull']}:{shown['shield']}:0:{shown['rune'] + shown['blank']}"
    assert solve(BloodDice(3, 2, runes="once")).odds == solve(BloodDice(3, 2, faces=die)).odds
    assert solve(BloodDice(1, 1, faces="0:0:1:0", runes="kept")).odds["endless"] == 1


def test_an_optimal_side_knows_the_limit():
    # With one round left, only winning that roll counts: the d12 wins 51 of 72, and ties 6.
    advice = advise(DiceWar("d4+d12", "2d6", limit=1))
    assert (advice.best.die, advice.best.chance) == ("d12", Fraction(51, 72))


def test_dice_with_any_faces_have_one_form_and_one_order():
    assert DiceWar("d6:5:4:3:2:1 + d6", "D9:2:4:9:4:2,2d2:2:4:4:9:9").sides == DiceWar("2d6", "3d2:2:4:4:9:9").sides
    assert DiceWar("d4+d0:4+d1:1:2:2:3:3+d3+d2:2+d0:0+d2", 1).a == "d0:0+d2+d2:2+d3+d1:1:2:2:3:3+d0:4+d4"


def test_need_does_not_skip_counts_under_a_house_rule():
    (found,) = need(DiceWar, 4, "90%", limit=3)
    chances = [solve(DiceWar(dice, 4, limit=3)).odds["a"] for dice in range(12)]
    assert found["chance"] == next(chance for chance in chances if chance >= Fraction(9, 10))


def test_a_house_rule_is_shown_only_when_it_is_changed():
    assert BloodDice(cap="off", turns="together").rules == {"faces-a": "1:2:2:1", "faces-b": "1:2:2:1"}
    assert list(BloodDice(runes_b="once", match=2).rules.items())[2:] == [("runes-b", "once"), ("match", "2")]
    assert [row["cap"] for row in table(BloodDice, 2, 2, vary={"cap": "off,1..2"})] == ["off", "1", "2"]


@pytest.mark.parametrize(
    "game",
    [
        *(BloodDice(1, 1, **{name: value}) for name, value in [("cap", 1), ("turns", "alternate"), ("runes", "once")]),
        *(DiceWar(2, 2, **{name: value}) for name, value in [("ties", "lost"), ("beaten", "removed"), ("limit", 3)]),
        BloodDice(1, 1, match=1),
    ],
    ids=repr,
)
def test_a_formula_never_ignores_a_house_rule(game):
    with pytest.raises(InputError, match="Leave it out"):
        formula(game)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: BloodDice(cap=0), "from 1 up, or off"),
        (lambda: DiceWar(limit=-1), "from 1 up, or off"),
        (lambda: DiceWar(match="1.5"), "from 1 up"),
        (lambda: DiceWar("d3:", 1), "two or more"),
        (lambda: DiceWar("d-1:3", 1), "from 0 up"),
        (lambda: BloodDice(packs=2), "markov new"),
        (lambda: formula(DiceWar, ties="lost"), "house rule"),
    ],
)
def test_impossible_values_get_a_clear_message(make, words):
    with pytest.raises(InputError, match=words):
        make()
