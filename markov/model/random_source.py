"""The seeded source of luck for games that are really played."""

from random import Random, SystemRandom
from typing import Any

from ..errors import whole_number


class RandomSource(Random):
    """Python's generator, with its seed kept to be shown."""

    getrandbits = Random.getrandbits  # its own, while a game's `random` stands for the dice

    def __init__(self, seed: int | None = None) -> None:
        self.first_seed = SystemRandom().randrange(10**9) if seed is None else whole_number(seed, "The seed")
        super().__init__(self.first_seed)

    def below(self, count: int) -> int:
        """`randrange`, in half its time."""
        width = (count - 1).bit_length()
        while (drawn := self.getrandbits(width)) >= count:
            pass
        return drawn

    def face(self, weights: Any) -> int:
        """The place of a face, given the number of sides or a weight for each."""
        if isinstance(weights, int):
            return self.below(weights)
        drawn, face = self.below(sum(weights)), 0
        while (drawn := drawn - weights[face]) >= 0:
            face += 1
        return face

    def weighted(self, weights: Any) -> Any:
        """One of the keys of a mapping, each exactly as likely as its weight, which `choices` would round."""
        drawn = self.below(int(sum(weights.values())))
        for key, weight in weights.items():
            drawn -= weight
            if drawn < 0:
                return key
