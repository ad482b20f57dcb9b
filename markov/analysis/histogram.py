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


def bar_width(span: int, most_bars: int) -> int:
    """A round number of steps for each bar."""
    sizes = (base * 10**power for power in count() for base in (1, 2, 4, 5))
    width: int = next(size for size in sizes if size * most_bars > span)
    return width


def step_of(values: Sequence[Fraction]) -> Fraction:
    """The largest step by which all the values lie apart."""
    gaps = [value - values[0] for value in values]
    return Fraction(gcd(*(gap.numerator for gap in gaps)), lcm(*(gap.denominator for gap in gaps))) or Fraction(1)


def spans(values: Sequence[Fraction], most_bars: int) -> list[tuple[Fraction, Fraction]]:
    """The first and last value of each bar, for values in order. Bars begin at round numbers where they can."""
    step, low, high = step_of(values), values[0], values[-1]
    width = bar_width(int((high - low) / step), most_bars) * step
    origin = low - low // step * step % width
    starts = (origin + number * width for number in range((high - origin) // width + 1))
    return [(max(start, low), min(start + width - step, high)) for start in starts]
