"""A counter is no part of the state until it is read.

As with a bag, a stand-in takes `+=` and refuses all else, and a refusal marks its site, which from then on
keeps the real thing. A count that is read only modulo n keeps that much. One that a simulator returns is paid out as it
grows, as time or as a score.
"""

import ast
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import Any, NoReturn

from ...errors import InputError
from .bags import WHOLE, Unknown
from .caps import Capped, capped, extreme
from .plan import LENGTH, SCORE, Site
from .rewriting import Scope, called_through
from .source import SCOPES, expression, inert, last_name, statements

_LARGEST_MODULUS = 1000


@dataclass(frozen=True, slots=True)
class Residue:
    """What a snapshot keeps of a count."""

    value: int
    modulus: int

    def __add__(self, amount: int) -> "Residue":
        return Residue((self.value + amount) % self.modulus, self.modulus)

    def __sub__(self, amount: int) -> "Residue":
        return self + -amount

    def __mod__(self, divisor: int) -> int:
        return self._refuse() if self.modulus % divisor else self.value % divisor

    def __repr__(self) -> str:
        return "any" if self.modulus == 1 else f"{self.value} mod {self.modulus}"

    def _refuse(self, *_: object) -> NoReturn:
        raise InputError("This count grows without end, so its value is not kept. Cap it, or do not read it here.")

    __bool__ = __lt__ = __gt__ = __le__ = __ge__ = __index__ = _refuse


class Count(Unknown):
    """A whole number that has only been added to.

    If it is to be returned, it has been paid out but for what is `owed`. That holds only for the latest value, which
    is the one whose `token` is not empty.
    """

    __slots__ = ("_owed", "_token", "_value")
    commutes = True  # it can be added to in any order

    def __init__(self, site: Site, value: Any, owed: int = 0, token: list[int] | None = None) -> None:
        self._site, self._value, self._owed, self._token = site, value, owed if site.role else 0, token

    def _reduced(self, in_order: bool) -> Any:
        if in_order:
            return self._value
        return _Thawed, self._site, self._value % self._site.modulus, self._owed, self._token

    def __add__(self, amount: Any) -> Any:
        if type(amount) not in WHOLE:
            return NotImplemented if type(amount) is Increment else self._refuse()
        return Count(self._site, self._value + amount, self._owed + amount, self._token)

    __radd__ = __iadd__ = __add__

    def __sub__(self, amount: Any) -> Any:
        return self + -amount

    def __mod__(self, divisor: Any) -> Any:
        site = self._site
        if type(divisor) is not int or not 0 < lcm(divisor, site.modulus) <= _LARGEST_MODULUS:
            self._refuse()
        if site.modulus % divisor:
            site.modulus = lcm(divisor, site.modulus)
            site.plan.restart()
        return self._value % divisor

    def __format__(self, style: str = "") -> str:
        """Real play may write it into a log, which the guard then compares."""
        if not self._site.plan.dice._source.is_real:
            self._refuse()
        return format(self._value, style) if type(self._value) is int else repr(self._value)

    __str__ = __format__

    def __index__(self) -> int:
        return self._value if self._site.plan.dice._source.is_real and type(self._value) is int else self._refuse()

    __int__ = __index__

    def settled(self) -> int:
        """What is still to be paid out. The count cannot be paid from again."""
        if not self._token:
            self._refuse()
        self._token.clear()
        return self._owed


class _Thawed(Unknown):
    __slots__ = ()

    def __new__(cls, site: Site, value: int, owed: int, token: list[int] | None) -> Any:
        return Count(site, Residue(value, site.modulus), owed, token)


