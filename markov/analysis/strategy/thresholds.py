"""Makes a card short enough to print: thresholds in place of runs of numbers, and names to shorten it by."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, groupby
from math import inf
from typing import Any, NamedTuple

from .card import CardRow

_SAMPLE, _FEW_ROWS = 2000, 60
_UNMET = 1e-5  # the weight of a row that best play never meets


class Stretch(NamedTuple):
    """The whole numbers from one to another. An open end is infinite."""

    low: float
    high: float

    def __str__(self) -> str:
        if self.low == -inf:
            return "any" if self.high == inf else f"up to {self.high}"
        if self.high == inf:
            return f"{self.low} or more"
        return str(self.low) if self.low == self.high else f"{self.low} to {self.high}"


class CardLine(NamedTuple):
    """Rows with the same moves, of which `row` is one."""

    cells: tuple[Any, ...]
    row: CardRow
    visits: float


def joined(rows: Sequence[CardRow]) -> list[CardLine]:
    """The rows in order, with the thresholds in the column that leaves the fewest lines."""
    lines = [CardLine(tuple(row.where.values()), row, row.visits) for row in rows]
    numeric = [i for i in range(len(lines[0].cells)) if any(type(line.cells[i]) is int for line in lines)]

    def starting_with(first: int) -> list[CardLine]:
        found = _joined_along(lines, first, may_skip=True)
        for column in (column for column in reversed(numeric) if column != first):
            found = _joined_along(found, column, may_skip=False)
        return sorted(
            found, key=lambda line: _order((*line.cells[:first], *line.cells[first + 1 :], line.cells[first]))
        )

    return min(map(starting_with, reversed(numeric)), key=len, default=sorted(lines, key=lambda x: _order(x.cells)))


def _order(value: Any) -> tuple[Any, ...]:
    if isinstance(value, Stretch | int):
        return 0, value.low if isinstance(value, Stretch) else value
    return (1, *map(_order, value)) if isinstance(value, tuple) else (2, str(value))


def _joined_along(lines: list[CardLine], column: int, may_skip: bool) -> list[CardLine]:
    """Join neighbours in one column. Once others have runs, a number that seems missing may be on another line."""
    found, alike = [], defaultdict(list)
    for line in lines:
        if type(line.cells[column]) is int:
            alike[repr(line.cells[:column] + line.cells[column + 1 :])].append(line)
        else:
            found.append(line)
    everywhere = sorted({line.cells[column] for group in alike.values() for line in group})
    for group in alike.values():
        by_number = {line.cells[column]: line for line in group}
        numbers = sorted(by_number) if may_skip else everywhere
        for _, run in groupby(numbers, lambda n: n in by_number and _moves(by_number[n].row)):  # noqa: B023
            if some := [by_number[number] for number in run if number in by_number]:
                low, high = some[0].cells[column], some[-1].cells[column]
                is_an_extreme = high == everywhere[0] or low == everywhere[-1]  # which "up to" would only obscure
                cell = Stretch(-inf if low == numbers[0] else low, inf if high == numbers[-1] else high)
                cell = Stretch(low, high) if is_an_extreme else cell
                cells = (*some[0].cells[:column], cell, *some[0].cells[column + 1 :])
                found.append(CardLine(cells, some[0].row, sum(line.visits for line in some)))
    return found


def _moves(row: CardRow) -> str:
    return repr((row.move, row.mix, row.otherwise))


def telling_names(rows: Sequence[CardRow]) -> tuple[str, ...]:
    """One or two names that leave few rows, and most often tell the move."""
    rows, names = rows[:_SAMPLE], list(rows[0].where)

    def rank(some: tuple[str, ...]) -> tuple[int, float]:
        visits = defaultdict[str, dict[str, float]](lambda: defaultdict(float))
        for row in rows:
            visits[repr([row.where[name] for name in some])][_moves(row)] += row.visits + _UNMET
        return max(len(visits), _FEW_ROWS), -round(sum(max(each.values()) for each in visits.values()), 6)

    return min([*combinations(names, 1), *combinations(names, 2)], key=rank, default=())
