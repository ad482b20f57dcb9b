"""Dice with any faces. An ordinary die is just its number of sides."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import total_ordering
from itertools import islice
from typing import TypeAlias


@total_ordering
@dataclass(frozen=True)
class Faced:
    """A die with its faces listed.

    It is ordered among ordinary dice too: by its mean face, and then by its faces from the highest down.
    """

    faces: tuple[int, ...]  # lowest first

    def __str__(self) -> str:
        return ":".join(map(str, self.faces))

    def __lt__(self, other: "Die") -> bool:
        total = other * (other + 1) // 2 if isinstance(other, int) else sum(other.faces)
        by_mean = sum(self.faces) * sides(other) - total * len(self.faces)
        if by_mean:
            return by_mean < 0
        return self.faces[::-1] < tuple(islice(reversed(faces(other)), len(self.faces) + 1))


Die: TypeAlias = int | Faced


def die_with(numbers: Sequence[int]) -> Die:
    ordered = tuple(sorted(numbers))
    return len(ordered) if ordered == tuple(range(1, len(ordered) + 1)) else Faced(ordered)


def sides(die: Die) -> int:
    return die if isinstance(die, int) else len(die.faces)


def faces(die: Die) -> Sequence[int]:
    return range(1, die + 1) if isinstance(die, int) else die.faces


def roll_weights(a: Die, b: Die) -> tuple[int, int, int]:
    """In how many ways one die beats, ties with and loses to another."""
    if isinstance(a, Faced):
        if isinstance(b, Faced):
            wins = sum(bisect_left(b.faces, face) for face in a.faces)
            ties = sum(bisect_right(b.faces, face) for face in a.faces) - wins
        else:
            wins = sum(min(max(face - 1, 0), b) for face in a.faces)
            ties = sum(1 <= face <= b for face in a.faces)
    elif isinstance(b, Faced):
        _, ties, wins = roll_weights(b, a)
    else:
        ties = min(a, b)
        wins = ties * (ties - 1) // 2 + (a - ties) * b
    return wins, ties, sides(a) * sides(b) - wins - ties
