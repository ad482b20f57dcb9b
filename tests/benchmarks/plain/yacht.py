from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from markov import End

BOXES = ("sixes", "triple", "straight", "chance")


def points(box, hand):
    c = Counter(hand)
    if box == "sixes":
        return 6 * c[6]
    if box == "triple":
        return 15 if max(c.values()) >= 3 else 0
    if box == "straight":
        return 20 if len(c) == len(hand) and max(hand) - min(hand) == len(hand) - 1 else 0
    return sum(hand)


@dataclass
class Yacht:
    """Four dice, two rerolls, four boxes."""

    n: int = 4
    rerolls: int = 2

    def start(self):
        return BOXES

    def round(self, boxes, dice):
        if not boxes:
            return End("done")
        hand = dice.pool(self.n, 6)
        for _ in range(self.rerolls):
            keeps = sorted({k for r in range(self.n + 1) for k in combinations(hand, r)})
            keep = dice.choose("a", keeps)
            hand = tuple(sorted(keep + dice.pool(self.n - len(keep), 6), reverse=True))
        box = dice.choose("a", boxes)
        dice.score(points(box, hand))
        return tuple(b for b in boxes if b != box)
