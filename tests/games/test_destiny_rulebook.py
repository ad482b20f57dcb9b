"""The rule book as a designer gets it: on its own, through the general engine."""

from fractions import Fraction
from random import Random

import pytest

from markov import DestinyBattle, InputError, simulate, solve, table
from markov.games.destiny.rulebook import DiceOfDestiny
from support import sample

# From a separate brute-force solver: the squads, the settings, A's chance and the mean length.
HOUSE_RULES = [
    ("10 Q K", "9 8 A", {"queen": "+2"}, "28651906724005339/35244428615345664", "1495643037307923/489505952990912"),
    ("10 Q K", "9 8 A", {"queen": "off"}, "257774787863472761/540095734138190976", "1697309902941071/625110803400684"),
    (
        "10 Q K",
        "9 8 A",
        {"king": "theirs"},
        "34622023103012275/38710327962115578",
        "39426700340063187/12903442654038526",
    ),
    ("10 Q K", "9 8 A", {"king": "off"}, "4235758107/5614740398", "7975869444/2807370199"),
    ("10 Q K", "9 8 A", {"ace": "off"}, "621117929585963/648839400392880", "6258264585333/3003886112930"),
    (
        "10 Q K",
        "9 8 A",
        {"troop": "lowest"},
        "25274923161482913422735/27404494045903861826976",
        "197759360993417582193/63436328809962643118",
    ),
    (
        "7 K K",
        "8 5 K",
        {"king": "either"},
        "11012602422618356153803404936739/24943702178068181600571066120192",
        "83708183959158536661859475701/43305038503590593056546989792",
    ),
    (
        "7 K K",
        "8 5 K",
        {"king": "theirs", "play": "simple"},
        "57748214631185871314987/154844499050307022017024",
        "328917825195885531523/179218170197114608816",
    ),
    ("8 J K", "9 K A", {"jack": "troops"}, "3847347867647/8671762252062", "31018674741389/15416466225888"),
]


def book(a, b, play="optimal", **settings):
    return DiceOfDestiny(a, b, play_a=play, play_b=play, **settings)


@pytest.mark.parametrize("game", [book, DestinyBattle])
@pytest.mark.parametrize(("a", "b", "settings", "win", "mean"), HOUSE_RULES)
@pytest.mark.slow
def test_house_rules_give_the_reference_values(game, a, b, settings, win, mean):
    result = solve(game(a, b, **settings))
    assert (result.odds["a"], result.odds["draw"], result.mean) == (Fraction(win), 0, Fraction(mean))


def test_it_deals_unknown_cards_from_one_pack():
    fast, slow = (solve(game("x ?", "7", dice_a="1d2", dice_b="1d3")) for game in (DestinyBattle, DiceOfDestiny))
    assert (fast.odds, fast.mean) == (slow.odds, slow.mean)


def test_a_changed_rule_is_one_method():
    class LowWins(DiceOfDestiny):
        def behind(self, a_score, b_score):
            return super().behind(b_score, a_score)

    assert solve(LowWins("9", "7")).odds["a"] == solve(DiceOfDestiny("7", "9")).odds["a"]


def test_a_subclass_that_starts_elsewhere_is_solved_from_there():
    class Elsewhere(DestinyBattle):
        def start(self):
            return DestinyBattle("7", "7").start()

    assert solve(Elsewhere("10", "2")).odds["a"] == Fraction(1, 2)


@pytest.mark.parametrize("settings", [{"a": "7 Z"}, {"b": ""}, {"dice_a": "0d6"}, {"dice_b": "six"}, {"queen": "+"}])
def test_what_it_cannot_read_is_refused(settings):
    with pytest.raises(InputError, match="Cannot read"):
        dict(solve(DiceOfDestiny(**settings)).odds)


@pytest.mark.parametrize(("a", "b"), [("5", "5"), ("5 K", "5 K A"), ("6 5", "5 5"), ("J", "7"), ("Q", "K")])
@pytest.mark.parametrize("ties", ["count", "free"])
def test_battles_that_never_end_or_never_begin(a, b, ties):
    fast, slow = (solve(game(a, b, dice_a="1d1", dice_b="1d1", ties=ties)) for game in (DestinyBattle, DiceOfDestiny))
    assert (fast.odds, fast.mean) == (slow.odds, slow.mean)


@pytest.mark.parametrize("seed", range(sample(60)))
def test_the_fast_solver_equals_the_rule_book_where_battles_are_often_foregone(seed):
    random = Random(seed)
    a, b = (" ".join([random.choice("2345"), *random.choices("25JQKKA", k=random.randint(0, 2))]) for _ in "ab")
    plays = {f"play_{side}": random.choice(["optimal", "optimal", "simple", "greedy"]) for side in "ab"}
    dice = dict.fromkeys(("dice_a", "dice_b"), random.choice(["1d1", "1d2", "1d3"]))
    fast, slow = (solve(game(a, b, **plays, **dice)) for game in (DestinyBattle, DiceOfDestiny))
    assert (fast.odds, fast.mean) == (slow.odds, slow.mean)


def test_a_side_that_cannot_win_spends_its_king_to_have_it_over():
    # 2 + 1d2 at best ties with 3 + 1d2, one time in four, and the King then ends half of those rounds.
    game = DestinyBattle("2 K", "3", dice="1d2")
    assert solve(game).mean == 1 + Fraction(1, 8) * Fraction(4, 3)
    assert table(DestinyBattle, ["2 K", "3 K"], "3", dice="1d2", show="mean")[0]["mean"] == solve(game).mean
    played = simulate(game, 4000, seed=1).mean
    assert played.low < solve(game).mean < played.high
