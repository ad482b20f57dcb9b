"""What to play."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from enum import Enum
from typing import Any

from ..bounds import Bounded
from ..engine.advice import Advice, first_decisions
from ..engine.problem import Problem
from ..engine.shortcuts import shortcuts_for
from ..engine.solver import Solver
from ..errors import InputError, one_of, quoted, whole_number
from ..limits import Progress, limited
from ..model.inner import StartAgainError, as_text
from ..model.model import Model, adapt
from ..model.settings import SIDES
from ..model.steps import Playable, require_hashable


def advise(
    game: Playable,
    side: str = "a",
    *,
    passed: bool = False,
    scores: tuple[int, int] | None = None,
    state: Any = None,
    where: Mapping[str, Any] | None = None,
    bounds: Bounded = False,
    progress: Progress | None = None,
    no_limit: bool = False,
) -> Advice:
    """Each legal move for a side that plays optimally from here on, and its chance to win after it.

    In a game of your own, the moves are those of each decision that can come first from the start, or from `state`.
    With `where`, they are those of the decisions at which these variables have these values.
    """
    model, side = adapt(game), str(side)
    if model.is_built_in or side.lower() in SIDES:  # a game of the user's own may have more
        side = one_of(side, SIDES, "side")
    if scores is not None:
        if not isinstance(scores, tuple | list) or len(scores) != 2:
            raise InputError("The scores are a pair, A's first, such as (15, 17).")
        scores = whole_number(scores[0], "A's score"), whole_number(scores[1], "B's score")
    if not isinstance(where, Mapping | None):
        raise InputError('`where` maps each variable to its value, such as {"points": 12}.')
    if state is None and not where:
        with limited(progress, no_limit):
            return shortcuts_for(model).advise(model, side, passed, scores, bounds)
    if passed or scores:
        raise InputError("--state and --where name the moment by themselves. Leave out --passed and --scores.")
    if model.is_built_in:
        raise InputError(
            f"--state and --where are for your own games. In {model.game_type.title}, give the sides as they stand."
        )
    model = model.varied(settings=model.settings.advising(side))
    with limited(progress, no_limit):
        first = model.start() if state is None else _checked(model, _shaped_like(model.start(), state))
        return first_decisions(Solver(Problem(model, starts=[first])).giving(bounds), side, where)


def _checked(model: Model, state: Any) -> Any:
    if not model.rolls_dice:
        require_hashable(state)
    try:
        with suppress(StartAgainError):
            model.step(state)
    except InputError as error:
        cause = str(error).removesuffix(" Mend the file there.")
        start = quoted(as_text(model.start()), 80)
        raise InputError(f"{cause} Is that a state of this game? It starts in {start}.") from None
    return state


def _shaped_like(start: Any, value: Any) -> Any:
    """A literal has no way to write a named tuple, a frozenset or an Enum, so those are taken from the start."""
    if isinstance(start, Enum) and isinstance(value, str):
        return type(start).__members__.get(value, value)
    if isinstance(value, dict) and isinstance(start, dict):
        return type(start)({key: _shaped_like(start.get(key), each) for key, each in value.items()})
    if not isinstance(value, tuple | list | set):
        return value
    if isinstance(start, list):
        return [_shaped_like(start[min(i, len(start) - 1)] if start else None, each) for i, each in enumerate(value)]
    if isinstance(value, set) or isinstance(start, set | frozenset):
        return set(value) if isinstance(start, set) else frozenset(value)
    parts = _parts(start)
    if parts is None or len(parts) != len(value):
        return tuple(_shaped_like(None, each) for each in value)
    shaped = list(map(_shaped_like, parts, value))
    return tuple(shaped) if type(start) is tuple else type(start)(*shaped)


def _parts(value: Any) -> tuple[Any, ...] | None:
    if is_dataclass(value):
        return tuple(getattr(value, each.name) for each in fields(value))
    return value if isinstance(value, tuple) else None
