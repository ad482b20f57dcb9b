from pathlib import Path
from typing import Annotated

import typer

from markov.analysis.columns import COLUMNS
from markov.analysis.query import Query
from markov.analysis.table import BalanceTable
from markov.analysis.wording import read_names
from markov.errors import InputError, one_of
from markov.model.settings import SIDES
from markov.model.variants import Variants
from markov.work import Work

from ..options import (
    TABLE_FORMATS,
    Digits,
    GameName,
    NoLimit,
    OutputFile,
    Pace,
    PlotFile,
    RuleSettings,
    ShowExact,
    SideNames,
    Title,
    UseBounds,
    VariantNames,
    find_game_type,
    format_option,
    offering,
    pairs,
    settings,
)
from ..output.files import whole_file
from ..output.grids import OTHER_FORMATS
from ..output.page import Page
from ..output.pictures import picture
from ..output.progress import progress_bar
from ..output.screen import note
from ..output.tables import Report
from ..pool import pool
from ..variants import Vary

EXAMPLES = (
    "table blood 1..6 1..6",
    "table blood 1..8 same --vary sixth=rune,blank --show mean",
    "table war 1..7 1..7 --where 'win_a>=55%' --where 'p95_minutes<10' --pace 5 --sort mean",
    'table destiny "7 7 *" "7 7 7" --format csv',
)
_EXTENSIONS = {".json": "json", ".csv": "csv", ".md": "markdown"}
_MOST_CELLS = 2_500  # that are worth cutting up to fit a terminal


def run(
    game: GameName,
    a: Annotated[
        str | None, typer.Argument(metavar="[A]", help='Sides joined by /, a range such as 1..6, "7 * *" or all.')
    ] = None,
    b: Annotated[str | None, typer.Argument(metavar="[B]", help="Likewise, or `same` for equal sides only.")] = None,
    vary: Vary = None,
    show: Annotated[
        str | None,
        typer.Option(
            metavar="COLUMNS",
            help=f"Any of {', '.join(COLUMNS)}, over_by_R for R rounds, or a game's own outcomes; `all` is the "
            "outcomes and the mean. By default, win_a.",
            autocompletion=offering([*COLUMNS, "over_by_", "all"]),
        ),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="CONDITION", help="Keep only rows such as 'win_a>=55%', in quotes; may be repeated."),
    ] = None,
    sort: Annotated[
        str | None,
        typer.Option(metavar="COLUMN", help="Order the rows, lowest first.", autocompletion=offering(COLUMNS)),
    ] = None,
    reverse: Annotated[bool, typer.Option("--reverse", help="Sort highest first.")] = False,
    pace: Pace = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", help="Processes. By default every core, where that pays.")
    ] = None,
    plot: PlotFile = None,
    output: OutputFile = None,
    title: Title = None,
    side_names: SideNames = None,
    variant_names: VariantNames = None,
    rule: RuleSettings = None,
    form: Annotated[str | None, format_option(*TABLE_FORMATS)] = None,
    digits: Digits = 2,
    exact: ShowExact = False,
    bounds: UseBounds = False,
    no_limit: NoLimit = False,
) -> None:
    """A balance table: many matchups, and variants of the rules."""
    form = form or _EXTENSIONS.get(Path(output or "").suffix.lower(), "text")
    game_type, work = (
        find_game_type(game),
        Work(None, no_limit, Page(form, digits, exact, TABLE_FORMATS).bounds(bounds)),
    )
    variants = Variants(game_type.rules_type, pairs(vary, "--vary", "ties=count,free"), settings(game_type, rule))
    query = Query([*SIDES, *variants.varied], show, where, sort, reverse, pace)
    table = BalanceTable(game_type, a, b, variants, query, work, variant_names)
    report = Report(table, title, None if side_names is None else read_names(side_names, 2, "side"))
    with whole_file(output, one_of(form, TABLE_FORMATS, "format")) as file, picture(plot, table.panels) as draw:
        page = Page(form, digits, exact, TABLE_FORMATS, file)
        page.bounds(bounds)
        is_wide = 9 * len(table.b or "1") > page.width and len(table.a) > 1 and not query.is_search
        too_large = page.form == "text" and is_wide and table.length > _MOST_CELLS
        if too_large and not draw:
            raise InputError(f"A grid of {table.length:,} cells is too large for the terminal. {OTHER_FORMATS}")
        is_streamed = page.form in ("json", "csv") and not (draw or page.is_terminal or query.is_search)
        with pool(jobs, table.shareable_seconds) as executor, progress_bar() as work.progress:
            if is_streamed:
                report.write_records(page, table.rows(executor))
            else:
                found = table.found(executor)
                if draw:
                    sheet = report.sheet(found.rows or found.nearest)
                    draw(sheet, report.picture_title(sheet, found))
        if too_large:
            note(f"The picture is drawn, but the grid is too large for the terminal. {OTHER_FORMATS}")
        elif not is_streamed:
            report.write(page, found)
    for text in table.notes:
        note(text)
