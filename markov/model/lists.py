"""Lists of sides, and of a setting's values, as `table` and `--vary` take them."""

from collections.abc import Iterable
from itertools import islice
from typing import Any, TypeAlias

from ..errors import InputError
from .game_type import GameType
from .notation import MAX_RANGE, plain, too_long_a_range

Sides: TypeAlias = str | int | Iterable[Any]
Values: TypeAlias = str | Iterable[Any]


def _limited(values: Iterable[Any], what: str) -> list[Any]:
    found = list(islice(values, MAX_RANGE + 1))
    if len(found) > MAX_RANGE:
        raise too_long_a_range(what)
    return found


def entries(values: object) -> list[Any]:
    """The items of a list that the user gave. Text is split at its commas."""
    if isinstance(values, str):
        return list(values.split(","))
    return _limited(values, "The list") if isinstance(values, Iterable) else [values]


def read_sides(kind: GameType, sides: Sides, side: int) -> list[Any]:
    """Each of A's sides (0) or B's (1) once, in the order given."""
    given = (
        _limited(sides, "The list of sides") if isinstance(sides, Iterable) and not isinstance(sides, str) else [sides]
    )
    patterns = [each for entry in given for each in (entry.split("/") if isinstance(entry, str) else [entry])]
    words = [plain(pattern) for pattern in patterns]
    if not words or "" in words:
        raise InputError(
            "A list of sides is empty, or has an empty entry. Give a side, a range such as 1..6, or a list like 2/4."
        )
    if "same" in words:
        raise InputError("`same` is only for B, and on its own. Give A's sides first.")
    found = []
    for pattern in patterns:
        found += (
            kind.read_pattern(pattern.strip(), side) if isinstance(pattern, str) else [kind.read_side(pattern, side)]
        )
    return list(dict.fromkeys(found))
