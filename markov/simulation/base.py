"""What is asked of every simulator."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from functools import cached_property
from typing import Any, NamedTuple

from ..engine.shortcuts import solver_for
from ..engine.solution import Solution
from ..model.inner import Score
from ..model.model import Model
from ..model.random_source import RandomSource

MOST_ROUNDS = 2e8  # of Dice War, in all the games of a simulation


class Played(NamedTuple):
    """How one simulated game came out."""

    outcome: Hashable
    rounds: int
    sides: tuple[str, ...] = ()  # where they were dealt for this game
    held: tuple[int, int] | None = None  # the dice with which an unfinished game was left, if time was passing
    score: Score = None  # None if nothing was scored


class Simulator(ABC):
    """Plays games of one matchup with real dice.

    The attributes are rough guesses, to refuse what is too large and to choose when to give up on a game.
    """

    round_size = 4.0  # how many rounds of Dice War one round is worth
    usual_rounds = 100.0
    long_rounds = 1000.0  # far beyond any likely game
    deals_sides = False
    is_independent = True

    def __init__(self, model: Model, random: RandomSource) -> None:
        self.model, self.game, self.random = model, model.game, random
        self.solution: Solution | None = None  # if the game has been solved already
        self.trace: list[tuple[object, object]] | None = None  # if wanted: what the sides hold after each round
        self.set_up()

    @cached_property
    def strategy(self) -> dict[Any, Any]:
        """The game is solved for this only when a choice is met."""
        self.solution = self.solution or Solution(solver_for(self.model, "auto"))  # moves need no fractions
        return self.solution.strategy

    @abstractmethod
    def set_up(self) -> None: ...

    def lookup_size(self, games: int) -> float:
        """The size of solving for the optimal decisions."""
        return 0

    @abstractmethod
    def play(self, max_rounds: int) -> Played: ...
