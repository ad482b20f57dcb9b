"""D&D 5e: a level 5 barbarian against a level 5 fighter."""

from dataclasses import dataclass, replace

from markov import End


@dataclass
class Fighter:
    hp: int
    ac: int
    bonus: int
    dmg_dice: tuple
    dmg_mod: int
    second_wind: bool = False


def d20(dice, advantage):
    if advantage:
        return max(dice.roll(20), dice.roll(20))
    return dice.roll(20)


def attack(dice, who, target, advantage):
    roll = d20(dice, advantage)
    if roll == 1 or (roll != 20 and roll + who.bonus < target.ac):
        return 0
    n, sides = who.dmg_dice
    if roll == 20:
        n *= 2
    return sum(dice.roll(sides) for _ in range(n)) + who.dmg_mod


@dataclass
class Duel:
    a: int = 55
    b: int = 44

    def start(self):
        return Fighter(self.a, 14, 7, (1, 12), 4), Fighter(self.b, 18, 7, (2, 6), 4, True)

    def round(self, state, dice):
        barb, ftr = replace(state[0]), replace(state[1])
        reckless = dice.choose("a", ["normal", "reckless"]) == "reckless"
        for _ in range(2):
            ftr.hp -= attack(dice, barb, ftr, reckless)
        if ftr.hp <= 0:
            return End("a")
        if ftr.second_wind and dice.choose("b", ["wait", "second wind"]) == "second wind":
            ftr.hp = min(self.b, ftr.hp + dice.roll(10) + 5)
            ftr.second_wind = False
        for _ in range(2):
            barb.hp -= attack(dice, ftr, barb, reckless)
        if barb.hp <= 0:
            return End("b")
        return barb, ftr
