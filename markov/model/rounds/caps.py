"""A simulator's number that grows without end, such as the total of an exploding die, is kept only up to a cap.

Past that it has a stand-in, which knows a bound. That answers a comparison only if every number beyond the bound would
give the same answer, so nothing is approximated. Otherwise the cap is raised, and exploring begins again.
A game that is written as a class has no caps, since answers give the chance of each of its states, and bounds overlap.
"""

import operator
from collections.abc import Callable
from typing import Any, NoReturn

from .bags import WHOLE, Unknown
from .plan import Site
from .source import inert

_MOST_RAISES = 20  # of one cap, after which no cap is taken to be enough


class Capped(Unknown):
    """A whole number that is at least `least`, once it is multiplied by its `sign`. Real play also has its `value`."""

    __slots__ = ("_least", "_sign", "_value")
    commutes = True

    def __init__(self, site: Site, sign: int, least: int, value: int | None = None) -> None:
        self._site, self._sign, self._least, self._value = site, sign, min(least, site.cap), value
        if least < -site.cap:  # or else the bound itself might have no end
            self._raise_the_cap(-site.cap - least)

    def _reduced(self, in_order: bool) -> Any:
        if not in_order:
            return Capped, self._site, self._sign, self._least
        text = f"{self._sign * self._least} or {'more' if self._sign > 0 else 'less'}"
        return text if self._value is None else self._value

    def _raise_the_cap(self, more: int, *others: Site) -> NoReturn:
        for site in dict.fromkeys([self._site, *others]):
            if site.raises == _MOST_RAISES or site.plan.is_final:
                site.give_up()
            site.cap, site.raises = site.cap + max(more, site.cap // 4), site.raises + 1
        self._site.plan.restart()

    def _refuse_beside(self, other: Any) -> NoReturn:
        """If that is past a cap too, then one of the two may have an end that is higher."""
        if type(other) is Capped and other._site is not self._site:
            self._raise_the_cap(1, other._site)
        self._refuse()

    def _rising(self, operate: Callable[[int, int], int], other: Any) -> "Capped":
        """The result of an operation that never gives less for more."""
        if type(other) in WHOLE:
            bound = value = other
        elif type(other) is Capped and other._sign == self._sign:
            bound, value = other._sign * other._least, other._value
        else:
            self._refuse_beside(other)
        value = None if self._value is None or value is None else operate(self._value, value)
        return Capped(self._site, self._sign, self._sign * operate(self._sign * self._least, bound), value)

    def __add__(self, other: Any) -> Any:
        is_another_stand_in = issubclass(type(other), Unknown) and type(other) is not Capped
        return NotImplemented if is_another_stand_in else self._rising(operator.add, other)

    __radd__ = __iadd__ = __add__

    def __neg__(self) -> "Capped":
        return Capped(self._site, -self._sign, self._least, self._value and -self._value)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __mul__(self, other: Any) -> "Capped":
        return self._rising(operator.mul, other) if type(other) is int and other > 0 else self._refuse()

    __rmul__ = __imul__ = __mul__

    def __floordiv__(self, other: Any) -> "Capped":
        return self._rising(operator.floordiv, other) if type(other) is int and other > 0 else self._refuse()

    def _compared(self, compare: Callable[[int, int], bool], other: Any) -> bool:
        gap = self._least - self._sign * other if type(other) in WHOLE else self._refuse_beside(other)
        needed = int(compare(self._sign, 0) != compare(0, 0))  # whether the bound must be past it, or only level
        if gap < needed:
            self._raise_the_cap(needed - gap)
        return compare(self._sign, 0)

    def __bool__(self) -> bool:
        return self._compared(operator.ne, 0)


def _comparing(compare: Callable[[int, int], bool]) -> Callable[[Capped, Any], bool]:
    return lambda own, other: own._compared(compare, other)


for _name in "eq", "ne", "lt", "le", "gt", "ge":
    setattr(Capped, f"__{_name}__", _comparing(getattr(operator, _name)))


def capped(site: Site, before: Any, value: Any) -> Any:
    """What is kept of a number's new value. One that has come no farther from 0 has not grown."""
    if type(value) is not int or type(before) is not int or abs(value) < site.cap or abs(value) <= abs(before):
        return value
    return Capped(site, 1 if value > 0 else -1, site.cap, value)


@inert
def extreme(fold: Any, first: Any, second: Any) -> Any:
    """The call of `max` or `min`, which need not know which of two such numbers is the larger."""
    return first._rising(fold, second) if type(first) is type(second) is Capped else fold(first, second)
