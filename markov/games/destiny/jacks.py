"""The Jacks, solved by minimax over the turns. Everything is given as the side to move sees it."""

from typing import TypeAlias

from .arena import Arena, Fight
from .squads import Squad

Swap: TypeAlias = tuple[int, int] | None  # the card given and the card taken, or a pass
Opening: TypeAlias = tuple[Fight, Squad, Squad, Swap]  # the fight that follows, its two squads, and the next move


class Jacks:
    """Finds the best use of the Jacks that open a battle."""

    def __init__(self, arena: Arena) -> None:
        self._arena = arena
        self._turns: dict[tuple[Squad, Squad, bool, bool], Opening] = {}

    def opening(self, mover: Squad, other: Squad, leads: bool = True, passed: bool = False) -> Opening:
        """How the Jacks are played from here. The mover `leads` if it has the first option."""
        if not mover.plays_jacks:
            return self._passing(mover, other, leads, passed)
        # The first option will count only between two Kings, and a side with no Jack to play is sure to pass.
        key = mover, other, leads or mover.kings + other.kings < 2, passed or not other.plays_jacks
        best = self._turns.get(key)
        if best is None:
            if not mover.optimal:
                best = self.options(*key)[-1]
            elif mover.jacks + other.jacks == 1:
                best = self._last_jack(*key[:3])
            else:
                best, *rest = self.options(*key)
                for option in rest:
                    if option[0].value > best[0].value:
                        best = option
            self._turns[key] = best
        return best

    def options(self, mover: Squad, other: Squad, leads: bool, passed: bool) -> list[Opening]:
        """The moves that a side considers, in the order in which it prefers equally good ones."""
        options = [self._passing(mover, other, leads, passed)]
        for give, kept in mover.gives if mover.plays_jacks else ():
            for take, robbed in other.takes:
                if mover.optimal or (give == mover.cards[0] < take and (take,) == other.troops[-1:]):
                    fight, theirs, mine, _ = self.opening(robbed.plus[give], kept.plus[take], not leads)
                    options.append((fight.reverse, mine, theirs, (give, take)))
        return options

    def _passing(self, mover: Squad, other: Squad, leads: bool, passed: bool) -> Opening:
        if passed or not other.plays_jacks:
            fight = self._arena.fight
            return (
                fight(mover.force, other.force) if leads else fight(other.force, mover.force).reverse,
                mover,
                other,
                None,
            )
        answered, theirs, mine, _ = self.opening(other, mover, not leads, True)
        return answered.reverse, mine, theirs, None

    def _last_jack(self, mover: Squad, other: Squad, leads: bool) -> Opening:
        """The best of `options` where no Jack can answer. Most of a large table's time is spent here."""
        best, fight = self._passing(mover, other, leads, True), self._arena.fight
        value = best[0].value
        for give, kept in mover.gives:
            for take, robbed in other.takes:
                mine, theirs = kept.force_plus[take], robbed.force_plus[give]
                then = (mine.fights.get(theirs) or fight(mine, theirs)) if leads else fight(theirs, mine).reverse
                if then.value > value:
                    best, value = (then, kept.plus[take], robbed.plus[give], (give, take)), then.value
        return best
