"""A against B: a heat map for each variant, and one scale for each column."""

import math
from typing import Any

from matplotlib.axes import Axes

from ...display import MORE_PLAYERS
from ..columns import Record
from ..sheet import Sheet
from .figure import Picture, height, ink_on, label_ticks, scale_name, wrapped
from .limits import require_plotting

_MOST_LABELLED_CELLS = 13  # along one side


def draw_heat_maps(figure: Picture, sheet: Sheet) -> None:
    """A block of panels for each column, with a colour bar beside it."""
    count, columns = len(sheet.series), sheet.columns
    require_plotting(count * len(columns))
    a, b = _in_order(sheet, "a"), _in_order(sheet, "b")
    across = count if count <= 3 else 2 if count == 4 else 3
    blocks_across = min(len(columns), 3 if len(columns) != 4 else 2) if count == 1 else 1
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
