"""A chain seen round by round, exactly: the distribution at round t is p[t] = p[t-1] P.

Steps that take no time are folded into the step before them, and a step of several rounds waits in extra
states. So every row here takes exactly one round, and the game rests only where a round begins or it is over.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice
from time import process_time
from typing import NamedTuple

from ..bounds import UnprovenError
from ..graphs import components
from ..limits import at_most, on_fractions, require, require_fractions, tick, tracked
from ..model.steps import RESULTS
from ..ratios import Ratio, gcd, lcm, mpq, mpz, rough, whole_weights
from .chain import Chain, Row
from .exact.visits import ABSORBING, Node, absorbed, without_loop

FEWER_ROUNDS = "Try fewer rounds"
FOLLOWING = "Following so many rounds"
_MOST_WAITS = 6e6  # states
_MOST_STEPS, _MOST_FLOAT_STEPS = 1.2e9, 3e10  # in all the rounds together


class Distribution(NamedTuple):
    """Where play may be after some round: the weight of each state, out of a total."""

    weights: Row
    total: int


class Timeline:
    """A chain whose decisions are made, recast so that every step takes exactly one round."""

    def __init__(self, chain: Chain) -> None:
        self.ends = chain.ends
        self._chain = chain
        self._landings: dict[int, dict[int, Ratio]] = {}
        self._instant = {state for state, rounds in enumerate(chain.rounds) if not rounds} - chain.ends.keys()
        waits = rough(sum(rounds - 1 for rounds in chain.rounds if rounds))
        require(waits / _MOST_WAITS, "Following steps of so many rounds")
        self.starts = [self._folded({start: 1}) for start in chain.starts]
        self.rows: dict[int, Row] = {}
        self.shown_as: dict[int, int] = {}  # for each waiting state, the state whose step it is part of
        waiting = [state for start in self.starts for state in start]
        while waiting:
            state = waiting.pop()
            if state not in self.rows:
                waiting += self._add(state)
                tick()
        self.edges = sum(map(len, self.rows.values()))

    def _add(self, state: int) -> Row:
        if state in self.ends or state in self._instant:  # over, or caught in steps that take no time
            self.rows[state] = {state: 1}
            return {}
        last = state
        for _ in range(self._chain.rounds[state] - 1):
            wait = len(self._chain.states) + len(self.shown_as)
            self.rows[last], self.shown_as[wait], last = {wait: 1}, state, wait
        self.rows[last] = self._folded(self._chain.row(state))
        return self.rows[last]

    def _folded(self, row: Row) -> Row:
        """A row with the steps that take no time followed to where they land."""
        if not self._instant.isdisjoint(row):
            row = self._past_forced_steps(row)
        if not self._instant.isdisjoint(row):
            merged: dict[int, Ratio] = defaultdict(mpq)
            for target, weight in row.items():
                for state, chance in self._landing(target).items():
                    merged[state] += chance * weight
            row = whole_weights(merged)
        common = gcd(*row.values())
        return row if common == 1 else {target: weight // common for target, weight in row.items()}

    def _past_forced_steps(self, row: Row) -> Row:
        """Skip the instant steps that lead only one way. Most are moves, and so need no fractions."""
        merged: Row = defaultdict(int)
        for target, weight in row.items():
            onward = self._chain.successors(target) if target in self._instant else ()
            merged[onward[0] if len(onward) == 1 and onward[0] not in self._instant else target] += weight
        return dict(merged)

    def _landing(self, state: int) -> dict[int, Ratio]:
        def describe(node: int) -> Node:
            return without_loop(node, self._chain.row(node)) if node in self._instant else ABSORBING

        if state in self._instant and state not in self._landings:
            self._landings[state] = absorbed(describe, {state: 1})
        return self._landings.get(state) or {state: 1}

    def size_in_floats(self, rounds: float) -> float:
        """The size of following so many rounds in floats."""
        return rough(rounds) * (self.edges + 1200) / _MOST_FLOAT_STEPS

    def require_exactly(self, rounds: int) -> None:
        """Refuse plainly too many rounds, unless play cannot last. The numbers grow by a weight's length each round."""
        bits, many = lcm(*{sum(row.values()) for row in self.rows.values()}).bit_length(), rough(rounds)
        size = many * (self.edges + 20) * (1 + many * bits * (64 + bits) / 1e6) / _MOST_STEPS
        if size > 0.01 and self.can_repeat():
            require_fractions(size, f"{FOLLOWING} exactly", FEWER_ROUNDS)

    def can_repeat(self) -> bool:
        """Whether play can come back to a state in which it goes on."""
        found = components(self.rows.__getitem__, self.rows)
        return any(len(each) > 1 or (each[0] in self.rows[each[0]] and each[0] not in self.ends) for each in found)

    def distributions(self, start: Row) -> Iterator[Distribution]:
        """The distribution after 0, 1, 2... rounds. It stops once the game is sure to be over."""
        totals = {state: sum(row.values()) for state, row in self.rows.items()}
        weights, total = start, mpz(sum(start.values()))
        yield Distribution(weights, total)
        while not weights.keys() <= self.ends.keys():
            scale = lcm(*{totals[state] for state in weights})
            following: Row = defaultdict(int)
            for state, weight in weights.items():
                weight *= scale // totals[state]
                for target, share in self.rows[state].items():
                    following[target] += weight * share
            weights, total = following, total * scale
            tick()
            yield Distribution(weights, total)

    def last_two(self, rounds: int) -> tuple[Distribution, Distribution]:
        """The distributions one round before, and after, so many rounds from the first start."""
        self.require_exactly(rounds)
        last, played = deque([Distribution({}, 1)], maxlen=2), -1
        with on_fractions():
            for distribution in islice(self.distributions(self.starts[0]), min(rounds, 2**62) + 1):
                last.append(distribution)
                played += 1
        return last[0 if played == rounds else 1], last[1]

    def over_by(self, rounds: int) -> list[Ratio]:
        """For each start, the chance that the game is over within so many rounds.

        The chance g[t] that play from each state is still going after t rounds is g[t] = Q g[t-1], with g[0] = 1.
        """
        self.require_exactly(rounds)
        place = {state: i for i, state in enumerate(self.rows.keys() - self.ends.keys())}
        totals = {state: sum(self.rows[state].values()) for state in place}
        scale = lcm(*set(totals.values()))
        rows = [
            (scale // totals[state], [(place[to], weight) for to, weight in self.rows[state].items() if to in place])
            for state in place
        ]
        going, played = [mpz(1)] * len(rows), 0
        with on_fractions():
            while played < rounds and any(going):
                going = [factor * sum(weight * going[to] for to, weight in row) for factor, row in rows]
                played += 1
                tick()
            whole = scale**played
            return [
                1 - mpq(sum(w * going[place[to]] for to, w in row.items() if to in place), whole * sum(row.values()))
                for row in tracked(self.starts)
            ]

    def by_result(self, amounts: Mapping[int, Ratio]) -> dict[Hashable, Ratio]:
        """The totals of the ended states, for the usual results and any other that play can reach."""
        ends = {state: outcome for state, outcome in self.ends.items() if state in self.rows}
        totals: dict[Hashable, Ratio] = dict.fromkeys((*RESULTS, *ends.values()), 0)
        for state, outcome in ends.items():
            totals[outcome] += amounts.get(state, 0)
        return totals


SECONDS = 60  # percentiles come beside other answers, so they get less than the full limit


class Percentiles:
    """Follows each start of a timeline as far as a question needs. `FloatPercentiles` is far quicker, given NumPy."""

    def __init__(self, timeline: Timeline, endless: Sequence[Ratio]) -> None:
        self._timeline, self._endless = timeline, endless
        self._seconds_left: float = SECONDS

    def find(self, percent: Fraction) -> list[int | None]:
        """For each start, the fewest rounds by which that share of games has ended, if it ever has."""
        began = process_time()
        try:
            with at_most(self._seconds_left, f"The percentiles take over {SECONDS} seconds, their limit"):
                return self._find(1 - mpq(percent) / 100)
        finally:
            self._seconds_left -= process_time() - began

    def _find(self, left: Ratio) -> list[int | None]:
        found: dict[int, int | None] = {}
        for start, endless in enumerate(self._endless):
            if not (endless < left or endless > left or left <= endless <= left):
                raise UnprovenError("Bounds cannot tell whether that share of games ends.")
            if left <= endless <= left:  # reached only if no game that ends can pass a state twice
                found[start] = self._exactly(start, left, len(self._timeline.rows))
        if reached := [start for start, endless in enumerate(self._endless) if endless < left]:
            found |= self._first_rounds(reached, left)
        return [found.get(start) for start in range(len(self._endless))]

    def still_going(self, last_round: int) -> list[float]:
        """After each round from the first start, about the chance that the game is not over."""
        rounds = islice(self._timeline.distributions(self._timeline.starts[0]), last_round + 1)
        return [float(self._going(weights) / total) for weights, total in rounds]

    def _first_rounds(self, starts: list[int], left: Ratio) -> dict[int, int | None]:
        """From starts that are sure to come to it, the first round after which no more than that share is left."""
        return {start: self._exactly(start, left, None) for start in starts}

    def _going(self, weights: dict[int, int]) -> int:
        return sum(weight for state, weight in weights.items() if state not in self._timeline.ends)

    def _exactly(self, start: int, left: Ratio, most_rounds: int | None) -> int | None:
        for rounds, (weights, total) in enumerate(self._timeline.distributions(self._timeline.starts[start])):
            if self._going(weights) <= left * total:
                return rounds
            if rounds == most_rounds:
                break
        return None
