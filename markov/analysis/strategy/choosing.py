"""Finds the moves of a card, on which one row serves several decisions. It is all in floats, and proves nothing.

A row first gets the move that loses least against best play, each decision weighed by how often it is met. The card
changes both what is met and what a move is worth, so the same is then tried on the card's own figures, and kept where
it helps. That also frees a card that circles for ever. The best card is NP-hard to find, and this may not be it.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from ...engine.bounded.actions import actions_of
from ...engine.bounded.guesses import ApproximateSolver, best_actions
from ...engine.bounded.moves import stakes
from ...engine.chain import Aim, Chain, Goal
from ...engine.problem import Problem
from ...ratios import Ratio, whole_weights

Shares: TypeAlias = tuple[tuple[Hashable, Ratio], ...]  # the moves that are played, with their shares
Preference: TypeAlias = tuple[Shares, ...]  # of which the first that is legal is played

_LEAK = 1e-9  # keeps the visits finite where play circles for ever
_NOISE = 1e-10  # as a share of the largest value
_MOST_TRIES, _MOST_STATES_TRIED = 60, 4_000_000
_MOST_MIXES = 20  # that are tried for one row


class CardDecision(NamedTuple):
    """One of the side's decisions."""

    state: int
    targets: dict[Hashable, Sequence[int]]  # by move: one, or at a secret choice one for each move of the other side
    best: Shares

    def allows(self, mix: Shares) -> bool:
        return all(move in self.targets for move, _ in mix)


class Figures(NamedTuple):
    """By state: what it is worth to the side, and how often it is met in a game."""

    worth: list[float]
    visits: list[float]


def decisions_of(chain: Chain, play: Mapping[int, int], side: Hashable) -> list[CardDecision]:
    """The decisions at which the side has more than one move."""
    found = []
    for state in (state for state, chooser in chain.choosers.items() if chooser == side):
        moves = chain.moves(state)
        best = next(move for move, target in moves.items() if target == play[state])
        found.append(CardDecision(state, {move: (target,) for move, target in moves.items()}, ((best, 1),)))
    for state, (a, b, targets) in chain.secrets.items():
        mix, rows = (a, targets) if side == "a" else (b, list(zip(*targets, strict=True)))
        played = tuple((move, share) for move, share in mix.items() if share)
        found.append(CardDecision(state, dict(zip(mix, rows, strict=True)), played))
    return [decision for decision in found if len(decision.targets) > 1]


