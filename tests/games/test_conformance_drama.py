"""The measures of drama against counts from games played with dice, for every registered game."""

import math
import random
from functools import cache
from itertools import pairwise
from statistics import fmean, stdev

import pytest

from markov import BloodDice, Chance, DestinyBattle, DiceWar, End, drama, solve
from markov.games import all_games
from markov.games.destiny.stepwise import StepwiseDestiny
from markov.model.model import adapt
from markov.model.random_source import RandomSource
from markov.model.rounds.playing import Player
from support import Rule

GAMES_PLAYED = 1_200
CASES = [
    BloodDice(3, 3),
    BloodDice(3, 2, cap=1, turns="alternate"),
    DiceWar(3, 4),
    DiceWar("d4+d8", "d6+d6", pick="random", ties="lost"),
    DestinyBattle("7 5 J", "8 6 A", dice="1d6"),
    DestinyBattle("6 5 K", "6 6 K", dice="1d4", ties="free"),
]


def test_every_game_has_a_case():
    assert {type(game) for game in CASES} == {each.cls for each in all_games()}


class Table:
    """Plays the rule book, with real dice where it has a `round`, and notes where each counted round began."""

    def __init__(self, game):
        sides = game.sides if isinstance(game, BloodDice) else (game.a, game.b)
        self.is_battle = isinstance(game, DestinyBattle)
        book = StepwiseDestiny if self.is_battle else game.settings.book
        self.book, self.luck = (
            adapt(book(*sides, **game.settings.arguments())),
            RandomSource(random.Random(repr(game)).getrandbits(32)),
        )
        self.strategy, self.step = solve(self.book).strategy, cache(self.book.step)
        self.player = self.is_battle or Player(self.book.rounds, self.book.start(), self.luck, None)
        self.odds = cache(lambda state: solve(Rule(state, self.step)).odds)

    def held(self, state):
        if self.is_battle:  # troops and unspent powers; a Jack that was not played is of no more use
            return [[card for card in squad if card != 11] for squad in state.squads]
        return state[:2]

    def go_on(self, state):
        if not self.is_battle:
            return self.player.go_on(state)[:2]
        step = self.step(state)
        if isinstance(step, Chance):
            return self.luck.weighted(step.weights), step.rounds
        return step if isinstance(step, End) else step.moves[self.strategy[state]], 0

    def play(self):
        """The states in which the rounds began, then the last state; and the outcome."""
        states, state, began = [], self.book.start(), None
        while True:
            if began is None and (not self.is_battle or state.phase == "round"):
                began = state
            following, rounds = self.go_on(state)
            if isinstance(following, End):
                return [*states, state], following.outcome
            if rounds:
                states, began = [*states, began], None
            state = following

    def counts(self):
        states, outcome = self.play()
        odds = [self.odds(state) for state in states[:-1]]
        leaders = [max("ab", key=each.get) for each in odds if each["a"] != each["b"]]
        leaders += [outcome] if outcome != "draw" else []
        return {
            "won": outcome != "draw",
            "comeback": outcome != "draw" and len(set(leaders)) == 2,
            "games": 1,
            "lead_changes": sum(one != other for one, other in pairwise(leaders)),
            "rounds": len(odds),
            "idle": sum(self.held(before) == self.held(after) for before, after in pairwise(states)),
            "foregone": sum(20 * max(each["a"], each["b"]) >= 19 for each in odds),
        }


@pytest.mark.parametrize("game", CASES, ids=repr)
def test_the_measures_agree_with_games_played(game):
    table, exact = Table(game), drama(game)
    games = [table.counts() for _ in range(GAMES_PLAYED)]
    for measure, out_of in {"comeback": "won", "lead_changes": "games", "idle": "rounds", "foregone": "rounds"}.items():
        errors = [each[measure] - float(getattr(exact, measure)) * each[out_of] for each in games]
        assert abs(fmean(errors)) <= 4 * stdev(errors) / math.sqrt(GAMES_PLAYED), measure
