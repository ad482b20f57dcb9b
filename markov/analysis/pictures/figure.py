"""The figure, and what all pictures share."""

import io
import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ...display import one_line
from ..sheet import Sheet
from . import require_plotting

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000")  # Okabe and Ito's
EVEN_LINE: dict[str, Any] = {"color": "grey", "linestyle": ":", "linewidth": 1}  # at a chance of 50%
# Whatever a matplotlibrc says, text is set as it is: a name may hold a $, and LaTeX may be missing.
PLAIN_TEXT: Any = {"text.parse_math": False, "text.usetex": False, "axes.formatter.use_mathtext": False}
OPEN_FRAME: Any = {"axes.spines.top": False, "axes.spines.right": False}
_MOST_TICKS = 26
_MOST_LETTERS = 45  # in all the labels that lie flat along the bottom
_LETTERS_PER_INCH = 10.5


class Picture(Figure):
    """A figure that grows to make room for its title and legend."""

    def draw(self, renderer: Any) -> None:
        with rc_context(PLAIN_TEXT):  # ticks are made only now
            super().draw(renderer)

    def _repr_png_(self) -> bytes:
        """The image for a notebook, which shows a plain figure only once pyplot has drawn one."""
        self.savefig(image := io.BytesIO(), format="png", dpi=100)
        return image.getvalue()

    def panels(self, count: int, across: int, **options: Any) -> list[Axes]:
        """So many panels, in rows."""
        require_plotting(count)
        every = list(self.subplots(math.ceil(count / across), across, squeeze=False, **options).flat)
        for unused in every[count:]:
            unused.remove()
        return every[:count]

    def grow(self, inches: float) -> None:
        self.set_figheight(self.get_figheight() + inches)

    def entitle(self, title: str) -> None:
        room = int(self.get_figwidth() * _LETTERS_PER_INCH)
        lines = [line for each in title.splitlines() for line in textwrap.wrap(one_line(each), room)]
        self.grow(0.2 * len(lines))
        self.suptitle("\n".join(lines))

    def add_legend(self, marks: Mapping[str, Any]) -> None:
        """Names the marks below the panels, where the legend covers nothing."""
        labels = [wrapped(label, 80) for label in marks]
        widest = max(len(line) for label in labels for line in label.split("\n"))
        across = max(1, min(len(labels), int(self.get_figwidth() * 13 / (widest + 8))))
        self.grow(0.23 * math.ceil(sum(label.count("\n") + 1 for label in labels) / across))
        legend = self.legend(
            marks.values(), ["-"] * len(labels), loc="outside lower center", ncols=across, frameon=False
        )
        for text, label in zip(legend.get_texts(), labels, strict=True):  # it would drop one that starts with _
            text.set_text(label)


def wrapped(text: str, width: int) -> str:
    """A label on up to four lines."""
    return textwrap.fill(text, width, max_lines=4, placeholder="...", break_on_hyphens=False)


def height(sheet: Sheet, value: Any, column: str) -> float:
    """A cell as a float on its scale: NaN, which is not drawn, if it is missing or infinite."""
    if value is None or isinstance(value, float) or value > 10**300 or value < -(10**300):
        return math.nan
    return float(value) * (100 if column in sheet.percentages else 1)


def scale_name(sheet: Sheet, column: str) -> str:
    """The label of a column's axis."""
    return sheet.wording.caption(column) + (" (%)" if column in sheet.percentages else "")


def label_ticks(axis: Any, names: Sequence[str], most: int = _MOST_TICKS) -> None:
    """Writes the names along an axis: only some of many, and upright along the bottom if they would not fit."""
    places = range(0, len(names), math.ceil(len(names) / most))
    crowded = axis.axis_name == "x" and sum(len(names[place]) + 1 for place in places) > _MOST_LETTERS
    axis.set_ticks(places, [wrapped(names[place], 40) for place in places], rotation=90 * crowded, fontsize=9)


def whole_axes(figure: Picture, is_whole: bool = True) -> Axes:
    """One panel, with ticks along the bottom only at whole numbers."""
    axes = figure.subplots()
    axes.locator_params(axis="x", integer=is_whole)
    return axes


def ink_on(colour: Sequence[float]) -> str:
    """The colour of text that can be read on this ground."""
    red, green, blue, opacity = colour
    return "white" if opacity and 0.3 * red + 0.6 * green + 0.1 * blue < 0.5 else "black"
