"""The spread of a score."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from random import Random

import pytest

import markov
from markov import BloodDice, Chance, DiceWar, End, InputError, length, score, survivors, table


@dataclass
class Ability:
    """The highest three of some dice."""

    dice: int = 4

    def start(self):
        return 0

    def round(self, state, dice):
        return End(sum(dice.pool(self.dice, 6)[:3]))


def test_outcomes_that_are_numbers_are_the_score():
    ways = Counter(sum(sorted(faces)[1:]) for faces in product(range(1, 7), repeat=4))
    found = score(Ability(), 15)
    assert found.chances == [(total, Fraction(ways[total], 1296)) for total in range(3, 19)]
    assert (found.mean, found.at_least, found.percentiles[50]) == (Fraction(15869, 1296), Fraction(25, 108), 12)


@dataclass
class Steps:
    steps: dict

    def start(self):
        return 0

    def step(self, state):
        return self.steps[state]


@pytest.mark.parametrize("seed", range(15))
def test_random_games_with_negative_and_fractional_scores(seed):
    random, steps = Random(seed), {}

    def points():
        return random.choice([None, Fraction(random.randint(-6, 6), random.randint(1, 3))])

    for state in range(6):
        steps[state] = Chance({random.randint(state + 1, 7): random.randint(1, 5) for _ in range(3)}, score=points())
    steps |= {6: End("a", score=points()), 7: End("b", score=1)}
    expected = defaultdict(Fraction)

    def walk(state, total, chance):
        step = steps[state]
        if isinstance(step, End):
            expected[total + (step.score or 0)] += chance
        for target, weight in getattr(step, "weights", {}).items():
            walk(target, total + (step.score or 0), chance * weight / sum(step.weights.values()))

    walk(0, 0, Fraction(1))
    steps[0] = Chance(steps[0].weights, score=steps[0].score or 0)
    found, bounded = score(Steps(steps), "-1/2"), score(Steps(steps), -0.5, bounds=True)
    assert found.chances == sorted(expected.items())
    assert found.variance == sum(p * x**2 for x, p in expected.items()) - found.mean**2
    assert found.at_least == sum(p for x, p in expected.items() if x >= -0.5)
    assert found.variance in bounded.variance
    assert found.at_least in bounded.at_least
    assert found.percentiles == bounded.percentiles
    assert sum(bar.chance for bar in found.histogram(5)) == pytest.approx(1, abs=0.003)


@pytest.mark.parametrize("each", [1, -1, Fraction(1, 2)])
def test_a_score_with_no_end_of_values(each):
    # A geometric number of rounds, with a chance of 1/4 to stop, and then a prize of 10.
    game = Steps({0: Chance({0: 3, 1: 1}, score=each), 1: End("a", score=10)})
    found, bounded = score(game, 10 + 100 * each), score(game, 10 + 100 * each, bounds=True)
    assert (found.mean, found.variance) == (10 + 4 * each, 12 * each**2)
    assert found.at_least == (Fraction(3, 4) ** 99 if each > 0 else 1 - Fraction(3, 4) ** 100)
    assert found.percentiles[50] == 10 + 3 * each
    assert dict(found.chances)[10 + 2 * each] == Fraction(3, 16)
    assert "stops where the rest is rare" in found.notes[0]
    assert found.variance in bounded.variance
    assert found.at_least in bounded.at_least


def test_a_score_that_wanders_both_ways_has_only_bounds():
    game = Steps({0: Chance({1: 1, 2: 1, 3: 2}), 1: Chance({0: 1}, 0, 1), 2: Chance({0: 1}, 0, -1), 3: End("a")})
    exact, bounded = score(game, 1), score(game, 1, bounds=True)
    assert (exact.mean, exact.variance, exact.at_least, exact.chances) == (0, 1, None, [])
    assert "--bounds" in exact.notes[0]
    # The generating function is 2 / (4 - z - 1/z), whose constant term is 1 / √3.
    level = dict(bounded.chances)[0]
    assert Fraction(level.low) ** 2 < Fraction(1, 3) < Fraction(level.high) ** 2
    assert float(bounded.at_least) == pytest.approx((1 - 3**-0.5) / 2, abs=1e-9)


@pytest.mark.parametrize(
    ("game", "least", "words"),
    [
        (BloodDice(2, 2), None, "has no score"),
        (Ability(), "lots", "Cannot read 'lots'"),
        (Steps({0: Chance({1: 1, 2: 1}), 1: End(3), 2: Chance({2: 1})}), None, "may never end"),
    ],
)
def test_what_has_no_answer_is_refused(game, least, words):
    with pytest.raises(InputError, match=words):
        score(game, least)


def test_a_table_has_the_same_figures():
    rows = table(Ability, vary={"dice": [3, 4]}, show="score_at_least_15,score-median")
    assert [(row["score_at_least_15"], row["score_median"]) for row in rows] == [
        (Fraction(20, 216), 10),
        (Fraction(25, 108), 12),
    ]


def test_outcomes_that_are_numbers_are_listed_in_order():
    game = Steps({0: Chance({1: 1, 2: 1, 3: 1}), 1: End(44), 2: End(7), 3: End(36)})
    assert list(markov.solve(game).odds)[4:] == [7, 36, 44]


def test_how_rarely_a_game_lasts_longer():
    class Craps:
        def start(self):
            return 0

        def round(self, point, dice):
            total = dice.total(2, 6)
            if not point:
                return total if total in (4, 5, 6, 8, 9, 10) else 0
            return End("out") if total == 7 else 0 if total == point else point

    # The record hand of 154 rolls has the well-known chance of 1 in 5.59 billion.
    assert round(1 / length(Craps(), 153).at.longer / 10**7) == 559


def test_the_mean_left_counts_lost_games_too():
    assert survivors(DiceWar(1, 3)).mean_left == {"a": 1, "b": 3}  # a fair game keeps each side's mean


def test_each_kind_of_spread_is_drawn():
    pytest.importorskip("matplotlib")
    assert len(markov.plot(score(Ability())).axes[0].patches) == 16
    assert len(markov.plot(table(Ability, show="all")).axes[0].patches) == 16
    assert [bar.get_height() for bar in markov.plot(survivors(DiceWar(1, 3))).axes[0].patches] == [25, 75]


def test_a_heat_map_has_an_even_colour_only_where_half_is_even():
    pytest.importorskip("matplotlib")
    maps = (markov.plot(table(game, "1..6", "1..6")).axes[0].images[0].cmap.name for game in (DiceWar, BloodDice))
    assert list(maps) == ["RdBu", "Blues"]


def test_scores_too_large_for_floats():
    game = Steps({0: Chance({0: 1, 1: 1}, score=10**400), 1: End("a")})
    assert score(game, 3 * 10**400).at_least == Fraction(1, 4)


def test_scores_that_are_floats_are_shown_rounded(markov, tmp_path):
    (tmp_path / "thirds.py").write_text(
        "from markov import End\n"
        "class Thirds:\n"
        "    def start(self): return 0\n"
        "    def round(self, state, dice): return End(dice.roll(2) / 3)\n"
    )
    assert "0.3333  0.3333  0.3333  0.6667" in markov("score", tmp_path / "thirds.py").out


def test_a_few_scores_that_lie_far_apart_have_a_bar_each():
    prizes = {1: End("a", score=-1), 2: End("a", score=24), 3: End("a", score=999)}
    bars = score(Steps({0: Chance({1: 5, 2: 2, 3: 1}), **prizes})).histogram(20)
    assert bars == [(-1, -1, 5 / 8), (24, 24, 2 / 8), (999, 999, 1 / 8)]
