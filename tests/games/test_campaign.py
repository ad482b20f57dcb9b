from collections import Counter, deque
from dataclasses import replace
from math import ceil, comb

import pytest
from scipy.stats import binom, binomtest

from markov import DestinyBattle, InputError, campaign
from markov.games.destiny.campaign import estimated_percentile, evenness
from markov.games.destiny.referee import PACK, Referee, WholeGame, even_shares
from markov.games.destiny.rulebook import ACE, KING, QUEEN
from markov.games.destiny.settings import DestinyRules
from markov.model.random_source import RandomSource
from markov.testing import assert_matches


def games(players, count, squad=3, **settings):
    luck = RandomSource(3)
    referee = Referee(DestinyRules.of(settings.items()), luck)
    return (WholeGame(even_shares(players), referee, luck, squad) for _ in range(count))


@pytest.mark.parametrize("players", [2, 3, 5, 52])
@pytest.mark.parametrize("settings", [{"jack": "any", "dice": "1d4"}, {"play": "greedy", "queen": "off", "squad": 5}])
def test_there_are_always_52_cards(players, settings):
    for game in games(players, 4, **settings):
        while max(game.holdings()) < 52:
            game.battle()
            cards = [card for deck in game.decks for card in deck] + (game.squad.cards if game.squad else [])
            assert Counter(cards) == Counter(PACK)


@pytest.mark.slow
def test_the_first_battle_fits_the_exact_odds():
    settings = {"play_a": "greedy", "play_b": "simple", "dice": "1d6"}
    results = [game.battle() for game in games(2, 6_000, **settings)]
    assert_matches(DestinyBattle("? ? ?", "? ? ?", **settings), results, detect="4%")


def test_a_champion_keeps_its_dice_and_retires_after_three_wins():
    (game,) = games(3, 1)
    game.decks = [deque([10, QUEEN, KING, 2, 2, 2]), deque([ACE] * 6), deque([KING] * 3)]
    assert (game.battle(), game.squad.cards, game.squad.kept_queens, game.holdings()) == ("a", [10, KING], 1, [9, 3, 3])
    assert (game.battle(), game.challenger, game.wins) == ("a", 2, 2)
    assert (game.battle(), game.challenger, game.squad, game.wins) == ("a", 1, None, 0)
    assert sorted(list(game.decks[0])[-2:]) == [10, KING]


def test_when_time_runs_out_most_cards_wins():
    result = campaign(3, 200, battles=1, seed=1, play="simple")
    assert (result.out_of_time.estimate, result.battles.estimate, result.wins[2].estimate) == (1, 1, 0)
    assert sum(each.estimate for each in (*result.wins, result.draw)) == pytest.approx(1)
    assert result == campaign(3, 200, battles=1, seed=1, play="simple")


@pytest.mark.parametrize(("queen", "cards", "kept"), [("+2", [10, KING], 1), ("off", [10, QUEEN, KING], 0)])
def test_a_champion_keeps_a_queens_bonus_or_else_the_card(queen, cards, kept):
    (game,) = games(3, 1, queen=queen)
    game.decks = [deque([10, QUEEN, KING]), deque([ACE] * 6), deque([KING] * 3)]
    assert (game.battle(), game.squad.cards, game.squad.kept_queens) == ("a", cards, kept)


def test_the_first_battle_of_single_cards_fits_the_exact_odds_and_lengths():
    played = [(game.battle(), game.rounds) for game in games(2, 3_000, squad=1)]
    assert_matches(DestinyBattle("?", "?"), played, detect="5%")


def test_a_handicap_shows_in_the_deal_and_in_the_gaps():
    result = campaign(cards=[6, 40, 6], games=30, battles=1, seed=1, play="simple")
    assert (result.players, result.wins[1].estimate, result.gaps.beyond_noise) == (3, 1, True)
    assert result.gaps.p_value == pytest.approx(6 / 3**30)


def test_each_variant_is_the_campaign_under_its_rules():
    varied = campaign(3, 5, seed=2, play="simple", vary={"dice_a": "2d6,3d6"})
    alone = campaign(3, 5, seed=2, play="simple", dice_a="3d6")
    assert varied[1] == replace(alone, variant={"dice-a": "3d6"})
    assert (varied[0].notes, "whoever is champion" in alone.notes[0]) == ([], True)


def test_minutes_are_rounds_at_the_pace():
    lengths = campaign(games=80, battles=3, seed=1, pace=30, play="simple").lengths
    assert lengths["battles"] == ((3, 3, 3),) * 3
    assert [tuple(2 * each for each in figure) for figure in lengths["minutes"]] == list(lengths["rounds"])


@pytest.mark.parametrize("percent", [50, 95])
@pytest.mark.parametrize("count", [1, 5, 6, 71, 72, 100, 1_000, 20_001])
def test_a_percentile_lies_between_the_ranks_that_the_binomial_gives(count, percent):
    low, high = binom.ppf(0.025, count, percent / 100), binom.ppf(0.975, count, percent / 100) + 1
    expected = (ceil(count * percent / 100), low, high) if low >= 1 and high <= count else None
    assert estimated_percentile(dict.fromkeys(range(1, count + 1), 1), percent) == expected


@pytest.mark.parametrize("wins", [(0, 0), (5, 5), (0, 9), (463, 537), (49_000, 51_000)])
def test_the_gap_between_two_players_is_tested_as_a_coin(wins):
    expected = binomtest(wins[0], sum(wins)).pvalue if any(wins) else 1
    assert evenness(wins) == pytest.approx(expected, rel=1e-6)


def test_equal_players_seldom_show_gaps():
    splits = [(a, b, 30 - a - b) for a in range(31) for b in range(31 - a)]
    alarms = sum(comb(30, a) * comb(30 - a, b) for a, b, c in splits if evenness((a, b, c)) <= 0.05)
    assert 0.01 < alarms / 3**30 <= 0.05


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"players": 1}, "players"),
        ({"players": 53}, "at most 52"),
        ({"games": 0}, "games"),
        ({"vary": {"dice": "2d6,2d1"}}, "one-sided"),
        ({"squad": 0}, "squad"),
        ({"squad": 7}, "1 to 6"),
        ({"cards": [30, 30]}, "add up to"),
        ({"cards": [52]}, "two or more"),
        ({"cards": [52, 0]}, "number of cards"),
        ({"cards": "30,22"}, "a number for each"),
        ({"cards": [30, 22], "players": 3}, "3 players"),
        ({"pace": 0}, "seconds"),
        ({"pace": float("nan")}, "seconds"),
        ({"vary": {"king": "own"}, "king": "off"}, "both fixed and varied"),
    ],
)
def test_a_bad_campaign_is_refused(keywords, words):
    with pytest.raises(InputError, match=words):
        campaign(**keywords)
