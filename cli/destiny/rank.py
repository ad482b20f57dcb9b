from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from itertools import cycle
from operator import itemgetter
from typing import Annotated, Any

import markov
from markov.analysis.columns import VARIANT_NAME
from markov.analysis.pictures import require_plotting
from markov.analysis.wording import read_names
from markov.errors import one_of
from markov.games.destiny.rank import GROUPINGS
from markov.ratios import written

from ..options import TABLE_FORMATS, option
from ..output.answer import Answer
from ..output.formats import write_markdown
from ..output.printer import Printer, rules_line
from ..output.screen import COLOURS
from ..question import Question, takes
from .variants import OnlyDestiny, destiny_variants, goals_of, require_destiny, side_by_side

EXAMPLES = (
    "rank --by card",
    "rank --by powers --rule jack=off",
    "rank --by card --vary king=own,either --plot kings.png",
)
_TITLES = {"squad": "with this squad", "card": "with at least one such card", "powers": "with exactly these powers"}


@takes("* vary plot title variant_names rule form digits exact no_limit", TABLE_FORMATS)
def run(
    question: Question,
    game: OnlyDestiny = None,
    by: Annotated[str, option("WHAT", "squad, card or powers.", GROUPINGS)] = "squad",
) -> Answer:
    """Dice of Destiny: squads, cards or powers, strongest first."""
    require_destiny(question, "rank", game)
    by, variants = one_of(by, GROUPINGS, "thing to rank by"), destiny_variants(question)
    title, variant_names = question.title, question.variant_names
    names = None if variant_names is None else read_names(variant_names, variants.count, "variant")
    if question.plot:
        require_plotting(rankings=variants.count)
    rows = markov.rank(by, vary=variants.varied, **question.settings)
    if names:
        rows = [{"name": row["name"], VARIANT_NAME: name} | row for row, name in zip(rows, cycle(names))]
    if question.draw:
        usual_title = f"Dice of Destiny: wins {_TITLES[by]}\n{rules_line(variants.fixed)}"
        question.draw(rows, usual_title if title is None else title)
    heading = title or f"Dice of Destiny: the chance to beat a dealt squad, {_TITLES[by]}"
    groups = [rows[first : first + variants.count] for first in range(0, len(rows), variants.count)]

    goals = goals_of(variants)

    def text(out: Printer) -> None:
        if variants.varied:
            lines = [_cells(group, partial(_figure, out)) for group in groups]
            side_by_side(out, [by.capitalize(), "Dealt"], variants.each, lines, names)
        else:
            _write_bars(out, by, rows)

    def markdown(out: Printer) -> None:
        header = [by.capitalize(), "Dealt", *(names or (rules_line(variant) or "Wins" for variant in variants.each))]
        lines = [header, *(_cells(group, written if out.exact else out.percent) for group in groups)]
        legend = [f"{name}: {rules_line(each)}" for name, each in zip(names or (), variants.each, strict=False) if each]
        write_markdown(
            out, [(heading, lines, 1)], [*legend, *goals, f"Rules: {rules_line(variants.fixed) or 'as varied'}"]
        )

    data = {"rules": variants.fixed, "by": by}
    return Answer(text, data, heading, variants.fixed, goals=goals, rows=rows, markdown=markdown)


def _cells(group: Sequence[dict[str, Any]], shown: Callable[[Fraction], str]) -> list[str]:
    return [group[0]["name"] or "none", shown(group[0]["dealt"]), *(shown(row["win"]) for row in group)]


def _figure(out: Printer, chance: Fraction) -> str:
    return f"{out.percent(chance)} {out.fraction(chance) if out.exact else ''}".rstrip()


def _write_bars(out: Printer, by: str, rows: Sequence[dict[str, Any]]) -> None:
    lines = [["", by.capitalize(), "Dealt", "", "Wins"]]
    for place, (name, dealt, win) in enumerate(map(itemgetter("name", "dealt", "win"), rows), start=1):
        figures = out.percent(dealt), out.fraction(dealt) if out.exact else "", out.percent(win), out.fraction(win)
        lines.append([f"{place}.", name or "none", *figures, out.bar(float(win), 20, COLOURS["a"])])
    out.table(lines, "><><><<", header=True, needed=6)
