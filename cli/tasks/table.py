from typing import Annotated

import typer

from markov.analysis.columns import COLUMNS
from markov.analysis.search import Found, Query
from markov.analysis.sheet import Sheet
from markov.analysis.table import BalanceTable
from markov.analysis.wording import read_names
from markov.errors import InputError
from markov.model.settings import SIDES
from markov.model.variants import Variants
from markov.work import Work

from ..completion import offering
from ..options import TABLE_FORMATS, pairs
from ..output.answer import Answer
from ..output.grids import OTHER_FORMATS
from ..output.pictures import picture, picture_title
from ..output.progress import progress_bar
from ..output.tables import nearest_note, search_remark, table_answer
from ..pool import pool
from ..question import Question, takes

EXAMPLES = (
    "table blood 1..6 1..6",
    "table blood 1..8 same --vary sixth=rune,blank --show mean",
    "table war 1..7 1..7 --where 'win_a>=55%' --where 'p95_minutes<10' --pace 5 --sort mean",
    'table destiny "7 7 *" "7 7 7" --format csv',
)
_MOST_CELLS = 2_500  # that are worth cutting up to fit a terminal
_SidesA = Annotated[
    str | None, typer.Argument(metavar="[A]", help='Sides joined by /, a range such as 1..6, "7 * *" or all.')
]
_SidesB = Annotated[str | None, typer.Argument(metavar="[B]", help="Likewise, or `same` for equal sides only.")]


@takes(
    "game a b vary * pace jobs plot output title side_names variant_names rule form digits exact bounds no_limit",
    TABLE_FORMATS,
    a=_SidesA,
    b=_SidesB,
)
def run(
    question: Question,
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
) -> Answer:
    """A balance table: many matchups, and variants of the rules."""
    game_type = question.game_type
    work, title = Work(None, question.no_limit, question.bounded), question.title
    varied = pairs(question.vary, "--vary", "ties=count,free")
    variants = Variants(game_type.rules_type, varied, question.settings)
    query = Query([*SIDES, *variants.varied], show, where, sort, reverse, question.pace)
    table = BalanceTable(game_type, question.a, question.b, variants, query, work, question.variant_names)
    names = None if question.side_names is None else read_names(question.side_names, 2, "side")
    question.open_output(question.form)
    draw = question.keep_open(picture(question.plot, table.panels))
    is_wide = 9 * len(table.b or "1") > question.page.width and len(table.a) > 1 and not query.is_search
    too_large = question.form == "text" and is_wide and table.length > _MOST_CELLS
    if too_large and not draw:
        raise InputError(f"A grid of {table.length:,} cells is too large for the terminal. {OTHER_FORMATS}")
    workers = pool(question.jobs, table.shareable_seconds)
    is_streamed = question.form in ("json", "csv") and not (draw or question.page.is_terminal or query.is_search)
    if is_streamed:  # the rows are solved as they are written
        rows, work.progress = table.rows(question.keep_open(workers)), question.keep_open(progress_bar())
        return table_answer(table, Found([], [], []), title, names, question.bounds)._replace(rows=rows)
    with workers as executor:
        work.progress = question.progress
        found = table.found(executor)
    if draw:
        sheet, search = Sheet.of(table, found, names), search_remark(table, found)
        heading = ": ".join(filter(None, (game_type.title, sheet.matchup)))
        usual_title = f"{picture_title(heading, table.rules, game_type, names)}\n{search}"
        draw(sheet, usual_title if title is None else f"{title}\n{search if found.nearest else ''}")
    if too_large:
        drawn = f"The picture is drawn, but the grid is too large for the terminal. {OTHER_FORMATS}"
        return Answer(lambda page: None, notes=[drawn, *table.notes])
    if found.nearest and question.form in ("json", "csv"):
        table.notes.insert(0, nearest_note(table, found, question.digits))
    return table_answer(table, found, title, names, question.bounds)
