"""The rule book with the bugs that simulators often have."""

from collections import Counter
from functools import cache, cached_property
from types import SimpleNamespace
from typing import Any

from ...model.model import Model
from ...model.rounds.dice import Dice
from ...simulation.bugs import Bug, BuggyBook
from .rulebook import BloodDice
from .settings import BloodRules, die


class TalliedBlood(BloodDice):
    """The rule book, asking the dice only how many show each face, which is quicker to follow."""

    def toss(self, dice: Dice, held: int, faces: str, runes: str) -> tuple[int, int]:
        shown = dice.tally(held, die(faces, runes))
        return shown.get("skull", 0), shown.get("shield", 0)


class OwnBlocks(TalliedBlood):
    def toss(self, dice: Dice, held: int, faces: str, runes: str) -> tuple[int, int]:
        return max(dice.roll(_net_hits(held, faces, runes)), 0), 0


@cache
def _net_hits(held: int, faces: str, runes: str) -> dict[int, int]:
    """The weight of each number of skulls less shields. That is far fewer ways than there are tallies."""
    weights, totals = die(faces, runes), Counter({0: 1})
    for _ in range(held):
        before, totals = totals, Counter()
        for total, ways in before.items():
            for face, worth in ("skull", 1), ("shield", -1), ("blank", 0):
                totals[total + worth] += ways * weights[face]
    return dict(+totals)


class FullHand(TalliedBlood):
    @cached_property
    def _first_round(self) -> Any:
        """The step from the starting hands. Every round is like it, so it is worked out once."""
        model = Model(SimpleNamespace(start=self.start, round=super().round))
        return cache(model.following(is_unmerged=True).step)

    def round(self, state: tuple[int, ...], dice: Dice) -> Any:
        a, b = state[:2]
        if not (a and b):
            return super().round(state, dice)
        after = dice.roll(self._first_round((self.a, self.b, *state[2:])).weights)
        return max(a - self.a + after[0], 0), max(b - self.b + after[1], 0), *after[2:]


class AStrikesFirst(TalliedBlood):
    """In a log of results, this only gives the draws to A."""

    side = 0

    def round(self, state: tuple[int, ...], dice: Dice) -> Any:
        after: Any = super().round(state, dice)
        if isinstance(after, tuple) and not after[1 - self.side]:
            return (*after[: self.side], state[self.side], *after[self.side + 1 :])
        return after


class BStrikesFirst(AStrikesFirst):
    side = 1


def _runes_kept(settings: BloodRules) -> BloodRules:
    a, b = (each._replace(rune=0, blank=each.rune + each.blank) for each in settings.faces)
    return settings.with_values(faces=(a, b))


def _book(cls: type) -> BuggyBook:
    return BuggyBook(cls, int, TalliedBlood.holdings, shares_steps=cls is not FullHand)


_STRIKES_FIRST = "{} strikes first: dice that it kills in the last round do not hit back."
BUGS = [
    Bug("runes-kept", "Runes are not rolled again, and so count as blanks.", settings=_runes_kept),
    Bug("own-blocks", "A side's shields are set against its own hits, not the other's.", _book(OwnBlocks)),
    Bug("full-hand", "The starting hand is tossed in every round, whatever was lost.", _book(FullHand)),
    Bug("draws-to-a", _STRIKES_FIRST.format("A"), _book(AStrikesFirst), only_in_traces=True),
    Bug("draws-to-b", _STRIKES_FIRST.format("B"), _book(BStrikesFirst), only_in_traces=True),
]
