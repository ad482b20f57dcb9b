"""What can be drawn. It needs no Matplotlib, so a command can ask before it does any work."""

from importlib.util import find_spec

from ...errors import InputError

MOST_PANELS = 36
MOST_RANKINGS = 7  # one for each colour


def require_plotting(panels: int = 1) -> None:
    """Refuses a picture if Matplotlib is missing, or if it has too many panels to read."""
    if find_spec("matplotlib") is None:
        raise InputError(
            'Plots need Matplotlib, which is not installed. In the project\'s folder, run: pip install ".[plot]"'
        )
    if panels > MOST_PANELS:
        raise InputError(f"The picture would have {panels} panels, and {MOST_PANELS} is the most. Vary or show less.")


def require_few_rankings(count: int) -> None:
    """Refuses a picture of more rankings than there are colours."""
    if count > MOST_RANKINGS:
        raise InputError(f"A picture of a ranking shows at most {MOST_RANKINGS} variants, not {count:,}. Vary less.")
