"""The chance that a game is over within so many rounds, from every start at once.

The chance g[t] that play from each state is still going after t rounds is g[t] = Q g[t-1], with g[0] = 1.
"""

from ...bounds import Bounds
from ...exact import Ratio, rough
from ...ground import lcm, mpq, mpz
from ...work import Cost, Work
from .timeline import FEWER_ROUNDS, Timeline

_FOLLOWING = "Following so many rounds"
_NEGLIGIBLE = 1e-14
_TRIAL_SECONDS = 3


def exactly_over_by(timeline: Timeline, rounds: int, work: Work) -> list[Ratio]:
    """For each start, the exact chance that the game is over within so many rounds."""
    place = {state: i for i, state in enumerate(timeline.rows.keys() - timeline.ends.keys())}
    totals = {state: sum(timeline.rows[state].values()) for state in place}
    scale = lcm(*set(totals.values()))
    rows = [
        (scale // totals[state], [(place[to], weight) for to, weight in timeline.rows[state].items() if to in place])
        for state in place
    ]
    going, played = [mpz(1)] * len(rows), 0
    with work.on_fractions():
        while played < rounds and any(going):
            if played in (0, len(rows)):  # a game that cannot repeat itself ends within as many rounds as it has states
                cost = timeline.cost(rounds if played else min(rounds, len(rows)))
                work.require_fractions(cost, f"{_FOLLOWING} exactly", FEWER_ROUNDS)
            going = [factor * sum(weight * going[to] for to, weight in row) for factor, row in rows]
            played += 1
            work.report((played / rough(rounds)) ** 2)
        whole = scale**played
        return [
            1 - mpq(sum(w * going[place[to]] for to, w in start.items() if to in place), whole * sum(start.values()))
            for start in work.each(timeline.starts)
        ]


def bounded_over_by(timeline: Timeline, rounds: int, work: Work) -> list[Bounds]:
    """The same chances, in bounds. Those of ending in each round are added up, so that nothing cancels."""
    from .curves import Curves, round_seconds

    curves = Curves(timeline)
    arrivals = curves.arrivals([timeline.ends, timeline.rows.keys() - timeline.ends.keys()])
    (over, going), played = next(arrivals), 0
    seconds = round_seconds(timeline.edges, 2)
    while played < rounds and going.max() > _NEGLIGIBLE:
        if played == int(_TRIAL_SECONDS / seconds):  # most games are as good as over by then
            work.require(Cost(rough(rounds) * seconds), _FOLLOWING, FEWER_ROUNDS)
        ending, going = next(arrivals)
        over, played = over + ending, played + 1
        work.report(played / rough(rounds))
    error = curves.relative_error(played) + (played + 2) * 2.0**-52
    most = over if played == rounds else over + going
    return [
        Bounds(max(low * (1 - error) - 1e-110, 0.0), min(high * (1 + error), 1.0)) if left else Bounds(1.0, 1.0)
        for low, high, left in zip(over.tolist(), most.tolist(), going.tolist(), strict=True)
    ]
