"""Dice with any faces, hands of them, and their notation. An ordinary die is just its number of sides."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import total_ordering
from itertools import islice
from typing import TypeAlias

from ...errors import InputError, quoted
from ...model.notation import count, dice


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


Hand: TypeAlias = tuple[tuple[Die, int], ...]  # each kind of die and how many, the smallest first

ORDINARY = 6


def hand_of(held: dict[Die, int]) -> Hand:
    return tuple(sorted((sides, number) for sides, number in held.items() if number))


def pooled(a: Hand, b: Hand) -> Hand:
    held = dict(a)
    return hand_of(held | {sides: number + held.get(sides, 0) for sides, number in b})


def dice_in(hand: Hand) -> int:
    return sum(number for _, number in hand)


def _with_faces(term: str) -> tuple[Die, int]:
    number, mark, listed = term.partition("d")
    how_many, faces = count(number or "1"), [count(face) for face in listed.split(":")]
    if not mark or how_many is None or None in faces:
        raise InputError(
            f"Cannot read {quoted(term)} as dice with their faces. Give two or more whole numbers from 0 up, "
            "as in d2:2:4:4:9:9, or 3d2:2:4:4:9:9 for three such dice."
        )
    return die_with([face or 0 for face in faces]), how_many


def read_hand(text: str) -> Hand:
    if (ordinary := count(text)) is not None:
        return hand_of({ORDINARY: ordinary})
    held: Counter[Die] = Counter()
    # A number that comes first counts ordinary dice. After dice, as in 6d6+1, it might be a bonus to the roll.
    first, plus, more = text.partition("+")
    if plus and (ordinary := count(first.strip())) is not None:
        held[ORDINARY] = ordinary
    else:
        more = text
    for term in re.split(r"\s*[+,]\s*|\s+", re.sub(r"(?<=[0-9]) ?: ?(?=[0-9]+\b)", ":", more.strip())):
        if ":" in term:
            die, number = _with_faces(term)
            held[die] += number
            continue
        if (found := dice(term)) is None:
            guess = re.sub(r"^([0-9]*)\D([0-9]+)$", r"\1d\2", term) if count(term) is None else f"{term}d6"
            hint = f" Did you mean {quoted(guess)}?" if guess != term and term[:1] != "-" and "." not in term else ""
            if count(term) is not None and "+" in text:
                hint = f" It could be more dice or a bonus, and Dice War has no bonuses.{hint}"
            where = "" if term == text else f" in {quoted(text)}"
            raise InputError(
                f"Cannot read {quoted(term)}{where} as dice.{hint} A hand is a whole number of d6, such as 10, "
                "or dice such as 6d6+d12."
            )
        held[found.sides] += found.number
    return hand_of(held)


def show_hand(hand: Hand) -> str:
    return "+".join(f"{number if number > 1 else ''}d{sides}" for sides, number in hand) or "0"
