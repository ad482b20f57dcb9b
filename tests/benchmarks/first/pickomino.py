"""A Pickomino (Heckmeck) turn: can A get a tile of at least `target`?"""

from dataclasses import dataclass

from markov import End

FACES = [1, 2, 3, 4, 5, "worm"]


@dataclass
class Pickomino:
    target: int = 21
    n: int = 8

    def start(self):
        return {"left": self.n, "kept": [], "total": 0}

    def round(self, state, dice):
        if "worm" in state["kept"] and state["total"] >= self.target:
            return End("a")
        roll = [FACES[dice.roll(6) - 1] for _ in range(state["left"])]
        options = [f for f in FACES if f in roll and f not in state["kept"]]
        if not options:
            return End("b")
        face = dice.choose("a", options)
        count = roll.count(face)
        state["kept"].append(face)
        state["left"] -= count
        state["total"] += count * (5 if face == "worm" else face)
        return state
