"""The tests of a trace. How often a position is met depends on the play, so no test of a fixed sample holds.

Let p be the rules' chance of each round given the game so far, and q any other. The product L of q / p over the rounds
is a martingale with mean 1, and so is any mixture of such products. By Ville's inequality it ever reaches 1 / x with
chance at most x. So 1 / L is a p-value, however long the trace is and whenever it stops.

A trace that skips the rounds in which nothing changed, and gives games up, lacks just those at their ends. There p and
q are conditioned on a change, so that such rounds have the factor 1, and it does not matter which of them are missing.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from ...engine.bounded.curves import Floats
from ..statistics.power import POWER_QUANTILE
from .forward import ENDS, BeliefNode, Observation

_TILTS: Floats = np.outer((1, -1), 2.0 ** np.arange(-9, 4.1, 0.5)).ravel().astype(np.float64)
_STRENGTHS = 4.0 ** np.arange(7)  # of the Dirichlet priors around the rules' chances
_SHARES = 10.0 ** -np.arange(0, 5)  # of the positions that may be wrong
_FEW_LEFT = (1, 2, 3)


class Change(NamedTuple):
    """What a round did, with the position left out, so that rounds from all positions can be pooled."""

    lost: tuple[int, int]  # by A and by B; a gain is below 0
    spent: tuple[tuple[int, ...], ...]  # by each side, the numbers of the powers that it spent
    leader: int | None  # the side that had more
    ending: str = ""  # how the game ends, where that is all that the row tells

    @staticmethod
    def of(before: Observation, after: Observation, powers: Sequence[str]) -> "Change":
        """The change from one position to the next. `powers` are the signs by which a holding shows them."""
        (a, b), (next_a, next_b) = before, after
        if next_a.shown.startswith(ENDS):
            return Change((0, 0), ((), ()), None, next_a.shown)
        spent = tuple(
            tuple(i for i, sign in enumerate(powers) if now.left and now.shown.count(sign) < then.shown.count(sign))
            for then, now in zip(before, after, strict=True)
        )
        leader = None if a.left == b.left else int(b.left > a.left)
        return Change((a.left - next_a.left, b.left - next_b.left), spent, leader)


def _of_side(side: int) -> dict[str, Callable[[Change], bool]]:
    name = "AB"[side]
    return {
        f"{name} loses {{some}}": lambda change: change.lost[side] > 0,
        f"{name} gains {{some}}": lambda change: change.lost[side] < 0,
        f"{name} loses exactly one {{one}}": lambda change: change.lost[side] == 1,
        f"{name} loses exactly two {{some}}": lambda change: change.lost[side] == 2,
        f"{name} spends {{powers[0]}}": lambda change: 0 in change.spent[side],
        f"{name} spends {{powers[1]}}": lambda change: 1 in change.spent[side],
    }


NO_CHANGE = "nothing changes"
EVENTS: dict[str, Callable[[Change], bool]] = {
    NO_CHANGE: lambda change: not (any(change.lost) or any(change.spent) or change.ending),
    **_of_side(0),
    **_of_side(1),
    "both sides lose {some}": lambda change: min(change.lost) > 0,
    "a side loses two {some} or more": lambda change: max(change.lost) >= 2,
    "a side loses three {some} or more": lambda change: max(change.lost) >= 3,
    "the side with more loses {some}": lambda change: change.leader is not None and change.lost[change.leader] > 0,
    "the side with fewer loses {some}": lambda change: change.leader is not None and change.lost[1 - change.leader] > 0,
}


class Pooled(NamedTuple):
    """How often something happened, over all the rounds."""

    observed: int
    expected: float
    variance: float
    log_ratio: float


def pooled(observed: float, times: Floats, chances: Floats, tilts: Floats = _TILTS) -> Pooled:
    """Test an event that had each of these chances so many times. Here q multiplies its odds by exp(tilt)."""
    chances = np.minimum(chances, 1)
    some = chances > 0
    ratios = [tilt * observed - times[some] @ np.log1p(chances[some] * np.expm1(tilt)) for tilt in tilts]
    mixed = float(np.logaddexp.reduce(ratios) - np.log(len(tilts)))
    return Pooled(round(observed), float(times @ chances), float(times @ (chances * (1 - chances))), mixed)


def p_value(log_ratios: Sequence[float]) -> float:
    """The p-value of the even mixture of these log-likelihood ratios."""
    return float(np.exp(min(np.log(len(log_ratios)) - np.logaddexp.reduce(log_ratios), 0)))


class RoundCounts:
    """The possible rounds of a trace, with a cell for each node and each position that could come next."""

    def __init__(self, nodes: Sequence[BeliefNode], powers: Sequence[str], given_change: bool = False) -> None:
        self._given_change = given_change
        self.nodes = [node for node in nodes if node.position and self._chances(node)]
        self.changes: dict[Change, int] = {}
        owners, kinds, chances, counts = [], [], [], []
        for owner, node in enumerate(self.nodes):
            seen = dict.fromkeys(node.chances or (), 0)
            for step in node.steps.values():
                if step.chance:
                    seen[step.position] += step.times
            for position, chance in self._chances(node).items():
                owners.append(owner)
                change = Change.of(node.position or position, position, powers)
                kinds.append(self.changes.setdefault(change, len(self.changes)))
                chances.append(chance)
                counts.append(seen[position])
        self.owners, self.kinds = np.array(owners, np.intp), np.array(kinds, np.intp)
        self.chances, self.counts = np.array(chances, np.float64), np.array(counts, np.float64)
        self.visits = self._by_node(self.counts)

    def _chances(self, node: BeliefNode) -> dict[Observation, float]:
        if not self._given_change:
            return node.chances or {}
        changes = {position: chance for position, chance in (node.chances or {}).items() if position != node.position}
        total = sum(changes.values())
        return {position: chance / total for position, chance in changes.items()}

    def _by_node(self, values: Floats) -> Floats:
        return np.bincount(self.owners, values, len(self.nodes)).astype(np.float64)

    @cached_property
    def events(self) -> dict[str, Pooled]:
        """Each of `EVENTS`, and each way for the game to end where that is all that a row tells."""
        kinds = {name: list(map(happens, self.changes)) for name, happens in EVENTS.items()}
        for ending in filter(None, dict.fromkeys(change.ending for change in self.changes)):
            kinds[ending] = [change.ending == ending for change in self.changes]
        found = {}
        for name, flags in kinds.items():
            cells = np.array(flags, np.float64)[self.kinds]
            found[name] = pooled(float(cells @ self.counts), self.visits, self._by_node(cells * self.chances))
        return found

    def by_event(self) -> float:
        """Test events such as "B loses two", each pooled over all the positions, so that a small bias adds up."""
        return p_value([event.log_ratio for event in self.events.values()])

    def by_node(self) -> float:
        """Test what follows each node. Here q is p or, at a share of the nodes, has a Dirichlet prior around it."""
        seen = self.counts > 0
        counts, chances = self.counts[seen], self.chances[seen]
        ratios = []
        for strength in _STRENGTHS:
            cells = gammaln(strength * chances + counts) - gammaln(strength * chances) - counts * np.log(chances)
            by_node = np.bincount(self.owners[seen], cells, len(self.nodes))
            ratios.append(by_node + gammaln(strength) - gammaln(strength + self.visits))
        mixed = np.logaddexp.reduce(ratios, axis=0) - np.log(len(ratios))
        rest = np.log(np.maximum(1 - _SHARES, 1e-300))
        return p_value(
            [np.logaddexp(left, np.log(share) + mixed).sum() for left, share in zip(rest, _SHARES, strict=True)]
        )

    @cached_property
    def stops(self) -> dict[int, Pooled]:
        """For each few, how often unfinished games stop just as a side comes down to so few.

        If where a trace stops has nothing to do with the play, its last round is like any other that ends no game.
        """
        fewest = min((_fewest(node.position) for node in self.nodes if node.position), default=0)
        last = [step for node in self.nodes for step in node.steps.values() if step.stops and step.chance]
        found = {}
        for few in (few for few in _FEW_LEFT if few < fewest and last):
            chances = []
            for step in last:
                following = step.source.chances or {}
                going = 1 - sum(step.source.endings.values())
                if self._given_change and step.source.position:
                    going -= following.get(step.source.position, 0)
                down = sum(chance for to, chance in following.items() if 0 < _fewest(to) <= few)
                chances.append(down / max(going, 1e-9))
            observed = sum(step.stops for step in last if 0 < _fewest(step.position) <= few)
            times = np.array([step.stops for step in last], np.float64)
            found[few] = pooled(observed, times, np.array(chances), _TILTS[_TILTS >= 1])
        return found

    def by_stops(self) -> float:
        """Test whether unfinished games stop just as a side comes down to one, two or three."""
        return p_value([self.stops[few].log_ratio if few in self.stops else -1000 for few in _FEW_LEFT])


def _fewest(position: Observation) -> int:
    return min(position[0].left, position[1].left)


def detectable_change(rounds: RoundCounts, level: float) -> float:
    """The detectable error in A's chance to lose something in a round, by a normal approximation."""
    event, played = rounds.events["A loses {some}"], float(rounds.visits.sum())
    if not event.variance:
        return 1.0
    boundary = np.sqrt(2 * np.log(len(EVENTS) * len(_TILTS) / level))
    return min(float((boundary + POWER_QUANTILE) * np.sqrt(event.variance) / played), 1.0)
