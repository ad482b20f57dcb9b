"""Blood Dice, with its notation and settings. An ordinary state is the two sides' numbers of dice."""

from ...errors import InputError, quoted
from ...model.game_type import Parts
from ...model.notation import count
from ..contest import Contest
from ..facade import About
from .settings import BloodRules
from .tabled import TabledSteps


def read_side(text: str) -> int:
    if (dice := count(text)) is None:
        raise InputError(
            f"Cannot read {quoted(text)} as a side of Blood Dice. Give a whole number of dice, such as 6; "
            "the setting `faces` changes the die."
        )
    return dice


class BloodDice(Contest):
    """Blood Dice between two numbers of dice, such as `BloodDice(6, 6, sixth="blank")`."""

    about = About(
        name="blood",
        title="Blood Dice",
        brief=(
            "Each side holds a hand of dice, normally six, and tosses them all each round. A skull hits, a shield "
            "blocks, a blank does nothing and a rune is rolled again. Both sides at once lose a die for each hit "
            "that they do not block. A side with no dice has lost."
        ),
        readings=(
            "The die has one skull, two shields, two runes and one blank.",
            "A rune must be rolled again.",
            "When both sides run out at once, the game is a draw.",
        ),
        rules_type=BloodRules,
        read_side=read_side,
        show_side=str,
        example_sides=("6", "6"),
        parts=Parts(
            shortcuts=f"{__package__}.shortcuts:BloodShortcuts",
            simulator=f"{__package__}.simulator:BloodSimulator",
            bugs=f"{__package__}.bugs:BUGS",
        ),
    )

    def one_game(self) -> TabledSteps:
        return TabledSteps(self.sides, self.settings)
