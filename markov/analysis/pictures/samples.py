"""The picture of some sample games, round by round."""

from ...display import one_line
from ...model.steps import UNFINISHED
from ..drama import Drama
from ..wording import Wording
from .figure import COLOURS, EVEN_LINE, Picture, whole_axes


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
