"""A trace of Dice War shows each side's number of dice or, with mixed dice, its hand."""

from collections.abc import Sequence

from ...errors import InputError
from ...model.model import Model
from ...model.steps import Holding
from ...model.trace_notation import NOTHING, TraceNotation
from .hands import dice_in, pooled, read_hand, show_hand


class WarTrace(TraceNotation):
    """Reads the counts or hands in a trace."""

    no_change = "the roll is tied"

    def __init__(self, model: Model, positions: Sequence[tuple[str, str]]) -> None:
        super().__init__(model, positions)
        self._shows_hands = any("d" in a or "d" in b for a, b in positions)

    def read(self, text: str, count: int | None) -> Holding:
        if not self._shows_hands:
            return super().read(text, count)
        hand = read_hand(text or "0")
        return Holding(show_hand(hand), dice_in(hand))

    def of(self, holding: Holding) -> Holding:
        if not self._shows_hands:
            return super().of(holding)
        return holding if holding.left else NOTHING

    def sides(self, typed: tuple[str, str], start: tuple[Holding, Holding]) -> tuple[str, str] | None:
        if self._shows_hands:
            return typed
        if super().sides(typed, start) is None:
            return None
        pool = pooled(*self.model.sides)
        if len(pool) > 1:
            raise InputError("With mixed dice, counts do not say how a game starts. Write the hands, as in 2d6+d12.")
        a, b = (f"{side.left}d{pool[0][0] if pool else 6}" for side in start)
        return a, b
