"""Pictures of one matchup: how its length, its score and what is left are spread, and some sample games."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from matplotlib.axes import Axes

from ...display import number, one_line
from ...errors import InputError
from ...model.steps import UNFINISHED
from ..drama import Drama
from ..histogram import Bar, step_of
from ..length import Length
from ..score import Score
from ..survivors import Survivors
from ..wording import Wording
from .figure import COLOURS, EVEN_LINE, Picture, label_ticks, whole_axes

_MOST_BARS = 150


def _draw_bars(axes: Axes, bars: Sequence[Bar], step: Any, marks: Iterable[tuple[str, Any, str]]) -> None:
    """Each bar's height is the mean chance of the values that it spans. A mark is a name, a value and a line."""
    counts = [float((bar.last - bar.first) / step + 1) for bar in bars]
    heights = [100 * bar.chance / count for bar, count in zip(bars, counts, strict=True)]
    edges, widths = [float(bar.first - step / 2) for bar in bars], [count * float(step) for count in counts]
    axes.bar(edges, heights, widths, align="edge", color=COLOURS[4], edgecolor="white", linewidth=0.3)
    for name, value, style in marks:
        if value is not None and value <= bars[-1].last + step:
            axes.axvline(float(value), color="black", linestyle=style, linewidth=1.2, label=f"{name} {number(value)}")
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)


def draw_length(figure: Picture, result: Length) -> None:
    axes, bars, percentiles = whole_axes(figure), result.histogram(_MOST_BARS), result.percentiles
    if not bars:
        raise InputError("There is no histogram to draw: no percentile of the length is known. Leave out --plot.")
    marks = ("median", percentiles[50], "-"), ("mean", result.mean, "--"), ("95% over by", percentiles[95], ":")
    _draw_bars(axes, bars, 1, marks)
    axes.set(xlabel="Length in rounds", ylabel="Games that end in each round (%)")


def draw_score(figure: Picture, result: Score) -> None:
    bars = result.histogram(_MOST_BARS)
    if not bars:
        raise InputError("There is no histogram to draw: the chances of the scores are not known. Try --bounds.")
    if max(-bars[0].first, bars[-1].last) > 10**300:
        raise InputError("The scores are too large to draw. Leave out --plot.")
    step = step_of([each.score for each in result.chances])
    axes = whole_axes(figure, step.denominator == 1)
    _draw_bars(axes, bars, step, [("median", result.percentiles[50], "-"), ("mean", result.mean, "--")])
    each = "each score" if step == 1 else f"each score, in steps of {step}"
    axes.set(xlabel="Score", ylabel=f"Games with {each} (%)")


def draw_survivors(figure: Picture, result: Survivors, wording: Wording) -> None:
    """For each side, the chance of each count above 0."""
    if not any(result.at_least.values()):
        raise InputError("There is nothing to draw: the game does not say what the sides hold. Leave out --plot.")
    series = {}
    for side, totals in result.at_least.items():
        tails = [(0, 0.0), *((count, float(totals[count])) for count in sorted(totals, reverse=True))]
        mean = "" if (left := result.mean_left[side]) is None else f", mean {number(left)}"
        series[f"{wording.sides[side]}{mean}"] = {
            Fraction(count): 100 * (tail - above) for (_, above), (count, tail) in pairwise(tails)
        }
    axes = whole_axes(figure)
    draw_spreads(figure, axes, series)
    axes.set(xlabel="Number left, where any are", ylabel="Chance (%)")


def draw_spreads(figure: Picture, axes: Axes, series: Mapping[str, Mapping[Any, float]]) -> None:
    """Percentages by value: as bars for a few series, as lines for more, and as a heat map for many."""
    values = list(dict.fromkeys(value for each in series.values() for value in each))
    are_numbers = all(isinstance(value, Fraction) for value in values)
    values = sorted(values) if are_numbers else values
    heights = [[each.get(value, 0.0) for value in values] for each in series.values()]
    if len(series) > len(COLOURS):
        image = axes.imshow(heights, aspect="auto", interpolation="nearest", cmap="Blues", vmin=0)
        label_ticks(axes.xaxis, list(map(str, values)))
        label_ticks(axes.yaxis, list(series))
        figure.colorbar(image, ax=axes, label="Chance (%)")
        return
    axes.set_ylabel("Chance (%)")
    places = list(map(float, values if are_numbers else range(len(values))))
    if not are_numbers:
        label_ticks(axes.xaxis, values, 60)
    width = 0.85 * min((after - before for before, after in pairwise(places)), default=1) / len(series)
    marks: dict[str, Any] = {}
    for i, (name, row) in enumerate(zip(series, heights, strict=True)):
        if len(series) > 2 and are_numbers:
            (marks[name],) = axes.plot(places, row, color=COLOURS[i], marker="o", markersize=3, linewidth=1.2)
        else:
            shifted = [place + (i - (len(series) - 1) / 2) * width for place in places]
            marks[name] = axes.bar(shifted, row, width, color=COLOURS[i])
    axes.set_ylim(bottom=0)
    if any(marks):
        figure.add_legend(marks)


def draw_samples(figure: Picture, result: Drama, wording: Wording) -> None:
    """A line for each sample game: A's chance to win after each round."""
    endings = {side: f"{name} wins" for side, name in wording.sides.items()} | {UNFINISHED: "goes on"}
    axes = whole_axes(figure)
    axes.axhline(50, **EVEN_LINE)
    for i, (chances, outcome) in enumerate(result._samples):
        axes.plot(
            [100 * chance for chance in chances],
            color=COLOURS[i],
            linewidth=2.6 - 0.3 * i,  # so that one game does not hide another that goes the same way
            markersize=10 - i,
            alpha=0.9,
            marker="" if outcome == UNFINISHED else "o",
            markevery=[-1],
            clip_on=False,
            label=f"Game {i + 1}: {endings.get(str(outcome)) or one_line(str(outcome))}",
        )
    axes.set_title(f"{len(result._samples)} sample games, played by luck (seed {result._seed})", fontsize=10)
    axes.set(xlabel="Rounds played", ylabel=f"{wording.caption('win_a')} (%)", ylim=(-2, 102), yticks=range(0, 101, 25))
    axes.set_xlim(0, max(1, *(len(chances) - 1 for chances, _ in result._samples)) * 1.02)
    figure.add_legend({str(line.get_label()): line for line in axes.lines[1:]})
