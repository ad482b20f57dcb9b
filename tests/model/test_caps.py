"""A simulator's total that grows without end is solved exactly if it is only compared."""

import runpy
from fractions import Fraction
from random import Random, randint
from textwrap import indent

import pytest
from every_way import by_trying_every_way

from markov import InputError, solve
from markov.model.model import adapt
from markov.model.rounds.follow import Rounds
from support import sample


@pytest.fixture(autouse=True)
def with_no_second_chance(monkeypatch):
    """The guard would otherwise hide a fault, by merging less."""
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))


def exploding():
    total = face = randint(1, 6)
    while face == 6:
        face = randint(1, 6)
        total += face
    return total


def hits_a_target():
    return exploding() + 1 >= 16  # two sixes, and then 3 or more


def takes_the_better():
    return min((max(exploding(), exploding()) - 1) // 6, 2)


def kills_at_one_blow():
    health = 10
    health -= 2 * exploding()
    return max(health, 0) == 0


def beats_a_rising_target():
    target = 3
    target += randint(1, 2)
    return exploding() >= target


@pytest.mark.slow
@pytest.mark.parametrize(
    ("play", "outcome", "chance"),
    [
        (hits_a_target, "a", Fraction(1, 36) * Fraction(4, 6)),
        (takes_the_better, 2, 1 - Fraction(35, 36) ** 2),
        (kills_at_one_blow, "a", Fraction(1, 3)),
        (beats_a_rising_target, "a", (Fraction(3, 6) + Fraction(2, 6)) / 2),
    ],
)
def test_an_exploding_die_needs_no_cap(play, outcome, chance):
    assert solve(play).odds[outcome] == chance


@pytest.mark.slow
def test_two_totals_that_both_grow_are_refused():
    def play():
        return exploding() > exploding()

    with pytest.raises(InputError, match="`total` grows without end"):
        _ = solve(play).odds


@pytest.mark.slow
def test_what_falls_without_end_is_shown_a_floor():
    def play():
        purse = 0
        while randint(0, 1):
            purse -= 2
        return purse

    with pytest.raises(InputError, match=r"`purse = max\(purse, -100\)`"):
        _ = solve(play).odds


@pytest.mark.slow
def test_the_field_that_grows_is_named_and_not_the_largest():
    class Player:
        def __init__(self):
            self.tiles, self.hand = [(n, "ore" * 100) for n in range(10)], []

    def play():
        player = Player()
        while randint(0, 1):
            player.hand.append(1)
        return player.hand.count(1) % len(player.tiles)

    with pytest.raises(InputError, match=r"`player\.hand` grows without end"):
        _ = solve(play).odds


# X and Y are variables, K a number, and `seen` has all that the game has found out.
STEPS = """
X += d(4)
X += d(3) * K
X -= d(4)
X -= K
X += Y
X -= Y
X = Y + K
X = K - Y
X = -Y
X = Y * K
X = Y // (K + 1)
X = max(Y, K)
X = min(Y, K)
X = max(a, b)
X = min(a, b)
X = abs(Y)
seen += (X >= K,)
seen += (X > K,)
seen += (X <= -K,)
seen += (X < K,)
seen += (X == K,)
seen += (K != X,)
seen += (not X,)
seen += (a < b,)
seen += (X in (K, K),)
seen += (min(max(X, -K), K),)
if X > K: Y -= K
print(f"{X:3d}")
"""


def written(seed):
    random = Random(seed)
    steps = random.choices(STEPS.strip().splitlines(), k=random.randint(2, 6))
    lines = ["seen, a, b = (), 0, 0", "a += d(3) * 4", "b += d(3) * 5 - 11"]
    for step in [*steps, "seen += (X >= K,)"]:
        for mark, values in ("X", "ab"), ("Y", "ab"), ("K", "01237"):
            step = step.replace(mark, random.choice(values))
        lines.append(step)
    body = indent("\n".join([*lines, "return repr(seen)"]), "    ")
    return f"import random\ndef d(n): return random.randint(1, n)\ndef play():\n{body}"


@pytest.mark.parametrize("seed", range(sample(60)))
def test_any_arithmetic_with_caps_gives_the_answers_of_trying_every_way(tmp_path, seed):
    (path := tmp_path / "sim.py").write_text(text := written(seed))
    odds = solve(adapt(runpy.run_path(str(path))["play"]).following(has_caps=True)).odds
    assert {outcome: chance for outcome, chance in odds.items() if chance} == by_trying_every_way(text), text
