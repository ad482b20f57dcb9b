"""What must hold for every game: each task gives answers that agree with every other task's.

A new game in the registry is covered at once, under each value of each of its settings.
"""

import csv
import io
import math
import pickle
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

import pytest

import markov
from markov import (
    BloodDice,
    Chance,
    Choice,
    DestinyBattle,
    DiceWar,
    End,
    InputError,
    advise,
    check,
    export,
    length,
    need,
    simulate,
    solve,
    survivors,
    table,
)
from markov.examples.risk import Risk
from markov.examples.shut_the_box import ShutTheBox
from markov.examples.threes import Threes
from markov.games import all_games, find_game
from markov.games.blood import rulebook as blood
from markov.games.war import rulebook as war
from markov.model.game_type import type_of
from markov.model.model import adapt
from markov.model.random_source import RandomSource
from markov.simulation.simulators import AnyGameSimulator
from support import Rule

SMALL_SIDES = {BloodDice: (3, 2), DiceWar: ("d4+d6", "2d6")}


def variants(kind):
    """The game under its defaults, and with each setting changed. A setting for one side is tried for A."""
    game = kind(*SMALL_SIDES.get(kind, kind.about.example_sides))
    yield pytest.param(game, id=kind.about.name)
    tried = {game.settings}
    for name, setting in game.settings.names().items():
        for value in setting.likely if setting.is_open else setting.values:
            with suppress(InputError):
                rules = kind.about.rules_type.of([(name, value)])
                if rules not in tried and not name.endswith("-b") and not (value.isdecimal() and int(value) > 2):
                    tried.add(rules)
                    yield pytest.param(kind.between(game.sides, rules), id=f"{kind.about.name}-{name}={value}")


class HeadStart(BloodDice):
    def start(self):
        return self.sides[0] + 1, self.sides[1]


class LastDieFlees(DiceWar):
    def step(self, state):
        return End("fled") if self.holdings(state)[1].left == 1 else super().step(state)


class NoDraws(DestinyBattle):
    def step(self, state):
        step = super().step(state)
        return End("b") if step == End("draw") else step


@dataclass
class Leaps:
    """A bare `step` game, with a choice and with steps of no time."""

    a: int = 3
    b: int = 2

    def start(self):
        return "choose", self.a, self.b

    def step(self, state):
        phase, a, b = state
        if a <= 0 or b <= 0:
            return End("a" if a > 0 else "b")
        if phase == "choose":
            return Choice("a", {"walk": ("walk", a, b), "leap": ("leap", a, b)})
        if phase == "b":
            return Chance({("choose", a - 1, b): 1, ("choose", a, b): 1}, rounds=0)
        return Chance({("b", a, b - 1): 2, ("b", a, b): 1} if phase == "walk" else {("b", a, b - 2): 1, ("b", a, b): 2})


LIBRARY = [each for kind in [each.cls for each in all_games()] for each in variants(kind)]
OTHERS = [
    HeadStart(2, 2, cap=1),
    LastDieFlees(2, 3),
    NoDraws("7 J K", "8 A", dice="1d4"),
    Leaps(),
    Risk(4, 3),
    ShutTheBox(tiles=5),
    blood.BloodDice(2, 3, turns="alternate"),
    war.DiceWar("d4+d8", "2d6", pick_a="optimal", ties="free"),
]
library_game = pytest.mark.parametrize("game", LIBRARY)
every_game = pytest.mark.parametrize("game", LIBRARY + [pytest.param(each, id=type(each).__name__) for each in OTHERS])


def mirrored(game):
    flip = {"a": "b", "b": "a"}
    rules = {
        name[:-1] + flip[name[-1]] if name[-2:] in ("-a", "-b") else name: flip.get(v, v)
        for name, v in game.rules.items()
    }
    return type(game)(game.b, game.a, **rules)


@pytest.mark.parametrize("kind", [each.cls for each in all_games()])
def test_it_is_found_by_either_name(kind):
    assert find_game(kind.about.name.upper()) is find_game(kind.about.title.replace(" ", "_")) is type_of(kind)


