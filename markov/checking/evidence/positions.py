"""What a trace shows of a state: each side's count or, where the trace gives them, its hand or its squad."""

from collections.abc import Sequence
from functools import cache

from ...errors import InputError, quoted
from ...games import DestinyBattle, DiceWar
from ...games.destiny.cards import JACK, QUEEN, is_named, read_squad, show_squad, troops
from ...games.war.hands import dice_in, pooled, read_hand, show_hand
from ...logs.cells import is_blank, whole
from ...logs.log import Sides
from ...model.declared import Holding
from ...model.model import Model

_NOTHING = Holding("0", 0)


class View:
    """Counts, which any game with holdings has."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def read(self, text: str) -> Holding:
        count = whole(text.removeprefix("-"))
        if count is None:
            raise InputError(f"{quoted(text)} is not a count. A trace of this game gives what `holdings` would.")
        return Holding(str(-count), -count) if text.startswith("-") else Holding(str(count), count)

    def of(self, holding: Holding) -> Holding:
        return Holding(str(holding.left), holding.left)

    def sides(self, start: Sides) -> Sides | None:
        """The sides, as they would be typed, of a game that starts so. None stands for the model's own."""
        own = self._model.holdings(self._model.start())
        return None if own and tuple(map(self.of, own)) == tuple(map(self.read, start)) else start


class _DiceCounts(View):
    """A side that has lost more dice than it held has none."""

    def read(self, text: str) -> Holding:
        return max(super().read(text), _NOTHING, key=lambda holding: holding.left)

    def sides(self, start: Sides) -> Sides | None:
        if super().sides(start) is None or not isinstance(self._model.game, DiceWar):
            return super().sides(start)
        pool = pooled(*self._model.sides)
        if len(pool) > 1:
            raise InputError("With mixed dice, counts do not say how a game starts. Write the hands, as in 2d6+d12.")
        a, b = (f"{self.read(count).left}d{pool[0][0] if pool else 6}" for count in start)
        return a, b


class _Hands(View):
    def read(self, text: str) -> Holding:
        hand = () if is_blank(text) else read_hand(text)
        return Holding(show_hand(hand), dice_in(hand)) if hand else _NOTHING

    def of(self, holding: Holding) -> Holding:
        return holding if holding.left else _NOTHING

    def sides(self, start: Sides) -> Sides:
        return start


class _Squads(_Hands):
    """After the start, Queens and Jacks can do nothing more, and a squad without a troop is beaten."""

    def read(self, text: str) -> Holding:
        return _squad(text)

    def of(self, holding: Holding) -> Holding:
        return _squad(holding.shown.lower())


@cache
def _squad(text: str) -> Holding:
    cards = () if is_blank(text) or text == "0" else read_squad(text)
    if not is_named(cards):
        raise InputError(f"{quoted(text)} has unknown cards. A trace gives the cards as they were dealt.")
    held = len(troops(cards))
    return Holding(show_squad(tuple(card for card in cards if card not in (JACK, QUEEN))), held) if held else _NOTHING


def view_for(model: Model, positions: Sequence[Sides]) -> View:
    if isinstance(model.game, DestinyBattle):
        return _Squads(model)
    if isinstance(model.game, DiceWar) and any("d" in a or "d" in b for a, b in positions):
        return _Hands(model)
    if model.holdings(model.start()) is None:
        raise InputError(
            f"The log is a trace, but {model.game_type.title} does not say what its sides hold. Give it a method "
            "holdings(state) that returns two counts, or check a log of results."
        )
    return _DiceCounts(model) if model.game_type.unit == "dice" else View(model)
