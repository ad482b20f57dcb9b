"""How a trace shows what a side holds, and the words for what happens in a round."""

from collections.abc import Sequence
from typing import ClassVar

from ..errors import InputError, quoted
from .model import Model
from .steps import Holding

NOTHING = Holding("0", 0)
MOST_POWERS = 2


class TraceNotation:
    """Reads the positions in a trace as counts, which any game with holdings has. A subclass may read more."""

    no_change = "nothing changes"
    powers: ClassVar[dict[str, str]] = {}  # up to `MOST_POWERS` signs for what a side may spend, with their names

    def __init__(self, model: Model, positions: Sequence[tuple[str, str]]) -> None:
        """`positions` are all that the trace shows, as A's text and B's."""
        self.model = model
        self.units = ("die", "dice") if model.game_type.unit == "dice" else ("point", "points")

    def read(self, text: str, count: int | None) -> Holding:
        """What a cell of the trace stands for. `count` is the whole number in it, if it is one."""
        if count is None:
            raise InputError(f"{quoted(text)} is not a count. A trace of this game gives what `holdings` would.")
        return Holding(str(count), count) if count > 0 else NOTHING  # a side may lose more than it held

    def of(self, holding: Holding) -> Holding:
        """What the trace would show of one of the game's own holdings."""
        return Holding(str(holding.left), holding.left) if holding.left > 0 else NOTHING

    def sides(self, typed: tuple[str, str], start: tuple[Holding, Holding]) -> tuple[str, str] | None:
        """The sides, as they would be typed, of a game that starts so. None stands for the model's own."""
        own = self.model.traced(self.model.start())
        return None if own and tuple(map(self.of, own)) == start else typed
