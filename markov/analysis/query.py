"""What is asked of a table, and the search for the rows that meet it, in order, or else for those that come nearest.

Every comparison is exact. Where bounds cannot decide one, the cell is worked out again in fractions.
"""

import heapq
import math
import operator
import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

from ..bounds import Bounds
from ..display import MORE_PLAYERS, counted
from ..errors import InputError, LimitError, quoted
from ..model.notation import chance, count, plain, rational, read_pace
from ..model.settings import spelling
from ..model.variants import Values, entries
from .columns import CHANCES, DRAMA, Record, is_chance, read_column, read_columns, usual

Exactly: TypeAlias = Callable[[str, list[int], bool], list[Any]]  # a column's exact cells by row; and whether to wait

_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "=<": "<=", "=>": ">="}
_TURNED = str.maketrans("<>", "><")
_NEAREST = 5


class Condition(NamedTuple):
    """One comparison of `--where`, such as `win_a >= 55%`."""

    column: str
    sign: str
    limit: Fraction
    typed: str  # the limit

    def __str__(self) -> str:
        return f"{self.column} {self.sign} {self.typed}"

    def on(self, column: str) -> "Condition":
        """The same, on a column now known to exist. A game's own outcome is only then known to be a chance."""
        limit = chance(self.typed, f"a limit for {column}") if is_chance(column) else self.limit
        return self._replace(column=column, limit=limit)

    def is_in_doubt(self, value: Any) -> bool:
        if not isinstance(value, Bounds) or value.low == value.high:
            return False
        return self.limit in value if self.sign == "=" else self.holds(value.low) != self.holds(value.high)

    def holds(self, value: Any) -> bool:
        return value is not None and _SIGNS[self.sign](_point(value), self.limit)

    def shortfall(self, value: Any) -> float:
        """How far the value misses: in points for a chance, and for any other number as a share of the limit."""
        if value is None or value == math.inf:
            return math.inf
        gap = abs(Fraction(_point(value)) - self.limit) / (1 if is_chance(self.column) else abs(self.limit) or 1)
        return float(gap) if gap < 10**300 else math.inf


class Found(NamedTuple):
    """The result of a search."""

    rows: list[Record]
    nearest: list[Record]  # if there are no rows
    notes: list[str]


class Query:
    """The options `--show`, `--where`, `--sort` and `--pace`, read and checked.

    `labels` are the sides and the varied settings. A column that is searched is also shown.
    """

    def __init__(
        self, labels: Sequence[str], show: Values | None, where: object, sort: object, reverse: bool, pace: object
    ) -> None:
        self.pace = None if pace is None else read_pace(pace)
        self.conditions, self.reverse = read_conditions(where, labels), reverse
        if sort is None and reverse:
            raise InputError("--reverse turns round the order of --sort. Give a column too, as in --sort mean.")
        self.sort = None if sort is None else str(sort).strip()
        self.sort = next((each for each in labels if spelling(each) == spelling(self.sort or "")), self.sort)
        self._searched = [each.column for each in self.conditions]
        if self.sort is not None and self.sort not in labels:
            self._searched.append(self.sort)
        if "all" in map(usual, self._searched):
            raise InputError("--where and --sort take one column, and 'all' is several. Name one.")
        self._shown = [] if show is None else [str(name).strip() for name in entries(show) or [""]]
        self.named = {usual(name) for name in self._shown + self._searched}  # None stands for any of a game's own
        self.may_want_own_outcomes = show is None or bool(self.named & {None, "all"})
        self.is_search = bool(self.conditions) or sort is not None

    def searched_lengths(self) -> list[str]:
        """The columns of the conditions and of the order that depend on which of nearly equal moves is played."""
        return [name for name in map(usual, self._searched) if name and name not in (*CHANCES, *DRAMA, "score")]

    def usual_columns(self) -> list[str]:
        """The columns that may be wanted, as far as is known before the game is solved."""
        return read_columns(filter(usual, (self._shown or [*CHANCES]) + self._searched), [], self.pace is not None)

    def resolve(self, found: Sequence[str]) -> list[str]:
        """The table's columns, once solving has `found` the game's own, which are also shown by default."""
        players = [name for name in MORE_PLAYERS if name in found]
        found = sorted(dict.fromkeys([*players, *found]), key="score".__eq__)
        self.conditions = [each.on(read_column(each.column, found)) for each in self.conditions]
        if self.sort is not None and self.sort in self._searched:
            self.sort = read_column(self.sort, found)
        default = ["win_a", *found] if set(found) <= {"score"} else [*CHANCES, *found]
        return read_columns((self._shown or default) + self._searched, found, self.pace is not None)


def read_conditions(where: object, labels: Iterable[str]) -> list[Condition]:
    """The conditions that `--where` gives. `labels` are the sides and varied settings, which cannot be compared."""
    texts = [where] if isinstance(where, str) else [] if where is None else where
    if not isinstance(texts, Iterable):
        raise InputError("`where` is a condition, or a list of them, such as ['win_a>=55%', 'mean<30'].")
    conditions = []
    for name, sign, typed in (each for text in texts for each in _comparisons(text)):
        if plain(name) in map(plain, labels):
            raise InputError(f"--where compares answers, and {quoted(name)} is not one. List just the values you want.")
        column = usual(name) or name
        conditions.append(Condition(column, sign, _read_limit(typed, column), typed))
    return conditions


