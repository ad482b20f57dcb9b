"""The seeded source of luck for games that are really played."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, chain
from random import Random, SystemRandom
from typing import Any

from ..errors import whole_number

_BYTE, _BATCH = 256, 128
_MOST_DICE = 64  # that are thrown in batches


@lru_cache(_MOST_DICE)
def _faces_by_byte(ends: tuple[int, ...]) -> tuple[bytes, bytes]:
    """The face that each random byte gives; and the bytes to be left out, since they would favour the first sides."""
    faces = bytes(bisect(ends, byte % ends[-1]) for byte in range(_BYTE))
    return faces, bytes(range(_BYTE - _BYTE % ends[-1], _BYTE))


class RandomSource(Random):
    """Python's generator, with its seed kept to be shown."""

    getrandbits = Random.getrandbits  # its own, while a game's `random` stands for the dice

    def __init__(self, seed: int | None = None) -> None:
        self.first_seed = SystemRandom().randrange(10**9) if seed is None else whole_number(seed, "The seed")
        super().__init__(self.first_seed)
        self._throws: dict[int | tuple[int, ...], Iterator[int]] = {}

    def below(self, count: int) -> int:
        """`randrange`, in half its time."""
        width = (count - 1).bit_length()
        while (drawn := self.getrandbits(width)) >= count:
            pass
        return drawn

    def face(self, weights: int | tuple[int, ...]) -> int:
        """The place of a face, given the number of sides or a weight for each."""
        if throws := self._throws.get(weights):
            return next(throws)
        ends = range(1, weights + 1) if isinstance(weights, int) else list(accumulate(weights))
        if ends[-1] <= _BYTE and len(ends) <= _BYTE and len(self._throws) < _MOST_DICE:
            self._throws[weights] = chain.from_iterable(self._batches(*_faces_by_byte(tuple(ends))))
        return self.below(weights) if isinstance(weights, int) else bisect(ends, self.below(ends[-1]))

    def _batches(self, faces: bytes, left_over: bytes) -> Iterator[bytes]:
        while True:
            yield self.getrandbits(8 * _BATCH).to_bytes(_BATCH).translate(faces, left_over)

    def getstate(self) -> tuple[Any, ...]:
        """Throws that were made in advance are dropped, here and in `setstate`, so that the same ones follow."""
        self._throws.clear()
        return super().getstate()

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._throws.clear()
        super().setstate(state)

    def weighted(self, weights: Any) -> Any:
        """One of the keys of a mapping, each exactly as likely as its weight, which `choices` would round."""
        drawn = self.below(int(sum(weights.values())))
        for key, weight in weights.items():
            drawn -= weight
            if drawn < 0:
                return key
