"""The rule book with a whole hand tossed at once. Seeded games of a subclass depend on the order of its ways."""

from functools import cache

from ...model.rounds.dice import Dice
from .rulebook import BloodDice


class TalliedBlood(BloodDice):
    """Asks the dice only how many show each face."""

    def toss(self, dice: Dice, held: int, faces: str, runes: str) -> tuple[int, int]:
        shown = dice.tally(held, die(faces, runes))
        return shown.get("skull", 0), shown.get("shield", 0)


@cache
def die(faces: str, runes: str) -> dict[str, int]:
    """What a die ends up showing, with the weight of each face."""
    skull, shield, rune, blank = map(int, faces.split(":"))
    if runes == "kept":  # a rune is a blank
        blank += rune
    elif runes == "once":  # a face comes at the first roll, or after a rune at the second; two runes are a blank
        ways = (skull + shield + rune + blank) + rune
        skull, shield, blank = skull * ways, shield * ways, blank * ways + rune * rune
    # Rolling a rune until it shows something else is the same as not having it.
    return {"skull": skull, "shield": shield, "blank": blank}
