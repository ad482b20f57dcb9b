"""A `RecordTable` of records, which every form of log becomes, and how mappings, lists or bare results make one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from .cells import is_number
from .fields import LENGTH_FIGURES, field_of, names_winner
from .options import Options

Row: TypeAlias = tuple[int, Sequence[Any]]  # a place, and the cells there

_SAMPLE_ROWS = 250


class Named(NamedTuple):
    place: int
    name: str
    value: Any


@dataclass
class Asides:
    """What a log has beside its records. It is complete once they have all been taken."""

    figures: list[Named] = field(default_factory=list)
    remarks: list[Named] = field(default_factory=list)  # figures in comments
    titles: list[int] = field(default_factory=list)  # lines above the records
    skipped: int = 0  # lines among them that were shown to be neither games nor totals


@dataclass
class RecordTable:
    """A log's records, which are read as they are taken.

    `names` is empty without a header. It grows if a later record has a new key, and rows before that are short.
    """

    form: str
    names: list[str]
    rows: Iterator[Row]
    asides: Asides
    header_at: int | None = None
    unit: str = "line"
    places: dict[tuple[int, str], int] = field(default_factory=dict)  # of cells on another line than their record

    def peek(self) -> list[Row]:
        """The first rows, which stay in `rows`."""
        sample = list(islice(self.rows, _SAMPLE_ROWS))
        self.rows = chain(sample, self.rows)
        return sample


def _shape(record: object) -> type | None:
    return dict if isinstance(record, Mapping) else list if isinstance(record, list | tuple) else None


def flat(record: Mapping[Any, Any]) -> dict[str, Any]:
    """A nested mapping as one level, with keys such as `stats.rounds`."""
    found: dict[str, Any] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            found |= {f"{key}.{inner}": each for inner, each in flat(value).items()}
        else:
            found[str(key)] = value
    return found


def mappings_table(
    form: str, records: Iterable[tuple[int, Any]], options: Options, asides: Asides, unit: str = "line"
) -> RecordTable:
    """A table of values from JSON, printed text or Python, each of which comes with its place."""
    rest = iter(records)
    sample = list(islice(rest, _SAMPLE_ROWS))
    shapes = [_shape(record) for _, record in sample]
    shape = max(shapes[::-1], key=shapes.count, default=None)
    table = RecordTable(form, [], iter(()), asides, unit=unit)
    if shape is dict:
        table.rows = _Keyed(table, [flat(each) for _, each in sample if _shape(each) is dict], options).rows(
            chain(sample, rest)
        )
    else:
        table.rows = _unkeyed(table, shape, chain(sample, rest))
    return table


def _misshapen(table: RecordTable, place: int) -> InputError:
    return InputError(f"{table.unit.capitalize()} {place} is not shaped like the other games. Mend or remove it.")


def _unkeyed(table: RecordTable, shape: type | None, records: Iterable[tuple[int, Any]]) -> Iterator[Row]:
    for place, record in records:
        if type(record) is not shape and _shape(record) is not shape:
            raise _misshapen(table, place)
        yield place, record if shape else (record,)


class _Keyed:
    """Makes rows of mappings. Among games, one that has none of their keys, or has totals, is an aside."""

    def __init__(self, table: RecordTable, sample: list[dict[str, Any]], options: Options) -> None:
        self._table, self._options = table, options
        self._winners = {key for record in sample for key, value in record.items() if self._says_who_won(key, value)}
        self._of_games = {key for record in sample if self._winners & record.keys() for key in record}
        table.names += dict.fromkeys(key for record in sample if not self._is_aside(record) for key in record)
        self._is_nested = any("." in name for name in table.names)

    def _says_who_won(self, key: str, value: object) -> bool:
        return names_winner(key, self._options) and not (is_number(value) and field_of(key, self._options).outcome)

    def _is_aside(self, record: dict[str, Any]) -> bool:
        if not self._winners or self._winners & record.keys():
            return False
        kinds = {field_of(key, self._options).kind for key in record.keys() - self._of_games}
        return bool(kinds & {"wins", "rate", "games", *LENGTH_FIGURES}) or not self._of_games & record.keys()

    def rows(self, records: Iterable[tuple[int, Any]]) -> Iterator[Row]:
        table, usual = self._table, None if self._is_nested else self._table.names.copy()
        for place, record in records:
            if type(record) is dict and list(record) == usual:
                yield place, list(record.values())
                continue
            if _shape(record) is not dict:
                raise _misshapen(table, place)
            record = flat(record)
            if self._is_aside(record):
                table.asides.figures += [Named(place, *item) for item in record.items()]
                table.asides.skipped += 1
                continue
            table.names += [key for key in record if key not in table.names]
            if len(table.names) > 1000:
                raise _misshapen(table, place)
            yield place, [record.get(key) for key in table.names]
