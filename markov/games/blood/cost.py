"""What a game of Blood Dice costs to solve. The constants are fitted to timings."""

from math import log2

from ...engine.chain import Size
from ...exact import gcd_seconds, rough
from ...work import Cost
from .toss import Thrower


def blood_size(a: Thrower, b: Thrower) -> Size:
    fewer, more = sorted((rough(a.dice), rough(b.dice))) if a.dice and b.dice else (0, 0)
    states = (more + 1) * (fewer + 1)
    edges = (fewer + 1) ** 3 * (more / 3 - fewer / 6 + 1)
    bits = sum(rough(side.dice) * log2(side.hit + side.block + side.nothing) for side in (a, b)) if fewer else 0
    # The answer's denominator has a factor from every position, but mirrored ones share theirs.
    factors = more * fewer - (fewer * fewer / 2 if a[1:] == b[1:] else 0)
    words = factors * bits / 128
    waiting = (fewer + 1) * min(more + 1, 2 * fewer)  # states that have been fed but not yet solved
    explored = Cost(edges * 1e-6 * (1 + bits / 2000) ** 2, edges * (120 + bits / 8) + states * 600)
    seconds = 4e-10 * edges * words * (1 + bits / 64) + 2e-10 * waiting * words**2 + gcd_seconds(64 * words)
    chain = Cost(explored.seconds + seconds, explored.memory + 16 * waiting * words)
    odds = Cost(chain.seconds / 2, chain.memory / 2) if a == b else chain  # mirror images are merged
    return Size(states, edges, bits, odds, chain, Cost(7 * chain.seconds, 3 * chain.memory), explored)


def formula_cost(a: int, b: int) -> Cost:
    return Cost(1e-7 * rough(a * b * (a + b)) ** 4)
