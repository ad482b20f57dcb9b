"""The picture of a table: heat maps where both sides vary, lines along a number, and bars for all else."""

import math
from typing import Any

from matplotlib.axes import Axes

from ...display import MORE_PLAYERS
from ..columns import Record, outcome_number
from ..sheet import Sheet
from . import require_plotting
from .bars import draw_bars, draw_spread, outcomes_of, own_outcomes
from .figure import COLOURS, Picture, height, ink_on, label_ticks, scale_name, wrapped

_MOST_LABELLED_CELLS = 13  # along one side of a heat map
_SHORT_LIST = 30  # rows that are each worth a bar
_FEW_VALUES = 6  # of a setting, which are variants to compare rather than a trend


def draw_table(figure: Picture, sheet: Sheet) -> None:
    """Draws the kind of picture that suits what the table varies."""
    own = own_outcomes(sheet)
    if len(own) > len(COLOURS) or (len(own) > 1 and None not in map(outcome_number, own)):
        return draw_spread(figure, sheet)
    is_short = len(sheet.rows) <= _SHORT_LIST
    if len(sheet.varied_sides) == 2 and not (sheet.is_list and is_short):
        return _draw_heat_maps(figure, sheet)
    places = sheet.places(sheet.axis) if sheet.axis else None
    is_trend = places and len(places) > (1 if sheet.varied_sides else _FEW_VALUES)
    suits_bars = is_short and (sheet.is_list or outcomes_of(sheet))
    if places and is_trend and not suits_bars:
        return _draw_lines(figure, sheet, places)
    return draw_bars(figure, sheet)


def _draw_lines(figure: Picture, sheet: Sheet, places: dict[str, float]) -> None:
    count, axis = len(sheet.columns), sheet.axis or ""
    across = 1 if count <= 3 else _across(count)
    figure.set_size_inches(max(7.5, 5 * across), 0.9 + 3.2 * math.ceil(count / across))
    along, marks = sorted(places, key=places.__getitem__), {}
    for axes, column in zip(figure.panels(count, across), sheet.columns, strict=True):
        for k, (variant, rows) in enumerate(sheet.series.items()):
            heights = {row[axis]: height(sheet, row[column], column) for row in rows}
            (marks[variant],) = axes.plot(
                [places[value] for value in along],
                [heights.get(value, math.nan) for value in along],
                marker="os^Dv"[k % 5] if len(along) <= 60 else "",
                markersize=5,
                fillstyle="none",
                linestyle=("-", "--", "-.")[k % 3],
                color=COLOURS[k % len(COLOURS)],
                label=variant,
            )
        axes.locator_params(axis="x", integer=all(map(float.is_integer, places.values())), steps=[1, 2, 5, 10])
        axes.update_datalim([(0, 0)], updatex=False)  # or a small change would look large
        axes.autoscale_view()
        axes.ticklabel_format(axis="y", useOffset=False, style="plain" if column in sheet.percentages else "sci")
        axes.set(xlabel=_axis_name(sheet, axis, along[-1]), ylabel=wrapped(scale_name(sheet, column), 38))
        axes.grid(alpha=0.3)
    if any(marks):
        figure.add_legend(marks)


def _axis_name(sheet: Sheet, axis: str, example: str) -> str:
    name, (_, die, rest) = sheet.key_name(axis), example.partition("d")
    unit = f" (number of d{rest.replace('+', ', with ', 1)})" if die else ""
    return name + unit + sheet.sides_name.removeprefix(name)


def _across(count: int) -> int:
    return 2 if count == 4 else min(count, 3)


def _draw_heat_maps(figure: Picture, sheet: Sheet) -> None:
    """A block of panels for each column, with a colour bar beside it."""
    count, columns = len(sheet.series), sheet.columns
    require_plotting(count * len(columns))
    a, b = _in_order(sheet, "a"), _in_order(sheet, "b")
    across, blocks_across = _across(count), _across(len(columns)) if count == 1 else 1
    down, blocks_down = math.ceil(count / across), math.ceil(len(columns) / blocks_across)
    side = 8 if len(a) > 60 else 4.6
    figure.set_size_inches(blocks_across * (across * side + 1.2), blocks_down * down * side + 0.1)
    cells = {variant: {(row["a"], row["b"]): row for row in rows} for variant, rows in sheet.series.items()}
    # One subfigure holds them all: with several, Matplotlib lets the title run over the panels.
    block = figure.add_subfigure(figure.add_gridspec()[0])
    every = block.subplots(blocks_down * down, blocks_across * across, squeeze=False).ravel().tolist()
    for i, column in enumerate(columns):
        panels = every[i * down * across :][: down * across]
        scale = _scale(sheet, column)
        for axes, (variant, rows) in zip(panels, cells.items(), strict=False):
            grid = [[rows.get((one, other)) for other in b] for one in a]
            heights = [[height(sheet, row and row[column], column) for row in line] for line in grid]
            image = axes.imshow(heights, aspect="auto", interpolation="nearest", **scale)
            label_ticks(axes.xaxis, b)
            label_ticks(axes.yaxis, a)
            axes.set(xlabel=sheet.wording.sides["b"], ylabel=sheet.wording.sides["a"], facecolor="0.8")
            axes.set_title(wrapped(variant, 50), fontsize=10)
            if max(len(a), len(b)) <= _MOST_LABELLED_CELLS:
                _label_cells(axes, image, sheet, column, grid)
        bar = block.colorbar(image, ax=panels, label=wrapped(scale_name(sheet, column), 52))
        if column in sheet.percentages:
            bar.ax.ticklabel_format(axis="y", style="plain", useOffset=False)
    for axes in every:
        axes.set_visible(bool(axes.images))


def _in_order(sheet: Sheet, side: str) -> list[str]:
    places = sheet.places(side)
    return sorted(places, key=places.__getitem__) if places else sheet.values(side)


def _scale(sheet: Sheet, column: str) -> dict[str, Any]:
    if column in ("win_a", "win_b", *MORE_PLAYERS):
        return {"cmap": "RdBu" if sheet.is_even_at_half(column) else "Blues", "vmin": 0, "vmax": 100}
    heights = [each for row in sheet.rows if not math.isnan(each := height(sheet, row[column], column))]
    lowest, highest = min([0.0, *heights]), max([0.0, *heights])
    least = 0.1 if column in sheet.percentages else 0
    return {"cmap": "viridis", "vmin": lowest, "vmax": max(highest, least) if highest > lowest else 1}


def _label_cells(axes: Axes, image: Any, sheet: Sheet, column: str, grid: list[list[Record | None]]) -> None:
    small = max(len(grid), len(grid[0])) > 8
    places = (not small) + (column == "lead_changes")
    for y, line in enumerate(grid):
        for x, row in enumerate(line):
            if row:
                text = sheet.text(row[column], column, places)
                ink = ink_on(image.cmap(image.norm(height(sheet, row[column], column))))
                size = (6 if small else 8) - (len(text) > (4 if small else 5))
                axes.text(x, y, text, ha="center", va="center", color=ink, fontsize=size)
