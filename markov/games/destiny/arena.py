"""The fast solver: one memo of the fights between forces, shared by every question that is put to it.

A force is a squad after the Jacks. Every lost round costs a card, so fights depend only on smaller fights. Without
Kings, a fight in which the leader is ahead in w ways and behind in l has the value and the mean length

    v = (w v_win + l v_lose) / (w + l)        m = (rounds + w m_win + l m_lose) / (w + l),

where `rounds` is w + l, and the ways to tie if ties count. kings.py solves a round with Kings.
A pair of squads is always given with the leader, who has the first option, first.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from ...limits import GIB, tick
from ...model.notation import LikeDice
from ...ratios import Ratio, mpq
from .kings import King, PlainRound, Round
from .scores import FOLLOWER, LEADER, Scores, totals
from .settings import DestinyRules
from .squads import Roster, Squad, Style
from .tactics import Result

HALF = mpq(1, 2)
_NUMBER_BYTES = 60  # beside the digits
_MOST_ROUND_BYTES = GIB // 2  # rounds are then forgotten; they are quick to find again from the fights' values


class Fight:
    """A battle between two forces as one of them sees it. `value` is its chance to win, and a half if nobody wins."""

    __slots__ = ("forces", "mean", "reverse", "value")

    def __init__(self, value: Ratio, forces: tuple[Squad, Squad] | None, reverse: Fight | None = None) -> None:
        self.value, self.forces = value, forces
        self.mean: Ratio | None = None if forces else mpq(0)
        self.reverse: Fight = reverse or Fight(1 - value, forces, self)  # as the other side sees it


WON, DRAWN = Fight(mpq(1), None), Fight(HALF, None)
DRAWN.reverse = DRAWN


class Arena:
    """Solves the fights under one set of rules, and remembers them."""

    def __init__(self, rules: DestinyRules) -> None:
        self.rules, self.fights_solved = rules, 0
        self.roster = Roster()
        powers = rules.jack, rules.queen, rules.king, rules.ace, rules.troop
        self.styles = [Style(rules.dice[i], rules.play[i], *powers) for i in (0, 1)]
        self.no_luck = rules.has_no_luck
        self._totals = cache(totals)
        self._scores = cache(self._find_scores)
        self._rounds: dict[tuple[Squad, Squad], Round] = {}
        self._round_bytes = 0

    def fight(self, leader: Squad, follower: Squad) -> Fight:
        """As the leader sees it. Lowering every troop of both sides alike changes nothing in a fight."""
        fight: Fight | None = leader.fights.get(follower)
        if fight is not None:
            return fight
        if not (leader.front and follower.front):
            fight = WON if leader.front else WON.reverse if follower.front else DRAWN
        elif leader.slack and follower.slack:
            by = min(leader.slack, follower.slack)
            fight = self.fight(leader.lowered[by], follower.lowered[by])
        else:
            fight = Fight(self._value(leader, follower), (leader, follower))
            self.fights_solved += 1
            tick()
        if not order_matters(leader, follower):
            follower.fights[leader] = fight.reverse
        leader.fights[follower] = fight
        return fight

    def _value(self, leader: Squad, follower: Squad) -> Ratio:
        if leader.kings or follower.kings:
            return self.round(leader, follower).value
        scores, (lost, won) = self.scores(leader, follower), self._after_losses(leader, follower)
        losses, wins = scores.behind
        return (wins * won.value + losses * lost.value) / scores.decided if scores.decided else HALF

    def _after_losses(self, leader: Squad, follower: Squad) -> tuple[Fight, Fight]:
        """The fights once the leader, and once the follower, has accepted the loss of a round."""
        return (
            self.fight(self.beaten(leader, follower, LEADER) if leader.aces else leader.fallen, follower),
            self.fight(leader, self.beaten(leader, follower, FOLLOWER) if follower.aces else follower.fallen),
        )

    def beaten(self, leader: Squad, follower: Squad, loser: int) -> Squad:
        """What is left of the force that has accepted the loss of a round."""
        force = follower if loser else leader
        return force.less_ace if self.saves(leader, follower, loser) else force.fallen

    def saves(self, leader: Squad, follower: Squad, loser: int) -> bool:
        """Whether the force that has lost a round spends an Ace."""
        force = follower if loser else leader
        if not (force.aces and force.optimal):
            return force.aces > 0
        if loser == LEADER:
            return bool(self.fight(leader.less_ace, follower).value > self.fight(leader.fallen, follower).value)
        return bool(self.fight(leader, follower.less_ace).value < self.fight(leader, follower.fallen).value)

    def round(self, leader: Squad, follower: Squad) -> Round:
        """Between forces that hold a King."""
        if leader.slack and follower.slack:
            by = min(leader.slack, follower.slack)
            leader, follower = leader.lowered[by], follower.lowered[by]
        found = self._rounds.get((leader, follower))
        if found is None:
            kings: list[King | None] = [None, None]
            if leader.kings:
                then = self._after_king(leader.less_king, follower)
                kings[LEADER] = King(then, leader.rollers(LEADER), leader.optimal)
            if follower.kings:
                then = self._after_king(leader, follower.less_king)
                kings[FOLLOWER] = King(then, follower.rollers(FOLLOWER), follower.optimal)
            lost, won = self._after_losses(leader, follower)
            found = self._rounds[leader, follower] = Round(self.scores(leader, follower), lost.value, won.value, kings)
            self._round_bytes += 4 * len(found.scores.level) * (_NUMBER_BYTES + found.unit.bit_length() // 8)
            if self._round_bytes > _MOST_ROUND_BYTES:
                self._rounds, self._round_bytes = {}, 0
        return found

    def _after_king(self, leader: Squad, follower: Squad) -> Round | PlainRound:
        if leader.kings or follower.kings:
            return self.round(leader, follower)
        lost, won = self._after_losses(leader, follower)
        return PlainRound(self.scores(leader, follower), lost.value, won.value)

    def scores(self, leader: Squad, follower: Squad) -> Scores:
        one, other = leader.style, follower.style
        return self._scores(one.dice, other.dice, leader.base - follower.base)

    def _find_scores(self, leader: LikeDice, follower: LikeDice, lead: int) -> Scores:
        return Scores(
            {total + lead: ways for total, ways in self._totals(leader).items()},
            self._totals(follower),
        )

    def place(self, leader: Squad, follower: Squad, side: int, score: int) -> int:
        """Where a side's score stands on the scale of this round."""
        return self.scores(leader, follower).place[score - follower.base]

    def next_rounds(self, leader: Squad, follower: Squad) -> Iterator[tuple[Squad, Squad, int, bool]]:
        """The squads with which the next round may begin, the weight, and whether this round counted."""
        results: dict[Result, int]
        if leader.kings or follower.kings:
            results = self.round(leader.force, follower.force).tactics.results
        else:
            scores = self.scores(leader.force, follower.force)
            losses, wins = scores.behind
            results = {(0, 0, LEADER): losses, (0, 0, FOLLOWER): wins, (0, 0, None): scores.ties}
        for (by_leader, by_follower, loser), weight in results.items():
            one, other = leader, follower
            for _ in range(by_leader):
                one = one.less_king
            for _ in range(by_follower):
                other = other.less_king
            if loser == LEADER:
                one = one.less_ace if one.aces and self.saves(one.force, other.force, loser) else one.fallen
            elif loser == FOLLOWER:
                other = other.less_ace if other.aces and self.saves(one.force, other.force, loser) else other.fallen
            if weight:
                yield one, other, weight, loser is not None or self.rules.ties == "count"

    def mean(self, fight: Fight) -> Ratio:
        """The mean length of a fight that is sure to end."""
        if fight.mean is None:
            assert fight.forces is not None
            leader, follower = fight.forces
            rounds, later, moving_on = 0, mpq(0), 0
            for one, other, weight, counted in self.next_rounds(leader, follower):
                rounds += weight if counted else 0
                if one is not leader or other is not follower:
                    following = self.fight(one, other)
                    later += weight * (following.mean or self.mean(following))
                    moving_on += weight
            fight.mean = fight.reverse.mean = (rounds + later) / moving_on
        return fight.mean


def order_matters(one: Squad, other: Squad) -> bool:
    """After the Jacks, the first option counts only where both sides may spend a King on level scores."""
    return one.kings > 0 and other.kings > 0 and one.optimal and other.optimal
