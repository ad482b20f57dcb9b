"""Blood Dice, with its notation and settings. An ordinary state is the two sides' numbers of dice."""

from ...errors import InputError, quoted
from ...model.model import Model
from ...model.notation import count
from ..contest import Contest, OneGame
from .settings import BloodRules
from .tabled import TabledSteps
from .tallied import TalliedBlood


class BloodDice(Contest[int, BloodRules]):
    """Blood Dice between two numbers of dice, such as `BloodDice(6, 6, sixth="blank")`."""

    name, title = "blood", "Blood Dice"
    example_sides = ("6", "6")
    rules_type = BloodRules
    brief = (
        "Each side holds a hand of dice, normally six, and tosses them all each round. A skull hits, a shield "
        "blocks, a blank does nothing and a rune is rolled again. Both sides at once lose a die for each hit "
        "that they do not block. A side with no dice has lost."
    )
    readings = (
        "The die has one skull, two shields, two runes and one blank.",
        "A rune must be rolled again.",
        "When both sides run out at once, the game is a draw.",
    )

    @staticmethod
    def read_side(text: str) -> int:
        if (dice := count(text)) is None:
            raise InputError(
                f"Cannot read {quoted(text)} as a side of Blood Dice. Give a whole number of dice, such as 6; "
                "the setting `faces` changes the die."
            )
        return dice

    def state_of(self, a: int, b: int) -> tuple[int, ...]:
        start: tuple[int, ...] = self.settings.rulebook(a, b).start()
        return start

    def one_game(self) -> OneGame:
        if self.settings.has_plain_losses:
            return TabledSteps(*self.settings.throwers(*self.sides))
        model = Model(TalliedBlood(*self.sides, **self.settings.arguments()))
        model.follow_whole()
        return model
