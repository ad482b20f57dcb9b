from dataclasses import dataclass

from markov import End


@dataclass
class FaceToFace:
    """Each side rolls d20s. The highest at or under its side's skill wins, and one equal to the skill beats all."""

    a: int = 5
    b: int = 5
    skill_a: int = 14
    skill_b: int = 12

    def start(self):
        return "roll"

    def round(self, state, dice):
        def best(n, skill):
            return max((99 if f == skill else f for f in dice.pool(n, 20) if f <= skill), default=0)

        x, y = best(self.a, self.skill_a), best(self.b, self.skill_b)
        return End("a" if x > y else "b" if y > x else "draw")
