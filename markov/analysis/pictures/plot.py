"""Which picture a result gets."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ...model.variants import Values
from ..drama import Drama
from ..length import Length
from ..score import Score
from ..sheet import Sheet
from ..survivors import Survivors
from ..wording import Wording
from . import require_plotting
from .reading import read_records, read_sheet

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    result: Iterable[Mapping[str, Any]] | Length | Score | Survivors | Drama | Sheet,
    title: str = "",
    *,
    side_names: Values | None = None,
) -> "Figure":
    """A Matplotlib figure of what a task that has `--plot` returned, or of records like a table's."""
    require_plotting()
    from matplotlib import rc_context

    from .bars import draw_ranking
    from .figure import OPEN_FRAME, PLAIN_TEXT, Picture
    from .matchups import draw_length, draw_samples, draw_score, draw_survivors
    from .tables import draw_table

    wording = Wording(side_names)
    with rc_context(PLAIN_TEXT | OPEN_FRAME):
        figure = Picture(figsize=(7.5, 4.5), dpi=130, layout="constrained")
        if isinstance(result, Length):
            draw_length(figure, result)
        elif isinstance(result, Score):
            draw_score(figure, result)
        elif isinstance(result, Survivors):
            draw_survivors(figure, result, wording)
        elif isinstance(result, Drama):
            draw_samples(figure, result, wording)
        elif isinstance(result, Sheet):
            draw_table(figure, result)
        elif {"name", "win"} <= (rows := read_records(result))[0].keys():
            draw_ranking(figure, rows, wording)
        else:
            draw_table(figure, read_sheet(rows, wording))
        figure.entitle(str(title or ""))
    return figure
