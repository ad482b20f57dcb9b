"""Rows that are totals. Across: a row for each run, with a column for each result. Down: a row for each result."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence
from math import gcd
from typing import Any

from ...errors import InputError, listed, quoted
from ..cells import cleaned, is_blank, is_number, side, whole, words
from ..fields import FIGURES, LENGTH_FIGURES, RESULT_FIGURES, Field, names_no_result, names_winner
from ..lexicon import ALL_GAMES, DERIVED, GAME_NUMBER, RUN, TOTAL
from ..log import Entry, Log, Sides
from ..table import Row, Stated
from .figures import summary_of
from .grid import Grid
from .labels import Labels
from .runs import RunTotals, separate_runs

_FIELD_OF_ROLE = {"winner": Field("aside"), "count": Field("wins"), "rate": Field("rate")}
_LABELLING = ("run", "side", "matchup", "unknown", "setting")  # the kinds of cell that may call a row `Total`
_SAYS_WINS = re.compile(r"w[io]n|victor|los[st]")
_VERSUS = re.compile(r"\s*(?:vs?\.?|versus|[-,x_/])\s*")


def has_totals_across(grid: Grid) -> bool:
    columns = range(len(grid.names))
    if {"winner", "rounds"} & grid.given.keys() or any(_says_who_won(grid, column) for column in columns):
        return False
    numbers = [column for column in columns if grid.mostly(column, is_number)]
    # With a row for each game, or what is left, a number beside A or B is no count of wins unless it says so.
    is_by_game = any(grid.counts_up(column, 2) for column in grid.named(GAME_NUMBER.fullmatch))
    vague = {
        column
        for column in numbers
        if grid.kinds[column] in ("wins", "bare") and not _SAYS_WINS.search(grid.name(column))
    }
    are_left = any(grid.kinds[column] == "wins" and column in grid.holdings("a") for column in vague)
    if (is_by_game or are_left) and "games" not in grid.kinds:
        numbers = [column for column in numbers if column not in vague]
    found = {grid.kinds[column] for column in numbers}
    if found & {"wins", "rate", "stranger", "mean", "median", "shortest", "longest"}:
        return True
    has_zeros = any(0 in grid.numbers(column) for column in columns if grid.kinds[column] == "bare")
    has_runs = (grid.named(RUN.fullmatch) and not has_zeros) or found & {"games", "side"} or "matchup" in grid.kinds
    return "bare" in found and "rounds" not in found and bool(len(grid.rows) == 1 or has_runs)


def _says_who_won(grid: Grid, column: int) -> bool:
    values, kind = set(grid.values(column)), grid.kinds[column]
    is_named = names_winner(grid.names[column], grid.options)
    if kind in RESULT_FIGURES and all(map(is_number, values)):
        is_flag = values <= {"0", "1"} and len(grid.rows) > 1 and "games" not in grid.kinds and not grid.options.games
        return is_flag and is_named
    is_named = (is_named and kind not in ("rate", "unread", "stranger")) or grid.name(column) == "winning player"
    return (is_named and bool(values)) or (kind != "bare" and grid.has_results(column))


def read_totals_across(sample: Grid) -> None:
    table, log, rows = sample.table, sample.log, list(sample.table.rows)
    grid = Grid(table, rows, log)
    fields = _fields(grid)
    for column, field in enumerate(fields):  # `p_a` beside `a`
        if field.kind == "bare" and fields.count(field) > 1 and any(v.startswith("0.") for v in grid.values(column)):
            fields[column] = Field("rate", field.outcome)
    bare = "side" if _are_sides(grid, fields) else "wins"
    fields = [Field(bare, field.outcome) if field.kind == "bare" else field for field in fields]
    fields = [Field("unread") if field == Field("rate") else field for field in fields]
    if grid.options.lacks("a") or grid.options.lacks("b"):
        fields = [Field("aside") if field.kind in ("side", "matchup") else field for field in fields]
    else:
        sides = {str(fields[column].outcome): column for column in _of(fields, "side")}
        grid.require_both_sides(sides, _of(fields, "unknown", "aside"))
    for column in _of(fields, "wins") if len(rows) > 1 and not _of(fields, "games") and not grid.options.games else ():
        if (
            grid.kinds[column] == "wins"
            and fields[column].outcome in ("a", "b")
            and not _SAYS_WINS.search(grid.name(column))
        ):
            raise grid.doubt(column, "may count wins, or something else. If wins, name it as in 'a_wins'.")
    if _are_by_length(grid, fields):
        return _add_by_length(rows, grid, fields)
    runs = []
    for place, cells in rows:
        row = zip(grid.names, cells, fields, strict=False)
        runs.append((place, [Stated(table.places.get((place, n), place), n, cell, *field) for n, cell, field in row]))
    used = [c for c, field in enumerate(fields) if field.kind not in ("aside", "unknown", "unread", "run")]
    if not used:
        raise InputError(f"{grid.where} does not say whose rates these are. Name them as in 'a_win_rate'.")
    log.reading.append(f"Took totals from {listed([quoted(grid.names[column]) for column in used[:12]], 'and')}.")
    if unused := _of(fields, "aside", "unknown"):
        log.reading.append(f"Did not use {listed(quoted(grid.names[column]) for column in unused[:12])}.")
    _add_runs(runs, grid)


def _of(fields: list[Field], *kinds: str) -> list[int]:
    """The columns of these kinds."""
    return [column for column, field in enumerate(fields) if field.kind in kinds]


def _are_by_length(grid: Grid, fields: list[Field]) -> bool:
    """Whether each row counts the games of one length by their results. Counts that only grow may be running ones."""
    kinds = [field.kind for field in fields]
    others = {kind for column, kind in enumerate(kinds) if grid.numbers(column) or kind not in ("unknown", "run")}
    if kinds.count("rounds") != 1 or kinds.count("wins") < 2 or not others <= {"rounds", "wins", "games"}:
        return False
    wins = [grid.numbers(column) for column in _of(fields, "wins")]
    lengths = grid.numbers(kinds.index("rounds"))
    are_whole = all(len(each) == len(grid.rows) for each in (set(lengths), *wins))
    games = list(map(sum, zip(*wins, strict=False)))
    adds_up = all(grid.numbers(column) == games for column in _of(fields, "games"))
    are_lengths = lengths != games and gcd(*lengths) < 10  # and not the sizes of runs
    return are_whole and adds_up and are_lengths and any(each != sorted(each) for each in wins)


def _add_by_length(rows: list[Row], grid: Grid, fields: list[Field]) -> None:
    log, length = grid.log, fields.index(Field("rounds"))
    for place, cells in rows:
        for field, cell in zip(fields, cells, strict=False):
            if field.kind == "wins":
                log.add(Entry(None, field.outcome, whole(cells[length])), whole(cell) or 0, place)
    log.reading.append(f"Took each row as the games of one length, from {grid.label(length)}.")


def _fields(grid: Grid) -> list[Field]:
    """What each column stands for, by its name, its values and what the user has said."""
    fields, given = grid.fields.copy(), grid.given
    for column, field in enumerate(fields):
        has_words = not grid.mostly(column, is_number)
        if grid.is_setting(column) or (grid.options.setting(grid.name(column)) and has_words):
            fields[column] = Field("setting")
        elif field.kind == "setting":
            fields[column] = Field("unknown")
        elif field.kind == "side" and "a" in given:
            fields[column] = Field("aside")
    for role, column in given.items():
        if role in ("a", "b"):
            fields[column] = Field("matchup", "both") if given.get("a") == given.get("b") else Field("side", role)
        elif role == "count":
            fields[column] = Field("games")
    return fields


def _are_sides(grid: Grid, fields: list[Field]) -> bool:
    """Whether the columns `a` and `b` hold the sides, and not their wins."""
    bare, of_sides = _of(fields, "bare"), {field.kind for field in fields if field.outcome in ("a", "b")}
    has_sides = "side" in of_sides or _of(fields, "matchup")
    if not bare or has_sides or any(f"{grid.name(each)} %" in map(words, grid.names) for each in bare):
        return False
    if not all(grid.mostly(column, is_number) for column in bare):
        return True
    stated = [grid.numbers(column) for column in _of(fields, "games")]
    games = stated[0][-1] if stated and stated[0] else grid.options.games or 0
    together = sum(sum(grid.numbers(column)[-1:]) for column in bare)
    if "wins" in of_sides:
        return not together == games > 50
    if games / 2 < together <= games:
        return False
    has_only_lengths = bool(_of(fields, *LENGTH_FIGURES)) and not _of(fields, "wins")
    are_whole = all(value.isdigit() for column in bare for value in grid.values(column))
    return "rate" in of_sides or (has_only_lengths and are_whole and len(grid.rows) > 1)


def read_totals_down(grid: Grid, roles: dict[str, int]) -> None:
    labels, fields = Labels(grid, roles["winner"]), _fields(grid)
    for column, field in enumerate(fields):
        if field.kind in ("side", "bare") or not grid.name(column):
            fields[column] = Field("aside")
    for role, column in roles.items():
        fields[column] = _FIELD_OF_ROLE.get(role, Field("side", role))
    if "a" in roles and roles["a"] == roles["b"]:
        fields[roles["a"]] = Field("matchup", "both")
    keys = _of(fields, "side", "matchup", "setting", "run")
    keys = [column for column in keys if fields[column].kind != "run" or len(set(grid.cells[column])) < len(grid.rows)]
    runs: dict[Hashable, tuple[int, list[Stated]]] = {}
    times: dict[Hashable, int] = defaultdict(int)
    for place, cells in grid.table.rows:
        key, label = tuple(cleaned(cells[column]) for column in keys), cells[roles["winner"]]
        is_a_sum = ALL_GAMES.fullmatch(words(label)) and not grid.options.looks_like_result(label)
        outcome = None if is_a_sum else labels.result(label, place)
        times[key, outcome] += 1  # a result that comes again begins another run
        _, stated = runs.setdefault((key, times[key, outcome]), (place, []))
        for column, (field, cell) in enumerate(zip(fields, cells, strict=False)):
            name = grid.names[column] if grid.names else str(label)
            is_anyones = column in roles.values() or names_no_result(name, grid.options)
            if field.kind in ("wins", "rate") and is_anyones:
                field = _of_result(field.kind, name, outcome, is_alone=len(grid.rows) == 1)
            elif field.kind in (*LENGTH_FIGURES, "rounds"):
                field = Field(field.kind, outcome)
            stated.append(Stated(place, name, cell, *field))
    grid.log.reading += grid.reading(roles, _of(fields, "setting"))[:1]
    labels.finish()
    _add_runs(list(runs.values()), grid, are_complete="count" in roles)


def _of_result(kind: str, name: str, outcome: Hashable | None, is_alone: bool) -> Field:
    """What a count or a rate stands for in the row of one result, or with none in the row of all games."""
    if re.search("los[st]", name.lower()):  # beside other rows, they are the other side's wins again
        return Field(kind, "a" if outcome == "b" else "b") if is_alone and outcome in ("a", "b") else Field("aside")
    if outcome is None:
        return Field("games" if kind == "wins" else "aside")
    return Field(kind, outcome)


def _add_runs(rows: list[tuple[int, list[Stated]]], grid: Grid, are_complete: bool = False) -> None:
    """Add each run's summary to the log. Figures beside the table may give its games, or finish its only row."""
    beside, log = grid.table.figures, grid.log
    games = {whole(each.value) for each in beside if each.kind == "games"}
    if len(rows) == 1:
        rows[0][1].extend(each for each in beside if each.kind in FIGURES and each.kind != "bare")
        beside.clear()
    usual_games, runs = games.pop() if len(games) == 1 else None, []
    for place, stated in rows:
        labels = [words(each.value) for each in stated if each.kind in _LABELLING]
        if len(rows) > 1 and any(map(DERIVED.fullmatch, labels)):
            log.leave_untested("a row that is worked out from the others", place)
            continue
        wins = {each.outcome: whole(each.value) or 0 for each in stated if each.kind == "wins"}.values()
        # A result that never came has no row, and a number beside the table may be that of all its rows.
        has_all = len(rows) > 1 and len(wins) > 1 and not sum(wins) <= (usual_games or 0) < 2 * sum(wins)
        own_games = usual_games if usual_games and not has_all else sum(wins) if are_complete else None
        summary = summary_of(stated, place, own_games, grid.options, log)
        is_called_total = any(map(TOTAL.fullmatch, labels))
        if not is_called_total:
            summary.sides, summary.settings = _sides(stated, log), tuple(_by_name(stated, "setting").items())
        names = {words(name): value for name, value in _by_name(stated, "run").items()}
        names = {name: value for name, value in names.items() if name not in ("", "unnamed 0")}
        unknown = _by_name(stated, "unknown", "rounds")
        runs.append(RunTotals(**vars(summary), names=names, unknown=unknown, is_called_total=is_called_total))
    for run in separate_runs(runs, log):
        if run.games:
            log.add_summary(run)


def _by_name(stated: Sequence[Stated], *kinds: str) -> dict[str, str]:
    return {each.name: cleaned(each.value) for each in stated if each.kind in kinds}


def _sides(stated: Sequence[Stated], log: Log) -> Sides | None:
    held: dict[Any, str] = {}
    for place, _, value, kind, whose in stated:
        if kind == "side" and not is_blank(value):
            held[whose] = side(value)
        elif kind == "matchup" and not is_blank(value):
            parts = [side(value)] * 2 if whose else _VERSUS.split(cleaned(value).strip("()[]"))
            if len(parts) != 2:
                raise InputError(f"{log.where(place)}: cannot read {quoted(value)} as two sides. Write it as '4 v 6'.")
            held = dict(zip("ab", map(side, parts), strict=True))
    return (held["a"], held["b"]) if len(held) == 2 else None
