"""Bars, for what is not a number: cards, variants, and rows that were picked. Each column has a panel."""

import math

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch

from ..columns import CHANCES, Record, outcome_number, usual
from ..sheet import Sheet
from .distributions import draw_spreads
from .figure import COLOURS, EVEN_LINE, Picture, height, ink_on, label_ticks, open_frame, scale_name, wrapped
from .limits import require_plotting

_MOST_LABELLED = 60  # bars in a panel


def outcomes_of(sheet: Sheet) -> list[str]:
    """The columns that share out every game between them, if a game's own outcomes are among them."""
    columns = [each for each in sheet.columns if each in CHANCES or (each in sheet.percentages and not usual(each))]
    if len(columns) < 2 or CHANCES.keys() >= set(columns) or len(sheet.rows) > _MOST_LABELLED:
        return []
    totals = (sum(height(sheet, row[column], column) for column in columns) for row in sheet.rows)
    if not all(math.isclose(total, 100, rel_tol=1e-6) for total in totals):
        return []
    return [column for column in columns if any(row[column] for row in sheet.rows)]


def has_a_spread(sheet: Sheet) -> bool:
    """Whether the game's own outcomes are numbers, or too many for a colour each."""
    own = _own_outcomes(sheet)
    return len(own) > len(COLOURS) or (len(own) > 1 and all(outcome_number(each) is not None for each in own))


def _own_outcomes(sheet: Sheet) -> list[str]:
    return [column for column in sheet.columns if column in sheet.percentages and not usual(column)]


def draw_spread(figure: Picture, sheet: Sheet) -> None:
    """A histogram of the outcomes for each row, above a panel of bars for each other column."""
    own, (names, series) = _own_outcomes(sheet), _one_by_one(sheet)
    unused = {column for column in CHANCES if not any(row.get(column) for row in sheet.rows)}
    others = [column for column in sheet.columns if column not in own and column not in unused]
    require_plotting(1 + len(others))
    tall = min(0.7 + 0.25 * len(names), 5)
    figure.set_size_inches(8.5, 4.2 + tall * len(others))
    top, *panels = figure.subplots(1 + len(others), squeeze=False, height_ratios=[4, *[tall] * len(others)]).flat
    numbers = list(map(outcome_number, own))
    values = list(map(sheet.wording.heading, own)) if None in numbers else numbers
    heights = ([height(sheet, row[column], column) for column in own] for row in sheet.rows)
    if all(number is not None and number.denominator == 1 for number in numbers):
        top.xaxis.get_major_locator().set_params(integer=True)
    draw_spreads(figure, top, {n: dict(zip(values, row, strict=True)) for n, row in zip(names, heights, strict=True)})
    top.set_xlabel("Outcome")
    for axes, column in zip(panels, others, strict=True):
        open_frame(axes)
        label_ticks(axes.yaxis, names)
        axes.set_ylim(len(names) - 0.4, -0.6)
        _draw_column(axes, sheet, column, series, 64)


def draw_bars(figure: Picture, sheet: Sheet) -> None:
    """A panel of bars for each column, but one for all the outcomes if they share out every game."""
    outcomes = outcomes_of(sheet)
    columns = [each for each in sheet.columns if each not in outcomes and not (outcomes and each in CHANCES)]
    count = len(columns) + bool(outcomes)
    require_plotting(count)
    can_group = len(sheet.varied_sides) < 2 and not sheet.is_searched and 1 < len(sheet.series) <= len(COLOURS)
    names, series = _grouped(sheet) if can_group and not outcomes else _one_by_one(sheet)
    down = math.ceil(count / 3)
    across = math.ceil(count / down)
    lines = max(wrapped(name, 40).count("\n") for name in names)
    tall = min(len(names) * (0.14 + 0.16 * max(len(series), lines + 1)), 14)
    wide = 0.075 * min(max(map(len, names)), 40) + 2.5 * across + 2.5 * bool(outcomes) + 0.4
    figure.set_size_inches(max(7.5, wide), down * (0.9 + max(tall, 0.6)))
    ratios = [2 if outcomes else 1, *[1] * (across - 1)]
    panels = list(figure.subplots(down, across, squeeze=False, sharey=True, width_ratios=ratios).flat)
    for axes in panels:
        axes.tick_params(axis="y", length=0)
        open_frame(axes)
    for unused in panels[count:]:
        unused.set_visible(False)
    for first in panels[::across]:
        label_ticks(first.yaxis, names, _MOST_LABELLED)
        first.set(ylim=(len(names) - 0.4, -0.6), ylabel=_names_title(sheet))
    for axes, column in zip(panels[bool(outcomes) :], columns, strict=False):
        _draw_column(axes, sheet, column, series, 64 if across == 1 else 33)
    if outcomes:
        figure.add_legend(_draw_outcomes(panels[0], sheet, outcomes))
    elif len(series) > 1:
        figure.add_legend({variant: Patch(color=colour) for variant, colour in zip(series, COLOURS, strict=False)})


def _grouped(sheet: Sheet) -> tuple[list[str], dict[str, dict[int, Record]]]:
    """The name of each place down the side, and each variant's rows by their place."""
    axis = sheet.axis or ""
    place = {value: i for i, value in enumerate(sheet.values(axis))}
    names = [value if sheet.varied_sides else sheet.variant({axis: value}, [axis]) for value in place]
    return names, {variant: {place[row[axis]]: row for row in rows} for variant, rows in sheet.series.items()}


def _one_by_one(sheet: Sheet) -> tuple[list[str], dict[str, dict[int, Record]]]:
    """The same, where each row has a place of its own."""

    def name(row: Record) -> str:
        sides = " v ".join(row[side] for side in sheet.varied_sides)
        return ", ".join(filter(None, (sides, sheet.variant(row, sheet.settings))))

    return list(map(name, sheet.rows)), {"": dict(enumerate(sheet.rows))}


def _names_title(sheet: Sheet) -> str:
    sides = sheet.varied_sides
    if len(sides) == 1 and not sheet.is_mirror:
        return f"{sheet.key_name(sides[0])}, against {sheet.rows[0]['b' if sides == ['a'] else 'a']}"
    return " v ".join(map(sheet.key_name, sides))


def _draw_column(axes: Axes, sheet: Sheet, column: str, series: dict[str, dict[int, Record]], room: int) -> None:
    thickness, longest = 0.8 / len(series), 0.0
    for i, rows in enumerate(series.values()):
        places = [place - 0.4 + (i + 0.5) * thickness for place in rows]
        lengths = [0.0 if math.isnan(each := height(sheet, row[column], column)) else each for row in rows.values()]
        longest = max(longest, *lengths)
        if len(sheet.rows) > 1000:  # so many rectangles would be slow
            axes.hlines(places, 0, lengths, color=COLOURS[i], linewidth=0.6)
            continue
        bars = axes.barh(places, lengths, thickness, color=COLOURS[i])
        if len(sheet.rows) <= _MOST_LABELLED:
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
