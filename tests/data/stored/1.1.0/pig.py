"""The rules of Pig. Change any line, and ask markov about this file."""

from collections import Counter
from dataclasses import dataclass

from markov import Chance, Choice, End

State = tuple[str, str, int, int, int]  # the phase, whose turn it is, its points, the other's, and the turn's


@dataclass
class Pig:
    """A side rolls a die and adds up the points, until it holds and banks them. A 1 loses the turn's points. The first
    to reach the goal wins. The whole game has two million states, so try --rule goal=20 first.
    """

    goal: int = 100  # the points that win

    def start(self) -> State:
        return "roll", "a", 0, 0, 0

    def step(self, state: State) -> Chance | Choice | End:
        """Written as steps, which need fewer states than a round with a choice in it."""
        phase, side, mine, theirs, turn = state
        other = "b" if side == "a" else "a"
        if phase == "won":
            return End(side)
        if phase == "choose":
            roll, hold = ("roll", side, mine, theirs, turn), ("roll", other, theirs, mine + turn, 0)
            return Choice(side, {"roll": roll, "hold": hold})
        ways = Counter({("roll", other, theirs, mine, 0): 1})
        for face in range(2, 7):
            has_won = mine + turn + face >= self.goal
            ways[("won", side, 0, 0, 0) if has_won else ("choose", side, mine, theirs, turn + face)] += 1
        return Chance(ways)

    def describe(self, state: State) -> str:
        phase, side, mine, theirs, turn = state
        if phase == "won":
            return f"{side.upper()} has won"
        a, b = (mine, theirs) if side == "a" else (theirs, mine)
        return f"{a}-{b}, {side.upper()} to {phase} on {turn}"
