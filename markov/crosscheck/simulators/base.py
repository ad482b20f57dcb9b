"""What the simulators share: the source of luck, and what is asked of each."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Hashable
from random import Random
from typing import Any, NamedTuple

from ...engine.work import Cost, Work
from ...errors import whole_number

UNFINISHED = "unfinished"


class Luck:
    """Uses only the generator's raw bits, so that a seed gives the same games in every version of Python."""

    def __init__(self, seed: int | None) -> None:
        self.seed = secrets.randbelow(10**9) if seed is None else whole_number(seed, "The seed")
        self.bits = Random(self.seed).getrandbits

    def below(self, count: int) -> int:
        width = (count - 1).bit_length()
        while (drawn := self.bits(width)) >= count:
            pass
        return drawn

    def roll(self, number: int, sides: int) -> int:
        return number + sum(self.below(sides) for _ in range(number))

    def shuffle(self, cards: list[int]) -> None:
        for last in range(len(cards) - 1, 0, -1):
            other = self.below(last + 1)
            cards[last], cards[other] = cards[other], cards[last]

    def weighted(self, weights: Any) -> Any:
        """One of the keys of a mapping, each as likely as its weight."""
        drawn = self.below(int(sum(weights.values())))
        for key, weight in weights.items():
            drawn -= weight
            if drawn < 0:
                return key


class Played(NamedTuple):
    outcome: Hashable
    rounds: int
    sides: tuple[str, ...] = ()  # where they were dealt for this game


class Simulator(ABC):
    """The attributes are rough guesses, to judge the cost and to choose when to give up on a game."""

    round_seconds = 5e-6
    usual_rounds = 100.0
    long_rounds = 1000.0  # far beyond any likely game
    deals_sides = False
    is_independent = True

    def __init__(self, game: Any, luck: Luck, work: Work) -> None:
        self.game, self.luck, self.work = game, luck, work
        self.set_up()

    @abstractmethod
    def set_up(self) -> None: ...

    def lookup_cost(self, games: int) -> Cost:
        """The cost of solving for the optimal decisions."""
        return Cost(0)

    @abstractmethod
    def play(self, max_rounds: int) -> Played: ...
