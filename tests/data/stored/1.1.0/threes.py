"""The rules of Threes. Change any line, and ask markov about this file."""

from dataclasses import dataclass

from markov import Dice, End

DIE = [1, 2, 0, 4, 5, 6]  # a 3 counts as nothing


@dataclass
class Threes:
    """Roll your dice, keep at least one, and roll the rest again, until all are kept. A 3 counts as nothing, and the
    lowest total is best.
    """

    hand: int = 5  # how many dice

    def start(self) -> int:
        return self.hand

    def round(self, left: int, dice: Dice) -> int | End:
        if not left:
            return End("done")
        rolled = dice.pool(left, DIE)
        moves = {f"keep the lowest {n}": n for n in range(1, left + 1)}
        kept = moves[dice.choose("b", moves)]  # it is B that wants a low score
        dice.score(sum(rolled[-kept:]))
        return left - kept
