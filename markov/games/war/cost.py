"""What a game of Dice War costs to solve. The constants are fitted to timings, and err on the high side."""

from math import log2, prod

from ...engine.exact import rough
from ...engine.solver import Size
from ...engine.work import Cost
from .hands import Hand


def war_size(pool: Hand, picks: tuple[str, str]) -> Size:
    counts = [rough(number) + 1 for _, number in pool[:10]] or [1.0]
    kinds = len(pool)
    positions = min(prod(counts) * 2.0 ** min(max(kinds - 10, 0), 100), 1e30)
    roll_bits = 2 * max((log2(sides) for sides, _ in pool), default=0)
    return _placeholder(positions, kinds, roll_bits)


def _placeholder(positions, kinds, roll_bits):
    cost = Cost(positions * 1e-5, positions * 900)
    return Size(positions, 3 * positions, roll_bits, cost, cost, cost)


def formula_cost(dice):
    return Cost(1)
