"""A table's rows made ready to show, as grids of text or as a picture."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

from ..display import number, one_line, percentage
from ..model.settings import SIDES
from .columns import CHANCES, VARIANT_NAME, Record, is_chance, outcome_number, usual
from .query import Found
from .table import BalanceTable
from .wording import Wording

Cell: TypeAlias = str | tuple[Any, str]  # a label, or a number and the column that it is from


@dataclass
class Sheet:
    """Rows, with the keys that tell them apart and the columns of numbers."""

    rows: Sequence[Record]
    settings: list[str]  # the keys, beside `a` and `b`, whose text tells rows apart
    columns: list[str]
    percentages: Collection[str]  # of the columns
    wording: Wording
    is_searched: bool = False  # whether the rows were picked or ordered, and so make a list
    has_cards: bool = False  # whether sides that look like numbers are not

    @classmethod
    def of(
        cls, table: BalanceTable, found: Found, side_names: list[str] | None = None, in_words: bool = True
    ) -> "Sheet":
        """What a table found. Settings are in words for a picture or a rule book, and as typed for the terminal."""
        rows, columns = found.rows or found.nearest, table.columns
        if any(column.startswith("score") or not usual(column) for column in columns):  # then a win may mean nothing
            unused = {c for c in CHANCES.keys() - table.query.named if not any(row.get(c) for row in rows)}
            columns = [column for column in columns if column not in unused]
        settings = [VARIANT_NAME] if table.variant_names else list(table.varied)
        wording = Wording(side_names, [table.game_type.rules_type] * in_words)
        chances, has_cards = set(filter(is_chance, columns)), not table.game_type.counts_dice
        return cls(rows, settings, columns, chances, wording, table.query.is_search, has_cards)

    def __post_init__(self) -> None:
        numbers = {column: value for column in self.columns if (value := outcome_number(column)) is not None}
        in_order = iter(sorted(numbers, key=numbers.__getitem__))
        self.columns = [next(in_order) if column in numbers else column for column in self.columns]

    def is_even_at_half(self, column: str) -> bool:
        """Whether the rows show that what one side does not win, the other does. With draws, 40% may be even."""
        if column not in ("win_a", "win_b"):
            return False
        if {"win_a", "win_b"} <= {*self.columns}:
            totals = [float(row["win_a"] or 0) + float(row["win_b"] or 0) for row in self.rows]
        else:
            totals = [2 * float(row[column] or 0) for row in self.rows if row["a"] == row["b"] != "0"]
        return bool(totals) and min(totals) > 0.98

    def values(self, key: str) -> list[str]:
        return list(dict.fromkeys(row[key] for row in self.rows))

    @cached_property
    def is_mirror(self) -> bool:
        """Whether several sides each meet only their equal."""
        return all(row["a"] == row["b"] for row in self.rows) and len(self.values("a")) > 1

    @cached_property
    def varied_sides(self) -> list[str]:
        return ["a"] if self.is_mirror else [side for side in SIDES if len(self.values(side)) > 1]

    @cached_property
    def is_list(self) -> bool:
        """Whether the rows are anything but every matchup under every variant."""
        variants = {tuple(row[key] for key in self.settings) for row in self.rows}
        every = len(variants) * math.prod(len(self.values(side)) for side in self.varied_sides)
        return self.is_searched or len(self.rows) < every

    @property
    def is_a_against_b(self) -> bool:
        return len(self.varied_sides) == 2 and not self.is_list

    @cached_property
    def axis(self) -> str | None:
        """The key that runs down a table and along a picture: a side, or else the setting with most values."""
        return next(iter(self.varied_sides), None) or max(
            self.settings, key=lambda k: len(self.values(k)), default=None
        )

    @property
    def matchup(self) -> str:
        """The matchup in words, if all rows have the same."""
        first = self.rows[0]
        return "" if self.varied_sides or first["a"] is None else self.wording.against(first["a"], first["b"])

    @cached_property
    def series(self) -> dict[str, list[Record]]:
        """The rows by their variant in words, leaving out the axis."""
        keys, groups = [key for key in self.settings if key != self.axis], dict[tuple[str, ...], list[Record]]()
        for row in self.rows:
            groups.setdefault(tuple(row[key] for key in keys), []).append(row)
        return {self.variant(rows[0], keys): rows for rows in groups.values()}

    def variant(self, row: Record, keys: Sequence[str]) -> str:
        if VARIANT_NAME in keys:
            return one_line(row[VARIANT_NAME])
        return self.wording.settings({key: row[key] for key in keys})

    def key_name(self, key: str) -> str:
        if key == "a" and self.is_mirror:
            return " = ".join(self.wording.sides.values())
        return self.wording.sides.get(key) or ("Variant" if key == VARIANT_NAME else one_line(key))

    @property
    def sides_name(self) -> str:
        """The sides that vary, with the opponent of one that varies alone."""
        name = " v ".join(map(self.key_name, self.varied_sides))
        if len(self.varied_sides) != 1 or self.is_mirror:
            return name
        return f"{name}, against {self.rows[0]['b' if self.axis == 'a' else 'a']}"

    def text(self, value: Any, column: str, places: int) -> str:
        """A number for a grid. A tiny chance is such as <0.1%, since among percentages its size would be misread."""
        if value is None:
            return "-"
        least = f"0.{'1'.zfill(places)}" if places else "1"
        if column in self.percentages:
            if value and places <= 2 and 1000 * value < 1:
                return "<0.1%"
            return text if (text := percentage(value, places)).endswith("%") else f"<{least}%"
        text = number(value, places)
        if "e-" in text and not text.startswith("-") and places <= 2:
            return f"<{least}"
        is_whole = column in self._fractional and text.replace(",", "").lstrip("-").isdigit()
        return f"{text}.{'0' * places}" if is_whole and places and isinstance(value, Fraction) else text

    @cached_property
    def _fractional(self) -> set[str]:
        """The columns in which a whole number gets decimals too, to line up."""
        return {c for c in self.columns if any(getattr(row[c], "denominator", 1) > 1 for row in self.rows)}

    def places(self, key: str) -> dict[str, float] | None:
        """Where each value of a key lies on a scale, if they are numbers, or counts of the same dice."""
        texts = self.values(key)
        if self.has_cards and key in SIDES:
            return None
        if all(re.fullmatch(r"[-+]?[0-9]{1,15}([./]0{0,15}[1-9][0-9]{0,15}|\.0)?", text) for text in texts):
            return {text: float(Fraction(text)) for text in texts}
        hands = [re.fullmatch(r"([0-9]{0,15})(d[0-9].*)", text) for text in texts if text != "0"]
        if not all(hands) or len({hand[2] for hand in hands if hand}) > 1:
            return None
        return {text: float(text.partition("d")[0] or 1) for text in texts}

    def grids(self) -> dict[str, dict[str, list[list[Cell]]]]:
        """The rows laid out to be read, by caption and then by variant. A grid's first row is its header."""
        caption = self.wording.caption
        if self.is_a_against_b:
            return {
                caption(column): {variant: self._a_against_b(rows, column) for variant, rows in self.series.items()}
                for column in self.columns
            }
        if self.is_list or len(self.series) == 1 or (not self.varied_sides and len(self.columns) > 1):
            return {self.matchup: {"": self._as_list()}}
        matchup = f", {self.matchup}" if self.matchup else ""
        return {caption(column) + matchup: {"": self._variants_across(column)} for column in self.columns}

    def _as_list(self) -> list[list[Cell]]:
        keys = [*(["a"] if self.is_mirror else SIDES if self.varied_sides else []), *self.settings]
        grid: list[list[Cell]] = [[*map(self.key_name, keys), *map(self.wording.heading, self.columns)]]
        for row in self.rows:
            grid.append([*(self.wording.value(key, row[key]) for key in keys), *((row[c], c) for c in self.columns)])
        return grid

    def _a_against_b(self, rows: list[Record], column: str) -> list[list[Cell]]:
        a, b = (dict.fromkeys(row[side] for row in rows) for side in SIDES)
        cells = {(row["a"], row["b"]): (row[column], column) for row in rows}
        grid: list[list[Cell]] = [[" v ".join(self.wording.sides.values()), *map(one_line, b)]]
        for one in a:
            grid.append([one_line(one), *(cells[one, other] for other in b)])
        return grid

    def _variants_across(self, column: str) -> list[list[Cell]]:
        axis, first = self.axis or "", self.rows[0]
        corner = self.key_name(axis)
        if self.varied_sides and not self.is_mirror:
            corner = one_line(f"{corner} v {first['b']}" if axis == "a" else f"{first['a']} v {corner}")
        grid: list[list[Cell]] = [[corner, *self.series]]
        for rows in zip(*self.series.values(), strict=True):
            grid.append([self.wording.value(axis, rows[0][axis]), *((row[column], column) for row in rows)])
        return grid