class CardSearch:
    """A card is a preference for each row, and a row is the decisions that it serves."""

    def __init__(
        self, problem: Problem, chain: Chain, play: dict[int, int], side: Hashable, rows: list[list[CardDecision]]
    ) -> None:
        self.problem, self.chain, self.play, self.side, self.rows = problem, chain, play, side, rows
        self.at_best = self._figures(chain.playing(play))
        self._noise = _NOISE * max(map(abs, self.at_best.worth)) or _NOISE

    def card(self) -> list[Preference]:
        card = [self._preference(row, self.at_best) for row in self.rows]
        if self.is_best_play(card):
            return card
        start, now = self.chain.starts[0], self._tried(card)
        tries_left = min(_MOST_TRIES, _MOST_STATES_TRIED // len(self.chain.states))
        waiting = self._rivals(card, now)
        while tries_left > 0 and (rivals := next(waiting, None)):
            tries_left -= len(rivals)
            rival, then = max(((each, self._tried(each)) for each in rivals), key=lambda tried: tried[1].worth[start])
            if then.worth[start] > now.worth[start] + self._noise:
                card, now, waiting = rival, then, self._rivals(rival, then)
        return card

    def _rivals(self, card: list[Preference], figures: Figures) -> Iterator[list[list[Preference]]]:
        """Cards with ever fewer of the changes, which together may overshoot: the most promising, or the least met."""
        changes = self._changes(card, figures)
        seldom = sorted(changes, key=lambda index: sum(figures.visits[each.state] for each in self.rows[index]))
        for halvings in range(len(changes).bit_length()):
            count = len(changes) >> halvings
            choices = dict.fromkeys(frozenset(order[:count]) for order in (list(changes), seldom))
            yield [[changes[index] if index in some else old for index, old in enumerate(card)] for some in choices]

    def _mixes(self, card: list[Preference]) -> list[tuple[CardDecision, Shares]]:
        return [(each, _played(each, wanted)) for row, wanted in zip(self.rows, card, strict=True) for each in row]

    def is_best_play(self, card: list[Preference]) -> bool:
        return all(mix == decision.best for decision, mix in self._mixes(card))

    def kept_to(self, card: list[Preference]) -> Chain:
        """The chain in which the side keeps to the card, and the others are free."""
        chain, secret, rows = self.chain, {}, {}
        for decision, mix in self._mixes(card):
            if decision.state in chain.secrets:
                secret[decision.state] = [dict(mix).get(move, 0) for move in decision.targets]
            else:
                shares = defaultdict[int, Ratio](int)
                for move, share in mix:
                    shares[decision.targets[move][0]] += share
                rows[decision.state] = whole_weights(shares) if len(shares) > 1 else dict.fromkeys(shares, 1)
        if chain.secrets and (secrets := self.problem.secret_choices):
            forced = {state: [1] for state in chain.secrets}
            chain = secrets.against(forced | secret, self.side)
        return chain.with_rows(rows)

    def _tried(self, card: list[Preference]) -> Figures:
        """Two or more others are taken to play as before, since an equilibrium is slow to find."""
        fixed = self.kept_to(card)
        if self.chain.goal.aim is Aim.EACH:
            fixed = fixed.playing({s: to for s, to in self.play.items() if self.chain.choosers[s] != self.side})
        return self._figures(fixed)

    def _figures(self, chain: Chain) -> Figures:
        """Whoever still has a choice plays against the side."""
        actions = actions_of(chain)
        goal = Goal(Aim.OWN, self.side) if self.chain.goal.aim is Aim.EACH else self.chain.goal
        rewards, over = stakes(replace(chain, goal=goal), actions)
        rewards *= 1 if goal.side == self.side else -1
        if goal.aim is Aim.QUICKEST:  # a card that circles for ever must not seem to take no time
            rewards -= over
        with np.errstate(all="ignore"):
            worth, play = best_actions(actions, rewards[actions.owner], actions.mask(chain.choosers))
            played = actions.only(play)
            solver = ApproximateSolver(replace(played, q=played.q * (1 - _LEAK)))
            visits = solver.visits(actions.mask(chain.starts[:1]).astype(float)) * actions.stays
        return Figures(worth.tolist(), np.where(played.reached_from(actions.mask(chain.starts)), visits, 0).tolist())

    def _changes(self, card: list[Preference], figures: Figures) -> dict[int, Preference]:
        """The rows that seem better with other moves, by their places, the greatest gain first."""
        found = []
        for index, (row, old) in enumerate(zip(self.rows, card, strict=True)):
            new = self._preference(row, figures)
            gain = sum(
                figures.visits[each.state]
                * (_worth(each, _played(each, new), figures) - _worth(each, _played(each, old), figures))
                for each in (row if new != old else ())
            )
            if gain > self._noise:
                found.append((-gain, index, new))
        return {index: new for _, index, new in sorted(found)}

    def _preference(self, row: list[CardDecision], figures: Figures) -> Preference:
        """The best mix for the row, then the best for those of its decisions that do not allow that, and so on."""
        found = []
        while row:
            found.append(self._least_loss(row, figures))
            row = [decision for decision in row if not decision.allows(found[-1])]
        return tuple(found)

    def _least_loss(self, row: list[CardDecision], figures: Figures) -> Shares:
        """Among equals, it is the one that is most often best play's own, and so leads where best play does."""
        if figures is self.at_best and all(decision.best == row[0].best for decision in row):
            return row[0].best
        often = sorted((each for each in row if len(each.best) > 1), key=lambda each: -figures.visits[each.state])
        mixes = list(dict.fromkeys(each.best for each in often))[:_MOST_MIXES]
        sums = defaultdict[Shares, list[float]](lambda: [0.0] * 5)
        for decision in row:
            legal = [*(((move, 1),) for move in decision.targets), *filter(decision.allows, mixes)]
            worths = [_worth(decision, mix, figures) for mix in legal]
            most, visits = max(worths), figures.visits[decision.state]
            for mix, worth in zip(legal, worths, strict=True):
                loss, strays = most - worth if most - worth > self._noise else 0, mix != decision.best
                terms = visits, visits * loss, visits * strays, loss, strays
                sums[mix] = [total + term for total, term in zip(sums[mix], terms, strict=True)]

        def rank(mix: Shares) -> tuple[float, ...]:
            visits, loss, strays, *unweighted = sums[mix]
            return (loss / visits, strays / visits, *unweighted) if visits else (np.inf, 0, *unweighted)

        return min(sums, key=rank)


def _played(decision: CardDecision, preference: Preference) -> Shares:
    return preference[0] if len(preference) == 1 else next(filter(decision.allows, preference))


def _worth(decision: CardDecision, mix: Shares, figures: Figures) -> float:
    """Against the best reply, at a secret choice."""
    if len(mix) == 1:
        return min(map(figures.worth.__getitem__, decision.targets[mix[0][0]]))
    terms = ([float(share) * figures.worth[target] for target in decision.targets[move]] for move, share in mix)
    return min(map(sum, zip(*terms, strict=True)))
