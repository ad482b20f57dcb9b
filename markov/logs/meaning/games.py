"""Counting rows that are games. Each distinct row is read only once."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from typing import Any

from ...errors import InputError, quoted
from ..cells import cleaned, is_blank, is_number, is_out, side, whole, words
from ..fields import LENGTH_FIGURES, field_of, is_of_results, names_lengths, names_side
from ..lexicon import ALL_GAMES, BY_WHO_IS_OUT, DERIVED, TOTAL
from ..log import UNSTATED, Entry, Log, Seen
from ..table import Named, RecordTable
from .columns import Columns
from .labels import Labels
from .statements import games_by_result

_BATCH = 200  # rows
_TOO_FEW_TO_TELL = 50  # rows, among which lengths could equal the counts by chance


def count_games(table: RecordTable, columns: Columns, log: Log) -> None:
    grid, counter = columns.grid, _GameCounter(table, columns, log)
    counter.count()
    _drop_closing_totals(log)
    log.reading += grid.reading(columns.roles, columns.settings)
    if counter.labels:
        counter.labels.finish()
    if "count" in columns.roles and "rounds" not in columns.roles and not columns.options.ignore_rounds:
        for column in range(grid.width):
            if columns.kind(column) in (*LENGTH_FIGURES, "unread"):
                name = grid.names[column]
                log.leave_untested(quoted(name), table.header_at or 1, is_of_results(name, columns.options))


def _drop_closing_totals(log: Log) -> None:
    """Rows such as `a,4060` and `b,5940` look like games, but for each being the count of its result above them."""
    entries, counts = list(log.entries.items()), games_by_result(log)
    totals: dict[Hashable, Seen] = {}
    for number in reversed(log.order[-len(counts) :]):
        entry, seen = entries[number]
        if entry.outcome in totals or entry.rounds != counts[entry.outcome] - 1:
            break
        totals[entry.outcome] = seen
    if len(totals) > 1 and len(log.order) > _TOO_FEW_TO_TELL:
        for seen in totals.values():
            seen.games -= 1
        del log.order[-len(totals) :]
        log.reading.append(f"The last {len(totals)} rows add up the games.")


class _GameCounter:
    """Adds a table's rows to a log. Without a count column a row is one game, and the log keeps their order."""

    def __init__(self, table: RecordTable, columns: Columns, log: Log) -> None:
        self._table, self._columns, self._roles, self._log = table, columns, columns.roles, log
        winner = columns.roles.get("winner")
        self.labels = None if winner is None else Labels(columns.grid, winner, columns.options, log)
        self._used = itemgetter(*columns.roles.values(), *columns.settings)
        self._known: dict[Hashable, tuple[Seen, int]] = {}  # by a row's used cells: its entry, and its games
        self._numbers: dict[Hashable, int] = {}  # the same entries' numbers, if a row is one game

    def count(self) -> None:
        while batch := list(islice(self._table.rows, _BATCH)):
            if not self._add_known(list(map(itemgetter(1), batch))):
                for place, cells in batch:
                    self._add(cells, place)
        entries = list(self._log.entries.values())
        for number, games in Counter(self._log.order).items():
            entries[number].games = games

    def _add_known(self, rows: list[Sequence[Any]]) -> bool:
        """Add a batch at once if each of its rows has been met before, as nearly all have in a long log."""
        if set(map(len, rows)) == {self._columns.grid.width}:
            with suppress(KeyError, TypeError):
                self._log.order.fromlist(list(map(self._numbers.__getitem__, map(self._used, rows))))
                return True
        return False

    def _add(self, cells: Sequence[Any], place: int) -> None:
        if len(cells) != self._columns.grid.width:
            cells = self._fitted(cells, self._table.names, place)
        try:
            found = self._known.get(key := self._used(cells))
        except TypeError:  # a squad as a list
            found = self._known.get(key := repr(key))
        if found is None:
            if self._adds_up_the_others(cells):
                return
            if (figures := self._figures(cells, place)) is not None:
                self._table.asides.figures += figures
                self._table.asides.skipped += 1
                return
            found = self._known[key] = self._read(cells, place)
        seen, games = found
        if "count" in self._roles:
            seen.games += games
        else:
            self._numbers[key] = seen.number
            self._log.order.append(seen.number)

    def _fitted(self, cells: Sequence[Any], names: list[str], place: int) -> list[Any]:
        """A record may have keys that the first ones lacked, as long as they do not matter."""
        options, width = self._columns.options, self._columns.grid.width
        for name, cell in zip(names[width:], cells[width:], strict=False):
            has_length = names_lengths(name) and "rounds" not in self._roles and not options.ignore_rounds
            if cell is not None and (has_length or names_side(name) or options.setting(name)):
                raise InputError(f"{self._log.where(place)} has {quoted(name)}, unlike earlier games. Mend them.")
        if len(cells) > width and not names:
            raise InputError(f"{self._log.where(place)} has more values than the other games. Mend or remove it.")
        return [*cells, *[None] * width][:width]

    def _adds_up_the_others(self, cells: Sequence[Any]) -> bool:
        if "count" not in self._roles:
            return False
        name = cells[self._roles.get("winner", self._roles.get("rounds", 0))]
        return bool(ALL_GAMES.fullmatch(words(name))) and whole(cells[self._roles["count"]]) == self._log.games

    def _figures(self, cells: Sequence[Any], place: int) -> list[Named] | None:
        """What a row says of the other rows, if it is a name and numbers, as in `Total,,28800` or `A wins,4060`."""
        filled, options = [i for i, cell in enumerate(cells) if not is_blank(cell)], self._columns.options
        if "count" in self._roles or len(filled) < 2 or not all(is_number(cells[i]) for i in filled[1:]):
            return None
        name, winner = str(cells[filled[0]]), self._roles.get("winner")
        if TOTAL.fullmatch(words(name)) or DERIVED.fullmatch(words(name)):
            others = [i for i in filled[1:] if whole(cells[i]) != len(self._log.order)]
            if winner in others:
                self._log.leave_untested(quoted(name), place)
            return [Named(place, f"{name} rounds", cells[i]) for i in others if i == self._roles.get("rounds")]
        is_game = winner is not None and options.looks_like_result(cells[winner])
        is_figure = field_of(name, options).kind in ("wins", "rate", "games", *LENGTH_FIGURES)
        return [Named(place, name, cells[filled[1]])] if is_figure and len(filled) == 2 and not is_game else None

    def _read(self, cells: Sequence[Any], place: int) -> tuple[Seen, int]:
        row = {role: cells[column] for role, column in self._roles.items()}
        outcome = self.labels.result(row["winner"], place) if self.labels else UNSTATED
        if "a left" in row:
            outcome = BY_WHO_IS_OUT.get((is_out(row["a left"]), is_out(row["b left"])))
            if outcome is None:
                raise InputError(f"{self._log.where(place)}: neither side has run out. Log the winner too.")
        games = self._number(row, "count", place) if "count" in row else 1
        blank_is_fine = outcome == "unfinished" and is_blank(row.get("rounds"))
        rounds = self._number(row, "rounds", place) if "rounds" in row and not blank_is_fine else None
        sides = (side(row["a"]), side(row["b"])) if "a" in row else None
        settings = tuple((self._columns.grid.names[each], cleaned(cells[each])) for each in self._columns.settings)
        return self._log.add(Entry(sides, outcome, rounds, settings), 0, place), games

    def _number(self, row: dict[str, object], role: str, place: int) -> int:
        number = whole(row[role])
        if number is None:
            where = f"{self._log.where(place)}, {self._columns.grid.label(self._roles[role])}"
            raise InputError(f"{where}: {quoted(cleaned(row[role]))} is not plainly a whole number. Mend it.")
        return number
