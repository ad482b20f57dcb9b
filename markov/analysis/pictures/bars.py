"""Bars, for what is not a number: cards, variants, rankings, and rows that were picked. Each column has a panel."""

import math
from collections.abc import Sequence
from typing import TypeAlias

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from ..columns import CHANCES, VARIANT_NAME, Record, outcome_number, usual
from ..sheet import Sheet
from ..wording import Wording
from . import require_plotting
from .figure import COLOURS, EVEN_LINE, Picture, height, ink_on, label_ticks, scale_name, wrapped
from .matchups import draw_spreads
from .reading import read_number

Series: TypeAlias = dict[str, dict[int, Record]]  # each variant's rows, by their place down the side

_MOST_LABELLED = 60  # places in a panel
_MOST_RANKED = 36


def own_outcomes(sheet: Sheet) -> list[str]:
    return [column for column in sheet.columns if column in sheet.percentages and not usual(column)]


def outcomes_of(sheet: Sheet) -> list[str]:
    """The columns that share out every game between them, if a game's own outcomes are among them."""
    own = own_outcomes(sheet)
    columns = [each for each in sheet.columns if each in CHANCES or each in own]
    if not own or len(columns) < 2 or len(sheet.rows) > _MOST_LABELLED:
        return []
    totals = (sum(height(sheet, row[column], column) for column in columns) for row in sheet.rows)
    if not all(math.isclose(total, 100, rel_tol=1e-6) for total in totals):
        return []
    return [column for column in columns if any(row[column] for row in sheet.rows)]


def draw_spread(figure: Picture, sheet: Sheet) -> None:
    """A histogram of the outcomes for each row, above a panel of bars for each other column."""
    own, (names, series) = own_outcomes(sheet), _one_by_one(sheet)
    unused = {column for column in CHANCES if not any(row.get(column) for row in sheet.rows)}
    others = [column for column in sheet.columns if column not in own and column not in unused]
    tall = min(0.7 + 0.25 * len(names), 5)
    figure.set_size_inches(8.5, 4.2 + tall * len(others))
    top, *panels = figure.panels(1 + len(others), 1, height_ratios=[4, *[tall] * len(others)])
    numbers = list(map(outcome_number, own))
    values = list(map(sheet.wording.heading, own)) if None in numbers else numbers
    heights = ([height(sheet, row[column], column) for column in own] for row in sheet.rows)
    top.locator_params(axis="x", integer=all(number is not None and number.denominator == 1 for number in numbers))
    draw_spreads(figure, top, {n: dict(zip(values, row, strict=True)) for n, row in zip(names, heights, strict=True)})
    top.set_xlabel("Outcome")
    for axes, column in zip(panels, others, strict=True):
        _name_places(axes, names)
        _draw_column(axes, sheet, column, series, 64)


def draw_bars(figure: Picture, sheet: Sheet) -> None:
    """A panel of bars for each column, but one for all the outcomes if they share out every game."""
    outcomes = outcomes_of(sheet)
    can_group = len(sheet.varied_sides) < 2 and not sheet.is_searched and 1 < len(sheet.series) <= len(COLOURS)
    names, series = _grouped(sheet) if can_group and not outcomes else _one_by_one(sheet)
    _draw_panels(figure, sheet, names, series, outcomes)[0].set_ylabel(sheet.sides_name)


def draw_ranking(figure: Picture, rows: Sequence[Record], wording: Wording) -> None:
    """Draws the bars in the order of the records. Of a long ranking, only the two ends are drawn."""
    names = list(dict.fromkeys(str(row["name"]) for row in rows))
    if len(names) > _MOST_RANKED:
        end = _MOST_RANKED // 3
        names[end:-end] = [f"{len(names) - 2 * end} more"]
    series: Series = {}
    for number, row in enumerate(rows, start=1):
        settings = {key: text for key, text in row.items() if key not in ("name", "dealt", "win") and type(text) is str}
        bars = series.setdefault(settings.get(VARIANT_NAME) or wording.settings(settings), {})
        name, win = str(row["name"]), read_number(row["win"], "win", number, is_a_chance=True)
        if name in names:
            bars[names.index(name)] = {"win_a": win}
    require_plotting(rankings=len(series))
    sheet = Sheet([row for bars in series.values() for row in bars.values()], [], ["win_a"], ["win_a"], wording)
    (axes,) = _draw_panels(figure, sheet, [name or "none" for name in names], series, [])
    axes.set_xlabel("Chance to beat a dealt squad (%)")


