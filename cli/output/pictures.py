"""The file of `--plot`."""

import os
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from markov.errors import InputError, quoted
from markov.model.game_type import GameType
from markov.model.model import Model

from .files import PICTURES, whole_file
from .page import shared_rules
from .screen import note


def picture_title(
    heading: str, rules: Mapping[str, str], game_type: GameType, side_names: list[str] | None = None
) -> str:
    from markov.analysis.wording import Wording

    return f"{heading}\n{Wording(side_names, [game_type.rules_type]).settings(shared_rules(rules))}"


@contextmanager
def picture(name: str | None, panels: int = 1) -> Iterator[Callable[..., None] | None]:
    """Checks all that it can before any work, and gives a function that takes what `plot` does."""
    if name is None:
        yield None
        return
    from markov.analysis.pictures import require_plotting
    from markov.analysis.pictures.plot import plot

    kind = Path(name).suffix.lower().removeprefix(".")
    if kind not in PICTURES:
        raise InputError(f"Cannot tell what kind of picture {quoted(name, 200)} is. End it in .png, .svg or .pdf.")
    require_plotting(panels)
    os.environ["MPLBACKEND"] = "agg"  # a notebook names its own, which Matplotlib refuses where that is not installed
    try:
        import_module("matplotlib")
    except (ValueError, OSError) as error:
        raise InputError(f"Matplotlib cannot start: {error}. Mend or remove your matplotlibrc file.") from None

    def draw(*arguments: Any, **keywords: Any) -> None:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            plot(*arguments, **keywords).savefig(file, format=kind)
        if any("missing from" in str(each.message) for each in caught):
            note(
                "Matplotlib's font lacks some of the letters. Set font.family in a matplotlibrc file to one with them."
            )

    with whole_file(name, kind) as file:
        yield draw


@contextmanager
def drawing(
    name: str | None, model: Model, heading: str, title: str | None, side_names: list[str] | None = None
) -> Iterator[Callable[[Any], None]]:
    """The same for a result about one matchup, under its usual title. With no file, the function does nothing."""
    with picture(name) as draw:

        def draw_result(result: Any) -> None:
            if draw:
                usual_title = picture_title(heading, model.rules, model.game_type, side_names)
                draw(result, usual_title if title is None else title, side_names=side_names)

        yield draw_result
