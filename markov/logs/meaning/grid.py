"""The names and the first rows of a table, seen column by column."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise

from ...errors import InputError, listed, quoted, suggestion
from ..cells import cleaned, whole, without_nouns, words
from ..lexicon import HOLDINGS, ROLES
from ..options import Options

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
    """A sample of a table, by which its columns are judged. `where` is its header or first row, for messages."""

    def __init__(self, names: Sequence[str], rows: Sequence[Sequence[object]], where: str) -> None:
        self.names, self.rows, self.where = names, rows, where
        self.width = len(names) or len(rows[0])

    @cached_property
    def cells(self) -> list[list[str]]:
        return [[cleaned(row[i]) if i < len(row) else "" for row in self.rows] for i in range(self.width)]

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

    def given(self, options: Options) -> dict[str, int]:
        """The columns that the user has named, by role."""
        return {role: self._find(role, name) for role, name in options.columns.items() if not options.lacks(role)}

    def _find(self, role: str, name: str) -> int:
        known = [words(each) for each in self.names]
        if 1 <= (whole(name) or 0) <= self.width:
            return (whole(name) or 0) - 1
        if known.count(words(name)) == 1:
            return known.index(words(name))
        has = (
            f"the columns {listed(map(quoted, self.names[:12]), 'and')}"
            if self.names
            else "no header, so give a number"
        )
        raise InputError(
            f"--{role}-column {quoted(name)} is not one column.{suggestion(name, known)} The log has {has}."
        )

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

    def has_results(self, column: int, options: Options) -> bool:
        return self.mostly(column, lambda value: options.looks_like_result(without_nouns(value)))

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

    def is_setting(self, column: int, options: Options) -> bool:
        name = options.setting(self.names[column]) if self.names else None
        return name is not None and self.mostly(column, lambda value: options.vocabulary.takes(name, value))

    def reading(self, roles: Mapping[str, int], settings: Sequence[int]) -> list[str]:
        used = [f"{meaning} from {self.label(roles[role])}" for role, meaning in _MEANINGS.items() if role in roles]
        used += [f"a setting from {self.label(column)}" for column in settings]
        unused = [self.label(i) for i in range(self.width) if i not in (*roles.values(), *settings) and self.values(i)]
        return [f"Took {listed(used, 'and')}.", *([f"Did not use {listed(unused[:12])}."] if unused else [])]
