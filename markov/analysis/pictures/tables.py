"""The picture of a table: heat maps where both sides vary, lines along a number, and bars for all else."""

import math

from matplotlib.ticker import MaxNLocator

from ..sheet import Sheet
from .bars import draw_bars, draw_spread, has_a_spread, outcomes_of
from .figure import COLOURS, Picture, height, scale_name, wrapped
from .heat_maps import draw_heat_maps
from .limits import require_plotting

_SHORT_LIST = 30  # rows that are each worth a bar
_FEW_VALUES = 6  # of a setting, which are variants to compare rather than a trend


def draw_table(figure: Picture, sheet: Sheet) -> None:
    """Draws the kind of picture that suits what the table varies."""
    if has_a_spread(sheet):
        return draw_spread(figure, sheet)
    is_short = len(sheet.rows) <= _SHORT_LIST
    if len(sheet.varied_sides) == 2 and not (sheet.is_list and is_short):
        return draw_heat_maps(figure, sheet)
    places = sheet.places(sheet.axis) if sheet.axis else None
    is_trend = places and len(places) > (1 if sheet.varied_sides else _FEW_VALUES)
    suits_bars = is_short and (sheet.is_list or outcomes_of(sheet))
    if places and is_trend and not suits_bars:
        return _draw_lines(figure, sheet, places)
    return draw_bars(figure, sheet)


def _draw_lines(figure: Picture, sheet: Sheet, places: dict[str, float]) -> None:
    count, axis = len(sheet.columns), sheet.axis or ""
    require_plotting(count)
    across = 1 if count <= 3 else 2 if count <= 4 else 3
    down = math.ceil(count / across)
    figure.set_size_inches(max(7.5, 5 * across), 0.9 + 3.2 * down)
    along, marks = sorted(places, key=places.__getitem__), {}
    for i, column in enumerate(sheet.columns):
        axes = figure.add_subplot(down, across, i + 1)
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
        if all(place.is_integer() for place in places.values()):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.update_datalim([(0, 0)], updatex=False)  # or a small change would look large
        axes.autoscale_view()
        axes.ticklabel_format(axis="y", useOffset=False, style="plain" if column in sheet.percentages else "sci")
        axes.set(xlabel=_axis_name(sheet, axis, along[-1]), ylabel=wrapped(scale_name(sheet, column), 38))
        axes.grid(alpha=0.3)
    if any(marks):
        figure.add_legend(marks)


def _axis_name(sheet: Sheet, axis: str, example: str) -> str:
    name, (_, die, rest) = sheet.key_name(axis), example.partition("d")
    if die:
        name += f" (number of d{rest.replace('+', ', with ', 1)})"
    if sheet.varied_sides and not sheet.is_mirror:
        name += f", against {sheet.rows[0]['b' if axis == 'a' else 'a']}"
    return name
