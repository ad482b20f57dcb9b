"""The columns of a table: their names, as users type them, and what kind of number each holds."""

import re
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from typing import Any, TypeAlias

from ..errors import InputError, one_of, quoted
from ..model.notation import count, plain

Record: TypeAlias = dict[str, Any]

CHANCES = {"win_a": "a", "win_b": "b", "draw": "draw", "endless": "endless"}
PERCENTILES = {"median": 50, "p95": 95}
MINUTES = {f"{length}_minutes": length for length in ("mean", *PERCENTILES)}
DRAMA = ("comeback", "lead_changes", "idle", "foregone")
SCORE_MEDIAN = "score_median"
COLUMNS = (*CHANCES, "mean", *PERCENTILES, "score", SCORE_MEDIAN, *DRAMA, *MINUTES)
VARIANT_NAME = "variant_name"
_PLAIN_NUMBERS = {*MINUTES, *MINUTES.values(), "score", SCORE_MEDIAN, "lead_changes"}
_OVER_BY, _AT_LEAST = "over_by_", "score_at_least_"


def usual(name: str) -> str | None:
    """The column that every game has under this name, however it is spelled; or None if there is none."""
    if match := re.fullmatch(r"score[-_ ]at[-_ ]least[-_ ](-?[0-9]{1,99}([./]0{0,9}[1-9][0-9]{0,99})?)", plain(name)):
        return _AT_LEAST + match[1]
    spelled = re.sub(r"[-\s]", "_", plain(name))
    rounds = over_by(spelled)
    return f"{_OVER_BY}{rounds}" if rounds is not None else spelled if spelled in (*COLUMNS, "all") else None


def over_by(column: str) -> int | None:
    """The R of `over_by_R`."""
    return count(column.removeprefix(_OVER_BY)) if column.startswith(_OVER_BY) else None


def at_least(column: str) -> Fraction | None:
    """The X of `score_at_least_X`."""
    return Fraction(column.removeprefix(_AT_LEAST)) if column.startswith(_AT_LEAST) and usual(column) else None


def outcome_number(column: str) -> Fraction | None:
    """The number that a column of a game's own outcome is named after, if it is one."""
    is_a_number = re.fullmatch(r"-?[0-9]{1,99}(\.[0-9]{1,99}|/[1-9][0-9]{0,99})?", column)
    return Fraction(column) if is_a_number else None


def is_chance(column: str) -> bool:
    """Whether the column holds chances or shares, which are shown in percent."""
    return column not in _PLAIN_NUMBERS


def outcome_column(outcome: Hashable) -> str:
    """The column for one of a game's own outcomes, kept apart from the names that tables already use."""
    name = str(outcome)
    return f"outcome_{name}" if usual(name) or name in ("a", "b", "", VARIANT_NAME) else name


def read_column(name: str, outcomes: Sequence[str]) -> str:
    """The column that a user means by a name: a usual one, or one of the game's own `outcomes`."""
    if name in outcomes:
        return name
    if column := usual(name):
        return column
    for outcome in outcomes:
        if plain(name) in (plain(outcome), f"win_{plain(outcome)}"):
            return outcome
    if plain(name).startswith(("over", "score_at", "drama")):
        raise InputError(
            f"Cannot read the column {quoted(name)}. Give a whole number of rounds, as in over_by_60; a score, as in "
            f"score_at_least_60; or for drama, any of {','.join(DRAMA)}."
        )
    return one_of(name, [*COLUMNS, f"{_OVER_BY}R", f"{_AT_LEAST}X", *outcomes, "all"], "column")


def read_columns(names: Iterable[str], found: Sequence[str], has_pace: bool) -> list[str]:
    """The columns that `--show` asks for, given the game's own (`found`). With a pace, minutes follow each length."""
    columns = []
    for name in names:
        column = read_column(name, found)
        columns += [*CHANCES, *found, "mean"] if column == "all" else [column]
    if has_pace:
        beside = {length: [length, minutes] for minutes, length in MINUTES.items()}
        columns += [] if beside.keys() & in_rounds(columns) else ["mean"]
        columns = [each for column in columns for each in beside.get(column, [column])]
    elif timed := MINUTES.keys() & columns:
        raise InputError(f"The column {min(timed)} needs the seconds that a round takes, as in --pace 10.")
    return list(dict.fromkeys(columns))


def in_rounds(columns: Iterable[str]) -> list[str]:
    """The columns that must be solved for: one in minutes needs its length in rounds."""
    return list(dict.fromkeys(MINUTES.get(column, column) for column in columns))
