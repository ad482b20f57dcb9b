"""A `RecordTable` of records, which every form of log becomes, and how mappings, lists or bare results make one."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

from ..errors import InputError
from .cells import is_number
from .fields import LENGTH_FIGURES, field_of, names_winner
from .options import Options

Row: TypeAlias = tuple[int, Sequence[Any]]  # a place, and the cells there

_SAMPLE_ROWS = 250
_MOST_COLUMNS = 1000


class Stated(NamedTuple):
    """A named value of the log, with the `Field` that its name stands for."""

    place: int
    name: str
    value: Any
    kind: str
    outcome: Hashable | None


@dataclass
class RecordTable:
    """A log's records, which are read as they are taken, and what stands beside them, which is complete after that."""

    options: Options
    form: str = ""
    unit: str = "line"
    names: list[str] = field(default_factory=list)  # none without a header; a later record's new key is added
    rows: Iterator[Row] = field(default_factory=lambda: iter(()))
    header_at: int | None = None
    places: dict[tuple[int, str], int] = field(default_factory=dict)  # of cells on another line than their record
    figures: list[Stated] = field(default_factory=list)
    remarks: list[Stated] = field(default_factory=list)  # figures in comments
    titles: list[int] = field(default_factory=list)  # lines above the records
    skipped: int = 0  # lines among them that were shown to be neither games nor totals

    def peek(self) -> list[Row]:
        """The first rows, which stay in `rows`."""
        sample = list(islice(self.rows, _SAMPLE_ROWS))
        self.rows = chain(sample, self.rows)
        return sample

    def stated(self, place: int, pairs: Iterable[tuple[str, Any]]) -> list[Stated]:
        return [Stated(place, name, value, *field_of(name, self.options)) for name, value in pairs]

    def fill(self, records: Iterator[tuple[int, Any]]) -> None:
        """Make the rows of values from JSON, printed text or Python, each of which comes with its place."""
        self.rows = records
        sample: list[Any] = [record for _, record in self.peek()]
        shapes = list(map(_shape, sample))
        shape = max(shapes[::-1], key=shapes.count, default=None)
        keys = _Keys([flat(each) for each in sample if _shape(each) is shape is dict], self.options)
        self.names = keys.names
        self.rows = self._rows_of(self.rows, shape, keys)

    def _rows_of(self, records: Iterator[tuple[int, Any]], shape: type | None, keys: "_Keys") -> Iterator[Row]:
        is_flat = shape is dict and not any("." in name for name in self.names)
        usual = self.names.copy() if is_flat else None
        for place, record in records:
            if type(record) is dict and list(record) == usual:
                yield place, list(record.values())
            elif type(record) is not shape and _shape(record) is not shape:
                raise self._misshapen(place)
            elif shape is not dict:
                yield place, record if shape else (record,)
            elif keys.is_aside(record := flat(record)):
                self.figures += self.stated(place, record.items())
                self.skipped += 1
            else:
                self.names += [key for key in record if key not in self.names]
                if len(self.names) > _MOST_COLUMNS:
                    raise self._misshapen(place)
                yield place, [record.get(key) for key in self.names]

    def _misshapen(self, place: int) -> InputError:
        return InputError(f"{self.unit.capitalize()} {place} is not shaped like the other games. Mend or remove it.")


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


class _Keys:
    """The keys of a table's first mappings. Among games, one that has none of theirs, or has totals, is an aside."""

    def __init__(self, sample: list[dict[str, Any]], options: Options) -> None:
        self._options = options
        self._winners = {key for record in sample for key, value in record.items() if self._says_who_won(key, value)}
        self._of_games = {key for record in sample if self._winners & record.keys() for key in record}
        self.names = list(dict.fromkeys(key for record in sample if not self.is_aside(record) for key in record))

    def _says_who_won(self, key: str, value: object) -> bool:
        return names_winner(key, self._options) and not (is_number(value) and field_of(key, self._options).outcome)

    def is_aside(self, record: dict[str, Any]) -> bool:
        if not self._winners or self._winners & record.keys():
            return False
        kinds = {field_of(key, self._options).kind for key in record.keys() - self._of_games}
        return bool(kinds & {"wins", "rate", "games", *LENGTH_FIGURES}) or not self._of_games & record.keys()
