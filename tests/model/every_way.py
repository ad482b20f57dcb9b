"""The odds of a small simulator, by a method that shares no code with markov."""

from collections import Counter
from fractions import Fraction


def by_trying_every_way(text):
    """The text defines `play`, and has no luck but `random.randint(1, sides)`."""
    found, waiting = Counter(), [()]

    def roll(_, sides):
        nonlocal chance
        if len(faces) >= len(first):
            waiting.extend((*faces, face) for face in range(2, sides + 1))
        faces.append(first[len(faces)] if len(faces) < len(first) else 1)
        chance /= sides
        return faces[-1]

    exec(text.replace("random.randint", "roll"), game := {"roll": roll, "print": str})
    while waiting:
        first, faces, chance = waiting.pop(), [], Fraction(1)
        outcome = game["play"]()
        found[outcome] += chance
    return found
