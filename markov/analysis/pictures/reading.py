"""Records of a user's own, read into a sheet that can be drawn."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from numbers import Integral, Rational, Real
from typing import Any

from ...bounds import Bounds
from ...display import one_line
from ...errors import InputError, listed, quoted
from ...model.settings import SIDES
from ..columns import VARIANT_NAME, Record, is_chance, usual
from ..sheet import Sheet
from ..wording import Wording


def read_records(result: Any) -> list[Record]:
    """What `table` or `rank` returned, or the like: a list of dictionaries, or a DataFrame."""
    if hasattr(result, "to_dict") and hasattr(result, "columns"):
        named_index = any(getattr(getattr(result, "index", None), "names", ()))
        result = (result.reset_index() if named_index else result).to_dict("records")
    rows: list[Any] = (
        [result] if isinstance(result, Mapping) else list(result) if isinstance(result, Iterable) else [None]
    )
    if not all(isinstance(row, Mapping) for row in rows):
        raise InputError(
            "plot takes what `table`, `rank`, `length`, `score`, `survivors` or `drama` returned, or records of your "
            "own, such as [{'a': 1, 'b': 2, 'win_a': 0.25}, ...]."
        )
    if not rows:
        raise InputError("There are no records to draw. If they were filtered, none passed.")
    for place, row in enumerate(rows, start=1):
        if odd := row.keys() ^ rows[0].keys():
            raise InputError(
                f"Records 1 and {place:,} differ: only one has {listed(sorted(map(quoted, odd))[:5], 'and')}. "
                "Give every record the same keys, with None for a missing number."
            )
    return [{str(key): value for key, value in row.items()} for row in rows]


def read_sheet(rows: list[Record], wording: Wording) -> Sheet:
    """Under a name that is not ours, text tells rows apart, and so do whole numbers where nothing else does."""
    others = [key for key in rows[0] if key not in SIDES and usual(key) != key]
    settings = [key for key in others if any(isinstance(row[key], str | bool) for row in rows)]
    for key in others:
        if key not in settings and _repeat(rows, settings) and all(isinstance(row[key], Real) for row in rows):
            is_last_number = not rows[0].keys() - {*SIDES, *settings, key}
            settings += [key] * (not is_last_number and (key == others[0] or isinstance(rows[0][key], Integral)))
    labels = [VARIANT_NAME] if VARIANT_NAME in settings else settings
    if place := _repeat(rows, labels):
        raise InputError(
            f"Record {place:,} has the same sides and variant as an earlier one. "
            f"Give each variant a {VARIANT_NAME!r} of its own."
        )
    columns = [key for key in rows[0] if key not in (*SIDES, *settings)]
    if not columns:
        raise InputError("The records have no numbers to draw. Give each a key such as 'win_a' or 'mean'.")
    chances = {column for column in columns if usual(column) == column and is_chance(column)}
    has_sides = any(row.get(side) is not None for row in rows for side in SIDES)
    rows = [
        {side: one_line(str(row.get(side, "-"))) if has_sides else None for side in SIDES}
        | {key: str(row[key]) for key in settings}
        | {column: read_number(row[column], column, place, column in chances) for column in columns}
        for place, row in enumerate(rows, start=1)
    ]
    chances |= {column for column in columns if usual(column) != column and all(_is_share(r[column]) for r in rows)}
    return Sheet(rows, labels, columns, chances, wording)


def _repeat(rows: Sequence[Record], settings: Sequence[str]) -> int:
    """The number of the first record that nothing tells from an earlier one, or 0."""
    seen = set()
    for place, row in enumerate(rows, start=1):
        seen.add(tuple(str(row.get(key)) for key in (*SIDES, *settings)))
        if len(seen) < place:
            return place
    return 0


def read_number(value: Any, key: str, place: int, is_a_chance: bool) -> Any:
    with suppress(ValueError, TypeError, ZeroDivisionError, OverflowError):
        found = _as_number(value)
        if found is None or not is_a_chance or _is_share(found):
            return found
    wanted = "a chance from 0 to 1" if is_a_chance else "a number"
    raise InputError(f"The {quoted(key)} of record {place:,} is {quoted(value)}. Give {wanted}, or None.")


def _as_number(value: Any) -> Any:
    """Text is taken too, as a CSV file gives it."""
    if value is None or isinstance(value, Bounds | Fraction):
        return value
    if isinstance(value, Rational):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str) and "/" in value:
        return Fraction(value)
    near = math.nan if value == "" else float(value)
    return None if math.isnan(near) else near if near == math.inf else Fraction(repr(near))


def _is_share(value: Any) -> bool:
    return value is not None and not (value < 0 or value > 1)
