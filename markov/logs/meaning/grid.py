"""The names and the first rows of a table, seen column by column."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from ...errors import InputError, listed, quoted, suggestion
from ..cells import cleaned, whole, without_nouns, words
from ..fields import Field, field_of
from ..lexicon import BOTH_SIDES, HELD, HOLDINGS, OF_THE_PLAY, ROLES
from ..log import Log
from ..table import RecordTable, Row

NEVER_RESET = "counts up from game to game, as a counter that is never reset would. Count each game's rounds anew."
_MEANINGS = {
    "winner": "results",
    "rounds": "lengths",
    "count": "numbers of games",
    "rate": "rates",
    "game": "games",
    "round": "rounds",
    "a": "side A",
    "b": "side B",
    "a left": "what A has left",
    "b left": "what B has left",
}


class Grid:
    """Rows of a table by which its columns are judged, and the log that is being made of it."""

    def __init__(self, table: RecordTable, rows: Sequence[Row], log: Log) -> None:
        self.table, self.options, self.log, self.names = table, table.options, log, table.names.copy()
        self.rows, self.where = [cells for _, cells in rows], log.where(table.header_at or rows[0][0])
        self.width = len(self.names) or len(self.rows[0])
        self.cells = [[cleaned(row[i]) if i < len(row) else "" for row in self.rows] for i in range(self.width)]
        self.fields = [field_of(name, self.options) for name in self.names] or [Field("unknown")] * self.width
        self.kinds = [field.kind for field in self.fields]
        # The columns that the user has named, by role.
        self.given = {role: self._find(role) for role in self.options.columns if not self.options.lacks(role)}

    def values(self, column: int) -> list[str]:
        return list(filter(None, self.cells[column]))

    def name(self, column: int) -> str:
        return words(self.names[column]) if self.names else ""

    def label(self, column: int) -> str:
        return f"column {quoted(self.names[column]) if self.name(column) else column + 1}"

    def doubt(self, column: int, text: str) -> InputError:
        """A refusal that begins with the column's name. `{}` stands for that name as an option takes it."""
        return InputError(f"{self.where}: {self.label(column)} {text.replace('{}', self.option_value(column))}")

    def option_value(self, column: int) -> str:
        name = self.names[column] if self.names else ""
        is_plain = re.fullmatch(r"[^\W\d]\w*", name) and list(map(words, self.names)).count(words(name)) == 1
        return name if is_plain and cleaned(name) != "none" else str(column + 1)

    def _find(self, role: str) -> int:
        name, known = self.options.columns[role], [words(each) for each in self.names]
        if 1 <= (number := whole(name) or 0) <= self.width:
            return number - 1
        if known.count(words(name)) == 1:
            return known.index(words(name))
        fix = f"Give {listed([*map(quoted, self.names[:12]), f'a number up to {self.width}'])}."
        raise InputError(f"--{role}-column {quoted(name)} is not one column.{suggestion(name, known)} {fix}")

    def named(self, fits: Callable[[str], object]) -> list[int]:
        """The columns whose names fit."""
        return [column for column in range(len(self.names)) if fits(self.name(column))]

    def holdings(self, side: str) -> list[int]:
        """The columns that may say what a side holds. Beside another, one such as `start_a` does not."""
        names = {i: self.name(i)[:40] for i in range(len(self.names))}
        found = [i for i, name in names.items() if ROLES[side].fullmatch(name) or HOLDINGS[side].fullmatch(name)]
        return [i for i in found if not re.search("start|initial|0", names[i])] or found

    def mostly(self, column: int, fits: Callable[[str], object]) -> bool:
        """Whether at least half of the column's values fit."""
        values = self.values(column)
        fitting = set(filter(fits, set(values)))
        return bool(values) and 2 * sum(value in fitting for value in values) >= len(values)

    def has_results(self, column: int) -> bool:
        return self.mostly(column, lambda value: self.options.looks_like_result(without_nouns(value)))

    def numbers(self, column: int) -> list[int]:
        return [number for number in map(whole, self.values(column)) if number is not None]

    def counts_up(self, column: int, least_rows: int) -> bool:
        """Whether the column numbers the rows. It may start again where runs were joined, or skip a few."""
        numbers = self.numbers(column)
        steps = [later == number + 1 or later <= 1 < number for number, later in pairwise(numbers)]
        return len(numbers) >= least_rows and sum(steps) >= 0.9 * len(steps) and len(set(numbers)) >= least_rows

    def rises(self, column: int) -> bool:
        """Whether each row has more than the last, in more rows than chance would explain."""
        numbers = self.numbers(column)
        return len(numbers) >= 10 and all(later > number for number, later in pairwise(numbers))

    def is_setting(self, column: int) -> bool:
        name = self.options.setting(self.names[column]) if self.names else None
        return name is not None and self.mostly(column, lambda value: self.options.vocabulary.takes(name, value))

    def require_both_sides(self, roles: Mapping[str, int], free: Sequence[int]) -> None:
        """Refuse one side alone, and free columns that may be sides: different matchups must not be pooled."""
        if ("a" in roles) != ("b" in roles):
            have, lack = ("a", "b") if "a" in roles else ("b", "a")
            raise self.doubt(roles[have], f"is one side. Give --{lack}-column, or pass --{have}-column none.")
        varying = [] if "a" in roles else [column for column in free if len(set(self.values(column))) > 1]
        held = list(filter(self._may_be_starts, free))
        if len(held) == 2 and set(held) & set(varying):
            fix = "If so, say which is which, with --a-column and --b-column; if not, pass --a-column none."
            raise self.doubt(held[0], f"and {self.label(held[1])} may be the sides. {fix}")
        for column in varying:
            if BOTH_SIDES.fullmatch(self.name(column)[:60]):
                fix = "If so, pass --a-column {} --b-column {}; if not, --a-column none."
                raise self.doubt(column, f"varies, so the games may have different sides. {fix}")

    def _may_be_starts(self, column: int) -> bool:
        is_held = HELD.fullmatch(self.name(column)[:60]) and not OF_THE_PLAY.search(self.name(column))
        return bool(is_held) and not any(value == "0" or "." in value for value in self.values(column))

    def reading(self, roles: Mapping[str, int], settings: Sequence[int]) -> list[str]:
        used = [f"{meaning} from {self.label(roles[role])}" for role, meaning in _MEANINGS.items() if role in roles]
        used += [f"a setting from {self.label(column)}" for column in settings]
        unused = [self.label(i) for i in range(self.width) if i not in (*roles.values(), *settings) and self.values(i)]
        return [f"Took {listed(used, 'and')}.", *([f"Did not use {listed(unused[:12])}."] if unused else [])]
