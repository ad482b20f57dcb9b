"""What a game of Dice War costs to solve. Only the states are counted here: how long the fractions
are cannot be told beforehand, so the engine judges that as it goes."""

from math import log2, prod

from ...engine.chain import Size
from ...exact import rough
from ...work import Cost
from .faces import sides
from .hands import Hand


def war_size(pool: Hand, picks: tuple[str, str]) -> Size:
    kinds = len(pool)
    positions = rough(prod(min(number, 10**30) + 1 for _, number in pool[:100]))
    roll_bits = 2 * log2(max((sides(die) for die, _ in pool), default=1))
    open_picks = sum(pick in ("random", "optimal") for pick in picks) if kinds > 1 else 0
    states = positions * (1 + kinds**open_picks * bool(open_picks))
    each = 2 if open_picks else 1  # such states cost twice as much, since they form no birth-death segments
    odds = Cost(6e-6 * each * states * (1 + (roll_bits / 400) ** 1.5), states * (450 * each + roll_bits))
    spread = Cost(8 / each * odds.seconds, 4 / each * odds.memory)
    return Size(states, 3 * states, roll_bits * max(kinds, 1), odds, odds, spread, odds)


def formula_cost(dice: float) -> Cost:
    return Cost(1e-6 * dice**3.5)
