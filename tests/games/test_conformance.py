"""What must hold for every registered game. A new game is covered as soon as it is in the registry."""

import math
import pickle
from collections import Counter

import pytest

from markov import check, export, length, simulate, solve, survivors, table
from markov.games import GAMES, find_game
from support import plain


def variants(kind):
    """The game's example, under its defaults and under each other value of each setting."""
    game = kind(*kind.example_sides)
    others = {
        variant.rules: variant.cause for variant in game.settings.other_readings() if variant.rules != game.settings
    }
    yield pytest.param(game, id=kind.name)
    for rules, cause in others.items():
        yield pytest.param(kind.between(*game.sides, rules), id=f"{kind.name}-{cause}")


every_game = pytest.mark.parametrize("game", [each for kind in GAMES for each in variants(kind)])


def mirrored(game):
    flip = {"a": "b", "b": "a"}
    rules = {
        name[:-1] + flip[name[-1]] if name[-2:] in ("-a", "-b") else name: flip.get(v, v)
        for name, v in game.rules.items()
    }
    return type(game)(game.b, game.a, **rules)


@pytest.mark.parametrize("kind", GAMES)
def test_it_is_found_by_either_name(kind):
    assert find_game(kind.name.upper()) is find_game(kind.title.replace(" ", "_")) is kind


@every_game
def test_its_echo_reads_back_as_the_same_game(game):
    assert type(game)(game.a, game.b, **game.rules) == game
    assert eval(repr(game), {type(game).__name__: type(game)}) == game == pickle.loads(pickle.dumps(game))


@every_game
def test_the_odds_add_up_and_swap_with_the_sides(game):
    result, swapped = solve(game), solve(mirrored(game))
    assert sum(result.odds.values()) == 1
    assert (result.odds["a"], result.odds["b"], result.mean) == (swapped.odds["b"], swapped.odds["a"], swapped.mean)


@every_game
def test_its_answers_are_those_of_its_steps(game):
    fast, slow = solve(game), solve(plain(game))
    assert (fast.odds, fast.mean, fast.variance, fast.at(3)) == (slow.odds, slow.mean, slow.variance, slow.at(3))


@every_game
def test_survivors_add_up_to_the_odds(game):
    result, totals, so_far = solve(game), Counter(), Counter()
    for position in survivors(game).positions:
        totals[position.outcome] += position.chance
    assert totals == +Counter(result.odds)
    for position in survivors(game, after=12).positions:
        so_far[position.outcome] += position.chance
    assert so_far.total() == 1
    assert all(so_far[outcome] == chance for outcome, chance in result.at(12).within.items())


@every_game
def test_lengths_add_up_to_the_odds(game):
    result, lengths = solve(game), length(game, at=12)
    assert sum(result.odds[end] * mean for end, mean in lengths.mean_given.items() if mean) == result.mean
    assert sum(result.at(rounds).exactly["a"] for rounds in range(13)) == lengths.at.within["a"]
    late = result.at(3 * lengths.percentiles[99])
    assert all(0 <= result.odds[end] - chance < 1e-4 for end, chance in late.within.items())


@every_game
def test_a_table_holds_its_odds(game):
    rows = table(type(game), [game.a, game.b], [game.b, game.a], show="win_a,mean,median", **game.rules)
    result = solve(game)
    assert list(rows[0].values()) == [game.a, game.b, result.odds["a"], result.mean, result.percentile(50)]


@every_game
def test_its_simulator_passes_the_check(game, tmp_path):
    with open(tmp_path / "log.csv", "w") as log:
        played = simulate(game, 600, seed=1, log=log)
    report = check(game, tmp_path / "log.csv")
    assert (report.verdict, report.counts) == ("consistent", played.counts)
    assert math.isclose(report.expected_rounds, 600 * solve(game).mean, rel_tol=1e-4)


@every_game
def test_its_states_have_names_of_their_own(game):
    assert "#" not in export(game, "csv")
