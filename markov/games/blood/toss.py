"""The weights of every pair of losses in one toss, for every smaller position too.

Call the side with more dice the larger. A table holds the weight of each pair (the larger side's net hits,
the smaller side's), and dice are added to it one at a time: first the larger side's, then the smaller's.
So each position's table is its neighbour's with one more die. A row of the table is packed into one long
integer, where a hit or a block is a shift. Net hits too low or too high to matter are merged early.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ...ground import mpz, unpack

Table: TypeAlias = list[Any]  # a packed row for each count of the larger side's net hits, from 0 up
Losses: TypeAlias = list[list[int]]  # the weights by the smaller side's loss, then the larger's


class Thrower(NamedTuple):
    """A side's most dice, and the weights of what one of them does."""

    dice: int
    hit: int
    block: int
    nothing: int

    @property
    def bits(self) -> int:
        return self.dice * (self.hit + self.block + self.nothing - 1).bit_length()


class Tosses:
    """Tables of the losses in one toss between two throwers, packed in long whole numbers."""

    def __init__(self, larger: Thrower, smaller: Thrower) -> None:
        self._larger, self._smaller = larger, smaller
        self._slot = larger.bits + smaller.bits + 2
        self._first_slot = (mpz(1) << self._slot) - 1
        # Slot i of a row is for i - smaller.dice net hits: no toss of the smaller side makes up for fewer.
        self._alone: list[Table] = [[mpz(1) << self._slot * smaller.dice]]
        for _ in range(larger.dice):
            self._alone.append(self._add_larger_die(self._alone[-1]))
        self._known: dict[int, list[Losses]] = {}

    def _add_larger_die(self, table: Table) -> Table:
        _, hit, block, nothing = self._larger
        rows = [nothing * row + block * ((row >> self._slot) + (row & self._first_slot)) for row in table]
        rows = [row + hit * below for row, below in zip([*rows, 0], [0, *table], strict=True)]
        enough = 2 * self._smaller.dice  # to take every die, even through as many shields
        return [*rows[:enough], sum(rows[enough:])] if len(rows) > enough else rows

    def _add_smaller_die(self, table: Table) -> Table:
        _, hit, block, nothing = self._smaller
        slot = self._slot
        rows = [
            nothing * row + hit * (row << slot) + block * above
            for row, above in zip(table, [*table[1:], 0], strict=True)
        ]
        rows[0] += block * table[0]
        return rows

    def losses(self, larger: int, smaller: int) -> Losses:
        known = self._known.get(larger, [])
        if smaller >= len(known):  # play meets the most dice first, so once is usually enough
            known = self._known[larger] = list(self._against(larger, self._smaller.dice if known else smaller))
        return known[smaller]

    def _against(self, larger: int, most: int) -> Iterator[Losses]:
        """With so many dice on the larger side, against 0, 1, 2... on the other."""
        table = self._alone[larger]
        yield [[1]]
        unhurt_bits = self._slot * (self._smaller.dice + 1)
        unhurt = (mpz(1) << unhurt_bits) - 1
        for smaller in range(1, most + 1):
            table = self._add_smaller_die(table)
            rows = []
            for row in _capped(table, smaller):
                # The sum of a number's slots is its remainder by a slot of all ones, as with casting out nines.
                hurt = _capped(unpack(row >> unhurt_bits, self._slot), larger - 1)
                rows.append([(row & unhurt) % self._first_slot, *hurt])
            yield rows


def _capped(weights: list[Any], last: int) -> list[Any]:
    """The weights, with all from that place on merged: a side cannot lose more dice than it has."""
    return weights if len(weights) <= last + 1 else [*weights[:last], sum(weights[last:])]
