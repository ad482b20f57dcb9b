"""Dice War, with its notation and settings."""

from typing import Any

from ...model.game_type import Parts
from ..contest import Contest
from ..facade import About
from .hands import read_hand, show_hand
from .positions import Positions
from .settings import WarRules


class DiceWar(Contest):
    """Dice War between two hands, such as `DiceWar("6d6", "6d6+d12", ties="free")`."""

    about = About(
        name="war",
        title="Dice War",
        brief=(
            "Each side holds a hand of dice, normally ten d6, and rolls one of them each round. The higher number "
            "takes both dice; on a tie both roll again. Whoever holds every die has won."
        ),
        readings=(
            "A tied roll counts as a round.",
            "After a tie the same two dice are rolled.",
            "From a mixed hand, a side rolls the die with most sides.",
        ),
        rules_type=WarRules,
        read_side=read_hand,
        show_side=show_hand,
        example_sides=("10", "10"),
        parts=Parts(
            shortcuts=f"{__package__}.shortcuts:WarShortcuts",
            simulator=f"{__package__}.simulator:WarSimulator",
            bugs=f"{__package__}.bugs:BUGS",
            trace=f"{__package__}.trace:WarTrace",
            guide=f"{__package__}.guide:WarGuide",
        ),
    )

    def one_game(self) -> Positions:
        return Positions(self.sides, self.settings)

    def begins_round(self, state: object) -> bool:
        """The picks are part of the round."""
        return isinstance(state, int)

    def decision_words(self, decision: Any) -> dict[str, Any]:
        held = self.holdings(decision) if isinstance(decision, int) else None
        return {"a": held[0].shown, "b": held[1].shown} if held else {}
