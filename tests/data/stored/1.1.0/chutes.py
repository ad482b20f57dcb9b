"""The rules of Chutes and Ladders. Change any line, and ask markov about this file."""

from dataclasses import dataclass

from markov import Dice, End

LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}
HOME = 100

State = tuple[int, tuple[int, ...]]  # whose turn it is, from 0, and each player's square


@dataclass
class ChutesAndLadders:
    """The players move by a die in turn, up ladders and down chutes. The first to land exactly on 100 wins; a roll
    that would pass it is lost. A round is one player's turn.
    """

    players: int = 2

    def start(self) -> State:
        return 0, (0,) * self.players

    def round(self, state: State, dice: Dice) -> State | End:
        turn, squares = state
        square = squares[turn] + dice.roll(6)
        if square > HOME:
            square = squares[turn]
        square = LADDERS.get(square, CHUTES.get(square, square))
        if square == HOME:
            return End("abcdefgh"[turn])
        return (turn + 1) % self.players, (*squares[:turn], square, *squares[turn + 1 :])
