"""What a player knows at a decision, by the game's own names."""

from collections.abc import Hashable, Sequence
from typing import Any, TypeAlias

from ...engine.decisions import as_data
from ...errors import InputError, listed, quoted, suggestion
from ...limits import tracked
from ...model.inner import PASSES_LEFT, Inner
from ...model.model import Model

Where: TypeAlias = dict[str, Any]

LINE = "line"


def situations(model: Model, states: Sequence[Any], best: Sequence[Hashable], by: Sequence[str] | None) -> list[Where]:
    """Each decision's values for the names in `by`, or else for all that vary. A name that it lacks has None.

    Where several lines choose, the first name is `line`, so that each has a card of its own.
    """
    named, unnamed = [model.words(state) for state in tracked(states)], list(map(_unnamed, states))
    own = list(dict.fromkeys(name for each in named for name in each))
    spare = [
        name
        for name in (LINE, "called at", PASSES_LEFT, "rolled")
        if name not in own and any(name in each for each in unnamed)
    ]

    def column(name: str) -> list[Any]:
        return [as_data(_in_order(each.get(name))) for each in (named if name in own else unnamed)]

    lines = [each.get(LINE) for each in unnamed]
    columns = {LINE if LINE in spare else f"{LINE} of code": lines} if len(set(lines)) > 1 else {}
    if by is not None:
        for name in by:
            if name not in own + spare:
                known = f"Choose from {listed(own + spare)}."
                raise InputError(f"No decision has the name {quoted(name)}.{suggestion(name, own)} {known}")
        columns |= {name: column(name) for name in by}
    else:
        for name in sorted(
            own, key=lambda name: "." in name
        ):  # a helper's argument often repeats its caller's variable
            values = column(name)
            if values.count(values[0]) < len(values) and not ("." in name and values in columns.values()):
                columns[name] = values
        for name in spare:
            wider = columns | {name: column(name)}
            columns = wider if _clashes(wider, best) < _clashes(columns, best) else columns
    return [{name: values[index] for name, values in columns.items()} for index in range(len(states))]


def _in_order(value: Any) -> Any:
    """Equal dictionaries must make one row."""
    return {key: value[key] for key in sorted(value, key=_numbers_first)} if isinstance(value, dict) else value


def _numbers_first(value: Any) -> tuple[int, Any]:
    return (0, value) if isinstance(value, int) else (1, str(value))


def _unnamed(state: Any) -> Where:
    """What may tell apart two decisions whose variables agree."""
    if not isinstance(state, Inner):
        return {}
    *callers, line = state.lines
    parts = (LINE, line), ("called at", callers), ("rolled", state.answers())
    return {name: value for name, value in parts if value} | state.passes()


def _clashes(columns: dict[str, list[Any]], best: Sequence[Hashable]) -> int:
    """How many more best moves there are than rows to hold them."""
    rows = [repr(values) for _, *values in zip(best, *columns.values(), strict=True)]
    return len(set(zip(rows, best, strict=True))) - len(set(rows))
