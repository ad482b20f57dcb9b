"""One battle of Dice of Destiny. Its step follows the rule book; its answers come from the fast solver."""

from collections.abc import Sequence
from typing import Any

from ...model.game_type import Parts
from ...model.steps import Holding
from ..facade import About, BuiltInGame
from .arena import order_matters
from .cards import is_named, read_squad, read_squads, require_supply, shortage
from .played import Lineup, SquadPair
from .rulebook import show_squad, troops
from .settings import DestinyRules
from .stepwise import Moment, StepwiseDestiny


class DestinyBattle(BuiltInGame):
    """A battle between two squads, such as `DestinyBattle("10 Q K", "9 8 A", play_b="simple")`."""

    about = About(
        name="destiny",
        title="Dice of Destiny",
        brief=(
            "Each side has a squad of cards, normally three: 2 to 10 are troops, the rest powers. First a Jack may "
            "swap a card with the other side, and each Queen adds a die to its side's two. Then each round both "
            "roll and add their highest troop. The side behind may spend a King to roll again; if it stays behind, "
            "its troop dies, unless it spends an Ace. A side with no troop has lost. In a squad, x is an unknown "
            "troop and ? any unknown card."
        ),
        readings=(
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
        ),
        rules_type=DestinyRules,
        read_side=read_squad,
        show_side=show_squad,
        example_sides=("10 Q K", "9 8 A"),
        parts=Parts(
            shortcuts=f"{__package__}.shortcuts:BattleShortcuts",
            simulator=f"{__package__}.simulator:DestinySimulator",
            bugs=f"{__package__}.bugs:BUGS",
            trace=f"{__package__}.trace:DestinyTrace",
            guide=f"{__package__}.guide:BattleGuide",
        ),
        unit="troops",
        read_pattern=read_squads,
        without_sides=". For the whole game, with its length and its winner, use `campaign`.",
        only_parts=(
            "Only battles of Dice of Destiny can be checked, and not whole games. Log each battle with its two "
            'squads, or give the squads of them all, as in: check destiny "10 Q K" "9 8 A" log.csv'
        ),
    )

    def _set_up(self, sides: SquadPair, settings: Any) -> None:
        super()._set_up(sides, settings)
        require_dealable([sides])

    def _notes(self) -> list[str]:
        reason = shortage(self.sides[0] + self.sides[1])
        return [f"{reason}. The battle is worked out all the same."] if reason else []

    def _make_steps(self) -> Any:
        return StepwiseDestiny(self.a, self.b, **self.settings.arguments())

    def start(self) -> Moment:
        return Moment("deal", self.sides)

    def holdings(self, state: object) -> tuple[Holding, Holding] | None:
        if not isinstance(state, Lineup | Moment):  # a subclass's own
            return None
        a, b = (
            Holding(show_squad(self.settings.surviving(cards)), len(troops(cards)))
            for cards in (state.squads if isinstance(state, Moment) else (state.a.cards, state.b.cards))
        )
        return a, b

    def begins_round(self, state: object) -> bool:
        return isinstance(state, Moment) and self.steps.begins_round(state)

    def decision_words(self, decision: Any) -> dict[str, Any]:
        return dict(self.steps.words(decision)) if isinstance(decision, Moment) else {}

    def describe(self, state: Lineup | SquadPair | Moment) -> str:
        if isinstance(state, Moment):
            return str(self.steps.describe(state))
        if not isinstance(state, Lineup):
            return f"{self.a} v {self.b}, before the Jacks" if state == self.sides else str(state)
        first = f", {'AB'[state.first]} first" if order_matters(state.a, state.b) else ""
        return f"{show_squad(state.a.cards) or 'none'} v {show_squad(state.b.cards) or 'none'}{first}"


def require_dealable(matchups: Sequence[SquadPair]) -> None:
    for a, b in matchups:
        if not (is_named(a) and is_named(b)):
            require_supply(a + b)
