"""The rules of Blood Dice. Change any line, and ask markov about this file."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from markov import Dice, End


@dataclass
class BloodDice:
    """Both sides toss all their dice. A skull hits, a shield blocks, a blank does nothing and a rune is rolled again.
    Each hit that a side cannot block costs it a die, and a side with no dice has lost.
    """

    a: int = 6
    b: int = 6
    faces_a: str = "1:2:2:1"  # how many skulls, shields, runes and blanks a die has
    faces_b: str = "1:2:2:1"
    runes_a: Literal["again", "once", "kept"] = "again"  # how often a rune is rolled again
    runes_b: Literal["again", "once", "kept"] = "again"
    cap: int | None = None  # the most dice that a side loses in one round
    turns: Literal["together", "alternate"] = "together"  # whether both sides' hits count in every round

    def start(self) -> tuple[int, ...]:
        """A state is the two sides' dice. If they take turns it also says whose hits count: 0 is A, and 1 is B."""
        return (self.a, self.b) if self.turns == "together" else (self.a, self.b, 0)

    def round(self, state: tuple[int, ...], dice: Dice) -> tuple[int, ...] | End:
        a, b = state[0], state[1]
        if a <= 0 or b <= 0:
            return End("a" if a > 0 else "b" if b > 0 else "draw")
        hits_a, blocks_a = self.toss(dice, a, die(self.faces_a, self.runes_a))
        hits_b, blocks_b = self.toss(dice, b, die(self.faces_b, self.runes_b))
        left_a, left_b = self.left(a, hits_b, blocks_a), self.left(b, hits_a, blocks_b)
        if self.turns == "together":
            return left_a, left_b
        return (a, left_b, 1) if state[2] == 0 else (left_a, b, 0)

    def toss(self, dice: Dice, held: int, faces: dict[str, int]) -> tuple[int, int]:
        """A side's hits and blocks."""
        shown = dice.tally(held, faces)
        return shown.get("skull", 0), shown.get("shield", 0)

    def left(self, held: int, hits: int, blocks: int) -> int:
        """The dice that a side keeps, after the other's hits and its own blocks."""
        if hits <= blocks:
            return held
        return held - min(hits - blocks, held, held if self.cap is None else self.cap)

    def holdings(self, state: tuple[int, ...]) -> tuple[int, int]:
        return state[0], state[1]

    def describe(self, state: tuple[int, ...]) -> str:
        attacker = "" if self.turns == "together" else f", {'AB'[state[2]]} attacks"
        return f"{state[0]} v {state[1]}{attacker}"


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
