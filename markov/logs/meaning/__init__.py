"""The third stage, from records to meaning: a row is a round, a run's totals, or a game."""

from ...display import counted
from ...errors import quoted
from ..fields import is_of_results
from ..log import Log
from ..options import Options
from ..table import Named, RecordTable
from .columns import Columns
from .games import count_games
from .grid import Grid
from .statements import settle_statements
from .totals import has_totals_across, read_totals_across, read_totals_down
from .traces import read_trace, trace_roles


def log_of(table: RecordTable, options: Options) -> Log:
    log = Log(reading=[f"Read as {table.form}."], unit=table.unit)
    sample = table.peek()
    if titles := table.asides.titles:
        log.reading.append(
            f"Skipped line{'s' * (len(titles) > 1)} {', '.join(map(str, titles[:12]))}, above the table."
        )
    if sample:
        grid = Grid(table.names.copy(), [cells for _, cells in sample], log.where(table.header_at or sample[0][0]))
        if roles := trace_roles(grid, options):
            read_trace(table, grid, roles, options, log)
        elif has_totals_across(grid, options):
            read_totals_across(table, grid, options, log)
        elif (columns := Columns(grid, options)).are_totals:
            read_totals_down(table, columns, log)
        else:
            count_games(table, columns, log)
    settle_statements(table.asides.figures, options, log)
    scores = [Named(table.header_at or 1, name, None) for name in table.names] + table.asides.figures
    scores = [each for each in scores if options.vocabulary.has_scores and "score" in each.name.lower()]
    for place, name, _ in table.asides.remarks + scores:
        log.leave_untested(quoted(name), place, is_of_results(name, options))
    if table.asides.skipped:
        log.reading.append(f"Skipped {counted(table.asides.skipped, log.unit)} that held no game.")
    return log
