"""Games that are written as simulators, against reference values."""

import json
from fractions import Fraction
from functools import cache

import pytest

from markov import solve
from markov.examples.ogre import OgreFight
from support import DATA

REFERENCE = json.loads((DATA / "plain.json").read_text())


@pytest.mark.parametrize("game", REFERENCE)
def test_a_plain_game_gives_its_reference_values(markov, game):
    answer = markov("odds", DATA.parent / game, "--format", "json").json
    for path, value in REFERENCE[game].items():
        group, key = path.split(".")
        assert answer[group][key]["exact"] == value


@pytest.mark.slow
def test_a_total_that_grows_without_end_is_named(markov):
    run = markov("odds", DATA / "games" / "acing.py")
    assert run.status == 2
    assert "`total`" in run.err


def test_the_cap_on_an_exploding_die_changes_nothing():
    def at_least(damage, sides):
        explosions, rest = divmod(damage - 1, sides)
        return Fraction(sides - rest, sides ** (explosions + 1))

    def blow(lands, sides, health):
        """The chance of each number of hit points that is left, but for none."""
        hurt = {health - n: lands * (at_least(n, sides) - at_least(n + 1, sides)) for n in range(1, health)}
        return hurt | {health: 1 - lands}

    @cache
    def ogre_wins(hero, ogre):
        onwards = staying = 0
        for ogre_left, p in blow(Fraction(12, 20), 3, ogre).items():
            onwards += p * Fraction(7, 20) * at_least(hero, 4)
            for hero_left, q in blow(Fraction(7, 20), 4, hero).items():
                if (hero_left, ogre_left) == (hero, ogre):
                    staying = p * q
                else:
                    onwards += p * q * ogre_wins(hero_left, ogre_left)
        return onwards / (1 - staying)

    assert solve(OgreFight(9, 11, weapon_a=3, weapon_b=4)).odds["b"] == ogre_wins(9, 11)
