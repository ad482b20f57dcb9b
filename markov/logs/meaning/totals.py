"""Rows that are totals. Across: a row for each run, with a column for each result. Down: a row for each result."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import gcd
from typing import Any

from ...errors import InputError, listed, quoted
from ..cells import cleaned, is_blank, is_number, side, whole, words
from ..fields import FIGURES, LENGTH_FIGURES, RESULT_FIGURES, Field, field_of, names_no_result, names_winner
from ..lexicon import ALL_GAMES, DERIVED, RUN, TOTAL
from ..log import Entry, Log, Sides
from ..options import Options
from ..table import RecordTable, Row
from .columns import Columns
from .doubts import require_both_sides
from .figures import Stated, stated_of, summary_of
from .grid import Grid
from .labels import Labels
from .runs import Run, separate_runs

_FIELD_OF_ROLE = {"winner": Field("aside"), "count": Field("wins"), "rate": Field("rate")}
_LABELLING = ("run", "side", "matchup", "unknown", "setting")  # the kinds of cell that may call a row `Total`
_VERSUS = re.compile(r"\s*(?:vs?\.?|versus|[-,x_/])\s*")


def has_totals_across(grid: Grid, options: Options) -> bool:
    kinds = {column: field_of(name, options).kind for column, name in enumerate(grid.names)}
    if {"winner", "rounds"} & grid.given(options).keys() or any(_says_who_won(grid, c, kinds, options) for c in kinds):
        return False
    found = {kind for column, kind in kinds.items() if grid.mostly(column, is_number)}
    if found & {"wins", "rate", "stranger", "mean", "median", "shortest", "longest"}:
        return True
    bare = [column for column, kind in kinds.items() if kind == "bare"]
    has_runs = any(RUN.fullmatch(grid.name(c)) for c in kinds) and all(0 not in grid.numbers(c) for c in bare)
    has_runs |= bool(found & {"games", "side"}) or "matchup" in kinds.values()
    return "bare" in found and "rounds" not in found and (len(grid.rows) == 1 or has_runs)


def _says_who_won(grid: Grid, column: int, kinds: dict[int, str], options: Options) -> bool:
    values = set(grid.values(column))
    if kinds[column] in RESULT_FIGURES and all(map(is_number, values)):
        is_flag = values <= {"0", "1"} and len(grid.rows) > 1 and "games" not in kinds.values() and not options.games
        return is_flag and names_winner(grid.names[column], options)
    is_named = names_winner(grid.names[column], options) and kinds[column] not in ("rate", "unread", "stranger")
    is_named |= grid.name(column) == "winning player"
    return (is_named and bool(values)) or (kinds[column] != "bare" and grid.has_results(column, options))


def read_totals_across(table: RecordTable, grid: Grid, options: Options, log: Log) -> None:
    rows = list(table.rows)
    grid = Grid(table.names, [cells for _, cells in rows], grid.where)
    fields = _fields(grid, options)
    for column, field in enumerate(fields):  # `p_a` beside `a`
        if field.kind == "bare" and fields.count(field) > 1 and any(v.startswith("0.") for v in grid.values(column)):
            fields[column] = Field("rate", field.outcome)
    bare = [column for column, field in enumerate(fields) if field.kind == "bare"]
    kind = "side" if _are_sides(grid, bare, fields, options) else "wins"
    fields = [Field(kind, field.outcome) if field.kind == "bare" else field for field in fields]
    fields = [Field("unread") if field == Field("rate") else field for field in fields]
    if options.lacks("a") or options.lacks("b"):
        fields = [Field("aside") if field.kind in ("side", "matchup") else field for field in fields]
    else:
        sides = {str(field.outcome): column for column, field in enumerate(fields) if field.kind == "side"}
        require_both_sides(grid, sides, [c for c, field in enumerate(fields) if field.kind in ("unknown", "aside")])
    if _are_by_length(grid, fields):
        return _add_by_length(rows, grid, fields, log)
    runs = []
    for place, cells in rows:
        stated = zip(grid.names, fields, cells, strict=False)
        runs.append((place, [Stated(table.places.get((place, n), place), n, field, cell) for n, field, cell in stated]))
    kinds = [(quoted(name), field.kind) for name, field in zip(grid.names, fields, strict=True)]
    used = [name for name, kind in kinds if kind not in ("aside", "unknown", "unread", "run")]
    log.reading.append(f"Took totals from {listed(used[:12], 'and')}.")
    if unused := [name for name, kind in kinds if kind in ("aside", "unknown")]:
        log.reading.append(f"Did not use {listed(unused[:12])}.")
    _add_runs(runs, table, options, log)


def _are_by_length(grid: Grid, fields: list[Field]) -> bool:
    """Whether each row counts the games of one length by their results. Counts that only grow may be running ones."""
    kinds = [field.kind for field in fields]
    others = {kind for column, kind in enumerate(kinds) if grid.numbers(column) or kind not in ("unknown", "run")}
    if kinds.count("rounds") != 1 or kinds.count("wins") < 2 or not others <= {"rounds", "wins", "games"}:
        return False
    wins = [grid.numbers(column) for column, kind in enumerate(kinds) if kind == "wins"]
    lengths = grid.numbers(kinds.index("rounds"))
    are_whole = all(len(each) == len(grid.rows) for each in (set(lengths), *wins))
    games = list(map(sum, zip(*wins, strict=False)))
    adds_up = all(grid.numbers(column) == games for column, kind in enumerate(kinds) if kind == "games")
    are_lengths = lengths != games and gcd(*lengths) < 10  # and not the sizes of runs
    return are_whole and adds_up and are_lengths and any(each != sorted(each) for each in wins)


def _add_by_length(rows: list[Row], grid: Grid, fields: list[Field], log: Log) -> None:
    length = fields.index(Field("rounds"))
    for place, cells in rows:
        for field, cell in zip(fields, cells, strict=False):
            if field.kind == "wins":
                log.add(Entry(None, field.outcome, whole(cells[length])), whole(cell) or 0, place)
    log.reading.append(f"Took each row as the games of one length, from {grid.label(length)}.")


def _fields(grid: Grid, options: Options) -> list[Field]:
    fields = [field_of(name, options) for name in grid.names] or [Field("unknown")] * grid.width
    for column, field in enumerate(fields):
        has_words = not grid.mostly(column, is_number)
        if grid.is_setting(column, options) or (options.setting(grid.name(column)) and has_words):
            fields[column] = Field("setting")
        elif field.kind == "setting":
            fields[column] = Field("unknown")
    given = grid.given(options)
    if "a" in given:
        fields = [Field("aside") if field.kind == "side" else field for field in fields]
    for role, column in given.items():
        if role in ("a", "b"):
            fields[column] = Field("matchup", "both") if given.get("a") == given.get("b") else Field("side", role)
        elif role == "count":
            fields[column] = Field("games")
    return fields


def _are_sides(grid: Grid, bare: list[int], fields: list[Field], options: Options) -> bool:
    """Whether the columns `a` and `b` hold the sides, and not their wins."""
    of_sides = {field.kind for field in fields if field.outcome in ("a", "b")}
    has_sides = "side" in of_sides or any(field.kind == "matchup" for field in fields)
    if not bare or has_sides or any(f"{grid.name(each)} %" in map(words, grid.names) for each in bare):
        return False
    if not all(grid.mostly(column, is_number) for column in bare):
        return True
    stated = [grid.numbers(column) for column, field in enumerate(fields) if field.kind == "games"]
    games = stated[0][-1] if stated and stated[0] else options.games or 0
    together = sum(sum(grid.numbers(column)[-1:]) for column in bare)
    if "wins" in of_sides:
        return not together == games > 50
    if games / 2 < together <= games:
        return False
    kinds = {field.kind for field in fields}
    has_only_lengths = "wins" not in kinds and not kinds.isdisjoint(LENGTH_FIGURES)
    are_whole = all(value.isdigit() for column in bare for value in grid.values(column))
    return "rate" in of_sides or (has_only_lengths and are_whole and len(grid.rows) > 1)


def read_totals_down(table: RecordTable, columns: Columns, log: Log) -> None:
    grid, options, roles = columns.grid, columns.options, columns.roles
    labels, fields = Labels(grid, roles["winner"], options, log), _fields(grid, options)
    for column, field in enumerate(fields):
        if field.kind in ("side", "bare") or not grid.name(column):
            fields[column] = Field("aside")
    for role, column in roles.items():
        fields[column] = _FIELD_OF_ROLE.get(role, Field("side", role))
    if "a" in roles and roles["a"] == roles["b"]:
        fields[roles["a"]] = Field("matchup", "both")
    keys = [column for column, field in enumerate(fields) if field.kind in ("side", "matchup", "setting", "run")]
    keys = [column for column in keys if fields[column].kind != "run" or len(set(grid.cells[column])) < len(grid.rows)]
    runs: dict[Hashable, tuple[int, list[Stated]]] = {}
    times: dict[Hashable, int] = defaultdict(int)
    for row in table.rows:
        key = tuple(cleaned(row[1][column]) for column in keys)
        outcome, stated = _of_one_result(row, columns, fields, labels)
        times[key, outcome] += 1  # a result that comes again begins another run
        runs.setdefault((key, times[key, outcome]), (row[0], []))[1].extend(stated)
    log.reading += grid.reading(roles, [c for c, field in enumerate(fields) if field.kind == "setting"])[:1]
    labels.finish()
    _add_runs(list(runs.values()), table, options, log, are_complete="count" in roles)


def _of_one_result(row: Row, columns: Columns, fields: list[Field], labels: Labels) -> tuple[Hashable, list[Stated]]:
    (place, cells), grid, found = row, columns.grid, []
    label = cells[columns.roles["winner"]]
    is_total = bool(ALL_GAMES.fullmatch(words(label)))
    outcome = None if is_total else labels.result(label, place)
    for column, (field, cell) in enumerate(zip(fields, cells, strict=False)):
        name = grid.names[column] if grid.names else str(label)
        is_anyones = column in columns.roles.values() or names_no_result(name, columns.options)
        is_its_own = field.kind in ("wins", "rate") and is_anyones
        if is_its_own and re.search("los[st]", name.lower()):
            if len(grid.rows) > 1 or outcome not in ("a", "b"):
                continue  # the other side's wins again
            field = Field(field.kind, "a" if outcome == "b" else "b")
        elif is_its_own:
            field = Field(field.kind, outcome) if not is_total else Field("games" if field.kind == "wins" else "aside")
        elif field.kind in (*LENGTH_FIGURES, "rounds"):
            field = Field(field.kind, outcome)
        found.append(Stated(place, name, field, cell))
    return outcome, found


def _add_runs(
    rows: list[tuple[int, list[Stated]]], table: RecordTable, options: Options, log: Log, are_complete: bool = False
) -> None:
    """Add each run's summary to the log. Figures beside the table may give its games, or finish its only row."""
    beside = stated_of(table.asides.figures, rows[0][0], options)
    games = {whole(each.value) for each in beside if each.field.kind == "games"}
    if len(rows) == 1:
        rows[0][1].extend(each for each in beside if each.field.kind in FIGURES and each.field.kind != "bare")
        table.asides.figures.clear()
    usual_games, runs = games.pop() if len(games) == 1 else None, []
    for place, stated in rows:
        labels = [words(each.value) for each in stated if each.field.kind in _LABELLING]
        if len(rows) > 1 and any(map(DERIVED.fullmatch, labels)):
            log.leave_untested("a row that is worked out from the others", place)
            continue
        wins = {each.field.outcome: whole(each.value) or 0 for each in stated if each.field.kind == "wins"}.values()
        # A result that never came has no row, and a number beside the table may be that of all its rows.
        has_all = len(rows) > 1 and len(wins) > 1 and not sum(wins) <= (usual_games or 0) < 2 * sum(wins)
        own_games = usual_games if usual_games and not has_all else sum(wins) if are_complete else None
        summary = summary_of(stated, place, own_games, options, log)
        is_called_total = any(map(TOTAL.fullmatch, labels))
        if not is_called_total:
            summary.sides = _sides(stated, log)
            summary.settings = tuple({s.name: cleaned(s.value) for s in stated if s.field.kind == "setting"}.items())
        names = {words(each.name): cleaned(each.value) for each in stated if each.field.kind == "run"}
        names = {name: value for name, value in names.items() if name not in ("", "unnamed 0")}
        unknown = {each.name: cleaned(each.value) for each in stated if each.field.kind in ("unknown", "rounds")}
        runs.append(Run(summary, names, unknown, is_called_total))
    for summary in separate_runs(runs, log):
        if summary.games:
            log.add_summary(summary)


def _sides(stated: Sequence[Stated], log: Log) -> Sides | None:
    held: dict[Any, str] = {}
    for place, _, (kind, whose), value in stated:
        if kind == "side" and not is_blank(value):
            held[whose] = side(value)
        elif kind == "matchup" and not is_blank(value):
            parts = [side(value)] * 2 if whose else _VERSUS.split(cleaned(value).strip("()[]"))
            if len(parts) != 2:
                raise InputError(f"{log.where(place)}: cannot read {quoted(value)} as two sides. Write it as '4 v 6'.")
            held = dict(zip("ab", map(side, parts), strict=True))
    return (held["a"], held["b"]) if len(held) == 2 else None
