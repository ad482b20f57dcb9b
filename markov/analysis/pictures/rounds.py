"""Pictures with rounds along the bottom: the spread of the length, and sample games."""

from matplotlib.axes import Axes

from ...display import number, one_line
from ...errors import InputError
from ...model.steps import UNFINISHED
from ..drama import Drama
from ..length import Length
from ..wording import Wording
from .figure import COLOURS, EVEN_LINE, Picture, open_frame


def _rounds_axes(figure: Picture) -> Axes:
    axes = figure.subplots()
    axes.xaxis.get_major_locator().set_params(integer=True)  # type: ignore[call-arg]
    open_frame(axes)
    return axes


def draw_histogram(figure: Picture, result: Length) -> None:
    """The distribution of the length, with lines at its median, mean and 95th percentile."""
    axes = _rounds_axes(figure)
    bars = result.histogram(150)
    if not bars:
        raise InputError("There is no histogram to draw: no percentile of the length is known. Leave out --plot.")
    widths = [bar.last - bar.first + 1 for bar in bars]
    heights = [100 * bar.chance / width for bar, width in zip(bars, widths, strict=True)]
    edges = [bar.first - 0.5 for bar in bars]
    axes.bar(edges, heights, widths, align="edge", color=COLOURS[4], edgecolor="white", linewidth=0.3)
    marks = (
        ("median", result.percentiles[50], "-"),
        ("mean", result.mean, "--"),
        ("95% over by", result.percentiles[95], ":"),
    )
    for name, rounds, style in marks:
        if rounds is not None and rounds <= bars[-1].last:
            axes.axvline(float(rounds), color="black", linestyle=style, linewidth=1.2, label=f"{name} {number(rounds)}")
    if axes.get_legend_handles_labels()[0]:
        axes.legend(frameon=False)
    axes.set(xlabel="Length in rounds", ylabel="Games that end in each round (%)")


def draw_samples(figure: Picture, result: Drama, wording: Wording) -> None:
    """A line for each sample game: A's chance to win after each round."""
    endings = {side: f"{name} wins" for side, name in wording.sides.items()} | {UNFINISHED: "goes on"}
    axes = _rounds_axes(figure)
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