def _comparisons(text: object) -> list[tuple[str, str, str]]:
    parts = [part.strip() for part in re.split(r"([<>=≤≥!]+)", text)] if isinstance(text, str) else []
    signs = [_SPELLINGS.get(sign, sign) for sign in parts[1::2]]
    is_between = len(signs) == 2 and not usual(parts[0])
    if not (len(signs) == 1 or is_between) or not all(parts) or not _SIGNS.keys() >= set(signs):
        raise InputError(
            f"Cannot read the condition {quoted(text)}. Give a column, one of < <= > >= =, and a number; for several, "
            "--where once for each. Put it in quotes, or the shell takes < and > for itself: --where 'win_a>=55%'."
        )
    if not is_between and (usual(parts[0]) or not usual(parts[2])):
        return [(parts[0], signs[0], parts[2])]
    turned = parts[2], signs[0].translate(_TURNED), parts[0]  # as in 55% <= win_a <= 65%
    return [turned, *((parts[2], sign, parts[4]) for sign in signs[1:])]


def _read_limit(typed: str, column: str) -> Fraction:
    if is_chance(column) and (usual(column) or typed.endswith("%")):
        return chance(typed, f"a limit for {column}")
    text = plain(typed).replace("−", "-")  # noqa: RUF001
    with suppress(ValueError, ZeroDivisionError):
        if not text.endswith("%"):
            return Fraction(count(text) or rational(text))
    in_minutes = text.endswith(("m", "min", "mins", "minutes"))
    hint = " For minutes, give --pace and use mean_minutes, median_minutes or p95_minutes." if in_minutes else ""
    raise InputError(f"Cannot read {quoted(typed)} as a limit for {quoted(column)}. Give a number, such as 12.5.{hint}")


def _point(value: Any) -> Any:
    """A number to compare. Where bounds are not in doubt, any between them compares as the true one does."""
    return float(value) if isinstance(value, Bounds) else value


def _in_natural_order(text: str) -> list[Any]:
    """A sort key that orders numbers by size, also within text such as 2d6 and 10d6; a lone d6 is one die."""
    with suppress(ValueError, ZeroDivisionError):
        if re.fullmatch(r"[-+0-9./]+", text):
            return ["", Fraction(text)]
    parts = re.split(r"([0-9]+)", re.sub(r"^(?=d[0-9])", "1", text))
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def search(
    rows: Sequence[Record], conditions: Sequence[Condition], sort: str | None, reverse: bool, exactly: Exactly
) -> Found:
    """The rows that meet every condition, sorted. `exactly` gives the fractions that bounds leave in doubt."""
    kept, notes = list(range(len(rows))), list[str]()
    columns = filter(None, [*(each.column for each in conditions), sort])
    cells = {column: [row[column] for row in rows] for column in columns}

    def settle(column: str, places: list[int], wait: bool) -> None:
        for place, value in zip(places, exactly(column, places, wait) if places else [], strict=True):
            cells[column][place] = value

    for condition in conditions:
        values = cells[condition.column]
        if empty := sum(values[i] is None for i in kept):
            notes.append(f"{counted(empty, 'row')} with no value for {condition.column} cannot pass.")
        kept = [i for i in kept if condition.is_in_doubt(values[i]) or condition.holds(values[i])]
    for condition in conditions:
        values = cells[condition.column]
        try:
            settle(condition.column, [i for i in kept if condition.is_in_doubt(values[i])], True)
        except LimitError:
            raise LimitError(
                f"Bounds cannot tell whether {condition} in some rows, and their fractions are past the limits. "
                "Move the number a little, or pass --no-limit."
            ) from None
        kept = [i for i in kept if condition.holds(values[i])]
    if not kept:
        return Found([], [rows[i] for i in _nearest(cells, conditions, len(rows))], list(dict.fromkeys(notes)))
    if sort is not None:
        try:
            settle(sort, _overlapping(cells[sort], kept), False)
        except LimitError:
            notes.append(f"Some rows' bounds on {sort} overlap, so they may be equal and their order is not proven.")
        kept = _ordered(cells[sort], kept, reverse)
    return Found([rows[i] for i in kept], [], list(dict.fromkeys(notes)))


def _nearest(cells: dict[str, list[Any]], conditions: Sequence[Condition], rows: int) -> list[int]:
    def distance(i: int) -> float:
        values = ((condition, cells[condition.column][i]) for condition in conditions)
        return sum(condition.shortfall(value) for condition, value in values if not condition.holds(value))

    return heapq.nsmallest(_NEAREST, range(rows), key=distance)


def _overlapping(values: list[Any], places: list[int]) -> list[int]:
    """The places of the bounds that may hold another row's number."""
    wide = {i for i in places if isinstance(values[i], Bounds) and values[i].low < values[i].high}
    spans = [(values[i].low, values[i].high, i) for i in wide]
    spans += [(_point(values[i]), _point(values[i]), i) for i in places if i not in wide and values[i] is not None]
    doubtful, reach, widest = set(), -math.inf, -1
    for low, high, place in sorted(spans) if wide else ():
        if low <= reach:
            doubtful |= {widest, place}
        if high > reach:
            reach, widest = high, place
    return sorted(doubtful & wide)


def _ordered(values: list[Any], places: list[int], reverse: bool) -> list[int]:
    """The places sorted by their values. Equal rows keep their order, and those with no value come last."""

    def key(i: int) -> Any:
        return _in_natural_order(values[i]) if isinstance(values[i], str) else _point(values[i])

    empty = [i for i in places if values[i] is None]
    return sorted((i for i in places if values[i] is not None), key=key, reverse=reverse) + empty
