"""A balance table as an answer, with the sentences that go with it."""

from markov.analysis.columns import PERCENTILES, VARIANT_NAME
from markov.analysis.search import Found
from markov.analysis.sheet import Sheet
from markov.analysis.table import BalanceTable
from markov.display import counted
from markov.errors import listed

from .answer import Answer
from .grids import OTHER_FORMATS, markdown_grids, write_grids
from .minutes import pace_remark
from .page import Page, from_bounds, rules_line
from .records import write_markdown

_WIDE = 25  # columns of a grid


def table_answer(
    table: BalanceTable, found: Found, title: str | None, side_names: list[str] | None, has_bounds: bool
) -> Answer:
    heading = table.game_type.title if title is None else title

    def text(page: Page) -> None:
        if search := search_remark(table, found):
            page.say(search, indent="  ")
            page.lines()
        sheet = Sheet.of(table, found, side_names, in_words=False)
        is_wide = sheet.is_a_against_b and len(table.b or ()) > _WIDE
        if not write_grids(page, sheet) or is_wide:
            table.notes.append(f"The grid is too wide to read in one piece on a terminal. {OTHER_FORMATS}")
        if remarks := _remarks(table, found):
            page.lines()
            page.sentences(remarks)

    def markdown(page: Page) -> None:
        rules = rules_line(table.rules) or ("as varied" if table.varied else "")
        remarks = search_remark(table, found), *_remarks(table, found), from_bounds(table.notes) * has_bounds
        grids = markdown_grids(page, Sheet.of(table, found, side_names), heading)
        write_markdown(page, grids, [*remarks, rules and f"Rules: {rules}"])

    head = {"game": table.game_type.name, "title": title, "side_names": side_names, "rules": table.rules}
    data = {key: value for key, value in (head | {"nearest": found.nearest or None}).items() if value is not None}
    return Answer(
        text,
        data,
        heading,
        table.rules,
        table.notes,
        rows=found.rows,
        header=found.nearest[0] if found.nearest else (),
        is_bounded=(lambda key: key in table.columns and key not in PERCENTILES) if has_bounds else None,
        markdown=markdown,
    )


def _wanted(table: BalanceTable) -> str:
    return listed(map(str, table.query.conditions), "and")


def search_remark(table: BalanceTable, found: Found) -> str:
    """How many rows met the conditions of --where, if there are any."""
    if not table.query.conditions:
        return ""
    if found.nearest:
        return f"No row has {_wanted(table)}. These come nearest."
    verb = "has" if len(found.rows) == 1 else "have"
    return f"{len(found.rows):,} of {counted(table.length, 'row')} {verb} {_wanted(table)}."


def nearest_note(table: BalanceTable, found: Found, digits: int) -> str:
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
