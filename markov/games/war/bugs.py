"""The rule book with the bugs that simulators often have."""

from ...model.rounds.dice import Dice
from ...model.steps import Holding
from ...simulation.bugs import MISCOUNTED_DICE, TIES_TO, Bug, BuggyBook
from .hands import show_hand
from .rulebook import DiceWar, Table, numbered


class TiesToA(DiceWar):
    def lead(self, roll_a: int, roll_b: int) -> int:
        return roll_a - roll_b or 1


class TiesToB(DiceWar):
    def lead(self, roll_a: int, roll_b: int) -> int:
        return roll_a - roll_b or -1


class DieOneMore(DiceWar):
    more = 1

    def roll(self, dice: Dice, kind: int) -> int:
        die = self.kinds[kind]
        return int(dice.roll(max(len(die) + self.more, 1) if die == numbered(len(die)) else die))


class DieOneFewer(DieOneMore):
    more = -1


def _holdings(book: DiceWar, table: Table) -> tuple[Holding, Holding]:
    a, b = book.describe(table._replace(tied=None)).split(" v ")
    return Holding(a, sum(table.a)), Holding(b, sum(table.b))


BUGS = [
    Bug(name, text, BuggyBook(book, show_hand, _holdings))
    for name, text, book in (
        ("ties-to-a", TIES_TO.format("A"), TiesToA),
        ("ties-to-b", TIES_TO.format("B"), TiesToB),
        ("die-one-more", MISCOUNTED_DICE["die-one-more"][1], DieOneMore),
        ("die-one-fewer", MISCOUNTED_DICE["die-one-fewer"][1], DieOneFewer),
    )
]
