"""What battles cost to solve. The constants are fitted to timings, and err on the high side."""


from ...engine.solver import Size
from ...engine.work import Cost


def battles_size(matchups, rules, most=1e30) -> Size:
    battles = len(matchups)
    cost = Cost(1, 1)
    return Size(battles * 3, battles * 10, 20, cost, cost, cost)


def reign_cost(squad, fields, rules):
    return Cost(1, 1)
