"""The rules of Dice War. Change any line, and ask markov about this file."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

from markov import Dice, End, InputError

Die = tuple[int, ...]  # its faces, highest first
Hand = tuple[int, ...]  # how many dice of each kind, the smallest kind first
Pick = Literal["largest", "smallest", "random", "optimal"]


class Table(NamedTuple):
    """A state of the game."""

    a: Hand
    b: Hand
    tied: tuple[int, int] | None = None  # the two kinds that must be rolled again


@dataclass
class DiceWar:
    """Each side rolls one of its dice. The higher number takes both, and a tie is rolled again. A side with no dice
    has lost. A hand is a number of d6, or dice such as 6d6+d12, or dice with their faces such as 3d2:2:4:4:9:9.
    """

    a: str = "10"
    b: str = "10"
    # whether a tied roll counts as a round. With `lost`, both dice leave the game
    ties: Literal["count", "free", "lost"] = "count"
    pick_a: Pick = "largest"  # which die a side rolls: with most sides, with fewest, any, or the best for winning
    pick_b: Pick = "largest"
    beaten: Literal["captured", "removed"] = "captured"  # the lower die goes to the other side; or leaves the game

    def __post_init__(self) -> None:
        in_play = read_hand(self.a) + read_hand(self.b)
        self.kinds = sorted(in_play, key=lambda die: (Fraction(sum(die), len(die)), die))

    def start(self) -> Table:
        a, b = read_hand(self.a), read_hand(self.b)
        return Table(tuple(a[die] for die in self.kinds), tuple(b[die] for die in self.kinds))

    def round(self, table: Table, dice: Dice) -> Table | End:
        a, b, tied = table
        if not (any(a) and any(b)):
            return End("a" if any(a) else "b" if any(b) else "draw")
        kind_a, kind_b = tied or self.picks(a, b, dice)
        lead = self.lead(self.roll(dice, kind_a), self.roll(dice, kind_b))
        if lead > 0:
            return Table(self.winners_hand(a, kind_b), changed(b, kind_b, -1))
        if lead < 0:
            return Table(changed(a, kind_a, -1), self.winners_hand(b, kind_a))
        if self.ties == "lost":
            return Table(changed(a, kind_a, -1), changed(b, kind_b, -1))
        if self.ties == "free":
            dice.untimed()
        return Table(a, b, (kind_a, kind_b)) if len(self.kinds) > 1 else table

    def picks(self, a: Hand, b: Hand, dice: Dice) -> tuple[int, int]:
        """Neither side knows the other's pick. So one that alone is optimal picks first."""
        if self.pick_a == self.pick_b == "optimal":
            for_a, for_b = self.by_name(a), self.by_name(b)
            name_a, name_b = dice.choose_both(for_a, for_b)
            return for_a[name_a], for_b[name_b]
        if self.pick_b == "optimal":
            kind_b = self.pick("b", b, self.pick_b, dice)
            return self.pick("a", a, self.pick_a, dice), kind_b
        return self.pick("a", a, self.pick_a, dice), self.pick("b", b, self.pick_b, dice)

    def pick(self, side: str, hand: Hand, pick: Pick, dice: Dice) -> int:
        held = [kind for kind, number in enumerate(hand) if number]
        if pick == "largest" or len(held) == 1:
            return held[-1]
        if pick == "smallest":
            return held[0]
        if pick == "random":
            return int(dice.roll(dict(enumerate(hand))))
        named = self.by_name(hand)
        return named[dice.choose(side, named)]

    def by_name(self, hand: Hand) -> dict[str, int]:
        """The kinds of die in a hand, the largest first."""
        return {name(self.kinds[kind]): kind for kind in reversed(range(len(hand))) if hand[kind]}

    def roll(self, dice: Dice, kind: int) -> int:
        return int(dice.roll(self.kinds[kind]))

    def lead(self, roll_a: int, roll_b: int) -> int:
        """Above 0 if A wins the roll, and below 0 if B does."""
        return roll_a - roll_b

    def winners_hand(self, hand: Hand, beaten_kind: int) -> Hand:
        return changed(hand, beaten_kind, +1) if self.beaten == "captured" else hand

    def holdings(self, table: Table) -> tuple[int, int]:
        return sum(table.a), sum(table.b)

    def describe(self, table: Table) -> str:
        a, b = (
            "+".join(f"{number}{name(die)}" for die, number in zip(self.kinds, hand, strict=True) if number) or "0"
            for hand in (table.a, table.b)
        )
        again = " and ".join(name(self.kinds[kind]) for kind in table.tied or ())
        return f"{a} v {b}, {again} again" if again else f"{a} v {b}"


def changed(hand: Hand, kind: int, by: int) -> Hand:
    return (*hand[:kind], hand[kind] + by, *hand[kind + 1 :])


def name(die: Die) -> str:
    return f"d{len(die)}" if die == numbered(len(die)) else "d" + ":".join(map(str, reversed(die)))


def numbered(sides: int) -> Die:
    return tuple(range(sides, 0, -1))


def read_hand(text: str) -> Counter[Die]:
    hand: Counter[Die] = Counter()
    for term in str(text).lower().replace(" ", "").split("+"):
        number, mark, faces = term.partition("d")
        numbers = faces.split(":") if mark else ["6"]
        if not term or not all(each.isdecimal() for each in (number or "1", *numbers)):
            raise InputError(f"Cannot read {text!r} as a hand. Give a number of d6, or dice such as 6d6+d12.")
        die = numbered(int(numbers[0])) if len(numbers) == 1 else tuple(sorted(map(int, numbers), reverse=True))
        hand[die] += int(number or "1")
    return hand
