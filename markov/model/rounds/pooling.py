"""A bag of like rolls, such as `[d6() for _ in range(n)]`, is asked for as one pool, and not built up roll by roll.

Each way that one item can come out is tried, which gives a die. If that shows anything but a roll with no effect, the
pool's site is given up, and the comprehension is followed as a loop.
"""

import ast
from collections.abc import Callable, Hashable
from fractions import Fraction
from math import comb
from typing import Any

from ...errors import LimitError
from ...limits import OR_SIMULATE
from ...ratios import whole_weights
from .bags import Bag, ItemsLeft, are_constant, passes
from .dice import Faces
from .plan import Site
from .recipes import CannotFreezeError
from .scripts import Script
from .source import reads
from .throws import MOST_RESULTS, pools
from .values import contents

_FIRST_CREDIT = 3000  # a pool pays 1 for each way of an item that it tries, and earns 1 for each bag


def has_like_items(node: Any) -> bool:
    """Whether a comprehension works out the same expression in each pass."""
    match node.generators:
        case [ast.comprehension(ast.Name(name), _, [])]:
            return name not in reads(node.elt)
    return False


class Pool:
    """That of one comprehension, which makes bags at another site. Lowered code calls `number_of` and `rolled`."""

    def __init__(self, site: Site, bags: Site) -> None:
        self._site, self._bags, self._dice = site, bags, site.plan.dice
        self._dies: dict[Hashable, Faces] = {}  # by the variables that an item reads
        self._credit = _FIRST_CREDIT

    def number_of(self, items: Any) -> int:
        return len(items) if type(passes(items)) in (range, tuple, str, list, ItemsLeft) else self._site.give_up()

    def rolled(self, number: int, item: Callable[[], Any]) -> Bag:
        """Real play works out each item, as the game does."""
        dice = self._dice
        dice._source.is_reordered = True
        if dice._source.is_real or not number:
            return Bag(self._bags, [item() for _ in range(number)])
        self._credit += 1
        die = self._die(item)
        if comb(number + len(die[0]) - 1, number) > MOST_RESULTS:
            fault = f"{number:,} rolls can fall in over {MOST_RESULTS:,} ways even in no order, the limit"
            dice._source.halt(LimitError(f"{fault}. Keep only a running count or total{OR_SIMULATE}."))
        return Bag(self._bags, dice._told(dice._hand(pools, number, die)))

    def _die(self, item: Callable[[], Any]) -> Faces:
        if (before := self._variables(item)) not in self._dies:
            source = self._dice._source
            try:
                self._dies[before] = self._tried(item)
            except Exception:  # it is for the loop to show whose fault that is
                self._site.give_up()
            finally:
                self._dice._source = source
            if self._variables(item) != before:  # as when a result of `random` has been compared
                self._site.give_up()
        return self._dies[before]

    def _variables(self, item: Callable[[], Any]) -> Any:
        try:
            return item.__closure__ and self._site.plan.values.frozen(tuple(map(contents, item.__closure__)))
        except CannotFreezeError:
            self._site.give_up()

    def _tried(self, item: Callable[[], Any]) -> Faces:
        script, faces, chances = Script(), list[Any](), dict[int, Fraction]()
        while not faces or script.move_on():
            faces.append(self._dice._run(script, item, ()))
            chances[script.ways] = Fraction(script.weight, script.out_of)
            self._credit -= not self._site.plan.is_final
            is_too_dear = self._credit < 0 or script.ways > _FIRST_CREDIT
            if is_too_dear or not (_has_only_rolled(script) and are_constant(self._site, faces[-1:])):
                self._site.give_up()
        return self._dice._distinct(faces, map(int, whole_weights(chances).values()))


def _has_only_rolled(script: Script) -> bool:
    has_counted = script.time or script.is_untimed or script.points is not None
    return script.has_rolled and not (script.halted or script.has_dealt or has_counted)
