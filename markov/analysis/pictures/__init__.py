"""Pictures of results. Matplotlib is an extra, so it is imported only when one is drawn."""

from importlib.util import find_spec

from ...errors import InputError

MOST_PANELS = 36
MOST_RANKINGS = 7  # one for each colour


def require_plotting(panels: int = 1, rankings: int = 0) -> None:
    """Refuses a picture if Matplotlib is missing, or if it has too much to read. A command asks before any work."""
    if find_spec("matplotlib") is None:
        raise InputError(
            'Plots need Matplotlib, which is not installed. In the project\'s folder, run: pip install ".[plot]"'
        )
    if panels > MOST_PANELS:
        raise InputError(f"The picture would have {panels} panels, and {MOST_PANELS} is the most. Vary or show less.")
    if rankings > MOST_RANKINGS:
        raise InputError(f"A picture of a ranking shows at most {MOST_RANKINGS} variants, not {rankings:,}. Vary less.")
