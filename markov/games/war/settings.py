"""The settings of Dice War, which are read from its rule book."""

from typing import Self

from ...model.parameters import BookRules
from ...model.settings import Setting, as_house_rules
from ..contest import HOUSE_RULES
from .rulebook import DiceWar


class WarRules(BookRules, book=DiceWar):
    """The values of the settings of Dice War."""

    @staticmethod
    def refined(settings: dict[str, Setting]) -> dict[str, Setting]:
        settings["ties"] = settings["ties"]._replace(house_values=("lost",))
        return as_house_rules(settings, "beaten") | HOUSE_RULES

    def advising(self, side: str) -> Self:
        return self.changed(f"pick-{side}", "optimal")

    @property
    def keeps_its_dice(self) -> bool:
        """Whether the dice in play never change."""
        return bool(self.ties != "lost" and self.beaten == "captured")