class Increment(Unknown):
    """What is added to a variable that may be a counter."""

    __slots__ = ("_amount", "_is_one")

    def __init__(self, site: Site, amount: int, is_one: bool = False) -> None:
        """It `is_one` if the code says 1. A stake that happens to be 1 must count as it would in another matchup."""
        self._site, self._amount, self._is_one = site, amount, is_one

    def _reduced(self, in_order: bool) -> Any:
        return self._amount if in_order else (Increment, self._site, self._amount, self._is_one)

    def __neg__(self) -> "Increment":
        return Increment(self._site, -self._amount)

    def __rsub__(self, before: Any) -> Any:
        """A counter begins by being added to."""
        return before + -self if self._site.cap else self._refuse()

    def __radd__(self, before: Any) -> Any:
        if self._site.cap:
            return capped(self._site, before, before + self._amount)
        is_new = type(before) is int
        site, value = (self._site, before) if type(before) is not Count else (before._site, before._value)
        if not is_new and type(before) is not Count:
            self._refuse()
        if not site.role:
            return Count(site, value + self._amount)
        source = site.plan.dice._source
        if is_new and source.counted & site.bit:  # it has been begun anew, or there are two of its name
            site.give_up()
        site.firsts.update([before] if is_new else ())
        if site.role is LENGTH and len(site.firsts) > 1:  # luck has set it, as where a player's number gets 1 more
            site.give_up()
        source.counted |= site.bit
        pay(site, before if is_new else before.settled())
        pay(site, self._amount, is_uneven=not self._is_one)
        return Count(site, value + self._amount, 0, [1])


@inert
def _step(site: Site, amount: Any, is_one: bool) -> Any:
    return Increment(site, amount, is_one) if type(amount) in WHOLE else amount


@inert
def _no_count(value: Any) -> Any:
    """For `is`, which would not ask a stand-in."""
    return value._refuse() if type(value) in (Count, Capped) else value


def pay(site: Site, amount: int | Fraction, is_uneven: bool = False) -> None:
    """Count some of a returned counter."""
    if site.goes_by_one and (is_uneven or amount < 0 or amount % 1):
        site.goes_by_one = False
        site.plan.recast()
    if site.role is SCORE:
        site.plan.dice.score(+amount)
    else:
        site.plan.dice._source.time += int(amount)


class WithCounters(ast.NodeTransformer):
    """Rewrites a function so that what it adds to may be a counter.

    In a game of rounds, the state is mostly made anew, so any sum may go on with a count.
    """

    def __init__(self, scope: Scope) -> None:
        self._scope, self._plan, self._ifs = scope, scope.plan, 0

    def visit(self, node: Any) -> Any:
        if isinstance(node, SCOPES):
            return node
        if isinstance(node, ast.For) and (counting := self._as_a_while(node)):
            return list(map(self.visit, counting))
        self._ifs += isinstance(node, ast.If | ast.Match)
        self.generic_visit(node)
        self._ifs -= isinstance(node, ast.If | ast.Match)
        match node:
            case ast.AugAssign(target, ast.Add() | ast.Sub(), amount):
                node.value = self._stepping(target, amount)
            case ast.BinOp(ast.Name() | ast.Attribute() | ast.Subscript() as target, ast.Add() | ast.Sub(), amount):
                node.right = amount if self._plan.is_a_function else self._stepping(target, amount)
            case ast.Assign([target], ast.BinOp(left, ast.Add() | ast.Sub(), amount) as total):
                if self._plan.is_a_function and ast.unparse(target) == ast.unparse(left):
                    total.right = self._stepping(target, amount)
            case ast.Compare(left, [ast.Is() | ast.IsNot()], [right]) if not isinstance(right, ast.Constant):
                node.left, *node.comparators = (expression("F(X)", each, F=_no_count, X=each) for each in (left, right))
            case ast.Call(function, [first, second], []) if self._plan.has_caps:
                meaning = self._scope.meaning(function)
                if (meaning is max or meaning is min) and ast.Starred not in (type(first), type(second)):
                    called_through(extreme, node)
        return node

    def _as_a_while(self, loop: ast.For) -> list[Any] | None:
        """A loop over `itertools.count`, with its count in a variable."""
        if not (start := self._scope.start_of_a_count(loop.iter)):
            return None
        text = "N = START - 1\nwhile True:\n N += 1\n T = N"
        found = statements(text, loop, N=f"_{last_name(loop.target)}_{loop.lineno}_", START=start, T=loop.target)
        found[1].body += loop.body
        return found

    def _stepping(self, target: Any, amount: ast.expr) -> Any:
        name = last_name(target) or ast.unparse(target if isinstance(target.slice, ast.Constant) else target.value)
        site = self._plan.site(("count", name)) or self._plan.cap(name)
        if not site:
            return amount
        site.depth = min(site.depth, self._ifs)
        return expression(f"STEP(SITE, X, {ast.unparse(amount) == '1'})", amount, STEP=_step, SITE=site, X=amount)
