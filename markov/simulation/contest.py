"""A time limit and a match, around the simulator of one game."""

from abc import abstractmethod
from typing import Any

from ..exact import rough
from ..model.steps import UNFINISHED
from .base import Played, Simulator


class ContestSimulator(Simulator):
    """Plays a subclass's single games under a time limit, or as a match."""

    def set_up(self) -> None:
        """Take on the limit and the match. A subclass calls this once it has made its guesses about one game."""
        self._limit, self._match = self.game.settings.limit, self.game.settings.match
        self._wins = {"a": 0, "b": 0}
        games = 2 * rough(self._match) if self._match else 1
        self.usual_rounds = games * min(self.usual_rounds, rough(self._limit or 10**30))
        self.long_rounds *= games

    @abstractmethod
    def play_one(self, max_rounds: int) -> Played: ...

    def whole_state(self, position: Any, rounds: int) -> Any:
        """The solver's name for this moment, by which an optimal move is looked up."""
        state = (position, rounds) if self._limit else position
        return (state, self._wins["a"], self._wins["b"]) if self._match else state

    def _play_timed(self, max_rounds: int) -> Played:
        if not self._limit or self._limit > max_rounds:
            return self.play_one(max_rounds)
        first = len(self.trace or ())
        played = self.play_one(self._limit)
        if played.outcome != UNFINISHED:
            return played
        if played.held is None:
            return Played(UNFINISHED, max_rounds)
        if self.trace:  # a game in which nothing more can happen was not played out
            self.trace += self.trace[-1:] * (first + self._limit + 1 - len(self.trace))
        a, b = played.held
        return Played("a" if a > b else "b" if b > a else "draw", self._limit)

    def play(self, max_rounds: int) -> Played:
        if not self._match:
            return self._play_timed(max_rounds)
        self._wins, rounds = {"a": 0, "b": 0}, 0
        while True:
            if self.trace:  # the row of a game's last round shows the next game's start
                self.trace.pop()
            game = self._play_timed(max_rounds - rounds)
            rounds += game.rounds
            if game.outcome == UNFINISHED or (game.outcome, game.rounds) == ("draw", 0):
                return Played(UNFINISHED, max_rounds)
            if game.outcome in ("a", "b"):
                self._wins[game.outcome] += 1
                if self._wins[game.outcome] == self._match:
                    return Played(game.outcome, rounds)
