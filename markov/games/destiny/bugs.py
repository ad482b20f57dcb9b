"""The rule book with the bugs that simulators often have."""

from functools import partial
from typing import Any

from ...model.game_type import Matchup
from ...model.steps import Chance, Choice, End, Holding
from ...simulation.bugs import MISCOUNTED_DICE, TIES_TO, Bug, BuggyBook
from .rulebook import ACE, ANY_CARD, KING, A, B, Cards, show_squad, troops, without
from .stepwise import Moment, StepwiseDestiny

_FACE_DOWN = -KING  # a King that has served in this round, which no rule notices


class TiesToA(StepwiseDestiny):
    def behind(self, a_score: int, b_score: int) -> int:
        return B if a_score >= b_score else A


class TiesToB(StepwiseDestiny):
    def behind(self, a_score: int, b_score: int) -> int:
        return A if b_score >= a_score else B


class KingReused(StepwiseDestiny):
    def spend(self, squad: Cards, power: int) -> Cards:
        return (_FACE_DOWN, *without(squad, KING)) if power == KING else super().spend(squad, power)

    def step(self, now: Moment) -> Chance | Choice | End:
        if now.phase in ("round", "decided") and any(_FACE_DOWN in squad for squad in now.squads):
            a, b = (tuple(sorted(map(abs, squad))) for squad in now.squads)
            return Chance({now._replace(squads=(a, b)): 1}, rounds=0)
        return super().step(now)


class AceReused(StepwiseDestiny):
    def spend(self, squad: Cards, power: int) -> Cards:
        return squad if power == ACE else super().spend(squad, power)


def _miscounted(more: int, settings: Any) -> Any:
    return settings.with_values(dice=tuple(dice._replace(sides=max(dice.sides + more, 1)) for dice in settings.dice))


def _holdings(book: StepwiseDestiny, now: Moment) -> tuple[Holding, ...]:
    return tuple(Holding(show_squad(tuple(map(abs, squad))), len(troops(squad))) for squad in now.squads)


def _holds(power: int, sides: Matchup) -> bool:
    return any(card in (power, ANY_CARD) for squad in sides for card in squad)


def _reused(name: str, power: int, book: type) -> Bug:
    text = f"The {name.capitalize()} is there again in every round. It should be spent for good."
    return Bug(f"{name}-reused", text, BuggyBook(book, show_squad, _holdings), applies=partial(_holds, power))


BUGS = [
    Bug("ties-to-a", TIES_TO.format("A"), BuggyBook(TiesToA, show_squad, _holdings)),
    Bug("ties-to-b", TIES_TO.format("B"), BuggyBook(TiesToB, show_squad, _holdings)),
    *(Bug(name, text, settings=partial(_miscounted, more)) for name, (more, text) in MISCOUNTED_DICE.items()),
    _reused("king", KING, KingReused),
    _reused("ace", ACE, AceReused),
]
