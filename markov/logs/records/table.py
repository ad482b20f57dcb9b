"""Records, whatever form they came in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any, NamedTuple, TypeAlias

Row: TypeAlias = tuple[int, Sequence[Any]]  # a place, and the cells there

SAMPLE_ROWS = 250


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
class Table:
    """`names` is empty without a header. It grows if a later record has a new key, and rows before that are short."""

    form: str
    names: list[str]
    rows: Iterator[Row]
    asides: Asides
    header_at: int | None = None
    unit: str = "line"
    places: dict[tuple[int, str], int] = field(default_factory=dict)  # of cells on another line than their record

    def peek(self) -> list[Row]:
        """The first rows, which stay in `rows`."""
        sample = list(islice(self.rows, SAMPLE_ROWS))
        self.rows = chain(sample, self.rows)
        return sample
