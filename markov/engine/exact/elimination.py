"""Sparse elimination for the equations of one strongly connected component.

Each unknown x[i] has one equation, `pivots[i] * x[i] = sum(rows[i][j] * x[j])`, where j is another
unknown or a constant. Substituting one equation into those that use it needs no fractions, only one gcd
per row to keep the numbers short. So the same code runs on whole numbers and on polynomials.
"""

from collections.abc import Callable, Iterable
from typing import Any

from ...limits import tick
from ...ratios import gcd


class Equations:
    """A sparse system under Gaussian elimination.

    It takes over the rows that it is given. A row that is not an unknown's is kept and simplified.
    `users` has, for each unknown that is left, the equations in which it is a term.
    """

    def __init__(
        self,
        pivots: dict[Any, Any],
        rows: dict[Any, dict[Any, Any]],
        unknowns: Iterable[int],
        common_factor: Callable[..., Any] = gcd,
    ) -> None:
        self.pivots, self.rows, self._gcd = pivots, rows, common_factor
        self.users: dict[int, set[Any]] = {unknown: set() for unknown in unknowns}
        for user, row in rows.items():
            for term in row:
                if term in self.users:
                    self.users[term].add(user)

    def eliminate(self, leave_core: bool = False) -> list[tuple[int, Any, dict[Any, Any]]]:
        """Eliminate the unknowns, and return each with its last equation.

        Each pass takes cheap unknowns that are not neighbours, so numbers grow evenly, as in a product tree.
        With `leave_core`, stop once the rest is better solved as a dense matrix.
        """
        rows, users = self.rows, self.users
        eliminated = []
        while users:
            costs = sorted(len(users[unknown]) * len(rows[unknown]) for unknown in users)
            cheap = max(costs[0] * 3 // 2, costs[len(costs) // 8])
            if leave_core and _is_dense(costs):
                break
            changed: set[int] = set()
            for unknown in list(users):
                if unknown not in changed and len(users[unknown]) * len(rows[unknown]) <= cheap:
                    changed.update(users[unknown], rows[unknown])
                    eliminated.append((unknown, self.pivots[unknown], rows[unknown]))
                    self._substitute(unknown)
                    tick()
        return eliminated

    def _substitute(self, unknown: int) -> None:
        rows, pivots, users = self.rows, self.pivots, self.users
        row, pivot = rows.pop(unknown), pivots.pop(unknown)
        its_users = users.pop(unknown)
        for user in its_users:
            weight = rows[user].pop(unknown)
            merged = {term: pivot * factor for term, factor in rows[user].items()}
            for term, factor in row.items():
                merged[term] = merged[term] + weight * factor if term in merged else weight * factor
            new_pivot = pivot * pivots[user] - merged.pop(user, 0)
            common = self._gcd(new_pivot, *merged.values())
            if common != 1:
                new_pivot //= common
                merged = {term: factor // common for term, factor in merged.items()}
            rows[user], pivots[user] = merged, new_pivot
        for term in row:
            if term in users:
                users[term] |= its_users
                users[term] -= {unknown, term}


def _is_dense(costs: list[int]) -> bool:
    """Whether the rest has so much fill-in that eliminating it would swell the numbers for nothing."""
    size, typical = len(costs), costs[len(costs) // 8]
    return size > 40 and typical > 60 and size**2 < 500 * typical**2