def _draw_panels(figure: Picture, sheet: Sheet, names: list[str], series: Series, outcomes: list[str]) -> list[Axes]:
    columns = [each for each in sheet.columns if each not in outcomes and not (outcomes and each in CHANCES)]
    count = len(columns) + bool(outcomes)
    down = math.ceil(count / 3)
    across = math.ceil(count / down)
    lines = max(wrapped(name, 40).count("\n") for name in names)
    tall = min(len(names) * (0.14 + 0.16 * max(len(series), lines + 1)), 14 if len(names) > _MOST_RANKED else 30)
    wide = 0.075 * min(max(map(len, names)), 40) + 2.5 * across + 2.5 * bool(outcomes) + 0.4
    figure.set_size_inches(max(7.5, wide), down * (0.9 + max(tall, 0.6)))
    panels = figure.panels(count, across, sharey=True, width_ratios=[2 if outcomes else 1, *[1] * (across - 1)])
    for axes in panels:
        _name_places(axes, names)
    for axes, column in zip(panels[bool(outcomes) :], columns, strict=True):
        _draw_column(axes, sheet, column, series, 64 if across == 1 else 33)
    if outcomes:
        figure.add_legend(_draw_outcomes(panels[0], sheet, outcomes))
    elif any(series):
        figure.add_legend({variant: Patch(color=colour) for variant, colour in zip(series, COLOURS, strict=False)})
    return panels


def _name_places(axes: Axes, names: list[str]) -> None:
    label_ticks(axes.yaxis, names, _MOST_LABELLED)
    axes.tick_params(axis="y", length=0)
    axes.set_ylim(len(names) - 0.4, -0.6)


def _grouped(sheet: Sheet) -> tuple[list[str], Series]:
    """The name of each place down the side, and each variant's rows by their place."""
    axis = sheet.axis or ""
    place = {value: i for i, value in enumerate(sheet.values(axis))}
    names = [value if sheet.varied_sides else sheet.variant({axis: value}, [axis]) for value in place]
    return names, {variant: {place[row[axis]]: row for row in rows} for variant, rows in sheet.series.items()}


def _one_by_one(sheet: Sheet) -> tuple[list[str], Series]:
    """The same, where each row has a place of its own."""

    def name(row: Record) -> str:
        sides = " v ".join(row[side] for side in sheet.varied_sides)
        return ", ".join(filter(None, (sides, sheet.variant(row, sheet.settings))))

    return list(map(name, sheet.rows)), {"": dict(enumerate(sheet.rows))}


def _draw_column(axes: Axes, sheet: Sheet, column: str, series: Series, room: int) -> None:
    thickness, longest = 0.8 / len(series), 0.0
    for i, rows in enumerate(series.values()):
        places = [place - 0.4 + (i + 0.5) * thickness for place in rows]
        lengths = [0.0 if math.isnan(each := height(sheet, row[column], column)) else each for row in rows.values()]
        longest = max([longest, *lengths])
        if len(sheet.rows) > 1000:  # so many rectangles would be slow
            axes.hlines(places, 0, lengths, color=COLOURS[i], linewidth=0.6)
            continue
        bars = axes.barh(places, lengths, thickness, color=COLOURS[i])
        if len(sheet.rows) <= _MOST_LABELLED or len(rows) <= _MOST_RANKED:
            digits = 1 if column in sheet.percentages or max(lengths) >= 10 else 2
            texts = [sheet.text(row[column], column, digits) for row in rows.values()]
            axes.bar_label(bars, texts, padding=3, fontsize=8, bbox={"facecolor": "white", "linewidth": 0, "pad": 0.3})
    spare = 0.12 if room > 40 else 0.3  # for the figures
    axes.margins(x=spare)
    axes.locator_params(axis="x", nbins=8 if room > 40 else 5, steps=[1, 2, 5, 10])
    if column in ("win_a", "win_b"):
        axes.axvline(50, zorder=0, **EVEN_LINE)
    if column in sheet.percentages:
        axes.set_xlim(0, max(longest * (1 + spare), 100 if column in ("win_a", "win_b") else 0.1))
        axes.set_xticks([tick for tick in axes.get_xticks() if tick <= min(100, axes.get_xlim()[1])])
    elif not any(row[column] for row in sheet.rows):
        axes.set_xlim(0, 1)
    axes.set_xlabel(wrapped(scale_name(sheet, column), room))


def _draw_outcomes(axes: Axes, sheet: Sheet, outcomes: list[str]) -> dict[str, Patch]:
    """Draws one bar for each row, shared out among the outcomes, and gives the marks for the legend."""
    left, marks = [0.0] * len(sheet.rows), {}
    for i, column in enumerate(outcomes):
        is_few = len(outcomes) <= len(COLOURS)
        colour = to_rgba(COLOURS[i]) if is_few else colormaps["viridis"](i / (len(outcomes) - 1))
        lengths = [height(sheet, row[column], column) for row in sheet.rows]
        bars = axes.barh(range(len(left)), lengths, 0.8, left, color=colour, edgecolor="white", linewidth=0.5)
        texts = [sheet.text(row[column], column, 1) * (n >= 9) for row, n in zip(sheet.rows, lengths, strict=True)]
        axes.bar_label(bars, texts, label_type="center", fontsize=8, color=ink_on(colour))
        left = [before + length for before, length in zip(left, lengths, strict=True)]
        marks[sheet.wording.heading(column)] = Patch(color=colour)
    axes.set(xlim=(0, 100), xlabel="Chance of each outcome (%)")
    return marks
