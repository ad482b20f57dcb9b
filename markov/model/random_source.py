"""The seeded source of luck for games that are really played."""

from random import Random, SystemRandom
from typing import Any

from ..errors import whole_number


class RandomSource:
    """Rolls, shuffles and draws from a seed.

    It uses only the generator's raw bits, so that a seed gives the same games in every version of Python.
    """

    def __init__(self, seed: int | None) -> None:
        self.seed = SystemRandom().randrange(10**9) if seed is None else whole_number(seed, "The seed")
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
