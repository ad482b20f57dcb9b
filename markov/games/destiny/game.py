"""One battle of Dice of Destiny. Its step follows the rule book; its answers come from the fast solver."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from ...errors import InputError
from ...model.declared import DiceGame, Holding
from ...model.steps import Step
from .arena import order_matters
from .cards import is_named, read_squad, read_squads
from .pack import require_supply, shortage
from .played import Lineup, Matchup
from .rulebook import Cards, show_squad, troops
from .settings import DestinyRules
from .stepwise import Moment, StepwiseDestiny


class DestinyBattle(DiceGame[Cards, DestinyRules]):
    """A battle between two squads, such as `DestinyBattle("10 Q K", "9 8 A", play_b="simple")`."""

    name, title, unit = "destiny", "Dice of Destiny", "troops"
    example_sides = ("10 Q K", "9 8 A")
    has_default_sides = counts_dice = False
    rules_type = DestinyRules
    brief = (
        "Each side has a squad of cards, normally three: 2 to 10 are troops, the rest powers. First a Jack may "
        "swap a card with the other side, and each Queen adds a die to its side's two. Then each round both "
        "roll and add their highest troop. The side behind may spend a King to roll again; if it stays behind, "
        "its troop dies, unless it spends an Ace. A side with no troop has lost. In a squad, x is an unknown "
        "troop and ? any unknown card."
    )
    readings = (
        "A fair coin gives one side the first option wherever both could act.",
        "A played Jack is spent. Its side hands over another card and takes any one of the opponent's.",
        "If neither side has a troop, the battle is a draw.",
        "A King rolls all its side's dice again, the new roll stands, and a King may answer a King.",
        "On level scores either side may spend a King; otherwise both roll again, as a new round.",
        "A champion keeps its Queens' dice, and its spent powers stay spent.",
        "Each battle of a reign is played to win that battle alone.",
        "Challengers that are not named are dealt from the pack less the champion's first squad.",
        "In the whole game, the winner puts the battle's other cards, shuffled, under its deck.",
        "The whole game stops after 10,000 battles, and then most cards wins.",
    )
    read_side = staticmethod(read_squad)
    show_side = staticmethod(show_squad)

    @classmethod
    def read_sides(cls, a: object, b: object) -> tuple[Cards, Cards]:
        if a is None and b is None:
            raise InputError(
                'A battle of Dice of Destiny needs both sides, as in: destiny "10 Q K" "9 8 A". '
                "For the whole game, with its length and its winner, use `campaign`."
            )
        return super().read_sides(a, b)

    @classmethod
    def read_pattern(cls, text: str) -> list[Cards]:
        return read_squads(text)

    def _set_up(self, a: Cards, b: Cards, settings: Any) -> None:
        super()._set_up(a, b, settings)
        require_dealable([(a, b)])

    def notes(self) -> list[str]:
        reason = shortage(self.sides[0] + self.sides[1])
        return [f"{reason}. The battle is worked out all the same."] if reason else []

    def state_of(self, a: Cards, b: Cards) -> Moment:
        return Moment("deal", (a, b))

    @cached_property
    def _stepwise(self) -> StepwiseDestiny:
        return StepwiseDestiny(self.a, self.b, **self.settings.arguments())

    def step(self, state: Moment) -> Step:
        return self._stepwise.step(state)

    def holdings(self, state: object) -> tuple[Holding, Holding] | None:
        if not isinstance(state, Lineup | Moment):  # a subclass's own
            return None
        a, b = (
            Holding(show_squad(self.settings.surviving(cards)), len(troops(cards)))
            for cards in (state.squads if isinstance(state, Moment) else (state.a.cards, state.b.cards))
        )
        return a, b

    def begins_round(self, state: object) -> bool:
        return isinstance(state, Moment) and self._stepwise.begins_round(state)

    def decision_words(self, decision: Any) -> dict[str, Any]:
        return self._stepwise.words(decision) if isinstance(decision, Moment) else {}

    def describe(self, state: Lineup | Matchup | Moment) -> str:
        if isinstance(state, Moment):
            return self._stepwise.describe(state)
        if not isinstance(state, Lineup):
            return f"{self.a} v {self.b}, before the Jacks" if state == self.sides else str(state)
        first = f", {'AB'[state.first]} first" if order_matters(state.a, state.b) else ""
        return f"{show_squad(state.a.cards) or 'none'} v {show_squad(state.b.cards) or 'none'}{first}"


def require_dealable(matchups: Sequence[Matchup]) -> None:
    for a, b in matchups:
        if not (is_named(a) and is_named(b)):
            require_supply(a + b)
