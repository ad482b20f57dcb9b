"""The settings of a battle, which are read from its rule book."""

from typing import Self

from ...engine.chain import Aim, Goal
from ...errors import InputError, quoted, suggestion
from ...model.notation import LikeDice, count, dice
from ...model.parameters import BookRules
from ...model.settings import SIDES, Setting, as_house_rules
from .rulebook import QUEEN, Cards, DiceOfDestiny, troops


def read_dice(text: str) -> LikeDice:
    found = dice(text)
    if found is None or not found.number:
        raise InputError(f"Cannot read {quoted(text)} as a side's dice. Give one or more of a kind, such as 2d6.")
    return found


def read_queen(text: str) -> str:
    if text in ("die", "off"):
        return text
    bonus = count(text.removeprefix("+").strip())
    if bonus is None or not text.startswith("+"):
        hint = suggestion(text, ("die", "off")) if bonus is None else f" Did you mean '+{bonus}'?"
        raise InputError(
            f"Cannot read {quoted(text)} as what a Queen adds.{hint} Give die, off, or a bonus such as +2."
        )
    return f"+{bonus}"


class DestinyRules(BookRules, book=DiceOfDestiny):
    """The values of the settings of a battle."""

    @staticmethod
    def refined(settings: dict[str, Setting]) -> dict[str, Setting]:
        bonuses = ("die", "off", "+1", "+2", "+3", "+4", "+5", "+6")
        settings["jack"] = settings["jack"]._replace(house_values=("troops",))
        settings["dice"] = settings["dice"].read_by(read_dice)
        settings["queen"] = settings["queen"].read_by(read_queen, "+2", "off")._replace(likely=bonuses)
        return as_house_rules(settings, "queen", "king", "ace", "troop")

    def advising(self, side: str) -> Self:
        """Unless it is told otherwise, the side that asks has the first option."""
        settings = self.changed(f"play-{side}", "optimal")
        return settings.changed("first", side) if settings.first == "coin" else settings

    @property
    def goal(self) -> Goal:
        """What is played for in each battle. Against a side that never chooses, the lead is the same as the chance."""
        optimal = [side for side, play in zip(SIDES, self.play, strict=True) if play == "optimal"]
        return Goal(Aim.LEAD) if len(optimal) > 1 else Goal(Aim.OWN, optimal[0]) if optimal else Goal()

    @property
    def leaders(self) -> tuple[int, ...]:
        """The sides that may have the first option, each as likely: 0 is A and 1 is B."""
        return {"coin": (0, 1), "a": (0,), "b": (1,)}[self.first]

    @property
    def has_no_luck(self) -> bool:
        """Whether all the dice have one side, so that a battle may never end."""
        return all(dice.sides == 1 for dice in self.dice)

    @property
    def tells_sides_apart(self) -> bool:
        return self.first != "coin" or len(set(self.play)) > 1 or len(set(self.dice)) > 1

    def surviving(self, cards: Cards) -> Cards:
        """What is left of a squad: nothing without a troop, and no Queen that has been played."""
        return tuple(card for card in cards if card != QUEEN or self.queen == "off") if troops(cards) else ()
