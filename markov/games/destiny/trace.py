"""A trace of a battle shows the squads. After the start, Queens and Jacks can do nothing more, and are passed over."""

from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

from ...errors import InputError, quoted
from ...model.model import Model
from ...model.steps import Holding
from ...model.trace_notation import NOTHING, TraceNotation
from .cards import is_named, read_squad
from .rulebook import JACK, QUEEN, show_squad, troops


class DestinyTrace(TraceNotation):
    """Reads the squads in a trace."""

    powers: ClassVar = {"K": "a King", "A": "an Ace"}

    def __init__(self, model: Model, positions: Sequence[tuple[str, str]]) -> None:
        super().__init__(model, positions)
        self.units = "troop", "troops"

    def read(self, text: str, count: int | None) -> Holding:
        return _squad(text)

    def of(self, holding: Holding) -> Holding:
        return _squad(holding.shown.lower())

    def sides(self, typed: tuple[str, str], start: tuple[Holding, Holding]) -> tuple[str, str] | None:
        """A Queen is played before the first round, so the game's own squads may start without theirs."""
        for text, own in zip(typed, self.model.sides, strict=True):
            dealt: Any = own
            if text in ("", "0") or read_squad(text) not in (dealt, tuple(card for card in dealt if card != QUEEN)):
                return typed
        return None


@cache
def _squad(text: str) -> Holding:
    """A squad without a troop is beaten, whatever else it holds."""
    cards = () if text in ("", "0") else read_squad(text)
    if not is_named(cards):
        raise InputError(f"{quoted(text)} has unknown cards. A trace gives the cards as they were dealt.")
    held = len(troops(cards))
    return Holding(show_squad(tuple(card for card in cards if card not in (JACK, QUEEN))), held) if held else NOTHING
