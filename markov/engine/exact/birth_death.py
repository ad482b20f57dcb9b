"""Skips birth-death segments: runs of states that lead only to their two neighbours, and are reached only from them.

Number a segment's states 1 to m, and its outer neighbours 0 and m + 1. Let v be any expected value, and
d[i] = v[i+1] - v[i]. A state with the weights `back` and `on`, and a `reward` in the same units, has

    on * d[i] = back * d[i-1] - reward.

Let s[i] = d[1] + ... + d[i]. Passing a state multiplies the column (d, s, 1) by a matrix of the form

     1  | a  0  -b |
    --- | e  n  -f |     with a = e = back, b = f = reward, n = on.
     n  | 0  0   n |

A product of two such matrices has that form again, so a whole segment is five numbers. From s[0] = 0 they give
d[m] = (a d[0] - b) / n, and v[m+1] - v[0] = d[0] + s[m] = ((n + e) d[0] - f) / n. Solved for the two end states:

      (n + e) v[1] =   e v[0] +             n v[m+1] + f
    n (n + e) v[m] = a n v[0] + n (n + e - a) v[m+1] + b (n + e) - a f

Each is the row of a state that leaves the segment in one step, with its reward.
"""

from collections import Counter
from itertools import pairwise
from typing import TypeAlias

from ...limits import tracked
from ...ratios import gcd
from ..chain import Chain, Row

_Matrix: TypeAlias = tuple[int, int, int, int, int]  # a, b, e, f, n
_SHORTEST = 4


def skips(chain: Chain, start: int) -> dict[int, tuple[Row, int]]:
    """For the state at each end of a segment: a row that skips it, and the rounds taken, in the row's weights."""
    inner = _inner_states(chain)
    inner.pop(start, None)
    offsets, weights, rounds = chain.offsets, chain.weights, chain.rounds
    doors = [(way, state) for state, ways in inner.items() for way in ways if way not in inner]
    found = {}
    for outside, first in tracked(doors):
        matrices = []
        behind, here = outside, first
        while here in inner:
            ways, row = inner.pop(here), weights[offsets[here] : offsets[here + 1]]
            for way, weight in zip(ways, row):  # noqa: B905
                if way == behind:
                    back = weight
                elif way != here:
                    ahead, on = way, weight
            reward = rounds[here] * sum(row)
            matrices.append((back, reward, back, reward, on))
            behind, here = here, ahead
        if len(matrices) >= _SHORTEST and here != outside:
            a, b, e, f, n = _product(matrices)
            found[first] = {outside: e, here: n}, f
            found[behind] = {outside: a * n, here: n * (n + e - a)}, b * (n + e) - a * f
    return found


def _inner_states(chain: Chain) -> dict[int, list[int]]:
    """The targets of each state that has two neighbours, both of which lead back to it, as no other state does."""
    narrow = sum(2 <= last - first <= 3 for first, last in pairwise(chain.offsets))
    if narrow < 50:
        return {}
    numbers = list(range(len(chain.states)))  # one object for each, which is then compared at a glance
    entrances = Counter(targets := list(map(numbers.__getitem__, chain.targets)))
    successors = [targets[first:last] for first, last in pairwise(chain.offsets)]
    inner = {}
    for state, ways in enumerate(successors):
        if entrances[state] == len(ways) == 2 + (state in ways):
            for way in ways:
                if state not in successors[way]:
                    break
            else:
                inner[state] = ways
    return inner


def _product(matrices: list[_Matrix]) -> _Matrix:
    """Multiply neighbours pairwise, so that long numbers meet only near the end."""
    while len(matrices) > 1:
        products = list(map(_followed_by, matrices[::2], matrices[1::2]))
        if max(products[0]).bit_length() > 60:
            products = list(map(_reduced, products))
        matrices = products + matrices[2 * len(products) :]
    return _reduced(matrices[0])


def _followed_by(earlier: _Matrix, later: _Matrix) -> _Matrix:
    """The matrix product `later` times `earlier`."""
    a1, b1, e1, f1, n1 = earlier
    a2, b2, e2, f2, n2 = later
    a = a2 * a1
    b = a2 * b1 + b2 * n1
    e = e2 * a1 + n2 * e1
    f = e2 * b1 + n2 * f1 + f2 * n1
    return a, b, e, f, n2 * n1


def _reduced(matrix: _Matrix) -> _Matrix:
    common = gcd(*matrix)
    a, b, e, f, n = matrix
    return a // common, b // common, e // common, f // common, n // common
