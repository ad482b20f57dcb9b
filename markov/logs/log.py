"""What a simulator logged. Games that are alike are kept once, so a log of any length is small."""

import re
from array import array
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field
from enum import Enum
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from ..errors import InputError


class Partly(Enum):
    """What stands for the result where a log does not give it in full. No game's own outcome can be one."""

    NOT_A = "not a"
    NOT_B = "not b"
    UNSTATED = "not stated"


NOT_A, NOT_B, UNSTATED = Partly

GIVEN_START = "START", "START"  # stands for round 0 in a trace that has none; a cell is never in capitals

_MOST_UNTESTED = 100  # that are named

Sides: TypeAlias = tuple[str, str]
Settings: TypeAlias = tuple[tuple[str, str], ...]


class WholeGamesError(InputError):
    """The log is of a whole game, of which only the parts can be checked."""


class Entry(NamedTuple):
    """All that a log says of one game."""

    sides: Sides | None
    outcome: Hashable
    rounds: int | None
    settings: Settings = ()


@dataclass(slots=True)
class Seen:
    """How often an entry is in the log, and where it first is."""

    games: int
    first_at: int
    number: int  # among the log's entries


class Span(NamedTuple):
    """The whole numbers that a figure, perhaps rounded, may stand for."""

    low: int
    high: int

    def meets(self, other: "Span") -> bool:
        return self.low <= other.high and other.low <= self.high

    def nearest(self, value: float) -> float:
        return min(max(value, self.low), self.high)


class Figure(NamedTuple):
    """What a summary says of its games' lengths, or with `given` of the games that had that result."""

    kind: str  # mean, total, median, shortest or longest
    low: Fraction
    high: Fraction
    text: str
    place: int
    given: Hashable | None = None


@dataclass
class Summary:
    """The totals of one run of games. A result that is not among the counts may have any of the games left over."""

    place: int
    games: int
    counts: dict[Hashable, Span]
    figures: list[Figure] = field(default_factory=list)
    sides: Sides | None = None
    settings: Settings = ()


@dataclass
class Trace:
    """Each row's position and line, game after game. A position is kept once, and then known by its number."""

    positions: list[Sides] = field(default_factory=list)
    rows: "array[int]" = field(default_factory=lambda: array("I"))
    places: "array[int]" = field(default_factory=lambda: array("I"))
    firsts: "array[int]" = field(default_factory=lambda: array("I"))  # each game's row for round 0
    settings: dict[int, Settings] = field(default_factory=dict)  # by game, where they change
    winners: dict[int, Hashable] = field(default_factory=dict)  # by game, where the trace says
    skips: Counter[int] = field(default_factory=Counter)  # how often so many rounds had no row; `rows` has them all

    @property
    def rounds(self) -> int:
        return len(self.rows) - len(self.firsts)

    @property
    def lacks_starts(self) -> bool:
        return GIVEN_START in self.positions[:1]

    def span(self, game: int) -> tuple[int, int]:
        """The game's first row, and the row after its last."""
        return self.firsts[game], self.firsts[game + 1] if game + 1 < len(self.firsts) else len(self.rows)


@dataclass
class Log:
    """What `read_log` returns and `check` takes. `reading` says how the file was understood."""

    entries: dict[Entry, Seen] = field(default_factory=dict, repr=False)
    reading: list[str] = field(default_factory=list)
    unit: str = "line"  # what the places in it are
    order: "array[int]" = field(default_factory=lambda: array("I"), repr=False)  # each game's entry, if a row is one
    summaries: list[Summary] = field(default_factory=list, repr=False)  # `entries` then has what is sure in them
    trace: Trace | None = field(default=None, repr=False)
    untested: list[str] = field(default_factory=list)  # figures about results or lengths that were not understood
    untested_results: bool = False  # whether any of them is about who won
    doubt: str = ""  # the question to ask in place of failing the log
    ties_at: int | None = None  # a count that was taken for draws, but may be of tied rolls

    def add(self, entry: Entry, games: int, place: int) -> Seen:
        seen = self.entries.setdefault(entry, Seen(0, place, len(self.entries)))
        seen.games += games
        return seen

    def add_summary(self, summary: Summary) -> None:
        self.summaries.append(summary)
        counts = {outcome: span.low for outcome, span in summary.counts.items()}
        if rest := summary.games - sum(counts.values()):
            counts[UNSTATED] = rest
        for outcome, games in counts.items():
            self.add(Entry(summary.sides, outcome, None, summary.settings), games, summary.place)

    @property
    def games(self) -> int:
        return len(self.trace.firsts) if self.trace else sum(seen.games for seen in self.entries.values())

    @property
    def has_sides(self) -> bool:
        return not self.trace.lacks_starts if self.trace else any(entry.sides for entry in self.entries)

    @property
    def has_lengths(self) -> bool:
        return any(entry.rounds is not None for entry in self.entries) or any(s.figures for s in self.summaries)

    def where(self, place: int) -> str:
        return f"{self.unit.capitalize()} {place}"

    def leave_untested(self, name: str, place: int, is_of_results: bool = False) -> None:
        self.untested_results |= is_of_results
        name = re.sub(r"\.[0-9]+'$", "'", name) if " " not in name else name  # the entries of one mapping
        if len(self.untested) < _MOST_UNTESTED and not any(each.startswith(f"{name} (") for each in self.untested):
            self.untested.append(f"{name} ({self.where(place).lower()})")
