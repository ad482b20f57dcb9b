"""The rules of Blood Dice. Change any line, and ask markov about this file."""

from dataclasses import dataclass
from typing import Literal

from markov import Dice, End


@dataclass
class BloodDice:
    """Both sides toss all their dice. A skull hits, a shield blocks, a blank does nothing and a rune is rolled again.
    Each hit that a side cannot block costs it a die, and a side with no dice has lost.
    """

    a: int = 6
    b: int = 6
    faces_a: str = "1:2:2:1"  # any other die, as counts of skull:shield:rune:blank
    faces_b: str = "1:2:2:1"
    # a rune is rolled until it shows something else; or one more time; or is a blank at once
    runes_a: Literal["again", "once", "kept"] = "again"
    runes_b: Literal["again", "once", "kept"] = "again"
    cap: int | None = None  # the most dice that a side loses in one round
    # both sides' hits count in every round; or A's in the first, B's in the second, and so on
    turns: Literal["together", "alternate"] = "together"

    def start(self) -> tuple[int, ...]:
        """A state is the two sides' dice. If they take turns it also says whose hits count: 0 is A, and 1 is B."""
        return (self.a, self.b) if self.turns == "together" else (self.a, self.b, 0)

    def round(self, state: tuple[int, ...], dice: Dice) -> tuple[int, ...] | End:
        a, b = state[0], state[1]
        if a <= 0 or b <= 0:
            return End("a" if a > 0 else "b" if b > 0 else "draw")
        hits_a, blocks_a = self.toss(dice, a, self.faces_a, self.runes_a)
        hits_b, blocks_b = self.toss(dice, b, self.faces_b, self.runes_b)
        wounds_a, wounds_b = max(hits_b - blocks_a, 0), max(hits_a - blocks_b, 0)
        left_a, left_b = self.left(a, wounds_a), self.left(b, wounds_b)
        if self.turns == "together":
            return left_a, left_b
        return (a, left_b, 1) if state[2] == 0 else (left_a, b, 0)

    def toss(self, dice: Dice, held: int, faces: str, runes: str) -> tuple[int, int]:
        """A side's hits and blocks."""
        hits = blocks = 0
        for _ in range(held):
            face = self.roll(dice, faces, runes)
            if face == "skull":
                hits += 1
            elif face == "shield":
                blocks += 1
        return hits, blocks

    def roll(self, dice: Dice, faces: str, runes: str) -> str:
        """What one die ends up showing."""
        skulls, shields, rune_faces, blanks = map(int, faces.split(":"))
        die = {"skull": skulls, "shield": shields, "rune": rune_faces, "blank": blanks}
        face: str = dice.roll(die)
        if face == "rune" and runes == "once":
            face = dice.roll(die)
        while face == "rune" and runes == "again":
            face = dice.roll(die)
        return face

    def left(self, held: int, wounds: int) -> int:
        """The dice that a side keeps, after the hits that it could not block."""
        if not wounds:
            return held
        return held - min(wounds, held, held if self.cap is None else self.cap)

    def holdings(self, state: tuple[int, ...]) -> tuple[int, int]:
        return state[0], state[1]

    def describe(self, state: tuple[int, ...]) -> str:
        attacker = "" if self.turns == "together" else f", {'AB'[state[2]]} attacks"
        return f"{state[0]} v {state[1]}{attacker}"
