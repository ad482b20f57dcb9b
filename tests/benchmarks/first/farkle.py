"""One Farkle turn: the expected score under best play."""

from collections import Counter
from dataclasses import dataclass
from itertools import combinations

from markov import End


def score(keep):
    """Points for exactly these dice, or 0 if one of them does not score."""
    c = Counter(keep)
    if len(c) == 6:
        return 1500
    if sorted(c.values()) == [2, 2, 2]:
        return 1500
    total = 0
    for face, n in c.items():
        if n >= 4:
            total += 1000 * (n - 3)
        elif n == 3:
            total += 300 if face == 1 else 100 * face
        elif face == 1:
            total += 100 * n
        elif face == 5:
            total += 50 * n
        else:
            return 0
    return total


@dataclass
class Farkle:
    goal: int = 10000

    def start(self):
        return 0, 6

    def round(self, state, dice):
        points, left = state
        roll = [dice.roll(6) for _ in range(left)]
        options = []
        for n in range(1, left + 1):
            for keep in combinations(sorted(roll), n):
                if score(keep) and keep not in options:
                    options.append(keep)
        if not options:
            return End(0)
        keep = dice.choose("a", options)
        points += score(keep)
        left = left - len(keep) or 6
        if points >= self.goal or dice.choose("a", ["roll", "bank"]) == "bank":
            return End(points)
        return points, left
