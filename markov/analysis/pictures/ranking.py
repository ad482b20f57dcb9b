"""The picture of a ranking: a bar for each squad, card or set of powers, under each variant."""

from collections.abc import Sequence
from numbers import Real

from ...errors import InputError, quoted
from ..columns import VARIANT_NAME, Record
from ..wording import Wording
from .figure import COLOURS, EVEN_LINE, Picture, open_frame
from .limits import require_few_rankings

_MOST_NAMES = 36
_OWN_KEYS = ("name", "dealt", "win")


def is_ranking(rows: Sequence[Record]) -> bool:
    """Whether these records are like those of `rank`, and not a table's."""
    return "name" in rows[0] and "win" in rows[0]


def _by_variant(rows: Sequence[Record], wording: Wording) -> dict[str, dict[str, float]]:
    bars: dict[str, dict[str, float]] = {}
    for row in rows:
        is_number = isinstance(row["win"], Real)
        if not (is_number and 0 <= row["win"] <= 1):
            raise InputError(f"The `win` of {quoted(row['name'])} is {quoted(row['win'])}. Give a chance from 0 to 1.")
        settings = {key: value for key, value in row.items() if key not in _OWN_KEYS and isinstance(value, str)}
        variant = settings.get(VARIANT_NAME) or wording.settings(settings)
        bars.setdefault(variant, {})[str(row["name"])] = 100 * float(row["win"])
    require_few_rankings(len(bars))
    return bars


def draw_ranking(figure: Picture, rows: Sequence[Record], wording: Wording) -> None:
    """Draws the bars in the order of the records. Of a long ranking, only the two ends are drawn."""
    bars, names = _by_variant(rows, wording), list(dict.fromkeys(str(row["name"]) for row in rows))
    shown: list[str | None] = [*names]
    if len(names) > _MOST_NAMES:
        end = _MOST_NAMES // 3
        shown = [*names[:end], None, *names[-end:]]
    figure.set_size_inches(7.5, 1.1 + len(shown) * (0.1 + 0.15 * len(bars)))
    axes, thickness = figure.subplots(), 0.8 / len(bars)
    for i, (variant, wins) in enumerate(bars.items()):
        drawn = {place - 0.4 + (i + 0.5) * thickness: wins[name] for place, name in enumerate(shown) if name in wins}
        group = axes.barh(list(drawn), list(drawn.values()), thickness, color=COLOURS[i], label=variant)
        ground = {"facecolor": "white", "edgecolor": "none", "pad": 0.3}
        axes.bar_label(group, [_percent(win) for win in drawn.values()], padding=3, fontsize=8, bbox=ground)
    labels = [f"{len(names) - len(shown) + 1} more" if name is None else name or "none" for name in shown]
    axes.set_yticks(range(len(shown)), labels, fontsize=9)
    axes.tick_params(axis="y", length=0)
    axes.axvline(50, zorder=0, **EVEN_LINE)
    axes.set(xlim=(0, 108), xticks=range(0, 101, 25), ylim=(len(shown) - 0.4, -0.6))
    axes.set_xlabel("Chance to beat a dealt squad (%)")
    open_frame(axes)
    if any(bars):
        figure.add_legend(dict(zip(bars, axes.containers, strict=True)))


def _percent(win: float) -> str:
    """The figure beside a bar. Only the impossible is 0 and only the certain 100."""
    if win in (0, 100):
        return f"{win:.0f}"
    return "<0.1" if win < 0.05 else ">99.9" if win >= 99.95 else f"{win:.1f}"
