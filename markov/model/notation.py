"""The notation that games share: counts, dice, ranges of counts, chances, and the pace of play."""

import re
import unicodedata
from contextlib import suppress
from fractions import Fraction
from numbers import Rational, Real
from typing import Any, NamedTuple

from ..errors import InputError, LimitError, quoted
from ..ratios import mpz

MAX_DIGITS = 4_000  # Python itself will not print much longer numbers
MAX_RANGE = 100_000
_SLOWEST = 86_400  # seconds for a round


def plain(value: object) -> str:
    """A value as the user typed it, in lower case and with look-alike characters made ordinary."""
    if isinstance(value, list | tuple):
        return " ".join(map(plain, value))
    text = str(mpz(value)) if type(value) is int else str(value)
    return unicodedata.normalize("NFKC", text).strip().lower()


def count(text: str) -> int | None:
    """The whole number that the text is, if it is one. Thousands may be grouped."""
    if not re.fullmatch(r"[0-9]+|[1-9][0-9]{0,2}([,_][0-9]{3})+", text):
        return None
    figures = re.sub("[,_]", "", text)
    if len(figures) > MAX_DIGITS:
        raise LimitError(
            f"A number of {len(figures):,} digits is past the limit of {MAX_DIGITS:,} digits. "
            "Try a smaller one: neither `simulate` nor --no-limit lifts this limit."
        )
    return int(figures)


class LikeDice(NamedTuple):
    """A number of like dice, such as 2d6."""

    number: int
    sides: int

    def __str__(self) -> str:
        return f"{self.number}d{self.sides}"


def dice(text: str) -> LikeDice | None:
    """The dice that the text is, such as `2d6` or `d12`, if it is any."""
    number, mark, sides = text.partition("d")
    how_many, how_large = count(number or "1"), count(sides)
    if not mark or how_many is None or how_large is None:
        return None
    if not how_large:
        raise InputError(f"{quoted(text)} has dice with no sides. A die has at least one, as in d6.")
    return LikeDice(how_many, how_large)


def too_long_a_range(what: str) -> LimitError:
    return LimitError(
        f"{what} is past the limit of {MAX_RANGE:,} entries. Try a shorter one: --no-limit does not lift this limit."
    )


def counted_up(text: str) -> list[str]:
    """The text once for each count in its range, such as `1..6` in `1..6d6+d12`."""
    if ".." not in text:
        return [text]
    match = re.fullmatch(r"([^.]*?)(?<![d0-9])([0-9]+)\s*\.\.\s*([0-9]+)([^.]*)", text)
    if not match:
        raise InputError(f"{quoted(text)} is not a range. Give one range of counts, such as 1..6 or 1..6d6+d12.")
    first, last = count(match[2]) or 0, count(match[3]) or 0
    if first > last:
        raise InputError(f"The range {quoted(text)} runs backwards. Write it as {quoted(f'{last}..{first}')}.")
    if last - first >= MAX_RANGE:
        raise too_long_a_range(f"The range {quoted(text)}")
    return [f"{match[1]}{number}{match[4]}" for number in range(first, last + 1)]


def rational(text: str) -> Fraction:
    """A decimal, a fraction or a percentage. One that would take long to work out is a `ValueError` too."""
    if len(text) > MAX_DIGITS or not text.isascii() or re.search(r"e[-+]?[0-9_]{4}", text):
        raise ValueError
    return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)


def exact_number(value: object, name: str) -> Fraction:
    """A number as people write it: `12`, `-1.5` or `25/2`. A float is taken as it prints."""
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    text = plain(value).replace(" ", "")
    with suppress(ValueError, ZeroDivisionError):
        if len(text) <= MAX_DIGITS and not text.endswith("%"):
            return Fraction(count(text) or rational(text))
    raise InputError(f"Cannot read {quoted(value)} as {name}. Write a number such as 12, -1.5 or 25/2.")


def chance(value: object, name: str) -> Fraction:
    """A chance as people write it: `80%`, `0.8` or `4/5`. A float is taken as it prints."""
    text = plain(value).replace(" ", "")
    number = text.removesuffix("%")
    try:
        found = rational(text)
    except (ValueError, ZeroDivisionError):
        raise InputError(f"Cannot read {quoted(value)} as {name}. Write a chance as 80%, 0.8 or 4/5.") from None
    if not 0 <= found <= 1:
        hint = f" Did you mean '{number}%'?" if number == text and 1 < found <= 100 else ""
        raise InputError(f"{quoted(value)} cannot be {name}: a chance is from 0 to 1, or 0% to 100%.{hint}")
    return found


def read_pace(pace: object) -> Fraction:
    """The seconds that a round takes. A float stands for the decimal that was typed, so 7.1 is 71/10."""
    with suppress(ValueError):
        if isinstance(pace, Real) and 0 < (seconds := Fraction(str(pace))) <= _SLOWEST:
            return seconds
    raise InputError(f"The pace is the seconds that a round takes, such as 10: above 0, and {_SLOWEST:,} at most.")


def in_minutes(rounds: Any, pace: Fraction) -> Any:
    return rounds if rounds is None or isinstance(rounds, float) else rounds * pace / 60
