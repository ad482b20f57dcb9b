"""The rules of Left, Center, Right. Change any line, and ask markov about this file."""

from dataclasses import dataclass

from markov import Dice, End

DIE = {"left": 1, "center": 1, "right": 1, "dot": 3}

State = tuple[int, tuple[int, ...]]  # whose turn it is, from 0, and each player's chips


@dataclass
class LeftCenterRight:
    """In turn, each player with chips rolls a die for each, up to three. A die passes a chip to the left, to the right
    or into the center, or keeps it. Play passes to the left, and the last player with chips wins.
    """

    players: int = 4
    chips: int = 3  # with which each player starts

    def start(self) -> State:
        return 0, (self.chips,) * self.players

    def round(self, state: State, dice: Dice) -> State | End:
        turn, chips = state[0], list(state[1])
        shown = dice.tally(min(chips[turn], 3), DIE)
        chips[turn] -= shown["left"] + shown["center"] + shown["right"]
        chips[(turn + 1) % self.players] += shown["left"]
        chips[turn - 1] += shown["right"]
        still_in = [player for player, held in enumerate(chips) if held]
        if len(still_in) == 1:
            return End("abcdefgh"[still_in[0]])
        next_turn = min((player for player in still_in if player > turn), default=still_in[0])
        return next_turn, tuple(chips)
