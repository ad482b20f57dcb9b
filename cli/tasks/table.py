import os
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated

from markov.analysis.columns import COLUMNS, VARIANT_NAME, Record
from markov.analysis.pictures import require_plotting
from markov.analysis.query import Found, Query
from markov.analysis.sheet import Sheet
from markov.analysis.table import BalanceTable
from markov.analysis.wording import read_names
from markov.display import counted
from markov.errors import InputError, listed, whole_number
from markov.model.settings import SIDES
from markov.model.variants import Variants

from ..options import TABLE_FORMATS, argument, flag, option, pairs
from ..output.answer import Answer
from ..output.formats import with_ends, write_markdown
from ..output.grids import markdown_grids, write_grids
from ..output.printer import Printer, from_bounds, pace_remark, rules_line
from ..question import Question, takes

EXAMPLES = (
    "table blood 1..6 1..6",
    "table blood 1..8 same --vary sixth=rune,blank --show mean",
    "table war 1..7 1..7 --where 'win_a>=55%' --where 'p95_minutes<10' --pace 5 --sort mean",
    'table destiny "7 7 *" "7 7 7" --format csv',
)
_MOST_CELLS = 2_500  # that are worth cutting up to fit a terminal
_WIDE = 25  # columns of a grid
_OTHER_FORMATS = "Use --format csv, markdown or json, --output FILE, or --plot FILE."
_WORTH_SHARING = 0.01  # as a size; starting the processes and sending back the results is not free
_MOST_JOBS = 64
_SidesA = Annotated[str | None, argument("[A]", 'A range such as 1..6, a list such as 2/4/8, "7 * *", or all.')]
_SidesB = Annotated[str | None, argument("[B]", "Likewise, or `same` for equal sides only.")]


@takes(
    "game a b vary * pace jobs plot output title side_names variant_names "
    "rule labels form digits exact bounds no_limit",
    TABLE_FORMATS,
    a=_SidesA,
    b=_SidesB,
)
def run(
    question: Question,
    show: Annotated[
        str | None,
        option(
            "COLUMNS",
            f"Any of {', '.join(COLUMNS)}, over_by_R, score_at_least_X, or a game's own outcomes; `all` is the "
            "outcomes, the mean and any score. By default, win_a.",
            [*COLUMNS, "over_by_", "all"],
        ),
    ] = None,
    where: Annotated[
        list[str] | None, option("CONDITION", "Keep only rows such as 'win_a>=55%', in quotes; may be repeated.")
    ] = None,
    sort: Annotated[str | None, option("COLUMN", "Order the rows, lowest first.", COLUMNS)] = None,
    reverse: Annotated[bool, flag("--reverse", "Sort highest first.")] = False,
) -> Answer:
    """A balance table: many matchups, and variants of the rules."""
    game_type, draw = question.game_type, question.draw
    varied = pairs(question.vary, "--vary", "ties=count,free")
    variants = Variants(game_type.rules_type, varied, question.settings)
    query = Query([*SIDES, *variants.varied], show, where, sort, reverse, question.pace)
    table = BalanceTable(game_type, question.a, question.b, variants, query, question.bounded, question.variant_names)
    names = None if question.side_names is None else read_names(question.side_names, 2, "side")
    question.open_output(question.form)
    if draw:
        require_plotting(table.panels)
    is_wide = 9 * len(table.b or "1") > question.out.width and len(table.a) > 1 and not query.is_search
    too_large = question.form == "text" and is_wide and table.length > _MOST_CELLS
    if too_large and not draw:
        raise InputError(f"A grid of {table.length:,} cells is too large for the terminal. {_OTHER_FORMATS}")
    workers = _pool(question.jobs, table.shareable_size)
    is_streamed = question.form in ("json", "csv") and not (draw or question.out.is_terminal or query.is_search)
    if is_streamed:  # the rows are solved as they are written
        return _answer(question, table, Found([], [], []), names, table.rows(question.keep_open(workers)))
    with workers as executor:
        found = table.found(executor)
    if draw:
        sheet, search = Sheet.of(table, found, names), _search_remark(table, found)
        heading = ": ".join(filter(None, (game_type.title, sheet.matchup)))
        title = question.picture_title(heading, table.rules) if question.title is None else question.title
        draw(sheet, f"{title}\n{search}" if question.title is None or found.nearest else title)
    if too_large:
        drawn = f"The picture is drawn, but the grid is too large for the terminal. {_OTHER_FORMATS}"
        return Answer(lambda out: None, notes=[drawn, *table.notes])
    if found.nearest and question.form in ("json", "csv"):
        table.notes.insert(0, _nearest_note(table, found, question.digits))
    return _answer(question, table, found, names, found.rows)


