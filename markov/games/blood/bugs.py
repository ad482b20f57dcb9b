"""The rule book with the bugs that simulators often have."""

from typing import Any

from ...model.rounds.dice import Dice
from ...simulation.bugs import Bug, BuggyBook
from .settings import BloodRules
from .tallied import TalliedBlood


class OwnBlocks(TalliedBlood):
    def toss(self, dice: Dice, held: int, faces: str, runes: str) -> tuple[int, int]:
        hits, blocks = super().toss(dice, held, faces, runes)
        return hits - blocks, 0


class FullHand(TalliedBlood):
    def round(self, state: tuple[int, ...], dice: Dice) -> Any:
        a, b = state[:2]
        after: Any = super().round((self.a, self.b, *state[2:]) if a and b else state, dice)
        return (max(a - self.a + after[0], 0), max(b - self.b + after[1], 0), *after[2:]) if a and b else after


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
    a, b = (die._replace(rune=0, blank=die.rune + die.blank) for die in settings.faces)
    return settings.with_values(faces=(a, b))


def _book(cls: type) -> BuggyBook:
    return BuggyBook(cls, int, TalliedBlood.holdings, shares_steps=cls is not FullHand)


_STRIKES_FIRST = "{} strikes first: dice that it kills in the last round do not hit back."
BUGS = [
    Bug("runes-kept", "Runes are not rolled again, and so count as blanks.", "runes", settings=_runes_kept),
    Bug("own-blocks", "A side's shields are set against its own hits, not the other's.", "blocks", _book(OwnBlocks)),
    Bug("full-hand", "The starting hand is tossed in every round, whatever was lost.", "hand", _book(FullHand)),
    Bug("draws-to-a", _STRIKES_FIRST.format("A"), "draws", _book(AStrikesFirst), only_in_traces=True),
    Bug("draws-to-b", _STRIKES_FIRST.format("B"), "draws", _book(BStrikesFirst), only_in_traces=True),
]
