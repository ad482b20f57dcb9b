"""The settings of Blood Dice, which are read from its rule book."""

from collections.abc import Iterator
from functools import cache
from itertools import product
from math import gcd
from typing import NamedTuple

from ...display import counted
from ...errors import InputError, quoted
from ...model.notation import count
from ...model.parameters import BookRules
from ...model.settings import Setting, as_house_rules
from ..contest import HOUSE_RULES, count_or_off
from . import rulebook


class Faces(NamedTuple):
    """How many faces of each kind a die has."""

    skull: int
    shield: int
    rune: int
    blank: int

    def __str__(self) -> str:
        return ":".join(map(str, self))

    def in_words(self) -> str:
        return ", ".join(counted(number, face) for face, number in self._asdict().items() if number)

    def near(self) -> Iterator["Faces"]:
        """Every die of six faces, and this one with a face more."""
        yield from (Faces(*each) for each in product(range(7), repeat=4) if sum(each) == 6)
        yield from (Faces(*(number + (kind == new) for kind, number in enumerate(self))) for new in range(4))


def read_faces(text: str) -> Faces:
    counts = [count(part.strip()) for part in text.split(":")]
    if len(counts) != 4 or None in counts or not any(counts):
        raise InputError(
            f"Cannot read {quoted(text)} as faces. Give four counts, skull:shield:rune:blank, such as 1:2:2:1."
        )
    return Faces(*(number or 0 for number in counts))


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


_SIXTH = Setting(
    "The face that the game's description leaves out.",
    ("rune", "blank"),
    stands_for=("faces", {"rune": "1:2:2:1", "blank": "1:2:1:2"}),
)


class Thrower(NamedTuple):
    """A side's most dice, and the weights of what one of them does."""

    dice: int
    hit: int
    block: int
    nothing: int

    @property
    def bits(self) -> int:
        return self.dice * (self.hit + self.block + self.nothing - 1).bit_length()


class BloodRules(BookRules, book=rulebook.BloodDice):
    """The values of the settings of Blood Dice."""

    @staticmethod
    def refined(settings: dict[str, Setting]) -> dict[str, Setting]:
        settings["faces"] = settings["faces"].read_by(read_faces)._replace(in_words=Faces.in_words, near=Faces.near)
        settings["cap"] = count_or_off("cap", "", likely=(4, 3, 2, 1))
        return {"sixth": _SIXTH} | as_house_rules(settings, "runes", "turns") | HOUSE_RULES

    def validate(self) -> None:
        for faces, runes in zip(self.faces, self.runes, strict=True):
            if runes == "again" and faces.rune == sum(faces):
                raise InputError(f"The die '{faces}' would be rolled for ever. It needs a face that is not a rune.")

    def throwers(self, a: int, b: int) -> list[Thrower]:
        dice = [die(str(faces), runes).values() for faces, runes in zip(self.faces, self.runes, strict=True)]
        return [Thrower(n, *(weight // gcd(*each) for weight in each)) for n, each in zip((a, b), dice, strict=True)]
