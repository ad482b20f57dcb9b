"""What a way has done beside changing variables: whether it rolled or called `untimed`, and what it scored.

The effects of two stretches of a way are joined by `|`.
"""

from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ...inner import Score

NO_EFFECT, ROLLED, UNTIMED = 0, 1, 2


class Scored(NamedTuple):
    """An effect with a score. Any other is only its flags."""

    flags: int
    points: int | Fraction

    def __or__(self, other: Any) -> "Scored":
        flags, points = flags_and_score(other)
        return Scored(self.flags | flags, self.points + (points or 0))

    def __ror__(self, other: Any) -> "Scored":
        return self.__or__(other)


Effect: TypeAlias = int | Scored


def flags_and_score(effect: Effect) -> tuple[int, Score]:
    return (effect.flags, effect.points) if isinstance(effect, Scored) else (effect, None)
