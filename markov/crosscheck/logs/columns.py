"""Which column of a log holds what, from the names and the first rows."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from ...errors import InputError, listed, quoted, suggestion
from .cells import cleaned, whole, words
from .options import Options

Cells: TypeAlias = Sequence[object]

_SIDE = {"a": "(?:a|(?:p|player) ?(?:1|a))", "b": "(?:b|(?:p|player) ?(?:2|b))"}
_HELD = "(?:side|hand|squad|dice|cards|army|size|start|starting|initial|n|num)"
_RESULT = "(?:winner|victor|results?|outcome|winning|who won)"
A_WON = re.compile(rf"(?:{_SIDE['a']} ?)?(?:won|wins?)|won by {_SIDE['a']}")
B_WON = re.compile(rf"{_SIDE['b']} ?(?:won|wins?|is winner)|won by {_SIDE['b']}")
_NAMES = {
    "winner": re.compile(rf"(?:.* )?{_RESULT}(?: .*)?|{A_WON.pattern}|{B_WON.pattern}"),
    "rounds": re.compile(r"(?:.* )?(?:n|num)?(?:rounds?|turns?|steps?|rolls?|length|moves|tosses|throws)(?: .*)?"),
    "count": re.compile(r"counts?|n|games|(?:n|num|number of) ?games|freq|frequency|total|times|occurrences|wins"),
    **{side: re.compile(rf"(?:{_HELD} ?)*{name}(?: ?{_HELD})*") for side, name in _SIDE.items()},
}
_ABOUT_LENGTHS = re.compile(r"\b(?:max|min|limit|cap|mean|avg|average|median|sd|std|tied|per|id|a|b|p1|p2)\b")
_ABOUT_WINNERS = re.compile(r"\b(?:dice|score|hand|cards|left|survivors|rate|%|pct|percent|margin)\b")
_INDEX = re.compile(
    r"|#|i|unnamed 0|(?:.* )?(?:id|index|idx|no|nr|row|game|run|trial|sim|simulation|match|iteration|rep)"
)
_NOT_LENGTHS = re.compile(
    r"\b(?:seed|time|timestamp|date|year|ms|seconds|elapsed|score|left|remaining|survivors|final|dice|cards|ties"
    r"|thread|worker|batch|version|percent|pct|%|share|max|min|limit|cap|mean|avg|average|game)\b"
)
_NOT_WINNERS = re.compile(r"los[est]|first|start|lead")


def names_winner(cell: object, options: Options) -> bool:
    given = options.columns.get("winner")
    if given is not None and not given.isdigit():
        return words(cell) == words(given)
    name = words(cell)
    return len(name) < 30 and bool(_NAMES["winner"].fullmatch(name)) and not _ABOUT_WINNERS.search(name)


@dataclass
class Columns:
    """`names` is empty for a log without a header."""

    names: Sequence[str]
    rows: Sequence[Cells]
    options: Options
    where: str  # the header or the first row, for messages
    roles: dict[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.width = len(self.names) or max(map(len, self.rows[:1]), default=0)
        for role, name in self.options.columns.items():
            self._assign(role, self._given(role, name))
        for role in "winner", "count", "rounds", "a", "b":
            if role not in self.roles:
                self._assign(role, self._find_winner() if role == "winner" else self._named(role))
        if ("a" in self.roles) != ("b" in self.roles):
            have, lack = ("a", "b") if "a" in self.roles else ("b", "a")
            raise InputError(
                f"{self.where}: {self.label(self.roles[have])} gives side {have.upper()} for each game, but none "
                f"gives side {lack.upper()}. Name it with --{lack}-column, or rename the other."
            )
        if "rounds" not in self.roles and not self.options.ignore_rounds:
            self._settle_likely_lengths()

    def label(self, column: int) -> str:
        return f"column {quoted(self.names[column]) if self.names and words(self.names[column]) else column + 1}"

    def _option_value(self, column: int) -> str:
        return self.names[column] if self.names and re.fullmatch(r"\w+", self.names[column]) else str(column + 1)

    def _assign(self, role: str, column: int | None) -> None:
        if column is not None and column in self.roles.values():
            raise InputError(f"The log's {self.label(column)} is given two meanings. Give each option its own column.")
        if column is not None:
            self.roles[role] = column

    def _values(self, column: int) -> list[object]:
        return [row[column] for row in self.rows if column < len(row) and cleaned(row[column])]

    def _free(self) -> list[int]:
        return [column for column in range(self.width) if column not in self.roles.values()]

    def _given(self, role: str, name: str) -> int:
        known = [words(each) for each in self.names]
        if known.count(words(name)) == 1:
            return known.index(words(name))
        if 1 <= (whole(name) or 0) <= self.width:
            return (whole(name) or 0) - 1
        has = f"the columns {listed(map(quoted, self.names), 'and')}" if self.names else "no header"
        raise InputError(
            f"--{role}-column {quoted(name)} is not one column of the log.{suggestion(name, known)} "
            f"It has {has}. Give a name, or a number from 1 to {self.width}."
        )

    def _only(self, role: str, columns: list[int]) -> int | None:
        if len(columns) > 1:
            raise InputError(
                f"{self.where}: {listed(map(self.label, columns), 'and')} could each be the {role} column. "
                f"Name one, as with --{role}-column {self._option_value(columns[0])}."
            )
        return columns[0] if columns else None

    def _named(self, role: str) -> int | None:
        if not self.names or (role == "rounds" and self.options.ignore_rounds):
            return None
        found = [column for column in self._free() if _NAMES[role].fullmatch(words(self.names[column]))]
        if role == "count":
            found = [column for column in found if not self._counts_up(column, 4)]
        if role == "rounds":
            found = [column for column in found if self._may_be_lengths(column)]
            found = [column for column in found if not self._counts_up(column, 5)] or found
            if len(found) == 1 and "count" not in self.roles and self._counts_up(found[0], 8):
                raise self._doubt(found[0], "counts up from row to row, so it may number the games, not their rounds")
        return self._only(role, found)

    def _may_be_lengths(self, column: int) -> bool:
        name = words(self.names[column])
        return not _ABOUT_LENGTHS.search(name) and not ("count" in self.roles and re.search("total|sum", name))

    def _find_winner(self) -> int:
        found = [column for column in self._free() if self.names and names_winner(self.names[column], self.options)]
        by_value = [column for column in self._free() if self._mostly(column, self.options.looks_like_result)]
        by_value = [c for c in by_value if not (self.names and _NOT_WINNERS.search(words(self.names[c])))]
        # Beside a column of results, one that is called `wins` counts games.
        found = [column for column in found if words(self.names[column]) != "wins"] or by_value or found
        if not found:
            found = [column for column in self._free() if not self._counts_up(column, 3)]
            found = found if len(found) == 1 and not self.names else []
        if not found:
            raise InputError(
                f"{self.where}: no column is known to say who won. Name it with --winner-column, by name or by "
                "number from 1, and its values with --a-label and --b-label if they are not A and B."
            )
        return self._only("winner", found) or found[0]

    def _mostly(self, column: int, fits: Callable[[object], object]) -> bool:
        values = self._values(column)
        return bool(values) and 2 * sum(bool(fits(value)) for value in values) >= len(values)

    def _counts_up(self, column: int, least_rows: int) -> bool:
        """Whether the column numbers the rows. It may start again where runs were joined, or skip a few."""
        numbers = [number for number in map(whole, self._values(column)) if number is not None]
        steps = [later == number + 1 or later <= 1 < number for number, later in pairwise(numbers)]
        return len(numbers) >= least_rows and sum(steps) >= 0.9 * len(steps) and len(set(numbers)) >= least_rows

    def _settle_likely_lengths(self) -> None:
        likely = []
        for column in self._free():
            name = words(self.names[column]) if self.names else None
            known = name is not None and (_INDEX.fullmatch(name) or _NOT_LENGTHS.search(name))
            summed = name is not None and "count" in self.roles and _NAMES["rounds"].fullmatch(name)
            index = self._counts_up(column, 3) or (
                not column and self._counts_up(column, min(len(self.rows), 3)) and whole(self.rows[0][0]) in (0, 1)
            )
            if not (known or summed or index) and self._mostly(column, lambda value: whole(value) is not None):
                likely.append(column)
        if not likely:
            return
        results = [cleaned(value) for value in self._values(self.roles["winner"])]
        if len(set(results)) == len(results) and "count" not in self.roles:
            value = self._option_value(likely[0])
            raise InputError(
                f"{self.where}: each result is on one row, so {self.label(likely[0])} may count games or rounds. "
                f"Pass --count-column {value} or --rounds-column {value}."
            )
        if self.names or len(likely) > 1:
            raise self._doubt(likely[0], "holds whole numbers that may be the games' lengths")
        self.roles["rounds"] = likely[0]

    def _doubt(self, column: int, cause: str) -> InputError:
        return InputError(
            f"{self.where}: {self.label(column)} {cause}. Name the lengths, as with "
            f"--rounds-column {self._option_value(column)}, or pass --ignore-rounds."
        )

    def reading(self) -> list[str]:
        meanings = {"winner": "results", "rounds": "lengths", "count": "numbers of games", "a": "side A", "b": "side B"}
        used = [f"{meanings[role]} from {self.label(self.roles[role])}" for role in meanings if role in self.roles]
        unused = [self.label(column) for column in self._free() if self._values(column)]
        return [f"Took {listed(used, 'and')}.", *([f"Did not use {listed(unused[:12])}."] if unused else [])]
