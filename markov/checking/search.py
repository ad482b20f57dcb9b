"""The search for causes. Each is tried by itself, within a fixed amount of work, so the clock decides nothing."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..errors import InputError, LimitError, listed
from ..limits import at_most_steps, is_stop, tracked
from ..model.model import Model
from .theory import Cause

Fit = TypeVar("Fit")

_STEPS, _SIZE = 150_000, 0.01  # for one cause: a few seconds
_MOST_NAMES = 12


def search(
    model: Model, stages: Sequence[Sequence[Cause]], fit: Callable[[Cause], Fit | None]
) -> tuple[dict[Cause, Fit], list[str]]:
    """The causes that fit, in the first stage that has any; and a note on those that were too large to try."""
    fitting, untried = dict[Cause, Fit](), list[Cause]()
    for stage in stages:
        for cause in tracked(stage) if not fitting else ():
            if found := _tried(model, cause, fit, untried):
                fitting[cause] = found
    return fitting, _not_tried(untried)


def _tried(model: Model, cause: Cause, fit: Callable[[Cause], Fit | None], untried: list[Cause]) -> Fit | None:
    try:
        with at_most_steps(_STEPS, _SIZE):
            return fit(cause)
    except LimitError as error:
        if is_stop(error):
            raise
        untried.append(cause)
    except InputError:  # it does not go with the other settings
        pass
    except Exception:  # a user's game need not work with a value that was only guessed
        if model.is_built_in or not (cause.settings or cause.steps):
            raise
    return None


def _not_tried(causes: list[Cause]) -> list[str]:
    names = [cause.name for cause in causes if cause.is_named]
    names[_MOST_NAMES:] = [f"{len(names) - _MOST_NAMES} more"] * (len(names) > _MOST_NAMES)
    return [f"These causes were too large to try: {listed(names, 'and')}. --no-limit tries them."] if names else []
