"""The pace of play: the seconds that a round takes, by which lengths become minutes."""

from contextlib import suppress
from fractions import Fraction
from numbers import Real
from typing import Any

from ..errors import InputError

_SLOWEST = 86_400


def read_pace(pace: object) -> Fraction:
    """The seconds that a round takes. A float stands for the decimal that was typed, so 7.1 is 71/10."""
    with suppress(ValueError):
        if isinstance(pace, Real) and 0 < (seconds := Fraction(str(pace))) <= _SLOWEST:
            return seconds
    raise InputError(f"The pace is the seconds that a round takes, such as 10: above 0, and {_SLOWEST:,} at most.")


def in_minutes(rounds: Any, pace: Fraction) -> Any:
    return rounds if rounds is None or isinstance(rounds, float) else rounds * pace / 60
