"""The rules of a battle in Risk. Change any line, and ask markov about this file."""

from dataclasses import dataclass
from typing import Literal

from markov import Dice, End


@dataclass
class Risk:
    """A attacks with up to three dice, and B defends with up to two, until one has no army. The highest dice are
    compared in pairs, and the loser of each pair loses an army. The army that A must leave behind is not counted.
    """

    a: int = 10
    b: int = 7
    ties: Literal["defender", "attacker"] = "defender"  # who wins a pair of equal dice

    def start(self) -> tuple[int, int]:
        return self.a, self.b

    def round(self, armies: tuple[int, int], dice: Dice) -> tuple[int, int] | End:
        a, b = armies
        if a <= 0 or b <= 0:
            return End("a" if a > 0 else "b")
        lost_a, lost_b = self.losses(min(a, 3), min(b, 2), dice)
        return a - lost_a, b - lost_b

    def losses(self, attacking: int, defending: int, dice: Dice) -> tuple[int, int]:
        """The armies that A and B lose when they roll so many dice."""
        lost_a = lost_b = 0
        for attack, defence in zip(dice.pool(attacking, 6), dice.pool(defending, 6), strict=False):
            if attack > defence or (attack == defence and self.ties == "attacker"):
                lost_b += 1
            else:
                lost_a += 1
        return lost_a, lost_b
