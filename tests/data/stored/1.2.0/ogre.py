"""A fight from a role-playing game. Change any line, and ask markov about this file."""

from dataclasses import dataclass

from markov import Dice, End


@dataclass
class OgreFight:
    """A hero (A) and an ogre (B) strike in turn, the hero first, until one has no hit points. A blow lands if a d20
    reaches the other's armour. Its die of damage explodes: on its highest face, it is rolled again and added.
    """

    a: int = 20
    b: int = 30
    armour_a: int = 14  # what a d20 must show to land a blow on this side
    armour_b: int = 9
    weapon_a: int = 8  # the sides of this side's die of damage
    weapon_b: int = 10

    def start(self) -> tuple[int, int]:
        return self.a, self.b

    def round(self, state: tuple[int, int], dice: Dice) -> tuple[int, int] | End:
        hero, ogre = state
        if hero <= 0 or ogre <= 0:
            return End("a" if hero > 0 else "b" if ogre > 0 else "draw")
        if dice.roll(20) >= self.armour_b:
            ogre -= damage(self.weapon_a, ogre, dice)
        if ogre > 0 and dice.roll(20) >= self.armour_a:
            hero -= damage(self.weapon_b, hero, dice)
        return hero, ogre


def damage(sides: int, cap: int, dice: Dice) -> int:
    """An exploding die has no highest total, so it needs a cap. More than the victim's hit points is of no use."""
    total = face = dice.roll(sides)
    while face == sides and total < cap:
        face = dice.roll(sides)
        total += face
    return min(total, cap)
