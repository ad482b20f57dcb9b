"""Values made fit to show: exact numbers rounded with no float on the way, and text that stays text."""

import csv
import re
from collections.abc import Callable
from fractions import Fraction
from math import ceil, floor, inf, log10, nextafter, sqrt
from types import SimpleNamespace
from typing import Any
from unicodedata import normalize

from .bounds import Bounds
from .ratios import Exact, Ratio, digits, isqrt, mpq, mpz

MORE_PLAYERS = tuple("cdefgh")  # outcomes that read as the wins of further sides
_LARGE = 10**15
_FLOAT_PLACES = 330
_POWERS = {"trillion": 10**12, "billion": 10**9, "million": 10**6}


def _fixed(value: Ratio, places: int) -> str:
    """The value to so many decimal places, rounded half up as people do by hand."""
    whole, part = divmod((2 * value.numerator * mpz(10) ** places // value.denominator + 1) // 2, mpz(10) ** places)
    text = f"{int(whole):,}" if whole < _LARGE else digits(whole)
    return f"{text}.{digits(part).zfill(places)}" if places else text


def _scientific(value: Ratio, places: int = 1) -> str:
    exponent = floor((value.numerator.bit_length() - value.denominator.bit_length()) * log10(2)) - 2
    while value >= mpq(10) ** (exponent + 1):
        exponent += 1
    mantissa = _fixed(value / mpq(10) ** exponent, places)
    if mantissa.startswith("10"):
        mantissa, exponent = _fixed(mpq(1), places), exponent + 1
    return f"{mantissa}e{exponent}"


def _one_in(chance: Ratio, places: int = 1) -> str:
    """A tiny chance as `1 in 59,000`: to two figures, or with no places to one."""
    rounded = _scientific(1 / chance, places)
    mantissa, _, exponent = rounded.partition("e")
    if (times := mpq(mantissa) * mpz(10) ** int(exponent)) >= _LARGE:
        return f"1 in {rounded}"
    for word, power in _POWERS.items():
        if times >= power:
            return f"1 in {_fixed(times / power, 1).removesuffix('.0')} {word}"
    return f"1 in {_fixed(times, 0)}"


def _vanishes(value: Ratio, places: int) -> bool:
    return bool(2 * value * mpz(10) ** places < 1)


def _proven(low: Ratio, high: Ratio, shown: Callable[[Ratio, int], str], places: int) -> str | None:
    """A bounded number to as many of the places as both ends agree on, or None if they agree on none."""
    for fewer in range(min(places, _FLOAT_PLACES), -1, -1):
        if shown(low, fewer) == shown(high, fewer):
            return shown(low, fewer)
    return None


def _bounded(low: Ratio, high: Ratio, places: int, unit: str = "", sign: str = "") -> str:
    """The text that two bounds on a number's size prove. Rounding never goes down as a number goes up."""
    if _vanishes(low, places) or low >= _LARGE:
        scale, by_size, figures = (100, _one_in, 1) if unit else (1, _scientific, max(places, 1))
        if low and (size := _proven(low / scale, high / scale, by_size, figures)):
            return sign + size
        if high < 1:
            places = next(fewer for fewer in range(min(places, _FLOAT_PLACES), -1, -1) if high * 10**fewer < 1)
            least = _fixed(mpq(1, 10**places), places)
            return f"-{least} to 0" if sign else f"<{least}{unit}"
    if digits := _proven(low, high, _fixed, places):
        return sign + digits + unit
    ends = [f"{sign}{_fixed(mpq(end), 0)}{unit}" for end in (floor(low), ceil(high))]
    return " to ".join(reversed(ends) if sign else ends)


def number(value: Exact | Bounds, places: int = 2) -> str:
    """A whole number as it is, any other rounded, and a tiny or huge one by its size. Bounds show what they prove."""
    if isinstance(value, float):
        return "infinite"
    if isinstance(value, Bounds):
        low, high = mpq(value.low), mpq(value.high)
        if low < 0 < high:
            return _proven(mpq(), max(-low, high), _fixed, places) or "0"
        if low != high:
            return _bounded(-high, -low, places, sign="-") if low < 0 else _bounded(low, high, places)
    ratio = mpq(value.low if isinstance(value, Bounds) else value)
    if ratio < 0:
        return f"-{number(-ratio, places)}"
    if ratio >= _LARGE or (ratio and _vanishes(ratio, places)):
        return _scientific(ratio, max(places, 1))
    return _fixed(ratio, 0 if ratio.denominator == 1 else places)


def percentage(chance: Fraction | Bounds, places: int = 2) -> str:
    """A chance in percent, or if tiny as `1 in 59,000`. Only the impossible is 0% and only the certain 100%."""
    if isinstance(chance, Bounds) and chance.low != chance.high:
        shown = _bounded(100 * mpq(chance.low), 100 * mpq(chance.high), places, "%")
        return percentage(mpq(chance.low), len(shown.partition(".")[2][:-1])) if shown.startswith("100") else shown
    ratio = mpq(chance.low if isinstance(chance, Bounds) else chance)
    if ratio in (0, 1):
        return f"{100 * ratio}%"
    if _vanishes(100 * ratio, places):
        return _one_in(ratio)
    if 2 * (100 - 100 * ratio) * mpz(10) ** places <= 1:
        return f">{_fixed(100 - mpq(1, 10**places), places)}%"
    return f"{_fixed(100 * ratio, places)}%"


def square_root(value: Fraction | Bounds, places: int) -> Fraction | Bounds:
    """The root, cut off far enough past those places, or past its first digits, to round as the true root does."""
    if isinstance(value, Bounds):
        return Bounds(nextafter(sqrt(value.low), 0), nextafter(sqrt(value.high), inf)) if value else value
    scale = 10 ** (places + 20) * value.denominator
    return Fraction(int(isqrt(value.numerator * scale**2 // value.denominator)), scale)


def counted(count: int | str, noun: str) -> str:
    """A count with its noun, such as `1 round` or `1,200 rounds`. One that is already text is shown as it is."""
    shown = count if isinstance(count, str) else f"{count:,}"
    return f"{shown} {noun}{'' if shown == '1' else 's'}"


def with_article(word: object) -> str:
    """Such as `a 7`, `an 8` or `an int`."""
    return f"{'an' if re.match(r'[aeiou8]|1[18]$', str(word).lower()) else 'a'} {word}"


def one_line(text: str) -> str:
    """The text with line breaks and control characters spelled out."""
    return text if text.isprintable() else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def csv_text(text: str) -> str:
    """The text as a CSV cell that stays text: a spreadsheet would run one that starts like a formula."""
    return f"'{text}" if normalize("NFKC", text).lstrip().startswith(("=", "+", "-", "@")) else text


def as_logged(outcome: object) -> str:
    """An outcome as the cell of a log, in which every line ends alike."""
    return (
        str(outcome) if isinstance(outcome, int) else csv_text(str(outcome).replace("\r\n", "\n").replace("\r", "\n"))
    )


def csv_writer(file: Any) -> Any:
    """A writer whose rows end in a line feed. Python's quotes a carriage return only if its rows end in one."""
    rows = SimpleNamespace(write=lambda row: file.write(f"{row[:-2]}\n"))
    return csv.writer(rows, lineterminator="\r\n")
