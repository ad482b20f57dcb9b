"""Counting rows that are games. Each distinct row is read only once."""

from collections.abc import Hashable, Sequence
from fractions import Fraction
from operator import itemgetter
from typing import Any

from ...errors import InputError, quoted
from ..cells import cleaned, is_blank, is_number, is_out, rounded, side, whole, words
from ..fields import LENGTH_FIGURES, field_of, is_of_results, names_lengths, names_side
from ..lexicon import ALL_GAMES, BY_WHO_IS_OUT, DERIVED, TOTAL
from ..log import UNSTATED, Entry, Log, Seen
from .columns import Columns
from .labels import Labels
from .statements import games_by_result

_TOO_FEW_TO_TELL = 50  # rows, among which lengths could equal the counts by chance


def count_games(columns: Columns) -> None:
    grid, roles, counter = columns.grid, columns.roles, _GameCounter(columns)
    counter.count()
    _drop_closing_totals(grid.log)
    grid.log.reading += grid.reading(roles, columns.settings)
    if counter.labels:
        counter.labels.finish()
    if "count" in roles and "rounds" not in roles and not grid.options.ignore_rounds:
        for name, kind in zip(grid.names, grid.kinds, strict=False):
            if kind in (*LENGTH_FIGURES, "unread"):
                grid.log.leave_untested(quoted(name), grid.table.header_at or 1, is_of_results(name, grid.options))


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

    def __init__(self, columns: Columns) -> None:
        self._grid, self._roles, self._settings = columns.grid, columns.roles, columns.settings
        self._table, self._options, self._log = self._grid.table, self._grid.options, self._grid.log
        self._unknown = {column: set[str]() for column in columns.unexplained()}  # with the values that it has had
        self.labels = Labels(self._grid, self._roles["winner"]) if "winner" in self._roles else None

    def count(self) -> None:
        used, width = itemgetter(*self._roles.values(), *self._settings, *self._unknown), self._grid.width
        order, has_counts = self._log.order, "count" in self._roles
        known: dict[Hashable, tuple[Seen, int]] = {}  # by a row's used cells: its entry, and its games
        for place, cells in self._table.rows:
            if len(cells) != width:
                cells = self._fitted(cells, place)
            try:
                found = known.get(key := used(cells))
            except TypeError:  # a squad as a list
                found = known.get(key := repr(key))
            if found is None:
                if self._adds_up_the_others(cells) if has_counts else self._set_aside(cells, place):
                    continue
                found = known[key] = self._read(cells, place)
            seen, games = found
            seen.games += games
            if not has_counts:
                order.append(seen.number)

    def _fitted(self, cells: Sequence[Any], place: int) -> list[Any]:
        """A record may have keys that the first ones lacked, as long as they do not matter."""
        options, names, width = self._options, self._table.names, self._grid.width
        for name, cell in zip(names[width:], cells[width:], strict=False):
            has_length = names_lengths(name) and "rounds" not in self._roles and not options.ignore_rounds
            if cell is not None and (has_length or names_side(name) or options.setting(name)):
                raise InputError(f"{self._log.where(place)} has {quoted(name)}, unlike earlier games. Mend them.")
        if len(cells) > width and not names:
            raise InputError(f"{self._log.where(place)} has more values than the other games. Mend or remove it.")
        return [*cells, *[None] * width][:width]

    def _adds_up_the_others(self, cells: Sequence[Any]) -> bool:
        name = cells[self._roles.get("winner", self._roles.get("rounds", 0))]
        is_a_sum = ALL_GAMES.fullmatch(words(name)) and not self._options.looks_like_result(name)
        return bool(is_a_sum) and whole(cells[self._roles["count"]]) == self._log.games

    def _set_aside(self, cells: Sequence[Any], place: int) -> bool:
        """Keep as figures a row that is a name and numbers about the others, as in `Total,,28800` or `A wins,4060`."""
        filled = [i for i, cell in enumerate(cells) if not is_blank(cell)]
        if len(filled) < 2 or not all(is_number(cells[i]) for i in filled[1:]):
            return False
        name, winner = str(cells[filled[0]]), self._roles.get("winner")
        is_game = winner is not None and self._options.looks_like_result(cells[winner])
        is_figure = field_of(name, self._options).kind in ("wins", "rate", "games", *LENGTH_FIGURES)
        if is_game or (filled[0] == winner and not self._is_worked_out(words(name), cells[filled[1]])):
            return False
        if TOTAL.fullmatch(words(name)) or DERIVED.fullmatch(words(name)):
            others = [i for i in filled[1:] if whole(cells[i]) != len(self._log.order)]
            if winner in others:
                self._log.leave_untested(quoted(name), place)
            pairs = [(f"{name} rounds", cells[i]) for i in others if i == self._roles.get("rounds")]
        elif is_figure and len(filled) == 2:
            pairs = [(name, cells[filled[1]])]
        else:
            return False
        self._table.figures += self._table.stated(place, pairs)
        self._table.skipped += 1
        return True

    def _is_worked_out(self, name: str, cell: object) -> bool:
        """A row is a sum, a mean or the like only if it is that of the games above it."""
        if not (TOTAL.fullmatch(name) or DERIVED.fullmatch(name)):
            return True
        log, number = self._log, rounded(cell)
        lengths = [(entry.rounds, seen.games) for entry, seen in log.entries.items() if entry.rounds is not None]
        total = sum(rounds * games for rounds, games in lengths)
        values: list[Any] = [
            log.games,
            total,
            Fraction(total, log.games or 1),
            *(f(lengths, default=(0, 0))[0] for f in (min, max)),
        ]
        return whole(cell) in values or bool(
            number and any(abs(number.value - each) <= number.reach for each in values)
        )

    def _read(self, cells: Sequence[Any], place: int) -> tuple[Seen, int]:
        for column, values in self._unknown.items():
            values.add(cleaned(cells[column]))
            if len(values) > 1:
                fix = "If it changes the game, check each kind of game by itself. If not, name the column of results"
                fault = f"The log does not fit, but {self._grid.label(column)} is not understood."
                self._log.doubt = f"{fault} {fix}, with --winner-column."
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
        settings = tuple((self._grid.names[each], cleaned(cells[each])) for each in self._settings)
        return self._log.add(Entry(sides, outcome, rounds, settings), 0, place), games

    def _number(self, row: dict[str, object], role: str, place: int) -> int:
        number = whole(row[role])
        if number is None:
            where = f"{self._log.where(place)}, {self._grid.label(self._roles[role])}"
            raise InputError(f"{where}: {quoted(cleaned(row[role]))} is not plainly a whole number. Mend it.")
        return number
