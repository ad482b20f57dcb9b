from dataclasses import dataclass

from markov import End


def losses(attacking, defending, dice):
    lost_a = lost_b = 0
    for x, y in zip(dice.pool(attacking, 6), dice.pool(defending, 6), strict=False):
        if x >= y:
            lost_b += 1
        else:
            lost_a += 1
    return lost_a, lost_b


@dataclass
class Blitz:
    """A battle of Risk against zombies, who lose ties."""

    a: int = 300
    b: int = 800

    def start(self):
        return self.a, self.b

    def round(self, state, dice):
        a, b = state
        if not (a and b):
            return End("a" if a else "b")
        lost_a, lost_b = losses(min(a, 3), min(b, 2), dice)
        return a - lost_a, b - lost_b
