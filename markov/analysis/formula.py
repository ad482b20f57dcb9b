"""The odds and the mean length as formulas, from the same step and the same elimination as the numbers.

A step's weights are polynomials, with whole coefficients, in the weights of one die. So the step is run
once on a die whose two weights are huge powers of two, and the coefficients are read off as the digits
of the results. The equations are then eliminated over SymPy's polynomials.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy
from flint import fmpz_mpoly_ctx

from ..engine.chain import Chain, explore
from ..engine.exact.elimination import Equations
from ..engine.exact.visits import without_loop
from ..engine.shortcuts import Symbolic, shortcuts_for
from ..errors import InputError
from ..limits import Progress, limited, require, tracked
from ..model.game_type import GameType
from ..model.model import Model, adapt, adapt_class
from ..model.steps import RESULTS, Playable
from ..ratios import mpz, unpack

_ROUNDS, _SOURCE = "rounds", "source"
_SOME_CHANCE = Fraction(1, 3)


@dataclass(frozen=True)
class Formula:
    """SymPy expressions in the named symbols. `rules` are the settings that the symbols do not replace."""

    symbols: dict[str, str]
    odds: dict[str, Any]
    mean: Any
    rules: dict[str, str]


def formula(
    game: Playable | type, *, progress: Progress | None = None, no_limit: bool = False, **settings: str
) -> Formula:
    """For a matchup, such as `BloodDice(2, 2)`; or for any numbers of dice, given the class `DiceWar`."""
    with limited(progress, no_limit):
        if isinstance(game, type):
            return _for_any_counts(adapt_class(game, "formula"), settings)
        if settings:
            raise InputError("A matchup has its own settings. Give them when you make it.")
        return _for_a_matchup(adapt(game))


def _for_a_matchup(matchup: Model) -> Formula:
    model = shortcuts_for(matchup).symbolic(matchup)
    require(model.size, f"A formula for {matchup.short_title()}", "Try a few dice a side, such as 3 3")
    chain, polynomials = _symbolic_chain(model)
    denominator, numerators = _eliminate(chain, polynomials)
    expressions = [_factored(top, denominator) for top in tracked(numerators)]
    rules = {name: value for name, value in matchup.rules.items() if name not in model.replaces}
    return Formula(model.symbols, dict(zip(RESULTS, expressions, strict=False)), expressions[-1], rules)


def _symbolic_chain(model: Symbolic) -> tuple[Chain, Any]:
    """The game's chain with polynomials for weights, and their ring."""
    polynomials, x, y = sympy.ring(list(model.symbols), sympy.ZZ)
    bits, stride = 2 * model.degree + 1, model.degree + 1  # no coefficient is above 3 ** degree
    game = model.weighted(1 << bits, 1 << bits * stride)
    chain = explore(game, [game.start()])
    rest = [polynomials.one] + [(1 - x - y) ** power for power in range(1, stride)]

    def terms(weight: int) -> list[tuple[int, int, int]]:
        return [(i % stride, i // stride, int(digit)) for i, digit in enumerate(unpack(mpz(weight), bits)) if digit]

    weights = []
    for row in filter(None, chain.rows()):
        degree = max(i + j for i, j, _ in terms(sum(row.values())))
        for weight in row.values():
            weights.append(sum(digit * x**i * y**j * rest[degree - i - j] for i, j, digit in terms(weight)))
    chain.weights = weights
    return chain, polynomials


def _eliminate(chain: Chain, polynomials: Any) -> tuple[Any, list[Any]]:
    """A denominator, and the numerators of each result's chance and of the mean length."""
    pivots: dict[Any, Any] = {_SOURCE: polynomials.one}
    rows: dict[Any, dict[Any, Any]] = {_SOURCE: {0: polynomials.one}}
    for state, row in enumerate(chain.rows()):
        if row:
            pivots[state], rows[state] = without_loop(state, row)
            rows[state][_ROUNDS] = chain.rounds[state] * chain.total(state)
    equations = Equations(pivots, rows, rows.keys() - {_SOURCE}, _common_factor)
    equations.eliminate()
    found = rows[_SOURCE]
    chances = [
        sum((found[s] for s, end in chain.ends.items() if end == result), polynomials.zero) for result in RESULTS
    ]
    return pivots[_SOURCE], [*chances, found.get(_ROUNDS, polynomials.zero)]


def _common_factor(*polynomials: Any) -> Any:
    return reduce(lambda common, other: common if common == 1 else common.gcd(other), sorted(polynomials, key=len))


def _factored(numerator: Any, denominator: Any) -> Any:
    """FLINT finds the factors, in a thousandth of SymPy's time. Each is signed to be positive for real dice."""
    polynomials = denominator.ring
    context = fmpz_mpoly_ctx.get(tuple(map(str, polynomials.symbols)), "lex")
    number, powers = sympy.Integer(1), Counter[Any]()
    for polynomial, side in (numerator, 1), (denominator, -1):
        content, factors = context.from_dict({term: int(c) for term, c in polynomial.items()}).factor()
        number *= sympy.Integer(int(content)) ** side
        for found, power in factors:
            factor = polynomials.from_dict({tuple(map(int, term)): int(c) for term, c in found.to_dict().items()})
            sign = -1 if sum(int(c) * _SOME_CHANCE ** (i + 2 * j) for (i, j), c in factor.items()) < 0 else 1
            number *= sign ** int(power)
            powers[sign * factor] += side * int(power)
    return sympy.Mul(number, *(factor.as_expr() ** power for factor, power in powers.items()))


def _for_any_counts(game_type: GameType, settings: dict[str, str]) -> Formula:
    shortcuts = shortcuts_for(game_type)
    walk = shortcuts.walk(game_type, game_type.rules_type.of(settings.items()))
    model = shortcuts.symbolic(adapt(walk.game))
    chain, polynomials = _symbolic_chain(model)
    weights = {chain.states[target] - chain.states[0]: w.as_expr() for target, w in chain.row(0).items()}  # type: ignore[attr-defined]
    a, b = sympy.symbols(list(walk.symbols))
    up, down = polynomials.symbols

    def solved(rounds: int, if_b_wins: int, if_a_wins: int) -> Any:
        """The value from `a` dice of `a + b`. Even chances need a formula of their own: the other is then 0/0."""
        even = {move: weight.subs(down, up) for move, weight in weights.items()}
        fair, biased = (_solve_walk(each, rounds, {0: if_b_wins, a + b: if_a_wins}, a) for each in (even, weights))
        return sympy.Piecewise((fair, sympy.Eq(up, down)), (biased, True))

    odds = {"a": solved(0, 0, 1), "b": solved(0, 1, 0), "draw": sympy.Integer(0)}
    return Formula(walk.symbols | model.symbols, odds, solved(chain.rounds[0], 0, 0), walk.game.rules)


def _solve_walk(weights: dict[int, Any], rounds: int, ends: dict[Any, int], start: Any) -> Any:
    value, n = sympy.Function("value"), sympy.Symbol("n", integer=True)
    recurrence = sympy.expand(sum(w * (rounds + value(n + move) - value(n)) for move, w in weights.items()))
    general = sympy.rsolve(recurrence, value(n))
    constants = sorted(general.free_symbols - recurrence.free_symbols, key=str)
    # Powers are held as symbols while the constants are found, or SymPy would expand them out of shape.
    held = {
        power: sympy.Dummy()
        for at in (start, *ends)
        for power in general.subs(n, at).atoms(sympy.Pow)
        if not power.exp.is_number
    }
    fitted = sympy.solve([general.subs(n, at).xreplace(held) - end for at, end in ends.items()], constants, dict=True)
    found = sympy.factor(general.subs(n, start).xreplace(held).subs(fitted[0]))
    return found.xreplace({dummy: power for power, dummy in held.items()})
