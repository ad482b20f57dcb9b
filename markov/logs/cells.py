"""What one cell of a log says: a result, a whole number, or a rounded figure."""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from ..model.winners import RESULT_WORDS, named_result
from .lexicon import CALLED, SENSE, TRUTHS, UNITS

_LARGEST = 10**15
_NOISE = re.compile(r"\x1b\[[0-9;]*m|[\x00\ufeff\u200b]")


def unmarked(cell: object) -> str:
    """A cell as text, without the marks that terminals and spreadsheets leave on it. A list is its items."""
    if isinstance(cell, list | tuple):
        return " ".join(map(unmarked, cell))
    text = unicodedata.normalize("NFKC", _NOISE.sub("", "" if cell is None else str(cell)))
    return " ".join(text.split()).strip("\"'*`")


def cleaned(cell: object) -> str:
    """A cell as it is compared: unmarked, in lower case, and `40` for `40.0`."""
    return _cleaned(cell) if type(cell) is str and len(cell) < 100 else _cleaned.__wrapped__(cell)


@lru_cache(4096)
def _cleaned(cell: object) -> str:
    return re.sub(r"^(-?[0-9]+)\.0$", r"\1", unmarked(cell).lower())


def words(cell: object) -> str:
    """A name with its words apart, whether it was written `NumRounds`, `num_rounds` or `num-rounds`."""
    return _words(str(cell))


@lru_cache(4096)
def _words(name: str) -> str:
    apart = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", _NOISE.sub("", name))
    return " ".join(re.findall(r"[^\W_]+|[#%]", cleaned(apart)))


def is_blank(cell: object) -> bool:
    return cleaned(cell) in ("", "na", "n/a", "nan", "none", "null", "-")


def side(cell: object) -> str:
    """What a side holds. A program may have printed it as a list, such as `[10, 'K']`."""
    text = cleaned(cell)
    if text[:1] in ("[", "(") and text[-1] in ("]", ")"):
        return " ".join(re.findall(r"[^\s,'\"]+", text[1:-1]))
    return text


def is_out(cell: object) -> bool:
    """Whether a side holds nothing."""
    return bool(re.fullmatch("0|-[0-9]*|", side(cell)))


def without_nouns(text: str) -> str:
    """`warrior a wins` as `a wins`."""
    return CALLED.sub(lambda match: match[0] if match[1] in SENSE or match[1] in RESULT_WORDS else "", text)


def usual_result(cell: object) -> str | None:
    """The result that a cell names beyond doubt. Numbers and truth values depend on their column."""
    text = cleaned(cell)
    return named_result(without_nouns(text.replace("_", " ")) if re.search(r"w[io]n|victor", text) else text)


def names_no_side(cell: object) -> bool:
    """Whether a cell says who won only for a reader who knows whose view it takes."""
    return cleaned(cell) in TRUTHS or RESULT_WORDS.get(cleaned(cell)) in ("a", "b")


def whole(cell: object) -> int | None:
    """The number from 0 up that a cell holds beyond doubt. `12.000` may be twelve or twelve thousand."""
    text = re.sub(rf"^\+| {UNITS}$", "", cleaned(cell))
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:(?:[,' _\u2019][0-9]{3})+|(?:\.[0-9]{3}){2,})", text):
        text = re.sub(r"\D", "", text)
    elif re.fullmatch(r"[1-9][0-9]{0,2}\.[0-9]{3}", text):
        return None
    if len(text) > 40 or not re.fullmatch(r"[0-9]+(?:[.,][0-9]*)?(?:e[+-]?[0-9]{1,2})?", text):
        return None
    number = Decimal(text.replace(",", "."))
    return int(number) if number <= _LARGEST and number == int(number) else None


def is_number(cell: object) -> bool:
    return bool(re.fullmatch(r"[+-]?\.?[0-9][0-9.,' _]*+(?:e[+-]?[0-9]+)?%?", cleaned(cell)))


class Rounded(NamedTuple):
    """A figure as it was printed, which stands for every value that rounds to it."""

    value: Fraction
    reach: Fraction
    has_point: bool
    is_percentage: bool


def rounded(cell: object) -> Rounded | None:
    """The figure from 0 up that a cell holds. `1,234` may be thousands or have a decimal comma, so it is none."""
    written = re.sub(rf"^\+| {UNITS}$", "", unmarked(cell).lower())
    text = written.removesuffix("%").strip()
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3})+\.[0-9]+|(?:,[0-9]{3}){2,})", text):
        text = text.replace(",", "")
    elif re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", text) and text == written:
        return None
    if len(text) > 60 or not re.fullmatch(r"(?:[0-9]+[.,]?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]{1,2})?", text):
        return None
    number = Decimal(text.replace(",", "."))
    # Past its seventh digit, a figure may show only the error of the floats that made it.
    reach = max(Fraction(10) ** int(number.as_tuple().exponent) / 2, Fraction(number) / 10**7)
    return Rounded(Fraction(number), reach, not text.isdigit(), written.endswith("%"))
