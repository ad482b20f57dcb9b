import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov import BloodDice, DestinyBattle, DiceWar, InputError, LimitError, MarkovError
from markov.games import all_games, find_game
from markov.model.game_type import type_of
from markov.model.model import adapt


@pytest.mark.parametrize(
    ("game", "canonical", "spellings"),
    [
        (DiceWar, "6d6+d12", ["6D6 + 1d12", "d12+3d6+3d6", "6d6, d12", "6d6 d12 0d20", "6+d12", "5 + d12 + d6"]),
        (DiceWar, "1000d6", [1000, "1,000", " 1000 ", "\uff11\uff10\uff10\uff10"]),
        (DiceWar, "0", [0, "0d6"]),
        (BloodDice, "6", [6, "06"]),
        (
            DestinyBattle,
            "10 9 K",
            ["k,9,10", "10-9-K", "T9K", "109K", "10♠ 9h Kd", "10♥\ufe0f9♣\ufe0fK", "ten nine king"],
        ),
        (DestinyBattle, "6 A", ["six ace", "As 6c", "Ace of Spades, 6"]),
        (DestinyBattle, "2 J Q x ?", ["?XqJ2"]),
    ],
)
def test_spellings(game, canonical, spellings):
    assert {game(side, side).a for side in spellings} == {canonical}


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: DiceWar("6x6", 1), "Did you mean '6d6'"),
        (lambda: DiceWar("6d6+2", 1), "Did you mean '2d6'"),
        (lambda: DiceWar("6d6+1", 1), "more dice or a bonus"),
        (lambda: DiceWar("6+d12+1", 1), "more dice or a bonus"),
        (lambda: DiceWar("6+1", 1), "more dice or a bonus"),
        (lambda: DiceWar("6 d12", 1), "Cannot read '6'"),
        (lambda: DiceWar("6+", 1), "Cannot read"),
        (lambda: DiceWar("3d0", 1), "no sides"),
        (lambda: DiceWar(-1, 1), "whole number"),
        (lambda: DiceWar(2.5, 1), "whole number"),
        (lambda: DiceWar(3), "both sides, or neither"),
        (lambda: DiceWar(tie="free"), "Did you mean 'ties'"),
        (lambda: DiceWar(ties="fre"), "Did you mean 'free'"),
        (lambda: BloodDice(True, 1), "whole number"),
        (lambda: BloodDice(faces="1:2:3"), "four counts"),
        (lambda: BloodDice(faces="0:0:6:0"), "not a rune"),
        (lambda: BloodDice(faces="1:1:1:1", sixth="blank"), "same thing"),
        (lambda: DestinyBattle(), "both sides"),
        (lambda: DestinyBattle("10 quen", "2"), "Did you mean 'queen'"),
        (lambda: DestinyBattle("1", "2"), "Did you mean 'A'"),
        (lambda: DestinyBattle("", "2"), "1 to 6"),
        (lambda: DestinyBattle("2345678", "2"), "1 to 6"),
        (lambda: DestinyBattle("7 *", "2"), "only for `table`"),
        (lambda: DestinyBattle("KKK", "KKx"), "One pack"),
        (lambda: DestinyBattle("2", "2", dice="0d6"), "one or more"),
    ],
)
def test_mistakes_are_named(make, words):
    with pytest.raises(InputError, match=words):
        make()


def test_a_number_of_thousands_of_digits_is_past_a_limit():
    with pytest.raises(LimitError, match="5,001 digits"):
        BloodDice(10**5000, 1)


def test_settings_ignore_case_and_one_sides_form_overrides_both():
    assert DiceWar(PICK_B="Optimal", pick="random").rules == {"ties": "count", "pick-a": "random", "pick-b": "optimal"}
    assert BloodDice(faces_a="2:2:1:1", sixth="blank").rules == {"faces-a": "2:2:1:1", "faces-b": "1:2:1:2"}


def test_squads_beyond_one_pack_get_a_note():
    assert "5 of Q" in adapt(DestinyBattle("QQQ2", "QQ2")).notes()[0]


@given(st.sampled_from([each.cls for each in all_games()]), st.text("0123456789dD+, -.xJQK?*:é♠\n", max_size=8))
def test_any_text_is_read_or_refused(game, text):
    try:
        read = game(text, game.about.example_sides[1])
    except MarkovError:
        return
    assert game(read.a, read.b) == read


@pytest.mark.parametrize("game", [each.cls for each in all_games()])
def test_a_game_is_found_by_its_name_and_by_its_title(game):
    assert find_game(game.about.name) is find_game(game.about.title) is type_of(game)


def test_a_long_exponent_is_refused_however_it_is_grouped(markov):
    assert markov("need", "war", 6, "--chance", "1e-99_999_999").status == 2