@library_game
def test_its_echo_reads_back_as_the_same_game(game):
    assert type(game)(game.a, game.b, **game.rules) == game
    assert eval(repr(game), {type(game).__name__: type(game)}) == game == pickle.loads(pickle.dumps(game))


@library_game
def test_the_odds_add_up_and_swap_with_the_sides(game):
    result, swapped = solve(game), solve(mirrored(game))
    assert sum(result.odds.values()) == 1
    is_mirrored = [result.odds["a"], result.odds["b"], result.mean] == [*map(swapped.odds.get, "ba"), swapped.mean]
    assert is_mirrored != (game.rules.get("turns") == "alternate")  # A always attacks first


@every_game
def test_its_answers_are_those_of_its_steps(game):
    model = adapt(game)
    fast, slow = solve(game), solve(Rule(model.start(), model.step))
    assert (fast.odds, fast.mean, fast.variance, fast.at(3)) == (slow.odds, slow.mean, slow.variance, slow.at(3))


@every_game
def test_survivors_add_up_to_the_odds(game):
    if type(game).__name__ == "ShutTheBox":
        pytest.skip("it ends in a round that has rolled")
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
    model, result = adapt(game), solve(game)
    sides = ([model.a, model.b], [model.b, model.a]) if model.a else ()
    rows = table(type(game), *sides, show="win_a,mean,median", **model.rules)
    assert list(rows[0].values()) == [model.a, model.b, result.odds["a"], result.mean, result.percentile(50)]


@pytest.mark.parametrize("game", [BloodDice, DiceWar, HeadStart, Leaps, Risk, blood.BloodDice])
def test_need_finds_the_first_row_of_a_table_that_is_enough(game):
    first = next(row for row in table(game, "0..6", 2) if row["win_a"] >= Fraction(3, 5))
    (found,) = need(game, 2, "60%")
    assert (found["a"], found["chance"]) == (first["a"], first["win_a"])


@pytest.mark.parametrize("game", [DiceWar("d4+d8", "2d6", pick_a="optimal"), OTHERS[3], OTHERS[-1]], ids=repr)
def test_the_best_move_keeps_the_chance_to_win(game):
    advice = advise(game)
    assert advice.best.chance == max(move.chance for move in advice.moves) == solve(game).odds["a"]


@pytest.mark.parametrize("game", [BloodDice(2, 2), *OTHERS[:2], Risk()], ids=repr)
def test_there_is_no_advice_without_a_choice(game):
    with pytest.raises(InputError, match="choice"):
        advise(game)


@every_game
def test_its_simulator_passes_the_check(game, tmp_path):
    with open(tmp_path / "log.csv", "w") as log:
        played = simulate(game, 600, seed=1, log=log)
    report = check(game, tmp_path / "log.csv")
    assert (report.verdict, report.counts) == ("consistent", played.counts)
    assert math.isclose(report.expected_rounds, 600 * solve(game).mean, rel_tol=1e-4)


@every_game
def test_an_export_is_a_chain_whose_states_have_names_of_their_own(game):
    text, leaving = export(game, "csv"), defaultdict(Fraction)
    for row in csv.DictReader(io.StringIO(text)):
        leaving[row["from"]] += Fraction(row["probability"] or 1)
    assert "#" not in text
    assert set(leaving.values()) == {1}


@pytest.mark.parametrize("game", [Threes(2), Threes(4)], ids=repr)
def test_the_spread_of_its_score_is_that_of_simulated_games(game):
    exact, games = markov.score(game), 3000
    simulator = AnyGameSimulator(adapt(game), RandomSource(1))
    seen = Counter(simulator.play(1000).score or 0 for _ in range(games))
    assert seen.keys() <= dict(exact.chances).keys()
    gaps = accumulate(seen[points] / games - chance for points, chance in exact.chances)
    assert max(map(abs, gaps)) < 0.036  # by Dvoretzky, Kiefer and Wolfowitz, but for one seed in a thousand
