"""The weights of every pair of losses in one toss, for every smaller position too.

Call the side with more dice the larger. A table holds the weight of each pair (the larger side's net hits,
the smaller side's), and dice are added to it one at a time: first the larger side's, then the smaller's.
So each position's table is its neighbour's with one more die. A row of the table is packed into one long
integer, where a hit or a block is a shift. Net hits too low or too high to matter are merged early.
"""

from typing import Any, NamedTuple, TypeAlias

from gmpy2 import mpz, unpack

Table: TypeAlias = list[Any]  # a packed row for each count of the larger side's net hits, from 0 up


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
    def __init__(self, larger: Thrower, smaller: Thrower) -> None:
        self._larger, self._smaller = larger, smaller
        self._slot = larger.bits + smaller.bits + 2
        self._first_slot = (mpz(1) << self._slot) - 1
        # Slot i of a row is for i - smaller.dice net hits: no toss of the smaller side makes up for fewer.
        self._alone: list[Table] = [[mpz(1) << self._slot * smaller.dice]]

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

    def losses(self, larger: int) -> list[list[list[int]]]:
        """With so many dice on the larger side, the weights by: the other's dice, its loss, the larger's loss."""
        while len(self._alone) <= larger:
            self._alone.append(self._add_larger_die(self._alone[-1]))
        table, found = self._alone[larger], [[[1]]]
        unhurt_bits = self._slot * (self._smaller.dice + 1)
        unhurt = (mpz(1) << unhurt_bits) - 1
        for smaller in range(1, self._smaller.dice + 1):
            table = self._add_smaller_die(table)
            rows = []
            for row in _capped(table, smaller):
                # The sum of a number's slots is its remainder by a slot of all ones, as with casting out nines.
                hurt = _capped(unpack(row >> unhurt_bits, self._slot), larger - 1)
                rows.append([(row & unhurt) % self._first_slot, *hurt])
            found.append(rows)
        return found


def _capped(weights: list[Any], last: int) -> list[Any]:
    """The weights, with all from that place on merged: a side cannot lose more dice than it has."""
    return weights if len(weights) <= last + 1 else [*weights[:last], sum(weights[last:])]
