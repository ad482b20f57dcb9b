"""The bars in which a length or a score is drawn."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import count
from math import gcd, lcm
from typing import Any, NamedTuple


class Bar(NamedTuple):
    """About the chance of the values from `first` to `last`. A float, for drawing."""

    first: Any
    last: Any
    chance: float


def step_of(values: Sequence[Fraction]) -> Fraction:
    """The largest step by which all the values lie apart."""
    gaps = [value - values[0] for value in values]
    return Fraction(gcd(*(gap.numerator for gap in gaps)), lcm(*(gap.denominator for gap in gaps))) or Fraction(1)


def spans(low: Any, high: Any, step: Any, most_bars: int, origin: int = 0) -> list[tuple[Any, Any]]:
    """The first and last value of each bar, of which the last may go past `high`.

    Bars are a round number of steps wide, and are counted off from the origin.
    """
    sizes = (base * 10**power for power in count() for base in (1, 2, 4, 5))
    width = step * next(size for size in sizes if size * most_bars > (high - low) // step)
    first = low - (low - origin) // step * step % width
    starts = (first + number * width for number in range((high - first) // width + 1))
    return [(max(start, low), start + width - step) for start in starts]
