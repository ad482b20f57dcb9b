"""The value of a matrix game and an optimal mix for each side, by the simplex method, in fractions or in floats."""

from collections.abc import Sequence
from typing import Any, NamedTuple, TypeAlias

Mix: TypeAlias = list[Any]  # how often each move is played
Payoffs: TypeAlias = Sequence[Sequence[Any]]

_NOISE = 1e-11  # in a tableau of floats, whose entries begin between 1 and 2
_MOST_FLOAT_PIVOTS = 1000


class Saddle(NamedTuple):
    """The side that picks the row secures at least the value, and the other holds it to no more."""

    value: Any
    rows: Mix
    columns: Mix

    @property
    def mixes(self) -> tuple[Mix, Mix]:
        return self.rows, self.columns


def solve_matrix(payoffs: Payoffs, tolerance: float = 0) -> Saddle:
    """Where single moves will do, the first that do are played. Floats need a tolerance above 0.

    Of several optimal mixes, a side gets the same one whether it picks the row or the column.
    """
    floors, ceilings = list(map(min, payoffs)), list(map(max, zip(*payoffs, strict=True)))
    if min(ceilings) - max(floors) <= tolerance:
        return Saddle(max(floors), _pure(floors, max(floors), tolerance), _pure(ceilings, min(ceilings), tolerance))
    least, spread = min(floors), max(ceilings) - min(floors)
    scaled = [[1 + (each - least) / spread for each in row] for row in payoffs]
    (value, rows, columns), is_unique = _simplex(scaled, bool(tolerance))
    if not is_unique:
        turned = [[3 - each for each in column] for column in zip(*scaled, strict=True)]
        columns = _simplex(turned, bool(tolerance))[0].rows
    return Saddle(least + (value - 1) * spread, rows, columns)


def _pure(worths: Sequence[Any], best: Any, tolerance: float) -> Mix:
    first = next(move for move, worth in enumerate(worths) if abs(worth - best) <= tolerance)
    return [int(move == first) for move in range(len(worths))]


def _simplex(payoffs: Payoffs, in_floats: bool) -> tuple[Saddle, bool]:
    """Maximise the sum of y, where P y <= 1 and y >= 0. Bland's rule picks the pivots, so it cannot go in circles.

    It also says whether the mixes are sure to be the only optimal ones.
    """
    height, width, one = len(payoffs), len(payoffs[0]), payoffs[0][0] ** 0
    tableau = [*([*row, one] for row in payoffs), [*[-one] * width, one - one]]
    free, basic = list(range(width)), list(range(width, width + height))  # the columns' y, and then the rows' slacks
    noise, pivots = _NOISE if in_floats else 0, 0
    while gaining := [j for j in range(width) if tableau[-1][j] < -noise]:
        column = min(gaining, key=free.__getitem__)
        ratios = [(row[-1] / row[column], basic[i], i) for i, row in enumerate(tableau[:-1]) if row[column] > noise]
        pivots += 1
        if in_floats and (not ratios or pivots > _MOST_FLOAT_PIVOTS):
            break
        row = min(ratios)[-1]
        _pivot(tableau, row, column)
        free[column], basic[row] = basic[row], free[column]
    value = 1 / tableau[-1][-1]
    duals, primals = dict(zip(free, tableau[-1], strict=False)), {name: tableau[i][-1] for i, name in enumerate(basic)}
    rows = [max(duals.get(width + i, 0) * value, 0) for i in range(height)]
    columns = [max(primals.get(j, 0) * value, 0) for j in range(width)]
    return Saddle(value, rows, columns), min(*duals.values(), *primals.values()) > noise


def _pivot(tableau: list[list[Any]], row: int, column: int) -> None:
    inverse = 1 / tableau[row][column]
    scaled = [each * inverse for each in tableau[row]]
    for i, other in enumerate(tableau):
        if i != row and (factor := other[column]):
            tableau[i] = [each - factor * part for each, part in zip(other, scaled, strict=True)]
            tableau[i][column] = -factor * inverse
    tableau[row], scaled[column] = scaled, inverse
