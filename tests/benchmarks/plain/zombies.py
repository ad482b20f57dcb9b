from dataclasses import dataclass

from markov import End

DICE = {
    "green": {"brain": 3, "feet": 2, "shot": 1},
    "red": {"brain": 1, "feet": 2, "shot": 3},
    "yellow": {"brain": 2, "feet": 2, "shot": 2},
}


@dataclass
class Zombies:
    """A round is a whole turn: roll three dice from the cup, for brains, until you stop or are shot thrice."""

    goal: int = 4

    def start(self):
        return "a", 0, 0

    def round(self, state, dice):
        side, mine, theirs = state
        other = "b" if side == "a" else "a"
        cup = ["green"] * 6 + ["red"] * 3 + ["yellow"] * 4
        brains, shots, feet = 0, 0, []
        while True:
            drawn = dice.draw(3 - len(feet), cup)
            for colour in drawn:
                cup.remove(colour)
            hand, feet = sorted([*feet, *drawn]), []
            for colour in hand:
                face = dice.roll(DICE[colour])
                brains += face == "brain"
                shots += face == "shot"
                if face == "feet":
                    feet.append(colour)
            if shots >= 3:
                return other, theirs, mine
            if mine + brains >= self.goal:
                return End(side)
            if len(cup) + len(feet) < 3 or dice.choose(side, ["roll", "stop"]) == "stop":
                return other, theirs, mine + brains
