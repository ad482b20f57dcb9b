"""Logs in JSON and JSON Lines, read a value at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TextIO

from ...errors import InputError, listed, quoted
from ..cells import is_number
from ..fields import FIGURES, field_of, names_winner
from ..lines import is_comment, is_decoration
from ..options import Options
from ..table import RecordTable, flat
from ..text import LARGEST, Text

_CHUNK = 1 << 20
_BETWEEN = re.compile(r"(?:[\s,\ufeff]++|(?://|#|```)[^\n{]*+)*+")  # no comment hides a record
_ROWS = re.compile(r"\[[^\[\]{}\n]*+\][ \t,]*+\n\s*+\[")
_PLAIN_LINES = re.compile(r"(?:\n\{[^{}\n]*+\}){2,200}+")


def looks_like_json(lines: list[str]) -> bool:
    """Whether a log opens as JSON does. Python, R and Node print much like it, but with other quotes or none."""
    start = " ".join(islice((line[:200] for line in lines if not is_decoration(line) and not is_comment(line)), 3))
    value = r'(?:\{\s*+["}]|"|(?:-?[0-9]++|true|false)\s*+[,\]]|\]|$)'
    return bool(re.match(rf'\s*+(?:\{{\s*+["}}]|(?!\[1\] )(?:\[\s*+)++{value})', start))


class _Scanner:
    """A window on the text, which feeds json's decoder and counts the lines.

    Numbers with a point stay text, since their last digit says how they were rounded.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._decode = stream, json.JSONDecoder(parse_float=str).raw_decode
        self._text, self._at, self._line, self._has_more = "", 0, 1, True
        self.is_list = self._peek() == "[" and not _ROWS.match(self._text, self._at)

    def values(self) -> Iterator[tuple[int, Any]]:
        """Each value with its line. In place of a list, its items: the lists of two runs may be joined."""
        while self.is_list and self._peek() == "[":
            self._at += 1
            yield from self._up_to("]")
        yield from self._up_to("")

    def _up_to(self, closing: str) -> Iterator[tuple[int, Any]]:
        while (character := self._peek()) != closing:
            if not character:
                raise InputError(f"Line {self._line}: the JSON list is never closed, and may be cut short. Add the ].")
            yield self._line, self._value()
            while records := self._plain_lines():
                yield from enumerate(records, start=self._line - len(records) + 1)
        self._at += len(closing)

    def _move(self, to: int) -> None:
        self._line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self, size: int) -> None:
        more = self._stream.read(size)
        self._text, self._at, self._has_more = self._text[self._at :] + more, 0, bool(more)

    def _peek(self) -> str:
        """The next character that matters, or none at the end."""
        while True:
            if self._has_more and len(self._text) - self._at < _CHUNK // 2:
                self._extend(_CHUNK)
            self._move(_BETWEEN.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._has_more:
                return self._text[self._at : self._at + 1]

    def _value(self) -> Any:
        """The next value. The window grows until all of it is there."""
        while True:
            try:
                value, end = self._decode(self._text, self._at)
                self._move(end)
                return value
            except (ValueError, RecursionError) as error:
                at, cause = getattr(error, "pos", self._at), getattr(error, "msg", "a value is too long or too deep")
            may_be_cut = at >= len(self._text) - len("-Infinity") or cause.startswith("Unterminated")
            if not (may_be_cut and self._has_more):
                line = self._line + self._text.count("\n", self._at, at)
                raise InputError(f"Line {line} is not valid JSON: {cause}. Mend it, or write one game to a line.")
            if (size := len(self._text) - self._at) > LARGEST:
                fault = f"Line {self._line}: one JSON value is over {LARGEST >> 20} MiB, the limit."
                raise InputError(f"{fault} Write a list of the games, or one game to a line.")
            self._extend(min(3 * size, LARGEST + 1 - size))

    def _plain_lines(self) -> list[Any]:
        """Flat objects, one to a line, are decoded many at once. Any doubt leaves them to `_value`."""
        if match := _PLAIN_LINES.match(self._text, self._at):
            with suppress(ValueError):
                records: list[Any] = self._decode("[" + match[0][1:].replace("\n", ",") + "]")[0]
                if len(records) == match[0].count("\n"):
                    self._at, self._line = match.end(), self._line + len(records)
                    return records
        return []


def json_table(text: Text, options: Options) -> RecordTable:
    """JSON Lines and a list are read as they come. An object that holds the games is decoded whole."""
    text.source.has_lines = False
    scanner, table = _Scanner(text.stream), RecordTable(options, "JSON")
    rest = scanner.values()
    first = list(islice(rest, 2))
    records: Iterator[tuple[int, Any]] = chain(first, rest)
    games: Iterable[Any] | None = None  # if they have no line each, and so are known by number
    if scanner.is_list and len(first) == 2 and first[0][0] == first[1][0]:
        games = (value for _, value in records)
    elif not scanner.is_list and len(first) == 1 and isinstance(first[0][1], dict):
        games = _within(first[0][1], table)
    table.unit = "line" if games is None else "record"
    table.fill(records if games is None else enumerate(games, start=1))
    return table


def _holds_records(value: Any, options: Options) -> bool:
    if not isinstance(value, list) or not value or not isinstance(value[0], dict | list):
        return False
    if isinstance(value[0], list):
        return options.has_result(value[0]) or any(map(is_number, value[0]))
    return any(names_winner(key, options) or field_of(key, options).kind in FIGURES for key in flat(value[0]))


def _is_series(value: object) -> bool:
    """Whether a value is a column as pandas writes it, keyed by row number."""
    return isinstance(value, dict) and "0" in value and all(map(str.isdigit, value))


def _within(document: dict[str, Any], table: RecordTable) -> list[Any] | None:
    """The records of a document that holds them in a list, under keys of their own, or as a list for each column."""
    options = table.options
    if len(document) and all(isinstance(value, dict) for value in document.values()):
        if _is_series(document):
            return list(document.values())
        if all(re.match(r"\W*[0-9]", key) for key in document):
            return [{"matchup": key} | value for key, value in document.items()]
    parts = flat({key: list(value.values()) if _is_series(value) else value for key, value in document.items()})
    lists = {key: value for key, value in parts.items() if isinstance(value, list)}
    if any(names_winner(key, options) and options.looks_like_result(parts[key]) for key in parts.keys() - lists.keys()):
        return None  # it is one game
    nested = [key for key, value in lists.items() if _holds_records(value, options)]
    if len(nested) > 1:
        keys = listed(map(quoted, nested), "and")
        raise InputError(f"The JSON has several lists of games, among them {keys}. Save one list to a file.")
    has_results = any(
        names_winner(key, options) or (items and all(map(options.looks_like_result, items[:9])))
        for key, items in lists.items()
    )
    has_totals = any(field_of(key, options).kind in ("wins", "rate") for key in lists)
    if not (nested or has_results or has_totals):
        return None
    table.figures += table.stated(1, [item for item in parts.items() if item[0] not in lists and is_number(item[1])])
    if nested == ["data"] and "columns" in lists and all(isinstance(row, list) for row in lists["data"]):
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    if nested:
        return lists[nested[0]]
    if len(set(map(len, lists.values()))) > 1:
        raise InputError(f"The JSON lists {listed(map(quoted, lists), 'and')} differ in length. Give each every game.")
    return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
