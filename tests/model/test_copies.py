"""Copying a helper's states for each caller gives the answers that exploring them one by one does."""

from collections import Counter
from dataclasses import dataclass

import pytest

from markov import End, solve, strategy
from markov.examples.pig import Pig
from markov.model.numbering import Numbering
from markov.model.rounds import copies
from markov.model.rounds.follow import Rounds


@dataclass
class Market:
    """The helper scores, has decisions in turn, and gives results that its caller takes for the same."""

    def start(self):
        return 3, 0

    def round(self, state, dice):
        days, stock = state
        if not days:
            return End("done", score=stock)
        stock = min(stock + self.haggle(dice.roll(2), dice) // 2, 4)
        return days - 1, stock

    def haggle(self, offer, dice):
        while offer < 6 and dice.choose("a", ["more", "stop"], in_turn=True) == "more":
            if dice.choose("b", ["toll", "risk"], in_turn=True) == "toll":
                dice.score(-1)
                offer += 1
            elif (face := dice.roll(3)) == 1:
                return 0
            else:
                offer += face
        return offer


@dataclass
class Retries:
    """The same helper is entered again, with the same values, at states that it has already."""

    def start(self):
        return 2

    def round(self, lives, dice):
        while self.climb(dice.roll(3), dice) < 4:
            if dice.roll(2) == 1:
                return lives - 1 or End("b")
        return End("a")

    def climb(self, height, dice):
        while height < 4 and dice.choose("a", ["up", "rest"]) == "up":
            if dice.roll(3) == 1:
                return 0
            height += 1
        return height


@pytest.mark.parametrize("room", [2000, 9, 1])
@pytest.mark.parametrize("game", [Pig(9), Market(), Retries()], ids=repr)
def test_copies_change_no_answer_and_add_no_decision(monkeypatch, game, room):
    monkeypatch.setattr(Rounds, "restart_or_refuse", lambda self, fault: pytest.fail(fault))
    monkeypatch.setattr(copies, "_FREE_STATES", room)
    made, copy = [], copies.Copy.__init__
    monkeypatch.setattr(copies.Copy, "__init__", lambda *given: made.append(copy(*given)))

    def answers():
        solution = solve(game)
        plays = Counter(map(repr, solution.strategy.items()))
        return solution.odds, solution.mean, solution.score, plays, strategy(game).record()

    copied = answers()
    assert made or room < 2000
    monkeypatch.setattr(Rounds, "numbering", lambda _: Numbering())
    assert copied == answers()
