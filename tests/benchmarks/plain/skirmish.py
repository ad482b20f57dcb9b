from dataclasses import dataclass

from markov import End

# Infantry, tank and gunship: the d10 that hits, and how many are rolled.
UNITS = {"I": (8, 1), "T": (5, 1), "G": (7, 2)}


@dataclass
class Skirmish:
    """Both armies fire at once. Each side picks its own casualties."""

    a: str = "IIITTG"
    b: str = "IIIITTT"

    def start(self):
        return tuple(sorted(self.a)), tuple(sorted(self.b))

    def fire(self, army, dice):
        hits = 0
        for unit in army:
            need, shots = UNITS[unit]
            for _ in range(shots):
                if dice.roll(10) >= need:
                    hits += 1
        return hits

    def lose(self, side, army, hits, dice):
        army = list(army)
        for _ in range(min(hits, len(army))):
            army.remove(dice.choose(side, sorted(set(army)), in_turn=True))
        return tuple(army)

    def round(self, state, dice):
        a, b = state
        if not a or not b:
            return End("a" if a else "b" if b else "draw")
        hits_a, hits_b = self.fire(a, dice), self.fire(b, dice)
        return self.lose("a", a, hits_b, dice), self.lose("b", b, hits_a, dice)
