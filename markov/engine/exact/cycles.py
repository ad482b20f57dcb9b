"""Solves one strongly connected component, by the method that suits its shape.

The equations are `pivots[i] * x[i] = sum(rows[i][j] * x[j]) + constants[i]`. A large component in which elimination
would cause much fill-in is lifted from floats. Any other is eliminated, cheapest states first, until nothing or only a
dense core is left.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import chain
from operator import mul
from typing import Any, TypeAlias

from ...limits import tracked
from ...ratios import gcd, mpq, over_one_denominator
from .elimination import Equations
from .system import System

Rows: TypeAlias = dict[Any, dict[Any, int]]
Unknowns: TypeAlias = tuple[dict[Any, int], int]  # numerators, and their one denominator
Outflow: TypeAlias = tuple[int, dict[Any, int]]  # a denominator, and the numerator for each exit

_ONE, _SOURCE = "one", "source"  # the constant term of an equation, and the equation of what enters the component
_FEW = 12
_FEWEST_HUBS = 40
_HUBS_WORTH_AN_IMPORT = 800
_LARGE_CORE = 580  # unknowns


def solve_cycle(pivots: Mapping[Any, int], rows: Rows, constants: Mapping[Any, int]) -> Unknowns:
    """The exact value of every unknown in one component."""
    fills_in = _has_much_fill_in(rows)
    if fills_in and (values := _lifted(pivots, rows, constants)):
        return values
    with_constants = {i: row | {_ONE: constants[i]} if i in constants else row.copy() for i, row in rows.items()}
    equations = Equations(dict(pivots), with_constants, rows)
    eliminated = equations.eliminate(leave_core=True)
    if not fills_in and _is_large(equations) and (values := _lifted(pivots, rows, constants)):
        return values
    return _substituted_back(equations, eliminated)


def _substituted_back(equations: Equations, eliminated: list[tuple[int, int, dict[Any, int]]]) -> Unknowns:
    """Solve the dense core, and find the eliminated unknowns by back substitution."""
    core_constants = {unknown: row.pop(_ONE, 0) for unknown, row in equations.rows.items()}
    numerators, denominator = System.of(equations.pivots, equations.rows, core_constants).solved_densely()
    # The core's long denominator is left out until the end, which keeps the gcds on the way short.
    values = {_ONE: mpq(denominator)} | dict(zip(equations.rows, map(mpq, numerators), strict=True))
    for unknown, pivot, row in tracked(eliminated[::-1]):
        values[unknown] = sum((values[term] * factor for term, factor in row.items()), mpq()) / pivot
    del values[_ONE]
    scaled, scale = over_one_denominator(values)
    return scaled, denominator * scale


def outflow(nodes: Mapping[Any, tuple[int, dict[Any, int]]], inflow: dict[Any, int]) -> Outflow:
    """How much of the inflow leaves the component for each node beyond it."""
    pivots = {node: pivot for node, (pivot, _) in nodes.items()}
    columns: Rows = {node: {} for node in nodes}
    exits: Rows = defaultdict(dict)
    for node, (_, row) in nodes.items():
        for target, weight in row.items():
            (columns if target in columns else exits)[target][node] = weight
    fills_in = _has_much_fill_in(columns)
    if len(exits) > _FEW or (len(inflow) > _FEW and not fills_in):
        return _leaving(solve_cycle(pivots, columns, inflow), exits)
    if fills_in and (leaving := _lifted_outflow(pivots, columns, inflow, exits)):
        return leaving
    # Only what leaves is wanted, so no state's own visits need be found.
    rows = {node: row.copy() for node, (_, row) in nodes.items()}
    equations = Equations(pivots | {_SOURCE: 1}, rows | {_SOURCE: inflow.copy()}, nodes)
    equations.eliminate(leave_core=True)
    if not fills_in and _is_large(equations) and (leaving := _lifted_outflow(pivots, columns, inflow, exits)):
        return leaving
    return _through_core(equations)


def _leaving(visits: Unknowns, exits: Rows) -> Outflow:
    """What reaches each exit, given the expected visits."""
    numerators, denominator = visits
    leaving = {target: sum(numerators[i] * weight for i, weight in column.items()) for target, column in exits.items()}
    common = gcd(denominator, *leaving.values())
    return denominator // common, {target: amount // common for target, amount in leaving.items()}


def _through_core(equations: Equations) -> Outflow:
    """The outflow by one solve of the transposed core, which says how much of each equation to add to the source's."""
    core, rows = equations.users, equations.rows
    columns = {term: {user: rows[user][term] for user in core[term] - {_SOURCE}} for term in core}
    shares, denominator = System.of(equations.pivots, columns, rows[_SOURCE]).solved_densely()
    leaving: dict[Any, int] = defaultdict(int)
    for user, share in zip([*core, _SOURCE], [*shares, denominator], strict=True):
        for term, factor in rows[user].items():
            if term not in core:
                leaving[term] += share * factor
    return equations.pivots[_SOURCE] * denominator, leaving


def _has_much_fill_in(rows: Rows) -> bool:
    """Whether so many states have three ways in and out that lifting will be faster, with SciPy's import if need be."""
    enough = _FEWEST_HUBS if "scipy.sparse.linalg" in sys.modules else _HUBS_WORTH_AN_IMPORT
    if len(rows) <= enough:
        return False
    uses = Counter(chain.from_iterable(rows.values()))
    return sum(len(row) * uses[unknown] >= 9 for unknown, row in rows.items()) > enough


def _is_large(equations: Equations) -> bool:
    """Whether solving the dense core would take longer than loading SciPy to lift it."""
    return len(equations.users) > _LARGE_CORE


def _lifted(pivots: Mapping[Any, int], rows: Rows, constants: Mapping[Any, int]) -> Unknowns | None:
    from .lifting import Lifter

    system = System.of(pivots, rows, constants)
    solved = Lifter(system).solve(system)
    return (dict(zip(rows, solved[0], strict=True)), solved[1]) if solved else None


def _lifted_outflow(pivots: Mapping[Any, int], columns: Rows, inflow: dict[Any, int], exits: Rows) -> Outflow | None:
    """The outflow by lifting, or None if floats cannot give it.

    The visits x (I - Q) = s take one solve. The values (I - Q) v = c take one for each exit, but are tried first:
    in a fair game they are short fractions even where the visits are not.
    """
    from .lifting import Lifter

    forwards = System.of(pivots, columns, inflow)
    lifter, backwards, leaving = Lifter(forwards), forwards.transposed(), {}
    for target, column in exits.items():
        system = backwards._replace(constants=[column.get(node, 0) for node in columns])
        solved = lifter.solve(system, transposed=True, if_short=True)
        if not solved:
            solved = lifter.solve(forwards)
            return _leaving((dict(zip(columns, solved[0], strict=True)), solved[1]), exits) if solved else None
        leaving[target] = mpq(sum(map(mul, forwards.constants, solved[0])), solved[1])
    amounts, denominator = over_one_denominator(leaving)
    return denominator, amounts
