"""A bag of like rolls, such as `[d6() for _ in range(n)]`, is asked for as one pool, and not built up roll by roll.

Each way that one item can come out is tried, which gives a die. If that shows anything but a roll with no effect, the
pool's site is given up, and the comprehension is followed as a loop.
"""

from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from ...errors import LimitError
from ...limits import OR_SIMULATE
from ...ratios import whole_weights
from .bags import Bag, ItemsLeft, are_constant, each, passes
from .dice import Faces
from .luck import dice_method
from .plan import FEW_DICE, Site
from .recipes import CannotFreezeError
from .scripts import Script
from .throws import MOST_RESULTS, count_of_pools, draws, pools
from .undecided import Undecided
from .values import contents

_FIRST_CREDIT = 3000  # a pool pays 1 for each way of an item that it tries, and earns 1 for each bag
_FEW_BAGS = 2000  # that a pool can give, and that are not worth putting off


class Pool:
    """That of one comprehension, which makes bags at another site. Lowered code calls its public methods."""

    def __init__(self, site: Site, bags: Site) -> None:
        self._site, self._bags, self._dice = site, bags, site.plan.dice
        self._dies: dict[Hashable, Faces] = {}  # by the variables that an item reads
        self._credit = _FIRST_CREDIT

    def number_of(self, items: Any) -> int:
        has_a_length = type(items) is Undecided or type(passes(items)) in (range, tuple, str, list, ItemsLeft)
        return len(items) if has_a_length else self._site.give_up()

    def rolled(self, number: int, item: Callable[[], Any]) -> Any:
        """Real play works out each item, as the game does."""
        self._credit += 1
        real = [item() for _ in range(number * self._dice._source.is_real)]
        return _pooled(self._bags, number, lambda: self._die(item), real)

    def rolled_from(self, items: Any, item: Callable[[Any], Any]) -> Any:
        """The same where each is worked out from an item of another list. Those must be like rolls too."""
        if type(items) is not Undecided:
            self._site.give_up()
        die = items._as_a_die() if items._parts else ((), ())
        real = list(map(item, items._real())) if die else self._site.give_up()
        self._credit += 1
        return _pooled(self._bags, len(items), lambda: self._die(item, die), real)

    def _die(self, item: Callable[..., Any], *given: Any) -> Faces:
        """`given` are the dice of its arguments."""
        dice, before = self._dice, self._variables(item)
        if (key := (before, given and self._site.plan.values.frozen(given))) not in self._dies:
            source, roll = dice._source, lambda: item(*(dice._hand(pools, 1, each)[0] for each in given))
            try:
                self._dies[key] = self._tried(roll, is_free=source.is_real or self._site.plan.is_final)
            except Exception:  # it is for the loop to show whose fault that is
                self._site.give_up()
            finally:
                self._dice._source = source
            if self._variables(item) != before:  # as when a result of `random` has been compared
                self._site.give_up()
        return self._dies[key]

    def _variables(self, item: Callable[..., Any]) -> Any:
        try:
            return item.__closure__ and self._site.plan.values.frozen(tuple(map(contents, item.__closure__)))
        except CannotFreezeError:
            self._site.give_up()

    def _tried(self, item: Callable[[], Any], is_free: bool) -> Faces:
        script, faces, chances = Script(), list[Any](), dict[int, Fraction]()
        while not faces or script.move_on():
            faces.append(self._dice._run(script, item, ()))
            chances[script.ways] = Fraction(script.weight, script.out_of)
            self._credit -= not is_free
            is_too_dear = self._credit < 0 or script.ways > _FIRST_CREDIT
            if is_too_dear or not (_has_only_rolled(script) and are_constant(self._site, faces[-1:])):
                self._site.give_up()
        return self._dice._distinct(faces, map(int, whole_weights(chances).values()))


class Requests:
    """The requests that give a list, as bags."""

    def __init__(self, site: Site) -> None:
        self._site, self._dice = site, site.plan.dice

    def _picked(self, method: Any, /, *arguments: Any, **keywords: Any) -> Any:
        if (name := dice_method(method)) not in ("choices", "sample"):
            self._site.give_up()
        return (self._choices if name == "choices" else self._sample)(*arguments, **keywords)

    def _choices(self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1) -> Any:
        dice = self._dice
        real = dice.choices(population, weights, cum_weights=cum_weights, k=k) if dice._source.is_real else []
        return _pooled(self._site, k, lambda: dice._weighted(population, weights, cum_weights), real)

    def _sample(self, population: Any, k: int, *, counts: Any = None) -> Bag:
        dice = self._dice
        dice._source.is_reordered = True
        if dice._source.is_real:
            return Bag(self._site, dice.sample(population, k, counts=counts))
        cards = dice._cards(k, dice._population(population if counts else each(population), k, counts))
        return Bag(self._site, dice._told(dice._hand(draws, k, cards)))


def _pooled(site: Site, number: int, die: Callable[[], Faces], real: list[Any]) -> Any:
    """A list of so many rolls, which in real play are given."""
    plan, dice = site.plan, site.plan.dice
    dice._source.is_reordered = True
    is_the_most, site.dice = number > site.dice, max(site.dice, number)
    if later := plan.put_off(site):
        return Undecided.rolled(later, site, number, die(), real) if number > 0 else Undecided(later, site)
    if number <= 0 or (real and not (is_the_most and number > FEW_DICE)):  # real play seldom needs the die
        return Bag(site, real)
    faces = die()
    if (bags := count_of_pools(number, len(faces[0]))) > _FEW_BAGS and number > FEW_DICE:
        plan.try_putting_off(site)
    if real:
        return Bag(site, real)
    if bags > MOST_RESULTS:
        fault = f"{number:,} rolls can fall in over {MOST_RESULTS:,} ways even in no order, the limit"
        dice._source.halt(LimitError(f"{fault}. Keep only a running count or total{OR_SIMULATE}."))
    return Bag(site, dice._told(dice._hand(pools, number, faces)))


def _has_only_rolled(script: Script) -> bool:
    has_counted = script.time or script.is_untimed or script.points is not None
    return script.has_rolled and not (script.halted or script.has_dealt or has_counted)
