"""A chain seen round by round, exactly: the distribution at round t is p[t] = p[t-1] P.

Steps that take no time are folded into the step before them, and a step of several rounds waits in extra
states. So every row here takes exactly one round, and the game rests only where a round begins or it is over.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ...exact import Ratio, rough, whole_weights
from ...ground import gcd, lcm, mpq, mpz
from ...model.steps import RESULTS
from ...work import Cost, Pace, Work
from ..chain import Chain, Row
from ..exact.visits import ABSORBING, Node, absorbed, without_loop

FEWER_ROUNDS = "Try fewer rounds"
_FOLLOWING = "Following so many rounds exactly"


class Distribution(NamedTuple):
    """Where play may be after some round: the weight of each state, out of a total."""

    weights: Row
    total: int


def rounds_cost(rounds: int, edges: float, weight_bits: float) -> Cost:
    """The cost of playing so many rounds exactly. The numbers grow by the length of a weight each round."""
    words = rough(rounds) * weight_bits / 64
    return Cost(rough(rounds) * (edges + 20) * (2e-7 + 8e-10 * words * (1 + weight_bits / 64)), edges * words * 4)


class Timeline:
    """A chain whose decisions are made, recast so that every step takes exactly one round."""

    def __init__(self, chain: Chain, work: Work) -> None:
        self.ends = chain.ends
        self._chain = chain
        self._landings: dict[int, dict[int, Ratio]] = {}
        self._instant = {state for state, rounds in enumerate(chain.rounds) if not rounds} - chain.ends.keys()
        waits = rough(sum(rounds - 1 for rounds in chain.rounds if rounds))
        work.require(Cost(waits * 2e-6, waits * 500), "Following steps of so many rounds")
        self.starts = [self._folded({start: 1}) for start in chain.starts]
        self.rows: dict[int, Row] = {}
        self.shown_as: dict[int, int] = {}  # for each waiting state, the state whose step it is part of
        waiting = [state for start in self.starts for state in start]
        while waiting:
            state = waiting.pop()
            if state not in self.rows:
                waiting += self._add(state)
                if not len(self.rows) % 256:
                    work.report(len(self.rows) / len(chain.states))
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
            self._landings[state] = absorbed(describe, {state: 1}, Work(no_limit=True))
        return self._landings.get(state) or {state: 1}

    def cost(self, rounds: int) -> Cost:
        totals = {sum(row.values()) for row in self.rows.values()}
        return rounds_cost(rounds, self.edges, lcm(*totals).bit_length())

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
            yield Distribution(weights, total)

    def last_two(self, rounds: int, work: Work) -> tuple[Distribution, Distribution]:
        """The distributions one round before, and after, so many rounds from the first start."""
        # A game that is sure to end may need far fewer rounds than were asked for, but no more than it has states.
        horizon, pace = min(rounds, len(self.rows)), Pace()
        last, played = deque([Distribution({}, 1)], maxlen=2), 0
        with work.on_fractions():
            for played, distribution in enumerate(islice(self.distributions(self.starts[0]), min(rounds, 2**62) + 1)):
                last.append(distribution)
                work.report((played / (rough(rounds) + 1)) ** 2)
                if played == len(self.rows):
                    horizon = rounds
                    work.require_fractions(self.cost(rounds), _FOLLOWING, FEWER_ROUNDS)
                elif seconds_each := pace.measure(played):
                    work.require_fractions(Cost(seconds_each * rough(horizon - played)), _FOLLOWING, FEWER_ROUNDS)
        return last[0 if played == rounds else 1], last[1]

    def by_result(self, amounts: Mapping[int, Ratio]) -> dict[Hashable, Ratio]:
        """The totals of the ended states, for the usual results and any other that play can reach."""
        ends = {state: outcome for state, outcome in self.ends.items() if state in self.rows}
        totals: dict[Hashable, Ratio] = dict.fromkeys((*RESULTS, *ends.values()), 0)
        for state, outcome in ends.items():
            totals[outcome] += amounts.get(state, 0)
        return totals
