from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from typing import Literal

import pytest
from simulators import blood, destiny, played, results, trace, war

from markov import BloodDice, Chance, Choice, DestinyBattle, DiceWar, End, check, solve
from markov.limits import LongFractionsError
from markov.testing import assert_matches
from support import Listed

SQUADS = "9 4 K", "8 Q A"
GAMES = {war: DiceWar(3, 3), blood: BloodDice(3, 3), destiny: DestinyBattle(*SQUADS, play="simple")}


def causes_of(report):
    return [set(explanation.causes) for explanation in report.explanations]


@pytest.mark.parametrize(
    ("simulator", "bugs", "form", "games", "causes"),
    [
        (war, {"die": range(1, 8)}, trace, 2500, "die-one-more"),
        (war, {"die": range(1, 6)}, results, 8000, "die-one-fewer"),
        (war, {"captures": False}, trace, 20, "beaten=removed"),
        (war, {"give_up": 17}, results, 500, "limit=17"),
        (blood, {"own_blocks": True}, trace, 200, "own-blocks"),
        (blood, {"full_hand": True}, results, 500, "full-hand"),
        (blood, {"cap": 1}, trace, 200, "cap=1"),
        (blood, {"die": "HHSSR-"}, results, 3000, "faces=2:2:1:1"),
        (blood, {"die": "HHHS--"}, trace, 500, "faces=3:1:0:2"),
        (blood, {"a_first": True}, trace, 2000, "draws-to-a"),
        (destiny, {"kept": "K"}, trace, 50, "king-reused"),
        (destiny, {"kept": "A"}, results, 300, "ace-reused"),
        (destiny, {"ties_to": -1}, trace, 300, "ties-to-b"),
        (destiny, {"front": min}, trace, 20, "troop=lowest"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_bug_is_named(simulator, bugs, form, games, causes):
    sides = SQUADS if simulator is destiny else (3, 3)
    assert set(causes.split()) in causes_of(check(GAMES[simulator], form(played(simulator, sides, games, **bugs))))


@pytest.mark.parametrize("form", [results, trace])
def test_a_run_of_games_that_comes_again_is_named_and_a_sorted_log_is_not(form):
    games = played(war, (3, 3), 300)
    assert causes_of(check(DiceWar(3, 3), form(games * 3))) == [{"repeated-games"}]
    assert causes_of(check(DiceWar(3, 3), form([game for game in games for _ in range(4)]))) == [{"repeated-games"}]
    for key in len, lambda game: (game[-1], len(game)), lambda game: game[-1], list:
        assert check(DiceWar(3, 3), form(sorted(games, key=key))).verdict == "consistent"


@pytest.mark.parametrize(("different", "games"), [(1, 200), (10, 205), (250, 1000)])
@pytest.mark.slow
def test_copies_in_a_trace_are_named_in_any_order(different, games):
    copies = list(islice(cycle(played(war, (6, 6), different)), games))
    Random(1).shuffle(copies)
    assert causes_of(check(DiceWar(6, 6), trace(copies))) == [{"repeated-games"}]


def test_figures_about_a_trace_say_that_they_leave_out_its_impossible_rounds():
    report = check(GAMES[destiny], trace(played(destiny, SQUADS, 300, kept="K")), diagnose=False)
    first, *figures = (each.text for each in report.discrepancies)
    assert "are impossible. The table of rounds leaves them out." in first
    assert figures
    assert all("possible round" in figure for figure in figures)


def test_assert_matches_can_skip_the_search():
    with pytest.raises(AssertionError, match="sides-swapped"):
        assert_matches(DiceWar(4, 6), {"a": 600, "b": 400})
    with pytest.raises(AssertionError, match="Inconsistent") as failure:
        assert_matches(DiceWar(4, 6), {"a": 600, "b": 400}, diagnose=False)
    assert "would fit" not in str(failure.value)


def test_a_small_log_gets_no_confident_guess():
    report = check(DiceWar(10, 10), results(played(war, (10, 10), 100, stop_at=1)))
    assert (report.verdict, report.explanations) == ("inconsistent", [])
    assert "too small" in report.advice[0]
    assert "games, or a trace" in report.advice[0]


@pytest.mark.parametrize(
    ("games", "words"),
    [
        (lambda: played(war, (3, 3), 1000, give_up=15), "A pile of"),
        (lambda: played(blood, (3, 3), 1000, a_first=True), "Too few draws: 0 in 1,000"),
    ],
)
def test_it_says_what_is_odd_in_results(games, words, verdicts_only):
    game = DiceWar(3, 3) if "pile" in words else BloodDice(3, 3)
    assert any(words in each.text for each in check(game, results(games())).discrepancies)


@dataclass
class Skirmish:
    a: int = 3
    b: int = 3
    level: Literal["again", "a"] = "again"
    share: int = 1  # of which 0 would be a fault

    def start(self):
        return self.a // self.share, self.b

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        lead = dice.roll(6) - dice.roll(6) or int(self.level == "a")
        return a + (lead > 0) - (lead < 0), b + (lead < 0) - (lead > 0)


@pytest.mark.parametrize("form", [results, trace])
@pytest.mark.parametrize(
    ("bugs", "games", "cause"), [({"ties_to": 1}, 500, "level=a"), ({"die": range(1, 6)}, 15_000, "die-one-fewer")]
)
@pytest.mark.slow
def test_a_users_own_settings_and_dice_are_causes(form, bugs, games, cause):
    assert {cause} in causes_of(check(Skirmish(), form(played(war, (3, 3), games, **bugs))))


def test_a_changed_rule_is_judged_by_its_own_steps():
    class Peace(DestinyBattle):
        def step(self, state):
            return End("draw")

    class ThreeWays(DiceWar):
        def start(self):
            return 0

        def step(self, state):
            return End("abc"[state - 1]) if state else Chance({1: 1, 2: 1, 3: 1})

    assert check(Peace("10", "2"), {"draw": 50}).expected["draw"] == 50
    assert check(ThreeWays(), {"a": 100, "b": 100}).verdict == "inconsistent"


def test_an_outcome_that_best_play_avoids_is_impossible():
    game = Listed({0: Choice("a", {"resign": 1, "win": 2}), 1: End("resigned"), 2: End("a")})
    assert check(game, ["a", "resigned"]).impossible.place == 2


def test_the_search_says_what_was_too_large_to_try(monkeypatch):
    monkeypatch.setattr("markov.checking.search._STEPS", 0)
    log = results(played(war, (3, 3), 1000, ties_to=1))
    assert "too large to try" in check(DiceWar(3, 3), log).notes[0]
    assert {"ties-to-a"} in causes_of(check(DiceWar(3, 3), log, no_limit=True))


def test_a_game_is_checked_although_its_fractions_are_too_long(monkeypatch):
    chance = float(solve(BloodDice(5, 4)).odds["a"])
    monkeypatch.setattr("markov.engine.arithmetic.ExactArithmetic.admit", too_long)
    report = check(BloodDice(5, 4), results(played(blood, (5, 4), 300)))
    assert (report.verdict, report.expected["a"]) == ("consistent", pytest.approx(300 * chance))


def too_long(*_):
    raise LongFractionsError("The fractions would take years", "Try a smaller case")
