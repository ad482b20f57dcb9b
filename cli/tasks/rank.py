from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import cycle
from operator import itemgetter
from typing import Annotated, Any

import typer

import markov
from markov.analysis.columns import VARIANT_NAME
from markov.analysis.pictures.limits import require_few_rankings
from markov.analysis.wording import read_names
from markov.errors import one_of
from markov.exact import written
from markov.games.destiny.rank import GROUPINGS

from ..options import (
    TABLE_FORMATS,
    Digits,
    NoLimit,
    OnlyDestiny,
    PlotFile,
    RuleSettings,
    ShowExact,
    Title,
    VariantNames,
    destiny_settings,
    format_option,
    offering,
)
from ..output.page import Page, rules_line
from ..output.pictures import picture
from ..output.progress import progress_bar
from ..output.records import markdown_text, write_csv, write_json, write_markdown, write_paragraphs
from ..output.screen import COLOURS
from ..variants import Vary, destiny_variants, side_by_side

EXAMPLES = (
    "rank --by card",
    "rank --by powers --rule jack=off",
    "rank --by card --vary king=own,either --plot kings.png",
)
_TITLES = {"squad": "with this squad", "card": "with at least one such card", "powers": "with exactly these powers"}


def run(
    game: OnlyDestiny = None,
    by: Annotated[
        str, typer.Option("--by", metavar="WHAT", help="squad, card or powers.", autocompletion=offering(GROUPINGS))
    ] = "squad",
    vary: Vary = None,
    rule: RuleSettings = None,
    plot: PlotFile = None,
    title: Title = None,
    variant_names: VariantNames = None,
    form: Annotated[str, format_option(*TABLE_FORMATS)] = "text",
    digits: Digits = 2,
    exact: ShowExact = False,
    no_limit: NoLimit = False,
) -> None:
    """Dice of Destiny: squads, cards or powers, strongest first."""
    page, settings = Page(form, digits, exact, TABLE_FORMATS), destiny_settings("rank", game, rule)
    by, variants = one_of(by, GROUPINGS, "thing to rank by"), destiny_variants(vary, settings)
    names = None if variant_names is None else read_names(variant_names, variants.count, "variant")
    if plot:
        require_few_rankings(variants.count)
    with picture(plot) as draw:
        with progress_bar() as progress:
            rows = markov.rank(by, vary=variants.varied, progress=progress, no_limit=no_limit, **settings)
        if names:
            rows = [{"name": row["name"], VARIANT_NAME: name} | row for row, name in zip(rows, cycle(names))]
        if draw:
            draw(rows, f"Dice of Destiny: wins {_TITLES[by]}\n{rules_line(variants.fixed)}" if title is None else title)
    title = title or f"Dice of Destiny: the chance to beat a dealt squad, {_TITLES[by]}"
    meanings = [f"{name}: {rules_line(each)}" for name, each in zip(names or (), variants.each, strict=False) if each]
    if page.form == "json":
        return write_json(page, {"rules": variants.fixed, "by": by}, rows)
    if page.form == "csv":
        return write_csv(page, rows)
    groups = [rows[first : first + variants.count] for first in range(0, len(rows), variants.count)]
    if page.form == "markdown":
        header = [by.capitalize(), "Dealt", *(names or (rules_line(variant) or "Wins" for variant in variants.each))]
        page.lines([f"**{markdown_text(title.strip())}**", ""])
        write_markdown(page, [header, *(_cells(group, written if exact else page.percent) for group in groups)])
        page.lines()
        return write_paragraphs(page, [*meanings, f"Rules: {rules_line(variants.fixed) or 'as varied'}"])
    with page.text(title, variants.fixed):
        if variants.varied:
            lines = [_cells(group, lambda chance: _figure(page, chance)) for group in groups]
            side_by_side(page, [by.capitalize(), "Dealt"], variants.each, lines, names)
        else:
            _write_bars(page, by, rows)


def _cells(group: Sequence[dict[str, Any]], shown: Callable[[Fraction], str]) -> list[str]:
    return [group[0]["name"] or "none", shown(group[0]["dealt"]), *(shown(row["win"]) for row in group)]


def _figure(page: Page, chance: Fraction) -> str:
    return f"{page.percent(chance)} {page.fraction(chance) if page.exact else ''}".rstrip()


def _write_bars(page: Page, by: str, rows: Sequence[dict[str, Any]]) -> None:
    lines = [["", by.capitalize(), "Dealt", "", "Wins"]]
    for place, (name, dealt, win) in enumerate(map(itemgetter("name", "dealt", "win"), rows), start=1):
        figures = page.percent(dealt), page.fraction(dealt) if page.exact else "", page.percent(win), page.fraction(win)
        lines.append([f"{place}.", name or "none", *figures, page.bar(float(win), 20, COLOURS["a"])])
    page.table(lines, "><><><<", header=True, needed=6)
