"""A total that grows without end is solved exactly if it is only compared."""

import runpy
from fractions import Fraction
from random import Random, randint
from textwrap import indent

import pytest
from every_way import by_trying_every_way

from markov import End, InputError, advise, solve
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
def test_advice_knows_a_total_past_its_cap():
    class Push:
        def start(self):
            return 0

        def round(self, state, dice):
            total = exploding()
            if dice.choose("a", ["keep", "again"]) == "again":
                total = exploding()
            return End("a" if total >= 8 else "b")

    assert solve(Push()).odds["a"] == 1 - Fraction(31, 36) ** 2
    for total, best in (7, "again"), (9, "keep"), (100, "keep"):
        assert [move.move for move in advise(Push(), where={"total": total}).moves if move.best] == [best]


class Shots:
    def __init__(self, has_a_floor: bool):
        self.has_a_floor = has_a_floor

    def start(self):
        return 2, 10

    def round(self, state, dice):
        shots, health = state
        if health <= 0 or not shots:
            return End("a" if health <= 0 else "b")
        health -= exploding()
        return shots - 1, max(health, 0) if self.has_a_floor else health


@pytest.mark.slow
def test_no_state_between_rounds_is_a_mere_bound():
    with pytest.raises(InputError, match="grows without end"):
        _ = solve(Shots(has_a_floor=False)).endings


@pytest.mark.slow
def test_a_state_may_hold_what_an_exploding_die_has_left():
    # The first die is a 4 or 5 and the second makes up the rest; or it is a 6, and two more do not come to under 4.
    chance = Fraction(1, 6) * (Fraction(1, 6) + Fraction(2, 6) + 1 - Fraction(3, 36))
    chance += Fraction(1, 36) * Fraction(6 + 5 + 4, 6)  # a 3, 2 or 1, and then a 6 and enough
    solution = solve(Shots(has_a_floor=True))
    assert (solution.odds["a"], solution.endings[1, 0]) == (chance, Fraction(1, 6) * Fraction(3, 6))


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