def _pool(jobs: int | None, shareable_size: float) -> AbstractContextManager[Executor | None]:
    """The executor that `--jobs` asks for, or None for one process. By default every core, where that pays."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if jobs is None:
        jobs = cores if shareable_size > _WORTH_SHARING else 1
    if whole_number(jobs, "--jobs", 1) == 1 or not shareable_size:
        return nullcontext()
    from ..workers import Pool

    return Pool(min(jobs, _MOST_JOBS))


def _answer(
    question: Question, table: BalanceTable, found: Found, side_names: list[str] | None, rows: Iterable[Record]
) -> Answer:
    title = question.title
    heading = table.game_type.title if title is None else title

    def text(out: Printer) -> None:
        if search := _search_remark(table, found):
            out.say(search, indent="  ")
            out.lines()
        sheet = Sheet.of(table, found, side_names, in_words=False)
        is_wide = sheet.is_a_against_b and len(table.b or ()) > _WIDE
        if not write_grids(out, sheet) or is_wide:
            table.notes.append(f"The grid is too wide to read in one piece on a terminal. {_OTHER_FORMATS}")
        if remarks := _remarks(table, found):
            out.lines()
            out.sentences(remarks)

    def markdown(out: Printer) -> None:
        rules = rules_line(table.rules) or ("as varied" if table.varied else "")
        remarks = _search_remark(table, found), *_remarks(table, found), from_bounds(table.notes) * question.bounds
        grids = markdown_grids(out, Sheet.of(table, found, side_names), heading)
        write_markdown(out, grids, [*remarks, *table.goals, rules and f"Rules: {rules}"])

    head = {"game": table.game_type.name, "title": title, "side_names": side_names, "rules": table.rules}
    data = {key: value for key, value in (head | {"nearest": found.nearest or None}).items() if value is not None}
    header = found.nearest[0] if found.nearest else {}
    if question.bounds and question.form == "csv":
        rows, header = map(with_ends, rows), with_ends(header)
    return Answer(
        text, data, heading, table.rules, table.notes, table.goals, rows=rows, header=header, markdown=markdown
    )


def _wanted(table: BalanceTable) -> str:
    return listed(map(str, table.query.conditions), "and")


def _search_remark(table: BalanceTable, found: Found) -> str:
    """How many rows met the conditions of --where, if there are any."""
    if not table.query.conditions:
        return ""
    if found.nearest:
        return f"No row has {_wanted(table)}. These come nearest."
    verb = "has" if len(found.rows) == 1 else "have"
    return f"{len(found.rows):,} of {counted(table.length, 'row')} {verb} {_wanted(table)}."


def _nearest_note(table: BalanceTable, found: Found, digits: int) -> str:
    """What a search came nearest to, for the formats that show no rows if none passes."""
    sheet = Sheet.of(table, found)
    cells = (
        f"{key}={sheet.text(value, key, digits) if key in table.columns else value}"
        for key, value in found.nearest[0].items()
        if value is not None
    )
    return f"No row has {_wanted(table)}. The nearest has {', '.join(cells)}."


def _remarks(table: BalanceTable, found: Found) -> list[str]:
    shown = {row.get(VARIANT_NAME) for row in found.rows or found.nearest}
    named = zip(table.variant_names or (), table.variants, strict=False)
    remarks = [f"{name}: {rules_line(variant)}" for name, variant in named if name in shown and variant]
    return remarks + ([] if table.query.pace is None else [pace_remark(table.query.pace)])
