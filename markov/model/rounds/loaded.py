"""Loaded dice for the guard. Fair ones would seldom come to a critical hit, or to one face in a thousand.

As a fuzzer does, they favour the ends of a die, the numbers that the game's code holds, runs of the same and straights.
Every result that they give is a possible one.
"""

from collections.abc import Collection, Sequence
from typing import Any

from ..random_source import RandomSource

_SMALL = 12  # sides, of which each comes often enough as it is
_MOST_IN_TURN = 1000  # sides of a die that shows each of them before it repeats one
_HIGHEST, _LOWEST, _EITHER_END, _SAME, _NEXT, _ANY, _NAMED = _KINDS = range(7)


class LoadedSource(RandomSource):
    """`numbers` are those in the game's code."""

    def __init__(self, numbers: Collection[int]) -> None:
        super().__init__(0)
        self._named = sorted({face for number in numbers if number > _SMALL for face in (number - 1, number)})
        self._kind, self._left, self._last = _ANY, 0, 0
        self._unseen: dict[int, list[int]] = {}  # by a die's sides

    def load(self) -> None:
        """Begin a run of faces of one kind."""
        self._kind, self._left = self.below(len(_KINDS)), 1 + self.below(6)

    def face(self, weights: Any) -> int:
        if not self._left and not self.below(8):
            self.load()
        favoured = self._favoured(weights) if self._left else ()
        if favoured:
            self._last = favoured[self.below(len(favoured))]
        elif type(weights) is int and _SMALL // 2 < weights <= _MOST_IN_TURN:
            unseen = self._unseen[weights] = self._unseen.get(weights) or list(range(weights))
            self._last = unseen.pop(self.below(len(unseen)))
        else:
            self._last = super().face(weights)
        return self._last

    def _favoured(self, weights: Any) -> Sequence[int]:
        """The faces of the present run, if it has any. Those of a weighted die are otherwise equally likely."""
        self._left -= 1
        faces = range(weights) if isinstance(weights, int) else [face for face, w in enumerate(weights) if w]
        named = [face for face in self._named if face in faces] if self._kind == _NAMED else ()
        same, following = ([face] * (face in faces) for face in (self._last, self._last + 1))
        found = (faces[-1:], faces[:1], (faces[0], faces[-1]), same, following, (), named)[self._kind]
        return found or (() if isinstance(weights, int) else faces)
