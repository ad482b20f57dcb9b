"""The rules of Shut the Box. Change any line, and ask markov about this file."""

from dataclasses import dataclass
from itertools import combinations

from markov import Dice, End


@dataclass
class ShutTheBox:
    """A rolls two dice, and shuts open tiles that add up to the roll. It wins by shutting them all, and loses as soon
    as no tiles fit.
    """

    tiles: int = 9  # they are numbered from 1

    def start(self) -> tuple[int, ...]:
        return tuple(range(1, self.tiles + 1))

    def round(self, open_tiles: tuple[int, ...], dice: Dice) -> tuple[int, ...] | End:
        if not open_tiles:
            return End("a")
        roll = dice.total(2, 6)
        moves = [tiles for n in range(1, len(open_tiles) + 1) for tiles in sets_of(n, open_tiles, roll)]
        if not moves:
            return End("b")
        shut = dice.choose("a", moves)
        return tuple(tile for tile in open_tiles if tile not in shut)


def sets_of(n: int, open_tiles: tuple[int, ...], total: int) -> list[tuple[int, ...]]:
    """The ways to make the total from n tiles."""
    if sum(open_tiles[:n]) > total:
        return []
    return [tiles for tiles in combinations(open_tiles, n) if sum(tiles) == total]
