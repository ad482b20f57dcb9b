"""The third stage, from records to meaning: a row is a round, a run's totals, or a game."""

import re

from ...display import counted
from ...errors import quoted
from ..fields import is_of_results
from ..log import Log, WholeGamesError
from ..table import RecordTable
from .columns import Columns
from .games import count_games
from .grid import Grid
from .statements import settle_statements
from .totals import has_totals_across, read_totals_across, read_totals_down
from .traces import read_trace, trace_roles


def log_of(table: RecordTable) -> Log:
    log, sample = Log(reading=[f"Read as {table.form}."] if table.form else [], unit=table.unit), table.peek()
    if titles := [str(place) for place in table.titles[:12]]:
        log.reading.append(f"Skipped line{'s' * (len(titles) > 1)} {', '.join(titles)}, above the table.")
    if sample:
        grid = Grid(table, sample, log)
        if table.options.vocabulary.only_parts and _counts_battles(grid):
            raise WholeGamesError(table.options.vocabulary.only_parts)
        if roles := trace_roles(grid):
            read_trace(grid, roles)
        elif has_totals_across(grid):
            read_totals_across(grid)
        elif (columns := Columns(grid)).are_totals:
            read_totals_down(grid, columns.roles)
        else:
            count_games(columns)
    settle_statements(table.figures, table.options, log)
    named = table.stated(table.header_at or 1, dict.fromkeys(table.names).items()) + table.figures
    scores = [each for each in named if table.options.vocabulary.has_scores and "score" in each.name.lower()]
    for each in table.remarks + scores:
        log.leave_untested(quoted(each.name), each.place, is_of_results(each.name, table.options))
    if table.skipped:
        log.reading.append(f"Skipped {counted(table.skipped, log.unit)} that held no game.")
    return log


def _counts_battles(grid: Grid) -> bool:
    """Whether each row is a game of so many battles, and not the total of those that a side won."""
    winners, battles = (grid.named(re.compile(name).fullmatch) for name in ("winner|result", "(?:n |num )?battles"))
    return bool(winners and battles) and len(set(grid.cells[winners[0]])) < len(grid.rows)
