"""Results as JSON."""

import json
import math
from fractions import Fraction
from typing import Any

from markov.bounds import Bounds
from markov.errors import InputError, quoted
from markov.exact import Exact, written


def nearest_double(value: Exact) -> float | None:
    try:
        return None if isinstance(value, float) else value.numerator / value.denominator
    except OverflowError:
        return None


def _end(bound: float, outwards: int) -> float:
    """One end of bounds, moved outwards if the short decimal that JSON writes for it would lie inside them."""
    is_inside = outwards * (Fraction(repr(bound)) - Fraction(bound)) < 0
    return math.nextafter(bound, outwards * math.inf) if is_inside else bound


def plain(value: Any) -> Any:
    """The value in JSON's own types. Exact numbers and named tuples become objects, and what JSON lacks is text."""
    if isinstance(value, str | int | None):
        return value
    if isinstance(value, Fraction) or (isinstance(value, float) and value == math.inf):
        return {"exact": written(value), "decimal": nearest_double(value)}
    if isinstance(value, Bounds):
        return {"exact": None, "decimal": float(value), "low": _end(value.low, -1), "high": _end(value.high, 1)}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, dict):
        written_as = {str(key): key for key in value}
        for key in value:
            if (other := written_as[str(key)]) is not key:
                raise InputError(f"JSON would write {quoted([key, other])} alike. Give them different names.")
        return {name: plain(value[key]) for name, key in written_as.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value if isinstance(value, float) else str(value)


def to_json(value: Any, indent: int | None = 2) -> str:
    return json.dumps(plain(value), indent=indent, allow_nan=False)
