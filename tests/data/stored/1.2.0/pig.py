"""The rules of Pig. Change any line, and ask markov about this file."""

from dataclasses import dataclass

from markov import Dice, End

State = tuple[str, int, int]  # whose turn it is, its points, and the other's


@dataclass
class Pig:
    """A side rolls a die and adds up the points, until it holds and banks them. A 1 loses the turn's points. The first
    to reach the goal wins. A round is one turn. The whole game has two million states, so try --rule goal=20 first.
    """

    goal: int = 100  # the points that win

    def start(self) -> State:
        return "a", 0, 0

    def round(self, state: State, dice: Dice) -> State | End:
        side, mine, theirs = state
        other = "b" if side == "a" else "a"
        if theirs >= self.goal:
            return End(other)
        mine = self.turn(side, mine, dice)
        return other, theirs, mine

    def turn(self, side: str, banked: int, dice: Dice) -> int:
        """A side's points after its turn. It stops once it has reached the goal."""
        points = 0
        while True:
            face: int = dice.roll(6)
            if face == 1:
                return banked
            points += face
            if banked + points >= self.goal:
                return self.goal
            if dice.choose(side, ["roll", "hold"]) == "hold":
                return banked + points

    def describe(self, state: State) -> str:
        side, mine, theirs = state
        a, b = (mine, theirs) if side == "a" else (theirs, mine)
        return f"{a}-{b}, {side.upper()} to play"
